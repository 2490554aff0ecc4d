package frontier

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Product multiplies the factors as a balanced tree, so that a million of them cost
// little more than the last multiplication. It overwrites the slice, but not the numbers.
func Product(factors []*big.Int) *big.Int {
	if len(factors) == 0 {
		return big.NewInt(1)
	}
	for n := len(factors); n > 1; n = (n + 1) / 2 {
		for i := range n / 2 {
			factors[i] = new(big.Int).Mul(factors[2*i], factors[2*i+1])
		}
		if n%2 == 1 {
			factors[n/2] = factors[n-1]
		}
	}
	return factors[0]
}

// OverComponents returns the product of a sum over the components of g, each of which
// keeps the order of its vertices. Apart, each gets its own best order and short numbers.
// The largest comes first, since it is the likeliest to be refused.
func OverComponents(ctx context.Context, g *graphs.Graph, sum func(part *graphs.Graph) (*big.Rat, error),
) (*big.Rat, error) {
	component, count := graphs.Components(g)
	if count == 1 {
		return sum(g)
	}
	members := make([][]int32, count)
	for v, c := range component {
		members[c] = append(members[c], int32(v))
	}
	slices.SortStableFunc(members, func(a, b []int32) int { return len(b) - len(a) })
	var tops, bottoms []*big.Int
	for _, vertices := range members {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		factor, err := sum(graphs.Induced(g, vertices))
		if err != nil {
			return nil, err
		}
		tops = append(tops, factor.Num())
		bottoms = append(bottoms, factor.Denom())
	}
	return new(big.Rat).SetFrac(Product(tops), Product(bottoms)), nil
}

// Sweeping is how a plan or a recurrence on a graph counts.
const Sweeping = "by a sweep across the graph"
