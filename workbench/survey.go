package workbench

import (
	"cmp"
	"context"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// This file computes an [Overview].

const (
	// overviewBudget is the work of which each part of an overview, after the eigenvalues, gets a share.
	overviewBudget = 4 * time.Second
	// minEigenvalueTime is the least time that the eigenvalues get under a time limit.
	minEigenvalueTime = time.Minute
	// leastItemCost is the least work, in nanoseconds, that a part spends on each transition or pair of states.
	leastItemCost = 20
	// leastCoupledPairCost is that for the chain of two coupled copies.
	leastCoupledPairCost = 25_000
)

// The values of [Bound].Upper.
const lowerBound, upperBound = false, true

// An overviewPart gives a quantity its place in an [Overview].
type overviewPart struct {
	subject string // what a note calls it if it is left out
	// share is the most that it may use of the overview's budget, or of the time that is left.
	// Few parts use all of theirs, so the shares add up to more than 1.
	share float64
	// find, if set, takes the place of the quantity's own computation. It gets the finding
	// with a name and a label, sets the rest, and may add bounds to the survey.
	find func(ctx context.Context, s *survey, a *Analysis, finding *Finding) error
}

// A survey is an overview while it is computed. Its methods add one part each.
type survey struct {
	*Overview
	m        *enumerate.Matrix
	analysis *Analysis
	deadline time.Time // zero unless there is a time limit
	omitted  []omission
}

// An omission is some parts of an overview that were left out for one reason.
type omission struct {
	subjects []string
	cause    error
}

// Overview finds the extreme eigenvalues, and then as much else as it can within a few
// seconds of work, or within [Options].TimeLimit. The rest is an interval, or null with a note.
func (a *Analysis) Overview(ctx context.Context) (*Overview, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	o := &Overview{MatrixReport: head, Bounds: []Bound{}, LawIsStated: m.Irreducible() && m.Balanced}
	defer AllowForRounding(o)
	s := &survey{Overview: o, m: m, analysis: a}
	if err := s.stationaryLaw(ctx); err != nil {
		return nil, err
	}
	if err := s.eigenvalues(ctx); err != nil {
		return nil, err
	}
	if a.TimeLimit > 0 {
		s.deadline = time.Now().Add(a.TimeLimit)
	}
	if err := s.absorption(ctx); err != nil {
		return nil, err
	}
	if err := s.mixing(ctx); err != nil {
		return nil, err
	}
	for _, d := range Definitions() {
		if err := s.finding(ctx, d); err != nil {
			return nil, err
		}
	}
	// The conductance comes last, since it alone can use any amount of work.
	if err := s.conductance(ctx); err != nil {
		return nil, err
	}
	s.noteOmissions()
	if a.Rate != nil {
		o.Notes.Add("the bounds, and the quantities behind them, are given only in discrete time")
	} else if !m.Reversible {
		o.Notes.Add("the spectral, Cheeger, odd-walk and path bounds do not apply to a chain that is not reversible")
	}
	slices.SortStableFunc(o.Bounds, func(a, b Bound) int { return strings.Compare(a.Of, b.Of) })
	return o, nil
}

// run computes one part with its share of the budget or of the time. If a limit stops it,
// that is only worth a note.
func (s *survey) run(
	ctx context.Context, subject string, share float64, compute func(context.Context, *Analysis) error,
) error {
	part := s.analysis.withOptions(s.analysis.Options)
	if !s.deadline.IsZero() {
		part.TimeLimit = max(time.Duration(share*float64(time.Until(s.deadline))), 1)
	}
	limited, part, cancel := part.Within(ctx, chain.Budget(share*float64(overviewBudget)))
	defer cancel()
	err := compute(limited, part)
	if ctx.Err() != nil || !refusedOrStopped(err) {
		return cmp.Or(ctx.Err(), err)
	}
	// Parts that were left out for the same reason share a note.
	i := slices.IndexFunc(s.omitted, func(o omission) bool { return o.cause.Error() == err.Error() })
	if i < 0 {
		i = len(s.omitted)
		s.omitted = append(s.omitted, omission{cause: err})
	}
	s.omitted[i].subjects = append(s.omitted[i].subjects, subject)
	return nil
}

func (s *survey) noteOmissions() {
	for _, o := range s.omitted {
		subjects := strings.Join(o.subjects, ", ")
		if chain.StopOf(o.cause) == chain.TooLarge {
			s.Notes.addEnded(subjects+": "+o.cause.Error(), o.cause)
		} else {
			s.Notes.addEnded(whatEnded(o.cause)+" left out "+subjects, o.cause)
		}
	}
}

// unaffordable returns an error if a part would take more than its budget, or its time, even
// at the given cost. To start it would only take time from the others, and much memory.
func unaffordable(ctx context.Context, a *Analysis, leastNanoseconds float64) error {
	if deadline, timed := ctx.Deadline(); timed && leastNanoseconds > float64(time.Until(deadline)) {
		return context.DeadlineExceeded
	}
	if a.Budget > 0 && leastNanoseconds > float64(a.Budget) {
		return chain.ErrBudget
	}
	return nil
}

// pairs returns the number of ordered pairs of states.
func (s *survey) pairs() float64 { return float64(s.States) * float64(s.States) }

// spectralBound adds a bound that holds for reversible chains in discrete time, if it exists.
func (s *survey) spectralBound(b Bound) {
	if s.m.Reversible && s.analysis.Rate == nil && !b.Value.IsNull() && !b.Truth.IsNull() {
		s.Bounds = append(s.Bounds, b)
	}
}

// timeBound adds an upper bound on the mixing time, if it is finite.
func (s *survey) timeBound(method string, t quantity.Quantity) {
	if !t.IsNull() && t.Upper() != nil && !s.Time.IsNull() {
		s.Bounds = append(s.Bounds, Bound{method, "mixing_time", "τ", upperBound, t, s.Time})
	}
}

func (s *survey) stationaryLaw(ctx context.Context) (err error) {
	ctx, a, cancel := s.analysis.Within(ctx, 0)
	defer cancel()
	s.Classes, err = a.classes(ctx, s.m, &s.Notes)
	if err != nil {
		return err
	}
	s.MinHolding = quantity.Rat(s.m.Holds.Min())
	if a.Rate != nil {
		s.MinHolding = s.Notes.explainMinor(notInContinuousTime(minHoldingQuantity.Name))
	}
	s.PiMin, err = nullIfLimited(piMinQuantity.compute(ctx, a, "", Quick))
	s.Notes.explainMinor(s.PiMin)
	return err
}

func (s *survey) absorption(ctx context.Context) error {
	return s.run(ctx, "the time to absorption", 0.5, func(ctx context.Context, a *Analysis) (err error) {
		s.Absorption, err = a.absorption(ctx, s.m)
		return err
	})
}

func (s *survey) eigenvalues(ctx context.Context) error {
	if limit := s.analysis.TimeLimit; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, max(limit, minEigenvalueTime))
		defer cancel()
	}
	ends, err := s.analysis.Ends(ctx, Quick)
	if err != nil {
		return err
	}
	s.Extremes, err = s.analysis.extremes(ctx, ends, Quick, &s.Notes)
	return err
}

func (s *survey) mixing(ctx context.Context) error {
	result := noMixingTime("the mixing time was not computed")
	err := s.run(ctx, "the mixing time", 0.6, func(ctx context.Context, a *Analysis) error {
		why := unaffordable(ctx, a, leastItemCost*float64(s.Transitions))
		if why != nil && s.m.Reversible && s.m.Ergodic() {
			// The eigenvalues then give the whole interval.
			result = mixing.Result{Time: quantity.Between(quantity.Certified, new(big.Rat), nil), Ended: why}
			return nil
		}
		found, err := a.Mixing(ctx)
		if err == nil {
			result = found
		}
		return err
	})
	if err != nil {
		return err
	}
	opts := s.analysis.MixingOptions()
	if s.m.Reversible && !result.Time.IsNull() {
		// In continuous time P is lazy, so that its absolute gap is its gap.
		result = result.Narrowed(s.m, s.Ends.AbsoluteGap(), opts)
		epsilon := quantity.Rat(opts.Epsilon)
		lower := mixing.SpectralLower(s.AbsoluteGap, epsilon)
		upper := mixing.SpectralUpper(s.AbsoluteGap, s.PiMin, epsilon)
		s.spectralBound(Bound{"spectral", "mixing_time", "τ", lowerBound, lower, result.Time})
		s.spectralBound(Bound{"spectral", "mixing_time", "τ", upperBound, upper, result.Time})
	}
	s.MixingTime = newMixingTime(s.m, opts, result, &s.Notes)
	s.Time = s.analysis.inTime(s.Time)
	return nil
}

// finding adds a quantity, if it has a place in an overview. It does so even if a limit
// leaves the quantity out, so that the keys of JSON do not depend on that.
func (s *survey) finding(ctx context.Context, d Definition) error {
	part := d.overview
	if part == nil {
		return nil
	}
	finding := Finding{Row: d.row(quantity.Null(d.Name+" was not computed"), ""), Minor: true}
	err := s.run(ctx, cmp.Or(part.subject, d.Label), part.share, func(ctx context.Context, a *Analysis) error {
		if a.Rate != nil {
			value, err := a.computeForRates(ctx, d, "", Quick)
			if err == nil {
				finding.Value = value
				finding.Minor = value.IsNull()
			}
			return err
		}
		if part.find != nil {
			return part.find(ctx, s, a, &finding)
		}
		value, err := a.Quantity(ctx, d.Name)
		if err == nil {
			finding.set(value, "")
		}
		return err
	})
	s.Notes.add(Note{Text: finding.Value.Why(), Minor: finding.Minor})
	s.Findings = append(s.Findings, finding)
	return err
}

func (f *Finding) set(value quantity.Quantity, scheme string) {
	f.Value = value
	f.Remark = scheme
	f.Minor = false
}

func (s *survey) conductance(ctx context.Context) error {
	result := conductance.Result{Conductance: quantity.Null("the conductance was not computed")}
	share := 1.0
	if s.deadline.IsZero() && s.Mixing.Ended != nil {
		share = 0.25 // the mixing time has used its whole share of the budget
	}
	err := s.run(ctx, "the conductance", share, func(ctx context.Context, a *Analysis) error {
		found, err := a.Conductance(ctx)
		if err == nil {
			result = a.flowsPerTime(found)
		}
		return err
	})
	s.Bottleneck = newBottleneck(s.m, result, &s.Notes)
	phi := result.Conductance
	two := quantity.Int(2)
	s.spectralBound(Bound{"Cheeger", "gap", "1−λ₂", lowerBound, phi.Mul(phi).Div(two), s.Gap})
	s.spectralBound(Bound{"Cheeger", "gap", "1−λ₂", upperBound, phi.Mul(two), s.Gap})
	if s.m.Reversible && !s.Gap.IsNull() { // only now, or the gap would be bounded by itself
		s.narrow(s.Gap)
	}
	return err
}
