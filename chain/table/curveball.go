package table

import (
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
)

// Curveball returns the chain on 0/1 matrices that chooses two rows, and deals out
// again, uniformly, the columns in which they differ.
func Curveball(m Margins) (*Chain, error) {
	c, err := newChain(m, margins.Binary, false, newDealer)
	if err != nil {
		return nil, err
	}
	c = c.trading(newDealer)
	c.byTrades = c.dense()
	return c, nil
}

// trading returns the curveball chain on the states of a chain on 0/1 matrices.
func (c *Chain) trading(newWalker func(*Chain) chain.Walker) *Chain {
	trades := &Chain{model: margins.Oriented(c.model), space: c.space, rows: c.rows, newWalker: newWalker}
	trades.sites[0], trades.sites[1] = c.rows.Grid()
	trades.stepCost = 1 + margins.Support(c.model)/c.space.Rows/2
	return trades
}

// A dealer is the walker of [Curveball]. It keeps each row's columns in order, so that two rows can be merged.
type dealer struct {
	_       cpu.CacheLinePad
	pairs   margins.Pairs
	width   int
	offsets []int32
	columns []int32
	// The last step's site, with the columns of its rows merged: four times each,
	// plus 1 if the first row has it and 2 if the second has. The enumerator replays
	// a site many times, and so merges once.
	site        chain.Site
	merged      []int32
	own, shared int // the columns of the first row alone, and of both
	dealt       []int32
	touched     int32 // keeps the compiler from dropping the reads of Warm
	_           cpu.CacheLinePad
}

var noSite = chain.Site{I: -1}

func newDealer(c *Chain) chain.Walker {
	rows, _ := c.Margins()
	offsets := margins.LayoutOf(c.model).Offsets
	longest := slices.Max(rows)
	return &dealer{
		pairs: c.rows, width: c.space.Cols, offsets: offsets, columns: chain.Padded[int32](int(offsets[len(rows)])),
		merged: chain.Padded[int32](2 * longest), dealt: chain.Padded[int32](2 * longest),
	}
}

func (w *dealer) row(i int) []int32 { return w.columns[w.offsets[i]:w.offsets[i+1]] }

// merge has no branch on the order of two columns, which could not be predicted.
func (w *dealer) merge(a, b []int32) {
	merged := w.merged[:len(a)+len(b)]
	n := 0
	x := 0
	y := 0
	for ; x < len(a) && y < len(b); n++ {
		first, second := (a[x]-b[y]-1)>>31&1, (b[y]-a[x]-1)>>31&1
		merged[n] = min(a[x], b[y])<<2 | second<<1 | first
		x, y = x+int(first), y+int(second)
	}
	for _, j := range a[x:] {
		merged[n] = j<<2 | 1
		n++
	}
	for _, j := range b[y:] {
		merged[n] = j<<2 | 2
		n++
	}
	w.merged = merged[:n]
	w.own = n - len(b)
	w.shared = len(merged) - n
}

// Step gives each column in turn to the first row, with the odds of the columns
// that it still lacks to those left. That makes every deal equally likely, and each
// is one fall of the dice, where a shuffle would have many.
func (w *dealer) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	i, k := w.pairs.At(at.I, at.J)
	if at != w.site {
		w.site = at
		w.merge(w.row(i), w.row(k))
	}
	lacks := w.own
	left := len(w.merged) - w.shared
	dealt := w.dealt[:len(w.merged)]
	move = slices.Grow(move, 2*left)[:2*left]
	changes := 0
	for n, entry := range w.merged {
		dealt[n] = entry
		if entry&3 == 3 {
			continue
		}
		var gets int32
		if dice.Odds(lacks, left) {
			gets = 1
		}
		lacks -= int(gets)
		left--
		dealt[n] = entry&^3 | (2 - gets)
		// The change is written in any case, and kept if it is one.
		j, gain := int(entry>>2), int(gets-entry&1)
		move[changes] = chain.Entry{Cell: i*w.width + j, Value: gain}
		move[changes+1] = chain.Entry{Cell: k*w.width + j, Value: -gain}
		changes += gain & 1 * 2
	}
	return move[:changes]
}

func (w *dealer) Apply(move chain.Move) {
	if len(move) == 0 {
		return
	}
	i, k := w.pairs.At(w.site.I, w.site.J)
	for bit, row := range [2][]int32{w.row(i), w.row(k)} {
		for n, filled := 0, 0; filled < len(row); n++ {
			row[filled] = w.dealt[n] >> 2
			filled += int(w.dealt[n] >> bit & 1)
		}
	}
	w.site = noSite
}

func (w *dealer) Load(s chain.State) {
	w.site = noSite
	for slot, e := range s {
		w.columns[slot] = int32(e.Cell % w.width)
	}
}

func (w *dealer) State(buf chain.State) chain.State {
	buf = buf[:0]
	for i := range len(w.offsets) - 1 {
		for _, j := range w.row(i) {
			buf = append(buf, chain.Entry{Cell: i*w.width + int(j), Value: 1})
		}
	}
	return buf
}

func (w *dealer) Warm(sites []chain.Site) {
	if len(w.columns) < 2*cachedCells {
		return
	}
	var sum int32
	for _, at := range sites {
		i, k := w.pairs.At(at.I, at.J)
		sum += w.offsets[i] + w.offsets[k]
	}
	last := int32(len(w.columns) - 1)
	for _, at := range sites {
		i, k := w.pairs.At(at.I, at.J)
		sum += w.columns[min(w.offsets[i], last)] + w.columns[min(w.offsets[k], last)]
	}
	w.touched = sum
}
