package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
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
	for _, o := range []option[*big.Rat]{lawOption, untilOption} {
		if o.given(c) && !o.get(c).IsInt() && !continuousOption.get(c) {
			return fmt.Errorf("--%s needs a whole number of steps, or --continuous", o.Name)
		}
	}
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	opts := a.MixingOptions()
	opts.Continuous = continuousOption.get(c)
	if mixingFromOption.given(c) {
		x, err := m.Find(mixingFromOption.get(c))
		if err != nil {
			return fmt.Errorf("--from: %w", err)
		}
		opts.From = []int{x}
	}
	ctx, cancel := c.limited()
	defer cancel()
	// A law from a given start comes first, since the mixing time may use up the limit.
	law := &sheet{}
	if lawOption.given(c) && len(opts.From) > 0 {
		if err := law.law(ctx, m, opts, opts.From[0], lawOption.get(c)); err != nil {
			return err
		}
	}
	result, err := a.MixingWith(ctx, opts)
	if errors.Is(err, work.ErrLimit) && lawOption.given(c) { // a law needs no stationary law
		result, err = mixing.Result{Time: quantity.Null("the mixing time was not computed: " + err.Error()), Start: -1}, nil
	}
	if err != nil {
		return err
	}
	s.key("continuous", opts.Continuous)
	s.mixingTime(m, opts, result)
	until := cmp.Or(untilOption.get(c), result.Horizon())
	var points []mixing.Point
	if curveOption.get(c) {
		if points, err = mixing.Curve(ctx, m, until, opts); err != nil {
			return fmt.Errorf("--curve: %w", withAdvice(err))
		}
		s.curve(ctx, points)
	}
	if lawOption.given(c) && len(opts.From) == 0 {
		if err := law.law(ctx, m, opts, max(0, result.Start), lawOption.get(c)); err != nil {
			return err
		}
	}
	s.keys, s.lines = append(s.keys, law.keys...), append(s.lines, law.lines...)
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) {
		return report.Mixing(ctx, a, opts, result, points, until)
	})
}

// mixingTime adds a mixing time, its ε and its start.
func (s *sheet) mixingTime(m *enumerate.Matrix, opts mixing.Options, result mixing.Result) {
	s.key("epsilon", quantity.Rat(opts.Epsilon))
	label, remark := "mixing time at ε = "+briefly(opts.Epsilon), ""
	if opts.Continuous {
		label = "continuous " + label
	}
	switch {
	case len(opts.From) > 0:
		s.key("from", m.Spell(opts.From[0]))
		remark = "from " + m.Spell(opts.From[0])
	case result.Start < 0:
		s.key("worst_start", nil)
	default:
		s.key("worst_start", m.Spell(result.Start))
		remark = "worst start " + m.Spell(result.Start)
		if result.Ended != nil {
			remark = "worst start found " + m.Spell(result.Start)
		}
	}
	s.quantity("mixing_time", label, result.Time, remark)
	switch {
	case work.Stopped(result.Ended):
		s.note("the time limit ended the search for the mixing time and its worst start")
	case result.Ended != nil:
		s.note("the search for the mixing time and its worst start ended early: " + withAdvice(result.Ended).Error())
	}
}

// briefly spells a fraction, or one such as 1e-30 as a decimal.
func briefly(r *big.Rat) string {
	if text := r.RatString(); len(text) <= 12 {
		return text
	}
	return quantity.Rat(r).Decimal(15)
}

// withAdvice says what can be done about a limit of package mixing.
func withAdvice(err error) error {
	if errors.Is(err, work.ErrBudget) {
		return fmt.Errorf("%w; `mixing` works for as long as --time-limit says, and --from tries one start", err)
	}
	return err
}

// curve adds the distance against time, from the same starts as the mixing time.
func (s *sheet) curve(ctx context.Context, points []mixing.Point) {
	type point struct {
		Time     json.Number       `json:"t"`
		Distance quantity.Quantity `json:"distance"`
	}
	var curve []point
	if len(points) > 0 {
		s.line()
		s.line("t", "distance")
	}
	for _, p := range points {
		curve = append(curve, point{decimalTime(p.Time), p.Distance})
		s.line(string(decimalTime(p.Time)), p.Distance.Decimal(10), p.Distance.Status().String())
	}
	s.key("curve", curve)
	if ctx.Err() != nil {
		s.note("the time limit ended the work on the curve")
	}
}

// decimalTime spells a time of a curve in full. Its denominator is a power of two.
func decimalTime(t *big.Rat) json.Number {
	digits, _ := t.FloatPrec()
	return json.Number(t.FloatString(digits))
}

// law adds the law at time t.
func (s *sheet) law(ctx context.Context, m *enumerate.Matrix, opts mixing.Options, start int, t *big.Rat) error {
	law, err := mixing.Law(ctx, m, start, t, opts)
	if err != nil {
		return fmt.Errorf("--law: %w", withAdvice(err))
	}
	type entry struct {
		State       string            `json:"state"`
		Probability quantity.Quantity `json:"probability"`
	}
	entries := make([]entry, len(law))
	s.line()
	s.line(fmt.Sprintf("the law at time %s from %s", briefly(t), m.Spell(start)))
	for y, q := range law {
		entries[y] = entry{m.Spell(y), q}
		s.line(append([]string{entries[y].State}, shown(q)...)...)
	}
	s.key("law_time", quantity.Rat(t))
	s.key("law_start", m.Spell(start))
	s.key("law", entries)
	return nil
}
