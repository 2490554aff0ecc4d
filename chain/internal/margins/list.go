package margins

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A listing takes time and memory in proportion to the cells, at most 2^cellBits.
const cellBits = 25

// List implements [chain.Chain].
func (m *Model) List(ctx context.Context, yield func(chain.State) bool) error {
	s := m.spec
	if len(s.Rows)*len(s.Cols) > 1<<cellBits {
		return work.Exceeded(work.Listing, 0, "states of %d×%d cells are too large to list (the limit is %d cells)",
			len(s.Rows), len(s.Cols), 1<<cellBits)
	}
	if s.Shape == Counts {
		m.listCounts(yield)
		return nil
	}
	l := &lister{
		Search: chain.NewSearch(ctx, yield), spec: &m.spec,
		needs: slices.Clone(s.Cols), levels: make([]level, len(s.Rows)),
	}
	all := make([]uint64, len(s.Cols))
	for j := range all {
		all[j] = uint64(j)
	}
	l.fill(0, all)
	return l.Err()
}

// A lister fills a 0/1 matrix row by row.
//
// It ranks the columns by the ones that they still need, and in a digraph then by
// the arcs that their vertices have yet to send. If a row's choice of columns can be
// completed, so can the choice with one column swapped for a better-ranked one: this
// is the exchange behind the theorems of Havel and Hakimi, Ryser, and Kleitman and
// Wang. So a choice can be completed just if taking the best columns in every later
// row works, and one that fails rules out all that are no better. There is never a
// search among dead ends.
type lister struct {
	*chain.Search
	spec    *Spec
	needs   []int
	levels  []level
	state   chain.State
	stopped bool
}

type level struct {
	ranked []uint64 // sort keys that end in a column
	picks  []int    // ascending places in ranked
}

func column(key uint64) int { return int(key & (1<<cellBits - 1)) }

// fill lists the ways to fill the rows from i on, and reports whether there is
// one. The open columns include all that still need a one.
func (l *lister) fill(i int, open []uint64) bool {
	sums := l.spec.Rows
	if l.spec.Shape == Graph {
		sums = l.needs
	}
	for i < len(sums) && sums[i] == 0 {
		i++
	}
	if i == len(sums) {
		l.stopped = !l.Yield(l.state)
		return true
	}
	l.stopped = !l.Visit()
	if l.stopped {
		return false
	}
	at, ones := &l.levels[i], sums[i]
	choices := l.rank(i, open)
	if choices < ones {
		return false
	}
	at.picks = at.picks[:0]
	for p := range ones {
		at.picks = append(at.picks, p)
	}
	if !l.try(i) {
		return false
	}
	// The next choice moves pick k one place on, with the later picks right behind
	// it. It is no better than one that failed if it ends no sooner.
	for k, failed := ones-1, choices; k >= 0 && !l.stopped; k-- {
		end := at.picks[k] + ones - k
		if end >= failed {
			continue
		}
		for p := k; p < ones; p++ {
			at.picks[p] = end - (ones - 1 - p)
		}
		failed = end
		if l.try(i) {
			k, failed = ones, choices
		}
	}
	return true
}

// rank sorts the open columns for row i, and returns how many it may choose from.
// A digraph's column i comes after those, since later rows may take it.
func (l *lister) rank(i int, open []uint64) int {
	s, ranked := l.spec, l.levels[i].ranked[:0]
	for _, key := range open {
		j := column(key)
		if l.needs[j] == 0 || j == i && s.Shape != Binary {
			continue
		}
		merit := l.needs[j] << 13 // a digraph that can be listed has fewer than 2^13 vertices
		if s.Shape == Digraph && j > i {
			merit += s.Rows[j]
		}
		ranked = append(ranked, ^uint64(merit)<<cellBits|uint64(j))
	}
	slices.Sort(ranked)
	choices := len(ranked)
	if s.Shape == Digraph {
		ranked = append(ranked, uint64(i))
	}
	l.levels[i].ranked = ranked
	return choices
}

// try puts the picks in row i, and fills the later rows.
func (l *lister) try(i int) bool {
	at := &l.levels[i]
	before := len(l.state)
	first := i * len(l.needs)
	for _, p := range at.picks {
		j := column(at.ranked[p])
		l.needs[j]--
		l.state = append(l.state, chain.Entry{Cell: first + j, Value: 1})
	}
	sortCells(l.state[before:])
	found := l.fill(i+1, at.ranked)
	for _, e := range l.state[before:] {
		l.needs[e.Cell-first]++
	}
	l.state = l.state[:before]
	return found
}

func sortCells(s chain.State) {
	if len(s) > 1 {
		slices.SortFunc(s, func(a, b chain.Entry) int { return a.Cell - b.Cell })
	}
}

// listCounts lists tables in lexicographic order. A cell holds at most what its row
// and its column still need, and at least what the columns to its right cannot take
// of its row. Any value between can be completed.
func (m *Model) listCounts(yield func(chain.State) bool) {
	rows, rowNeeds := positive(m.spec.Rows)
	cols, colNeeds := positive(m.spec.Cols)
	var s chain.State
	values := make([]int, len(rows)*len(cols))
	put := func(i, j, value int) {
		values[i*len(cols)+j] = value
		rowNeeds[i] -= value
		colNeeds[j] -= value
		if value > 0 {
			s = append(s, chain.Entry{Cell: rows[i]*len(m.spec.Cols) + cols[j], Value: value})
		}
	}
	for i, j := 0, 0; ; j++ {
		for ; i < len(rows); i, j = i+1, 0 {
			right := 0
			for _, need := range colNeeds[j:] {
				right += need
			}
			for ; j < len(cols); j++ {
				right -= colNeeds[j]
				put(i, j, max(0, rowNeeds[i]-right))
			}
		}
		if !yield(s) {
			return
		}
		for raised := false; !raised; {
			j--
			if j < 0 {
				i, j = i-1, len(cols)-1
			}
			if i < 0 {
				return
			}
			value := values[i*len(cols)+j]
			raised = rowNeeds[i] > 0 && colNeeds[j] > 0
			if value > 0 {
				rowNeeds[i], colNeeds[j], s = rowNeeds[i]+value, colNeeds[j]+value, s[:len(s)-1]
			}
			if raised {
				put(i, j, value+1)
			}
		}
	}
}

// positive returns the places and the values of the sums that are not zero.
func positive(sums []int) (places, values []int) {
	for i, sum := range sums {
		if sum > 0 {
			places = append(places, i)
			values = append(values, sum)
		}
	}
	return places, values
}
