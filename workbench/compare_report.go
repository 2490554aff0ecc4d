package workbench

import (
	"cmp"
	"context"
	"errors"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

// The budgets for what the comparison theorem rests on.
const (
	// comparedBudget is for the other chain's mixing time. Past it, the bound is an interval.
	comparedBudget = 2 * time.Second
	// signBudget is for a proof that λ_min ≥ 0. A tie at 0 can take minutes, where an odd flow needs none.
	signBudget = 4 * time.Second
)

// A CompareReport is the result of `oddwalk compare`.
type CompareReport struct {
	MatrixReport
	With string `json:"with"` // the chain that is simulated
	Odd  bool   `json:"odd"`  // every route has an odd length
	Routing
	Congestion      quantity.Quantity `json:"comparison_congestion"` // A
	OtherGap        quantity.Quantity `json:"other_gap"`
	GapBound        quantity.Quantity `json:"gap_bound"` // gap ≥ the other's / A
	Gap             quantity.Quantity `json:"gap"`
	MixingTimeBound quantity.Quantity `json:"mixing_time_bound"`
	MixingTime      quantity.Quantity `json:"mixing_time"`
}

// CompareReport routes each transition of another chain, which must have the same states and
// stationary law, along this chain's own. If odd is set, every route has an odd length.
func (a *Analysis) CompareReport(
	ctx context.Context, other *Analysis, request RouteRequest, odd bool,
) (*CompareReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	simulated, err := other.Matrix(ctx)
	if err != nil {
		return nil, &RequestError{"with", err}
	}
	r := &CompareReport{MatrixReport: head, With: other.Spec.String(), Odd: odd}
	r.Rounded = r.Rounded || other.Rounded
	defer AllowForRounding(r)
	r.Notes.Add(other.Notes...)
	request.Scheme = cmp.Or(request.Scheme, PathSchemes[0])
	problemOf := func(ctx context.Context) (*paths.Problem, error) { return a.comparisonProblem(ctx, other, odd) }
	r.Routing, err = a.route(ctx, problemOf, request, &r.Notes)
	if err != nil {
		return nil, err
	}
	r.Congestion = r.Result.Congestion

	ctx, a, cancel := a.Within(ctx, signBudget)
	defer cancel()
	var errs [4]error
	r.OtherGap, errs[0] = other.trueValue(ctx, gapQuantity, &r.Notes)
	congestion := ifReversible(m, ifReversible(simulated, r.Congestion))
	r.GapBound = r.Notes.Explain(paths.ComparisonGapBound(congestion, r.OtherGap))
	r.Gap, errs[1] = a.trueValue(ctx, gapQuantity, &r.Notes)
	brief := other.withOptions(Options{Epsilon: a.Epsilon, Budget: comparedBudget})
	r.MixingTimeBound, errs[2] = nullIfLimited(a.comparisonTime(ctx, m, brief, r.Congestion, odd))
	r.Notes.Explain(r.MixingTimeBound)
	r.MixingTime, errs[3] = a.trueMixingTime(ctx, false, &r.Notes)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return r, nil
}

// comparisonTime returns the bound of Matthews 2008, Theorem 2.28 on the mixing
// time, from the congestion of a flow that simulates the other chain. It is null,
// with the reason, unless the flow is odd or λ_min is proved not to be negative.
func (a *Analysis) comparisonTime(
	ctx context.Context, m *enumerate.Matrix, other *Analysis, congestion quantity.Quantity, odd bool,
) (quantity.Quantity, error) {
	simulated, err := other.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	inapplicable := func(why string) (quantity.Quantity, error) {
		return quantity.Null("the comparison theorem does not apply: " + why), nil
	}
	switch {
	case congestion.IsNull():
		return congestion, nil
	case !m.Reversible || !simulated.Reversible:
		return inapplicable("both chains must be reversible")
	case !m.Ergodic() || !simulated.Ergodic():
		return inapplicable("both chains must be irreducible and aperiodic")
	}
	if !odd && m.Holds.Min().Cmp(big.NewRat(1, 2)) < 0 {
		sign, err := spectrum.CompareSmallest(ctx, m, new(big.Rat), a.Budget)
		switch {
		case errors.Is(err, chain.ErrLimit):
			return inapplicable("the flow is not odd, and the chain is too large to prove λ_min ≥ 0 quickly; " +
				"an odd flow needs no such proof")
		case err != nil:
			return quantity.Quantity{}, err
		case sign < 0:
			return inapplicable("the flow is not odd, and λ_min < 0; an odd flow would do")
		}
	}
	mixed, err := other.AtEpsilon(big.NewRat(1, 4)).Mixing(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	return paths.ComparisonTimeBound(congestion, mixed.Time, quantity.Rat(m.Pi.Min()), quantity.Rat(a.Epsilon)), nil
}
