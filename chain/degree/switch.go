package degree

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
)

// Switch returns the chain that chooses an unordered pair of edges with no common
// end, and then one of the three pairings of their four ends, which it takes unless
// that would repeat an edge (Greenhill 2013, §2.1). If no such pair exists, as in a
// star or a triangle, there is one state.
func Switch(s Sequence) (*Chain, error) {
	c, err := newChain(margins.Spec{
		Shape: margins.Graph, Rows: s.Degrees, Cols: s.Degrees, RowNames: s.Labels, Given: s.Start,
	})
	if err != nil {
		return nil, err
	}
	edges, meeting := 0, 0
	for _, d := range s.Degrees {
		edges += d
		meeting += d * (d - 1) / 2
	}
	edges /= 2
	choice := chooser{pairs: margins.NewPairs(edges), hub: -1}
	switch most := slices.Max(s.Degrees); {
	case meeting == choice.pairs.Len():
	case 4*most > 3*edges:
		choice.hub = slices.Index(s.Degrees, most)
		choice.spokes = most
		c.rows, c.cols = edges-most, edges
	default:
		c.rows, c.cols = choice.pairs.Grid()
	}
	c.cols *= pairings
	c.filterable = edges >= filteredEdges && 2*meeting < choice.pairs.Len()
	c.newWalker = func() chain.Walker {
		return &switcher{
			chooser: choice, Neighbours: margins.NewNeighbours(c.model),
			edges: chain.Padded[edge](edges), next: chain.Padded[int32](len(s.Degrees)),
		}
	}
	return c, nil
}

// Four ends have three pairings, of which the last is the one that they have.
const (
	pairings  = 3
	unchanged = 2
)

// A chooser turns a site into a pairing and a pair of edges, which is drawn again if they meet.
//
// That is rare unless one vertex, the hub, has most of the edges. Then its edges, the
// spokes, are kept first in the list, and a site is an edge that is no spoke together
// with any earlier one. Either way a fixed share of the sites is kept.
type chooser struct {
	pairs       margins.Pairs
	hub, spokes int // -1 and 0 if there is no hub
}

// pair returns the same edge twice for a site that is not to be used.
func (c *chooser) pair(at chain.Site) (x, y int) {
	col := int(uint(at.J) / pairings)
	if c.spokes > 0 {
		x = c.spokes + at.I
		return x, min(col, x)
	}
	return c.pairs.At(at.I, col)
}

func pairing(at chain.Site) int { return int(uint(at.J) % pairings) }

// An edge joins two slots of the lists. A spoke has the hub first.
type edge [2]margins.End

type switcher struct {
	_ cpu.CacheLinePad
	chooser
	margins.Neighbours
	edges      []edge
	next       []int32 // each vertex's first empty slot, while loading
	x, y, side int     // the last step swapped this side of edge x with the second of edge y
	touched    int     // keeps the compiler from dropping the reads of Warm
	_          cpu.CacheLinePad
}

func (w *switcher) Load(s chain.State) {
	w.Clear()
	copy(w.next, w.Offsets)
	spoke, other := 0, w.spokes
	for _, e := range s {
		u := e.Cell / len(w.next)
		v := e.Cell % len(w.next)
		if v == w.hub {
			u, v = v, u
		}
		place := &other
		if u == w.hub {
			place = &spoke
		}
		ends := edge{w.Ends[w.next[u]], w.Ends[w.next[v]]}
		w.Join(ends[0], ends[1])
		w.edges[*place] = ends
		*place++
		w.next[u]++
		w.next[v]++
	}
}

// Step turns the edges ab and cd into ad and cb, with either end of the first as b.
func (w *switcher) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	x, y := w.pair(at)
	side := pairing(at)
	a, b, c, d := w.ends(x, y, side)
	if a.Row() == c.Row() || a.Row() == d.Row() || b.Row() == c.Row() || b.Row() == d.Row() {
		dice.Redraw()
		return move
	}
	if side == unchanged || w.Joined(a, d) || w.Joined(c, b) {
		return move
	}
	w.x, w.y, w.side = x, y, side
	return append(move,
		chain.Entry{Cell: w.Cell(a, b), Value: -1}, chain.Entry{Cell: w.Cell(c, d), Value: -1},
		chain.Entry{Cell: w.Cell(a, d), Value: 1}, chain.Entry{Cell: w.Cell(c, b), Value: 1})
}

func (w *switcher) ends(x, y, side int) (a, b, c, d margins.End) {
	first, second := &w.edges[x], &w.edges[y]
	return first[side&1^1], first[side&1], second[0], second[1]
}

func (w *switcher) Apply(move chain.Move) {
	if len(move) == 0 {
		return
	}
	a, b, c, d := w.ends(w.x, w.y, w.side)
	w.edges[w.x][w.side&1], w.edges[w.y][1] = d, b
	w.Switch(a, b, c, d)
}

// Warm makes one pass for each level of indirection, so that no read in a pass
// waits for another. The reads have loops to themselves, since the fewer
// instructions lie between them, the more are in flight at once.
func (w *switcher) Warm(sites []chain.Site) {
	if w.Cached() {
		return
	}
	var chosen [256][2]int32
	var ends [len(chosen)][4]margins.End
	sum, edges, heads := 0, w.edges, w.Heads
	for sites := range slices.Chunk(sites, len(chosen)) {
		for k, at := range sites {
			x, y := w.pair(at)
			chosen[k] = [2]int32{int32(x), int32(y)}
		}
		for _, pair := range chosen[:len(sites)] {
			sum += int(edges[pair[0]][0] + edges[pair[1]][0])
		}
		changing := 0
		for k, at := range sites {
			e := &ends[changing]
			e[0], e[1], e[2], e[3] = w.ends(int(chosen[k][0]), int(chosen[k][1]), pairing(at))
			changing += 1 - pairing(at)/unchanged
		}
		for k := range ends[:changing] {
			e := &ends[k]
			sum += int(heads[e[0].Slot()] + heads[e[1].Slot()] + heads[e[2].Slot()] + heads[e[3].Slot()])
		}
		for k := 0; k < changing && w.Hashed(); k++ {
			e := &ends[k]
			sum += w.Touch(e[0], e[1]) + w.Touch(e[2], e[3]) + w.Touch(e[0], e[3]) + w.Touch(e[2], e[1])
		}
	}
	w.touched = sum
}
