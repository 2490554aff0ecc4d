package spectrum

import (
	"context"
	"math"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// maxExactStates is refused before any work; the prediction would refuse it too.
	maxExactStates = 2000
	// maxExactCost is the longest predicted time that exact work may take.
	maxExactCost = 5 * time.Minute
)

// laplacian is I − P = unit·diag(scales)⁻¹·rows, in integers. Exact work is done on
// the eigenvalues μ = (1 − λ)/unit of diag(scales)⁻¹·rows. The real ones are never
// negative, and holding does not change them.
type laplacian struct {
	rows   modular.Matrix
	scales []*big.Int
	unit   *big.Rat
}

func newLaplacian(m *enumerate.Matrix) laplacian {
	rates := modular.NewRates(m.Offsets, m.Targets, m.Moves.Values, m.Moves.Code)
	l := laplacian{unit: rates.Unit}
	l.rows, l.scales = rates.Laplacian(nil)
	return l
}

// lambda returns the eigenvalue of P that μ stands for.
func (l laplacian) lambda(mu *big.Rat) *big.Rat {
	r := new(big.Rat).Mul(mu, l.unit)
	return r.Sub(big.NewRat(1, 1), r)
}

// mu is the inverse of lambda.
func (l laplacian) mu(lambda *big.Rat) *big.Rat {
	r := new(big.Rat).Sub(big.NewRat(1, 1), lambda)
	return r.Quo(r, l.unit)
}

// inLambda applies lambda to the roots of p.
func (l laplacian) inLambda(p poly.Poly) poly.Poly {
	return p.Scale(new(big.Rat).Neg(l.unit)).Shift(big.NewRat(1, 1))
}

// charPoly returns the primitive polynomial whose roots are the μ, unless the given
// model of the whole job's cost is over the limit.
func charPoly(ctx context.Context, m *enumerate.Matrix, cost func(n, bits float64) float64, limit time.Duration) (laplacian, poly.Poly, error) {
	n := float64(m.Len())
	if n > maxExactStates || cost(n, n) > float64(limit) {
		return laplacian{}, nil, tooLargeForExact(m)
	}
	l := newLaplacian(m)
	// The unit plays no part until the end, and then only in about n² operations.
	last := n * n * n * math.Pow(float64(l.unit.Denom().BitLen())/64, 2)
	if cost(n, modular.CharPolyBits(l.rows, l.scales))+last > float64(limit) {
		return l, nil, tooLargeForExact(m)
	}
	p, err := modular.CharPoly(ctx, l.rows, l.scales)
	if err != nil {
		return l, nil, err
	}
	return l, poly.Poly(p).Primitive(), nil
}

func tooLargeForExact(m *enumerate.Matrix) error {
	return work.Limitf("exact eigenvalues of these %d states are out of reach: the limit is about 1,000 states, and fewer if the probabilities have many digits", m.Len())
}

// charPolyCost models the nanoseconds for coefficients of so many bits.
func charPolyCost(n, bits float64) float64 {
	primes := bits/modular.Bits + 1
	return primes * (10_000 + n*(500+n*(50+0.45*n)) + 8*n*primes)
}

// exactCost adds the isolation and refinement of n roots of one polynomial.
func exactCost(n, bits float64) float64 {
	words := bits/64 + n/4
	return charPolyCost(n, bits) + n*(25_000+n*(1500+40*words+n*(10+0.6*words)))
}

// ExactCost predicts how long [Exact] would take on one core, to within a small
// factor; symmetry makes it quicker. The prediction depends on the matrix alone
// and reads only a few of its rows.
func ExactCost(m *enumerate.Matrix) time.Duration {
	const samples = 8
	if m.Len() > maxExactStates {
		return math.MaxInt64
	}
	size := 0
	for k := range samples {
		x, common := (2*k+1)*m.Len()/(2*samples), big.NewInt(2)
		for e := m.Offsets[x]; e < m.Offsets[x+1] && common.BitLen() < 1<<16; e++ {
			fraction.LCM(common, m.Moves.At(e).Denom())
		}
		size += common.BitLen()
	}
	n := float64(m.Len())
	return time.Duration(min(exactCost(n, n*float64(size)/samples), 1<<62))
}
