package script

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"go.starlark.net/starlark"
)

// everyType lists values of each type that a script and plain Starlark both have.
const everyType = `None, True, False, 0, 1, -7, 3, 1 << 31, -(1 << 63), 1 << 70, 0.0, 2.5, -7.0, float("nan"), float("inf"),
	"", "a", "ab", "%s!", "%d %r", b"", b"a", [], [1], [1, 2], [2.5, "a"], [[1], [0]], (), (1,), (1, 2), ((1, 2), 3),
	set(), set([1]), set([2]), set([1, 2]), set([2, 1, 3]), [set([1])], [set([1, 2])], {}, {1: 2}, {1: 3, "a": [1]},
	range(0), range(3), len`

// An interpreter holds f(x, y), and values() to make its arguments afresh.
type interpreter struct {
	thread  *starlark.Thread
	globals starlark.StringDict
}

func differentialSource(body, values string) string {
	return fmt.Sprintf("def f(x, y):\n    %s\ndef values(): return [%s]\n", body, values)
}

func ours(t *testing.T, source string) interpreter {
	t.Helper()
	m := newMeter(t.Context(), loadLimits)
	globals, err := run(m, "ours", []byte(source), predeclared(&parameters{}, starlark.None))
	if err != nil {
		t.Fatal(err)
	}
	return interpreter{&m.thread, globals}
}

func plain(t *testing.T, source string) interpreter {
	t.Helper()
	thread := new(starlark.Thread)
	globals, err := starlark.ExecFileOptions(&dialect, thread, "plain", source, nil)
	if err != nil {
		t.Fatal(err)
	}
	return interpreter{thread, globals}
}

func (in interpreter) values(t *testing.T) []starlark.Value {
	t.Helper()
	list, err := starlark.Call(in.thread, in.globals["values"], nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return parts(list)
}

// table returns f of each pair of values, with nil for an error. The first is made afresh if f changes it.
func (in interpreter) table(t *testing.T) (results []starlark.Value, calls []string) {
	t.Helper()
	values := in.values(t)
	for i, x := range values {
		before := x.String()
		for _, y := range values {
			first := x
			if x.Type() == "list" || x.Type() == "dict" || x.Type() == "set" {
				first = in.values(t)[i]
			}
			result, _ := starlark.Call(in.thread, in.globals["f"], starlark.Tuple{first, y}, nil)
			results = append(results, result)
			calls = append(calls, "x = "+before+", y = "+y.String())
		}
	}
	return results, calls
}

func TestOperatorsAreStarlarks(t *testing.T) {
	var bodies []string
	for _, op := range strings.Fields("+ - * // % & | ^ << >>") {
		bodies = append(bodies, "return x "+op+" y", "z = x; x "+op+"= y; return x, z")
	}
	for _, op := range []string{"<", "<=", ">", ">=", "==", "!=", "in", "not in", "and", "or"} {
		bodies = append(bodies, "return x "+op+" y")
	}
	for _, expression := range []string{
		"-x", "+x", "~x", "x[y]", "x[y:]", "{x: y}", "x == 1", "abs(x)", "int(x)", "float(x)", "sorted(x)",
		"sorted([x, y])", "sorted([x, y, x], reverse=True)", "sorted([x, y], key=str)", "min(x)", "min(x, y)",
		"max(x, y)", "max([x, y], key=len)", "x.index(y)", "x.union(y)", "list(zip(x, y))",
	} {
		bodies = append(bodies, "return "+expression)
	}
	for _, body := range bodies {
		source := differentialSource(body, everyType)
		if strings.Contains(body, "*") { // plain Starlark would try to make the long lists
			source = strings.Replace(source, "1 << 31", "31", 1)
		}
		got, calls := ours(t, source).table(t)
		want, _ := plain(t, source).table(t)
		for i, call := range calls {
			if fmt.Sprint(got[i]) != fmt.Sprint(want[i]) {
				t.Errorf("%s with %s gives %v, and in plain Starlark %v", body, call, got[i], want[i])
			}
		}
	}
}

// Floats are exact on short binary fractions, so plain Starlark is a model for ours.
func TestFractionsAreStarlarksFloats(t *testing.T) {
	const numbers = "0, 1, -2, 4, 1/2, -1/4, 7/2, -7/2, 1/(1 << 35)"
	for _, expression := range []string{
		"x + y", "x - y", "x * y", "x / y", "x // y", "x % y", "x < y", "x <= y", "x > y", "x >= y", "x == y", "x != y",
		"-x", "abs(x)", "int(x)", "float(x)", "bool(x)", "min(x, y)", "max([x, y], key=abs)", "sorted([x, y])[0]",
		"(x, 1) < (y, 0)", "[x] == [y]", "x in [y]", "x in set([y])", "{x: 1}.get(y, 0)", "[1, y, x].index(x)",
		`int("%d" % x)`,
	} {
		source := differentialSource("return "+expression, numbers)
		got, calls := ours(t, source).table(t)
		want, _ := plain(t, source).table(t)
		for i, call := range calls {
			if nearestFloat(got[i]) != nearestFloat(want[i]) {
				t.Errorf("%s with %s gives %v, and with floats %v", expression, call, got[i], want[i])
			}
		}
	}
}

// nearestFloat spells a number as the float nearest to it, and any other value as it is.
func nearestFloat(v starlark.Value) string {
	if f, ok := v.(starlark.Float); ok {
		v = number(new(big.Rat).SetFloat64(float64(f)))
	}
	if v == nil || !isNumber(v) {
		return fmt.Sprint(v)
	}
	r, _ := exact(v)
	f, _ := r.Float64()
	return fmt.Sprint(f)
}
