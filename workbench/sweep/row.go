package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

// What may go amiss with a row. It then stands in place of the numbers' status.
const (
	tooLarge  = "too-large"
	failed    = "failed"
	undefined = "undefined" // the instance has no such chain
	unsorted  = "undecided" // --where could not be decided
	interval  = "interval"  // some cell is wide
)

// The verdicts of a check.
const (
	holds         = "holds"
	fails         = "fails"
	undecided     = "undecided"
	notApplicable = "not-applicable"
)

const (
	// A mixing time is no search, and has little to show until it is done.
	mixingShare = 60
	// Rough bounds decide most checks, so a check first tries this share of the budget.
	firstTry = 100
)

// A row is the answer for one instance.
type row struct {
	point
	unit     int
	instance string
	left     bool // out, by --where
	cells    []cell
	trouble  string
	cause    string // of the trouble
	notes    []string

	verdict  string
	decision expr.Verdict
	smallest [3]float64 // n, m and the states, by which counterexamples are ranked
	size     float64    // by --by; NaN if there is none

	fatal error // ends the sweep
	text  []byte
}

func (r *row) note(text string) {
	if text != "" && !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *row) fail(err error) {
	trouble := failed
	switch {
	case work.Stopped(err) || errors.As(err, new(catalog.FlagError)):
		r.fatal = err
	case errors.Is(err, work.ErrLimit):
		trouble = tooLarge
	case errors.Is(err, chain.ErrUndefined):
		trouble = undefined
	}
	cause := strings.Join(strings.Fields(err.Error()), " ")
	if r.note(cause); r.trouble == "" {
		r.trouble, r.cause = trouble, cause
	}
}

// answer computes a row.
func (s *Sweep) answer(ctx context.Context, r *row) {
	defer func() {
		if fault := recover(); fault != nil { // one instance must not end a run of days
			r.fail(fmt.Errorf("internal error: %v", fault))
		}
		if s.check != nil && r.verdict == "" {
			if r.verdict = undecided; r.trouble == undefined {
				r.verdict = notApplicable
			}
		}
	}()
	r.size = math.NaN()
	a, err := s.analysis(ctx, r.point)
	if a != nil && s.where != nil && !s.admits(ctx, r, a, err == nil) {
		return
	}
	if err != nil {
		r.fail(err)
		return
	}
	r.notes = append(r.notes, a.Notes...)
	if s.check != nil {
		a = s.decide(ctx, r, a)
	}
	r.cells = make([]cell, 0, len(s.columns))
	for _, e := range s.columns {
		q, err := s.value(ctx, e, a)
		if r.note(q.Why()); err != nil {
			q = quantity.Quantity{}
			r.fail(err)
		}
		r.cells = append(r.cells, newCell(q))
	}
	if size, err := s.by.Value(ctx, expr.Env{Analysis: a}, workbench.Quick); err == nil {
		r.size = size.Float64()
	}
}

// analysis returns an analysis with no chain, beside the error, if only the chain failed.
func (s *Sweep) analysis(ctx context.Context, p point) (*workbench.Analysis, error) {
	if p.err != nil {
		return nil, p.err
	}
	opts := workbench.Options{MaxStates: s.MaxStates, Budget: s.Budget, MixingBudget: mixingShare * s.Budget, Lean: true}
	if s.With.Chain != "" {
		opts.With = func(ctx context.Context, in *catalog.Instance) (*catalog.Instance, error) {
			return in.Sibling(ctx, s.With, catalog.Inputs{Stdin: s.inputs.Kept()})
		}
	}
	if p.epsilon != "" {
		q, err := (&axis{flag: epsilonFlag}).number(p.epsilon)
		if err != nil {
			return nil, err
		}
		opts.Epsilon = q.Value()
	}
	in, err := catalog.Attempt(ctx, p.spec, catalog.Inputs{Stdin: s.inputs.Kept(), Graph: p.graph})
	if in == nil {
		return nil, err
	}
	return workbench.For(in, opts), err
}

// admits applies --where, and reports whether to go on with the row. An instance
// with no chain is left out only if what was read of it refutes the condition.
func (s *Sweep) admits(ctx context.Context, r *row, a *workbench.Analysis, hasChain bool) bool {
	v, err := s.where.Decide(ctx, expr.Env{Analysis: a})
	switch {
	case err == nil && (v.Truth == quantity.False || v.Missing != "" && hasChain):
		r.left = true
	case !hasChain || err == nil && v.Truth == quantity.True:
		return true
	case err != nil:
		r.fail(err)
	default:
		r.trouble, r.cause = unsorted, "--where is undecided: "+sides(v)
		r.note(r.cause)
	}
	return false
}

// decide applies --check, and returns the analysis from which to take the columns.
func (s *Sweep) decide(ctx context.Context, r *row, a *workbench.Analysis) *workbench.Analysis {
	var v expr.Verdict
	var err error
	if s.Columns == "" && s.Budget >= firstTry*time.Millisecond {
		a = a.AtBudget((s.Budget / firstTry).Truncate(time.Millisecond))
		v, err = s.check.Decide(ctx, expr.Env{Analysis: a})
	}
	if v.Truth == quantity.Undecided && v.Missing == "" || err != nil {
		if a.Budget != s.Budget {
			a = a.AtBudget(s.Budget)
		}
		v, err = s.check.Decide(ctx, expr.Env{Analysis: a})
	}
	switch r.decision = v; {
	case err != nil:
		r.fail(err)
	case v.Truth == quantity.True:
		r.verdict = holds
	case v.Truth == quantity.False:
		r.verdict, r.smallest[2] = fails, float64(a.KnownStates())
		for i, name := range []string{"n", "m"} {
			if q, err := a.Compute(ctx, name, "", workbench.Quick); err == nil && !q.IsNull() {
				r.smallest[i] = q.Float64()
			}
		}
	case v.Missing != "":
		r.verdict = notApplicable
		r.note(v.Missing)
	default:
		r.note("the check is undecided: " + sides(v))
	}
	return a
}

// sides spells the part of a condition that mattered most.
func sides(v expr.Verdict) string {
	if v.Left.IsNull() || v.Right.IsNull() {
		return v.Part
	}
	return fmt.Sprintf("%s compares %s with %s", v.Part, shown(v.Left), shown(v.Right))
}

// value evaluates a column. A condition is 1 or 0.
func (s *Sweep) value(ctx context.Context, e *expr.Expr, a *workbench.Analysis) (quantity.Quantity, error) {
	env := expr.Env{Analysis: a}
	if !e.IsCondition() {
		effort := s.Effort
		if s.Columns == "" && s.check != nil {
			effort = max(effort, workbench.Certified) // as the check has them
		}
		return e.Value(ctx, env, effort)
	}
	v, err := e.Decide(ctx, env)
	if v.Truth == quantity.Undecided {
		return quantity.Null(cmp.Or(v.Missing, e.String()+" is undecided")), err
	}
	return quantity.Int(max(int(v.Truth), 0)), err
}
