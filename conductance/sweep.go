package conductance

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// noise is added to a capacity that was found by adding and subtracting, as a share
// of the terms, so that cancellation cannot make a light set look narrow.
const noise = 1e-14

// sweep returns the best of the sets that begin an order of all the vertices.
func (g *graph) sweep(order []int32) []flow.Side {
	rest := make([]float64, len(order)+1)
	for i, v := range slices.Backward(order) {
		rest[i] = rest[i+1] + g.pi.Float(int(v))
	}
	sides := slices.Repeat([]flow.Side{flow.Outside}, len(order))
	var mass, capacity, terms float64
	last, least := 0, math.Inf(1)
	for i, v := range order[:len(order)-1] {
		var change, all float64
		for a := g.offsets[v]; a < g.offsets[v+1]; a++ {
			rate := g.rate(a)
			change -= float64(sides[g.targets[a]]) * rate
			all += rate
		}
		weight := g.pi.Float(int(v))
		sides[v] = flow.Inside
		mass += weight
		capacity += weight * change
		terms += weight * all
		if ratio := (capacity + noise*terms) / min(mass, rest[i+1]); ratio < least {
			last, least = i, ratio
		}
	}
	for _, v := range order[last+1:] {
		sides[v] = flow.Outside
	}
	return sides
}

// orderBy lists the vertices by their states' values, or as they are if there are none.
func (g *graph) orderBy(values []float64) []int32 {
	byVertex := make([]float64, g.len())
	for v := 0; values != nil && v < len(byVertex); v++ {
		byVertex[v] = values[g.state(v)]
	}
	return ascending(byVertex)
}

// ascending returns the indices of some values, in order of the values.
func ascending(values []float64) []int32 {
	order := ints.UpTo[int32](len(values))
	slices.SortFunc(order, func(u, v int32) int { return cmp.Or(cmp.Compare(values[u], values[v]), cmp.Compare(u, v)) })
	return order
}

// orderFrom lists the vertices by their distance from one.
func (g *graph) orderFrom(source int32) []int32 {
	order := append(make([]int32, 0, g.len()), source)
	seen := make([]bool, g.len())
	seen[source] = true
	for i := 0; i < len(order); i++ {
		for _, u := range g.targets[g.offsets[order[i]]:g.offsets[order[i]+1]] {
			if !seen[u] {
				order, seen[u] = append(order, u), true
			}
		}
	}
	return order
}
