package script

import (
	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A shape says which places the states have in common.
type shape int

const (
	noPlaces  shape = iota
	sets            // each possible member is a place
	sequences       // all have one length, and each position is a place
)

func shapeOf(states []starlark.Value) shape {
	_, areSets := states[0].(*set)
	for _, state := range states {
		if _, isSet := state.(*set); isSet != areSets {
			return noPlaces
		}
		if !areSets && (!isSequence(state) || starlark.Len(state) != starlark.Len(states[0])) {
			return noPlaces
		}
	}
	if areSets {
		return sets
	}
	return sequences
}

// A numbering numbers the members or items of states by their spellings, from 0.
type numbering struct {
	numbers map[string]int
	names   []string
	text    []byte
}

func (n *numbering) number(item starlark.Value) int {
	n.text, _ = spell(n.text[:0], item, 1) // it was spelt before, as part of its state
	number, known := n.numbers[string(n.text)]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number = len(n.names)
		n.names = append(n.names, string(n.text))
		n.numbers[n.names[number]] = number
	}
	return number
}

// Places gives the states in the form that Hamming distance compares, or nil if they have none.
func (c *listed) Places() []chain.State {
	switch shapeOf(c.states) {
	case sets:
		return c.asSets(new(numbering).number)
	case sequences:
		return c.asSequences(new(numbering))
	}
	return nil
}

// asSets gives each state with 1 in the cell of each member. It returns nil if a member has
// a negative cell, or two share one, as 1 and "1" may.
func (c *listed) asSets(cellOf func(member starlark.Value) int) []chain.State {
	all := make([]chain.State, len(c.states))
	for x, state := range c.states {
		members := parts(state)
		for _, member := range members {
			all[x] = append(all[x], chain.Entry{Cell: cellOf(member), Value: 1})
		}
		all[x] = all[x].Tidy()
		if len(all[x]) < len(members) || len(members) > 0 && all[x][0].Cell < 0 {
			return nil
		}
	}
	return all
}

func (c *listed) asSequences(items *numbering) []chain.State {
	all := make([]chain.State, len(c.states))
	values := make([]int, starlark.Len(c.states[0]))
	for x, state := range c.states {
		for i, item := range parts(state) {
			values[i] = items.number(item)
		}
		all[x] = chain.FromValues(values, nil)
	}
	return all
}

// OnGraph gives the states in the space of a built-in chain on the script's graph: as sets of
// vertices, as sets of edges (u, v), or with one item for each vertex. Otherwise it gives nil.
func (c *listed) OnGraph() (chain.Space, []chain.State) {
	if c.graph == nil {
		return nil, nil
	}
	g := graphs.From(c.graph)
	vertex := func(v starlark.Value) int {
		if n, ok := asShortInt(v); ok && n < g.N {
			return n
		}
		return -1
	}
	edge := func(v starlark.Value) int {
		ends, _ := v.(starlark.Tuple)
		if len(ends) != 2 || vertex(ends[0]) < 0 || vertex(ends[1]) < 0 {
			return -1
		}
		return g.EdgeNumber(vertex(ends[0]), vertex(ends[1]))
	}
	switch shapeOf(c.states) {
	case sets:
		if states := c.asSets(vertex); states != nil {
			return space.NewVertices(g), states
		}
		if states := c.asSets(edge); states != nil {
			return space.NewEdges(g), states
		}
	case sequences:
		if starlark.Len(c.states[0]) == g.N {
			items := new(numbering)
			states := c.asSequences(items)
			return space.NewLabelling(g, len(items.names), items.names), states
		}
	}
	return nil, nil
}
