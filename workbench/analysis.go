// Package workbench gives one instance's quantities by name. Each is computed once,
// on demand, with what it needs from the others passed to it.
package workbench

import (
	"context"
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// Options hold for every quantity of an [Analysis].
type Options struct {
	MaxStates int      // 0 for the default
	Epsilon   *big.Rat // for mixing times; nil means 1/4
	// Budget, unless 0, bounds each search by a count of work.
	Budget chain.Budget
	// MixingBudget, unless 0, takes the place of Budget for mixing times.
	MixingBudget chain.Budget
	// Lean leaves out what is done only because it is instant, such as the exact
	// eigenvalues of a small chain. It is for those who analyse many instances.
	Lean bool
	// With, if set, builds the chain that an instance is compared with.
	With func(context.Context, *catalog.Instance) (*catalog.Instance, error)
}

// An Analysis computes and remembers the quantities of an instance. It is for one
// goroutine.
type Analysis struct {
	*catalog.Instance
	Options
	known map[string]outcome
}

type outcome struct {
	value any
	err   error
}

// For returns an analysis that has computed nothing yet.
func For(in *catalog.Instance, opts Options) *Analysis {
	if opts.Epsilon == nil {
		opts.Epsilon = big.NewRat(1, 4)
	}
	return &Analysis{in, opts, map[string]outcome{}}
}

// AtEpsilon returns the analysis with another ε. The two share all that they
// compute, so whatever depends on ε is remembered under a key that holds it.
func (a *Analysis) AtEpsilon(epsilon *big.Rat) *Analysis {
	other := *a
	other.Epsilon = epsilon
	return &other
}

// AtBudget returns an analysis with another budget, which starts from this one's
// matrix and eigenvalues.
func (a *Analysis) AtBudget(budget chain.Budget) *Analysis {
	other := For(a.Instance, a.Options)
	other.Budget = budget
	for _, key := range []string{"matrix", "ends", "certified ends", "exact ends"} {
		if known, ok := a.known[key]; ok {
			other.known[key] = known
		}
	}
	return other
}

// KnownStates returns the number of states if the matrix has been built, and else 0.
func (a *Analysis) KnownStates() int {
	if m, _ := a.known["matrix"].value.(*enumerate.Matrix); m != nil {
		return m.Len()
	}
	return 0
}

// remember computes the result with the given key once. A failure is remembered
// too, unless it was only that the context ended.
func remember[T any](a *Analysis, key string, compute func() (T, error)) (T, error) {
	return rememberWhole(a, key, compute, nil)
}

// rememberWhole is [remember] for work that can end early with bounds, and says why
// through ended. What the context cut short is returned, but not remembered.
func rememberWhole[T any](a *Analysis, key string, compute func() (T, error), ended func(T) error) (T, error) {
	if known, ok := a.known[key]; ok {
		return known.value.(T), known.err
	}
	value, err := compute()
	why := err
	if err == nil && ended != nil {
		why = ended(value)
	}
	if !work.Stopped(why) {
		a.known[key] = outcome{value, err}
	}
	return value, err
}

// Matrix returns the exact transition matrix.
func (a *Analysis) Matrix(ctx context.Context) (*enumerate.Matrix, error) {
	return remember(a, "matrix", func() (*enumerate.Matrix, error) {
		if a.Chain == nil {
			return nil, errors.New("the instance has no chain")
		}
		return enumerate.Build(ctx, a.Chain, enumerate.Options{MaxStates: a.MaxStates})
	})
}
