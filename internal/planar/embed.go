// Package planar tests whether a graph can be drawn in the plane, finds such a drawing,
// and orients its edges as Kasteleyn did. Each takes time linear in the size of the graph.
package planar

import (
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// An Embedding says in which order the edges leave each vertex in a drawing with no crossings.
//
// It speaks of darts, which are edges with a direction: dart 2e runs along edge e from
// U to V, and dart 2e+1 runs back.
type Embedding struct {
	next []int32 // the dart that follows each one around the vertex that it leaves
}

// none stands for no edge, dart or height.
const none = -1

// Embed returns an embedding of g, or false if g is not planar.
//
// This is the left-right test of de Fraysseix and Rosenstiehl, as in Brandes (2009). A graph is
// planar just if the back edges of a depth-first search can be put to the left and the right of
// its tree so that no two cross.
func Embed(g *graphs.Graph) (*Embedding, bool) {
	if g.N > 2 && len(g.Edges) > 3*g.N-6 {
		return nil, false
	}
	s := newSearch(g)
	var roots []int32
	for v := range int32(g.N) {
		if s.height[v] == none {
			s.height[v] = 0
			s.orient(v)
			roots = append(roots, v)
		}
	}
	s.sortByNesting()
	for _, root := range roots {
		if !s.constrain(root) {
			return nil, false
		}
	}
	for e := range s.edges {
		if s.onLeft(int32(e)) {
			s.edges[e].nesting *= -1
		}
	}
	s.sortByNesting()
	r := newRotation(s)
	for _, root := range roots {
		r.placeIncoming(root)
	}
	return &Embedding{next: r.next}, true
}

// An arc is an edge as the search has directed it: down the tree, or back to an ancestor.
// Its return edges are the back edges that lead from it, or from below it, to above its tail.
type arc struct {
	tail, head int32
	low, low2  int32 // the least two heights among its tail and the heads of its return edges
	nesting    int32 // orders the arcs that leave a vertex, outermost first
	lowest     int32 // a return edge that reaches the height low
	// An arc lies on the same side as its reference, unless it is flipped.
	// With no reference it lies on the right, unless it is flipped.
	reference int32
	flipped   bool
}

// An interval is a run of back edges on one side, linked by their references from high to low.
type interval struct{ low, high int32 }

var noEdges = interval{none, none}

// A conflict is two intervals that must lie on opposite sides.
type conflict struct{ left, right interval }

func (c conflict) swapped() conflict { return conflict{c.right, c.left} }

type search struct {
	g         *graphs.Graph
	edges     []arc
	height    []int32   // of each vertex: its distance from the root
	parent    []int32   // of each vertex: the tree edge into it
	leaving   [][]int32 // the arcs that leave each vertex, by nesting
	conflicts []conflict
}

func newSearch(g *graphs.Graph) *search {
	return &search{
		g:       g,
		edges:   slices.Repeat([]arc{{tail: none, lowest: none, reference: none}}, len(g.Edges)),
		height:  slices.Repeat([]int32{none}, g.N),
		parent:  slices.Repeat([]int32{none}, g.N),
		leaving: make([][]int32, g.N),
	}
}

// orient directs the edges at and below v, and finds their low points.
func (s *search) orient(v int32) {
	for i, w := range s.g.Neighbours(int(v)) {
		e := s.g.Incident(int(v))[i]
		a := &s.edges[e]
		if a.tail != none {
			continue
		}
		a.tail, a.head = v, w
		a.low, a.low2 = s.height[v], s.height[v]
		if s.height[w] == none {
			s.parent[w], s.height[w] = e, s.height[v]+1
			s.orient(w)
		} else {
			a.low = s.height[w]
		}
		a.nesting = 2 * a.low
		if a.low2 < s.height[v] {
			a.nesting++
		}
		if s.parent[v] == none {
			continue
		}
		switch above := &s.edges[s.parent[v]]; {
		case a.low < above.low:
			above.low, above.low2 = a.low, min(above.low, a.low2)
		case a.low > above.low:
			above.low2 = min(above.low2, a.low)
		default:
			above.low2 = min(above.low2, a.low2)
		}
	}
}

// sortByNesting fills in leaving by a bucket sort. A nesting lies strictly between ±2N.
func (s *search) sortByNesting() {
	first := slices.Repeat([]int32{none}, 4*s.g.N)
	next := make([]int32, len(s.edges))
	for e, a := range s.edges {
		bucket := 2*s.g.N + int(a.nesting)
		next[e], first[bucket] = first[bucket], int32(e)
	}
	for v := range s.leaving {
		s.leaving[v] = s.leaving[v][:0]
	}
	for _, e := range first {
		for ; e != none; e = next[e] {
			tail := s.edges[e].tail
			s.leaving[tail] = append(s.leaving[tail], e)
		}
	}
}

// constrain records which back edges below v must lie on the same or on opposite sides,
// and reports whether they can.
func (s *search) constrain(v int32) bool {
	above := s.parent[v]
	for i, e := range s.leaving[v] {
		a := &s.edges[e]
		bottom := len(s.conflicts)
		if s.parent[a.head] != e {
			a.lowest = e
			s.conflicts = append(s.conflicts, conflict{noEdges, interval{e, e}})
		} else if !s.constrain(a.head) {
			return false
		}
		switch {
		case a.low >= s.height[v]: // it has no return edge
		case i == 0:
			s.edges[above].lowest = a.lowest
		case !s.join(e, above, bottom):
			return false
		}
	}
	if above != none {
		s.retreat(above)
	}
	return true
}

func (s *search) top() *conflict { return &s.conflicts[len(s.conflicts)-1] }

func (s *search) pop() conflict {
	c := *s.top()
	s.conflicts = s.conflicts[:len(s.conflicts)-1]
	return c
}

// crosses reports whether some edge of the interval returns higher than the low point of e.
func (s *search) crosses(edges interval, e int32) bool {
	return edges != noEdges && s.edges[edges.high].low > s.edges[e].low
}

// extend adds lower edges to an interval.
func (s *search) extend(edges *interval, lower interval) {
	switch {
	case lower == noEdges:
	case *edges == noEdges:
		*edges = lower
	default:
		s.edges[edges.low].reference = lower.high
		edges.low = lower.low
	}
}

// join puts all the return edges of e, which are the conflicts from bottom up, on one side, and
// those of its earlier siblings that they would cross on the other. It reports whether it can.
func (s *search) join(e, above int32, bottom int) bool {
	joined := conflict{noEdges, noEdges}
	for len(s.conflicts) > bottom {
		c := s.pop()
		if c.left != noEdges {
			c = c.swapped()
		}
		if c.left != noEdges {
			return false
		}
		if lowest := &s.edges[c.right.low]; lowest.low > s.edges[above].low {
			s.extend(&joined.right, c.right)
		} else {
			lowest.reference = s.edges[above].lowest
		}
	}
	for len(s.conflicts) > 0 && (s.crosses(s.top().left, e) || s.crosses(s.top().right, e)) {
		c := s.pop()
		if s.crosses(c.right, e) {
			c = c.swapped()
		}
		if s.crosses(c.right, e) {
			return false
		}
		s.extend(&joined.right, c.right)
		s.extend(&joined.left, c.left)
	}
	if joined != (conflict{noEdges, noEdges}) {
		s.conflicts = append(s.conflicts, joined)
	}
	return true
}

// lowPoint returns the least height to which an edge of the conflict returns.
func (s *search) lowPoint(c conflict) int32 {
	switch {
	case c.left == noEdges:
		return s.edges[c.right.low].low
	case c.right == noEdges:
		return s.edges[c.left.low].low
	}
	return min(s.edges[c.left.low].low, s.edges[c.right.low].low)
}

// retreat drops the back edges that end at the tail of the tree edge e, and puts e on the side
// of its highest return edge.
func (s *search) retreat(e int32) {
	a := &s.edges[e]
	for len(s.conflicts) > 0 && s.lowPoint(*s.top()) == s.height[a.tail] {
		if c := s.pop(); c.left != noEdges {
			s.edges[c.left.low].flipped = true
		}
	}
	if len(s.conflicts) == 0 {
		return
	}
	c := s.top()
	s.trim(&c.left, c.right, a.tail)
	s.trim(&c.right, c.left, a.tail)
	if a.low < s.height[a.tail] {
		a.reference = c.right.high
		if c.right == noEdges || s.crosses(c.left, c.right.high) {
			a.reference = c.left.high
		}
	}
}

// trim drops the edges of an interval that end at v.
func (s *search) trim(edges *interval, opposite interval, v int32) {
	for edges.high != none && s.edges[edges.high].head == v {
		edges.high = s.edges[edges.high].reference
	}
	if edges.high == none && edges.low != none {
		s.edges[edges.low].reference, s.edges[edges.low].flipped = opposite.low, true
		edges.low = none
	}
}

// onLeft follows the references of e to find its side.
func (s *search) onLeft(e int32) bool {
	a := &s.edges[e]
	if a.reference != none {
		a.flipped = a.flipped != s.onLeft(a.reference)
		a.reference = none
	}
	return a.flipped
}

// A rotation is an embedding under construction: a ring of darts at each vertex.
type rotation struct {
	*search
	next, previous []int32
	// left and right are, at each vertex, the darts beside which the back edges
	// from the subtree that is being searched arrive.
	left, right []int32
}

// newRotation makes rings of the darts that the search followed, from left to right.
func newRotation(s *search) *rotation {
	r := &rotation{
		search: s, next: make([]int32, 2*len(s.edges)), previous: make([]int32, 2*len(s.edges)),
		left: make([]int32, s.g.N), right: make([]int32, s.g.N),
	}
	for _, leaving := range s.leaving {
		for i, e := range leaving {
			r.link(r.dart(e), r.dart(leaving[(i+1)%len(leaving)]))
		}
	}
	return r
}

// dart returns the dart that runs along e as the search did.
func (r *rotation) dart(e int32) int32 {
	if r.edges[e].tail == r.g.Edges[e].U {
		return 2 * e
	}
	return 2*e + 1
}

func (r *rotation) link(dart, next int32) { r.next[dart], r.previous[next] = next, dart }

func (r *rotation) insertAfter(place, dart int32) {
	r.link(dart, r.next[place])
	r.link(place, dart)
}

// placeIncoming adds the reverses of the arcs at and below v to the rings of their heads.
func (r *rotation) placeIncoming(v int32) {
	for _, e := range r.leaving[v] {
		dart, head := r.dart(e), r.edges[e].head
		reverse := dart ^ 1
		switch {
		case r.parent[head] == e:
			if onward := r.leaving[head]; len(onward) > 0 {
				r.insertAfter(r.previous[r.dart(onward[0])], reverse)
			} else {
				r.link(reverse, reverse)
			}
			r.left[v], r.right[v] = dart, dart
			r.placeIncoming(head)
		case r.edges[e].flipped:
			r.insertAfter(r.previous[r.left[head]], reverse)
			r.left[head] = reverse
		default:
			r.insertAfter(r.right[head], reverse)
		}
	}
}
