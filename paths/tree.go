package paths

import (
	"slices"
)

// A network is the graph that routes are sought in. If they must be odd it has
// the loops too, and two vertices for each state: 2x to reach x in an even number
// of steps, and 2x+1 in an odd number. The place of an arc is its index in targets.
type network struct {
	offsets []int
	targets []int32 // states, ascending in each row
	arcs    []int32 // beside targets; nil if they are the transitions, in order
	parity  int32   // 1 if routes must be odd
	// symmetric is set if every arc is known to have an opposite.
	symmetric bool
}

func (p *Problem) network() *network {
	m := p.m
	if !p.odd {
		return &network{offsets: m.Offsets, targets: m.Targets}
	}
	g := &network{
		offsets:   make([]int, 1, m.Len()+1),
		targets:   make([]int32, 0, p.arcs()),
		arcs:      make([]int32, 0, p.arcs()),
		parity:    1,
		symmetric: m.Reversible,
	}
	for x := range int32(m.Len()) {
		first, targets := m.Row(int(x))
		g.targets = append(g.targets, targets...)
		for i := range targets {
			g.arcs = append(g.arcs, int32(first+i))
		}
		if p.hasLoop(x) {
			i, _ := slices.BinarySearch(targets, x)
			g.targets = slices.Insert(g.targets, g.offsets[x]+i, x)
			g.arcs = slices.Insert(g.arcs, g.offsets[x]+i, p.loop(x))
		}
		g.offsets = append(g.offsets, len(g.targets))
	}
	return g
}

// arc returns the arc at a place.
func (g *network) arc(place int) int32 {
	if g.arcs == nil {
		return int32(place)
	}
	return g.arcs[place]
}

// goal returns the vertex at which a route to state y ends.
func (g *network) goal(y int32) int32 { return y<<g.parity | g.parity }

// arcsAt turns places into arcs, in place.
func (g *network) arcsAt(places []int32) []int32 {
	for i, place := range places {
		places[i] = g.arc(int(place))
	}
	return places
}

// A tree holds routes from one source, and the storage to find them with.
type tree struct {
	*network
	nodes  []node  // each after its parent
	chosen []int32 // by vertex: the node at which its route ends, or -1
	wanted []bool  // by vertex
}

// places returns the route to node i, in buf's storage.
func (t *tree) places(i int32, buf []int32) []int32 {
	for buf = buf[:0]; i > 0; i = t.nodes[i].parent {
		buf = append(buf, t.nodes[i].place)
	}
	slices.Reverse(buf)
	return buf
}

// A node is the end of a route: the route of the parent, and then the arc at a place
// of the network.
type node struct{ vertex, parent, place, depth int32 }

func (g *network) newTree() *tree {
	n := (len(g.offsets) - 1) << g.parity
	return &tree{network: g, chosen: slices.Repeat([]int32{-1}, n), wanted: make([]bool, n)}
}

// root returns the state at which the routes begin.
func (t *tree) root() int32 { return t.nodes[0].vertex >> t.parity }

// end returns the node at which the route to state y ends, or -1.
func (t *tree) end(y int32) int32 { return t.chosen[t.goal(y)] }

// reset leaves only a root at x, and returns how many demands it does not meet.
func (t *tree) reset(x int32, demands []demand) (unmet int) {
	for _, n := range t.nodes {
		t.chosen[n.vertex] = -1
	}
	root := x << t.parity
	t.nodes = append(t.nodes[:0], node{vertex: root})
	t.chosen[root] = 0
	for _, d := range demands {
		if v := t.goal(d.to); v != root {
			t.wanted[v] = true
			unmet++
		}
	}
	return unmet
}

// finish ends a search, and returns a state that was demanded and not reached, or -1.
func (t *tree) finish(demands []demand) (missed int32) {
	missed = -1
	for _, d := range demands {
		t.wanted[t.goal(d.to)] = false
		if missed < 0 && t.end(d.to) < 0 {
			missed = d.to
		}
	}
	return missed
}

// shortest finds the least of the shortest routes, in the order of their states.
// A breadth-first search that reads rows in order meets each vertex by that route.
func (t *tree) shortest(x int32, demands []demand) (missed int32) {
	unmet := t.reset(x, demands)
	nodes := t.nodes
	chosen := t.chosen
	parity := t.parity & 1
	for i := 0; i < len(nodes) && unmet > 0; i++ {
		from := nodes[i]
		first := t.offsets[from.vertex>>parity]
		flip := ^from.vertex & parity
		for k, y := range t.targets[first:t.offsets[from.vertex>>parity+1]] {
			if v := y<<parity | flip; chosen[v] < 0 {
				chosen[v] = int32(len(nodes))
				nodes = append(nodes, node{v, int32(i), int32(first + k), from.depth + 1})
				if t.wanted[v] {
					unmet--
				}
			}
		}
	}
	t.nodes = nodes
	return t.finish(demands)
}
