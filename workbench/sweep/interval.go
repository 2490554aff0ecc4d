package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/symbolic"
)

// This file answers for an instance one of whose parameters is an interval.

// hasIntervals reports whether some value of some parameter is an interval.
func (s *Sweep) hasIntervals() bool { return s.intervalAxis() != nil }

// intervalAxis returns the first axis that has an interval, or nil.
func (s *Sweep) intervalAxis() *axis {
	if i := slices.IndexFunc(s.axes, func(a *axis) bool { return a.intervals }); i >= 0 {
		return s.axes[i]
	}
	return nil
}

// checkIntervals refuses intervals in two parameters, or with nothing to prove on them.
func (s *Sweep) checkIntervals() error {
	first := s.intervalAxis()
	for _, a := range s.axes {
		if a.intervals && a != first {
			return fmt.Errorf("only one parameter may be an interval, but both %s and %s are", first.name, a.name)
		}
	}
	if name, _, err := s.opts.With.Interval(); name != "" || err != nil {
		return &OptionError{"with", errors.New("the chain takes an interval from the sweep, and cannot have its own")}
	}
	if first != nil && s.check == nil {
		return &OptionError{"check", errors.New(first.name + " is an interval, which needs a condition to prove on it")}
	}
	return nil
}

// variesOverInterval reports whether a column has, as a rule, no one value on an interval.
func (s *Sweep) variesOverInterval(e *expr.Expr) bool {
	return s.hasIntervals() && (!symbolic.OfSupport(e) || slices.Contains(e.Names(), s.intervalAxis().name))
}

// fillInterval is fill for a combination that has an interval.
func (s *Sweep) fillInterval(ctx context.Context, r *Row, comb combination) {
	opts, err := s.analysisOptions(comb)
	if err != nil {
		s.fail(r, err)
		return
	}
	family, err := symbolic.New(comb.spec, symbolic.Options{
		Analysis: opts, With: s.opts.With, Inputs: func() catalog.Inputs { return s.inputsOf(comb) },
	})
	if err != nil {
		s.fail(r, err)
		return
	}
	var given []*expr.Expr
	if s.where != nil {
		given = append(given, s.where)
	}
	d, err := family.Decide(ctx, s.check, given...)
	if errors.As(err, new(ratfunc.Opaque)) {
		r.intervalText = err.Error()
		r.note("the check is undecided: " + r.intervalText)
		return
	}
	if err != nil {
		s.fail(r, err)
		return
	}
	s.takeDecision(r, family.Parameter, d)
	if r.leftOut || len(d.Samples) == 0 {
		return
	}
	first := d.Samples[0]
	r.Notes = append(slices.Clone(first.Notes), r.Notes...)
	r.rankAsFailure = rankAsFailure(ctx, first)
	for _, e := range s.columns {
		q, err := s.valueThroughout(ctx, e, d.Samples)
		if err != nil {
			s.fail(r, err)
			q = quantity.Unknown(err.Error())
		} else if q.IsNull() && !s.isParameter(e) {
			r.note(q.Why())
		}
		r.cells = append(r.cells, newCell(q))
	}
}

// takeDecision gives a row its verdict. One value at which the check fails refutes it, and
// otherwise one at which it has no value leaves it open.
func (s *Sweep) takeDecision(r *Row, parameter string, d *symbolic.Decision) {
	on := func(ranges []ratfunc.Range) string {
		return parameter + " in " + phrase.List(spellRanges(ranges), "and")
	}
	r.FailsOn = append([]ratfunc.Range{}, d.Fails...)
	r.Decision.Slack = math.Inf(1)
	if d.Missing != nil {
		r.intervalText = "the check has no value for " + on(d.Missing) + ": " + d.Why
		r.note(r.intervalText)
	}
	switch {
	case d.Fails != nil:
		r.Verdict = Fails
		r.intervalText = "it fails just for " + on(d.Fails)
	case d.Missing != nil:
		r.Verdict = NotApplicable
		r.vacuous = d.Vacuous
	case d.Holds != nil:
		r.Verdict = Holds
		r.intervalText = "proved for every " + on(d.Holds)
		if d.Excluded != nil {
			r.note(r.intervalText + ", where the instance is kept")
		}
	default:
		r.leftOut = true
	}
}

// valueThroughout returns the value that a column has on all the pieces of an interval, or null.
func (s *Sweep) valueThroughout(
	ctx context.Context, e *expr.Expr, samples []*workbench.Analysis,
) (quantity.Quantity, error) {
	varies := quantity.Null(e.String() + " is not known to have one value on the whole interval")
	namesFunction := func(a *workbench.Analysis) bool {
		return slices.ContainsFunc(e.Names(), func(name string) bool {
			_, isFunction := a.Varying[name]
			return isFunction || strings.HasPrefix(name, expr.WithPrefix)
		})
	}
	if s.variesOverInterval(e) || slices.ContainsFunc(samples, namesFunction) {
		return varies, nil
	}
	first, err := s.value(ctx, e, samples[0])
	for _, a := range samples[1:] {
		q, failure := s.value(ctx, e, a)
		same := q.IsNull() && first.IsNull() || quantity.Equal(q, first) == quantity.True
		err = cmp.Or(err, failure)
		if !same {
			return varies, err
		}
	}
	return first, err
}

func spellRanges(ranges []ratfunc.Range) []string {
	var spelt []string
	for _, r := range ranges {
		spelt = append(spelt, r.String())
	}
	return spelt
}
