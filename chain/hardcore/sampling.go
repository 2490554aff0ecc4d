package hardcore

import (
	"context"
	"errors"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// sampled is what a model knows about sampling, whatever the rule.
type sampled interface {
	chain.Drawable
	chain.Hinter
	// theorem is what is known of the mixing of every rule on this model.
	theorem() chain.Mixing
	// rivals bounds the sites that one site blocks.
	rivals() int
}

// source returns an exact sampler for a narrow graph, or nil.
func (g *gas) source(ctx context.Context, sites int, plan func(*graphs.Graph) *frontier.Plan, budget chain.Budget,
) (*chain.Source, error) {
	return frontier.Source(ctx, sites, func() *frontier.Plan { return plan(g.graph) }, g.fugacity, budget,
		func(site int32) chain.Entry { return chain.Entry{Cell: int(site), Value: 1} })
}

// Exact implements [chain.Drawable], for a forest or a narrow graph.
func (m *matchings) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	if f := m.asForest(true); f != nil && f.inRange() {
		return f.source(), nil
	}
	return m.source(ctx, len(m.graph.Edges), frontier.Matchings, budget)
}

// Exact implements [chain.Drawable], for a forest, a narrow graph, or one on which the bounds meet.
func (m *independentSets) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	if f := m.asForest(false); f != nil && f.inRange() {
		return f.source(), nil
	}
	if source, err := m.source(ctx, m.graph.N, frontier.IndependentSets, budget); source != nil || err != nil {
		return source, err
	}
	return m.fromThePast(ctx, budget)
}

var size = chain.Linear("size", func(int) float64 { return 1 })

// observables has the summed length of the edges, in the numbering of the vertices,
// which tells the directions of a lattice apart.
func (m *matchings) observables() []chain.Observable {
	return []chain.Observable{size, chain.Linear("span of the edges", func(e int) float64 {
		return float64(m.graph.Edges[e].V - m.graph.Edges[e].U)
	})}
}

func (m *independentSets) observables() []chain.Observable {
	side, bipartite := graphs.Bipartition(m.graph)
	if !bipartite {
		return []chain.Observable{size}
	}
	excess := chain.Linear("excess of one side", func(v int) float64 { return float64(1 - 2*side[v]) })
	return []chain.Observable{size, excess}
}

// Hints gives no neighbours, since matchings have no phases for them to show.
func (m *matchings) Hints() chain.Hints { return chain.Hints{StepCost: 1, Observables: m.observables} }

func (m *independentSets) Hints() chain.Hints {
	return chain.Hints{
		StepCost:    1 + len(m.graph.Edges)/(8*max(1, m.graph.N)),
		Observables: m.observables, Neighbours: m.graph.Neighbours,
	}
}

func (m *matchings) rivals() int       { return 2 * max(0, m.graph.MaxDegree()-1) }
func (m *independentSets) rivals() int { return m.graph.MaxDegree() }

// DetailedBalance implements [chain.Balanced].
func (*gas) DetailedBalance() {}

// Connected implements [chain.Connector]. Deletions lead from any state to the empty
// one. In Broder's chain, slides unwind an alternating path or cycle.
func (c *Local) Connected() (chain.Chain, string, error) { return c, "", nil }

// Hints implements [chain.Hinter].
func (c *Block) Hints() chain.Hints {
	hints, total := c.model.Hints(), 0
	for _, at := range c.places {
		p := c.patterns[at.pattern]
		total += len(p.offsets)*hints.StepCost + p.diagram.Nodes()/16
	}
	hints.StepCost = 2 + total/max(1, len(c.places))
	return hints
}

// Connected implements [chain.Connector]. A site in some block's interior can be deleted.
func (c *Block) Connected() (chain.Chain, string, error) {
	left, _ := c.Space().Cells()
	inside := make([]bool, left)
	for _, at := range c.places {
		for _, offset := range c.patterns[at.pattern].offsets {
			if !inside[at.base+offset] {
				inside[at.base+offset] = true
				left--
			}
		}
	}
	if left > 0 {
		return nil, "", errors.New("the blocks are so small that some site is inside none, and never changes")
	}
	return c, "", nil
}
