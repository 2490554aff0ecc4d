package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	mixingFromOption = newOption("from", "STATE", "start from STATE, not from the worst start", anyText)
	curveOption      = newSwitch("curve", "give the distance from the stationary law against time")
	untilOption      = newOption("until", "T", "end the curve at time T (default: twice the mixing time)", chainTime)
	lawOption        = newOption("law", "T", "give the probability of each state at time T", chainTime)
	continuousOption = newSwitch("continuous", "let steps come at rate 1, so that time is a real number")
)

var mixingCommand = command{
	name:    "mixing",
	summary: "the mixing time and its worst start, the distance against time, and the law at a time",
	description: "Finds the least time after which the chain is within ε of its stationary law, in total variation,\n" +
		"from every start. It is exact only if rounding cannot have changed it, and otherwise a proved interval.",
	example: "--epsilon 1/100 --curve",
	onChain: true,
	options: withUsual("0", epsilonOption, mixingFromOption, curveOption, untilOption, lawOption, continuousOption, plotOption),
	run:     runMixing,
}

func chainTime(text string) (*big.Rat, error) {
	t, err := quantity.ParseRat(text)
	if err == nil && t.Sign() < 0 {
		err = fmt.Errorf("%s is before time 0", text)
	}
	return t, err
}

func runMixing(c *call) error {
	if untilOption.given(c) && !curveOption.get(c) && !plotOption.given(c) {
		return errors.New("--until needs --curve or --plot")
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	for _, o := range []option[*big.Rat]{lawOption, untilOption} {
		if o.given(c) && !o.get(c).IsInt() && !continuousOption.get(c) && a.Rate == nil {
			return fmt.Errorf("--%s needs a whole number of steps, or --continuous", o.Name)
		}
	}
	r, err := a.MixingReport(c.ctx, workbench.MixingRequest{
		From: mixingFromOption.get(c), Continuous: continuousOption.get(c),
		Curve: curveOption.get(c), Until: untilOption.get(c), LawTime: lawOption.get(c),
	})
	if err != nil {
		return flagged(err)
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.rows(r.MixingTime.Row(r.Continuous))
	if len(r.Curve) > 0 {
		s.line()
		s.line("t", "distance")
	}
	for _, point := range r.Curve {
		s.line(point.Time.String(), point.Distance.Decimal(10), point.Distance.Status().String())
	}
	if r.LawAtTime != nil && !jsonOption.get(c) { // a line for each state is worth making only if it is shown
		s.line()
		s.line(fmt.Sprintf("the law at time %s from %s", workbench.Briefly(r.LawTime), r.LawStart))
		for _, entry := range r.Law {
			s.line(append([]string{entry.State}, shown(entry.Probability)...)...)
		}
	}
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) { return report.Mixing(ctx, a, r) })
}
