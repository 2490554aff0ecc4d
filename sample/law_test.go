package sample_test

import (
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// small has an instance of every chain. The walk and the matrix are periodic.
var small = []string{
	"jerrum-sinclair --graph grid:2x3 --fugacity 3/2",
	"insert-delete-slide --graph cycle:5 --fugacity 2",
	"broder --graph grid:2x4",
	"jsv --graph grid:2x4",
	"matching-block --graph torus:2x3 --block 2 --fugacity 1/2",
	"insert-delete --graph path:6 --fugacity 2",
	"dyer-greenhill --graph cycle:7",
	"claw-free --graph empty:4",
	"independent-block --graph cycle:7 --radius 2 --fugacity 3",
	"colouring --graph cycle:4 --colours 4",
	"ising --graph cycle:5 --interaction 3/2 --lazy",
	"transposition --intervals 1-2,1-4,2-5,1-5,3-5",
	"adjacent-transposition --intervals 1-4,2-3,1-3,1-4",
	"switch --degrees 3,2,2,2,2,1",
	"directed-switch --out-degrees 2,1,1,1 --in-degrees 1,1,1,2",
	"bipartite-switch --rows 2,2,1 --cols 2,1,1,1",
	"edge-switch --rows 2,2,1,1 --cols 3,2,1",
	"curveball --rows 2,2,1 --cols 2,1,1,1",
	"contingency --rows 3,2,2 --cols 3,2,2",
	"knapsack --weights 1,2,3,4,5 --capacity 8",
	"walk --graph grid:3x4",
	"matrix --matrix '[0 1/3 2/3 0; 0 0 0 1; 0 0 0 1; 1 0 0 0]'",
	"script --script ../docs/examples/top-to-random.star",
}

func parse(t testing.TB, spec string) chain.Chain {
	t.Helper()
	in, err := catalog.Parse(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	return in.Chain
}

func draw(t testing.TB, c chain.Chain, opts sample.Options, n int) (*sample.Sampler, []chain.State) {
	t.Helper()
	s, err := sample.New(t.Context(), c, opts)
	if err != nil {
		t.Fatal(err)
	}
	var states []chain.State
	testkit.Must(s.Each(t.Context(), sample.Span{End: n}, func(_ int, state chain.State) error {
		states = append(states, state)
		return nil
	}))
	return s, states
}

// lawOf returns the matrix of c, and the exact law of its states.
func lawOf(t *testing.T, c chain.Chain) (*enumerate.Matrix, []float64) {
	m := chaintest.Matrix(t, c)
	pi, law := testkit.Must(m.Stationary(t.Context())), make([]float64, m.Len())
	for x := range law {
		law[x] = pi.Float(x)
	}
	return m, law
}

// significance is the level of every test here. They are seeded, so none fails by chance.
const significance = 1e-4

// pValue is that of Pearson's test. Kinds that are expected fewer than 5 times are pooled with the next.
func pValue(law []float64, kinds []int) float64 {
	seen := make([]float64, len(law))
	for _, kind := range kinds {
		seen[kind]++
	}
	var sum, cells, got, want float64
	for kind, p := range law {
		if got, want = got+seen[kind], want+p*float64(len(kinds)); want >= 5 || kind == len(law)-1 && want > 0 {
			sum, cells, got, want = sum+(got-want)*(got-want)/max(want, 1), cells+1, 0, 0
		}
	}
	return distuv.ChiSquared{K: cells - 1}.Survival(sum)
}

func mapped(states []chain.State, kind func(chain.State) int) []int {
	kinds := make([]int, len(states))
	for i, s := range states {
		kinds[i] = kind(s)
	}
	return kinds
}

// biased is a chain that refuses half the moves out of one state, which doubles its weight.
type biased struct {
	chain.Chain
	chain.Starter
	sticky chain.State
}

type biasedWalker struct {
	chain.Walker
	sticky, now chain.State
}

func (b biased) NewWalker() chain.Walker {
	return &biasedWalker{Walker: b.Chain.NewWalker(), sticky: b.sticky}
}

func (w *biasedWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	move = w.Walker.Step(at, dice, move)
	if w.now = w.State(w.now); len(move) > 0 && slices.Equal(w.now, w.sticky) && dice.Odds(1, 2) {
		return move[:0]
	}
	return move
}

func TestEveryChainHasItsLaw(t *testing.T) {
	specs := slices.Clone(small)
	for _, kind := range catalog.Kinds() {
		if !slices.ContainsFunc(small, func(spec string) bool { return strings.HasPrefix(spec, kind.Name+" ") }) {
			specs = append(specs, kind.Name+" "+kind.Example)
		}
	}
	for _, spec := range specs {
		t.Run(strings.Fields(spec)[0], func(t *testing.T) {
			c := parse(t, spec)
			m, law := lawOf(t, c)
			n := max(2000, 100*m.Len())
			fit := func(c chain.Chain, opts sample.Options, bases ...sample.Basis) float64 {
				s, states := draw(t, c, opts, n)
				if !slices.Contains(bases, s.Basis) {
					t.Errorf("the basis is %s, not one of %v", s.Basis, bases)
				}
				return pValue(law, mapped(states, m.Index))
			}
			if p := fit(c, sample.Options{Seed: 1}, sample.Drawn); p < significance {
				t.Errorf("exact draws: p = %g", p)
			}
			if p := fit(c, sample.Options{Method: sample.Chain, Seed: 2}, sample.MixingTime); p < significance {
				t.Errorf("the chain: p = %g", p)
			}
			plain, _ := chain.Plain(c)
			if connector, ok := chain.As[chain.Connector](c); ok {
				plain, _, _ = connector.Connected()
				// With no room to list, it takes the route of a large instance.
				if p := fit(c, sample.Options{Method: sample.Chain, Seed: 3, MaxStates: 1, Unproved: true}, sample.Diagnostics, sample.Coupling); p < significance {
					t.Errorf("the chain, not enumerated: p = %g", p)
				}
			}
			starter, _ := chain.As[chain.Starter](c)
			wrong := biased{plain, starter, m.State(slices.Index(law, slices.Max(law)), nil)}
			if p := fit(wrong, sample.Options{Method: sample.Chain, Seed: 4}, sample.MixingTime); p > significance {
				t.Errorf("a biased rule passes: p = %g", p)
			}
		})
	}
}

func TestFamiliesDrawExactly(t *testing.T) {
	for _, spec := range []string{
		"jerrum-sinclair --graph grid:2x4 --fugacity 5/2", "insert-delete --graph petersen --fugacity 2/3",
		"broder --graph grid:2x5", "broder --graph complete:4", "matching-block --graph torus:2x3 --block 1",
		"transposition --intervals 1-5,1-2,1-4,1-5,1-3", "transposition --intervals 2-4,1-5,3-4,2-5,1-5",
		"transposition --intervals biconvex-trap:4", "adjacent-transposition --graph grid:4x4", "transposition --graph cycle:6",
		"ising --graph grid:2x3 --interaction 3/2", "ising --graph g6:CK --interaction 1/2", "colouring --graph grid:2x3 --colours 3", "colouring --graph cycle:4 --colours 4",
		"switch --degrees 2,3,0,1,2,2,2", "curveball --rows 1,3,0,2,2 --cols 2,1,3,2", "curveball --rows 2,1,3,2 --cols 1,3,0,2,2", "edge-switch --rows 1,2,1,1,1 --cols 4,2",
	} {
		c := parse(t, spec)
		listing := testkit.Must(enumerate.List(t.Context(), c, enumerate.Options{}))
		law, total := make([]float64, listing.Len()), listing.Weights.Sum()
		for x := range law {
			law[x], _ = new(big.Rat).Quo(listing.Weights.At(x), total).Float64()
		}
		m, _ := lawOf(t, c)
		s, states := draw(t, c, sample.Options{Method: sample.Exact, MaxStates: 1}, 100*len(law))
		if p := pValue(law, mapped(states, m.Index)); p < significance {
			t.Errorf("%s, drawn %s: p = %g", spec, s.How, p)
		}
	}
}

func binomial(n, k int) float64 {
	f, _ := new(big.Int).Binomial(int64(n), int64(k)).Float64()
	return f
}

// bySize returns the law on 0..most that is proportional to weight.
func bySize(most int, weight func(k int) float64) []float64 {
	law, total := make([]float64, most+1), 0.0
	for k := range law {
		law[k] = weight(k)
		total += law[k]
	}
	for k := range law {
		law[k] /= total
	}
	return law
}

func TestDiagnosticsPastListing(t *testing.T) {
	size := func(s chain.State) int { return len(s) }
	for _, test := range []struct {
		spec string
		kind func(chain.State) int
		law  []float64
	}{
		{"jerrum-sinclair --graph path:61 --fugacity 2", size,
			bySize(30, func(k int) float64 { return binomial(61-k, k) * math.Pow(2, float64(k)) })},
		{"knapsack --weights 1^60 --capacity 28", size, bySize(28, func(k int) float64 { return binomial(60, k) })},
		{"ising --graph complete:24 --interaction 1.1", size, // it has two humps
			bySize(24, func(k int) float64 { return binomial(24, k) * math.Pow(1.1, -float64(k*(24-k))) })},
		{"edge-switch --rows 1^40 --cols 1^40", func(s chain.State) (fixed int) {
			for i := range 40 {
				fixed += s.At(41 * i)
			}
			return fixed
		}, bySize(12, func(k int) float64 { return 1 / math.Gamma(float64(k+1)) })},
	} {
		s, states := draw(t, parse(t, test.spec), sample.Options{Method: sample.Chain, Seed: 5, Unproved: true}, 2000)
		kinds := mapped(states, test.kind)
		if p := pValue(test.law, kinds); p < significance || s.Basis != sample.Diagnostics {
			t.Errorf("%s, by %s: p = %g", test.spec, s.Basis, p)
		}
		// If the samples are independent, so is whether each of two in a row is above a cut near the mode.
		cut, high := max(0, slices.Index(test.law, slices.Max(test.law))-1), 0.0
		for _, p := range test.law[cut+1:] {
			high += p
		}
		var pairs []int
		for pair := range slices.Chunk(kinds, 2) {
			pairs = append(pairs, 2*min(1, max(0, pair[0]-cut))+min(1, max(0, pair[1]-cut)))
		}
		if p := pValue([]float64{(1 - high) * (1 - high), high * (1 - high), high * (1 - high), high * high}, pairs); p < significance {
			t.Errorf("%s: successive samples depend on each other: p = %g", test.spec, p)
		}
	}
}

func TestDiagnosticsFindTheRelaxationTime(t *testing.T) {
	for _, spec := range []string{
		"ising --graph complete:8 --interaction 1.5", "insert-delete --graph bipartite:5x5", "insert-delete --graph bipartite:5x9",
		"transposition --intervals biconvex-trap:5", "broder --graph hexagons:2", "walk --graph cycle:30", "colouring --graph star:6 --colours 3",
	} {
		c := parse(t, spec)
		m, _ := lawOf(t, c)
		s := testkit.Must(sample.New(t.Context(), c, sample.Options{Method: sample.Chain, MaxStates: 1, Unproved: true}))
		if times := float64(s.Steps) * testkit.Must(spectrum.Extremes(t.Context(), m)).Gap().Float64(); times < 3 || times > 20 {
			t.Errorf("%s: the samples are %.1f relaxation times apart", spec, times)
		}
	}
}

// TestASmallSlowPartSetsTheSteps puts a complete bipartite graph beside a cycle. It is slow
// to change sides, and its vertices on the side in use flicker as fast as any.
func TestASmallSlowPartSetsTheSteps(t *testing.T) {
	const side, rest = 7, 100
	var edges []graphs.Edge
	for i := range int32(side * side) {
		edges = append(edges, graphs.Edge{U: i % side, V: side + i/side})
	}
	m, _ := lawOf(t, testkit.Must(hardcore.InsertDelete(graphs.New(2*side, slices.Clone(edges)), big.NewRat(1, 1))))
	gap := testkit.Must(spectrum.Extremes(t.Context(), m)).Gap().Float64() * 2 * side / (2*side + rest)
	for v := range int32(rest) {
		edges = append(edges, graphs.Edge{U: 2*side + v, V: 2*side + (v+1)%rest})
	}
	// A triangle leaves the graph with no sides for an observable to tell apart.
	c := testkit.Must(hardcore.InsertDelete(graphs.New(2*side+rest, append(edges, graphs.Edge{U: 2 * side, V: 2*side + 2})), big.NewRat(1, 1)))
	s := testkit.Must(sample.New(t.Context(), c, sample.Options{Method: sample.Chain, Unproved: true}))
	if times := float64(s.Steps) * gap; times < 3 {
		t.Errorf("the samples are %.1f relaxation times apart", times)
	}
}

func TestProvedBoundsAreAboveTheMixingTime(t *testing.T) {
	for _, spec := range []string{
		"insert-delete --graph petersen --fugacity 1/3", "insert-delete --graph empty:5 --hold 3/4", "dyer-greenhill --graph cycle:8 --fugacity 1/2",
		"claw-free --graph empty:4 --fugacity 1/2", "insert-delete-slide --graph cycle:7 --fugacity 1/2",
		"ising --graph cycle:6 --interaction 2", "ising --graph complete:5 --interaction 3/4", "colouring --graph path:4 --colours 5",
	} {
		c := parse(t, spec)
		m, _ := lawOf(t, c)
		s := testkit.Must(sample.New(t.Context(), c, sample.Options{Method: sample.Chain, MaxStates: 1}))
		truth := testkit.Must(mixing.Time(t.Context(), m, mixing.Options{Epsilon: big.NewRat(1, 1/sample.Epsilon)})).Time.Float64()
		if s.Basis != sample.Coupling || float64(s.Steps) < truth {
			t.Errorf("%s: %d steps by %s, and the mixing time is %v", spec, s.Steps, s.Basis, truth)
		}
	}
}

// TestRejectedMovesCount holds the value that a sampler which counts only accepted switches gets wrong, as 1/5.
func TestRejectedMovesCount(t *testing.T) {
	_, states := draw(t, parse(t, "switch --degrees 2^6"), sample.Options{Method: sample.Chain}, 5000)
	triangles := mapped(states, func(s chain.State) int { return s.At(6*s[0].Cell + s[1].Cell) }) // are vertex 0's neighbours joined?
	if right, wrong := pValue([]float64{6. / 7, 1. / 7}, triangles), pValue([]float64{.8, .2}, triangles); right < significance || wrong > significance {
		t.Errorf("p = %g for two triangles a seventh of the time, and %g for a fifth", right, wrong)
	}
}
