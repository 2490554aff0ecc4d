package workbench

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
)

// spectralBound adds a bound that holds for reversible chains, if it exists.
func (s *survey) spectralBound(b Bound) {
	if s.m.Reversible && !b.Value.IsNull() && !b.Truth.IsNull() {
		s.Bounds = append(s.Bounds, b)
	}
}

func (s *survey) eigenvalues(ctx context.Context) (err error) {
	s.Ends, err = s.a.Ends(ctx, Quick)
	return err
}

func (s *survey) mixing(ctx context.Context) error {
	s.Mixing = mixing.Result{Time: quantity.Null("the mixing time was not computed"), Start: -1}
	if s.tooManyTransitions(ctx, 5e7) { // then the eigenvalues give the whole interval
		ended, cancel := context.WithDeadline(ctx, time.Time{})
		defer cancel()
		ctx = ended
	}
	result, err := s.a.Mixing(ctx)
	if err != nil {
		return err
	}
	if s.Mixing = result; !s.m.Reversible || result.Time.IsNull() {
		return nil
	}
	gap, epsilon := s.Ends.AbsoluteGap(), quantity.Rat(s.a.Epsilon)
	lower, upper := mixing.SpectralLower(gap, epsilon), mixing.SpectralUpper(gap, quantity.Rat(s.m.Pi.Min()), epsilon)
	s.Mixing = result.Narrowed(s.m, gap, s.a.MixingOptions())
	s.spectralBound(Bound{"spectral", mixingTimeQuantity.Name, "τ", false, lower, s.Mixing.Time})
	s.spectralBound(Bound{"spectral", mixingTimeQuantity.Name, "τ", true, upper, s.Mixing.Time})
	return nil
}

func (s *survey) conductance(ctx context.Context) error {
	s.Conductance.Conductance = quantity.Null("the conductance was not computed")
	result, err := s.a.Conductance(ctx)
	if err != nil {
		return err
	}
	s.Conductance = result
	phi, two := result.Conductance, quantity.Int(2)
	s.spectralBound(Bound{"Cheeger", gapQuantity.Name, "1−λ₂", false, phi.Mul(phi).Div(two), s.Ends.Gap()})
	s.spectralBound(Bound{"Cheeger", gapQuantity.Name, "1−λ₂", true, phi.Mul(two), s.Ends.Gap()})
	return nil
}

// congestion records the result of a scheme, and returns its congestion. One that
// was cut short bounds nothing.
func (s *survey) congestion(name, symbol string, r *paths.Result, err error) (quantity.Quantity, error) {
	if err == nil {
		err = r.Ended
	}
	if err != nil {
		return quantity.Quantity{}, err
	}
	s.Findings = append(s.Findings, Finding{name, r.Scheme, symbol, r.Congestion})
	return r.Congestion, nil
}

func (s *survey) oddWalks(ctx context.Context) error {
	if s.tooManyTransitions(ctx, 1e8) {
		return context.DeadlineExceeded
	}
	scheme := ""
	if s.m.Holds.Min().Sign() > 0 {
		scheme = "self-loop" // these are the shortest walks, and need no search
	}
	r, err := s.a.OddWalks(ctx, scheme)
	eta, err := s.congestion(oddWalkCongestionQuantity.Name, "η", r, err)
	if err != nil {
		return err
	}
	var bound quantity.Quantity
	if s.m.Reversible {
		bound = paths.SmallestBound(eta)
	}
	s.Findings = append(s.Findings, Finding{Name: oddWalkBoundQuantity.Name, Value: bound})
	s.spectralBound(Bound{"odd walks", smallestQuantity.Name, "λ_min", false, bound, s.Ends.Smallest()})
	return nil
}

func (s *survey) paths(ctx context.Context) error {
	if s.tooManyPairs(ctx, 1e8) {
		return context.DeadlineExceeded
	}
	r, err := s.a.Paths(ctx, "")
	rho, err := s.congestion(congestionQuantity.Name, "ρ", r, err)
	if err == nil {
		s.spectralBound(Bound{"paths", gapQuantity.Name, "1−λ₂", false, paths.GapBound(rho), s.Ends.Gap()})
	}
	return err
}

// tooManyPairs reports whether work on every pair of states cannot end in time, even
// at the given rate. To start it would only take time from the conductance.
func (s *survey) tooManyPairs(ctx context.Context, aSecond float64) bool {
	return outlasts(ctx, float64(s.m.Len())*float64(s.m.Len())/aSecond)
}

// tooManyTransitions is the same for work on every transition, which to start would
// also take more memory than the matrix does.
func (s *survey) tooManyTransitions(ctx context.Context, aSecond float64) bool {
	return outlasts(ctx, float64(len(s.m.Targets))/aSecond)
}

func outlasts(ctx context.Context, seconds float64) bool {
	deadline, ok := ctx.Deadline()
	return ok && seconds > time.Until(deadline).Seconds()
}

func (s *survey) contraction(ctx context.Context) error {
	if s.tooManyPairs(ctx, 1e8) {
		return context.DeadlineExceeded
	}
	coupled := s.a.Coupled("", "")
	result, err := coupled.Contraction(ctx)
	if errors.Is(err, coupling.ErrUnfit) {
		return nil
	}
	if err = cmp.Or(err, result.Ended); err != nil {
		return err
	}
	s.Findings = append(s.Findings, Finding{contractionQuantity.Name, coupling.Optimal, "β", result.Beta})
	bound, err := coupled.ContractionBound(ctx)
	s.timeBound("contraction", bound.Time)
	return err
}

// couplingTime is skipped on a large chain with no note, as the pair chain is for small ones.
func (s *survey) couplingTime(ctx context.Context) error {
	if s.tooManyPairs(ctx, 2e5) || s.Mixing.Time.IsNull() {
		return nil
	}
	t, err := s.a.Coupled("", "").CouplingTime(ctx)
	if errors.Is(err, coupling.ErrUnfit) {
		return nil
	}
	s.timeBound("coupling", t)
	return err
}

// timeBound adds an upper bound on the mixing time, if it is finite.
func (s *survey) timeBound(method string, t quantity.Quantity) {
	if !t.IsNull() && t.Upper() != nil && !s.Mixing.Time.IsNull() {
		s.Bounds = append(s.Bounds, Bound{method, mixingTimeQuantity.Name, "τ", true, t, s.Mixing.Time})
	}
}
