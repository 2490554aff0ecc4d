package format

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// TableOptions settle what a file of rows and columns may leave open.
type TableOptions struct {
	Header   Choice // whether the first row names the columns
	RowNames Choice // whether the first column names the rows
	Totals   Choice // whether rows and columns that look like totals are so
	Decimal  byte   // '.' or ',', or 0 to tell from the file
	Sheet    string // the sheet of a workbook, if several hold data
	Square   bool   // a square matrix is wanted, so its shape tells names from numbers
	Present  string // if not empty, the mark that stands for 1 in a table whose empty cells are 0

	// Factors are the two columns to cross-tabulate in long form, and perhaps then the column of counts or "none".
	// The second column alone names the rows of a grid, if the first only numbers them.
	Factors []string

	packed      bool // the entries may be left packed
	mayLackRows bool // the square matrix may lack some rows, so its shape rules out no layout
	rates       bool // entries may be left open, as those on the diagonal of a matrix of rates
}

// factors returns the chosen factors, less the column of counts.
func (o TableOptions) factors() []string { return o.Factors[:min(2, len(o.Factors))] }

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
	// rowsAreTargets says that the header's corner, such as "to" or "next", names the state that a step enters.
	rowsAreTargets bool

	name  string // of the file
	lines []int  // of the rows, where each has one
	// packed, while a file is being read, may hold the entries. Then the Rows are all empty.
	packed *packedRows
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
