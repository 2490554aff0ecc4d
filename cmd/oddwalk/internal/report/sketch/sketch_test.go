package sketch

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func TestGridsLookLikeGridsHoweverNumbered(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, sides := range [][2]int{{1, 9}, {2, 2}, {2, 3}, {2, 12}, {4, 4}, {5, 9}} {
		grid := graphs.From(fixtures.Grid(sides[0], sides[1]))
		names := rng.Perm(grid.N)
		var edges []graphs.Edge
		for _, e := range grid.Edges {
			edges = append(edges, graphs.Edge{U: int32(names[e.U]), V: int32(names[e.V])})
		}
		places := layout(graphs.New(grid.N, edges), nil)
		_, size := bounds(places)
		if !onLattice(places) || size != (Point{float64(sides[1] - 1), float64(sides[0] - 1)}) {
			t.Errorf("the grid %v is laid out as %v", sides, places)
		}
	}
	if onLattice(layout(graphs.From(fixtures.Cycle(8)), nil)) {
		t.Error("a cycle is drawn on the lattice")
	}
}

func TestEveryStateHasItsOwnDrawingAndRoom(t *testing.T) {
	for _, spec := range []string{
		"jerrum-sinclair --graph grid:2x4", "jerrum-sinclair --graph empty:1",
		"independent-block --graph petersen --radius 1", "walk --graph path:30", "walk --graph grid:2x40",
		"colouring --graph complete:3 --colours 3", "ising --graph star:4 --interaction 2",
		"transposition --intervals 1-3,1-4,1-4,2-4", "walk --graph torus:3x4",
		"contingency --rows 2,2 --cols 2,1,1", "curveball --rows 2,1,1 --cols 2,1,1", "switch --degrees 2^5",
		"directed-switch --out-degrees 1^4 --in-degrees 1^4", "knapsack --weights 1,1,2 --capacity 3",
		"walk --graph star:40", "matrix --matrix '[0 1 0; 0 0 1; 1 0 0]'",
	} {
		in, err := catalog.Parse(t.Context(), spec, catalog.Inputs{})
		if err != nil {
			t.Fatal(err)
		}
		m := chaintest.Matrix(t, in.Chain)
		g, drawings := NewStateGraph(in, m, nil), map[string]bool{}
		for x, p := range g.Places {
			text, err := json.Marshal(g.States[x])
			inside := p[0] >= 0.5 && p[0] <= g.Width-0.5 && p[1] >= g.Card/2 && p[1] <= g.Height-g.Card/2
			if err != nil || drawings[string(text)] || !inside {
				t.Errorf("%s: %s is drawn like another state, or outside, at %v: %v", spec, m.Spell(x), p, err)
			}
			drawings[string(text)] = true
			for _, q := range g.Places[:x] {
				if math.Abs(p[0]-q[0]) < 1 && math.Abs(p[1]-q[1]) < g.Card {
					t.Errorf("%s: cards overlap at %v and %v", spec, p, q)
				}
			}
		}
		transitions := 0
		for _, l := range g.Links {
			transitions++
			if l.Head == nil {
				transitions++
			}
		}
		if transitions != len(m.Targets) {
			t.Errorf("%s: the links stand for %d transitions of %d", spec, transitions, len(m.Targets))
		}
	}
}

func TestALinkGoesRoundACardInItsWay(t *testing.T) {
	g := &StateGraph{Card: 0.8, Places: []Point{{0, 0}, {6, 0}, {3, 0.2}, {6, 3}}}
	line := g.route(0, 1)
	for share := 0.0; share <= 1; share += 0.01 {
		if d := line.at(share).minus(g.Places[2]); math.Abs(d[0]) < 0.5 && math.Abs(d[1]) < g.Card/2 {
			t.Fatalf("the link passes behind the card at %v", line.at(share))
		}
	}
	if len(g.route(1, 3).Points) != 2 {
		t.Error("a link with nothing in its way is bowed")
	}
}

func TestAFoldedPathKeepsItsNeighboursTogether(t *testing.T) {
	places := fold(inRows(100, 100))
	if _, size := bounds(places); size[0] > 2*size[1] || size[1] > size[0] {
		t.Errorf("the folded path is %v", size)
	}
	for v := 1; v < len(places); v++ {
		if places[v].minus(places[v-1]).length() != 1 {
			t.Errorf("vertices %d and %d are at %v and %v", v-1, v, places[v-1], places[v])
		}
	}
}

func TestTheNamesOfAFoldedPathDoNotOverlap(t *testing.T) {
	names := onGraph(graphs.From(fixtures.Grid(1, 30)), "", nil).Labels
	for v, name := range names {
		if u := slices.IndexFunc(names, name.overlaps); u != v {
			t.Errorf("the name of %d runs into that of %d", v, u)
		}
	}
}
