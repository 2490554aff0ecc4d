package symbolic

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// An evaluation decides conditions on a piece, at the value of a trace.
type evaluation struct {
	piece
	trace *ratfunc.Trace
}

// decide has the logic of [expr.Expr.Decide].
func (v evaluation) decide(ctx context.Context, e *expr.Expr) (outcome, error) {
	tree := e.Tree()
	if v.own == nil || !slices.ContainsFunc(tree.Named(), v.varies) {
		return decideAtValue(ctx, e, v.sample)
	}
	var sign int
	var err error
	switch tree.Op {
	case "not":
		o, err := v.decide(ctx, e.Arg(0))
		o.truth = o.truth.Not()
		return o, err
	case "and":
		return v.connect(ctx, e, quantity.False)
	case "or":
		return v.connect(ctx, e, quantity.True)
	case formula.OpName:
		var truth formula.Term
		truth, err = tree.Term(v.scope(ctx))
		sign = v.trace.Sign(truth.Func)
	default:
		sign, err = tree.Difference(v.scope(ctx))
	}
	if why, ok := errors.AsType[formula.NoValue](err); ok {
		return outcome{truth: quantity.Undecided, missing: string(why)}, nil
	}
	if tree.Op == formula.OpName {
		return outcome{truth: quantity.TruthOf(sign != 0)}, err
	}
	return outcome{truth: expr.TruthOfSign(tree.Op, sign)}, err
}

// connect joins two conditions, either of which settles the whole if it has the given truth.
func (v evaluation) connect(ctx context.Context, e *expr.Expr, settles quantity.Truth) (outcome, error) {
	first, firstErr := v.decide(ctx, e.Arg(0))
	if firstErr == nil && first.truth == settles || firstErr != nil && !errors.As(firstErr, new(ratfunc.Opaque)) {
		return first, firstErr
	}
	second, err := v.decide(ctx, e.Arg(1))
	switch {
	case err != nil || second.truth == settles:
		return second, err
	case firstErr != nil || first.missing != "":
		return first, firstErr
	}
	return second, nil
}

// owner returns the form of the chain that a name is about.
func (v evaluation) owner(name *formula.Node) *form {
	if !name.Local && strings.HasPrefix(name.Name, expr.WithPrefix) && v.other != nil {
		return v.other
	}
	return v.own
}

// varies reports whether the value of a name may change within the piece.
func (v evaluation) varies(name *formula.Node) bool {
	_, isParameter := v.owner(name).Varying[ownName(name)]
	return isParameter || !ofSupport(name)
}

func (v evaluation) scope(ctx context.Context) formula.TermScope {
	scope := formula.TermScope{Trace: v.trace, Varies: v.varies}
	scope.Fixed = expr.Env{Analysis: v.sample}.Scope(ctx, workbench.Exact)
	scope.Term = func(name *formula.Node) (formula.Term, error) {
		q := query{form: v.owner(name), trace: v.trace, scheme: name.Scheme}
		if f, isParameter := q.Varying[ownName(name)]; isParameter && ofSupport(name) {
			return formula.Term{Func: f}, nil
		}
		follow := followed[ownName(name)]
		if follow == nil || v.other == nil && name.Name != ownName(name) {
			return formula.Term{}, ratfunc.Opaque(name.Name + " is not followed over an interval: only eigenvalues, " +
				"pi_min, min_holding and the congestions of fixed schemes are")
		}
		if q.form == v.own {
			q.other = v.other
		}
		if len(name.Args) > 0 {
			index, err := name.Args[0].Term(scope)
			k, constant := index.Constant()
			if err != nil || index.Versus != nil || !constant {
				return formula.Term{}, cmp.Or(err, error(ratfunc.Opaque("the index in "+name.Text+" varies")))
			}
			if k.IsInt() && k.Num().BitLen() < 31 {
				q.index = int(k.Num().Int64())
			}
		}
		return follow(ctx, q)
	}
	return scope
}
