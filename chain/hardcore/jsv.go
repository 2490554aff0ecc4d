package hardcore

import (
	"context"
	"errors"
	"math"
	"math/big"
	"sync/atomic"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// HoleWeighted is the chain on the perfect and near-perfect matchings of a bipartite
// graph under which each pair of holes is as likely as having none.
type HoleWeighted struct {
	*nearPerfect
	// A pair of holes has the sum of its vertices' codes for its number, and no holes
	// has 0. The codes of one side are 1, 2, 3, … and those of the other 0, n, 2n, ….
	code    []int32
	codeSum int32 // of all the vertices, which are the holes of the empty matching
	classes []holeClass
}

// A holeClass is the matchings with the same holes.
type holeClass struct {
	count   big.Int
	small   int     // the count, or 0 if it does not fit
	rounded float64 // the count, or NaN if it does not fit
	weight  atomic.Pointer[big.Rat]
}

// The limits on JSV's weights: the vertices of a side, and the nodes of the diagram
// times those, since it is summed over once for each.
const (
	maxHoleSide = 500
	maxHoleWork = 1 << 26
)

// JSV returns the chain of Jerrum, Sinclair and Vigoda with its ideal weights
// (Matthews 2008, §4.1): a perfect matching weighs 1, and one with holes u and v weighs
// #perfect / #(those with holes u and v). These are counted exactly, so a graph that
// is too wide is refused, as is one with over 1,000 vertices.
func JSV(ctx context.Context, bipartite graph.Undirected) (*HoleWeighted, error) {
	g := graphs.From(bipartite)
	side, ok := graphs.Bipartition(g)
	if !ok {
		return nil, chain.Undefinedf("the JSV chain needs a bipartite graph, but this one has an odd cycle")
	}
	m, err := newNearPerfect(g)
	if err != nil {
		return nil, err
	}
	n := int32(g.N / 2)
	if n > maxHoleSide {
		return nil, work.Limitf("the weights of the JSV chain are counted only up to %d vertices, not %d; "+
			"broder needs none", 2*maxHoleSide, g.N)
	}
	c := &HoleWeighted{nearPerfect: m, code: make([]int32, g.N), classes: make([]holeClass, n*n+1)}
	next := [2]int32{1, 0}
	stride := [2]int32{1, n}
	for v, s := range side {
		c.code[v] = next[s]
		c.codeSum += next[s]
		next[s] += stride[s]
	}
	err = c.countClasses(ctx, side)
	if errors.Is(err, work.ErrLimit) {
		err = work.Limitf("the weights of the JSV chain cannot be counted: %v; broder needs none", err)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// countClasses bans the edges at each vertex u of one side in turn. The matchings that
// are left have one other hole, and it is v in those that hold no edge at v.
func (c *HoleWeighted) countClasses(ctx context.Context, side []int8) error {
	g := c.graph
	d, err := frontier.NearPerfect(g, 2).Diagram(ctx, min(maxBlockNodes, maxHoleWork/max(1, g.N/2)))
	if err != nil {
		return err
	}
	census := d.NewCensus()
	banned := make([]bool, len(d.Sites))
	all, _ := census.Take(banned)
	perfect := c.classes[0].count.Set(all)
	for u := range int32(g.N) {
		if side[u] != 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		for i, site := range d.Sites {
			banned[i] = g.Edges[site].U == u || g.Edges[site].V == u
		}
		total, holding := census.Take(banned)
		perfect.Sub(perfect, total)
		for v, s := range side {
			if s != 0 {
				c.classes[c.code[u]+c.code[v]].count.Set(total)
			}
		}
		for i, site := range d.Sites {
			v := g.Edges[site].U
			if side[v] == 0 {
				v = g.Edges[site].V
			}
			count := &c.classes[c.code[u]+c.code[v]].count
			count.Sub(count, &holding[i])
		}
	}
	for i := range c.classes {
		class := &c.classes[i]
		if class.count.IsInt64() {
			class.small = int(class.count.Int64())
		}
		class.rounded, _ = class.count.Float64()
		if math.IsInf(class.rounded, 0) {
			class.rounded = math.NaN()
		}
	}
	return nil
}

// holesAfter returns the number of the pair of holes after a move.
func (c *HoleWeighted) holesAfter(holes int32, move chain.Move) int32 {
	for _, change := range move {
		e := c.graph.Edges[change.Cell]
		holes -= int32(change.Value) * (c.code[e.U] + c.code[e.V])
	}
	return holes
}

// Weight implements [chain.Weighted].
func (c *HoleWeighted) Weight(s chain.State) *big.Rat {
	class := &c.classes[c.holesAfter(c.codeSum, chain.Move(s))]
	if class.weight.Load() == nil {
		class.weight.CompareAndSwap(nil, new(big.Rat).SetFrac(&c.classes[0].count, &class.count))
	}
	return class.weight.Load()
}

// Sites implements [chain.Chain]. A site is a vertex; in a perfect matching it stands for its edge.
func (c *HoleWeighted) Sites() (rows, cols int) { return c.graph.N, 1 }

type holeWalker struct {
	chain *HoleWeighted
	holes int32
	matching
}

// NewWalker implements [chain.Chain].
func (c *HoleWeighted) NewWalker() chain.Walker {
	return &holeWalker{chain: c, matching: newMatching(c.graph)}
}

func (w *holeWalker) Load(s chain.State) {
	w.matching.Load(s)
	w.holes = w.chain.holesAfter(w.chain.codeSum, chain.Move(s))
}

func (w *holeWalker) Apply(move chain.Move) {
	w.matching.Apply(move)
	w.holes = w.chain.holesAfter(w.holes, move)
}

// Step proposes to drop the edge at the vertex, if it has one, and to join the vertex
// to a hole, if there are any. The holes are on opposite sides, so at most one is next to it.
func (w *holeWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	g, before := w.chain.graph, len(move)
	if own := w.cover[at.I]; own != unblocked {
		move = append(move, chain.Entry{Cell: int(own), Value: -1})
	}
	if w.holes != 0 {
		i := 0
		for near := g.Neighbours(at.I); i < len(near) && w.cover[near[i]] != unblocked; {
			i++
		}
		if i == g.Degree(at.I) {
			return move[:before]
		}
		move = append(move, chain.Entry{Cell: int(g.Incident(at.I)[i]), Value: 1})
	}
	from := &w.chain.classes[w.holes]
	to := &w.chain.classes[w.chain.holesAfter(w.holes, move[before:])]
	if !from.accepts(to, dice) {
		return move[:before]
	}
	return move
}

// accepts is the Metropolis filter. Weights go inversely as the counts.
func (from *holeClass) accepts(to *holeClass, dice *chain.Dice) bool {
	if from.small != 0 && to.small != 0 {
		return dice.Odds(from.small, to.small)
	}
	return dice.FlipNear(min(1, from.rounded/to.rounded), 0x1p-51, func() *chain.Coin {
		return chain.NewCoin(new(big.Rat).SetFrac(&from.count, &to.count))
	})
}
