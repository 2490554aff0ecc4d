package workbench

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// Parameter returns a numeric parameter of the instance, or null.
func (a *Analysis) Parameter(name string) quantity.Quantity {
	if r := a.Numbers[name]; r != nil {
		return quantity.Rat(r)
	}
	return quantity.Null("the instance has no " + name)
}

// facts are the quantities of the instance itself, which need no matrix.
func facts() []Definition {
	list := []Definition{
		fact("n", "the number of vertices, rows or items", size),
		fact("m", "the number of edges or arcs, of allowed positions, or a table's total", edges),
		fact("max_degree", "Δ, the largest degree", ofDegrees(slices.Max)),
		fact("min_degree", "the smallest degree", ofDegrees(slices.Min)),
		fact("rows", "the number of a table's rows", rowCount),
		fact("cols", "the number of a table's columns", columnCount),
		ofGraph("connected", "whether the graph is connected", graphs.Connected),
		ofGraph("bipartite", "whether the graph is bipartite", isBipartite),
		ofGraph("claw_free", "whether the graph has no claw", isClawFree),
		ofGraph("has_four_cycle", "whether the graph has a cycle of length 4", graphs.HasFourCycle),
	}
	for _, shape := range catalog.Shapes() {
		list = append(list, ofShape(shape))
	}
	list = append(list, epsilonQuantity)
	for _, kind := range catalog.Kinds() {
		for _, p := range kind.Params() {
			if p.Number && !slices.ContainsFunc(list, func(d Definition) bool { return d.Name == p.Name }) {
				list = append(list, ofParameter(p.Name))
			}
		}
	}
	return list
}

var epsilonQuantity = Definition{
	Name: "epsilon", Meaning: "ε, at which mixing times are taken", UsesEpsilon: true,
	compute: func(_ context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
		return quantity.Rat(a.Epsilon), nil
	},
}

// ofParameter defines the value of a chain's numeric parameter.
func ofParameter(name string) Definition {
	return Definition{
		Name: name, Meaning: "the value of --" + name,
		compute: func(_ context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
			return a.Parameter(name), nil
		},
	}
}

func rowCount(in *catalog.Instance) (int, bool)    { return len(in.Rows), in.Rows != nil }
func columnCount(in *catalog.Instance) (int, bool) { return len(in.Cols), in.Cols != nil }

func isBipartite(g *graphs.Graph) bool {
	_, ok := graphs.Bipartition(g)
	return ok
}

func isClawFree(g *graphs.Graph) bool {
	_, found := graphs.Claw(g)
	return !found
}

// fact defines a whole number that some instances have. A script's parameter of
// the same name stands in for it.
func fact(name, meaning string, read func(*catalog.Instance) (int, bool)) Definition {
	compute := func(_ context.Context, a *Analysis) (quantity.Quantity, error) {
		if n, ok := read(a.Instance); ok && a.Numbers[name] == nil {
			return quantity.Int(n), nil
		}
		return a.Parameter(name), nil
	}
	return Definition{Name: name, Meaning: meaning, compute: remembered(name, compute)}
}

// condition marks a definition whose value is 1 for true and 0 for false.
func condition(d Definition) Definition {
	d.Condition = true
	return d
}

func ofGraph(name, meaning string, test func(*graphs.Graph) bool) Definition {
	return condition(fact(name, meaning, func(in *catalog.Instance) (int, bool) {
		return ints.Indicator(in.Graph != nil && test(in.Graph)), in.Graph != nil
	}))
}

func ofShape(shape catalog.Shape) Definition {
	return condition(fact(shape.Name, shape.Meaning, func(in *catalog.Instance) (int, bool) {
		return ints.Indicator(in.Restrictions != nil && shape.Holds(in.Restrictions)), in.Restrictions != nil
	}))
}

func size(in *catalog.Instance) (int, bool) {
	switch {
	case in.Restrictions != nil:
		return in.Restrictions.Len(), true
	case in.Graph != nil:
		return in.Graph.N, true
	}
	n := max(len(in.Degrees), len(in.Rows), len(in.Weights))
	return n, n > 0
}

func edges(in *catalog.Instance) (int, bool) {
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

func ofDegrees(pick func([]int) int) func(*catalog.Instance) (int, bool) {
	return func(in *catalog.Instance) (int, bool) {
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
