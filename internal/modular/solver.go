package modular

import (
	"context"
	"errors"
	"math"
	"math/big"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/work"
)

// MaxOrder is the order of the largest matrix that a Solver takes.
const MaxOrder = 20_000

// The reasons for which a Solver gives no solution.
var (
	ErrSingular = errors.New("the equations are singular")
	ErrBudget   = work.Limitf("the equations are too large to solve exactly")
)

// Solver finds integer vectors that all the rows of a matrix but a few free ones
// send to zero. It is safe for concurrent use.
//
// This is Dixon's p-adic lifting. The matrix is factorised once, modulo p. Each
// solve with the factors gives one more digit in base p of the rational solution,
// and a residual that stays small. From time to time the digits are turned into
// fractions and these are tried in the equations, so a small solution comes
// early and a wrong one never comes.
type Solver struct {
	a      Matrix
	f      Field
	steps  []elimination
	limbs  [][][2]sparseRow // by row, place in base 2^Bits, and sign
	digits int              // the most that Hadamard's bound or the budget allows

	setupCost, digitCost float64 // in multiplications of words
}

// NewSolver factorises a without its free rows and columns. The budget, in
// multiplications of words, holds for that and again for each solution.
func NewSolver(ctx context.Context, a Matrix, free []int, budget float64) (*Solver, error) {
	if len(a) > MaxOrder {
		return nil, ErrBudget
	}
	isFree := make([]bool, len(a))
	for _, x := range free {
		isFree[x] = true
	}
	p, err := planElimination(ctx, a, isFree, budget/2)
	if err != nil {
		return nil, err
	}
	if p.cost > budget/2 {
		return nil, ErrBudget
	}
	s := &Solver{a: a, limbs: make([][][2]sparseRow, len(a))}
	size := a.logMinor()
	perDigit := p.fill
	for _, x := range p.order {
		s.limbs[x] = splitRow(a[x])
		for _, limb := range s.limbs[x] {
			perDigit += float64(len(limb[0].indices) + len(limb[1].indices) + 200)
		}
	}
	s.digits = int(2*size+4)/(Bits-1) + 2
	s.setupCost = p.cost
	s.digitCost = perDigit
	if s.cost(s.digits) > budget {
		// Only a solution far below the bound is in reach, so do not look for long.
		if p.cost > budget/32 {
			return nil, ErrBudget
		}
		for s.digits > 1 && s.cost(s.digits) > budget/32 {
			s.digits /= 2
		}
	}
	// An invertible matrix is singular modulo at most size/(Bits−1) of the primes.
	failures := 0
	for f := range Fields() {
		steps, ok, err := f.factorise(ctx, a, p.order)
		if ok || err != nil {
			s.f, s.steps = f, steps
			return s, err
		}
		failures++
		if float64(failures*(Bits-1)) > size || failures > 2 && float64(failures)*p.cost > budget/32 {
			break
		}
	}
	return nil, ErrSingular
}

// cost returns the multiplications of words for a solution with so many digits.
func (s *Solver) cost(digits int) float64 {
	d := float64(digits)
	return d*s.digitCost + 15*float64(len(s.a))*math.Pow(d, 1.6) + 100*d*d
}

// splitRow cuts the entries into pieces that a machine word can multiply.
func splitRow(row Row) (limbs [][2]sparseRow) {
	var rest, low big.Int
	mask := big.NewInt(1<<Bits - 1)
	for i, v := range row.Values {
		rest.Abs(v)
		for place := 0; rest.Sign() > 0; place++ {
			if place == len(limbs) {
				limbs = append(limbs, [2]sparseRow{})
			}
			limbs[place][(1-v.Sign())/2].add(row.Columns[i], low.And(&rest, mask).Uint64())
			rest.Rsh(&rest, Bits)
		}
	}
	return limbs
}

// Solve returns a vector that is positive at the given free index, zero at the
// other free ones, and orthogonal to every row that is not free.
func (s *Solver) Solve(ctx context.Context, free int) ([]*big.Int, error) {
	return s.solve(ctx, free, func(float64) bool { return true })
}

// SolveEach passes the solution for each of the given free indices to visit, from several goroutines. It
// returns [ErrBudget] once the factorisation and all the solutions together have passed the budget.
func (s *Solver) SolveEach(ctx context.Context, free []int, budget float64, visit func([]*big.Int) error) error {
	var spent atomic.Int64
	afford := func(cost float64) bool { return s.setupCost+float64(spent.Add(int64(cost))) <= budget }
	return work.Each(ctx, len(free), func(_, i int) error {
		v, err := s.solve(ctx, free[i], afford)
		if err != nil {
			return err
		}
		return visit(v)
	})
}

// solve is [Solver.Solve], which asks before each digit whether its cost can be met.
func (s *Solver) solve(ctx context.Context, free int, afford func(cost float64) bool) ([]*big.Int, error) {
	n := len(s.a)
	residual := zeros(n)
	b := make([]uint64, n)
	var digits [][]uint64
	var sum, t, u big.Int
	p := new(big.Int).SetUint64(s.f.P)
	for attempt := 1; len(digits) < s.digits; {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !afford(s.cost(len(digits)+1) - s.cost(len(digits))) {
			return nil, ErrBudget
		}
		x := make([]uint64, n)
		for i := range s.steps {
			row := s.steps[i].row
			if len(digits) == 0 {
				s.a[row].setNegatedEntry(free, residual[row])
			}
			b[row] = s.f.Reduce(residual[row])
		}
		s.f.solve(s.steps, b, x)
		digits = append(digits, x)
		if len(digits) == attempt || len(digits) == s.digits {
			if v, err := s.reconstructSolution(ctx, digits, free); v != nil || err != nil {
				return v, err
			}
			attempt += (attempt + 2) / 3
		}
		for row, limbs := range s.limbs {
			sum.SetInt64(0)
			for place := len(limbs) - 1; place >= 0; place-- {
				sum.Lsh(&sum, Bits)
				sum.Add(&sum, limbs[place][0].dot(x).toBig(&t, &u))
				sum.Sub(&sum, limbs[place][1].dot(x).toBig(&t, &u))
			}
			residual[row].QuoRem(sum.Sub(residual[row], &sum), p, &t)
		}
	}
	return nil, ErrBudget
}

// setNegatedEntry sets z to minus the row's entry in the given column, if it has one.
func (r Row) setNegatedEntry(column int, z *big.Int) {
	for i, y := range r.Columns {
		if int(y) == column {
			z.Neg(r.Values[i])
		}
	}
}

func (s accumulator) toBig(z, scratch *big.Int) *big.Int {
	return z.Lsh(z.SetUint64(s.hi), 64).Add(z, scratch.SetUint64(s.lo))
}
