package spectrum

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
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
	Factor       int // the place of its factor in [Algebraic.Factors]
}

// String spells the polynomial, without its multiplicity, as in "5*x^2 - 5*x + 1".
func (f Factor) String() string { return poly.Poly(f.Coefficients).String() }

// String spells the product of the factors, as in "(x - 1)*(2*x + 1)^2".
func (a *Algebraic) String() string {
	terms := make([]string, len(a.Factors))
	for i, f := range a.Factors {
		terms[i] = f.String()
		if terms[i] != "x" {
			terms[i] = "(" + terms[i] + ")"
		}
		if f.Multiplicity > 1 {
			terms[i] += "^" + strconv.Itoa(f.Multiplicity)
		}
	}
	return strings.Join(terms, "*")
}

// maxExpandedBits caps the size of a characteristic polynomial that is multiplied out.
const maxExpandedBits = 1 << 28

// Polynomial multiplies out det(xI − P), with the coefficient of x^i at index i. It refuses, with an error that
// matches chain.ErrLimit, one of more than some 80 million digits.
func (a *Algebraic) Polynomial(ctx context.Context) ([]*big.Rat, error) {
	var degree, bits float64
	for _, f := range a.Factors {
		p := poly.Poly(f.Coefficients)
		degree += float64(f.Multiplicity * p.Degree())
		bits += float64(f.Multiplicity * (p.Degree() + p.Lead().BitLen())) // as no root is above 1 in modulus
	}
	if degree*bits > maxExpandedBits {
		return nil, work.Limitf("the characteristic polynomial is too long to multiply out")
	}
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
// refuses, with an error that matches chain.ErrLimit, work that would take more
// than a few minutes; see [ExactCost].
func Exact(ctx context.Context, m *enumerate.Matrix) (*Algebraic, error) {
	return ExactWithin(ctx, m, maxExactCost)
}

// ExactWithin is [Exact] with a budget for the polynomial. Unlike [ExactCost] it allows for repeated
// eigenvalues, which can make the work many times longer. It finds them, and refuses, early on.
func ExactWithin(ctx context.Context, m *enumerate.Matrix, budget chain.Budget) (*Algebraic, error) {
	p, err := charPoly(ctx, m, exactCost, budget)
	if err != nil {
		return nil, err
	}
	return p.solve(ctx, m)
}

// solve factors the characteristic polynomial of m, and finds its real roots.
func (p scaledPoly) solve(ctx context.Context, m *enumerate.Matrix) (*Algebraic, error) {
	factors, err := p.Factors(ctx)
	if err != nil {
		return nil, err
	}
	finder, err := newRootFinder(ctx, m, p.scale, factors)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(factors, func(f, g poly.Factor) int {
		if f.Degree() == 1 && g.Degree() == 1 {
			return f.Root().Cmp(g.Root())
		}
		return cmp.Or(f.Degree()-g.Degree(), f.Multiplicity-g.Multiplicity)
	})
	a := &Algebraic{NonReal: m.Len()}
	for i, f := range factors {
		inLambda := p.inLambda(f.Poly)
		roots, err := finder.roots(ctx, f.Poly, inLambda, false)
		if err != nil {
			return nil, err
		}
		a.Factors = append(a.Factors, Factor{
			Coefficients: inLambda, Multiplicity: f.Multiplicity, Irreducible: f.Irreducible, RealRoots: len(roots),
		})
		a.NonReal -= len(roots) * f.Multiplicity
		for _, root := range roots {
			a.Real = append(a.Real, ExactEigenvalue{Value: root, Multiplicity: f.Multiplicity, Factor: i})
		}
	}
	// Less is positive if it is true and negative if it is false, so the order is descending.
	slices.SortFunc(a.Real, func(x, y ExactEigenvalue) int { return int(quantity.Less(x.Value, y.Value)) })
	return a, nil
}

// Eigenvalues returns the list of [All] for the matrix whose spectrum this is. Real
// eigenvalues are exact and the others numerical. If rounding cannot tell some of
// the others from the real line, it is the list of All itself.
func (a *Algebraic) Eigenvalues(ctx context.Context, m *enumerate.Matrix) ([]Eigenvalue, error) {
	var list []Eigenvalue
	for _, e := range a.Real {
		entry := Eigenvalue{Real: e.Value, Multiplicity: e.Multiplicity}
		if !m.Reversible {
			entry.Imag = quantity.Int(0)
		}
		list = append(list, entry)
	}
	if a.NonReal == 0 {
		return list, nil
	}
	numerical, err := All(ctx, m)
	if err != nil {
		return nil, err
	}
	nonReal := 0
	for _, e := range numerical {
		if e.Imag.Float64() != 0 {
			list = append(list, e)
			nonReal += e.Multiplicity
		}
	}
	if nonReal != a.NonReal {
		return numerical, nil
	}
	slices.SortStableFunc(list[1:], func(x, y Eigenvalue) int {
		return cmp.Compare(y.Real.Float64(), x.Real.Float64())
	})
	return list, nil
}
