package script

import (
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/internal/work"
)

// maxShift is the longest shift to the left that Starlark makes.
const maxShift = 511

// operate returns x op y. It is Starlark's result, except that / is exact and that
// fractions are numbers.
func (m *meter) operate(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	if result, ok := operateOnShortInts(op, x, y); ok {
		return starlark.MakeInt(result), nil
	}
	a, intA := x.(starlark.Int)
	b, intB := y.(starlark.Int)
	switch {
	case intA && intB && op != syntax.SLASH:
		return m.operateOnInts(op, a, b)
	case op <= syntax.PERCENT && isNumber(x) && isNumber(y) && (op == syntax.SLASH || isFraction(x) || isFraction(y)):
		return m.operateExactly(op, x, y)
	}
	if t := traceOf(x, y); t != nil {
		return m.operateOnVariable(t, op, x, y)
	}
	if a, ok := x.(starlark.Tuple); ok && op == syntax.PLUS {
		if b, ok := y.(starlark.Tuple); ok {
			if err := m.reserve(len(a)+len(b), itemBytes); err != nil {
				return nil, err
			}
			return m.newTuple(m.arena.joined(a, b))
		}
	}
	if a, ok := x.(*set); ok {
		if b, ok := y.(*set); ok {
			if short := m.arena.operateOnShortSets(op, a, b); short != nil {
				return short, m.count(short)
			}
			x, y = a.asGeneral(), b.asGeneral()
		}
	}
	var err error
	switch format, isString := x.(starlark.String); {
	case op == syntax.PERCENT && isString:
		err = m.reserveText(strings.Count(string(format), "%"), x, y)
		y = convertFractions(string(format), y)
	case op == syntax.STAR && intA:
		err = m.reserveRepeated(y, a)
	case op == syntax.STAR && intB:
		err = m.reserveRepeated(x, b)
	default:
		err = m.reserveCombined(x, y)
	}
	if err != nil {
		return nil, err
	}
	result, err := starlark.Binary(op, x, y)
	return m.counted(wrapSet(result), err)
}

// operateOnShortInts does the commonest operations, which need not be counted as work.
func operateOnShortInts(op syntax.Token, x, y starlark.Value) (result int, ok bool) {
	a, ok := asShortInt(x)
	if !ok {
		return 0, false
	}
	b, ok := asShortInt(y)
	switch {
	case !ok:
		return 0, false
	case op == syntax.PLUS:
		return a + b, true
	case op == syntax.MINUS:
		return a - b, true
	case op == syntax.STAR:
		return a * b, true
	case op == syntax.SLASHSLASH && a >= 0 && b > 0:
		return a / b, true
	case op == syntax.PERCENT && a >= 0 && b > 0:
		return a % b, true
	}
	return 0, false
}

func (m *meter) operateOnInts(op syntax.Token, x, y starlark.Int) (starlark.Value, error) {
	shift, shortY := y.Int64()
	if op == syntax.LTLT && y.Sign() > 0 && (!shortY || shift > maxShift) {
		return nil, work.Limitf("a number can be shifted left by at most %d bits; pow(2, k) goes further", maxShift)
	}
	a, b := words(x), words(y)
	units := a + b
	if op == syntax.STAR || op == syntax.SLASHSLASH || op == syntax.PERCENT {
		units = productWork(a, b)
	}
	if err := m.spend(units); err != nil {
		return nil, err
	}
	return m.countedNumber(starlark.Binary(op, x, y))
}

// operateInPlace returns the new value of x in x op= y. As in Starlark, += changes a list
// and |= a dict.
func (m *meter) operateInPlace(op syntax.Token, x, y starlark.Value) (starlark.Value, error) {
	var name string
	switch x.(type) {
	case *starlark.List:
		if _, ok := y.(starlark.Iterable); ok && op == syntax.PLUS {
			name = "extend"
		}
	case *starlark.Dict:
		if _, ok := y.(*starlark.Dict); ok && op == syntax.PIPE {
			name = "update"
		}
	}
	if name == "" {
		return m.operate(op, x, y)
	}
	method, err := x.(starlark.HasAttrs).Attr(name)
	if err != nil {
		return nil, err
	}
	_, err = m.call(method.(*starlark.Builtin), starlark.Tuple{y}, nil)
	return x, err
}

// reserveRepeated checks that there is room for a sequence times a count.
func (m *meter) reserveRepeated(sequence starlark.Value, count starlark.Int) error {
	times := int(min(max(0, count.Float()), 1<<62))
	switch sequence.(type) {
	case starlark.String, starlark.Bytes:
		return m.reserve(times, starlark.Len(sequence))
	case *starlark.List, starlark.Tuple:
		return m.reserve(times, starlark.Len(sequence)*itemBytes)
	}
	return nil
}

// reserveCombined checks that there is room for a value as large as two others together.
// If they are sets or dicts, it counts the work of hashing their keys.
func (m *meter) reserveCombined(x, y starlark.Value) error {
	for _, operand := range [2]starlark.Value{x, y} {
		switch operand.(type) {
		case *starlark.Set, *starlark.Dict:
			if err := m.spendOnKeys(operand); err != nil {
				return err
			}
		}
	}
	return m.reserve(1, sizeOf(x)+sizeOf(y))
}

// reserveText checks that there is room for a format with so many fields, each of which
// may show all the values.
func (m *meter) reserveText(fields int, format, values starlark.Value) error {
	n, err := m.textLength(values, 0)
	if err != nil {
		return err
	}
	return m.reserve(1, fields*n+sizeOf(format))
}

// convertFractions returns the values of format % values, with an int or a float in place
// of each fraction whose conversion wants one.
func convertFractions(format string, values starlark.Value) starlark.Value {
	tuple, ok := values.(starlark.Tuple)
	if !ok {
		tuple = starlark.Tuple{values}
	}
	if !slices.ContainsFunc(tuple, isFraction) {
		return values
	}
	tuple = slices.Clone(tuple)
	format = strings.ReplaceAll(format, "%%", "")
	for i, value := range tuple {
		_, format, _ = strings.Cut(format, "%")
		f, ok := value.(fraction)
		switch {
		case !ok || format == "":
		case strings.ContainsAny(format[:1], "dioxX"):
			tuple[i] = f.truncated()
		case strings.ContainsAny(format[:1], "efgEFG"):
			tuple[i] = f.float()
		}
	}
	return tuple
}
