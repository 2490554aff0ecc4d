package hitting

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
)

// Probabilities returns, for each state, the probability that the chain first enters the target
// there, if it starts at the given state. They add up to less than 1 if it may never arrive.
//
// The expected visits u before then solve u(I − P) = δ_start, and the probability of y is (uP)(y).
func Probabilities(
	ctx context.Context, m *enumerate.Matrix, target []int, start int, opts Options,
) (enumerate.Vector, error) {
	inTarget, err := indicator(m, target)
	if err := errors.Join(err, checkState(m, start)); err != nil {
		return enumerate.Vector{}, err
	}
	a, certain := newArrival(m, inTarget, start)
	if len(a.entrances) == 0 || len(a.entrances) == 1 && certain {
		one := big.NewInt(1)
		return scatter(ctx, m.Len(), a.entrances, slices.Repeat([]*big.Int{one}, len(a.entrances)), one)
	}
	law, err := a.exactLaw(ctx, opts.exactBudget())
	if errors.Is(err, chain.ErrLimit) {
		return a.certifiedLaw(ctx, opts.budget())
	}
	return law, err
}

// An arrival is the way of a chain from a start to a target.
type arrival struct {
	m         *enumerate.Matrix
	start     int
	before    []int // the states that it can visit on the way, ascending
	entrances []int // the states of the target at which it can arrive, ascending
}

// newArrival also reports whether the chain is certain to arrive.
func newArrival(m *enumerate.Matrix, inTarget []bool, start int) (a *arrival, certain bool) {
	r := newReach(m, inTarget)
	possible := r.possible()
	a = &arrival{m: m, start: start}
	certain = true
	for x, visited := range r.from(start) {
		switch {
		case !visited:
		case inTarget[x]:
			a.entrances = append(a.entrances, x)
		case possible[x]:
			a.before = append(a.before, x)
		default:
			certain = false
		}
	}
	return a, certain
}

// eachEntry visits the transitions from before[i] to entrances[j].
func (a *arrival) eachEntry(visit func(i, j, transition int)) {
	placeOf := slices.Repeat([]int32{-1}, a.m.Len())
	for j, y := range a.entrances {
		placeOf[y] = int32(j)
	}
	for i, x := range a.before {
		first, targets := a.m.Row(x)
		for k, y := range targets {
			if j := placeOf[y]; j >= 0 {
				visit(i, int(j), first+k)
			}
		}
	}
}

func (a *arrival) exactLaw(ctx context.Context, budget float64) (enumerate.Vector, error) {
	matrix, d, err := equations(a.m, a.before, budget)
	if err != nil {
		return enumerate.Vector{}, err
	}
	b := make([]*big.Int, len(a.before))
	b[slices.Index(a.before, a.start)] = big.NewInt(1)
	visits, denominator, err := solve(ctx, matrix.Transpose(), b, budget) // each over its entry of d
	if err != nil {
		return enumerate.Vector{}, err
	}
	numerators := make([]*big.Int, len(a.entrances))
	for j := range numerators {
		numerators[j] = new(big.Int)
	}
	a.eachEntry(func(i, j, transition int) {
		flow := times(a.m.Moves.At(transition), d[i])
		numerators[j].Add(numerators[j], flow.Mul(flow, visits[i]))
	})
	return scatter(ctx, a.m.Len(), a.entrances, numerators, denominator)
}

func (a *arrival) certifiedLaw(ctx context.Context, budget chain.Budget) (enumerate.Vector, error) {
	s := system(a.m, a.before)
	b := make([]extended.Float, a.m.Len())
	b[a.start] = extended.From(1)
	visits, err := s.Solve(ctx, mmatrix.Left, b, budget)
	if err != nil {
		return enumerate.Vector{}, err
	}
	law := make([]extended.Float, a.m.Len())
	a.eachEntry(func(i, j, transition int) {
		y := a.entrances[j]
		law[y] = law[y].Add(visits.Values[a.before[i]].Mul(s.Extended(transition)))
	})
	rounding := mmatrix.Roundings(len(a.before) + 2)
	return enumerate.CertifiedVector(mmatrix.Solution{Values: law, Error: mmatrix.Compound(visits.Error, rounding)}), nil
}
