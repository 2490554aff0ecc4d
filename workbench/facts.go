package workbench

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// facts are the quantities of the instance itself, which need no matrix.
func facts() []Definition {
	var list []Definition
	for _, size := range catalog.Sizes() {
		list = append(list, fact(size.Name, size.Meaning, size.Of))
	}
	list = append(list,
		girthQuantity,
		ofGraph("forest", "whether the graph has no cycle", func(g *graphs.Graph) bool { return graphs.Girth(g) == 0 }),
		ofGraph("connected", "whether the graph is connected", graphs.Connected),
		ofGraph("bipartite", "whether the graph is bipartite", isBipartite),
		ofGraph("claw_free", "whether the graph has no claw", isClawFree),
		ofGraph("has_four_cycle", "whether the graph has a cycle of length 4", graphs.HasFourCycle),
		chordalBipartiteQuantity,
	)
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
	for i := range list {
		list[i].ofInstance = true
		list[i].ofSupport = true // a rounded parameter marks itself
	}
	return list
}

var girthQuantity = Definition{
	Name: "girth", Meaning: "the length of the graph's shortest cycle",
	compute: remembered("girth", func(_ context.Context, a *Analysis) (quantity.Quantity, error) {
		if a.Graph == nil {
			return a.Parameter("girth"), nil
		}
		if girth := graphs.Girth(a.Graph); girth > 0 {
			return quantity.Int(girth), nil
		}
		return quantity.Null("a forest has no girth; a condition can allow for that, as in forest or girth >= 5"), nil
	}),
}

var chordalBipartiteQuantity = condition(fact("chordal_bipartite",
	"whether the graph, or that of the allowed positions, is bipartite with no induced cycle longer than 4",
	func(in *catalog.Instance) (int, bool) {
		g := in.Graph
		if in.Restrictions != nil {
			g = in.PositionGraph()
		}
		return ints.Indicator(g != nil && graphs.ChordalBipartite(g)), g != nil
	}))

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
