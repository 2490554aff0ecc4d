package mixing

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

var allDistances = []Distance{TotalVariation, Separation, L2, LInfinity, Entropy}

// definition returns a distance by its formula, or null if it is infinite.
func definition(d Distance, m *enumerate.Matrix, law []big.Rat) quantity.Quantity {
	pi := testkit.Must(m.Stationary(context.Background()))
	total, unit := quantity.Int(0), quantity.Int(1)
	for y := range law {
		mass, weight := quantity.Rat(&law[y]), quantity.Rat(pi.At(y))
		r := mass.Div(weight)
		switch {
		case d == TotalVariation:
			total = total.Add(mass.Sub(weight).Abs().Div(quantity.Int(2)))
		case pi.At(y).Sign() == 0 && law[y].Sign() > 0 && d != Separation:
			return quantity.Null("infinite")
		case pi.At(y).Sign() == 0:
		case d == Separation:
			total = quantity.Max(total, unit.Sub(r))
		case d == L2:
			total = total.Add(weight.Mul(r.Sub(unit)).Mul(r.Sub(unit)))
		case d == LInfinity:
			total = quantity.Max(total, r.Sub(unit).Abs())
		case law[y].Sign() > 0:
			total = total.Add(mass.Mul(r.Log()))
		}
	}
	if d == L2 {
		return total.Sqrt()
	}
	return total
}

func within(d quantity.Quantity, epsilon *big.Rat) bool {
	return !d.IsNull() && quantity.LessEq(d, quantity.Rat(epsilon)) == quantity.True
}

// modelTime steps a model until it is mixed. It returns -1 if the distance stays infinite.
func modelTime(d Distance, o *model, epsilon *big.Rat) int {
	for t := 0; ; t++ {
		distance := definition(d, o.m, o.law)
		if within(distance, epsilon) {
			return t
		}
		if distance.IsNull() && t > len(o.law) {
			return -1
		}
		o.step()
	}
}

func wantTime(t *testing.T, what string, got quantity.Quantity, want int) {
	t.Helper()
	if want >= 0 {
		wantExact(t, what, got, quantity.Int(want))
	} else if !got.IsNull() {
		t.Errorf("%s = %v, but the distance stays infinite", what, got)
	}
}

func randomLaw(r *rand.Rand, m *enumerate.Matrix) (*model, []*big.Rat) {
	o := &model{m, make([]big.Rat, m.Len())}
	for range 6 {
		x := r.IntN(m.Len())
		o.law[x].Add(&o.law[x], big.NewRat(1, 6))
	}
	law := make([]*big.Rat, m.Len())
	for x := range law {
		law[x] = new(big.Rat).Set(&o.law[x])
	}
	return o, law
}

// ε is often a distance that is attained, which is a tie unless that is irrational.
func TestEveryDistanceMatchesTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(6, 6))
	chains := []*enumerate.Matrix{
		matrix("0 1/2 1/2 0; 0 0 1/3 *; 0 0 1/2 *; 0 0 1/5 *"), // leaves its transient states for sure
		matrix("0 1 0; 0 0 1; 0 0 1"),
		matrix("1/2 1/2 0; 0 1/2 1/2; 0 1/3 *"),
		matrix("* 1/4; 1/4 *"), matrix("0 1; 1 0"), matrix("1 0; 0 1"), matrix("1"),
		matrix("* 1e-30 0; * 0 1e-30; * 1e-30 0"),
		matrix("* 1e-300; * 1e-100"),
	}
	for trial := range 24 {
		chains = append(chains, randomChain(r, 2+r.IntN(4), trial%3 == 0))
	}
	for trial, m := range chains {
		for _, d := range allDistances {
			what := fmt.Sprintf("chain %d in %v", trial, d)
			if whyNoLimit(m, true) != "" {
				wantTime(t, what, testkit.Must(Time(t.Context(), m, Options{Distance: d})).Time, -1)
				continue
			}
			o := newModel(m, r.IntN(m.Len()))
			for range r.IntN(4) {
				o.step()
			}
			opts := Options{Distance: d, Epsilon: rat("1/7")}
			tie, exact := definition(d, m, o.law).Rat()
			if exact && tie.Cmp(rat("1e-6")) > 0 && (!d.AtMostOne() || tie.Cmp(fullMass) < 0) {
				opts.Epsilon = tie
			}
			want := make([]int, m.Len())
			for x, got := range testkit.Must(Times(t.Context(), m, opts)) {
				want[x] = modelTime(d, newModel(m, x), opts.Epsilon)
				wantTime(t, fmt.Sprint(what, " from ", x), got, want[x])
			}
			worst := testkit.Must(Time(t.Context(), m, opts))
			if slices.Contains(want, -1) {
				wantTime(t, what, worst.Time, -1)
			} else {
				wantTime(t, what, worst.Time, slices.Max(want))
				if worst.Start != slices.Index(want, slices.Max(want)) {
					t.Errorf("%s: the worst start is %d, with times %v", what, worst.Start, want)
				}
			}
			o, opts.FromLaw = randomLaw(r, m)
			fromLaw := testkit.Must(Time(t.Context(), m, opts))
			wantTime(t, what+" from a law", fromLaw.Time, modelTime(d, o, opts.Epsilon))
		}
	}
}

func TestCurvesAndLawsFromALawMatchTheModel(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 7))
	chains := []*enumerate.Matrix{
		matrix("0 1 0 0; 0 0 1/3 *; 0 0 1/2 *; 0 0 1/5 *"), matrix("0 1; 1 0"), matrix("* 1e-300; 1/2 *"),
		matrix("* 1e-30 0; 1/2 * 1e-30; 1/3 1/3 *"), randomChain(r, 5, true), randomChain(r, 4, true),
	}
	for trial, m := range chains {
		for _, d := range allDistances {
			opts := Options{Distance: d, From: []int{0}}
			o := newModel(m, 0)
			if (trial+int(d))%2 == 0 {
				opts.From = nil
				o, opts.FromLaw = randomLaw(r, m)
			}
			points := testkit.Must(Curve(t.Context(), m, rat("4"), opts))
			if len(points) != 5 {
				t.Fatalf("chain %d in %v: %d points", trial, d, len(points))
			}
			for step, p := range points {
				want := definition(d, m, o.law)
				lo, hi := p.Distance.Bounds()
				if want.IsNull() != p.Distance.IsNull() ||
					!want.IsNull() && (quantity.Equal(p.Distance, want) == quantity.False || hi-lo > 1e-6*max(1, lo)) {
					t.Errorf("chain %d in %v: d(%d) = %v, want %v", trial, d, step, p.Distance, want)
				}
				o.step()
			}
			for y, q := range testkit.Must(Law(t.Context(), m, 0, rat("5"), opts)) {
				wantExact(t, "law", q, quantity.Rat(&o.law[y]))
			}
		}
	}
}

// longPower returns row x of Pᵗ, by squaring in floats of 512 bits.
func longPower(m *enumerate.Matrix, x int, t *big.Int) []big.Rat {
	n := m.Len()
	number := func() *big.Float { return new(big.Float).SetPrec(512) }
	product := func(a, b []*big.Float) (c []*big.Float) {
		for i := range a {
			c = append(c, number())
			for k := range n {
				c[i].Add(c[i], number().Mul(a[i/n*n+k], b[k*n+i%n]))
			}
		}
		return c
	}
	var square, row []*big.Float
	for i := range n * n {
		square = append(square, number().SetRat(m.Prob(i/n, i%n)))
	}
	row = slices.Repeat([]*big.Float{number()}, n)
	row[x] = big.NewFloat(1)
	for k := range t.BitLen() {
		if t.Bit(k) == 1 {
			row = product(row, square)
		}
		square = product(square, square)
	}
	law := make([]big.Rat, n)
	for y := range law {
		row[y].Rat(&law[y])
	}
	return law
}

// Times of 30 digits must be right in the last, where ε is crossed by a relative 10⁻³⁰.
func TestEveryDistanceOnNearlyReducibleChains(t *testing.T) {
	chains := []string{
		"* 1e-30; 3e-30 *",
		"* 1/2 0 0; 1/3 * 1e-30 0; 0 0 * 1/4; 2e-30 0 1/5 *",
		"* 1e-30 0; 1e-5 * 1e-30; 0 1e-12 *",
		"* 1e-4 0; 0 * 1e-30; 1/2 0 *",
		"* 1e-300; 1/3 *",
	}
	r := rand.New(rand.NewPCG(8, 8))
	for range 3 {
		rates := make([]any, 6)
		for i := range rates {
			rates[i] = fmt.Sprintf("%d.1e-%d", r.IntN(4), []int{1, 12, 30, 30}[r.IntN(4)])
		}
		chains = append(chains, fmt.Sprintf("* %s %s; %s * %s; %s %s *", rates...))
	}
	for _, rows := range chains {
		m := matrix(rows)
		for _, d := range allDistances {
			result := testkit.Must(Time(t.Context(), m, Options{Distance: d}))
			tau, exact := result.Time.Rat()
			if !exact {
				t.Fatalf("%s in %v: %v", rows, d, result)
			}
			before := longPower(m, result.Start, new(big.Int).Sub(tau.Num(), one))
			if quantity.Less(quantity.Frac(1, 4), definition(d, m, before)) != quantity.True {
				t.Errorf("%s in %v: mixed before %v", rows, d, tau)
			}
			for x := range m.Len() {
				if !within(definition(d, m, longPower(m, x, tau.Num())), rat("1/4")) {
					t.Errorf("%s in %v: not mixed at %v from %d", rows, d, tau, x)
				}
			}
		}
	}
}

// Two states left at rates a and b: from the first, r − 1 is (a/b)·e^(−(a+b)t) there, and −e^(−(a+b)t) at the other.
func TestEveryDistanceInContinuousTime(t *testing.T) {
	for _, b := range []string{"1/5", "1e-9", "1e-40", "1e-300"} {
		m := matrix("* 1/2; " + b + " *")
		rate := quantity.Rat(rat(b)).Add(quantity.Frac(1, 2))
		ratio := quantity.Frac(1, 2).Div(quantity.Rat(rat(b)))
		for d, factor := range map[Distance]quantity.Quantity{
			Separation: quantity.Int(1), L2: ratio.Sqrt(), LInfinity: ratio,
		} {
			got := testkit.Must(Time(t.Context(), m, Options{Distance: d, Continuous: true, From: []int{0}})).Time
			wantClose(t, fmt.Sprint(b, d), got, factor.Mul(quantity.Int(4)).Log().Div(rate), 1e-9)
		}
		got := testkit.Must(Time(t.Context(), m, Options{Distance: Entropy, Continuous: true, From: []int{0}})).Time
		law := make([]big.Rat, 2)
		law[1].Set(quantity.Int(1).Sub(got.Mul(rate).Neg().Exp()).Div(rate.Mul(quantity.Int(2))).Value())
		law[0].Sub(fullMass, &law[1])
		if entropy := definition(Entropy, m, law).Float64(); math.Abs(entropy-0.25) > 1e-8 {
			t.Errorf("%s: at the time %v the entropy is %v", b, got, entropy)
		}
	}
}

// Where π is tiny, float64 must keep each probability to a small relative error, by every method.
func TestEntrywiseErrorsKeepWithinTheirBound(t *testing.T) {
	m := matrix("* 1e-20 0 0; 1/3 * 1e-20 0; 0 1/7 * 1e-20; 1/9 0 1/5 *")
	for _, continuous := range []bool{false, true} {
		p := testProblem(m, Options{Distance: LInfinity, Continuous: continuous})
		dt, _ := p.ticks(rat("301"))
		prop, long := testkit.Must(p.newPropagator(53)), testkit.Must(p.newPropagator(400))
		for x := range m.Len() {
			truth := testkit.Must(long.advance(t.Context(), long.pointMasses([]int{x}), dt))
			for name, v := range methods(t.Context(), prop, []int{x}, dt) {
				for y := range m.Len() {
					want, _ := long.get(truth.mass, y).Float64()
					bound, _ := v.errs[0].Float64()
					if math.Abs(v.mass[0][y]-want) > bound*(want+math.Ldexp(1, -p.piBits)) || bound > 1e-10 {
						t.Errorf("%s: P(%d,%d) is %v ± a relative %v, want %v", name, x, y, v.mass[0][y], bound, want)
					}
				}
			}
		}
	}
}

func TestEntropyIsDecidedAtANearTie(t *testing.T) {
	m := matrix("* 1/4; 1/4 *")
	// ln 2 is the entropy at time 0, and ¾·ln(3/2) + ¼·ln(1/2) that at time 1.
	for steps, entropy := range []quantity.Quantity{
		quantity.Int(2).Log(), definition(Entropy, m, []big.Rat{*rat("3/4"), *rat("1/4")}),
	} {
		for epsilon, want := range map[*big.Rat]int{entropy.Lower(): steps + 1, entropy.Upper(): steps} {
			got := testkit.Must(Time(t.Context(), m, Options{Distance: Entropy, Epsilon: epsilon}))
			wantTime(t, "τ", got.Time, want)
		}
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	m := matrix("* 1/4; 1/4 *")
	for i, opts := range []Options{
		{Distance: Separation, Epsilon: rat("1")}, {Distance: L2, Epsilon: rat("0")}, {Distance: 5},
		{FromLaw: []*big.Rat{rat("1")}}, {FromLaw: []*big.Rat{rat("1/2"), rat("1/3")}},
		{FromLaw: []*big.Rat{rat("2"), rat("-1")}}, {FromLaw: []*big.Rat{rat("1"), nil}},
		{FromLaw: []*big.Rat{rat("1"), rat("0")}, From: []int{0}},
	} {
		if _, err := Time(t.Context(), m, opts); err == nil {
			t.Errorf("options %d were taken", i)
		}
	}
}
