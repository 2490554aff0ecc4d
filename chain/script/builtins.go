package script

import (
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// A native is a built-in function of our own.
type native struct {
	name string
	call func(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error)
	// ofOne, unless nil, is call for one unnamed argument.
	ofOne func(m *meter, arg starlark.Value) (starlark.Value, error)
}

func (fn *native) String() string        { return "<built-in function " + fn.name + ">" }
func (fn *native) Type() string          { return "builtin_function_or_method" }
func (fn *native) Freeze()               {}
func (fn *native) Truth() starlark.Bool  { return true }
func (fn *native) Hash() (uint32, error) { return starlark.String(fn.name).Hash() }

// predeclared returns all that a script can reach beyond the language itself.
func predeclared(params *parameters, exp *exponentials, graph starlark.Value) starlark.StringDict {
	names := starlark.StringDict{"graph": graph}
	for name, value := range starlark.Universe {
		names[name] = meterMethod(value)
	}
	for _, fn := range []*native{
		{name: "sorted", call: (*meter).sorted},
		{name: "min", call: extreme("min", syntax.LT)},
		{name: "max", call: extreme("max", syntax.GT)},
		quicker("len", quickLen),
		quicker("list", quickList),
		quicker("tuple", quickTuple),
		quicker("set", quickSet),
		quicker("all", quickSearch(false)),
		quicker("any", quickSearch(true)),
		ofOne("pick", pick),
		ofOne("flip", flip),
		ofOne("choose", choose),
		ofTwo("param", params.param),
		ofOne("fraction", parseFraction),
		ofTwo("pow", pow),
		ofOne("exp", exp.exp),
		ofOne("sum", sum),
		ofOne("permutations", permutations),
		ofOne("subsets", subsets),
		ofTwo("combinations", combinations),
		ofTwo("tuples", tuples),
	} {
		names[fn.name] = fn
	}
	return names
}

// ofOne makes a function of one unnamed argument, whose errors begin with its name.
func ofOne(name string, body func(*meter, starlark.Value) (starlark.Value, error)) *native {
	fn := &native{name: name}
	fn.ofOne = func(m *meter, arg starlark.Value) (starlark.Value, error) {
		value, err := body(m, arg)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return value, nil
	}
	fn.call = func(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		if len(args) != 1 || len(named) > 0 {
			return nil, fmt.Errorf("%s takes one unnamed argument", name)
		}
		return fn.ofOne(m, args[0])
	}
	return fn
}

// ofTwo is ofOne for two arguments.
func ofTwo(name string, body func(m *meter, x, y starlark.Value) (starlark.Value, error)) *native {
	call := func(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		if len(args) != 2 || len(named) > 0 {
			return nil, fmt.Errorf("%s takes two unnamed arguments", name)
		}
		value, err := body(m, args[0], args[1])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		return value, nil
	}
	return &native{name: name, call: call}
}

// parameters holds the values that the caller gave, and those that the script read.
type parameters struct {
	given, read map[string]*big.Rat
	closed      bool // the script has been loaded

	varying map[string]ratfunc.Func
	trace   *ratfunc.Trace
}

// param is param(name, default).
func (p *parameters) param(m *meter, label, byDefault starlark.Value) (starlark.Value, error) {
	name, ok := starlark.AsString(label)
	if !ok || p.closed {
		return nil, errors.New(`write n = param("n", 4) at the top of the script`)
	}
	value, err := exact(byDefault)
	if err != nil {
		return nil, err
	}
	if given, ok := p.given[name]; ok {
		value = given
	}
	p.read[name] = value
	if f, varies := p.varying[name]; varies {
		if p.trace == nil {
			return nil, ratfunc.Opaque("this script may not depend on " + name + ", which is an interval")
		}
		return m.ofFunction(p.trace, f)
	}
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
func parseFraction(m *meter, arg starlark.Value) (starlark.Value, error) {
	text, ok := starlark.AsString(arg)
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

// sum is sum(collection).
func sum(m *meter, collection starlark.Value) (starlark.Value, error) {
	items, err := m.elements(collection)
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

// quicker returns one of Starlark's functions with a quick way for the commonest arguments.
// For any other, that way gives nil.
func quicker(name string, quick func(*meter, starlark.Value) (starlark.Value, error)) *native {
	standard := starlark.Universe[name].(*starlark.Builtin)
	return &native{
		name: name,
		call: func(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
			return m.call(standard, args, named)
		},
		ofOne: func(m *meter, arg starlark.Value) (starlark.Value, error) {
			if value, err := quick(m, arg); value != nil || err != nil {
				return value, err
			}
			return m.call(standard, starlark.Tuple{arg}, nil)
		},
	}
}

func quickLen(_ *meter, v starlark.Value) (starlark.Value, error) {
	if n := starlark.Len(v); n >= 0 {
		return starlark.MakeInt(n), nil
	}
	return nil, nil
}

func quickList(m *meter, v starlark.Value) (starlark.Value, error) {
	items, err := m.elements(v)
	if err != nil {
		return nil, err
	}
	return m.newList(items)
}

func quickTuple(m *meter, v starlark.Value) (starlark.Value, error) {
	items, err := m.elements(v)
	if err != nil {
		return nil, err
	}
	return m.newTuple(items)
}

func quickSet(m *meter, v starlark.Value) (starlark.Value, error) {
	if short := m.arena.shortSetOf(v); short != nil {
		return short, m.count(short)
	}
	return nil, nil
}

// quickSearch is any, which looks for a true item of a list, or all, which looks for a false one.
func quickSearch(wanted starlark.Bool) func(*meter, starlark.Value) (starlark.Value, error) {
	return func(m *meter, v starlark.Value) (starlark.Value, error) {
		list, ok := v.(*starlark.List)
		if !ok {
			return nil, nil
		}
		for i := range list.Len() {
			if list.Index(i).Truth() == wanted {
				return wanted, m.spend(i)
			}
		}
		return !wanted, m.spend(list.Len())
	}
}
