package spectrum

import (
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Algebraic is the exact spectrum of a chain.
type Algebraic struct {
	// Factors are coprime, and their product is a multiple of det(xI − P). They are
	// in order of degree, and the linear ones in descending order of their roots.
	Factors []Factor
	// Real lists the distinct real eigenvalues, descending.
	Real []ExactEigenvalue
	// NonReal counts the other eigenvalues, with multiplicity.
	NonReal int
}

// A Factor is a square-free integer polynomial that divides the characteristic
// polynomial. Unless it is linear it has no rational root.
type Factor struct {
	Coefficients []*big.Int // constant first
	Multiplicity int
	// Irreducible is false if the search for its own factors was given up.
	Irreducible bool
	RealRoots   int
}

// An ExactEigenvalue is a fraction or a root of a [Factor], with its algebraic multiplicity.
type ExactEigenvalue struct {
	Value        quantity.Quantity
	Multiplicity int
}

// String spells the polynomial, without its multiplicity, as in "5*x^2 - 5*x + 1".
func (f Factor) String() string { return poly.Poly(f.Coefficients).String() }

// String spells the product of the factors, as in "(x - 1)*(2*x + 1)^2".
func (a *Algebraic) String() string {
	terms := make([]string, len(a.Factors))
	for i, f := range a.Factors {
		if terms[i] = f.String(); terms[i] != "x" {
			terms[i] = "(" + terms[i] + ")"
		}
		if f.Multiplicity > 1 {
			terms[i] += "^" + strconv.Itoa(f.Multiplicity)
		}
	}
	return strings.Join(terms, "*")
}

// Polynomial multiplies out det(xI − P), with the coefficient of x^i at index i.
func (a *Algebraic) Polynomial(ctx context.Context) ([]*big.Rat, error) {
	whole := poly.New(1)
	for _, f := range a.Factors {
		for i := 0; i < f.Multiplicity && ctx.Err() == nil; i++ {
			whole = whole.Mul(f.Coefficients)
		}
	}
	monic := make([]*big.Rat, len(whole))
	return monic, work.Each(ctx, len(whole), func(_, i int) error {
		monic[i] = new(big.Rat).SetFrac(whole[i], whole.Lead())
		return nil
	})
}

// Exact returns the factors of the characteristic polynomial, and its real roots. It
// refuses, with an error that matches work.ErrLimit, work that would take more
// than a few minutes; see [ExactCost].
func Exact(ctx context.Context, m *enumerate.Matrix) (*Algebraic, error) {
	l, p, err := charPoly(ctx, m, exactCost, maxExactCost)
	if err != nil {
		return nil, err
	}
	factors, err := p.Factors(ctx)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(factors, func(f, g poly.Factor) int {
		if f.Degree() == 1 && g.Degree() == 1 {
			return f.Root().Cmp(g.Root())
		}
		return f.Degree() - g.Degree()
	})
	a := &Algebraic{NonReal: m.Len()}
	for _, f := range factors {
		inLambda := l.inLambda(f.Poly)
		roots, err := l.realRoots(ctx, f.Poly, inLambda)
		if err != nil {
			return nil, err
		}
		a.Factors = append(a.Factors, Factor{inLambda, f.Multiplicity, f.Irreducible, len(roots)})
		a.NonReal -= len(roots) * f.Multiplicity
		for _, root := range roots {
			a.Real = append(a.Real, ExactEigenvalue{root, f.Multiplicity})
		}
	}
	slices.SortFunc(a.Real, func(x, y ExactEigenvalue) int { return int(quantity.Less(x.Value, y.Value)) })
	return a, nil
}

// realRoots returns the eigenvalues of P that belong to a factor, given in μ and in λ.
func (l laplacian) realRoots(ctx context.Context, f, inLambda poly.Poly) ([]quantity.Quantity, error) {
	if f.Degree() == 1 {
		return []quantity.Quantity{quantity.Rat(inLambda.Root())}, nil
	}
	intervals := slices.Collect(f.PositiveRoots(ctx, false))
	if len(intervals) == 0 || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	roots := make([]quantity.Quantity, len(intervals))
	lo, hi := l.enclose(f, intervals[0])
	roots[0] = quantity.Root(inLambda, lo, hi)
	if len(roots) < 16 {
		ctx = work.WithThreads(ctx, 1)
	}
	return roots, work.Each(ctx, len(roots)-1, func(_, i int) error {
		roots[i+1] = roots[0].Conjugate(l.enclose(f, intervals[i+1]))
		return nil
	})
}

// enclose narrows an interval of μ, where the coefficients are smallest, and
// returns it as one of λ.
func (l laplacian) enclose(f poly.Poly, in poly.Interval) (lo, hi *big.Rat) {
	in = f.Refine(in, 76)
	return l.lambda(in.Hi), l.lambda(in.Lo)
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
	l, p, err := charPoly(ctx, m, exactCost, maxExactCost)
	if err != nil {
		return second, smallest, err
	}
	factors, err := p[1:].Factors(ctx) // p[0] is zero, for the eigenvalue 1
	if err != nil {
		return second, smallest, err
	}
	var candidates []quantity.Quantity
	irrational := poly.New(1)
	for _, f := range factors {
		if f.Degree() == 1 {
			candidates = append(candidates, quantity.Rat(l.lambda(f.Root())))
		} else {
			irrational = irrational.Mul(f.Poly)
		}
	}
	for _, descending := range [...]bool{false, true} {
		for in := range irrational.PositiveRoots(ctx, descending) {
			f := factors[slices.IndexFunc(factors, func(f poly.Factor) bool {
				return f.Degree() > 1 && f.Sign(in.Lo) != f.Sign(in.Hi)
			})]
			lo, hi := l.enclose(f.Poly, in)
			candidates = append(candidates, quantity.Root(l.inLambda(f.Poly), lo, hi))
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return second, smallest, err
	}
	return quantity.Max(candidates...), quantity.Min(candidates...), nil
}

// whyNoEnds says why λ₂ and λ_min do not exist, or is empty if they do.
func whyNoEnds(m *enumerate.Matrix) string {
	switch {
	case m.Len() == 1:
		return whyOneState
	case !m.Reversible:
		return WhyIrreversible
	}
	return ""
}
