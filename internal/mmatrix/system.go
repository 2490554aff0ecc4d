package mmatrix

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Rates are the transitions of a chain in compressed rows, without the diagonal.
type Rates struct {
	Offsets []int
	Targets []int32
	Floats  []float64 // the nearest float64 to each rate, which may have underflowed
	// Extended returns a rate, rounded once.
	Extended func(entry int) extended.Float
}

func (r *Rates) len() int { return len(r.Offsets) - 1 }

// A System is the matrix A. Its vectors have an entry for every state, which is 0 if the state is
// stopped. Every other state must be able to reach a stopped one.
type System struct {
	*Rates
	Stopped []bool
}

// A Side says on which side of A the unknown vector stands.
type Side bool

// The sides.
const (
	Right Side = false // Au = b
	Left  Side = true  // uA = b
)

// A Solution is a vector, each of whose true entries is between 1 − Error and 1 + Error times its value.
type Solution struct {
	Values []extended.Float
	Error  float64
}

const (
	unitRoundoff = 0x1p-53
	// wantedError is the error at which a solver is content. Twice it leaves eight digits.
	wantedError = 4e-9
)

// Roundings bounds the relative error of so many roundings.
func Roundings(count int) float64 { return Compound(float64(count) * unitRoundoff) }

// Compound bounds the relative error of a product or quotient of numbers with the given errors.
func Compound(errors ...float64) float64 {
	sum := 0.0
	for _, e := range errors {
		sum += e
	}
	if !(sum < 1) {
		return math.Inf(1)
	}
	return sum / (1 - sum) * (1 + 0x1p-40)
}

// These decide only which method is tried first.
const (
	smallOrder  = 1000 // up to which elimination is quick even if the matrix is dense
	shallowness = 40   // the greatest depth of a chain that may mix fast
	trialSweeps = 1000 // for such a chain, before an order of elimination is sought
	manySweeps  = 3000 // about what iteration needs for a chain that does not mix fast
)

// Solve returns the solution for b ≥ 0, whose entries have been rounded at most once. The solution
// must be positive at every state that is not stopped. The error is [work.ErrBudget] if neither
// method gets a proof within the budget, which holds for each.
func (s *System) Solve(ctx context.Context, side Side, b []extended.Float, budget work.Budget) (Solution, error) {
	return s.solve(ctx, newIteration(s, side), b, budget)
}

func (s *System) solve(ctx context.Context, it *iteration, b []extended.Float, budget work.Budget) (Solution, error) {
	if it.witness != nil || s.len() > smallOrder && s.depth() <= shallowness {
		solution, err := it.solve(ctx, b, min(budget, trialSweeps*it.sweepCost()))
		if !errors.Is(err, work.ErrBudget) {
			return solution, err
		}
	}
	p, err := newPlan(ctx, s, budget)
	if errors.Is(err, work.ErrBudget) {
		return it.solve(ctx, b, budget)
	}
	if err != nil {
		return Solution{}, err
	}
	if s.len() > smallOrder && p.cost > manySweeps*it.sweepCost() {
		solution, err := it.solve(ctx, b, p.cost)
		if !errors.Is(err, work.ErrBudget) {
			return solution, err
		}
	}
	factors, err := p.factorise(ctx, budget)
	if err != nil {
		return Solution{}, err
	}
	solution := factors.Solve(it.side, b)
	if solution.Error > wantedError {
		// The bound of elimination grows with the fill, and a residual may prove a better one.
		refined, err := it.refineWith(ctx, factors, b, solution)
		if err == nil && refined.Error < solution.Error {
			return refined, nil
		}
	}
	return solution, ctx.Err()
}

// depth returns the most steps that a breadth-first search takes from the first state that is not
// stopped. It looks no further than one step past shallowness.
func (s *System) depth() int {
	first := slices.Index(s.Stopped, false)
	if first < 0 {
		return 0
	}
	seen := slices.Clone(s.Stopped)
	seen[first] = true
	depth := 0
	for level := []int32{int32(first)}; len(level) > 0 && depth <= shallowness; depth++ {
		var next []int32
		for _, x := range level {
			for _, y := range s.Targets[s.Offsets[x]:s.Offsets[x+1]] {
				if !seen[y] {
					seen[y] = true
					next = append(next, y)
				}
			}
		}
		level = next
	}
	return depth
}
