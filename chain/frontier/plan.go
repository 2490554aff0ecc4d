package frontier

import (
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A Plan is the order in which to settle a model's sites, and what each one needs.
//
// A node is a string of bits. Each vertex of the frontier borrows one, which is set
// once the vertex is ruled out. The lowest bits count holes, where they are limited.
type Plan struct {
	steps []step
	bits  int32
	holes int // the most vertices that may stay unmatched, if limited
	limit bool
}

const holeBits = 8

// A step settles one site. The site may be taken if the bits that it needs are clear,
// and then it sets its marks. Either way, the bits that are spent are given back.
type step struct {
	site                int32
	width               int32 // the bits that are lent during the step
	needs, marks, spent []int32
}

// Matchings returns the plan for the matchings of g. Its sites are the edges' numbers.
func Matchings(g *graphs.Graph) *Plan {
	p, gone := &Plan{}, make([]bool, g.N)
	for _, v := range narrowOrder(g) {
		gone[v] = true
		for i, u := range g.Neighbours(int(v)) {
			if !gone[u] {
				p.steps = append(p.steps, step{site: g.Incident(int(v))[i], needs: []int32{v, u}, marks: []int32{v, u}})
			}
		}
	}
	p.lendBits(g.N)
	return p
}

// NearPerfect is [Matchings] for those that miss at most so many vertices, below 100.
func NearPerfect(g *graphs.Graph, holes int) *Plan {
	p := Matchings(g)
	p.holes, p.limit = holes, true
	for v := range g.N {
		if g.Degree(v) == 0 {
			p.holes--
		}
	}
	return p
}

// IndependentSets returns the plan for the independent sets of g. Its sites are the vertices.
func IndependentSets(g *graphs.Graph) *Plan {
	p, gone := &Plan{}, make([]bool, g.N)
	for _, v := range narrowOrder(g) {
		gone[v] = true
		later := slices.DeleteFunc(slices.Clone(g.Neighbours(int(v))), func(u int32) bool { return gone[u] })
		p.steps = append(p.steps, step{site: v, needs: []int32{v}, marks: later})
	}
	p.lendBits(g.N)
	return p
}

// lendBits replaces the vertices in the steps by bits. A vertex keeps its bit until
// the last step that needs it.
func (p *Plan) lendBits(vertices int) {
	last := make([]int, vertices)
	bit := make([]int32, vertices)
	for i, s := range p.steps {
		for _, v := range s.needs {
			last[v] = i
		}
	}
	var free []int32
	p.bits = holeBits
	lend := func(v int32) int32 {
		switch {
		case bit[v] != 0:
		case len(free) > 0:
			bit[v] = free[len(free)-1]
			free = free[:len(free)-1]
		default:
			bit[v], p.bits = p.bits, p.bits+1
		}
		return bit[v]
	}
	for i := range p.steps {
		s := &p.steps[i]
		for j, v := range s.marks {
			s.marks[j] = lend(v)
		}
		for j, v := range s.needs {
			s.needs[j] = lend(v)
			if last[v] == i {
				s.spent = append(s.spent, bit[v])
			}
		}
		s.width = p.bits - holeBits - int32(len(free))
		free = append(free, s.spent...)
	}
}
