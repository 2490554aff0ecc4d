package permtest

import (
	"cmp"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sort"

	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// MaxRows is the most rows, for which Spearman's sum still fits in a word.
const MaxRows = 1 << 21

// A Row is an observation, whose Y could only have been seen in the closed interval
// from Lower to Upper. A bound that is nil is absent.
type Row struct{ X, Y, Lower, Upper *big.Rat }

// A RowError says what is wrong with one row.
type RowError struct {
	Row    int // from 0
	Reason string
}

func (e *RowError) Error() string { return fmt.Sprintf("row %d: %s", e.Row+1, e.Reason) }

// A number is compared as a float, and exactly only if that ties.
type number struct {
	rounded float64
	exact   *big.Rat
}

func numberOf(r *big.Rat) number {
	rounded, _ := r.Float64()
	return number{rounded, r}
}

func (a number) compare(b number) int {
	if order := cmp.Compare(a.rounded, b.rounded); order != 0 || a.exact == b.exact {
		return order
	}
	return a.exact.Cmp(b.exact)
}

// ranked is all that the test needs of the data. The rows ascend in x, and the columns are
// the values of y in ascending order, each as often as it occurs.
type ranked struct {
	xTies, yTies []int // where each run of equal values begins, and then the number of rows
	intervals    []fixtures.Interval
	observed     []int32 // each row's column
}

func rank(rows []Row) (*ranked, error) {
	n := len(rows)
	switch {
	case n == 0:
		return nil, errors.New("there are no rows")
	case n > MaxRows:
		return nil, work.Limitf("there are %d rows, and the limit is %d", n, MaxRows)
	}
	type entry struct {
		x, y         number
		lower, upper *big.Rat
		interval     fixtures.Interval
		column       int32
	}
	entries := make([]entry, n)
	for i, row := range rows {
		if reason := row.fault(); reason != "" {
			return nil, &RowError{i, reason}
		}
		entries[i] = entry{x: numberOf(row.X), y: numberOf(row.Y), lower: row.Lower, upper: row.Upper}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.y.compare(b.y) })
	below := func(bound *big.Rat, order int) int {
		at := numberOf(bound)
		return sort.Search(n, func(j int) bool { return entries[j].y.compare(at) >= order })
	}
	for i := range entries {
		e := &entries[i]
		e.column = int32(i)
		e.interval = (fixtures.Interval{Lo: 1, Hi: n})
		if e.lower != nil {
			e.interval.Lo = 1 + below(e.lower, 0)
		}
		if e.upper != nil {
			e.interval.Hi = below(e.upper, 1)
		}
	}
	d := &ranked{yTies: ties(n, func(i int) number { return entries[i].y })}
	// Rows that tie in all but y are interchangeable, so this order tells nothing of the permutation.
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(a.x.compare(b.x),
			a.interval.Lo-b.interval.Lo, a.interval.Hi-b.interval.Hi, int(a.column-b.column))
	})
	d.xTies = ties(n, func(i int) number { return entries[i].x })
	for _, e := range entries {
		d.intervals = append(d.intervals, e.interval)
		d.observed = append(d.observed, e.column)
	}
	return d, nil
}

func (r Row) fault() string {
	spell := func(value *big.Rat) string { return quantity.Rat(value).Decimal(20) }
	switch {
	case r.X == nil || r.Y == nil:
		return "x and y must be finite numbers"
	case r.Lower != nil && r.Y.Cmp(r.Lower) < 0:
		return fmt.Sprintf("y is %s, which is below its lower bound %s", spell(r.Y), spell(r.Lower))
	case r.Upper != nil && r.Y.Cmp(r.Upper) > 0:
		return fmt.Sprintf("y is %s, which is above its upper bound %s", spell(r.Y), spell(r.Upper))
	}
	return ""
}

func ties(n int, sorted func(int) number) []int {
	begins := []int{0}
	for i := 1; i < n; i++ {
		if sorted(i-1).compare(sorted(i)) != 0 {
			begins = append(begins, i)
		}
	}
	return append(begins, n)
}

// leastPermutations is a lower bound, which spares most listings that would fail. It splits
// the observed columns into blocks, within each of which the holders may take any column.
func (d *ranked) leastPermutations() float64 {
	n := len(d.observed)
	holder := make([]int, n)
	for row, col := range d.observed {
		holder[col] = row
	}
	least, first, reach := 1.0, 1, n
	for col := 1; col <= n; col++ {
		interval := d.intervals[holder[col-1]]
		if interval.Lo > first || col > reach {
			first, reach = col, n
		}
		least *= float64(col - first + 1)
		reach = min(reach, interval.Hi)
	}
	return least
}
