package spin

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Each search may look at so many neighbours, and so many more for each edge.
const baseBudget, budgetPerEdge = 1 << 26, 16

// A partial is a proper colouring of some vertices of a graph whose degrees are at
// least q, so that a table by vertex and colour is no larger than the graph.
type partial struct {
	g      *graphs.Graph
	q      int32
	colour []int32
	count  []int32 // by vertex and colour: the neighbours that have it

	// The uncoloured vertices are kept in a ring for each saturation: the number of
	// colours among the neighbours. Ring s has the sentinel N+s.
	saturation, next, previous []int32
	spent                      int
}

func newPartial(g *graphs.Graph, q int) *partial {
	p := &partial{
		g: g, q: int32(q), colour: slices.Repeat([]int32{uncoloured}, g.N), count: make([]int32, g.N*q),
		saturation: make([]int32, g.N), next: make([]int32, g.N+q+1), previous: make([]int32, g.N+q+1),
	}
	for i := range int32(len(p.next)) {
		p.next[i], p.previous[i] = i, i
	}
	for v := range int32(g.N) {
		p.link(v)
	}
	return p
}

func (p *partial) link(v int32) {
	ring := int32(p.g.N) + p.saturation[v]
	last := p.previous[ring]
	p.next[last], p.previous[v], p.next[v], p.previous[ring] = v, last, ring, v
}

func (p *partial) unlink(v int32) {
	p.next[p.previous[v]], p.previous[p.next[v]] = p.next[v], p.previous[v]
}

// tightest returns the uncoloured vertex that has had the highest saturation for
// longest, or -1 if there is none.
func (p *partial) tightest() int32 {
	for ring := int32(p.g.N) + p.q; int(ring) >= p.g.N; ring-- {
		if p.next[ring] != ring {
			return p.next[ring]
		}
	}
	return -1
}

func (p *partial) around(v int32) []int32 { return p.count[int(v)*int(p.q):][:p.q] }

func (p *partial) paint(v, colour int32) {
	p.unlink(v)
	p.colour[v] = colour
	p.tell(v, 1)
}

func (p *partial) erase(v int32) {
	p.tell(v, -1)
	p.colour[v] = uncoloured
	p.link(v)
}

// tell counts v's colour at its neighbours, or with by = -1 takes it back.
func (p *partial) tell(v, by int32) {
	p.spent += p.g.Degree(int(v))
	for _, u := range p.g.Neighbours(int(v)) {
		count := &p.around(u)[p.colour[v]]
		*count += by
		if *count != max(by, 0) {
			continue
		}
		p.saturation[u] += by
		if p.colour[u] == uncoloured {
			p.unlink(u)
			p.link(u)
		}
	}
}

func (p *partial) exhausted(ctx context.Context, step int) error {
	if p.spent > baseBudget+budgetPerEdge*len(p.g.Edges) {
		return work.Limitf("the search for a proper colouring with %d colours gave up, "+
			"and there may be none; try more colours", p.q)
	}
	if step%1024 == 0 {
		return ctx.Err()
	}
	return nil
}

// backtrack is Brélaz's DSATUR search. It returns the vertices in the order in which
// they were coloured: nil if there is no colouring, and only some with an error.
//
// Unused colours are all alike, so only the first is tried. A vertex of saturation 0
// begins a component, so if it fails, no earlier choice is to blame.
func (p *partial) backtrack(ctx context.Context) ([]int32, error) {
	var order []int32
	used := []int32{0} // by depth
	v, from := p.tightest(), int32(0)
	for step := 0; v >= 0; step++ {
		if err := p.exhausted(ctx, step); err != nil {
			return order, err
		}
		depth := len(order)
		if p.saturation[v] == 0 {
			used[depth] = 0
		}
		if i := slices.Index(p.around(v)[from:min(p.q, used[depth]+1)], 0); i >= 0 {
			p.paint(v, from+int32(i))
			order = append(order, v)
			used = append(used, max(used[depth], p.colour[v]+1))
			v, from = p.tightest(), 0
			continue
		}
		if p.saturation[v] == 0 {
			return nil, nil
		}
		v = order[depth-1]
		order = order[:depth-1]
		used = used[:depth]
		from = p.colour[v] + 1
		p.erase(v)
	}
	return order, nil
}

// repair goes on from where backtracking stopped, which on a large graph is often
// far from the choice that was wrong. The tightest vertex takes the colour that fewest
// neighbours have, and they lose it. For a few steps they may not take it back.
func (p *partial) repair(ctx context.Context, order []int32) ([]int32, error) {
	ordered := make([]bool, p.g.N)
	barredUntil := make([]int32, len(p.count))
	for _, v := range order {
		ordered[v] = true
	}
	rng := rand.New(rand.NewPCG(1, 2))
	p.spent = 0
	for v, step := p.tightest(), int32(0); v >= 0; v, step = p.tightest(), step+1 {
		if err := p.exhausted(ctx, int(step)); err != nil {
			return nil, err
		}
		best := int32(0)
		least := int64(math.MaxInt64)
		for colour, count := range p.around(v) {
			if count == 0 { // the first free colour keeps the last ones free for others
				best = int32(colour)
				break
			}
			cost := int64(count)<<8 + rng.Int64N(1<<8)
			if barredUntil[int(v)*int(p.q)+colour] > step {
				cost += 1 << 40
			}
			if cost < least {
				best, least = int32(colour), cost
			}
		}
		for _, u := range p.g.Neighbours(int(v)) {
			if p.colour[u] == best {
				p.erase(u)
				barredUntil[int(u)*int(p.q)+int(best)] = step + 2 + rng.Int32N(20)
			}
		}
		p.paint(v, best)
		if !ordered[v] {
			ordered[v], order = true, append(order, v)
		}
	}
	return order, nil
}
