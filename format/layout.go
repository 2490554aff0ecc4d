package format

import (
	"cmp"
	"strconv"
	"strings"
)

// A layout says where the names stand. R, pandas, NumPy, Excel and networkx write all four, around any form of data.
type layout struct {
	header   bool     // the first row names the columns
	rowNames bool     // the first column names or numbers the rows
	names    []string // of the columns; with no header they are 1, 2, …
	body     []record // the rows under the header
}

// layout puts the names above their columns. R gives its row names no heading, so its header starts a column late.
func (s *sheet) layout(header, rowNames bool) layout {
	top := s.rows[0].fields
	switch {
	case header && (s.lacksCorner() || rowNames && s.endsWithoutName()):
		return layout{true, rowNames, append([]string{""}, top[:s.width-1]...), s.rows[1:]}
	case header:
		return layout{true, rowNames, top, s.rows[1:]}
	}
	numbers := make([]string, s.width)
	for j := range numbers {
		numbers[j] = strconv.Itoa(j + 1)
	}
	return layout{false, rowNames, numbers, s.rows}
}

// side returns the first column under a layout's header, less the names of totals.
func (l layout) side() []string { return withoutTotals(column(l.body, 0)) }

// layouts returns those that account for every row and column, given what the file shows of a header
// and of row names. Auto stands for a doubt, and keeps both answers. An option overrules the file.
func (s *sheet) layouts(opts TableOptions, header Choice, rowNames func(layout) Choice) (left []layout) {
	for _, hasHeader := range cmp.Or(opts.Header, header).answers() {
		for _, hasRowNames := range cmp.Or(opts.RowNames, rowNames(s.layout(hasHeader, false))).answers() {
			left = append(left, s.layout(hasHeader, hasRowNames))
		}
	}
	return left
}

// only returns the one layout that is left, or else asks about what is in doubt.
func (s *sheet) only(left []layout) (layout, error) {
	l := left[0]
	switch {
	case l.header != left[len(left)-1].header:
		return l, s.askHeader()
	case len(left) > 1 && len(l.body) > 0:
		return l, ask("the first column may be the names of the rows or data", yesOrNo("row-names")...)
	}
	return l, s.checkBody(l)
}

// checkBody refuses a layout that leaves no rows, or a row that is cut short.
func (s *sheet) checkBody(l layout) error {
	switch {
	case len(l.body) > 0:
		return s.checkWidths(l.body)
	case s.edges:
		return errorAt(s.rows[0].line, "there is a header but no edges")
	}
	return errorAt(s.rows[0].line, "there is a header but no rows")
}

func (s *sheet) askHeader() error {
	switch first := s.rows[0]; {
	case s.edges:
		return askAbout(first, "a header or an edge", "header")
	case s.lacksCorner():
		cause := s.widthFault(first) + ", so it is a header or is cut short"
		return errorAt(first.line, "%w", ask(cause, yesOrNo("header")...))
	}
	return askAbout(s.rows[0], "the names of the columns or a row of data", "header")
}

// askAbout asks which of some readings a row has.
func askAbout(row record, readings, option string) error {
	cause := show(strings.Join(trimEnd(row.fields), " ")) + " may be " + readings
	return errorAt(row.line, "%w", ask(cause, yesOrNo(option)...))
}
