package flow

import (
	"context"
)

// A Network minimises capacity(S, Sᶜ) − supply(S) over the sets S that hold every
// vertex pinned Inside and none pinned Outside.
//
// It keeps a flow that respects the capacities but need not be conserved: the
// excess of a vertex is its supply less its net outflow. The flow that leaves S is
// at most the capacity of the cut, so the objective is at least −excess(S), and so
// at least minus the excess of the pinned inside and of all free vertices that have
// some to spare. That bound is attained once arcs out of the pinned inside and
// into the pinned outside are full, and no excess can reach a deficit. Every such
// flow is a valid start for the next problem, which makes small changes cheap.
//
// The sum of all capacities and absolute supplies must be below 2⁶².
type Network struct {
	// Sides gives each vertex's pin. It must not be modified.
	Sides []Side
	// Work counts the arcs and vertices that have been visited.
	Work int64

	g        *Graph
	capacity []int64 // by arc, the same both ways
	flow     []int64 // by arc, opposite on opposite arcs
	supply   []int64
	excess   []int64

	small *small // nil on a large graph
	level []int32
	queue []int32
	ahead Side // the side of the vertices that the last wave did not reach
}

const (
	unreached = 1 << 30
	pinned    = -2
)

// NewNetwork returns a network on g. It needs [Network.Reset] before use.
func NewNetwork(g *Graph) *Network {
	n := g.Len()
	network := &Network{
		g: g, flow: make([]int64, len(g.Targets)), Sides: make([]Side, n),
		supply: make([]int64, n), excess: make([]int64, n),
		level: make([]int32, n), queue: make([]int32, n+1),
	}
	if n <= maxSmall {
		network.small = newSmall(g)
	}
	return network
}

// Reset sets the capacities, which it keeps, and removes all flow, supply and pins.
func (n *Network) Reset(capacity []int64) {
	n.capacity = capacity
	n.Work = int64(len(capacity))
	clear(n.flow)
	clear(n.supply)
	clear(n.excess)
	clear(n.Sides)
	for v := 0; n.small != nil && v < n.g.Len(); v++ {
		for a := n.g.Offsets[v]; a < n.g.Offsets[v+1]; a++ {
			if u := n.g.Targets[a]; int(u) < v {
				n.small.mark(uint8(v), uint8(u), capacity[a], capacity[a])
			}
		}
	}
}

// Pin fixes the free vertex v on a side, and fills its arcs to free vertices.
func (n *Network) Pin(v int32, side Side) {
	n.Sides[v] = side
	first, end := n.g.Offsets[v], n.g.Offsets[v+1]
	for a := first; a < end; a++ {
		if u := n.g.Targets[a]; n.Sides[u] == Free {
			n.push(v, a, int64(side)*n.capacity[a]-n.flow[a])
			if n.small != nil {
				n.small.mark(uint8(v), uint8(u), n.capacity[a]-n.flow[a], n.capacity[a]+n.flow[a])
			}
		}
	}
	n.Work += int64(end - first)
}

// Unpin frees v, which must be the latest vertex that is still pinned.
func (n *Network) Unpin(v int32) { n.Sides[v] = Free }

// Supply gives each vertex rate times its weight, rounded towards zero.
func (n *Network) Supply(rate float64, weight []float64) {
	for v, w := range weight {
		s := int64(rate * w)
		n.excess[v] += s - n.supply[v]
		n.supply[v] = s
	}
}

func (n *Network) push(v int32, a int, amount int64) {
	n.flow[a] += amount
	n.flow[n.g.Reverse[a]] -= amount
	n.excess[v] -= amount
	n.excess[n.g.Targets[a]] += amount
}

// Minimise returns the minimum, or a lower bound on it as soon as it has one above
// enough or ctx has ended.
func (n *Network) Minimise(ctx context.Context, enough int64) int64 {
	// Waves gather from many vertices towards few: either excess is pushed to the
	// deficits or, with every sign changed, deficit is pulled to the excesses.
	balance := int64(0)
	for v, e := range n.excess {
		balance += (e>>63 - -e>>63) * int64(^n.Sides[v]&1)
	}
	n.ahead = Inside
	if balance < 0 {
		n.ahead = Outside
	}
	for {
		bound := n.bound()
		if bound > enough || ctx.Err() != nil || !n.wave(int64(n.ahead)) {
			return bound
		}
	}
}

func (n *Network) bound() (bound int64) {
	for v, e := range n.excess {
		// Inside, or free with an excess: that is, side + (e > 0) is positive.
		bound -= e & ((-e>>63 - int64(n.Sides[v])) >> 63)
	}
	return bound
}

// wave labels the free vertices by their distance to a deficit along arcs with
// room, then pushes excess one level down from the farthest to the nearest. It
// reports whether any excess could move. Deficits only vanish and pushes only open
// arcs uphill, so no label ever falls; and excess is left behind only at a vertex
// whose label must rise. So the waves end.
func (n *Network) wave(sign int64) bool {
	if n.small != nil {
		return n.smallWave(sign)
	}
	offsets := n.g.Offsets
	targets := n.g.Targets
	level := n.level
	queue := n.queue
	count := 0
	for v, e := range n.excess {
		switch {
		case n.Sides[v] != Free:
			level[v] = pinned
		case sign*e < 0:
			level[v], queue[count] = 0, int32(v)
			count++
		default:
			level[v] = unreached
		}
	}
	deficits, work := count, 2*len(level)
	for i := 0; i < count; i++ {
		v := queue[i]
		first, end := offsets[v], offsets[v+1]
		row, next := targets[first:end], level[v]+1
		capacity, flow := n.capacity[first:end], n.flow[first:end]
		for k, u := range row {
			// Neither test can be predicted, so both are done in arithmetic.
			old := level[u]
			found := int32((-capacity[k]-sign*flow[k])>>63) & ((unreached - 1 - old) >> 31)
			level[u], queue[count] = old^(old^next)&found, u
			count -= int(found)
		}
		work += len(row)
	}
	moved := false
	for i := count - 1; i >= deficits; i-- {
		v := queue[i]
		for a := offsets[v]; sign*n.excess[v] > 0 && a < offsets[v+1]; a++ {
			if level[targets[a]] == level[v]-1 {
				n.push(v, a, sign*min(sign*n.excess[v], n.capacity[a]-sign*n.flow[a]))
				moved = true
			}
			work++
		}
	}
	n.Work += int64(work)
	return moved
}

// Side returns the side of v in a set that attains the minimum, after
// [Network.Minimise] has run to its end.
func (n *Network) Side(v int32) Side {
	switch n.level[v] {
	case pinned:
		return n.Sides[v]
	case unreached:
		return n.ahead
	}
	return -n.ahead
}

// Regret returns a side for the free vertex v, and an amount by which the bound
// of [Network.Minimise] rises at least if v is pinned to the opposite side. It
// counts v's own imbalance, and what v could pass straight to its neighbours.
func (n *Network) Regret(v int32) (Side, int64) {
	side := n.Side(v)
	sign := int64(side)
	regret := max(0, sign*n.excess[v])
	first, end := n.g.Offsets[v], n.g.Offsets[v+1]
	for a := first; a < end; a++ {
		if u := n.g.Targets[a]; n.Sides[u] == Free {
			regret += max(0, min(sign*n.excess[u], n.capacity[a]+sign*n.flow[a]))
		}
	}
	n.Work += int64(end - first)
	return side, regret
}
