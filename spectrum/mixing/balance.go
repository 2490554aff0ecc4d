package mixing

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
)

// Each squaring doubles the error in the 1-norm, so float64 alone could not fix a
// time beyond some millions. For a reversible chain the powers are therefore kept
// balanced, and then their errors only add up.
//
// Only one triangle of a square is computed. It defines a matrix R that is exactly
// in detailed balance with π and whose rows sum to exactly 1; what is stored is R
// to within the power's drift. Let A be the exact square of the R before, or at the
// base the true power, and take norms and quadratic forms with the weights π. A is
// a square, so its eigenvalues lie in [0,1].
//
// Sums of terms that are not negative have small relative errors. The form of I−A
// is the sum over pairs x ≠ y of π(x)A(x,y)(f(x)−f(y))²/2, so relative errors of η
// off the diagonal give |R−A| ≤ η(I−A) as forms. An error δ on the diagonal before
// adds 2δ times the form of the power before, which is no larger. Now
//
//	Aᵐ − Rᵐ = Σ Aʲ(A−R)Rᵐ⁻¹⁻ʲ,  and  λʲ√(1−λ) ≤ 1/√(2j+1) on [0,1],
//
// so ‖Aᵐ − Rᵐ‖ ≤ η·Σ 1/√((2j+1)(2m−2j−1)) ≤ η·π/2 to first order, whatever m is.
// That is all that this power's rounding ever adds to the powers above. A law v that
// such a power takes on is out by that, times √(Σ v(y)²/π(y)), in the 1-norm.

const (
	roundoff = 0x1p-53
	// baseAccuracy bounds, as a power of 1/2, the errors at the base that are not
	// relative: the tails of its series, and underflow. These do double.
	baseAccuracy = 120
)

// A balance is what is known of a balanced power.
type balance struct {
	drift    float64 // from what is stored to R, in the 1-norm of a row
	operator float64 // from R to the true power, in the norm with the weights π
	absolute float64 // more of the same, from the base
}

// balancedBase returns the first power, by a series of powers.
func (p *propagator) balancedBase(ctx context.Context) (*laws, *balance, error) {
	s := p.baseSeries(p.base)
	top, err := p.sumSeries(ctx, p.pointMasses(ints.UpTo[int](p.n)), powerOfTwo(p.base), s, nil)
	if err != nil || top.unusable() {
		return top, nil, err
	}
	η := 1.01 * roundoff * float64(p.inDegree+3) * (2*s.degree - s.first + 2)
	drift := p.rebalance(top.mass[0])
	b := &balance{drift: drift, operator: 1.6 * η, absolute: math.Ldexp(8, -baseAccuracy)}
	for x := range top.errs {
		top.errs[x] = big.NewFloat(2*η + b.drift + b.absolute)
	}
	b.guardSecondOrder(top, η)
	return top, b, nil
}

// balancedSquare returns the square of a power, whose laws are top, in out's storage.
func (p *propagator) balancedSquare(ctx context.Context, out vector, top *laws, power *densePower) (
	*laws, *balance, error,
) {
	n := p.n
	height := min(768, 96*(1+p.n/1000))
	square := kernel.NewDense(n, n, out[0])
	for i := 0; i < n; i += height {
		rows := min(height, n-i)
		left := power.Block(i, 0, rows, n)
		right := power.Block(0, i, n, n-i)
		if err := p.level.Multiply(ctx, square.Block(i, i, rows, n-i), 1, left, right); err != nil {
			return nil, nil, err
		}
	}
	η := 1.01 * (roundoff*float64(kernel.Roundings(n)+10) + 2*power.drift)
	drift := p.rebalance(out[0])
	b := &balance{drift: drift, operator: power.operator + 1.6*η, absolute: 2 * power.absolute}
	next := &laws{cols: n, mass: out, errs: p.errorsAfter(top, power, big.NewFloat(2*η+3*power.drift+b.drift))}
	b.guardSecondOrder(next, η)
	return next, b, nil
}

// guardSecondOrder makes the laws unusable unless terms of second order are negligible.
func (b *balance) guardSecondOrder(v *laws, η float64) {
	if η+b.drift+b.absolute > 0x1p-12 {
		v.errs[0] = big.NewFloat(1)
	}
}

// rebalance fills in the entries of a transposed power from its upper triangle, and returns
// its drift. No entry is left negative.
func (p *propagator) rebalance(entries []float64) float64 {
	const tile = 32
	n := p.n
	pi := make([]float64, p.n)
	for x := range pi {
		pi[x] = p.m.Pi.Float(x)
	}
	for left := 0; left < n; left += tile {
		for y := range min(left+tile, n) {
			scale := 1 / pi[y]
			for x := max(left, y+1); x < min(left+tile, n); x++ {
				entries[x*n+y] = entries[y*n+x] * (pi[x] * scale)
			}
		}
	}
	// Kahan's summation keeps the diagonal's error from growing with n.
	sums := make([]float64, n)
	compensations := make([]float64, n)
	for y := range n {
		entries[y*n+y] = 0
		for x, f := range entries[y*n:][:n] {
			f -= compensations[x]
			sum := sums[x] + f
			sums[x], compensations[x] = sum, (sum-sums[x])-f
		}
	}
	excess := 0.0
	for x, sum := range sums {
		entries[x*n+x] = max(0, 1-sum)
		excess = max(excess, sum-1)
	}
	return excess + 16*roundoff
}
