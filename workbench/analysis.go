package workbench

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/hitting"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// Options hold for every result of an [Analysis].
type Options struct {
	// MaxStates is the most states that are enumerated; 0 means [enumerate.DefaultMaxStates].
	// Set it before anything is computed.
	MaxStates int
	// Epsilon is the total variation distance at which a chain has mixed; nil means 1/4.
	Epsilon *big.Rat
	// Budget, unless 0, limits each search for a quantity. A report sets its own.
	Budget chain.Budget
	// MixingBudget, unless 0, takes the place of Budget for mixing times.
	MixingBudget chain.Budget
	// TimeLimit, unless 0, limits a report by the clock and not by its budget. The time
	// is counted once the matrix is built. [NoLimit] lifts both limits.
	TimeLimit time.Duration
	// Lean leaves out what is done only because it is instant, such as the exact
	// eigenvalues of a small chain. It is for those who analyse many instances.
	Lean bool
	// With, if set, builds the chain that an instance is compared with.
	With func(context.Context, *catalog.Instance) (*catalog.Instance, error)
}

// NoLimit is the [Options].TimeLimit under which a report takes as long as it needs.
const NoLimit time.Duration = -1

// DefaultBudget is the budget of an analysis from [Open] or [New].
const DefaultBudget chain.Budget = 20 * time.Second

// An Analysis computes and remembers what can be said of an instance. It is for one
// goroutine. Its options may be changed between calls.
type Analysis struct {
	*catalog.Instance
	Options
	known *results
}

// results are what an analysis remembers. Each is kept under all the options on which it
// depends, so analyses of one instance with different options share them.
type results struct {
	matrix      memo.Value[*enumerate.Matrix]
	lazy        memo.Value[*Analysis]
	other       memo.Value[*Analysis] // of the chain of Options.With
	plain       *Analysis             // if this is the lazy form of a chain, the analysis of that chain
	quantities  memo.Map[quantityKey, quantity.Quantity]
	spectrum    spectrumResults
	mixing      mixingResults
	conductance conductanceResults
	routes      routeResults
	hitting     memo.Map[pairsKey, hitting.Pairs]
	couplings   map[couplingKey]*couplingResults
}

// Open returns the analysis of an instance as the command spells it, such as
// "jerrum-sinclair --graph grid:2x3".
func Open(ctx context.Context, spec string) (*Analysis, error) {
	in, err := catalog.Parse(ctx, spec, catalog.Inputs{})
	if err != nil {
		return nil, err
	}
	return For(in, defaultOptions()), nil
}

// New returns the analysis of any chain.
func New(c chain.Chain) *Analysis { return For(catalog.Of("chain", c), defaultOptions()) }

func defaultOptions() Options {
	return Options{Budget: DefaultBudget, MixingBudget: mixing.DefaultBudget}
}

// For returns the analysis of an instance, with the given options.
func For(in *catalog.Instance, opts Options) *Analysis {
	if opts.Epsilon == nil {
		opts.Epsilon = big.NewRat(1, 4)
	}
	return &Analysis{Instance: in, Options: opts, known: new(results)}
}

// AtEpsilon returns the analysis with another ε. The two share what they compute.
func (a *Analysis) AtEpsilon(epsilon *big.Rat) *Analysis {
	other := *a
	other.Epsilon = epsilon
	return &other
}

// AtBudget returns the analysis with another budget. The two share what they compute.
func (a *Analysis) AtBudget(budget chain.Budget) *Analysis {
	other := *a
	other.Budget = budget
	return &other
}

// withOptions returns the analysis with other options. The two share what they compute.
func (a *Analysis) withOptions(opts Options) *Analysis {
	return &Analysis{Instance: a.Instance, Options: opts, known: a.known}
}

// timeLimited returns a context that ends at [Options].TimeLimit, counted from now, if there is one.
func (a *Analysis) timeLimited(ctx context.Context) (context.Context, context.CancelFunc) {
	return work.Within(ctx, max(a.TimeLimit, 0))
}

// Within returns the context and the analysis for one part of a report. That part is
// limited by [Options].TimeLimit, counted from now, or if there is none by the given budget,
// which takes the place of the analysis's own.
func (a *Analysis) Within(ctx context.Context, budget chain.Budget) (context.Context, *Analysis, context.CancelFunc) {
	if a.TimeLimit != 0 {
		budget = 0
	}
	limited := a.AtBudget(budget)
	limited.MixingBudget = 0
	ctx, cancel := a.timeLimited(ctx)
	return ctx, limited, cancel
}

// Other returns the analysis of the chain of [Options].With, with the same options.
func (a *Analysis) Other(ctx context.Context) (*Analysis, error) {
	if a.With == nil {
		return nil, errors.New("there is no chain to compare with")
	}
	known, err := a.known.other.Get(func() (*Analysis, error) {
		in, err := a.With(ctx, a.Instance)
		if err != nil {
			return nil, err
		}
		return For(in, a.Options), nil
	})
	if err != nil {
		return nil, err
	}
	return known.withOptions(a.Options), nil
}

// Matrix returns the exact transition matrix.
func (a *Analysis) Matrix(ctx context.Context) (*enumerate.Matrix, error) {
	return a.known.matrix.Get(func() (*enumerate.Matrix, error) {
		if a.Chain == nil {
			return nil, errors.New("the instance has no chain")
		}
		if flag, ok := a.Spec.HasMatrix(); !ok {
			return nil, fmt.Errorf("with --%s the chain has no matrix: it can only be sampled and counted", flag)
		}
		return enumerate.Build(ctx, a.Chain, enumerate.Options{MaxStates: a.MaxStates})
	})
}

// KnownStates returns the number of states if the matrix has been built, and otherwise 0.
func (a *Analysis) KnownStates() int {
	if m := a.known.matrix.Known(); m != nil {
		return m.Len()
	}
	return 0
}
