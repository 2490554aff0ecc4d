package symbolic

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// scriptInstance saves a script, and returns its instance with %s for the value of p.
func scriptInstance(t *testing.T, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "chain.star")
	if err := os.WriteFile(path, []byte("p = param('p', 1)\n"+source), 0o600); err != nil {
		t.Fatal(err)
	}
	return "script --script '" + path + "' --param p=%s"
}

// twoStates returns the chain that changes its state with a probability, and so has twice that as its gap.
func twoStates(t *testing.T, probability, interval string) string {
	t.Helper()
	source := "def states():\n  return [0, 1]\ndef step(x):\n  return 1 - x if flip(" + probability + ") else x\n"
	return fmt.Sprintf(scriptInstance(t, source), interval)
}

func TestBranchesOfScripts(t *testing.T) {
	const positive = "(0,inf)"
	growing := scriptInstance(t, "def start():\n  return 0\n"+
		"def step(x):\n  return (x + choose([1, 1, abs(p - 2)])) % 4 // 2 * 2\n")
	checkKnown(t, []known{
		{twoStates(t, "min(1, p*p/2)", positive), "gap < 2", "[1.41421356237, inf)", ""},
		{twoStates(t, "0 if p*p == 2 else 1/2", positive), "gap == 1", "{1.41421356237}", ""},
		{twoStates(t, "0 if p*p == 2 else 1/2", positive), "irreducible", "{1.41421356237}", ""},
		{twoStates(t, "1/4 if 7 < p and p <= 7 + pow(10, -9) else 1/2", positive), "gap == 1",
			"(7, 7000000001/1000000000]", ""},
		{twoStates(t, "1/2 if p - 5 else 0", positive), "gap > 0", "{5}", ""},
		{twoStates(t, "0 if p in [3, 7/2] else 1/2", positive), "gap > 0", "{3} {7/2}", ""},
		{twoStates(t, "sorted([p, 1/2, 1 - p])[0]", "[0,1]"), "gap == 2*min(p, 1-p)", "", ""},
		{twoStates(t, "pow(p, 2)/sum([1, p*p])", "(-inf,inf)"), "gap >= 1", "(-1, 1)", ""},
		{fmt.Sprintf(growing, positive), "states == 2", "{2}", ""},
	})
}

func TestOtherUsesOfAParameterAreUndecided(t *testing.T) {
	for _, use := range []string{
		"int(p) > 7", "p // 1 > 7", "p % 2 > 1", "p in {7: 0}", "p in set([7])", "p in range(7, 9)", "str(p) == '7'",
		"'%s' % p == '7'", "type(p) == 'int'", "float(p) > 7", "exp(p) > 7", "pow(2, p) > 7",
		"[7, p].index(p) == 0", "(p,) in {(7,): 0}",
	} {
		checkUndecided(t, twoStates(t, "0 if "+use+" else 1/2", "(0,inf)"), "gap > 0", "")
	}
}

func TestFaultsOfAScriptAreFoundWhereverTheyLie(t *testing.T) {
	for probability, fault := range map[string]string{
		"p/1000": "not from 0 to 1", "1/2 + 0/(p*p - 7)": "at p = 2.6457", "1/2 - p/1000": "not from 0 to 1",
	} {
		if _, err := decide(t, twoStates(t, probability, "(0,inf)"), "gap >= 0"); err == nil ||
			!strings.Contains(err.Error(), fault) {
			t.Errorf("flip(%s) gave %v", probability, err)
		}
	}
	r := spectrumOf(t, twoStates(t, "p", "(0,inf)"))
	if len(r.Pieces) != 1 || r.Pieces[0].String() != "(0, 1]" ||
		!strings.Contains(r.Notes[0].Text, "no chain on (1, inf)") {
		t.Errorf("got %v and %v", r.Pieces, r.Notes)
	}
}

func TestScriptsAgreeWithValues(t *testing.T) {
	checkAgainstValues(t, 1, "script --script insert-delete --graph path:3 --param fugacity=%s", "fugacity", quantities)
	rotating := scriptInstance(t, "def states():\n  return range(4)\n"+
		"def step(x):\n  return (x + choose([1, p + x, min(p, 2), 0])) % 4\n")
	checkAgainstValues(t, 2, rotating, "p", []string{"pi_min", "min_holding", "congestion", "odd_walk_congestion"})
}

// Two spins have the gap 1/(1+B), and so has their sum.
func TestLumpedScripts(t *testing.T) {
	const spins = "script --script curie-weiss --lumped --param n=%d,interaction=%s"
	checkKnown(t, []known{{fmt.Sprintf(spins, 2, "(1,inf)"), "states == 3 and gap == 1/(1+interaction)", "", ""}})
	checkAgainstValues(t, 3, fmt.Sprintf(spins, 4, "%s"), "interaction", []string{"gap", "pi_min"})
	lumpsOnce := scriptInstance(t, "def states():\n  return range(3)\ndef lump(x):\n  return min(x, 1)\n"+
		"def step(x):\n  return 1 if x == 0 else 0 if flip(1/2 if x == 1 else p*p) else x\n")
	checkKnown(t, []known{{
		fmt.Sprintf(lumpsOnce, "(0,1)") + " --lumped", "gap < 3/2",
		"{0.707106781187}", "(0, 0.707106781187) (0.707106781187, 1)",
	}})
}
