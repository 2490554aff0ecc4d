package spectrum

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Limits on the eigenvectors that Top keeps, and on their entries.
const (
	maxLocked        = 1000
	maxLockedEntries = 1 << 28
)

// Deflation begins with one part in riskedShare of the cost of the dense method. The costs of its steps
// are rated high, so that is about a twentieth of the time.
const riskedShare = 12

// Top returns the start of the list of [All]: the fewest entries whose multiplicities
// add up to k or more. On a large chain each eigenvalue costs about twice
// as much as [Extremes], and needs a vector's memory.
func Top(ctx context.Context, m *enumerate.Matrix, k int) ([]Eigenvalue, error) {
	if k < 1 {
		return nil, fmt.Errorf("the number of eigenvalues must be at least 1, not %d", k)
	}
	if !m.Reversible {
		return topComplex(ctx, m, k)
	}
	n := m.Len()
	if n > MaxDenseStates {
		if k >= n {
			return All(ctx, m) // which refuses
		}
		return topByDeflation(ctx, m, k, math.MaxInt64)
	}
	split := splittingOf(ctx, m)
	// Each eigenvalue takes some hundreds of steps of Lanczos's method, as a rule.
	usualCost := quickSteps * float64(k) * float64(len(m.Targets)+(k+5)*n)
	if k < n && usualCost < float64(split.denseCost()/2) {
		list, err := topByDeflation(ctx, m, k, split.denseCost())
		if err == nil || ctx.Err() != nil {
			return list, err
		}
	}
	list, err := allReversible(ctx, m, split)
	return Leading(list, k), err
}

// topByDeflation is [Top] by Lanczos's method. It finds eigenvalues one at a time, each orthogonally to
// the vectors of those before and from a new start, which is how it sees multiplicities. It goes
// on until it has one that is clear of the kth.
//
// It is given the cost of another method. What it spends is lost if it gives way to that, so it risks only a small
// share, and more only after a new eigenvalue has shown that it is on course to cost less than half.
func topByDeflation(ctx context.Context, m *enumerate.Matrix, k int, alternative work.Budget) ([]Eigenvalue, error) {
	n := m.Len()
	ones := len(m.Classes)
	if k <= ones || ones == n {
		return groupEstimates(ones, nil), nil
	}
	most := min(maxLocked, maxLockedEntries/n)
	tooMany := work.Limitf(
		"on a chain of %d states at most %d eigenvalues can be listed, counted with multiplicity", n, most)
	if k > most {
		return nil, tooMany
	}
	s, err := newSolver(ctx, m, true)
	if err != nil {
		return nil, err
	}
	s.budget = alternative / riskedShare
	var found []estimate
	var second quantity.Quantity // λ₂, with the digits of its gap that an estimate would lose
	entries := 1                 // in the list so far
	locked := [][]float64{s.matrix.sqrtPi}
	for {
		work.Report(ctx, "eigenvalues found", len(locked), max(k, len(locked))+1)
		spentBefore := s.spent
		next, err := s.solveNext(ctx, locked)
		if err != nil {
			return nil, err
		}
		if !next.ritz.converged {
			return nil, work.Limitf("eigenvalue %d lies too close to others to be told from them", len(locked)+1)
		}
		lambda := quantity.Int(1).Sub(next.gap)
		if len(locked) == 1 {
			second = lambda
		}
		lo, hi := lambda.Bounds()
		found = append(found, estimate{lambda.Float64(), lo, hi})
		slices.SortFunc(found, func(a, b estimate) int { return cmp.Compare(b.value, a.value) })

		belowOne := found[min(ones-1, len(found)):]
		list := groupEstimates(ones, belowOne)
		leading := Leading(list, k)
		if len(leading) < len(list) || len(found) == n-1 {
			if ones == 1 && leading[1].Multiplicity == 1 {
				leading[1].Real = second
			}
			return leading, nil
		}
		if len(locked) > most {
			return nil, tooMany
		}
		vectors, err := ritzVectors(ctx, next.ritz)
		if err != nil {
			return nil, err
		}
		s.spent += work.Budget(len(next.ritz.t.alpha)) * stepCost(next.ritz.op, locked)
		if len(list) > entries { // a copy says nothing of how many are still to come
			s.extendBudget(s.spent-spentBefore, max(1, k-len(found)), alternative/2)
		}
		entries = len(list)
		orthonormalise(vectors[0], locked)
		locked = append(locked, vectors[0])
	}
}

// extendBudget allows for one more eigenvalue of three times the cost of the last, if those that
// remain would, at that one's cost, keep the whole within a limit.
func (s *solver) extendBudget(lastCost work.Budget, remaining int, limit work.Budget) {
	if s.spent+lastCost*work.Budget(remaining) < limit {
		s.budget = max(s.budget, min(s.spent+3*lastCost, limit))
	}
}
