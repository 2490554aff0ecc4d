package format

import (
	"fmt"
	"io"
	"math/big"
	"slices"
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
	opts.RowNames = No // every column may be chosen
	l, err := s.only(s.layouts(opts, s.frameHeader(), s.gridRowNames))
	if err != nil {
		return nil, err
	}
	byName := slices.ContainsFunc(columns, isText)
	if byName && s.endsWithoutName() && repeated(column(l.body, 0)) < 0 && s.last.filled() == s.width {
		return nil, errorAt(s.rows[0].line, "the last column has no name, so each name may belong one column further "+
			"right, as R writes them: give every column its name, or choose the columns by number")
	}
	places, err := findColumns(l.names, columns)
	if err != nil {
		return nil, err
	}
	if l.body, err = s.withoutSummaries(l.body); err != nil {
		return nil, err
	}
	f := &Frame{Names: l.names, Format: d.formatName(), Notes: s.notes}
	f.Reading = phrase.Count(s.width, "column") + ", with a header"
	if !l.header {
		f.Reading = phrase.Count(s.width, "column") + ", with no header"
	}
	for _, row := range l.body {
		f.Lines = append(f.Lines, row.line)
	}
	if p, err := s.survey(l.body, 0, s.width, opts.Decimal); err == nil { // any column may show which mark is decimal
		opts.Decimal = p.decimal
	}
	for _, j := range places {
		c, err := s.parseColumn(l, j, opts.Decimal)
		if err != nil && !slices.ContainsFunc(l.body[0].fields, isValue) {
			return nil, fmt.Errorf("%w; if line %d is a row of units, start it with \"# \"", err, l.body[0].line)
		} else if err != nil {
			return nil, err
		}
		f.Columns = append(f.Columns, *c)
	}
	return f, nil
}

// frameHeader says whether the first row of a data frame is its header. Each row may start with a name,
// so numbers after one are taken for names only if they dwarf the rest.
func (s *sheet) frameHeader() Choice {
	first := s.rows[0]
	switch {
	case s.headsVariables():
		return Yes
	case s.holdsNames(0) && !s.lacksCorner() && s.namesAboveNumbers(first) == 0:
		return doubtOrNo(s.dwarfsTheRest(1))
	}
	return s.gridHeader(false)
}

// headsVariables says whether the first row names variables. Words do, unless they recur as levels would.
func (s *sheet) headsVariables() bool {
	first := s.rows[0]
	words := first.fields
	if len(words) > 2 && words[len(words)-1] == "0" { // pandas heads its counts so
		words = words[:len(words)-1]
	}
	recurs := func(r record) bool { return r.fields[0] == words[0] || r.fields[len(words)-1] == words[len(words)-1] }
	return words[0] == "" || s.isHeader(first) ||
		!slices.ContainsFunc(words, isValue) && !slices.ContainsFunc(s.rows[1:], recurs)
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
	shown := respelt(names[:min(most, len(names))], show)
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}

// survey returns a parser for the columns from..to-1. Unless the decimal mark is given, they must show it.
func (s *sheet) survey(rows []record, from, to int, decimal byte) (*numbers, error) {
	p := &numbers{decimal: decimal}
	for _, row := range rows {
		for _, field := range row.fields[from:to] {
			if field != "0" {
				p.observe(field, row.line, s.separator)
			}
		}
	}
	return p, p.settle()
}

func (s *sheet) parseColumn(l layout, j int, decimal byte) (*Column, error) {
	p, err := s.survey(l.body, j, j+1, decimal)
	if err != nil {
		return nil, err
	}
	c := &Column{Name: l.names[j], Values: make([]*big.Rat, len(l.body)), Inf: make([]int8, len(l.body))}
	for i, row := range l.body {
		field := row.fields[j]
		if isMissing(field) {
			return nil, errorAt(row.line, "row %d has no value (%s) in the column %s", i+1, show(field), show(c.Name))
		}
		if c.Inf[i] = int8(infinity(field)); c.Inf[i] != 0 {
			continue
		}
		if c.Values[i], err = p.parse(field); err != nil {
			return nil, errorAt(row.line, "row %d, column %s: %w", i+1, show(c.Name), err)
		}
	}
	return c, nil
}
