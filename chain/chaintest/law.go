package chaintest

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
)

// Fit returns the p-value of Pearson's test that a source draws from the law of a chain's listed
// weights. It makes so many draws for each state, from a fixed seed.
func Fit(t testing.TB, c chain.Chain, source *chain.Source, drawsPerState int) float64 {
	t.Helper()
	listing, err := enumerate.List(t.Context(), c, enumerate.Options{})
	if err != nil || source == nil {
		t.Fatalf("no listing or no source: %v", err)
	}
	numbers := map[string]int{}
	for x := range listing.Len() {
		numbers[chain.Spell(c.Space(), listing.State(x, nil))] = x
	}
	draws := drawsPerState * listing.Len()
	seen := make([]float64, listing.Len())
	draw := source.NewDraw()
	dice := chain.NewDice(rand.New(rand.NewPCG(1, 2)))
	var state chain.State
	for range draws {
		state, err = draw(t.Context(), dice, state)
		x, listed := numbers[chain.Spell(c.Space(), state)]
		if err != nil || !listed {
			t.Fatalf("drew %v, which is not a state: %v", state, err)
		}
		seen[x]++
	}
	// States that are expected fewer than 5 times are pooled with the next.
	var statistic, cells, got, want float64
	total := listing.Weights.Sum()
	for x := range seen {
		chance, _ := new(big.Rat).Quo(listing.Weights.At(x), total).Float64()
		got += seen[x]
		want += chance * float64(draws)
		if want >= 5 || x == len(seen)-1 {
			statistic += (got - want) * (got - want) / max(want, 1)
			cells, got, want = cells+1, 0, 0
		}
	}
	return distuv.ChiSquared{K: max(1, cells-1)}.Survival(statistic)
}
