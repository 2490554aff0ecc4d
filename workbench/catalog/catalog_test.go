package catalog_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// states builds an instance and counts its states.
func states(t *testing.T, spec, stdin string) (*catalog.Instance, int) {
	t.Helper()
	in, err := catalog.Parse(t.Context(), spec, catalog.Inputs{Stdin: strings.NewReader(stdin)})
	if err != nil {
		t.Fatalf("%s: %v", spec, err)
	}
	return in, chaintest.Matrix(t, in.Chain).Len()
}

// Each chain's flags reach its rule: the number of states is one that is known.
func TestFlagsMakeTheInstanceThatTheyName(t *testing.T) {
	for spec, want := range map[string]int{
		"jerrum-sinclair --graph cycle:7":                    29, // a Lucas number
		"insert-delete-slide --graph complete:5":             26, // the involutions of 5
		"broder --graph complete:4":                          3 + 6,
		"jsv --graph bipartite:3x3":                          6 + 9*2,
		"matching-block --graph torus:3x3 --block 2":         370,
		"insert-delete --graph path:6 --lambda 2":            21, // a Fibonacci number
		"dyer-greenhill --graph petersen":                    76,
		"claw-free --graph complete:6":                       7,
		"independent-block --graph cycle:6 --radius 1":       18,
		"coloring --graph cycle:4 --colors 3":                18, // (q−1)⁴ + (q−1)
		"ising --graph path:4 --interaction 2":               16,
		"transposition --intervals 1-4,1-4,1-4,1-4":          24,
		"transposition --table '[0 1 1; 1 0 1; 1 1 0]'":      2, // derangements
		"adjacent-transposition --graph bipartite:3x3":       6,
		"switch --degrees 2^5":                               12, // 4!/2 cycles
		"switch --graph cycle:4":                             3,
		"directed-switch --out-degrees 1^4 --in-degrees 1^4": 9, // derangements
		"bipartite-switch --rows 1^4 --cols 1^4":             24,
		"edge-switch --rows 2,2 --cols 1^4":                  6,
		"curveball --table '[1 1 0; 0 1 1; 1 0 1]'":          6,
		"contingency --rows 3,3 --cols 3,3":                  4,
		"knapsack --weights 1^4 --capacity 2":                1 + 4 + 6,
		"walk --graph hypercube:3 --lazy":                    8,
		"matrix --matrix '[1 3; 2 2]' --normalize":           2,
	} {
		if _, got := states(t, spec, ""); got != want {
			t.Errorf("%s has %d states, want %d", spec, got, want)
		}
	}
	const urn = "def states():\n  return range(param('n', 1) + 1)\ndef step(x):\n  return x"
	if in, got := states(t, "script --script - --param n=6", urn); got != 7 || in.Numbers["n"].RatString() != "6" {
		t.Errorf("the script has %d states, and the parameters %v", got, in.Numbers)
	}
}

func TestEveryExampleReadsBackAsItIsSpelt(t *testing.T) {
	for _, kind := range catalog.Kinds() {
		spec := testkit.Must(catalog.ParseSpec(kind.Name + " --hold=1/3 " + kind.Example))
		if again := testkit.Must(catalog.ParseSpec(spec.String())); !reflect.DeepEqual(spec, again) {
			t.Errorf("%v reads back as %v", spec, again)
		}
	}
}

func TestBadSpecsNameTheirCause(t *testing.T) {
	for spec, cause := range map[string]string{
		"":                                             "a chain and its flags",
		"wlak --graph path:3":                          `did you mean walk`,
		"walk --grahp path:3":                          "--graph",
		"walk path:3":                                  "unexpected argument",
		"walk --graph":                                 "needs a value",
		"walk --graph path:3 --graph path:4":           "twice",
		"walk --graph path:3 --lazy=1":                 "takes no value",
		"walk --graph path:3 --lazy --hold 1/3":        "not both",
		"walk --graph path:3 --header yes":             "no such file is read",
		"walk":                                         "needs --graph",
		"colouring --graph path:3 --colours 5/2":       "whole number",
		"matching-block --graph grid:3x3 --block 2":    "torus",
		"contingency --rows 1 --cols 1 --table '[1]'":  "not both",
		"transposition --table '[1 1 1; 1 1 1]'":       "square",
		"ising --graph path:2 --interaction something": "--interaction",
	} {
		_, err := catalog.Parse(t.Context(), spec, catalog.Inputs{})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, which should say %q", spec, err, cause)
		}
	}
}

func TestASiblingRunsOnTheSameInstanceButDoesNotHold(t *testing.T) {
	in, _ := states(t, "insert-delete --graph cycle:5 --fugacity 3 --lazy", "")
	sibling := testkit.Must(in.Sibling(t.Context(), catalog.Spec{Chain: "dyer-greenhill"}, catalog.Inputs{}))
	if got, want := sibling.Spec.String(), "dyer-greenhill --graph cycle:5 --fugacity 3"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInspectReadsWithoutAChain(t *testing.T) {
	inspect := func(flags map[string]string) *catalog.Reading {
		return testkit.Must(catalog.Inspect(t.Context(), flags, catalog.Inputs{}))
	}
	if r := inspect(map[string]string{"graph": "petersen"}); len(r.Graph.Edges) != 15 {
		t.Errorf("Petersen's graph has %d edges", len(r.Graph.Edges))
	}
	if r := inspect(map[string]string{"table": "[1 1; 0 1]"}); r.Restrictions.Ones() != 3 {
		t.Errorf("the table allows %d pairs", r.Restrictions.Ones())
	}
	if r := inspect(map[string]string{"rows": "3,1", "cols": "2,2"}); r.NotBinary == nil {
		t.Error("a row of two columns cannot hold three ones")
	}
}

func TestKindsOfState(t *testing.T) {
	for name, want := range map[string]catalog.StateKind{
		"walk": "name", "knapsack": "set", "broder": "edges", "switch": "graph", "directed-switch": "digraph",
		"ising": "spins", "colouring": "labelling",
		"transposition": "permutation", "curveball": "table", "script": "value",
	} {
		if got, err := testkit.Must(catalog.Lookup(name)).StateKind(t.Context()); got != want {
			t.Errorf("the states of %s are %q, %v; want %q", name, got, err, want)
		}
	}
}
