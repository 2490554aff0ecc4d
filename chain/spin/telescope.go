package spin

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// maxStageCells bounds the vertices and edges of all the stages together.
const maxStageCells = 1 << 24

// Telescope implements [chain.Telescoper], through a sequence of growing subgraphs
// (Matthews 2008, §2.1).
//
// A stage colours the vertices that have arrived. Its ratio is the mean number of ways
// to colour the next batch, whose members are not adjacent. A reading does not take the
// colours of a newcomer's neighbours as they happen to be, but averages over them given
// the rest, which keeps the mean and removes most of the variance. The neighbours that
// are averaged over are not adjacent and not shared, so that average is a product.
func (c *Colouring) Telescope(ctx context.Context) (*chain.Telescope, error) {
	if _, _, err := c.Connected(); err != nil {
		return nil, work.Limitf("the moves may not connect the states: %v", err)
	}
	// In this order each vertex has two colours to spare. So has every subgraph in some
	// order, and the moves connect at every stage.
	_, waiting := peel(c.graph, max(1, c.colours-1))
	a := &arrivals{graph: c.graph, colours: c.colours, place: slices.Repeat([]int32{absent}, c.graph.N)}
	t := &chain.Telescope{How: "over a sequence of growing subgraphs"}
	for cells := 0; len(waiting) > 0; {
		var batch []newcomer
		before := a.arrived
		batch, waiting = a.next(waiting)
		for _, v := range batch {
			t.LogFirst += math.Log(v.typical)
		}
		if len(before) == 0 {
			continue
		}
		part := graphs.Induced(c.graph, before)
		cells += c.graph.N + len(part.Edges)
		if cells > maxStageCells {
			return nil, work.Limitf("the subgraphs of an estimate would have more than %d vertices and edges",
				maxStageCells)
		}
		stage, err := NewColouring(ctx, part, c.colours)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		index := len(t.Stages)
		t.Stages = append(t.Stages, chain.Stage{Chain: stage, Read: func(w chain.Walker) (int, float64) {
			product := 1.0
			for i := range batch {
				product *= batch[i].ways(w.(*colouringWalker)) / batch[i].typical
			}
			return index, product
		}})
	}
	return t, nil
}

// A newcomer is a vertex of a batch. Its neighbours are given by their places among the arrivals.
type newcomer struct {
	averaged, fixed []int32
	typical         float64 // its ways if the colours of its neighbours were independent
}

const absent = -1

// wordColours is the most colours for which neighbours are averaged over. With more, the
// number of ways varies little anyway.
const wordColours = 64

type arrivals struct {
	graph   *graphs.Graph
	colours int
	arrived []int32
	place   []int32 // by vertex: in arrived, or absent
}

// next admits a batch of the waiting vertices, and returns it with those that still wait.
func (a *arrivals) next(waiting []int32) (batch []newcomer, rest []int32) {
	// What a vertex is to the batch. Those of the last two kinds have their colours read.
	const (
		apart    = iota
		held     // waits, and must go on waiting
		averaged // by one newcomer
		fixed
	)
	role := make([]uint8, a.graph.N)
	g := a.graph
	q := float64(a.colours)
	hold := func(v int32) {
		for _, u := range g.Neighbours(int(v)) {
			role[u] = max(role[u], held)
		}
	}
	// Two neighbours add a variance of the order of 1/q³ to the logarithm of a reading.
	room := q * q * q
	var admitted []int32
	for _, v := range waiting {
		var near []int32
		fits := role[v] == apart && room > 0
		for i := 0; fits && i < g.Degree(int(v)); i++ {
			if u := g.Neighbours(int(v))[i]; a.place[u] != absent {
				near = append(near, u)
				fits = role[u] != averaged
			}
		}
		// Nor may it read a colour that it could have averaged over, had it waited.
		isFixed := func(u int32) bool { return role[u] == fixed }
		if !fits || a.colours <= wordColours && slices.ContainsFunc(near, isFixed) {
			// No neighbour overtakes a vertex that could be left with too few colours.
			rest = append(rest, v)
			if g.Degree(int(v)) > a.colours-2 {
				hold(v)
			}
			continue
		}
		n := newcomer{typical: q * math.Pow(1-1/q, float64(len(near)))}
		for _, u := range near {
			if role[u] == fixed || a.colours > wordColours {
				n.fixed = append(n.fixed, a.place[u])
				role[u] = fixed
				continue
			}
			n.averaged = append(n.averaged, a.place[u])
			role[u] = averaged
			for _, w := range g.Neighbours(int(u)) {
				if a.place[w] != absent {
					role[w] = fixed
				}
			}
		}
		hold(v)
		batch = append(batch, n)
		admitted = append(admitted, v)
		room -= float64(len(near) * (len(near) - 1) / 2)
	}
	for _, v := range admitted {
		a.place[v] = int32(len(a.arrived))
		a.arrived = append(a.arrived, v)
	}
	return batch, rest
}

// ways returns the mean number of colours that are free for the newcomer.
func (n *newcomer) ways(w *colouringWalker) float64 {
	if w.colours > wordColours {
		taken := make([]int32, 0, wordColours)
		for _, u := range n.fixed {
			taken = append(taken, w.colour[u])
		}
		slices.Sort(taken)
		return float64(w.colours - len(slices.Compact(taken)))
	}
	freeOf := func(vertices []int32) uint64 {
		free := ^uint64(0) >> (wordColours - w.colours)
		for _, u := range vertices {
			free &^= 1 << (w.colour[u] & 63)
		}
		return free
	}
	var chance [wordColours]float64 // that no averaged neighbour has the colour
	own := freeOf(n.fixed)
	for left := own; left != 0; left &= left - 1 {
		chance[bits.TrailingZeros64(left)] = 1
	}
	for _, u := range n.averaged {
		free := freeOf(w.graph.Neighbours(int(u)))
		missed := 1 - 1/float64(bits.OnesCount64(free))
		for free &= own; free != 0; free &= free - 1 {
			chance[bits.TrailingZeros64(free)] *= missed
		}
	}
	return floats.Sum(chance[:w.colours])
}
