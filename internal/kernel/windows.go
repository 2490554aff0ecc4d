package kernel

import (
	"slices"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// Windows holds some rows of a sparse matrix with coded values, laid out for many products at one [Level].
//
// In a lexicographic listing of states, a move takes states that are close together to states that are close
// together, mostly with one probability. So the rows are taken in slices of as many as a register has lanes. A
// window is that many consecutive columns, with one value, and at most one entry in each row of a slice. Its
// product is one load, one permutation and one multiplication.
type Windows struct {
	level  Level
	first  int     // the first row
	counts []int32 // by slice: the number of its groups, at least 1
	groups []windowGroup
	values []float64
}

const (
	groupWindows = 4 // the windows that the assembly takes at once
	maxLanes     = 8
)

// A windowGroup has some windows of one slice. The assembly knows its layout.
type windowGroup struct {
	starts [groupWindows]int32 // the first columns
	// Each row has a field of four bits: its column less the first, or noEntry. For AVX2 see [inHalves].
	columns [groupWindows]uint32
	codes   [groupWindows]uint8
}

const (
	noEntry     = 8
	emptyWindow = noEntry * 0x11111111
)

// lanes returns how many float64s a register holds.
func (l Level) lanes() int {
	if l == AVX2 {
		return 4
	}
	return maxLanes
}

// A WindowFinder makes [Windows], and keeps its working space from one call to the next.
type WindowFinder struct {
	entries []int64 // of one slice, as column<<8 | code, with rowEnd after each row
	groups  []windowGroup
}

const rowEnd = 1 << 62

// Windows returns the rows of a from lo on, as many whole slices as lie before hi. The matrix must have codes.
func (f *WindowFinder) Windows(level Level, a *SparseRows, lo, hi int) *Windows {
	lanes := level.lanes()
	w := &Windows{level: level, first: lo, counts: make([]int32, (hi-lo)/lanes), values: a.Values}
	f.groups = f.groups[:0]
	for i := range w.counts {
		before := len(f.groups)
		f.addSlice(a, lo+i*lanes, lanes)
		w.counts[i] = int32(len(f.groups) - before)
	}
	w.groups = slices.Clone(f.groups)
	return w
}

// addSlice appends the windows of the slice that begins with row x. It merges the rows: a window starts at the
// leftmost entry that is left, and takes the next entry of every row that fits.
func (f *WindowFinder) addSlice(a *SparseRows, x, lanes int) {
	var places [maxLanes]int
	next := places[:lanes]
	leftmost := f.loadSlice(a, x, next)
	lastStart := int64(len(a.Offsets) - 1 - lanes)
	for {
		f.groups = append(f.groups, windowGroup{})
		group := &f.groups[len(f.groups)-1]
		for k := range groupWindows {
			if leftmost == rowEnd {
				group.starts[k], group.columns[k] = int32(x), emptyWindow
				continue
			}
			start, code := min(leftmost>>8, lastStart), leftmost&0xff
			group.starts[k], group.codes[k] = int32(start), uint8(code)
			group.columns[k], leftmost = takeWindow(f.entries, next, start<<8|code)
			if lanes < maxLanes {
				group.columns[k] = inHalves(group.columns[k])
			}
		}
		if leftmost == rowEnd {
			return
		}
	}
}

// loadSlice sets f.entries to the slice that begins with row x, and next to where its rows begin. It
// returns the leftmost entry.
func (f *WindowFinder) loadSlice(a *SparseRows, x int, next []int) (leftmost int64) {
	length := a.Offsets[x+len(next)] - a.Offsets[x] + len(next)
	f.entries = slices.Grow(f.entries[:0], length)[:length]
	leftmost = rowEnd
	place := 0
	for row := range next {
		lo, hi := a.Offsets[x+row], a.Offsets[x+row+1]
		packRow(f.entries[place:], a.Targets[lo:hi], a.Codes[lo:hi])
		leftmost = min(leftmost, f.entries[place])
		next[row] = place
		place += hi - lo + 1
	}
	return leftmost
}

// packRow writes a row in the form of [WindowFinder.entries]. Inlined, its loop would be short of registers.
//
//go:noinline
func packRow(entries []int64, targets []int32, codes []uint8) {
	entries[len(targets)] = rowEnd
	entries, codes = entries[:len(targets)], codes[:len(targets)]
	for i, y := range targets {
		entries[i] = int64(y)<<8 | int64(codes[i])
	}
}

// takeWindow moves past the next entry of each row if it fits the window whose first column and code are those
// of corner. Which entries do cannot be predicted, so it has no branch on that. It returns the window's fields
// and the leftmost entry that is left.
//
//go:noinline
func takeWindow(entries []int64, next []int, corner int64) (columns uint32, leftmost int64) {
	outside := ^(int64(len(next)-1) << 8)
	leftmost = rowEnd
	for row, place := range slices.Backward(next) {
		offset := entries[place] - corner
		fits := ints.Indicator(offset&outside == 0)
		columns = columns<<4 | (uint32(offset>>8)^noEntry)&uint32(-fits)
		next[row] = place + fits
		leftmost = min(leftmost, entries[place+fits])
	}
	return columns ^ emptyWindow, leftmost
}

// inHalves turns the fields of four rows into two for each, which give the two halves of its float64.
func inHalves(columns uint32) uint32 {
	columns = columns&0x00ff | columns&0xff00<<8
	columns = (columns | columns<<4) & 0x0f0f0f0f
	low := columns&0x03030303<<1 | columns&0x08080808
	return low | low<<4 | 0x10101010
}

// Rows returns the number of rows.
func (w *Windows) Rows() int { return len(w.counts) * w.level.lanes() }

// Len returns the number of windows, with those that only fill a group.
func (w *Windows) Len() int { return groupWindows * len(w.groups) }

// Times sets w's rows of out to those of a·(S + diag(holds))v + b·out, where S is w's matrix.
func (w *Windows) Times(out, holds, v []float64, a, b float64) {
	rows := w.Rows()
	out, own, holds := out[w.first:][:rows], v[w.first:][:rows], holds[w.first:][:rows]
	switch {
	case rows == 0:
	case w.level == AVX512:
		windowsAVX512(a, b, len(w.counts), &out[0], &w.counts[0], &w.groups[0].starts[0], &w.values[0],
			&v[0], &own[0], &holds[0], &fieldShiftsAVX512[0])
	case w.level == AVX2:
		windowsAVX2(a, b, len(w.counts), &out[0], &w.counts[0], &w.groups[0].starts[0], &w.values[0],
			&v[0], &own[0], &holds[0], &fieldShiftsAVX2[0])
	default:
		w.times(out, own, holds, v, a, b)
	}
}

// The shifts that bring each row's field to its lane. AVX2 permutes the halves of a float64 apart, so it has a
// field for each half.
var (
	fieldShiftsAVX512 = [16]uint32{0, 0, 4, 0, 8, 0, 12, 0, 16, 0, 20, 0, 24, 0, 28, 0}
	fieldShiftsAVX2   = [8]uint32{0, 4, 8, 12, 16, 20, 24, 28}
)

// times is the product in Go.
func (w *Windows) times(out, own, holds, v []float64, a, b float64) {
	groups := w.groups
	for i, count := range w.counts {
		var sums [maxLanes]float64
		for _, group := range groups[:count] {
			for k, start := range group.starts {
				for row := range sums {
					if field := group.columns[k] >> (4 * row) & 0xf; field != noEntry {
						sums[row] += w.values[group.codes[k]] * v[int(start)+int(field)]
					}
				}
			}
		}
		groups = groups[count:]
		for row, sum := range sums {
			x := i*maxLanes + row
			out[x] = a*(sum+holds[x]*own[x]) + b*out[x]
		}
	}
}
