package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/quantity"
)

// A builtin is a function of a fixed number of arguments.
type builtin struct {
	arity int
	call  func(*starlark.Thread, starlark.Tuple) (starlark.Value, error)
}

// predeclared returns all that a script can reach beyond the language itself.
func predeclared(params *parameters, g *graphs.Graph) starlark.StringDict {
	names := starlark.StringDict{"graph": graphValue(g), "min": extreme("min", -1), "max": extreme("max", 1)}
	for name, b := range map[string]builtin{
		"pick": roller(pick), "flip": roller(flip), "choose": roller(choose),
		"param": {2, params.get}, "fraction": {1, parseFraction}, "pow": {2, pow}, "sum": {1, sum},
		"permutations": {1, permutations}, "subsets": {1, subsets}, "combinations": {2, combinations}, "tuples": {2, tuples},
		divisorName: {1, divisor}, orderName: {2, compare}, returnedName: {2, returned}, loopName: {1, same},
	} {
		names[name] = starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
			if len(args) != b.arity || len(named) > 0 {
				return nil, fmt.Errorf("%s takes %d unnamed arguments", name, b.arity)
			}
			value, err := b.call(thread, args)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", name, err)
			}
			return value, nil
		})
	}
	return names
}

type parameters struct{ given, read map[string]*big.Rat }

// get is param(name, default).
func (p *parameters) get(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	name, ok := starlark.AsString(args[0])
	if !ok || thread.Local(walkerKey) != nil {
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
	return number(value), nil
}

func parseFraction(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	text, ok := starlark.AsString(args[0])
	if !ok {
		return nil, errors.New(`want a string such as "0.35" or "1e-20"`)
	}
	r, err := quantity.ParseRat(text)
	if err != nil {
		return nil, err
	}
	return number(r), nil
}

func pow(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	base, errBase := exact(args[0])
	k, errPower := starlark.AsInt32(args[1])
	switch err := errors.Join(errBase, errPower); {
	case err != nil:
		return nil, err
	case k < 0 && base.Sign() == 0:
		return nil, errors.New("division by zero")
	case k < 0:
		base, k = new(big.Rat).Inv(base), -k
	}
	if k*(bitLen(base)-2) > maxBits {
		return nil, errTooLong
	}
	return number(chain.Powers(base)(k)), nil
}

func sum(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	items, err := elements(args[0])
	var total starlark.Value = starlark.MakeInt(0)
	for i := 0; i < len(items) && err == nil; i++ {
		total, err = starlark.Binary(syntax.PLUS, total, items[i])
	}
	return total, err
}

// extreme is min or max, taught to compare ints with fractions.
func extreme(name string, sign int) *starlark.Builtin {
	return starlark.NewBuiltin(name, func(thread *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		items := args
		if len(args) == 1 {
			items, _ = elements(args[0])
		}
		if len(items) == 0 || len(named) > 0 {
			return starlark.Call(thread, starlark.Universe[name], args, named)
		}
		best := items[0]
		for _, item := range items[1:] {
			if found, err := order(item, best); err != nil {
				return nil, err
			} else if found == sign {
				best = item
			}
		}
		return best, nil
	})
}

// divisor turns an int into a fraction for a moment, so that dividing by it is exact.
func divisor(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	r, err := exact(args[0])
	return fraction{r}, err
}

func compare(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	sign, err := order(args[0], args[1])
	return starlark.MakeInt(sign), err
}

func returned(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
	if w, ok := thread.Local(walkerKey).(*walker); ok {
		w.line, _ = starlark.AsInt32(args[1])
	}
	return args[0], nil
}

func same(_ *starlark.Thread, args starlark.Tuple) (starlark.Value, error) { return args[0], nil }

// missingGraph stands for the graph when none was given.
type missingGraph struct{ starlark.NoneType }

func (missingGraph) AttrNames() []string { return nil }
func (missingGraph) Attr(string) (starlark.Value, error) {
	return nil, errors.New("this script needs --graph")
}

func graphValue(g *graphs.Graph) starlark.Value {
	if g == nil {
		return missingGraph{}
	}
	tuple := func(n int, item func(int) starlark.Value) starlark.Tuple {
		items := make(starlark.Tuple, n)
		for i := range items {
			items[i] = item(i)
		}
		return items
	}
	vertices := func(list ...int32) starlark.Value {
		return tuple(len(list), func(i int) starlark.Value { return starlark.MakeInt(int(list[i])) })
	}
	return starlarkstruct.FromStringDict(starlark.String("graph"), starlark.StringDict{
		"n":          starlark.MakeInt(g.N),
		"edges":      tuple(len(g.Edges), func(e int) starlark.Value { return vertices(g.Edges[e].U, g.Edges[e].V) }),
		"neighbours": tuple(g.N, func(v int) starlark.Value { return vertices(g.Neighbours(v)...) }),
		"labels":     tuple(g.N, func(v int) starlark.Value { return starlark.String(g.Labels.At(v)) }),
	})
}
