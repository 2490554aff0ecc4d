package spin

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

func TestColouringsConform(t *testing.T) {
	for i, c := range []struct {
		spec            string
		colours, states int
	}{
		{"empty:3", 1, 1}, {"complete:3", 3, 6}, {"cycle:5", 3, 30}, {"cycle:6", 4, 732}, {"petersen", 3, 120},
		{"path:2", 66, 66 * 65}, {"grid:9x9", 2, 2}, {"triangular:6x6", 3, 6},
	} {
		plain, err := NewColouring(t.Context(), chaintest.Graph(t, c.spec), c.colours)
		if err != nil {
			t.Fatal(c, err)
		}
		held, _ := chain.Hold(plain, big.NewRat(int64(i%2), 3))
		if got := chaintest.Conform(t, held).Len(); got != c.states {
			t.Errorf("%v: %d states", c, got)
		}
	}
}

func TestColouringsAreThoseOfBruteForce(t *testing.T) {
	for seed := range 120 {
		g, q := chaintest.Graph(t, fmt.Sprintf("gnp:7,%d/10,%d", 3+seed%5, seed)), 2+seed%3
		want, got := 0, 0
		colour := make([]int, g.N)
		for all := combin.NewCartesianGenerator(slices.Repeat([]int{q}, g.N)); all.Next(); {
			if all.Product(colour); !slices.ContainsFunc(g.Edges, func(e graphs.Edge) bool { return colour[e.U] == colour[e.V] }) {
				want++
			}
		}
		if c, err := NewColouring(t.Context(), g, q); err == nil {
			_ = c.List(t.Context(), func(chain.State) bool { got++; return true })
			if err := c.Check(chain.FromValues(c.first, nil)); err != nil {
				t.Error(seed, err)
			}
		}
		if got != want {
			t.Errorf("seed %d: %d colourings, want %d", seed, got, want)
		}
	}
}

func TestTooFewColours(t *testing.T) {
	for _, c := range []struct {
		spec    string
		colours int
		want    string
	}{
		{"path:2", 0, "from 1 to"}, {"path:2", 1, "vertices 0, 1 are all adjacent"}, {"cycle:9", 2, "odd cycle"},
		{"complete:40", 39, "the 40 vertices 0, 1, 2"}, {"triangular:7x7", 3, "a complete search"},
	} {
		if _, err := NewColouring(t.Context(), chaintest.Graph(t, c.spec), c.colours); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: error %v", c, err)
		}
	}
}

func TestRepairFindsAProperColouring(t *testing.T) {
	g := chaintest.Graph(t, "regular:500,4,1")
	p := newPartial(g, 3)
	if order, err := p.repair(t.Context(), nil); err != nil || len(order) != g.N {
		t.Fatal(len(order), err)
	}
	for _, e := range g.Edges {
		if p.colour[e.U] == p.colour[e.V] || p.colour[e.U] == uncoloured {
			t.Fatalf("edge %v has colour %d twice", e, p.colour[e.U])
		}
	}
}

func TestIsingConforms(t *testing.T) {
	for i, b := range []*big.Rat{big.NewRat(1, 1), big.NewRat(5, 2), big.NewRat(1, 3)} {
		for _, spec := range []string{"complete:1", "star:5", "gnp:6,1/2,1", "cycle:5"} {
			c, _ := NewIsing(chaintest.Graph(t, spec), b)
			held, _ := chain.Hold(c, big.NewRat(int64(i%2), 3))
			m := chaintest.Conform(t, held)
			// The transfer matrix of a cycle has the eigenvalues B+1 and B−1.
			want := chain.Powers(new(big.Rat).Add(b, big.NewRat(1, 1)))(5)
			if want.Add(want, chain.Powers(new(big.Rat).Sub(b, big.NewRat(1, 1)))(5)); spec == "cycle:5" && m.Total.Cmp(want) != 0 {
				t.Errorf("B = %v: partition function %v, want %v", b, m.Total, want)
			}
		}
	}
	if _, err := NewIsing(chaintest.Graph(t, "path:2"), new(big.Rat)); err == nil {
		t.Error("the interaction 0 was taken")
	}
}

func TestAHubFlipsWithTheExactProbability(t *testing.T) {
	b := big.NewRat(101, 100)
	c, _ := NewIsing(chaintest.Graph(t, "star:301"), b)
	w, got := c.NewWalker(), new(big.Rat)
	w.Load(nil)
	_ = enumerate.NewReplayer().Outcomes(t.Context(), w, chain.Site{}, func(move chain.Move, p *big.Rat) {
		if len(move) > 0 {
			got.Add(got, p)
		}
	})
	if want := new(big.Rat).Add(chain.Powers(b)(300), big.NewRat(1, 1)); got.Cmp(want.Inv(want)) != 0 {
		t.Errorf("the hub flips with probability %s, want %s", got.FloatString(9), want.FloatString(9))
	}
}

func TestIsingStartsInBothPhases(t *testing.T) {
	for b, want := range map[int64]string{4: "[+ + + +][- - - -]", 1: "[+ - - +][- + + -]"} {
		c, _ := NewIsing(chaintest.Graph(t, "grid:2x2"), big.NewRat(b, 2))
		got := ""
		for k := range 2 {
			s, _ := c.Start(t.Context(), k, rand.New(rand.NewPCG(1, 2)))
			got += chain.Spell(c.Space(), s)
		}
		if got != want {
			t.Errorf("B = %d/2: starts %s, want %s", b, got, want)
		}
	}
}

func ExampleNewIsing() {
	c, _ := NewIsing(fixtures.Path(2), big.NewRat(2, 1))
	m, _ := enumerate.Build(context.Background(), c, enumerate.Options{})
	for x := range m.Len() {
		fmt.Println(m.Spell(x), m.Pi.At(x))
	}
	// Output:
	// [+ +] 1/3
	// [+ -] 1/6
	// [- +] 1/6
	// [- -] 1/3
}

func ExampleNewColouring() {
	_, err := NewColouring(context.Background(), fixtures.Complete(4), 3)
	fmt.Println(err)
	// Output: too few colours, 3: the 4 vertices 0, 1, 2, 3 are all adjacent
}
