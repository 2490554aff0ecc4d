package script

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
)

// A function is a built-in function that takes any arguments.
type function = func(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error)

// predeclared returns all that a script can reach beyond the language itself, and what
// replaces Starlark's own functions.
func predeclared(params *parameters, graph starlark.Value) starlark.StringDict {
	names := starlark.StringDict{"graph": graph, enterName: starlark.NewBuiltin(enterName, enter)}
	for _, name := range meteredFunctions {
		names[name] = meterMethod(starlark.Universe[name])
	}
	define := func(name string, f function) {
		names[name] = starlark.NewBuiltin(name, func(
			thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple,
		) (starlark.Value, error) {
			return f(meterOf(thread), args, named)
		})
	}
	define("sorted", (*meter).sorted)
	define("min", extreme("min", syntax.LT))
	define("max", extreme("max", syntax.GT))
	for _, b := range []builtin{
		{"pick", 1, random(pick)},
		{"flip", 1, random(flip)},
		{"choose", 1, random(choose)},
		{"param", 2, params.param},
		{"fraction", 1, parseFraction},
		{"pow", 2, pow},
		{"sum", 1, sum},
		{"permutations", 1, permutations},
		{"subsets", 1, subsets},
		{"combinations", 2, combinations},
		{"tuples", 2, tuples},
	} {
		define(b.name, b.call)
	}
	return names
}

// A builtin is a function of a fixed number of unnamed arguments.
type builtin struct {
	name  string
	arity int
	body  func(m *meter, args starlark.Tuple) (starlark.Value, error)
}

func (b builtin) call(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	if len(args) != b.arity || len(named) > 0 {
		return nil, fmt.Errorf("%s takes %d unnamed arguments", b.name, b.arity)
	}
	value, err := b.body(m, args)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.name, err)
	}
	return value, nil
}

// parameters holds the values that the caller gave, and those that the script read.
type parameters struct{ given, read map[string]*big.Rat }

// param is param(name, default).
func (p *parameters) param(m *meter, args starlark.Tuple) (starlark.Value, error) {
	name, ok := starlark.AsString(args[0])
	if !ok || m.walker != nil {
		return nil, errors.New(`write n = param("n", 4) at the top of the script`)
	}
	value, err := exact(args[1])
	if err != nil {
		return nil, err
	}
	if given, ok := p.given[name]; ok {
		value = given
	}
	p.read[name] = value
	return m.counted(number(value), m.allocate(nil, entryBytes+len(name)))
}

// checkAllRead refuses a parameter that was given, but that the script did not read.
func (p *parameters) checkAllRead(script string) error {
	for _, name := range slices.Sorted(maps.Keys(p.given)) {
		switch {
		case len(p.read) == 0:
			return fmt.Errorf("%s has no parameters, but was given %s", script, name)
		case p.read[name] == nil:
			return suggest.Unknown("parameter of "+script, name, slices.Sorted(maps.Keys(p.read)))
		}
	}
	return nil
}

// parseFraction is fraction(text).
func parseFraction(m *meter, args starlark.Tuple) (starlark.Value, error) {
	text, ok := starlark.AsString(args[0])
	if !ok {
		return nil, errors.New(`want a string such as "0.35" or "1e-20"`)
	}
	if len(text) > maxBits/4 {
		return nil, errLongNumber
	}
	r, err := quantity.ParseRat(text)
	if err != nil {
		return nil, err
	}
	value := number(r)
	n := words(value) + len(text)/16
	return m.countedNumber(value, m.spend(64+productWork(n, n)))
}

// pow is pow(base, exponent), for a whole exponent.
func pow(m *meter, args starlark.Tuple) (starlark.Value, error) {
	base, err := exact(args[0])
	if err != nil {
		return nil, err
	}
	whole, ok := args[1].(starlark.Int)
	if !ok {
		return nil, fmt.Errorf("the exponent must be a whole number, not a %s", args[1].Type())
	}
	exponent, err := starlark.AsInt32(whole)
	if err != nil {
		return nil, errLongNumber
	}
	if exponent < 0 {
		if base.Sign() == 0 {
			return nil, errDivisionByZero
		}
		base = new(big.Rat).Inv(base)
		exponent = -exponent
	}
	// A factor of b bits adds at least b−1 to a product.
	leastBits := exponent * max(0, base.Num().BitLen()+base.Denom().BitLen()-2)
	if leastBits > maxBits {
		return nil, errLongNumber
	}
	if err := m.spend(32 + productWork(leastBits/64, leastBits/64)); err != nil {
		return nil, err
	}
	return m.countedNumber(number(chain.Powers(base)(exponent)), nil)
}

// sum is sum(collection).
func sum(m *meter, args starlark.Tuple) (starlark.Value, error) {
	items, err := m.elements(args[0])
	if err != nil {
		return nil, err
	}
	var total starlark.Value = starlark.MakeInt(0)
	for _, item := range items {
		if total, err = m.operate(syntax.PLUS, total, item); err != nil {
			return nil, err
		}
	}
	return total, nil
}
