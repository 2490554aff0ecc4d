package spectrum

import (
	"context"
	"math"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// symmetric is S = D^½ P D^−½ for a reversible chain, with D = diag(π). It has
// the eigenvalues of P, and √π is an eigenvector for 1. Its entries are
// √(P(x,y)P(y,x)), so π may have any range; each is within 4 roundings, or 1e-150.
// It shares the rows of P, and when π is uniform their codes too.
type symmetric struct {
	m                 *enumerate.Matrix
	kernel.SparseRows           // all but the diagonal
	holds             []float64 // the diagonal
	sqrtPi            []float64 // by state
	maxDegree         int       // the most transitions from one state

	// These hold S again, if it will be applied often: see [symmetric.prepareProducts].
	sliced  *kernel.Sliced
	windows []*kernel.Windows // by block of rows, with nil where they would not pay
}

// newSymmetric returns S for a reversible chain. It fails only if ctx ends.
func newSymmetric(ctx context.Context, m *enumerate.Matrix) (*symmetric, error) {
	s := &symmetric{m: m, holds: make([]float64, m.Len()), sqrtPi: make([]float64, m.Len())}
	s.SparseRows = kernel.SparseRows{
		Offsets: m.Offsets, Targets: m.Targets, Codes: m.Moves.Narrow, Values: m.Moves.Floats,
	}
	sqrtByCode := make([]float64, len(m.Pi.Floats))
	for code, p := range m.Pi.Floats {
		sqrtByCode[code] = math.Sqrt(p)
	}
	for x := range s.sqrtPi {
		s.sqrtPi[x] = sqrtByCode[m.Pi.Code(x)]
		s.holds[x] = m.Holds.Float(x)
		s.maxDegree = max(s.maxDegree, m.Offsets[x+1]-m.Offsets[x])
	}
	switch {
	case m.Moves.Wide != nil: // the codes do not fit in a byte
		s.storeEntries(ctx)
	case len(m.Pi.Floats) <= 1 || len(s.Values) <= 1: // P is symmetric, and so is S itself
	case !s.codePairs(ctx):
		s.storeEntries(ctx)
	}
	return s, ctx.Err()
}

// prepareProducts lays the matrix out for many products. It fails only if ctx ends.
func (s *symmetric) prepareProducts(ctx context.Context) error {
	const leastFill = 1.5 // the mean number of entries at which windows repay the search for them
	n := s.m.Len()
	if n <= kernel.MaxSliced {
		s.sliced = kernel.NewSliced(&s.SparseRows, s.holds)
		return nil
	}
	if s.Codes == nil || len(s.Values) == 0 || kernel.Best() == kernel.Go {
		return nil
	}
	finders := make([]kernel.WindowFinder, work.Threads(ctx))
	find := func(worker, lo, rows int) *kernel.Windows {
		w := finders[worker].Windows(kernel.Best(), &s.SparseRows, lo, min(n, lo+rows))
		if float64(s.Offsets[lo+w.Rows()]-s.Offsets[lo]) < leastFill*float64(w.Len()) {
			return nil
		}
		return w
	}
	const sampledRows = 256
	if find(0, n/3, sampledRows) == nil && find(0, 2*n/3, sampledRows) == nil {
		return nil
	}
	s.windows = make([]*kernel.Windows, (n+blockStates-1)/blockStates)
	return work.Each(ctx, len(s.windows), func(worker, block int) error {
		s.windows[block] = find(worker, block*blockStates, blockStates)
		return nil
	})
}

// geometricMean returns the entry of S for a transition and its reversal, given by their numbers.
func (s *symmetric) geometricMean(there, back int) float64 {
	return math.Sqrt(s.m.Moves.Float(there)) * math.Sqrt(s.m.Moves.Float(back))
}

// codePairs replaces the codes of P by one for each pair of probabilities P(x,y) and P(y,x). It reports
// whether a byte was enough for them.
func (s *symmetric) codePairs(ctx context.Context) bool {
	old := s.Codes
	oldCount := len(s.Values)
	s.Codes = make([]uint8, len(old))
	s.Values = nil
	known := make([]uint16, oldCount*oldCount) // by pair: 1 + the new code, or 0
	return s.m.EachReversal(ctx, func(_, there, back int) bool {
		pair := int(min(old[there], old[back]))*oldCount + int(max(old[there], old[back]))
		if known[pair] == 0 {
			s.Values = append(s.Values, s.geometricMean(there, back))
			known[pair] = uint16(len(s.Values))
		}
		code := uint8(known[pair] - 1)
		s.Codes[there], s.Codes[back] = code, code
		return len(s.Values) <= 256
	})
}

// storeEntries gives every entry off the diagonal a value of its own, with no codes.
func (s *symmetric) storeEntries(ctx context.Context) {
	s.Codes = nil
	s.Values = make([]float64, len(s.m.Targets))
	s.m.EachReversal(ctx, func(_, there, back int) bool {
		s.Values[there] = s.geometricMean(there, back)
		s.Values[back] = s.Values[there]
		return true
	})
}

// eachEntry visits the diagonal entry of row x and then the others that are not zero.
func (s *symmetric) eachEntry(x int, visit func(y int, value float64)) {
	visit(x, s.holds[x])
	first, targets := s.m.Row(x)
	for i, y := range targets {
		visit(int(y), s.Value(first+i))
	}
}

// shape implements [operator].
func (s *symmetric) shape() (n, block, cost int) {
	cost = len(s.m.Targets) + 5*s.m.Len()
	if s.windows != nil {
		cost /= 3
	}
	return s.m.Len(), blockStates, cost
}

// roundingError implements [operator]. It allows for a long row of equal terms, whose roundings do not cancel.
func (s *symmetric) roundingError() float64 {
	return epsilon * (4 + max(math.Sqrt(float64(s.maxDegree)), float64(s.maxDegree)/4))
}

// apply implements [operator].
func (s *symmetric) apply(w, v []float64, lo, hi int, a, b float64) {
	if s.sliced != nil { // so there is one block
		kernel.Best().SlicedTimes(w, s.sliced, v, a, b)
		return
	}
	if s.windows != nil && s.windows[lo/blockStates] != nil {
		windows := s.windows[lo/blockStates]
		windows.Times(w, s.holds, v, a, b)
		lo += windows.Rows() // the last block may have a few more
	}
	var buffer [256]float64
	for ; lo < hi; lo += len(buffer) {
		sums := buffer[:min(len(buffer), hi-lo)]
		kernel.Best().RowsTimes(sums, &s.SparseRows, lo, v)
		out := w[lo:][:len(sums)]
		own := v[lo:][:len(sums)]
		holds := s.holds[lo:][:len(sums)]
		for i, sum := range sums {
			out[i] = a*(sum+holds[i]*own[i]) + b*out[i]
		}
	}
}
