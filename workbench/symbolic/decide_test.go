package symbolic

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

func decide(tb testing.TB, instance, check string) (*Decision, error) {
	tb.Helper()
	family, err := Open(instance)
	if err != nil {
		return nil, err
	}
	e, err := expr.ParseCondition(check, "p")
	if err != nil {
		tb.Fatal(err)
	}
	return family.Decide(tb.Context(), e)
}

// A known case has the ranges on which a check fails, and those on which it has no value.
type known struct{ instance, check, fails, missing string }

func checkKnown(t *testing.T, cases []known) {
	t.Helper()
	for _, c := range cases {
		d, err := decide(t, c.instance, c.check)
		if err != nil {
			t.Errorf("%s: %s: %v", c.instance, c.check, err)
			continue
		}
		if fmt.Sprint(d.Fails) != "["+c.fails+"]" || fmt.Sprint(d.Missing) != "["+c.missing+"]" {
			t.Errorf("%s: %s fails on %v and is missing on %v", c.instance, c.check, d.Fails, d.Missing)
		}
	}
}

// On one edge, jerrum-sinclair has the eigenvalues 1 and −min(λ, 1/λ). With no edges and n vertices,
// insert-delete has 1 − k/n, each many times over.
const (
	oneEdge = "jerrum-sinclair --graph path:2 --fugacity (0,inf)"
	noEdges = "insert-delete --graph g6:B? --fugacity (0,inf)"
)

func TestKnownRanges(t *testing.T) {
	checkKnown(t, []known{
		{"insert-delete --graph path:3 --fugacity (0,inf)", "gap >= 1/10", "(1.64139486500, inf)", ""},
		{
			"jerrum-sinclair --graph grid:2x3 --fugacity (0,inf)", "smallest >= -3/10",
			"(0.531985223776, 1.85657109692)", "",
		},
		{oneEdge, "smallest == -min(fugacity, 1/fugacity)", "", ""},
		{oneEdge, "smallest > -1", "{1}", ""},
		{oneEdge, "ergodic", "{1}", ""},
		{oneEdge, "smallest > -1/2", "[1/2, 2]", ""},
		{oneEdge, "smallest >= -1/2", "(1/2, 2)", ""},
		{oneEdge, "relaxation_time <= 2", "(1/2, 1) (1, 2)", "{1}"},
		{oneEdge, "smallest != -fugacity/2", "{1.41421356237}", ""},
		{oneEdge, "1/(fugacity-3) < gap", "(3, 3.79128784748]", "{3}"},
		{oneEdge, "pi_min == min(1, fugacity)/(1 + fugacity) and min_holding == 0", "", ""},
		// The bound touches the eigenvalue at √2, and does not cross it.
		{oneEdge, "smallest < -min(fugacity, 1/fugacity) + (fugacity^2 - 2)^2", "{1.41421356237}", ""},
		{noEdges, "eigenvalue(2) == 2/3 and eigenvalue(4) == 2/3 and eigenvalue(5) == 1/3 and smallest == 0", "", ""},
		{noEdges, "gap > 1/3", "(0, inf)", ""},
		{"walk --graph cycle:4 --hold [0,1)", "absolute_gap >= 1/2", "[0, 1/4) (1/2, 1)", ""},
		{"insert-delete-slide --graph path:3 --slide [0,1]", "transitions == 6", "{0}", ""},
		{"insert-delete --graph path:1 --fugacity (0,inf) --hold 1/(1+fugacity)", "gap >= 1/2", "(0, 1)", ""},
	})
}

// The bound rises above the gap only where (λ − 3)² < (5e-10)².
func TestNarrowWindowIsCaught(t *testing.T) {
	checkKnown(t, []known{{
		oneEdge, "gap >= 1 + min(fugacity, 1/fugacity) + 25e-20 - (fugacity-3)^2",
		"(5999999999/2000000000, 6000000001/2000000000)", "",
	}})
}

func checkUndecided(t *testing.T, instance, check, reason string) {
	t.Helper()
	_, err := decide(t, instance, check)
	if !errors.As(err, new(ratfunc.Opaque)) || !strings.Contains(err.Error(), reason) {
		t.Errorf("%s: %s gave %v, want undecided because of %q", instance, check, err, reason)
	}
}

func TestWhatIsNotFollowedIsUndecided(t *testing.T) {
	const path = "jerrum-sinclair --graph path:4 --fugacity (0,inf)"
	checkUndecided(t, path, "mixing_time >= 0", "mixing_time is not followed")
	checkUndecided(t, path, "congestion(best) > 0", "fixed scheme")
	checkUndecided(t, path, "gap > log(fugacity) - 1e9", "not a rational function")
	checkUndecided(t, path, "gap < sqrt(5)", "not a rational function")
	checkUndecided(t, path, "gap <= smallest_gap + 2", "each side")
	checkUndecided(t, path+" --hold 1/pi", "gap > 0", "rounded")
	checkUndecided(t, "knapsack --weights 1,2 --capacity (1,3)", "gap > 0", "capacity")
	checkUndecided(t, "matrix --matrix '[0 1 0; 0 0 1; 1 0 0]' --hold (0,1)", "absolute_gap > 0", "not reversible")
}

func TestValuesWithNoChainAreErrors(t *testing.T) {
	for _, instance := range []string{
		"insert-delete --graph path:2 --fugacity [0,1]",
		"insert-delete --graph path:2 --fugacity (-1e-9,1e9)",
		"insert-delete-slide --graph path:3 --slide (0,1.000001)",
		"walk --graph path:2 --hold (0,1.000001)",
	} {
		if _, err := decide(t, instance, "gap >= 0"); err == nil || !strings.Contains(err.Error(), "must be") {
			t.Errorf("%s gave %v", instance, err)
		}
	}
}

func TestBudgetLimitsThePolynomial(t *testing.T) {
	spec, _ := catalog.ParseSpec("jerrum-sinclair --graph grid:2x3 --fugacity (0,1)")
	family, _ := New(spec, Options{Analysis: workbench.Options{MixingBudget: 1000}})
	check, _ := expr.ParseCondition("gap > 1/10")
	if _, err := family.Decide(t.Context(), check); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

var quantities = []string{
	"gap", "smallest", "absolute_gap", "relaxation_time", "eigenvalue(3)", "pi_min", "min_holding", "congestion",
	"congestion(shortest)", "odd_walk_congestion", "odd_walk_congestion(self-loop)", "odd_walk_bound",
}

// checkAgainstValues compares decisions with the usual exact checks at fractions: random ones, and
// those at and beside each end. The instance has %s for its parameter, which has the given name. Each
// bound is made to meet its quantity near a random value, so that the verdict changes.
func checkAgainstValues(t *testing.T, seed uint64, instance, parameter string, quantities []string) {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 0))
	random := func() *big.Rat { return big.NewRat(1+rng.Int64N(30), 1+rng.Int64N(12)) }
	at := func(x *big.Rat) *workbench.Analysis {
		a, err := workbench.Open(t.Context(), fmt.Sprintf(instance, x.RatString()))
		if err != nil {
			t.Fatal(err)
		}
		return a
	}
	family, err := Open(fmt.Sprintf(instance, "(0,inf)"))
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range quantities {
		meeting := random()
		value, err := at(meeting).Quantity(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		if value.IsNull() {
			value = quantity.Int(1)
		}
		shape := []string{"1", "%[1]s/(%[2]s)", "max(1/2, (%[2]s)/%[1]s)", "(1+%[2]s)/(1+%[1]s)"}[rng.IntN(4)]
		shape = strings.NewReplacer("%[1]s", parameter, "%[2]s", meeting.RatString()).Replace(shape)
		relation := []string{"<", "<=", ">", ">="}[rng.IntN(4)]
		text := fmt.Sprintf("%s %s (%.3f)*%s", name, relation, value.Float64(), shape)
		check, err := expr.ParseCondition(text, "p")
		if err != nil {
			t.Fatal(err)
		}
		d, err := family.Decide(t.Context(), check)
		if err != nil {
			t.Fatalf("%s: %s: %v", instance, text, err)
		}
		values := []*big.Rat{random(), random(), meeting, big.NewRat(1, 1)}
		for _, r := range d.Fails {
			values = append(values, r.Inside(), r.From.Lower(), r.From.Upper(), r.To.Lower(), r.To.Upper())
		}
		for _, x := range values {
			if x == nil || x.Sign() == 0 {
				continue
			}
			v, err := check.Decide(t.Context(), expr.Env{Analysis: at(x)})
			ranges := map[quantity.Truth][]ratfunc.Range{quantity.True: d.Holds, quantity.False: d.Fails}[v.Truth]
			if v.Missing != "" {
				ranges = d.Missing
			}
			covers := func(r ratfunc.Range) bool { return r.Contains(quantity.Rat(x)) }
			if err != nil || !slices.ContainsFunc(ranges, covers) {
				t.Errorf("%s: %s is %v at %s (%v), but fails on %v and holds on %v",
					instance, text, v.Truth, x, err, d.Fails, d.Holds)
			}
		}
	}
}

func TestDecisionsAgreeWithValues(t *testing.T) {
	for seed, chain := range []string{
		"jerrum-sinclair --graph cycle:4", "jerrum-sinclair --graph path:5 --lazy", "insert-delete --graph star:3",
		"claw-free --graph cycle:5", "dyer-greenhill --graph path:3", "insert-delete-slide --graph complete:3",
		"insert-delete-slide --graph path:4 --slide 1/3",
	} {
		checkAgainstValues(t, uint64(seed), chain+" --fugacity %s", "fugacity", quantities)
	}
}

func BenchmarkDecide(b *testing.B) {
	for b.Loop() {
		if _, err := decide(b, "jerrum-sinclair --graph grid:2x4 --fugacity (0,inf)", "gap >= 1/10"); err != nil {
			b.Fatal(err)
		}
	}
}
