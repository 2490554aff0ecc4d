package permutation

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/perfect"
)

// Connected implements [chain.Connector]. Transpositions connect the states if the rows
// are intervals (Matthews 2008, Corollary 6.5) or nearly full, and adjacent ones do if the
// rows are monotone, since any descent may then be undone (Lemma 6.10).
func (c *Chain) Connected() (chain.Chain, string, error) {
	switch {
	case !c.convex && !c.allowed.dense():
		return nil, "", errors.New("the restrictions are not intervals, " +
			"so two permutations may differ by a long cycle that no swap shortens")
	case c.adjacent && !c.allowed.Monotone():
		wider := *c
		wider.adjacent = false
		return &wider, "swaps of rows that are not adjacent", nil
	}
	return c, "", nil
}

// dense reports whether n ≥ 4k+4, where no row or column has more than k cells forbidden.
//
// Transpositions then carry out any cycle of rows, each of which is to take the column of
// the next. A helper row lends its own column and holds that of the first, while the loan
// is passed along the cycle. Before each pass two swaps change the helper for one that may
// hold both the first column and the loan, and whose column the next two rows may take.
// That rules out at most 4k+3 rows.
func (r *Restrictions) dense() bool {
	n := r.Len()
	least := n - (n-4)/4     // the ones that each row and column needs
	rise := make([]int, n+1) // how many more ones a column has than the one before
	for row := range n {
		ones := 0
		for _, run := range r.row(row) {
			ones += int(run.hi-run.lo) + 1
			rise[run.lo]++
			rise[run.hi+1]--
		}
		if ones < least {
			return false
		}
	}
	for col, ones := 0, 0; col < n; col++ {
		ones += rise[col]
		if ones < least {
			return false
		}
	}
	return true
}

// shortestFirst returns the rows in order of the width of their spans.
func (r *Restrictions) shortestFirst() []int32 {
	keys := make([]uint64, r.Len())
	order := make([]int32, r.Len())
	for row := range keys {
		lo, hi := r.Span(row)
		keys[row] = uint64(hi-lo+1)<<32 | uint64(row)
	}
	slices.Sort(keys)
	for i, key := range keys {
		order[i] = int32(uint32(key))
	}
	return order
}

// DetailedBalance implements [chain.Balanced].
func (*Chain) DetailedBalance() {}

// Mixing implements [chain.Mixer]. For monotone rows the thesis has a quasi-polynomial bound (Theorem 6.9),
// and Dyer, Jerrum and Müller a polynomial one. Rows that are only convex or biconvex can be exponentially slow.
func (c *Chain) Mixing() chain.Mixing {
	switch {
	case c.adjacent:
	case c.allowed.Monotone():
		return chain.Mixing{Theorem: "Dyer, Jerrum and Müller 2017, for monotone rows"}
	case c.allowed.LeftAligned():
		return chain.Mixing{Theorem: "Matthews 2008, Lemma 6.13, for left-aligned rows"}
	}
	return chain.Mixing{
		Doubt: "rapid mixing is proved only for swaps of any two rows, where the rows are monotone or left-aligned",
	}
}

// Substitute implements [chain.Substituter]: the theorems are for swaps of any two rows.
func (c *Chain) Substitute() (chain.Chain, string) {
	if !c.adjacent {
		return nil, ""
	}
	wider := *c
	wider.adjacent = false
	return &wider, "the transposition chain"
}

// Hints implements [chain.Hinter].
func (c *Chain) Hints() chain.Hints { return chain.Hints{Observables: c.observables} }

// observables includes the place of the longest row, which is the one that must cross
// the bottleneck in Matthews' traps.
func (c *Chain) observables() []chain.Observable {
	longest := int(c.allowed.shortestFirst()[c.allowed.Len()-1])
	return []chain.Observable{
		chain.Linear("sum of row times column", func(row int) float64 { return float64(row) }),
		{Name: "place of the longest row", Of: func(s chain.State) float64 { return float64(s.At(longest)) }},
	}
}

// Exact implements [chain.Drawable], for rows that are nested or whose graph is narrow, planar or dense.
func (c *Chain) Exact(ctx context.Context, budget chain.Budget) (*chain.Source, error) {
	if source := c.nested(); source != nil {
		return source, nil
	}
	// To build the graph and look at it takes about this long for each edge.
	const edgeCost = 250 * time.Nanosecond
	if c.allowed.Ones() > min(maxCountedOnes, int(budget/edgeCost)) {
		return nil, nil
	}
	g := c.allowed.graph()
	return perfect.Source(ctx, g, budget, func(edge int) chain.Entry {
		return chain.Entry{Cell: int(g.Edges[edge].U), Value: int(g.Edges[edge].V) - c.allowed.Len()}
	})
}

// Rejection implements [chain.Rejector].
func (c *Chain) Rejection(context.Context) (*chain.Rejection, error) {
	if c.allowed.Ones() > maxCountedOnes {
		return nil, nil
	}
	return perfect.Rejection(c.allowed.graph()), nil
}

// nested returns a source if each row is an interval that holds all the shorter ones, as
// left-aligned rows do (Matthews 2008, §6.6), and otherwise nil. From the shortest up,
// each row takes one of its free columns. Their number does not depend on what the
// earlier rows took, so all permutations are equally likely.
func (c *Chain) nested() *chain.Source {
	if !c.convex {
		return nil
	}
	runs := c.allowed.runs
	order := c.allowed.shortestFirst()
	columns := make([]int32, 0, len(order)) // in the order in which the rows reach them
	reached := run{runs[order[0]].lo, runs[order[0]].lo - 1}
	for _, row := range order {
		if runs[row].lo > reached.lo || runs[row].hi < reached.hi {
			return nil
		}
		for ; reached.lo > runs[row].lo; reached.lo-- {
			columns = append(columns, reached.lo-1)
		}
		for ; reached.hi < runs[row].hi; reached.hi++ {
			columns = append(columns, reached.hi+1)
		}
	}
	return &chain.Source{How: "row by row, since the intervals are nested", NewDraw: func() chain.Draw {
		free := chain.Padded[int32](len(order))
		cols := chain.Padded[int32](len(order))
		return func(_ context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			copy(free, columns)
			for taken, row := range order {
				i := taken + dice.Pick(int(runs[row].hi-runs[row].lo)+1-taken)
				cols[row], free[i] = free[i], free[taken]
			}
			return chain.FromValues(cols, buf), nil
		}
	}}
}
