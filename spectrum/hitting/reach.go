package hitting

import (
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
)

// reach tells from the transition graph where a chain can go before it enters a target.
type reach struct {
	m        *enumerate.Matrix
	inTarget []bool
	sources  [][]int32 // of the transitions into each state; nil if the chain is irreducible
}

func newReach(m *enumerate.Matrix, inTarget []bool) reach {
	r := reach{m: m, inTarget: inTarget}
	if m.Irreducible() {
		return r
	}
	counts := make([]int, m.Len())
	for _, y := range m.Targets {
		counts[y]++
	}
	storage := make([]int32, len(m.Targets))
	r.sources = make([][]int32, m.Len())
	for y, count := range counts {
		r.sources[y] = storage[:0:count]
		storage = storage[count:]
	}
	for x := range m.Len() {
		for _, y := range r.successors(int32(x)) {
			r.sources[y] = append(r.sources[y], int32(x))
		}
	}
	return r
}

// successors returns the states one step from x, or none if x is in the target.
func (r reach) successors(x int32) []int32 {
	if r.inTarget[x] {
		return nil
	}
	_, targets := r.m.Row(int(x))
	return targets
}

// leadingTo marks the states from which the chain can get to a marked one.
func (r reach) leadingTo(marked []bool) []bool {
	return closure(marked, func(y int32) []int32 { return r.sources[y] })
}

// possible marks the states from which the chain can arrive.
func (r reach) possible() []bool {
	if r.m.Irreducible() {
		return slices.Repeat([]bool{true}, r.m.Len())
	}
	return r.leadingTo(r.inTarget)
}

// certain marks the states from which the chain must arrive: it cannot first get to one from which it cannot.
func (r reach) certain() []bool {
	if r.m.Irreducible() {
		return r.possible()
	}
	return complement(r.leadingTo(complement(r.possible())))
}

// from marks the states that the chain can visit from x, up to its arrival.
func (r reach) from(x int) []bool {
	start := make([]bool, r.m.Len())
	start[x] = true
	return closure(start, r.successors)
}

// closure marks all that can be reached from the marked states by following next.
func closure(marked []bool, next func(x int32) []int32) []bool {
	marked = slices.Clone(marked)
	var queue []int32
	for x, in := range marked {
		if in {
			queue = append(queue, int32(x))
		}
	}
	for i := 0; i < len(queue); i++ {
		for _, y := range next(queue[i]) {
			if !marked[y] {
				marked[y] = true
				queue = append(queue, y)
			}
		}
	}
	return marked
}

func complement(marked []bool) []bool {
	others := make([]bool, len(marked))
	for x, in := range marked {
		others[x] = !in
	}
	return others
}
