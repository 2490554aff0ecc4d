package format

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// Uniformised takes the table for the generator Q of a chain in continuous time, with or without its
// diagonal. It returns the transition matrix P = I + Q/q, as [Table.Transitions] would, and the rate q.
//
// That rate is the least power of 2 that is at least twice every state's rate of leaving. So P is lazy, and
// has no period, as the process has none. With Normalize, a diagonal that does not fit its row is replaced.
func (t *Table) Uniformised(opts TransitionOptions) (*Table, *big.Rat, error) {
	m := t.clone()
	rate, err := m.uniformise(opts)
	if err != nil {
		return nil, nil, inFile(t.name, err)
	}
	return m, rate, nil
}

func (t *Table) uniformise(opts TransitionOptions) (*big.Rat, error) {
	if opts.Absorbing {
		t.addMissingLaws(opts.Transpose == Yes)
	}
	// The diagonal is known only once the columns have been matched with the rows.
	if err := t.nameStates(); err != nil {
		return nil, err
	}
	if err := t.dropOpenEntries(); err != nil {
		return nil, err
	}
	r := t.roundingOfRates()
	if err := t.dropNegatives(r, true); err != nil {
		return nil, err
	}
	side := "row"
	if opts.Transpose == Yes {
		side = "column"
		t.transpose()
	}
	if err := t.checkDiagonal(r, side, opts); err != nil {
		return nil, err
	}

	exits := make([]*big.Rat, len(t.Rows))
	for i, row := range t.Rows {
		t.Rows[i] = withoutColumn(row, i)
		exits[i] = sum(t.Rows[i])
	}
	rate := twiceAsPowerOfTwo(slices.MaxFunc(exits, (*big.Rat).Cmp))
	// These rows all sum to the rate. They are divided by it last, since their rounding is that of the file's digits.
	for i, row := range t.Rows {
		k, _ := findColumn(row, i)
		t.Rows[i] = slices.Insert(row, k, Cell{int32(i), new(big.Rat).Sub(rate, exits[i])})
	}
	m := &mender{summedRows: packCells(t.Rows).summed(), rounding: r, off: ints.UpTo[int](len(t.Rows))}
	steps, _ := m.mendRows(false)
	if !r.exact() {
		if reversible, moved := m.reversibleInstead(steps); reversible != nil {
			t.Notes = append(t.Notes, fmt.Sprintf("%s; no rate moved by more than %.2g of itself",
				movedToReversible, roundingUp*moved.relative))
			steps = reversible
		}
	}
	t.Rows = rowsOf(steps)
	return rate, nil
}

// roundingOfRates is [Table.roundingOf] for a generator. With no diagonal, only the digits can show a rounding.
func (t *Table) roundingOfRates() rounding {
	if t.fractions {
		return rounding{}
	}
	if strings.HasPrefix(t.Format, float32Format) {
		return rounding{arithmetic: float32Error, digits: float32Digits}
	}
	printed := packCells(t.Rows).printedDigits()
	shows := func(row []Cell) bool {
		miss := math.Abs(fraction.Float(sum(row)))
		return miss > 0 && miss < printed.ofSum(printed.longEntries(row))
	}
	if printed.digits >= fullDigits ||
		printed.digits >= fewestRoundedDigits && slices.ContainsFunc(slices.Concat(t.Rows, t.columns()), shows) {
		return printed
	}
	return rounding{}
}

// unbalancedRows lists the rows that do not sum to 0, to within their rounding.
func (t *Table) unbalancedRows(rows [][]Cell, r rounding) (off []int) {
	for i, row := range rows {
		total := sum(row)
		allowed := max(printingError*magnitude(row), r.ofSum(row))
		if total.Sign() != 0 && (t.fractions || !(math.Abs(fraction.Float(total)) < allowed)) {
			off = append(off, i)
		}
	}
	return off
}

// checkDiagonal makes sure that the diagonal is absent, or makes each row sum to 0.
// The side is what the file has for a row.
func (t *Table) checkDiagonal(r rounding, side string, opts TransitionOptions) error {
	switch {
	case t.hasNoDiagonal():
		return nil
	case t.Format == prismFormat: // in which a positive diagonal entry is the rate of a jump that changes nothing
		t.Notes = append(t.Notes, "the rates from states to themselves have no effect")
		return nil
	}
	for i := range t.Rows {
		if diagonal := t.At(i, i); diagonal.Sign() > 0 {
			return fmt.Errorf("%s has %s on the diagonal, but that of a matrix of rates is negative or 0",
				nameOf(side, t.RowNames, i), spell(diagonal))
		}
	}
	off := t.unbalancedRows(t.Rows, r)
	if off == nil {
		return nil
	}
	sums := t.listSums(side, off)
	switch turned := t.unbalancedRows(t.columns(), r) == nil; {
	case turned && opts.Transpose == Auto:
		return ask("the columns sum to 0 but the rows do not ("+sums+")", Setting{Option: "transpose"})
	case turned && opts.Transpose == Yes:
		return fmt.Errorf("the rows sum to 0 but the columns do not (%s), so the matrix should not be transposed", sums)
	case !opts.Normalize:
		cause := "each " + side + " of rates must sum to 0, unless its diagonal is to be replaced, but " + sums
		return ask(cause, Setting{Option: "normalize"})
	}
	t.Notes = append(t.Notes, fmt.Sprintf("the diagonal was replaced in %s: in the file, %s",
		phrase.Count(len(off), side), sums))
	return nil
}

// hasNoDiagonal says whether the diagonal of a square table is all 0.
func (t *Table) hasNoDiagonal() bool {
	for i, row := range t.Rows {
		if _, found := findColumn(row, i); found {
			return false
		}
	}
	return true
}

// withoutColumn returns a copy of a row, less its cell in column j.
func withoutColumn(row []Cell, j int) []Cell {
	return slices.DeleteFunc(slices.Clone(row), func(c Cell) bool { return int(c.Col) == j })
}

// twiceAsPowerOfTwo returns the least power of 2 that is at least 2x, or 1 for x = 0.
func twiceAsPowerOfTwo(x *big.Rat) *big.Rat {
	if x.Sign() == 0 {
		return big.NewRat(1, 1)
	}
	var mantissa big.Float // from 1/2 to below 1
	exponent := new(big.Float).SetMode(big.AwayFromZero).SetRat(x).MantExp(&mantissa)
	if mantissa.Cmp(big.NewFloat(0.5)) > 0 {
		exponent++
	}
	power, _ := new(big.Float).SetMantExp(big.NewFloat(1), exponent).Rat(nil)
	return power
}
