package format

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// A sheet is delimited text cut down to its header, if it has one, and its rows.
// Tables, matrices, data frames and edge lists all start as one.
type sheet struct {
	delimited
	rows   []record // of an edge list, only the first few
	edges  bool     // it is an edge list, whose rows may be ragged
	wanted []string // the names of columns that the user has asked for

	width  int    // of the typical row of data
	last   record // the last such row
	margin int    // the number of empty columns that were dropped on the left
	notes  []string
}

// maxTitles is how many lines may stand above a header.
const maxTitles = 20

// readSheet reads all the rows of a table or a data frame.
func readSheet(d delimited, wanted []string) (*sheet, error) {
	rows, err := d.head(-1)
	if err != nil {
		return nil, err
	}
	s := &sheet{delimited: d, rows: rows, wanted: wanted}
	s.measure()
	s.uncoverHeader()
	s.joinHeaderLines()
	s.skipTitles()
	return s, s.checkWidths(s.rows[ints.Indicator(s.lacksCorner()):])
}

// checkWidths refuses the ragged rows of a table.
func (s *sheet) checkWidths(rows []record) error {
	for _, row := range rows {
		if len(row.fields) != s.width && !s.edges {
			return errorAt(row.line, "%s: the rows are ragged, or the file is cut short", s.widthFault(row))
		}
	}
	return nil
}

func (s *sheet) widthFault(row record) string {
	return fmt.Sprintf("the row has %s where others have %d", phrase.Count(len(row.fields), "field"), s.width)
}

// measure drops the columns at either side that are empty all the way down. The typical width is
// the commonest among the rows that may be data: those that hold numbers, or edges under the first row.
func (s *sheet) measure() {
	from, to := len(s.rows[0].fields), 0
	for _, row := range s.rows {
		from = min(from, slices.IndexFunc(row.fields, func(f string) bool { return f != "" }))
		to = max(to, len(trimEnd(row.fields)))
	}
	s.margin += from
	s.width = min(to, len(s.rows[len(s.rows)-1].fields)) - from
	votes := map[int]int{}
	for i, row := range s.rows {
		row.fields = row.fields[from:min(to, len(row.fields))]
		row.quoted >>= from
		s.rows[i] = row
		n := len(row.fields)
		votes[n] += ints.Indicator(s.edges && i > 0 && n > 1 || !s.edges && slices.ContainsFunc(row.fields, isValue))
		if n == s.width || votes[n] > votes[s.width] {
			s.width, s.last = n, row
		}
	}
}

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
	isSentence := s.separator == blank || strings.Contains(comment, ", ")
	if s.hasKnownNames(header) || !isSentence && len(header.fields) == s.width && s.isHeader(header) && !s.isHeader(top) {
		s.rows = slices.Insert(s.rows, 0, header)
	}
}

// joinHeaderLines makes one header of the three lines that pandas writes for two levels of column names.
func (s *sheet) joinHeaderLines() {
	if len(s.rows) < 4 || s.checkWidths(s.rows[:3]) != nil || repeated(s.rows[0].fields) < 0 ||
		slices.Contains(s.rows[0].fields[1:], "") || s.rows[2].filled() > 1 || !isText(s.rows[2].fields[0]) {
		return
	}
	for j := 1; j < s.width; j++ {
		s.rows[2].fields[j] = s.rows[0].fields[j] + ": " + s.rows[1].fields[j]
	}
	s.rows = s.rows[2:]
}

// skipTitles drops the lines at the top that can be neither the header nor data.
func (s *sheet) skipTitles() {
	for len(s.notes) < maxTitles && len(s.rows) > 1 && s.startsWithTitle() {
		s.skipTitle()
	}
	s.measure()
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

// standsAboveHeader says whether the first row is text that is set apart from the rest, by an empty line or by
// having no tabs, and the next can be a header: words or levels, after a word or an empty corner.
func (s *sheet) standsAboveHeader() bool {
	if len(s.rows) < 3 {
		return false
	}
	first, next, third := s.rows[0], s.rows[1], s.rows[2]
	apart := first.spaced && !next.spaced || next.line > first.line+1 && third.line == next.line+1
	names := next.fields[1:]
	heads := len(names) > 0 && !isNumber(next.fields[0]) && (all(names, isText) || areLevels(names))
	mayBeData := s.isData(first) && slices.ContainsFunc(s.last.fields, isValue)
	return apart && heads && isText(first.fields[0]) && !mayBeData
}

// endsWithoutName says whether the first row lacks just its last name, as R's short header does
// once a spreadsheet has filled it out with an empty cell.
func (s *sheet) endsWithoutName() bool {
	return len(s.rows[0].fields) >= s.width && s.rows[0].filled() == s.width-1 && s.rows[0].fields[s.width-1] == ""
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
	return 2*n > len(fields) || 2*n == len(fields) && s.holdsNames(0)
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
	}
	return r.fields[0] == "" && s.isName(s.last, 0) || aboveMost && (names > 1 || n < s.width || !s.recurs(r, r.fields[0]))
}

// hasKnownNames says whether a row has the names that are wanted or, in an edge list, the usual names of ends.
func (s *sheet) hasKnownNames(r record) bool {
	if s.edges {
		return s.headsEdges(r)
	}
	has := func(name string) bool { return isText(name) && slices.Contains(r.fields, name) }
	return len(s.wanted) > 0 && all(s.wanted, has)
}

// lacksCorner says whether the first row is a field short, as the header is that R's write.table writes.
func (s *sheet) lacksCorner() bool { return len(s.rows[0].fields) == s.width-1 }

// isName says whether a field is a word, or stands in quotes where numbers do not, as R's names do.
// TRUE and FALSE are names unless the rows end in them.
func (s *sheet) isName(r record, j int) bool {
	field := fieldAt(r.fields, j)
	if logical(field) != "" {
		return logical(s.last.fields[s.width-1]) == ""
	}
	quoted := r.isQuoted(j) && !s.last.isQuoted(min(s.width, 64)-1) && !strings.Contains(field, ",")
	return quoted || isText(field) || strings.EqualFold(field, "none")
}

// holdsNames says whether a column is mostly of names, in up to 1000 rows under the first.
func (s *sheet) holdsNames(j int) bool {
	rows := s.rows[min(1, len(s.rows)-1):min(1001, len(s.rows))]
	return 2*count(rows, func(r record) bool { return s.isName(r, j) }) > len(rows)
}

// namesAboveNumbers counts a row's names in the columns that end in a number.
// The rows of a table are aligned at the right, and edges at the left.
func (s *sheet) namesAboveNumbers(r record) int {
	n := 0
	for j := range r.fields {
		k := j + (s.width-len(r.fields))*ints.Indicator(!s.edges)
		endsInNumber := isValue(fieldAt(s.last.fields, k)) && !s.isName(s.last, k)
		n += ints.Indicator(endsInNumber && s.isName(r, j) && (k > 1 || !s.holdsNames(k)))
	}
	return n
}

// keys returns the first two fields, which in a list are the ends of an edge or the levels of two factors.
func (r record) keys() []string { return r.fields[:min(2, len(r.fields))] }

// recurs says whether one of some labels is a key of a row below r, as vertices and levels are.
func (s *sheet) recurs(r record, labels ...string) bool {
	isLabel := func(key string) bool { return slices.Contains(labels, key) }
	holds := func(row record) bool { return row.line > r.line && slices.ContainsFunc(row.keys(), isLabel) }
	isUnique := func(label string) bool { return strings.Count(s.text, label) < 2 }
	if found := slices.ContainsFunc(s.rows, holds); found || !s.edges || all(labels, isUnique) {
		return found
	}
	for row := range s.records() {
		if holds(row) {
			return true
		}
	}
	return false
}

// resembles says whether a label is of one series with a key of another row, as n1 is with n7, or a with b.
func (s *sheet) resembles(r record, label string) bool {
	series := seriesOf(label)
	alike := func(key string) bool { return key != "" && seriesOf(key) == series }
	holds := func(row record) bool { return row.line != r.line && slices.ContainsFunc(row.keys(), alike) }
	return slices.ContainsFunc(s.rows, holds)
}

func seriesOf(label string) string {
	switch letters := []rune(label); {
	case len(letters) == 1 && unicode.IsLower(letters[0]):
		return "a"
	case len(letters) == 1 && unicode.IsUpper(letters[0]):
		return "A"
	}
	return stemOf(label) + "0"
}
