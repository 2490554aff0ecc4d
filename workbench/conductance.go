package workbench

import (
	"context"
	"math"
	"time"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

var conductanceQuantity = Definition{
	Name:    "conductance",
	Meaning: "Φ = min Q(S,Sᶜ)/π(S) over 0 < π(S) ≤ 1/2",
	compute: func(ctx context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
		result, err := a.Conductance(ctx)
		return result.Conductance, err
	},
}

const (
	// Up to so many states, annealing does better than an eigenvector.
	maxAnnealedStates = 2000
	// Up to so many states, certifying the gap takes a few seconds at most.
	maxCheegerStates = 6000
)

// Conductance returns Φ with its cut or, if ctx or the budget ends first, a proved
// interval with the best cut found.
func (a *Analysis) Conductance(ctx context.Context) (conductance.Result, error) {
	return remember(a, "conductance", func() (conductance.Result, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return conductance.Result{}, err
		}
		budget, arcs, n := a.Budget, work.Budget(len(m.Targets)), float64(m.Len())
		// Most chains that can be proved at all are proved sooner than the spectrum is found.
		first := 50*time.Millisecond + 256*arcs
		spectral := 4000*arcs + work.Budget(math.Pow(min(n, maxCheegerStates), 3)/40)
		if !m.Reversible || budget > 0 && budget < 4*(first+spectral) {
			return conductance.Minimise(ctx, m, conductance.Options{Budget: budget})
		}
		result, err := conductance.Minimise(ctx, m, conductance.Options{Budget: first})
		if err != nil || result.Ended == nil || ctx.Err() != nil {
			return result, err
		}
		opts := conductance.Options{Earlier: &result}
		if budget > 0 {
			opts.Budget = budget - first - spectral
		}
		if m.Len() <= maxCheegerStates {
			opts.Gap = a.gapInTime(ctx, spectral)
		}
		if m.Len() > maxAnnealedStates {
			opts.Vector, _, _ = a.Eigenvectors(ctx) // the search can do without
		}
		return conductance.Minimise(ctx, m, opts)
	})
}

// CheegerFloor returns (1 − λ₂)/2, which Φ is at least, if the eigenvalues have been
// found already, and else null. On a large chain it is numerical, and so no part of the
// proved interval, but it is often far above that interval's lower end.
func (a *Analysis) CheegerFloor() quantity.Quantity {
	ends, _ := a.known["ends"].value.(*spectrum.Ends)
	if ends == nil {
		return quantity.Null("the eigenvalues were not found")
	}
	return ends.Gap().Div(quantity.Int(2))
}

// gapInTime returns the certified gap if it takes at most half the time that is left,
// or else null. A lower bound can end the search sooner, but never changes its cut.
func (a *Analysis) gapInTime(ctx context.Context, cost time.Duration) quantity.Quantity {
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
