package hardcore

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A clawFreeRouter gives the paths of Matthews 2008, §5.1. Components go by their
// least vertices. A path is unwound from its smaller end, and a cycle from its
// least vertex of I, towards the larger neighbour.
type clawFreeRouter struct {
	unwinder
	graph *graphs.Graph
	side  []uint8 // by vertex: inStart and inEnd, until a step has reached it
	line  []int32 // one component, in order
}

const (
	inStart = 1 << iota
	inEnd
)

func newClawFreeRouter(g *graphs.Graph) *clawFreeRouter {
	adjacent := func(u, v int) bool { return g.EdgeNumber(u, v) >= 0 }
	return &clawFreeRouter{unwinder: unwinder{sites: g.N, conflict: adjacent}, graph: g, side: chain.Padded[uint8](g.N)}
}

func (r *clawFreeRouter) From(s chain.State) { r.start = append(r.start[:0], s...) }

func (r *clawFreeRouter) To(s chain.State, steps []int32) []int32 {
	for _, held := range r.start {
		r.side[held.Cell] = inStart
	}
	for _, held := range s {
		r.side[held.Cell] |= inEnd
	}
	r.gaps = r.gaps[:0]
	for a, b := r.start, s; len(a)+len(b) > 0; {
		var v int
		if len(b) == 0 || len(a) > 0 && a[0].Cell < b[0].Cell {
			v, a = a[0].Cell, a[1:]
		} else {
			v, b = b[0].Cell, b[1:]
		}
		if side := r.side[v]; side == inStart || side == inEnd {
			steps = r.unwind(int32(v), steps)
		}
		r.side[v] = 0
	}
	return steps
}

// extend appends to the line the vertices that follow v, whose side is given, and
// returns the side of the last.
func (r *clawFreeRouter) extend(v int32, side uint8) uint8 {
	for {
		neighbours := r.graph.Neighbours(int(v))
		other := side ^ (inStart | inEnd)
		i := 0
		for i < len(neighbours) && r.side[neighbours[i]] != other {
			i++
		}
		if i == len(neighbours) {
			return side
		}
		v, side = neighbours[i], other
		r.side[v] = 0
		r.line = append(r.line, v)
	}
}

// unwind appends the steps of the component whose least vertex is given.
func (r *clawFreeRouter) unwind(least int32, steps []int32) []int32 {
	side := r.side[least]
	r.side[least] = 0
	r.line = append(r.line[:0], least)
	firstSide := r.extend(least, side)
	slices.Reverse(r.line)
	lastSide := r.extend(least, side)
	line, n := r.line, len(r.line)
	if n > 2 && r.conflict(int(line[0]), int(line[n-1])) {
		cut := int(firstSide / inEnd) // the first vertex of I: 0, or 1 if the line begins in F
		for i := cut + 2; i < n; i += 2 {
			if line[i] < line[cut] {
				cut = i
			}
		}
		way := 1 // round the cycle, modulo n
		if line[(cut+n-1)%n] > line[(cut+1)%n] {
			way = n - 1
		}
		r.gaps = append(r.gaps, gap{len(steps), len(steps) + n/2 + 1, line[cut]})
		steps = append(steps, line[cut])
		for i := 1; i < n; i += 2 {
			steps = append(steps, line[(cut+i*way)%n])
		}
		return steps
	}
	if line[n-1] < line[0] {
		slices.Reverse(line)
		firstSide = lastSide
	}
	if firstSide == inStart {
		steps = append(steps, line[0])
		line = line[1:]
	}
	for i := 0; i < len(line); i += 2 {
		steps = append(steps, line[i])
	}
	return steps
}

func (r *clawFreeRouter) Encode(s chain.State, yield func(chain.State)) {
	r.steps = r.To(s, r.steps[:0])
	r.encode(s, yield)
}
