package catalog

import (
	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
)

var walk = Kind{
	Name:    "walk",
	Summary: "the random walk on a graph",
	Rule: `The states are the vertices, each weighing as much as its edges. Move to a neighbour:
uniformly, or in proportion to the edges' weights if the file has any. Loops are
dropped, and a graph with an isolated vertex is refused.`,
	Example: "--graph cycle:7",
	params:  graphParams,
	build: func(b *builder) (chain.Chain, error) {
		g, err := b.weightedGraph()
		if err != nil {
			return nil, err
		}
		return explicit.Walk(g)
	},
}
