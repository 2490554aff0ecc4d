package expr

import (
	"cmp"
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// A Verdict says whether a condition holds. True and False are proved.
type Verdict struct {
	Truth quantity.Truth
	// Missing, if not empty, says why a quantity in it does not exist. Truth is then Undecided.
	Missing string
	// Doubt, if not empty, says why it is not known whether a quantity in it exists.
	// Truth is then Undecided.
	Doubt string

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

// TruthOfSign decides a comparison, given its operator and the sign of its left side less its right.
func TruthOfSign(op string, sign int) quantity.Truth {
	return comparisons[op](quantity.Int(sign), quantity.Int(0))
}

// open reports whether more knowledge could still make the condition true or false.
func (v Verdict) open() bool { return v.Truth == quantity.Undecided && v.Missing == "" }

// noteAbsence records whether a quantity of the condition is missing, or may be.
func (v *Verdict) noteAbsence(q quantity.Quantity) {
	if q.Doubt() == "" {
		v.Missing = q.Why()
	}
	v.Doubt = cmp.Or(v.Doubt, q.Doubt())
}

// Decide evaluates an expression that is a condition, refining its quantities
// until it is proved or refuted, or they can be known no better.
//
// A comparison is true or false only if both sides are proved to have values. Either
// side of "or" makes it true, and either side of "and" makes it false, even if the
// other has no value. The right side is not computed if the left settles the matter.
func (e *Expr) Decide(ctx context.Context, env Env) (Verdict, error) {
	switch e.tree.Op {
	case formula.OpName:
		q, err := e.Value(ctx, env, workbench.Exact)
		v := Verdict{Truth: quantity.Equal(q, quantity.Int(1)), Part: e.String(), Slack: math.Inf(1)}
		v.noteAbsence(q)
		return v, err
	case "not":
		v, err := e.Arg(0).Decide(ctx, env)
		v.Truth = v.Truth.Not()
		return v, err
	case "and":
		return e.connect(ctx, env, quantity.False)
	case "or":
		return e.connect(ctx, env, quantity.True)
	}
	return e.compare(ctx, env)
}

// connect joins two conditions, either of which settles the whole if it has the given truth.
func (e *Expr) connect(ctx context.Context, env Env, settles quantity.Truth) (Verdict, error) {
	first, err := e.Arg(0).Decide(ctx, env)
	if err != nil || first.Truth == settles {
		return first, err
	}
	second, err := e.Arg(1).Decide(ctx, env)
	if err != nil || second.Truth == settles {
		return second, err
	}
	// A side that is open could yet settle the whole, so it counts before one that is missing.
	switch {
	case first.open():
		return first, nil
	case second.open():
		return second, nil
	case first.Missing != "":
		return first, nil
	case second.Missing != "" || second.Slack < first.Slack:
		return second, nil
	}
	return first, nil
}

// compare decides a comparison. It tries enclosures first. They never prove an
// equality, so it then asks whether the comparison is one of an eigenvalue with a
// fraction, which inertia decides, and last of all takes algebraic numbers.
func (e *Expr) compare(ctx context.Context, env Env) (Verdict, error) {
	v, err := e.compareAt(ctx, env, workbench.Certified)
	if err != nil || !v.open() {
		return v, err
	}
	sign, ok, err := e.signOfDifference(ctx, env)
	if err != nil {
		return v, err
	}
	if !ok {
		v, err = e.compareAt(ctx, env, workbench.Exact)
		if err != nil || !v.open() {
			return v, err
		}
		sign, ok, err = e.signBesideFraction(ctx, env, v)
		if !ok {
			return v, err
		}
	}
	if sign == 0 { // both sides are the one that is a fraction
		if _, isFraction := v.Left.Rat(); isFraction {
			v.Right = v.Left
		}
		v.Left = v.Right
		v.Slack = 0
	}
	v.Truth = TruthOfSign(e.tree.Op, sign)
	v.Doubt = ""
	return v, nil
}

// compareAt compares the values that the two sides have at one effort.
func (e *Expr) compareAt(ctx context.Context, env Env, effort workbench.Effort) (Verdict, error) {
	v := Verdict{Truth: quantity.Undecided, Part: e.String(), Op: e.tree.Op, Slack: math.Inf(1)}
	for i, side := range []*quantity.Quantity{&v.Left, &v.Right} {
		q, err := e.Arg(i).Value(ctx, env, effort)
		*side = q
		v.noteAbsence(q)
		if err != nil || v.Missing != "" {
			return v, err
		}
	}
	v.Truth = comparisons[e.tree.Op](v.Left, v.Right)
	v.Slack = slack(v.Left, v.Right)
	return v, nil
}

// slack returns |left − right| / max(|left|, |right|), by the best guesses.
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
	quotient := new(big.Float).SetPrec(53).Quo(new(big.Float).SetInt(&apart), new(big.Float).SetInt(&product))
	share, _ := quotient.Float64()
	return math.Abs(share)
}
