package coupling

import (
	"context"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
)

// Placed is a chain whose space is a list of names, but whose states have places that
// [Hamming] can compare, as the sets and sequences of a script have.
type Placed interface {
	// Places returns the states in the order of their names, each with one cell for each
	// place. No two are equal. It returns nil if the states have no places in common.
	Places() []chain.State
}

// places is the view of a matrix's states that the Hamming metric compares.
type places struct {
	count, top int // the number of places, and the largest value in one
	// state returns state x, in buf's storage if there is room.
	state    func(x int, buf chain.State) chain.State
	distance func(x, y int32) int64
}

// placesOf returns nil if the states are only names.
func placesOf(m *enumerate.Matrix) *places {
	if !named(m.Chain) {
		p := &places{state: m.State}
		p.count, p.top = m.Chain.Space().Cells()
		p.distance = func(x, y int32) int64 { return int64(m.Hamming(int(x), int(y))) }
		return p
	}
	placed, ok := chain.As[Placed](m.Chain)
	if !ok {
		return nil
	}
	byName := placed.Places()
	if byName == nil {
		return nil
	}
	p := &places{}
	states := make([]chain.State, m.Len())
	for x := range states {
		states[x] = byName[m.State(x, nil).At(0)]
		for _, e := range states[x] {
			p.count = max(p.count, e.Cell+1)
			p.top = max(p.top, e.Value)
		}
	}
	p.state = func(x int, buf chain.State) chain.State { return append(buf[:0], states[x]...) }
	p.distance = func(x, y int32) int64 { return int64(chain.Hamming(states[x], states[y])) }
	return p
}

// closedDownwards reports whether the states are sets from which any one member can be
// deleted by a transition. Any two are then joined through their intersection, by a path
// as long as their Hamming distance.
func (p *places) closedDownwards(ctx context.Context, m *enumerate.Matrix) bool {
	if p.top > 1 {
		return false
	}
	sizes := make([]int, m.Len())
	var s chain.State
	for x := range sizes {
		s = p.state(x, s)
		sizes[x] = len(s)
	}
	for x, size := range sizes {
		deletions := 0
		_, targets := m.Row(x)
		for _, y := range targets {
			if sizes[y] == size-1 && p.distance(int32(x), y) == 1 {
				deletions++
			}
		}
		if deletions < size || x%1024 == 0 && ctx.Err() != nil {
			return false
		}
	}
	return true
}
