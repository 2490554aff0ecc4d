package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// SingularGap returns the second smallest singular value of I − P in L²(π), which is Chatterjee's spectral gap
// of a chain that need not be reversible. For a reversible chain it is 1 − λ₂. It is 0 if there are several
// closed classes, and otherwise null if some state is transient, since π is then not positive.
//
// With A = D^½ (I − P) D^−½, it runs Lanczos's method on AᵀA. That squares a small gap and loses its digits, so
// it then turns to the inverse, if elimination is affordable.
func SingularGap(ctx context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
	return singularGap(ctx, m, quantity.Numerical)
}

// CertifySingularGap is [SingularGap] with a proved enclosure, for at most [MaxDenseStates] states. It is the
// square of the gap that is enclosed to about 1e-14 times the number of states, so a tiny gap loses its digits.
func CertifySingularGap(ctx context.Context, m *enumerate.Matrix) (quantity.Quantity, error) {
	if err := CanCertify(m); err != nil {
		return quantity.Quantity{}, err
	}
	return singularGap(ctx, m, quantity.Certified)
}

func singularGap(ctx context.Context, m *enumerate.Matrix, status quantity.Status) (quantity.Quantity, error) {
	switch {
	case m.Len() == 1:
		return quantity.Null(whyOneState), nil
	case m.ClosedClasses() > 1:
		return quantity.Int(0), nil
	case !m.Irreducible():
		return quantity.Null("some states are transient, so there is no singular gap"), nil
	}
	law, err := m.StationaryLaw(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	states := m.Members()[0]
	roots := sqrtLaw(&law.Fractions, states)
	b, entries := restricted(m, states)
	b.Values = b.scaled(entries, roots)
	b.unit = unitVector(roots)

	var gap quantity.Quantity
	if status == quantity.Certified {
		gap, err = newGramOperator(b).certifiedGap(ctx)
	} else {
		gap, err = singularGapOf(ctx, m, b, roots, law.Error)
	}
	if err != nil {
		return quantity.Quantity{}, err
	}
	// To use an approximate law is a similarity whose condition number is within this factor of 1.
	slack := 2*law.Error + 8*epsilon
	return gap.Mul(quantity.Around(status, 1, 1-slack, 1+slack)), nil
}

// singularGapOf is [SingularGap] given B = D^½ P D^−½, and √π with the relative error of π.
func singularGapOf(
	ctx context.Context, m *enumerate.Matrix, b *classMatrix, roots []extended.Float, lawError float64,
) (quantity.Quantity, error) {
	const leastDirectGap = 0.02 // whose square still has nine digits
	direct := newGramOperator(b)
	r := newRitz(top, func(float64) float64 { return finestTolerance })
	l, err := newLanczos(ctx, direct, b.known())
	if err == nil {
		err = l.run(ctx, quickSteps/2, r)
	}
	if err != nil {
		return quantity.Quantity{}, err
	}
	if direct.gap(r).Float64() < leastDirectGap {
		byInverse, err := singularGapByInverse(ctx, m, roots, b.unit, lawError)
		if err != nil && !errors.Is(err, work.ErrBudget) && !errors.Is(err, work.ErrLimit) {
			return quantity.Quantity{}, err
		}
		if err == nil && width(byInverse).Cmp(width(direct.gap(r))) < 0 {
			return byInverse, nil
		}
	}
	_, _, cost := direct.shape()
	err = l.run(ctx, stepBudget/cost, r)
	return direct.gap(r), err
}

// A gramOperator is the [operator] I − AᵀA/2, where A = I − B.
type gramOperator struct {
	b, transposed  *classMatrix
	image, product []float64
	longest        int // the most entries in a row or column
}

func newGramOperator(b *classMatrix) *gramOperator {
	n := b.order()
	g := &gramOperator{b: b, transposed: b.transposed(), image: make([]float64, n), product: make([]float64, n)}
	for x := range n {
		g.longest = max(g.longest, b.Offsets[x+1]-b.Offsets[x], g.transposed.Offsets[x+1]-g.transposed.Offsets[x])
	}
	return g
}

func (g *gramOperator) shape() (n, block, cost int) {
	return g.b.order(), g.b.order(), 3 * int(g.b.cost())
}

func (g *gramOperator) roundingError() float64 { return epsilon * (16 + float64(g.longest)/2) }

func (g *gramOperator) apply(w, v []float64, _, _ int, a, b float64) {
	g.b.times(g.product, v)
	floats.SubTo(g.image, v, g.product)
	g.transposed.times(g.product, g.image)
	for x := range w {
		w[x] = a*(v[x]-(g.image[x]-g.product[x])/2) + b*w[x]
	}
}

// gap returns the singular value that corresponds to the operator's largest eigenvalue.
func (g *gramOperator) gap(r *ritz) quantity.Quantity {
	return singularValue(quantity.Numerical, estimate{r.value, r.lo, r.hi})
}

// certifiedGap encloses the operator's largest eigenvalue orthogonally to u = √π, as that of I − AᵀA/2 − 2uuᵀ.
// The first two terms are (I + B + Bᵀ − BᵀB)/2, so the moduli of the entries have norm about 4 at most.
func (g *gramOperator) certifiedGap(ctx context.Context) (quantity.Quantity, error) {
	r := newRitz(top, func(float64) float64 { return finestTolerance })
	l, err := newLanczos(ctx, g, g.b.known())
	if err == nil {
		err = l.run(ctx, stepLimit(g), r)
	}
	if err != nil {
		return quantity.Quantity{}, err
	}
	vectors, err := ritzVectors(ctx, r)
	if err != nil {
		return quantity.Quantity{}, err
	}
	n := g.b.order()
	dense := kernel.NewDense(n, n, nil)
	column := make([]float64, n)
	for x := range n {
		column[x] = 1
		copy(dense.Row(x), g.b.unit)
		g.apply(dense.Row(x), column, 0, n, 1, -2*g.b.unit[x])
		column[x] = 0
	}
	lo, hi, err := encloseLargest(ctx, dense, vectors[0], r.hi)
	slack := 4 * epsilon * float64(n+g.longest+32) // of the length of u, and of the entries
	return singularValue(quantity.Certified, estimate{r.value, lo - slack, hi + slack}), err
}

// singularValue returns the singular value of A that gives an eigenvalue of a [gramOperator].
func singularValue(status quantity.Status, r estimate) quantity.Quantity {
	singular := func(theta float64) float64 { return math.Sqrt(2 * min(2, max(0, 1-theta))) }
	lo, hi := singular(r.hi)*(1-2*epsilon), singular(r.lo)*(1+2*epsilon)
	if lo == 0 { // the value would be noise
		return quantity.Between(status, new(big.Rat), new(big.Rat).SetFloat64(hi))
	}
	return quantity.Around(status, singular(r.value), lo, hi)
}

// An inverseGram is the [operator] A⁺A⁺ᵀ/scale², where A⁺ is the pseudoinverse of A.
type inverseGram struct {
	*green
	unit     []float64 // √π
	scale    extended.Float
	rounding float64
}

// singularGapByInverse runs Lanczos's method on an [inverseGram].
func singularGapByInverse(
	ctx context.Context, m *enumerate.Matrix, roots []extended.Float, unit []float64, lawError float64,
) (quantity.Quantity, error) {
	n := m.Len()
	green, err := newGreen(ctx, m, roots, unit, stepBudget)
	if err != nil {
		return quantity.Quantity{}, err
	}
	forwards, _ := green.longestTime(mmatrix.Right)
	backwards, _ := green.longestTime(mmatrix.Left)
	g := &inverseGram{green: green, unit: unit, scale: forwards.Max(backwards)}
	// The projections may leave far less than that bound, and Lanczos's method has an absolute error. So a rough
	// run sets the scale for a fine one. What the projections cancel counts against the rounding.
	rough, err := g.largest(ctx, 1e-2)
	if err != nil {
		return quantity.Quantity{}, err
	}
	shrink := math.Sqrt(min(1, 2*rough.hi))
	g.scale = g.scale.Mul(extended.From(shrink))
	g.rounding = 2 * (epsilon*(16+math.Sqrt(float64(n))) + lawError) / shrink
	fine, err := g.largest(ctx, finestTolerance)
	if err != nil {
		return quantity.Quantity{}, err
	}
	if fine.lo <= 0 {
		return quantity.Quantity{}, work.ErrLimit
	}
	norm := quantity.Around(quantity.Numerical, math.Sqrt(fine.value), math.Sqrt(fine.lo), math.Sqrt(fine.hi))
	return norm.Mul(quantity.Rat(g.scale.Rat())).Inv(), nil
}

// largest finds the largest eigenvalue, to a relative tolerance.
func (g *inverseGram) largest(ctx context.Context, tolerance float64) (*ritz, error) {
	r := newRitz(top, func(value float64) float64 { return max(finestTolerance/10, tolerance*value) })
	l, err := newLanczos(ctx, g, [][]float64{g.unit})
	if err != nil {
		return nil, err
	}
	return r, l.run(ctx, quickSteps, r)
}

func (g *inverseGram) shape() (n, block, cost int) {
	return len(g.unit), len(g.unit), 2 * int(g.factors.SolveCost())
}

func (g *inverseGram) roundingError() float64 { return g.rounding }

// apply implements [operator]. The first projection is left out, since v is orthogonal to √π.
func (g *inverseGram) apply(w, v []float64, _, _ int, a, b float64) {
	image := slices.Clone(v)
	for _, side := range [...]mmatrix.Side{mmatrix.Left, mmatrix.Right} {
		for x, entry := range g.times(side, widened(image)).Values {
			image[x] = entry.Div(g.scale).Float64()
		}
		projectOut(image, [][]float64{g.unit})
	}
	floats.Scale(b, w)
	floats.AddScaled(w, a, image)
}
