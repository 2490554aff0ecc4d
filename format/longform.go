package format

import (
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// These match the names of the two states of a transition, such as "state_lag" and "next state".
var (
	earlierState = regexp.MustCompile(`(?i)(^|[^a-z])(from|source|src|origin|prev|previous|before|lag)($|[^a-z])`)
	laterState   = regexp.MustCompile(`(?i)(^|[^a-z])(to|target|dst|dest|destination|next|after|lead)($|[^a-z])`)
)

// orderStates puts first the factor that holds the state which a transition leaves. If the names are in the other
// order, both must show it, since a word such as "target" has other uses.
func orderStates(names []string, by []int) ([]int, error) {
	first, second, reversed := names[by[0]], names[by[1]], []int{by[1], by[0]}
	switch {
	case earlierState.MatchString(first), laterState.MatchString(second):
	case laterState.MatchString(first) && earlierState.MatchString(second):
		return reversed, nil
	case laterState.MatchString(first), earlierState.MatchString(second):
		cause := "the transitions may lead from " + show(second) + " to " + show(first) + ", or the other way"
		return nil, ask(cause, factorsAre(reversed), factorsAre(by))
	}
	return by, nil
}

// isLongForm says whether a sheet has a row for each cell or observation: Yes if it must, and Auto if it may.
// It also returns the factors, which are the columns between any row numbers and the counts, and those of names.
func (s *sheet) isLongForm(l layout) (_ Choice, factors []int) {
	names, body := l.names, l.body
	numbered := isRowNamesHeading(names[0]) && all(column(body, 0), isNatural)
	counts := slices.IndexFunc(names, isFreq)
	if counts < 0 && s.holdsNames(s.width-1) {
		counts = slices.IndexFunc(names, isN)
	}
	if counts < 0 {
		counts = s.width - 1
	}
	for j := ints.Indicator(numbered); j < s.width; j++ {
		if j < counts || s.holdsNames(j) {
			factors = append(factors, j)
		}
	}
	if j := s.width - 2; slices.Equal(factors, []int{j}) && s.mayEndInOutcomes(l) {
		return Auto, []int{j, j + 1}
	}
	if len(factors) < 2 {
		return No, nil
	}
	rows, cols := column(body, factors[0]), column(body, factors[1])
	counted := len(factors) == 2 && headsCounts(names[counts])
	switch named := s.holdsNames(factors[0]); {
	case named && s.holdsNames(factors[1]):
		return Yes, factors
	case names[factors[0]] == "", named && repeated(rows) < 0,
		!named && !s.holdsNames(factors[1]) && isSeries(names[factors[0]:]):
		return No, nil
	case isFreq(names[s.width-1]):
		return Yes, factors
	case named, counted, s.holdsNames(factors[1]) && repeated(cols) >= 0,
		len(factors) == 2 && l.header && listsPairs(body, factors):
		return Auto, factors
	}
	return No, nil
}

// mayHaveTitle says whether the second of many rows has two levels that never recur. Where blanks separate
// the fields, a title of two words is as wide as the header, and that row may then be the header.
func (s *sheet) mayHaveTitle() bool {
	const manyRows = 8
	return s.separator == blank && s.width == 2 && len(s.rows) > manyRows &&
		all(s.rows[1].fields, isText) && !s.recurs(s.rows[1], s.rows[1].fields...)
}

// mayEndInOutcomes says whether the last two columns may be a group and a numeric outcome for each observation.
// They may if the groups are names that recur. If they are numbers, the headings must be unlike,
// and the levels few: a table of them would have at least one observation for every two cells.
func (s *sheet) mayEndInOutcomes(l layout) bool {
	const fewestRows, mostLevels, sampled = 6, 12, 1000
	j := s.width - 2
	if s.holdsNames(j) {
		return repeated(column(l.body, j)) >= 0
	}
	rows := l.body[:min(len(l.body), sampled)]
	groups, outcomes := levels(column(rows, j)).n, levels(column(rows, j+1)).n
	return len(rows) >= fewestRows && stemOf(l.names[j]) != stemOf(l.names[j+1]) &&
		max(groups, outcomes) <= mostLevels && groups*outcomes <= 2*len(rows)
}

// listsPairs says whether two columns have every pair of levels once, as in R, or some in order, as in pandas.
func listsPairs(body []record, by []int) bool {
	rows, cols := column(body, by[0]), column(body, by[1])
	return repeated(rows) >= 0 && repeated(cols) >= 0 && !repeatsPair(body, by) &&
		(levels(rows).n*levels(cols).n == len(body) || areLevels(slices.Compact(rows)))
}

// levels numbers the distinct fields in order of appearance, as the labels of vertices are.
func levels(fields []string) *builder {
	b := &builder{}
	for _, field := range fields {
		b.vertex(field)
	}
	return b
}

func repeatsPair(body []record, by []int) bool {
	pairs := map[[2]string]bool{}
	for _, row := range body {
		pairs[[2]string{row.fields[by[0]], row.fields[by[1]]}] = true
	}
	return len(pairs) < len(body)
}

func factorsAre(by []int) Setting { return Setting{"factors", fmt.Sprintf("%d,%d", by[0]+1, by[1]+1)} }

// crossTabulate adds up the counts over two factors. With no column of counts, each row counts once.
func (t *Table) crossTabulate(s *sheet, l layout, by []int, opts TableOptions) (err error) {
	if len(by) != 2 || by[0] == by[1] || len(opts.Factors) > 3 {
		cause := "a table in long form needs two factors, chosen from " + listNames(l.names)
		return ask(cause, Setting{"factors", "ROWS,COLUMNS"})
	}
	if opts.Square && opts.Factors == nil {
		if by, err = orderStates(l.names, by); err != nil {
			return err
		}
	}
	if l.body, err = t.withoutMargins(s, l, by, opts); err != nil {
		return err
	}
	names, body := l.names, l.body
	j, err := s.findCounts(l, by, opts)
	if err != nil {
		return err
	}
	counts, how := &Column{Values: slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, len(body))}, "rows counted"
	if j >= 0 {
		if counts, err = s.parseColumn(l, j, opts.Decimal); err != nil {
			return err
		}
		t.fractions = slices.ContainsFunc(column(body, j), isFraction)
		how = quoteName(names[j]) + " added up"
	}
	t.Reading = fmt.Sprintf(", from long form: %s by %s and %s", how, quoteName(names[by[0]]), quoteName(names[by[1]]))
	return t.addUp(body, by, counts.Values, opts)
}

// addUp names the rows and columns by the levels of the two factors, and adds each count to its cell.
func (t *Table) addUp(body []record, by []int, counts []*big.Rat, opts TableOptions) error {
	rows, cols := column(body, by[0]), column(body, by[1])
	rowOf, colOf := levels(rows), levels(cols)
	if states := levels(slices.Concat(rowOf.labels, colOf.labels)); opts.Square && states.n < rowOf.n+colOf.n {
		inOne := func(state string) bool { return rowOf.find(state) < 0 || colOf.find(state) < 0 }
		if err := t.checkSpelling(states.labels, inOne, by, opts); err != nil {
			return err
		}
		rowOf, colOf = states, states // some state may be only left, or only entered
	}
	for _, factor := range slices.Compact([]*builder{rowOf, colOf}) {
		if one, other, ok := factor.lookalikes(); ok {
			t.Notes = append(t.Notes, show(one)+" and "+show(other)+" look alike, but are two levels")
		}
	}
	t.Rows, t.Cols = make([][]Cell, rowOf.n), colOf.n
	t.RowNames, t.ColNames = rowOf.labels, slices.Clone(colOf.labels)
	cells := map[[2]int32]*fraction.Sum{}
	for k, count := range counts {
		if count == nil || rows[k] == "" || cols[k] == "" {
			return errorAt(body[k].line, "a row in long form needs both of its levels, and a finite count; "+
				"if a level stands once for several rows, as in merged cells, repeat it")
		}
		at := [2]int32{rowOf.find(rows[k]), colOf.find(cols[k])}
		cell := cells[at]
		if cell == nil {
			cell = new(fraction.Sum)
			cells[at] = cell
		}
		cell.Add(count)
	}
	for _, at := range slices.SortedFunc(maps.Keys(cells), func(a, b [2]int32) int { return int(a[1] - b[1]) }) {
		if total := cells[at].Rat(); total.Sign() != 0 {
			t.Rows[at[0]] = append(t.Rows[at[0]], Cell{at[1], total})
		}
	}
	return nil
}
