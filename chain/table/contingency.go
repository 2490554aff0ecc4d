package table

import (
	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
)

// Contingency returns the chain on tables of counts that chooses two rows and two
// columns, and redraws that 2×2 block uniformly with its margins kept (Greenhill
// 2013, §2.3).
func Contingency(m Margins) (*Chain, error) {
	return newChain(m, margins.Counts, true, func(c *Chain) chain.Walker { return newCounts(c) })
}

// counts holds every cell, unless a hash table of those that can be filled is smaller.
type counts struct {
	_          cpu.CacheLinePad
	rows, cols margins.Pairs
	width      int
	dense      []int
	sparse     margins.Hash
	touched    int // keeps the compiler from dropping the reads of Warm
	_          cpu.CacheLinePad
}

// cachedCells is the size of a table that stays in cache without being warmed.
const cachedCells = 1 << 14

func newCounts(c *Chain) *counts {
	w := &counts{rows: c.rows, cols: c.cols, width: c.space.Cols}
	if cells, _ := c.space.Cells(); cells <= max(cachedCells/16, 6*margins.Support(c.model)) {
		w.dense = chain.Padded[int](cells)
	} else {
		w.sparse = margins.NewHash(margins.Support(c.model) + 2) // a move may fill two cells before it empties any
	}
	return w
}

func (w *counts) at(cell int) int {
	if w.dense != nil {
		return w.dense[cell]
	}
	return w.sparse.At(cell)
}

// cells returns the cells of the block (a b; c d) at a site.
func (w *counts) cells(at chain.Site) (a, b, c, d int) {
	i, k := w.rows.Nth(at.I)
	j, l := w.cols.Nth(at.J)
	return i*w.width + j, i*w.width + l, k*w.width + j, k*w.width + l
}

func (w *counts) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	a, b, c, d := w.cells(at)
	down := min(w.at(a), w.at(d))
	up := min(w.at(b), w.at(c))
	return appendShift(move, a, b, c, d, dice.Pick(down+up+1)-down)
}

// appendShift appends the move that adds (t −t; −t t) to the block (a b; c d).
func appendShift(move chain.Move, a, b, c, d, t int) chain.Move {
	if t == 0 {
		return move
	}
	return append(move,
		chain.Entry{Cell: a, Value: t}, chain.Entry{Cell: b, Value: -t},
		chain.Entry{Cell: c, Value: -t}, chain.Entry{Cell: d, Value: t})
}

func (w *counts) Load(s chain.State) {
	clear(w.dense)
	w.sparse.Clear()
	w.Apply(chain.Move(s))
}

func (w *counts) Apply(move chain.Move) {
	for _, change := range move {
		if w.dense != nil {
			w.dense[change.Cell] += change.Value
		} else {
			w.sparse.Set(change.Cell, w.sparse.At(change.Cell)+change.Value)
		}
	}
}

func (w *counts) State(buf chain.State) chain.State {
	if w.dense != nil {
		return chain.FromValues(w.dense, buf)
	}
	return w.sparse.State(buf)
}

func (w *counts) Warm(sites []chain.Site) {
	if w.dense != nil && len(w.dense) < cachedCells {
		return
	}
	sum := 0
	for _, at := range sites {
		a, b, c, d := w.cells(at)
		if w.dense != nil {
			sum += w.dense[a] + w.dense[b] + w.dense[c] + w.dense[d]
		} else {
			sum += w.sparse.Touch(a) + w.sparse.Touch(b) + w.sparse.Touch(c) + w.sparse.Touch(d)
		}
	}
	w.touched = sum
}
