package script

import (
	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
)

// Places gives the states in the form that Hamming distance compares, or nil if they have none.
// If all are sets, each possible member is a place. If all are sequences of one length, each
// position is.
func (c *scripted) Places() []chain.State {
	// Members and items are numbered by their spellings, from 0.
	numbers := map[string]int{}
	var text []byte
	number := func(item starlark.Value) int {
		text, _ = spell(text[:0], item, 1) // it was spelt before, as part of its state
		n, known := numbers[string(text)]
		if !known {
			n = len(numbers)
			numbers[string(text)] = n
		}
		return n
	}
	_, sets := c.states[0].(*starlark.Set)
	length := starlark.Len(c.states[0])
	all := make([]chain.State, len(c.states))
	for x, state := range c.states {
		switch state := state.(type) {
		case *starlark.Set:
			if !sets {
				return nil
			}
			// Two members can have one spelling, as 1 and "1" have.
			members := map[int]bool{}
			for member := range state.Elements() {
				members[number(member)] = true
			}
			if len(members) < state.Len() {
				return nil
			}
			for cell := range members {
				all[x] = append(all[x], chain.Entry{Cell: cell, Value: 1})
			}
			all[x] = all[x].Tidy()
		case starlark.Tuple, *starlark.List:
			if sets || starlark.Len(state) != length {
				return nil
			}
			items := state.(starlark.Indexable)
			values := make([]int, length)
			for i := range values {
				values[i] = number(items.Index(i))
			}
			all[x] = chain.FromValues(values, nil)
		default:
			return nil
		}
	}
	return all
}
