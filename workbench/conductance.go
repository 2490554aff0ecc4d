package workbench

import (
	"context"
	"math"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

var conductanceQuantity = Definition{
	Name:    "conductance",
	Meaning: "Φ = min Q(S,Sᶜ)/π(S) over 0 < π(S) ≤ 1/2",
	Label:   "conductance Φ",
	compute: func(ctx context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
		result, err := a.Conductance(ctx)
		return result.Conductance, err
	},
}

const (
	// Up to so many states, annealing finds better cuts than an eigenvector does.
	maxAnnealedStates = 2000
	// Up to so many states, certifying the gap takes a few seconds at most.
	maxCheegerStates = 6000
)

type conductanceResults struct {
	byBudget memo.Map[chain.Budget, cutSearch]
	// unfinished is the latest result that a deadline cut short. A later search under a
	// deadline starts from it.
	unfinished *conductance.Result
}

// A cutSearch is the result of the search for the conductance.
type cutSearch struct {
	conductance.Result
	usedSpectrum bool // the eigenvalues were found on the way
}

// Conductance returns Φ with its cut or, if ctx or the budget ends first, a proved
// interval with the best cut found.
func (a *Analysis) Conductance(ctx context.Context) (conductance.Result, error) {
	search, err := a.cutSearch(ctx)
	return search.Result, err
}

// cutSearch returns the remembered search. A lazy chain has the cut of its plain form, with half the flow.
func (a *Analysis) cutSearch(ctx context.Context) (cutSearch, error) {
	if plain := a.known.plain; plain != nil {
		search, err := plain.withOptions(a.Options).cutSearch(ctx)
		if err == nil && !search.Conductance.IsNull() {
			search.Conductance = search.Conductance.Div(quantity.Int(2))
			search.Cut.Flow = new(big.Rat).Mul(search.Cut.Flow, big.NewRat(1, 2))
		}
		return search, err
	}
	known := &a.known.conductance
	search, err := known.byBudget.At(a.Budget).GetWhole(
		func() (cutSearch, error) { return a.searchCuts(ctx) },
		func(search cutSearch) error { return search.Ended })
	if err == nil && work.Stopped(search.Ended) {
		known.unfinished = &search.Result
	}
	return search, err
}

// searchCuts makes a short search first, since most chains that can be proved at all are
// proved sooner than their spectrum is found. It then searches again with the help of the
// gap or an eigenvector.
func (a *Analysis) searchCuts(ctx context.Context) (cutSearch, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return cutSearch{}, err
	}
	opts := conductance.Options{Budget: a.Budget}
	if _, timed := ctx.Deadline(); timed {
		opts.Earlier = a.known.conductance.unfinished
	}
	// The work of the short search, and that of finding and certifying the gap.
	transitions := chain.Budget(len(m.Targets))
	shortSearch := 50*time.Millisecond + 256*time.Nanosecond*transitions
	cholesky := chain.Budget(math.Pow(float64(min(m.Len(), maxCheegerStates)), 3) / 40)
	spectral := 4*time.Microsecond*transitions + cholesky
	gapCostsTooMuch := a.Budget > 0 && a.Budget < 4*(shortSearch+spectral)
	if !m.Reversible || gapCostsTooMuch {
		result, err := conductance.Minimise(ctx, m, opts)
		return cutSearch{Result: result}, err
	}

	opts.Budget = shortSearch
	first, err := conductance.Minimise(ctx, m, opts)
	if err != nil || first.Ended == nil || ctx.Err() != nil {
		return cutSearch{Result: first}, err
	}
	opts = conductance.Options{Earlier: &first}
	if a.Budget > 0 {
		opts.Budget = a.Budget - shortSearch - spectral
	}
	if m.Len() <= maxCheegerStates {
		opts.Gap = a.gapBeforeDeadline(ctx, spectral)
	}
	if m.Len() > maxAnnealedStates {
		opts.Vector, _, _ = a.Eigenvectors(ctx) // the search can do without
	}
	result, err := conductance.Minimise(ctx, m, opts)
	return cutSearch{result, !opts.Gap.IsNull() || opts.Vector != nil}, err
}

// gapBeforeDeadline returns the certified gap if it takes at most half the time that is left,
// or else null. A lower bound can end the search sooner, but never changes its cut.
func (a *Analysis) gapBeforeDeadline(ctx context.Context, cost chain.Budget) quantity.Quantity {
	if deadline, ok := ctx.Deadline(); ok {
		allowed := time.Until(deadline) / 2
		if cost/time.Duration(min(work.Threads(ctx), 4)) > allowed {
			return quantity.Null("there is no time to certify the gap")
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, allowed)
		defer cancel()
	}
	ends, err := a.certifiedEnds(ctx)
	if err != nil {
		return quantity.Null(err.Error())
	}
	return ends.Gap()
}
