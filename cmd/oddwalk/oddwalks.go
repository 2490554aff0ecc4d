package main

import (
	"context"
	"fmt"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	walkRouting = routing{
		scheme: newSchemeOption(workbench.WalkSchemes, "how each state's walk is chosen"),
		file: newOption("walks", "FILE",
			"score the walks of odd_walk(x) in FILE.star, or those in FILE, one a line: a -> b -> c -> a", anyText),
	}
	showWalkOption = newOption("show", "STATE", "print the walk of STATE, move by move", anyText)
)

var oddWalksCommand = command{
	name:    "odd-walks",
	summary: "the congestion η of closed odd walks, its bound on λ_min, and whether laziness is needed",
	description: "" +
		"Gives each state a closed walk of odd length, and finds their exact congestion η. Then λ_min ≥ −1 + 2/η,\n" +
		"so the chain need not be made lazy to bound its mixing time.",
	example: "--scheme best",
	onChain: true,
	options: withUsual("", walkRouting.scheme, walkRouting.file, saveOption, showWalkOption, epsilonOption, plotOption),
	run:     runOddWalks,
}

func runOddWalks(c *call) error {
	a, err := c.analysis()
	if err != nil {
		return err
	}
	request, done, err := walkRouting.request(c, a)
	if err != nil {
		return err
	}
	defer done()
	request.From = showWalkOption.get(c)
	r, err := a.OddWalksReport(c.ctx, request)
	if err != nil {
		return flagged(err)
	}
	if err := c.saveRoutes(r.Result); err != nil {
		return err
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.congestion("congestion η", r.Routing)
	s.line()
	s.row("λ_min ≥ −1 + 2/η", r.Bound, "Diaconis and Saloff-Coste")
	s.row("λ_min ≥ −1 + 2/ι", r.WeightedBound, "Diaconis and Stroock")
	s.row("smallest λ_min", r.Smallest)
	s.row("second largest λ₂", r.SecondLargest)
	s.row("mixing time"+atEpsilon(a), r.MixingTime)
	s.row("lazy mixing time"+atEpsilon(a), r.LazyMixingTime)
	s.line()
	if !r.Smallest.IsNull() && !r.SecondLargest.IsNull() {
		s.line(limitSentence(r))
	}
	if r.WalksSuffice {
		s.line("These walks are enough to show it, given λ₂.")
	}
	if r.Laziness != "" {
		s.line(lazinessSentence(r))
	}
	s.routes(r.Routes)
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) { return report.OddWalks(ctx, a, r) })
}

// limitSentence says which end of the spectrum limits mixing.
func limitSentence(r *workbench.OddWalksReport) string {
	switch {
	case !r.Irreducible:
		return "λ₂ = 1 limits this chain: it is reducible, and laziness cannot mend that."
	case *r.Period > 1:
		return "λ_min = −1 limits this chain: it is bipartite, so no odd walk exists."
	case r.LimitedBy == workbench.TopEnd:
		return "λ₂ limits this chain: λ_min is farther from −1 than λ₂ is from 1."
	case r.LimitedBy == workbench.BottomEnd:
		return "λ_min limits this chain: it is nearer to −1 than λ₂ is to 1."
	case r.LimitedBy == workbench.BothEnds:
		return "λ₂ and λ_min limit this chain equally."
	}
	return "λ₂ and −λ_min are too close to tell which limits this chain."
}

// lazinessSentence says whether the chain gains by being lazy, where that is known.
func lazinessSentence(r *workbench.OddWalksReport) string {
	if r.Laziness == workbench.LazinessNeeded {
		return fmt.Sprintf("It never mixes, but the lazy chain does, at time %s.", spellTime(r.LazyMixingTime))
	}
	if r.Laziness == workbench.LazinessNeutral {
		return fmt.Sprintf("Laziness changes nothing: both chains mix at time %v.", r.MixingTime)
	}
	times := fmt.Sprintf("it mixes at time %s, and the lazy chain at %s.",
		spellTime(r.MixingTime), spellTime(r.LazyMixingTime))
	if r.Laziness == workbench.LazinessHelps {
		return "Laziness helps: " + times
	}
	return "Laziness only slows it: " + times
}

// spellTime spells a mixing time, which may be an interval, for a sentence.
func spellTime(time quantity.Quantity) string {
	switch {
	case time.Status() == quantity.Exact:
		return time.String()
	case time.Upper() == nil:
		return fmt.Sprintf("%v or later", quantity.Rat(time.Lower()))
	}
	return fmt.Sprintf("%v to %v", quantity.Rat(time.Lower()), quantity.Rat(time.Upper()))
}
