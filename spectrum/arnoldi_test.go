package spectrum

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// driftingTorus steps east, west, north, south or stays, with the given weights. It returns its eigenvalues too.
func driftingTorus(rows, cols int, weights [5]int64) (*enumerate.Matrix, []complex128) {
	steps := [5][2]int{{0, 1}, {0, cols - 1}, {1, 0}, {rows - 1, 0}, {0, 0}}
	total := weights[0] + weights[1] + weights[2] + weights[3] + weights[4]
	c := newNetwork(rows * cols)
	values := make([]complex128, rows*cols)
	for x := range values {
		i, j := x/cols, x%cols
		for s, step := range steps {
			if weights[s] > 0 {
				c.arc(x, (i+step[0])%rows*cols+(j+step[1])%cols, big.NewRat(weights[s], 1))
			}
			turns := float64(i*step[0]%rows)/float64(rows) + float64(j*step[1]%cols)/float64(cols)
			values[x] += cmplx.Rect(float64(weights[s])/float64(total), 2*math.Pi*turns)
		}
	}
	return matrixOf(c), values
}

// randomDigraph has a cycle through every state, and random arcs that keep the given period. If it leaks, one
// more state absorbs.
func randomDigraph(r *rand.Rand, n, period int, leaks bool) *enumerate.Matrix {
	c := newNetwork(n)
	weight := func() *big.Rat { return big.NewRat(1+r.Int64N(9), 1) }
	if leaks {
		c = newNetwork(n+1).arc(n, n, weight()).arc(0, n, weight())
	}
	for x := range n {
		c.arc(x, (x+1)%n, weight())
		for range r.IntN(4) {
			c.arc(x, (x+1+period*r.IntN(n))%n, weight())
		}
	}
	return matrixOf(c)
}

// wantLeading checks that a list holds, with the right multiplicities, the k eigenvalues furthest right.
func wantLeading(t *testing.T, name string, list []Eigenvalue, values []complex128, k int, most float64) {
	t.Helper()
	const slack = 1e-13 // of the values themselves
	values = slices.SortedFunc(slices.Values(values), func(a, b complex128) int { return cmp.Compare(real(b), real(a)) })
	listed := 0
	for _, e := range list {
		left, right := e.Real.Bounds()
		low, high := e.Imag.Bounds()
		inside := 0
		for _, z := range values {
			if left-slack <= real(z) && real(z) <= right+slack && low-slack <= imag(z) && imag(z) <= high+slack {
				inside++
			}
		}
		if inside != e.Multiplicity || right-left > most || right+slack < real(values[listed]) {
			t.Errorf("%s: %v + %vi times %d holds %d eigenvalues, and number %d is %v",
				name, e.Real, e.Imag, e.Multiplicity, inside, listed+1, values[listed])
		}
		listed += e.Multiplicity
	}
	if listed < k {
		t.Errorf("%s: %d eigenvalues are listed, want %d", name, listed, k)
	}
}

// gapOfValues returns 1 less the second greatest modulus.
func gapOfValues(values []complex128) float64 {
	moduli := make([]float64, len(values))
	for i, z := range values {
		moduli[i] = cmplx.Abs(z)
	}
	slices.Sort(moduli)
	return 1 - moduli[len(moduli)-2]
}

// denseOf returns WPW⁻¹, where weight gives the diagonal of W.
func denseOf(m *enumerate.Matrix, weight func(x int) float64) *mat.Dense {
	a := mat.NewDense(m.Len(), m.Len(), nil)
	a.Apply(func(x, y int, _ float64) float64 {
		p, _ := m.Prob(x, y).Float64()
		return p * weight(x) / weight(y)
	}, a)
	return a
}

func firstClass(t *testing.T, m *enumerate.Matrix) *classMatrix {
	t.Helper()
	return testkit.Must(newClassMatrix(t.Context(), m, slices.MaxFunc(m.Members(), func(a, b []int) int {
		return cmp.Compare(len(a), len(b))
	})))
}

func TestDriftingTori(t *testing.T) {
	for _, c := range []struct {
		rows, cols int
		weights    [5]int64
	}{
		{45, 47, [5]int64{3, 1, 2, 1, 1}},
		{25, 25, [5]int64{2, 1, 2, 1, 0}}, // repeated pairs, and the greatest modulus near −1
		{24, 24, [5]int64{1, 0, 1, 0, 0}}, // the period is 24
	} {
		m, values := driftingTorus(c.rows, c.cols, c.weights)
		ends := testkit.Must(Extremes(t.Context(), m))
		if m.Ergodic() {
			wantNear(t, "the absolute gap", ends.AbsoluteGap(), gapOfValues(values), 1e-8)
		}
		wantLeading(t, fmt.Sprint(c), testkit.Must(topByArnoldi(t.Context(), m, 4)), values, 4, 1e-8)
		least := 2.0 // P is normal, so the singular values of I − P are the moduli of its eigenvalues
		for _, z := range values[1:] {
			least = min(least, cmplx.Abs(1-z))
		}
		wantNear(t, "the singular gap", testkit.Must(SingularGap(t.Context(), m)), least, 1e-9)
	}
}

// The eigenvalue j/n of top to random has one copy for each permutation with j fixed points (Phatarfod).
func TestLargeShuffles(t *testing.T) {
	ends := testkit.Must(Extremes(t.Context(), topToRandom("abcdefgh")))
	wantNear(t, "the absolute gap with 8 cards", ends.AbsoluteGap(), 0.25, 1e-8)

	list := testkit.Must(topByArnoldi(t.Context(), topToRandom("abcdef"), 2))
	wantLeading(t, "top to random", list, append(slices.Repeat([]complex128{4. / 6}, 15), 1), 2, 1e-8)
	list = testkit.Must(topByArnoldi(t.Context(), riffle("abcdef"), 2))
	wantLeading(t, "riffle", list, append(slices.Repeat([]complex128{0.5}, 15), 1), 2, 1e-8)
}

func TestArnoldiAgainstDense(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for trial := range 12 {
		period, leaks := 1+trial%3, trial%2 == 1
		m := randomDigraph(r, 60+6*r.IntN(8), period, leaks)
		var eigen mat.Eigen
		eigen.Factorize(denseOf(m, func(int) float64 { return 1 }), mat.EigenNone)
		values := eigen.Values(nil)
		b := firstClass(t, m)
		wantNear(t, "the absolute gap", testkit.Must(b.absoluteGap(t.Context())), max(0, gapOfValues(values)), 1e-7)
		discs, _, err := b.rightmostDiscs(t.Context(), 4)
		if err != nil {
			t.Fatal(err)
		}
		wantLeading(t, fmt.Sprint("trial ", trial), listDiscs(1, joinDiscs(discs)), values, 5, 1e-7)
	}
}

func TestFarFromNormal(t *testing.T) {
	// Both have only the eigenvalues 1 and 0, though Arnoldi's method converges to others.
	wantNear(t, "a shift register", testkit.Must(Extremes(t.Context(), shiftRegister(11))).AbsoluteGap(), 1, 0.5)
	streak := firstClass(t, winningStreak(200))
	gap, _ := streak.absoluteGap(t.Context())
	wantNear(t, "a winning streak", gap, 1, 0.9)
	if discs, _, err := streak.rightmostDiscs(t.Context(), 1); !errors.Is(err, work.ErrLimit) {
		t.Errorf("a Jordan block of order 199 gave %v, %v", discs, err)
	}

	// A drift along a path, absorbed past its end, is similar to a symmetric matrix by a factor of 3^300.
	const n = 600
	path := newNetwork(n+1).arc(n, n, number("1"))
	for x := range n {
		path.arc(x, x+1, number("3")).arc(x, (x+n)%(n+1), number("1"))
	}
	want := 1 - math.Sqrt(3)/2*math.Cos(math.Pi/(n+1))
	wantNear(t, "a drift", testkit.Must(firstClass(t, matrixOf(path)).absoluteGap(t.Context())), want, 1e-8)
}

// A search that runs out of work still bounds the modulus.
func TestCeilingOfAnUnfinishedSearch(t *testing.T) {
	m := randomDigraph(rand.New(rand.NewPCG(7, 8)), 1500, 1, false)
	b := firstClass(t, m)
	modulus := 1 - testkit.Must(b.absoluteGap(t.Context())).Float64()
	a := newArnoldi(b, byModulus, 3, 400*b.cost())
	if _, err := a.leading(t.Context()); err == nil || a.ceiling < modulus || a.ceiling >= 1 {
		t.Errorf("the ceiling is %v, with the error %v, and the modulus is %v", a.ceiling, err, modulus)
	}
}

func TestSingularGap(t *testing.T) {
	// The lifted walk of Diaconis, Holmes and Neal.
	const n = 16
	lifted := newNetwork(2 * n)
	for x := range 2 * n {
		lifted.arc(x, (2*n-x)%(2*n), number("1")).arc(x, (x+1)%(2*n), big.NewRat(n-1, 1))
	}
	gap := testkit.Must(SingularGap(t.Context(), matrixOf(lifted)))
	if got := gap.Float64(); math.Abs(got-0.137334554679) > 1e-12 {
		t.Errorf("the lifted walk has the singular gap %v", got)
	}

	r := rand.New(rand.NewPCG(9, 10))
	for trial := range 20 {
		m := randomDigraph(r, 6+6*r.IntN(8), 1+trial%3, false)
		law := testkit.Must(m.StationaryLaw(t.Context()))
		a := denseOf(m, func(x int) float64 { return math.Sqrt(law.Float(x)) })
		for x := range m.Len() {
			a.Set(x, x, a.At(x, x)-1)
		}
		var svd mat.SVD
		svd.Factorize(a, mat.SVDNone)
		want := svd.Values(nil)[m.Len()-2]
		wantNear(t, "the singular gap", testkit.Must(SingularGap(t.Context(), m)), want, 1e-9)
		wantNear(t, "its enclosure", testkit.Must(CertifySingularGap(t.Context(), m)), want, 1e-9)
	}
}

// Two directed triangles, joined at one state each with the probability δ, have the gap 2δ/3 to first order.
func TestTinySingularGap(t *testing.T) {
	c := newNetwork(6).edge(0, 3, number("1e-400"))
	for x := range 6 {
		c.arc(x, x/3*3+(x+1)%3, number("1"))
	}
	gap := testkit.Must(SingularGap(t.Context(), matrixOf(c)))
	wantNear(t, "the gap over δ", gap.Mul(quantity.Rat(number("1e400"))), 2./3, 1e-9)

	if gap := testkit.Must(SingularGap(t.Context(), gamblersRuin(4))); gap.String() != "0" {
		t.Errorf("two closed classes give %v", gap)
	}
	if gap := testkit.Must(SingularGap(t.Context(), couponCollector(4))); !gap.IsNull() {
		t.Errorf("transient states give %v", gap)
	}
}
