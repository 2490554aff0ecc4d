package perfect

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/modular"
)

// lattice returns the squares of a board that pass a test, with each edge kept at random, in a random order.
// Diagonals come with the given probability.
func lattice(rows, cols int, has func(i, j int) bool, kept, diagonals float64, rng *rand.Rand) *graphs.Graph {
	name := map[[2]int]int32{}
	for _, square := range rng.Perm(rows * cols) {
		if has == nil || has(square/cols, square%cols) {
			name[[2]int{square / cols, square % cols}] = int32(len(name))
		}
	}
	var edges []graphs.Edge
	for square := range rows * cols {
		i, j := square/cols, square%cols
		for way, next := range [][2]int{{i + 1, j}, {i, j + 1}, {i + 1, j + 1}} {
			u, from := name[[2]int{i, j}]
			v, to := name[next]
			if from && to && rng.Float64() < []float64{kept, kept, diagonals}[way] {
				edges = append(edges, graphs.Edge{U: u, V: v})
			}
		}
	}
	return graphs.New(len(name), edges)
}

func aztec(order int, rng *rand.Rand) *graphs.Graph {
	return lattice(2*order, 2*order, func(i, j int) bool {
		return max(order-i, i+1-order)+max(order-j, j+1-order) <= order+1
	}, 1, 0, rng)
}

// naiveCount matches the least vertex that is not covered in every way.
func naiveCount(g *graphs.Graph, covered []bool) (count int) {
	u := slices.Index(covered, false)
	if u < 0 {
		return 1
	}
	for _, v := range g.Neighbours(u) {
		if !covered[v] {
			covered[u], covered[v] = true, true
			count += naiveCount(g, covered)
			covered[u], covered[v] = false, false
		}
	}
	return count
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tally returns how often each state is drawn. It checks that each is a perfect matching.
func tally(t *testing.T, g *graphs.Graph, source *chain.Source, draws int) map[string]int {
	t.Helper()
	draw, dice := source.NewDraw(), chain.NewDice(rand.New(rand.NewPCG(7, 8)))
	times := map[string]int{}
	for range draws {
		s := must(draw(t.Context(), dice, nil))
		covered := make([]bool, g.N)
		for _, held := range s {
			covered[g.Edges[held.Cell].U], covered[g.Edges[held.Cell].V] = true, true
		}
		if 2*len(s) != g.N || slices.Contains(covered, false) {
			t.Fatalf("%v is no perfect matching of %v", s, g.Edges)
		}
		times[fmt.Sprint(s)]++
	}
	return times
}

// checkUniform is Pearson's test.
func checkUniform(t *testing.T, g *graphs.Graph, source *chain.Source) {
	t.Helper()
	const each = 40
	states := naiveCount(g, make([]bool, g.N))
	times := tally(t, g, source, each*states)
	statistic := 0.0
	for _, n := range times {
		statistic += float64((n-each)*(n-each)) / each
	}
	if len(times) != states || states > 1 && (distuv.ChiSquared{K: float64(states - 1)}).Survival(statistic) < 1e-5 {
		t.Errorf("%v: drew %d of %d matchings, with χ² = %.1f", g.Edges, len(times), states, statistic)
	}
}

func TestCountsAgreeWithListing(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for tried := 0; tried < 200; {
		g := lattice(2+rng.IntN(3), 4, nil, 0.5+rng.Float64()/2, float64(rng.IntN(3))/3, rng)
		want := naiveCount(g, make([]bool, g.N))
		if want == 0 {
			continue
		}
		tried++
		got := must(frontier.OverComponents(t.Context(), g, func(part *graphs.Graph) (*big.Rat, error) {
			count, err := must(newKasteleyn(t.Context(), part, time.Second)).count(t.Context())
			return new(big.Rat).SetInt(count), err
		}))
		if got.Cmp(big.NewRat(int64(want), 1)) != 0 {
			t.Fatalf("%v: counted %v, want %d", g.Edges, got, want)
		}
	}
}

func TestCountsAgreeWithClosedForms(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	got := must(Count(t.Context(), aztec(20, rng), time.Second)).Weight.Num()
	if got.Cmp(new(big.Int).Lsh(big.NewInt(1), 210)) != 0 {
		t.Errorf("the Aztec diamond of order 20 has %v tilings, want 2^210", got)
	}
	tilings, _ := must(Count(t.Context(), lattice(30, 30, nil, 1, 0, rng), time.Second)).Weight.Float64()
	if math.Abs(tilings/1.3184154547e110-1) > 1e-10 {
		t.Errorf("the 30×30 board has %v tilings", tilings)
	}
}

// smallFields yields primes so small that they often divide a pivot or a count.
func smallFields(yield func(modular.Field) bool) {
	for p := int64(3); ; p += 2 {
		if big.NewInt(p).ProbablyPrime(0) && !yield(modular.Field{P: uint64(p)}) {
			return
		}
	}
}

func TestPlanarDrawsAreUniformWithAnyPrimes(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for tried := 0; tried < 10; {
		g := lattice(4, 4, nil, 0.9, float64(rng.IntN(2))/3, rng)
		want := naiveCount(g, make([]bool, g.N))
		if want == 0 || !graphs.Connected(g) {
			continue
		}
		tried++
		k := must(newKasteleyn(t.Context(), g, time.Second))
		if tried%2 == 0 {
			k.fields, k.primeBits = smallFields, 1.5
			if err := k.choosePivots(t.Context()); err != nil {
				t.Fatal(err)
			}
		}
		if got := must(k.count(t.Context())); got.Int64() != int64(want) {
			t.Errorf("%v: counted %v, want %d", g.Edges, got, want)
		}
		checkUniform(t, g, must(k.source(t.Context(), time.Second)))
	}
}

// The number of pairs of dominoes that lie across, in an Aztec diamond of order n, is binomial with
// n(n+1)/2 fair trials (Elkies, Kuperberg, Larsen and Propp 1992).
func TestAztecDominoesAreBinomial(t *testing.T) {
	const order, draws, trials = 12, 100, 12 * 13 / 2
	g := aztec(order, rand.New(rand.NewPCG(1, 1)))
	rowOf := make([]int, 0, g.N)
	for _, square := range rand.New(rand.NewPCG(1, 1)).Perm(4 * order * order) {
		i, j := square/(2*order), square%(2*order)
		if max(order-i, i+1-order)+max(order-j, j+1-order) <= order+1 {
			rowOf = append(rowOf, i)
		}
	}
	k := must(newKasteleyn(t.Context(), g, time.Second))
	draw, dice := must(k.source(t.Context(), time.Second)).NewDraw(), chain.NewDice(rand.New(rand.NewPCG(2, 2)))
	var sum, squares float64
	for range draws {
		pairs := 0.0
		for _, held := range must(draw(t.Context(), dice, nil)) {
			if edge := g.Edges[held.Cell]; rowOf[edge.U] == rowOf[edge.V] {
				pairs += 0.5
			}
		}
		z := (pairs - trials/2.0) / math.Sqrt(trials/4.0)
		sum += z
		squares += z * z
	}
	if math.Abs(sum/draws) > 0.4 || math.Abs(squares/draws-1) > 0.5 {
		t.Errorf("the standard scores have the mean %.2f and the mean square %.2f", sum/draws, squares/draws)
	}
}

func table(n int, allows func(i, j int) bool) *graphs.Graph {
	var edges []graphs.Edge
	for cell := range n * n {
		if allows(cell/n, cell%n) {
			edges = append(edges, graphs.Edge{U: int32(cell / n), V: int32(n + cell%n)})
		}
	}
	return graphs.New(2*n, edges)
}

func TestRejectionIsUniform(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for range 10 {
		g := table(6, func(i, j int) bool { return i == j || rng.IntN(2) == 0 })
		checkUniform(t, g, must(newHuberLaw(g).source(t.Context(), time.Second)))
	}
}

func TestRejectionEstimatesDerangements(t *testing.T) {
	const n, trials = 50, 10_000
	r := Rejection(table(n, func(i, j int) bool { return i != j }))
	logFactorial, _ := math.Lgamma(n + 1)
	chance := math.Exp(logFactorial - 1 - r.LogBound)
	run, dice, successes := r.NewTrial(), chain.NewDice(rand.New(rand.NewPCG(1, 2))), 0.0
	for range trials {
		if run(dice) {
			successes++
		}
	}
	if want := trials * chance; want < 1000 || math.Abs(successes-want) > 4*math.Sqrt(want*(1-chance)) {
		t.Errorf("%v trials succeeded, want about %.0f", successes, want)
	}
}

func BenchmarkCountBoard32(b *testing.B) {
	g := lattice(32, 32, nil, 1, 0, rand.New(rand.NewPCG(1, 2)))
	for b.Loop() {
		must(Count(b.Context(), g, time.Second))
	}
}

func BenchmarkDrawBoard30x44(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	draw := must(Source(b.Context(), lattice(30, 44, nil, 1, 0, rng), time.Second, Edge)).NewDraw()
	for b.Loop() {
		must(draw(b.Context(), chain.NewDice(rng), nil))
	}
}
