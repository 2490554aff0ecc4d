package explicit

import (
	"fmt"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Connected implements [chain.Connector].
func (w *RandomWalk) Connected() (chain.Chain, string, error) {
	if _, count := graphs.Components(w.graph); count > 1 {
		return nil, "", fmt.Errorf("the graph has %d components", count)
	}
	return w, "", nil
}

// DetailedBalance implements [chain.Balanced].
func (*RandomWalk) DetailedBalance() {}

// Hints implements [chain.Hinter].
func (w *RandomWalk) Hints() chain.Hints { return chain.Hints{Observables: w.observables} }

// observables returns the distances from the first vertex, from
// the one farthest from it, and from a few others.
func (w *RandomWalk) observables() []chain.Observable {
	var all []chain.Observable
	for _, v := range []int{0, w.farthest(0), w.len() / 3, w.len() - 1} {
		distance := graphs.Distances(w.graph, v)
		all = append(all, chain.Observable{
			Name: "distance from vertex " + w.graph.Labels.At(v), Of: func(s chain.State) float64 { return float64(distance[s.At(0)]) },
		})
	}
	return all
}
