package script_test

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/docs/examples"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

func example(t *testing.T, name string, in script.Inputs) *enumerate.Matrix {
	t.Helper()
	found, _ := examples.Lookup(name)
	s, err := script.New(t.Context(), name, []byte(found.Source), in)
	if err != nil {
		t.Fatal(err)
	}
	return chaintest.Conform(t, s.Chain)
}

func TestInsertDeleteIsTheBuiltInChain(t *testing.T) {
	for _, text := range []string{"1", "2/3", "1e-30"} {
		fugacity, _ := new(big.Rat).SetString(text)
		g := fixtures.Grid(2, 3)
		got := example(t, "insert-delete", inputs(g, "fugacity", text))
		c, _ := hardcore.InsertDelete(g, fugacity)
		want := chaintest.Conform(t, c)
		if got.Len() != want.Len() {
			t.Fatalf("%d states, want %d", got.Len(), want.Len())
		}
		for x := range want.Len() {
			for y := range want.Len() {
				if got.Spell(x) != want.Spell(x) || got.Prob(x, y).Cmp(want.Prob(x, y)) != 0 {
					t.Fatalf("P(%s,%s) = %v, want %v", got.Spell(x), got.Spell(y), got.Prob(x, y), want.Prob(x, y))
				}
			}
		}
	}
}

func TestExamples(t *testing.T) {
	if m := example(t, "ehrenfest", script.Inputs{}); m.Pi.At(2).RatString() != "15/64" || m.Classes[0].Period != 2 {
		t.Errorf("Ehrenfest's urn has π(2) = %v and classes %v", m.Pi.At(2), m.Classes)
	}
	m := example(t, "top-to-random", script.Inputs{})
	if m.Len() != 24 || m.Reversible || !m.Ergodic() || m.Spell(1) != "[1 2 4 3]" {
		t.Errorf("top-to-random has %d states and structure %+v", m.Len(), m.Structure)
	}
	if m := example(t, "metropolis", inputs(fixtures.Star(5))); m.Pi.At(0).RatString() != "1/5" {
		t.Errorf("the Metropolis walk has π(0) = %v", m.Pi.At(0))
	}
}

func build(ctx context.Context, source string) (*enumerate.Matrix, error) {
	s, err := script.New(ctx, "s.star", []byte(source), script.Inputs{})
	if err != nil {
		return nil, err
	}
	return enumerate.Build(ctx, s.Chain, enumerate.Options{})
}

func TestExpressions(t *testing.T) {
	for expression, want := range map[string]string{
		"1/3 + 1/6":                         "1/2",
		"[4/2 == 2, 1/2 < 1, 2 <= 3/2]":     "[True True False]",
		"[min(1, 3/2), max([1/2, 0, -1])]":  "[1 1/2]",
		`[-(1/2), pow(2/3, -2), 1 - 1/4]`:   "[-1/2 9/4 3/4]",
		`[fraction("0.35"), sum([1/2, 2])]`: "[7/20 5/2]",
		"combinations(range(3), 2)":         "[[0 1] [0 2] [1 2]]",
		`tuples(["a", "b c"], 1)`:           `[[a] ["b c"]]`,
		"sorted([1, 1/2])":                  "[1/2 1]",
		"[abs(-1/2), int(7/2), int(-7/2)]":  "[1/2 3 -3]",
		"max([1/2, -2/3], key=abs)":         "-2/3",
		"set([10, 9, 2])":                   "{2 9 10}",
	} {
		m, err := build(t.Context(), fmt.Sprintf("def states(): return [%s]\ndef step(x): return x", expression))
		if err != nil || m.Spell(0) != want {
			t.Errorf("%s: error %v, or not %s", expression, err, want)
		}
	}
	m, err := build(t.Context(), "def states(): return range(3)\ndef step(x): return choose([1, 0, 1/2])")
	if err != nil || m.Prob(1, 2).RatString() != "1/3" {
		t.Errorf("choose: %v", err)
	}
}

const states = "def states():\n    return range(3)\n"

// checkErrors checks the message of each script, and whether it is that of a limit.
func checkErrors(t *testing.T, limit bool, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		_, err := build(t.Context(), c[0])
		if err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s\nerror %v, want %s", c[0], err, c[1])
		} else if errors.Is(err, chain.ErrLimit) != limit || strings.Contains(err.Error(), "\n") {
			t.Errorf("%v is of the wrong kind, or not one line", err)
		}
	}
}

func TestLimits(t *testing.T) {
	const step = states + "def step(x):\n    "
	checkErrors(t, true, [][2]string{
		{step + "while True: pass", "s.star:4: the script ran more than 10000000 instructions in one step"},
		{step + "while flip(1/2): pass\n    return x", "s.star:4: flip: one step made more than"},
		{step + "while not flip(1/2): pass\n    return x", "s.star:4: flip: one step made more than"},
		{step + "return step(x)", "nested more than"},
		{step + "s = [0]\n    while True: s = s + s", "s.star:5: the script would make a value of more than"},
		{step + "s = [0]\n    while True: s.extend(s)", "s.star:5: the script would make a value of more than"},
		{step + "s = 'a'\n    while True: s += s", "s.star:5: the script would make a value of more than"},
		{step + "s = [[0] * 100000 for i in range(1000)]", "s.star:4: the script would hold more than"},
		{step + "s = 3\n    while True: s *= s", "s.star:5: the script would make a number of more than"},
		{step + "s = 2/3\n    return pow(s, 1 << 30)", "s.star:5: pow: the script would make a number of more than"},
		{step + "return all(range(1, 1 << 50))", "s.star:4: the script would work through more than"},
		{"x = [0] * (1 << 40)", "s.star:1: the script would make a value of more than"},
		{"x = set(range(1 << 40))", "s.star:1: the script would make a value of more than"},
		{"x = sorted(range(1 << 40))", "s.star:1: the script would make a value of more than"},
		{"def states():\n  x = []\n  x.append(x)\n  return x\ndef step(x): 1", "nested too deeply"},
		{"def states(): return range(1000000000000)\ndef step(x): return x", "at most"},
		{"x = permutations(range(12))", "s.star:1: permutations: there are too many"},
	})
}

func TestErrorsGiveTheLine(t *testing.T) {
	const step = states + "def step(x):\n    "
	checkErrors(t, false, [][2]string{
		{step + "return 0 if flip(0.5) else 1", "s.star:4: flip: 0.5 is a float"},
		{step + "return 0 if flip(3/2) else 1", "s.star:4: flip: the probability 3/2"},
		{step + "if x < 2: return x\n    return x + 1", "s.star:5: in a step from 2: 3 is not one of states()"},
		{step + "pass", "s.star:3: in a step from 0: a state is made of"},
		{step + "return open('f')", "s.star:4:12: undefined: open"},
		{step + "return graph.n", "s.star:4: this script needs a graph"},
		{states + "seen = []\ndef step(x):\n    seen.append(x)", "s.star:5: append: cannot append to frozen list"},
		{states + "def step(x): return x\ndef weight(x): return 0.5", "s.star:4: weight: 0.5 is a float"},
		{"load('other.star', 'x')", "s.star:1: cannot load other.star: a script cannot reach other files"},
		{"x = pick(2)", "s.star:1: pick: only a step"},
		{states, "must define"},
		{"def states(): return [1, 1]\ndef step(x): return x", "s.star:1: states: the state 1 is listed twice"},
	})
	_, err := script.New(t.Context(), "s.star", []byte(states+"size = param('size', 1)\ndef step(x): return x"),
		script.Inputs{Params: map[string]*big.Rat{"sise": new(big.Rat)}})
	if err == nil || !strings.Contains(err.Error(), "did you mean size") {
		t.Errorf("error %v", err)
	}
}

// A precision in a format cuts a string short, but pads a whole number with zeros.
func TestErrorsSpellWholeNumbersPlainly(t *testing.T) {
	const step = states + "def step(x):\n    "
	checkErrors(t, false, [][2]string{
		{"x = [1][5]", "the index 5 is"},
		{"x = {}[5]", "the key 5 is"},
		{"x = {5: 1, 5: 2}", "duplicate key: 5"},
		{step + "return pick(-1)", "one of -1"},
		{step + "return flip(2)", "the probability 2 is"},
		{step + "return choose([1, -1])", "the weight -1 is"},
		{step + "return x\ndef weight(x): return 0", "weighs 0,"},
	})
}

func TestLoadingHeedsTheContext(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := build(ctx, "while True: pass"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("error %v", err)
	}
}

func FuzzScript(f *testing.F) {
	f.Add("def states(): return subsets([1, 2])\ndef step(x):\n  p = 1\n  p /= 3\n" +
		"  return x if flip(p) else pick([(), (1,)])")
	f.Add("def states(): return [0, 1/2]\ndef weight(x): return 1 + x\ndef step(x): return choose([1, x >= 0]) / 2")
	f.Fuzz(func(t *testing.T, source string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if m, err := build(ctx, source); err == nil && m.Len() == 0 {
			t.Error("a chain with no states")
		}
	})
}
