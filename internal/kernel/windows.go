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
	// With at most fewValues values, the windows of a group have one value. With more, too many would be empty.
	fewValues = 4
)

// A windowGroup has some windows of one slice. The assembly knows its layout.
type windowGroup struct {
	starts [groupWindows]int32 // the first columns
	// Each row has four bits for each window: 0, or hasEntry plus its column less the first. For AVX2
	// see [windowGroup.splitFields].
	fields [maxLanes]uint16
	codes  [groupWindows]uint8
}

const hasEntry = 8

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
	first := len(f.groups)
	var filling [fewValues]struct{ group, windows int } // the group that is not yet full, by code if values are few
	var codeMask int64
	if len(a.Values) <= fewValues {
		codeMask = fewValues - 1
	}
	empty := windowGroup{starts: [groupWindows]int32{int32(x), int32(x), int32(x), int32(x)}}
	for leftmost != rowEnd {
		start, code := min(leftmost>>8, lastStart), leftmost&0xff
		open := &filling[code&codeMask]
		k := open.windows % groupWindows
		if k == 0 {
			open.group = len(f.groups)
			f.groups = append(f.groups, empty)
		}
		open.windows++
		group := &f.groups[open.group]
		group.starts[k], group.codes[k] = int32(start), uint8(code)
		leftmost = takeWindow(f.entries, next, start<<8|code, &group.fields, 1<<(4*k))
	}
	if len(f.groups) == first {
		f.groups = append(f.groups, empty)
	}
	for i := first; i < len(f.groups) && lanes < maxLanes; i++ {
		f.groups[i].splitFields()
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
// of corner, and adds its field times unit to the row's fields. Which entries fit cannot be predicted, so it has
// no branch on that. It returns the leftmost entry that is left.
//
//go:noinline
func takeWindow(entries []int64, next []int, corner int64, fields *[maxLanes]uint16, unit uint16) (leftmost int64) {
	outside := ^(int64(len(next)-1) << 8)
	leftmost = rowEnd
	for row, place := range next {
		offset := entries[place] - corner
		fits := ints.Indicator(offset&outside == 0)
		fields[row%maxLanes] += (uint16(offset>>8) | hasEntry) & uint16(-fits) * unit
		next[row] = place + fits
		leftmost = min(leftmost, entries[place+fits])
	}
	return leftmost
}

// splitFields gives each of four rows a field for either half of a float64, since AVX2 permutes these apart.
func (g *windowGroup) splitFields() {
	for row := maxLanes/2 - 1; row >= 0; row-- {
		lower := g.fields[row]&0x3333<<1 | g.fields[row]&(hasEntry*0x1111)
		g.fields[2*row], g.fields[2*row+1] = lower, lower|0x1111
	}
}

// Rows returns the number of rows.
func (w *Windows) Rows() int { return len(w.counts) * w.level.lanes() }

// Len returns the number of windows, with those that only fill a group.
func (w *Windows) Len() int { return groupWindows * len(w.groups) }

// Times sets w's rows of out to those of a·(S + diag(holds))v + b·out, where S is w's matrix.
func (w *Windows) Times(out, holds, v []float64, a, b float64) {
	rows := w.Rows()
	out, own, holds := out[w.first:][:rows], v[w.first:][:rows], holds[w.first:][:rows]
	if rows == 0 {
		return
	}
	if w.level == Go {
		w.times(out, own, holds, v, a, b)
		return
	}
	var product func(a, b float64, count int, out *float64, counts, groups *int32, values, v, own, holds *float64)
	switch equal := len(w.values) <= fewValues; {
	case w.level == AVX512 && equal:
		product = equalWindowsAVX512
	case w.level == AVX512:
		product = windowsAVX512
	case equal:
		product = equalWindowsAVX2
	default:
		product = windowsAVX2
	}
	product(a, b, len(w.counts), &out[0], &w.counts[0], &w.groups[0].starts[0], &w.values[0], &v[0], &own[0], &holds[0])
}

// times is the product in Go.
func (w *Windows) times(out, own, holds, v []float64, a, b float64) {
	groups := w.groups
	for i, count := range w.counts {
		var sums [maxLanes]float64
		for _, group := range groups[:count] {
			for k, start := range group.starts {
				for row := range sums {
					if field := group.fields[row] >> (4 * k) & 0xf; field != 0 {
						sums[row] += w.values[group.codes[k]] * v[int(start)+int(field-hasEntry)]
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
