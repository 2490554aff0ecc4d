package count

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/degree"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/knapsack"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/chain/spin"
	"github.com/oddwalk/oddwalk/chain/table"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

var (
	ctx = context.Background()
	one = big.NewRat(1, 1)
)

func permanent(r *permutation.Restrictions, err error) chain.Chain {
	return testkit.Must(permutation.Transposition(ctx, testkit.Must(r, err)))
}

func matrixOf(height, width int, entry func(i, j int) int) [][]int {
	matrix := make([][]int, height)
	for i := range matrix {
		for j := range width {
			matrix[i] = append(matrix[i], entry(i, j))
		}
	}
	return matrix
}

// randomChains returns a small chain of every family.
func randomChains(rng *rand.Rand) []chain.Chain {
	g := testkit.Must(fixtures.Gnp(1+rng.IntN(7), rng.Float64(), rng.Uint64()))
	weight, n, density := big.NewRat(1+rng.Int64N(4), 1+rng.Int64N(4)), 1+rng.IntN(6), rng.Float64()
	coin := func(_, _ int) int { return ints.Indicator(rng.Float64() < density) }
	arcs := matrixOf(min(n, 5), min(n, 5), func(i, j int) int { return coin(i, j) * ints.Indicator(i != j) })
	var intervals []fixtures.Interval
	var items []*big.Rat
	for _, col := range rng.Perm(n + 1) {
		intervals = append(intervals, fixtures.Interval{Lo: 1 + rng.IntN(col+1), Hi: col + 1 + rng.IntN(n+1-col)})
		items = append(items, big.NewRat(rng.Int64N(9), 2), big.NewRat(rng.Int64N(9), 3))
	}
	all := []chain.Chain{
		testkit.Must(hardcore.JerrumSinclair(g, weight)),
		testkit.Must(chain.Hold(testkit.Must(hardcore.InsertDelete(g, weight)), big.NewRat(1, 2))),
		testkit.Must(hardcore.IndependentBlock(ctx, g, 1, weight)),
		testkit.Must(spin.NewIsing(g, weight)),
		testkit.Must(degree.Switch(degree.Of(g))),
		testkit.Must(degree.DirectedSwitch(degree.OfArcs(len(arcs), chain.FromValues(slices.Concat(arcs...), nil)), false)),
		testkit.Must(table.Curveball(testkit.Must(table.Of(matrixOf(n, 1+rng.IntN(4), coin))))),
		testkit.Must(table.Contingency(testkit.Must(table.Of(matrixOf(1+rng.IntN(3), 1+rng.IntN(5), func(i, j int) int { return coin(i, j) * rng.IntN(3) }))))),
		testkit.Must(knapsack.New(items[:len(items)-rng.IntN(2)], big.NewRat(rng.Int64N(20), 2))),
		permanent(permutation.FromIntervals(intervals)),
		permanent(permutation.FromTable(matrixOf(n, n, func(i, j int) int { return max(coin(i, j), ints.Indicator(i == j)) }))),
	}
	// These have no states on some graphs.
	if c, err := spin.NewColouring(ctx, g, 1+rng.IntN(4)); err == nil {
		all = append(all, c)
	}
	if c, err := hardcore.Broder(g); err == nil {
		all = append(all, c)
	}
	if c, err := hardcore.JSV(ctx, g); err == nil {
		all = append(all, c)
	}
	return all
}

func TestCountsAgreeWithListings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	chains := []chain.Chain{testkit.Must(hardcore.JSV(ctx, fixtures.Grid(4, 4))), testkit.Must(hardcore.MatchingBlock(ctx, 3, 4, 2, big.NewRat(2, 3)))}
	for range 120 {
		chains = append(chains, randomChains(rng)...)
	}
	for i, c := range chains {
		result := testkit.Must(Exact(ctx, c, Options{}))
		got, _ := result.Total.Rat()
		if want := testkit.Must(enumerate.List(ctx, c, enumerate.Options{})).Weights.Sum(); got.Cmp(want) != 0 || result.States != 0 {
			t.Fatalf("chain %d, a %T: %s %s, want %s", i, c, got, result.How, want)
		}
	}
}

func factorial(n int64) *big.Int { return new(big.Int).MulRange(1, n) }

func TestKnownCounts(t *testing.T) {
	derangements, fibonacci, next := big.NewInt(1), big.NewInt(1), big.NewInt(1)
	for n := range int64(23) {
		derangements.Add(derangements.Mul(derangements, big.NewInt(n+1)), big.NewInt(n%2*2-1))
	}
	var band []fixtures.Interval
	for row := 1; row <= 500; row++ {
		band = append(band, fixtures.Interval{Lo: max(1, row-1), Hi: min(500, row+1)})
		fibonacci, next = next, fibonacci.Add(fibonacci, next)
	}
	rng := rand.New(rand.NewPCG(3, 4))
	var branches, squares []graphs.Edge
	name := rng.Perm(3000)
	for v := 1; v < len(name); v++ {
		branches = append(branches, graphs.Edge{U: int32(name[v]), V: int32(name[rng.IntN(v)])})
	}
	name = rng.Perm(64)
	for _, e := range graphs.From(fixtures.Grid(8, 8)).Edges {
		squares = append(squares, graphs.Edge{U: int32(name[e.U]), V: int32(name[e.V])})
	}
	ones := func(n int) []int { return slices.Repeat([]int{1}, n) }
	for _, test := range []struct {
		chain     chain.Chain
		want, how string
	}{
		{permanent(permutation.FromGraph(fixtures.Grid(8, 8))), "12988816", "sweep"},
		{permanent(permutation.FromGraph(graphs.New(64, squares))), "12988816", "sweep"},
		{permanent(permutation.FromTable(matrixOf(23, 23, func(i, j int) int { return ints.Indicator(i != j) }))), derangements.String(), "Ryser"},
		{permanent(permutation.FromTable(matrixOf(44, 44, func(i, j int) int { return ints.Indicator(i%2 == j%2) }))), new(big.Int).Mul(factorial(22), factorial(22)).String(), "Ryser"},
		{permanent(permutation.FromIntervals(slices.Repeat([]fixtures.Interval{{Lo: 1, Hi: 300}}, 300))), factorial(300).String(), "product"},
		{permanent(permutation.FromIntervals(band)), fibonacci.String(), "columns"},
		{testkit.Must(spin.NewColouring(ctx, graphs.New(3000, branches), 3)), new(big.Int).Lsh(big.NewInt(3), 2999).String(), "forest"},
		{testkit.Must(hardcore.JerrumSinclair(fixtures.Bipartite(3, 100), one)), "1000201", "sweep"}, // 1 + 3·100 + 3·100·99 + 100·99·98
		{testkit.Must(hardcore.InsertDelete(fixtures.Bipartite(100, 100), one)), "2535301200456458802993406410751", "sweep"},
		{testkit.Must(table.Curveball(table.Margins{
			Rows: []int{14, 13, 14, 10, 12, 2, 10, 1, 10, 11, 6, 2, 17}, Cols: []int{4, 4, 11, 10, 10, 8, 9, 10, 8, 9, 3, 10, 4, 7, 9, 3, 3},
		})), "67149106137567626", "recurrence"},
		{testkit.Must(table.Contingency(table.Margins{Rows: []int{220, 215, 93, 64}, Cols: []int{108, 286, 71, 127}})), "1225914276768514", "recurrence"},
		{testkit.Must(table.Contingency(table.Margins{Rows: ones(12), Cols: ones(12)})), factorial(12).String(), "recurrence"},
		{testkit.Must(table.Contingency(table.Margins{Rows: []int{2, 3, 1, 1, 2, 1, 2}, Cols: ones(12)})), "9979200", "recurrence"}, // 12!/(2!·3!·2!·2!)
		{testkit.Must(degree.DirectedSwitch(degree.DirectedSequence{Out: ones(23), In: ones(23)}, false)), derangements.String(), "recurrence"},
		{testkit.Must(explicit.Walk(fixtures.Petersen())), "30", "listing"},
	} {
		result := testkit.Must(Total(ctx, test.chain, Options{}))
		if got, exact := result.Total.Rat(); !exact || got.RatString() != test.want || !strings.Contains(result.How, test.how) {
			t.Errorf("%T: %s %s, want %s by %s", test.chain, result.Total, result.How, test.want, test.how)
		}
	}
}

func TestWhatIsTooLargeIsRefused(t *testing.T) {
	wide, rng := fixtures.Grid(40, 40), rand.New(rand.NewPCG(5, 6))
	var items []*big.Rat
	for range 100 {
		items = append(items, big.NewRat(rng.Int64N(1e12), 1))
	}
	sums := slices.Repeat([]int{20}, 40)
	stopped, stop := context.WithCancel(ctx)
	stop()
	for _, c := range []chain.Chain{
		testkit.Must(hardcore.JerrumSinclair(wide, one)), testkit.Must(spin.NewIsing(wide, big.NewRat(2, 1))),
		permanent(permutation.FromGraph(wide)),
		testkit.Must(table.Curveball(table.Margins{Rows: sums, Cols: sums})), testkit.Must(table.Contingency(table.Margins{Rows: sums, Cols: sums})),
		testkit.Must(degree.Switch(degree.Sequence{Degrees: sums})), testkit.Must(knapsack.New(items, big.NewRat(1e13, 1))),
	} {
		if _, err := Exact(ctx, c, Options{Budget: 5 * time.Millisecond, MaxStates: 10}); !errors.Is(err, chain.ErrLimit) {
			t.Errorf("%T: %v, want a refusal", c, err)
		}
		if _, err := Exact(stopped, c, Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("%T: %v, want the context's error", c, err)
		}
	}
}

func TestARefusalBlamesEffortOnlyIfMoreCouldHelp(t *testing.T) {
	for side, want := range map[int]chain.Resource{12: chain.LimitEffort, 40: chain.LimitSize} {
		c := testkit.Must(spin.NewIsing(fixtures.Grid(side, side), big.NewRat(2, 1)))
		_, err := Exact(ctx, c, Options{Budget: time.Millisecond, MaxStates: 10})
		if limit, ok := errors.AsType[*chain.LimitError](err); !ok || limit.Resource != want {
			t.Errorf("a grid of side %d: got %v, want a limit on %s", side, err, want)
		}
		_, err = Exact(ctx, c, Options{Budget: time.Millisecond, MaxStates: 10, Effort: 10_000})
		if (err == nil) != (want == chain.LimitEffort) {
			t.Errorf("a grid of side %d, with more effort: %v", side, err)
		}
	}
}

func BenchmarkPermanent(b *testing.B) {
	rng := rand.New(rand.NewPCG(7, 8))
	c := permanent(permutation.FromTable(matrixOf(30, 30, func(i, j int) int { return ints.Indicator(i == j || rng.IntN(3) > 0) })))
	for b.Loop() {
		testkit.Must(Exact(ctx, c, Options{}))
	}
}

// uncounted is a chain whose own method of counting always refuses.
type uncounted struct{ chain.Chain }

func (uncounted) Count(context.Context, chain.Budget) (chain.Total, error) {
	return chain.Total{}, chain.ErrBudget
}

func TestAListingAfterARefusalKeepsToTheBudget(t *testing.T) {
	const n = 8
	c := uncounted{permanent(permutation.FromTable(matrixOf(n, n, func(int, int) int { return 1 })))}
	if _, err := Exact(ctx, c, Options{Budget: time.Millisecond}); !errors.Is(err, chain.ErrLimit) {
		t.Errorf("got %v, want a refusal", err)
	}
	for _, opts := range []Options{{Budget: time.Millisecond, Effort: 1000}, {Budget: time.Millisecond, MaxStates: 1e7}} {
		if r, err := Exact(ctx, c, opts); err != nil || int64(r.States) != factorial(n).Int64() {
			t.Errorf("%+v: got %d states, %v", opts, r.States, err)
		}
	}
}
