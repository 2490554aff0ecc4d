package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	mixingFromOption = newOption("from", "STATE", "start from STATE, not from the worst start", anyText)
	fromLawOption    = newOption("from-law", "FILE",
		"start from the law in FILE: lines of a state and its probability", anyText)
	distanceOption = newOption("distance", strings.Join(mixing.DistanceNames(), "|"),
		"how the distance from the stationary law is measured", mixing.ParseDistance).or("tv")
	epsilonsOption = repeatedOption{newOption(epsilonOption.Name, "ε",
		"the distance at which the chain has mixed; repeat it, or use commas, for several",
		func(text string) (string, error) {
			_, err := positiveNumbers(text)
			return text, err
		}).or(epsilonOption.Default)}
	curveOption      = newSwitch("curve", "give the distance from the stationary law against time")
	untilOption      = newOption("until", "T", "end the curve at time T (default: twice the mixing time)", chainTime)
	lawOption        = newOption("law", "T", "give the probability of each state at time T", chainTime)
	continuousOption = newSwitch("continuous", "let steps come at rate 1, so that time is a real number")
)

var mixingCommand = command{
	name:    "mixing",
	summary: "the mixing time and its worst start, the distance against time, and the law at a time",
	description: "Finds the least time after which the chain is within ε of its stationary law from every start.\n" +
		"It is exact only if rounding cannot have changed it, and otherwise a proved interval.",
	example: "--epsilon 1/100 --curve",
	onChain: true,
	options: withUsual("0", distanceOption, epsilonsOption, mixingFromOption, fromLawOption,
		curveOption, untilOption, lawOption, continuousOption, plotOption),
	run: runMixing,
}

func chainTime(text string) (*big.Rat, error) {
	t, err := quantity.ParseRat(text)
	if err == nil && t.Sign() < 0 {
		err = fmt.Errorf("%s is before time 0", text)
	}
	return t, err
}

// positiveNumbers reads a list with commas between.
func positiveNumbers(text string) ([]*big.Rat, error) {
	var numbers []*big.Rat
	for item := range strings.SplitSeq(text, ",") {
		r, err := quantity.ParseRat(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		if r.Sign() <= 0 {
			return nil, fmt.Errorf("%s is not above 0", item)
		}
		numbers = append(numbers, r)
	}
	return numbers, nil
}

// epsilons returns every ε on the command line.
func epsilons(c *call) []*big.Rat {
	if !epsilonsOption.given(c) {
		return nil
	}
	all, _ := positiveNumbers(strings.Join(c.values(epsilonsOption.Param), ",")) // check has passed each
	return all
}

// checkMixingOptions refuses options that do not go together.
func checkMixingOptions(c *call) error {
	if untilOption.given(c) && !curveOption.get(c) && !plotOption.given(c) {
		return errors.New("--until needs --curve or --plot")
	}
	if mixingFromOption.given(c) && fromLawOption.given(c) {
		return errors.New("give --from or --from-law, not both")
	}
	for _, epsilon := range epsilons(c) {
		if distance := distanceOption.get(c); distance.AtMostOne() && epsilon.Cmp(big.NewRat(1, 1)) >= 0 {
			return fmt.Errorf("--epsilon: %s is not strictly between 0 and 1, and the %s is never above 1",
				quantity.Rat(epsilon).Brief(15), distance.Label())
		}
	}
	return nil
}

func runMixing(c *call) error {
	if err := checkMixingOptions(c); err != nil {
		return err
	}
	request := workbench.MixingRequest{
		Distance: distanceOption.get(c), Epsilons: epsilons(c),
		From: mixingFromOption.get(c), Continuous: continuousOption.get(c),
		Curve: curveOption.get(c), Until: untilOption.get(c), LawTime: lawOption.get(c),
	}
	if fromLawOption.given(c) {
		file, err := c.open(fromLawOption)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }() // it was only read
		request.FromLaw = file
		request.FromLawName = fromLawOption.get(c)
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
	r, err := a.MixingReport(c.ctx, request)
	if err != nil {
		return flagged(err)
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.rows(r.Rows()...)
	if len(r.Curve) > 0 {
		s.line()
		s.line("t", "distance")
	}
	for _, point := range r.Curve {
		if point.Distance.IsNull() {
			s.line(point.Time.String(), "infinite")
			continue
		}
		s.line(point.Time.String(), point.Distance.Decimal(10), point.Distance.Status().String())
	}
	if r.LawAtTime != nil && !jsonOption.get(c) { // a line for each state is worth making only if it is shown
		s.line()
		s.line(fmt.Sprintf("the law at time %s from %s", r.LawTime.Brief(15), r.LawStart))
		for _, entry := range r.Law {
			s.line(append([]string{entry.State}, shown(entry.Probability)...)...)
		}
	}
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) { return report.Mixing(ctx, a, r) })
}
