package format

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

// printingError is how far from 1 the printing of floats may take a row's sum.
const printingError = 1e-12

// Stochastic returns the table as a transition matrix: square, with rows that sum
// to exactly 1, and with the states' names, if any, as both RowNames and ColNames.
// Its Notes extend the table's. Rows that are off only by the printing of floats
// are mended; others are refused, unless normalize asks to rescale them.
func (t *Table) Stochastic(normalize, transpose bool) (*Table, error) {
	m := *t
	m.Notes = slices.Clip(t.Notes)
	if err := m.makeStochastic(normalize, transpose); err != nil {
		return nil, inFile(t.name, err)
	}
	return &m, nil
}

func (t *Table) makeStochastic(normalize, transpose bool) error {
	for i, row := range t.Rows {
		if k := slices.IndexFunc(row, func(c Cell) bool { return c.Value.Sign() < 0 }); k >= 0 {
			hint := ""
			if sum(row).Sign() == 0 {
				hint = "; the row sums to 0, as in a matrix of rates Q, so give I + Q/q for a large enough q"
			}
			return fmt.Errorf("%s is %s, but a probability cannot be negative%s", t.place(i, int(row[k].Col)), spell(row[k].Value), hint)
		}
	}
	if err := t.alignColumns(); err != nil {
		return err
	}
	side, otherSide, turn := "row", "column", "give --transpose"
	if t.Rows = slices.Clone(t.Rows); transpose {
		t.Rows, t.lines = t.columns(), nil
		side, otherSide, turn = otherSide, side, "leave out --transpose"
	}

	var off, misprinted []int
	for i, row := range t.Rows {
		if s := sum(row); !near(s, printingError) {
			off = append(off, i)
		} else if !isOne(s) {
			misprinted = append(misprinted, i)
		}
	}
	columnsNear := func(tolerance float64) bool {
		return all(t.columns(), func(column []Cell) bool { return near(sum(column), tolerance) })
	}
	if len(off) > 0 && !normalize {
		const rounding = 0.03
		if columnsNear(printingError) || columnsNear(rounding) && !all(off, func(i int) bool { return near(sum(t.Rows[i]), 2*rounding) }) {
			return fmt.Errorf("the %ss sum to 1 but the %ss do not (%s): %s", otherSide, side, t.listSums(side, off), turn)
		}
		return fmt.Errorf("each %s must sum to 1, but %s: give --normalize to rescale them", side, t.listSums(side, off))
	}
	if len(misprinted) > 0 {
		t.mendPrinting(misprinted, side)
	}
	if len(off) > 0 {
		note := fmt.Sprintf("%s rescaled to sum to 1: in the file, %s", phrase.Count(len(off), side), t.listSums(side, off))
		if columnsNear(printingError) {
			note += fmt.Sprintf("; its %ss do sum to 1, so perhaps %s", otherSide, turn)
		}
		t.Notes = append(t.Notes, note)
	}
	for _, i := range off {
		if len(t.Rows[i]) == 0 {
			return fmt.Errorf("%s is all 0, and cannot be rescaled; an absorbing state has 1 on the diagonal", nameOf(side, t.RowNames, i))
		}
		t.Rows[i] = rescaled(t.Rows[i])
	}
	return nil
}

func near(s *big.Rat, tolerance float64) bool {
	return math.Abs(fraction.Float(s)-1) <= tolerance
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

func rescaled(row []Cell) []Cell {
	out, total := slices.Clone(row), sum(row)
	for k, c := range row {
		out[k].Value = fraction.Quo(c.Value, total)
	}
	return out
}

// mendPrinting repairs a matrix that was printed from floats. Reversibility and
// ties are exact properties, which survive only if 0.3333333333333333 becomes 1/3
// again, so each row first tries the simple fractions that print as its entries.
// Failing that the diagonal takes up the error, which keeps tiny rates and
// symmetry as they are; a row with next to no diagonal is rescaled.
func (t *Table) mendPrinting(misprinted []int, side string) {
	simple := map[*big.Rat]*big.Rat{}
	for i, row := range t.Rows {
		guess := slices.Clone(row)
		for k, c := range row {
			if simple[c.Value] == nil {
				simple[c.Value] = simpleFraction(c.Value)
			}
			guess[k].Value = simple[c.Value]
		}
		if isOne(sum(guess)) {
			t.Rows[i] = guess
		}
	}
	how := "long decimals were read as the simple fractions that print so"
	for _, i := range misprinted {
		s := sum(t.Rows[i])
		if isOne(s) {
			continue
		}
		how = "the difference was put on the diagonal, or spread where that is near 0"
		if diagonal := t.At(i, i); diagonal.Cmp(big.NewRat(1, 1000)) < 0 {
			t.Rows[i] = rescaled(t.Rows[i])
		} else {
			t.Rows[i] = slices.Clone(t.Rows[i])
			k, _ := slices.BinarySearchFunc(t.Rows[i], Cell{Col: int32(i)}, byColumn)
			t.Rows[i][k].Value = s.Add(s.Sub(diagonal, s), big.NewRat(1, 1))
		}
	}
	t.Notes = append(t.Notes, fmt.Sprintf("%s missed a sum of 1 by less than %g, as printed floats do: %s", phrase.Count(len(misprinted), side), printingError, how))
}

// simpleFraction returns the first convergent p/q of a long decimal that agrees
// with it to 14 digits. It gives r back if p·q is so large that this could be chance.
func simpleFraction(r *big.Rat) *big.Rat {
	if r.Denom().BitLen() < 30 {
		return r
	}
	x, _ := r.Float64()
	p, q, p0, q0 := 1.0, 0.0, 0.0, 1.0
	for rest := x; ; {
		whole := math.Floor(rest)
		p, q, p0, q0 = whole*p+p0, whole*q+q0, p, q
		if !(max(p, 1)*q <= 1e11) {
			return r
		}
		if p > 0 && math.Abs(p/q-x) <= 1e-14*x {
			return big.NewRat(int64(p), int64(q))
		}
		rest = 1 / (rest - whole)
	}
}
