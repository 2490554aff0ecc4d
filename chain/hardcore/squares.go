package hardcore

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// squares are the blocks of a torus. Block v has vertex v at its top left corner.
type squares struct {
	*matchings
	rows, cols, side int
}

// MatchingBlock returns the chain on the matchings of the rows×cols torus that
// redraws a square of side×side vertices (Matthews 2008, §4.2). An edge is inside the
// square if both its ends are, so a square as wide as the torus wraps round it, and
// one of side 1 never moves. Sides up to 15 are within the limit, or 8 if they wrap both ways.
func MatchingBlock(ctx context.Context, rows, cols, side int, fugacity *big.Rat) (*Block, error) {
	if err := checkFugacity(fugacity); err != nil {
		return nil, err
	}
	if side < 1 || side > min(rows, cols) {
		return nil, fmt.Errorf("the side of a block on a %d×%d torus must be from 1 to %d, not %d",
			rows, cols, min(rows, cols), side)
	}
	s := &squares{newMatchings(fixtures.Torus(rows, cols), fugacity), rows, cols, side}
	members := s.vertices(0)
	inside := graphs.Induced(s.graph, members)
	d, err := frontier.Matchings(inside).Diagram(ctx, maxBlockNodes)
	if errors.Is(err, work.ErrLimit) {
		err = work.Limitf("a block of side %d is too large to redraw exactly: %v", side, err)
	}
	if err != nil {
		return nil, err
	}
	c := &Block{model: s.matchings, fugacity: fugacity, rim: s.rim, symmetries: s.motions, newHeld: func() held {
		m := newMatching(s.graph)
		return &m
	}}
	index := newPatternIndex()
	sites := make([]int32, len(d.Sites))
	for block := range s.graph.N {
		// Away from the first and last rows, each row numbers its edges like the one above.
		if row := block / cols; row >= 2 && row+side < rows {
			above := c.places[block-cols]
			c.places = append(c.places, place{above.pattern, above.base + int32(len(s.graph.Edges)/rows)})
			continue
		}
		for i, site := range d.Sites {
			e := inside.Edges[site]
			u, v := s.shift(int(members[e.U]), block), s.shift(int(members[e.V]), block)
			sites[i] = int32(s.graph.EdgeNumber(u, v))
		}
		index.add(c, d, sites)
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// shift returns where v goes when vertex 0 goes to the vertex by.
func (s *squares) shift(v, by int) int {
	return (v/s.cols+by/s.cols)%s.rows*s.cols + (v+by)%s.cols
}

// vertices returns those of a block, row by row.
func (s *squares) vertices(block int) []int32 {
	vertices := make([]int32, s.side*s.side)
	for i := range vertices {
		vertices[i] = int32(s.shift(i/s.side*s.cols+i%s.side, block))
	}
	return vertices
}

// rim returns the edges that have one end in a block.
func (s *squares) rim(block int) []int {
	var rim []int
	vertices := s.vertices(block)
	for _, v := range vertices {
		for i, u := range s.graph.Neighbours(int(v)) {
			if !slices.Contains(vertices, u) {
				rim = append(rim, int(s.graph.Incident(int(v))[i]))
			}
		}
	}
	return rim
}

// motions returns the torus's shifts and reflections. The 4×4 torus has other
// automorphisms, but they break up the squares.
func (s *squares) motions(context.Context) []chain.Symmetry {
	motions := []func(v int) int{
		func(v int) int { return s.shift(v, 1%s.cols) },
		func(v int) int { return s.shift(v, s.cols) },
		func(v int) int { return v + s.cols - 1 - 2*(v%s.cols) },
		func(v int) int { return s.graph.N - 1 - v },
	}
	if s.rows == s.cols {
		motions = append(motions, func(v int) int { return v%s.cols*s.cols + v/s.cols })
	}
	var all []chain.Symmetry
	for _, move := range motions {
		all = append(all, chain.PermuteCells(func(site int) int {
			u, v := s.space.Ends(site)
			return s.graph.EdgeNumber(move(u), move(v))
		}))
	}
	return all
}
