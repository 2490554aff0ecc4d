package hardcore

import (
	"context"
	"math/big"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A model is a set of weighted states: what chains with different rules share.
type model interface {
	Space() chain.Space
	List(ctx context.Context, yield func(chain.State) bool) error
	chain.Balanced
	chain.Symmetric
	chain.Starter
	chain.Counter
	chain.Telescoper
	sampled
	localWalker(r rule) chain.Walker
}

// gas is what every model has: a graph, and the weight λ^size.
type gas struct {
	graph    *graphs.Graph
	fugacity *big.Rat
	power    func(int) *big.Rat
}

func newGas(g graph.Undirected, fugacity *big.Rat) gas {
	return gas{graphs.From(g), fugacity, chain.Powers(fugacity)}
}

// Weight implements [chain.Weighted].
func (g *gas) Weight(s chain.State) *big.Rat { return g.power(len(s)) }

// symmetries returns the graph's automorphisms as they act on the sites.
func (g *gas) symmetries(ctx context.Context, act func(image []int32, site int) int) []chain.Symmetry {
	var all []chain.Symmetry
	for _, image := range graphs.Automorphisms(ctx, g.graph, nil) {
		all = append(all, chain.PermuteCells(func(site int) int { return act(image, site) }))
	}
	return all
}

// startOrder returns the order in which start k greedily fills the sites: forwards,
// backwards, not at all, and at random.
func startOrder(sites []int, k int, rng *rand.Rand) []int {
	switch k % 4 {
	case 1:
		slices.Reverse(sites)
	case 2:
		return nil
	case 3:
		rng.Shuffle(len(sites), func(i, j int) { sites[i], sites[j] = sites[j], sites[i] })
	}
	return sites
}

// cached is the number of sites whose indexes stay in cache without being warmed.
const cached = 1 << 15
