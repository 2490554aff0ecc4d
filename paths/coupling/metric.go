package coupling

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
)

// A metric measures in whole numbers, of which unit make 1.
type metric struct {
	kind     string // as named, but Graph wherever that is what Hamming means
	unit     int64
	distance func(x, y int32) int64
	// near is distance for states at most three transitions apart.
	near func(x, y int32) int64
	// adjacent returns the states that a transition joins to x, in either direction, ascending.
	adjacent func(x int32) []int32
	// path says that the adjacent pairs are known to generate the metric.
	// While unchecked is set, [Problem.pathMetric] has yet to find out.
	path, unchecked bool
	// apart is a state that is infinitely far from state 0, or else 0.
	apart int
	// places is set for Hamming only.
	places *places
}

const whyInfinite = "the distance between some states is infinite, since no transitions join them"

func (d *metric) value(n int64) quantity.Quantity { return quantity.Rat(big.NewRat(n, d.unit)) }

func named(c chain.Chain) bool {
	_, ok := c.Space().(*space.Named)
	return ok
}

func newMetric(ctx context.Context, m *enumerate.Matrix, name string) (*metric, error) {
	d := &metric{kind: name, unit: 1, adjacent: adjacency(m)}
	if name == Hamming {
		d.places = placesOf(m)
	}
	switch {
	case name == Graph || name == Hamming && d.places == nil:
		d.ofGraph(m)
		return d, nil
	case name == Hamming:
		d.distance = d.places.distance
		d.unchecked = true
	case name == Slide:
		sliding, ok := chain.As[chain.Sliding](m.Chain)
		if !ok {
			return nil, unfit(Slide, "metric",
				errors.New("this is not a chain that inserts, deletes and slides the edges of matchings"))
		}
		own, err := sliding.SlideMetric()
		if err != nil {
			return nil, unfit(Slide, "metric", err)
		}
		d.ofChain(m, own)
	case name == Rightmost:
		aligned, ok := chain.As[chain.Aligned](m.Chain)
		if !ok {
			return nil, unfit(Rightmost, "metric", errNotPermutations)
		}
		d.ofChain(m, aligned.RightmostMetric())
	case name == Script:
		if DefaultMetric(m.Chain) != Script {
			return nil, unfit(Script, "metric", errors.New("this is not a script that defines distance(x, y)"))
		}
		measured, _ := chain.As[Measured](m.Chain)
		own, err := measured.OwnMetric()(ctx)
		if err != nil {
			return nil, err
		}
		d.ofChain(m, own)
	default:
		return nil, suggest.Unknown("metric", name, Metrics())
	}
	d.near = d.distance
	return d, nil
}

// pathMetric reports whether the adjacent pairs are known to generate the metric without
// a look at the other pairs.
func (p *Problem) pathMetric(ctx context.Context) bool {
	d := p.metric
	if d.unchecked {
		d.path = d.places.closedDownwards(ctx, p.m)
		d.unchecked = !d.path && ctx.Err() != nil
	}
	return d.path
}

func adjacency(m *enumerate.Matrix) func(x int32) []int32 {
	if m.Reversible {
		return func(x int32) []int32 { return m.Targets[m.Offsets[x]:m.Offsets[x+1]] }
	}
	var edges []graphs.Edge
	for x := range m.Len() {
		_, targets := m.Row(x)
		for _, y := range targets {
			edges = append(edges, graphs.Edge{U: min(int32(x), y), V: max(int32(x), y)})
		}
	}
	g := graphs.New(m.Len(), edges)
	return func(x int32) []int32 { return g.Neighbours(int(x)) }
}

// ofChain takes a chain's own metric, and remembers the distances of a small chain.
func (d *metric) ofChain(m *enumerate.Matrix, own chain.Metric) {
	const remembered = 2048
	d.unit, d.path = own.Unit, own.Path
	measure := func(x, y int32) int64 {
		room := make(chain.State, 24)
		return own.Distance(m.State(int(x), room[:0:12]), m.State(int(y), room[12:]))
	}
	d.distance = measure
	if m.Len() > remembered {
		return
	}
	known := make([]atomic.Int64, pairsOf(m.Len()))
	d.distance = func(x, y int32) int64 {
		if x == y {
			return 0
		}
		slot := &known[pairNumber(x, y)]
		if slot.Load() == 0 {
			slot.Store(measure(x, y))
		}
		return slot.Load()
	}
}

// pairsOf counts the unordered pairs of different states, and pairNumber numbers them.
func pairsOf(n int) int         { return n * (n - 1) / 2 }
func pairNumber(x, y int32) int { return pairsOf(int(max(x, y))) + int(min(x, y)) }

func (d *metric) ofGraph(m *enumerate.Matrix) {
	const searched = 256 // up to here, a search from every state is the quicker way to near
	d.kind, d.path = Graph, true
	rows := make([]atomic.Pointer[[]int32], m.Len())
	d.distance = func(x, y int32) int64 {
		row := rows[x].Load()
		if row == nil {
			found := graphs.Steps(m.Len(), x, d.adjacent)
			row = &found
			rows[x].Store(row)
		}
		return int64((*row)[y])
	}
	d.near = d.distance
	if m.Len() > searched {
		d.near = d.withinThree
	}
	if !m.Irreducible() {
		d.apart = max(0, slices.Index(graphs.Steps(m.Len(), 0, d.adjacent), -1))
	}
}

func (d *metric) withinThree(x, y int32) int64 {
	if x == y {
		return 0
	}
	if d.joined(x, y) {
		return 1
	}
	for a, b := d.adjacent(x), d.adjacent(y); len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			return 2
		}
	}
	return 3
}

func (d *metric) joined(x, y int32) bool {
	_, found := slices.BinarySearch(d.adjacent(x), y)
	return found
}

// split reports whether a state adjacent to x or y lies on a shortest way between them.
func (d *metric) split(distance func(x, y int32) int64, x, y int32) bool {
	whole := distance(x, y)
	if whole == 1 {
		return false
	}
	for _, end := range [2]int32{x, y} {
		for _, z := range d.adjacent(end) {
			if part := distance(x, z); 0 < part && part < whole && part+distance(y, z) == whole {
				return true
			}
		}
	}
	return false
}

// Diameter returns D, the largest distance between two states. If that would take more
// than about a second, it returns an interval from the distances to a few states.
func (p *Problem) Diameter(ctx context.Context) (quantity.Quantity, error) {
	d, n := p.metric, p.m.Len()
	if d.apart > 0 {
		return quantity.Null(whyInfinite), nil
	}
	if err := ctx.Err(); err != nil {
		return quantity.Quantity{}, err
	}
	each := n // the cost of the distances from one state
	switch d.kind {
	case Graph:
		each += len(p.m.Targets)
	case Slide, Rightmost:
		each *= 30
	}
	leaders := p.symmetries(ctx).Leaders
	tried := leaders
	if int64(len(leaders))*int64(each) > min(1<<28, p.budget/4) && n > 64 {
		tried = leaders[:min(4, len(leaders))]
	}
	lo, hi := int64(0), int64(1<<62)
	for _, x := range tried {
		var farthest int64
		if d.kind == Graph {
			farthest = int64(slices.Max(graphs.Steps(n, x, d.adjacent)))
		}
		for y := int32(0); d.kind != Graph && int(y) < n && (y%4096 > 0 || ctx.Err() == nil); y++ {
			farthest = max(farthest, d.distance(x, y))
		}
		if err := ctx.Err(); err != nil {
			return quantity.Quantity{}, err
		}
		lo = max(lo, farthest)
		hi = min(hi, 2*farthest)
	}
	if d.kind == Hamming {
		hi = min(hi, int64(d.places.count))
	}
	if len(tried) == len(leaders) {
		hi = lo
	}
	return quantity.Between(quantity.Certified, big.NewRat(lo, d.unit), big.NewRat(hi, d.unit)), nil
}
