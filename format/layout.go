package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A layout says where the names of a table stand. R, pandas, NumPy and Excel write all four.
type layout struct {
	header   bool // the first row names the columns
	rowNames bool // the first column names the rows
}

// layouts returns those that the options allow and that account for every row and column.
// Where a square matrix is wanted, those that give one rule out the others.
func (s *sheet) layouts(opts TableOptions) []layout {
	var fitting, square []layout
	for _, l := range []layout{{false, false}, {false, true}, {true, false}, {true, true}} {
		isSquare := opts.Square && s.isSquare(l)
		if opts.Header.allows(l.header, s.topFits(l, isSquare)) && opts.RowNames.allows(l.rowNames, s.sideFits(l)) {
			fitting = append(fitting, l)
			if isSquare {
				square = append(square, l)
			}
		}
	}
	if square != nil && !opts.mayLackRows {
		return square
	}
	return fitting
}

// side returns the first column under a layout's header, less the names of totals.
func (s *sheet) side(l layout) []string {
	return withoutTotals(column(s.rows[ints.Indicator(l.header):], 0))
}

// isSquare says whether a layout gives a square matrix, and the shape shows that it is meant.
// It does not show that for rows such as "0 1", "0 2", "2 0", which may well be a list of edges.
func (s *sheet) isSquare(l layout) bool {
	twoIntegers := s.width == 2 && all(s.last.fields, isNatural)
	if s.rows[0].fields[0] == "0" && !s.lacksCorner() && (l.rowNames || l.header && twoIntegers) {
		return false
	}
	return len(s.side(l)) == s.width-ints.Indicator(l.rowNames)-count(s.rows[0].fields[1:], isTotal)
}

// topFits says whether the first row can be what a layout takes it for. Words can only be names.
// Numbers can be names if they are the default names, the levels of a factor, or the same as the rows'.
func (s *sheet) topFits(l layout, isSquare bool) bool {
	first, side := s.rows[0], s.side(l)
	corner := ints.Indicator(l.rowNames && !s.lacksCorner())
	top := withoutTotals(first.fields[corner:])
	switch {
	case !l.header:
		return !s.lacksCorner() && first.fields[0] != "" && s.namesAboveNumbers(first) == 0
	case s.isHeader(first):
		return true
	case s.lacksCorner():
		return slices.Equal(top, side) || isIndex(top) && (s.holdsNames(0) || isIndex(side) && len(top) > 2)
	case !l.rowNames:
		return isSquare && isIndex(top) || len(top)+len(side) > 3 && (runFrom(top) == 0 || s.dwarfsTheRest(top))
	case first.fields[0] == "" && isIndex(top):
		return true
	}
	levels := len(side) > 1 && areLevels(top) && (s.holdsNames(0) || areLevels(side))
	return !isNumber(first.fields[0]) && (levels || slices.Equal(top, side) || isSquare && s.holdsNames(0))
}

// sideFits says whether the first column can be what a layout takes it for.
func (s *sheet) sideFits(l layout) bool {
	names := withoutTotals(s.rows[0].fields)
	side := s.side(l)
	body := s.rows[ints.Indicator(l.header):]
	switch {
	case s.width == 1:
		return !l.rowNames
	case s.holdsNames(0), l.header && isRowNamesHeading(s.rows[0].fields[0]):
		return l.rowNames
	case l.header && s.lacksCorner(): // unless R numbered the rows, the header may have lost a name
		return l.rowNames && (isIndex(side) || slices.Equal(side, names))
	case len(side) < len(body), l.header && isFactorAndLevels(names):
		return l.rowNames
	case !l.rowNames:
		return !slices.ContainsFunc(body, func(r record) bool { return s.isName(r, 0) })
	case !l.header: // the row numbers of pandas, although many a 0/1 table of two rows starts so
		hasCounts := slices.ContainsFunc(s.last.fields, func(f string) bool { return f != "0" && f != "1" })
		return runFrom(side) == 0 && s.width > 2 && (len(side) > 2 || len(side) == 2 && hasCounts)
	}
	// A crosstab of pandas has a factor's name in the corner, and its levels beneath.
	return !isSeries(names) && !isNumber(s.rows[0].fields[0]) &&
		(areLevels(side) && s.width > 2 || isIndex(side) && len(side) > 2)
}

// doubt returns the question to ask when no layout is left, or several are.
func (s *sheet) doubt(left []layout, opts TableOptions) error {
	topIsClear := opts.Header != Auto || s.isHeader(s.rows[0]) || s.topFits(layout{}, false)
	if len(left) == 0 && topIsClear || len(left) > 0 && left[0].header == left[len(left)-1].header {
		return ask("the first column may be the names of the rows or data", yesOrNo("row-names")...)
	}
	return s.askHeader()
}

func (s *sheet) askHeader() error {
	cause := show(strings.Join(s.rows[0].fields, " ")) + " may be the names of the columns or a row of data"
	if s.lacksCorner() {
		cause = s.widthFault(s.rows[0]) + ", so it is a header or is cut short"
	}
	return errorAt(s.rows[0].line, "%w", ask(cause, yesOrNo("header")...))
}

func isRowNamesHeading(name string) bool {
	return slices.Contains([]string{"", "id", "index", "rownames", "row.names", "unnamed: 0"}, strings.ToLower(name))
}

// areLevels says whether fields are numbers that rise, as R and pandas sort the levels of a factor.
func areLevels(fields []string) bool {
	byValue := func(a, b string) int { return cmp.Compare(approximate(a), approximate(b)) }
	return len(fields) > 1 && all(fields, isNumber) && slices.IsSortedFunc(fields, byValue) && repeated(fields) < 0
}

// isFactorAndLevels recognises a header such as "dose,0,1", whose first name is not like the rest.
func isFactorAndLevels(names []string) bool {
	return len(names) > 1 && isText(names[0]) && all(names[1:], isNumber)
}

// dwarfsTheRest says whether the first row is of levels that are over twice every number beneath them.
func (s *sheet) dwarfsTheRest(top []string) bool {
	isSmall := func(field string) bool { return 2*approximate(field) < approximate(top[0]) }
	return areLevels(top) && all(s.rows[1:], func(r record) bool { return all(r.fields, isSmall) })
}

// isSeries recognises names of one kind, such as V1, V2, V3 or x, y, z.
func isSeries(names []string) bool {
	stem := func(name string) string { return strings.TrimRight(name, "0123456789") }
	const alphabet = "a b c d e f g h i j k l m n o p q r s t u v w x y z"
	return all(names, func(name string) bool { return stem(name) == stem(names[0]) }) ||
		strings.Contains(alphabet, strings.ToLower(strings.Join(names, " ")))
}

// runFrom returns the first of fields that count up by ones, or -1.
func runFrom(fields []string) int64 {
	if len(fields) == 0 {
		return -1
	}
	first, _ := natural(fields[0])
	for i, field := range fields {
		if n, ok := natural(field); !ok || n != first+int64(i) {
			return -1
		}
	}
	return first
}

// isIndex recognises the default names of pandas (0, 1, …) and R (1, 2, …).
func isIndex(fields []string) bool { return runFrom(fields) == 0 || runFrom(fields) == 1 }
