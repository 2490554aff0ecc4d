package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// maxExactStates is the most states for the general method, however its symmetries split them.
	maxExactStates = MaxDenseStates
	// maxExactCost is the longest predicted time that exact work may take.
	maxExactCost = 5 * time.Minute
)

// A scale relates the eigenvalues λ of P to those on which exact work is done, μ = (1 − λ)/unit. The real
// ones are never negative, and holding does not change them.
type scale struct{ unit *big.Rat }

// lambda returns the eigenvalue of P that μ stands for.
func (s scale) lambda(mu *big.Rat) *big.Rat {
	r := new(big.Rat).Mul(mu, s.unit)
	return r.Sub(big.NewRat(1, 1), r)
}

// mu is the inverse of lambda.
func (s scale) mu(lambda *big.Rat) *big.Rat {
	r := new(big.Rat).Sub(big.NewRat(1, 1), lambda)
	return r.Quo(r, s.unit)
}

// inLambda returns the polynomial whose roots are the eigenvalues of P that the roots of p stand for. It
// shifts before it scales, while the coefficients are short.
func (s scale) inLambda(p poly.Poly) poly.Poly {
	minusUnit := new(big.Rat).Neg(s.unit)
	return p.Shift(new(big.Rat).Inv(minusUnit)).Scale(minusUnit)
}

// A scaledPoly is the characteristic polynomial in μ.
type scaledPoly struct {
	poly.Product
	scale
}

// laplacian is I − P = unit·diag(scales)⁻¹·rows, in integers.
type laplacian struct {
	rows   modular.Matrix
	scales []*big.Int
	scale
}

// newLaplacian returns I − P in integers.
func newLaplacian(m *enumerate.Matrix) laplacian {
	rates := modular.NewRates(m.Offsets, m.Targets, m.Moves.Dictionary(), m.Moves.Code)
	l := laplacian{scale: scale{rates.Unit}}
	l.rows, l.scales = rates.Laplacian(nil)
	return l
}

// charPoly returns the characteristic polynomial, unless the predicted cost of the whole job is over the budget.
func charPoly(ctx context.Context, m *enumerate.Matrix, cost costModel, budget work.Budget) (scaledPoly, error) {
	p, err := scaledPoly{}, work.ErrBudget
	if m.Len() >= splitStates {
		p, err = charPolyByOrbits(ctx, m, min(budget, predict(m, charPolyCost)))
	}
	if errors.Is(err, work.ErrLimit) {
		p, err = charPolyByBlocks(ctx, m, cost, budget)
	}
	if errors.Is(err, work.ErrLimit) {
		return p, tooLargeForExact(m)
	}
	return p, err
}

func tooLargeForExact(m *enumerate.Matrix) error {
	return work.Limitf("exact eigenvalues of these %d states are out of reach: the limit is about 4,000 states, "+
		"more if symmetry leaves few distinct eigenvalues, and fewer if the probabilities have many digits", m.Len())
}

// charPolyByBlocks is the general method: Lanczos's process modulo primes, on each block of a [splitting].
func charPolyByBlocks(
	ctx context.Context, m *enumerate.Matrix, cost costModel, budget work.Budget,
) (scaledPoly, error) {
	// The matrix in integers takes about 100 bytes an entry.
	if m.Len() > maxExactStates || len(m.Targets) > 2*maxLumpedEntries {
		return scaledPoly{}, work.ErrBudget
	}
	s := splittingOf(ctx, m)
	blocks := float64(int(1) << len(s.involutions))
	if blocks*cost(sampleSize(m).share(1/blocks)) > 4*float64(budget) {
		return scaledPoly{}, work.ErrBudget // before the matrix is made, as that may take long itself
	}
	l := newLaplacian(m)
	centre := l.centre()
	var pencils []modular.Pencil
	left := float64(budget)
	for chi := range 1 << len(s.involutions) {
		p := l.block(m, s, chi)
		n := float64(len(p.A))
		// The unit plays no part until the end, and then only in about n² operations.
		left -= n * n * n * math.Pow(float64(l.unit.Denom().BitLen())/64, 2) / 4
		left -= cost(exactSize{n, float64(p.A.Entries()), modular.CharPolyBits(p.A, p.D), m.Reversible})
		if left < 0 {
			return scaledPoly{}, work.ErrBudget
		}
		pencils = append(pencils, p)
	}
	whole := scaledPoly{scale: l.scale}
	for _, p := range pencils {
		coefficients, err := p.CharPoly(ctx, left*float64(len(p.A))/float64(m.Len()))
		if err != nil {
			return scaledPoly{}, err
		}
		whole.Product = append(whole.Product, poly.Power{Base: poly.Poly(coefficients).Shift(centre), Exponent: 1})
	}
	return whole, nil
}

// centre subtracts from every μ the integer nearest their mean, and returns it. That often shortens the
// coefficients of the polynomial by a third; if it would lengthen them, it subtracts 0.
func (l laplacian) centre() *big.Rat {
	var mean, term big.Int
	for x, row := range l.rows {
		term.Lsh(row.Values[len(row.Values)-1], 8)
		mean.Add(&mean, term.Quo(&term, l.scales[x]))
	}
	mean.Quo(&mean, big.NewInt(int64(len(l.rows)))).Add(&mean, big.NewInt(1<<7)).Rsh(&mean, 8)
	before := modular.CharPolyBits(l.rows, l.scales)
	l.subtract(&mean)
	if modular.CharPolyBits(l.rows, l.scales) > before {
		l.subtract(mean.Neg(&mean))
		return new(big.Rat)
	}
	return new(big.Rat).SetInt(&mean)
}

// subtract takes c from every eigenvalue of the matrix.
func (l laplacian) subtract(c *big.Int) {
	var term big.Int
	for x, row := range l.rows {
		diagonal := row.Values[len(row.Values)-1]
		diagonal.Sub(diagonal, term.Mul(c, l.scales[x]))
	}
}

// block returns the matrix on the functions with f(gx) = χ(g)·f(x), by their values at the representatives.
func (l laplacian) block(m *enumerate.Matrix, s *splitting, chi int) (p modular.Pencil) {
	index := slices.Repeat([]int{-1}, len(s.orbits)) // of each orbit, unless those functions vanish on it
	var kept []orbit
	for i, o := range s.orbits {
		if o.characters>>chi&1 != 0 {
			index[i] = len(kept)
			kept = append(kept, o)
		}
	}
	entries := make([]*big.Int, len(kept)) // of the present row, by column
	for _, o := range kept {
		var row modular.Row
		whole := l.rows[o.representative]
		for k, y := range whole.Columns {
			j := index[s.orbitOf[y]]
			if j < 0 {
				continue
			}
			if entries[j] == nil {
				entries[j] = new(big.Int)
				row.Append(j, entries[j])
			}
			if character(chi, s.element[y]) > 0 {
				entries[j].Add(entries[j], whole.Values[k])
			} else {
				entries[j].Sub(entries[j], whole.Values[k])
			}
		}
		for _, j := range row.Columns {
			entries[j] = nil
		}
		p.A = append(p.A, row)
		p.D = append(p.D, l.scales[o.representative])
		if m.Reversible {
			p.Weights = append(p.Weights, new(big.Rat).Mul(m.Pi.At(o.representative), big.NewRat(int64(o.size), 1)))
		}
	}
	return p
}

// An exactSize is what the cost of exact work on a matrix depends on.
type exactSize struct {
	n, entries float64
	bits       float64 // of the coefficients of the characteristic polynomial
	reversible bool
}

// share returns the size of a block with a share of the rows.
func (s exactSize) share(share float64) exactSize {
	return exactSize{s.n * share, s.entries * share, s.bits * share, s.reversible}
}

// A costModel predicts the nanoseconds of exact work.
type costModel func(exactSize) float64

// charPolyCost is the [costModel] of the polynomial alone.
func charPolyCost(s exactSize) float64 {
	primes := s.bits/modular.Bits + 1
	step := s.entries + 12*s.n
	if !s.reversible {
		step *= 2
	}
	return primes * (10_000 + s.n*(500+step+8*primes) + 20*s.entries)
}

// isolationCost is the [costModel] of isolating and refining n roots by Descartes' rule.
func isolationCost(s exactSize) float64 {
	words := s.bits/64 + s.n/4
	return s.n * (25_000 + s.n*(1500+40*words+s.n*(10+0.6*words)))
}

// exactCost is the [costModel] of the polynomial and its roots. Floating point places the roots of a
// reversible chain, unless long fractions make some nearly equal. That can fail for any chain, so up to a
// second of isolation is always allowed for.
func exactCost(s exactSize) float64 {
	const longRow = 24 // bits
	roots := isolationCost(s)
	if s.reversible && s.bits < longRow*s.n {
		words := (s.bits + 3*s.n) / 64
		roots = min(roots, float64(time.Second)+s.n*s.n*(300+10*words))
	}
	return charPolyCost(s) + roots
}

// sampleSize estimates the size of the whole matrix from a few of its rows.
func sampleSize(m *enumerate.Matrix) exactSize {
	const samples = 8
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
	return exactSize{n, n + float64(len(m.Targets)), n * float64(sampledBits) / samples, m.Reversible}
}

func predict(m *enumerate.Matrix, cost costModel) time.Duration {
	return time.Duration(min(cost(sampleSize(m)), 1<<62))
}

// ExactCost predicts how long [Exact] or [Ends.Exact] would take on one core, to within a small
// factor; symmetry makes it quicker. The prediction depends on the matrix alone
// and reads only a few of its rows.
func ExactCost(m *enumerate.Matrix) time.Duration { return predict(m, exactCost) }
