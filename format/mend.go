package format

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/phrase"
)

const movedToReversible = "the entries are rounded floats in detailed balance to within their rounding, " +
	"so the matrix was moved to an exactly reversible one"

// A mender turns the rows of a square matrix, whose entries are positive, into laws.
type mender struct {
	*summedRows
	rounding rounding
	off      []int // the rows that are to be rescaled, since they miss 1 by more than their rounding, ascending

	// These are set by [mender.mendRows].
	repairs []repair
	floats  []float64    // by entry
	made    [][]*big.Rat // by row: its mended entries, where its floats took fractions
	mutex   sync.Mutex
	shared  map[repairedEntry]*big.Rat
}

func (m *mender) isOff(x int) bool {
	_, found := slices.BinarySearch(m.off, x)
	return found
}

// mend returns rows that sum to exactly 1, and a note if that took more than the rescaling that was asked for.
// Reversibility and ties are exact properties, which rounding destroys. So it takes the first of these that it can:
//
//  1. The simple fractions that print as the entries, if all have one.
//  2. The entries as they are, or with nearly equal ones made equal, if that is exactly reversible.
//  3. A reversible matrix within the rounding of the entries.
//  4. The entries as they are.
func (m *mender) mend(side string) (mended *chain.Table, note string) {
	maySimplify := !m.rounding.exact()
	for x := 0; x < m.len() && !maySimplify; x++ {
		maySimplify = !m.sumsToOne(x) && !m.isOff(x)
	}
	mended, done := m.mendRows(maySimplify)
	if done.unsimplified && !m.rounding.exact() {
		if reversible, moved := m.reversibleInstead(mended); reversible != nil {
			return reversible, movedToReversible + "; " + moved.String()
		}
	}
	return mended, done.note(side)
}

// A mending is what was done to the rows of a matrix, each by itself.
type mending struct {
	misprinted   int  // the rows that missed 1, though they are not off
	fixed        bool // some did so even with simple fractions
	unsimplified bool // some row is off, or keeps a long decimal
	moved        move
}

func (m *mending) include(other mending) {
	m.misprinted += other.misprinted
	m.fixed = m.fixed || other.fixed
	m.unsimplified = m.unsimplified || other.unsimplified
	m.moved = m.moved.orLarger(other.moved)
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

// reversibleInstead returns a reversible transition matrix within the rounding of the rows, and how far it is
// from them. It returns nil if it finds none, or if the mended rows are reversible as they are.
func (m *mender) reversibleInstead(mended *chain.Table) (*chain.Table, move) {
	s := m.symmetricSupport()
	if s == nil {
		return nil, move{}
	}
	floats := m.allPrinted()
	if s.plainlyDrifts(floats, m.rounding) || s.isReversible(mended.Exact) {
		return nil, move{}
	}
	tied := m.withTies(floats, m.rounding.arithmetic*tieShare)
	n := balancedNetwork(tied, s, floats, m.rounding)
	if n == nil {
		return nil, move{}
	}
	var reversible *chain.Table
	// Where ties were all that was missing, the entries that are equal can stay so.
	if s.isReversible(func(_, e int) *big.Rat { return tied.value(tied.at(e)) }) {
		reversible, _ = (&mender{summedRows: tied.summed(), rounding: m.rounding}).mendRows(false)
	} else {
		reversible = n.laws()
	}
	return reversible, m.distance(reversible)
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

// distance compares the rows, rescaled where they are off, with a matrix that has its zeros in the same places.
func (m *mender) distance(after *chain.Table) move {
	include := func(largest *move, other move) { *largest = largest.orLarger(other) }
	return gather(m.packedRows, include, func(x int, largest *move) {
		var old, change, product big.Int
		for e := m.offsets[x]; e < m.offsets[x+1]; e++ {
			a, b := m.value(m.at(e)), after.Exact(x, e)
			if m.isOff(x) {
				a = m.sharedValue(x, e)
			}
			old.Mul(a.Num(), b.Denom())
			change.Sub(product.Mul(b.Num(), a.Denom()), &old)
			relative := math.Abs(fraction.Quotient(&change, &old))
			include(largest, move{relative * fraction.Float(a), relative})
		}
	})
}
