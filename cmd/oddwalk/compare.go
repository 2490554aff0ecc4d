package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var (
	withOption = newOption("with", "'CHAIN flags'",
		"the chain to simulate, which must have the same states and stationary law; "+
			"if it names no instance, it runs on this one", catalog.ParseSpec)
	oddFlowOption = newSwitch("odd", "give every route an odd length, so that the bound holds whatever λ_min is")
)

var compareCommand = command{
	name:    "compare",
	summary: "the congestion A with which the chain simulates another, and the bounds that carry over",
	description: "" +
		"Routes each transition of the chain in --with along this chain's own, and finds the exact congestion A.\n" +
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
	a, err := c.analysis()
	if err != nil {
		return err
	}
	with, err := a.Sibling(c.ctx, withOption.get(c), catalog.Inputs{Stdin: os.Stdin})
	if err != nil {
		return fmt.Errorf("--with: %w", err)
	}
	if err := c.checkContinuous(with); err != nil {
		return err
	}
	request := workbench.RouteRequest{Scheme: pathRouting.scheme.get(c)}
	r, err := a.CompareReport(c.ctx, workbench.For(with, a.Options), request, oddFlowOption.get(c))
	if err != nil {
		return flagged(err)
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.line("simulating " + r.With)
	s.congestion("congestion A", r.Routing)
	s.line()
	s.row("the other's gap", r.OtherGap)
	s.row("gap ≥ the other's / A", r.GapBound)
	s.row("gap 1−λ₂", r.Gap)
	s.row("mixing time ≤", r.MixingTimeBound, "Matthews, Theorem 2.28")
	s.row("mixing time"+atEpsilon(a), r.MixingTime)
	return c.print(s)
}
