package spectrum

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// maxInertiaStates is the most states on which an eigenvalue is compared with a
	// fraction, where the structure of the chain does not settle it.
	maxInertiaStates = 5000
	// kernelBudget caps the multiplications of words spent on one exact eigenvector.
	kernelBudget = 1e11
)

// CompareSecond returns the sign of λ₂ − r, with a proof: 0 means that they are
// equal. The chain must be reversible, with more than one state. An error that
// matches work.ErrLimit means that the matrix is too large to decide it.
//
// An r that is equal needs an eigenspace in integers, and one that is very close the characteristic
// polynomial. Unless it is 0, the budget bounds the counted work for each, which no machine changes.
func CompareSecond(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error) {
	return compareEnd(ctx, m, top, r, budget)
}

// CompareSmallest is [CompareSecond] for λ_min.
func CompareSmallest(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget time.Duration) (int, error) {
	return compareEnd(ctx, m, bottom, r, budget)
}

// compareEnd returns the sign of one end of the spectrum less r, by the cheapest method that proves it.
func compareEnd(ctx context.Context, m *enumerate.Matrix, s side, r *big.Rat, budget time.Duration) (int, error) {
	switch {
	case m.Len() == 1:
		return 0, errors.New(whyOneState)
	case !m.Reversible:
		return 0, errors.New(WhyIrreversible)
	}
	if sign, ok := compareByStructure(m, s, r); ok {
		return sign, nil
	}
	if s == bottom {
		if sign, ok := compareByColumnDiscs(m, r); ok {
			return sign, nil
		}
	}
	budget = cmp.Or(budget, maxExactCost)
	if p, ok, err := charPolyBeforeCholesky(ctx, m, budget); ok || err != nil {
		return p.compare(s, r), err
	}
	if m.Len() > maxInertiaStates {
		return 0, work.Limitf("an eigenvalue is compared exactly on at most %d states, unless symmetry leaves "+
			"few distinct eigenvalues, and the chain has %d", maxInertiaStates, m.Len())
	}
	if sign, ok, err := compareByCholesky(ctx, m, s, r, budget); ok || err != nil {
		return sign, err
	}
	return compareByPolynomial(ctx, m, s, r, budget)
}

// compareByStructure settles what needs no linear algebra, and in particular every
// r outside (−1, 1); ok reports whether it did. No eigenvalue is below 2·min P(x,x) − 1 (Gershgorin).
// That is an eigenvalue if a class is bipartite and all its states hold with that least probability,
// and only then.
func compareByStructure(m *enumerate.Matrix, s side, r *big.Rat) (sign int, ok bool) {
	one := big.NewRat(1, 1)
	floor := gershgorinGap(m)
	floor.Sub(floor, one)
	switch {
	case len(m.Targets) == 0 || s == top && !m.Irreducible():
		return one.Cmp(r), true
	case r.Cmp(one) >= 0:
		return -1, true
	case r.Cmp(floor) < 0:
		return 1, true
	case (s == bottom || m.Len() == 2) && alternatingVector(m) != nil:
		return floor.Cmp(r), true
	}
	return 1, r.Cmp(floor) == 0
}

// compareByPolynomial is the general method.
func compareByPolynomial(
	ctx context.Context, m *enumerate.Matrix, s side, r *big.Rat, budget time.Duration,
) (int, error) {
	p, err := charPoly(ctx, m, charPolyCost, budget)
	if err != nil {
		return 0, err
	}
	return p.compare(s, r), nil
}

// compare returns the sign of one end of the spectrum less r. All the roots are real, so Descartes' rule
// counts those on either side of r exactly.
func (p scaledPoly) compare(s side, r *big.Rat) int {
	var above, equal, all int
	for _, power := range p.Product {
		// After the shift, an eigenvalue below r is a positive root, and one equal to r is the root 0.
		shifted := power.Base.Shift(new(big.Rat).Neg(p.mu(r)))
		zeros := slices.IndexFunc(shifted, func(c *big.Int) bool { return c.Sign() != 0 })
		above += power.Exponent * (shifted.Degree() - shifted.Variations() - zeros)
		equal += power.Exponent * zeros
		all += power.Exponent * shifted.Degree()
	}
	rank := 2 // of the wanted eigenvalue, from the top
	if s == bottom {
		rank = all
	}
	switch {
	case rank <= above:
		return 1
	case rank <= above+equal:
		return 0
	}
	return -1
}

// compareByCholesky is the fast method, for −1 < r < 1. It asks whether a symmetric
// matrix M is definite, semidefinite or neither; see [pivotedCholesky].
//
// Floating point proves M positive definite on all but k of the states. If k = 0
// that is all. Otherwise it may find a direction in which M is negative. Failing
// that, k independent solutions of (P − rI)v = 0 in integers prove M singular and
// semidefinite, as every vector is one of its kernel plus one that is zero on the
// k states. That leaves only an r that is very near the eigenvalue and not equal.
func compareByCholesky(
	ctx context.Context, m *enumerate.Matrix, s side, r *big.Rat, budget work.Budget,
) (sign int, ok bool, err error) {
	c, err := newPivotedCholesky(ctx, m, s, r)
	if err != nil {
		return 0, false, err
	}
	outwards := int(s.sign()) // the answer if the eigenvalue lies beyond r
	free := c.order[c.rank:]
	if len(free) == 0 {
		return -outwards, true, nil
	}
	if c.provesIndefinite() {
		return outwards, true, nil
	}
	ok, err = newLaplacian(m).hasKernel(ctx, r, free, float64(budget))
	return 0, ok, err
}

// hasKernel reports whether it could prove that for each free state P has an
// eigenvector for r that is zero on the other free states, and not on that one.
// The budget is in multiplications of words, of about a nanosecond each. It overwrites the rows of l
// with integer multiples of those of P − rI.
func (l laplacian) hasKernel(ctx context.Context, r *big.Rat, free []int, budget float64) (bool, error) {
	mu := l.mu(r)
	var term big.Int
	for x, row := range l.rows {
		for _, v := range row.Values {
			v.Mul(v, mu.Denom())
		}
		diagonal := row.Values[len(row.Values)-1]
		diagonal.Sub(diagonal, term.Mul(l.scales[x], mu.Num()))
	}
	solver, err := modular.NewSolver(ctx, l.rows, free, min(budget, kernelBudget))
	if err != nil {
		return false, ctx.Err()
	}
	err = solver.SolveEach(ctx, free, budget, func(v []*big.Int) error {
		// The solver has met every equation but those of the free states.
		if slices.ContainsFunc(free, func(x int) bool { return l.rows[x].Dot(v).Sign() != 0 }) {
			return errUnproved
		}
		return nil
	})
	return err == nil, ctx.Err()
}
