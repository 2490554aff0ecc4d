package hardcore

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The limits on balls: the interior of one, the words of memory of all the
// different ones, and the edge ends of all.
const (
	maxBallSites  = 4096
	maxBallMemory = 1 << 26
	maxBallEnds   = 1 << 30
)

// IndependentBlock returns the chain on the independent sets of g that redraws the
// ball round a vertex, less its rim (Matthews 2008, Definition 5.8). It is refused if
// an interior has over 4,096 vertices or is too wide to sum over (on the square
// lattice, past about radius 15), or if the balls are too many and various to keep.
func IndependentBlock(ctx context.Context, g graph.Undirected, radius int, fugacity *big.Rat) (*Block, error) {
	if err := checkFugacity(fugacity); err != nil {
		return nil, err
	}
	if radius < 0 {
		return nil, fmt.Errorf("the radius must be at least 0, not %d", radius)
	}
	m := newIndependentSets(g, fugacity)
	c := &Block{model: m, fugacity: fugacity, symmetries: m.Symmetries}
	c.newHeld = func() held {
		set := newIndependentSet(m.graph)
		return &set
	}
	c.rim = func(centre int) []int {
		var rim []int
		b := newBalls(m.graph, radius)
		b.split(centre)
		for _, v := range b.rim {
			rim = append(rim, int(v))
		}
		return rim
	}
	b := newBalls(m.graph, radius)
	index := newPatternIndex()
	var sites []int32
	for centre := range m.graph.N {
		b.split(centre)
		d, err := b.diagram(ctx)
		if errors.Is(err, work.ErrLimit) {
			err = work.Limitf("the ball of radius %d round vertex %s is too large to redraw exactly: %v",
				radius, m.graph.Labels.At(centre), err)
		}
		if err != nil {
			return nil, err
		}
		sites = sites[:0]
		for _, i := range d.Sites {
			sites = append(sites, b.interior[i])
		}
		index.add(c, d, sites)
		if b.memory+index.sites/2 > maxBallMemory || b.ends > maxBallEnds {
			return nil, work.Limitf("the %d balls of radius %d are together too large to prepare; "+
				"try a smaller radius", m.graph.N, radius)
		}
	}
	return c, nil
}

// balls splits one ball after another, and keeps a diagram for each shape.
type balls struct {
	graph         *graphs.Graph
	radius        int
	search        *graphs.Search
	interior, rim []int32
	number        []int32 // 1 + a vertex's place in the interior, or else outside or onRim

	edges        []graphs.Edge
	shape        []byte
	diagrams     map[string]*frontier.Diagram
	memory, ends int // so far: the words that the diagrams take, and the edge ends that were looked at
}

const (
	outside = 0
	onRim   = -1
)

func newBalls(g *graphs.Graph, radius int) *balls {
	return &balls{
		graph: g, radius: radius, search: graphs.NewSearch(g),
		number: make([]int32, g.N), diagrams: map[string]*frontier.Diagram{},
	}
}

// split divides the ball round a centre into its rim, whose vertices have a neighbour outside, and its interior.
func (b *balls) split(centre int) {
	for _, part := range [][]int32{b.interior, b.rim} {
		for _, v := range part {
			b.number[v] = outside
		}
	}
	ball := b.search.Ball(centre, b.radius)
	for _, v := range ball {
		b.number[v] = onRim
	}
	b.interior, b.rim = b.interior[:0], b.rim[:0]
	for _, v := range ball {
		near := b.graph.Neighbours(int(v))
		if i := slices.IndexFunc(near, func(u int32) bool { return b.number[u] == outside }); i >= 0 {
			b.rim = append(b.rim, v)
			b.ends += i + 1
		} else {
			b.interior = append(b.interior, v)
			b.ends += len(near)
			b.number[v] = int32(len(b.interior))
		}
	}
}

// diagram returns that of the interior. Its shape is its edges as the search numbered
// them, which is the same for balls that are shifts of each other, or trees alike.
func (b *balls) diagram(ctx context.Context) (*frontier.Diagram, error) {
	if len(b.interior) > maxBallSites {
		return nil, work.Limitf("its interior has more than %d vertices", maxBallSites)
	}
	b.edges = b.edges[:0]
	b.shape = binary.AppendUvarint(b.shape[:0], uint64(len(b.interior)))
	for i, v := range b.interior {
		for _, u := range b.graph.Neighbours(int(v)) {
			if j := b.number[u] - 1; j > int32(i) {
				b.edges = append(b.edges, graphs.Edge{U: int32(i), V: j})
				b.shape = binary.LittleEndian.AppendUint32(b.shape, uint32(i)<<16|uint32(j))
			}
		}
	}
	if d, ok := b.diagrams[string(b.shape)]; ok {
		return d, ctx.Err()
	}
	interior := graphs.New(len(b.interior), slices.Clone(b.edges))
	d, err := frontier.IndependentSets(interior).Diagram(ctx, maxBlockNodes)
	if err == nil {
		b.diagrams[string(b.shape)] = d
		b.memory += d.Words() + len(b.shape)/8
	}
	return d, err
}
