package format

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

const movedToReversible = "the entries are rounded floats in detailed balance to within their rounding, " +
	"so the matrix was moved to an exactly reversible one"

// A mender turns the rows of a square matrix, whose entries are positive, into laws.
type mender struct {
	rounding rounding
	off      []bool // the rows that are to be rescaled, since they miss 1 by more than their rounding
}

// mend returns rows that sum to exactly 1, and a note if that took more than the rescaling that was asked for.
// Reversibility and ties are exact properties, which rounding destroys. So it takes the first of these that it can:
//
//  1. The simple fractions that print as the entries, if all have one.
//  2. The entries as they are, or with nearly equal ones made equal, if that is exactly reversible.
//  3. A reversible matrix within the rounding of the entries.
//  4. The entries as they are.
func (m mender) mend(rows [][]Cell, side string) (mended [][]Cell, note string) {
	asked := slices.Clone(rows)
	misprinted := 0
	for i, row := range rows {
		if m.off[i] {
			asked[i] = rescaled(row)
		} else if !isOne(sum(row)) {
			misprinted++
		}
	}
	if misprinted == 0 && m.rounding.exact() {
		return asked, ""
	}
	mended, simple := m.withSimpleFractions(asked)
	how := "long decimals were read as the simple fractions that print so"
	if m.fixSums(mended) {
		how = "the difference was put on the diagonal, or spread where that is near 0"
	}
	if !simple && !m.rounding.exact() && !isReversible(mended) {
		if reversible := m.reversibleNear(rows); reversible != nil {
			return reversible, movedToReversible + "; " + distance(asked, reversible).String()
		}
	}
	moved := distance(asked, mended)
	switch {
	case misprinted > 0:
		rows := phrase.Count(misprinted, side)
		note = fmt.Sprintf("%s missed a sum of 1, as printed floats do: %s; %v", rows, how, moved)
	case moved.relative > 0:
		note = fmt.Sprintf("%s; %v", how, moved)
	}
	return mended, note
}

// reversibleNear returns a reversible transition matrix within the rounding of the rows, or nil if it finds none.
func (m mender) reversibleNear(rows [][]Cell) [][]Cell {
	if !hasSymmetricSupport(rows) {
		return nil
	}
	rows = withTies(rows, m.rounding.arithmetic*tieShare)
	reversible := balanced(rows, m.rounding)
	if reversible == nil {
		return nil
	}
	// Where ties were all that was missing, the entries that are equal can stay so.
	if isReversible(rows) {
		m.fixSums(rows)
		return rows
	}
	return reversible
}

// withSimpleFractions turns 0.3333333333333333 into 1/3, in each row that then sums to exactly 1.
// It also reports whether no long decimal is left.
func (m mender) withSimpleFractions(rows [][]Cell) (out [][]Cell, simple bool) {
	const maxRemembered = 1 << 16
	fractions := map[*big.Rat]*big.Rat{} // so that equal entries go on sharing their value
	out, simple = slices.Clone(rows), true
	for i, row := range rows {
		if m.off[i] {
			simple = false
			continue
		}
		guess := slices.Clone(row)
		long, recovered := 0, 0
		for k, c := range row {
			if m.rounding.isShort(c.Value) {
				continue
			}
			long++
			value, known := fractions[c.Value]
			if !known {
				value = m.rounding.simpleFraction(c.Value)
				if len(fractions) < maxRemembered {
					fractions[c.Value] = value
				}
			}
			if value != nil {
				guess[k].Value = value
				recovered++
			}
		}
		if recovered > 0 && isOne(sum(guess)) {
			out[i] = guess
			long -= recovered
		}
		simple = simple && long == 0
	}
	return out, simple
}

// fixSums replaces each row that does not sum to 1, and reports whether there was one. The diagonal takes up
// the difference where that is slight, which keeps tiny rates and symmetry as they are. Otherwise the row is rescaled.
func (m mender) fixSums(rows [][]Cell) (changed bool) {
	const leastDiagonal = 1e-3
	for i, row := range rows {
		excess := excessOverOne(row)
		if excess.Sign() == 0 {
			continue
		}
		changed = true
		k, found := findColumn(row, i)
		diagonal := 0.0
		if found {
			diagonal = fraction.Float(row[k].Value)
		}
		slight := max(printingError, 2*m.rounding.of(diagonal))
		if diagonal < leastDiagonal || math.Abs(fraction.Float(excess)) > slight {
			rows[i] = rescaled(row)
			continue
		}
		rows[i] = slices.Clone(row)
		rows[i][k].Value = excess.Sub(row[k].Value, excess)
	}
	return changed
}

// excessOverOne returns the sum of a row, less 1.
func excessOverOne(row []Cell) *big.Rat {
	total := sum(row)
	if isOne(total) {
		return total.SetInt64(0)
	}
	return total.Sub(total, big.NewRat(1, 1))
}

// findColumn returns the place in a row of the cell in column j.
func findColumn(row []Cell, j int) (k int, found bool) {
	return slices.BinarySearchFunc(row, Cell{Col: int32(j)}, byColumn)
}

func rescaled(row []Cell) []Cell {
	out, total := slices.Clone(row), sum(row)
	for k, c := range row {
		out[k].Value = fraction.Quo(c.Value, total)
	}
	return out
}

// A move is the largest change of an entry, and the largest as a share of the entry.
type move struct{ absolute, relative float64 }

// roundingUp is a factor that makes two digits round up.
const roundingUp = 1.05

func (m move) String() string {
	return fmt.Sprintf("no entry moved by more than %.2g, or %.2g of itself", roundingUp*m.absolute, roundingUp*m.relative)
}

// distance compares matrices that have their zeros in the same places.
func distance(before, after [][]Cell) move {
	var largest move
	var old, change big.Int
	var above, below, ratio big.Float
	for i, row := range before {
		for k, c := range row {
			a, b := c.Value, after[i][k].Value
			if a == b {
				continue
			}
			old.Mul(a.Num(), b.Denom())
			change.Sub(change.Mul(b.Num(), a.Denom()), &old)
			relative, _ := ratio.Quo(above.SetInt(change.Abs(&change)), below.SetInt(&old)).Float64()
			largest.relative = max(largest.relative, relative)
			largest.absolute = max(largest.absolute, relative*fraction.Float(a))
		}
	}
	return largest
}
