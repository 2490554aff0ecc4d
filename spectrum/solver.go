package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

const (
	// finestTolerance is the tolerance of a Lanczos run, a little above its rounding.
	finestTolerance = 1e-13
	// tinyGap is the gap below which that tolerance leaves fewer than 8 digits.
	tinyGap = 1e-4
	// Above largeStates time matters more than the last digits of the interval. The
	// value itself errs by about the square of the tolerance.
	largeStates = 50_000

	// Most chains converge within quickSteps of Lanczos's method. The others get the steps
	// that cost stepBudget nanoseconds, but at least fewestSteps.
	quickSteps  = 400
	fewestSteps = 3000
	stepBudget  = 5e9

	// Elimination may take as many multiplications as it would on eliminationStates states with no zeros.
	eliminationStates = 2600
	maxElimination    = eliminationStates * eliminationStates * eliminationStates / 6
	eliminationCost   = 2 // of one of them, in nanoseconds
)

// An end is an extreme eigenvalue λ, kept as its gap: 1 − λ at the top and 1 + λ
// at the bottom.
type end struct {
	gap  quantity.Quantity
	ritz *ritz // the run that it came from, or nil if it is exact
}

// A solver finds extreme eigenvalues of a reversible chain. Lanczos's method on S
// finds both ends at once. Where that is slow, or a gap is too small for it, the
// same method runs on a [factoredInverse], if one can be afforded.
type solver struct {
	m         *enumerate.Matrix
	matrix    *symmetric
	tolerance func(value float64) float64 // the width at which an eigenvalue of S has converged

	budget, spent work.Budget // for all its work
	inverseFirst  bool        // see [solver.solveNext]

	inverses  [2]*factoredInverse // by side, made when first needed
	tooLittle [2]work.Budget      // by side, the greatest budget that was not enough for an inverse
}

// newSolver returns a solver for a reversible chain. Unless fullAccuracy is set, it has a looser
// tolerance above largeStates.
func newSolver(ctx context.Context, m *enumerate.Matrix, fullAccuracy bool) (*solver, error) {
	matrix, err := newSymmetric(ctx, m)
	if err != nil {
		return nil, err
	}
	if err := matrix.prepareProducts(ctx); err != nil {
		return nil, err
	}
	tolerance := func(float64) float64 { return finestTolerance }
	if !fullAccuracy && m.Len() > largeStates {
		tolerance = func(value float64) float64 { return max(finestTolerance, min(1e-9, 1e-7*(1-value))) }
	}
	return &solver{m: m, matrix: matrix, tolerance: tolerance, budget: math.MaxInt64}, nil
}

// solve returns the wanted ends, by side, orthogonally to the locked vectors, of
// which √π is the first. When ctx ends it returns what it has with ctx's error.
//
// It runs on S twice, briefly and then at length. After each run it tries the inverse
// for an end that has not converged or whose gap is tiny.
func (s *solver) solve(ctx context.Context, locked [][]float64, sides ...side) (ends [2]end, err error) {
	var direct, inverse [2]*ritz
	var open []*ritz
	for _, side := range sides {
		direct[side] = newRitz(side, s.tolerance)
		open = append(open, direct[side])
	}
	l, err := newLanczos(ctx, s.matrix, locked)
	for _, limit := range [...]int{quickSteps, stepLimit(s.matrix)} {
		if err == nil {
			err = s.run(ctx, l, limit, open...)
		}
		for _, r := range open {
			gap := 1 - r.value
			if err == nil && inverse[r.side] == nil && (gap < tinyGap || !r.converged) {
				needed := gap < s.leastResolvedGap() || !r.converged && limit > quickSteps
				inverse[r.side], err = s.invert(ctx, r.side, locked, needed)
			}
		}
		open = slices.DeleteFunc(open, func(r *ritz) bool {
			return r.converged || inverse[r.side] != nil && inverse[r.side].converged
		})
	}
	for _, side := range sides {
		ends[side] = s.narrowerEnd(direct[side], inverse[side])
	}
	return ends, err
}

// solveNext is [solver.solve] for the top. Where the last eigenvalue came from the inverse the next mostly
// does too, so it then begins there, and runs on S only if that could give a narrower interval.
func (s *solver) solveNext(ctx context.Context, locked [][]float64) (end, error) {
	if s.inverseFirst {
		r, err := s.invert(ctx, top, locked, false)
		if err != nil {
			return end{}, err
		}
		if r.converged && r.lo > 0 {
			gap := s.inverses[top].gap(quantity.Numerical, r.value, r.lo, r.hi)
			if lo, hi := gap.Bounds(); hi-lo < finestTolerance {
				return end{gap, r}, nil
			}
		}
	}
	ends, err := s.solve(ctx, locked, top)
	_, s.inverseFirst = ends[top].ritz.op.(*factoredInverse)
	return ends[top], err
}

// left returns what is left of the budget.
func (s *solver) left() work.Budget { return max(0, s.budget-s.spent) }

// stepCost returns the cost of a step of Lanczos's method.
func stepCost(op operator, locked [][]float64) work.Budget {
	n, _, cost := op.shape()
	return work.Budget(cost + (len(locked)-1)*n)
}

// run is [lanczos.run], but within the solver's budget.
func (s *solver) run(ctx context.Context, l *lanczos, limit int, ends ...*ritz) error {
	cost := stepCost(l.op, l.locked)
	before := len(l.alpha)
	err := l.run(ctx, before+int(min(work.Budget(limit-before), s.left()/cost)), ends...)
	s.spent += work.Budget(len(l.alpha)-before) * cost
	return err
}

// stepLimit returns the most steps of Lanczos's method to take on an operator.
func stepLimit(op operator) int {
	n, _, cost := op.shape()
	return max(quickSteps, min(20*n, max(fewestSteps, int(stepBudget/float64(cost)))))
}

// leastResolvedGap returns the gap below which Lanczos's method on S gives too few digits to do
// without elimination: 8 digits, or 5 on a chain so large that elimination is expensive.
func (s *solver) leastResolvedGap() float64 {
	if s.m.Len() <= eliminationStates {
		return tinyGap
	}
	return tinyGap / 1000
}

// invert runs Lanczos's method on the inverse for one side. It returns nil if that
// costs too much: more than can be afforded if it is needed, and otherwise more
// than going on with S is likely to.
func (s *solver) invert(ctx context.Context, side side, locked [][]float64, needed bool) (*ritz, error) {
	budget := min(maxElimination, s.left()/eliminationCost)
	if !needed {
		_, _, cost := s.matrix.shape()
		budget = min(budget, quickSteps*work.Budget(cost))
	}
	if err := s.factorise(ctx, side, budget); err != nil || s.inverses[side] == nil {
		return nil, err
	}
	limit := quickSteps / 4
	if needed {
		limit = stepLimit(s.inverses[side])
	}
	r := newRitz(top, func(value float64) float64 { return max(finestTolerance/10, finestTolerance*value) })
	l, err := newLanczos(ctx, s.inverses[side], locked)
	if err != nil {
		return r, err
	}
	return r, s.run(ctx, l, limit, r)
}

// factorise sets the inverse for one side, if there is one and the budget is enough.
func (s *solver) factorise(ctx context.Context, side side, budget work.Budget) (err error) {
	singular := side == top && !s.m.Irreducible()
	if s.inverses[side] != nil || singular || budget <= s.tooLittle[side] {
		return nil
	}
	ground := noGround
	if side == top {
		ground = floats.MaxIdx(s.matrix.sqrtPi) // which keeps the scale near the relaxation time
	}
	envelope := newEnvelope(s.m, ground)
	// A graph that is nearly a tree may have a wide envelope, and yet little fill in the order of least
	// degree. Elsewhere the envelope is several times as quick.
	n := s.m.Len()
	treelike := len(s.m.Targets) <= 3*n && envelope.cost > 1000*float64(n)
	err = work.ErrBudget
	if side == top && treelike {
		s.inverses[side], err = newGreenInverse(ctx, s.m, s.matrix.sqrtPi, budget)
	}
	if errors.Is(err, work.ErrBudget) {
		s.inverses[side], err = newEnvelopeInverse(ctx, s.m, side, envelope, budget)
		if err == nil {
			s.spent += eliminationCost * work.Budget(envelope.cost)
		}
	}
	if errors.Is(err, work.ErrBudget) {
		s.tooLittle[side] = budget
		return nil
	}
	return err
}

// narrowerEnd returns an end as the run on S gives it, or as the run on the inverse does if
// there was one and its interval is narrower.
func (s *solver) narrowerEnd(direct, inverse *ritz) end {
	e := end{directGap(s.m, quantity.Numerical, direct.value, direct.lo, direct.hi), direct}
	if inverse == nil || inverse.lo <= 0 {
		return e
	}
	gap := s.inverses[direct.side].gap(quantity.Numerical, inverse.value, inverse.lo, inverse.hi)
	if width(gap).Cmp(width(e.gap)) < 0 {
		return end{gap, inverse}
	}
	return e
}

// width returns the length of the interval of q.
func width(q quantity.Quantity) *big.Rat { return new(big.Rat).Sub(q.Upper(), q.Lower()) }

// directGap returns 1 − θ for the largest eigenvalue θ of ±S, which is not 1 if the chain
// is irreducible. Its bounds must allow for one more rounding.
func directGap(m *enumerate.Matrix, status quantity.Status, value, lo, hi float64) quantity.Quantity {
	if hi < 1 {
		return quantity.Around(status, 1-value, 1-hi, min(2, 1-lo))
	}
	// The gap is below the resolution, so its value would be noise. A path, or an odd
	// closed walk, through at most n states shows that it is at least min π(x)P(x,y)/n.
	least := big.NewRat(1, 1)
	for _, p := range slices.Concat(m.Moves.Dictionary(), m.Holds.Dictionary()) {
		if p.Sign() > 0 && p.Cmp(least) < 0 {
			least = p
		}
	}
	floor := new(big.Rat)
	if m.Irreducible() {
		floor.Mul(least, m.Pi.Min()).Mul(floor, big.NewRat(1, int64(m.Len())))
	}
	return quantity.Between(status, floor, new(big.Rat).SetFloat64(min(2, max(1-lo, epsilon))))
}
