package degree

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// A sorter puts edges in the order of their cells, by counting: first by their greater ends, and then by
// their lesser ones.
type sorter struct {
	byLesser, byGreater []int32 // for each vertex, where its next edge goes
	halfSorted          []pair
}

func newSorter(vertices, edges int) *sorter {
	return &sorter{make([]int32, vertices+1), make([]int32, vertices+1), make([]pair, edges)}
}

// state returns the state that has the given edges, in buf's storage if there is room.
func (s *sorter) state(edges []pair, buf chain.State) chain.State {
	clear(s.byLesser)
	clear(s.byGreater)
	for _, e := range edges {
		u, v := e.ends()
		s.byLesser[u+1]++
		s.byGreater[v+1]++
	}
	n := len(s.byLesser) - 1
	for v := range n {
		s.byLesser[v+1] += s.byLesser[v]
		s.byGreater[v+1] += s.byGreater[v]
	}
	for _, e := range edges {
		_, v := e.ends()
		s.halfSorted[s.byGreater[v]] = e
		s.byGreater[v]++
	}
	buf = slices.Grow(buf[:0], len(edges))[:len(edges)]
	for _, e := range s.halfSorted {
		u, v := e.ends()
		buf[s.byLesser[u]] = chain.Entry{Cell: int(u)*n + int(v), Value: 1}
		s.byLesser[u]++
	}
	return buf
}
