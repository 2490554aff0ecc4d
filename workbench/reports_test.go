package workbench_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample/count"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func open(t *testing.T, spec string) *workbench.Analysis {
	t.Helper()
	return testkit.Must(workbench.Open(t.Context(), spec))
}

// wantExactly fails unless a quantity is exactly the given fraction.
func wantExactly(t *testing.T, what string, got quantity.Quantity, want string) {
	t.Helper()
	if r, exact := got.Rat(); !exact || r.RatString() != want {
		t.Errorf("%s = %v, want %s", what, got, want)
	}
}

func hasNote(notes workbench.Notes, part string) bool {
	return slices.ContainsFunc(notes, func(n workbench.Note) bool { return strings.Contains(n.Text, part) })
}

// twoStates goes from 0 to 1 with probability a = 1/8, and back with b = 3/8. So π = (3/4, 1/4),
// λ₂ = 1 − a − b = 1/2, Φ = b, and the distance from state 1 is (3/4)·2⁻ᵗ.
const twoStates = "matrix --matrix '[7/8 1/8; 3/8 5/8]'"

func TestOverviewOfTwoStates(t *testing.T) {
	o := testkit.Must(open(t, twoStates).Overview(t.Context()))
	wantExactly(t, "λ₂", o.SecondLargest, "1/2")
	wantExactly(t, "Φ", o.Conductance, "3/8")
	wantExactly(t, "τ", o.Time, "2")
	wantExactly(t, "π_min", o.PiMin, "1/4")
	wantExactly(t, "η", o.Finding("odd_walk_congestion"), "8/5") // 1/min P(x,x)
	wantExactly(t, "ρ", o.Finding("congestion"), "2")            // π(0)π(1)/Q(0,1)
	wantExactly(t, "β", o.Finding("contraction"), "1/2")
	for _, b := range o.Bounds {
		small, large := b.Value, b.Truth
		if b.Upper {
			small, large = large, small
		}
		if quantity.LessEq(small, large) != quantity.True ||
			quantity.Less(b.Slack(), quantity.Int(1)) == quantity.True {
			t.Errorf("%+v is false", b)
		}
	}
	var decoded struct {
		Version    string
		Cut        []string
		Congestion struct{ Exact string }
		Schemes    map[string]string
	}
	if err := json.Unmarshal(testkit.Must(json.Marshal(o)), &decoded); err != nil {
		t.Fatal(err)
	}
	if decoded.Version == "" || !slices.Equal(decoded.Cut, []string{"1"}) || decoded.Congestion.Exact != "2" ||
		decoded.Schemes["contraction"] != "optimal" {
		t.Errorf("the JSON holds %+v", decoded)
	}
}

func TestReportsOnTwoStates(t *testing.T) {
	ctx, a := t.Context(), open(t, twoStates)

	spectral := testkit.Must(a.SpectrumReport(ctx,
		workbench.SpectrumRequest{Exact: true, Coefficients: true, Vectors: true}))
	if want := []string{"1/2", "-3/2", "1"}; !slices.Equal(spectral.Coefficients, want) {
		t.Errorf("the polynomial has the coefficients %v, want %v", spectral.Coefficients, want)
	}
	if f := spectral.SecondVector; math.Abs(f[1]/f[0]+3) > 1e-9 {
		t.Errorf("the eigenvector %v does not have mean 0", f)
	}

	mixed := testkit.Must(a.MixingReport(ctx,
		workbench.MixingRequest{From: "1", Curve: true, LawTime: big.NewRat(1, 1)}))
	wantExactly(t, "P(1,0)", mixed.Law[0].Probability, "3/8")
	for step, point := range mixed.Curve {
		if want := 0.75 / math.Exp2(float64(step)); math.Abs(point.Distance.Float64()-want) > 1e-9 {
			t.Errorf("d(%d) = %v, want %v", step, point.Distance, want)
		}
	}

	bottleneck := testkit.Must(a.ConductanceReport(ctx))
	wantExactly(t, "Q(S,Sᶜ)", bottleneck.Flow, "3/32")
	if cut := testkit.Must(a.CutReport(ctx, []int{0})); !cut.Complemented || cut.Cut.Spell(0) != "1" {
		t.Errorf("the heavy side was not complemented: %+v", cut)
	}

	routed := testkit.Must(a.PathsReport(ctx,
		workbench.PathsRequest{RouteRequest: workbench.RouteRequest{From: "0", To: "1"}}))
	wantExactly(t, "1/ρ", routed.GapBound, "1/2")
	if got := routed.Routes[0].Probabilities; len(got) != 1 || got[0].RatString() != "1/8" {
		t.Errorf("the path has the probabilities %v", got)
	}

	compared := testkit.Must(open(t, twoStates+" --lazy").CompareReport(ctx, a, workbench.RouteRequest{}, false))
	wantExactly(t, "A", compared.Congestion, "2")
	wantExactly(t, "the bound on the lazy gap", compared.GapBound, "1/4")

	coupled := testkit.Must(a.CouplingReport(ctx, "", ""))
	wantExactly(t, "the meeting time", coupled.MeetingTime, "2") // geometric, with probability 1/2

	if square := testkit.Must(a.ExportPower(ctx, 2)); square.Row(0)[1].Value.RatString() != "3/16" {
		t.Errorf("P²(0,1) = %v", square.Row(0)[1].Value)
	}
	var law strings.Builder
	testkit.Must(0, testkit.Must(a.ExportStationary(ctx, false)).Write(&law, "csv"))
	if law.String() != ",pi\n0,3/4\n1,1/4\n" {
		t.Errorf("π = %q", &law)
	}

	_, err := a.MixingReport(ctx, workbench.MixingRequest{From: "nowhere"})
	if fault, ok := errors.AsType[*workbench.RequestError](err); !ok || fault.Part != "from" {
		t.Errorf("an unknown start gave %v", err)
	}
}

func TestReportsOnIndependentSets(t *testing.T) {
	ctx, a := t.Context(), open(t, "insert-delete --graph path:5")
	counted := testkit.Must(a.CountReport(ctx, "", count.Options{}))
	wantExactly(t, "the count", counted.PartitionFunction, "13") // a Fibonacci number
	estimated := testkit.Must(a.CountReport(ctx, workbench.CountByEstimate, count.Options{Seed: 1, Error: 0.2}))
	if lo, hi := estimated.PartitionFunction.Bounds(); estimated.Estimation == nil || lo > 13 || hi < 13 {
		t.Errorf("the estimate is %v", estimated.PartitionFunction)
	}
	// A held neighbour empties a vertex, which is otherwise held half the time at most.
	wantExactly(t, "the influence of a neighbour", testkit.Must(a.InfluenceReport(ctx)).Influence[0].Variation, "1/2")

	// One vertex is redrawn at every step, so two copies meet at once.
	single := open(t, "insert-delete --graph empty:1")
	simulated := testkit.Must(single.SimulationReport(ctx, coupling.SimulateOptions{Seed: 1}))
	if simulated.MeetingTime.Float64() != 1 {
		t.Errorf("the copies met after %v", simulated.MeetingTime)
	}
}

func TestLaziness(t *testing.T) {
	for spec, want := range map[string]workbench.Laziness{
		"walk --graph cycle:4":                       workbench.LazinessNeeded,
		"matrix --matrix '[1/50 49/50; 49/50 1/50]'": workbench.LazinessHelps,
		twoStates: workbench.LazinessSlows,
	} {
		if r := testkit.Must(open(t, spec).OddWalksReport(t.Context(), workbench.RouteRequest{})); r.Laziness != want {
			t.Errorf("%s: got %q, want %q", spec, r.Laziness, want)
		}
	}
}

func TestFactsOfAnInstance(t *testing.T) {
	a := open(t, "insert-delete --graph bipartite:1x3 --fugacity 2")
	for name, want := range map[string]string{
		"n": "4", "m": "3", "max_degree": "3", "min_degree": "1", "connected": "1", "bipartite": "1", "claw_free": "0",
		"fugacity": "2", "epsilon": "1/4", "states": "9", "partition_function": "29", "diameter": "4", "period": "1",
	} {
		wantExactly(t, name, testkit.Must(a.Quantity(t.Context(), name)), want)
	}
	if _, err := a.Quantity(t.Context(), "gap(best)"); err == nil {
		t.Error("the gap took a scheme")
	}
}

// Every quantity is the same whether it is the first to be asked for or the last, after all
// the others have been computed with every effort.
func TestNoQuantityDependsOnTheOrderOfCalls(t *testing.T) {
	for _, spec := range []string{
		"jerrum-sinclair --graph cycle:5 --fugacity 2", "matrix --matrix '[0 1 0; 0 0 1; 1/2 1/2 0]'",
	} {
		lean := func() *workbench.Analysis {
			a := open(t, spec)
			a.Lean = true
			return a
		}
		used := lean()
		for _, d := range slices.Backward(workbench.Definitions()) {
			testkit.Must(used.Compute(t.Context(), d.Name, "", workbench.Exact))
			testkit.Must(used.AtEpsilon(big.NewRat(1, 9)).Compute(t.Context(), d.Name, "", workbench.Certified))
		}
		for _, d := range workbench.Definitions() {
			first := testkit.Must(json.Marshal(testkit.Must(lean().Quantity(t.Context(), d.Name))))
			last := testkit.Must(json.Marshal(testkit.Must(used.Quantity(t.Context(), d.Name))))
			if !bytes.Equal(first, last) {
				t.Errorf("%s of %s is %s at first, and later %s", d.Name, spec, first, last)
			}
		}
	}
}

func TestAnInterruptionIsNotCalledATimeLimit(t *testing.T) {
	a := open(t, "jerrum-sinclair --graph grid:3x3")
	testkit.Must(a.Matrix(t.Context()))
	interrupted, cancel := context.WithCancel(t.Context())
	cancel()
	if r := testkit.Must(a.ConductanceReport(interrupted)); !hasNote(r.Notes, "before the interruption") {
		t.Errorf("the notes are %v", r.Notes)
	}
	a.TimeLimit = time.Nanosecond
	r := testkit.Must(a.ConductanceReport(t.Context()))
	if !hasNote(r.Notes, "within the time limit") || r.Ended != chain.OutOfTime {
		t.Errorf("ended by %s, with the notes %v", r.Ended, r.Notes)
	}
}

// Moving the first of three cards to a random place is not reversible, and has the eigenvalues 1, 1/3 and 0.
func TestRealSpectrumWithoutReversibility(t *testing.T) {
	a := open(t, "script --script ../docs/examples/top-to-random.star --param n=3")
	a.Lean = true
	wantExactly(t, "λ₂", testkit.Must(a.Quantity(t.Context(), "second_largest")), "1/3")
	wantExactly(t, "λ_min", testkit.Must(a.Quantity(t.Context(), "smallest")), "0")
}

// A walk that drifts round a triangle keeps the uniform law, and no other, without detailed balance.
func TestStatedWeightsAreCheckedForStationarity(t *testing.T) {
	for weight, want := range map[string]bool{"1": true, "1 + x": false} {
		source := "def states():\n  return range(3)\ndef step(x):\n  return (x + pick(2)) % 3\n" +
			"def weight(x):\n  return " + weight
		in := testkit.Must(catalog.Parse(t.Context(), "script --script -",
			catalog.Inputs{Stdin: strings.NewReader(source)}))
		r, _, err := workbench.For(in, workbench.Options{}).Describe(t.Context())
		if err != nil || r.WeightsStationary == nil || *r.WeightsStationary != want {
			t.Errorf("weights %s: %+v, %v", weight, r, err)
		}
	}
}

func TestALimitNamesItsResource(t *testing.T) {
	a := open(t, "walk --graph cycle:9")
	a.MaxStates = 5
	_, err := a.Overview(t.Context())
	limit, ok := errors.AsType[*chain.LimitError](err)
	if !ok || limit.Resource != chain.LimitStates || limit.Limit != 5 {
		t.Errorf("got %#v", err)
	}
}

// Holding half the time halves every flow, so the lazy chain simulates the plain one with congestion 2.
func TestTheChainOfWithIsComparedByName(t *testing.T) {
	a := open(t, twoStates+" --lazy")
	a.With = func(ctx context.Context, _ *catalog.Instance) (*catalog.Instance, error) {
		return catalog.Parse(ctx, twoStates, catalog.Inputs{})
	}
	wantExactly(t, "A", testkit.Must(a.Quantity(t.Context(), workbench.ComparisonCongestion)), "2")
}

// The walk on the cube of dimension 4 has the eigenvalue 1 − k/2 with the multiplicity 4 choose k.
func TestEigenvaluesAreCountedWithMultiplicity(t *testing.T) {
	a := open(t, "walk --graph hypercube:4")
	for k, want := range map[string]string{"1": "1", "2": "1/2", "5": "1/2", "6": "0", "12": "-1/2", "16": "-1"} {
		wantExactly(t, "λ_"+k, testkit.Must(a.Compute(t.Context(), "eigenvalue", k, workbench.Exact)), want)
	}
}

// The starting law is too heavy in state 1 by 2/3 − 1/4 = 5/12, and that halves at each step.
func TestMixingFromALaw(t *testing.T) {
	request := workbench.MixingRequest{
		FromLaw: strings.NewReader("0 1/3\n1 2/3\n"), FromLawName: "start.txt",
		Epsilons: []*big.Rat{big.NewRat(1, 4), big.NewRat(1, 20)},
	}
	rows := testkit.Must(open(t, twoStates).MixingReport(t.Context(), request)).Rows()
	wantExactly(t, "τ(1/4)", rows[0].Value, "1")
	wantExactly(t, "τ(1/20)", rows[1].Value, "4")
	if rows[1].Label != "mixing time at ε = 1/20" || rows[1].Remark != "from the law in start.txt" {
		t.Errorf("the row is %+v", rows[1])
	}
}
