package format

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// Choice settles a question that a file may leave open.
type Choice int

// The zero Choice leaves the answer to the file.
const (
	Auto Choice = iota
	Yes
	No
)

// TableOptions settle what a file of rows and columns may leave open.
type TableOptions struct {
	Header   Choice   // whether the first row names the columns
	RowNames Choice   // whether the first column names the rows
	Decimal  byte     // '.' or ',', or 0 to tell from the file
	Sheet    string   // the sheet of a workbook, if several hold data
	Square   bool     // a square matrix is wanted, so its shape tells names from numbers
	Factors  []string // in long form, the two columns to cross-tabulate
}

// Cell is an entry of a row that is not 0. Cells share their values: do not change one.
type Cell struct {
	Col   int32
	Value *big.Rat
}

// Table is a sparse matrix of exact numbers.
type Table struct {
	Rows               [][]Cell // each by ascending column
	Cols               int
	RowNames, ColNames graphs.Labels // nil where the file has none
	Format             string
	// Reading says in a few words how the file was read, such as "2×3 table, total 8".
	Reading string
	Notes   []string

	// fractions says that some entry was typed as a fraction, so that the entries are not rounded floats.
	fractions bool
	name      string // of the file
	lines     []int  // of the rows, where each has one
}

func (d delimited) formatName() string {
	switch d.separator {
	case blank:
		return "blank-separated"
	case '\t':
		return "tsv"
	}
	return "csv"
}

func readDelimited(d delimited, opts TableOptions) (*Table, error) {
	s, err := readSheet(d)
	if err != nil {
		return nil, err
	}
	t := &Table{Format: d.formatName(), Notes: s.notes}
	if opts.Factors != nil || s.isLongForm() {
		return t, t.crossTabulate(s, opts)
	}
	t.Notes = append(t.Notes, s.dropRemarks()...)
	var header *record
	body := s.rows
	if ok, err := s.hasHeader(opts); err != nil {
		return nil, err
	} else if ok {
		header, body = &s.rows[0], s.rows[1:]
	}
	if len(body) == 0 {
		return nil, errorAt(header.line, "there is a header but no rows")
	}
	if err := s.checkWidths(body); err != nil {
		return nil, err
	}
	skip := 0
	if ok, err := s.hasRowNames(header, body, opts); err != nil {
		return nil, err
	} else if ok {
		skip, t.RowNames = 1, column(body, 0)
	}
	if t.Cols = s.width - skip; t.Cols == 0 {
		return nil, errors.New("there are names of rows but no numbers")
	}
	if header != nil {
		if n := len(header.fields); n == s.width || n == t.Cols {
			t.ColNames = header.fields[n-t.Cols:]
		} else {
			t.Notes = append(t.Notes, fmt.Sprintf("line %d was skipped as a title", header.line))
		}
	}
	if err := cmp.Or(ownNames(t.RowNames), ownNames(t.ColNames)); err != nil {
		return nil, err
	}
	if err := t.fill(body, skip, s.separator, opts.Decimal); err != nil {
		return nil, err
	}
	if !opts.Square || !all(t.Rows, func(row []Cell) bool { return near(sum(row), printingError) }) {
		t.dropTotals()
	}
	return t, nil
}

// ownNames copies names out of the file's text, so that it can be freed.
func ownNames(names []string) error {
	for i, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("the name %s is not UTF-8: save the file as UTF-8", show(name))
		}
		names[i] = strings.Clone(name)
	}
	return nil
}

// fill parses the cells that follow the first skip fields of each row.
func (t *Table) fill(body []record, skip int, separator, decimal byte) error {
	p := numbers{decimal: decimal}
	for _, row := range body {
		t.lines = append(t.lines, row.line)
		for _, field := range row.fields[skip:] {
			if field != "0" {
				p.observe(field, row.line, separator)
			}
		}
	}
	if err := p.settle(); err != nil {
		return err
	}
	t.Rows = make([][]Cell, len(body))
	for i, row := range body {
		t.Rows[i] = slices.Grow(t.Rows[i], count(row.fields[skip:], func(field string) bool { return field != "0" }))
		for j, field := range row.fields[skip:] {
			if field == "0" {
				continue
			}
			t.fractions = t.fractions || strings.Contains(field, "/")
			value, err := p.parse(field)
			switch {
			case err == nil:
			case isMissing(field):
				return fmt.Errorf("%s has no value (%s); write 0 if that is meant", t.place(i, j), show(field))
			case j+skip == 0 && isText(field):
				return fmt.Errorf("%s: %s is not a number; if the first column names the rows, give --row-names yes", t.place(i, j), show(field))
			default:
				return fmt.Errorf("%s: %w", t.place(i, j), err)
			}
			if value.Sign() != 0 {
				t.Rows[i] = append(t.Rows[i], Cell{int32(j), value})
			}
		}
	}
	return nil
}

// dropTotals removes a last row or column that is named as a total and is one.
func (t *Table) dropTotals() {
	if !endsInTotal(t.RowNames) && !endsInTotal(t.ColNames) {
		return
	}
	for _, side := range []string{"column", "row"} {
		last := t.Cols - 1
		if last > 0 && endsInTotal(t.ColNames) && t.lastColumnIsSum() {
			t.Notes = append(t.Notes, fmt.Sprintf("the %s %s holds totals, and was left out", side, show(t.ColNames[last])))
			t.Cols, t.ColNames = last, t.ColNames[:last]
			for i, row := range t.Rows {
				t.Rows[i] = slices.DeleteFunc(row, func(c Cell) bool { return int(c.Col) == last })
			}
		}
		t.Rows, t.Cols, t.RowNames, t.ColNames = t.columns(), len(t.Rows), t.ColNames, t.RowNames
	}
}

func endsInTotal(names []string) bool {
	return len(names) > 0 && (isTotal(names[len(names)-1]) || names[len(names)-1] == "All")
}

func isTotal(name string) bool {
	return slices.Contains([]string{"total", "totals", "grand total", "sum"}, strings.ToLower(name))
}

func (t *Table) lastColumnIsSum() bool {
	for i, row := range t.Rows {
		last := t.At(i, t.Cols-1)
		if sum(row).Cmp(new(big.Rat).Add(last, last)) != 0 {
			return false
		}
	}
	return true
}

// columns returns the rows of the transpose.
func (t *Table) columns() [][]Cell {
	columns, sizes := make([][]Cell, t.Cols), make([]int, t.Cols)
	for _, row := range t.Rows {
		for _, c := range row {
			sizes[c.Col]++
		}
	}
	for j, size := range sizes {
		columns[j] = slices.Grow(columns[j], size)
	}
	for i, row := range t.Rows {
		for _, c := range row {
			columns[c.Col] = append(columns[c.Col], Cell{int32(i), c.Value})
		}
	}
	return columns
}

func sum(row []Cell) *big.Rat {
	var total fraction.Sum
	for _, c := range row {
		total.Add(c.Value)
	}
	return total.Rat()
}

// At returns an entry, which must not be changed.
func (t *Table) At(i, j int) *big.Rat {
	if k, ok := slices.BinarySearchFunc(t.Rows[i], j, func(c Cell, j int) int { return int(c.Col) - j }); ok {
		return t.Rows[i][k].Value
	}
	return new(big.Rat)
}

// Summary gives a table's margins and the kind of its entries.
type Summary struct {
	RowSums, ColSums []*big.Rat
	Total            *big.Rat
	Nonzeros         int
	Counts, Binary   bool // every entry is a whole number from 0; is 0 or 1
}

// Summary adds the table up.
func (t *Table) Summary() Summary {
	s := Summary{Total: new(big.Rat), Counts: true, Binary: true}
	for _, row := range t.Rows {
		s.RowSums, s.Nonzeros = append(s.RowSums, sum(row)), s.Nonzeros+len(row)
		s.Total.Add(s.Total, s.RowSums[len(s.RowSums)-1])
		s.Counts = s.Counts && all(row, func(c Cell) bool { return c.Value.IsInt() && c.Value.Sign() > 0 })
		s.Binary = s.Binary && all(row, func(c Cell) bool { return isOne(c.Value) })
	}
	for _, column := range t.columns() {
		s.ColSums = append(s.ColSums, sum(column))
	}
	return s
}

// nameOf names a row or column for a message, counting from 1.
func nameOf(side string, names graphs.Labels, i int) string {
	if names == nil {
		return fmt.Sprintf("%s %d", side, i+1)
	}
	return fmt.Sprintf("%s %d (%s)", side, i+1, show(names[i]))
}

func (t *Table) place(i, j int) string {
	place := nameOf("row", t.RowNames, i) + ", " + nameOf("column", t.ColNames, j)
	if t.lines != nil {
		return fmt.Sprintf("line %d: %s", t.lines[i], place)
	}
	return place
}

// EachCount visits the entries that are not 0, in order. Its error names a cell that is not
// a count or, if the table must be binary, not 0 or 1.
func (t *Table) EachCount(binary bool, visit func(i, j, count int)) error {
	most, rule := int64(math.MaxInt32), "a count must be a whole number from 0 to 2147483647"
	if binary {
		most, rule = 1, "every entry must be 0 or 1"
	}
	for i, row := range t.Rows {
		for _, c := range row {
			n := c.Value.Num()
			if !c.Value.IsInt() || n.Sign() < 0 || !n.IsInt64() || n.Int64() > most {
				return inFile(t.name, fmt.Errorf("%s is %s, but %s", t.place(i, int(c.Col)), spell(c.Value), rule))
			}
			visit(i, int(c.Col), int(n.Int64()))
		}
	}
	return nil
}

// alignColumns puts the columns of a square table in the order of its rows, where
// both have the same names, and leaves both sides with the same names.
func (t *Table) alignColumns() error {
	if len(t.Rows) != t.Cols {
		return fmt.Errorf("the matrix has %s and %s, and is not square; if it is complete, give --header or --row-names", phrase.Count(len(t.Rows), "row"), phrase.Count(t.Cols, "column"))
	}
	// R numbers the rows of a data frame whose columns have real names.
	if t.RowNames == nil || isIndex(t.RowNames) && t.ColNames != nil && mostlyText(t.ColNames) && repeated(t.ColNames) < 0 {
		t.RowNames = t.ColNames
	}
	if i := repeated(t.RowNames); i >= 0 {
		return fmt.Errorf("%s has the name of an earlier row", nameOf("row", t.RowNames, i))
	}
	if t.ColNames != nil && !slices.Equal(t.RowNames, t.ColNames) && slices.Equal(slices.Sorted(slices.Values(t.RowNames)), slices.Sorted(slices.Values(t.ColNames))) {
		place := map[string]int32{}
		for i, name := range t.RowNames {
			place[name] = int32(i)
		}
		t.Rows = slices.Clone(t.Rows)
		for i, row := range t.Rows {
			t.Rows[i] = make([]Cell, len(row))
			for k, c := range row {
				t.Rows[i][k] = Cell{place[t.ColNames[c.Col]], c.Value}
			}
			slices.SortFunc(t.Rows[i], byColumn)
		}
		t.Notes = append(t.Notes, "the columns were put in the order of the rows, by their names")
	}
	t.ColNames = t.RowNames
	return nil
}

func byColumn(a, b Cell) int { return int(a.Col - b.Col) }
