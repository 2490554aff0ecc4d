package expr

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// Env gives names their values.
type Env struct {
	// Analysis gives the quantities.
	Analysis *workbench.Analysis
	// Locals has the local names. One that is not here is the instance's parameter.
	Locals map[string]quantity.Quantity
	// Compute, if set, gives the local names that are not in Locals, when they are needed.
	Compute func(ctx context.Context, name string, effort workbench.Effort) (quantity.Quantity, error)
}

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

// Value evaluates an expression that is a number, asking for each quantity with
// the given effort. It is null, with the reason, if something in it does not exist.
// It has a [quantity.Quantity.Doubt] if an argument may be outside its function's domain.
func (e *Expr) Value(ctx context.Context, env Env, effort workbench.Effort) (quantity.Quantity, error) {
	switch e.op {
	case opNumber:
		return e.number, nil
	case opQuantity:
		return env.Analysis.Compute(ctx, e.name, e.scheme, effort)
	case opLocal:
		return env.local(ctx, e.name, effort)
	}
	args := make([]quantity.Quantity, len(e.args))
	for i, arg := range e.args {
		q, err := arg.Value(ctx, env, effort)
		if err != nil || q.IsNull() {
			return q, err
		}
		args[i] = q
	}
	apply := functions[e.op].apply
	result := apply(args...)
	if result.Doubt() == "" || effort == workbench.Quick {
		return result, nil
	}
	// Every domain ends at 0, and no enclosure shows that an eigenvalue is 0. Inertia can.
	for i, arg := range e.args {
		lo, hi := args[i].Bounds()
		if args[i].Doubt() != "" || args[i].Status() == quantity.Exact || lo > 0 || hi < 0 {
			continue
		}
		sign, ok, err := arg.versus(ctx, env, new(big.Rat))
		if err != nil {
			return quantity.Quantity{}, err
		}
		if ok && sign == 0 {
			args[i] = quantity.Int(0)
		}
	}
	return apply(args...), nil
}

// local returns the value of a local name.
func (env Env) local(ctx context.Context, name string, effort workbench.Effort) (quantity.Quantity, error) {
	if q, ok := env.Locals[name]; ok {
		return q, nil
	}
	if env.Compute != nil {
		return env.Compute(ctx, name, effort)
	}
	return env.Analysis.Parameter(name), nil
}
