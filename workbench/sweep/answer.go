package sweep

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

const (
	// A mixing time gets so many times the budget, as it has little to show until it is done.
	mixingBudgetFactor = 60
	// Rough bounds decide most checks, so a check is first tried on the budget divided by this.
	firstTryDivisor = 100
)

// answer computes the row of an instance.
func (s *Sweep) answer(ctx context.Context, comb combination, index int) *Row {
	r := &Row{
		Index: index, chain: comb.spec.Chain, epsilon: comb.epsilon, series: comb.series, columns: s.columnNames,
		size: math.NaN(),
	}
	s.fill(ctx, r, comb)
	if r.leftOut {
		return r
	}
	r.Instance = s.name(comb)
	if s.check != nil && r.Verdict == "" {
		r.Verdict = Undecided
		if r.Trouble == Undefined {
			r.Verdict = NotApplicable
		}
	}
	return r
}

// fill builds the instance, applies the two conditions and computes the columns.
func (s *Sweep) fill(ctx context.Context, r *Row, comb combination) {
	defer func() {
		if fault := recover(); fault != nil { // one instance must not end a run of days
			s.fail(r, fmt.Errorf("internal error: %v", fault))
		}
	}()
	if comb.interval && comb.err == nil {
		s.fillInterval(ctx, r, comb)
		return
	}
	a, err := s.analysis(ctx, comb)
	wasRead := a != nil && !errors.As(err, new(catalog.FlagError)) // though it may have no chain
	if wasRead && s.where != nil && !s.applyWhere(ctx, r, a, err == nil) {
		return
	}
	if err != nil {
		s.fail(r, err)
		r.vacuous = r.Trouble == Undefined
		return
	}
	r.Notes = append(r.Notes, a.Notes...)
	if s.check != nil {
		a = s.applyCheck(ctx, r, a)
	}
	r.cells = make([]cell, 0, len(s.columns))
	for _, e := range s.columns {
		q, err := s.value(ctx, e, a)
		switch {
		case err != nil:
			s.fail(r, err)
			q = quantity.Unknown(err.Error())
		case q.IsNull():
			r.note(q.Why())
		case q.Doubt() != "":
			r.note(e.String() + " may have no value: " + q.Doubt())
		}
		r.cells = append(r.cells, newCell(q))
	}
	size, err := s.by.Value(ctx, expr.Env{Analysis: a}, workbench.Quick)
	if err == nil && size.Doubt() == "" {
		r.size = size.Float64()
	}
}

// fail notes an error, and makes it the row's trouble if it is the first.
func (s *Sweep) fail(r *Row, err error) {
	trouble := Failed
	switch {
	case work.Stopped(err) || errors.As(err, new(catalog.FlagError)):
		r.fatal = err
	case errors.Is(err, work.ErrLimit):
		trouble = TooLarge
	case errors.Is(err, chain.ErrUndefined):
		trouble = Undefined
	}
	s.setTrouble(r, trouble, err)
}

func (s *Sweep) setTrouble(r *Row, trouble Trouble, err error) {
	cause := err.Error()
	if s.opts.Explain != nil {
		cause = s.opts.Explain(err)
	}
	cause = strings.Join(strings.Fields(cause), " ")
	r.note(cause)
	if r.Trouble == "" {
		r.Trouble = trouble
		r.Err = err
		r.cause = cause
	}
}

// analysis builds an instance. If only its chain cannot be made, it returns an
// analysis with no chain beside the error.
func (s *Sweep) analysis(ctx context.Context, comb combination) (*workbench.Analysis, error) {
	if comb.err != nil {
		return nil, comb.err
	}
	opts, err := s.analysisOptions(comb)
	if err != nil {
		return nil, err
	}
	if s.opts.With.Chain != "" {
		opts.With = func(ctx context.Context, in *catalog.Instance) (*catalog.Instance, error) {
			return in.Sibling(ctx, s.opts.With, catalog.Inputs{Stdin: s.inputs.Kept()})
		}
	}
	in, err := s.build(ctx, comb)
	if in == nil {
		return nil, err
	}
	return workbench.For(in, opts), err
}

// analysisOptions returns the options of an instance, but for the chain that it is compared with.
func (s *Sweep) analysisOptions(comb combination) (opts workbench.Options, err error) {
	opts = workbench.Options{
		MaxStates: s.opts.MaxStates, Budget: s.opts.Budget, MixingBudget: mixingBudgetFactor * s.opts.Budget,
		Lean: true,
	}
	if comb.epsilon != "" {
		opts.Epsilon, err = parseEpsilon(comb.epsilon)
	}
	return opts, err
}

// applyWhere applies [Options].Where, and reports whether to go on with the row. An instance
// with no chain is left out only if what was read of it refutes the condition.
func (s *Sweep) applyWhere(ctx context.Context, r *Row, a *workbench.Analysis, hasChain bool) bool {
	v, err := s.where.Decide(ctx, expr.Env{Analysis: a})
	switch {
	case err == nil && v.Truth == quantity.False:
		r.leftOut = true
	case !hasChain || err == nil && v.Truth == quantity.True:
		return true
	case err != nil:
		s.fail(r, err)
	case v.Missing != "":
		r.leftOut, r.whereMissing = true, true
	default:
		s.setTrouble(r, WhereUndecided, errors.New("whether to keep the instance is undecided: "+decidingPart(v)))
	}
	return false
}

// applyCheck applies [Options].Check, and returns the analysis from which to take the columns.
func (s *Sweep) applyCheck(ctx context.Context, r *Row, a *workbench.Analysis) *workbench.Analysis {
	v, a, err := s.tryCheck(ctx, a)
	r.Decision = v
	switch {
	case err != nil:
		s.fail(r, err)
		r.vacuous = r.Trouble == Undefined
	case v.Truth == quantity.True:
		r.Verdict = Holds
	case v.Truth == quantity.False:
		r.Verdict = Fails
		r.rankAsFailure = rankAsFailure(ctx, a)
	case v.Missing != "":
		r.Verdict = NotApplicable
		r.vacuous = a.KnownStates() == 1
		r.note(v.Missing)
	default:
		r.note("the check is undecided: " + decidingPart(v))
	}
	return a
}

// tryCheck decides the check, and returns the analysis that did so. Unless columns
// were asked for, which would need the whole budget anyway, it begins with a small share.
func (s *Sweep) tryCheck(ctx context.Context, a *workbench.Analysis) (expr.Verdict, *workbench.Analysis, error) {
	share := (s.opts.Budget / firstTryDivisor).Truncate(time.Millisecond)
	if s.columnsFromCheck() && share > 0 {
		a = a.AtBudget(share)
		v, err := s.check.Decide(ctx, expr.Env{Analysis: a})
		if err == nil && (v.Truth != quantity.Undecided || v.Missing != "") {
			return v, a, nil
		}
		a = a.AtBudget(s.opts.Budget)
	}
	v, err := s.check.Decide(ctx, expr.Env{Analysis: a})
	return v, a, err
}

// rankAsFailure returns n, m and the number of states, each 0 if it is not known. The
// counterexample with the least is the smallest.
func rankAsFailure(ctx context.Context, a *workbench.Analysis) [3]float64 {
	factOrZero := func(name string) float64 {
		q, err := a.Quantity(ctx, name)
		if err != nil || q.IsNull() {
			return 0
		}
		return q.Float64()
	}
	return [3]float64{factOrZero("n"), factOrZero("m"), float64(a.KnownStates())}
}

// value evaluates a column. A condition is 1 or 0.
func (s *Sweep) value(ctx context.Context, e *expr.Expr, a *workbench.Analysis) (quantity.Quantity, error) {
	env := expr.Env{Analysis: a}
	if !e.IsCondition() {
		effort := s.opts.Effort
		if s.columnsFromCheck() {
			effort = max(effort, workbench.Certified) // as the check has them
		}
		return e.Value(ctx, env, effort)
	}
	v, err := e.Decide(ctx, env)
	switch {
	case v.Truth == quantity.True:
		return quantity.Int(1), err
	case v.Truth == quantity.False:
		return quantity.Int(0), err
	case v.Missing != "":
		return quantity.Null(v.Missing), err
	}
	return quantity.Unknown(e.String() + " is undecided"), err
}
