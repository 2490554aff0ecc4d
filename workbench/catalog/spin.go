package catalog

import (
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/spin"
)

var (
	coloursParam = Param{
		Name: "colours", Aliases: []string{"colors"}, Value: "Q", Number: true, Usage: "the number of colours",
	}
	interactionParam = Param{
		Name: "interaction", Value: "B", Number: true,
		Usage: "a state weighs B^(edges whose ends agree); any positive number",
	}
)

var colouring = Kind{
	Name:    "colouring",
	Aliases: []string{"coloring"},
	Summary: "proper colourings, by heat-bath updates",
	Rule: `The states are the proper colourings of the graph, all alike, with the colours spelt from 0.
Choose a vertex, and then a colour that no neighbour has, which may be its own. The moves
connect the states if there are at least Δ+2 colours. With Δ or fewer, the search for a
first colouring may end at a limit.`,
	Source:  "Matthews 2008, Definition 3.5",
	Example: "--graph cycle:4 --colours 4",
	params:  slices.Concat(graphParams, []Param{coloursParam}),
	build: func(b *builder) (chain.Chain, error) {
		colours, err := b.integer(coloursParam)
		if err != nil {
			return nil, err
		}
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		return spin.NewColouring(b.ctx, g, colours)
	},
}

var ising = Kind{
	Name:    "ising",
	Summary: "the Ising model, by heat-bath updates",
	Rule: `A state gives each vertex the spin + or -, and weighs B^(edges whose ends agree), so that
B = exp(2β) at inverse temperature β, and B < 1 is the antiferromagnet. Choose a vertex,
and redraw its spin from the stationary law, given its neighbours.`,
	Source:  "Matthews 2008, §2.3.3",
	Example: "--graph cycle:4 --interaction 2",
	params:  slices.Concat(graphParams, []Param{interactionParam}),
	build: func(b *builder) (chain.Chain, error) {
		if _, err := b.text(interactionParam); err != nil {
			return nil, err
		}
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		return spin.NewIsing(g, b.number(interactionParam))
	},
}
