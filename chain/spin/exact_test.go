package spin

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/internal/cftp"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

const significance = 1e-4

func isingOn(t *testing.T, graph string, top, bottom int64) *Ising {
	return testkit.Must(NewIsing(chaintest.Graph(t, graph), big.NewRat(top, bottom)))
}

func colouringOn(t *testing.T, graph string, colours int) *Colouring {
	return testkit.Must(NewColouring(t.Context(), chaintest.Graph(t, graph), colours))
}

func TestDrawsFromThePastHaveTheLaw(t *testing.T) {
	clusters := func(c *Ising) func() cftp.Bounds {
		return func() cftp.Bounds { return c.ferromagnet().newBounds() }
	}
	warm, frustrated := isingOn(t, "gnp:5,0.7,1", 3, 2), isingOn(t, "complete:4", 1, 2)
	cold, staggered := isingOn(t, "gnp:5,0.7,1", 3, 1), isingOn(t, "grid:2x3", 2, 5)
	triangle, square := colouringOn(t, "complete:3", 5), colouringOn(t, "cycle:4", 4)
	for name, test := range map[string]struct {
		chain  chain.Chain
		bounds func() cftp.Bounds
		right  bool
	}{
		"spins":               {warm, warm.newSpinBounds, true},
		"frustrated spins":    {frustrated, frustrated.newSpinBounds, true},
		"clusters":            {cold, clusters(cold), true},
		"staggered clusters":  {staggered, clusters(staggered), true},
		"colours":             {triangle, triangle.newColourBounds, true},
		"few colours":         {square, square.newColourBounds, true},
		"another temperature": {isingOn(t, "gnp:5,0.7,1", 5, 2), clusters(cold), false},
	} {
		source := testkit.Must(cftp.Source(t.Context(), "", time.Second, test.bounds))
		if p := chaintest.Fit(t, test.chain, source, 100); p > significance != test.right {
			t.Errorf("%s: p = %g", name, p)
		}
	}
}

// TestASweepOfTheClustersIsOneEdgeAtATime compares the sweep with a search for each edge.
func TestASweepOfTheClustersIsOneEdgeAtATime(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	b := isingOn(t, "torus:6x7", 2, 1).ferromagnet().newBounds()
	for range 20 {
		for e := range b.fate {
			b.fate[e], b.lower[e] = uint8(rng.IntN(3)), rng.IntN(2) == 0
		}
		want := slices.Clone(b.lower)
		for e, edge := range b.graph.Edges {
			var others []graphs.Edge
			for i, open := range want {
				if open && i != e {
					others = append(others, b.graph.Edges[i])
				}
			}
			cluster, _ := graphs.Components(graphs.New(b.graph.N, others))
			want[e] = b.fate[e] == opens || b.fate[e] == opensIfJoined && cluster[edge.U] == cluster[edge.V]
		}
		b.update(b.lower)
		if !slices.Equal(b.lower, want) {
			t.Fatalf("got %v, want %v", b.lower, want)
		}
	}
}

func TestForestsAreDrawnAndCounted(t *testing.T) {
	forest := graphs.New(6, []graphs.Edge{{U: 0, V: 4}, {U: 1, V: 4}, {U: 2, V: 4}, {U: 3, V: 5}})
	for _, c := range []chain.Chain{
		testkit.Must(NewIsing(forest, big.NewRat(5, 2))), testkit.Must(NewIsing(forest, big.NewRat(1, 3))),
		testkit.Must(NewIsing(forest, big.NewRat(1, 1))),
		testkit.Must(NewColouring(t.Context(), forest, 3)), testkit.Must(NewColouring(t.Context(), forest, 2)),
	} {
		source := testkit.Must(c.(chain.Drawable).Exact(t.Context(), 0))
		if p := chaintest.Fit(t, c, source, 100); p < significance || !strings.Contains(source.How, "forest") {
			t.Errorf("drawn %s: p = %g", source.How, p)
		}
		want := testkit.Must(enumerate.List(t.Context(), c, enumerate.Options{})).Weights.Sum()
		if got := testkit.Must(c.(chain.Counter).Count(t.Context(), 0)).Weight; got.Cmp(want) != 0 {
			t.Errorf("counted %v, want %v", got, want)
		}
	}
}

func TestSwendsenWangIsInDetailedBalance(t *testing.T) {
	stages := testkit.Must(isingOn(t, "cycle:4", 5, 2).Telescope(t.Context())).Stages
	if m := chaintest.Matrix(t, stages[len(stages)-1].Chain); !m.Balanced || !m.Ergodic() {
		t.Errorf("balanced: %v, ergodic: %v", m.Balanced, m.Ergodic())
	}
}

func TestHypothesesAreChecked(t *testing.T) {
	for i, test := range []struct {
		chain  chain.Mixer
		author string // empty if no theorem applies
	}{
		{isingOn(t, "torus:4x4", 199, 100), "Mossel"}, {isingOn(t, "torus:4x4", 2, 1), ""},
		{isingOn(t, "torus:4x4", 51, 100), "Chen"}, {isingOn(t, "torus:4x4", 1, 2), ""},
		{isingOn(t, "cycle:9", 1000, 1), ""},
		{colouringOn(t, "complete:7", 12), "Vigoda"}, {colouringOn(t, "complete:7", 11), ""},
		{colouringOn(t, "petersen", 5), "Bubley"}, {colouringOn(t, "petersen", 4), ""},
		{colouringOn(t, "torus:4x4", 7), "Bubley"}, {colouringOn(t, "complete:5", 7), ""},
		{colouringOn(t, "bipartite:1x16", 21), "Hayes"}, {colouringOn(t, "bipartite:1x16", 20), ""},
		{colouringOn(t, "path:2", 2), ""},
	} {
		got := test.chain.Mixing()
		author, _, _ := strings.Cut(strings.ReplaceAll(got.Theorem, ",", ""), " ")
		if author != test.author || (got.Doubt == "") != (author != "") {
			t.Errorf("instance %d: got %+v, want %q", i, got, test.author)
		}
	}
}

func BenchmarkCriticalDraw(b *testing.B) {
	c := testkit.Must(NewIsing(chaintest.Graph(b, "torus:64x64"), big.NewRat(2414, 1000)))
	draw, dice := testkit.Must(c.Exact(b.Context(), 0)).NewDraw(), chain.NewDice(rand.New(rand.NewPCG(1, 2)))
	for b.Loop() {
		testkit.Must(draw(b.Context(), dice, nil))
	}
}
