package hardcore

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Count implements [chain.Counter], for a narrow graph.
func (m *matchings) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	return m.count(ctx, budget, frontier.Matchings)
}

// Count implements [chain.Counter], for a narrow graph.
func (m *independentSets) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	return m.count(ctx, budget, frontier.IndependentSets)
}

func (g *gas) count(ctx context.Context, budget chain.Budget, plan func(*graphs.Graph) *frontier.Plan) (chain.Total, error) {
	weight, err := frontier.OverComponents(ctx, g.graph, func(part *graphs.Graph) (*big.Rat, error) {
		return plan(part).CountWithin(ctx, g.fugacity, budget)
	})
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}

// Count implements [chain.Counter], for a narrow graph. Its components share the holes.
func (m *nearPerfect) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	weight, err := frontier.NearPerfect(m.graph, 2).CountWithin(ctx, one(), budget)
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}

// Count implements [chain.Counter]. Each pair of holes that can occur weighs as much
// as the perfect matchings do.
func (c *HoleWeighted) Count(context.Context, chain.Budget) (chain.Total, error) {
	var occupied int64
	for i := range c.classes {
		occupied += int64(c.classes[i].count.Sign())
	}
	weight := new(big.Rat).SetInt(&c.classes[0].count)
	return chain.Total{Weight: weight.Mul(weight, big.NewRat(occupied, 1)), How: frontier.Sweeping}, nil
}
