package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var (
	withOption    = newOption("with", "'CHAIN flags'", "the chain to simulate, which must have the same states and stationary law; if it names no instance, it runs on this one", catalog.ParseSpec)
	oddFlowOption = newSwitch("odd", "give every route an odd length, so that the bound holds whatever λ_min is")
)

var compareCommand = command{
	name:    "compare",
	summary: "the congestion A with which the chain simulates another, and the bounds that carry over",
	description: "Routes each transition of the chain in --with along this chain's own, and finds the exact congestion A.\n" +
		"This chain's gap is then at least the other's over A, and its mixing time is bounded by the other's.",
	example: `--with "INSTANCE --lazy"`,
	onChain: true,
	options: withUsual("", withOption, oddFlowOption, pathRouting.scheme, epsilonOption),
	run:     runCompare,
}

func runCompare(c *call) error {
	if !withOption.given(c) {
		return errors.New("compare needs --with 'CHAIN flags', the chain to simulate")
	}
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	with, err := a.Sibling(c.ctx, withOption.get(c), catalog.Inputs{Stdin: os.Stdin})
	if err != nil {
		return fmt.Errorf("--with: %w", err)
	}
	other := workbench.For(with, a.Options)
	simulated, err := other.Matrix(c.ctx)
	if err != nil {
		return fmt.Errorf("--with: %w", err)
	}
	for _, note := range with.Notes {
		s.note(note)
	}
	scheme, odd := pathRouting.scheme.get(c), oddFlowOption.get(c)
	routing, cancel := c.limitedFor(scheme)
	defer cancel()
	result, err := a.Compare(routing, other, scheme, odd)
	if err != nil {
		return err
	}
	s.key("with", with.Spec.String())
	s.key("odd", odd)
	s.line("simulating " + with.Spec.String())
	s.congestion("comparison_congestion", "congestion A", m, result)
	ctx, cancel := c.limited()
	defer cancel()
	if err := s.gapByComparison(ctx, a, other, workbench.IfReversible(m, workbench.IfReversible(simulated, result.Congestion))); err != nil {
		return err
	}
	if err := s.timeByComparison(ctx, a, other, m, result.Congestion, odd); err != nil {
		return err
	}
	return c.print(s)
}

func (s *sheet) gapByComparison(ctx context.Context, a, other *workbench.Analysis, congestion quantity.Quantity) error {
	gap, err := aside(other.Compute(ctx, "gap", "", workbench.Quick))
	if err != nil {
		return err
	}
	s.line()
	s.quantity("other_gap", "the other's gap", gap)
	s.quantity("gap_bound", "gap ≥ the other's / A", paths.ComparisonGapBound(congestion, gap))
	_, err = s.truth(ctx, a, "gap", "gap 1−λ₂")
	return err
}

// comparedBudget is the milliseconds for the other chain's mixing time, which the
// bound rests on. Past them the bound is an interval.
const comparedBudget = 2 * time.Second

func (s *sheet) timeByComparison(ctx context.Context, a, other *workbench.Analysis, m *enumerate.Matrix, congestion quantity.Quantity, odd bool) error {
	other.Budget = comparedBudget
	bound, err := aside(a.ComparisonTime(ctx, other, congestion, odd))
	if err != nil {
		return err
	}
	s.quantity("mixing_time_bound", "mixing time ≤", bound, "Matthews, Theorem 2.28")
	_, err = s.timeAside(ctx, a, m, false)
	return err
}
