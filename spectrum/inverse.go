package spectrum

import (
	"context"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A factoredInverse is the inverse of I − S, or of I + S less a shift, divided by a scale. It comes from an elimination
// without subtraction, so it keeps the leading digits of a gap however small that is. The gap is
// shift + 1/(scale·θ), where θ is the largest eigenvalue of this [operator], orthogonally to √π for I − S.
type factoredInverse struct {
	order      int
	times      func(v []extended.Float) []extended.Float // the product, not scaled, which may overwrite v
	cost       int                                       // of a product
	scale      extended.Float                            // a bound on the norm before scaling
	shift      *big.Rat
	worstError float64 // see [factoredInverse.errorBound]
}

// newGreenInverse returns the inverse of I − S for an irreducible chain, given √π in plain floats. It fails with
// [work.ErrBudget] if the elimination would take too much work or memory.
func newGreenInverse(
	ctx context.Context, m *enumerate.Matrix, unit []float64, budget work.Budget,
) (*factoredInverse, error) {
	g, err := newGreen(ctx, m, sqrtLaw(&m.Pi, m.Members()[0]), unit, budget)
	if err != nil {
		return nil, err
	}
	scale, solveError := g.longestTime(mmatrix.Right)
	return &factoredInverse{
		order: m.Len(),
		times: func(v []extended.Float) []extended.Float { return g.times(mmatrix.Right, v).Values },
		cost:  int(g.factors.SolveCost()),
		scale: scale,
		shift: new(big.Rat),
		// The matrix has no negative entry, so a relative error in each is one in the norm.
		worstError: mmatrix.Compound(solveError, mmatrix.Roundings(16)),
	}, nil
}

// shape implements [operator]. A substitution cannot be shared out, so all the rows are one block.
func (f *factoredInverse) shape() (n, block, cost int) { return f.order, f.order, f.cost }

// roundingError implements [operator].
func (f *factoredInverse) roundingError() float64 { return epsilon * float64(16+f.order) }

// errorBound bounds the norm of the difference between what apply computes and the exact operator.
func (f *factoredInverse) errorBound() float64 { return f.worstError }

// apply implements [operator].
func (f *factoredInverse) apply(w, v []float64, _, _ int, a, b float64) {
	for x, entry := range f.times(widened(v)) {
		w[x] = a*entry.Div(f.scale).Float64() + b*w[x]
	}
}

// gap returns the gap that corresponds to the operator's largest eigenvalue, given with bounds 0 < lo ≤ hi.
func (f *factoredInverse) gap(status quantity.Status, value, lo, hi float64) quantity.Quantity {
	reciprocal := quantity.Around(status, value, lo, hi).Mul(quantity.Rat(f.scale.Rat()))
	return reciprocal.Inv().Add(quantity.Rat(f.shift))
}

// widened returns a vector in extended floats.
func widened(v []float64) []extended.Float {
	wide := make([]extended.Float, len(v))
	for x, entry := range v {
		wide[x] = extended.From(entry)
	}
	return wide
}

// A green is D^½ G D^−½, where G is the Green function of an irreducible chain that is stopped at one state: the
// inverse of I − P without that state's row and column. Between two projections orthogonally to √π, it is the
// pseudoinverse of D^½ (I − P) D^−½.
type green struct {
	factors *mmatrix.Factors
	roots   []extended.Float // √π
}

// newGreen takes √π in both forms. It stops the chain at its heaviest state, which keeps the norm near
// the relaxation time.
func newGreen(
	ctx context.Context, m *enumerate.Matrix, roots []extended.Float, unit []float64, budget work.Budget,
) (*green, error) {
	system := mmatrix.System{Rates: m.Rates(), Stopped: make([]bool, m.Len())}
	system.Stopped[floats.MaxIdx(unit)] = true
	factors, err := system.Factorise(ctx, budget)
	return &green{factors, roots}, err
}

// times returns the product with v, or on the left that of the transposed matrix. It overwrites v.
func (g *green) times(side mmatrix.Side, v []extended.Float) mmatrix.Solution {
	before, after := extended.Float.Div, extended.Float.Mul
	if side == mmatrix.Left {
		before, after = after, before
	}
	for x, root := range g.roots {
		v[x] = before(v[x], root)
	}
	product := g.factors.Solve(side, v)
	for x, root := range g.roots {
		product.Values[x] = after(product.Values[x], root)
	}
	return product
}

// longestTime returns the greatest mean time until the chain stops, or on the left its time reversal, and the
// relative error of a solution. By Schur's test the greater of the two times bounds the norm.
func (g *green) longestTime(side mmatrix.Side) (longest extended.Float, solveError float64) {
	product := g.times(side, slices.Clone(g.roots))
	for x, entry := range product.Values {
		longest = longest.Max(entry.Div(g.roots[x]))
	}
	return longest, product.Error
}
