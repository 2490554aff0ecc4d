package quantity

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

func rat(text string) *big.Rat {
	if text == "" {
		return nil
	}
	r, err := ParseRat(text)
	if err != nil {
		panic(err)
	}
	return r
}

func exact(text string) Quantity { return Rat(rat(text)) }

func within(lo, hi string) Quantity { return Between(Certified, rat(lo), rat(hi)) }

func holds(q Quantity, x *big.Rat) bool {
	return !q.IsNull() && (q.lo == nil || q.lo.Cmp(x) <= 0) && (q.hi == nil || q.hi.Cmp(x) >= 0)
}

// randomRat is small, tiny, huge, long or very near 1.
func randomRat(r *rand.Rand) *big.Rat {
	x := big.NewRat(r.Int64N(21)-10, 1+r.Int64N(6))
	switch r.IntN(8) {
	case 0:
		x.Mul(x, rat("1e-400"))
	case 1:
		x.Mul(x, rat("1e350"))
	case 2:
		x.Mul(x, rat("1e-200")).Add(x, rat("1"))
	case 3:
		x.SetFrac64(r.Int64()-r.Int64(), 1+r.Int64N(1<<62))
	}
	return x
}

// randomAround returns a number and a proved quantity that holds it.
func randomAround(r *rand.Rand) (*big.Rat, Quantity) {
	x := randomRat(r)
	end := func(op func(z, x, y *big.Rat) *big.Rat) *big.Rat {
		switch r.IntN(6) {
		case 0:
			return nil
		case 1, 2, 3:
			return x
		}
		return op(new(big.Rat), x, new(big.Rat).Abs(randomRat(r)))
	}
	q := Between(Certified, end((*big.Rat).Sub), end((*big.Rat).Add))
	if r.IntN(3) == 0 {
		q = q.WithValue(randomRat(r))
	}
	return x, q
}

func TestIntervalsHoldTheTruth(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		x, p := randomAround(r)
		y, q := randomAround(r)
		check := func(name string, got Quantity, want *big.Rat) {
			if !holds(got, want) || got.value != nil && !holds(got, got.value) {
				t.Fatalf("%s of %v and %v is %v, without %v", name, p, q, got, Rat(want))
			}
		}
		z := func() *big.Rat { return new(big.Rat) }
		small, large, square := x, y, z().Mul(x, x)
		if x.Cmp(y) > 0 {
			small, large = y, x
		}
		check("sum", p.Add(q), z().Add(x, y))
		check("difference", p.Sub(q), z().Sub(x, y))
		check("product", p.Mul(q), z().Mul(x, y))
		check("abs", p.Abs(), z().Abs(x))
		check("min", Min(p, q), small)
		check("max", Max(p, q), large)
		check("square", p.Pow(Int(2)), square)
		check("cube", p.Pow(Int(3)), z().Mul(square, x))
		check("root of square", p.Mul(p).Sqrt(), z().Abs(x))
		check("floor", p.Floor(), z().SetInt(new(big.Int).Div(x.Num(), x.Denom())))
		check("ceil", p.Neg().Ceil().Neg(), z().SetInt(new(big.Int).Div(x.Num(), x.Denom())))
		check("log of exp", p.Exp().Log(), x)
		check("intersection", Intersect(p, q.Add(Rat(z().Sub(x, y)))), x)
		if y.Sign() != 0 {
			check("quotient", p.Div(q), z().Quo(x, y))
			check("inverse square", q.Pow(Int(-2)), z().Inv(z().Mul(y, y)))
		}
		if x.Sign() > 0 {
			check("exp of log", p.Log().Exp(), x)
			check("cube of cube root", p.Pow(Frac(1, 3)).Pow(Int(3)), x)
		}
		order := x.Cmp(y)
		if Less(p, q) == TruthOf(order >= 0) || LessEq(p, q) == TruthOf(order > 0) ||
			Equal(p, q) == TruthOf(order != 0) {
			t.Fatalf("a wrong comparison of %v and %v", p, q)
		}
		if lo, hi := p.Bounds(); !holds(Around(Certified, 0, lo, hi), x) {
			t.Fatalf("the bounds of %v are %v and %v", p, lo, hi)
		}
	}
}

func TestKnownConstants(t *testing.T) {
	// The digits are truncated, so each constant is less than 1e-50 above them.
	for digits, q := range map[string]Quantity{
		"2.71828182845904523536028747135266249775724709369995": E(),
		"0.36787944117144232159552377016146086744581113103176": Int(-1).Exp(),
		"0.69314718055994530941723212145817656807550013436025": Int(2).Log(),
		"2.30258509299404568401799145468436420760110148862877": exact("1e-400").Log().Div(Int(-400)),
		"1.41421356237309504880168872420969807856967187537694": Int(2).Sqrt(),
	} {
		width := new(big.Rat).Sub(q.hi, q.lo)
		if q.status != Certified || !holds(q, rat(digits)) || width.Cmp(rat("1e-34")) > 0 {
			t.Errorf("%s is given as %s", digits, q.Decimal(50))
		}
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range 200 {
		x := r.NormFloat64() * 30
		q := Rat(new(big.Rat).SetFloat64(x))
		if math.Abs(q.Exp().Float64()/math.Exp(x)-1) > 1e-15 ||
			math.Abs(q.Abs().Log().Float64()/math.Log(math.Abs(x))-1) > 1e-15 {
			t.Fatalf("exp or log of %v", x)
		}
	}
}

func TestResultsAndStatuses(t *testing.T) {
	one, nearOne := Int(1), Int(1).Sub(within("2e-400", "2.00000000001e-400"))
	numerical := Around(Numerical, 0.25, 0.2499999, 0.2500001)
	for _, c := range []struct {
		q    Quantity
		want string
	}{
		{Frac(49, 4).Sqrt(), "7/2 exact"},
		{Frac(4, 9).Pow(Frac(-3, 2)), "27/8 exact"},
		{one.Log(), "0 exact"},
		{Int(0).Exp(), "1 exact"},
		{Int(0).Pow(Frac(1, 3)), "0 exact"},
		{Int(-1).Pow(exact("1e400").Add(one)), "-1 exact"},
		{Int(10).Pow(Int(400)), "1e400 exact"},
		{Int(2).Pow(exact("1e30")), "[6.74114e315652, inf) certified"},
		{Frac(1, 2).Pow(exact("1e30")), "[0, 1.484e-315653] certified"},
		{one.Sub(exact("1e-20")).Pow(exact("1e20")), "0.367879441171 certified"},
		{within("2.1", "2.9").Ceil(), "3 exact"},
		{within("2", "2.9").Ceil(), "[2, 3] certified"},
		{numerical.Ceil(), "1 numerical"},
		{numerical.Add(E()), "2.968282 numerical"},
		{Around(Estimated, 0.3, 0.25, 0.375).Mul(numerical).Mul(Int(0)), "0 [0, 0] estimated"},
		{Min(one, within("2", "3")), "1 exact"},
		{Max(one, numerical), "1 numerical"},
		{within("0", "2").Inv(), "[0.5, inf) certified"},
		{within("-1", "2").Inv(), "(-inf, inf) certified"},
		{Intersect(within("0", "2"), within("1", "")), "[1, 2] certified"},
		{Intersect(within("0", "1"), numerical), "0.250000 numerical"},
		{Intersect(within("1/2", "1"), numerical), "[0.5, 1] certified"},
		{one.Sub(nearOne.Mul(nearOne)), "4.0000000000e-400 certified"},
		{one.Sub(nearOne.Sqrt()), "1.0000000000e-400 certified"},
		{nearOne.Log(), "-2.0000000000e-400 certified"},
		{one.Sub(one.Sub(within("1e-400", "1/2")).Mul(exact("1/3")).Mul(Int(3))), "[1e-400, 0.5] certified"},
		{one.Sub(one.Sub(within("1e-3000", "1/2")).Mul(one)), "[9.999e-3001, 0.5] certified"},
	} {
		if got := c.q.String() + " " + c.q.Status().String(); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestNullsSayWhyAndArePassedOn(t *testing.T) {
	one, null := Int(1), Null("periodic")
	for i, q := range []Quantity{
		null.Add(one), one.Sub(null), one.Mul(null), one.Div(null), null.Abs(), null.Pow(Int(0)), one.Pow(null),
		null.Sqrt(), null.Log(), null.Exp(), null.Ceil(), Min(one, null), Max(null, one), Intersect(one, null),
	} {
		if !q.IsNull() || q.Why() != "periodic" {
			t.Errorf("case %d: %v", i, q)
		}
	}
	for i, q := range []Quantity{
		Frac(1, 0), Int(0).Log(), Int(-1).Sqrt(), Int(0).Pow(Int(-1)), Int(-8).Pow(Frac(1, 3)), Min(), within("2", "1"),
		Around(Numerical, math.NaN(), 0, 1), Intersect(within("0", "1"), within("2", "3")), Intersect(one, Int(2)),
	} {
		if !q.IsNull() || q.Why() == "" {
			t.Errorf("case %d: %v", i, q)
		}
	}
}

func TestOnlyProofsDecide(t *testing.T) {
	far := Int(100)
	for _, q := range []Quantity{
		{}, Between(0, rat("1"), rat("2")), Around(Numerical, 1, 1, 1), Around(Estimated, 1, 0, 2),
	} {
		if Less(q, far) != Undecided || LessEq(far, q) != Undecided || Equal(q, q) != Undecided {
			t.Errorf("%v %v decided a comparison", q, q.Status())
		}
	}
	unit := within("0", "1")
	if LessEq(unit, Int(1)) != True || Less(unit, Int(1)) != Undecided || Less(Int(1), unit) != False ||
		Equal(unit, far) != False {
		t.Error("a wrong comparison at an end")
	}
	if False.And(Undecided) != False || True.And(Undecided) != Undecided || Undecided.Not() != Undecided {
		t.Error("wrong logic")
	}
}

func TestQuantitiesShareNothingWithCallers(t *testing.T) {
	r := rat("1/3")
	q := Rat(r)
	r.SetInt64(5)
	q.Lower().SetInt64(6)
	q.Value().SetInt64(7)
	if q.String() != "1/3" {
		t.Error(q)
	}
}

func BenchmarkMixingBound(b *testing.B) {
	gap, piMin := Around(Certified, 0.1, 0.1-1e-15, 0.1+1e-15), Frac(1, 88)
	for b.Loop() {
		Less(Int(12), piMin.Inv().Log().Div(gap))
	}
}
