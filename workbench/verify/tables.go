package verify

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
)

// A walkKind is a kind of closed walk that Greenhill 2013, Lemma 2.1 gives a contingency table.
type walkKind int

const (
	rowWalk    walkKind = iota // three steps in three rows
	columnWalk                 // three steps in three columns
	longWalk                   // five steps
	noWalk                     // none, or one that is not closed or takes an illegal step
	walkKinds
)

// walkCounts sums up the walks of all the tables, by kind.
type walkCounts struct {
	tables  [walkKinds]int // that have such a walk
	sharing [walkKinds]int // the most such walks on one transition
}

// The terms of the claims about contingency tables.
var (
	leastMargin = intTerm("least_margin", "the least sum of a row or column",
		func(_ context.Context, t *trial) (int, error) { return slices.Min(slices.Concat(t.Rows, t.Cols)), nil })
	largestRow = intTerm("largest_row", "the largest sum of a row",
		func(_ context.Context, t *trial) (int, error) { return slices.Max(t.Rows), nil })
	largestColumn = intTerm("largest_column", "the largest sum of a column",
		func(_ context.Context, t *trial) (int, error) { return slices.Max(t.Cols), nil })

	tableWalkTerms = slices.Concat(
		[]*Term{walkTerm("walkless_tables",
			"the number of tables with no walk, or one that is not closed or takes an illegal step",
			func(c walkCounts) int { return c.tables[noWalk] })},
		termsOfKind(rowWalk, "row", "three steps in three rows"),
		termsOfKind(columnWalk, "column", "three steps in three columns"),
		termsOfKind(longWalk, "long", "five steps"),
	)
)

// termsOfKind returns the terms NAME_walks and NAME_tables of one kind of walk.
func termsOfKind(kind walkKind, name, words string) []*Term {
	return []*Term{
		walkTerm(name+"_walks", "the most walks of "+words+" that share a transition",
			func(c walkCounts) int { return c.sharing[kind] }),
		walkTerm(name+"_tables", "the number of tables whose walk is of "+words,
			func(c walkCounts) int { return c.tables[kind] }),
	}
}

// sharingAtMost returns the part that bounds how many walks of the named kind share a transition.
func sharingAtMost(name, bound string) Part {
	return Part{
		Check:   name + "_walks <= " + bound,
		Trivial: trivialIf("no more such walks in all than the bound", name+"_tables <= "+bound),
	}
}

func walkTerm(name, meaning string, read func(walkCounts) int) *Term {
	return intTerm(name, meaning, func(ctx context.Context, t *trial) (int, error) {
		counts, err := once(t, "the walks of tables", func() (walkCounts, error) { return countWalks(ctx, t) })
		return read(counts), err
	})
}

func countWalks(ctx context.Context, t *trial) (walkCounts, error) {
	var counts walkCounts
	m, err := t.Matrix(ctx)
	if err != nil {
		return counts, err
	}
	walker, _ := chain.As[chain.OddWalker](t.Chain) // as the chain contingency is
	walkOf, err := walker.OddWalks()
	if err != nil {
		return counts, err
	}
	type use struct {
		kind       walkKind
		transition int
	}
	uses := map[use]int{}
	for x := 0; x < m.Len() && ctx.Err() == nil; x++ {
		walk, err := walkOf(m.State(x, nil))
		transitions, closed := transitionsOf(m, x, walk)
		if err != nil || !closed {
			counts.tables[noWalk]++
			continue
		}
		kind := kindOfWalk(walk, len(t.Cols))
		counts.tables[kind]++
		for _, e := range transitions {
			uses[use{kind, e}]++
			counts.sharing[kind] = max(counts.sharing[kind], uses[use{kind, e}])
		}
	}
	return counts, ctx.Err()
}

// transitionsOf returns the distinct transitions of a walk from x, and whether it is legal, odd and closed.
func transitionsOf(m *enumerate.Matrix, x int, walk []chain.Move) (transitions []int, ok bool) {
	at := x
	for _, move := range walk {
		next := m.After(at, move)
		if next < 0 || m.Transition(at, next) < 0 {
			return nil, false
		}
		transitions = append(transitions, m.Transition(at, next))
		at = next
	}
	slices.Sort(transitions)
	return slices.Compact(transitions), at == x && len(walk)%2 == 1
}

// kindOfWalk returns the kind of a closed walk on tables with the given number of columns.
func kindOfWalk(walk []chain.Move, cols int) walkKind {
	if len(walk) == 5 {
		return longWalk
	}
	rows := map[int]bool{}
	for _, e := range slices.Concat(walk...) {
		rows[e.Cell/cols] = true
	}
	if len(rows) == 3 {
		return rowWalk
	}
	return columnWalk
}
