package permutation

import (
	"context"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// List implements [chain.Chain], in lexicographic order.
//
// It always holds a whole permutation. With the rows above it fixed, a row can
// take another column just when an alternating path leads from that column's
// holder back to the row's own, so every branch that is entered has a state.
func (c *Chain) List(ctx context.Context, yield func(chain.State) bool) error {
	n := c.allowed.Len()
	l := &lister{
		Search: chain.NewSearch(ctx, yield), allowed: c.allowed,
		cols: slices.Clone(c.first), holder: inverse(c.first),
		shut: make([]uint64, n/64+1), seen: make([]int, n),
	}
	l.extend(0)
	return l.Err()
}

// A lister fixes the rows from the top down.
type lister struct {
	*chain.Search
	allowed      *Restrictions
	cols, holder []int32  // the column of each row, and the row of each column
	shut         []uint64 // the columns of fixed rows, and of rows that have no other left
	forced       []int32  // the latter, in the order in which they were found
	seen         []int    // by row: the last search to reach it
	search       int
	state        chain.State
	stopped      bool
}

func (l *lister) toggle(col int32)      { l.shut[col>>6] ^= 1 << (col & 63) }
func (l *lister) isShut(col int32) bool { return l.shut[col>>6]>>(col&63)&1 != 0 }

// open returns the first column from col to hi that is not shut, or else some number past hi.
func (l *lister) open(col, hi int32) int32 {
	for ; col <= hi; col = (col | 63) + 1 { // a word of bits at a time
		l.stopped = l.stopped || !l.Visit()
		if l.stopped {
			return hi + 1
		}
		if word := ^l.shut[col>>6] >> (col & 63); word != 0 {
			return col + int32(bits.TrailingZeros64(word))
		}
	}
	return col
}

// extend yields the states that agree with the present one above a row.
func (l *lister) extend(row int32) {
	for int(row) < len(l.cols) && l.isShut(l.cols[row]) {
		row++
	}
	if int(row) == len(l.cols) {
		l.state = chain.FromValues(l.cols, l.state)
		l.stopped = !l.Yield(l.state)
		return
	}
	before := len(l.forced)
	l.search++
	for _, run := range l.allowed.row(int(row)) {
		for col := l.open(run.lo, run.hi); col <= run.hi; col = l.open(col+1, run.hi) {
			if col != l.cols[row] && !l.vacate(col, l.cols[row]) {
				continue
			}
			l.cols[row], l.holder[col] = col, row
			l.toggle(col)
			l.extend(row + 1)
			if l.stopped {
				return
			}
			l.toggle(col)
			l.search++
		}
	}
	for _, col := range l.forced[before:] {
		l.toggle(col)
	}
	l.forced = l.forced[:before]
}

// vacate moves the holder of a column along an alternating path that ends in the
// spare column, if there is one. A holder with nowhere to go has its column shut,
// or each row of a long forced tail would search the rest of it.
func (l *lister) vacate(col, spare int32) bool {
	row := l.holder[col]
	if l.seen[row] == l.search {
		return false
	}
	l.seen[row] = l.search
	if l.allowed.Allows(int(row), int(spare)) {
		l.cols[row], l.holder[spare] = spare, row
		return true
	}
	forced := true
	for _, run := range l.allowed.row(int(row)) {
		for next := l.open(run.lo, run.hi); next <= run.hi; next = l.open(next+1, run.hi) {
			if l.vacate(next, spare) {
				l.cols[row], l.holder[next] = next, row
				return true
			}
			forced = forced && (next == col || l.isShut(next))
		}
	}
	if forced {
		l.toggle(col)
		l.forced = append(l.forced, col)
	}
	return false
}
