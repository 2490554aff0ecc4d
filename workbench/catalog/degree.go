package catalog

import (
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/degree"
	"github.com/oddwalk/oddwalk/format"
)

var (
	degreesParam    = Param{Name: "degrees", Value: "LIST", Usage: "the degrees, such as 3,3,2,2 or 3^6"}
	outDegreesParam = Param{Name: "out-degrees", Value: "LIST", Usage: "the out-degrees, such as 2,1,1,1 or 2,1^3"}
	inDegreesParam  = Param{
		Name: "in-degrees", Value: "LIST", Usage: "the in-degrees, of the same vertices in the same order",
	}
	oneModeParam   = Param{Name: "one-mode", Usage: "forget the two sides that the graph's file declares"}
	trianglesParam = Param{Name: "triangles", Usage: "also reverse directed triangles, which connects the states"}
)

var switchChain = Kind{
	Name:    "switch",
	Summary: "graphs with given degrees, by switching two edges",
	Rule: `The states are the simple labelled graphs with the given degrees, all alike. Choose an
unordered pair of edges with no common end, and then one of the 3 pairings of their
ends. Take it unless that would repeat an edge. Give --degrees, or a --graph, which has
the degrees and is the sampler's start. A degree may be 0. Switches do not keep the two
sides of a bipartite graph, so a file that declares them needs --one-mode.`,
	Source:      "Greenhill 2013, §2.1",
	Example:     "--degrees 3,3,2,2,1,1",
	TestExample: "--graph grid:2x3 --statistic triangles --alternative less",
	params:      slices.Concat([]Param{degreesParam, oneModeParam}, graphParams),
	build: func(b *builder) (chain.Chain, error) {
		s, err := b.sequence()
		if err != nil {
			return nil, err
		}
		b.Degrees = s.Degrees
		return degree.Switch(s)
	},
}

func (b *builder) sequence() (s degree.Sequence, err error) {
	observed, err := b.fromFile(graphParam, degreesParam)
	if err != nil {
		return s, err
	}
	if !observed && b.has(oneModeParam) {
		return s, flagErrorf("--%s goes with --%s", oneModeParam.Name, graphParam.Name)
	}
	if !observed {
		s.Degrees, err = b.counts(degreesParam)
		return s, err
	}
	f, err := b.graphFile(format.GraphOptions{})
	if err != nil {
		return s, err
	}
	if f.Sides != nil && !b.has(oneModeParam) {
		return s, fmt.Errorf("the file declares two sides, which switch would mix: to keep them, run curveball, "+
			"bipartite-switch or edge-switch on it; to forget them, give --%s", oneModeParam.Name)
	}
	b.Graph = f.Graph
	return degree.Of(b.Graph), nil
}

var directedSwitch = Kind{
	Name:    "directed-switch",
	Summary: "digraphs with given degrees, by switching two arcs",
	Rule: `The states are the digraphs with the given degrees, all alike; they have no loops, but may
have an arc each way. Choose an unordered pair of arcs a→b and c→d. Make them a→d and
c→b if the four ends differ and those are absent. That need not connect the states. With
--triangles it does: a quarter of the steps choose an arc a→b and then an arc b→c instead,
and reverse the triangle abc if c→a is present and no reversed arc is. Give --out-degrees
and --in-degrees, or a directed --graph, which has them and is the sampler's start.`,
	Source:      "Greenhill 2011, which is reference 8 of Greenhill 2013",
	Example:     "--out-degrees 2,1,1,1 --in-degrees 1,1,1,2",
	TestExample: "--graph path:5 --statistic assortativity",
	params:      slices.Concat([]Param{outDegreesParam, inDegreesParam, trianglesParam}, graphParams),
	build: func(b *builder) (chain.Chain, error) {
		s, err := b.directedSequence()
		if err != nil {
			return nil, err
		}
		b.Rows, b.Cols = s.Out, s.In
		return degree.DirectedSwitch(s, b.has(trianglesParam))
	},
}

func (b *builder) directedSequence() (s degree.DirectedSequence, err error) {
	observed, err := b.fromFile(graphParam, outDegreesParam, inDegreesParam)
	if err != nil {
		return s, err
	}
	if !observed {
		err = b.margins(outDegreesParam, inDegreesParam)
		return degree.DirectedSequence{Out: b.Rows, In: b.Cols}, err
	}
	g, err := b.digraph()
	if err != nil {
		return s, err
	}
	arcs := make(chain.State, len(g.Arcs))
	for i, arc := range g.Arcs {
		arcs[i] = chain.Entry{Cell: int(arc.U)*g.N + int(arc.V), Value: 1}
	}
	s = degree.OfArcs(g.N, arcs)
	s.Labels = g.Labels
	return s, nil
}
