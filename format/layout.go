package format

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A layout says where the names stand. R, pandas, NumPy, Excel and networkx write all four, around any form of data.
type layout struct {
	header   bool     // the first row names the columns
	rowNames bool     // the first column names or numbers the rows
	names    []string // of the columns; with no header they are 1, 2, …
	body     []record // the rows under the header
}

func (s *sheet) layout(header, rowNames bool) layout {
	if header {
		corner := make([]string, ints.Indicator(s.lacksCorner()))
		return layout{true, rowNames, append(corner, s.rows[0].fields...), s.rows[1:]}
	}
	names := make([]string, s.width)
	for j := range names {
		names[j] = strconv.Itoa(j + 1)
	}
	return layout{false, rowNames, names, s.rows}
}

// A form is a kind of data: a grid of numbers, or a list of edges. It says whether
// the first row and the first column of a sheet can be what a layout takes them for.
type form interface {
	topFits(l layout) bool
	sideFits(l layout) bool
}

// layouts returns those that account for every row and column. An option overrules the file.
func (s *sheet) layouts(f form, opts TableOptions) []layout {
	four := []layout{s.layout(false, false), s.layout(false, true), s.layout(true, false), s.layout(true, true)}
	return slices.DeleteFunc(four, func(l layout) bool {
		return !opts.Header.allows(l.header, f.topFits(l)) || !opts.RowNames.allows(l.rowNames, f.sideFits(l))
	})
}

// only returns the one layout that is left, or else asks about what is in doubt.
func (s *sheet) only(left []layout, opts TableOptions) (layout, error) {
	topIsClear := opts.Header != Auto || s.isHeader(s.rows[0]) || s.mayStartWithNumbers()
	switch {
	case len(left) == 1:
		return left[0], s.checkBody(left[0])
	case len(left) == 0 && topIsClear, len(left) > 0 && left[0].header == left[len(left)-1].header:
		return layout{}, ask("the first column may be the names of the rows or data", yesOrNo("row-names")...)
	}
	return layout{}, s.askHeader()
}

// checkBody refuses a layout that leaves no rows, or a row that is cut short.
func (s *sheet) checkBody(l layout) error {
	if len(l.body) == 0 {
		return errorAt(s.rows[0].line, "there is a header but no rows")
	}
	return s.checkWidths(l.body)
}

func (s *sheet) askHeader() error {
	switch first := s.rows[0]; {
	case s.edges:
		return askAbout(first, "a header or an edge", "header")
	case s.lacksCorner():
		return errorAt(first.line, "%w", ask(s.widthFault(first)+", so it is a header or is cut short", yesOrNo("header")...))
	}
	return askAbout(s.rows[0], "the names of the columns or a row of data", "header")
}

// askAbout asks which of some readings a row has.
func askAbout(row record, readings, option string) error {
	cause := show(strings.Join(trimEnd(row.fields), " ")) + " may be " + readings
	return errorAt(row.line, "%w", ask(cause, yesOrNo(option)...))
}

// mayStartWithNumbers says whether the first row can be one of a table's rows of numbers.
func (s *sheet) mayStartWithNumbers() bool {
	return !s.lacksCorner() && s.rows[0].fields[0] != "" && s.namesAboveNumbers(s.rows[0]) == 0
}

// A grid is the form of a table or a matrix that stands as it is: all but its names are numbers.
type grid struct {
	*sheet
	square bool // a square matrix is wanted
}

// side returns the first column under a layout's header, less the names of totals.
func (l layout) side() []string { return withoutTotals(column(l.body, 0)) }

// isSquare says whether a square matrix is wanted, a layout gives one, and the shape shows that it is meant.
// It does not show that for rows such as "0 1", "0 2", "2 0", which may well be a list of edges.
func (g grid) isSquare(l layout) bool {
	twoIntegers := g.width == 2 && all(g.last.fields, isNatural)
	if !g.square || g.rows[0].fields[0] == "0" && !g.lacksCorner() && (l.rowNames || l.header && twoIntegers) {
		return false
	}
	return len(l.side()) == g.width-ints.Indicator(l.rowNames)-count(g.rows[0].fields[1:], isTotal)
}

// topFits takes words only for names. Numbers can be names if they are the default names,
// the levels of a factor, or the same as the rows'.
func (g grid) topFits(l layout) bool {
	first, side := g.rows[0], l.side()
	corner := ints.Indicator(l.rowNames && !g.lacksCorner())
	top := withoutTotals(first.fields[corner:])
	switch {
	case !l.header:
		return g.mayStartWithNumbers()
	case g.isHeader(first):
		return true
	case g.lacksCorner():
		return slices.Equal(top, side) || isIndex(top) && (g.holdsNames(0) || isIndex(side) && len(top) > 2)
	case !l.rowNames:
		return g.isSquare(l) && isIndex(top) || len(top)+len(side) > 3 && (runFrom(top) == 0 || g.dwarfsTheRest(top))
	case first.fields[0] == "" && isIndex(top):
		return true
	}
	levels := len(side) > 1 && areLevels(top) && (g.holdsNames(0) || areLevels(side))
	return !isNumber(first.fields[0]) && (levels || slices.Equal(top, side) || g.isSquare(l) && g.holdsNames(0))
}

func (g grid) sideFits(l layout) bool {
	names := withoutTotals(g.rows[0].fields)
	side, body := l.side(), l.body
	switch {
	case g.width == 1:
		return !l.rowNames
	case g.holdsNames(0), l.header && isRowNamesHeading(g.rows[0].fields[0]):
		return l.rowNames
	case l.header && g.lacksCorner(): // unless R numbered the rows, the header may have lost a name
		return l.rowNames && (isIndex(side) || slices.Equal(side, names))
	case len(side) < len(body), l.header && isFactorAndLevels(names):
		return l.rowNames
	case !l.rowNames:
		return !slices.ContainsFunc(body, func(r record) bool { return g.isName(r, 0) })
	case !l.header: // the row numbers of pandas, although many a 0/1 table of two rows starts so
		hasCounts := slices.ContainsFunc(g.last.fields, func(f string) bool { return f != "0" && f != "1" })
		return runFrom(side) == 0 && g.width > 2 && (len(side) > 2 || len(side) == 2 && hasCounts)
	}
	// A crosstab of pandas has a factor's name in the corner, and its levels beneath.
	return !isSeries(names) && !isNumber(g.rows[0].fields[0]) &&
		(areLevels(side) && g.width > 2 || isIndex(side) && len(side) > 2)
}

// dwarfsTheRest says whether the first row is of levels that are over twice every number beneath them.
func (g grid) dwarfsTheRest(top []string) bool {
	isSmall := func(field string) bool { return 2*approximate(field) < approximate(top[0]) }
	return areLevels(top) && all(g.rows[1:], func(r record) bool { return all(r.fields, isSmall) })
}

func isRowNamesHeading(name string) bool {
	return slices.Contains([]string{"", "id", "index", "rownames", "unnamed:0"}, plainName(name))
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

func stemOf(name string) string { return strings.TrimRight(name, "0123456789") }

// isSeries recognises names of one kind, such as V1, V2, V3 or x, y, z.
func isSeries(names []string) bool {
	const alphabet = "a b c d e f g h i j k l m n o p q r s t u v w x y z"
	return all(names, func(name string) bool { return stemOf(name) == stemOf(names[0]) }) ||
		strings.Contains(alphabet, strings.ToLower(strings.Join(names, " ")))
}

// runFrom returns the first of fields that count up by ones, or -1.
func runFrom(fields []string) int64 {
	first, ok := natural(fieldAt(fields, 0))
	for i, field := range fields {
		n, whole := natural(field)
		ok = ok && whole && n == first+int64(i)
	}
	if !ok {
		return -1
	}
	return first
}

// isIndex recognises the default names of pandas (0, 1, …) and R (1, 2, …).
func isIndex(fields []string) bool { return runFrom(fields) == 0 || runFrom(fields) == 1 }
