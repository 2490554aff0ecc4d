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

	width int    // of the typical row of data
	last  record // the last such row
	notes []string
}

// readSheet reads all the rows of a table or a data frame.
func readSheet(d delimited, wanted []string) (*sheet, error) {
	rows, err := d.head(-1)
	if err != nil {
		return nil, err
	}
	s := &sheet{delimited: d, rows: rows, wanted: wanted}
	s.measure()
	top := s.rows[0].line
	s.uncoverHeader()
	s.joinHeaderLines()
	s.skipSize()
	s.skipTitles()
	if s.rows[0].line != top { // measuring reads every row, so it is repeated only if the top has changed
		s.measure()
	}
	s.noteRowsInComments()
	return s, s.checkWidths(s.rows[ints.Indicator(s.lacksCorner()):])
}

// noteRowsInComments points out the first comment that may be a row with a name such as "% fat".
func (s *sheet) noteRowsInComments() {
	if s.separator == blank || s.width < 2 || !strings.Contains(s.text, "#") && !strings.Contains(s.text, "%") {
		return
	}
	above := 0 // no row stands above a header
	if s.isHeader(s.rows[0]) {
		above = s.rows[0].line
	}
	for number, line := range lines(s.text) {
		if !isComment(line) || number <= above {
			continue
		}
		fields := strings.Split(line, string(s.separator))
		if len(fields) == s.width && isValue(strings.TrimSpace(fields[s.width-1])) {
			s.notes = append(s.notes, fmt.Sprintf("line %d was skipped as a comment; if it is a row, put its name in quotes", number))
			return
		}
	}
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
		isData := s.edges && i > 0 && n > 1 || !s.edges && slices.ContainsFunc(row.fields, isValue)
		if !isData && votes[n] > 0 && row.filled() == 1 {
			continue // a footnote
		}
		votes[n] += ints.Indicator(isData)
		winsTie := votes[n] > 0 && votes[n] == votes[s.width] && n > s.width // the narrower may be cut short
		if n == s.width || votes[n] > votes[s.width] || winsTie {
			s.width, s.last = n, row
		}
	}
}

// lacksCorner says whether the first row is a field short, as the header is that R's write.table writes.
func (s *sheet) lacksCorner() bool { return len(s.rows[0].fields) == s.width-1 }

// endsWithoutName says whether the first row lacks just its last name, as R's short header does
// once a spreadsheet has filled it out with an empty cell.
func (s *sheet) endsWithoutName() bool {
	return len(s.rows[0].fields) >= s.width && s.rows[0].filled() == s.width-1 && s.rows[0].fields[s.width-1] == ""
}

// isName says whether a field is a word, or stands in quotes where numbers do not, as R's names do.
// TRUE and FALSE are names unless the rows end in them.
func (s *sheet) isName(r record, j int) bool {
	field := fieldAt(r.fields, j)
	if isLogical(field) {
		return !isLogical(s.last.fields[s.width-1])
	}
	quoted := r.isQuoted(j) && !s.last.isQuoted(min(s.width, 64)-1) && !strings.Contains(field, ",")
	return quoted || isText(field) || strings.EqualFold(field, "none")
}

// sample returns up to 1000 rows under the first, or the first if there is no other.
func (s *sheet) sample() []record { return s.rows[min(1, len(s.rows)-1):min(1001, len(s.rows))] }

// holdsNames says whether a column is mostly of names.
func (s *sheet) holdsNames(j int) bool {
	rows := s.sample()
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

// anyBelow says whether some row below r passes a test. Of an edge list, it reads the whole text again.
func (s *sheet) anyBelow(r record, test func(record) bool) bool {
	if !s.edges {
		return slices.ContainsFunc(s.rows, func(row record) bool { return row.line > r.line && test(row) })
	}
	for row, err := range s.below(r.line).records() {
		if err == nil && test(row) {
			return true
		}
	}
	return false
}

// recurs says whether one of some labels is a key of a row below r, as vertices and levels are.
func (s *sheet) recurs(r record, labels ...string) bool {
	isUnique := func(label string) bool { return strings.Count(s.text, label) < 2 } // which is far quicker to find
	isLabel := func(key string) bool { return slices.Contains(labels, key) }
	holds := func(row record) bool { return slices.ContainsFunc(row.keys(), isLabel) }
	return !all(labels, isUnique) && s.anyBelow(r, holds)
}

// resembles says whether a label is of one series with a key of another row, as n1 is with n7, or a with b.
func (s *sheet) resembles(r record, label string) bool {
	alike := func(key string) bool { return key != "" && seriesOf(key) == seriesOf(label) }
	holds := func(row record) bool { return row.line != r.line && slices.ContainsFunc(row.keys(), alike) }
	return holds(s.rows[0]) || slices.ContainsFunc(s.sample(), holds)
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
