package coupling_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var (
	ctx     = context.Background()
	quarter = big.NewRat(1, 4)
)

func parse(text string) *catalog.Instance {
	return testkit.Must(catalog.Parse(ctx, text, catalog.Inputs{}))
}

func build(text string) *enumerate.Matrix {
	return testkit.Must(enumerate.Build(ctx, parse(text).Chain, enumerate.Options{}))
}

func pose(m *enumerate.Matrix, name, metric string) *coupling.Problem {
	return testkit.Must(coupling.New(ctx, m, coupling.Options{Coupling: name, Metric: metric}))
}

func want(t *testing.T, what string, got quantity.Quantity, value string) {
	t.Helper()
	if r, exact := got.Rat(); !exact || r.RatString() != value {
		t.Errorf("%s = %v (%v), want %s", what, got, got.Status(), value)
	}
}

func atMost(t *testing.T, what string, small, large quantity.Quantity) {
	t.Helper()
	if quantity.LessEq(small, large) != quantity.True {
		t.Errorf("%s: %v is not at most %v", what, small, large)
	}
}

// randomInstance returns a chain of a few dozen states at most.
func randomInstance(rng *rand.Rand) string {
	pick := func(choices ...string) string { return choices[rng.IntN(len(choices))] }
	graph := func(n int) string { return fmt.Sprintf(" --graph gnp:%d,1/2,%d", n, rng.IntN(1000)) }
	fugacity, hold := " --fugacity "+pick("1/5", "1/2", "1", "3"), pick("", "", " --hold 1/3")
	switch rng.IntN(7) {
	case 0, 1:
		return pick("insert-delete", "dyer-greenhill", "claw-free") + graph(5) + fugacity + hold
	case 2:
		return pick("jerrum-sinclair", "insert-delete-slide") + graph(5) + fugacity + hold
	case 3:
		return "ising" + graph(4) + " --interaction " + pick("1/2", "3/2", "4") + hold
	case 4:
		return fmt.Sprintf("transposition --intervals 1-%d,1-%d,%d-4,%d-4",
			1+rng.IntN(3), 2+rng.IntN(3), 1+rng.IntN(3), 1+rng.IntN(4)) + hold
	case 5:
		return pick("switch --degrees 2,2,2,1,1", "curveball --rows 2,1,1 --cols 2,1,1",
			"contingency --rows 3,2 --cols 2,2,1",
			"colouring --graph path:2 --colours 4", "knapsack --weights 1,2,2,3 --capacity 5") + hold
	}
	var rows []string
	for n := 2 + rng.IntN(4); len(rows) < n; {
		sixths, row := make([]int, n), ""
		for range 6 {
			sixths[rng.IntN(n)]++
		}
		for _, k := range sixths {
			row += fmt.Sprintf(" %d/6", k)
		}
		rows = append(rows, row)
	}
	return "matrix --matrix '[" + strings.Join(rows, ";") + "]'"
}

// naivePairs is the chain on all ordered pairs, with no symmetry.
type naivePairs struct {
	n     int
	steps map[[2]int][]coupling.Leg
}

// newNaivePairs also checks that each step is faithful.
func newNaivePairs(t *testing.T, m *enumerate.Matrix, p *coupling.Problem) naivePairs {
	t.Helper()
	pairs := naivePairs{m.Len(), map[[2]int][]coupling.Leg{}}
	for x := range m.Len() {
		for y := range m.Len() {
			if x == y {
				continue
			}
			legs := testkit.Must(p.Step(ctx, x, y))
			first, second := make([]big.Rat, m.Len()), make([]big.Rat, m.Len())
			for _, l := range legs {
				first[l.X].Add(&first[l.X], l.P)
				second[l.Y].Add(&second[l.Y], l.P)
			}
			for z := range m.Len() {
				if first[z].Cmp(m.Prob(x, z)) != 0 || second[z].Cmp(m.Prob(y, z)) != 0 {
					t.Fatalf("the step from %d and %d is not faithful at %d", x, y, z)
				}
			}
			pairs.steps[[2]int{x, y}] = legs
		}
	}
	return pairs
}

// follow returns the expected meeting time of every pair, as the sum of P(not met), and the
// first time at which every pair has P(not met) ≤ ε.
func (c naivePairs) follow(epsilon float64) (times []float64, first int) {
	type entry struct {
		from, to int
		p        float64
	}
	var entries []entry
	u, times := make([]float64, c.n*c.n), make([]float64, c.n*c.n)
	for pair, legs := range c.steps {
		u[pair[0]*c.n+pair[1]] = 1
		for _, l := range legs {
			p, _ := l.P.Float64()
			entries = append(entries, entry{pair[0]*c.n + pair[1], l.X*c.n + l.Y, p})
		}
	}
	for largest := 1.0; largest > 1e-13; {
		largest = 0
		for i, p := range u {
			times[i], largest = times[i]+p, max(largest, p)
		}
		if largest > epsilon {
			first++
		}
		next := make([]float64, len(u))
		for _, e := range entries {
			next[e.from] += e.p * u[e.to]
		}
		u = next
	}
	return times, first
}
