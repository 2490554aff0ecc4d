package mixing

import (
	"fmt"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// uniformMoves returns the chain on n states that makes one of so many moves at random.
func uniformMoves(n, moves int, move func(x, k int) int) *enumerate.Matrix {
	rows := make([][]*big.Rat, n)
	for x := range rows {
		rows[x] = slices.Repeat([]*big.Rat{noMass}, n)
		for k := range moves {
			y := move(x, k)
			rows[x][y] = new(big.Rat).Add(rows[x][y], fullMass)
		}
	}
	return weighted(rows)
}

// lazyCube sets a random one of n bits to a random value.
func lazyCube(n int) *enumerate.Matrix {
	return uniformMoves(1<<n, 2*n, func(x, k int) int { return x ^ (k%2)<<(k/2) })
}

// topToRandom puts the top card of n back at a random place.
func topToRandom(n int) *enumerate.Matrix {
	return uniformMoves(combin.NumPermutations(n, n), n, func(x, place int) int {
		deck := combin.IndexToPermutation(nil, x, n, n)
		return combin.PermutationIndex(slices.Insert(slices.Clone(deck[1:]), place, deck[0]), n, n)
	})
}

// binomialSum returns Σ C(n,j)·weight(j)·(1 − j/n)^t over 1 ≤ j ≤ n.
func binomialSum(n, t int, weight func(j int) int) quantity.Quantity {
	sum := quantity.Int(0)
	for j := 1; j <= n; j++ {
		sum = sum.Add(quantity.Int(combin.Binomial(n, j) * weight(j)).Mul(quantity.Frac(n-j, n).Pow(quantity.Int(t))))
	}
	return sum
}

// wantCrossing demands the time t when ε is the distance at t, or its upper end, and t+1 when it is a little less.
func wantCrossing(t *testing.T, m *enumerate.Matrix, d Distance, steps int, distance quantity.Quantity) {
	t.Helper()
	less := new(big.Rat).Sub(distance.Lower(), rat("1e-50"))
	for epsilon, want := range map[*big.Rat]int{distance.Upper(): steps, less: steps + 1} {
		got := testkit.Must(Time(t.Context(), m, Options{Distance: d, Epsilon: epsilon, From: []int{0, 5}}))
		wantTime(t, fmt.Sprint(d, " on ", m.Len(), " states"), got.Time, want)
	}
}

// Separation is the chance that some bit was never chosen. The eigenvalue 1 − j/n has
// multiplicity C(n,j), which gives ℓ² and ℓ∞.
func TestClosedFormsOnTheLazyCube(t *testing.T) {
	const n = 7
	m := lazyCube(n)
	for _, steps := range []int{7, 30} {
		wantCrossing(t, m, Separation, steps, binomialSum(n, steps, func(j int) int { return j%2*2 - 1 }))
		wantCrossing(t, m, L2, steps, binomialSum(n, 2*steps, func(int) int { return 1 }).Sqrt())
		wantCrossing(t, m, LInfinity, steps, binomialSum(n, steps, func(int) int { return 1 }))
	}
}

// Separation is the chance that fewer than n−1 of n coupons have been seen (Aldous and Diaconis 1986).
func TestSeparationOfTopToRandom(t *testing.T) {
	const n = 5
	m := topToRandom(n)
	for _, steps := range []int{4, 9, 25} {
		wantCrossing(t, m, Separation, steps, binomialSum(n, steps, func(j int) int { return (1 - j%2*2) * (j - 1) }))
	}
}

// The eigenvalues alone must give an interval that holds the time, in every distance.
func TestNarrowingHoldsForEveryDistance(t *testing.T) {
	for _, c := range []struct {
		m   *enumerate.Matrix
		gap quantity.Quantity
	}{{lazyCube(3), quantity.Frac(1, 3)}, {matrix("* 1/100; 1e-6 *"), quantity.Rat(rat("0.010001"))}} {
		for _, d := range allDistances {
			for i, epsilon := range []string{"1/4", "1e-9", "0.9", "1e-5"} {
				opts := Options{Distance: d, Epsilon: rat(epsilon), Continuous: i%2 == 1}
				if i > 1 {
					opts.From = []int{1}
				}
				nothing := Result{Time: quantity.Between(quantity.Certified, noMass, nil), Ended: chain.ErrBudget}
				bounds := nothing.Narrowed(c.m, c.gap, opts).Time
				truth := testkit.Must(Time(t.Context(), c.m, opts)).Time
				if bounds.Upper() == nil || quantity.Equal(bounds, truth) == quantity.False {
					t.Errorf("%v at ε = %s: %v does not hold %v", d, epsilon, bounds, truth)
				}
			}
		}
	}
}

// Float64 alone must settle a fast chain, however small π is within its range.
func TestTinyProbabilitiesNeedNoFixedPoint(t *testing.T) {
	m := local(hardcore.InsertDelete, "path:8", "1e-20")
	for _, d := range allDistances[1:] {
		p := testProblem(m, Options{Distance: d})
		starts, _ := p.representatives(t.Context())
		bounds := p.initialBounds(t.Context(), starts, false)
		testkit.Must(0, testkit.Must(p.newPropagator(53)).search(t.Context(), bounds))
		if !bounds.settledAt(acceptedBits) {
			t.Errorf("%v is left open", d)
		}
	}
}

// withApproximatePi returns a problem whose π is out by as much as it admits.
func withApproximatePi(m *enumerate.Matrix, opts Options, relative float64) *problem {
	p := testProblem(m, opts)
	values := make([]*big.Rat, m.Len())
	for y := range values {
		values[y] = new(big.Rat).SetFloat64(p.pi.Float(y) * (1 + 0.99*relative*float64(y%2*2-1)))
	}
	p.setStationary(&enumerate.Law{Vector: enumerate.Vector{
		Fractions: enumerate.NewFractions(values), Status: quantity.Certified, Error: relative,
	}})
	return p
}

func TestAnApproximateStationaryLaw(t *testing.T) {
	m := matrix("* 1/2 0; 0 * 1/3; 1/5 0 *")
	solve := func(opts Options, refusal error) (quantity.Quantity, *problem, error) {
		p := withApproximatePi(m, opts, 1e-9)
		p.exactPiRefused = refusal
		bounds := p.initialBounds(t.Context(), []int{0}, false)
		err := p.decide(t.Context(), bounds)
		return p.mixingTimeWithin(bounds.lo[0], bounds.hi[0]), p, err
	}
	for _, d := range allDistances {
		// Far from a tie the exact law is not asked for, in either kind of time.
		for _, continuous := range []bool{false, true} {
			opts := Options{Distance: d, Continuous: continuous, From: []int{0}}
			got, p, err := solve(opts, nil)
			wantClose(t, fmt.Sprint(d), got, testkit.Must(Time(t.Context(), m, opts)).Time, 1e-6)
			if err != nil || p.pi.Status == quantity.Exact {
				t.Errorf("%v: π is %v, and the error is %v", d, p.pi.Status, err)
			}
		}
		// At a tie it is, and without it the time is an interval.
		for o, steps := newModel(m, 0), 0; steps < 4; steps++ {
			tie := definition(d, m, o.law).Upper()
			o.step()
			if d.AtMostOne() && tie.Cmp(fullMass) == 0 {
				continue
			}
			want := modelTime(d, newModel(m, 0), tie)
			got, _, _ := solve(Options{Distance: d, Epsilon: tie}, nil)
			wantTime(t, fmt.Sprint(d, " at a tie"), got, want)
			got, _, err := solve(Options{Distance: d, Epsilon: tie}, chain.ErrBudget)
			bounded := got.Status() == quantity.Certified && got.Upper() != nil
			if err == nil || !bounded || !holds(got, big.NewRat(int64(want), 1)) {
				t.Errorf("%v at a tie at %d, with no exact π: %v, %v", d, want, got, err)
			}
		}
	}
}

// The orbits must be as large as they are known to be, and heed directions and probabilities.
func TestOrbitsAreFoundWithoutStatedSymmetries(t *testing.T) {
	for _, c := range []struct {
		m    *enumerate.Matrix
		want []int32
	}{
		{topToRandom(4), make([]int32, 24)},
		{lazyCube(4), make([]int32, 16)},
		{matrix("* 1/2 0 0; 0 * 1/3 0; 0 0 * 1/2; 1/3 0 0 *"), []int32{0, 1, 0, 1}},
		{matrix("* 1/2 0 0; 0 * 1/3 0; 0 0 * 1/2; 1/4 0 0 *"), []int32{0, 1, 2, 3}},
		{matrix("* 1/3 0; 0 * 1/3; 0 0 *"), []int32{0, 1, 2}},
		{matrix("* 1/3 0; 1/3 * 1/3; 0 1/3 *"), []int32{0, 1, 0}},
	} {
		if got := testProblem(c.m, Options{}).searchForOrbits(t.Context()); !slices.Equal(got, c.want) {
			t.Errorf("the orbits are %v, want %v", got, c.want)
		}
	}
	if !testProblem(topToRandom(4), Options{}).mayHaveLargeOrbits() {
		t.Error("a shuffle would not be searched")
	}
	if testProblem(local(hardcore.JerrumSinclair, "gnp:8,0.5,1", "1"), Options{}).mayHaveLargeOrbits() {
		t.Error("a chain with little symmetry would be searched")
	}
}
