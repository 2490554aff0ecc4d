package symbolic

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// A query asks for a quantity on a piece, at the value of a trace.
type query struct {
	*form
	trace  *ratfunc.Trace
	other  *form // of the chain that it is compared with, or nil
	scheme string
	index  int // of an eigenvalue
}

// followed has each quantity that depends on the probabilities and is followed over an interval.
var followed = map[string]func(context.Context, query) (formula.Term, error){
	"second_largest":  ofEigenvalues(secondLargest),
	"smallest":        ofEigenvalues(smallest),
	"gap":             ofEigenvalues(gap),
	"smallest_gap":    ofEigenvalues(smallestGap),
	"singular_gap":    ofEigenvalues(gap), // as the chain is reversible
	"absolute_gap":    ofEigenvalues(absoluteGap),
	"relaxation_time": relaxationTime,
	"eigenvalue":      eigenvalue,
	"pi_min":          piMin,
	"min_holding":     minHolding,
	"reversible": func(ctx context.Context, q query) (formula.Term, error) {
		return formula.Term{Func: ratfunc.Int(ints.Indicator(q.reversible))}, ctx.Err()
	},

	"congestion":                   congestion,
	"odd_walk_congestion":          oddWalkCongestion,
	"odd_walk_bound":               oddWalkBound,
	workbench.ComparisonCongestion: comparisonCongestion,
}

// Follows reports whether every quantity in an expression can be followed over an interval.
func Follows(e *expr.Expr) bool {
	return !slices.ContainsFunc(e.Tree().Named(), func(name *formula.Node) bool {
		return !name.Local && !ofSupport(name) && (followed[ownName(name)] == nil || name.Scheme == "best")
	})
}

// UsesEigenvalues reports whether an expression needs the characteristic polynomial, which costs the most.
func UsesEigenvalues(e *expr.Expr) bool {
	names := []string{
		"second_largest", "smallest", "gap", "smallest_gap", "singular_gap", "absolute_gap", "relaxation_time",
		"eigenvalue",
	}
	return slices.ContainsFunc(e.Tree().Named(), func(name *formula.Node) bool {
		return !name.Local && slices.Contains(names, ownName(name))
	})
}

// OfSupport reports whether an expression names no quantity that depends on how likely the moves
// are. It may name parameters.
func OfSupport(e *expr.Expr) bool {
	return !slices.ContainsFunc(e.Tree().Named(), func(name *formula.Node) bool { return !ofSupport(name) })
}

func ownName(name *formula.Node) string { return strings.TrimPrefix(name.Name, expr.WithPrefix) }

func ofSupport(name *formula.Node) bool {
	d, err := workbench.Lookup(ownName(name))
	return name.Local || err == nil && d.OfSupport()
}

func ofEigenvalues(term func(context.Context, query) formula.Term) func(context.Context, query) (formula.Term, error) {
	return func(ctx context.Context, q query) (formula.Term, error) {
		switch {
		case len(q.rows) == 1:
			return formula.Term{}, formula.NoValue("the chain has one state, and so no eigenvalue but 1")
		case !q.reversible:
			return formula.Term{}, ratfunc.Opaque("the chain is not reversible, so its eigenvalues are not followed " +
				"over an interval")
		}
		return term(ctx, q), nil
	}
}

func secondLargest(ctx context.Context, q query) formula.Term { return q.eigenvalue(ctx, q.trace, 2) }

func smallest(ctx context.Context, q query) formula.Term {
	return q.eigenvalue(ctx, q.trace, len(q.rows))
}

func gap(ctx context.Context, q query) formula.Term {
	return secondLargest(ctx, q).Times(q.trace, ratfunc.Int(-1)).Plus(ratfunc.Int(1))
}

func smallestGap(ctx context.Context, q query) formula.Term {
	return smallest(ctx, q).Plus(ratfunc.Int(1))
}

func absoluteGap(ctx context.Context, q query) formula.Term {
	return formula.Extreme(q.trace, -1, gap(ctx, q), smallestGap(ctx, q))
}

func relaxationTime(ctx context.Context, q query) (formula.Term, error) {
	least, err := ofEigenvalues(absoluteGap)(ctx, q)
	if err != nil {
		return formula.Term{}, err
	}
	time, err := least.Inverse(q.trace)
	if errors.As(err, new(formula.NoValue)) {
		err = formula.NoValue("the absolute gap is 0, so the chain never relaxes")
	}
	return time, err
}

func eigenvalue(ctx context.Context, q query) (formula.Term, error) {
	switch {
	case q.index < 1 || q.index > len(q.rows):
		return formula.Term{}, formula.NoValue("the chain has no eigenvalue with that index")
	case q.index == 1:
		return formula.Term{Func: ratfunc.Int(1)}, nil
	}
	return ofEigenvalues(func(ctx context.Context, q query) formula.Term {
		return q.eigenvalue(ctx, q.trace, q.index)
	})(ctx, q)
}

func minHolding(_ context.Context, q query) (formula.Term, error) {
	return q.extreme("min_holding", -1, func() ([]ratfunc.Func, error) {
		holds := make([]ratfunc.Func, len(q.rows))
		for x, row := range q.rows {
			holds[x] = row[x]
		}
		return holds, nil
	})
}

func piMin(ctx context.Context, q query) (formula.Term, error) {
	if !q.matrix.Irreducible() {
		return formula.Term{}, ratfunc.Opaque("the chain is reducible, so pi_min is not followed over an interval")
	}
	least, err := q.extreme("pi_min", -1, func() ([]ratfunc.Func, error) { return q.stationary(ctx) })
	if err != nil {
		return formula.Term{}, err
	}
	return formula.Term{Func: least.Quo(ratfunc.Sum(q.weights))}, nil
}

// A candidateKey names a quantity that is the largest or the least of some functions.
type candidateKey struct{ name, scheme string }

// extreme is [formula.Extreme] for functions that are found once for each form.
func (q query) extreme(name string, direction int, find func() ([]ratfunc.Func, error)) (formula.Term, error) {
	key := candidateKey{name, q.scheme}
	if q.candidates[key] == nil {
		all, err := find()
		if err != nil {
			return formula.Term{}, err
		}
		q.candidates[key], _ = distinct(all)
	}
	var terms []formula.Term
	for _, f := range q.candidates[key] {
		terms = append(terms, formula.Term{Func: f})
	}
	return formula.Extreme(q.trace, direction, terms...), nil
}

// distinct returns each function of a list once, and the place among those of each item.
func distinct(list []ratfunc.Func) (functions []ratfunc.Func, codes []int) {
	known := map[string]int{}
	for _, f := range list {
		key := f.String()
		if _, seen := known[key]; !seen {
			known[key] = len(functions)
			functions = append(functions, f)
		}
		codes = append(codes, known[key])
	}
	return functions, codes
}
