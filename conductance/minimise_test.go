package conductance

import (
	"context"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// minimise checks what every result promises, and that it holds the value want.
func minimise(ctx context.Context, t *testing.T, m *enumerate.Matrix, opts Options, want *big.Rat) Result {
	t.Helper()
	result, err := Minimise(ctx, m, opts)
	if err != nil {
		t.Fatal(err)
	}
	phi := result.Conductance
	if !phi.Status().Proved() || phi.Lower().Cmp(want) > 0 || phi.Upper().Cmp(want) < 0 {
		t.Fatalf("got %v %v by %s, want %v", phi.Status(), phi, result.Proof, quantity.Rat(want))
	}
	if (phi.Status() == quantity.Exact) != (result.Ended == nil) {
		t.Fatalf("%v, but ended by %s", phi.Status(), result.Ended)
	}
	cut, err := Score(t.Context(), m, result.Cut.States)
	if err != nil || cut.Complemented || cut.Ratio().Cmp(phi.Upper()) != 0 || cut.Mass.Cmp(result.Cut.Mass) != 0 {
		t.Fatalf("the cut %v does not attain %v (%v)", result.Cut.States, phi, err)
	}
	return result
}

func prove(t *testing.T, m *enumerate.Matrix, want *big.Rat) Result {
	t.Helper()
	result := minimise(t.Context(), t, m, Options{Budget: stepCost << 30}, want)
	if result.Ended != nil {
		t.Fatalf("%v was not proved: %v", want, result.Conductance)
	}
	return result
}

func TestKnownValues(t *testing.T) {
	for spec, want := range map[string]string{
		"path:2": "1", "path:7": "4/15", "path:8": "3/13", "grid:2x3": "19/77", "path:9": "21/104", "grid:2x4": "29/170",
	} {
		t.Run("matchings/"+spec, func(t *testing.T) { prove(t, matchings(t, spec, "1"), rat(want)) })
	}
	for spec, want := range map[string]string{
		"cycle:7": "1/3", "cycle:300": "1/150", "path:201": "1/199", "petersen": "1/3", "grid:4x5": "5/31",
		"complete:30": "15/29", "complete:41": "21/40", "hypercube:4": "1/4", "hypercube:8": "1/8", "star:50": "1",
		"bipartite:12x12": "1/2", "path:3000": "1/2999", "torus:20x20": "1/20",
	} {
		t.Run("walk/"+spec, func(t *testing.T) { prove(t, walk(t, spec), rat(want)) })
	}
}

func twoTriangles(t testing.TB) *enumerate.Matrix { return walk(t, "g6:ExCW") }

func TestTwoTriangles(t *testing.T) {
	m := twoTriangles(t)
	if cut := prove(t, m, rat("1/7")).Cut.States; !slices.Equal(cut, []int{0, 1, 2}) {
		t.Errorf("cut %v", cut)
	}
	lazy, _ := m.Held(rat("1/2"))
	prove(t, lazy, rat("1/14"))
}

func TestChainsThatAreNotErgodic(t *testing.T) {
	twoClasses := fromRows(t, []int64{0, 1, 3, 0}, []int64{0, 1, 0, 0}, []int64{0, 0, 0, 1}, []int64{0, 0, 1, 0})
	if cut := prove(t, twoClasses, rat("0")).Cut.States; !slices.Equal(cut, []int{1}) {
		t.Errorf("cut %v, want the lighter closed class", cut)
	}
	transient := fromRows(t, []int64{1, 1, 1}, []int64{0, 3, 1}, []int64{0, 1, 1})
	if cut := prove(t, transient, rat("1/2")).Cut.States; !slices.Equal(cut, []int{2}) {
		t.Errorf("cut %v", cut)
	}
	prove(t, fromRows(t, []int64{1, 1, 0}, []int64{0, 1, 1}, []int64{1, 0, 1}), rat("1/2"))
	for _, m := range []*enumerate.Matrix{fromRows(t, []int64{1}), fromRows(t, []int64{1, 1}, []int64{0, 1})} {
		if result, err := Minimise(t.Context(), m, Options{}); err != nil || !result.Conductance.IsNull() || result.Cut.States != nil {
			t.Errorf("one recurrent state gave %v, %v", result, err)
		}
	}
}

func TestExtremeFugacities(t *testing.T) {
	for _, fugacity := range []string{"1e7", "1e-400", "1e400"} {
		for _, spec := range []string{"cycle:5", "complete:4"} {
			m := matchings(t, spec, fugacity)
			prove(t, m, bruteForce(t, m))
		}
	}
}

// solverFromOneState returns a solver whose best cut is the first state alone.
func solverFromOneState(t *testing.T, m *enumerate.Matrix) *solver {
	t.Helper()
	pi, _ := m.Stationary(t.Context())
	s := &solver{matrix: m, pi: pi, graph: newGraph(m, pi), lower: new(big.Rat)}
	sides := slices.Repeat([]flow.Side{flow.Outside}, m.Len())
	sides[0] = flow.Inside
	s.offer(sides)
	s.integers = newIntegers(t.Context(), s.graph)
	s.search = newSearch(s.integers, s.upper)
	return s
}

// searchAlone starts from a single state and uses no heuristic, so that the search
// must find every cut itself. Its floor must hold after every round.
func searchAlone(t *testing.T, m *enumerate.Matrix, symmetric bool, budget int64, want *big.Rat) int64 {
	t.Helper()
	s := solverFromOneState(t, m)
	if symmetric {
		s.useSymmetry(t.Context())
	}
	for len(s.search.open) > 0 {
		s.searchOnce(t.Context(), budget)
		if s.lower.Cmp(want) > 0 {
			t.Fatalf("the search claims Φ ≥ %v, but it is %v", quantity.Rat(s.lower), quantity.Rat(want))
		}
	}
	if s.upper.Cmp(want) != 0 {
		t.Fatalf("the search found %v, want %v", quantity.Rat(s.upper), quantity.Rat(want))
	}
	for round := 0; s.routing != nil && round < 8; round++ {
		if s.lower, s.routed = new(big.Rat), (big.Rat{}); round == 2 {
			s.routing.choose(1)
		}
		if s.routeOnce(t.Context(), 1<<30); s.lower.Sign() <= 0 || s.lower.Cmp(want) > 0 {
			t.Fatalf("the flow claims Φ ≥ %v, and it is %v", quantity.Rat(s.lower), quantity.Rat(want))
		}
	}
	return s.search.work
}

func TestAgainstBruteForce(t *testing.T) {
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		copies := 1 + random.IntN(4)
		m := randomChain(t, random, copies, 2+random.IntN(12/copies-1), seed%4 != 0)
		want := bruteForce(t, m)
		prove(t, m, want)
		searchAlone(t, m, false, 1<<20, want)
		searchAlone(t, m, true, 1, want)
		minimise(t.Context(), t, m, Options{Budget: stepCost << random.IntN(14)}, want)
		minimise(stopped, t, m, Options{}, want)
	}
}

func TestSymmetryPrunes(t *testing.T) {
	m := walk(t, "bipartite:16x16")
	if plain, pruned := searchAlone(t, m, false, 1<<20, rat("1/2")), searchAlone(t, m, true, 1<<20, rat("1/2")); 10*pruned > plain {
		t.Errorf("work %d with symmetry and %d without", pruned, plain)
	}
}

func TestEveryBudgetHoldsTheValue(t *testing.T) {
	m := matchings(t, "path:10", "1")
	for budget := int64(1); budget < 1<<25; budget *= 8 {
		if result := minimise(t.Context(), t, m, Options{Budget: work.Budget(budget) * stepCost}, rat("55/306")); work.StopOf(result.Ended) != work.OutOfBudget {
			t.Errorf("budget %d: ended by %s", budget, result.Ended)
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	for _, m := range []*enumerate.Matrix{matchings(t, "path:9", "2"), matchings(t, "grid:3x3", "1")} {
		one, _ := Minimise(work.WithThreads(t.Context(), 1), m, Options{Budget: stepCost << 24})
		five, _ := Minimise(work.WithThreads(t.Context(), 5), m, Options{Budget: stepCost << 24})
		if !reflect.DeepEqual(one, five) {
			t.Errorf("one thread gave %v and five %v", one, five)
		}
	}
}

func TestOnlyAProvedGapCounts(t *testing.T) {
	m, gap := walk(t, "hypercube:6"), rat("1/3")
	for status, want := range map[quantity.Status]Proof{quantity.Certified: ByCheeger, quantity.Numerical: ByEdge} {
		opts := Options{Budget: 1, Gap: quantity.Between(status, gap, rat("0.34"))}
		result := minimise(t.Context(), t, m, opts, rat("1/6"))
		if result.Proof != want || (result.Ended == nil) != status.Proved() {
			t.Errorf("a %v gap gave %v by %s", status, result.Conductance, result.Proof)
		}
	}
}

func TestSweepsTheVector(t *testing.T) {
	m := walk(t, "grid:4x8")
	vector := make([]float64, m.Len())
	for x := range vector {
		vector[x] = float64(x % 8)
	}
	if result := minimise(t.Context(), t, m, Options{Budget: 1, Vector: vector}, rat("1/13")); result.Cut.Ratio().Cmp(rat("1/13")) != 0 {
		t.Errorf("the sweep gave %v", result.Cut.Ratio())
	}
	if _, err := Minimise(t.Context(), m, Options{Vector: vector[1:]}); err == nil {
		t.Error("a short vector was taken")
	}
}

func TestKeepsAnEarlierResult(t *testing.T) {
	m := matchings(t, "path:10", "1")
	earlier := minimise(t.Context(), t, m, Options{Budget: stepCost << 22}, rat("55/306"))
	if again := minimise(t.Context(), t, m, Options{Budget: 1, Earlier: &earlier}, rat("55/306")); !reflect.DeepEqual(again, earlier) {
		t.Errorf("%v became %v", earlier.Conductance, again.Conductance)
	}
	if _, err := Minimise(t.Context(), twoTriangles(t), Options{Earlier: &earlier}); err == nil {
		t.Error("a result for another matrix was taken")
	}
}
