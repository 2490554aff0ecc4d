package spectrum

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

const (
	whyStopped  = "the eigenvalue iteration was stopped"
	whyOneState = "a chain with one state has no second eigenvalue"
)

// WhyIrreversible says why λ₂, λ_min and their gaps are null for a chain that is not reversible.
const WhyIrreversible = "the chain is not reversible, so its eigenvalues may be complex"

// Ends holds the extreme eigenvalues of a chain. It is immutable.
//
// All its quantities are null for a chain with one state. For a chain that is not
// reversible, only the absolute gap and the relaxation time exist.
type Ends struct {
	// Ended says why the work stopped before it had converged, or is empty.
	Ended error

	m        *enumerate.Matrix
	ends     [2]end
	absolute quantity.Quantity // unless the chain is reversible and has two states or more
	list     []Eigenvalue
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
		e.ends = [2]end{{gap: quantity.Null(WhyIrreversible)}, {gap: quantity.Null(WhyIrreversible)}}
		var err error
		if e.absolute, e.list, err = modulusGap(ctx, m); err != nil {
			e.absolute, e.Ended = quantity.Between(quantity.Certified, new(big.Rat), big.NewRat(1, 1)), err
		}
		if err != nil && ctx.Err() != nil {
			e.Ended = stoppedError{ctx.Err()}
		}
		return e, nil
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
