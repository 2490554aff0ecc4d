package formula

import (
	"slices"

	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// This file evaluates a formula as a function of one parameter.

// maxDegree bounds the degree of a power of the parameter.
const maxDegree = 1000

// A Term is a number that depends on a parameter. It is a rational function, unless Versus is set.
type Term struct {
	ratfunc.Func
	// Versus returns the sign of the number less f. It is all that is known of an eigenvalue.
	Versus func(f ratfunc.Func) (int, error)
}

// A NoValue error says why a number does not exist.
type NoValue string

func (e NoValue) Error() string { return string(e) }

// A TermScope gives names their values as functions of a parameter.
type TermScope struct {
	*ratfunc.Trace
	// Fixed gives the values of the names for which Varies is false.
	Fixed  Scope
	Varies func(name *Node) bool
	// Term gives the values of the others.
	Term func(name *Node) (Term, error)
}

// Term evaluates a formula that is a number. Its error is a [NoValue] if something in it does not
// exist, and a [ratfunc.Opaque] unless it is made by arithmetic, whole powers, abs, min and max,
// in which each operator has a rational function on one side.
func (e *Node) Term(scope TermScope) (Term, error) {
	if !slices.ContainsFunc(e.Named(), scope.Varies) {
		return e.fixedTerm(scope.Fixed)
	}
	if e.Op == OpName {
		return scope.Term(e)
	}
	args := make([]Term, len(e.Args))
	for i, arg := range e.Args {
		var err error
		if args[i], err = arg.Term(scope); err != nil {
			return Term{}, err
		}
	}
	switch e.Op {
	case "min":
		return Extreme(scope.Trace, -1, args...), nil
	case "max":
		return Extreme(scope.Trace, 1, args...), nil
	case "abs":
		return Extreme(scope.Trace, 1, args[0], args[0].Times(scope.Trace, ratfunc.Int(-1))), nil
	case "^", "pow":
		return e.power(scope.Trace, args[0], args[1])
	case "+", "-", "*", "/":
		return e.arithmetic(scope.Trace, args[0], args[1])
	}
	return Term{}, e.notRational()
}

func (e *Node) notRational() error {
	return ratfunc.Opaque(e.Text + " is not a rational function of the parameter, with rational coefficients")
}

func (e *Node) fixedTerm(scope Scope) (Term, error) {
	q, err := e.Value(scope)
	r, isFraction := q.Rat()
	switch {
	case err != nil:
		return Term{}, err
	case q.Doubt() != "":
		return Term{}, ratfunc.Opaque(q.Doubt())
	case q.IsNull():
		return Term{}, NoValue(q.Why())
	case !isFraction:
		return Term{}, e.notRational()
	}
	return Term{Func: ratfunc.Const(r)}, nil
}

func (e *Node) arithmetic(t *ratfunc.Trace, a, b Term) (Term, error) {
	if a.Versus != nil && b.Versus != nil {
		return Term{}, e.twoEigenvalues()
	}
	switch e.Op {
	case "-":
		b = b.Times(t, ratfunc.Int(-1))
	case "/":
		var err error
		if b, err = b.Inverse(t); err != nil {
			return Term{}, err
		}
	}
	if b.Versus != nil {
		a, b = b, a
	}
	if e.Op == "+" || e.Op == "-" {
		return a.Plus(b.Func), nil
	}
	return a.Times(t, b.Func), nil
}

func (e *Node) twoEigenvalues() error {
	return ratfunc.Opaque(e.Text + " has an eigenvalue on each side; over an interval, one side must be " +
		"a rational function of the parameter")
}

func (e *Node) power(t *ratfunc.Trace, base, exponent Term) (Term, error) {
	r, constant := exponent.Constant()
	if exponent.Versus != nil || !constant || !r.IsInt() || r.Num().BitLen() > 30 {
		return Term{}, e.notRational()
	}
	k := int(r.Num().Int64())
	if k < 0 {
		var err error
		if base, err = base.Inverse(t); err != nil {
			return Term{}, err
		}
		k = -k
	}
	switch {
	case k == 1:
		return base, nil
	case base.Versus != nil:
		return Term{}, ratfunc.Opaque(e.Text + " is a power of an eigenvalue, which is not followed over an interval")
	case k*max(1, base.Degree()) > maxDegree:
		return Term{}, ratfunc.Opaque(e.Text + " has too high a degree to be followed over an interval")
	}
	return Term{Func: base.Pow(k)}, nil
}

// Difference returns the sign of the left side of a comparison less the right.
func (e *Node) Difference(scope TermScope) (int, error) {
	left, err := e.Args[0].Term(scope)
	if err != nil {
		return 0, err
	}
	right, err := e.Args[1].Term(scope)
	switch {
	case err != nil:
		return 0, err
	case right.Versus == nil:
		return left.compare(scope.Trace, right.Func)
	case left.Versus != nil:
		return 0, e.twoEigenvalues()
	}
	sign, err := right.Versus(left.Func)
	return -sign, err
}

// compare returns the sign of x − f.
func (x Term) compare(t *ratfunc.Trace, f ratfunc.Func) (int, error) {
	if x.Versus != nil {
		return x.Versus(f)
	}
	return t.Compare(x.Func, f), nil
}

// Plus returns x + c.
func (x Term) Plus(c ratfunc.Func) Term {
	if x.Versus == nil {
		return Term{Func: x.Add(c)}
	}
	return Term{Versus: func(f ratfunc.Func) (int, error) { return x.Versus(f.Sub(c)) }}
}

// Times returns c·x.
func (x Term) Times(t *ratfunc.Trace, c ratfunc.Func) Term {
	if x.Versus == nil {
		return Term{Func: x.Mul(c)}
	}
	direction := t.Sign(c)
	if direction == 0 {
		return Term{}
	}
	return Term{Versus: func(f ratfunc.Func) (int, error) {
		sign, err := x.Versus(f.Quo(c))
		return direction * sign, err
	}}
}

// Inverse returns 1/x, or a [NoValue].
func (x Term) Inverse(t *ratfunc.Trace) (Term, error) {
	signOfX, err := x.compare(t, ratfunc.Func{})
	switch {
	case err != nil:
		return Term{}, err
	case signOfX == 0:
		return Term{}, NoValue("division by zero")
	case x.Versus == nil:
		return Term{Func: x.Inv()}, nil
	}
	return Term{Versus: func(f ratfunc.Func) (int, error) {
		if t.Sign(f) != signOfX {
			return signOfX, nil
		}
		sign, err := x.Versus(f.Inv())
		return -sign, err
	}}, nil
}

// Extreme returns the largest of some terms if the direction is 1, and the least if it is −1.
func Extreme(t *ratfunc.Trace, direction int, terms ...Term) Term {
	if slices.ContainsFunc(terms, func(x Term) bool { return x.Versus != nil }) {
		return Term{Versus: func(f ratfunc.Func) (int, error) {
			extreme := -direction
			for _, x := range terms {
				sign, err := x.compare(t, f)
				if err != nil || sign == direction {
					return sign, err
				}
				extreme *= sign * sign // 0 once a term equals f
			}
			return extreme, nil
		}}
	}
	// Only the comparisons with the winner need hold, so a guess at it keeps the others out of the trace.
	best := slices.MaxFunc(terms, func(a, b Term) int { return direction * t.Fraction(a.Func).Cmp(t.Fraction(b.Func)) })
	for _, x := range terms {
		if t.Compare(x.Func, best.Func) == direction {
			best = x
		}
	}
	return best
}
