package spectrum

import (
	"context"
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
	var err error
	e.absolute, e.list, err = irreversibleGap(ctx, m)
	if err != nil {
		e.absolute = quantity.Between(quantity.Certified, new(big.Rat), big.NewRat(1, 1))
		e.Ended = err
		if ctx.Err() != nil {
			e.Ended = stoppedError{ctx.Err()}
		}
	}
	return e
}

// triangularEnds returns λ₂ and λ_min of a chain in which every class is one state. Ordered by classes its
// matrix is triangular, so the eigenvalues are the holding probabilities.
func triangularEnds(m *enumerate.Matrix) (second, smallest quantity.Quantity) {
	absorbing := 0
	for _, class := range m.Classes {
		if class.Closed {
			absorbing++
		}
	}
	holds := slices.SortedFunc(slices.Values(m.Holds.Dictionary()), (*big.Rat).Cmp)
	smallest = quantity.Rat(holds[0])
	if absorbing > 1 {
		return quantity.Int(1), smallest
	}
	return quantity.Rat(holds[len(holds)-2]), smallest
}

// irreversibleGap returns the absolute gap of a chain that is not reversible, and its
// eigenvalues if it needed them.
func irreversibleGap(ctx context.Context, m *enumerate.Matrix) (quantity.Quantity, []Eigenvalue, error) {
	onCircle := 0 // a closed class of period d has the dth roots of unity
	for _, class := range m.Classes {
		if class.Closed {
			onCircle += class.Period
		}
	}
	if onCircle > 1 {
		return quantity.Int(0), nil, nil
	}
	list, err := complexList(ctx, m)
	if err != nil {
		return quantity.Quantity{}, nil, err
	}
	return gapByModulus(list[1:]), list, nil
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
