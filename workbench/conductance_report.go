package workbench

import (
	"context"
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Bottleneck is the conductance Φ, with the narrowest cut S that is known.
type Bottleneck struct {
	Conductance quantity.Quantity `json:"conductance"`
	// Proved is the certified interval, if Conductance is a narrower one that is only numerical.
	Proved *quantity.Quantity `json:"proved_conductance,omitempty"`
	Cut    *States            `json:"cut"` // nil if there is none
	// Search has the cut's flow and mass, and what ended the search.
	Search conductance.Result `json:"-"`
}

// A Crossing has the two terms of a cut's ratio.
type Crossing struct {
	Flow quantity.Quantity `json:"cut_flow"` // Q(S,Sᶜ)
	Mass quantity.Quantity `json:"cut_mass"` // π(S)
}

// A ConductanceReport is the result of `oddwalk conductance`.
type ConductanceReport struct {
	MatrixReport
	Bottleneck
	*Crossing
	LowerBoundBy conductance.Proof `json:"lower_bound_by,omitempty"`
	// CheegerFloor is (1 − λ₂)/2, if that is above the proved lower end.
	CheegerFloor *quantity.Quantity `json:"cheeger_floor,omitempty"`
	Ended        chain.Stop         `json:"ended"`
}

// ConductanceReport finds Φ, or an interval for it within [DefaultBudget].
func (a *Analysis) ConductanceReport(ctx context.Context) (*ConductanceReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	ctx, a, cancel := a.Within(ctx, DefaultBudget)
	defer cancel()
	search, err := a.cutSearch(ctx)
	if err != nil {
		return nil, err
	}
	search.Result = a.flowsPerTime(search.Result)
	r := &ConductanceReport{MatrixReport: head, Ended: chain.StopOf(search.Ended)}
	defer AllowForRounding(r)
	r.Bottleneck = newBottleneck(m, search.Result, &r.Notes)
	if r.Cut == nil {
		return r, nil
	}
	r.Crossing = newCrossing(search.Cut)
	r.LowerBoundBy = search.Proof
	if !search.usedSpectrum {
		return r, nil
	}
	if ends, err := a.quickEnds(ctx); err == nil { // they are remembered, unless time cut them short
		r.CheegerFloor = r.narrow(a.perTime(ends.Gap()))
		if r.CheegerFloor != nil {
			r.LowerBoundBy = conductance.ByCheeger
		}
	}
	return r, nil
}

// narrow raises the lower end of the conductance to half the gap of a reversible chain, if that is higher,
// and then returns that floor. On a large chain the gap is numerical, and the interval becomes so too.
func (b *Bottleneck) narrow(gap quantity.Quantity) *quantity.Quantity {
	proved := b.Conductance
	floor := gap.Div(quantity.Int(2))
	if proved.IsNull() || !below(quantity.Rat(proved.Lower()), floor) || floor.Lower().Cmp(proved.Upper()) > 0 {
		return nil
	}
	status := quantity.Certified
	if !floor.Status().Proved() {
		status = quantity.Numerical
		b.Proved = &proved
	}
	b.Conductance = quantity.Between(status, floor.Lower(), proved.Upper()).WithValue(proved.Upper())
	return &floor
}

func newCrossing(cut conductance.Cut) *Crossing {
	return &Crossing{Flow: cut.Enclose(cut.Flow), Mass: cut.Enclose(cut.Mass)}
}

// newBottleneck returns the result of a search, with a note if Φ is only an interval.
func newBottleneck(m *enumerate.Matrix, result conductance.Result, notes *Notes) Bottleneck {
	b := Bottleneck{Conductance: notes.Explain(result.Conductance), Search: result}
	if b.Conductance.IsNull() {
		return b
	}
	b.Cut = statesOf(m, result.Cut.States...)
	const bestFound = "; the cut is the best found, and attains the upper end"
	switch {
	case result.Ended == nil:
	case errors.Is(result.Ended, context.Canceled):
		notes.Add("the conductance was not proved before the interruption" + bestFound)
	case chain.StopOf(result.Ended) == chain.TooLarge:
		notes.Add(result.Ended.Error() + bestFound)
	default:
		notes.addEnded("the conductance was not proved within "+whatEnded(result.Ended)+bestFound, result.Ended)
	}
	return b
}

// A CutReport is the result of `oddwalk conductance --cut`. Its conductance is the interval
// from 0 to the ratio of the cut.
type CutReport struct {
	MatrixReport
	Ratio quantity.Quantity `json:"cut_conductance"`
	Bottleneck
	Crossing
	// Complemented says that the given set had more than half of the mass, so that S is the rest.
	Complemented bool `json:"complemented"`
}

// CutReport scores a set of states, such as [conductance.ReadCut] returns.
func (a *Analysis) CutReport(ctx context.Context, states []int) (*CutReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	cut, err := conductance.Score(ctx, m, states)
	if err != nil {
		return nil, err
	}
	cut = a.cutPerTime(cut)
	r := &CutReport{
		MatrixReport: head, Ratio: cut.Enclose(cut.Ratio()), Crossing: *newCrossing(cut),
		Complemented: cut.Complemented,
	}
	defer AllowForRounding(r)
	interval := quantity.Between(quantity.Certified, new(big.Rat), r.Ratio.Upper()).WithValue(cut.Ratio())
	r.Bottleneck = newBottleneck(m, conductance.Result{Conductance: interval, Cut: cut}, &r.Notes)
	if cut.Complemented {
		r.Notes.Add("the given set has more than half of the stationary mass, so S is its complement")
	}
	return r, nil
}
