package perfect

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// countByMissing counts the perfect matchings of a connected graph whose missing edges form a narrow graph.
// They are missing from the complete graph, or from the complete bipartite graph if g has two sides.
//
// If the missing edges have mₖ matchings of k edges, and the complete graph has cⱼ perfect matchings of j edges,
// the count is the sum of (−1)ᵏ·mₖ·c(n/2−k) (Godsil 1981). The mₖ are the digits of a sum over the
// matchings at a fugacity that is a large power of two.
func countByMissing(ctx context.Context, g *graphs.Graph, budget chain.Budget) (chain.Total, error) {
	side, bipartite := graphs.Bipartition(g)
	half := g.N / 2
	pairs := half * (g.N - 1)
	choices := func(j int) int { return 2*j - 1 } // cⱼ is cⱼ₋₁ times choices(j)
	if bipartite {
		pairs = half * half
		choices = func(j int) int { return j }
	}
	if pairs-len(g.Edges) > len(g.Edges)/2 {
		return chain.Total{}, ErrOutOfReach
	}
	var edges []graphs.Edge
	for u := range g.N {
		for v := u + 1; v < g.N; v++ {
			if (!bipartite || side[u] != side[v]) && g.EdgeNumber(u, v) < 0 {
				edges = append(edges, graphs.Edge{U: int32(u), V: int32(v)})
			}
		}
	}
	missing := graphs.New(g.N, edges)
	sum := func(shift uint) (*big.Rat, error) {
		fugacity := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), shift))
		return frontier.OverComponents(ctx, missing, func(part *graphs.Graph) (*big.Rat, error) {
			return frontier.Matchings(part).Count(ctx, fugacity, budget)
		})
	}
	all, err := sum(0)
	if err != nil {
		return chain.Total{}, err
	}
	width := uint(all.Num().BitLen())
	packed, err := sum(width)
	if err != nil {
		return chain.Total{}, err
	}
	// This is Horner's rule, from k = 0 up.
	count, digit := new(big.Int), new(big.Int)
	rest := packed.Num()
	mask := new(big.Int).Lsh(big.NewInt(1), width)
	mask.Sub(mask, big.NewInt(1))
	for k := 0; k <= half; k++ {
		digit.And(rest, mask)
		rest.Rsh(rest, width)
		if k%2 == 1 {
			digit.Neg(digit)
		}
		count.Mul(count, big.NewInt(int64(choices(half-k+1))))
		count.Add(count, digit)
	}
	return total(count, byMissing, nil)
}
