package script

import (
	"cmp"
	"errors"
	"slices"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// test returns x op y for one of the comparisons, or for in.
func (m *meter) test(op syntax.Token, x, y starlark.Value) (bool, error) {
	if op == syntax.IN || op == syntax.NOT_IN {
		found, err := m.contains(y, x)
		return found == (op == syntax.IN), err
	}
	if a, ok := asShortInt(x); ok {
		if b, ok := asShortInt(y); ok {
			return holds(op, a-b), m.spend(1)
		}
	}
	return m.compare(op, x, y, starlark.CompareLimit)
}

// compare is starlark.CompareDepth, except that it compares fractions with ints wherever
// they lie in the two values, and counts its work.
func (m *meter) compare(op syntax.Token, x, y starlark.Value, depth int) (bool, error) {
	if err := m.spend(2); err != nil {
		return false, err
	}
	if depth < 1 {
		return starlark.CompareDepth(op, x, y, depth) // which refuses
	}
	if t := traceOf(x, y); t != nil {
		return m.compareVariable(t, op, x, y)
	}
	var err error
	switch a := x.(type) {
	case starlark.Int, fraction, starlark.Float:
		if isNumber(y) {
			return m.compareNumbers(op, x, y)
		}
	case starlark.Tuple:
		if _, ok := y.(starlark.Tuple); ok {
			return m.compareSequences(op, x.(starlark.Indexable), y.(starlark.Indexable), depth)
		}
	case *starlark.List:
		if b, ok := y.(*starlark.List); ok {
			return m.compareSequences(op, a, b, depth)
		}
	case *starlark.Dict:
		if b, ok := y.(*starlark.Dict); ok && isEquality(op) {
			equal, err := m.equalDicts(a, b, depth)
			return equal == (op == syntax.EQL), err
		}
	case *set:
		if b, ok := y.(*set); ok && (a.general != nil || b.general != nil) {
			err = cmp.Or(m.spendOnKeys(a), m.spendOnKeys(b))
		}
	case starlark.String, starlark.Bytes:
		err = m.spendOnKey(x, 0)
	}
	if err != nil {
		return false, err
	}
	return starlark.CompareDepth(op, x, y, depth)
}

func isEquality(op syntax.Token) bool { return op == syntax.EQL || op == syntax.NEQ }

// holds reports whether x op y, given the sign of x − y.
func holds(op syntax.Token, sign int) bool {
	switch op {
	case syntax.LT:
		return sign < 0
	case syntax.LE:
		return sign <= 0
	case syntax.GT:
		return sign > 0
	case syntax.GE:
		return sign >= 0
	case syntax.EQL:
		return sign == 0
	}
	return sign != 0
}

// compareSequences compares in lexicographic order.
func (m *meter) compareSequences(op syntax.Token, x, y starlark.Indexable, depth int) (bool, error) {
	lengthX, lengthY := x.Len(), y.Len()
	if lengthX != lengthY && isEquality(op) {
		return op == syntax.NEQ, nil
	}
	for i := range min(lengthX, lengthY) {
		a, b := x.Index(i), y.Index(i)
		equal, err := m.compare(syntax.EQL, a, b, depth-1)
		switch {
		case err != nil:
			return false, err
		case equal:
		case isEquality(op):
			return op == syntax.NEQ, nil
		default:
			return m.compare(op, a, b, depth-1)
		}
	}
	return holds(op, lengthX-lengthY), nil
}

func (m *meter) equalDicts(x, y *starlark.Dict, depth int) (bool, error) {
	if x.Len() != y.Len() {
		return false, nil
	}
	for key, a := range x.Entries() {
		b, found, err := m.lookUp(y, key)
		if err != nil || !found {
			return false, err
		}
		if equal, err := m.compare(syntax.EQL, a, b, depth-1); err != nil || !equal {
			return false, err
		}
	}
	return true, nil
}

// contains returns item in collection.
func (m *meter) contains(collection, item starlark.Value) (bool, error) {
	var err error
	switch items := collection.(type) {
	case starlark.Tuple:
		for _, other := range items {
			if equal, err := m.test(syntax.EQL, other, item); err != nil || equal {
				return equal, err
			}
		}
		return false, nil
	case *starlark.List:
		for i := range items.Len() {
			if equal, err := m.test(syntax.EQL, items.Index(i), item); err != nil || equal {
				return equal, err
			}
		}
		return false, nil
	case *set:
		if member, ok := asMember(item); ok && items.general == nil {
			return items.has(member), nil
		}
		collection = items.asGeneral()
		err = m.spendOnKey(item, 0)
	case starlark.String, starlark.Bytes:
		err = m.spendOnKey(collection, 0)
	case *starlark.Dict:
		err = m.spendOnKey(item, 0)
	default:
		if isFraction(item) && collection.Type() == "range" {
			return false, nil
		}
	}
	if err != nil {
		return false, err
	}
	found, err := starlark.Binary(syntax.IN, item, collection)
	return found == starlark.True, err
}

// sortKeys returns what each item is ordered by: key(item), or the item if key is nil.
func (m *meter) sortKeys(items []starlark.Value, key starlark.Value) ([]starlark.Value, error) {
	if key == nil {
		return items, nil
	}
	keys := make([]starlark.Value, len(items))
	for i := range items {
		var err error
		if keys[i], err = m.invoke(key, items[i:i+1:i+1], nil); err != nil {
			return nil, err
		}
	}
	return keys, nil
}

// sorted is Starlark's sorted, by our comparison.
func (m *meter) sorted(args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	var collection starlark.Iterable
	var key starlark.Value
	var reverse bool
	err := starlark.UnpackArgs("sorted", args, named, "iterable", &collection, "key?", &key, "reverse?", &reverse)
	if err != nil {
		return nil, err
	}
	items, err := m.elements(collection)
	if err != nil {
		return nil, err
	}
	keys, err := m.sortKeys(items, key)
	if err != nil {
		return nil, err
	}
	order := ints.UpTo[int](len(items))
	slices.SortStableFunc(order, func(i, j int) int {
		if reverse {
			i, j = j, i
		}
		less := false
		if err == nil {
			less, err = m.test(syntax.LT, keys[i], keys[j])
		}
		if less {
			return -1
		}
		return 0 // a stable sort asks only which item is less
	})
	inOrder := make([]starlark.Value, len(items))
	for place, i := range order {
		inOrder[place] = items[i]
	}
	return m.counted(starlark.NewList(inOrder), err)
}

// extreme returns Starlark's min or max, by our comparison. An item replaces the best so
// far if item op best.
func extreme(name string, op syntax.Token) func(*meter, starlark.Tuple, []starlark.Tuple) (starlark.Value, error) {
	return func(m *meter, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		var key starlark.Value
		var err error
		if len(named) > 0 {
			if key, err = keyArgument(name, named); err != nil {
				return nil, err
			}
		}
		items := []starlark.Value(args)
		if len(args) == 1 {
			if items, err = m.elements(args[0]); err != nil {
				return nil, err
			}
		}
		if len(items) == 0 {
			return nil, errors.New(name + ": there are no items")
		}
		keys, err := m.sortKeys(items, key)
		if err != nil {
			return nil, err
		}
		best := 0
		for i := 1; i < len(items); i++ {
			better, err := m.test(op, keys[i], keys[best])
			if err != nil {
				return nil, err
			}
			if better {
				best = i
			}
		}
		return items[best], nil
	}
}

func keyArgument(function string, named []starlark.Tuple) (key starlark.Value, err error) {
	err = starlark.UnpackArgs(function, nil, named, "key?", &key)
	return key, err
}
