package expr

import (
	"context"
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// This file proves the sign of an expression less a fraction without evaluating the
// expression, by way of [workbench.Analysis.Versus]. A sign is returned with ok set
// only if it is proved, and the proof then also shows that the expression has a value.

// operands are the two sides of an operator, of which one is known as a fraction.
type operands struct {
	unknown      *Expr
	constant     *big.Rat
	unknownFirst bool
}

// split returns the operands of a binary operator, or nil if neither is a fraction.
func (e *Expr) split(ctx context.Context, env Env) (*operands, error) {
	for i := range e.tree.Args {
		q, err := e.Arg(i).Value(ctx, env, workbench.Certified)
		if err != nil {
			return nil, err
		}
		if r, ok := q.Rat(); ok {
			return &operands{unknown: e.Arg(1 - i), constant: r, unknownFirst: i == 1}, nil
		}
	}
	return nil, nil
}

// signOfDifference returns the sign of the left side of a comparison less the right,
// if one is a fraction and the other can be compared with it by [Expr.versus].
func (e *Expr) signOfDifference(ctx context.Context, env Env) (sign int, ok bool, err error) {
	sides, err := e.split(ctx, env)
	if sides == nil {
		return 0, false, unlessLimit(err)
	}
	sign, ok, err = sides.unknown.versus(ctx, env, sides.constant)
	if !sides.unknownFirst {
		sign = -sign
	}
	return sign, ok, err
}

// signBesideFraction is signOfDifference for a verdict one side of which has turned out to be a fraction.
func (e *Expr) signBesideFraction(ctx context.Context, env Env, v Verdict) (sign int, ok bool, err error) {
	if r, isFraction := v.Right.Rat(); isFraction {
		return e.Arg(0).versus(ctx, env, r)
	}
	if r, isFraction := v.Left.Rat(); isFraction {
		sign, ok, err = e.Arg(1).versus(ctx, env, r)
	}
	return -sign, ok, err
}

// versus returns the sign of e − r, if e is arithmetic with fractions on one
// quantity that can prove such signs. It undoes the arithmetic step by step.
func (e *Expr) versus(ctx context.Context, env Env, r *big.Rat) (sign int, ok bool, err error) {
	switch e.tree.Op {
	case formula.OpName:
		if e.tree.Local {
			return 0, false, nil
		}
		a, name, err := env.owner(ctx, e.tree.Name)
		if err != nil {
			return 0, false, err
		}
		sign, ok, err = a.Versus(ctx, name, r)
		return sign, ok, unlessLimit(err)
	case "+", "-", "*", "/":
	default:
		return 0, false, nil
	}
	sides, err := e.split(ctx, env)
	if sides == nil {
		return 0, false, unlessLimit(err)
	}
	// With x the unknown operand, e − r has the sign of direction·(x − target).
	x, c := sides.unknown, sides.constant
	target := new(big.Rat)
	direction := 1
	switch {
	case e.tree.Op == "+":
		target.Sub(r, c)
	case e.tree.Op == "-" && sides.unknownFirst:
		target.Add(r, c)
	case e.tree.Op == "-":
		target.Sub(c, r)
		direction = -1
	case c.Sign() == 0:
		return 0, false, nil
	case e.tree.Op == "*":
		target.Quo(r, c)
		direction = c.Sign()
	case sides.unknownFirst:
		target.Mul(r, c)
		direction = c.Sign()
	default: // c/x − r = −(r/x)·(x − c/r)
		signOfX, ok, err := x.versus(ctx, env, new(big.Rat))
		if !ok || signOfX == 0 {
			return 0, false, err
		}
		if r.Sign() == 0 {
			return c.Sign() * signOfX, true, nil
		}
		target.Quo(c, r)
		direction = -r.Sign() * signOfX
	}
	sign, ok, err = x.versus(ctx, env, target)
	return direction * sign, ok, err
}

// unlessLimit drops an error that only says that a proof would be too large.
func unlessLimit(err error) error {
	if errors.Is(err, work.ErrLimit) {
		return nil
	}
	return err
}
