package script

import (
	"math/big"
	"strings"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A metered is one of Starlark's own functions or methods, with its work and memory counted.
type metered struct{ *starlark.Builtin }

// meterMethod returns an attribute, metered if it is a method.
func meterMethod(attribute starlark.Value) starlark.Value {
	if method, ok := attribute.(*starlark.Builtin); ok {
		return metered{method}
	}
	return attribute
}

// call calls one of Starlark's own functions or methods. It first refuses what would pass
// a limit, and afterwards counts the memory that was taken.
func (m *meter) call(b *starlark.Builtin, args starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	name, receiver := b.Name(), b.Receiver()
	if receiver == nil && len(args) == 1 && len(named) == 0 {
		if value := applyToFraction(name, args[0]); value != nil {
			return m.counted(value, m.spendOnKey(args[0], 0))
		}
	}
	if err := m.prepare(name, receiver, args, named); err != nil {
		return nil, err
	}
	before := sizeOf(receiver)
	result, err := b.CallInternal(&m.thread, args, named)
	if err != nil {
		return nil, err
	}
	switch name {
	case "getattr":
		return meterMethod(result), nil
	case "get", "pop":
		return result, nil // which is not new
	case "append", "extend", "insert", "add", "update", "setdefault":
		return result, m.allocate(receiver, sizeOf(receiver)-before)
	case "enumerate", "zip", "items", "dir", "split", "rsplit", "splitlines":
		for item := range result.(*starlark.List).Elements() {
			if err := m.count(item); err != nil {
				return nil, err
			}
		}
	}
	return m.countedNumber(wrapSet(result), nil)
}

// applyToFraction returns abs, int or float of a fraction, and nil for any other call.
func applyToFraction(function string, argument starlark.Value) starlark.Value {
	if v, ok := argument.(*variable); ok && function == "abs" {
		return v.abs()
	}
	f, ok := argument.(fraction)
	if !ok {
		return nil
	}
	switch function {
	case "abs":
		return fraction{new(big.Rat).Abs(f.Rat)}
	case "int":
		return f.truncated()
	case "float":
		return f.float()
	}
	return nil
}

// prepare counts the work of a call, and checks that there is room for its result.
// It leaves wrong arguments for the function itself to refuse.
func (m *meter) prepare(name string, receiver starlark.Value, args starlark.Tuple, named []starlark.Tuple) error {
	var first starlark.Value = starlark.None
	if len(args) > 0 {
		first = args[0]
	} else if len(named) > 0 {
		first = named[0][1]
	}
	switch receiver := receiver.(type) {
	case nil:
		return m.prepareFunction(name, first, args, named)
	case *starlark.List:
		return m.prepareListMethod(name, receiver, first)
	case starlark.String:
		return m.prepareStringMethod(name, receiver, args, named)
	case starlark.Bytes:
		return m.reserve(receiver.Len(), itemBytes)
	}
	// The receiver is a set or a dict.
	switch name {
	case "add", "discard", "remove", "get", "pop", "setdefault":
		return m.spendOnKey(first, 0)
	case "popitem":
		return nil
	case "clear", "keys", "values", "items":
		return m.spend(starlark.Len(receiver))
	case "update":
		return m.prepareToHash(args)
	}
	if err := m.spendOnKeys(receiver); err != nil {
		return err
	}
	return m.prepareToHash(args)
}

// prepareToHash prepares to put the items of some collections into a set or dict.
func (m *meter) prepareToHash(collections starlark.Tuple) error {
	total := 0
	for _, collection := range collections {
		total += min(length(collection), m.limits.bytes)
		if err := m.reserve(total, entryBytes); err != nil {
			return err
		}
		if err := m.spendOnKeys(collection); err != nil {
			return err
		}
	}
	return nil
}

func (m *meter) prepareFunction(name string, first starlark.Value, args starlark.Tuple, named []starlark.Tuple) error {
	switch name {
	case "range":
		for _, arg := range args {
			if bitLength(arg) > 62 && !isFraction(arg) {
				return work.Limitf("a range must lie within ±2^62")
			}
		}
	case "list", "tuple", "reversed", "bytes":
		return m.reserve(length(first), itemBytes)
	case "enumerate":
		return m.reserve(length(first), headerBytes+3*itemBytes)
	case "zip":
		shortest := length(first)
		for _, arg := range args {
			shortest = min(shortest, length(arg))
		}
		return m.reserve(shortest, headerBytes+(1+len(args))*itemBytes)
	case "set", "dict":
		return m.prepareToHash(args)
	case "all", "any":
		return m.spend(min(length(first), m.limits.work+1))
	case "int":
		// Reading digits takes a time that is quadratic in their number.
		digits := max(0, starlark.Len(first))
		if digits > maxBits {
			return errLongNumber
		}
		return m.spend(productWork(digits/16, digits/16))
	case "float", "hash":
		return m.spend(max(0, min(starlark.Len(first), m.limits.work)))
	case "str", "repr":
		return m.reserveText(1, nil, first)
	case "print", "fail":
		if len(named) > 0 { // the separator
			if err := m.reserveText(len(args), nil, named[len(named)-1][1]); err != nil {
				return err
			}
		}
		return m.reserveText(1, nil, args)
	}
	return nil
}

func (m *meter) prepareListMethod(name string, list *starlark.List, first starlark.Value) error {
	switch name {
	case "extend":
		return m.reserve(list.Len()+min(length(first), m.limits.bytes), itemBytes)
	case "index", "remove":
		// The same search as the method's, which counts its work.
		_, err := m.contains(list, first)
		return err
	case "insert", "clear":
		return m.spend(list.Len() / 4)
	case "pop":
		if i, err := starlark.AsInt32(first); err == nil && i != -1 {
			return m.spend(list.Len() / 4)
		}
	}
	return nil
}

func (m *meter) prepareStringMethod(name string, s starlark.String, args starlark.Tuple, named []starlark.Tuple) error {
	if err := m.spend(len(s) / 2); err != nil {
		return err
	}
	switch name {
	case "format":
		values := starlark.Tuple{args}
		for _, pair := range named {
			values = append(values, pair[1])
		}
		return m.reserveText(strings.Count(string(s), "{"), s, values)
	case "join":
		if len(args) == 1 {
			return m.prepareToJoin(s, args[0])
		}
	case "replace":
		if len(args) >= 2 {
			old, _ := starlark.AsString(args[0])
			replacement, _ := starlark.AsString(args[1])
			return m.reserve(1, len(s)+strings.Count(string(s), old)*len(replacement))
		}
	case "split", "rsplit", "splitlines", "elems", "elem_ords", "codepoints", "codepoint_ords":
		return m.reserve(len(s), 2*itemBytes)
	}
	for _, arg := range args {
		if err := m.spendOnKey(arg, 0); err != nil {
			return err
		}
	}
	return nil
}

func (m *meter) prepareToJoin(separator starlark.String, collection starlark.Value) error {
	pieces, err := m.elements(collection)
	if err != nil {
		return err
	}
	total := 0
	for _, piece := range pieces {
		text, _ := starlark.AsString(piece)
		total += len(text) + len(separator)
	}
	return m.reserve(1, total)
}
