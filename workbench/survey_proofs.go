package workbench

import (
	"cmp"
	"context"
	"errors"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file has the parts of an [Overview] that come from proof techniques: each gives a
// number, and the bound that follows from it.

// surveyRoutes scores a scheme within the analysis's budget. One that is cut short bounds nothing.
func surveyRoutes(
	ctx context.Context, a *Analysis, problemOf func(context.Context) (*paths.Problem, error), scheme string,
	finding *Finding,
) error {
	m, err := a.Matrix(ctx)
	if err != nil {
		return err
	}
	law, err := m.StationaryLaw(ctx)
	if err != nil {
		return err
	}
	if law.Status != quantity.Exact && a.Budget > 0 && !m.HasTransientStates() {
		return chain.ErrBudget // routes are weighed with the exact law, which is not quick
	}
	p, err := problemOf(ctx)
	if err != nil {
		return err
	}
	result, err := a.score(ctx, p, scheme, a.Budget)
	if err != nil {
		return err
	}
	if result.Ended == nil {
		finding.set(result.Congestion, result.Scheme)
	}
	return result.Ended
}

func surveyOddWalks(ctx context.Context, s *survey, a *Analysis, finding *Finding) error {
	scheme := "shortest"
	if s.m.Holds.Min().Sign() > 0 {
		scheme = "self-loop" // these are the shortest walks, and need no search
	}
	err := unaffordable(ctx, a, leastItemCost*float64(s.Transitions))
	if err == nil {
		err = surveyRoutes(ctx, a, a.WalkProblem, scheme, finding)
	}
	bound := Finding{Row: Row{Name: "odd_walk_bound"}, Minor: true}
	switch {
	case err != nil:
		bound.Value = s.Notes.explainMinor(quantity.Null("odd_walk_bound was not computed"))
	case s.m.Reversible:
		bound.Value = s.Notes.Explain(paths.SmallestBound(finding.Value))
	}
	s.Findings = append(s.Findings, bound)
	s.spectralBound(Bound{"odd walks", "smallest", "λ_min", lowerBound, bound.Value, s.Smallest})
	return err
}

func surveyPaths(ctx context.Context, s *survey, a *Analysis, finding *Finding) error {
	if err := unaffordable(ctx, a, leastItemCost*s.pairs()); err != nil {
		return err
	}
	err := surveyRoutes(ctx, a, a.PathProblem, "auto", finding)
	s.spectralBound(Bound{"paths", "gap", "1−λ₂", lowerBound, paths.GapBound(finding.Value), s.Gap})
	return err
}

// surveyCoupling finds β for the optimal coupling and, if the chain is small, the coupling time.
func surveyCoupling(ctx context.Context, s *survey, a *Analysis, finding *Finding) error {
	if err := unaffordable(ctx, a, leastItemCost*s.pairs()); err != nil {
		return err
	}
	coupled := a.Coupled("", "")
	result, err := coupled.Contraction(ctx)
	if errors.Is(err, coupling.ErrUnfit) {
		return nil
	}
	if err != nil || result.Ended != nil {
		return cmp.Or(err, result.Ended)
	}
	finding.set(result.Beta, coupling.Optimal)
	bound, err := coupled.ContractionBound(ctx)
	if err != nil {
		return err
	}
	s.timeBound("contraction", bound.Time)

	// The chain of two copies is only for small chains, so it is passed over with no note.
	if s.Time.IsNull() || unaffordable(ctx, a, leastCoupledPairCost*s.pairs()) != nil {
		return nil
	}
	couplingTime, err := coupled.CouplingTime(ctx)
	if refusedOrStopped(err) || errors.Is(err, coupling.ErrUnfit) {
		return nil
	}
	s.timeBound("coupling", couplingTime)
	return err
}
