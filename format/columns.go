package format

import (
	"fmt"
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// Column is a numeric column of a data frame.
type Column struct {
	Name   string
	Values []*big.Rat // nil where the value is infinite; shared, so do not change one
	Inf    []int8     // -1 or +1 where it is, and otherwise 0
}

// Frame holds the columns that were asked of a data frame.
type Frame struct {
	Names   []string // of all the file's columns; their numbers from 1 if it has no header
	Columns []Column // in the order asked
	Lines   []int    // the line of the file on which each row stands
	Format  string
	Reading string // how the file was read, in a few words
	Notes   []string
}

// ReadFrame reads the named columns of a data frame, whose other columns may hold
// anything. A column may also be given by its number, from 1. Of the options it
// heeds Header and Decimal.
func ReadFrame(r io.Reader, name string, opts TableOptions, columns ...string) (*Frame, error) {
	text, err := readText(r, opts.Sheet)
	if err != nil {
		return nil, inFile(name, err)
	}
	f, err := readFrame(text, opts, columns)
	return f, inFile(name, err)
}

func readFrame(text string, opts TableOptions, columns []string) (*Frame, error) {
	if what := foreign(text); what != "" {
		return nil, fmt.Errorf("this is %s, which is not read as data; write it as CSV", what)
	}
	d := newDelimited(uncommentHeader(text, columns))
	s, err := readSheet(d)
	if err != nil {
		return nil, err
	}
	if first := s.rows[0].fields; opts.Header == No || opts.Header == Auto && len(first) == s.width && !slices.ContainsFunc(first[min(1, s.width-1):], isText) && first[0] != "" {
		if opts.Header == Auto && s.width > 1 && runFrom(first) == 0 {
			return nil, errorAt(s.rows[0].line, "this may be the names of the columns or a row of data: give --header yes or --header no")
		}
		numbered := make([]string, s.width)
		for j := range numbered {
			numbered[j] = strconv.Itoa(j + 1)
		}
		s.rows = slices.Insert(s.rows, 0, record{fields: numbered})
	}
	names, body, err := s.frame(columns)
	if err != nil {
		return nil, err
	}
	places, err := findColumns(names, columns)
	if err != nil {
		return nil, err
	}
	f := &Frame{Names: names, Format: d.formatName(), Notes: s.notes}
	if last := body[len(body)-1]; len(body) > 1 && slices.ContainsFunc(last.fields, isTotal) &&
		count(body, func(r record) bool { return slices.ContainsFunc(r.fields, isTotal) }) == 1 {
		body, f.Notes = body[:len(body)-1], append(f.Notes, fmt.Sprintf("line %d is named as a total, and was left out", last.line))
	}
	for _, row := range body {
		f.Lines = append(f.Lines, row.line)
	}
	decimal := opts.Decimal
	if decimal == 0 { // any column may show which mark is decimal
		var p numbers
		for _, row := range body {
			for _, field := range row.fields {
				p.observe(field, row.line, s.separator)
			}
		}
		if p.settle() == nil {
			decimal = p.decimal
		}
	}
	for _, j := range places {
		c, err := parseColumn(names[j], body, j, s.separator, decimal)
		if err != nil {
			return nil, err
		}
		f.Columns = append(f.Columns, *c)
	}
	return f, nil
}

// uncommentHeader finds a header in a leading comment, where numpy.savetxt puts it.
func uncommentHeader(text string, columns []string) string {
	first := firstLines(text, 1)
	if len(columns) == 0 || len(first) == 0 || strings.Contains(first[0], columns[0]) {
		return text
	}
	before := strings.TrimRight(text[:strings.Index(text, "\n"+first[0])+1], "\n")
	at := strings.LastIndexByte(before, '\n') + 1
	words := strings.FieldsFunc(before[at:], func(c rune) bool { return strings.ContainsRune("#% \t,;", c) })
	if isComment(before[at:]) && all(columns, func(c string) bool { return slices.Contains(words, c) }) {
		return text[:at] + text[at+1:]
	}
	return text
}

// frame splits a sheet into the names of its columns and its rows. The header is
// the first row, unless one soon after it has all the names that are wanted.
func (s *sheet) frame(wanted []string) (names []string, body []record, err error) {
	at := max(0, slices.IndexFunc(s.rows[:min(maxTitles, len(s.rows))], func(r record) bool {
		return all(wanted, func(name string) bool { return isText(name) && slices.Contains(r.fields, name) })
	}))
	if names, body = s.rows[at].fields, s.rows[at+1:]; len(body) == 0 {
		return nil, nil, errorAt(s.rows[at].line, "there is a header but no rows")
	}
	if s.width = typicalWidth(body); len(names) == s.width-1 { // R's write.table gives the row names no heading
		names = append([]string{""}, names...)
	}
	if len(names) != s.width {
		return nil, nil, errorAt(s.rows[at].line, "the header has %s, but the rows have %s", phrase.Count(len(names), "name"), phrase.Count(s.width, "field"))
	}
	return names, body, s.checkWidths(body)
}

// findColumns looks each column up by its name, then in any case, then as a number.
func findColumns(names, wanted []string) ([]int, error) {
	var places []int
	for _, want := range wanted {
		match := func(name string) bool { return name == want }
		if !slices.Contains(names, want) {
			match = func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), want) }
		}
		j := slices.IndexFunc(names, match)
		if n, ok := natural(want); j < 0 && ok && n <= int64(len(names)) {
			j = int(n) - 1
		}
		if j < 0 {
			return nil, fmt.Errorf("there is no column %s; the columns are %s", show(want), listNames(names))
		}
		if count(names, match) > 1 {
			return nil, fmt.Errorf("several columns are named %s: give the number of one, such as %d", show(want), j+1)
		}
		places = append(places, j)
	}
	return places, nil
}

func listNames(names []string) string {
	const most = 30
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, show(name))
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}

func parseColumn(name string, body []record, j int, separator, decimal byte) (*Column, error) {
	p := numbers{decimal: decimal}
	for _, row := range body {
		p.observe(row.fields[j], row.line, separator)
	}
	if err := p.settle(); err != nil {
		return nil, err
	}
	c := &Column{Name: name, Values: make([]*big.Rat, len(body)), Inf: make([]int8, len(body))}
	for i, row := range body {
		field := row.fields[j]
		if c.Inf[i] = int8(infinity(field)); c.Inf[i] != 0 {
			continue
		}
		if isMissing(field) {
			return nil, errorAt(row.line, "row %d has no value (%s) in the column %s", i+1, show(field), show(name))
		}
		var err error
		if c.Values[i], err = p.parse(field); err != nil {
			return nil, errorAt(row.line, "row %d, column %s: %w", i+1, show(name), err)
		}
	}
	return c, nil
}
