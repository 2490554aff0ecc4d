package formula

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/quantity"
)

// A function is an arithmetic operator, or a function that expressions can call.
type function struct {
	arity int // 0 for any number
	apply func(args ...quantity.Quantity) quantity.Quantity
}

func unary(f func(quantity.Quantity) quantity.Quantity) function {
	return function{1, func(args ...quantity.Quantity) quantity.Quantity { return f(args[0]) }}
}

func binary(f func(a, b quantity.Quantity) quantity.Quantity) function {
	return function{2, func(args ...quantity.Quantity) quantity.Quantity { return f(args[0], args[1]) }}
}

// functions holds each function under its name or its operator.
var functions = map[string]function{
	"+": binary(quantity.Quantity.Add), "-": binary(quantity.Quantity.Sub),
	"*": binary(quantity.Quantity.Mul), "/": binary(quantity.Quantity.Div),
	"^": binary(quantity.Quantity.Pow), "pow": binary(quantity.Quantity.Pow),
	"log": unary(quantity.Quantity.Log), "log2": unary(log2), "exp": unary(quantity.Quantity.Exp),
	"sqrt": unary(quantity.Quantity.Sqrt), "abs": unary(quantity.Quantity.Abs),
	"ceil": unary(quantity.Quantity.Ceil), "floor": unary(quantity.Quantity.Floor),
	"cos": unary(quantity.Quantity.Cos), "sin": unary(quantity.Quantity.Sin), "tanh": unary(quantity.Quantity.Tanh),
	"factorial": unary(quantity.Quantity.Factorial), "binomial": binary(quantity.Binomial),
	"min": {0, quantity.Min}, "max": {0, quantity.Max},
}

// log2 returns the logarithm to base 2. It is exact on powers of two, where a ceiling
// could not be decided otherwise.
func log2(q quantity.Quantity) quantity.Quantity {
	if r, ok := q.Rat(); ok && r.Sign() > 0 {
		k := quantity.Int(r.Num().BitLen() - r.Denom().BitLen())
		if quantity.Equal(quantity.Int(2).Pow(k), q) == quantity.True {
			return k
		}
	}
	return q.Log().Div(quantity.Int(2).Log())
}

// A Scope gives names their values.
type Scope struct {
	// Value returns the value of a name. The index is null unless the name takes one.
	Value func(name *Node, index quantity.Quantity) (quantity.Quantity, error)
	// IsZero, if set, tries to prove that a part whose enclosure holds 0 is 0.
	IsZero func(part *Node) (bool, error)
}

// Value evaluates a formula that is a number. It is null, with the reason, if something in
// it does not exist. It has a [quantity.Quantity.Doubt] if an argument may be outside its
// function's domain.
func (e *Node) Value(scope Scope) (quantity.Quantity, error) {
	switch e.Op {
	case OpNumber:
		return e.Number, nil
	case OpPi:
		return quantity.Pi(), nil
	}
	args := make([]quantity.Quantity, len(e.Args))
	for i, arg := range e.Args {
		q, err := arg.Value(scope)
		if err != nil || q.IsNull() {
			return q, err
		}
		args[i] = q
	}
	if e.Op == OpName {
		var index quantity.Quantity
		if len(args) > 0 {
			index = args[0]
		}
		return scope.Value(e, index)
	}
	if q, ok := e.exactTrigonometry(args, scope); ok {
		return q, nil
	}
	apply := functions[e.Op].apply
	result := apply(args...)
	if result.Doubt() == "" || scope.IsZero == nil {
		return result, nil
	}
	// Every domain ends at 0, and no enclosure shows that a number is 0.
	for i, arg := range e.Args {
		lo, hi := args[i].Bounds()
		if args[i].Doubt() != "" || args[i].Status() == quantity.Exact || lo > 0 || hi < 0 {
			continue
		}
		zero, err := scope.IsZero(arg)
		if err != nil {
			return quantity.Quantity{}, err
		}
		if zero {
			args[i] = quantity.Int(0)
		}
	}
	return apply(args...), nil
}

// exactTrigonometry evaluates a cosine or a sine of a fraction of π, or the square of one.
// These are algebraic, so that their equality with an eigenvalue can be decided.
func (e *Node) exactTrigonometry(args []quantity.Quantity, scope Scope) (quantity.Quantity, bool) {
	if e.Op == "^" && quantity.Equal(args[1], quantity.Int(2)) == quantity.True {
		r := e.Args[0].cosineAngle(scope)
		if r == nil {
			return quantity.Quantity{}, false
		}
		// cos² x = (1 + cos 2x)/2
		return quantity.CosPi(r.Add(r, r)).Add(quantity.Int(1)).Div(quantity.Int(2)), true
	}
	if r := e.cosineAngle(scope); r != nil {
		return quantity.CosPi(r), true
	}
	return quantity.Quantity{}, false
}

// cosineAngle returns the fraction r for which a cosine or a sine is cos(rπ), or else nil.
func (e *Node) cosineAngle(scope Scope) *big.Rat {
	if e.Op != "cos" && e.Op != "sin" {
		return nil
	}
	multiple, constant := e.Args[0].linearInPi(scope)
	if e.Op == "sin" {
		multiple = multiple.Sub(quantity.Frac(1, 2))
	}
	if !isZero(constant) {
		return nil
	}
	r, _ := multiple.Rat()
	return r
}

// linearInPi writes a formula that has a value as multiple·π + constant.
func (e *Node) linearInPi(scope Scope) (multiple, constant quantity.Quantity) {
	switch e.Op {
	case OpPi:
		return quantity.Int(1), quantity.Int(0)
	case "+", "-", "*", "/":
		apply := functions[e.Op].apply
		a, b := e.Args[0].linearInPi(scope)
		c, d := e.Args[1].linearInPi(scope)
		switch {
		case e.Op == "+" || e.Op == "-":
			return apply(a, c), apply(b, d)
		case isZero(c):
			return apply(a, d), apply(b, d)
		case isZero(a) && e.Op == "*":
			return apply(b, c), apply(b, d)
		}
		return quantity.Quantity{}, quantity.Quantity{}
	}
	if e.hasTrigonometry() { // evaluating nested angles again would take exponential time
		return quantity.Quantity{}, quantity.Quantity{}
	}
	value, _ := e.Value(scope) // an error leaves it null
	return quantity.Int(0), value
}

func (e *Node) hasTrigonometry() bool {
	return e.Op == "cos" || e.Op == "sin" || slices.ContainsFunc(e.Args, (*Node).hasTrigonometry)
}

func isZero(q quantity.Quantity) bool { return quantity.Equal(q, quantity.Int(0)) == quantity.True }
