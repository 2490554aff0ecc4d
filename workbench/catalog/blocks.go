package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
)

var (
	torusParam  = Param{Name: graphParam.Name, Value: "torus:AxB", Usage: "the torus with A rows and B columns"}
	blockParam  = Param{Name: "block", Value: "L", Number: true, Usage: "a block is a square of L×L vertices"}
	radiusParam = Param{
		Name: "radius", Value: "R", Number: true, Usage: "a block is the ball of radius R round a vertex",
	}
)

// torus reads --graph, which must be a named torus, and returns its shape.
func (b *builder) torus() (rows, cols int, err error) {
	name, err := b.text(torusParam)
	if err != nil {
		return 0, 0, err
	}
	if !strings.HasPrefix(strings.TrimSpace(name), "torus:") {
		return 0, 0, fmt.Errorf("%s needs --graph torus:AxB, not %.80q", b.Spec.Chain, name)
	}
	g, err := b.graph()
	if err != nil {
		return 0, 0, err
	}
	if _, err := fmt.Sscanf(strings.TrimSpace(name), "torus:%d", &rows); err != nil || rows < 1 {
		return 0, 0, fmt.Errorf("%s needs a torus with at least one row, not %.80q", b.Spec.Chain, name)
	}
	return rows, g.N / rows, nil
}

var matchingBlock = Kind{
	Name:    "matching-block",
	Summary: "matchings of a torus, by redrawing square blocks",
	Rule: `The states are the matchings of the torus, with weight λ^size. Choose one of the A·B blocks
of L×L vertices. Keep each held edge that does not have both ends in it, and redraw the rest
of the block, exactly, from the stationary law. L is at most A and B. A block as wide as the
torus wraps round it, and one of side 1 never moves. Sides past 15 are refused, or past 8 if
the block is the whole torus.`,
	Source:  "Matthews 2008, §4.2",
	Example: "--graph torus:3x3 --block 2",
	params:  []Param{torusParam, blockParam, fugacity},
	build: func(b *builder) (chain.Chain, error) {
		side, err := b.integer(blockParam)
		if err != nil {
			return nil, err
		}
		rows, cols, err := b.torus()
		if err != nil {
			return nil, err
		}
		return hardcore.MatchingBlock(b.ctx, rows, cols, side, b.number(fugacity))
	},
}

var independentBlock = Kind{
	Name:    "independent-block",
	Summary: "independent sets, by redrawing balls",
	Rule: `The states are the independent sets of the graph, with weight λ^size. Choose a vertex and
take its ball. The rim is the ball's vertices with a neighbour outside it. Redraw the ball
less its rim, exactly, from the stationary law given the rim. With radius 0 only isolated
vertices move. A ball is refused if it has over 4,096 vertices to redraw or is too wide to
sum over: on the square lattice, past about radius 15.`,
	Source:  "Matthews 2008, Definition 5.8",
	Example: "--graph cycle:8 --radius 2",
	params:  slices.Concat(gasParams, []Param{radiusParam}),
	build: func(b *builder) (chain.Chain, error) {
		radius, err := b.integer(radiusParam)
		if err != nil {
			return nil, err
		}
		g, err := b.graph()
		if err != nil {
			return nil, err
		}
		return hardcore.IndependentBlock(b.ctx, g, radius, b.number(fugacity))
	},
}
