package spectrum

import (
	"context"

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
	// Ended says why the work stopped before it had converged, or is nil.
	Ended error

	m        *enumerate.Matrix
	ends     [2]end            // by side
	absolute quantity.Quantity // the absolute gap, where the ends are null
	list     []Eigenvalue      // see Listed
	nonReal  bool              // some eigenvalue is proved not to be real
}

// Extremes finds λ₂ and λ_min. It costs a few hundred products with the sparse
// matrix, or more if the chain is slow; if ctx ends among them, the intervals are
// wider. The absolute gap of a chain that is not reversible may be a wide interval, if the
// leading eigenvalues are crowded or sensitive to rounding.
func Extremes(ctx context.Context, m *enumerate.Matrix) (*Ends, error) {
	switch {
	case m.Len() == 1:
		none := quantity.Null(whyOneState)
		return &Ends{m: m, ends: [2]end{{gap: none}, {gap: none}}, absolute: none}, nil
	case !m.Reversible:
		return irreversibleEnds(ctx, m), nil
	}
	return reversibleEnds(ctx, m)
}

// reversibleEnds is [Extremes] for a reversible chain with two states or more. It iterates only
// for the ends that the transition graph does not give.
func reversibleEnds(ctx context.Context, m *enumerate.Matrix) (*Ends, error) {
	e := &Ends{m: m}
	var unknown []side
	if m.Irreducible() {
		unknown = append(unknown, top)
	} else {
		e.ends[top].gap = quantity.Int(0)
	}
	if alternatingVector(m) == nil {
		unknown = append(unknown, bottom)
	} else {
		e.ends[bottom].gap = quantity.Rat(gershgorinGap(m))
	}
	if len(unknown) == 0 {
		return e, nil
	}
	s, err := newSolver(ctx, m, false)
	if err != nil {
		return nil, err
	}
	found, err := s.solve(ctx, [][]float64{s.matrix.sqrtPi}, unknown...)
	for _, side := range unknown {
		e.ends[side] = found[side]
		switch {
		case found[side].ritz.op == nil: // ctx ended before the first step
			return nil, err
		case err != nil:
			e.Ended = stoppedError{ctx.Err()}
		case !found[side].ritz.converged:
			e.Ended = work.Exceeded(work.Work, 0, "the eigenvalue iteration reached its limit of steps")
		}
	}
	return e, nil
}

// setEnds stores λ₂ and λ_min as their gaps.
func (e *Ends) setEnds(second, smallest quantity.Quantity) {
	one := quantity.Int(1)
	e.ends[top].gap = one.Sub(second)
	e.ends[bottom].gap = one.Add(smallest)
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
	surelyLeast := func(a, b quantity.Quantity) bool {
		return a.Upper().Cmp(b.Lower()) <= 0 && (a.Status() >= b.Status() || a.Upper().Sign() == 0)
	}
	switch {
	case surelyLeast(e.Gap(), e.SmallestGap()):
		return e.Gap()
	case surelyLeast(e.SmallestGap(), e.Gap()):
		return e.SmallestGap()
	}
	return quantity.Min(e.Gap(), e.SmallestGap())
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

func (stoppedError) Error() string { return whyStopped }

func (e stoppedError) Unwrap() error { return e.cause }
