package spectrum

import (
	"context"
	"math"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/kernel"
)

// symmetric is S = D^½ P D^−½ for a reversible chain, with D = diag(π). It has
// the eigenvalues of P, and √π is an eigenvector for 1. Its entries are
// √(P(x,y)P(y,x)), so π may have any range; each is within 4 roundings, or 1e-150.
// It shares the rows of P, and when π is uniform their codes too.
type symmetric struct {
	m                 *enumerate.Matrix
	kernel.SparseRows                // all but the diagonal
	holds             []float64      // the diagonal
	root              []float64      // √π, by state
	degree            int            // the most transitions from one state
	sliced            *kernel.Sliced // all of S again, if it is small and will be applied often
}

func newSymmetric(ctx context.Context, m *enumerate.Matrix) (*symmetric, error) {
	s := &symmetric{m: m, holds: make([]float64, m.Len()), root: make([]float64, m.Len())}
	s.SparseRows = kernel.SparseRows{Offsets: m.Offsets, Targets: m.Targets, Codes: m.Moves.Narrow, Values: m.Moves.Floats}
	roots := make([]float64, len(m.Pi.Floats))
	for code, p := range m.Pi.Floats {
		roots[code] = math.Sqrt(p)
	}
	for x := range s.root {
		s.root[x], s.holds[x] = roots[m.Pi.Code(x)], m.Holds.Float(x)
		s.degree = max(s.degree, m.Offsets[x+1]-m.Offsets[x])
	}
	if m.Moves.Wide != nil || len(roots) > 1 && len(s.Values) > 1 && !s.recode(ctx) {
		s.expand(ctx)
	}
	return s, ctx.Err()
}

func (s *symmetric) mean(there, back int) float64 {
	return math.Sqrt(s.m.Moves.Float(there)) * math.Sqrt(s.m.Moves.Float(back))
}

// recode gives a byte to each pair of probabilities, and reports whether that was enough.
func (s *symmetric) recode(ctx context.Context) bool {
	old, count := s.Codes, len(s.Values)
	s.Codes, s.Values = make([]uint8, len(old)), nil
	known := make([]uint16, count*count) // 1 + the new code
	return s.m.EachReversal(ctx, func(_, there, back int) bool {
		pair := int(min(old[there], old[back]))*count + int(max(old[there], old[back]))
		if known[pair] == 0 {
			s.Values = append(s.Values, s.mean(there, back))
			known[pair] = uint16(len(s.Values))
		}
		s.Codes[there], s.Codes[back] = uint8(known[pair]-1), uint8(known[pair]-1)
		return len(s.Values) <= 256
	})
}

func (s *symmetric) expand(ctx context.Context) {
	s.Codes, s.Values = nil, make([]float64, len(s.m.Targets))
	s.m.EachReversal(ctx, func(_, there, back int) bool {
		s.Values[there] = s.mean(there, back)
		s.Values[back] = s.Values[there]
		return true
	})
}

// entries visits the diagonal entry of row x and then those that are not zero.
func (s *symmetric) entries(x int, visit func(y int, value float64)) {
	visit(x, s.holds[x])
	first, targets := s.m.Row(x)
	for i, y := range targets {
		visit(int(y), s.Value(first+i))
	}
}

func (s *symmetric) shape() (n, block, cost int) {
	return s.m.Len(), blockStates, len(s.m.Targets) + 5*s.m.Len()
}

// noise allows for a long row of equal terms, whose roundings do not cancel.
func (s *symmetric) noise() float64 {
	return epsilon * (4 + max(math.Sqrt(float64(s.degree)), float64(s.degree)/4))
}

func (s *symmetric) apply(w, v []float64, lo, hi int, a, b float64) {
	if s.sliced != nil { // so there is one block
		kernel.Best().SlicedTimes(w, s.sliced, v, a, b)
		return
	}
	var buffer [256]float64
	for ; lo < hi; lo += len(buffer) {
		sums := buffer[:min(len(buffer), hi-lo)]
		kernel.Best().RowsTimes(sums, &s.SparseRows, lo, v)
		out, own, holds := w[lo:][:len(sums)], v[lo:][:len(sums)], s.holds[lo:][:len(sums)]
		for i, sum := range sums {
			out[i] = a*(sum+holds[i]*own[i]) + b*out[i]
		}
	}
}
