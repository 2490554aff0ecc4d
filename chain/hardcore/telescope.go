package hardcore

import (
	"context"
	"math"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/ladder"
)

// Telescope implements [chain.Telescoper].
func (m *matchings) Telescope(context.Context) (*chain.Telescope, error) {
	at := func(g gas) model { return &matchings{g, m.space} }
	return m.telescope(len(m.graph.Edges), m.graph.N/2, at, func(w chain.Walker) (size, free int) {
		held := w.(*matchingWalker)
		for _, e := range held.edges {
			free += int(uint32(held.cover[e.U]&held.cover[e.V]) >> 31) // only unblocked is negative
		}
		return held.size, free
	})
}

// Telescope implements [chain.Telescoper].
func (m *independentSets) Telescope(context.Context) (*chain.Telescope, error) {
	at := func(g gas) model { return &independentSets{g, m.space} }
	return m.telescope(m.graph.N, m.graph.N, at, func(w chain.Walker) (size, free int) {
		held := w.(*independentWalker)
		for v := range held.near {
			switch held.blocker(v) {
			case v:
				size++
			case unblocked:
				free++
			}
		}
		return size, free
	})
}

// A census counts the sites that a walker holds, and those that it could add.
type census func(chain.Walker) (size, free int)

// telescope climbs through the sizes, where Matthews 2008, §2.1 climbs through subgraphs.
//
// Let wₖ be the weight of the states with k sites, so w₀ = 1. Each state of size k+1
// arises in k+1 ways from one of size k and a site that is free in it, so wₖ₊₁/wₖ is the
// mean of λ·free/(k+1) over the states of size k. These are equally likely at any
// fugacity, so the stages have lower ones, close enough that their sizes overlap.
// A reading sums over all the sites, and so varies far less than one site does.
func (g *gas) telescope(sites, largest int, at func(gas) model, count census) (*chain.Telescope, error) {
	t := &chain.Telescope{How: "from each size to the next", LogScale: ladder.Log(g.fugacity), Sum: true}
	if sites == 0 {
		return t, nil
	}
	fugacities, err := ladder.Rungs(g.fugacity, func(fugacity float64) float64 {
		return min(fugacity*float64(sites), max(2, float64(largest)/4)/math.Sqrt(max(1, fugacity)))
	})
	if err != nil {
		return nil, err
	}
	read := func(w chain.Walker) (int, float64) {
		size, free := count(w)
		return size, float64(free) / float64(size+1)
	}
	for _, fugacity := range fugacities {
		c, err := metropolis(at(gas{g.graph, fugacity, chain.Powers(fugacity)}), fugacity)
		if err != nil {
			return nil, err
		}
		t.Stages = append(t.Stages, chain.Stage{Chain: c, Read: read})
	}
	return t, nil
}
