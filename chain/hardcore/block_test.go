package hardcore_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// checkHeatBath compares the matrix with the definition: each block moves x to the
// states that agree with it outside the interior, in proportion to their weights.
func checkHeatBath(t *testing.T, c *hardcore.Block) {
	t.Helper()
	m := chaintest.Conform(t, c)
	blocks, _ := c.Sites()
	want := map[[2]int]*big.Rat{}
	for block := range blocks {
		interior := c.Interior(block)
		groups := map[string][]int{}
		for x := range m.Len() {
			isInside := func(e chain.Entry) bool { return slices.Contains(interior, e.Cell) }
			key := fmt.Sprint(slices.DeleteFunc(m.State(x, nil), isInside))
			groups[key] = append(groups[key], x)
		}
		for _, group := range groups {
			total := new(big.Rat)
			for _, y := range group {
				total.Add(total, m.Pi.At(y))
			}
			total.Mul(total, big.NewRat(int64(blocks), 1))
			for _, x := range group {
				for _, y := range group {
					p := new(big.Rat).Quo(m.Pi.At(y), total)
					if before := want[[2]int{x, y}]; before != nil {
						p.Add(p, before)
					}
					want[[2]int{x, y}] = p
				}
			}
		}
	}
	for pair, p := range want {
		if got := m.Prob(pair[0], pair[1]); got.Cmp(p) != 0 {
			t.Fatalf("P(%s, %s) = %v, want %v", m.Spell(pair[0]), m.Spell(pair[1]), got, p)
		}
	}
}

func TestBlocksAreHeatBaths(t *testing.T) {
	huge, _ := new(big.Rat).SetString("1e200") // its square overflows a float64
	fugacities := []*big.Rat{big.NewRat(2, 3), big.NewRat(1, 1), huge}
	for i, c := range [][3]int{{3, 3, 2}, {2, 3, 2}, {2, 2, 2}, {1, 4, 1}, {4, 2, 2}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			squares, err := hardcore.MatchingBlock(t.Context(), c[0], c[1], c[2], fugacities[i%3])
			if err != nil {
				t.Fatal(err)
			}
			checkHeatBath(t, squares)
		})
	}
	for i, c := range []struct {
		spec   string
		radius int
	}{
		{"grid:3x3", 2}, {"cycle:7", 1}, {"path:5", 9}, {"gnp:8,1/3,1", 2},
		{"empty:2", 0}, {"path:3", 0}, {"complete:70", 1},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			balls, err := hardcore.IndependentBlock(t.Context(), chaintest.Graph(t, c.spec), c.radius, fugacities[i%3])
			if err != nil {
				t.Fatal(err)
			}
			if c.spec == "complete:70" { // a frontier of more than one word
				held, _ := chain.Hold(balls, big.NewRat(1, 2))
				chaintest.Conform(t, held)
				return
			}
			checkHeatBath(t, balls)
		})
	}
}

func TestEverySquareHasItsOwnEdges(t *testing.T) {
	for _, c := range [][3]int{{9, 7, 3}, {8, 2, 2}, {9, 4, 4}, {5, 5, 5}, {6, 3, 1}} {
		rows, cols, side := c[0], c[1], c[2]
		squares, _ := hardcore.MatchingBlock(t.Context(), rows, cols, side, big.NewRat(1, 1))
		for block := range rows * cols {
			var byEnds [3][]int
			for site, e := range graphs.From(fixtures.Torus(rows, cols)).Edges {
				ends := 0
				for _, v := range []int{int(e.U), int(e.V)} {
					if (v/cols-block/cols+rows)%rows < side && (v%cols-block%cols+cols)%cols < side {
						ends++
					}
				}
				byEnds[ends] = append(byEnds[ends], site)
			}
			if !slices.Equal(squares.Interior(block), byEnds[2]) || !slices.Equal(squares.Rim(block), byEnds[1]) {
				t.Fatalf("%v: block %d has the interior %v and the rim %v",
					c, block, squares.Interior(block), squares.Rim(block))
			}
		}
	}
}

func TestBadBlocksAreRefused(t *testing.T) {
	one := big.NewRat(1, 1)
	for _, side := range []int{0, 4} {
		if _, err := hardcore.MatchingBlock(t.Context(), 3, 5, side, one); err == nil ||
			!strings.Contains(err.Error(), "from 1 to 3") {
			t.Errorf("side %d: error %v", side, err)
		}
	}
	if _, err := hardcore.IndependentBlock(t.Context(), fixtures.Star(5000), 1, one); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("a huge ball: error %v", err)
	}
}

func TestJSVGivesEveryPairOfHolesTheSameMass(t *testing.T) {
	for _, spec := range []string{"path:2", "path:6", "grid:3x4", "hexagons:1", "g6:Gl?GGS"} {
		c, err := hardcore.JSV(t.Context(), chaintest.Graph(t, spec))
		if err != nil {
			t.Fatal(err)
		}
		held, _ := chain.Hold(c, big.NewRat(1, 7))
		m := chaintest.Conform(t, held)
		g := graphs.From(chaintest.Graph(t, spec))
		mass := map[int]*big.Rat{}
		for x := range m.Len() {
			holes := 1<<g.N - 1
			for _, e := range m.State(x, nil) {
				holes -= 1<<g.Edges[e.Cell].U + 1<<g.Edges[e.Cell].V
			}
			if mass[holes] == nil {
				mass[holes] = new(big.Rat)
			}
			mass[holes].Add(mass[holes], m.Pi.At(x))
		}
		for holes, got := range mass {
			if got.Cmp(big.NewRat(1, int64(len(mass)))) != 0 {
				t.Errorf("%s: the holes %b have mass %v, among %d kinds", spec, holes, got, len(mass))
			}
		}
	}
	for spec, want := range map[string]string{
		"complete:4": "odd cycle", "star:4": "no perfect matching", "grid:40x40": "only up to 1000",
	} {
		if _, err := hardcore.JSV(t.Context(), chaintest.Graph(t, spec)); err == nil ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("%s: error %v, want %q", spec, err, want)
		}
	}
}

// A long ladder has more perfect matchings than fit in a word. Dropping its first
// rung leaves the rest of a shorter one, so the weight is a ratio of Fibonacci numbers.
func TestJSVBeyondSmallCounts(t *testing.T) {
	const rungs = 100
	g := graphs.From(fixtures.Grid(rungs, 2))
	c, _ := hardcore.JSV(t.Context(), g)
	var s chain.State
	ratio := big.NewRat(1, 1)
	for rung := 1; rung < rungs; rung++ {
		s = append(s, chain.Entry{Cell: g.EdgeNumber(2*rung, 2*rung+1), Value: 1})
		ratio.Add(ratio.Inv(ratio), big.NewRat(1, 1))
	}
	w, joins := c.NewWalker(), new(big.Rat)
	w.Load(s)
	_ = enumerate.NewReplayer().Outcomes(t.Context(), w, chain.Site{}, func(move chain.Move, p *big.Rat) {
		if len(move) > 0 {
			joins.Inv(p)
		}
	})
	if c.Weight(s).Cmp(ratio) != 0 || joins.Cmp(ratio) != 0 {
		t.Errorf("weight %v, and the holes are joined once in %v; want %v for both", c.Weight(s), joins, ratio)
	}
}

func ExampleIndependentBlock() {
	c, _ := hardcore.IndependentBlock(context.Background(), fixtures.Path(7), 2, big.NewRat(1, 1))
	fmt.Println(c.Interior(2), c.Rim(2))
	fmt.Println(c.Interior(3), c.Rim(3))
	// Output:
	// [0 1 2 3] [4]
	// [2 3 4] [1 5]
}
