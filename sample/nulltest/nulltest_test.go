package nulltest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/degree"
	"github.com/oddwalk/oddwalk/chain/table"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
)

func on[C chain.Chain](build func(table.Margins) (C, error), matrix [][]int) chain.Chain {
	return testkit.Must(build(testkit.Must(table.Of(matrix))))
}

func test(t testing.TB, c chain.Chain, statistic Statistic, opts Options) Result {
	t.Helper()
	r, err := Test(context.Background(), c, statistic, opts)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func covers(q quantity.Quantity, want float64) bool {
	lo, hi := q.Bounds()
	return lo <= want && want <= hi
}

func ExampleTest() {
	margins, _ := table.Of([][]int{{6, 2, 1}, {1, 3, 7}})
	c, _ := table.Hypergeometric(margins)
	fisher, _ := Test(context.Background(), c, Probability, Options{Alternative: Greater})
	fmt.Println(fisher.PValue, fisher.Basis)
	// Output: 1541/83980 listing
}

// The values are those of R's fisher.test, and of its chisq.test with no correction.
func TestFisherAgreesWithR(t *testing.T) {
	for _, c := range []struct {
		matrix       [][]int
		p, chiSquare float64
	}{
		{[][]int{{3, 1}, {1, 3}}, 0.485714285714286, 2},
		{[][]int{{300, 290}, {280, 350}}, 0.025476497972703, 5.00856386778363},
		{[][]int{{5, 0, 2}, {1, 4, 3}, {0, 3, 3}}, 0.034952606160036, 10.828125},
		{[][]int{{10, 20, 30}, {25, 20, 15}}, 0.00329566838166218, 11.4285714285714},
	} {
		fisher := on(table.Hypergeometric, c.matrix)
		r := test(t, fisher, Probability, Options{Alternative: Greater})
		if r.PValue.Status() != quantity.Exact || math.Abs(r.PValue.Float64()/c.p-1) > 1e-9 {
			t.Errorf("%v: p is %s by %s, want %g", c.matrix, r.PValue, r.Basis, c.p)
		}
		for basis, opts := range map[Basis]Options{ExactDraws: {MaxStates: 1}, BesagClifford: {Method: sample.Chain}} {
			opts.Alternative, opts.Samples, opts.Seed = Greater, 3000, 1
			sampled := test(t, fisher, Probability, opts)
			spread := 4 * math.Sqrt(c.p/sampled.Worth())
			if sampled.Basis != basis || math.Abs(sampled.PValue.Float64()-c.p) > spread+1e-3 {
				t.Errorf("%v: p is %s by %s, want %g by %s", c.matrix, sampled.PValue, sampled.Basis, c.p, basis)
			}
			if math.Abs(sampled.NullMean.Float64()/r.NullMean.Float64()-1) > 0.15 {
				t.Errorf("%v: the mean is %s by %s, want %s", c.matrix, sampled.NullMean, basis, r.NullMean)
			}
		}
		pearson := test(t, fisher, ChiSquare, Options{MaxStates: 1, Samples: 1}).Observed
		if math.Abs(pearson.Float64()/c.chiSquare-1) > 1e-12 {
			t.Errorf("%v: chi-square is %s, want %g", c.matrix, pearson, c.chiSquare)
		}
	}
}

// Under Fisher's law the mean of chi-square is N/(N−1) times the degrees of freedom (Haldane 1940).
func TestTheMeanOfChiSquare(t *testing.T) {
	small := test(t, on(table.Hypergeometric, [][]int{{5, 0, 2}, {1, 4, 3}, {0, 3, 3}}), ChiSquare, Options{})
	if small.NullMean.String() != "21/5" {
		t.Errorf("the mean is %s, want 21/5", small.NullMean)
	}
	const billion = 1_000_000_000
	vast := on(table.Hypergeometric, [][]int{{billion, billion + 90_000}, {billion, billion}})
	for _, statistic := range []Statistic{ChiSquare, Probability} {
		r := test(t, vast, statistic, Options{Alternative: Greater, Seed: 1})
		// The statistic is 2.025, and a normal variable has a greater square with this chance.
		if !covers(r.PValue, 0.15474) || statistic == ChiSquare && !covers(r.NullMean, 1) {
			t.Errorf("%s: p is %s and the mean is %s", statistic, r.PValue, r.NullMean)
		}
	}
}

func TestCloseScoresAreComparedExactly(t *testing.T) {
	for _, c := range []struct {
		a, b []int
		want int
	}{
		{[]int{10}, []int{6, 7}, 0},
		{[]int{3, 1, 5}, []int{6}, 0},
		{[]int{1 << 30, 1 << 30}, []int{1<<30 - 1, 1<<30 + 1}, -1},
		{[]int{9, 2}, []int{8, 3}, 1},
	} {
		if got := compareFactorials(chain.FromValues(c.a, nil), chain.FromValues(c.b, nil)); got != c.want {
			t.Errorf("%v against %v gives %d, want %d", c.a, c.b, got, c.want)
		}
	}
}

// With one step between samples the chain hardly leaves the observed graph. The p-value must
// still be valid, where that of a plain run from the observed graph is not.
func TestValidUnderTheNullOnASlowChain(t *testing.T) {
	const sets, most = 400, 58 // 40 are expected if nothing ties, with a deviation of 6
	degrees := make([]int, 40)
	for v := range degrees {
		degrees[v] = 1 + v/2%11
	}
	model := testkit.Must(degree.Switch(degree.Sequence{Degrees: degrees}))
	rng := rand.New(rand.NewPCG(1, 1))
	run := chain.NewRun(model, testkit.Must(model.Start(t.Context(), 2, rng)), rng)
	m := assortativity(shapeOf(model.Space(), model))
	rejected, rejectedPlainly := 0, 0
	for range sets {
		run.Advance(2000)
		observed := run.Walker().State(nil)
		scorer := m.against(observed, m.newScore()(observed))
		p := Problem{Chain: model, Observed: observed, Starts: [2]int{1, 3}, Size: len(observed), NewScorer: scorer}
		opts := Options{Alternative: Greater, Steps: 1, Samples: 59, Seed: rng.Uint64()}
		c := testkit.Must(Compare(t.Context(), p, opts))
		if c.PValue.Value().Cmp(big.NewRat(1, 10)) <= 0 {
			rejected++
		}
		extreme, score := 0, scorer()
		for range 59 {
			run.Advance(1)
			extreme += min(1, score(run.Walker().State(nil)).Order+1)
		}
		if extreme+1 <= 6 {
			rejectedPlainly++
		}
	}
	if rejected > most || rejected < 10 || rejectedPlainly <= most {
		t.Errorf("%d of %d tests reject at level 0.1, and %d plain runs", rejected, sets, rejectedPlainly)
	}
}

// Switches alone cannot reverse a directed triangle, so they would see only half of these digraphs.
func TestTheChainIsConnectedFirst(t *testing.T) {
	cycle := degree.OfArcs(3, chain.FromValues([]int{0, 1, 0, 0, 0, 1, 1, 0, 0}, nil))
	c := testkit.Must(degree.DirectedSwitch(cycle, false))
	if r := test(t, c, Triangles, Options{Steps: 4, Samples: 100}); r.Movement.Acceptance == 0 {
		t.Error("the chain never moved")
	}
}

func TestAChainWithMemoryIsNotRun(t *testing.T) {
	c := testkit.Must(degree.Switch(degree.Sequence{Degrees: slices.Repeat([]int{2}, 2000)}))
	if other, _ := c.Substitute(); !hasMemory(other) || hasMemory(testkit.Must(runnable(c, c, sample.Auto))) {
		t.Error("the substitute has no memory, or is run")
	}
}

func TestPowerAndThreads(t *testing.T) {
	matrix := make([][]int, 30)
	for i := range matrix {
		matrix[i] = make([]int, 40)
		for j := range 6 + i%7 {
			matrix[i][i%2*20+(3*j+i)%20] = 1 // two groups of rows that share no column
		}
	}
	c, opts := on(table.BipartiteSwitch, matrix), Options{Alternative: Greater, Samples: 199}
	alone := testkit.Must(Test(chain.WithThreads(t.Context(), 1), c, Checkerboards, opts))
	shared := testkit.Must(Test(chain.WithThreads(t.Context(), 3), c, Checkerboards, opts))
	if alone.PValue.Value().Cmp(big.NewRat(1, 200)) != 0 || !alone.Movement.Mixed {
		t.Errorf("p is %s, with %+v", alone.PValue, alone.Movement)
	}
	if !reflect.DeepEqual(alone.Null, shared.Null) {
		t.Error("the null law depends on the threads")
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	counts := on(table.Contingency, [][]int{{2, 1}, {0, 3}})
	for statistic, cause := range map[Statistic]string{
		"": "needs a statistic", Triangles: "tables of counts are probability, chi-square", Nestedness: "do not have",
		"chisquare": "did you mean chi-square",
	} {
		_, err := Test(t.Context(), counts, statistic, Options{})
		if err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: %v, want %q", statistic, err, cause)
		}
	}
	sums := testkit.Must(table.Contingency(table.Margins{Rows: []int{1}, Cols: []int{1}}))
	if _, err := Test(t.Context(), sums, ChiSquare, Options{}); !errors.Is(err, ErrNotObserved) {
		t.Errorf("sums alone give %v", err)
	}
	_, err := Test(t.Context(), counts, ChiSquare, Options{Method: sample.Exact, MaxStates: 2})
	if !errors.Is(err, chain.ErrLimit) {
		t.Errorf("too many tables give %v", err)
	}
}
