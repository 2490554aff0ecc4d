package kernel

// sliceRows is how many rows a slice has.
const sliceRows = 8

// MaxSliced is the largest order of a [Sliced] matrix.
const MaxSliced = 1024

// Sliced is a small sparse matrix laid out for many products. What costs in short
// rows is mispredicting where each ends. So the rows are sorted by length, and
// taken eight at a time, padded with zeros to the longest of them.
type Sliced struct {
	order   []uint16 // the rows, longest first
	widths  []int    // of each slice, at least 1
	targets []uint16 // column by column within each slice
	values  []float64
}

// NewSliced returns a with the given diagonal added.
func NewSliced(a *SparseRows, diagonal []float64) *Sliced {
	n := len(diagonal)
	count := (n + sliceRows - 1) / sliceRows
	s := &Sliced{order: make([]uint16, n), widths: make([]int, count)}
	length := func(x int) int { return a.Offsets[x+1] - a.Offsets[x] }
	var longer [MaxSliced + 2]uint16 // for a counting sort
	for x := range n {
		longer[n+1-length(x)]++
	}
	for i := range n + 1 {
		longer[i+1] += longer[i]
	}
	for x := range n {
		place := &longer[n-length(x)]
		s.order[*place] = uint16(x)
		*place++
	}
	total := 0
	for i := range s.widths {
		s.widths[i] = 1 + length(int(s.order[i*sliceRows]))
		total += sliceRows * s.widths[i]
	}
	s.targets = make([]uint16, total)
	s.values = make([]float64, total)
	for i, start := 0, 0; i < n; i++ {
		x := int(s.order[i])
		at := start + i%sliceRows
		s.targets[at] = uint16(x)
		s.values[at] = diagonal[x]
		for e := a.Offsets[x]; e < a.Offsets[x+1]; e++ {
			at += sliceRows
			s.targets[at] = uint16(a.Targets[e])
			s.values[at] = a.Value(e)
		}
		if i%sliceRows == sliceRows-1 {
			start += sliceRows * s.widths[i/sliceRows]
		}
	}
	return s
}

// SlicedTimes sets w to a·Sv + b·w, for a finite v.
func (l Level) SlicedTimes(w []float64, s *Sliced, v []float64, a, b float64) {
	v, w = v[:len(s.order)], w[:len(s.order)]
	done, at := 0, 0
	if whole := len(s.order) / sliceRows; l != Go && whole > 0 {
		slicesAVX2(a, b, whole, &w[0], &s.order[0], &s.widths[0], &s.targets[0], &s.values[0], &v[0])
		done = whole * sliceRows
		at = len(s.targets) - sliceRows*s.widths[len(s.widths)-1] // of a last slice that is short
	}
	for i := done; i < len(s.order); i++ {
		sum := 0.0
		end := at + sliceRows*s.widths[i/sliceRows]
		for e := at + i%sliceRows; e < end; e += sliceRows {
			sum += s.values[e] * v[s.targets[e]]
		}
		w[s.order[i]] = a*sum + b*w[s.order[i]]
		if i%sliceRows == sliceRows-1 {
			at = end
		}
	}
}
