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
	d := newDelimited(text)
	s, err := readSheet(d, columns)
	if err != nil {
		return nil, err
	}
	names, body, err := s.frame(opts.Header, columns)
	if err != nil {
		return nil, err
	}
	headless := len(body) == len(s.rows)
	if opts.Header == Auto && headless && (!s.topFits(layout{}, false) || s.topFits(layout{header: true}, false)) {
		return nil, s.askHeader()
	}
	places, err := findColumns(names, columns)
	if err != nil {
		return nil, err
	}
	f := &Frame{Names: names, Format: d.formatName(), Notes: s.notes}
	totals, err := endsInTotals(body)
	if err != nil {
		return nil, err
	}
	if totals {
		f.Notes = append(f.Notes, fmt.Sprintf("line %d holds totals, and was left out", body[len(body)-1].line))
		body = body[:len(body)-1]
	}
	f.Reading = phrase.Count(s.width, "column") + ", with a header"
	if headless {
		f.Reading = phrase.Count(s.width, "column") + ", with no header"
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
		if err != nil && !slices.ContainsFunc(body[0].fields, isValue) {
			return nil, fmt.Errorf("%w; if line %d is a row of units, start it with \"# \"", err, body[0].line)
		} else if err != nil {
			return nil, err
		}
		f.Columns = append(f.Columns, *c)
	}
	return f, nil
}

// frame splits a sheet into the names of its columns and its rows. With no header, the names are 1, 2, ….
func (s *sheet) frame(header Choice, wanted []string) (names []string, body []record, err error) {
	first := s.rows[0]
	isHeader := s.lacksCorner() || first.fields[0] == "" || first.hasNames(wanted) || s.isHeader(first)
	// Words are a header unless they come again beneath, as levels do. pandas heads its counts with 0.
	words := first.fields
	if len(words) > 2 && words[len(words)-1] == "0" {
		words = words[:len(words)-1]
	}
	recurs := func(r record) bool { return r.fields[0] == words[0] || r.fields[len(words)-1] == words[len(words)-1] }
	isHeader = isHeader || !slices.ContainsFunc(words, isValue) && !slices.ContainsFunc(s.rows[1:], recurs)
	if header.allows(false, !isHeader) {
		for j := range s.width {
			names = append(names, strconv.Itoa(j+1))
		}
		return names, s.rows, s.checkWidths(s.rows)
	}
	if len(s.rows) == 1 {
		return nil, nil, errorAt(first.line, "there is a header but no rows")
	}
	return append(make([]string, s.width-len(first.fields)), first.fields...), s.rows[1:], nil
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
		c.Inf[i] = int8(infinity(field))
		if c.Inf[i] != 0 {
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
