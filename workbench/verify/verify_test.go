package verify

import (
	"context"
	"encoding/json"
	"errors"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func claim(t *testing.T, id string) *Claim {
	t.Helper()
	claims, err := Select(id)
	if err != nil {
		t.Fatal(err)
	}
	return claims[0]
}

func parse(t *testing.T, text string) *catalog.Instance {
	t.Helper()
	in, err := catalog.Parse(t.Context(), text, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	return in
}

// only returns the one instance, for [Options.On].
func only(t *testing.T, text string) []*catalog.Instance {
	t.Helper()
	return []*catalog.Instance{parse(t, text)}
}

func try(t *testing.T, c *Claim, opts Options) Result {
	t.Helper()
	results, err := Run(t.Context(), []*Claim{c}, opts)
	if err != nil {
		t.Fatal(err)
	}
	return results[0]
}

func TestEveryPartOfEveryClaimHolds(t *testing.T) {
	results, err := Run(t.Context(), Catalogue(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	// Every other part must have a case that is evidence. The docs give the reasons for these.
	alwaysTrivial := []string{
		"contingency-walks: long_walks", "contingency-smallest: 1/smallest_gap", "block-contraction: drift <= (12",
		"monotone-paths: congestion", "monotone-time: mixing_time",
	}
	forEveryFugacity := []string{
		"heat-bath", "odd-walk", "self-loop", "poincare", "matching-congestion", "torus-flow", "ball-flow",
		"claw-free-congestion",
	}
	for _, r := range results {
		if r.Verdict != Holds || slices.Contains(forEveryFugacity, r.ID) != (r.EveryFugacity > 0) {
			t.Errorf("%s: %+v", r.ID, r.Outcome)
		}
		for _, p := range r.Parts {
			trivial := slices.ContainsFunc(alwaysTrivial, func(start string) bool {
				return strings.HasPrefix(r.ID+": "+p.Check, start)
			})
			if trivial != (p.Nontrivial == 0) {
				t.Errorf("%s, %s: %d cases are nontrivial", r.ID, p.Check, p.Nontrivial)
			}
			if p.Verdict != Holds || p.Instances == 0 {
				t.Errorf("%s, %s: %+v", r.ID, p.Check, p.Outcome)
			} else if w := p.Tightest; !w.Left.Status().Proved() || !w.Right.Status().Proved() {
				t.Errorf("%s, %s: the sides are %s and %s", r.ID, p.Check, w.Left.Status(), w.Right.Status())
			}
		}
	}
}

// Users' scripts rely on the ids.
func TestIDs(t *testing.T) {
	want := strings.Fields(`stationary detailed-balance spectral-upper spectral-lower cheeger odd-walk odd-walk-weighted
		self-loop switch-smallest broder-smallest contingency-walks contingency-smallest heat-bath knapsack-odd-walks
		poincare congestion-time comparison comparison-reversible* coupling-lemma path-coupling contraction-time*
		bordewich-dyer boundary-constant boundary-variance boundary-linear boundary-absolute insert-delete-time
		dyer-greenhill-boundary colouring-boundary colouring-continuous matching-congestion matching-time
		counting-ratios hexagon-bottleneck hexagon-time slide-contraction slide-time block-disagreement
		ball-disagreement block-contraction ball-time ball-flow* ball-comparison-time torus-flow*
		claw-free-difference claw-free-congestion* claw-free-encoding claw-free-time claw-free-lattices*
		convex-connected convex-trap* convex-trap-time biconvex-trap* biconvex-trap-time monotone-paths monotone-time
		left-aligned-coupling* left-aligned-time left-aligned-count
		commute-time mixing-hitting kemeny`)
	var got []string
	for _, c := range Catalogue() {
		got = append(got, c.ID+strings.Repeat("*", ints.Indicator(c.Mended())))
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the ids, with * for the mended, are %v", got)
	}
}

// A run orders families by name.
func TestFamiliesHaveDistinctNames(t *testing.T) {
	families := map[string]*family{}
	for _, c := range Catalogue() {
		for _, f := range c.instances() {
			if other := families[f.name]; other != nil && other != f {
				t.Errorf("two families are called %s", f.name)
			}
			families[f.name] = f
		}
	}
}

func TestGeneralClaimsMeetEveryChainOfTheCatalogue(t *testing.T) {
	met := map[string]bool{"script": true}
	for _, f := range withExamples(walks) {
		for s := range f.specs(1) {
			met[s.Chain] = true
		}
	}
	for _, kind := range catalog.Kinds() {
		if !met[kind.Name] {
			t.Errorf("%s has no instance", kind.Name)
		}
	}
}

func TestKnownCounterexamples(t *testing.T) {
	for _, c := range []struct{ id, on, left, right string }{

		{"contraction-time", "matrix --matrix '[.37 .63; .07 .93]'", "2", "1.98"},
		{"ball-flow", "independent-block --graph cycle:5 --radius 1 --fugacity 1/2", "1.33", "1"},
		{"torus-flow", "matching-block --graph torus:3x3 --block 2", "11.4", "8"},
		{"claw-free-congestion", "claw-free --graph path:3 --fugacity 1/10", "10.5", "9"},
		{"convex-trap", "transposition --intervals convex-trap:1", "0.00446", "0.00260"},
		{"biconvex-trap", "transposition --intervals biconvex-trap:3", "7", "13"},

		{"left-aligned-coupling", "transposition --intervals 1-2,1-3,1-3", "", "0"},
		{"claw-free-lattices", "insert-delete --graph triangular:5x5", "1", "0"},
	} {
		opts := Options{On: only(t, c.on), Epsilon: big.NewRat(1, 4)}
		if r := try(t, claim(t, c.id), opts); r.Verdict == Fails || r.Verdict == Undecided {
			t.Errorf("%s, mended: %+v", c.id, r.Outcome)
		}
		opts.AsPrinted = true
		w := try(t, claim(t, c.id), opts).Counterexample
		if w == nil || !strings.HasPrefix(w.Left.Decimal(5), c.left) || !strings.HasPrefix(w.Right.Decimal(5),
			c.right) {
			t.Errorf("%s, as printed: %+v, want %s and %s", c.id, w, c.left, c.right)
		}
	}
}

// The values are from powers of the two matrices in NumPy.
func TestComparisonNeedsReversibility(t *testing.T) {
	c := claim(t, "comparison-reversible")
	c.families = []*family{driftingWalk}
	w := try(t, c, Options{AsPrinted: true, Epsilon: big.NewRat(1, 4)}).Counterexample
	if w == nil || w.Left.String() != "15256" || w.Right.Decimal(7) != "11446.26" {
		t.Errorf("as printed: %+v", w)
	}
	if r := try(t, c, Options{}); r.Verdict != NotApplicable {
		t.Errorf("mended: %+v", r.Outcome)
	}
}

// Each holds as the thesis means it, and is false if its eigenvalues are read as signed.
func TestAmbiguities(t *testing.T) {
	for _, c := range []struct{ id, on, signed, left, right string }{
		{"congestion-time", "matrix --matrix '[1/10 9/10; 9/10 1/10]'", "states >= 2", "4", "3.85"},
		{"comparison", "walk --graph cycle:4 --hold 1/100", "second_largest > 0", "35", "17.1"},
	} {
		ambiguous := claim(t, c.id)
		opts := Options{On: only(t, c.on), Epsilon: big.NewRat(1, 4), AsPrinted: true}
		if r := try(t, ambiguous, opts); r.Verdict != Holds || r.Ambiguity == "" || r.AsPrinted {
			t.Errorf("%s: %+v", c.id, r)
		}
		ambiguous.Parts[1].Given = []Condition{{Check: c.signed}}
		w := try(t, ambiguous, opts).Counterexample
		if w == nil || w.Left.String() != c.left || !strings.HasPrefix(w.Right.Decimal(5), c.right) {
			t.Errorf("%s, with signed eigenvalues: %+v", c.id, w)
		}
	}
}

func TestTrivialCasesAreNotCounted(t *testing.T) {
	for _, c := range []struct{ id, on, why string }{
		{"ball-time", "independent-block --graph cycle:5 --radius 2", "no rim"},
		{"ball-time", "independent-block --graph path:8 --radius 6", ""},
		{"heat-bath", "insert-delete --graph path:3 --lazy", "at least 1/2"},
		{"heat-bath", "colouring --graph path:3 --colours 4", ""},
		{"switch-smallest", "switch --degrees 2,2,2", "one state"},
		{"spectral-lower", "matrix --matrix '[1/2 1/2; 1/2 1/2]'", "at most one step"},
		{"spectral-lower", "matrix --matrix '[2/3 1/3; 1/3 2/3]' --hold 1/5", ""}, // trivial at ε = 1/4 alone
		{"contingency-smallest", "contingency --rows 3,2,2 --cols 3,2,2", "heat-bath"},
	} {
		r := try(t, claim(t, c.id), Options{On: only(t, c.on)})
		counted := r.Instances == 1 && r.Nontrivial == ints.Indicator(c.why == "")
		if r.Verdict != Holds || !counted || !strings.Contains(r.Reason, c.why) {
			t.Errorf("%s on %s: %+v", c.id, c.on, r.Outcome)
		}
	}
}

// With a clique of k twins on a cycle Δ = k+1, and a code leaves open which twin closes the cycle.
func TestSharingOfCodesReachesItsBound(t *testing.T) {
	for twins, graph := range map[string]string{"2": "Dxs", "3": "E~Fg", "4": "F~{Ng"} {
		r := try(t, claim(t, "claw-free-encoding"), Options{On: only(t, "claw-free --graph 'g6:"+graph+"'")})
		if w := r.Parts[1].Tightest; w == nil || w.Left.String() != twins || w.Right.String() != twins {
			t.Errorf("%s: %+v", graph, w)
		}
	}
}

// With no edges the copies agree at a vertex once it is chosen, which in time n·ln 2 has probability 1/2.
// So from distance d the mean change is d/2, and α is the least of (d/2)²·n/d, which is n/4.
func TestContinuousAlphaAgainstAClosedForm(t *testing.T) {
	in := parse(t, "colouring --graph empty:3 --colours 3")
	alpha, err := alphaInContinuousTime(t.Context(), newTrial(in, workbench.Options{}))
	if lo, hi := alpha.Bounds(); err != nil || lo > 0.75 || hi < 0.75 || hi-lo > 1e-4 {
		t.Errorf("α is %v, %v", alpha, err)
	}
}

func TestOwnClaims(t *testing.T) {
	constant := func(n int) []*Term {
		compute := func(context.Context, *workbench.Analysis) (quantity.Quantity, error) { return quantity.Int(n), nil }
		return []*Term{{Name: "x", Compute: compute}}
	}
	inverse := &Term{Name: "x", UsesEpsilon: true,
		Compute: func(_ context.Context, a *workbench.Analysis) (quantity.Quantity, error) {
			return quantity.Rat(a.Epsilon).Inv(), nil
		}}
	positive := []Condition{{Check: "x > 0"}}
	claims := []*Claim{
		{Terms: constant(1), Given: positive, Parts: []Part{{Check: "x == 1"}}},
		{Terms: constant(0), Given: positive, Parts: []Part{{Check: "x == 1"}}},
		{Terms: []*Term{inverse}, Parts: []Part{{Check: "x <= 4"}}},
		{Terms: []*Term{inverse}, Given: []Condition{{Check: "epsilon > 1/5"}}, Parts: []Part{{Check: "x <= 4"}}},
		{Parts: []Part{{Check: "coupling_time <= 2"}}}, // it is 1 at ε = 1/4, and 4 at 1/100
		claim(t, "claw-free-time"),
	}
	namesake := catalog.Of("claw-free", parse(t, "walk --graph complete:5").Chain)
	results, err := Run(t.Context(), claims, Options{On: []*catalog.Instance{namesake}})
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []Verdict{Holds, NotApplicable, Fails, Holds, Fails, NotApplicable} {
		if results[i].Verdict != want {
			t.Errorf("claim %d: %+v, want %s", i, results[i].Outcome, want)
		}
	}
	r := try(t, &Claim{Given: standard(), Parts: []Part{{Check: "smallest >= 0"}}}, Options{UpTo: 1, MaxStates: 5})
	if r.Verdict != Fails || r.Counterexample.States != 2 {
		t.Errorf("on the catalogue's instances: %+v", r.Outcome)
	}
}

func TestBadClaimsAndOptionsAreRefused(t *testing.T) {
	sound := []Part{{Check: "gap > 0"}}
	for want, c := range map[string]struct {
		claim Claim
		opts  Options
	}{
		"no parts":       {},
		"gpa":            {claim: Claim{Parts: []Part{{Check: "gpa > 0"}}}},
		"has no Compute": {claim: Claim{Parts: sound, Terms: []*Term{{Name: "x"}}}},
		"two terms":      {claim: Claim{Parts: sound, Terms: []*Term{classes, classes}}},
		"below 1":        {Claim{Parts: sound}, Options{Epsilon: big.NewRat(1, 1)}},
		"negative":       {Claim{Parts: sound}, Options{UpTo: -1}},
		"no chain":       {Claim{Parts: sound}, Options{On: []*catalog.Instance{nil}}},
	} {
		_, err := Run(t.Context(), []*Claim{&c.claim}, c.opts)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestHypotheses(t *testing.T) {
	const rotating = "matrix --matrix '[1/2 1/2 0; 0 1/2 1/2; 1/2 0 1/2]'"
	for _, c := range []struct{ id, on, needs string }{
		{"odd-walk", "walk --graph cycle:4", "an aperiodic chain"},
		{"odd-walk", "walk --graph cycle:4 --lazy", ""},
		{"cheeger", rotating, "a reversible chain"},
		{"coupling-lemma", rotating, ""},
		{"stationary", rotating, "states its weights"},
		{"spectral-upper", "matrix --matrix '[1]'", "at least two states"},
		{"poincare", "colouring --graph complete:3 --colours 3", "an irreducible chain"},
		{"self-loop", "walk --graph cycle:5", "a loop at every state"},
		{"switch-smallest", "walk --graph cycle:5", "the chain switch"},
		{"switch-smallest", "switch --degrees 1^4 --hold 1/3", ""},
		{"broder-smallest", "broder --graph path:2", "not itself a perfect matching"},
		{"claw-free-time", "claw-free --graph star:40", "no claw"},
		{"claw-free-time", "claw-free --graph path:3 --lazy", ""},
		{"claw-free-time", "claw-free --graph path:3 --hold 0", ""},
		{"claw-free-time", "claw-free --graph path:3 --hold 999/1000", "the lazy chain"},
		{"left-aligned-time", "transposition --intervals 1-2,1-2 --hold 99/100", "the plain chain"},
		{"left-aligned-coupling", "transposition --intervals 1-3,1-2,1-3 --lazy", ""},
		{"slide-contraction", "insert-delete-slide --graph complete:4 --fugacity 1.3483", ""},
		{"slide-contraction", "insert-delete-slide --graph complete:4 --fugacity 1.3484", "λ ≤"},
		{"slide-time", "insert-delete-slide --graph complete:4 --slide 0", "slides with probability"},
		{"path-coupling", "colouring --graph path:4 --colours 3", "adjacent pairs generate"},
		{"boundary-constant", "insert-delete --graph star:5 --fugacity 10", "β ≤ 1"},
		{"ball-time", "independent-block --graph cycle:14 --radius 5", "for every ball"},
		{"ball-comparison-time", "independent-block --graph cycle:5 --radius 2", "a rim on every ball"},
		{"torus-flow", "matching-block --graph torus:3x3 --block 3", "do not wrap"},
		{"hexagon-bottleneck", "jerrum-sinclair --graph cycle:14", "hexagons:K"},
		{"convex-trap", "transposition --intervals biconvex-trap:4", "convex-trap:K"},
	} {
		r := try(t, claim(t, c.id), Options{On: only(t, c.on)})
		refused := r.Verdict == NotApplicable && r.Instances == 0 && strings.Contains(r.Reason, c.needs)
		if c.needs == "" && r.Verdict != Holds || c.needs != "" && !refused {
			t.Errorf("%s on %s: %+v, want it to need %q", c.id, c.on, r.Outcome, c.needs)
		}
	}
}

func TestAnyInstanceGetsVerdicts(t *testing.T) {
	texts := []string{
		"matrix --matrix '[1]'", "matrix --matrix '[0 1; 1 0]'", "matrix --matrix '[1 0; 1/2 1/2]'",
		"matrix --matrix '[0 1 0; 0 0 1; 1/2 1/2 0]'", "jerrum-sinclair --graph empty:2",
		"independent-block --graph path:3 --radius 0", "contingency --rows 2,0,1 --cols 2,1",
		"transposition --table '[1 1 0; 0 1 1; 1 0 1]'", "insert-delete --graph path:3 --fugacity 1e-20",
	}
	for _, kind := range catalog.Kinds() {
		if kind.Name != "script" && kind.Name != "matching-block" {
			texts = append(texts, kind.Name+" "+kind.Example+" --hold 1/3")
		}
	}
	for _, text := range texts {
		instances := only(t, text)
		if strings.HasPrefix(text, "matrix") || strings.HasPrefix(text, "insert-delete ") {
			instances = append(instances, catalog.Of("own", instances[0].Chain))
		}
		results, err := Run(t.Context(), Catalogue(), Options{On: instances, MaxStates: 40})
		if err != nil {
			t.Errorf("%s: %v", text, err)
		}
		for _, r := range results {
			if r.Verdict == Fails || r.Unsettled != nil {
				t.Errorf("%s on %s: %+v", r.ID, text, r.Outcome)
			}
		}
	}
}

// The lazy cube has gap = 2Φ = 1/3, which no enclosure could prove, and a hair more is false.
func TestEqualityIsExact(t *testing.T) {
	opts := Options{On: only(t, "walk --graph hypercube:3 --lazy")}
	w := try(t, claim(t, "cheeger"), opts).Tightest
	if w == nil || w.Left.String() != "1/3" || w.Right.String() != "1/3" {
		t.Errorf("the tightest case is %+v", w)
	}
	c := claim(t, "cheeger")
	c.Parts[1].Check += " - 1e-40"
	if r := try(t, c, opts); r.Verdict != Fails {
		t.Errorf("a hair less: %+v", r.Outcome)
	}
}

func TestNothingUnprovedHolds(t *testing.T) {
	walk := Options{On: only(t, "walk --graph cycle:5")}
	guess := func(q quantity.Quantity) *Claim {
		x := newTerm("x", "", func(context.Context, *trial) (quantity.Quantity, error) { return q, nil })
		return &Claim{Terms: []*Term{x}, Parts: []Part{{Check: "x <= 1"}}, cap: matrixCap}
	}
	torus := Options{On: only(t, "colouring --graph torus:4x4 --colours 8"), MaxStates: 10}
	for name, r := range map[string]Result{
		"a numerical value":  try(t, guess(quantity.Around(quantity.Numerical, 0, -0.1, 0.1)), walk),
		"a wide interval":    try(t, guess(quantity.Around(quantity.Certified, 1, 0, 2)), walk),
		"a missing value":    try(t, guess(quantity.Null("none")), walk),
		"a skipped instance": try(t, claim(t, "cheeger"), Options{On: walk.On, MaxStates: 4}),
		"a skipped part":     try(t, claim(t, "colouring-boundary"), torus),
	} {
		if r.Verdict != Undecided || r.Reason == "" {
			t.Errorf("%s: %+v", name, r.Outcome)
		}
	}
	untried := claim(t, "cheeger")
	untried.families = []*family{}
	if r := try(t, untried, Options{}); r.Verdict != NotApplicable {
		t.Errorf("no instance: %+v", r.Outcome)
	}
}

func TestCounts(t *testing.T) {
	// Margins of totals 1 to 3 make 1+4+9 pairs, and five more are named.
	r := try(t, claim(t, "contingency-smallest"), Options{UpTo: 3, MaxStates: 20})
	if r.Instances+r.Skipped+r.NotApplicable != 19 || r.Skipped != 3 || r.Instances != 2 {
		t.Errorf("%+v", r.Outcome)
	}
}

func TestResultsDependOnNeitherThreadsNorCompany(t *testing.T) {
	var texts []string
	for threads, ids := range map[int][]string{
		1: {"heat-bath"},
		3: {"heat-bath", "matching-time", "claw-free-time", "insert-delete-time"},
	} {
		claims, _ := Select(ids...)
		results, err := Run(work.WithThreads(t.Context(), threads), claims, Options{UpTo: 3, MaxStates: 30})
		if err != nil {
			t.Fatal(err)
		}
		text, _ := json.Marshal(results[0])
		texts = append(texts, string(text))
	}
	if texts[0] != texts[1] {
		t.Errorf("%s\n%s", texts[0], texts[1])
	}
}

func TestInterruption(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	ctx = work.WithProgress(ctx, func(string, int, int) { stop() })
	if _, err := Run(ctx, Catalogue(), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}

func TestShapes(t *testing.T) {
	for rows := range fixtures.IntervalFamilies(4) {
		r, _ := permutation.FromIntervals(rows)
		want := notMonotone
		if r.Monotone() {
			tr := newTrial(parse(t, "transposition --intervals "+fixtures.IntervalsSpec(rows)), workbench.Options{})
			states, _ := tr.states(t.Context())
			used := map[[2]int]bool{}
			for _, s := range states {
				for row := range rows {
					used[[2]int{row, s.At(row)}] = true
				}
			}
			want = idleMonotone
			if len(used) == r.Ones() {
				want = trimMonotone
			}
		}
		if got := shapeOf(rows); got != want {
			t.Errorf("%v has shape %d, want %d", rows, got, want)
		}
	}
}
