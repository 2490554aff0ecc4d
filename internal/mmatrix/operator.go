package mmatrix

import "math"

// An operator is A or its transpose, in float64. Its row x is d(x)·u(x) − Σ w·u(y), over the
// entries of that row with the weight w in column y.
type operator struct {
	offsets  []int
	columns  []int32
	weights  []float64
	diagonal []doubleDouble // the sums of the rounded rates
	stopped  []bool
	// outgoing are the offsets of the rates, which tell how many terms each entry of the diagonal has.
	outgoing []int
	touched  uint64 // keeps the compiler from dropping the reads that warm the cache
}

func newOperator(s *System, side Side) *operator {
	n := s.len()
	op := &operator{
		offsets: s.Offsets, columns: s.Targets, weights: s.Floats,
		diagonal: make([]doubleDouble, n), stopped: s.Stopped, outgoing: s.Offsets,
	}
	for x := range n {
		var sum, d doubleDouble
		for _, rate := range s.Floats[s.Offsets[x]:s.Offsets[x+1]] {
			sum.add(rate)
		}
		d.add(sum.hi)
		d.add(sum.lo)
		op.diagonal[x] = d
	}
	if side == Left {
		op.transpose()
	}
	return op
}

func (op *operator) transpose() {
	n := len(op.diagonal)
	// Entry y+1 is where row y begins until that is filled, and where it ends afterwards.
	offsets := make([]int, n+2)
	for _, y := range op.columns {
		offsets[y+2]++
	}
	for y := range n {
		offsets[y+2] += offsets[y+1]
	}
	columns := make([]int32, len(op.columns))
	weights := make([]float64, len(op.columns))
	for x := range n {
		for e := op.offsets[x]; e < op.offsets[x+1]; e++ {
			next := &offsets[op.columns[e]+1]
			columns[*next] = int32(x)
			weights[*next] = op.weights[e]
			*next++
		}
	}
	op.offsets = offsets[:n+1]
	op.columns = columns
	op.weights = weights
}

func (op *operator) row(x int) (columns []int32, weights []float64) {
	first, end := op.offsets[x], op.offsets[x+1]
	return op.columns[first:end], op.weights[first:end]
}

// Where u is too large for the cache, a loop over short rows waits for one miss at a time, since the
// end of each row is mispredicted. So the entries that the next warmedRows rows need are first read
// in a loop without branches, in which the misses overlap.
const (
	warmedRows = 128
	cachedRows = 1 << 17
)

// warm reads the entries of u that the rows from x on will, if x begins a run of warmedRows rows.
func (op *operator) warm(u []float64, x int) {
	if x%warmedRows != 0 || len(u) <= cachedRows {
		return
	}
	var touched uint64
	for _, y := range op.columns[op.offsets[x]:op.offsets[min(x+warmedRows, len(u))]] {
		touched |= math.Float64bits(u[y])
	}
	op.touched = touched
}

// sweep makes one pass of Gauss and Seidel's method over u, for the right-hand side b, which is 0 if
// nil. It returns the largest change of an entry, over that entry of scale, or 0 if scale is nil.
func (op *operator) sweep(u, b, scale []float64) (change float64) {
	for x, stopped := range op.stopped {
		op.warm(u, x)
		if stopped {
			continue
		}
		sum := 0.0
		if b != nil {
			sum = b[x]
		}
		columns, weights := op.row(x)
		for k, y := range columns {
			sum += weights[k] * u[y]
		}
		next := sum / op.diagonal[x].hi
		step := math.Abs(next - u[x])
		if scale != nil && step > change*scale[x] {
			change = step / scale[x]
		}
		u[x] = next
	}
	return change
}

// residual returns b − A·(hi + lo) and a bound on the error of each entry. A nil b or lo is 0.
func (op *operator) residual(b, hi, lo []float64) (r, slack []float64) {
	r = make([]float64, len(hi))
	slack = make([]float64, len(hi))
	low := func(x int32) float64 {
		if lo == nil {
			return 0
		}
		return lo[x]
	}
	for x, stopped := range op.stopped {
		op.warm(hi, x)
		if stopped {
			continue
		}
		var sum doubleDouble
		if b != nil {
			sum.hi = b[x]
		}
		d := op.diagonal[x]
		size := math.Abs(sum.hi) + d.hi*math.Abs(hi[x])
		columns, weights := op.row(x)
		for k, y := range columns {
			sum.addProduct(weights[k], hi[y], low(y))
			size += weights[k] * math.Abs(hi[y])
		}
		sum.addProduct(-d.hi, hi[x], low(int32(x)))
		sum.lo -= d.lo * hi[x]
		r[x] = sum.float()
		// The diagonal is itself a compensated sum, and the last term allows for underflow.
		terms := float64(len(columns) + op.outgoing[x+1] - op.outgoing[x] + 4)
		slack[x] = 4*terms*terms*0x1p-106*size + 2*unitRoundoff*math.Abs(r[x]) + 0x1p-1000
	}
	return r, slack
}
