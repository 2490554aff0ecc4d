package format

import (
	"regexp"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// totalName matches what R (Sum), pandas (All), Excel (Grand Total) and people call the totals.
var totalName = regexp.MustCompile(`(?i)^all$|\b(sub)?(total|sum)s?\b`)

func isTotal(name string) bool { return len(name) > 2 && totalName.MatchString(name) }

func withoutTotals(names []string) []string { return slices.DeleteFunc(slices.Clone(names), isTotal) }

// dropTotals removes the last rows and columns if they are named as totals and hold the sums.
// It asks about those that have only the name, or only the sums.
func (t *Table) dropTotals(opts TableOptions) error {
	isLaw := func(row []Cell) bool { return fraction.Float(sum(row)) < 1.5 } // with its total, a law sums to 2
	anyNamed := slices.ContainsFunc(slices.Concat(t.RowNames, t.ColNames), isTotal)
	if opts.Totals == No || opts.Square && (!anyNamed || all(t.Rows, isLaw)) {
		return nil
	}
	sidesWithSums := 0
	for _, side := range []string{"column", "row"} {
		first := slices.IndexFunc(t.ColNames, isTotal)
		named := first >= 0
		if !named {
			first = t.Cols - 1
		}
		sums, odds := t.endsInSums(first)
		sidesWithSums += ints.Indicator(sums && first > 1 && odds > 2)
		namesComeLast := first > 0 && len(withoutTotals(t.ColNames)) == first
		switch {
		case named && namesComeLast && (sums || opts.Totals == Yes), !named && sums && opts.Totals == Yes:
			t.Notes = append(t.Notes, "the totals were left out, from "+nameOf(side, t.ColNames, first))
			t.Cols, t.ColNames = first, t.ColNames[:min(first, len(t.ColNames))]
			for i, row := range t.Rows {
				t.Rows[i] = slices.DeleteFunc(row, func(c Cell) bool { return int(c.Col) >= first })
			}
		case opts.Square:
		case named && !namesComeLast:
			return ask(nameOf(side, t.ColNames, first)+" is named as a total, but totals come last", Setting{"totals", "no"})
		case named:
			return ask(nameOf(side, t.ColNames, first)+" is named as a total, but is not the sum", yesOrNo("totals")...)
		case sidesWithSums == 2 || sums && first > 1 && odds > 1e5:
			return ask(nameOf(side, t.ColNames, first)+" is the sum of the rest, and may hold totals", yesOrNo("totals")...)
		}
		t.Rows, t.Cols = t.columns(), len(t.Rows)
		t.RowNames, t.ColNames = t.ColNames, t.RowNames
	}
	return nil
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
