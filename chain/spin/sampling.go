package spin

import (
	"fmt"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// DetailedBalance implements [chain.Balanced].
func (*model) DetailedBalance() {}

func (m *model) hints(observables func() []chain.Observable) chain.Hints {
	return chain.Hints{
		StepCost:    1 + len(m.graph.Edges)/(4*max(1, m.graph.N)),
		Observables: observables, Neighbours: m.graph.Neighbours,
	}
}

// Hints implements [chain.Hinter].
func (c *Colouring) Hints() chain.Hints { return c.hints(c.observables) }

// Hints implements [chain.Hinter].
func (c *Ising) Hints() chain.Hints { return c.hints(c.observables) }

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
		return nil, "", fmt.Errorf("%d colours are few for this graph, in which %d vertices each have at least %d "+
			"neighbours among themselves (%d colours are enough)",
			c.colours, len(core), c.colours-1, c.graph.MaxDegree()+2)
	}
	return c, "", nil
}

func (c *Colouring) observables() []chain.Observable {
	return append(c.sides("difference between the sides' colours"), chain.Observable{
		Name: "vertices of the first colour", Of: func(s chain.State) float64 { return float64(c.graph.N - len(s)) },
	})
}

// Connected implements [chain.Connector]: any spin can be turned over.
func (c *Ising) Connected() (chain.Chain, string, error) { return c, "", nil }

func (c *Ising) observables() []chain.Observable {
	return append([]chain.Observable{
		{Name: "magnetisation", Of: func(s chain.State) float64 { return float64(c.graph.N - 2*len(s)) }},
		{Name: "agreeing edges", Of: func(s chain.State) float64 { return float64(c.agreeing(s)) }},
	}, c.sides("staggered magnetisation")...)
}
