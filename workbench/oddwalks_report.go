package workbench

import (
	"cmp"
	"context"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

// Laziness says what holding half the time does to a chain's mixing time.
type Laziness string

// The effects of laziness. The zero value means that it is not known.
const (
	LazinessNeeded  Laziness = "needed" // the chain is periodic, and mixes only if it is lazy
	LazinessHelps   Laziness = "helps"
	LazinessSlows   Laziness = "slows"
	LazinessNeutral Laziness = "neutral"
)

// An OddWalksReport is the result of `oddwalk odd-walks`.
type OddWalksReport struct {
	MatrixReport
	Routing
	Congestion quantity.Quantity `json:"odd_walk_congestion"` // η
	Bound      quantity.Quantity `json:"odd_walk_bound"`      // λ_min ≥ −1 + 2/η
	// WeightedCongestion is ι, in which a step is as long as its resistance.
	WeightedCongestion quantity.Quantity `json:"weighted_odd_walk_congestion"`
	WeightedBound      quantity.Quantity `json:"weighted_odd_walk_bound"` // λ_min ≥ −1 + 2/ι

	// The true values, each null if it would take long.
	Smallest       quantity.Quantity `json:"smallest"`
	SecondLargest  quantity.Quantity `json:"second_largest"`
	MixingTime     quantity.Quantity `json:"mixing_time"`
	LazyMixingTime quantity.Quantity `json:"lazy_mixing_time"`

	LimitedBy End `json:"limited_by"`
	// WalksSuffice says that the bound from the walks shows, given λ₂, that λ₂ limits mixing.
	WalksSuffice bool     `json:"-"`
	Laziness     Laziness `json:"-"`
}

// OddWalksReport scores a closed odd walk from every state, and says whether the chain gains by being lazy.
func (a *Analysis) OddWalksReport(ctx context.Context, request RouteRequest) (*OddWalksReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	r := &OddWalksReport{MatrixReport: head}
	defer AllowForRounding(r)
	request.Scheme = cmp.Or(request.Scheme, WalkSchemes[0])
	r.Routing, err = a.route(ctx, a.WalkProblem, request, &r.Notes)
	if err != nil {
		return nil, err
	}
	r.Congestion = r.Result.Congestion
	r.Bound = r.Notes.Explain(ifReversible(m, paths.SmallestBound(r.Congestion)))
	r.WeightedCongestion = r.Notes.Explain(r.Result.Weighted)
	r.WeightedBound = r.Notes.Explain(ifReversible(m, paths.SmallestBound(r.WeightedCongestion)))

	ctx, a, cancel := a.Within(ctx, 0)
	defer cancel()
	var errs [4]error
	r.Smallest, errs[0] = a.trueValue(ctx, smallestQuantity, &r.Notes)
	r.SecondLargest, errs[1] = a.trueValue(ctx, secondLargestQuantity, &r.Notes)
	r.MixingTime, errs[2] = a.trueMixingTime(ctx, false, &r.Notes)
	r.LazyMixingTime, errs[3] = a.trueMixingTime(ctx, true, &r.Notes)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	r.LimitedBy = limitingEndOf(m, r.SecondLargest, r.Smallest)
	r.WalksSuffice = r.LimitedBy == TopEnd && below(r.SecondLargest.Neg(), r.Bound)
	r.Laziness = laziness(m, r.MixingTime, r.LazyMixingTime)
	return r, nil
}

// limitingEndOf returns the end that limits mixing. The chain's structure comes first, since
// it says whether laziness can help.
func limitingEndOf(m *enumerate.Matrix, second, smallest quantity.Quantity) End {
	switch {
	case second.IsNull() || smallest.IsNull():
		return ""
	case !m.Irreducible():
		return TopEnd
	case !m.Ergodic():
		return BottomEnd
	}
	return limitingEnd(second.Neg(), smallest)
}

// laziness compares the mixing times of a chain and of its lazy form.
func laziness(m *enumerate.Matrix, plain, lazy quantity.Quantity) Laziness {
	switch {
	case lazy.IsNull():
		return ""
	case m.Irreducible() && !m.Ergodic() && plain.IsNull():
		return LazinessNeeded
	case below(plain, lazy):
		return LazinessSlows
	case below(lazy, plain):
		return LazinessHelps
	case quantity.Equal(plain, lazy) == quantity.True:
		return LazinessNeutral
	}
	return ""
}
