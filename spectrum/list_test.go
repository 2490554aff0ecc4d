package spectrum

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
)

func gonumValues(a *mat.SymDense) []float64 {
	var eigen mat.EigenSym
	eigen.Factorize(a, false)
	values := eigen.Values(nil)
	slices.Reverse(values)
	return values
}

func referenceValues(m *enumerate.Matrix) []float64 {
	a, p := mat.NewSymDense(m.Len(), nil), m.Mat()
	for x := range m.Len() {
		for y := range x + 1 {
			a.SetSym(x, y, math.Sqrt(m.Pi.Float(x)/m.Pi.Float(y))*p.At(x, y))
		}
	}
	return gonumValues(a)
}

// usualError is what rounding comes to where its errors are independent.
func usualError(n int) float64 { return epsilon * (32 + 4*math.Sqrt(float64(n))) }

// The walk on a complete bipartite graph has the eigenvalues ±1, and 0 for all the rest.
func TestEqualEntriesDoNotPartAnEigenvalue(t *testing.T) {
	const few, many = 9, 2559
	c := testkit.Must(chain.Hold(testkit.Must(explicit.Walk(fixtures.Bipartite(few, many))), number("9/10")))
	list := testkit.Must(All(t.Context(), matrixOf(c)))
	if len(list) != 3 || list[1].Multiplicity != few+many-2 {
		t.Fatalf("got %d entries, the second %d times", len(list), list[1].Multiplicity)
	}
	for i, want := range []float64{1, 0.9, 0.8} {
		if lo, hi := list[i].Real.Bounds(); want < lo || hi < want {
			t.Errorf("%v is not in [%v, %v]", want, lo, hi)
		}
	}
}

func TestReductionMatchesGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for _, n := range []int{1, 2, 3, 4, 5, 31, 32, 33, 34, 65, 96, 97, 130, 301} {
		want := mat.NewSymDense(n, nil)
		for i := range n {
			for j := range i + 1 {
				want.SetSym(i, j, r.NormFloat64()/math.Sqrt(float64(4*n)))
			}
		}
		reference := gonumValues(want)
		for _, level := range kernel.Levels() {
			var results [4][]float64
			for k, a := range []denseSymmetric{newBlockColumns(n), newBlockColumns(n), newPackedTriangle(n), newPackedTriangle(n)} {
				for i := range n * n {
					a.add(i/n, i%n, want.At(i/n, i%n))
				}
				results[k] = testkit.Must(eigenvaluesOf(work.WithThreads(t.Context(), 1+k%2*2), level, a, n))
				slices.Reverse(results[k])
				if miss := floats.Distance(results[k], reference, math.Inf(1)); !(miss < usualError(n)) {
					t.Errorf("%v, %T: eigenvalues of order %d are off by %v", level, a, n, miss)
				}
				if !slices.Equal(results[k], results[k&^1]) {
					t.Errorf("%v, %T: eigenvalues of order %d depend on threads", level, a, n)
				}
			}
		}
	}
}

func TestSplittingKeepsEveryEigenvalue(t *testing.T) {
	for spec, involutions := range map[string]int{"grid:2x5": 2, "cycle:12": 2, "complete:7": 3, "bipartite:4x4": 2, "petersen": 2} {
		m := matchings(spec, "2/3")
		s, matrix := newSplitting(m.Len(), m.Symmetries(t.Context()).Generators), testkit.Must(newSymmetric(t.Context(), m))
		if len(s.involutions) < involutions {
			t.Errorf("%s: found %d involutions, want %d", spec, len(s.involutions), involutions)
		}
		got, want := testkit.Must(denseEigenvalues(t.Context(), matrix)), referenceValues(m)
		if len(got) != len(want) || floats.Distance(got, want, math.Inf(1)) > usualError(m.Len()) {
			t.Errorf("%s: got %v, want %v", spec, got, want)
		}
	}
}

func wantList(t *testing.T, list []Eigenvalue, values []float64, multiplicities ...int) {
	t.Helper()
	if len(list) != len(values) {
		t.Fatalf("got %d eigenvalues, want %d: %v", len(list), len(values), list)
	}
	for i, e := range list {
		wantNear(t, "an eigenvalue", e.Real, values[i], 2e-12)
		if e.Multiplicity != multiplicities[i] {
			t.Errorf("%v has multiplicity %d, want %d", e.Real, e.Multiplicity, multiplicities[i])
		}
	}
}

func TestMultiplicities(t *testing.T) {
	ctx, cube := t.Context(), matrixOf(lazyCube(6))
	sixths := []float64{1, 5. / 6, 4. / 6, 3. / 6, 2. / 6, 1. / 6, 0}
	wantList(t, testkit.Must(All(ctx, cube)), sixths, 1, 6, 15, 20, 15, 6, 1)
	wantList(t, testkit.Must(Top(ctx, cube, 2)), sixths[:2], 1, 6)
	wantList(t, testkit.Must(topByDeflation(ctx, cube, 8, math.MaxInt64)), sixths[:3], 1, 6, 15)
	wantList(t, testkit.Must(topByDeflation(ctx, cube, 100, math.MaxInt64)), sixths, 1, 6, 15, 20, 15, 6, 1)
	wantList(t, testkit.Must(Top(ctx, matrixOf(lazyCube(12)), 3)), []float64{1, 11. / 12}, 1, 12)
	wantList(t, testkit.Must(All(ctx, matrixOf(ring(6)))), []float64{1, 0.5, -0.5, -1}, 1, 2, 2, 1)

	const n = 5000
	cosines := []float64{1, math.Cos(2 * math.Pi / n), math.Cos(4 * math.Pi / n)}
	wantList(t, testkit.Must(Top(ctx, matrixOf(ring(n)), 4)), cosines, 1, 2, 2)

	one := number("1")
	apart := matrixOf(newNetwork(5).edge(0, 1, one).edge(2, 3, one).edge(3, 4, one))
	wantList(t, testkit.Must(All(ctx, apart)), []float64{1, 0, -1}, 2, 1, 2)
	wantList(t, testkit.Must(topByDeflation(ctx, apart, 3, math.MaxInt64)), []float64{1, 0}, 2, 1)
}

func TestTopMatchesAll(t *testing.T) {
	m := matchings("grid:3x3", "3")
	all, got := testkit.Must(All(t.Context(), m)), testkit.Must(topByDeflation(t.Context(), m, 20, math.MaxInt64))
	var values []float64
	var counts []int
	for _, e := range Leading(all, 20) {
		values, counts = append(values, e.Real.Float64()), append(counts, e.Multiplicity)
	}
	wantList(t, got, values, counts...)
}

func TestListsKeepATinyGap(t *testing.T) {
	one, tiny := number("1"), number("1e-40")
	m := matrixOf(newNetwork(2).arc(0, 0, one).arc(1, 1, one).edge(0, 1, tiny))
	for _, list := range [][]Eigenvalue{testkit.Must(All(t.Context(), m)), testkit.Must(topByDeflation(t.Context(), m, 2, math.MaxInt64))} {
		if len(list) != 2 || list[1].Real.Decimal(5) != "1 - 2.0000e-40" {
			t.Errorf("got %v, want 1 and 1 - 2e-40", list)
		}
	}
}

func TestComplexEigenvalues(t *testing.T) {
	const n = 7
	c, one := newNetwork(n), number("1")
	for x := range n {
		c.arc(x, x, one).arc(x, (x+1)%n, one)
	}
	m := matrixOf(c)
	list := testkit.Must(All(t.Context(), m))
	for i, k := range []float64{0, 1, -1, 2, -2, 3, -3} {
		wantNear(t, "a real part", list[i].Real, (1+math.Cos(2*math.Pi*k/n))/2, 1e-11)
		wantNear(t, "an imaginary part", list[i].Imag, math.Sin(2*math.Pi*k/n)/2, 1e-11)
	}
	wantNear(t, "the absolute gap", testkit.Must(Extremes(t.Context(), m)).AbsoluteGap(), 1-math.Cos(math.Pi/n), 1e-11)

	quarters := newNetwork(4).arc(0, 1, one).arc(0, 2, big.NewRat(3, 1)).arc(1, 1, one).edge(2, 3, one)
	wantList(t, testkit.Must(All(t.Context(), matrixOf(quarters))), []float64{1, 0, -1}, 2, 1, 1)
}

// The length of a winning streak has the eigenvalue 0 in one Jordan block, which rounding scatters.
func TestDefectiveEigenvalues(t *testing.T) {
	for _, n := range []int{3, 8, 30, 120} {
		c := newNetwork(n)
		for x := range n {
			c.arc(x, 0, number("1")).arc(x, min(x+1, n-1), number("2"))
		}
		m := matrixOf(c)
		list := testkit.Must(All(t.Context(), m))
		if len(list) != 2 || list[1].Multiplicity != n-1 || math.Abs(list[1].Real.Float64()) > 1e-12 {
			t.Fatalf("%d states: got %v, want 1 and then 0", n, list)
		}
		wantNear(t, "the absolute gap", testkit.Must(Extremes(t.Context(), m)).AbsoluteGap(), 1, 1)
	}
}

func TestDenseLimits(t *testing.T) {
	big := matrixOf(ring(MaxDenseStates + 2))
	_, all := All(t.Context(), big)
	_, certify := testkit.Must(Extremes(t.Context(), big)).Certify(t.Context())
	c, one := newNetwork(MaxComplexStates+1), number("1")
	for x := range MaxComplexStates + 1 {
		c.arc(x, 0, one).arc(x, min(x+1, MaxComplexStates), one)
	}
	_, moduli := All(t.Context(), matrixOf(c))
	for _, err := range []error{all, certify, moduli} {
		if !errors.Is(err, work.ErrLimit) {
			t.Errorf("got the error %v, want a limit", err)
		}
	}
}

// The weights span six powers of ten, so the leading eigenvalues crowd within 1e-6 of 1.
func TestTopOfAWeightedTreeIsCheap(t *testing.T) {
	const n = 700
	r := rand.New(rand.NewPCG(11, 12))
	tree, powers := newNetwork(n), chain.Powers(number("10"))
	for x := 1; x < n; x++ {
		tree.edge(x, r.IntN(x), powers(r.IntN(7)))
	}
	m := matrixOf(tree)
	all := testkit.Must(All(t.Context(), m))
	for i, e := range testkit.Must(topByDeflation(t.Context(), m, 4, 60*time.Millisecond)) {
		lo, hi := all[i].Real.Bounds()
		if got := e.Real.Float64(); got < lo || got > hi || e.Multiplicity != 1 {
			t.Errorf("eigenvalue %d is %v, want %v", i+1, e, all[i])
		}
	}
	if _, err := topByDeflation(t.Context(), m, 4, time.Millisecond); !errors.Is(err, work.ErrLimit) {
		t.Errorf("a small budget gave the error %v", err)
	}
	ends := testkit.Must(Extremes(t.Context(), m))
	gap := testkit.Must(ends.Certify(t.Context())).Gap()
	wantNear(t, "the certified gap", gap, ends.Gap().Float64(), 1e-6*ends.Gap().Float64())
}
