package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// This file finds the first row of a sheet: its header if it has one, and otherwise its first row of data.

// maxTitles is how many lines may stand above a header.
const maxTitles = 20

// uncoverHeader finds a header in the last comment above the rows, where numpy.savetxt puts it.
// Such a comment has the wanted names. Or it is plainly a header, and is not spaced as a sentence is.
func (s *sheet) uncoverHeader() {
	comment, at, top := "", 0, s.rows[0]
	for number, line := range lines(s.text) {
		if number >= top.line || !isComment(line) {
			break
		}
		comment, at = line[1:], number
	}
	rows, err := delimited{text: comment, separator: s.separator}.head(1)
	if err != nil || s.hasKnownNames(top) {
		return
	}
	header := record{line: at, fields: rows[0].fields}
	isSentence := s.separator == blank || rows[0].spaced || strings.Contains(comment, ", ")
	isPlain := !isSentence && len(header.fields) == s.width && s.isHeader(header) && !s.isHeader(top)
	if s.hasKnownNames(header) || isPlain {
		s.rows = slices.Insert(s.rows, 0, header)
	}
}

// joinHeaderLines makes one header of lines that end with the name of the rows' factor, alone on its line.
// R and pandas print one line above it, and pandas saves two for two levels of column names.
func (s *sheet) joinHeaderLines() {
	endsAt := func(i int) bool {
		return i+1 < len(s.rows) && s.rows[i].filled() == 1 && isText(s.rows[i].fields[0]) &&
			s.width > 1 && s.checkWidths(s.rows[:i]) == nil && s.rows[0].fields[1] != ""
	}
	isFull := func(r record) bool { return r.filled() == s.width }
	switch top := s.rows[0].fields; {
	case s.separator == blank && endsAt(1) && s.isPadded(s.rows[1]) && !s.isHeader(s.rows[2]):
		s.rows[1].fields = append(s.rows[1].fields[:1], top[1:]...)
		s.rows[1].quoted = s.rows[0].quoted
		s.rows = s.rows[1:]
	case endsAt(2) && len(s.rows[2].fields) == s.width && repeated(top) >= 0 &&
		(!slices.Contains(top[1:], "") || top[0] == "" && all(s.rows[3:], isFull)):
		upper := "" // a merged cell gives its name only once
		for j := 1; j < s.width; j++ {
			upper = cmp.Or(top[j], upper)
			s.rows[2].fields[j] = upper + ": " + s.rows[1].fields[j]
		}
		s.rows = s.rows[2:]
	}
}

// isPadded says whether blanks follow the one field of a row, as they do when a table is printed.
// A title, or a row that was cut short, has none.
func (s *sheet) isPadded(r record) bool {
	name := r.fields[0]
	if r.isQuoted(0) {
		name = `"` + name + `"`
	}
	return strings.Contains(s.text, "\n"+name+"  ")
}

// skipSize drops a first line that holds only the size of the square matrix under it.
func (s *sheet) skipSize() {
	if top := s.rows[0]; s.width > 2 && len(s.rows) == s.width+1 && top.filled() == 1 &&
		top.fields[0] == strconv.Itoa(s.width) {
		s.notes = append(s.notes, fmt.Sprintf("line %d was taken for the size of the matrix", top.line))
		s.rows = s.rows[1:]
	}
}

// skipTitles drops the lines at the top that can be neither the header nor data.
func (s *sheet) skipTitles() {
	for len(s.notes) < maxTitles && len(s.rows) > 1 && s.startsWithTitle() {
		s.skipTitle()
	}
}

func (s *sheet) skipTitle() {
	s.notes = append(s.notes, fmt.Sprintf("line %d was skipped as a title", s.rows[0].line))
	s.rows = s.rows[1:]
}

// startsWithTitle says whether the first line is prose, or is text that stands above more prose or the header.
func (s *sheet) startsWithTitle() bool {
	first, next := s.rows[0], s.rows[1]
	switch {
	case first.fields[0] == "" || s.hasKnownNames(first):
		return false
	case slices.ContainsFunc(s.rows[1:min(maxTitles, len(s.rows))], s.hasKnownNames):
		return !s.edges || isText(first.fields[0]) && s.labelsIn(first, first.keys()) == 0
	case s.isHeader(next) && (len(trimEnd(first.fields)) != s.width || s.namesAboveNumbers(next) > 0):
		return slices.ContainsFunc(first.fields, isText)
	case !s.edges && s.standsAboveHeader():
		return true
	case first.filled() == 1 && next.filled() == 1 && s.edges && s.labelsIn(next, next.keys()) > 0:
		return false // a list of the vertices comes before the edges
	}
	return s.isProse(first) || next.filled() > s.width && s.isProse(next) && !s.isData(first)
}

// standsAboveHeader says whether the first row is text above a row that must be the header. If it is set apart from
// the rest, by an empty line or by having no tabs, it is enough that the next row may be the header.
func (s *sheet) standsAboveHeader() bool {
	first, next, rest := s.rows[0], s.rows[1], *s
	rest.rows = s.sample()
	if !isText(first.fields[0]) || s.isData(first) && slices.ContainsFunc(s.last.fields, isValue) {
		return false
	}
	afterGap := next.line > first.line+1 && len(s.rows) > 2 && s.rows[2].line == next.line+1
	apart := afterGap || first.spaced && !next.spaced
	header := rest.gridHeader(false)
	return header == Yes && next.fields[0] != "" || apart && (header != No || all(next.fields, isText))
}

// isProse says whether a row is text that is too wide or too narrow for a header.
func (s *sheet) isProse(r record) bool {
	fits := len(r.fields) == s.width || len(r.fields) == s.width-1
	if r.filled() == 1 { // R quotes the header of a single column
		fits = s.width == 1 || s.width == 2 && r.isQuoted(0)
	}
	return !fits && isText(r.fields[0]) && !s.isData(r)
}

// isData says whether a row starts mostly with numbers, and labels like those of other rows.
func (s *sheet) isData(r record) bool {
	fields := trimEnd(r.fields[:min(len(r.fields), 8)])
	n := len(fields) - count(fields, isText) + s.labelsIn(r, fields)
	return 2*n > len(fields) || 2*n == len(fields) && s.holdsNames(0) && !r.spaced
}

// labelsIn counts those of a row's fields that are words like the keys of other rows.
func (s *sheet) labelsIn(r record, fields []string) int {
	return count(fields, func(f string) bool { return isText(f) && (s.resembles(r, f) || s.recurs(r, f)) })
}

// isHeader says whether a row can only be a header: it has names that are known, an empty corner above names,
// or names above most numbers. But if its labels recur, it may be an edge, or a row with one mistyped number.
func (s *sheet) isHeader(r record) bool {
	n, names := len(r.fields), s.namesAboveNumbers(r)
	aboveMost := 2*names > count(s.last.fields[1:], isValue) && s.isName(r, min(n, 2)-1)
	switch {
	case s.hasKnownNames(r):
		return true
	case n != s.width && n != s.width-1:
		return false
	case s.edges:
		return r.fields[0] == "" && n > 2 || aboveMost && s.isName(r, 0) && !s.recurs(r, r.keys()...)
	case r.fields[0] == "" && s.isName(s.last, 0):
		return true
	}
	return aboveMost && (names > 1 || n < s.width || !s.recurs(r, r.fields[0]))
}

// hasKnownNames says whether a row has the names that are wanted or, in an edge list, the usual names of ends.
func (s *sheet) hasKnownNames(r record) bool {
	if s.edges {
		return s.headsEdges(r)
	}
	has := func(name string) bool { return isText(name) && slices.Contains(r.fields, name) }
	return len(s.wanted) > 0 && all(s.wanted, has)
}
