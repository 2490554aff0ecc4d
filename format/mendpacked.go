package format

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// This file is the fast form of [mender.mend], for the commonest large input: decimals that are exact
// or have the full precision of a float64, in rows that sum to 1, with no move to a reversible matrix.
// It decides what is to be done to each row, and does that to an entry only when its fraction is wanted.

// A repair is what is done to a row.
type repair uint8

const (
	asPrinted    repair = iota
	asSimple            // its long entries become simple fractions
	onDiagonal          // the diagonal takes up what it misses
	byRescaling         // it is divided by its sum
	byTheGeneral        // it has an entry that a fixedPoint does not hold, and was mended as fractions
)

// A packedMender holds packed rows with their repairs.
type packedMender struct {
	*packedRows
	mender
	floats  []float64 // by entry
	repairs []repair
	totals  []fixedPoint
	findings

	mutex   sync.Mutex
	general map[int][]Cell
	shared  map[repairedEntry]*big.Rat
}

// The findings are what the mending of some rows has come upon.
type findings struct {
	mending
	worstMiss float64
	anyLong   bool // some long decimal is no simple fraction
	failed    bool // some row needs more than this method does
}

func (f *findings) include(other findings) {
	f.misprinted += other.misprinted
	f.fixed = f.fixed || other.fixed
	f.moved = f.moved.orLarger(other.moved)
	f.worstMiss = max(f.worstMiss, other.worstMiss)
	f.anyLong = f.anyLong || other.anyLong
	f.failed = f.failed || other.failed
}

// A runMender mends a run of rows on one thread, and has its own findings.
type runMender struct {
	*packedMender
	findings
}

// A repairedEntry is all that the value of an entry depends on.
type repairedEntry struct {
	decimal
	repair
	total fixedPoint
}

// fromDecimals takes a packed table as the chain, and reports whether it could.
func (c *Chain) fromDecimals(t *Table, transpose bool) bool {
	if t.packed == nil || t.fractions || strings.HasPrefix(t.Format, float32Format) {
		return false
	}
	named := *t
	named.Notes = nil
	if len(t.packed.cols) < len(t.Rows) || named.nameStates() != nil || named.Notes != nil {
		return false // a note may say that columns were moved
	}
	m := &packedMender{packedRows: t.packed, general: map[int][]Cell{}, shared: map[repairedEntry]*big.Rat{}}
	side := "row"
	if transpose {
		m.packedRows = t.packed.transposed()
		side = "column"
	}
	if !m.mendRows() {
		return false
	}
	c.Steps = &chain.Table{Offsets: m.offsets, Targets: m.cols, Floats: m.floats, Exact: m.sharedValue}
	c.Names, c.Notes = named.RowNames, t.Notes
	if note := m.note(side); note != "" {
		c.Notes = append(c.Notes, note)
	}
	return true
}

// mendRows finds each row's repair and floats. It reports whether [Table.roundingOf] and [mender.mend] would agree.
func (m *packedMender) mendRows() bool {
	digits := m.mostDigits()
	if digits >= fullDigits {
		m.rounding = rounding{arithmetic: float64Error, digits: digits}
	}
	n := len(m.offsets) - 1
	m.floats = pages.Make[float64](len(m.cols))
	m.repairs = make([]repair, n)
	m.totals = pages.Make[fixedPoint](n)
	m.eachRun(func(first, end int) {
		run := runMender{packedMender: m}
		for x := first; x < end && !run.failed; x++ {
			run.failed = !run.mendRow(x)
		}
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.include(run.findings)
	})
	switch {
	case m.failed:
		return false
	case m.rounding.exact():
		return m.misprinted == 0
	case digits > float64Digits && m.worstMiss < math.Pow10(-float64Digits): // they may be more precise than floats
		return false
	}
	return !m.anyLong || m.plainlyDrifts()
}

func (m *packedMender) mostDigits() int {
	var largest uint64
	most := 0
	for e, digits := range m.digits {
		if m.exponents[e] != notDecimal {
			largest = max(largest, digits)
			continue
		}
		length, _ := decimalDigits(m.others[digits])
		most = max(most, length)
	}
	return max(most, len(strconv.FormatUint(largest, 10)))
}

// admit counts a row by what it misses, and reports whether that is plainly an error of printing.
func (f *findings) admit(excess float64, exact bool) bool {
	if !exact {
		f.misprinted++
	}
	f.worstMiss = max(f.worstMiss, math.Abs(excess))
	return f.worstMiss < 0.99*printingError
}

func (m *runMender) mendRow(x int) bool {
	places := decimalPlaces()
	start, end := m.offsets[x], m.offsets[x+1]
	var total fixedPoint
	rough := 0.0
	for e := start; e < end; e++ {
		k := -int(m.exponents[e])
		if k < 0 || k > fixedPlaces {
			return m.mendAsFractions(x)
		}
		rough += float64(m.digits[e]) * places[k].float
		total = total.plus(m.digits[e], places[k].fixed)
	}
	one := places[0].fixed
	excess := total.minus(one)
	if rough > 2 || !m.admit(excess, total == one) { // a larger total may have overflowed
		return false
	}
	m.totals[x] = total
	if !m.rounding.exact() && m.trySimple(x) {
		return true
	}
	if total != one {
		m.fixed = true
		m.repairs[x] = byRescaling
		if k, found := slices.BinarySearch(m.cols[start:end], int32(x)); found && m.printed(start+k) >= leastDiagonal {
			m.repairs[x] = onDiagonal
		}
	}
	shrink := excess / (1 + excess) // the share of itself that rescaling takes from an entry
	for e := start; e < end; e++ {
		leading, rest := places[-m.exponents[e]].times(m.digits[e])
		change := 0.0
		if m.repairs[x] == byRescaling {
			change = -(leading + rest) * shrink
		} else if int(m.cols[e]) == x {
			change = -excess
		}
		m.moved.include(leading, change)
		var settled bool
		if m.floats[e], settled = nearest(leading, rest+change); !settled {
			m.floats[e] = fraction.Float(m.sharedValue(x, e))
		}
	}
	return true
}

// printed returns the nearest float to an entry as the file has it.
func (m *packedMender) printed(e int) float64 {
	if x, settled := nearest(decimalPlaces()[-m.exponents[e]].times(m.digits[e])); settled {
		return x
	}
	return fraction.Float(m.at(e).rat())
}

// isLong is the opposite of [rounding.isShort], at full precision.
func isLong(d decimal) bool { return d.digits >= uint64(math.Pow10(fullDigits/2)) }

// trySimple is [mender.simpleRow]. It reports whether it has mended the row.
func (m *runMender) trySimple(x int) bool {
	start, end := m.offsets[x], m.offsets[x+1]
	var moved move
	long := 0
	for e := start; e < end; e++ {
		m.floats[e] = m.printed(e)
		if !isLong(m.at(e)) {
			continue
		}
		long++
		p, q := m.rounding.convergent(m.floats[e])
		if q == 0 {
			m.anyLong = true
			return false
		}
		leading, rest := decimalPlaces()[-m.exponents[e]].times(m.digits[e])
		moved.include(leading, math.FMA(leading, q, -p)/q+rest)
		m.floats[e] = p / q
	}
	if long == 0 {
		return false
	}
	m.repairs[x] = asSimple
	var total fraction.Sum
	for e := start; e < end; e++ {
		total.Add(m.sharedValue(x, e))
	}
	if !isOne(total.Rat()) {
		m.repairs[x] = asPrinted
		m.anyLong = true
		return false
	}
	m.moved = m.moved.orLarger(moved)
	return true
}

// mendAsFractions mends a row by the general method.
func (m *runMender) mendAsFractions(x int) bool {
	row := m.cells(x, map[decimal]*big.Rat{})
	excess := excessOverOne(row)
	positive := all(row, func(c Cell) bool { return c.Value.Sign() > 0 })
	if !positive || !m.admit(fraction.Float(excess), excess.Sign() == 0) {
		return false
	}
	mended := row
	if !m.rounding.exact() {
		var simple bool
		mended, simple = m.simpleRow(row, map[*big.Rat]*big.Rat{})
		m.anyLong = m.anyLong || !simple
	}
	mended, fixed := m.withSumOne(mended, x)
	m.fixed = m.fixed || fixed
	m.moved = m.moved.orLarger(distance([][]Cell{row}, [][]Cell{mended}))
	m.repairs[x] = byTheGeneral
	for k, c := range mended {
		m.floats[m.offsets[x]+k] = fraction.Float(c.Value)
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.general[x] = mended
	return true
}

// sharedValue returns an entry of row x, once it is mended.
func (m *packedMender) sharedValue(x, e int) *big.Rat {
	entry := repairedEntry{decimal: m.at(e)}
	switch how := m.repairs[x]; {
	case how == byTheGeneral:
		return m.general[x][e-m.offsets[x]].Value
	case how == byRescaling, how == onDiagonal && int(m.cols[e]) == x:
		entry.repair, entry.total = how, m.totals[x]
	case how == asSimple && isLong(entry.decimal):
		entry.repair = how
	}
	m.mutex.Lock()
	value := m.shared[entry]
	m.mutex.Unlock()
	if value != nil {
		return value
	}
	switch entry.repair {
	case asSimple:
		value = simpleFraction(m.rounding.convergent(m.printed(e)))
	case byRescaling:
		value = fraction.Quo(entry.rat(), entry.total.rat())
	case onDiagonal:
		value = entry.rat()
		value.Sub(value, entry.total.rat()).Add(value, big.NewRat(1, 1))
	default:
		value = entry.rat()
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if len(m.shared) < maxShared {
		m.shared[entry] = value
	}
	return value
}

// plainlyDrifts says whether some transition has no way back, or some cycle has several times the drift that
// a rounding to 15 digits or 15 places explains. It tries the cycles that close a breadth-first forest.
func (m *packedMender) plainlyDrifts() bool {
	n := len(m.offsets) - 1
	logWeights := make([]float64, n)
	slacks := make([]float64, n) // gathered on the way from the root; 0 for a state that is not yet reached
	slack := func(p float64) float64 { return 1e-13 + 2e-15/p }
	var queue []int32
	for root := range n {
		if slacks[root] != 0 {
			continue
		}
		slacks[root] = slack(1)
		for queue = append(queue, int32(root)); len(queue) > 0; queue = queue[1:] {
			x := queue[0]
			for e := m.offsets[x]; e < m.offsets[x+1]; e++ {
				y := m.cols[e]
				k, found := slices.BinarySearch(m.cols[m.offsets[y]:m.offsets[y+1]], x)
				if !found {
					return true
				}
				forth, back := m.floats[e], m.floats[m.offsets[y]+k]
				logWeight := logWeights[x] + math.Log(forth/back)
				gathered := slacks[x] + slack(forth) + slack(back) + 1e-15*math.Abs(logWeight)
				if slacks[y] == 0 {
					logWeights[y], slacks[y] = logWeight, gathered
					queue = append(queue, y)
				} else if math.Abs(logWeight-logWeights[y]) > gathered+slacks[y] {
					return true
				}
			}
		}
	}
	return false
}
