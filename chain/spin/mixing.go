package spin

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Mixing implements [chain.Mixer].
//
// For the rate, two colourings that differ at one vertex meet if it is chosen. At each of its
// neighbours their laws are at most 1/(q−Δ) apart, and paths between proper colourings may pass
// through improper ones.
func (c *Colouring) Mixing() chain.Mixing {
	q, degree := c.colours, c.graph.MaxDegree()
	mixing := chain.Mixing{Rate: float64(q-2*degree) / float64(max(1, q-degree)) / float64(max(1, c.graph.N))}
	switch {
	case q < degree+2:
	case 6*q > 11*degree:
		mixing.Theorem = "Vigoda 2000, for more than 11Δ/6 colours"
	case degree == 3:
		mixing.Theorem = "Bubley, Dyer, Greenhill and Jerrum 1999, for 5 colours and degrees of at most 3"
	case q == 7 && degree == 4 && len(c.graph.Edges) == 2*c.graph.N && !hasTriangle(c.graph):
		mixing.Theorem = "Bubley, Dyer, Greenhill and Jerrum 1999, for 7 colours and a 4-regular graph with no triangle"
	case eigenvaluesBelow(c.graph, q-degree):
		mixing.Theorem = "Hayes 2006, for more colours than Δ plus the largest eigenvalue of the graph"
	}
	if mixing.Theorem == "" {
		enough := max(degree+2, 11*degree/6+1)
		mixing.Doubt = fmt.Sprintf("%d colours are few for degree %d, for which %d are enough", q, degree, enough)
	}
	return mixing
}

// hasTriangle is for a graph of small degree.
func hasTriangle(g *graphs.Graph) bool {
	return slices.ContainsFunc(g.Edges, func(e graphs.Edge) bool {
		return slices.ContainsFunc(g.Neighbours(int(e.U)), func(w int32) bool {
			return slices.Contains(g.Neighbours(int(e.V)), w)
		})
	})
}

// eigenvaluesBelow reports whether those of the adjacency matrix A are surely below the bound.
// The square of the largest is at most the largest row sum of A².
func eigenvaluesBelow(g *graphs.Graph, bound int) bool {
	for v := range g.N {
		walks := 0
		for _, u := range g.Neighbours(v) {
			walks += g.Degree(int(u))
		}
		if walks >= bound*bound {
			return false
		}
	}
	return true
}

// Mixing implements [chain.Mixer].
//
// For the rate, turning one neighbour over multiplies the odds of a spin by B², which moves its
// probability by at most |B−1|/(B+1).
func (c *Ising) Mixing() chain.Mixing {
	r, _ := c.odds.Float64()
	degree := c.graph.MaxDegree()
	mixing := chain.Mixing{Rate: (1 - float64(degree)*(1-r)/(1+r)) / float64(max(1, c.graph.N))}
	// The tree of degree Δ has one phase just if (Δ−2)/Δ < B < Δ/(Δ−2). A graph of degree 2 or less
	// always has, but its mixing time grows with B, so it is held to the region of degree 3.
	degree = max(3, degree)
	region := fmt.Sprintf("between %d/%d and %d/%d, the uniqueness region of degree %d",
		degree-2, degree, degree, degree-2, degree)
	switch {
	case c.odds.Cmp(big.NewRat(int64(degree-2), int64(degree))) <= 0:
		mixing.Doubt = "the interaction is not " + region
	case c.repels:
		mixing.Theorem = "Chen, Liu and Vigoda 2020, for an interaction " + region
	default:
		mixing.Theorem = "Mossel and Sly 2013, for an interaction " + region
	}
	return mixing
}
