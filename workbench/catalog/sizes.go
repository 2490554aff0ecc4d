package catalog

import (
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// A Size is a whole number that some instances have. A parameter may be written in terms of it.
type Size struct {
	Name, Meaning string
	Of            func(*Instance) (value int, has bool)
}

// Sizes returns the list of sizes.
func Sizes() []Size {
	return []Size{
		{"n", "the number of vertices, rows or items", items},
		{"m", "the number of edges or arcs, of allowed positions, or a table's total", edgeCount},
		{"max_degree", "Δ, the largest degree", ofDegrees(slices.Max)},
		{"min_degree", "the smallest degree", ofDegrees(slices.Min)},
		{"rows", "the number of a table's rows", rowCount},
		{"cols", "the number of a table's columns", columnCount},
	}
}

func rowCount(in *Instance) (int, bool)    { return len(in.Rows), in.Rows != nil }
func columnCount(in *Instance) (int, bool) { return len(in.Cols), in.Cols != nil }

func items(in *Instance) (int, bool) {
	switch {
	case in.Restrictions != nil:
		return in.Restrictions.Len(), true
	case in.Graph != nil:
		return in.Graph.N, true
	}
	n := max(len(in.Degrees), len(in.Rows), len(in.Weights))
	return n, n > 0
}

func edgeCount(in *Instance) (int, bool) {
	switch {
	case in.Restrictions != nil:
		return in.Restrictions.Ones(), true
	case in.Graph != nil:
		return len(in.Graph.Edges), true
	case in.Degrees != nil:
		return ints.Sum(in.Degrees) / 2, true
	}
	return ints.Sum(in.Rows), in.Rows != nil
}

func ofDegrees(pick func([]int) int) func(*Instance) (int, bool) {
	return func(in *Instance) (int, bool) {
		degrees := in.Degrees
		if degrees == nil && in.Graph != nil {
			for v := range in.Graph.N {
				degrees = append(degrees, in.Graph.Degree(v))
			}
		}
		if len(degrees) == 0 {
			return 0, false
		}
		return pick(degrees), true
	}
}

// PositionGraph returns the bipartite graph that joins each row of the Restrictions to the columns allowed it.
func (in *Instance) PositionGraph() *graphs.Graph {
	n := in.Restrictions.Len()
	var edges []graphs.Edge
	for row := range n {
		for col := range in.Restrictions.Columns(row) {
			edges = append(edges, graphs.Edge{U: int32(row), V: int32(n) + int32(col)})
		}
	}
	return graphs.New(2*n, edges)
}
