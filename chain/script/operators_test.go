package script

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"go.starlark.net/starlark"
)

// everyType lists values of each type that a script and plain Starlark both have.
const everyType = `None, True, False, 0, 1, -7, 3, 1 << 31, -(1 << 63), 1 << 70, 0.0, 2.5, -7.0,
	float("nan"), float("inf"), "", "a", "ab", "%s!", "%d %r", b"", b"a",
	[], [1], [1, 2], [2.5, "a"], [[1], [0]], (), (1,), (1, 2), ((1, 2), 3),
	set(), set([1]), set([2]), set([1, 2]), set([3, 1, 2]), set([63, 64, 1]),
	set(["a", 1]), [set([1])], [set([1, 2])], {}, {1: 2}, {1: 3, "a": [1]},
	range(0), range(3), len`

// An interpreter holds f(x, y), and values() to make its arguments afresh.
type interpreter struct {
	globals starlark.StringDict
	call    func(fn starlark.Value, args ...starlark.Value) (starlark.Value, error)
}

func differentialSource(body, values string) string {
	return fmt.Sprintf("def f(x, y):\n    %s\ndef values(): return [%s]\n", body, values)
}

func ours(t *testing.T, source string) interpreter {
	t.Helper()
	p, err := newProgram(t.Context(), "ours", []byte(source), Inputs{}, &exponentials{closed: true})
	if err != nil {
		t.Fatal(err)
	}
	inStep := newMeter(t.Context(), stepLimits)
	inStep.arena = new(arena)
	return interpreter{p.globals, func(fn starlark.Value, args ...starlark.Value) (starlark.Value, error) {
		if len(args) == 0 {
			return p.meter.apply(fn.(*closure))
		}
		inStep.arena.reset()
		return inStep.applyAlone(fn.(*closure), args...)
	}}
}

func plain(t *testing.T, source string) interpreter {
	t.Helper()
	thread := new(starlark.Thread)
	globals, err := starlark.ExecFileOptions(&dialect, thread, "plain", source, nil)
	if err != nil {
		t.Fatal(err)
	}
	return interpreter{globals, func(fn starlark.Value, args ...starlark.Value) (starlark.Value, error) {
		return starlark.Call(thread, fn, args, nil)
	}}
}

func (in interpreter) values(t *testing.T) []starlark.Value {
	t.Helper()
	list, err := in.call(in.globals["values"])
	if err != nil {
		t.Fatal(err)
	}
	return parts(list)
}

// table returns f of each pair of values, spelt, and the pairs. An error gives nil.
func (in interpreter) table(
	t *testing.T, body string, spelling func(starlark.Value) string,
) (results []string, calls [][2]any) {
	t.Helper()
	seconds := in.values(t)
	if !strings.Contains(body, "y") {
		seconds = seconds[:1]
	}
	for i, x := range in.values(t) {
		before := x.String()
		for _, y := range seconds {
			result, _ := in.call(in.globals["f"], x, y)
			results = append(results, spelling(result))
			calls = append(calls, [2]any{before, y})
			if x.String() != before {
				x = in.values(t)[i]
			}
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
		"max(x, y)", "max([x, y], key=len)", "x.index(y)",
		"x.union(y)", "list(zip(x, y))", "x[:y]", "x[::y]",
		"x[y::-1]", "list(x[1:y:-2])", "not x", "x if y else 0", "len(x)", "list(x)", "tuple(x)", "set(x)", "any(x)", "all(x)",
		"x.append(y), x", "x.add(y), x", "x.remove(y), x", "x.discard(y), x", "x.issubset(y)", "[z for z in x]",
		"[z for z in range(x % 8) if z > 1]", "{a: b for a, b in [x, y]}", "type(x)", "dir(x)", "x(y)", "str(*x)",
		"dict(**x)", "[x.add(y) for _ in x]", "[x.pop() for _ in x]",
	} {
		bodies = append(bodies, "return "+expression)
	}
	bodies = append(bodies, "x[y] = 5; return x", "x[y] += 1; return x",
		"a, b = x; return b", "[a, (b, c)] = x, y; return c")
	for _, body := range bodies {
		source := differentialSource(body, everyType)
		if strings.Contains(body, "*") { // plain Starlark would try to make the long lists
			source = strings.Replace(source, "1 << 31", "31", 1)
		}
		got, calls := ours(t, source).table(t, body, verbatim)
		want, _ := plain(t, source).table(t, body, verbatim)
		for i, call := range calls {
			if got[i] != want[i] {
				t.Fatalf("%s with x, y = %v gives %v, and in plain Starlark %v", body, call, got[i], want[i])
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
		got, calls := ours(t, source).table(t, expression, nearestFloat)
		want, _ := plain(t, source).table(t, expression, nearestFloat)
		for i, call := range calls {
			if got[i] != want[i] {
				t.Fatalf("%s with x, y = %v gives %v, and with floats %v", expression, call, got[i], want[i])
			}
		}
	}
}

func verbatim(v starlark.Value) string { return fmt.Sprint(v) }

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

// Each program is the body of f(x, y).
var programs = []string{
	// Loops and their exits.
	"s = []\nfor i in range(9):\n  if i == x: continue\n  elif i > y + 4: break\n  s.append(i)\nreturn s, i",
	"while x < 9:\n  x += 2\n  for i in (1, 2):\n    if i * x == y + 6: return i\n  if x == 4: break\nreturn x",
	"return [(a, b) for a in range(x) if a != y for b in range(a) if b % 2 == 0]",
	"return {a: [b for b in range(a)] for a in range(x + y)}",
	"s = [x, y]\nfor i in s: s.append(i)",
	"s = set([x, y])\nfor i in s: s.add(7)",
	"s = set([x, y])\nfor i in s: break\ns.add(70)\ns.remove(x)\nreturn s",
	"return [[i] * 2 + [x] for i in range(200)][y::70], [set([i % 64, x]) for i in range(99)][-1]",
	// Scopes.
	"if x: z = 1\nreturn z",
	"fs = [lambda: i + x for i in range(3)]\nx = y\nreturn [g() for g in fs]",
	"def g():\n  def h(): return x, z\n  z = y\n  return h\nreturn g()()",
	"i = y\ns = [i for i in range(x)]\nreturn i, s",
	"def g(n): return 1 if n < 2 else g(n - 1) + g(n - 2)\nreturn g(x + y + 4)",
	"def g(s=[]):\n  s.append(x)\n  return s\ng()\nreturn g(), g([y])",
	// Arguments.
	"def g(a, b=5, *c, d=6, **e): return a, b, c, d, e\nreturn g(*range(x), **{'abdz'[y]: 1})",
	"def g(a, *, b): return a, b\nreturn g(b=y, *range(x))",
	"def g(a, b=5): return a, b\nreturn g(*range(x))",
	"def g(*a): return a\nreturn g(g(x, y), g(), g(y))",
	"return sorted([x, y, 2], key=lambda a: [-b for b in (a, x)], reverse=True)",
	// The order of evaluation, and values that are shared.
	"s = [0, 1, 2, 3]\ns[x], s[y] = s[y], s[x]\nreturn s",
	"s = [0, 1, 2, 3]\nx, s[x] = y, 9\nreturn s",
	"s = [0, 1, 2, 3]\ns[s.pop(0)] += s.pop(x)\nreturn s",
	"s = [x]\nt = [y]\nu = s\ns += t\ns.append(5)\nreturn s, t, u",
	"s = (0, 1, 2)\nt = list(s[x:])\nt.append(y)\nreturn s[:x] + (y,), s, t",
	"return {x: 1, y: 2}",
	"return x and y or [], not x or y",
}

func TestProgramsRunAsInStarlark(t *testing.T) {
	for _, program := range programs {
		source := differentialSource(strings.ReplaceAll(program, "\n", "\n    "), "0, 1, 2, 3")
		got, calls := ours(t, source).table(t, "y", verbatim)
		want, _ := plain(t, source).table(t, "y", verbatim)
		for i, call := range calls {
			if got[i] != want[i] {
				t.Errorf("%s\nwith x, y = %v gives %v, and in plain Starlark %v", program, call, got[i], want[i])
			}
		}
	}
}
