package catalog

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// biadjacency reads --graph as a 0/1 table whose rows are one side of the graph, and whose columns are the other.
func (b *builder) biadjacency() (*format.Table, error) {
	// The weights are read since an edge of weight 0 is no edge.
	f, err := b.graphFile(format.GraphOptions{Weights: true, TwoSided: true})
	if err != nil {
		return nil, err
	}
	g, sides := f.Graph, f.Sides
	if sides == nil {
		if sides, err = b.findSides(f); err != nil {
			return nil, err
		}
	}
	if g.Weights != nil {
		b.Notes = append(b.Notes, "each edge is a 1 in the table, whatever its weight")
	}
	t := &format.Table{}
	column := make([]int32, g.N)
	for v, side := range sides {
		if side == 1 {
			column[v] = int32(t.Cols)
			t.Cols++
			t.ColNames = append(t.ColNames, g.Labels.At(v))
		}
	}
	one := big.NewRat(1, 1)
	for v, side := range sides {
		if side == 0 {
			var row []format.Cell
			for _, u := range g.Neighbours(v) {
				row = append(row, format.Cell{Col: column[u], Value: one})
			}
			t.Rows = append(t.Rows, row)
			t.RowNames = append(t.RowNames, g.Labels.At(v))
		}
	}
	return t, nil
}

// findSides splits a graph that declares no sides, if it can be split in only one way.
func (b *builder) findSides(f *format.GraphFile) ([]int8, error) {
	// A file of rows and columns may have been meant otherwise.
	advice := map[string]string{
		"edgelist":  "; if each column numbers its own side, give --graph-format two-mode",
		"adjacency": "; if the rows and the columns are the sides, give --graph-format biadjacency",
		"mtx":       "; if the rows and the columns are the sides, give --graph-format biadjacency",
	}[f.Format]
	sides, bipartite := graphs.Bipartition(f.Graph)
	switch {
	case !bipartite || f.Loops > 0:
		return nil, chain.Undefinedf("the graph has an odd cycle or a loop, so it has no two sides%s", advice)
	case !graphs.Connected(f.Graph) || !slices.Contains(sides, 1):
		return nil, chain.Undefinedf("the graph is not connected, so its two sides are in doubt%s", advice)
	case f.Format != "":
		first := f.Graph.Labels.At(0)
		b.Notes = append(b.Notes, "the file declares no sides, so the rows are the side of vertex "+first+advice)
	}
	return sides, nil
}
