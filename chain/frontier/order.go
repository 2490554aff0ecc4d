package frontier

import (
	"cmp"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// narrowOrder returns the best of a few orders of the vertices. The frontier is the
// vertices to come that have a neighbour which has gone, and an order costs the sum
// of 2^(its size).
func narrowOrder(g *graphs.Graph) []int32 {
	best := ints.UpTo[int32](g.N)
	least := cost(g, best)
	if least <= 16*float64(g.N) {
		return best
	}
	hubsLast := slices.Clone(best)
	slices.SortStableFunc(hubsLast, func(a, b int32) int { return g.Degree(int(a)) - g.Degree(int(b)) })
	for _, order := range [][]int32{greedyOrder(g, false), greedyOrder(g, true), branchOrder(g), hubsLast} {
		if order != nil {
			if c := cost(g, order); c < least {
				best, least = order, c
			}
		}
	}
	return best
}

func cost(g *graphs.Graph, order []int32) float64 {
	met, size, sum := make([]bool, g.N), 0, 0.0
	meet := func(v int32) {
		if !met[v] {
			met[v], size = true, size+1
		}
	}
	for _, v := range order {
		meet(v)
		for _, u := range g.Neighbours(int(v)) {
			meet(u)
		}
		size--
		sum += math.Ldexp(1, size)
	}
	return sum
}

// greedyOrder starts each component at a far end, and then takes the vertex of the
// frontier that brings fewest others into it. Ties go to the oldest, which sweeps a
// lattice, or to the newest, which follows the branches of a tree. It returns nil if
// the frontier grows hopelessly wide.
func greedyOrder(g *graphs.Graph, newest bool) []int32 {
	const hopeless = 256
	met := make([]bool, g.N)
	unmet := make([]int, g.N)
	for v := range unmet {
		unmet[v] = g.Degree(v)
	}
	var order, front []int32
	meet := func(v int32) {
		if !met[v] {
			met[v], front = true, append(front, v)
			for _, u := range g.Neighbours(int(v)) {
				unmet[u]--
			}
		}
	}
	search := graphs.NewSearch(g)
	for root := range g.N {
		if met[root] {
			continue
		}
		component := search.Ball(root, g.N)
		for meet(component[len(component)-1]); len(front) > 0; {
			best := 0
			for i, v := range front {
				if more := unmet[v] - unmet[front[best]]; more < 0 || more == 0 && newest {
					best = i
				}
			}
			v := front[best]
			order = append(order, v)
			front = slices.Delete(front, best, best+1)
			for _, u := range g.Neighbours(int(v)) {
				meet(u)
			}
			if len(front) > hopeless {
				return nil
			}
		}
	}
	return order
}

// branchOrder suits a graph that is nearly a tree. In a spanning tree it finishes each
// vertex's largest branch, then the others, then the vertex. Only those whose smaller
// branches are under way are then in the frontier, and they are at most log₂ n.
func branchOrder(g *graphs.Graph) []int32 {
	order := make([]int32, 0, g.N)
	size := make([]int, g.N)
	search := graphs.NewSearch(g)
	branches := make([][]int32, g.N)
	for root := range g.N {
		if size[root] > 0 {
			continue
		}
		for _, v := range slices.Backward(search.Ball(root, g.N)) {
			size[v]++
			slices.SortFunc(branches[v], func(a, b int32) int { return cmp.Or(size[b]-size[a], int(a-b)) })
			near := g.Neighbours(int(v))
			nearer := func(u int32) bool { return search.Distance(int(u)) < search.Distance(int(v)) }
			if i := slices.IndexFunc(near, nearer); i >= 0 {
				branches[near[i]], size[near[i]] = append(branches[near[i]], v), size[near[i]]+size[v]
			}
		}
		// This visits them in the opposite order.
		for stack := []int32{int32(root)}; len(stack) > 0; {
			v := stack[len(stack)-1]
			order = append(order, v)
			stack = append(stack[:len(stack)-1], branches[v]...)
		}
	}
	slices.Reverse(order)
	return order
}
