package hardcore

import (
	"encoding/binary"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// NewRouter implements [chain.Routed] for the chains of Broder and of Jerrum,
// Sinclair and Vigoda. A path goes to a nearest perfect matching, unwinds the
// cycles between that and the one nearest to its end, and goes on to the end.
func (m *nearPerfect) NewRouter() (chain.Router, error) {
	cycles := newMatchingRouter(m.graph)
	return &perfectRouter{
		Router: cycles, cycles: cycles, graph: m.graph,
		legs: map[string]*leg{}, seen: make([]bool, m.graph.N),
	}, nil
}

// A perfectRouter joins perfect and near-perfect matchings, by way of perfect ones.
type perfectRouter struct {
	chain.Router // cycles, without its encoding
	cycles       *matchingRouter
	graph        *graphs.Graph
	legs         map[string]*leg // by state
	key          []byte
	start        *leg
	seen         []bool // the vertices of the augmenting path in hand
}

// A leg is the way between a state and its nearest perfect matching.
type leg struct {
	perfect   chain.State
	out, back []int32 // the steps to the perfect matching, and those from it
}

func (r *perfectRouter) From(s chain.State) {
	r.start = r.legOf(s)
	r.cycles.From(r.start.perfect)
}

func (r *perfectRouter) To(s chain.State, steps []int32) []int32 {
	end := r.legOf(s)
	if end == r.start {
		return steps
	}
	steps = append(steps, r.start.out...)
	steps = r.cycles.To(end.perfect, steps)
	return append(steps, end.back...)
}

// legOf finds the shortest augmenting path from the smaller hole, the least such
// in the order of its vertices. A step brings in at most one edge, so no perfect
// matching is nearer. Each alternating path that the search tries leads to a
// state of its own, so there are never more of them than states.
func (r *perfectRouter) legOf(s chain.State) *leg {
	r.key = r.key[:0]
	for _, held := range s {
		r.key = binary.AppendUvarint(r.key, uint64(held.Cell))
	}
	if known, ok := r.legs[string(r.key)]; ok {
		return known
	}
	l := &leg{perfect: slices.Clone(s)}
	mates := r.cycles.to
	for _, held := range s {
		r.cycles.pair(mates, held.Cell)
	}
	hole := slices.Index(mates, single)
	for edges := 1; hole >= 0 && edges <= len(s)+1; edges++ {
		if r.augment(l, mates, hole, edges) {
			break
		}
	}
	r.cycles.unpair(mates, s)
	slices.Reverse(l.out)
	for _, edge := range l.out {
		l.perfect = l.perfect.After(r.Move(l.perfect, int(edge), nil))
	}
	r.legs[string(r.key)] = l
	return l
}

// augment looks for a way from v to the other hole that brings in so many edges,
// and appends its steps to both of the leg's lists, from the far end.
func (r *perfectRouter) augment(l *leg, mates []mate, v, edges int) bool {
	r.seen[v] = true
	defer func() { r.seen[v] = false }()
	for i, u := range r.graph.Neighbours(v) {
		edge := r.graph.Incident(v)[i]
		next := mates[u]
		switch {
		case r.seen[u]:
		case next == single && edges == 1:
			l.out = append(l.out, edge)
			l.back = append(l.back, edge)
			return true
		case next != single && edges > 1:
			r.seen[u] = true
			found := r.augment(l, mates, int(next.vertex), edges-1)
			r.seen[u] = false
			if found {
				l.out = append(l.out, edge)
				l.back = append(l.back, next.edge)
				return true
			}
		}
	}
	return false
}
