package perfect

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// absent stands for no place in a matrix.
const absent = -1

// A region is a set of edges: a single one, or the union of smaller regions, which are its parts.
// A vertex is inside if all its edges are in the region, and on the boundary if only some are.
type region struct {
	parts    []int32
	inside   []int32 // the vertices that are inside it and inside none of its parts
	boundary []int32
	// bits is such that no set of its vertices has more than 2^bits perfect matchings in the region.
	bits float64
}

// crowded is the number of regions past which a vertex is not looked at closely. That keeps the
// cost linear at a hub, which is left until late in any case.
const crowded = 32

// A merger joins the edges of a graph into ever larger regions.
type merger struct {
	g       *graphs.Graph
	regions []region
	owner   []int32   // of each region: one that holds it, or itself
	around  [][]int32 // of each vertex: its regions, some of which may since have been merged
	touches []int     // of each vertex: how many regions have it on their boundary
	degree  []int     // of each vertex, as last queued
	queue   vertexQueue

	clock                    int
	vertexStamp, regionStamp []int // the clock when each was last met
}

// mergeRegions returns a tree of regions for a connected graph with an edge, each after its parts.
// The first are the single edges, and the last is the whole graph. It returns nil as soon as the
// squares of the boundaries add up to more than the limit.
//
// This is the minimum-degree order of sparse elimination. The next region is the union of those at
// the vertex for which it has the shortest boundary. That needs no coordinates, is perfect on
// trees, and on lattices of the sizes in reach is about as good as nested dissection.
func mergeRegions(ctx context.Context, g *graphs.Graph, limit float64) ([]region, error) {
	m := &merger{
		g: g, around: make([][]int32, g.N), touches: make([]int, g.N), degree: make([]int, g.N),
		vertexStamp: make([]int, g.N), regionStamp: make([]int, len(g.Edges)+g.N),
	}
	for e, edge := range g.Edges {
		m.regions = append(m.regions, region{boundary: []int32{edge.U, edge.V}})
		m.owner = append(m.owner, int32(e))
	}
	for v := range g.N {
		m.around[v], m.touches[v] = slices.Clone(g.Incident(v)), g.Degree(v)
		m.enqueue(int32(v))
	}
	for len(m.queue) > 0 {
		next := heap.Pop(&m.queue).(queued)
		if m.touches[next.vertex] == 0 || m.degree[next.vertex] != next.degree {
			continue
		}
		size := float64(len(m.merge(next.vertex).boundary))
		limit -= size * size
		if limit < 0 || ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	m.bound()
	return m.regions, nil
}

// current returns the regions that now have v on their boundary.
func (m *merger) current(v int32) []int32 {
	m.clock++
	kept := m.around[v][:0]
	for _, r := range m.around[v] {
		for m.owner[r] != r {
			m.owner[r] = m.owner[m.owner[r]]
			r = m.owner[r]
		}
		if m.regionStamp[r] != m.clock {
			m.regionStamp[r] = m.clock
			kept = append(kept, r)
		}
	}
	m.around[v] = kept
	return kept
}

// reach visits each vertex on the boundaries of the regions at v once, and stamps it with the clock.
func (m *merger) reach(v int32, visit func(int32)) {
	for _, r := range m.current(v) {
		for _, u := range m.regions[r].boundary {
			if m.vertexStamp[u] != m.clock {
				m.vertexStamp[u] = m.clock
				visit(u)
			}
		}
	}
}

func (m *merger) enqueue(v int32) {
	degree := 0
	if m.touches[v] > crowded {
		degree = m.g.N + m.touches[v]
	} else {
		m.reach(v, func(int32) { degree++ })
	}
	if degree != m.degree[v] {
		m.degree[v] = degree
		heap.Push(&m.queue, queued{degree, v})
	}
}

// merge joins the regions at v, and with them any other that brings no new vertex.
func (m *merger) merge(v int32) region {
	var merged region
	var vertices []int32
	m.reach(v, func(u int32) { vertices = append(vertices, u) })
	reached := m.clock
	isNew := func(u int32) bool { return m.vertexStamp[u] != reached }

	number := int32(len(m.regions))
	m.owner = append(m.owner, number)
	for _, u := range vertices {
		if u != v && m.touches[u] > crowded {
			continue
		}
		for _, r := range m.current(u) {
			if r != number && !slices.ContainsFunc(m.regions[r].boundary, isNew) {
				m.owner[r] = number
				merged.parts = append(merged.parts, r)
			}
		}
	}
	for _, r := range merged.parts {
		for _, u := range m.regions[r].boundary {
			m.touches[u]--
		}
	}
	for _, u := range vertices {
		if m.touches[u] == 0 {
			merged.inside = append(merged.inside, u)
		} else {
			m.touches[u]++
			merged.boundary = append(merged.boundary, u)
		}
	}
	m.regions = append(m.regions, merged)
	for _, u := range merged.boundary {
		m.enqueue(u)
	}
	return merged
}

// vertexBits is a vertex's share of the bits of a count. The square of a Pfaffian is a determinant, so by
// Hadamard's inequality the Pfaffian is at most the product of the fourth roots of the degrees.
func vertexBits(g *graphs.Graph, v int) float64 { return math.Log2(float64(g.Degree(v))) / 4 }

// bound sets the bits of the regions.
func (m *merger) bound() {
	bitsOf := func(vertices []int32) (bits float64) {
		for _, v := range vertices {
			bits += vertexBits(m.g, int(v))
		}
		return bits
	}
	within := make([]float64, len(m.regions))
	for i := range m.regions {
		r := &m.regions[i]
		within[i] = bitsOf(r.inside)
		for _, part := range r.parts {
			within[i] += within[part]
		}
		r.bits = within[i] + bitsOf(r.boundary)
	}
}

type queued struct {
	degree int
	vertex int32
}

// A vertexQueue is a heap with the least degree first, and of those the least vertex.
type vertexQueue []queued

func (q vertexQueue) Len() int      { return len(q) }
func (q vertexQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *vertexQueue) Push(x any)   { *q = append(*q, x.(queued)) }

func (q vertexQueue) Less(i, j int) bool {
	return q[i].degree < q[j].degree || q[i].degree == q[j].degree && q[i].vertex < q[j].vertex
}

func (q *vertexQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
