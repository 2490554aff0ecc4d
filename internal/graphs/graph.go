// Package graphs holds the compact graph that chains run on, and the tests,
// matchings and canonical labelling that are computed on it.
package graphs

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
)

// Edge joins two vertices. In a [Graph] U < V; in a [Digraph] it leads from U to V.
type Edge struct{ U, V int32 }

func compareEdges(a, b Edge) int {
	return cmp.Compare(int64(a.U)<<32|int64(a.V), int64(b.U)<<32|int64(b.V))
}

// Labels names things that are numbered from 0. A nil Labels names each by its number.
type Labels []string

// At returns the name of thing i.
func (l Labels) At(i int) string {
	if l == nil {
		return strconv.Itoa(i)
	}
	return l[i]
}

// Graph is a simple undirected graph on the vertices 0..N-1. Nothing changes it
// once it is in use. It implements gonum's graph.Undirected.
type Graph struct {
	N       int
	Edges   []Edge     // ascending; an edge's number is its place here
	Labels  Labels     // the user's names for the vertices
	Weights []*big.Rat // by edge number, positive; nil when there are none

	// Vertex v has the places offsets[v] to offsets[v+1]-1 of neighbours and of incident.
	offsets    []int32
	neighbours []int32
	incident   []int32
}

// Digraph is a directed graph with no loops or repeated arcs.
type Digraph struct {
	N      int
	Arcs   []Edge // ascending
	Labels Labels
}

// New returns the graph on n vertices with the given edges, less loops and
// repeats. It takes the slice over.
func New(n int, edges []Edge) *Graph {
	for i, e := range edges {
		edges[i] = Edge{min(e.U, e.V), max(e.U, e.V)}
	}
	g := &Graph{N: n, Edges: simple(n, edges), offsets: make([]int32, n+1)}
	for _, e := range g.Edges {
		g.offsets[e.U+1]++
		g.offsets[e.V+1]++
	}
	for v := range n {
		g.offsets[v+1] += g.offsets[v]
	}
	g.neighbours = make([]int32, 2*len(g.Edges))
	g.incident = make([]int32, 2*len(g.Edges))
	next := slices.Clone(g.offsets)
	for i, e := range g.Edges {
		g.neighbours[next[e.U]], g.incident[next[e.U]] = e.V, int32(i)
		g.neighbours[next[e.V]], g.incident[next[e.V]] = e.U, int32(i)
		next[e.U]++
		next[e.V]++
	}
	return g
}

// NewDigraph is [New] for arcs.
func NewDigraph(n int, arcs []Edge) *Digraph {
	return &Digraph{N: n, Arcs: simple(n, arcs)}
}

// simple sorts the edges, and drops the loops and repeats.
func simple(n int, edges []Edge) []Edge {
	edges = slices.DeleteFunc(edges, func(e Edge) bool { return e.U == e.V })
	if !slices.IsSortedFunc(edges, compareEdges) {
		sortEdges(n, edges)
	}
	return slices.Compact(edges)
}

// sortEdges deals the edges out by U, and then has only short runs to sort by V.
func sortEdges(n int, edges []Edge) {
	scratch := make([]int32, n+1+len(edges))
	next, heads := scratch[:n+1], scratch[n+1:]
	for _, e := range edges {
		next[e.U+1]++
	}
	for u := range n {
		next[u+1] += next[u]
	}
	for _, e := range edges {
		heads[next[e.U]] = e.V
		next[e.U]++
	}
	start := int32(0)
	for u, end := range next[:n] {
		slices.Sort(heads[start:end])
		for ; start < end; start++ {
			edges[start] = Edge{int32(u), heads[start]}
		}
	}
}

// Neighbours returns the vertices adjacent to v, ascending.
func (g *Graph) Neighbours(v int) []int32 { return g.neighbours[g.offsets[v]:g.offsets[v+1]] }

// Incident returns the numbers of the edges at v, in the order of [Graph.Neighbours].
func (g *Graph) Incident(v int) []int32 { return g.incident[g.offsets[v]:g.offsets[v+1]] }

// Degree returns the number of edges at v.
func (g *Graph) Degree(v int) int { return int(g.offsets[v+1] - g.offsets[v]) }

// MaxDegree returns Δ.
func (g *Graph) MaxDegree() int {
	most := 0
	for v := range g.N {
		most = max(most, g.Degree(v))
	}
	return most
}

// EdgeNumber returns the number of the edge between u and v, or -1.
func (g *Graph) EdgeNumber(u, v int) int {
	if i, ok := slices.BinarySearch(g.Neighbours(u), int32(v)); ok {
		return int(g.Incident(u)[i])
	}
	return -1
}
