package hardcore

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Count implements [chain.Counter], for a forest or a narrow graph.
func (m *matchings) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	if f := m.asForest(true); f != nil {
		return f.count(ctx, budget)
	}
	return m.count(ctx, budget, frontier.Matchings)
}

// Count implements [chain.Counter], for a forest or a narrow graph.
func (m *independentSets) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	if f := m.asForest(false); f != nil {
		return f.count(ctx, budget)
	}
	return m.count(ctx, budget, frontier.IndependentSets)
}

func (g *gas) count(ctx context.Context, budget chain.Budget, plan func(*graphs.Graph) *frontier.Plan,
) (chain.Total, error) {
	weight, err := frontier.OverComponents(ctx, g.graph, func(part *graphs.Graph) (*big.Rat, error) {
		return plan(part).Count(ctx, g.fugacity, budget)
	})
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}
