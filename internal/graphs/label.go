package graphs

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Labelling is a canonical order of a coloured graph, with its symmetries.
type Labelling struct {
	// Order lists the vertices, by ascending colour. Two coloured graphs are
	// isomorphic just when matching their Orders place by place is an isomorphism.
	Order []int32
	// Orbit holds the least vertex of each vertex's orbit.
	Orbit []int32
	// Generators generate the automorphism group. Each maps v to its v-th entry.
	Generators [][]int32
}

// Labeller labels one graph after another in the same memory. Its zero value is ready.
//
// The method is individualisation and refinement. A node of the search tree is a
// refined partition; its children single out each vertex of one cell in turn; a
// leaf is an order of the vertices. The tree depends only on the structure, so
// the greatest leaf, by the trace of its refinements and then by its renumbered
// graph, is canonical. Two leaves with the same renumbered graph differ by an
// automorphism. A branch is dropped when a known automorphism maps it to one
// already searched, or when its trace can neither equal the first leaf's nor reach
// the best. On return to each node of the first path, the automorphisms found
// carry its first child over that child's whole orbit, and so by induction
// generate the node's stabiliser; at the root that is the group.
type Labeller struct {
	partition
	wantOrder bool // or only the automorphisms
	budget    int
	nextPoll  int // the work at which the budget and the context are next looked at
	stopped   bool

	stack       []node
	standing    // of the current trace
	now         leaf
	first, best leaf
	found       bool // the first leaf

	generators [][]int32
	orbits     forest
	local      forest  // the orbits of the automorphisms that fix the path to a node
	rowEnd     []int32 // by vertex: where renumber writes its next neighbour
}

// standing relates a trace to the beginnings of the first and the best leaf's.
type standing struct {
	likeFirst  bool
	versusBest int // the sign of its comparison with the best
}

// A node is a partition on the path from the root to the present one.
type node struct {
	standing
	cell          int32 // whose vertices are the children
	last          int32 // no cell after this place has several vertices
	eldest        int32 // the first child; the others follow in ascending order
	latest        int32 // of those others, or -1
	splits, trace int   // lengths to wind back to
	onFirstPath   bool
}

// A leaf is a partition into single vertices, with the way to it.
type leaf struct {
	path  []int32 // the vertices singled out
	trace []uint64
	order []int32
	rows  []int32 // the neighbours of each place, as places
}

func (l *leaf) copyFrom(from *leaf, order []int32) {
	l.path = append(l.path[:0], from.path...)
	l.trace = append(l.trace[:0], from.trace...)
	l.order = append(l.order[:0], order...)
	l.rows = append(l.rows[:0], from.rows...)
}

// Canonical labels g, whose vertices have the given colours, or all one colour if
// that is nil. It is meant for small graphs: it can take exponential time, as on
// many unlike regular components. It fails only if ctx ends.
// The next call overwrites Order and Orbit.
func (l *Labeller) Canonical(ctx context.Context, g *Graph, colours []int) (Labelling, error) {
	l.wantOrder = true
	l.budget = math.MaxInt
	l.work = 0
	l.search(ctx, g, colours)
	if l.stopped {
		return Labelling{}, ctx.Err()
	}
	for v := range l.orbits {
		l.orbits[v] = l.orbits.root(int32(v))
	}
	return Labelling{Order: l.best.order, Orbit: l.orbits, Generators: l.generators}, nil
}

// spent reports whether the budget or the context has ended.
func (l *Labeller) spent(ctx context.Context) bool {
	if l.work >= l.nextPoll {
		l.nextPoll = l.work + 1<<14
		l.stopped = l.work > l.budget || ctx.Err() != nil
	}
	return l.stopped
}

// search walks the tree depth first, until it is done or the budget is spent.
func (l *Labeller) search(ctx context.Context, g *Graph, colours []int) {
	l.reset(g, colours)
	l.stack = l.stack[:0]
	l.now.path = l.now.path[:0]
	l.now.trace = l.now.trace[:0]
	l.generators = nil
	l.orbits = countUp(l.orbits, g.N)
	l.standing = standing{likeFirst: true}
	l.found = false
	l.stopped = false
	l.nextPoll = 0
	carryOn := func(digest uint64) bool { return l.extendTrace(digest) && !l.spent(ctx) }
	for !l.spent(ctx) {
		promising := l.refine(carryOn)
		if promising && !l.discrete() {
			l.descend()
			continue
		}
		if promising {
			l.visitLeaf()
		}
		if !l.advance(ctx) {
			return
		}
	}
}

// extendTrace reports whether the branch is still worth searching.
func (l *Labeller) extendTrace(digest uint64) bool {
	i := len(l.now.trace)
	l.now.trace = append(l.now.trace, digest)
	if !l.found {
		return true
	}
	l.likeFirst = l.likeFirst && i < len(l.first.trace) && l.first.trace[i] == digest
	if !l.wantOrder {
		return l.likeFirst
	}
	if l.versusBest == 0 {
		l.versusBest = 1
		if i < len(l.best.trace) {
			l.versusBest = cmp.Compare(digest, l.best.trace[i])
		}
	}
	return l.likeFirst || l.versusBest >= 0
}

// descend branches on or beside the last cell that has several vertices. Refinement
// sends vertices to the back, so one component is settled before the next is begun.
func (l *Labeller) descend() {
	last := int32(l.g.N - 1)
	if len(l.stack) > 0 {
		last = l.stack[len(l.stack)-1].last
	}
	for l.size[l.cell[l.order[last]]] == 1 {
		last--
		l.work++
	}
	cell := l.largestBeside(l.order[last])
	v := l.order[cell+l.size[cell]-1]
	l.stack = append(l.stack, node{
		standing: l.standing, cell: cell, last: last, eldest: v, latest: -1,
		splits: len(l.splits), trace: len(l.now.trace), onFirstPath: !l.found,
	})
	l.now.path = append(l.now.path, v)
	l.individualise(v)
}

// advance moves to the next branch, if there is one.
func (l *Labeller) advance(ctx context.Context) bool {
	for depth := len(l.stack) - 1; depth >= 0 && !l.spent(ctx); depth-- {
		l.stack, l.now.path = l.stack[:depth+1], l.now.path[:depth]
		at := &l.stack[depth]
		l.rewind(at.splits)
		at.latest = l.nextChild(at)
		if at.latest >= 0 {
			l.standing = at.standing
			l.now.trace = l.now.trace[:at.trace]
			l.now.path = append(l.now.path, at.latest)
			l.individualise(at.latest)
			return true
		}
	}
	return false
}

// nextChild returns the least vertex of the next orbit to try, or -1. Only the
// automorphisms that fix the path to the node count; on the first path all do.
func (l *Labeller) nextChild(at *node) int32 {
	children := l.members(at.cell)
	orbits := l.orbits
	l.work += len(children)
	if !at.onFirstPath {
		l.local = slices.Grow(l.local[:0], l.g.N)[:l.g.N]
		orbits = l.local
		for _, v := range children {
			orbits[v] = v
		}
		for _, image := range l.generators {
			moved := slices.IndexFunc(l.now.path, func(v int32) bool { return image[v] != v })
			if moved >= 0 {
				l.work += moved + 1
				continue
			}
			l.work += len(l.now.path) + len(children)
			for _, v := range children {
				orbits.unite(v, image[v])
			}
		}
	}
	next := int32(-1)
	done := orbits.root(at.eldest)
	for _, v := range children {
		if v > at.latest && (next < 0 || v < next) && orbits[v] == v && v != done {
			next = v
		}
	}
	return next
}

// visitLeaf compares the present leaf with the first and the best.
func (l *Labeller) visitLeaf() {
	l.renumber()
	if !l.found {
		l.found = true
		l.first.copyFrom(&l.now, l.order)
		l.best.copyFrom(&l.now, l.order)
		return
	}
	if l.likeFirst && slices.Equal(l.now.rows, l.first.rows) {
		l.addAutomorphism(&l.first)
		return
	}
	if !l.wantOrder {
		return
	}
	versus := cmp.Or(l.versusBest, len(l.now.trace)-len(l.best.trace), slices.Compare(l.now.rows, l.best.rows))
	switch {
	case versus == 0:
		l.addAutomorphism(&l.best)
	case versus > 0:
		l.best.copyFrom(&l.now, l.order)
		for i := range l.stack {
			l.stack[i].versusBest = 0
		}
	}
}

// renumber writes out the graph in the leaf's order. Refinement at the root has
// fixed the degree at each place, so the rows need no separators.
func (l *Labeller) renumber() {
	l.rowEnd = zeroed(l.rowEnd, l.g.N)
	l.now.rows = zeroed(l.now.rows, len(l.g.neighbours))
	start := int32(0)
	for _, v := range l.order {
		l.rowEnd[v] = start
		start += int32(l.g.Degree(int(v)))
	}
	for i, v := range l.order {
		for _, w := range l.g.Neighbours(int(v)) {
			l.now.rows[l.rowEnd[w]] = int32(i)
			l.rowEnd[w]++
		}
	}
	l.work += l.g.N + len(l.now.rows)
}

// addAutomorphism records the map from an earlier leaf to this one, and goes back
// to where their paths part: the rest of this branch is an image of that one.
func (l *Labeller) addAutomorphism(earlier *leaf) {
	image := make([]int32, l.g.N)
	for i, v := range earlier.order {
		image[v] = l.order[i]
		l.orbits.unite(v, l.order[i])
	}
	l.generators = append(l.generators, image)
	l.work += generatorCost * l.g.N
	fork := 0
	for earlier.path[fork] == l.now.path[fork] {
		fork++
	}
	l.stack = l.stack[:fork+1]
}
