package script

import (
	"errors"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// ErrNoGraph matches the error of a script that reads its graph when [Inputs] has none.
var ErrNoGraph = errors.New("this script needs a graph, and was given none")

// missingGraph stands for the graph when none was given.
type missingGraph struct{ starlark.NoneType }

func (missingGraph) AttrNames() []string                 { return nil }
func (missingGraph) Attr(string) (starlark.Value, error) { return nil, ErrNoGraph }

// graphValue returns what a script knows as graph.
func graphValue(given graph.Undirected) starlark.Value {
	if given == nil {
		return missingGraph{}
	}
	g := graphs.From(given)
	edges := make(starlark.Tuple, len(g.Edges))
	for i, e := range g.Edges {
		edges[i] = vertexTuple(e.U, e.V)
	}
	neighbours := make(starlark.Tuple, g.N)
	labels := make(starlark.Tuple, g.N)
	for v := range g.N {
		neighbours[v] = vertexTuple(g.Neighbours(v)...)
		labels[v] = starlark.String(g.Labels.At(v))
	}
	return starlarkstruct.FromStringDict(starlark.String("graph"), starlark.StringDict{
		"n": starlark.MakeInt(g.N), "edges": edges, "neighbours": neighbours, "labels": labels,
	})
}

func vertexTuple(vertices ...int32) starlark.Tuple {
	tuple := make(starlark.Tuple, len(vertices))
	for i, v := range vertices {
		tuple[i] = starlark.MakeInt(int(v))
	}
	return tuple
}
