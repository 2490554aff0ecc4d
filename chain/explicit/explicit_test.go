package explicit_test

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/multi"
	"gonum.org/v1/gonum/graph/simple"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

func TestWalksConform(t *testing.T) {
	for i, spec := range []string{"path:2", "cycle:6", "petersen", "star:5", "grid:3x4"} {
		g, _ := fixtures.Graph(spec)
		c, err := explicit.Walk(g)
		if err != nil {
			t.Fatal(err)
		}
		held, _ := chain.Hold(c, big.NewRat(int64(i%2), 3))
		if m := chaintest.Conform(t, held); len(m.Symmetries(t.Context()).Generators) == 0 {
			t.Errorf("%s has no symmetry", spec)
		}
	}
	g, _ := fixtures.Graph("empty:2")
	if _, err := explicit.Walk(g); err == nil || !strings.Contains(err.Error(), "vertex 0 is isolated") {
		t.Errorf("error %v", err)
	}
}

func TestWeightedWalk(t *testing.T) {
	g := simple.NewWeightedUndirectedGraph(0, 0)
	for i, weight := range []float64{0.5, 2, 0.5, 2} {
		g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(10 * i), T: simple.Node(10 * ((i + 1) % 4)), W: weight})
	}
	c, err := explicit.Walk(g)
	if err != nil {
		t.Fatal(err)
	}
	m := chaintest.Conform(t, c)
	if p := m.Prob(0, 1); p.RatString() != "1/5" || m.Spell(1) != "10" || len(m.Symmetries(t.Context()).Generators) == 0 {
		t.Errorf("P(0,%s) = %v", m.Spell(1), p)
	}
	g.SetWeightedEdge(simple.WeightedEdge{F: simple.Node(0), T: simple.Node(20), W: -1})
	if _, err := explicit.Walk(g); err == nil || !strings.Contains(err.Error(), "between 0 and 20") {
		t.Errorf("error %v", err)
	}
}

func TestParallelEdgesAddUp(t *testing.T) {
	plain, weighted := multi.NewUndirectedGraph(), multi.NewWeightedUndirectedGraph()
	for _, ends := range [][2]multi.Node{{0, 1}, {1, 0}, {1, 2}, {2, 0}} {
		plain.SetLine(plain.NewLine(ends[0], ends[1]))
		weighted.SetWeightedLine(weighted.NewWeightedLine(ends[0], ends[1], 1))
	}
	for _, g := range []graph.Undirected{plain, weighted} {
		c, err := explicit.Walk(g)
		if err != nil {
			t.Fatal(err)
		}
		if m := chaintest.Conform(t, c); m.Prob(0, 1).RatString() != "2/3" || m.Pi.At(2).RatString() != "1/4" {
			t.Errorf("%T: P(0,1) = %v and π(2) = %v", g, m.Prob(0, 1), m.Pi.At(2))
		}
	}
}

func TestDirectedWalk(t *testing.T) {
	one, three := big.NewRat(1, 1), big.NewRat(3, 1)
	arcs := [][]explicit.Arc{{{To: 0, Weight: three}, {To: 1, Weight: one}}, {{To: 0, Weight: three}}}
	c, err := explicit.DirectedWalk(arcs, nil)
	if err != nil {
		t.Fatal(err)
	}
	if m := chaintest.Conform(t, c); m.Prob(0, 0).RatString() != "3/4" || m.Pi.At(1).RatString() != "1/5" {
		t.Errorf("P(0,0) = %v and π(1) = %v", m.Prob(0, 0), m.Pi.At(1))
	}
	for _, stuck := range [][]explicit.Arc{nil, {{To: 0, Weight: new(big.Rat)}}} {
		if _, err := explicit.DirectedWalk([][]explicit.Arc{{{To: 1, Weight: one}}, stuck}, nil); err == nil {
			t.Errorf("a vertex may have the arcs %v", stuck)
		}
	}
}

func fractions(text string) (matrix [][]*big.Rat) {
	for line := range strings.SplitSeq(text, ";") {
		var row []*big.Rat
		for _, field := range strings.Fields(line) {
			p, _ := new(big.Rat).SetString(field)
			row = append(row, p)
		}
		matrix = append(matrix, row)
	}
	return matrix
}

func TestMatricesComeBackExactly(t *testing.T) {
	for _, text := range []string{"1", "0 1/4 3/4 0; 0 1 0 0; 0 0 0 1; 0 0 1 0", "1/2 1/2 0; 0 1/2 1/2; 1/2 0 1/2", "1/2 1/3 1/6; 1e-30 0.999999999999999999999999999999 0; 1 0 0"} {
		want := fractions(text)
		c, err := explicit.Dense(want, nil)
		if err != nil {
			t.Fatal(err)
		}
		m := chaintest.Conform(t, c)
		for x, row := range want {
			for y, p := range row {
				if m.Prob(x, y).Cmp(p) != 0 {
					t.Errorf("%s: P(%d,%d) = %v", text, x, y, m.Prob(x, y))
				}
			}
		}
	}
}

func TestBadMatricesNameTheRow(t *testing.T) {
	for text, want := range map[string]string{
		"1 0; 1/2 1/3": "state b sums to 5/6", "2 -1; 0 1": "state a has the negative entry -1",
		"1 0; 1": "state b has 1 entries", "1 0; 0 0": "state b sums to 0", "1": "2 names for 1 states",
	} {
		if _, err := explicit.Dense(fractions(text), []string{"a", "b"}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", text, err, want)
		}
	}
}

func ExampleDense() {
	c, _ := explicit.Dense([][]*big.Rat{
		{big.NewRat(1, 2), big.NewRat(1, 2)},
		{big.NewRat(1, 4), big.NewRat(3, 4)},
	}, []string{"wet", "dry"})
	m, _ := enumerate.Build(context.Background(), c, enumerate.Options{})
	for x := range m.Len() {
		fmt.Println(m.Spell(x), m.Pi.At(x))
	}
	// Output:
	// wet 1/3
	// dry 2/3
}
