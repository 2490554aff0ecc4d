package catalog

import (
	"math/big"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
)

var (
	fugacity = Param{
		Name: "fugacity", Aliases: []string{"lambda"}, Value: "λ", Number: true, Default: "1",
		Usage: "a state weighs λ^size",
	}
	slide = Param{
		Name: "slide", Value: "P", Number: true, Usage: "the probability of a slide (default: λ/(2(λΔ+1)))",
	}

	gasParams = slices.Concat(graphParams, []Param{fugacity})
)

// onGas builds a chain from --graph and --fugacity.
func onGas(construct func(graph.Undirected, *big.Rat) (*hardcore.Local, error)) func(*builder) (chain.Chain, error) {
	return func(b *builder) (chain.Chain, error) {
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		return construct(g, b.number(fugacity))
	}
}

var jerrumSinclair = Kind{
	Name:    "jerrum-sinclair",
	Summary: "matchings, by Metropolis insertions, deletions and slides",
	Rule: `The states are the matchings of the graph, with weight λ^size. Choose an edge.
If it is held, delete it with probability min(1,1/λ). If both ends are free, insert it
with probability min(1,λ). If just one held edge blocks it, slide that edge onto it.`,
	Source:  "Matthews 2008, Definition 2.25",
	Example: "--graph grid:2x3",
	params:  gasParams,
	build:   onGas(hardcore.JerrumSinclair),
}

var insertDeleteSlide = Kind{
	Name:    "insert-delete-slide",
	Summary: "matchings, by heat-bath updates and rare slides",
	Rule: `The states are the matchings of the graph, with weight λ^size. Choose an edge.
If it is held, delete it with probability 1/(1+λ). If both ends are free, insert it with
probability λ/(1+λ). If just one held edge blocks it, slide that edge onto it with
probability --slide.`,
	Source:  "Matthews 2008, Definition 4.3",
	Example: "--graph complete:4",
	params:  slices.Concat(gasParams, []Param{slide}),
	build: func(b *builder) (chain.Chain, error) {
		return onGas(func(g graph.Undirected, fugacity *big.Rat) (*hardcore.Local, error) {
			return hardcore.InsertDeleteSlide(g, fugacity, b.number(slide))
		})(b)
	},
}

var broder = Kind{
	Name:    "broder",
	Summary: "perfect and near-perfect matchings, uniformly",
	Rule: `The states are the matchings that are perfect or have two holes, all alike. Choose an
edge. Delete it if it is held by a perfect matching. Insert it if it joins the holes.
If just one end is a hole, slide the edge that holds the other end onto it.`,
	Source:  "Greenhill 2013, §2.2",
	Example: "--graph cycle:6",
	params:  slices.Concat(graphParams, []Param{perfectOnly}),
	build: func(b *builder) (chain.Chain, error) {
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		if b.has(perfectOnly) {
			return hardcore.BroderPerfect(g)
		}
		return hardcore.Broder(g)
	},
}

var perfectOnly = Param{Name: "perfect", Usage: "in sample and count, take the perfect matchings alone"}

// HasMatrix reports whether the outcomes of a step can be listed. If not, the instance can only be
// sampled and counted, and flag names the parameter that makes it so.
func (s Spec) HasMatrix() (flag string, ok bool) {
	_, given := s.Flags[perfectOnly.Name]
	return perfectOnly.Name, !given
}

var insertDelete = Kind{
	Name:    "insert-delete",
	Summary: "independent sets, by heat-bath updates",
	Rule: `The states are the independent sets of the graph, with weight λ^size. Choose a vertex.
If it is held, delete it with probability 1/(1+λ). If no neighbour is held, insert it
with probability λ/(1+λ).`,
	Source:  "Matthews 2008, Definition 2.10",
	Example: "--graph cycle:6",
	params:  gasParams,
	build:   onGas(hardcore.InsertDelete),
}

var dyerGreenhill = Kind{
	Name:    "dyer-greenhill",
	Summary: "independent sets, by heat-bath updates and drags",
	Rule: `The states are the independent sets of the graph, with weight λ^size. Choose a vertex.
If it is held, delete it with probability 1/(1+λ). If no neighbour is held, insert it
with probability λ/(1+λ). If just one is, drag that one onto it with probability λ/(4(1+λ)).`,
	Source:  "Matthews 2008, Definition 3.4",
	Example: "--graph cycle:5 --fugacity 3",
	params:  gasParams,
	build:   onGas(hardcore.DyerGreenhill),
}

var clawFree = Kind{
	Name:    "claw-free",
	Summary: "independent sets, by Metropolis insertions, deletions and drags",
	Rule: `The states are the independent sets of the graph, with weight λ^size. Choose a vertex.
If it is held, delete it with probability min(1,1/λ). If no neighbour is held, insert it
with probability min(1,λ). If just one is, drag that one onto it. The chain runs on any
graph, but its theorems need one with no claw.`,
	Source:  "Matthews 2008, Definition 5.3",
	Example: "--graph cycle:6 --fugacity 2",
	params:  gasParams,
	build:   onGas(hardcore.ClawFree),
}

var jsv = Kind{
	Name:    "jsv",
	Summary: "perfect and near-perfect matchings, with every pair of holes equally likely",
	Rule: `The states are those of broder, on a bipartite graph. A perfect matching weighs 1, and one
with holes u,v weighs #perfect / #(those with holes u,v). From a perfect matching propose to
drop one of its edges. Otherwise choose a vertex: if it is a hole, propose to join the holes;
if it is adjacent to a hole, propose to rematch it to that hole. Accept by Metropolis.
The weights are counted exactly, so the graph must have at most 1,000 vertices and be narrow:
about as far as bipartite:14x14 or grid:12x12.`,
	Source:  "Jerrum, Sinclair and Vigoda; Matthews 2008, §4.1 and chapter 6",
	Example: "--graph cycle:6",
	params:  graphParams,
	build: func(b *builder) (chain.Chain, error) {
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		return hardcore.JSV(b.ctx, g)
	},
}
