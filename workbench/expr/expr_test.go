package expr

import (
	"context"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func envOf(t testing.TB, spec string) Env {
	t.Helper()
	in, err := catalog.Parse(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	analysis := workbench.For(in, workbench.Options{Lean: true})
	return Env{Analysis: analysis, Locals: map[string]quantity.Quantity{"k": quantity.Int(7)}}
}

func TestValues(t *testing.T) {
	env := envOf(t, "jerrum-sinclair --graph grid:2x3 --lazy")
	for text, want := range map[string]string{
		"1/n^2": "1/36", "-2**2": "-4", "2^3^2": "512", "2^-1": "1/2", "10 - 4 - 3": "3", "12/3/2": "2",
		"1 + 2*k":     "15",
		"0.35 + 1e-2": "9/25", "min(m, n, 8) * max_degree": "18", "ceil(e * log(100))": "13", "sqrt(9/4)": "3/2",
		"log2(1/8)": "-3", "hold * fugacity * epsilon": "1/8", "2*conductance": "19/77", "states": "22",
	} {
		e, err := Parse(text, "k")
		if err != nil {
			t.Fatal(err)
		}
		q, err := e.Value(t.Context(), env, workbench.Quick)
		if err != nil || q.String() != want || q.Status() != quantity.Exact {
			t.Errorf("%s is %v, error %v; want %s", text, q, err, want)
		}
	}
}

func TestVerdicts(t *testing.T) {
	const yes, no, open = quantity.True, quantity.False, quantity.Undecided
	for _, c := range []struct {
		spec, text string
		want       quantity.Truth
		part       string
	}{
		{"walk --graph cycle:5", "conductance^2/2 <= gap <= 2*conductance", yes, "gap <= 2*conductance"},
		{"walk --graph cycle:5", "gap > 0 and not claw_free", no, "claw_free"},
		{"walk --graph cycle:5", "bipartite || gap < 0.69", no, "gap < 0.69"},
		{"walk --graph cycle:5", "gap == 1 - second_largest", yes, ""},
		{"walk --graph hypercube:4 --lazy", "gap >= 2*conductance", yes, ""},
		{"walk --graph hypercube:4 --lazy", "gap > 2*conductance", no, ""},
		{"walk --graph hypercube:4 --lazy", "gap > 1/4 - 1e-60", yes, ""},
		{"colouring --graph path:4 --colours 4", "1/(1 + smallest) <= 1", yes, ""},
		{"colouring --graph path:4 --colours 4", "smallest != 0", no, ""},
		{"walk --graph cycle:6", "mixing_time < 100", open, ""},
		{"walk --graph cycle:6", "period == 2 or mixing_time < 100", yes, "period == 2"},
		{"walk --graph cycle:6", "log(2) + log(3) == log(6)", open, ""},
	} {
		e, err := ParseCondition(c.text)
		if err != nil {
			t.Fatal(err)
		}
		v, err := e.Decide(t.Context(), envOf(t, c.spec))
		missing := c.want == open && strings.Contains(c.text, "mixing_time")
		if err != nil || v.Truth != c.want || c.part != "" && v.Part != c.part || (v.Missing != "") != missing {
			t.Errorf("%s on %s: %+v, error %v", c.text, c.spec, v, err)
		}
	}
}

// The walk on the Petersen graph has λ_min = −2/3, so any arithmetic on it can be
// done in fractions too.
func TestVersusUndoesArithmetic(t *testing.T) {
	env := envOf(t, "walk --graph petersen")
	forms := []string{"(%s + %d)", "(%s - %d)", "(%s * %d)", "(%s / %d)", "(%[2]d - %[1]s)", "(%[2]d / %[1]s)"}
	decided := 0
	rapid.Check(t, func(t *rapid.T) {
		text := "X"
		for range rapid.IntRange(0, 3).Draw(t, "depth") {
			form := rapid.SampledFrom(forms).Draw(t, "form")
			text = fmt.Sprintf(form, text, rapid.SampledFrom([]int{-3, -1, 1, 2}).Draw(t, "constant"))
		}
		plain, _ := Parse(strings.Replace(text, "X", "(-2/3)", 1))
		q, _ := plain.Value(t.Context(), env, workbench.Exact)
		value, ok := q.Rat()
		if !ok {
			return // a division by zero
		}
		offset := rapid.IntRange(-4, 4).Draw(t, "offset")
		e, _ := Parse(strings.Replace(text, "X", "smallest", 1))
		sign, ok, err := e.versus(t.Context(), env, new(big.Rat).Sub(value, big.NewRat(int64(offset), 1)))
		decided++
		if err != nil || !ok || sign != min(1, max(-1, offset)) {
			t.Fatalf("%s: sign %d, %v, %v", text, sign, ok, err)
		}
	})
	if decided == 0 {
		t.Error("nothing was decided")
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"gapp > 0":                  "did you mean gap?",
		"sqr(gap) > 0":              "did you mean sqrt?",
		"gap = 1":                   "write ==",
		"gap >":                     "ends too soon",
		"(gap > 0":                  "ends too soon",
		"2 gap > 0":                 `unexpected "gap"`,
		"gap":                       "not a condition",
		"gap and n > 0":             "gap is a number",
		"claw_free + 1 > 0":         "claw_free is true or false",
		"log(1, 2) > 0":             "cannot take 2",
		"gap(best) > 0":             "takes no scheme",
		"n > 0, m > 0":              "is a list",
		strings.Repeat("(", 100000): "limit",
	} {
		if _, err := ParseCondition(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s: error %.200v, want %s", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"gap >= 1/(n*m)", "not claw_free or 0 < min(n, 2^-m) <= e", "congestion(self-loop), -.5e3",
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, _ := ParseList(text)
		for _, e := range list {
			if again, err := Parse(e.String()); err != nil || again.IsCondition() != e.IsCondition() {
				t.Errorf("%q has the part %q, which does not read back: %v", text, e, err)
			}
		}
	})
}

func TestLocalsAreComputedOnDemandAndRefined(t *testing.T) {
	env := envOf(t, "walk --graph cycle:5")
	env.Compute = func(_ context.Context, name string, effort workbench.Effort) (quantity.Quantity, error) {
		if name != "x" {
			t.Errorf("%s was computed", name)
		}
		if effort == workbench.Exact {
			return quantity.Int(7), nil
		}
		return quantity.Between(quantity.Certified, big.NewRat(6, 1), big.NewRat(8, 1)), nil
	}
	e, err := ParseCondition("x <= k or y > 0", "k", "x", "y")
	if err != nil {
		t.Fatal(err)
	}
	if v, err := e.Decide(t.Context(), env); err != nil || v.Truth != quantity.True || v.Op != "<=" || v.Slack != 0 {
		t.Errorf("%+v, error %v", v, err)
	}
}
