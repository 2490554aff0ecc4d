package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// A sheet is delimited text cut down to its header and rows.
type sheet struct {
	rows      []record
	width     int // of the typical row of data
	separator byte
	notes     []string
}

// readSheet drops empty margins, and titles above the data.
func readSheet(d delimited) (*sheet, error) {
	rows, err := d.head(-1)
	if err != nil {
		return nil, err
	}
	s := &sheet{rows: rows, separator: d.separator}
	s.trimMargins()
	s.width = typicalWidth(s.rows)
	for len(s.rows) > 1 && s.startsWithTitle() {
		s.notes = append(s.notes, fmt.Sprintf("line %d was skipped as a title", s.rows[0].line))
		s.rows = s.rows[1:]
		if len(s.notes) == maxTitles {
			break
		}
	}
	s.trimMargins()
	s.width = typicalWidth(s.rows)
	return s, nil
}

const maxTitles = 20

// trimMargins drops the columns at either side that are empty all the way down.
func (s *sheet) trimMargins() {
	from, to := len(s.rows[0].fields), 0
	for _, row := range s.rows {
		from = min(from, slices.IndexFunc(row.fields, func(f string) bool { return f != "" }))
		to = max(to, len(trimEnd(row.fields)))
	}
	for i, row := range s.rows {
		s.rows[i].fields, s.rows[i].quoted = row.fields[from:min(to, len(row.fields))], row.quoted>>from
	}
}

func trimEnd(fields []string) []string {
	for len(fields) > 0 && fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// typicalWidth is the commonest width among the rows that hold numbers.
func typicalWidth(rows []record) int {
	votes := map[int]int{}
	width := len(rows[len(rows)-1].fields)
	for _, row := range rows {
		if n := len(row.fields); slices.ContainsFunc(row.fields, isNumber) {
			if votes[n]++; votes[n] > votes[width] {
				width = n
			}
		}
	}
	return width
}

func mostlyText(fields []string) bool { return 2*count(fields, isText) > len(fields) }

func (s *sheet) startsWithTitle() bool {
	first, second, last := s.rows[0], s.rows[1], s.rows[len(s.rows)-1]
	if !isText(first.fields[0]) {
		return false
	}
	if first.filled() == 1 {
		return s.width > 2 || s.width == 2 && !first.isQuoted(0)
	}
	if !mostlyText(trimEnd(first.fields)) && !isNumber(last.fields[0]) && second.fields[0] != "" {
		return false // a row of data with its name
	}
	n := len(first.fields)
	headerFollows := second.fields[0] == "" && len(s.rows) > 2 && isText(s.rows[2].fields[0]) ||
		!slices.ContainsFunc(second.fields, isNumber) && slices.ContainsFunc(second.fields[1:], isText)
	return headerFollows && len(s.rows) > 2 || n != s.width && n != s.width-1
}

func column(rows []record, j int) []string {
	fields := make([]string, len(rows))
	for i, row := range rows {
		fields[i] = row.fields[j]
	}
	return fields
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

func areYears(fields []string) bool {
	return len(fields) >= 2 && slices.IsSorted(fields) && repeated(fields) < 0 &&
		all(fields, func(f string) bool { n, _ := natural(f); return n >= 1800 && n <= 2100 })
}

// repeated returns the place of the first name that was seen before, or -1.
func repeated(names []string) int {
	seen := make(map[string]bool, len(names))
	for i, name := range names {
		if seen[name] {
			return i
		}
		seen[name] = true
	}
	return -1
}

// hasHeader decides whether the first row holds names. Words make it so, and so
// do an empty corner and a missing one. A row of numbers is data, unless the
// shape of a square matrix says otherwise or they are numbers that often serve as names.
func (s *sheet) hasHeader(opts TableOptions) (bool, error) {
	if opts.Header != Auto {
		return opts.Header == Yes, nil
	}
	first, body := s.rows[0], s.rows[1:]
	names := first.fields
	if len(body) == 0 {
		return mostlyText(names), nil
	}
	unsure := errorAt(first.line, "%s may be the names of the columns or a row of data: give --header yes or --header no", show(strings.Join(names, " ")))
	left := column(body, 0)
	if len(names) == s.width-1 {
		return slices.ContainsFunc(names[min(1, len(names)-1):], isText) || first.isQuoted(len(names)-1) || slices.Equal(names, left) ||
			isIndex(names) && (mostlyText(left) || isIndex(left) && len(names) > 2), nil
	}
	rest := names[min(1, len(names)-1):]
	switch words := count(rest, isText); {
	case names[0] == "":
		if words > 0 || mostlyText(left) || first.quoted != 0 || namesBothSides(rest, left) {
			return true, nil
		}
		return false, unsure // its first cell may be missing
	case words > 0:
		if opts.Factors != nil || mostlyText(names) || opts.Square && len(body) >= s.width-1 && slices.Equal(rest, left) {
			return true, nil
		}
		return false, unsure
	case first.isQuoted(min(63, len(names)-1)) && !body[0].isQuoted(min(63, len(names)-1)) && all(rest, func(f string) bool { return !strings.Contains(f, ",") }):
		return true, nil
	case isText(names[0]) && !slices.ContainsFunc(left, isText):
		if namesBothSides(rest, left) {
			return true, nil
		}
		return false, unsure
	case opts.Square:
		return isText(names[0]) && len(body) == s.width-1 && repeated(rest) < 0 || isIndex(names) && len(body) == s.width && (s.width > 2 || names[0] == "1" || isFractional(body)), nil
	case isText(names[0]) && (len(rest) >= 3 && isIndex(rest) || areYears(rest)), len(names) >= 3 && runFrom(names) == 0, areYears(names):
		return false, unsure
	}
	return false, nil
}

// namesBothSides says whether the numbers along the top and down the side serve as names.
func namesBothSides(top, side []string) bool {
	rising := func(fields []string) bool {
		return all(fields, isNatural) && repeated(fields) < 0 &&
			slices.IsSortedFunc(fields, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	}
	return slices.Equal(top, side) || rising(top) && rising(side)
}

// dropRemarks takes out any column of words but the first. Where the first holds
// numbers, such a column names the rows instead.
func (s *sheet) dropRemarks() (notes []string) {
	if len(s.rows) < 3 || s.checkWidths(s.rows) != nil {
		return nil
	}
	for j := s.width - 1; j > 0; j-- {
		if slices.ContainsFunc(s.rows[1:], func(r record) bool { return isNumber(r.fields[j]) }) {
			continue
		}
		fields := column(s.rows[1:], j)
		if !slices.ContainsFunc(fields, isText) || isNumber(s.rows[0].fields[j]) {
			continue
		}
		if all(fields, isText) && repeated(fields) < 0 && s.rows[0].fields[0] != "" && all(column(s.rows[1:], 0), isNumber) {
			for i, row := range s.rows {
				name := row.fields[j]
				s.rows[i].fields, s.rows[i].quoted = slices.Insert(slices.Delete(row.fields, j, j+1), 0, name), 0
			}
			return append(notes, fmt.Sprintf("column %d was taken for the names of the rows", j+1))
		}
		notes = append(notes, fmt.Sprintf("the column %s holds no numbers, and was left out", show(s.rows[0].fields[j])))
		for i, row := range s.rows {
			s.rows[i].fields = slices.Delete(row.fields, j, j+1)
		}
		s.width--
	}
	return notes
}

func isFractional(rows []record) bool {
	return slices.ContainsFunc(rows, func(r record) bool { return !all(r.fields, isNatural) })
}

// hasRowNames decides whether the first column holds names, on the same lines.
func (s *sheet) hasRowNames(header *record, body []record, opts TableOptions) (bool, error) {
	if opts.RowNames != Auto {
		return opts.RowNames == Yes, nil
	}
	left := column(body, 0)
	if s.width == 1 {
		return false, nil
	}
	if mostlyText(left) || all(body, func(r record) bool { return r.quoted == 1 && !strings.Contains(r.fields[0], ",") }) {
		return true, nil
	}
	if header == nil {
		return false, nil
	}
	unsure := errorAt(body[0].line, "the first column may be the names of the rows or data: give --row-names yes or --row-names no")
	corner := strings.ToLower(header.fields[0])
	switch short := len(header.fields) == s.width-1; {
	case opts.Square && len(body) == s.width && corner != "":
		return false, nil
	case opts.Square && len(body) == s.width-1 && repeated(left) < 0 && (short || all(left, isNatural)):
		return true, nil
	case short:
		if isIndex(left) || areYears(left) || slices.Equal(left, header.fields) {
			return true, nil
		}
		return false, unsure
	case slices.Contains([]string{"", "id", "index", "rownames", "row.names", "unnamed: 0"}, corner),
		isText(corner) && !slices.ContainsFunc(header.fields[1:], isText):
		return true, nil
	case len(left) >= 3 && isIndex(left) || areYears(left):
		return false, unsure
	}
	return false, nil
}

// checkWidths refuses ragged rows.
func (s *sheet) checkWidths(rows []record) error {
	for _, row := range rows {
		if len(row.fields) != s.width {
			return errorAt(row.line, "the row has %s where others have %d: the rows are ragged, or the file is cut short", phrase.Count(len(row.fields), "field"), s.width)
		}
	}
	return nil
}
