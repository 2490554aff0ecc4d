package spectrum

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// minPlacedDegree is the least degree at which floating point helps to find the roots of a factor.
const minPlacedDegree = 24

// A rootFinder finds the real eigenvalues that belong to factors of the characteristic polynomial in μ.
type rootFinder struct {
	scale
	m       *enumerate.Matrix
	guesses []float64 // every μ in floating point, ascending, or nil
	budget  float64   // the nanoseconds that are left for Descartes' rule
}

// newRootFinder computes the eigenvalues in floating point if that would save time on these factors.
func newRootFinder(ctx context.Context, m *enumerate.Matrix, s scale, factors []poly.Factor) (*rootFinder, error) {
	r := &rootFinder{scale: s, m: m, budget: float64(maxExactCost)}
	var saving float64
	for _, f := range factors {
		if f.Degree() >= minPlacedDegree {
			saving += isolationCost(sizeOfFactor(f.Poly))
		}
	}
	n := float64(m.Len())
	unit, _ := s.unit.Float64()
	if !m.Reversible || n > MaxDenseStates || saving <= n*n*n/50 || unit == 0 {
		return r, nil
	}
	matrix, err := newSymmetric(ctx, m)
	if err != nil {
		return nil, err
	}
	r.guesses, err = denseEigenvalues(ctx, matrix)
	for i, lambda := range r.guesses {
		r.guesses[i] = (1 - lambda) / unit
	}
	return r, err
}

func sizeOfFactor(f poly.Poly) exactSize {
	return exactSize{n: float64(f.Degree()), bits: float64(max(f[0].BitLen(), f.Lead().BitLen()))}
}

// roots returns the real eigenvalues, descending, that belong to a factor, which is given twice: as a
// polynomial f in μ, and as one in λ. If only the ends are wanted, they are the first and the last.
func (r *rootFinder) roots(ctx context.Context, f, inLambda poly.Poly, endsOnly bool) ([]quantity.Quantity, error) {
	if f.Degree() == 1 {
		return []quantity.Quantity{quantity.Rat(inLambda.Root())}, nil
	}
	intervals, err := r.place(ctx, f)
	if intervals == nil && err == nil {
		intervals, err = r.isolate(ctx, f, endsOnly)
	}
	if err != nil {
		return nil, err
	}
	ends := make([][2]*big.Rat, len(intervals))
	for i, in := range intervals {
		ends[i] = [2]*big.Rat{r.lambda(in.Hi), r.lambda(in.Lo)}
	}
	return quantity.Roots(inLambda, ends), nil
}

// place returns isolating intervals from the guesses, or nil. It tries the usual error of floating point,
// which parts more roots, and then the worst.
func (r *rootFinder) place(ctx context.Context, f poly.Poly) ([]poly.Interval, error) {
	if r.guesses == nil || f.Degree() < minPlacedDegree {
		return nil, nil
	}
	unit, _ := r.unit.Float64()
	for _, radius := range [...]float64{64 * epsilon, denseError(r.m.Len())} {
		if intervals, err := f.Place(ctx, r.guesses, radius/unit); intervals != nil || err != nil {
			return intervals, err
		}
	}
	return nil, nil
}

// isolate returns isolating intervals by Descartes' rule, and narrows them in μ, where the coefficients are shortest.
func (r *rootFinder) isolate(ctx context.Context, f poly.Poly, endsOnly bool) ([]poly.Interval, error) {
	const bits = 76
	r.budget -= isolationCost(sizeOfFactor(f))
	if r.budget < 0 {
		return nil, work.Limitf("exact eigenvalues of these %d states are out of reach: "+
			"floating point cannot place them, and without it the limit is about 1,000 states", r.m.Len())
	}
	var intervals []poly.Interval
	if endsOnly {
		for _, descending := range [...]bool{false, true} {
			for in := range f.PositiveRoots(ctx, descending) {
				intervals = append(intervals, in)
				break
			}
		}
	} else {
		intervals = slices.Collect(f.PositiveRoots(ctx, false))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(intervals) < 16 {
		ctx = work.WithThreads(ctx, 1)
	}
	return intervals, work.Each(ctx, len(intervals), func(_, i int) error {
		intervals[i] = f.Refine(intervals[i], bits)
		return nil
	})
}
