package degree

import (
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A Sequence gives the degrees of a graph.
type Sequence struct {
	Degrees []int
	Labels  []string    // of the vertices; if nil, they are numbered from 0
	Start   chain.State // a graph with these degrees, as [space.Pairs] holds it, or nil
}

// Of returns the degrees of g, which is the start. Its vertices are taken in order of ID.
func Of(g graph.Undirected) Sequence {
	own := graphs.From(g)
	s := Sequence{make([]int, own.N), own.Labels, make(chain.State, len(own.Edges))}
	for v := range own.N {
		s.Degrees[v] = own.Degree(v)
	}
	for i, e := range own.Edges {
		s.Start[i] = chain.Entry{Cell: int(e.U)*own.N + int(e.V), Value: 1}
	}
	return s
}

// A DirectedSequence gives the degrees of a digraph.
type DirectedSequence struct {
	Out, In []int
	Labels  []string    // of the vertices; if nil, they are numbered from 0
	Start   chain.State // a digraph with these degrees, as [space.Pairs] holds it, or nil
}

// OfArcs returns the degrees of the digraph on n vertices that has an arc from u to v
// if cell u·n+v holds 1. That digraph is the start.
func OfArcs(n int, arcs chain.State) DirectedSequence {
	out, in := margins.Of(n, n, arcs)
	return DirectedSequence{Out: out, In: in, Start: arcs}
}

type model = margins.Model

// Chain is a chain on the graphs or digraphs with given degrees.
type Chain struct {
	*model
	space      *space.Pairs
	rows, cols int
	triangles  bool // the rule reverses directed triangles
	filterable bool // most pairs of edges have no common end, so a [filtered] chain is quicker
	newWalker  func() chain.Walker
}

func newChain(spec margins.Spec) (*Chain, error) {
	spec.ColNames = spec.RowNames
	states, err := margins.New(spec)
	if err != nil {
		return nil, err
	}
	pairs := space.NewPairs(len(spec.Rows), spec.RowNames, spec.Shape == margins.Digraph)
	return &Chain{model: states, space: pairs}, nil
}

// Space implements [chain.Chain].
func (c *Chain) Space() chain.Space { return c.space }

// Sites implements [chain.Chain].
func (c *Chain) Sites() (rows, cols int) { return c.rows, c.cols }

// NewWalker implements [chain.Chain].
func (c *Chain) NewWalker() chain.Walker { return c.newWalker() }
