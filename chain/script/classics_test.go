package script_test

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

// inputs returns a graph, which may be nil, with parameters as pairs of a name and a value.
func inputs(g graph.Undirected, pairs ...string) script.Inputs {
	in := script.Inputs{Graph: g, Params: map[string]*big.Rat{}}
	for pair := range slices.Chunk(pairs, 2) {
		in.Params[pair[0]], _ = new(big.Rat).SetString(pair[1])
	}
	return in
}

// gap returns 1 − λ₂, by gonum, of a chain whose spectrum is real.
func gap(t *testing.T, m *enumerate.Matrix) float64 {
	t.Helper()
	p := mat.NewDense(m.Len(), m.Len(), nil)
	p.Apply(func(x, y int, _ float64) float64 {
		entry, _ := m.Prob(x, y).Float64()
		return entry
	}, p)
	var eigen mat.Eigen
	if !eigen.Factorize(p, mat.EigenNone) {
		t.Fatal("no eigenvalues")
	}
	var values []float64
	for _, value := range eigen.Values(nil) {
		values = append(values, real(value))
	}
	slices.Sort(values)
	return 1 - values[len(values)-2]
}

// The sources of the values are in the scripts.
func TestClassicsHaveThePublishedGaps(t *testing.T) {
	for _, c := range []struct {
		name   string
		in     script.Inputs
		states int
		gap    float64
	}{
		{"riffle", inputs(nil, "n", "4"), 24, 1.0 / 2},
		{"random-transpositions", inputs(nil, "n", "4"), 24, 2.0 / 4},
		{"random-to-random", inputs(nil, "n", "4"), 24, (4 + 2) / 16.0},
		{"bernoulli-laplace", inputs(nil, "n", "7", "r", "3"), 35, 7.0 / (3 * 4)},
		// One particle has the gap of the Laplacian, divided by the edges.
		{"interchange", inputs(fixtures.Path(4)), 24, (2 - 2*math.Cos(math.Pi/4)) / 3},
		{"swendsen-wang", inputs(fixtures.Path(3), "q", "3", "interaction", "4"), 27, 1 - 3.0/4*2/3},
		// Glauber 1963: on a cycle of n, the Ising heat bath has the gap (1 − tanh 2β)/n.
		{"potts", inputs(fixtures.Cycle(5), "q", "2", "interaction", "3"), 32, (1 - math.Tanh(math.Log(3))) / 5},
		{"curie-weiss", inputs(nil, "n", "3", "interaction", "3"), 8, (1 - math.Tanh(math.Log(3))) / 3},
	} {
		m := example(t, c.name, c.in)
		if got := gap(t, m); m.Len() != c.states || math.Abs(got-c.gap) > 1e-9 {
			t.Errorf("%s has %d states and the gap %v, want %d and %v", c.name, m.Len(), got, c.states, c.gap)
		}
		if m.Reversible == (c.name == "riffle") {
			t.Errorf("%s: reversible is %v", c.name, m.Reversible)
		}
	}
}

func TestSpanningTrees(t *testing.T) {
	// Cayley's formula gives 4² trees, and each has 3 edges.
	m := example(t, "spanning-trees", inputs(fixtures.Complete(4)))
	if m.Len() != 16 || !m.Reversible || m.Pi.At(5).RatString() != "1/16" || gap(t, m) < 1.0/3 {
		t.Errorf("%d trees, with the gap %v", m.Len(), gap(t, m))
	}
}

func TestPottsPartitionFunction(t *testing.T) {
	// The transfer matrix of a cycle has the eigenvalue B + q − 1 once, and B − 1 otherwise.
	if m := example(t, "potts", inputs(fixtures.Cycle(4))); m.Total.RatString() != "258" {
		t.Errorf("Z = %v, want 4⁴ + 2·1⁴", m.Total)
	}
}

// Bayer and Diaconis 1992, Theorem 1: a riffle of n cards keeps their order with probability
// (n+1)/2ⁿ, and gives each order with two rising sequences with probability 1/2ⁿ.
func TestRiffleLaw(t *testing.T) {
	m := example(t, "riffle", inputs(nil, "n", "4"))
	first, targets := m.Row(0)
	if m.Prob(0, 0).RatString() != "5/16" || len(targets) != 11 || m.Moves.At(first).RatString() != "1/16" {
		t.Errorf("the order is kept with probability %v, and %d others occur", m.Prob(0, 0), len(targets))
	}
	if orbits := len(m.Symmetries(t.Context()).Leaders); orbits != 1 {
		t.Errorf("renaming the cards leaves %d orbits", orbits)
	}
}
