package format

import (
	"math"
	"math/big"
	"slices"
	"sort"
	"sync"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/pages"
)

// notDecimal is the exponent of an entry that is no short positive decimal. Its digits are its place in a list.
const notDecimal = math.MaxInt16

// maxShared is the most distinct entries whose fractions are remembered, so that equal entries share one.
const maxShared = 1 << 16

// packedRows holds the entries of a matrix exactly, in 14 bytes each. They are added in
// any order, and [packedRows.compress] then sorts them into rows.
type packedRows struct {
	rows    []int32 // by entry, until they are compressed
	offsets []int   // after that, row i has the entries offsets[i] to offsets[i+1]−1

	cols      []int32
	digits    []uint64
	exponents []int16
	others    []*big.Rat // the values that are notDecimal

	threads int // the most that work on the entries
}

// newPackedRows makes room for so many entries. Room that is never written to costs no memory.
func newPackedRows(entries, threads int) *packedRows {
	return &packedRows{
		rows: pages.Make[int32](entries)[:0], cols: pages.Make[int32](entries)[:0],
		digits: pages.Make[uint64](entries)[:0], exponents: pages.Make[int16](entries)[:0],
		threads: threads,
	}
}

// packCells returns some rows as packed rows. Cells that share a value go on doing so.
func packCells(rows [][]Cell) *packedRows {
	p := newPackedRows(countCells(rows), 1)
	p.rows, p.offsets = nil, make([]int, 1, len(rows)+1)
	known := map[*big.Rat]decimal{}
	for _, row := range rows {
		for _, c := range row {
			d, found := known[c.Value]
			if !found {
				d = p.hold(c.Value)
			}
			if !found && len(known) < maxShared {
				known[c.Value] = d
			}
			p.cols = append(p.cols, c.Col)
			p.digits = append(p.digits, d.digits)
			p.exponents = append(p.exponents, d.exponent)
		}
		p.offsets = append(p.offsets, len(p.cols))
	}
	return p
}

func countCells(rows [][]Cell) (cells int) {
	for _, row := range rows {
		cells += len(row)
	}
	return cells
}

// len returns the number of rows, once they are compressed.
func (p *packedRows) len() int { return len(p.offsets) - 1 }

// add adds an entry to row i and column j, unless it is 0.
func (p *packedRows) add(i, j int, d decimal) {
	if d.digits == 0 && d.exponent != notDecimal {
		return
	}
	p.rows = append(p.rows, int32(i))
	p.cols = append(p.cols, int32(j))
	p.digits = append(p.digits, d.digits)
	p.exponents = append(p.exponents, d.exponent)
}

// addAll adds the entries of others, which are all decimals.
func (p *packedRows) addAll(others *packedRows) {
	p.rows = append(p.rows, others.rows...)
	p.cols = append(p.cols, others.cols...)
	p.digits = append(p.digits, others.digits...)
	p.exponents = append(p.exponents, others.exponents...)
}

// reset drops all the entries, and keeps their room.
func (p *packedRows) reset() {
	*p = packedRows{rows: p.rows[:0], cols: p.cols[:0], digits: p.digits[:0], exponents: p.exponents[:0]}
}

// hold returns the decimal that stands for any value in these rows.
func (p *packedRows) hold(value *big.Rat) decimal {
	if value.Sign() == 0 {
		return decimal{}
	}
	p.others = append(p.others, value)
	return decimal{uint64(len(p.others) - 1), notDecimal}
}

// parse returns the decimal that stands for a number in these rows.
func (p *packedRows) parse(text string, general *numbers) (decimal, error) {
	if d, ok := wholeDecimal(text); ok {
		return d, nil
	}
	value, err := general.parse(text)
	if err != nil {
		return decimal{}, err
	}
	return p.hold(value), nil
}

// value returns the number for which a decimal stands. It must not be changed.
func (p *packedRows) value(d decimal) *big.Rat {
	if d.exponent == notDecimal {
		return p.others[d.digits]
	}
	return d.rat()
}

func (p *packedRows) at(e int) decimal { return decimal{p.digits[e], p.exponents[e]} }

// printed returns the nearest float to an entry.
func (p *packedRows) printed(e int) float64 {
	d := p.at(e)
	if d.isFixed() {
		leading, rest := decimalPlaces()[-d.exponent].times(d.digits)
		if x, settled := nearest(leading, rest, 0); settled {
			return x
		}
	}
	return fraction.Float(p.value(d))
}

func (p *packedRows) allPrinted() []float64 {
	floats := pages.Make[float64](len(p.cols))
	inRuns(p.threads, len(floats), func(first, end int) {
		for e := first; e < end; e++ {
			floats[e] = p.printed(e)
		}
	})
	return floats
}

// find returns the entry in row i and column j.
func (p *packedRows) find(i, j int) (e int, found bool) {
	k, found := slices.BinarySearch(p.cols[p.offsets[i]:p.offsets[i+1]], int32(j))
	return p.offsets[i] + k, found
}

func (p *packedRows) set(e int, col int32, d decimal) {
	p.cols[e], p.digits[e], p.exponents[e] = col, d.digits, d.exponent
}

// compress sorts the entries into so many rows, and leaves one for each cell. If add is set that
// is the sum of the cell's entries, as in SciPy, and the result is the number of additions.
func (p *packedRows) compress(rows int, add bool) (repeats int) {
	p.sortByRow(rows)
	var repeated atomic.Bool
	p.eachRun(func(first, end int) {
		row := &packedRow{packedRows: p}
		for i := first; i < end; i++ {
			row.start, row.end = p.offsets[i], p.offsets[i+1]
			if row.ascends() {
				continue
			}
			sort.Sort(row)
			if !row.ascends() {
				repeated.Store(true)
			}
		}
	})
	if !repeated.Load() {
		return 0
	}
	kept := 0
	for i := range rows {
		start, end := p.offsets[i], p.offsets[i+1]
		p.offsets[i] = kept
		for e := start; e < end; {
			col, d := p.cols[e], p.at(e)
			for e++; e < end && p.cols[e] == col; e++ {
				if add {
					d = p.hold(new(big.Rat).Add(p.value(d), p.value(p.at(e))))
					repeats++
				}
			}
			if d != (decimal{}) {
				p.set(kept, col, d)
				kept++
			}
		}
	}
	p.offsets[rows] = kept
	p.cols = p.cols[:kept]
	p.digits = p.digits[:kept]
	p.exponents = p.exponents[:kept]
	return repeats
}

// eachRun cuts the rows into runs with about equally many entries, and shares those among the threads.
func (p *packedRows) eachRun(do func(first, end int)) {
	rowAt := func(e int) int {
		row, _ := slices.BinarySearch(p.offsets, e)
		return min(row, p.len())
	}
	inRuns(p.threads, len(p.cols)+1, func(first, end int) { do(rowAt(first), rowAt(end)) })
}

// gather lets each row add to a summary. The threads have their own, which are included in any order.
func gather[Summary any](p *packedRows, include func(*Summary, Summary), add func(row int, to *Summary)) Summary {
	var whole Summary
	var mutex sync.Mutex
	p.eachRun(func(first, end int) {
		var part Summary
		for row := first; row < end; row++ {
			add(row, &part)
		}
		mutex.Lock()
		defer mutex.Unlock()
		include(&whole, part)
	})
	return whole
}

// sortByRow is a counting sort, which sets the offsets.
func (p *packedRows) sortByRow(rows int) {
	p.offsets = pages.Make[int](rows + 1)
	if slices.IsSorted(p.rows) {
		for e, i := range p.rows {
			p.offsets[i+1] = e + 1
		}
		for i := range rows {
			p.offsets[i+1] = max(p.offsets[i+1], p.offsets[i])
		}
		p.rows = nil
		return
	}
	next := pages.Make[int32](rows)
	for _, i := range p.rows {
		next[i]++
	}
	for i, count := range next {
		next[i] = int32(p.offsets[i])
		p.offsets[i+1] = p.offsets[i] + int(count)
	}
	places := p.rows // each is overwritten once it has been read
	for e, i := range p.rows {
		places[e] = next[i]
		next[i]++
	}
	p.cols = moved(p.cols, places, p.threads)
	p.digits = moved(p.digits, places, p.threads)
	p.exponents = moved(p.exponents, places, p.threads)
	p.rows = nil
}

// moved returns a list with each element at its given place.
func moved[T any](list []T, places []int32, threads int) []T {
	out := pages.Make[T](len(list))
	inRuns(threads, len(list), func(first, end int) {
		for e := first; e < end; e++ {
			out[places[e]] = list[e]
		}
	})
	return out
}

// A packedRow sorts some entries by column.
type packedRow struct {
	*packedRows
	start, end int
}

// ascends says whether each column is greater than the one before.
func (r *packedRow) ascends() bool {
	for e := r.start + 1; e < r.end; e++ {
		if r.cols[e] <= r.cols[e-1] {
			return false
		}
	}
	return true
}

func (r *packedRow) Len() int           { return r.end - r.start }
func (r *packedRow) Less(a, b int) bool { return r.cols[r.start+a] < r.cols[r.start+b] }

func (r *packedRow) Swap(a, b int) {
	a, b = r.start+a, r.start+b
	col, d := r.cols[a], r.at(a)
	r.set(a, r.cols[b], r.at(b))
	r.set(b, col, d)
}

// transposed returns the compressed transpose of a square matrix.
func (p *packedRows) transposed() *packedRows {
	n := p.len()
	out := newPackedRows(len(p.cols), p.threads)
	out.others = p.others
	for i := range n {
		for e := p.offsets[i]; e < p.offsets[i+1]; e++ {
			out.add(int(p.cols[e]), i, p.at(e))
		}
	}
	out.compress(n, false)
	return out
}

// cells returns row i as fractions. Equal entries share the one in known, to which it adds unless that is nil.
func (p *packedRows) cells(i int, known map[decimal]*big.Rat) []Cell {
	row := slices.Grow([]Cell(nil), p.offsets[i+1]-p.offsets[i])
	for e := p.offsets[i]; e < p.offsets[i+1]; e++ {
		d := p.at(e)
		value := known[d]
		if value == nil {
			value = p.value(d)
			if known != nil && len(known) < maxShared {
				known[d] = value
			}
		}
		row = append(row, Cell{p.cols[e], value})
	}
	return row
}

// unpack gives a table its Rows, if it was read packed.
func (t *Table) unpack() *Table {
	if t.packed == nil {
		return t
	}
	known := map[decimal]*big.Rat{}
	for i := range t.Rows {
		if row := t.packed.cells(i, known); row != nil {
			t.Rows[i] = row
		}
	}
	t.packed = nil
	return t
}

// pack is [Table.fill] for plain decimals with no totals among them. It reports whether that is what the rows hold.
func (t *Table) pack(body []record, skip int, separator, mark byte) bool {
	pointMayGroup := separator == ';' && mark != '.' || mark == ','
	if pointMayGroup || slices.ContainsFunc(slices.Concat(t.RowNames, t.ColNames), isTotal) {
		return false
	}
	p := newPackedRows(len(body)*t.Cols, 1)
	lines := make([]int, len(body))
	for i, row := range body {
		lines[i] = row.line
		for j, field := range row.fields[skip:] {
			d, ok := wholeDecimal(field)
			if !ok {
				return false
			}
			p.add(i, j, d)
		}
	}
	p.compress(len(body), false)
	t.Rows = make([][]Cell, len(body))
	t.packed = p
	t.lines = lines
	return true
}
