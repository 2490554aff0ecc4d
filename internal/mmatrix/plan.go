package mmatrix

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A plan is the structure of a multifrontal elimination (Duff and Reid, 1983). A state's place is
// its rank in the order of elimination. All the stopped states share one more place, the ground,
// which has no transitions of its own and is never eliminated.
type plan struct {
	rates  *Rates
	order  []int32 // the state at each place but the ground
	fronts []front
	cost   work.Budget
}

// A front is a dense matrix in which some consecutive places are eliminated. What that leaves on
// its other places, the border, is added to the front that eliminates the first of them.
type front struct {
	places   []int32 // ascending: the pivots, and then the border
	pivots   int
	arcs     []arc   // the transitions whose earlier end is a pivot
	children []int32 // the fronts whose borders are added to this one
}

// An arc is a transition between two places.
type arc struct {
	from, to int32
	entry    int
}

// maxFactorEntries limits the factors to 2 GB.
const maxFactorEntries = 1 << 28

// multiplications counts those of eliminating the first pivots of a dense matrix.
func multiplications(pivots, size int) float64 {
	k := float64(pivots)
	border := float64(size - pivots)
	return k * (border*border + border*k + k*k/3)
}

// frontCost is the work of assembling and eliminating a front.
func frontCost(pivots, size int) work.Budget {
	return work.Budget(min(1e18, 300+3*float64(size)*float64(size)+multiplications(pivots, size)/8))
}

// newPlan fails with [work.ErrBudget] if the elimination would take too much work or memory.
func newPlan(ctx context.Context, s *System, budget work.Budget) (*plan, error) {
	groups, err := minimumDegree(ctx, s, budget)
	if err != nil {
		return nil, err
	}
	p := &plan{rates: s.Rates, order: slices.Concat(groups...), fronts: make([]front, len(groups))}
	ground := int32(len(p.order))
	frontOf := make([]int32, 0, ground) // by place
	for i, group := range groups {
		p.fronts[i].pivots = len(group)
		for range group {
			frontOf = append(frontOf, int32(i))
		}
	}
	p.shareArcs(s, frontOf)

	lastFront := slices.Repeat([]int{-1}, int(ground)+1) // that listed each place
	var places []int32
	var first int32
	entries := 0
	for i := range p.fronts {
		f := &p.fronts[i]
		places = places[:0]
		list := func(place int32) {
			if lastFront[place] != i {
				lastFront[place] = i
				places = append(places, place)
			}
		}
		for range f.pivots {
			list(first)
			first++
		}
		for _, a := range f.arcs {
			list(max(a.from, a.to))
		}
		for _, child := range f.children {
			for _, place := range p.fronts[child].border() {
				list(place)
			}
		}
		slices.Sort(places[f.pivots:])
		f.places = slices.Clone(places)
		if next := f.border()[0]; next != ground {
			parent := &p.fronts[frontOf[next]]
			parent.children = append(parent.children, int32(i))
		}
		p.cost += frontCost(f.pivots, len(places))
		entries += f.entries()
		if p.cost > budget || entries > maxFactorEntries {
			return nil, work.ErrBudget
		}
	}
	return p, nil
}

// shareArcs gives each transition to the front of its earlier end.
func (p *plan) shareArcs(s *System, frontOf []int32) {
	placeOf := slices.Repeat([]int32{int32(len(p.order))}, s.len())
	for place, x := range p.order {
		placeOf[x] = int32(place)
	}
	counts := make([]int, len(p.fronts))
	total := 0
	s.eachArc(func(x, y int32, _ int) {
		counts[frontOf[min(placeOf[x], placeOf[y])]]++
		total++
	})
	storage := make([]arc, total)
	for i, count := range counts {
		p.fronts[i].arcs = storage[:0:count]
		storage = storage[count:]
	}
	s.eachArc(func(x, y int32, entry int) {
		f := &p.fronts[frontOf[min(placeOf[x], placeOf[y])]]
		f.arcs = append(f.arcs, arc{placeOf[x], placeOf[y], entry})
	})
}

// postorder lists the fronts so that each comes straight after its descendants.
func (p *plan) postorder() []int32 {
	var order, pending []int32
	for i := range p.fronts {
		if int(p.fronts[i].border()[0]) == len(p.order) {
			pending = append(pending, int32(i))
		}
	}
	for len(pending) > 0 {
		last := len(pending) - 1
		order = append(order, pending[last])
		pending = append(pending[:last], p.fronts[pending[last]].children...)
	}
	slices.Reverse(order)
	return order
}

// border is never empty, since every state can reach the ground.
func (f *front) border() []int32 { return f.places[f.pivots:] }

// entries counts those of the pivots' rows and columns.
func (f *front) entries() int { return f.pivots * (2*len(f.places) - f.pivots) }
