package hardcore

import (
	"math/bits"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A matchingRouter gives the paths of Jerrum and Sinclair (Matthews 2008, Theorem
// 2.26). Components go by their least vertices. A path is unwound from its smaller
// end, and a cycle is cut at I's edge at its least vertex.
//
// It is asked for millions of short paths, so the vertices are dealt with 64 at a
// time, as the bits of a word that stays in a register.
type matchingRouter struct {
	unwinder
	edges    []graphs.Edge
	from, to []mate // by vertex, in I and in F
	covered  bitset // by I
	reached  bitset // by components whose least vertex is in an earlier word
}

// A mate is a vertex's partner and the edge to it, or -1 twice.
type mate struct{ vertex, edge int32 }

var single = mate{-1, -1}

func newMatchingRouter(g *graphs.Graph) *matchingRouter {
	touch := func(a, b int) bool {
		e, f := g.Edges[a], g.Edges[b]
		return e.U == f.U || e.U == f.V || e.V == f.U || e.V == f.V
	}
	r := &matchingRouter{
		unwinder: unwinder{sites: len(g.Edges), conflict: touch}, edges: g.Edges,
		from: chain.Padded[mate](g.N), to: chain.Padded[mate](g.N),
		covered: chain.Padded[uint64]((g.N + 63) / 64), reached: chain.Padded[uint64]((g.N + 63) / 64),
	}
	for v := range g.N {
		r.from[v], r.to[v] = single, single
	}
	return r
}

// pair enters an edge among the mates, and returns it.
func (r *matchingRouter) pair(mates []mate, edge int) graphs.Edge {
	e := r.edges[edge]
	mates[e.U], mates[e.V] = mate{e.V, int32(edge)}, mate{e.U, int32(edge)}
	return e
}

// unpair takes the edges of a state out of the mates.
func (r *matchingRouter) unpair(mates []mate, s chain.State) {
	for _, held := range s {
		e := r.edges[held.Cell]
		mates[e.U], mates[e.V] = single, single
	}
}

func (r *matchingRouter) From(s chain.State) {
	r.unpair(r.from, r.start)
	clear(r.covered)
	r.start = append(r.start[:0], s...)
	for _, held := range s {
		e := r.pair(r.from, held.Cell)
		r.covered.flip(int(e.U))
		r.covered.flip(int(e.V))
	}
}

// bit returns v as a bit of the word that begins at base, or 0 if it is in another.
func bit(v, base int32) uint64 { return 1 << uint32(v-base) }

func (r *matchingRouter) To(s chain.State, steps []int32) []int32 {
	r.gaps = r.gaps[:0]
	for i, pending := range r.covered {
		base := int32(64 * i)
		from := r.from
		shared := uint64(0)
		for _, held := range s {
			e := r.pair(r.to, held.Cell)
			ends := bit(e.U, base) | bit(e.V, base)
			pending |= ends
			// This is all ones if I has the edge too, and otherwise 0. It spares a branch.
			inBoth := uint64((int64(uint32(from[e.U].vertex^e.V)) - 1) >> 63)
			shared |= ends & inBoth
		}
		pending &^= shared | r.reached[i]
		r.reached[i] = 0
		for pending != 0 {
			least := base + int32(bits.TrailingZeros64(pending))
			first := len(steps)
			start := least
			inner := from[least].vertex|r.to[least].vertex >= 0 // both I and F cover it
			if inner {
				start = r.smallerEnd(least)
			}
			var reached uint64
			steps, reached = r.unwind(start, base, steps)
			pending &^= reached
			if inner && start == least {
				r.gaps = append(r.gaps, gap{first + 1, len(steps) - 1, steps[first]}) // the slides round a cycle
			}
		}
	}
	r.unpair(r.to, s)
	return steps
}

// unwind appends the steps that go on from start, by I's edge if it has one, and
// returns the vertices that they reach in the word that begins at base.
func (r *matchingRouter) unwind(start, base int32, steps []int32) (_ []int32, reached uint64) {
	reach := func(v int32) {
		if v-base < 64 {
			reached |= 1 << ((v - base) & 63)
		} else {
			r.reached[v/64] |= 1 << (v % 64)
		}
	}
	from, to, v := r.from, r.to, start
	reach(v)
	if first := from[v]; first.vertex >= 0 {
		v = first.vertex
		steps = append(steps, first.edge)
		reach(v)
	}
	for to[v].vertex >= 0 {
		steps = append(steps, to[v].edge)
		v = to[v].vertex
		reach(v)
		if v == start || from[v].vertex < 0 {
			break
		}
		v = from[v].vertex
		reach(v)
	}
	return steps, reached
}

// smallerEnd returns the smaller end of the path through v, or v if it is on a cycle.
func (r *matchingRouter) smallerEnd(v int32) int32 {
	end := func(this, next []mate) int32 {
		u := this[v].vertex
		for u != v && next[u].vertex >= 0 {
			u = next[u].vertex
			this, next = next, this
		}
		return u
	}
	if one := end(r.from, r.to); one != v {
		return min(one, end(r.to, r.from))
	}
	return v
}

func (r *matchingRouter) Encode(s chain.State, yield func(chain.State)) {
	r.steps = r.To(s, r.steps[:0])
	r.encode(s, yield)
}
