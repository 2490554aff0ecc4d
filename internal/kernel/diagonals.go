package kernel

import (
	"math/bits"
	"slices"
)

// Diagonals holds some rows of a large sparse matrix with coded values, laid out for many products.
//
// In a lexicographic listing of states, a move that leads from x to y mostly leads from x+1 to y+1, with the same
// probability. So the rows are taken in slices of eight, and the equal entries of a slice that lie on one diagonal
// make a run. A run takes one vector multiplication, and six bytes.
type Diagonals struct {
	first    int     // the first row
	groups   []int32 // by slice: the number of its runs, which come in fours, over 4
	starts   []int32 // by run: the column that its diagonal has in the slice's first row
	codes    []uint16
	patterns Patterns
	loose    []looseEntry
}

// Patterns has the eight entries of every possible run. That with the code 256c + s has the value with the
// code c in the rows whose bits are set in s, and zeros in the others.
type Patterns [][sliceRows]float64

// NewPatterns returns the patterns for at most 256 values.
func NewPatterns(values []float64) Patterns {
	patterns := make(Patterns, len(values)<<sliceRows)
	for code := range patterns {
		for row := range sliceRows {
			patterns[code][row] = values[code>>sliceRows] * float64(code>>row&1)
		}
	}
	return patterns
}

// A looseEntry is in no run, since that would reach past the edge of the matrix.
type looseEntry struct {
	row, column int32
	value       float64
}

// A RunFinder makes [Diagonals], and keeps its working space from one call to the next.
type RunFinder struct {
	starts []int32
	codes  []uint16
	// latest has, by a hash of a start and a value's code, the last run that was begun. A collision
	// only parts a run in two.
	latest [1 << 12]int32
}

// Diagonals returns the rows lo to hi−1 of a, which has codes and the given patterns. The rows must be whole slices.
func (f *RunFinder) Diagonals(a *SparseRows, patterns Patterns, lo, hi int) *Diagonals {
	d := &Diagonals{first: lo, patterns: patterns, groups: make([]int32, 0, (hi-lo)/sliceRows)}
	room := a.Offsets[hi] - a.Offsets[lo] + hi - lo + 1
	f.starts = slices.Grow(f.starts[:0], room)[:room]
	f.codes = slices.Grow(f.codes[:0], room)[:room]
	clear(f.latest[:])
	count := 1 // so that the 0 in latest is no run
	for x := lo; x < hi; x += sliceRows {
		first := count
		count = f.addSlice(d, a, x, first)
		for count == first || (count-first)%4 != 0 {
			f.starts[count], f.codes[count] = int32(x), 0
			count++
		}
		d.groups = append(d.groups, int32(count-first)/4)
	}
	d.starts = slices.Clone(f.starts[1:count])
	d.codes = slices.Clone(f.codes[1:count])
	return d
}

// addSlice writes the runs of the slice that begins with row x from the place first on, and returns where they end.
func (f *RunFinder) addSlice(d *Diagonals, a *SparseRows, x, first int) int {
	starts, codes := f.starts, f.codes
	lastStart := uint32(len(a.Offsets) - 1 - sliceRows)
	count := first
	for row := range sliceRows {
		lo, hi := a.Offsets[x+row], a.Offsets[x+row+1]
		values := a.Codes[lo:hi]
		for i, y := range a.Targets[lo:hi] {
			start := y - int32(row)
			if uint32(start) > lastStart {
				d.loose = append(d.loose, looseEntry{int32(x + row), y, a.Values[values[i]]})
				continue
			}
			// The entry is written as a new run, and then joins that or an old one with no branch.
			code := uint16(values[i]) << sliceRows
			starts[count], codes[count] = start, code
			latest := &f.latest[(uint32(start)+uint32(code)<<16)*0x9e3779b1>>20]
			old := int(*latest)
			differs := uint64(uint32(starts[old]^start)) | uint64(codes[old]^code)>>sliceRows | uint64(old-first)>>63
			_, isNew := bits.Sub64(0, differs, 0)
			run := old + (count-old)*int(isNew)
			count += int(isNew)
			*latest = int32(run)
			codes[run] |= 1 << row
		}
	}
	return count
}

// Runs returns the number of runs, with those that only fill a group.
func (d *Diagonals) Runs() int { return len(d.starts) }

// DiagonalsTimes sets d's rows of w to those of a·(S + diag(holds))v + b·w, where S is d's matrix and v is finite.
func (l Level) DiagonalsTimes(w []float64, d *Diagonals, holds, v []float64, a, b float64) {
	rows := sliceRows * len(d.groups)
	out, own, holds := w[d.first:][:rows], v[d.first:][:rows], holds[d.first:][:rows]
	if l == Go {
		d.times(out, own, holds, v, a, b)
	} else {
		diagonalsAVX2(a, b, len(d.groups), &out[0], &d.groups[0], &d.starts[0], &d.codes[0],
			&d.patterns[0][0], &v[0], &own[0], &holds[0])
	}
	for _, entry := range d.loose {
		w[entry.row] += a * entry.value * v[entry.column]
	}
}

// times is the product with the runs, in Go.
func (d *Diagonals) times(out, own, holds, v []float64, a, b float64) {
	run := 0
	for i, groups := range d.groups {
		var sums [sliceRows]float64
		for range 4 * groups {
			for row, entry := range d.patterns[d.codes[run]] {
				sums[row] += entry * v[int(d.starts[run])+row]
			}
			run++
		}
		for row, sum := range sums {
			x := i*sliceRows + row
			out[x] = a*(sum+holds[x]*own[x]) + b*out[x]
		}
	}
}
