package paths

import (
	"context"
	"math"
	"slices"
)

// A pricedTree finds the routes with the least length times price.
type pricedTree struct {
	*tree
	paid   []float64 // by node: the sum of the prices along its route
	latest []int32   // by vertex: its deepest node
	least  []float64 // by vertex: what that node paid, which is the least so far
	work   int64     // arcs read
}

func (g *network) newPricedTree() *pricedTree {
	t := g.newTree()
	return &pricedTree{
		tree: t, latest: make([]int32, len(t.chosen)), least: slices.Repeat([]float64{math.Inf(1)}, len(t.chosen)),
	}
}

func (t *pricedTree) cost(i int32) float64 { return float64(t.nodes[i].depth) * t.paid[i] }

// cheapest is the method of Bellman and Ford. The cost of a route is not a sum
// over its arcs, so Dijkstra's would not find the least, and the floor of
// [Problem.Best] needs it. Layer k holds the vertices that k steps reach for less
// than fewer steps do; the cheapest route to a vertex ends at one of its nodes.
// A node is not extended once it costs more than the costliest route found so far.
// The search gives up if ctx ends.
func (t *pricedTree) cheapest(ctx context.Context, x int32, demands []demand, price []float64) {
	for _, n := range t.nodes {
		t.least[n.vertex], t.latest[n.vertex] = math.Inf(1), 0
	}
	unmet := t.reset(x, demands)
	costliest := math.Inf(1)
	t.paid = append(t.paid[:0], 0)
	t.least[t.nodes[0].vertex] = 0
	closed := t.parity == 1 && len(demands) == 1 && demands[0].to == x
	last := 0.0
	if closed && t.symmetric {
		last = t.cheapestInto(x, price)
	}
	checked := t.work
	for lo, hi := 0, 1; lo < hi; lo, hi = hi, len(t.nodes) {
		if unmet == 0 {
			costliest = 0
			for _, d := range demands {
				costliest = max(costliest, t.cost(t.end(d.to)))
			}
		}
		steps := t.nodes[lo].depth + 1 // the fewest that a longer route has
		if closed {
			if steps%2 == 1 {
				costliest = min(costliest, t.close(lo, hi, price))
			}
			steps += 1 + steps%2
		}
		for i := lo; i < hi; i++ {
			if from := t.nodes[i].vertex >> t.parity; float64(steps)*(t.paid[i]+last) < costliest {
				t.extend(int32(i), int32(hi), price, t.offsets[from], t.offsets[from+1])
			}
		}
		for i := int32(hi); int(i) < len(t.nodes); i++ {
			v := t.nodes[i].vertex
			if t.chosen[v] < 0 && t.wanted[v] {
				unmet--
			}
			if t.chosen[v] < 0 || t.cost(i) < t.cost(t.chosen[v]) {
				t.chosen[v] = i
			}
		}
		if t.work-checked > 1<<20 {
			checked = t.work
			if ctx.Err() != nil {
				break
			}
		}
	}
	t.finish(demands)
}

// place returns that of the arc from state x to state y, or -1.
func (g *network) place(x, y int32) int {
	if i, ok := slices.BinarySearch(g.targets[g.offsets[x]:g.offsets[x+1]], y); ok {
		return g.offsets[x] + i
	}
	return -1
}

// cheapestInto returns the least price of a last step to x, in a symmetric network.
func (g *network) cheapestInto(x int32, price []float64) float64 {
	least := math.Inf(1)
	for _, y := range g.targets[g.offsets[x]:g.offsets[x+1]] {
		least = min(least, price[g.place(y, x)])
	}
	return least
}

// close takes just the steps from a layer back to the root, and returns the least
// cost of such a walk. Most of the layer is then seen not to be worth extending.
func (t *pricedTree) close(lo, hi int, price []float64) float64 {
	least := math.Inf(1)
	for i := lo; i < hi; i++ {
		t.work += 4
		if place := t.place(t.nodes[i].vertex>>t.parity, t.root()); place >= 0 {
			t.extend(int32(i), int32(hi), price, place, place+1)
			least = min(least, float64(t.nodes[i].depth+1)*(t.paid[i]+price[place]))
		}
	}
	return least
}

// extend offers some places of node i's row to the layer that begins at the given
// node. Prices are by place.
func (t *pricedTree) extend(i, layer int32, price []float64, first, last int) {
	from := t.nodes[i]
	paid := t.paid[i]
	least := t.least
	parity := t.parity & 1
	flip, targets := ^from.vertex&parity, t.targets[first:last]
	t.work += int64(len(targets)) + 8
	for k, arcPrice := range price[first:last][:len(targets)] {
		v, sum := targets[k]<<parity|flip, paid+arcPrice
		if sum >= least[v] {
			continue
		}
		least[v] = sum
		reached := node{v, i, int32(first + k), from.depth + 1}
		if j := t.latest[v]; j >= layer {
			t.nodes[j], t.paid[j] = reached, sum
		} else {
			t.latest[v] = int32(len(t.nodes))
			t.nodes = append(t.nodes, reached)
			t.paid = append(t.paid, sum)
		}
	}
}
