package hardcore

import (
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxSlideBits bounds the denominator of a slide's cost, so that distances fit a word.
const maxSlideBits = 40

// SlideMetric implements [chain.Sliding] (Matthews 2008, Theorem 4.5). An insertion or
// a deletion costs 1, and a slide 1+min(x,1), with x = (1+λ)/(λ(Δ−1)).
func (c *Local) SlideMetric() (chain.Metric, error) {
	m, ok := c.model.(*matchings)
	if !ok {
		return chain.Metric{}, errors.New("the states are not all the matchings of a graph")
	}
	x := one()
	if degree := m.graph.MaxDegree(); degree > 1 {
		x.Add(x, new(big.Rat).Inv(m.fugacity))
		x.Quo(x, big.NewRat(int64(degree-1), 1))
	}
	if x.Cmp(one()) > 0 {
		x = one()
	}
	if x.Denom().BitLen() > maxSlideBits {
		return chain.Metric{}, work.Limitf("a slide would cost a fraction whose denominator is over 2^%d; "+
			"use a fugacity with fewer digits", maxSlideBits)
	}
	unit := x.Denom().Int64()
	saving := unit - x.Num().Int64() // of a slide over a deletion and an insertion
	return chain.Metric{Unit: unit, Path: c.rule.slides(), Distance: func(a, b chain.State) int64 {
		differing, slides := countSlides(m.graph.Edges, a, b)
		return int64(differing)*unit - int64(slides)*saving
	}}, nil
}

// countSlides returns the size of the difference of two matchings, and the most slides
// by which one becomes the other: half the edges of each path, rounded down, and one
// less than half those of each cycle.
func countSlides(edges []graphs.Edge, a, b chain.State) (differing, slides int) {
	var room [32]graphs.Edge
	rest := room[:0]
	for _, sides := range [2][2]chain.State{{a, b}, {b, a}} {
		for _, e := range sides[0] {
			if !slices.Contains(sides[1], e) {
				rest = append(rest, edges[e.Cell])
			}
		}
	}
	differing = len(rest)
	for len(rest) > 0 {
		ends := [2]int32{rest[0].U, rest[0].V}
		length := 1
		rest = rest[1:]
		for side := range ends {
			for i := 0; i < len(rest); i++ {
				if e := rest[i]; e.U == ends[side] || e.V == ends[side] {
					ends[side] ^= e.U ^ e.V // the other end of e
					rest[i] = rest[0]
					rest = rest[1:]
					length++
					i = -1 // look again from the start, for the new end
				}
			}
		}
		slides += length / 2
		if ends[0] == ends[1] {
			slides--
		}
	}
	return differing, slides
}
