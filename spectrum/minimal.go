package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/poly"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The limits of [charPolyByOrbits].
const (
	maxDistinct      = 1000      // eigenvalues
	maxLumpedEntries = 4_000_000 // in all the lumped matrices
	maxRateBits      = 1 << 12   // of the common denominator of the rates
)

// charPolyByOrbits is the fast method, for a chain with few orbits or few distinct eigenvalues. It
// returns [work.ErrBudget] if the chain is not such, having used a fraction of the budget.
//
// A symmetry permutes the columns of every polynomial in P. So the least q with q(P)·e = 0, for the
// indicator e of one state in each orbit, is the minimal polynomial, whose roots are the eigenvalues.
// Symmetries also keep the diagonal, so the same vectors give the trace of each power of P, and those
// give the multiplicities. Each e is multiplied by a lumped matrix, which as a rule is far smaller than P.
func charPolyByOrbits(ctx context.Context, m *enumerate.Matrix, budget work.Budget) (scaledPoly, error) {
	// Checking the symmetries and lumping once take about this long.
	if 30*float64(len(m.Targets)+m.Len()) > float64(budget) {
		return scaledPoly{}, work.ErrBudget
	}
	rates, unit := integerRates(m)
	if rates == nil || eccentricity(m) >= maxDistinct {
		return scaledPoly{}, work.ErrBudget
	}
	group := m.Symmetries(ctx)
	sizeOf := make([]int, m.Len())
	for _, leader := range group.Orbit {
		sizeOf[leader]++
	}
	var krylov modular.Krylov // the lumped matrices, as the diagonal blocks of one
	var sizes []int
	lumper := newLumper(m, rates, float64(budget)/4/float64(len(group.Leaders)))
	entries := 0
	for i, leader := range group.Leaders {
		block, err := lumper.lump(ctx, int(leader), len(krylov.A))
		if err != nil {
			return scaledPoly{}, err
		}
		krylov.Places = append(krylov.Places, len(krylov.A))
		krylov.A = append(krylov.A, block...)
		sizes = append(sizes, sizeOf[leader])
		entries += block.Entries()
		expected := float64(entries) * float64(len(group.Leaders)) / float64(i+1)
		if expected > min(maxLumpedEntries, float64(budget)/1000) {
			return scaledPoly{}, work.ErrBudget
		}
	}
	degree := affordableDegree(entries, krylov.A.Norm().BitLen(), budget)
	minimal, err := krylov.MinimalPolynomial(ctx, degree)
	if err != nil {
		return scaledPoly{}, err
	}
	traces := func(f modular.Field, count int) []uint64 { return krylov.Moments(f, sizes, count) }
	product, err := poly.FromPowerSums(ctx, minimal, m.Len(), traces)
	return scaledPoly{product, scale{unit}}, err
}

// eccentricity returns the most steps that the first state needs to reach another. Each power of P up to that one
// has an entry that the lower powers lack, so the minimal polynomial has a higher degree.
func eccentricity(m *enumerate.Matrix) int {
	return int(slices.Max(graphs.Steps(m.Len(), 0, func(x int32) []int32 {
		_, targets := m.Row(int(x))
		return targets
	})))
}

// affordableDegree returns the highest degree of a minimal polynomial that the budget allows for, given the
// entries of the lumped matrices and the bits of their norm. Finding that it is higher costs a twentieth at most.
func affordableDegree(entries, bits int, budget work.Budget) int {
	for degree := maxDistinct; ; degree = degree * 7 / 8 {
		k := float64(degree)
		primes := k*float64(bits+1)/modular.Bits + 1
		perPrime := float64(entries) * (4*k + 30)
		lifting := k * k * (8*math.Pow(primes, 1.7) + 300)
		if degree == 0 || perPrime*max(primes, 20)+lifting <= float64(budget) {
			return degree
		}
	}
}

// integerRates returns, by code, the probabilities of the transitions as multiples of a unit. They are
// nil if they would be too long.
func integerRates(m *enumerate.Matrix) (rates []*big.Int, unit *big.Rat) {
	if len(m.Targets) == 0 || len(m.Moves.Floats) > modular.MaxTerms {
		return nil, nil
	}
	values := m.Moves.Dictionary()
	divisor, common := new(big.Int), big.NewInt(1)
	for _, v := range values {
		divisor.GCD(nil, nil, divisor, v.Num())
		fraction.LCM(common, v.Denom())
		if common.BitLen() > maxRateBits {
			return nil, nil
		}
	}
	unit = new(big.Rat).SetFrac(divisor, common)
	for _, v := range values {
		rates = append(rates, new(big.Rat).Quo(v, unit).Num())
	}
	return rates, unit
}

// charPolyBeforeCholesky is [charPolyByOrbits] where that is quicker than a dense factorisation; ok reports
// whether it was.
func charPolyBeforeCholesky(
	ctx context.Context, m *enumerate.Matrix, budget work.Budget,
) (p scaledPoly, ok bool, err error) {
	const minStates = 1000
	if m.Len() < minStates {
		return p, false, nil
	}
	n := float64(m.Len())
	p, err = charPolyByOrbits(ctx, m, work.Budget(min(float64(budget), n*n*n/20)))
	if errors.Is(err, work.ErrLimit) {
		return p, false, nil
	}
	return p, err == nil, err
}
