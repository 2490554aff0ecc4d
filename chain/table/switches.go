package table

import (
	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
)

// EdgeSwitch returns the chain on 0/1 matrices that chooses an unordered pair of
// ones, and swaps their columns if both new cells hold 0.
func EdgeSwitch(m Margins) (*Chain, error) {
	c, err := newChain(m, margins.Binary, true, func(c *Chain) chain.Walker { return margins.NewSwitcher(c.model) })
	if err == nil {
		c.sites[0], c.sites[1] = margins.PairsOfOnes(c.model).Grid()
		c.byTrades = c.dense()
	}
	return c, err
}

// BipartiteSwitch returns the chain on 0/1 matrices that chooses two rows and two
// columns, and flips that block if it is a checkerboard.
func BipartiteSwitch(m Margins) (*Chain, error) {
	c, err := newChain(m, margins.Binary, true, func(c *Chain) chain.Walker {
		return &checkerboard{c.rows, c.cols, margins.Ones{Lists: margins.NewLists(c.model)}}
	})
	if err == nil {
		c.byTrades = true
	}
	return c, err
}

type checkerboard struct {
	rows, cols margins.Pairs
	margins.Ones
}

func (w *checkerboard) Step(at chain.Site, _ *chain.Dice, move chain.Move) chain.Move {
	i, k := w.rows.Nth(at.I)
	j, l := w.cols.Nth(at.J)
	upper := w.Row(i)
	x := w.Find(upper, j)
	other := w.Find(upper, l)
	if (x < 0) == (other < 0) {
		return move
	}
	if x < 0 {
		x, j, l = other, l, j
	}
	lower := w.Row(k)
	y := w.Find(lower, l)
	if y < 0 || w.Find(lower, j) >= 0 {
		return move
	}
	return w.Shift(y, j, w.Shift(x, l, move))
}

// Warm leaves out the second row, which a step on a sparse matrix seldom reads.
func (w *checkerboard) Warm(sites []chain.Site) {
	if w.Cached() {
		return
	}
	sum := 0
	for _, at := range sites {
		i, _ := w.rows.Nth(at.I)
		sum += w.Len(i)
	}
	for _, at := range sites {
		i, _ := w.rows.Nth(at.I)
		j, l := w.cols.Nth(at.J)
		sum += w.Touch(w.Row(i), j) + w.Touch(w.Row(i), l)
	}
	w.Touched = sum
}
