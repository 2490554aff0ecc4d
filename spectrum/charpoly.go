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

// newLaplacian returns I − P in integers.
func newLaplacian(m *enumerate.Matrix) laplacian {
	rates := modular.NewRates(m.Offsets, m.Targets, m.Moves.Dictionary(), m.Moves.Code)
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

// inLambda returns the polynomial whose roots are the eigenvalues of P that the roots of p stand for.
func (l laplacian) inLambda(p poly.Poly) poly.Poly {
	return p.Scale(new(big.Rat).Neg(l.unit)).Shift(big.NewRat(1, 1))
}

// A costModel predicts the nanoseconds of exact work on n states, where the characteristic polynomial has
// coefficients of so many bits.
type costModel func(n, bits float64) float64

// charPoly returns the primitive polynomial whose roots are the μ, unless the predicted
// cost of the whole job is over the limit.
func charPoly(
	ctx context.Context, m *enumerate.Matrix, cost costModel, limit time.Duration,
) (laplacian, poly.Poly, error) {
	n := float64(m.Len())
	if n > maxExactStates || cost(n, n) > float64(limit) {
		return laplacian{}, nil, tooLargeForExact(m)
	}
	l := newLaplacian(m)
	// The unit plays no part until the end, and then only in about n² operations.
	unitCost := n * n * n * math.Pow(float64(l.unit.Denom().BitLen())/64, 2)
	if cost(n, modular.CharPolyBits(l.rows, l.scales))+unitCost > float64(limit) {
		return l, nil, tooLargeForExact(m)
	}
	p, err := modular.CharPoly(ctx, l.rows, l.scales)
	if err != nil {
		return l, nil, err
	}
	return l, poly.Poly(p).Primitive(), nil
}

func tooLargeForExact(m *enumerate.Matrix) error {
	return work.Limitf("exact eigenvalues of these %d states are out of reach: "+
		"the limit is about 1,000 states, and fewer if the probabilities have many digits", m.Len())
}

// charPolyCost is the [costModel] of the polynomial alone.
func charPolyCost(n, bits float64) float64 {
	primes := bits/modular.Bits + 1
	return primes * (10_000 + n*(500+n*(50+0.45*n)) + 8*n*primes)
}

// exactCost is the [costModel] of the polynomial and of isolating and refining its n roots.
func exactCost(n, bits float64) float64 {
	words := bits/64 + n/4
	return charPolyCost(n, bits) + n*(25_000+n*(1500+40*words+n*(10+0.6*words)))
}

// ExactCost predicts how long [Exact] or [Ends.Exact] would take on one core, to within a small
// factor; symmetry makes it quicker. The prediction depends on the matrix alone
// and reads only a few of its rows.
func ExactCost(m *enumerate.Matrix) time.Duration {
	const samples = 8
	if m.Len() > maxExactStates {
		return math.MaxInt64
	}
	sampledBits := 0 // of the rows' common denominators
	for k := range samples {
		x := (2*k + 1) * m.Len() / (2 * samples)
		common := big.NewInt(2)
		for e := m.Offsets[x]; e < m.Offsets[x+1] && common.BitLen() < 1<<16; e++ {
			fraction.LCM(common, m.Moves.At(e).Denom())
		}
		sampledBits += common.BitLen()
	}
	n := float64(m.Len())
	return time.Duration(min(exactCost(n, n*float64(sampledBits)/samples), 1<<62))
}
