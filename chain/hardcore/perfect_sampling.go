package hardcore

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Exact implements [chain.Drawable], for a narrow graph.
func (m *nearPerfect) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	plan := func(g *graphs.Graph) *frontier.Plan { return frontier.NearPerfect(g, 2) }
	return m.source(ctx, len(m.graph.Edges), plan, budget)
}

// Count implements [chain.Counter], for a narrow graph. Its components share the holes.
func (m *nearPerfect) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	weight, err := frontier.NearPerfect(m.graph, 2).Count(ctx, one(), budget)
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}

// Telescope implements [chain.Telescoper]: there is none.
func (m *nearPerfect) Telescope(context.Context) (*chain.Telescope, error) { return nil, nil }

func (m *nearPerfect) theorem() chain.Mixing {
	for v := range m.graph.N {
		if 2*m.graph.Degree(v) < m.graph.N {
			return chain.Mixing{Doubt: "some vertex is joined to fewer than half of the vertices"}
		}
	}
	return chain.Mixing{Theorem: "Jerrum and Sinclair 1989, for a graph whose degrees are at least half its order"}
}

// Exact implements [chain.Drawable]. There is no source: the weights are not the model's.
func (*HoleWeighted) Exact(context.Context, chain.Budget) (*chain.Source, error) { return nil, nil }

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

// Connected implements [chain.Connector]: the moves are those of Broder's chain.
func (c *HoleWeighted) Connected() (chain.Chain, string, error) { return c, "", nil }

// Mixing implements [chain.Mixer].
func (*HoleWeighted) Mixing() chain.Mixing {
	return chain.Mixing{Theorem: "Jerrum, Sinclair and Vigoda 2004, for a bipartite graph with the ideal weights"}
}
