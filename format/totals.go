package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// totalName matches what R (Sum), pandas (All), Excel (Grand Total) and people call the totals.
var totalName = regexp.MustCompile(`^All$|(?i)\b(sub)?(total|sum)s?\b`)

// wholeTotalName does not match a remark that has such a word.
var wholeTotalName = regexp.MustCompile(`^All$|(?i)^(grand )?(total|sum)$`)

func isTotal(name string) bool {
	lower := strings.ToLower(name) // looking for the words first spares most names the slow expression
	return (name == "All" || strings.Contains(lower, "total") || strings.Contains(lower, "sum")) && totalName.MatchString(name)
}

// withoutTotals cuts the names of totals from the end of a list.
func withoutTotals(names []string) []string {
	for len(names) > 0 && isTotal(names[len(names)-1]) {
		names = names[:len(names)-1]
	}
	return names
}

// dropTotals removes the last rows and columns if they are named as totals and hold the sums.
// It asks about those that have only the name, or only the sums.
func (t *Table) dropTotals(opts TableOptions) error {
	isLaw := func(row []Cell) bool { return fraction.Float(sum(row)) < 1.5 } // with its total, a law sums to 2
	anyNamed := slices.ContainsFunc(slices.Concat(t.RowNames, t.ColNames), isTotal)
	n := t.Cols
	if opts.Square && opts.Totals != No && len(t.RowNames) == n+1 && wholeTotalName.MatchString(t.RowNames[n]) {
		t.Notes = append(t.Notes, "the totals were left out, from "+nameOf("row", t.RowNames, n))
		t.Rows, t.RowNames = t.Rows[:n], t.RowNames[:n] // the matrix is square without them
	}
	if opts.Totals == No || opts.Square && (!anyNamed || all(t.Rows, isLaw)) || !anyNamed && !t.mayEndInSums() {
		return nil
	}
	sidesWithSums := 0
	for _, side := range []string{"column", "row"} {
		first := slices.IndexFunc(t.ColNames, isTotal)
		named := first >= 0
		if !named {
			first = t.Cols - 1
		}
		which := nameOf(side, t.ColNames, first)
		sums, odds := t.endsInSums(first)
		sidesWithSums += ints.Indicator(sums && first > 1 && odds > 2)
		namesComeLast := first > 0 && len(withoutTotals(t.ColNames)) == first
		switch {
		case namesComeLast && (sums || opts.Totals == Yes), !named && sums && opts.Totals == Yes:
			t.Notes = append(t.Notes, "the totals were left out, from "+which)
			t.Cols = first
			t.ColNames = t.ColNames[:min(first, len(t.ColNames))]
			for i, row := range t.Rows {
				t.Rows[i] = slices.DeleteFunc(row, func(c Cell) bool { return int(c.Col) >= first })
			}
		case opts.Square:
		case named && !namesComeLast:
			cause := which + " is named as a total, but totals come last, so delete it unless it is data"
			return ask(cause, Setting{"totals", "no"})
		case named:
			return ask(which+" is named as a total, but is not the sum", yesOrNo("totals")...)
		case sidesWithSums == 2 || sums && first > 1 && (odds > 1e5 || isN(fieldAt(t.ColNames, first))):
			return ask(which+" is the sum of the rest, and may hold totals", yesOrNo("totals")...)
		}
		t.transpose()
	}
	return nil
}

// mayEndInSums looks only at the first row and column, which spares most tables being transposed.
func (t *Table) mayEndInSums() bool {
	var firstColumn []Cell
	for i := range t.Rows {
		firstColumn = append(firstColumn, Cell{int32(i), t.At(i, 0)})
	}
	inRow, _ := t.endsInSums(t.Cols - 1)
	inColumn, _ := (&Table{Rows: [][]Cell{firstColumn}, Cols: len(t.Rows)}).endsInSums(len(t.Rows) - 1)
	return inRow || inColumn
}

// endsInSums says whether each column from the first on is the sum of those before the first.
// The odds are roughly those against a coincidence: an entry n is a sum by chance once in n times.
func (t *Table) endsInSums(first int) (sums bool, odds float64) {
	odds = 1
	for i, row := range t.Rows {
		rest := sum(row[:count(row, func(c Cell) bool { return int(c.Col) < first })])
		for j := first; j < t.Cols; j++ {
			if t.At(i, j).Cmp(rest) != 0 {
				return false, 0
			}
		}
		odds *= max(1, fraction.Float(rest))
	}
	return first > 0, odds
}

// withoutMargins drops the rows of a table in long form that hold the totals over a third factor,
// as R's addmargins gives them. They would be counted twice.
func (t *Table) withoutMargins(s *sheet, l layout, by []int, opts TableOptions) ([]record, error) {
	body := l.body
	for j, name := range l.names {
		if opts.Totals == No || slices.Contains(by, j) || !s.holdsNames(j) {
			continue
		}
		isMargin := func(r record) bool { return wholeTotalName.MatchString(r.fields[j]) }
		if n := count(body, isMargin); n == 0 || n == len(body) {
			continue
		}
		if opts.Totals == Auto {
			return nil, ask("a level of "+show(name)+" is named as a total, and may hold the sums", yesOrNo("totals")...)
		}
		body = slices.DeleteFunc(slices.Clone(body), isMargin)
		t.Notes = append(t.Notes, "the totals over "+show(name)+" were left out")
	}
	return body, nil
}
