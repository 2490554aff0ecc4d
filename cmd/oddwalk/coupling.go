package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	couplingOption = newOption("coupling", strings.Join(coupling.Couplings(), "|"), "how the two copies step together", oneOf(coupling.Couplings()...)).or(coupling.Optimal)
	metricOption   = newOption("metric", strings.Join(coupling.Metrics(), "|"), "the distance between states", oneOf(coupling.Metrics()...)).or(coupling.Hamming)

	influenceOption    = newSwitch("influence", "show instead how the effect of one change of a boundary decays with distance")
	simulateOption     = newSwitch("simulate", "estimate the meeting time from two distant starts, without listing the states")
	couplingRunsOption = newOption("runs", "N", "simulate N pairs of copies", whole(coupling.MinRuns, 1e8)).or(strconv.Itoa(coupling.DefaultRuns))
	giveUpOption       = newOption("steps", "T", "give up on simulated copies that have not met after T steps (default: 10^7, or 100 a site if that is more)", whole(1, 1e15))
)

var couplingCommand = command{
	name:    "coupling",
	summary: "a coupling's contraction β and meeting time, and the bounds that follow",
	description: "Gives β = max E d(X′,Y′)/d(x,y) as a fraction, with a pair that attains it. On the chain of two\n" +
		"copies it gives the expected meeting time, and each theorem's bound beside the true mixing time.",
	onChain: true,
	options: withUsual("0", couplingOption, metricOption, epsilonOption, influenceOption, simulateOption, couplingRunsOption, giveUpOption, seedOption),
	run: func(c *call) error {
		if err := checkCouplingFlags(c); err != nil {
			return err
		}
		if simulateOption.get(c) {
			return simulateCoupling(c)
		}
		a, m, s, err := c.enumerate()
		if err != nil {
			return err
		}
		ctx, cancel := c.limited()
		defer cancel()
		if influenceOption.get(c) {
			err = s.influence(ctx, m)
		} else {
			err = s.coupling(ctx, a, m, couplingOption.get(c), metricOption.get(c))
		}
		if err != nil {
			return err
		}
		return c.print(s)
	},
}

// checkCouplingFlags refuses the options that the chosen kind of work would ignore.
func checkCouplingFlags(c *call) error {
	why, idle := "needs --simulate", []flag{couplingRunsOption, giveUpOption, seedOption}
	switch {
	case simulateOption.get(c):
		why, idle = "does not go with --simulate", []flag{influenceOption, epsilonOption, maxStatesOption, metricOption}
		if couplingOption.given(c) && couplingOption.get(c) != coupling.Shared {
			return errors.New("--simulate runs the shared coupling only")
		}
	case influenceOption.get(c):
		why, idle = "does not go with --influence", append(idle, couplingOption, metricOption, epsilonOption)
	}
	for _, f := range idle {
		if len(c.values(f.param())) > 0 {
			return fmt.Errorf("--%s %s", f.param().Name, why)
		}
	}
	return nil
}

// notComputed begins the reason for a null that stands for a number which may exist.
const notComputed = "not computed: "

// leftOut turns the refusal of a later part of the work into a null that says why.
func leftOut(err error) (quantity.Quantity, error) {
	switch {
	case work.Stopped(err):
		return quantity.Null(notComputed + "the time limit came first"), nil
	case errors.Is(err, work.ErrLimit):
		return quantity.Null(notComputed + err.Error()), nil
	}
	return quantity.Quantity{}, err
}

// unlessLeftOut is [sheet.quantity] for one that [leftOut] may have made.
func (s *sheet) unlessLeftOut(name, label string, q quantity.Quantity, remarks ...string) {
	if !strings.HasPrefix(q.Why(), notComputed) {
		s.quantity(name, label, q, remarks...)
		return
	}
	s.record(name, q)
	s.line(label, "not computed", "–")
}

// statePair adds two states to the JSON, and returns them as a remark.
func (s *sheet) statePair(name string, m *enumerate.Matrix, x, y int) string {
	if x == y {
		s.key(name, nil)
		return ""
	}
	s.key(name, []string{m.Spell(x), m.Spell(y)})
	return "from " + m.Spell(x) + " and " + m.Spell(y)
}

// contraction adds β and its pair, with a note if β is only bounded below.
func (s *sheet) contraction(m *enumerate.Matrix, result coupling.Contraction) {
	s.quantity("contraction", "contraction β", result.Beta, s.statePair("contraction_pair", m, result.X, result.Y))
	switch {
	case work.Stopped(result.Ended):
		s.note("the time limit ended the search for the worst pair, so β is only bounded below")
	case result.Ended != nil:
		s.note("β is only bounded below: " + result.Ended.Error())
	}
}

// coupling adds β, and then as much as the limits allow. The cheap parts come first.
func (s *sheet) coupling(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, name, metric string) error {
	coupled := a.Coupled(name, metric)
	contraction, err := coupled.Contraction(ctx)
	if err != nil {
		return err
	}
	s.key("coupling", name)
	s.key("metric", metric)
	s.line(fmt.Sprintf("the %s coupling, in the %s metric", name, metric))
	s.contraction(m, contraction)
	var failures []error
	orNull := func(q *quantity.Quantity, err error) {
		if err != nil {
			*q, err = leftOut(err)
			failures = append(failures, err)
		}
	}
	diameter, err := coupled.Diameter(ctx)
	orNull(&diameter, err)
	contracting, err := coupled.ContractionBound(ctx)
	orNull(&contracting.Time, err)
	slowed, err := coupled.Slowed(ctx)
	orNull(&slowed.Time, err)
	changes, err := coupled.Changes(ctx)
	orNull(&changes.Beta, err)
	meeting, err := coupled.Meeting(ctx, workbench.Certified)
	orNull(&meeting.Time, err)
	unmet := meeting.Time
	if !unmet.IsNull() {
		unmet, err = coupled.CouplingTime(ctx)
		orNull(&unmet, err)
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	s.unlessLeftOut("metric_diameter", "diameter D", diameter)
	s.unlessLeftOut("meeting_time", "expected meeting time", meeting.Time, s.statePair("meeting_pair", m, meeting.X, meeting.Y))
	s.record("coupling_time", unmet)
	if err := s.trueMixingTime(ctx, a, m); err != nil {
		return err
	}
	s.couplingBounds(slices.Concat([]coupling.Bound{{Name: "coupling-lemma", Source: "Lemma 2.13", Time: unmet}, contracting}, changes.Bounds(a.Epsilon)), slowed)
	return nil
}

// trueMixingTime adds the mixing time, for comparison, if that takes at most some seconds.
func (s *sheet) trueMixingTime(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix) error {
	const budget = 3 * time.Second
	bounded := a.AtEpsilon(a.Epsilon)
	bounded.Budget = budget
	result, err := bounded.Mixing(ctx)
	if err != nil {
		result.Start = -1
		if result.Time, err = leftOut(err); err != nil {
			return err
		}
	}
	s.mixingTime(m, bounded.MixingOptions(), result)
	return nil
}

// A theoremRecord is the JSON of what one theorem gives.
type theoremRecord struct {
	Name    string            `json:"name"`
	Source  string            `json:"source"`
	Time    quantity.Quantity `json:"mixing_time"`
	Meeting quantity.Quantity `json:"meeting_time"`
	Alpha   quantity.Quantity `json:"alpha"`
	Delta   quantity.Quantity `json:"delta"`
	P       quantity.Quantity `json:"p"`
	Why     string            `json:"why_not,omitempty"`
}

func (s *sheet) couplingBounds(bounds []coupling.Bound, slowed coupling.Slowed) {
	s.line()
	s.line("Matthews 2008", "mixing time ≤", "from")
	record := func(b coupling.Bound, p quantity.Quantity, remark string) theoremRecord {
		var terms []string
		for i, q := range []quantity.Quantity{p, b.Alpha, b.Delta, b.Meeting} {
			if !q.IsNull() {
				terms = append(terms, [...]string{"p = ", "α = ", "δ = ", "meeting time ≤ "}[i]+q.String())
			}
		}
		if b.Time.IsNull() {
			s.line(b.Source, "none", b.Time.Why())
		} else {
			s.line(b.Source, b.Time.String(), strings.Join(terms, ", ")+remark)
		}
		return theoremRecord{b.Name, b.Source, b.Time, b.Meeting, b.Alpha, b.Delta, p, b.Time.Why()}
	}
	remarks := map[string]string{"coupling-lemma": "the first t with P(not met) ≤ ε", "contraction-time": "β < 1"}
	var records []theoremRecord
	for _, b := range bounds {
		records = append(records, record(b, quantity.Quantity{}, remarks[b.Name]))
	}
	s.key("bounds", records)
	s.key("slowed", record(slowed.Bound, slowed.P, "; for the slowed chain (P+pI)/(1+p), not this one"))
}
