package spectrum

import (
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
)

// An envelope is an order in which to eliminate states that keeps the fill near
// the diagonal, and the room that the fill needs.
type envelope struct {
	order    []int32 // the states, less the ground
	position []int32 // of each state in order, or groundPosition
	offsets  []int   // row k holds the columns from k+1, at offsets[k] to offsets[k+1]−1
	width    int     // the length of the longest row
	cost     float64 // the multiplications of the elimination
}

const (
	noGround = -1 // as the ground: no state is left out

	groundPosition = -1
	unplaced       = -2 // the position of a state that no search has reached yet
)

// newEnvelope orders the states breadth first, in each component from a state
// that is far from another (Cuthill and McKee). It leaves out the ground.
func newEnvelope(m *enumerate.Matrix, ground int) *envelope {
	e := &envelope{
		order:    make([]int32, 0, m.Len()),
		position: slices.Repeat([]int32{unplaced}, m.Len()),
		offsets:  make([]int, 1, m.Len()+1),
	}
	if ground != noGround {
		e.position[ground] = groundPosition
	}
	for root := range e.position {
		if e.position[root] != unplaced {
			continue
		}
		// The first search serves only to find a far state, and is undone.
		start := len(e.order)
		e.appendComponent(m, int32(root))
		far := e.order[len(e.order)-1]
		for _, x := range e.order[start:] {
			e.position[x] = unplaced
		}
		e.order = e.order[:start]
		e.offsets = e.offsets[:start+1]
		e.appendComponent(m, far)
	}
	for k := range e.order {
		width := e.offsets[k+1] - e.offsets[k]
		e.width = max(e.width, width)
		e.cost += float64(width) * float64(width+1) / 2
	}
	return e
}

// appendComponent places the states that can be reached from root, breadth first, and lays out their rows.
func (e *envelope) appendComponent(m *enumerate.Matrix, root int32) {
	place := func(x int32) {
		e.position[x] = int32(len(e.order))
		e.order = append(e.order, x)
	}
	start := len(e.order)
	place(root)
	for k := start; k < len(e.order); k++ {
		_, targets := m.Row(int(e.order[k]))
		for _, y := range targets {
			if e.position[y] == unplaced {
				place(y)
			}
		}
		// Every neighbour of the states up to k has now been placed, so row k ends here.
		e.offsets = append(e.offsets, e.offsets[k]+len(e.order)-k-1)
	}
}

// entries returns the number of entries in all the rows.
func (e *envelope) entries() int { return e.offsets[len(e.order)] }
