package mixing

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func testProblem(m *enumerate.Matrix, opts Options) *problem {
	ctx := context.Background()
	p := testkit.Must(newProblem(ctx, m, opts))
	testkit.Must(0, p.findStationary(ctx))
	testkit.Must(0, p.transpose(ctx))
	return p
}

// methods returns the laws at time dt by each method that applies.
func methods(ctx context.Context, prop *propagator, starts []int, dt *big.Int) map[string]*laws {
	v := prop.pointMasses(starts)
	all := map[string]*laws{"powers": testkit.Must(prop.sumSeries(ctx, v, dt, prop.series(dt, false), nil))}
	if prop.chebyshev {
		all["Chebyshev"] = testkit.Must(prop.sumSeries(ctx, v, dt, prop.series(dt, true), prop.norms(v)))
	}
	prop.base = prop.tickBits + 1
	testkit.Must(0, prop.extendPowers(ctx, dt))
	low := new(big.Int).Mod(dt, powerOfTwo(prop.base))
	for k := prop.base; k < dt.BitLen(); k++ {
		if dt.Bit(k) == 1 {
			v = testkit.Must(prop.multiply(ctx, v, prop.powerAt(k)))
		}
	}
	all["squares"] = testkit.Must(prop.sumSeries(ctx, v, low, prop.series(low, false), nil))
	return all
}

// wantWithinBound demands that column c be as close to the truth as it claims, and
// that the claim be worth something.
func wantWithinBound(t *testing.T, what string, prop *propagator, v *laws, c int, truth func(y int) *big.Float) {
	t.Helper()
	actual, gap := new(big.Float).SetPrec(1000), new(big.Float).SetPrec(1000)
	for y := range prop.n {
		actual.Add(actual, gap.Abs(gap.Sub(prop.get(v.mass, y*v.cols+c), truth(y))))
	}
	useful := ldexp(1, 28-prop.precision())
	if prop.chebyshev && prop.arithmetic != floating {
		// Its rounding is not relative, and so counts most in light states.
		useful = ldexp(1/prop.leastPi, 24-prop.precision())
	}
	if actual.Cmp(v.errs[c]) > 0 || v.errs[c].Cmp(useful) > 0 {
		t.Errorf("%s in %d bits: the error is %.3g, and its bound %.3g", what, prop.precision(), actual, v.errs[c])
	}
}

func TestEveryMethodKeepsWithinItsBound(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for trial := range 36 {
		m, steps := randomChain(r, 2+r.IntN(18), trial%3 > 0), 1+r.IntN(300)
		if trial%12 == 1 {
			m = local(hardcore.InsertDelete, "path:9", fmt.Sprint(trial, "/7")) // has more than fewStates
		}
		p, starts := testProblem(m, Options{}), ints.UpTo[int](m.Len())
		p.level = kernel.Levels()[trial/3%len(kernel.Levels())]
		c := r.IntN(len(starts))
		powers := testkit.Must(m.NewPowers())
		powers.Start(c)
		for range steps {
			if err := powers.Step(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		numerators, denominator := powers.Law()
		for _, precision := range []int{53, 60 + r.IntN(100)} {
			prop := testkit.Must(p.newPropagator(precision))
			for name, v := range methods(t.Context(), prop, starts, big.NewInt(int64(steps))) {
				wantWithinBound(t, fmt.Sprintf("trial %d by %s", trial, name), prop, v, c, func(y int) *big.Float {
					return new(big.Float).SetPrec(1000).SetRat(new(big.Rat).SetFrac(&numerators[y], denominator))
				})
			}
		}
	}
}

// The truth here is the Poisson sum itself, taken far past any cut.
func TestEveryMethodKeepsWithinItsBoundInContinuousTime(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for trial := range 12 {
		m := randomChain(r, 2+r.IntN(5), trial%3 > 0)
		if trial%5 == 0 {
			m = local(hardcore.InsertDelete, "path:9", "2") // has more than fewStates
		}
		p, time := testProblem(m, Options{Continuous: true}), big.NewRat(1+r.Int64N(1<<(trial+2)), 64)
		number := func() *big.Float { return new(big.Float).SetPrec(400) }
		truth, powers := make([]big.Float, m.Len()), testkit.Must(m.NewPowers())
		weight, total := number().SetInt64(1), number()
		powers.Start(0)
		for k := range 600 {
			law, denominator := powers.Law()
			scale := number().Quo(weight, number().SetInt(denominator))
			for y := range truth {
				truth[y].Add(&truth[y], number().Mul(scale, number().SetInt(&law[y])))
			}
			total.Add(total, weight)
			weight.Mul(weight, number().SetRat(time)).Quo(weight, big.NewFloat(float64(k+1)))
			testkit.Must(0, powers.Step(t.Context()))
		}
		dt, _ := p.ticks(time)
		for _, precision := range []int{53, 120} {
			prop := testkit.Must(p.newPropagator(precision))
			for name, v := range methods(t.Context(), prop, []int{0}, dt) {
				wantWithinBound(t, fmt.Sprintf("time %v by %s", time, name), prop, v, 0, func(y int) *big.Float {
					return number().Quo(&truth[y], total)
				})
			}
		}
	}
}

// On chains with wells of all depths, balanced powers must keep within its bound,
// and that must stay far below the doubling one for the heaviest start.
func TestBalancedPowersDoNotDoubleTheirErrors(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	chains := []*enumerate.Matrix{
		local(hardcore.InsertDelete, "bipartite:3x4", "3000"),
		local(hardcore.InsertDelete, "grid:2x4", "1e5"),
		matrix("1e-11 * 0; 1/2 0 1/2; 0 1 0"),
	}
	for range 12 {
		n := 3 + r.IntN(12)
		rows := make([][]*big.Rat, n)
		for x := range rows {
			rows[x] = make([]*big.Rat, n)
			for y := range x + 1 {
				rows[x][y] = rat(fmt.Sprintf("%de-%d", 1+r.IntN(9), r.IntN(30)))
				rows[y][x] = rows[x][y]
			}
		}
		chains = append(chains, weighted(rows))
	}
	for i, m := range chains {
		p, dt := testProblem(m, Options{Continuous: i%4 == 3}), powerOfTwo(38)
		dt.Lsh(dt, uint(p.tickBits))
		quick, truth := testkit.Must(p.newPropagator(53)), testkit.Must(p.newPropagator(200))
		testkit.Must(0, quick.extendPowers(t.Context(), dt))
		testkit.Must(0, truth.extendPowers(t.Context(), dt))
		for x := range m.Len() {
			actual := new(big.Float)
			for y := range m.Len() {
				gap := new(big.Float).Sub(truth.get(truth.highest.mass, y*m.Len()+x),
					quick.get(quick.highest.mass, y*m.Len()+x))
				actual.Add(actual, gap.Abs(gap))
			}
			if claimed := quick.highest.errs[x]; actual.Cmp(claimed) > 0 ||
				m.Pi.Float(x) > 0.1 && claimed.Cmp(big.NewFloat(1e-10)) > 0 {
				t.Errorf("chain %d from %d: the error is %.3g, and its bound %.3g", i, x, actual, claimed)
			}
		}
	}
}

// Each stage is run alone, on every level, and none may contradict fractions.
func TestEachStageAgreesWithFractions(t *testing.T) {
	m := local(hardcore.DyerGreenhill, "gnp:9,0.4,1", "5/2")
	exact := testProblem(m, Options{})
	want := exact.initialBounds(t.Context(), ints.UpTo[int](m.Len()), true)
	testkit.Must(0, exact.decideInFractions(t.Context(), want, want.openPlaces()))
	for _, level := range kernel.Levels() {
		for _, precision := range []int{24, 53, 100} {
			p := testProblem(m, Options{})
			p.level = level
			bounds := p.initialBounds(t.Context(), ints.UpTo[int](m.Len()), true)
			if precision == 24 {
				testkit.Must(0, p.searchInFloat32(t.Context(), bounds))
			} else {
				testkit.Must(0, testkit.Must(p.newPropagator(precision)).search(t.Context(), bounds))
			}
			for i := range bounds.starts {
				if !holds(p.mixingTimeWithin(bounds.lo[i], bounds.hi[i]), p.ratTime(want.lo[i])) {
					t.Errorf("%v in %d bits: τ_x is from %v to %v, want %v",
						level, precision, bounds.lo[i], bounds.hi[i], want.lo[i])
				}
			}
			if left := len(bounds.openPlaces()); left > 2 || left > 0 && precision > 24 {
				t.Errorf("%v in %d bits leaves %d starts open", level, precision, left)
			}
		}
	}
}

func TestAShortTableOfPowersGivesAnInterval(t *testing.T) {
	p := testProblem(matrix("* 1e-9; 3e-9 *"), Options{})
	prop, bounds := testkit.Must(p.newPropagator(53)), p.initialBounds(t.Context(), []int{0, 1}, false)
	prop.capacity = 3 // series stand in for the powers that are let go
	testkit.Must(0, prop.search(t.Context(), bounds))
	wantClose(t, "τ", p.mixingTimeWithin(bounds.lo[bounds.slowest], bounds.upperBound()), quantity.Int(274653072), 1e-3)

	p = testProblem(matrix("* 1e-20; 3e-20 *"), Options{})
	prop, bounds = testkit.Must(p.newPropagator(200)), p.initialBounds(t.Context(), []int{0, 1}, false)
	prop.capacity = 12
	err := prop.search(t.Context(), bounds)
	got := p.mixingTimeWithin(bounds.lo[bounds.slowest], bounds.upperBound())
	wantClose(t, "τ", got, quantity.Rat(rat("27465307216702742285")), 1e-2)
	if err == nil || got.Status() != quantity.Certified {
		t.Errorf("got %v and %v, want an interval and the reason", got, err)
	}
}
