package spectrum

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/poly"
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
		exact.absolute = gapByModulus(list[1:])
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

// ExactEnds returns λ₂ and λ_min as [Exact] gives them, without isolating the other
// eigenvalues of a reversible chain. They are null if the chain has one state or a complex eigenvalue.
func ExactEnds(ctx context.Context, m *enumerate.Matrix) (second, smallest quantity.Quantity, err error) {
	if m.Len() == 1 {
		return quantity.Null(whyOneState), quantity.Null(whyOneState), nil
	}
	if !m.Reversible {
		whole, err := Exact(ctx, m)
		if err != nil {
			return second, smallest, err
		}
		second, smallest = whole.ends()
		return second, smallest, nil
	}
	p, err := charPoly(ctx, m, exactCost, maxExactCost)
	if err != nil {
		return second, smallest, err
	}
	return p.ends(ctx, m)
}

// ends returns λ₂ and λ_min of the reversible chain, with two states or more, whose polynomial this is.
func (p scaledPoly) ends(ctx context.Context, m *enumerate.Matrix) (second, smallest quantity.Quantity, err error) {
	factors, err := p.Factors(ctx)
	if err != nil {
		return second, smallest, err
	}
	isLambdaOne := func(f poly.Factor) bool { return f.Poly[0].Sign() == 0 && f.Multiplicity == 1 }
	factors = slices.DeleteFunc(factors, isLambdaOne)
	finder, err := newRootFinder(ctx, m, p.scale, factors)
	if err != nil {
		return second, smallest, err
	}
	var candidates []quantity.Quantity
	for _, f := range factors {
		roots, err := finder.roots(ctx, f.Poly, p.inLambda(f.Poly), true)
		if err != nil {
			return second, smallest, err
		}
		candidates = append(candidates, roots[0], roots[len(roots)-1])
	}
	return quantity.Max(candidates...), quantity.Min(candidates...), nil
}

// endsByOrbits returns exact ends if [charPolyBeforeCholesky] gives them, and otherwise nil.
func (e *Ends) endsByOrbits(ctx context.Context) (*Ends, error) {
	p, ok, err := charPolyBeforeCholesky(ctx, e.m, maxExactCost)
	if !ok {
		return nil, err
	}
	second, smallest, err := p.ends(ctx, e.m)
	if err != nil {
		return nil, ctx.Err()
	}
	exact := *e
	exact.Ended = nil
	exact.setEnds(second, smallest)
	return &exact, nil
}
