package spectrum

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

const (
	whyStopped  = "the eigenvalue iteration was stopped"
	whyOneState = "a chain with one state has no second eigenvalue"
)

// The reasons why λ₂, λ_min and their gaps are null for a chain that is not reversible.
const (
	// WhyIrreversible is given while it is not proved whether all the eigenvalues are real.
	WhyIrreversible = "the chain is not reversible, so its eigenvalues may be complex"
	// WhyComplex is given once it is proved that some are not.
	WhyComplex = "the chain is not reversible, and has complex eigenvalues"
)

// Ends holds the extreme eigenvalues of a chain. It is immutable.
//
// All its quantities are null for a chain with one state. For a chain that is not
// reversible, only the absolute gap and the relaxation time exist until its eigenvalues
// are proved real: see [Ends.Exact].
type Ends struct {
	// Ended says why the work stopped before it had converged, or is empty.
	Ended error

	m        *enumerate.Matrix
	ends     [2]end
	absolute quantity.Quantity // unless the chain is reversible and has two states or more
	list     []Eigenvalue
	nonReal  bool // some eigenvalue is proved not to be real
}

// Extremes finds λ₂ and λ_min. It costs a few hundred products with the sparse
// matrix, or more if the chain is slow; if ctx ends among them, the intervals are
// wider. A chain that is not reversible costs as much as [All], and past its limit
// all that is known of the absolute gap is that it lies in [0, 1].
func Extremes(ctx context.Context, m *enumerate.Matrix) (*Ends, error) {
	e := &Ends{m: m}
	switch {
	case m.Len() == 1:
		e.absolute = quantity.Null(whyOneState)
		e.ends = [2]end{{gap: e.absolute}, {gap: e.absolute}}
		return e, nil
	case !m.Reversible:
		return irreversibleEnds(ctx, m), nil
	}
	var sides []side
	if e.ends[top].gap = quantity.Int(0); m.Irreducible() {
		sides = append(sides, top)
	}
	if alternation(m) == nil {
		sides = append(sides, bottom)
	} else {
		e.ends[bottom].gap = quantity.Rat(new(big.Rat).Add(m.Holds.Min(), m.Holds.Min()))
	}
	if len(sides) == 0 {
		return e, nil
	}
	s, err := newSolver(ctx, m, false)
	if err != nil {
		return nil, err
	}
	found, err := s.solve(ctx, [][]float64{s.s.root}, sides...)
	for _, side := range sides {
		switch e.ends[side] = found[side]; {
		case found[side].ritz.op == nil:
			return nil, err
		case err != nil:
			e.Ended = stoppedError{ctx.Err()}
		case !found[side].ritz.converged:
			e.Ended = work.Exceeded(work.Work, 0, "the eigenvalue iteration reached its limit of steps")
		}
	}
	return e, nil
}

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
	e.absolute, e.list, err = modulusGap(ctx, m)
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
	holds := slices.SortedFunc(slices.Values(m.Holds.Values), (*big.Rat).Cmp)
	smallest = quantity.Rat(holds[0])
	if absorbing > 1 {
		return quantity.Int(1), smallest
	}
	return quantity.Rat(holds[len(holds)-2]), smallest
}

// setEnds stores λ₂ and λ_min as their gaps.
func (e *Ends) setEnds(second, smallest quantity.Quantity) {
	one := quantity.Int(1)
	e.ends[top].gap = one.Sub(second)
	e.ends[bottom].gap = one.Add(smallest)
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

// Gap returns 1 − λ₂.
func (e *Ends) Gap() quantity.Quantity { return e.ends[top].gap }

// SmallestGap returns 1 + λ_min.
func (e *Ends) SmallestGap() quantity.Quantity { return e.ends[bottom].gap }

// SecondLargest returns λ₂.
func (e *Ends) SecondLargest() quantity.Quantity { return quantity.Int(1).Sub(e.Gap()) }

// Smallest returns λ_min.
func (e *Ends) Smallest() quantity.Quantity { return e.SmallestGap().Add(quantity.Int(-1)) }

// AbsoluteGap returns 1 less the greatest modulus of an eigenvalue other than λ₁.
func (e *Ends) AbsoluteGap() quantity.Quantity {
	if e.Gap().IsNull() {
		return e.absolute
	}
	// Min would weaken the status of a known 0, or of an end that is clearly the less.
	a, b := e.Gap(), e.SmallestGap()
	switch {
	case a.Upper().Cmp(b.Lower()) <= 0 && (a.Status() >= b.Status() || a.Upper().Sign() == 0):
		return a
	case b.Upper().Cmp(a.Lower()) <= 0 && (b.Status() >= a.Status() || b.Upper().Sign() == 0):
		return b
	}
	return quantity.Min(a, b)
}

// RelaxationTime returns the reciprocal of the absolute gap, or null if that is 0.
func (e *Ends) RelaxationTime() quantity.Quantity {
	gap := e.AbsoluteGap()
	if r, ok := gap.Rat(); ok && r.Sign() == 0 {
		return quantity.Null("the absolute gap is 0, so the chain never relaxes")
	}
	return gap.Inv()
}

// A stoppedError says that the context ended before the eigenvalues converged.
type stoppedError struct{ cause error }

func (stoppedError) Error() string   { return whyStopped }
func (e stoppedError) Unwrap() error { return e.cause }
