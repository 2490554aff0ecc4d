package mmatrix

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Stationary returns the stationary law of each of the given closed classes, and 0 at every other state.
// It stops the chain at one root in each, and solves for the visits between two returns to the root.
func Stationary(ctx context.Context, rates *Rates, classes [][]int, budget work.Budget) (Solution, error) {
	s := &System{rates, slices.Repeat([]bool{true}, rates.len())}
	roots := make([]int, len(classes))
	for c, states := range classes {
		roots[c] = states[0]
		for _, x := range states {
			s.Stopped[x] = len(states) == 1
		}
	}
	it := newIteration(s, Left)
	if s.len() > smallOrder {
		it.relax(ctx, classes, roots)
	}
	b := make([]extended.Float, s.len())
	for _, root := range roots {
		s.Stopped[root] = true
		for e := s.Offsets[root]; e < s.Offsets[root+1]; e++ {
			b[s.Targets[e]] = s.Extended(e)
		}
	}
	visits, err := s.solve(ctx, it, b, budget)
	if err != nil {
		return Solution{}, err
	}
	law := visits.Values
	for c, states := range classes {
		law[roots[c]] = extended.From(1)
		total := Sum(len(states), func(i int) extended.Float { return law[states[i]] })
		for _, x := range states {
			law[x] = law[x].Div(total)
		}
	}
	return Solution{law, Compound(visits.Error, visits.Error, Roundings(3))}, nil
}

const (
	maxRelaxations = 200
	// Sweeps go on while each run of patience of them reduces the change by the factor progress.
	patience = 6
	progress = 0.25
	// settled is a relative change that rounding alone may cause.
	settled = 2e-15
)

// relax sweeps before the chain is stopped, when they converge as fast as it mixes. It then stops the chain
// at the roots, which it has moved to where most flow seems to be, and sets a guess. If the sweeps settle,
// it also sets a witness.
func (it *iteration) relax(ctx context.Context, classes [][]int, roots []int) {
	op := it.operator(ctx)
	u, spare := it.vector(), it.vector()
	for x, stopped := range it.Stopped {
		if !stopped {
			u[x] = 1
		}
	}
	u, spare, change := op.converge(ctx, u, spare, nil, nil, settled)
	flow := func(x int) float64 { return u[x] * op.diagonal[x].hi }
	for c, states := range classes {
		if len(states) == 1 {
			continue
		}
		for _, x := range states {
			if flow(x) > flow(roots[c]) {
				roots[c] = x
			}
		}
		unit := u[roots[c]]
		for _, x := range states {
			u[x] /= unit
		}
	}
	if change < promisingResidual {
		it.witness = it.poisson(ctx, u, spare, classes, roots)
	}
	for _, root := range roots {
		u[root] = 0
		op.stop(root)
	}
	it.guess = u
}

// converge sweeps from u to a spare vector and back, until the change is below the goal or falls too slowly.
// It returns the last vector, the other, and the last change. If scale is nil, changes are measured against u.
func (op *operator) converge(
	ctx context.Context, u, spare, b, scale []float64, goal float64,
) (last, other []float64, change float64) {
	var changes []float64
	for {
		against := scale
		if scale == nil {
			against = u
		}
		change = op.sweep(ctx, spare, u, b, against)
		u, spare = spare, u
		changes = append(changes, change)
		n := len(changes)
		stalled := n > 2*patience && !(change < progress*changes[n-1-patience])
		if change <= goal || stalled || n == maxRelaxations || ctx.Err() != nil {
			return u, spare, change
		}
	}
}

// poisson returns a likely witness for a stationary u that is 1 at the roots. It has Aw ≈ d·u away
// from them, and each root takes up the sum over its class, so that the equations are consistent.
// They leave a multiple of u free, which is chosen to make w vanish at the root.
func (it *iteration) poisson(ctx context.Context, u, spare []float64, classes [][]int, roots []int) []float64 {
	op := it.operator(ctx)
	b := it.vector()
	for c, states := range classes {
		total := 0.0
		for _, x := range states {
			b[x] = op.diagonal[x].hi * u[x]
			total += b[x]
		}
		b[roots[c]] -= total
	}
	const roughly = 0.5
	w, _, _ := op.converge(ctx, it.vector(), spare, b, u, roughly)
	for c, states := range classes {
		atRoot := w[roots[c]]
		for _, x := range states {
			w[x] -= atRoot * u[x]
		}
	}
	return w
}
