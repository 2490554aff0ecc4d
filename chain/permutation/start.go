package permutation

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Start implements [chain.Starter]. When the rows are intervals, even starts put
// the longest of them as far right as they go and odd starts as far left, which
// are the two ends of Matthews' traps; from the third on they are also shuffled.
// Otherwise all starts but the first are matchings found in a random order.
func (c *Chain) Start(ctx context.Context, k int, rng *rand.Rand) (chain.State, error) {
	if k > 0 && !c.convex {
		cols, err := c.allowed.match(ctx, rng)
		return chain.FromValues(cols, nil), err
	}
	cols := slices.Clone(c.first)
	if k%2 == 1 {
		// On a band the two greedy choices agree, so part the rows that they share.
		cols = c.allowed.mirroredGreedy()
		c.shuffle(cols, rng, func(row int32) bool { return cols[row] == c.first[row] })
	}
	if k > 1 {
		c.shuffle(cols, rng, func(int32) bool { return true })
	}
	return chain.FromValues(cols, nil), nil
}

// shuffle offers each movable row a few random columns of its interval, and swaps it
// with their movable holders where it may.
func (c *Chain) shuffle(cols []int32, rng *rand.Rand, movable func(row int32) bool) {
	const offers = 4
	holder := inverse(cols)
	for row, span := range c.allowed.runs {
		for range offers {
			own := cols[row]
			col := span.lo + rng.Int32N(span.hi-span.lo+1)
			other := holder[col]
			if movable(int32(row)) && movable(other) && c.allowed.Allows(int(other), int(own)) {
				cols[row], cols[other] = col, own
				holder[col], holder[own] = int32(row), other
			}
		}
	}
}

// inverse returns the row that holds each column.
func inverse(cols []int32) []int32 {
	holder := make([]int32, len(cols))
	for row, col := range cols {
		holder[col] = int32(row)
	}
	return holder
}

// greedy finds a permutation of rows that are intervals. In order of their right
// ends, the shorter first, each takes the first free column that it may.
//
// If a row finds none, let lo..hi be the run of taken columns that ends at its
// right end. No holder of one of these begins before lo, or it would have taken
// the free column lo-1. So with this row there are too many within lo..hi.
func (r *Restrictions) greedy() ([]int32, error) {
	n := r.Len()
	order := make([]int32, n)
	cols := make([]int32, n)
	free := make([]int32, n+1)
	for i := range int32(n) {
		order[i] = i
		free[i+1] = i + 1
	}
	slices.SortFunc(order, func(a, b int32) int {
		return cmp.Or(int(r.runs[a].hi-r.runs[b].hi), int(r.runs[b].lo-r.runs[a].lo), int(a-b))
	})
	for _, row := range order {
		span := r.runs[row]
		col := span.lo
		for ; free[col] != col; col = free[col] { // free leads rightwards to a free column
			free[col] = free[free[col]]
		}
		if col > span.hi {
			for span.lo > 0 && free[span.lo-1] != span.lo-1 {
				span.lo--
			}
			return nil, r.overfull(span)
		}
		cols[row] = col
		free[col] = col + 1
	}
	return cols, nil
}

// mirror reverses the columns of rows that are intervals.
func (r *Restrictions) mirror() *Restrictions {
	last := int32(r.Len() - 1)
	mirror := &Restrictions{runs: make([]run, r.Len()), first: r.first}
	for row, span := range r.runs {
		mirror.runs[row] = run{last - span.hi, last - span.lo}
	}
	return mirror
}

// mirroredGreedy is greedy from right to left, for rows that have a permutation.
func (r *Restrictions) mirroredGreedy() []int32 {
	last := int32(r.Len() - 1)
	cols, _ := r.mirror().greedy()
	for row := range cols {
		cols[row] = last - cols[row]
	}
	return cols
}

// overfull returns the error for a span of columns that has too many rows within it.
func (r *Restrictions) overfull(span run) error {
	var rows, cols []int
	for i, row := range r.runs {
		if span.lo <= row.lo && row.hi <= span.hi {
			rows = append(rows, i)
		}
	}
	for col := span.lo; col <= span.hi; col++ {
		cols = append(cols, int(col))
	}
	return r.hallError(rows, cols)
}

// match finds a permutation as a maximum matching. If that leaves out a row, the
// alternating paths from it reach one column fewer than they do rows.
func (r *Restrictions) match(ctx context.Context, rng *rand.Rand) ([]int32, error) {
	n := r.Len()
	mates, err := graphs.MaximumMatching(ctx, graphs.New(2*n, r.edges()), rng)
	if err != nil {
		return nil, err
	}
	unmatched := slices.Index(mates[:n], -1)
	if unmatched < 0 {
		for row := range n {
			mates[row] -= int32(n)
		}
		return mates[:n], nil
	}
	rows := []int{unmatched}
	reached := make([]bool, n)
	var cols []int
	for i := 0; i < len(rows); i++ {
		for col := range r.Columns(rows[i]) {
			if !reached[col] {
				reached[col] = true
				cols = append(cols, col)
				rows = append(rows, int(mates[n+col]))
			}
		}
	}
	return nil, r.hallError(rows, cols)
}

// hallError names rows that break Hall's condition, with all the columns that they may take.
func (r *Restrictions) hallError(rows, cols []int) error {
	if len(cols) == 0 {
		return chain.Undefinedf("no permutation fits: %s may take no column", listNames("row", r.RowNames, rows))
	}
	return chain.Undefinedf("no permutation fits: %s may take only %s",
		listNames("row", r.RowNames, rows), listNames("column", r.ColumnNames, cols))
}

// listNames spells a set of rows or columns for a message, and cuts a long one short.
func listNames(noun string, names []string, members []int) string {
	const shown = 8
	if len(members) == 1 {
		return noun + " " + name(names, members[0])
	}
	slices.Sort(members)
	var words []string
	for _, i := range members[:min(shown, len(members))] {
		words = append(words, name(names, i))
	}
	if len(members) > shown {
		words[shown-2], words[shown-1] = "…", name(names, members[len(members)-1])
	}
	return fmt.Sprintf("the %d %ss %s", len(members), noun, strings.Join(words, ", "))
}
