package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	couplingOption = newOption("coupling", strings.Join(coupling.Couplings(), "|"), "how the two copies step together",
		oneOf(coupling.Couplings()...)).or(coupling.Optimal)
	metricOption = newOption("metric", strings.Join(coupling.Metrics(), "|"),
		"the distance between states (default: hamming, or script if a script defines distance)",
		oneOf(coupling.Metrics()...))

	influenceOption = newSwitch("influence",
		"show instead how the effect of one change of a boundary decays with distance")
	simulateOption = newSwitch("simulate",
		"estimate the meeting time from two distant starts, without listing the states")
	couplingRunsOption = newOption("runs", "N", "simulate N pairs of copies",
		whole(coupling.MinRuns, 1e8)).or(strconv.Itoa(coupling.DefaultRuns))
	giveUpOption = newOption("steps", "T",
		"give up on simulated copies that have not met after T steps (default: 10^7, or 100 a site if that is more)",
		whole(1, 1e15))
)

var couplingCommand = command{
	name:    "coupling",
	summary: "a coupling's contraction β and meeting time, and the bounds that follow",
	description: "Gives β = max E d(X′,Y′)/d(x,y) as a fraction, with a pair that attains it. On the chain of two\n" +
		"copies it gives the expected meeting time, and each theorem's bound beside the true mixing time.",
	onChain: true,
	options: withUsual("0", couplingOption, metricOption, epsilonOption, influenceOption, simulateOption,
		couplingRunsOption, giveUpOption, seedOption),
	run: runCoupling,
}

func runCoupling(c *call) error {
	if err := checkCouplingFlags(c); err != nil {
		return err
	}
	a, err := c.analysis()
	switch {
	case err != nil:
		return err
	case simulateOption.get(c):
		return simulateCoupling(c, a)
	case influenceOption.get(c):
		return showInfluence(c, a)
	}
	r, err := a.CouplingReport(c.ctx, couplingOption.get(c), metricOption.get(c))
	if err != nil {
		return err
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.line(fmt.Sprintf("the %s coupling, in the %s metric", r.Coupling, r.Metric))
	s.row("contraction β", r.Contraction, fromPair(r.ContractionPair))
	s.rowUnless(r.DiameterLeftOut, "diameter D", r.Diameter)
	s.rowUnless(r.MeetingLeftOut, "expected meeting time", r.MeetingTime, fromPair(r.MeetingPair))
	s.rows(r.Row(false))
	s.line()
	s.line("Matthews 2008", "mixing time ≤", "from")
	for _, bound := range r.Bounds {
		s.couplingBound(bound, boundRemarks[bound.Name])
	}
	s.couplingBound(r.Slowed, "; for the slowed chain (P+pI)/(1+p), not this one")
	return c.print(s)
}

// checkCouplingFlags refuses the options that the chosen kind of work would ignore.
func checkCouplingFlags(c *call) error {
	why := "needs --simulate"
	idle := []flag{couplingRunsOption, giveUpOption, seedOption}
	switch {
	case simulateOption.get(c):
		why = "does not go with --simulate"
		idle = []flag{influenceOption, epsilonOption, maxStatesOption, metricOption}
		if couplingOption.given(c) && couplingOption.get(c) != coupling.Shared {
			return errors.New("--simulate runs the shared coupling only")
		}
	case influenceOption.get(c):
		why = "does not go with --influence"
		idle = append(idle, couplingOption, metricOption, epsilonOption)
	}
	for _, f := range idle {
		if len(c.values(f.param())) > 0 {
			return fmt.Errorf("--%s %s", f.param().Name, why)
		}
	}
	return nil
}

// rowUnless is [sheet.row] for a quantity that a limit may have left out.
func (s *sheet) rowUnless(leftOut bool, label string, q quantity.Quantity, remarks ...string) {
	if leftOut {
		s.line(label, "not computed", "–")
	} else {
		s.row(label, q, remarks...)
	}
}

// fromPair returns the remark that names two starts, if there are any.
func fromPair(pair *workbench.States) string {
	if pair == nil {
		return ""
	}
	return "from " + pair.Spell(0) + " and " + pair.Spell(1)
}

// boundRemarks say where a bound with no constants comes from.
var boundRemarks = map[string]string{"coupling-lemma": "the first t with P(not met) ≤ ε", "contraction-time": "β < 1"}

// couplingBound adds a theorem's bound and its constants, or why it does not apply.
func (s *sheet) couplingBound(b workbench.CouplingBound, remark string) {
	if b.Time.IsNull() {
		s.line(b.Source, "none", b.WhyNot)
		return
	}
	var terms []string
	add := func(prefix string, constant quantity.Quantity) {
		if !constant.IsNull() {
			terms = append(terms, prefix+constant.String())
		}
	}
	add("p = ", b.P)
	add("α = ", b.Alpha)
	add("δ = ", b.Delta)
	add("meeting time ≤ ", b.Meeting)
	s.line(b.Source, b.Time.String(), strings.Join(terms, ", ")+remark)
}

func showInfluence(c *call, a *workbench.Analysis) error {
	r, err := a.InfluenceReport(c.ctx)
	if err != nil {
		return err
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.line("distance", "largest total variation at a site")
	for _, influence := range r.Influence {
		remark := "no two boundaries differ at just one site"
		if !influence.Variation.IsNull() {
			remark = fmt.Sprintf("at %s, when %s changes", influence.Site, influence.Changed)
		}
		s.row(strconv.Itoa(influence.Distance), influence.Variation, remark)
	}
	s.line()
	s.row("spectral independence", r.SpectralIndependence)
	return c.print(s)
}

func simulateCoupling(c *call, a *workbench.Analysis) error {
	if couplingOption.given(c) {
		if err := coupling.CheckShared(a.Chain); err != nil {
			return err
		}
	}
	opts := coupling.SimulateOptions{Seed: c.seed(), Runs: couplingRunsOption.get(c), Steps: giveUpOption.get(c)}
	r, err := a.SimulationReport(c.ctx, opts)
	if err != nil {
		return err
	}
	s := sheetOf(r)
	from := "from " + r.Starts[0] + " and " + r.Starts[1]
	if len(from) > 80 {
		from = fmt.Sprintf("from two starts at Hamming distance %d, which --json lists", r.Simulation.Distance)
	}
	s.line(fmt.Sprintf("the %s coupling, with seed %d, %s", r.Coupling, r.Seed, from))
	s.line()
	s.row("expected meeting time", r.MeetingTime)
	if times := r.Simulation.Times; len(times) > 0 {
		s.line("runs that met", strconv.Itoa(r.Runs),
			fmt.Sprintf("in %d to %d steps", slices.Min(times), slices.Max(times)))
	}
	return c.print(s)
}
