package workbench

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// MixingOptions returns the analysis's ε and budget, for package mixing.
func (a *Analysis) MixingOptions() mixing.Options {
	return mixing.Options{Epsilon: a.Epsilon, Budget: cmp.Or(a.MixingBudget, a.Budget)}
}

// LazyMatrix returns the matrix of (I+P)/2.
func (a *Analysis) LazyMatrix(ctx context.Context) (*enumerate.Matrix, error) {
	return remember(a, "lazy matrix", func() (*enumerate.Matrix, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		return m.Held(big.NewRat(1, 2))
	})
}

// Mixing returns the mixing time at the analysis's ε, with its worst start.
func (a *Analysis) Mixing(ctx context.Context) (mixing.Result, error) {
	return a.mixingOf(ctx, "plain", a.Matrix, false)
}

// LazyMixing is [Analysis.Mixing] for (I+P)/2.
func (a *Analysis) LazyMixing(ctx context.Context) (mixing.Result, error) {
	return a.mixingOf(ctx, "lazy", a.LazyMatrix, false)
}

// continuousMixing is [Analysis.Mixing] for steps that come at rate 1.
func (a *Analysis) continuousMixing(ctx context.Context) (mixing.Result, error) {
	return a.mixingOf(ctx, "continuous", a.Matrix, true)
}

func (a *Analysis) mixingOf(ctx context.Context, kind string, matrix func(context.Context) (*enumerate.Matrix, error), continuous bool) (mixing.Result, error) {
	return rememberWhole(a, fmt.Sprint(kind, " mixing at ", a.Epsilon), func() (mixing.Result, error) {
		m, err := matrix(ctx)
		if err != nil {
			return mixing.Result{}, err
		}
		opts := a.MixingOptions()
		opts.Continuous = continuous
		return mixing.Time(ctx, m, opts)
	}, func(r mixing.Result) error { return r.Ended })
}

// MixingWith returns the mixing time with the given options. If the work ends early
// on a reversible chain, the eigenvalues narrow its interval; so under a deadline
// they come first, and may take half the time.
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
	matrix := a.Matrix
	if lazy {
		matrix = a.LazyMatrix
	}
	return rememberWhole(a, fmt.Sprint("mixing times ", lazy, " at ", a.Epsilon), func() ([]quantity.Quantity, error) {
		m, err := matrix(ctx)
		if err != nil {
			return nil, err
		}
		return mixing.Times(ctx, m, a.MixingOptions())
	}, func([]quantity.Quantity) error { return ctx.Err() })
}

func ofMixing(name, meaning string, get func(*Analysis, context.Context) (mixing.Result, error)) Definition {
	return Definition{Name: name, Meaning: meaning, UsesEpsilon: true, compute: func(ctx context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
		result, err := get(a, ctx)
		return result.Time, err
	}}
}

var (
	mixingTimeQuantity           = ofMixing("mixing_time", "the least t with total variation ≤ ε from every start", (*Analysis).Mixing)
	lazyMixingTimeQuantity       = ofMixing("lazy_mixing_time", "the mixing time of (I+P)/2", (*Analysis).LazyMixing)
	continuousMixingTimeQuantity = ofMixing("continuous_mixing_time", "the mixing time when steps come at rate 1", (*Analysis).continuousMixing)
)
