package spectrum

import (
	"cmp"
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// Exact returns the same ends as fractions or algebraic numbers. It takes them from
// the chain's exact spectrum if that is known, and otherwise, given nil, computes
// what it needs. An absolute gap that a complex eigenvalue sets stays numerical.
func (e *Ends) Exact(ctx context.Context, known *Algebraic) (*Ends, error) {
	out, one := *e, quantity.Int(1)
	out.Ended = nil
	var second, smallest quantity.Quantity
	var err error
	switch {
	case e.m.Len() == 1 || !e.m.Reversible && e.absolute.Status() == quantity.Exact:
		return e, nil
	case !e.m.Reversible:
		if known == nil {
			if known, err = Exact(ctx, e.m); err != nil {
				return nil, err
			}
		}
		list, err := known.Eigenvalues(ctx, e.m)
		if err != nil {
			return nil, err
		}
		out.absolute = leastGap(list[1:])
		return &out, nil
	case known == nil:
		if second, smallest, err = ExactEnds(ctx, e.m); err != nil {
			return nil, err
		}
	default:
		second, smallest = one, known.Real[len(known.Real)-1].Value
		if e.m.Irreducible() {
			second = known.Real[1].Value
		}
	}
	out.ends[top].gap, out.ends[bottom].gap = one.Sub(second), one.Add(smallest)
	return &out, nil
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
