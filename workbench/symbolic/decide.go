package symbolic

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// A Decision says where in an interval a condition holds. Its ranges are exact and ascending,
// no two of a list touch, and together they make up the interval.
type Decision struct {
	Holds, Fails []ratfunc.Range
	// Excluded is where a hypothesis is false, or has no value.
	Excluded []ratfunc.Range
	// Missing is where the chain or a quantity in the condition does not exist, and Why says so of the first.
	Missing []ratfunc.Range
	Why     string
	// Vacuous says that wherever the condition is missing, there is no chain or it has one state.
	Vacuous bool
	// Samples has the chain at one value of each piece on which the rule has one form. It leaves out the
	// pieces with no chain, and those that are excluded by their instance alone.
	Samples []*workbench.Analysis
}

// An outcome is what a condition comes to at a value.
type outcome struct {
	truth    quantity.Truth // Undecided if it is excluded or missing
	excluded bool
	missing  string
	vacuous  bool
}

// A piece is what is known of a part of the interval on which the rule has one form.
type piece struct {
	sample     *workbench.Analysis // nil if there is no chain, or if it is excluded by its instance
	own, other *form               // nil also if the piece is one fraction
	absent     outcome             // if there is no sample
}

// Decide proves or refutes a condition at each value of the family at which all the hypotheses hold.
// If that cannot be done at every value, the error is a [ratfunc.Opaque] or matches [chain.ErrLimit].
func (fam *Family) Decide(ctx context.Context, check *expr.Expr, given ...*expr.Expr) (*Decision, error) {
	q := question{fam, check, given}
	pieces, err := q.pieces(ctx)
	if err != nil {
		return nil, err
	}
	d := &Decision{Vacuous: true}
	var parts []ratfunc.Part[outcome]
	for _, p := range pieces {
		if p.Result.sample == nil {
			parts = append(parts, ratfunc.Part[outcome]{Range: p.Range, Result: p.Result.absent})
			continue
		}
		d.Samples = append(d.Samples, p.Result.sample)
		more, err := ratfunc.Cover(ctx, p.Range, maxParts, func(t *ratfunc.Trace) (outcome, error) {
			o, err := q.answer(ctx, evaluation{p.Result, t})
			o.vacuous = p.Result.sample.KnownStates() == 1
			return o, fam.explain(err, t)
		})
		if err != nil {
			return nil, err
		}
		parts = append(parts, more...)
	}
	for _, p := range parts {
		d.Why = cmp.Or(d.Why, p.Result.missing)
		d.Vacuous = d.Vacuous && (p.Result.missing == "" || p.Result.vacuous)
	}
	d.Holds = ratfunc.Join(parts, func(o outcome) bool { return o.truth == quantity.True })
	d.Fails = ratfunc.Join(parts, func(o outcome) bool { return o.truth == quantity.False })
	d.Excluded = ratfunc.Join(parts, func(o outcome) bool { return o.excluded })
	d.Missing = ratfunc.Join(parts, func(o outcome) bool { return o.missing != "" })
	return d, nil
}

// A question is a condition on a family, with its hypotheses.
type question struct {
	*Family
	check *expr.Expr
	given []*expr.Expr
}

var excluded = outcome{truth: quantity.Undecided, excluded: true}

// answer decides the hypotheses in turn, and then the condition.
func (q question) answer(ctx context.Context, v evaluation) (outcome, error) {
	for _, hypothesis := range q.given {
		if o, err := v.decide(ctx, hypothesis); err != nil || o.truth != quantity.True {
			return excluded, err
		}
	}
	return v.decide(ctx, q.check)
}

// pieces splits the interval where the rule changes its form. The family keeps the result
// for other questions, unless the hypotheses of this one had a part in it.
func (q question) pieces(ctx context.Context) ([]ratfunc.Part[piece], error) {
	if q.known != nil {
		return q.known, nil
	}
	pieces, err := ratfunc.Cover(ctx, q.Range, maxPieces, func(t *ratfunc.Trace) (piece, error) {
		p, err := q.piece(ctx, t)
		return p, q.explain(err, t)
	})
	if !slices.ContainsFunc(pieces, func(p ratfunc.Part[piece]) bool { return p.Result.sample == nil }) {
		q.known = pieces
	}
	return pieces, err
}

// piece builds the chain at the value of a trace, and its forms if it needs any.
func (q question) piece(ctx context.Context, t *ratfunc.Trace) (piece, error) {
	a, err := q.at(ctx, t)
	if a != nil && !errors.As(err, new(catalog.FlagError)) && q.excludes(ctx, a) {
		return piece{absent: excluded}, nil
	}
	if errors.Is(err, chain.ErrUndefined) {
		return piece{absent: outcome{truth: quantity.Undecided, missing: err.Error(), vacuous: true}}, nil
	}
	p := piece{sample: a}
	if _, isFraction := t.Parameter().Constant(); isFraction || err != nil {
		return p, err
	}
	p.own, err = newForm(ctx, a, t)
	if err != nil || a.With == nil {
		return p, err
	}
	other, err := a.Other(ctx)
	if err == nil {
		p.other, err = newForm(ctx, other, t)
	}
	return p, err
}

// excludes reports whether a hypothesis is false by the sizes and the shape of the instance alone.
func (q question) excludes(ctx context.Context, a *workbench.Analysis) bool {
	return slices.ContainsFunc(q.given, func(e *expr.Expr) bool {
		depends := slices.ContainsFunc(e.Tree().Named(), func(name *formula.Node) bool {
			d, err := workbench.Lookup(name.Name)
			return err != nil || !d.OfInstance() || a.Numbers[name.Name] != nil
		})
		if depends {
			return false
		}
		v, err := e.Decide(ctx, expr.Env{Analysis: a})
		return err == nil && v.Truth == quantity.False
	})
}

// decideAtValue decides a condition that does not vary, in the usual way.
func decideAtValue(ctx context.Context, e *expr.Expr, a *workbench.Analysis) (outcome, error) {
	v, err := e.Decide(ctx, expr.Env{Analysis: a})
	if err == nil && v.Truth == quantity.Undecided && v.Missing == "" {
		err = ratfunc.Opaque(cmp.Or(v.Doubt, "the two sides of "+v.Part+" could not be told apart"))
	}
	return outcome{truth: v.Truth, missing: v.Missing}, err
}
