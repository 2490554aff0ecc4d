package workbench

import (
	"cmp"
	"context"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

var (
	mixingTimeQuantity = ofMixing("mixing_time", "the least t with the distance ≤ ε from every start",
		"mixing time", (*Analysis).worstMixing)
	lazyMixingTimeQuantity = ofMixing("lazy_mixing_time", "the mixing time of (I+P)/2",
		"lazy mixing time", (*Analysis).lazyMixing)
	continuousMixingTimeQuantity = ofMixing("continuous_mixing_time", "the mixing time when steps come at rate 1",
		"continuous mixing time", (*Analysis).continuousMixing)
)

// ofMixing defines a mixing time, whose schemes are the distances.
func ofMixing(name, meaning, label string,
	find func(*Analysis, context.Context, mixing.Options) (mixing.Result, error),
) Definition {
	return Definition{
		Name: name, Meaning: meaning, Label: label, UsesEpsilon: true, Schemes: mixing.DistanceNames(),
		compute: func(ctx context.Context, a *Analysis, scheme string, _ Effort) (quantity.Quantity, error) {
			distance, err := mixing.ParseDistance(cmp.Or(scheme, mixing.TotalVariation.String()))
			if err != nil {
				return quantity.Quantity{}, err
			}
			opts := a.MixingOptions()
			opts.Distance = distance
			result, err := find(a, ctx, opts)
			return result.Time, err
		},
	}
}

type mixingResults struct {
	worst   memo.Map[mixingKey, mixing.Result]
	byStart memo.Map[mixingKey, []quantity.Quantity]
}

type mixingKey struct {
	epsilon    string
	budget     chain.Budget
	continuous bool
	distance   mixing.Distance
}

func keyOfMixing(opts mixing.Options) mixingKey {
	return mixingKey{opts.Epsilon.RatString(), opts.Budget, opts.Continuous, opts.Distance}
}

// MixingOptions returns the analysis's ε and budget, for package mixing.
func (a *Analysis) MixingOptions() mixing.Options {
	return mixing.Options{Epsilon: a.Epsilon, Budget: cmp.Or(a.MixingBudget, a.Budget), Continuous: a.Rate != nil}
}

// Mixing returns the mixing time in total variation at the analysis's ε, with its worst start.
func (a *Analysis) Mixing(ctx context.Context) (mixing.Result, error) {
	return a.worstMixing(ctx, a.MixingOptions())
}

// LazyMixing is [Analysis.Mixing] for (I+P)/2.
func (a *Analysis) LazyMixing(ctx context.Context) (mixing.Result, error) {
	return a.lazyMixing(ctx, a.MixingOptions())
}

func (a *Analysis) lazyMixing(ctx context.Context, opts mixing.Options) (mixing.Result, error) {
	lazy, err := a.Lazy(ctx)
	if err != nil {
		return mixing.Result{}, err
	}
	return lazy.worstMixing(ctx, opts)
}

// continuousMixing is worstMixing for steps that come at rate 1.
func (a *Analysis) continuousMixing(ctx context.Context, opts mixing.Options) (mixing.Result, error) {
	opts.Continuous = true
	return a.worstMixing(ctx, opts)
}

func (a *Analysis) worstMixing(ctx context.Context, opts mixing.Options) (mixing.Result, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return mixing.Result{}, err
	}
	return a.known.mixing.worst.At(keyOfMixing(opts)).GetWhole(
		func() (mixing.Result, error) { return mixing.Time(ctx, m, opts) },
		func(r mixing.Result) error { return r.Ended })
}

// MixingWith returns the mixing time with the given options, and does not remember it. If the work
// ends early on a reversible chain, the eigenvalues narrow its interval; so under a deadline they come
// first, and may take half the time.
func (a *Analysis) MixingWith(ctx context.Context, opts mixing.Options) (mixing.Result, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return mixing.Result{}, err
	}
	var ends *spectrum.Ends // nil if they could not be had, which loses only the narrowing
	deadline, timed := ctx.Deadline()
	if timed && m.Reversible {
		share, cancel := work.Within(ctx, max(time.Until(deadline)/2, 1))
		ends, _ = a.Ends(share, Quick)
		cancel()
	}
	result, err := mixing.Time(ctx, m, opts)
	if !timed && m.Reversible && result.Ended != nil {
		ends, _ = a.Ends(ctx, Quick)
	}
	switch {
	case ends == nil:
		return result, err
	case opts.Continuous:
		return result.Narrowed(m, ends.Gap(), opts), err
	}
	return result.Narrowed(m, ends.AbsoluteGap(), opts), err
}

// MixingTimes returns the mixing time from each state, of the chain or of (I+P)/2.
func (a *Analysis) MixingTimes(ctx context.Context, lazy bool) ([]quantity.Quantity, error) {
	if lazy {
		held, err := a.Lazy(ctx)
		if err != nil {
			return nil, err
		}
		return held.MixingTimes(ctx, false)
	}
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	opts := a.MixingOptions()
	return a.known.mixing.byStart.At(keyOfMixing(opts)).GetWithin(ctx, func() ([]quantity.Quantity, error) {
		return mixing.Times(ctx, m, opts)
	})
}
