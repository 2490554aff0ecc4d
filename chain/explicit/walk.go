package explicit

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// RandomWalk is the chain that moves to a neighbour of its vertex.
type RandomWalk struct {
	rows
	graph       *graphs.Graph
	edgeWeights []*big.Rat // nil if there are none
	strengths   func() []*big.Rat
}

// Walk returns the random walk on g, which must have no isolated vertex. It takes
// an edge in proportion to its weight, if g has weights: those of a
// [graph.Weighted] are the exact values of its floats. The parallel edges of a
// [graph.Multigraph] add up. Loops are ignored.
func Walk(g graph.Undirected) (*RandomWalk, error) {
	own := graphs.From(g)
	if own.N == 0 {
		return nil, errors.New("the graph has no vertices")
	}
	weights, err := edgeWeights(g, own)
	if err != nil {
		return nil, err
	}
	named := space.NewNamed(own.N, own.Labels)
	named.Graph = own
	w := &RandomWalk{
		rows:  rows{space: named, offsets: make([]int, 1, own.N+1), targets: make([]int32, 0, 2*len(own.Edges))},
		graph: own, edgeWeights: weights,
	}
	w.strengths = sync.OnceValue(w.addUp)
	for v := range own.N {
		if own.Degree(v) == 0 {
			return nil, chain.Undefinedf("vertex %s is isolated, so a walk cannot leave it", own.Labels.At(v))
		}
		w.targets = append(w.targets, own.Neighbours(v)...)
		w.offsets = append(w.offsets, len(w.targets))
	}
	if slices.ContainsFunc(weights, func(weight *big.Rat) bool { return !fraction.Same(weight, weights[0]) }) {
		byArc := make([]*big.Rat, 0, len(w.targets))
		for v := range own.N {
			for _, e := range own.Incident(v) {
				byArc = append(byArc, weights[e])
			}
		}
		w.weigh(byArc, chain.NewWeights)
	}
	return w, nil
}

// addUp returns the weight of the edges at each vertex, which a sampler never needs.
func (w *RandomWalk) addUp() []*big.Rat {
	pool := fraction.NewPool()
	sums := make([]*big.Rat, w.graph.N)
	for v := range sums {
		if w.edgeWeights == nil {
			sums[v] = pool.Value(pool.Ratio(w.graph.Degree(v), 1))
			continue
		}
		var sum fraction.Sum
		for _, e := range w.graph.Incident(v) {
			sum.Add(w.edgeWeights[e])
		}
		sums[v] = pool.Value(pool.Intern(sum.Rat()))
	}
	return sums
}

// edgeWeights returns the weights of g by the edge numbers of own, or nil.
func edgeWeights(g graph.Undirected, own *graphs.Graph) ([]*big.Rat, error) {
	weighted, isWeighted := g.(graph.Weighted)
	multi, isMulti := g.(graph.Multigraph)
	if !isWeighted && !isMulti {
		return own.Weights, nil
	}
	var ids []int64
	for nodes := g.Nodes(); nodes.Next(); {
		ids = append(ids, nodes.Node().ID())
	}
	slices.Sort(ids)
	weights := make([]*big.Rat, len(own.Edges))
	for i, e := range own.Edges {
		var weight float64
		if isWeighted {
			weight, _ = weighted.Weight(ids[e.U], ids[e.V])
		} else {
			weight = float64(len(graph.LinesOf(multi.Lines(ids[e.U], ids[e.V]))))
		}
		weights[i] = new(big.Rat).SetFloat64(weight)
		if weights[i] == nil || weight <= 0 {
			return nil, fmt.Errorf("the edge between %s and %s has the weight %v, not a positive number",
				own.Labels.At(int(e.U)), own.Labels.At(int(e.V)), weight)
		}
	}
	return weights, nil
}

// Weight implements [chain.Weighted]: a vertex weighs as much as its edges.
func (w *RandomWalk) Weight(s chain.State) *big.Rat { return w.strengths()[s.At(0)] }

// Symmetries implements [chain.Symmetric] by the automorphisms that keep the weights.
func (w *RandomWalk) Symmetries(ctx context.Context) []chain.Symmetry {
	g, colours := w.coloured()
	var all []chain.Symmetry
	for _, image := range graphs.Automorphisms(ctx, g, colours) {
		all = append(all, func(s, buf chain.State) chain.State { return w.space.State(int(image[s.At(0)]), buf) })
	}
	return all
}

// coloured turns weights into colours, by putting a new vertex in the middle of
// each edge. The old vertices have colour 0, which is the code of no weight.
func (w *RandomWalk) coloured() (*graphs.Graph, []int) {
	if w.weights == nil {
		return w.graph, nil
	}
	kinds := fraction.NewPool().InternAll(w.edgeWeights)
	colours := make([]int, w.graph.N)
	var halves []graphs.Edge
	for i, e := range w.graph.Edges {
		middle := int32(len(colours))
		halves = append(halves, graphs.Edge{U: e.U, V: middle}, graphs.Edge{U: e.V, V: middle})
		colours = append(colours, int(kinds[i]))
	}
	return graphs.New(len(colours), halves), colours
}
