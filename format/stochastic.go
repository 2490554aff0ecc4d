package format

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// printingError is how far from 1 a row's sum may always be, whatever the digits of its entries.
const printingError = 1e-12

// TransitionOptions say how a table is to be taken as a transition matrix.
type TransitionOptions struct {
	Normalize bool   // rescale the rows that do not sum to 1
	Absorbing bool   // a row that is 0 or missing is that of a state that is never left
	Transpose Choice // whether the columns, not the rows, are the laws; Auto asks if they seem to be
}

// Transitions returns the table as a transition matrix: square, with rows that sum to exactly 1,
// and with the states' names, if any, as both RowNames and ColNames. Its Notes extend the table's.
//
// Entries that are rounded floats are mended: if they are in detailed balance to within their
// rounding, the result is exactly reversible. A row that misses 1 by more than its rounding is
// a [Question], unless it is to be normalized or all rows sum to 100.
func (t *Table) Transitions(opts TransitionOptions) (*Table, error) {
	m := t.clone()
	if err := m.makeStochastic(opts); err != nil {
		return nil, inFile(t.name, err)
	}
	return m, nil
}

// clone returns a table whose rows can be replaced, and whose notes extended, with no change to t.
func (t *Table) clone() *Table {
	m := *t
	m.Rows = slices.Clone(t.Rows)
	m.Notes = slices.Clip(t.Notes)
	return &m
}

func (t *Table) transpose() {
	t.Rows, t.Cols = t.columns(), len(t.Rows)
	t.RowNames, t.ColNames = t.ColNames, t.RowNames
	t.lines = nil
}

// Stochastic is [Table.Transitions] with two switches.
func (t *Table) Stochastic(normalize, transpose bool) (*Table, error) {
	opts := TransitionOptions{Normalize: normalize}
	if transpose {
		opts.Transpose = Yes
	}
	return t.Transitions(opts)
}

func (t *Table) makeStochastic(opts TransitionOptions) error {
	if opts.Absorbing {
		t.addMissingLaws(opts.Transpose == Yes)
	}
	laws, side := t.Rows, "row"
	if opts.Transpose == Yes {
		laws, side = t.columns(), "column"
	}
	laws = slices.DeleteFunc(slices.Clone(laws), func(law []Cell) bool { return len(law) == 0 })
	if len(laws) > 0 && t.allSumTo(laws, 100) {
		t.Rows = fromPercent(t.Rows)
		laws = fromPercent(laws)
		t.Notes = append(t.Notes, fmt.Sprintf("each %s sums to 100, so the entries were read as percentages", side))
	}
	r := t.roundingOf(packCells(laws).summed())
	if err := t.dropNegatives(r, false); err != nil {
		return err
	}
	if err := t.nameStates(); err != nil {
		return err
	}
	if opts.Transpose == Yes {
		t.transpose()
	}
	if opts.Absorbing {
		t.absorb(side)
	}
	rows := packCells(t.Rows).summed()
	m := &mender{summedRows: rows, rounding: r, off: t.offRows(rows, r)}
	if len(m.off) > 0 {
		if err := t.allowRescaling(m.off, side, opts); err != nil {
			return err
		}
	}
	mended, note := m.mend(side)
	t.Rows = rowsOf(mended)
	if note != "" {
		t.Notes = append(t.Notes, note)
	}
	return nil
}

// offRows lists the rows that miss 1 by more than their rounding explains.
func (t *Table) offRows(rows *summedRows, r rounding) (off []int) {
	for x := range rows.len() {
		miss := rows.miss(x)
		if t.fractions && !rows.sumsToOne(x) || miss > printingError && miss >= r.ofSum(rows.cells(x, nil)) {
			off = append(off, x)
		}
	}
	return off
}

// allSumTo says whether each row has the given sum: exactly, or as nearly as printed floats do.
func (t *Table) allSumTo(rows [][]Cell, total float64) bool {
	return all(rows, func(row []Cell) bool {
		if t.fractions {
			return fraction.Same(sum(row), new(big.Rat).SetFloat64(total))
		}
		return sumsTo(row, total, printingError)
	})
}

// magnitude returns the sum of the absolute values in a row.
func magnitude(row []Cell) float64 {
	total := 0.0
	for _, c := range row {
		total += math.Abs(fraction.Float(c.Value))
	}
	return total
}

// absorb puts 1 on the diagonal of each row that is 0.
func (t *Table) absorb(side string) {
	one := big.NewRat(1, 1)
	var filled []int
	for i, row := range t.Rows {
		if len(row) == 0 {
			t.Rows[i] = []Cell{{int32(i), one}}
			filled = append(filled, i)
		}
	}
	switch {
	case len(filled) == 1:
		t.Notes = append(t.Notes, nameOf(side, t.RowNames, filled[0])+" is 0 or missing, so its state is absorbing")
	case len(filled) > 1:
		t.Notes = append(t.Notes, phrase.Count(len(filled), side)+" are 0 or missing, so their states are absorbing")
	}
}

// sumsTo says whether the sum of a row is within a share of the total.
func sumsTo(row []Cell, total, share float64) bool {
	return math.Abs(fraction.Float(sum(row))-total) <= share*total
}

func near(s *big.Rat, tolerance float64) bool {
	return math.Abs(fraction.Float(s)-1) <= tolerance
}

func fromPercent(rows [][]Cell) [][]Cell {
	hundred := big.NewRat(100, 1)
	out := make([][]Cell, len(rows))
	for i, row := range rows {
		for _, c := range row {
			out[i] = append(out[i], Cell{c.Col, fraction.Quo(c.Value, hundred)})
		}
	}
	return out
}

// dropNegatives removes the negative entries that float arithmetic leaves in place of 0, and refuses any other.
// The diagonal of a matrix of rates stays as it is.
func (t *Table) dropNegatives(r rounding, rates bool) error {
	dropped, least := 0, 0.0
	for i, row := range t.Rows {
		negative := func(c Cell) bool { return c.Value.Sign() < 0 && (!rates || int(c.Col) != i) }
		if !slices.ContainsFunc(row, negative) {
			continue
		}
		size := magnitude(row) // of the sum in which they arose
		for _, c := range row {
			if !negative(c) {
				continue
			}
			x := fraction.Float(c.Value)
			if t.fractions || !(-x < max(r.arithmetic, float64Error)*size) {
				return t.refuseNegative(i, c, rates)
			}
			dropped++
			least = min(least, x)
		}
		t.Rows[i] = slices.DeleteFunc(slices.Clone(row), negative)
	}
	if dropped > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("%s of rounding size, down to %.2g, became 0",
			phrase.Count(dropped, "negative value"), least))
	}
	return nil
}

// refuseNegative returns the error for a negative cell of row i.
func (t *Table) refuseNegative(i int, c Cell, rates bool) error {
	cause := fmt.Sprintf("%s is %s, but ", t.place(i, int(c.Col)), spell(c.Value))
	if rates {
		return errors.New(cause + "a rate off the diagonal cannot be negative")
	}
	cause += "a probability cannot be negative"
	const threeDigits = 0.01 // how far from 0 a sum of short decimals may stray, as a share of their size
	sumsToZero := func(row []Cell) bool {
		return len(row) == 0 || math.Abs(fraction.Float(sum(row))) <= threeDigits*magnitude(row)
	}
	if all(t.Rows, sumsToZero) || all(t.columns(), sumsToZero) {
		return ask(cause+"; the sums are 0, as in a matrix of rates", Setting{Option: "rates"})
	}
	return errors.New(cause)
}

// allowRescaling notes that the given rows will be rescaled, or returns the reason why they may not be.
// The side is what the file has for a row.
func (t *Table) allowRescaling(off []int, side string, opts TransitionOptions) error {
	sums := t.listSums(side, off)
	total := t.columnTotal(off)
	switch {
	case total > 0 && opts.Transpose == Auto:
		cause := fmt.Sprintf("the columns sum to %g but the rows do not (%s)", total, sums)
		if opts.Normalize {
			return ask(cause, Setting{Option: "transpose"}, Setting{Option: "by-rows"})
		}
		return ask(cause, Setting{Option: "transpose"})
	case t.rowsAreTargets && opts.Transpose == Auto && opts.Normalize:
		cause := "by its header, the matrix may lead from its columns to its rows"
		return ask(cause, Setting{Option: "transpose"}, Setting{Option: "by-rows"})
	case total > 0 && opts.Transpose == Yes && !opts.Normalize:
		return fmt.Errorf("the rows sum to %g but the columns do not (%s), so the matrix should not be transposed",
			total, sums)
	}
	var rates []Setting
	if t.hasNoDiagonal() || t.Format == prismFormat {
		rates = []Setting{{Option: "rates"}}
	}
	if k := slices.IndexFunc(off, func(i int) bool { return len(t.Rows[i]) == 0 }); k >= 0 {
		cause := nameOf(side, t.RowNames, off[k]) + " is all 0, which is no law, unless its state is never left"
		return ask(cause, append([]Setting{{Option: "absorbing"}}, rates...)...)
	}
	if !opts.Normalize {
		return ask(fmt.Sprintf("each %s must sum to 1, but %s", side, sums),
			append([]Setting{{Option: "normalize"}}, rates...)...)
	}
	note := fmt.Sprintf("%s rescaled to sum to 1: in the file, %s", phrase.Count(len(off), side), sums)
	if total > 0 && opts.Transpose == Yes {
		note += fmt.Sprintf("; its rows do sum to %g, so perhaps it should not be transposed", total)
	}
	t.Notes = append(t.Notes, note)
	return nil
}

// columnTotal returns 1 or 100 if the columns sum to that, and clearly better than the rows that are off.
// Otherwise it returns 0.
func (t *Table) columnTotal(off []int) float64 {
	const twoDigits = 0.03 // how far a sum of short decimals may stray
	columns := t.columns()
	for _, total := range []float64{1, 100} {
		columnsAreNear := all(columns, func(column []Cell) bool { return sumsTo(column, total, twoDigits) })
		rowsStray := !all(off, func(i int) bool { return sumsTo(t.Rows[i], total, 2*twoDigits) })
		if t.allSumTo(columns, total) || rowsStray && columnsAreNear {
			return total
		}
	}
	return 0
}

func (t *Table) listSums(side string, rows []int) string {
	const most = 5
	var list []string
	for _, i := range rows[:min(most, len(rows))] {
		list = append(list, nameOf(side, t.RowNames, i)+" sums to "+spell(sum(t.Rows[i])))
	}
	if len(rows) > most {
		list = append(list, fmt.Sprintf("and %d more are off", len(rows)-most))
	}
	return strings.Join(list, ", ")
}
