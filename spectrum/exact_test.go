package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// graphOn is the walk on the states that the given moves reach from a start.
func graphOn(start string, moves func(state string) []string) *enumerate.Matrix {
	states, index := []string{start}, map[string]int{start: 0}
	var arcs [][2]int
	for x := 0; x < len(states); x++ {
		for _, next := range moves(states[x]) {
			if _, ok := index[next]; !ok {
				index[next], states = len(states), append(states, next)
			}
			arcs = append(arcs, [2]int{x, index[next]})
		}
	}
	c, one := newNetwork(len(states)), number("1")
	for _, arc := range arcs {
		c.arc(arc[0], arc[1], one)
	}
	return matrixOf(c)
}

// transpositions swaps two cards drawn independently.
func transpositions(deck string) *enumerate.Matrix {
	return graphOn(deck, func(state string) (next []string) {
		for k := range len(deck) * len(deck) {
			s, i, j := []byte(state), k/len(deck), k%len(deck)
			s[i], s[j] = s[j], s[i]
			next = append(next, string(s))
		}
		return next
	})
}

func exactList(a *Algebraic) (list string) {
	for _, e := range a.Real {
		list += fmt.Sprintf("%v×%d ", e.Value, e.Multiplicity)
	}
	return list
}

func TestExactClosedForms(t *testing.T) {
	complete := newNetwork(7)
	for x := range 7 {
		for y := range x {
			complete.edge(x, y, number("1"))
		}
	}
	for _, c := range []struct {
		m    *enumerate.Matrix
		want string
	}{
		{matrixOf(lazyCube(6)), "1×1 5/6×6 2/3×15 1/2×20 1/3×15 1/6×6 0×1 "},
		{matrixOf(complete), "1×1 -1/6×6 "},
		// 1/n + 2·(the sum of a partition's contents)/n², as often as its dimension squared.
		{transpositions("abcde"), "1×1 3/5×16 9/25×25 1/5×36 1/25×25 -1/5×16 -3/5×1 "},
		{matrixOf(ring(1)), "1×1 "},
	} {
		if got := exactList(testkit.Must(Exact(t.Context(), c.m))); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

// The eigenvalues of a cycle are cos(2πk/n), and there is one factor for each divisor of n.
func TestExactCycles(t *testing.T) {
	for _, n := range []int{3, 4, 5, 8, 17, 24, 60, 105} {
		a := testkit.Must(Exact(t.Context(), matrixOf(ring(n))))
		divisors := 0
		for d := 1; d <= n; d++ {
			if n%d == 0 {
				divisors++
			}
		}
		if len(a.Real) != n/2+1 || len(a.Factors) != divisors || a.NonReal != 0 {
			t.Fatalf("cycle of %d: %s from %v", n, exactList(a), a)
		}
		for k, e := range a.Real {
			if math.Abs(e.Value.Float64()-math.Cos(2*math.Pi*float64(k)/float64(n))) > 1e-15 ||
				e.Value.Status() != quantity.Exact || (e.Multiplicity == 1) != (2*k%n == 0) {
				t.Errorf("cycle of %d: eigenvalue %d is %v", n, k, e)
			}
		}
	}
}

func TestExactWithoutReversibility(t *testing.T) {
	one := number("1")
	c := newNetwork(5).arc(3, 3, one).arc(3, 4, number("2")).arc(4, 4, one).arc(4, 0, number("2"))
	for x := range 3 {
		c.arc(x, x, one).arc(x, (x+1)%3, one)
	}
	m := matrixOf(c)
	a := testkit.Must(Exact(t.Context(), m))
	if got := fmt.Sprint(a, " ", exactList(a), a.NonReal, testkit.Must(a.Polynomial(t.Context()))); got !=
		"(x - 1)*(3*x - 1)^2*(4*x^2 - 2*x + 1) 1×1 1/3×2 2 [-1/36 1/4 -11/12 67/36 -13/6 1/1]" {
		t.Error(got)
	}
	if second, _, err := ExactEnds(t.Context(), m); !second.IsNull() || err != nil {
		t.Errorf("λ₂ = %v, %v", second, err)
	}
	if _, err := CompareSecond(t.Context(), m, one, 0); err == nil {
		t.Error("compared an eigenvalue that does not exist")
	}
}

func TestExactMatchesElimination(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 7))
	for trial := range 45 {
		m := matrixOf(randomNetwork(r, 2+r.IntN(6), []string{"1", "1e7", "1e30"}[trial%3]))
		a, rank := testkit.Must(Exact(t.Context(), m)), 0
		for _, e := range a.Real {
			if rank += e.Multiplicity; !holdsEigenvalue(m, e.Value, rank) && e.Value.Polynomial() != nil {
				t.Fatalf("trial %d: eigenvalue %d is not %v", trial, rank, e.Value)
			}
		}
		second, smallest, err := ExactEnds(t.Context(), m)
		if err != nil || rank != m.Len() || quantity.Equal(second, a.Real[1].Value) != quantity.True ||
			quantity.Equal(smallest, a.Real[len(a.Real)-1].Value) != quantity.True {
			t.Fatalf("trial %d: ends %v and %v (%v) of %s", trial, second, smallest, err, exactList(a))
		}
	}
}

func TestExactTinyGaps(t *testing.T) {
	for _, fugacity := range []string{"1e7", "1e-20", "1e400"} {
		m := matchings("cycle:6", fugacity)
		second, _, err := ExactEnds(t.Context(), m)
		gap := quantity.Int(1).Sub(second)
		if err != nil || gap.Status() != quantity.Exact || quantity.Equal(second, testkit.Must(Exact(t.Context(), m)).Real[1].Value) != quantity.True {
			t.Fatalf("fugacity %s: gap %v, %v", fugacity, gap, err)
		}
		wantDigits(t, fugacity, gap, "1e-18")
		if ratio := gap.Div(testkit.Must(Extremes(t.Context(), m)).Gap()).Float64(); math.Abs(ratio-1) > 1e-8 {
			t.Errorf("fugacity %s: the gap is %v times the numerical one", fugacity, ratio)
		}
	}
	for _, hold := range []string{"1e-20", "1e-400"} {
		_, smallest, _ := ExactEnds(t.Context(), matrixOf(testkit.Must(chain.Hold(ring(10), number(hold)))))
		if quantity.Equal(smallest.Add(quantity.Int(1)), quantity.Rat(number(hold)).Mul(quantity.Int(2))) != quantity.True {
			t.Errorf("hold %s: λ_min = %v", hold, smallest)
		}
	}
}

// The traces of P and P² are the first two power sums of the eigenvalues.
func TestExactTracesOnPetersen(t *testing.T) {
	m := matchings("petersen", "1")
	trace, squares := quantity.Rat(m.Holds.Sum()), quantity.Int(0)
	for x := range m.Len() {
		_, targets := m.Row(x)
		for _, y := range append(slices.Clone(targets), int32(x)) {
			squares = squares.Add(quantity.Rat(new(big.Rat).Mul(m.Prob(x, int(y)), m.Prob(int(y), x))))
		}
	}
	for _, e := range testkit.Must(Exact(t.Context(), m)).Real {
		times := quantity.Between(quantity.Certified, e.Value.Lower(), e.Value.Upper()).Mul(quantity.Int(e.Multiplicity))
		trace, squares = trace.Sub(times), squares.Sub(times.Mul(e.Value))
	}
	wantNear(t, "the rest of tr P", trace, 0, 1e-16)
	wantNear(t, "the rest of tr P²", squares, 0, 1e-16)
}

func TestExactLimits(t *testing.T) {
	if _, err := Exact(t.Context(), matrixOf(ring(9000))); !errors.Is(err, work.ErrLimit) {
		t.Errorf("9,000 states: %v", err)
	}
	if small, large := ExactCost(matchings("grid:2x3", "1")), ExactCost(matchings("grid:2x3", "1e400")); small*10 > large {
		t.Errorf("predicted %v and %v", small, large)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Exact(ctx, matrixOf(ring(9))); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func BenchmarkExact(b *testing.B) {
	for _, c := range [][2]string{
		{"path:4", "1"}, {"grid:2x3", "1"}, {"grid:2x3", "1e400"}, {"grid:2x4", "1"},
		{"petersen", "1"}, {"petersen", "3"}, {"petersen", "1e7"}, {"path:13", "1"}, {"g6:HhCGJE_", "2/3"}, {"grid:2x5", "1e7"},
		{"gnp:10,0.4,3", "1"}, {"gnp:10,0.4,5", "1"}, {"grid:3x4", "1"}, {"complete:10", "1"},
	} {
		m := matchings(c[0], c[1])
		name := fmt.Sprintf("%s,%s,%d", c[0], c[1], m.Len())
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				testkit.Must(Exact(b.Context(), m))
			}
			b.ReportMetric(float64(ExactCost(m)), "predicted-ns")
		})
		b.Run(name+",ends", func(b *testing.B) {
			for b.Loop() {
				if _, _, err := ExactEnds(b.Context(), m); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// A random tree has the eigenvalue 0 many times over, which a forecast from its size cannot know.
func TestExactWithinChargesForRepeatedEigenvalues(t *testing.T) {
	const n = 200
	r := rand.New(rand.NewPCG(20, 4))
	for _, repeats := range []bool{false, true} {
		tree := newNetwork(n)
		for v := 1; v < n; v++ {
			parent := v - 1 // the eigenvalues of a path are simple
			if repeats {
				parent = r.IntN(min(v, n/4))
			}
			tree.edge(parent, v, big.NewRat(1+r.Int64N(9), 1))
		}
		m := matrixOf(tree)
		_, err := ExactWithin(t.Context(), m, ExactCost(m))
		if errors.Is(err, work.ErrLimit) != repeats {
			t.Errorf("repeated eigenvalues %t: %v", repeats, err)
		}
	}
}
