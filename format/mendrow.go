package format

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// This file mends each row by itself. It decides what is to be done to the row and finds the nearest floats
// to the result. Where the entries are decimals, it makes a fraction only when that is wanted.

// A repair is what is done to a row.
type repair uint8

const (
	asPrinted   repair = iota
	asSimple           // its long entries become simple fractions
	onDiagonal         // the diagonal takes up what it misses
	byRescaling        // it is divided by its sum
)

// A repairedEntry is all that the value of an entry depends on, if its total is not notFixed.
type repairedEntry struct {
	decimal
	repair
	total fixedPoint
}

// mendRows gives each row a sum of 1, by simple fractions where it may and can, and returns the result.
func (m *mender) mendRows(maySimplify bool) (*chain.Table, mending) {
	m.floats = pages.Make[float64](len(m.cols))
	m.repairs = make([]repair, m.len())
	m.shared = map[repairedEntry]*big.Rat{}
	if len(m.general) > 0 {
		m.made = make([][]*big.Rat, m.len())
	}
	done := gather(m.packedRows, (*mending).include, func(x int, done *mending) { m.mendRow(x, maySimplify, done) })
	return &chain.Table{Offsets: m.offsets, Targets: m.cols, Floats: m.floats, Exact: m.sharedValue}, done
}

func (m *mender) mendRow(x int, maySimplify bool, done *mending) {
	if m.isOff(x) {
		m.repairs[x] = byRescaling
		m.setFloats(x, new(move)) // which was asked for, and so does not count
		done.unsimplified = true
		return
	}
	if !m.sumsToOne(x) {
		done.misprinted++
	}
	if maySimplify && m.simplify(x, done) {
		return
	}
	m.repairs[x] = m.repairOfSum(x)
	done.fixed = done.fixed || m.repairs[x] != asPrinted
	m.setFloats(x, &done.moved)
}

// leastDiagonal is the least entry that takes up what its row misses.
const leastDiagonal = 1e-3

// repairOfSum says how a row gets a sum of 1. The diagonal takes up the difference where that is slight,
// which keeps tiny rates and symmetry as they are. Otherwise the row is rescaled.
func (m *mender) repairOfSum(x int) repair {
	if m.sumsToOne(x) {
		return asPrinted
	}
	if e, found := m.find(x, x); found {
		diagonal := m.printed(e)
		if diagonal >= leastDiagonal && m.miss(x) <= max(printingError, 2*m.rounding.of(diagonal)) {
			return onDiagonal
		}
	}
	return byRescaling
}

// setFloats sets the floats of a row whose repair is not asSimple, and counts how far that moves them.
func (m *mender) setFloats(x int, moved *move) {
	places := decimalPlaces()
	start, end := m.offsets[x], m.offsets[x+1]
	excess := m.excesses[x]
	shrink, diagonal := 0.0, -1 // the share of itself that every entry loses; the one entry that loses the excess
	switch m.repairs[x] {
	case byRescaling:
		shrink = excess / (1 + excess)
	case onDiagonal:
		diagonal, _ = m.find(x, x)
	default:
	}
	change := func(e int, entry float64) float64 {
		if e == diagonal {
			return -excess
		}
		return -entry * shrink
	}
	if m.totals[x] == notFixed {
		values := make([]*big.Rat, end-start)
		for e := start; e < end; e++ {
			values[e-start] = m.repaired(x, e)
			m.floats[e] = fraction.Float(values[e-start])
			moved.include(m.printed(e), change(e, m.printed(e)))
		}
		m.made[x] = values
		return
	}
	for e := start; e < end; e++ {
		leading, rest := places[-m.exponents[e]].times(m.digits[e])
		by := change(e, leading+rest)
		moved.include(leading, by)
		var settled bool
		if m.floats[e], settled = nearest(leading, rest, by); !settled {
			m.floats[e] = fraction.Float(m.repaired(x, e))
		}
	}
}

// simplify turns 0.3333333333333333 into 1/3, if each long decimal of the row is such a fraction and it then sums
// to exactly 1. It reports whether it has mended the row.
func (m *mender) simplify(x int, done *mending) bool {
	start, end := m.offsets[x], m.offsets[x+1]
	var moved move
	var total fraction.Sum
	long := false
	for e := start; e < end; e++ {
		printed := m.printed(e)
		m.floats[e] = printed
		if !m.isLong(e) {
			continue
		}
		long = true
		p, q := m.rounding.convergent(printed)
		if q == 0 {
			done.unsimplified = true
			return false
		}
		total.Add(simpleFraction(p, q))
		moved.include(printed, m.overFraction(e, p, q))
		m.floats[e] = p / q
	}
	if !long {
		return false
	}
	for e := start; e < end; e++ {
		if !m.isLong(e) {
			total.Add(m.value(m.at(e)))
		}
	}
	if !isOne(total.Rat()) {
		done.unsimplified = true
		return false
	}
	m.repairs[x] = asSimple
	done.moved = done.moved.orLarger(moved)
	return true
}

func (m *mender) isLong(e int) bool {
	digits, _ := m.digitsOf(e)
	return m.rounding.isLong(digits)
}

// overFraction returns an entry less p/q, to a few digits.
func (m *mender) overFraction(e int, p, q float64) float64 {
	if d := m.at(e); d.isFixed() {
		leading, rest := decimalPlaces()[-d.exponent].times(d.digits)
		if difference := math.FMA(leading, q, -p)/q + rest; math.Abs(difference) > 0x1p-75*leading {
			return difference
		}
	}
	return fraction.Float(new(big.Rat).Sub(m.value(m.at(e)), simpleFraction(p, q)))
}

// repairOf returns what is done to one entry of row x.
func (m *mender) repairOf(x, e int) repair {
	how := m.repairs[x]
	if how == onDiagonal && int(m.cols[e]) != x || how == asSimple && !m.isLong(e) {
		return asPrinted
	}
	return how
}

// repaired returns an entry of row x, once it is mended.
func (m *mender) repaired(x, e int) *big.Rat {
	switch m.repairOf(x, e) {
	case asSimple:
		return simpleFraction(m.rounding.convergent(m.printed(e)))
	case byRescaling:
		return fraction.Quo(m.value(m.at(e)), m.total(x))
	case onDiagonal:
		value := new(big.Rat).Sub(m.value(m.at(e)), m.total(x))
		return value.Add(value, big.NewRat(1, 1))
	default:
		return m.value(m.at(e))
	}
}

// sharedValue is [mender.repaired], but gives equal entries one fraction.
func (m *mender) sharedValue(x, e int) *big.Rat {
	if m.made != nil && m.made[x] != nil {
		return m.made[x][e-m.offsets[x]]
	}
	entry := repairedEntry{decimal: m.at(e), repair: m.repairOf(x, e)}
	if entry.repair == onDiagonal || entry.repair == byRescaling {
		entry.total = m.totals[x]
	}
	m.mutex.Lock()
	value := m.shared[entry]
	m.mutex.Unlock()
	if value != nil {
		return value
	}
	value = m.repaired(x, e)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.shared) < maxShared {
		m.shared[entry] = value
	}
	return value
}
