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
	var done mending
	for i, row := range rows {
		if m.off[i] {
			asked[i] = rescaled(row)
		} else if !isOne(sum(row)) {
			done.misprinted++
		}
	}
	if done.misprinted == 0 && m.rounding.exact() {
		return asked, ""
	}
	mended = slices.Clone(asked)
	allSimple := !slices.Contains(m.off, true)
	fractions := map[*big.Rat]*big.Rat{}
	for i, row := range asked {
		if m.off[i] {
			continue
		}
		row, simple := m.simpleRow(row, fractions)
		row, fixed := m.withSumOne(row, i)
		mended[i] = row
		allSimple = allSimple && simple
		done.fixed = done.fixed || fixed
	}
	if !allSimple && !m.rounding.exact() && !isReversible(mended) {
		if reversible := m.reversibleNear(rows); reversible != nil {
			return reversible, movedToReversible + "; " + distance(asked, reversible).String()
		}
	}
	done.moved = distance(asked, mended)
	return mended, done.note(side)
}

// A mending is what was done to the rows of a matrix, each by itself.
type mending struct {
	misprinted int  // the rows that missed 1
	fixed      bool // some did so even with simple fractions
	moved      move
}

// note returns "" if nothing was done. The side is what the file has for a row.
func (m mending) note(side string) string {
	how := "long decimals were read as the simple fractions that print so"
	if m.fixed {
		how = "the difference was put on the diagonal, or spread where that is near 0"
	}
	switch {
	case m.misprinted > 0:
		rows := phrase.Count(m.misprinted, side)
		return fmt.Sprintf("%s missed a sum of 1, as printed floats do: %s; %v", rows, how, m.moved)
	case m.moved.relative > 0:
		return fmt.Sprintf("%s; %v", how, m.moved)
	}
	return ""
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
		for i, row := range rows {
			rows[i], _ = m.withSumOne(row, i)
		}
		return rows
	}
	return reversible
}

// simpleRow turns 0.3333333333333333 into 1/3, if each long decimal of the row is such a fraction and it then sums
// to exactly 1. It reports whether no long decimal is left. Equal entries go on sharing their value, through known.
func (m mender) simpleRow(row []Cell, known map[*big.Rat]*big.Rat) (out []Cell, simple bool) {
	out = slices.Clone(row)
	changed := false
	for k, c := range row {
		value, found := known[c.Value]
		if !found {
			value = c.Value
			if !m.rounding.isShort(value) {
				value = simpleFraction(m.rounding.convergent(fraction.Float(value)))
			}
			if len(known) < maxShared {
				known[c.Value] = value
			}
		}
		if value == nil {
			return row, false
		}
		out[k].Value = value
		changed = changed || value != c.Value
	}
	if changed && !isOne(sum(out)) {
		return row, false
	}
	return out, true
}

// leastDiagonal is the least entry that takes up what its row misses.
const leastDiagonal = 1e-3

// withSumOne returns row i with a sum of 1, and reports whether it had another. The diagonal takes up the
// difference where that is slight, which keeps tiny rates and symmetry as they are. Otherwise the row is rescaled.
func (m mender) withSumOne(row []Cell, i int) (out []Cell, changed bool) {
	excess := excessOverOne(row)
	if excess.Sign() == 0 {
		return row, false
	}
	k, found := findColumn(row, i)
	diagonal := 0.0
	if found {
		diagonal = fraction.Float(row[k].Value)
	}
	slight := max(printingError, 2*m.rounding.of(diagonal))
	if diagonal < leastDiagonal || math.Abs(fraction.Float(excess)) > slight {
		return rescaled(row), true
	}
	out = slices.Clone(row)
	out[k].Value = excess.Sub(row[k].Value, excess)
	return out, true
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

// include counts the change of an entry x > 0.
func (m *move) include(x, change float64) {
	change = math.Abs(change)
	if change > m.absolute {
		m.absolute = change
	}
	if change > m.relative*x {
		m.relative = change / x
	}
}

func (m move) orLarger(other move) move {
	return move{max(m.absolute, other.absolute), max(m.relative, other.relative)}
}

// roundingUp is a factor that makes two digits round up.
const roundingUp = 1.05

func (m move) String() string {
	return fmt.Sprintf("no entry moved by more than %.2g, or %.2g of itself",
		roundingUp*m.absolute, roundingUp*m.relative)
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
