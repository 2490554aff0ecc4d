package enumerate

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A reversal is a transition from a state to a later one, and the transition back, by their numbers.
type reversal struct {
	from, to    int32
	there, back int
}

// EachReversal visits each transition from a state x to a later one, with the
// transition back. It stops and returns false if visit does, if a transition has no
// way back, or if ctx ends.
func (m *Matrix) EachReversal(ctx context.Context, visit func(x, there, back int) bool) bool {
	return m.reversals(ctx, func(batch []reversal) bool {
		for _, r := range batch {
			if !visit(int(r.from), r.there, r.back) {
				return false
			}
		}
		return true
	})
}

// reversals is [Matrix.EachReversal] by batches. Each way back lies in another row, and the cache misses
// overlap only in a short loop.
//
// Rows are sorted, so as x ascends the transitions y→x with x < y are met in the
// order in which row y holds them, and a cursor in each row finds them.
func (m *Matrix) reversals(ctx context.Context, visit func(batch []reversal) bool) bool {
	const batchSize = 512
	offsets, targets := m.Offsets, m.Targets
	cursor := slices.Clone(offsets)
	batch := make([]reversal, 0, min(batchSize, len(targets)))
	flush := func() bool {
		for _, r := range batch {
			if r.to < r.from || r.back >= offsets[r.to+1] || targets[r.back] != r.from {
				return false
			}
		}
		return ctx.Err() == nil && visit(batch)
	}
	for x := range m.Len() {
		for e := cursor[x]; e < offsets[x+1]; e++ {
			y := targets[e]
			batch = append(batch, reversal{int32(x), y, e, cursor[y]})
			cursor[y]++
		}
		if len(batch) >= batchSize {
			if !flush() {
				return false
			}
			batch = batch[:0]
		}
	}
	return flush()
}

// plainlyConnected reports whether the first few transitions from each state, taken both ways, join all the
// states. In a lexicographic listing the first alone mostly do, which spares a search of the whole graph.
func (m *Matrix) plainlyConnected() bool {
	const tries = 4
	parent := ints.UpTo[int32](m.Len())
	root := func(x int32) int32 {
		for parent[x] != x {
			parent[x] = parent[parent[x]]
			x = parent[x]
		}
		return x
	}
	parts := m.Len()
	for k := 0; k < tries && parts > 1; k++ {
		for x := range m.Len() {
			_, targets := m.Row(x)
			if k >= len(targets) {
				continue
			}
			if a, b := root(int32(x)), root(targets[k]); a != b {
				parent[max(a, b)] = min(a, b)
				parts--
			}
		}
	}
	return parts == 1
}
