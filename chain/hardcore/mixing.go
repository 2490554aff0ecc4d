package hardcore

import (
	"fmt"
	"math"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// The theorems here are about a model. Every chain on it that can insert and delete at each site
// simulates the others' moves in a few of its own, so by comparison they hold for all the rules.

// Mixing implements [chain.Mixer].
func (c *Local) Mixing() chain.Mixing {
	mixing := c.theorem()
	mixing.Rate = c.couplingRate()
	return mixing
}

// Mixing implements [chain.Mixer].
func (c *Block) Mixing() chain.Mixing { return c.theorem() }

// couplingRate is [chain.Mixing.Rate].
//
// Let X be Y with one more site v, and let both choose the same site. At v, they meet if
// just one of X's deletion and Y's insertion happens. At a rival of v, either Y may
// insert, which adds at most 1 to the distance, or Y may slide and X not, which adds 2.
// Elsewhere they move alike.
func (c *Local) couplingRate() float64 {
	if _, limited := c.model.(*nearPerfect); limited {
		return 0 // the argument needs every deletion to be possible
	}
	sites, _ := c.Sites()
	insert := c.rule.insert.Chance()
	either := insert + c.rule.delete.Chance()
	meet := min(either, 2-either)
	part := float64(c.rivals()) * max(insert, 2*c.rule.slide.Chance())
	return (meet - part) / float64(max(1, sites))
}

// ifModerate returns a theorem whose bound is polynomial in the graph and in λ. That is rapid
// mixing only if λ is not huge: as it grows, the largest states become a phase of their own.
func (g *gas) ifModerate(theorem string) chain.Mixing {
	most := max(1000, g.graph.N)
	if fugacity, _ := g.fugacity.Float64(); fugacity > float64(most) {
		return chain.Mixing{Doubt: fmt.Sprintf(
			"the bound on the mixing time grows with the fugacity, which is above %d", most)}
	}
	return chain.Mixing{Theorem: theorem}
}

func (m *matchings) theorem() chain.Mixing {
	return m.ifModerate("Jerrum and Sinclair 1989, for the matchings of any graph")
}

func (m *independentSets) theorem() chain.Mixing {
	degree := m.graph.MaxDegree()
	fugacity, _ := m.fugacity.Float64()
	const rounding = 1e-9
	threshold := uniqueness(degree)
	if degree > 2 && fugacity < threshold*(1-rounding) {
		return chain.Mixing{Theorem: fmt.Sprintf(
			"Anari, Liu and Oveis Gharan 2020, for a fugacity below %.4g, the uniqueness threshold of degree %d",
			threshold, degree)}
	}
	if _, found := graphs.Claw(m.graph); !found {
		return m.ifModerate("Matthews 2008, Theorem 5.5, for a graph with no claw")
	}
	return chain.Mixing{Doubt: fmt.Sprintf(
		"the graph has a claw, and the fugacity is not below %.4g, the uniqueness threshold of degree %d",
		threshold, degree)}
}

// uniqueness returns (Δ−1)^(Δ−1)/(Δ−2)^Δ for Δ > 2: the fugacity above which the infinite tree of
// that degree has two phases.
func uniqueness(degree int) float64 {
	d := float64(degree)
	return math.Exp((d-1)*math.Log1p(1/(d-2))) / (d - 2)
}
