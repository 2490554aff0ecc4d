package catalog

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/format"
)

var (
	undirectedParam = Param{Name: "undirected", Usage: "drop the directions of a file that declares them"}
	followParam     = Param{Name: "directed", Usage: "take the edges of a file that declares no directions as arcs"}
)

var walk = Kind{
	Name:    "walk",
	Summary: "the random walk on a graph",
	Rule: `The states are the vertices. Move to a neighbour: uniformly, or in proportion to the
edges' weights if the file has any. Repeated edges add up. If the file declares directions,
follow its arcs, loops included. Otherwise loops are dropped, and a vertex weighs as much
as its edges. A vertex that the walk cannot leave is refused.`,
	Example: "--graph cycle:7",
	params:  slices.Concat(graphParams, []Param{undirectedParam, followParam}),
	build:   buildWalk,
}

func buildWalk(b *builder) (chain.Chain, error) {
	if b.has(undirectedParam) && b.has(followParam) {
		return nil, flagErrorf("give --%s or --%s, not both", followParam.Name, undirectedParam.Name)
	}
	opts := format.GraphOptions{Weights: true, FollowArcs: !b.has(undirectedParam), Directed: b.has(followParam)}
	f, err := b.graphFile(opts)
	if err != nil {
		return nil, err
	}
	if f.Arcs == nil {
		b.Graph = f.Graph
		return explicit.Walk(f.Graph)
	}
	arcs := make([][]explicit.Arc, len(f.Arcs.Rows))
	b.Rows = make([]int, len(arcs))
	b.Cols = make([]int, len(arcs))
	for u, row := range f.Arcs.Rows {
		if len(row) == 0 {
			return nil, chain.Undefinedf("no arc leaves vertex %s, so a walk cannot go on: "+
				"give it a loop, or give --%s",
				f.Arcs.RowNames.At(u), undirectedParam.Name)
		}
		b.Rows[u] = len(row)
		for _, c := range row {
			arcs[u] = append(arcs[u], explicit.Arc{To: int(c.Col), Weight: c.Value})
			b.Cols[c.Col]++
		}
	}
	return explicit.DirectedWalk(arcs, f.Arcs.RowNames)
}
