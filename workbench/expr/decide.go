package expr

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// A Verdict says whether a condition holds. True and False are proved.
type Verdict struct {
	Truth quantity.Truth
	// Missing, if not empty, says why a quantity in it does not exist. Truth is then Undecided.
	Missing string

	// The part that came nearest to changing the verdict, and its operator and two
	// sides if it is a comparison.
	Part, Op    string
	Left, Right quantity.Quantity
	// Slack is how far apart those sides are, as a share of the larger: 0 at
	// equality, and +Inf for a part that is not a comparison.
	Slack float64
}

// comparisons decide each operator, in three values.
var comparisons = map[string]func(a, b quantity.Quantity) quantity.Truth{
	"<": quantity.Less, "<=": quantity.LessEq, "==": quantity.Equal,
	">":  func(a, b quantity.Quantity) quantity.Truth { return quantity.Less(b, a) },
	">=": func(a, b quantity.Quantity) quantity.Truth { return quantity.LessEq(b, a) },
	"!=": func(a, b quantity.Quantity) quantity.Truth { return quantity.Equal(a, b).Not() },
}

// Decide evaluates an expression that is a condition, refining its quantities
// until it is proved or refuted, or they can be known no better. What follows
// "and" or "or" is not computed if what precedes it settles the matter.
func (e *Expr) Decide(ctx context.Context, env Env) (Verdict, error) {
	switch e.op {
	case "name":
		q, err := e.Value(ctx, env, workbench.Exact)
		return Verdict{Truth: quantity.Equal(q, quantity.Int(1)), Missing: q.Why(), Part: e.text, Slack: math.Inf(1)}, err
	case "not":
		v, err := e.args[0].Decide(ctx, env)
		v.Truth = v.Truth.Not()
		return v, err
	case "and", "or":
		return e.connect(ctx, env, quantity.TruthOf(e.op == "or"))
	}
	return e.compare(ctx, env)
}

// connect joins two conditions, either of which settles the whole if it has the given truth.
func (e *Expr) connect(ctx context.Context, env Env, settles quantity.Truth) (Verdict, error) {
	first, err := e.args[0].Decide(ctx, env)
	if err != nil || first.Truth == settles {
		return first, err
	}
	second, err := e.args[1].Decide(ctx, env)
	switch {
	case err != nil || second.Truth == settles:
		return second, err
	case first.Truth == quantity.Undecided:
		return first, nil
	case second.Truth == quantity.Undecided || second.Slack < first.Slack:
		return second, nil
	}
	return first, nil
}

// compare tries enclosures first. They never prove an equality, so it then asks
// whether the comparison is one of an eigenvalue with a fraction, which inertia
// decides, and last of all takes algebraic numbers.
func (e *Expr) compare(ctx context.Context, env Env) (Verdict, error) {
	v, err := e.compareAt(ctx, env, workbench.Certified)
	if err != nil || v.Truth != quantity.Undecided || v.Missing != "" {
		return v, err
	}
	sign, ok, err := e.signOfDifference(ctx, env)
	if err != nil && !errors.Is(err, work.ErrLimit) {
		return v, err
	}
	if !ok {
		return e.compareAt(ctx, env, workbench.Exact)
	}
	if _, known := v.Left.Rat(); sign == 0 && known {
		v.Right, v.Slack = v.Left, 0
	} else if sign == 0 {
		v.Left, v.Slack = v.Right, 0
	}
	v.Truth = comparisons[e.op](quantity.Int(sign), quantity.Int(0))
	return v, nil
}

func (e *Expr) compareAt(ctx context.Context, env Env, effort workbench.Effort) (Verdict, error) {
	v := Verdict{Truth: quantity.Undecided, Part: e.text, Op: e.op, Slack: math.Inf(1)}
	for i, side := range []*quantity.Quantity{&v.Left, &v.Right} {
		var err error
		if *side, err = e.args[i].Value(ctx, env, effort); err != nil || side.IsNull() {
			v.Missing = side.Why()
			return v, err
		}
	}
	v.Truth, v.Slack = comparisons[e.op](v.Left, v.Right), slack(v.Left, v.Right)
	return v, nil
}

func slack(left, right quantity.Quantity) float64 {
	a, b := left.Value(), right.Value()
	if a == nil || b == nil {
		return math.Inf(1)
	}
	if a.Cmp(b) == 0 {
		return 0
	}
	larger := new(big.Rat).Abs(a)
	if other := new(big.Rat).Abs(b); other.Cmp(larger) > 0 {
		larger = other
	}
	// Cross-multiplied, the quotient needs no common divisors.
	var apart, product big.Int
	apart.Sub(apart.Mul(a.Num(), b.Denom()), product.Mul(b.Num(), a.Denom()))
	apart.Mul(&apart, larger.Denom())
	product.Mul(product.Mul(a.Denom(), b.Denom()), larger.Num())
	share, _ := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(&apart), new(big.Float).SetInt(&product)).Float64()
	return math.Abs(share)
}

// signOfDifference returns the sign of the left side less the right, if one is a
// fraction and the other can be compared with it by [Expr.versus].
func (e *Expr) signOfDifference(ctx context.Context, env Env) (sign int, ok bool, err error) {
	unknown, r, first, err := e.split(ctx, env)
	if unknown == nil {
		return 0, false, err
	}
	sign, ok, err = unknown.versus(ctx, env, r)
	if !first {
		sign = -sign
	}
	return sign, ok, err
}

// split returns, of two operands, the one that is not known as a fraction, the
// value of the other, and whether the unknown one comes first.
func (e *Expr) split(ctx context.Context, env Env) (unknown *Expr, known *big.Rat, first bool, err error) {
	for i, arg := range e.args {
		q, err := arg.Value(ctx, env, workbench.Certified)
		if err != nil {
			return nil, nil, false, err
		}
		if r, ok := q.Rat(); ok {
			return e.args[1-i], r, i == 1, nil
		}
	}
	return nil, nil, false, nil
}

// versus returns the sign of e − r, if e is arithmetic with fractions on one
// quantity that can prove such signs. It undoes the arithmetic step by step.
func (e *Expr) versus(ctx context.Context, env Env, r *big.Rat) (sign int, ok bool, err error) {
	switch e.op {
	case "name":
		return env.Analysis.Versus(ctx, e.name, r)
	case "+", "-", "*", "/":
	default:
		return 0, false, nil
	}
	x, c, first, err := e.split(ctx, env)
	if x == nil {
		return 0, false, err
	}
	target, direction := new(big.Rat), 1
	switch {
	case e.op == "+":
		target.Sub(r, c)
	case e.op == "-" && first:
		target.Add(r, c)
	case e.op == "-":
		target, direction = target.Sub(c, r), -1
	case c.Sign() == 0:
		return 0, false, nil
	case e.op == "*":
		target, direction = target.Quo(r, c), c.Sign()
	case first:
		target, direction = target.Mul(r, c), c.Sign()
	default: // c/x − r = −(r/x)·(x − c/r)
		side, ok, err := x.versus(ctx, env, new(big.Rat))
		if !ok || side == 0 || r.Sign() == 0 {
			return c.Sign() * side, ok && side != 0, err
		}
		target, direction = target.Quo(c, r), -r.Sign()*side
	}
	sign, ok, err = x.versus(ctx, env, target)
	return direction * sign, ok, err
}
