package spectrum

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// irreversibleEnds is [Extremes] for a chain that is not reversible.
func irreversibleEnds(ctx context.Context, m *enumerate.Matrix) *Ends {
	e := &Ends{m: m}
	// The spectrum of a class of period d is unchanged by a rotation through 1/d of a turn.
	e.nonReal = slices.ContainsFunc(m.Classes, func(class enumerate.Class) bool { return class.Period > 2 })
	switch {
	case e.nonReal:
		e.setEnds(quantity.Null(WhyComplex), quantity.Null(WhyComplex))
	case len(m.Classes) == m.Len():
		e.setEnds(triangularEnds(m))
	default:
		e.setEnds(quantity.Null(WhyIrreversible), quantity.Null(WhyIrreversible))
	}
	if err := e.findAbsoluteGap(ctx); err != nil {
		e.absolute = quantity.Between(quantity.Certified, new(big.Rat), big.NewRat(1, 1))
		e.Ended = err
	}
	if e.Ended != nil && ctx.Err() != nil {
		e.Ended = stoppedError{ctx.Err()}
	}
	return e
}

// triangularEnds returns λ₂ and λ_min of a chain in which every class is one state. Ordered by classes its
// matrix is triangular, so the eigenvalues are the holding probabilities.
func triangularEnds(m *enumerate.Matrix) (second, smallest quantity.Quantity) {
	holds := slices.SortedFunc(slices.Values(m.Holds.Dictionary()), (*big.Rat).Cmp)
	smallest = quantity.Rat(holds[0])
	if m.ClosedClasses() > 1 {
		return quantity.Int(1), smallest
	}
	return quantity.Rat(holds[len(holds)-2]), smallest
}

// findAbsoluteGap sets the absolute gap of a chain that is not reversible, and the list of its eigenvalues
// if it came upon them all.
func (e *Ends) findAbsoluteGap(ctx context.Context) error {
	onCircle := 0 // a closed class of period d has the dth roots of unity
	for _, class := range e.m.Classes {
		if class.Closed {
			onCircle += class.Period
		}
	}
	if onCircle > 1 {
		e.absolute = quantity.Int(0)
		return nil
	}
	var gaps []quantity.Quantity // of the classes that are not in the list
	list, err := complexList(ctx, e.m, func(b *classMatrix) ([]disc, error) {
		if b.order() <= smallClass {
			return b.allDiscs(ctx)
		}
		gap, err := b.absoluteGap(ctx)
		if err != nil && ctx.Err() == nil && b.order() <= MaxComplexStates {
			return b.allDiscs(ctx)
		}
		gaps = append(gaps, gap)
		e.Ended = cmp.Or(e.Ended, err)
		return nil, nil
	})
	if err != nil {
		return err
	}
	if gaps == nil {
		e.list = list
	}
	if len(list) > 1 {
		gaps = append(gaps, gapByModulus(list[1:]))
	}
	e.absolute = quantity.Min(gaps...)
	return nil
}

// topComplex is [Top] for a chain that is not reversible.
func topComplex(ctx context.Context, m *enumerate.Matrix, k int) ([]Eigenvalue, error) {
	size := largestClass(m)
	if size > smallClass && k < m.Len() {
		list, err := topByArnoldi(ctx, m, k)
		if err == nil || ctx.Err() != nil || size > MaxComplexStates {
			return list, err
		}
	}
	list, err := allComplex(ctx, m)
	return Leading(list, k), err
}

// topByArnoldi is [topComplex] with only the leading eigenvalues of each large class.
func topByArnoldi(ctx context.Context, m *enumerate.Matrix, k int) ([]Eigenvalue, error) {
	ones := m.ClosedClasses()
	if k <= ones {
		return listDiscs(ones, nil), nil
	}
	omitted := math.Inf(-1) // the greatest real part of an eigenvalue that is left out
	list, err := complexList(ctx, m, func(b *classMatrix) ([]disc, error) {
		if b.order() <= smallClass {
			return b.allDiscs(ctx)
		}
		discs, next, err := b.rightmostDiscs(ctx, k-ones)
		omitted = max(omitted, next)
		return discs, err
	})
	if err != nil {
		return nil, err
	}
	list = Leading(list, k)
	for _, e := range list[1:] {
		if lo, _ := e.Real.Bounds(); lo <= omitted { // so its multiplicity may be short
			return nil, errUnresolved
		}
	}
	return list, nil
}

// MayBeReal reports whether all the eigenvalues may be real, so that [Ends.Exact] may give λ₂ and λ_min. It is
// false only if some eigenvalue is proved not to be real, or the numerical spectrum clearly shows one.
func (e *Ends) MayBeReal() bool {
	if !e.Gap().IsNull() {
		return true
	}
	// Rounding scatters a real eigenvalue with a Jordan block of size k round a circle of radius r = ε^(1/k).
	// The interval of each computed value covers its movement under a greater change of the matrix, which is
	// more than r/k. As k is at most n, no such value lies n widths from the real line.
	n := float64(e.m.Len())
	clearlyComplex := func(lambda Eigenvalue) bool {
		lo, hi := lambda.Imag.Bounds()
		return lo > n*(hi-lo)
	}
	return !e.nonReal && !slices.ContainsFunc(e.list, clearlyComplex)
}
