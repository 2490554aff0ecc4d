package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

// The encoding is checked unasked on chains of up to so many states and transitions.
const (
	maxEncodedStates      = 600
	maxEncodedTransitions = 20_000
)

// A PathsRequest says what a [PathsReport] is to hold.
type PathsRequest struct {
	RouteRequest
	// Encoding checks the encoding of the canonical paths even on a large chain.
	Encoding bool
}

// A PathsReport is the result of `oddwalk paths`.
type PathsReport struct {
	MatrixReport
	Routing
	Congestion quantity.Quantity `json:"congestion"` // ρ
	*EncodingCheck
	GapBound            quantity.Quantity `json:"gap_bound"` // gap ≥ 1/ρ
	Gap                 quantity.Quantity `json:"gap"`
	LazyMixingTimeBound quantity.Quantity `json:"lazy_mixing_time_bound"`
	LazyMixingTime      quantity.Quantity `json:"lazy_mixing_time"`
}

// An EncodingCheck is the check of the argument by which a paper bounds the congestion: each
// pair of states that uses a transition gets a state as its code, and few pairs share one.
type EncodingCheck struct {
	Valid        bool `json:"encoding_valid"`                  // every code is a state
	Multiplicity *int `json:"encoding_multiplicity,omitempty"` // the most pairs with one code; nil if not valid
	// Witness is a transition with a code that is no state, or with the most shared code.
	Witness *States `json:"-"`
}

// PathsReport scores a path between every two states, and sets each bound beside the truth.
func (a *Analysis) PathsReport(ctx context.Context, request PathsRequest) (*PathsReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	r := &PathsReport{MatrixReport: head}
	defer AllowForRounding(r)
	if request.Encoding { // first, so that a refusal is quick; the result is remembered
		ctx, cancel := a.timeLimited(ctx)
		defer cancel()
		if _, err := a.Encoding(ctx); errors.Is(err, chain.ErrLimit) {
			return nil, &RequestError{"encoding", err}
		}
	}
	request.Scheme = cmp.Or(request.Scheme, PathSchemes[0])
	r.Routing, err = a.route(ctx, a.PathProblem, request.RouteRequest, &r.Notes)
	if err != nil {
		return nil, err
	}
	r.Congestion = r.Result.Congestion

	ctx, a, cancel := a.Within(ctx, 0)
	defer cancel()
	r.EncodingCheck, err = a.checkEncoding(ctx, m, r.Scheme, request.Encoding)
	if err != nil {
		return nil, &RequestError{"encoding", err}
	}
	rho := r.Congestion
	if m.Len() == 1 {
		rho = quantity.Null("a chain with one state needs no paths, so they bound nothing")
	}
	rho = ifReversible(m, rho)
	r.GapBound = r.Notes.Explain(paths.GapBound(rho))
	r.LazyMixingTimeBound = rho
	if !rho.IsNull() {
		r.LazyMixingTimeBound = paths.LazyTimeBound(rho, quantity.Rat(m.Pi.Min()), quantity.Rat(a.Epsilon))
	}
	r.Gap, err = a.trueValue(ctx, gapQuantity, &r.Notes)
	if err != nil {
		return nil, err
	}
	r.LazyMixingTime, err = a.trueMixingTime(ctx, true, &r.Notes)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// checkEncoding checks the encoding if that is asked for, or is cheap. Otherwise it returns nil.
func (a *Analysis) checkEncoding(
	ctx context.Context, m *enumerate.Matrix, scheme string, asked bool,
) (*EncodingCheck, error) {
	canonical := scheme == paths.Canonical().String()
	if asked && !canonical {
		return nil, fmt.Errorf("this is for the canonical paths, and the scheme is %s", scheme)
	}
	if !asked && (!canonical || m.Len() > maxEncodedStates || len(m.Targets) > maxEncodedTransitions) {
		return nil, nil
	}
	encoding, err := a.Encoding(ctx)
	if !asked && (errors.Is(err, paths.ErrUnfit) || errors.Is(err, context.DeadlineExceeded)) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	check := &EncodingCheck{Valid: encoding.Valid, Witness: statesOf(m, encoding.From, encoding.To)}
	if encoding.Valid {
		check.Multiplicity = &encoding.Multiplicity
	}
	return check, nil
}
