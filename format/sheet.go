package format

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// A sheet is delimited text cut down to its header, if it has one, and its rows.
type sheet struct {
	rows      []record
	width     int    // of the typical row of data
	last      record // the last such row
	separator byte
	notes     []string
}

// maxTitles is how many lines may stand above a header.
const maxTitles = 20

// readSheet drops empty margins, and the titles above the data. A row that has all the wanted names is the header.
func readSheet(d delimited, wanted []string) (*sheet, error) {
	rows, err := d.withCommentedHeader(wanted).head(-1)
	if err != nil {
		return nil, err
	}
	s := &sheet{rows: rows, separator: d.separator}
	s.measure()
	s.joinHeaderLines()
	header := slices.IndexFunc(s.rows[:min(maxTitles, len(s.rows))], func(r record) bool { return r.hasNames(wanted) })
	for i := 0; i < header || header < 0 && i < maxTitles && s.startsWithTitle(); i++ {
		s.notes = append(s.notes, fmt.Sprintf("line %d was skipped as a title", s.rows[0].line))
		s.rows = s.rows[1:]
	}
	s.measure()
	return s, s.checkWidths(s.rows[ints.Indicator(s.lacksCorner()):])
}

// measure drops the columns at either side that are empty all the way down, and finds the typical row.
func (s *sheet) measure() {
	from, to := len(s.rows[0].fields), 0
	for _, row := range s.rows {
		from = min(from, slices.IndexFunc(row.fields, func(f string) bool { return f != "" }))
		to = max(to, len(trimEnd(row.fields)))
	}
	for i, row := range s.rows {
		s.rows[i] = record{row.line, row.fields[from:min(to, len(row.fields))], row.quoted >> from}
	}
	s.width = typicalWidth(s.rows)
	for _, row := range s.rows {
		if len(row.fields) == s.width {
			s.last = row
		}
	}
}

// typicalWidth is the commonest width among the rows that hold numbers.
func typicalWidth(rows []record) int {
	votes := map[int]int{}
	width := len(rows[len(rows)-1].fields)
	for _, row := range rows {
		if n := len(row.fields); slices.ContainsFunc(row.fields, isValue) {
			votes[n]++
			if votes[n] > votes[width] {
				width = n
			}
		}
	}
	return width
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

// startsWithTitle says whether the first line is text that can be neither the header nor a row of data.
func (s *sheet) startsWithTitle() bool {
	first, n := s.rows[0], len(s.rows[0].fields)
	switch {
	case len(s.rows) == 1 || first.fields[0] == "":
		return false
	case len(trimEnd(first.fields)) == s.width && s.holdsNames(0) && s.startsWithLevel(1):
		return false // the second line is a row of long form, though its count is mistyped
	case s.isHeader(s.rows[1]) && (len(trimEnd(first.fields)) != s.width || s.namesAboveNumbers(s.rows[1]) > 0):
		return slices.ContainsFunc(first.fields, isText)
	case !isText(first.fields[0]):
		return false
	case first.filled() == 1:
		return s.width > 2 || s.width == 2 && !first.isQuoted(0)
	}
	return n != s.width && !s.lacksCorner() && (mostlyText(first.fields) || isNumber(s.last.fields[0]))
}

// startsWithLevel says whether row i starts with a word that is also in the first two fields of a later row.
func (s *sheet) startsWithLevel(i int) bool {
	word := s.rows[i].fields[0]
	hasWord := func(r record) bool { return slices.Contains(r.fields[:min(2, len(r.fields))], word) }
	return isText(word) && slices.ContainsFunc(s.rows[i+1:], hasWord)
}

// lacksCorner says whether the first row is a field short, as the header is that R's write.table writes.
func (s *sheet) lacksCorner() bool { return len(s.rows[0].fields) == s.width-1 }

// isName says whether a field is a word, or stands in quotes where numbers do not, as R's names do.
// TRUE and FALSE are names unless the rows end in them.
func (s *sheet) isName(r record, j int) bool {
	field := r.fields[j]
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

// namesAboveNumbers counts a row's names in the columns that end in a number. The rows are aligned at the right.
func (s *sheet) namesAboveNumbers(r record) int {
	n := 0
	for j := range r.fields {
		k := j + s.width - len(r.fields)
		endsInNumber := k >= 0 && isValue(s.last.fields[k]) && !s.isName(s.last, k)
		n += ints.Indicator(endsInNumber && s.isName(r, j) && (k > 0 || !s.holdsNames(0)))
	}
	return n
}

// isHeader says whether a row is plainly a header: it has names above most numbers, or an empty corner above names.
func (s *sheet) isHeader(r record) bool {
	if n := len(r.fields); n != s.width && n != s.width-1 {
		return false
	}
	return 2*s.namesAboveNumbers(r) > count(s.last.fields[1:], isValue) && s.isName(r, min(len(r.fields), 2)-1) ||
		r.fields[0] == "" && s.isName(s.last, 0)
}

// checkWidths refuses ragged rows.
func (s *sheet) checkWidths(rows []record) error {
	for _, row := range rows {
		if len(row.fields) != s.width {
			return errorAt(row.line, "%s: the rows are ragged, or the file is cut short", s.widthFault(row))
		}
	}
	return nil
}

func (s *sheet) widthFault(row record) string {
	return fmt.Sprintf("the row has %s where others have %d", phrase.Count(len(row.fields), "field"), s.width)
}
