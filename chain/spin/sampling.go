package spin

import (
	"context"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// DetailedBalance implements [chain.Balanced].
func (*model) DetailedBalance() {}

func (m *model) hints(observables func() []chain.Observable) chain.Hints {
	return chain.Hints{
		StepCost: 1 + len(m.graph.Edges)/(4*max(1, m.graph.N)), Observables: observables, Neighbours: m.graph.Neighbours,
	}
}

// Hints implements [chain.Hinter].
func (c *Colouring) Hints() chain.Hints { return c.hints(c.observables) }

// Hints implements [chain.Hinter].
func (c *Ising) Hints() chain.Hints { return c.hints(c.observables) }

// Mixing implements [chain.Mixer].
func (c *Colouring) Mixing() chain.Mixing { return chain.Mixing{Rate: c.couplingRate()} }

// Mixing implements [chain.Mixer].
func (c *Ising) Mixing() chain.Mixing { return chain.Mixing{Rate: c.couplingRate()} }

// sides returns the difference between the sums of the labels on the two sides of a
// bipartite graph, and nothing for any other.
func (m *model) sides(name string) []chain.Observable {
	side, bipartite := graphs.Bipartition(m.graph)
	if !bipartite {
		return nil
	}
	return []chain.Observable{chain.Linear(name, func(v int) float64 { return float64(1 - 2*side[v]) })}
}

// Connected implements [chain.Connector]. If the vertices can be ordered so that each
// has at most q−2 earlier neighbours, the last always has a spare colour with which to
// get out of the way of a move of the others, so by induction the moves connect.
func (c *Colouring) Connected() (chain.Chain, string, error) {
	if core, _ := peel(c.graph, max(1, c.colours-1)); len(core) > 0 {
		return nil, "", fmt.Errorf("%d colours are few for this graph, in which %d vertices each have at least %d neighbours among themselves (%d colours are enough)",
			c.colours, len(core), c.colours-1, c.graph.MaxDegree()+2)
	}
	return c, "", nil
}

// couplingRate is [chain.Mixing.Rate]. Two colourings that differ at one vertex
// meet if it is chosen. At each of its neighbours their laws are at most 1/(q−Δ) apart,
// and paths between proper colourings may pass through improper ones.
func (c *Colouring) couplingRate() float64 {
	degree := c.graph.MaxDegree()
	return float64(c.colours-2*degree) / float64(max(1, c.colours-degree)) / float64(max(1, c.graph.N))
}

func (c *Colouring) observables() []chain.Observable {
	return append(c.sides("difference between the sides' colours"), chain.Observable{
		Name: "vertices of the first colour", Of: func(s chain.State) float64 { return float64(c.graph.N - len(s)) },
	})
}

// Exact implements [chain.Drawable], for a narrow graph.
func (c *Colouring) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	return frontier.Labellings(ctx, c.graph, c.colours, new(big.Rat), budget)
}

// Exact implements [chain.Drawable], for a narrow graph.
func (c *Ising) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	return frontier.Labellings(ctx, c.graph, 2, c.power(1), budget)
}

// Connected implements [chain.Connector]: any spin can be turned over.
func (c *Ising) Connected() (chain.Chain, string, error) { return c, "", nil }

// couplingRate is [chain.Mixing.Rate]. Turning one neighbour over multiplies
// the odds of a spin by B², which moves its probability by at most |B−1|/(B+1).
func (c *Ising) couplingRate() float64 {
	r, _ := c.odds.Float64()
	return (1 - float64(c.graph.MaxDegree())*(1-r)/(1+r)) / float64(max(1, c.graph.N))
}

func (c *Ising) observables() []chain.Observable {
	return append([]chain.Observable{
		{Name: "magnetisation", Of: func(s chain.State) float64 { return float64(c.graph.N - 2*len(s)) }},
		{Name: "agreeing edges", Of: func(s chain.State) float64 { return float64(c.agreeing(s)) }},
	}, c.sides("staggered magnetisation")...)
}
