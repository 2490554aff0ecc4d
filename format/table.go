package format

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Choice settles a question that a file may leave open.
type Choice int

// The zero Choice leaves the answer to the file.
const (
	Auto Choice = iota
	Yes
	No
)

// answers returns those that a choice leaves open, with false first.
func (c Choice) answers() []bool {
	return [][]bool{Auto: {false, true}, Yes: {true}, No: {false}}[c]
}

// yesOrDoubt returns Yes if that is sure, and otherwise Auto.
func yesOrDoubt(sure bool) Choice { return map[bool]Choice{true: Yes, false: Auto}[sure] }

// doubtOrNo returns Auto if Yes is possible, and otherwise No.
func doubtOrNo(possible bool) Choice { return map[bool]Choice{true: Auto, false: No}[possible] }

// TableOptions settle what a file of rows and columns may leave open.
type TableOptions struct {
	Header   Choice   // whether the first row names the columns
	RowNames Choice   // whether the first column names the rows
	Totals   Choice   // whether rows and columns that look like totals are so
	Decimal  byte     // '.' or ',', or 0 to tell from the file
	Sheet    string   // the sheet of a workbook, if several hold data
	Square   bool     // a square matrix is wanted, so its shape tells names from numbers
	Factors  []string // in long form, the two columns to cross-tabulate
	Present  string   // if not empty, the mark that stands for 1 in a table whose empty cells are 0

	packed      bool // the entries may be left packed
	mayLackRows bool // the square matrix may lack some rows, so its shape rules out no layout
	rates       bool // entries may be left open, as those on the diagonal of a matrix of rates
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
	// packed, while a file is being read, may hold the entries. Then the Rows are all empty.
	packed *packedRows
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

// readDelimited reads a table in the one layout that accounts for the whole file, or returns a [Question].
func readDelimited(d delimited, opts TableOptions) (*Table, error) {
	s, err := readSheet(d, opts.Factors)
	if err != nil {
		return nil, err
	}
	switch {
	case opts.rates:
		opts, err = s.settleOpenDiagonal(opts)
	case opts.Present != "":
		err = s.fillMarks(opts)
		opts.Header, opts.RowNames = Yes, Yes
	case !opts.Square && opts.Factors == nil:
		err = s.askAboutMarks()
	}
	if err != nil {
		return nil, err
	}
	t := &Table{Format: d.formatName()}
	if err := t.read(s, opts); err != nil {
		return nil, err
	}
	t.Notes = append(s.notes, t.Notes...)
	if err := cmp.Or(ownNames(t.RowNames), ownNames(t.ColNames), t.dropTotals(opts)); err != nil {
		return nil, err
	}
	size := fmt.Sprintf("%d×%d matrix", len(t.Rows), t.Cols)
	if !opts.Square {
		size = fmt.Sprintf("%d×%d table, total %s", len(t.Rows), t.Cols, spell(sum(t.Rows...)))
	}
	t.Reading = size + t.Reading
	return t, nil
}

// read chooses between long form and the layouts of a table that stands as it is.
func (t *Table) read(s *sheet, opts TableOptions) error {
	list, err := s.only([]layout{s.layout(opts.Header == Yes || opts.Header == Auto && (s.lacksCorner() || s.headsVariables()), false)})
	if err != nil {
		return err
	}
	if opts.Factors != nil {
		by, err := findColumns(list.names, opts.Factors)
		if err != nil {
			return err
		}
		return t.crossTabulate(s, list, by, opts)
	}
	long, by := s.isLongForm(list)
	left := s.layouts(opts, s.gridHeader(opts.Square), s.gridRowNames)
	square := opts.Square && slices.ContainsFunc(left, s.isSquare)
	if square && !opts.mayLackRows {
		left = slices.DeleteFunc(left, func(l layout) bool { return !s.isSquare(l) })
	}
	counted := headsCounts(list.names[s.width-1])
	switch {
	case long == Yes && opts.Header == Auto && s.mayHaveTitle():
		cause := "this may be the header, under a title, or an observation"
		return errorAt(s.rows[1].line, "%w", ask(cause, Setting{"factors", strings.Join(s.rows[1].keys(), ",")}, factorsAre(by)))
	case long == Yes && (opts.RowNames == Auto || s.holdsNames(by[1])),
		long == Auto && opts.Square && !square && counted:
		return t.crossTabulate(s, list, by, opts)
	case long == Auto && opts.RowNames == Auto && (counted || !square):
		return ask("the table may be in long form, or stand as it is", append(yesOrNo("row-names"), factorsAre(by))...)
	}
	l, err := s.only(left)
	if err != nil {
		return err
	}
	return t.readGrid(s, l, opts)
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
func (t *Table) fill(s *sheet, body []record, skip int, opts TableOptions) error {
	p, err := s.survey(body, skip, s.width, opts.Decimal)
	if err != nil {
		return err
	}
	t.Rows = make([][]Cell, len(body))
	for i, row := range body {
		t.lines = append(t.lines, row.line)
		t.Rows[i] = slices.Grow(t.Rows[i], count(row.fields[skip:], func(field string) bool { return field != "0" }))
		for j, field := range row.fields[skip:] {
			if field == "0" {
				continue
			}
			if opts.rates && isMissing(field) {
				t.Rows[i] = append(t.Rows[i], Cell{int32(j), openEntry})
				continue
			}
			t.fractions = t.fractions || isFraction(field)
			value, err := p.parse(cmp.Or(logical(field), field))
			switch {
			case err == nil:
			case isText(field) && !slices.ContainsFunc(column(body, j+skip), isValue):
				which := nameOf("column", t.ColNames, j)
				return fmt.Errorf("%s holds no numbers: delete it, or put it first if it names the rows", which)
			case isMissing(field):
				return fmt.Errorf("%s has no value (%s); write 0 if that is meant", t.place(i, j), show(field))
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

// columns returns the rows of the transpose.
func (t *Table) columns() [][]Cell {
	columns := make([][]Cell, t.Cols)
	sizes := make([]int, t.Cols)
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

func sum(rows ...[]Cell) *big.Rat {
	var total fraction.Sum
	for _, row := range rows {
		for _, c := range row {
			total.Add(c.Value)
		}
	}
	return total.Rat()
}

// findColumn returns the place in a row of the cell in column j.
func findColumn(row []Cell, j int) (k int, found bool) {
	return slices.BinarySearchFunc(row, Cell{Col: int32(j)}, byColumn)
}

// At returns an entry, which must not be changed.
func (t *Table) At(i, j int) *big.Rat {
	if k, ok := findColumn(t.Rows[i], j); ok {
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
		s.RowSums = append(s.RowSums, sum(row))
		s.Nonzeros += len(row)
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
	most := int64(math.MaxInt32)
	rule := "a count must be a whole number from 0 to 2147483647"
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

func byColumn(a, b Cell) int { return int(a.Col - b.Col) }
