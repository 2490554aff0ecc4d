package workbench

import (
	"context"
	"errors"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file finds the true values that a report sets beside its bounds.

// Those true values must not make a report slow. A mixing time gets a small budget, and
// none is tried on a large chain, or on a middling one that is slow.
const (
	trueValueBudget         = 800 * time.Millisecond
	maxTrueValueTransitions = 1 << 20
	maxSquaredStates        = 2000 // up to which a slow chain is mixed by squaring its matrix
	maxSteppingWork         = 1e9  // transitions times the relaxation time
)

// LimitOfTrueValues is the [Note].Limit of a mixing time that stands beside a bound, and was
// not worth finding there. [Analysis.MixingReport] finds it.
const LimitOfTrueValues chain.Resource = "true values"

// nullIfLimited turns a limit into a null, for a quantity that is shown only beside the result.
func nullIfLimited(q quantity.Quantity, err error) (quantity.Quantity, error) {
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return quantity.Null("the time limit came before all the true values were found"), nil
	case errors.Is(err, chain.ErrLimit):
		return quantity.Null(err.Error()), nil
	}
	return q, err
}

// trueValue returns a quantity, or a null with a note if a limit refuses it.
func (a *Analysis) trueValue(ctx context.Context, d Definition, notes *Notes) (quantity.Quantity, error) {
	q, err := nullIfLimited(d.compute(ctx, a, "", Quick))
	return notes.Explain(q), err
}

// trueMixingTime returns the mixing time of the chain, or of the lazy chain, or as much
// of it as is quick to find.
func (a *Analysis) trueMixingTime(ctx context.Context, lazy bool, notes *Notes) (quantity.Quantity, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	if a.slowToMix(ctx, m) {
		const why = "mixing times are left out for a chain this large or slow"
		notes.add(Note{Text: why, Limit: LimitOfTrueValues})
		return quantity.Null(why), nil
	}
	d := mixingTimeQuantity
	if lazy {
		d = lazyMixingTimeQuantity
	}
	q, err := a.AtBudget(trueValueBudget).trueValue(ctx, d, notes)
	if !q.IsNull() && q.Status() != quantity.Exact {
		notes.add(Note{Text: "a mixing time is only bracketed here, to save time", Limit: LimitOfTrueValues})
	}
	return q, err
}

func (a *Analysis) slowToMix(ctx context.Context, m *enumerate.Matrix) bool {
	if len(m.Targets) > maxTrueValueTransitions {
		return true
	}
	if m.Len() <= maxSquaredStates || !m.Reversible || !m.Irreducible() {
		return false
	}
	ends, err := a.Ends(ctx, Quick)
	return err == nil && float64(len(m.Targets)) > maxSteppingWork*ends.Gap().Float64()
}
