package fraction

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestWholeNumbersAgreeWithBigFractions(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	whole := func() *big.Int {
		n := new(big.Int).SetUint64(1 + r.Uint64()>>min(63, 1+r.IntN(80)))
		return n.Mul(n, big.NewInt([]int64{1, 2, 12, 1000}[r.IntN(4)]))
	}
	for range 3000 {
		var total Sum
		sum := new(big.Rat)
		for range 1 + r.IntN(4) {
			a, b := new(big.Rat).SetFrac(whole(), whole()), new(big.Rat).SetInt(whole())
			if r.IntN(9) == 0 {
				a.SetInt64(0)
			}
			got, want := Quo(a, b), new(big.Rat).Quo(a, b)
			if nearest, _ := want.Float64(); got.String() != want.String() || Float(got) != nearest {
				t.Fatalf("%v over %v came out as %v, or %v", a, b, got, Float(got))
			}
			if r.IntN(4) == 0 {
				got.Neg(got)
				want.Neg(want)
			}
			if product := new(big.Rat).Mul(sum, got); Mul(sum, got).String() != product.String() || got.Sign() != 0 && !Same(Quo(product, got), sum) {
				t.Fatalf("%v times %v came out as %v", sum, got, Mul(sum, got))
			}
			total.Add(got)
			sum.Add(sum, want)
		}
		if !Same(total.Rat(), sum) {
			t.Fatalf("the sum %v came out as %v", sum, total.Rat())
		}
		if sum.Sign() >= 0 && sum.Num().Cmp(sum.Denom()) < 0 {
			if want := new(big.Int).Lsh(sum.Num(), 64); total.Leading() != want.Quo(want, sum.Denom()).Uint64() {
				t.Fatalf("%v begins with %#x, not %#x", sum, want, total.Leading())
			}
		}
	}
	if one.RatString() != "1" {
		t.Errorf("changing a fraction changed 1 to %v", one)
	}
}

// The quotients are at or next to a point half way between two floats, at sizes up to and past their range.
func TestQuotientIsTheNearestFloat(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		den := new(big.Int).Exp(big.NewInt(1+r.Int64N(1000)), big.NewInt(r.Int64N(20)), nil)
		num := big.NewInt((1<<53|r.Int64N(1<<53)|1)<<9 + r.Int64N(9) - 4)
		num.Mul(num, den).Add(num, big.NewInt(r.Int64N(3)-1))
		num.Lsh(num, r.UintN(1100))
		den.Lsh(den, r.UintN(1300))
		if r.IntN(2) == 0 {
			num.Neg(num)
		}
		if want, _ := new(big.Rat).SetFrac(num, den).Float64(); Quotient(num, den) != want {
			t.Fatalf("%v over %v came out as %v, not %v", num, den, Quotient(num, den), want)
		}
	}
}

// A fraction and its negative have the same hash.
func TestLargeFractionsThatShareAKeyStayApart(t *testing.T) {
	p := NewPool()
	x, _ := new(big.Rat).SetString("1e30")
	if a, b := p.Intern(x), p.Intern(new(big.Rat).Neg(x)); a == b || p.Intern(new(big.Rat).Neg(x)) != b {
		t.Errorf("the codes are %d and %d", a, b)
	}
}
