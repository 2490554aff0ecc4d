package spectrum

import (
	"cmp"
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// Exact returns the same ends as fractions or algebraic numbers. It takes them from the chain's exact
// spectrum if that is known, and otherwise, given nil, computes what it needs, in at most the time that
// [ExactCost] predicts.
//
// A chain that is not reversible gets λ₂, λ_min and their gaps if all its eigenvalues are real. Otherwise
// they are null, for the reason [WhyComplex], and an absolute gap that a complex eigenvalue sets stays numerical.
func (e *Ends) Exact(ctx context.Context, known *Algebraic) (*Ends, error) {
	if e.m.Len() == 1 || !e.m.Reversible && e.isFinal() {
		return e, nil
	}
	exact := *e
	exact.Ended = nil
	if known == nil && e.m.Reversible {
		second, smallest, err := ExactEnds(ctx, e.m)
		if err != nil {
			return nil, err
		}
		exact.setEnds(second, smallest)
		return &exact, nil
	}
	if known == nil {
		var err error
		known, err = Exact(ctx, e.m)
		if err != nil {
			return nil, err
		}
	}
	exact.setEnds(known.ends())
	exact.nonReal = known.NonReal > 0
	if exact.nonReal && e.absolute.Status() != quantity.Exact {
		list, err := known.Eigenvalues(ctx, e.m)
		if err != nil {
			return nil, err
		}
		exact.absolute = leastGap(list[1:])
	}
	return &exact, nil
}

// isFinal reports whether the exact spectrum would add nothing to the ends of a chain that is not reversible.
func (e *Ends) isFinal() bool {
	return !e.Gap().IsNull() || e.nonReal && e.absolute.Status() == quantity.Exact
}

// ends returns λ₂ and λ_min of a chain with two states or more, or nulls if some eigenvalue is not real.
func (a *Algebraic) ends() (second, smallest quantity.Quantity) {
	if a.NonReal > 0 {
		return quantity.Null(WhyComplex), quantity.Null(WhyComplex)
	}
	second = a.Real[0].Value
	if a.Real[0].Multiplicity == 1 {
		second = a.Real[1].Value
	}
	return second, a.Real[len(a.Real)-1].Value
}

// Eigenvalues returns the list of [All] for the matrix whose spectrum this is. Real
// eigenvalues are exact and the others numerical. If rounding cannot tell some of
// the others from the real line, it is the list of All itself.
func (a *Algebraic) Eigenvalues(ctx context.Context, m *enumerate.Matrix) ([]Eigenvalue, error) {
	var list []Eigenvalue
	for _, e := range a.Real {
		list = append(list, Eigenvalue{Real: e.Value, Multiplicity: e.Multiplicity})
		if !m.Reversible {
			list[len(list)-1].Imag = quantity.Int(0)
		}
	}
	if a.NonReal == 0 {
		return list, nil
	}
	numerical, err := All(ctx, m)
	missing := a.NonReal
	for _, e := range numerical {
		if e.Imag.Float64() != 0 {
			list, missing = append(list, e), missing-e.Multiplicity
		}
	}
	if missing != 0 {
		return numerical, err
	}
	slices.SortStableFunc(list[1:], func(x, y Eigenvalue) int { return cmp.Compare(y.Real.Float64(), x.Real.Float64()) })
	return list, nil
}
