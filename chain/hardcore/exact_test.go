package hardcore

import (
	"errors"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func TestSetsFromThePastHaveTheLaw(t *testing.T) {
	for _, graph := range []string{"petersen", "bipartite:3x4", "gnp:7,0.4,2"} {
		c := testkit.Must(InsertDelete(chaintest.Graph(t, graph), big.NewRat(3, 2)))
		source := testkit.Must(c.model.(*independentSets).fromThePast(t.Context(), time.Second))
		other := testkit.Must(InsertDelete(chaintest.Graph(t, graph), one()))
		right := chaintest.Fit(t, c, source, 100)
		wrong := chaintest.Fit(t, other, source, 100)
		if right < 1e-4 || wrong > 1e-4 {
			t.Errorf("%s: p = %g, and %g for another fugacity", graph, right, wrong)
		}
	}
}

// smallForest has a branching tree, an edge and a vertex alone.
var smallForest = graphs.New(10, []graphs.Edge{
	{U: 0, V: 6}, {U: 1, V: 6}, {U: 2, V: 6}, {U: 2, V: 3}, {U: 2, V: 4}, {U: 0, V: 5}, {U: 7, V: 9},
})

func TestForestsAreDrawnAndCounted(t *testing.T) {
	fugacity := big.NewRat(5, 3)
	for _, c := range []*Local{
		testkit.Must(InsertDelete(smallForest, fugacity)), testkit.Must(JerrumSinclair(smallForest, fugacity)),
	} {
		source := testkit.Must(c.Exact(t.Context(), 0))
		if p := chaintest.Fit(t, c, source, 100); p < 1e-4 || !strings.Contains(source.How, "forest") {
			t.Errorf("drawn %s: p = %g", source.How, p)
		}
		want := testkit.Must(enumerate.List(t.Context(), c, enumerate.Options{})).Weights.Sum()
		if got := testkit.Must(c.Count(t.Context(), time.Second)).Weight; got.Cmp(want) != 0 {
			t.Errorf("counted %v, want %v", got, want)
		}
	}
}

func TestTheChancesOfAForestEncloseItsExactCoins(t *testing.T) {
	for _, text := range []string{"5/3", "1e-400", "1e200"} {
		fugacity, _ := new(big.Rat).SetString(text)
		g := newGas(smallForest, fugacity)
		for _, f := range []*forest{g.asForest(false), g.asForest(true)} {
			for v, enclosure := range f.chances() {
				if f.matchings && f.Parent[v] < 0 {
					continue
				}
				exact := f.exactCoin(int32(v)).Chance()
				if exact < enclosure.lo || exact > enclosure.hi || enclosure.hi-enclosure.lo > 1e-13 {
					t.Errorf("λ = %s, matchings %v, vertex %d: %v, and %g exactly",
						text, f.matchings, v, enclosure, exact)
				}
			}
		}
	}
}

func TestHypothesesAreChecked(t *testing.T) {
	sets := func(graph string, top, bottom int64) chain.Mixer {
		return testkit.Must(InsertDelete(chaintest.Graph(t, graph), big.NewRat(top, bottom)))
	}
	for i, test := range []struct {
		chain  chain.Mixer
		author string // empty if no theorem applies
	}{
		{sets("petersen", 399, 100), "Anari"}, {sets("petersen", 4, 1), ""},
		{sets("torus:4x4", 26, 16), "Anari"}, {sets("torus:4x4", 27, 16), ""},
		{sets("line:petersen", 100, 1), "Matthews"}, {sets("line:petersen", 1e9, 1), ""},
		{sets("cycle:8", 100, 1), "Matthews"},
		{testkit.Must(JerrumSinclair(chaintest.Graph(t, "petersen"), big.NewRat(100, 1))), "Jerrum"},
		{testkit.Must(JerrumSinclair(chaintest.Graph(t, "petersen"), big.NewRat(1e9, 1))), ""},
	} {
		got := test.chain.Mixing()
		author, _, _ := strings.Cut(strings.ReplaceAll(got.Theorem, ",", ""), " ")
		if author != test.author || (got.Doubt == "") != (author != "") {
			t.Errorf("instance %d: got %+v, want %q", i, got, test.author)
		}
	}
}

func TestLongPathsAndLargeStarsAreCounted(t *testing.T) {
	const n = 20000
	fibonacci := big.NewInt(1)
	next := big.NewInt(1)
	for range n {
		fibonacci, next = next, fibonacci.Add(fibonacci, next)
	}
	star := new(big.Int).Lsh(big.NewInt(1), n-1)
	for want, c := range map[*big.Int]*Local{
		fibonacci:                     testkit.Must(JerrumSinclair(fixtures.Path(n), one())),
		next:                          testkit.Must(InsertDelete(fixtures.Path(n), one())),
		big.NewInt(n):                 testkit.Must(JerrumSinclair(fixtures.Star(n), one())),
		star.Add(star, big.NewInt(1)): testkit.Must(InsertDelete(fixtures.Star(n), one())),
	} {
		if got := testkit.Must(c.Count(t.Context(), time.Second)).Weight; got.Cmp(new(big.Rat).SetInt(want)) != 0 {
			t.Errorf("got a count of %d bits, want another of %d", got.Num().BitLen(), want.BitLen())
		}
		if _, err := c.Count(t.Context(), time.Microsecond); !errors.Is(err, chain.ErrLimit) {
			t.Errorf("with no budget: got %v", err)
		}
	}
}
