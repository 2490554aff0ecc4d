package workbench

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// coupledMixingBudget is for the true mixing time, which stands beside a coupling's bounds.
const coupledMixingBudget = 3 * time.Second

// A CouplingReport is the result of `oddwalk coupling`.
type CouplingReport struct {
	MatrixReport
	Coupling        string            `json:"coupling"`
	Metric          string            `json:"metric"` // the one that was used
	ContractionPair *States           `json:"contraction_pair"`
	Contraction     quantity.Quantity `json:"contraction"` // β
	Diameter        quantity.Quantity `json:"metric_diameter"`
	MeetingPair     *States           `json:"meeting_pair"`
	MeetingTime     quantity.Quantity `json:"meeting_time"`
	CouplingTime    quantity.Quantity `json:"coupling_time"`
	MixingTime
	Bounds []CouplingBound `json:"bounds"`
	// Slowed is for the chain (P+pI)/(1+p), and not for this one.
	Slowed CouplingBound `json:"slowed"`

	// These say that a null stands for a number that may exist, but that a limit left out.
	DiameterLeftOut bool `json:"-"`
	MeetingLeftOut  bool `json:"-"`
}

// A CouplingBound is what one theorem of Matthews 2008 gives. Its constants are null if it has none.
type CouplingBound struct {
	Name    string            `json:"name"`
	Source  string            `json:"source"`
	Time    quantity.Quantity `json:"mixing_time"` // null if the theorem does not apply
	Meeting quantity.Quantity `json:"meeting_time"`
	Alpha   quantity.Quantity `json:"alpha"`
	Delta   quantity.Quantity `json:"delta"`
	P       quantity.Quantity `json:"p"`
	WhyNot  string            `json:"why_not,omitempty"`
}

func newCouplingBound(b coupling.Bound) CouplingBound {
	return CouplingBound{
		Name: b.Name, Source: b.Source, Time: b.Time, Meeting: b.Meeting, Alpha: b.Alpha, Delta: b.Delta,
		WhyNot: b.Time.Why(),
	}
}

// CouplingReport finds β for a coupling and a metric, each "" for the default, and then
// as much else as the limits allow. The cheap parts come first.
func (a *Analysis) CouplingReport(ctx context.Context, name, metric string) (*CouplingReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	ctx, a, cancel := a.Within(ctx, 0)
	defer cancel()
	coupled := a.Coupled(name, metric)
	problem, err := coupled.Problem(ctx)
	if err != nil {
		return nil, err
	}
	contraction, err := coupled.Contraction(ctx)
	if err != nil {
		return nil, err
	}
	r := &CouplingReport{MatrixReport: head, Coupling: coupled.key.coupling, Metric: problem.Metric()}
	defer AllowForRounding(r)
	r.Contraction = r.Notes.Explain(contraction.Beta)
	r.ContractionPair = pairOf(m, contraction.X, contraction.Y)
	if work.Stopped(contraction.Ended) {
		r.Notes.Add(whatEnded(contraction.Ended) + " ended the search for the worst pair, so β is only bounded below")
	} else if contraction.Ended != nil {
		r.Notes.addEnded("β is only bounded below: "+contraction.Ended.Error(), contraction.Ended)
	}
	if err := r.addBounds(ctx, m, coupled); err != nil {
		return nil, err
	}

	brief := a
	if a.TimeLimit == 0 {
		brief = a.AtBudget(coupledMixingBudget)
	}
	mixed, err := brief.Mixing(ctx)
	if refusedOrStopped(err) {
		mixed = noMixingTime(notComputed(err).Why())
	} else if err != nil {
		return nil, err
	}
	r.MixingTime = newMixingTime(m, brief.MixingOptions(), mixed, &r.Notes)
	return r, nil
}

// addBounds adds the meeting time and the bound of each theorem. What a limit refuses is null.
func (r *CouplingReport) addBounds(ctx context.Context, m *enumerate.Matrix, coupled Coupled) error {
	var failure error
	// nullIfLeftOut replaces a quantity by a null if its computation was refused, and reports that.
	nullIfLeftOut := func(q *quantity.Quantity, err error) bool {
		if refusedOrStopped(err) {
			*q = notComputed(err)
			return true
		}
		failure = cmp.Or(failure, err)
		return false
	}
	diameter, err := coupled.Diameter(ctx)
	r.DiameterLeftOut = nullIfLeftOut(&diameter, err)
	contracting, err := coupled.ContractionBound(ctx)
	nullIfLeftOut(&contracting.Time, err)
	slowed, err := coupled.Slowed(ctx)
	nullIfLeftOut(&slowed.Time, err)
	changes, err := coupled.Changes(ctx)
	nullIfLeftOut(&changes.Beta, err)
	meeting, err := coupled.Meeting(ctx, Certified)
	r.MeetingLeftOut = nullIfLeftOut(&meeting.Time, err)
	couplingTime := meeting.Time // copies that may never meet have no coupling time either
	if !meeting.Time.IsNull() {
		couplingTime, err = coupled.CouplingTime(ctx)
		nullIfLeftOut(&couplingTime, err)
	}
	if failure != nil {
		return failure
	}

	r.Diameter = r.Notes.Explain(diameter)
	r.MeetingTime = r.Notes.Explain(meeting.Time)
	r.MeetingPair = pairOf(m, meeting.X, meeting.Y)
	r.CouplingTime = r.Notes.Explain(couplingTime)
	lemma := coupling.Bound{Name: "coupling-lemma", Source: "Lemma 2.13", Time: couplingTime}
	for _, bound := range append([]coupling.Bound{lemma, contracting}, changes.Bounds(coupled.a.Epsilon)...) {
		r.Bounds = append(r.Bounds, newCouplingBound(bound))
	}
	r.Slowed = newCouplingBound(slowed.Bound)
	r.Slowed.P = slowed.P
	return nil
}

// notComputed returns the null that stands for a number which a limit left out.
func notComputed(err error) quantity.Quantity {
	if work.Stopped(err) {
		return quantity.Null("not computed: " + whatEnded(err) + " came first")
	}
	return quantity.Null("not computed: " + err.Error())
}

// pairOf returns two states, or nil if they are the same.
func pairOf(m *enumerate.Matrix, x, y int) *States {
	if x == y {
		return nil
	}
	return statesOf(m, x, y)
}

// An InfluenceReport is the result of `oddwalk coupling --influence`.
type InfluenceReport struct {
	MatrixReport
	Influence []Influence `json:"influence"`
	// SpectralIndependence is null, with a note, if the chain has none or is past its limit.
	SpectralIndependence quantity.Quantity `json:"spectral_independence"`
}

// An Influence is the most that one change of a boundary does to the law of a site at some distance.
type Influence struct {
	Distance int `json:"distance"`
	// Variation is null if no two boundaries differ at just one site.
	Variation quantity.Quantity `json:"variation"`
	Site      string            `json:"site,omitempty"`
	Changed   string            `json:"changed,omitempty"`
}

// InfluenceReport finds how the effect of one change of a boundary decays with distance.
func (a *Analysis) InfluenceReport(ctx context.Context) (*InfluenceReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := a.timeLimited(ctx)
	defer cancel()
	effects, err := coupling.Influence(ctx, m)
	if err != nil {
		return nil, err
	}
	r := &InfluenceReport{MatrixReport: head, Influence: make([]Influence, len(effects))}
	defer AllowForRounding(r)
	for i, effect := range effects {
		r.Influence[i] = Influence{Distance: effect.Distance, Site: effect.Site, Changed: effect.Changed}
		if effect.Variation != nil {
			r.Influence[i].Variation = quantity.Rat(effect.Variation)
		}
	}
	if len(effects) == 0 {
		r.Notes.Add("no two sites are joined, so none has a boundary")
	}
	r.SpectralIndependence, err = a.trueValue(ctx, spectralIndependenceQuantity, &r.Notes)
	if err != nil {
		return nil, err
	}
	return r, nil
}

// A SimulationReport is the result of `oddwalk coupling --simulate`.
type SimulationReport struct {
	Header
	Coupling    string            `json:"coupling"`
	Seed        uint64            `json:"seed"`
	Starts      [2]string         `json:"starts"`
	Runs        int               `json:"runs"`  // in which the copies met
	Steps       int               `json:"steps"` // after which a run gives up
	GaveUp      bool              `json:"gave_up"`
	MeetingTime quantity.Quantity `json:"meeting_time"`
	// Simulation has the time of each run.
	Simulation coupling.Simulation `json:"-"`
}

// SimulationReport estimates the meeting time from two distant starts, without listing the states.
func (a *Analysis) SimulationReport(ctx context.Context, opts coupling.SimulateOptions) (*SimulationReport, error) {
	ctx, cancel := a.timeLimited(ctx)
	defer cancel()
	result, err := coupling.Simulate(ctx, a.Chain, opts)
	runs := phrase.Count(len(result.Times), "run")
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, work.Limitf("the time limit came after %s, and an estimate needs %d", runs, coupling.MinRuns)
	}
	if err != nil {
		return nil, err
	}
	r := &SimulationReport{
		Header: NewHeader(a.Instance), Coupling: result.Coupling, Seed: opts.Seed,
		Runs: len(result.Times), Steps: result.Steps, GaveUp: result.GaveUp, Simulation: result,
	}
	defer AllowForRounding(r)
	for i, start := range result.Starts {
		r.Starts[i] = chain.Spell(a.Chain.Space(), start)
	}
	r.MeetingTime = r.Notes.Explain(result.Time)
	r.Notes.Add(
		"the simulation covers these two starts only; copies from others may take longer, so it proves no bound")
	if result.Ended != nil {
		r.Notes.Add(whatEnded(result.Ended) + " ended the simulation after " + runs)
	}
	return r, nil
}
