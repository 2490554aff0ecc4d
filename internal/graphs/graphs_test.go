package graphs_test

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/graph/topo"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

func edge(u, v int) graphs.Edge { return graphs.Edge{U: int32(u), V: int32(v)} }

func randomGraph(random *rand.Rand, n int, p float64) *graphs.Graph {
	var edges []graphs.Edge
	for u := range n {
		for v := range u {
			if random.Float64() < p {
				edges = append(edges, edge(u, v))
			}
		}
	}
	return graphs.New(n, edges)
}

// eachRandom tries graphs of every density, on 0 to most vertices.
func eachRandom(count, most int, try func(g *graphs.Graph, random *rand.Rand)) {
	random := rand.New(rand.NewPCG(1, 2))
	for range count {
		try(randomGraph(random, random.IntN(most+1), random.Float64()), random)
	}
}

// shuffled returns g renumbered, and each vertex's new number.
func shuffled(g *graphs.Graph, random *rand.Rand) (*graphs.Graph, []int) {
	image := random.Perm(g.N)
	var edges []graphs.Edge
	for _, e := range g.Edges {
		edges = append(edges, edge(image[e.U], image[e.V]))
	}
	return graphs.New(g.N, edges), image
}

func union(parts ...*graphs.Graph) *graphs.Graph {
	var edges []graphs.Edge
	n := 0
	for _, g := range parts {
		for _, e := range g.Edges {
			edges = append(edges, edge(n+int(e.U), n+int(e.V)))
		}
		n += g.N
	}
	return graphs.New(n, edges)
}

func adjacent(g *graphs.Graph, u, v int) bool { return g.EdgeNumber(u, v) >= 0 }

func TestNewDropsLoopsAndRepeats(t *testing.T) {
	g := graphs.New(4, []graphs.Edge{edge(3, 1), edge(2, 2), edge(1, 3), edge(0, 3), edge(1, 0)})
	if want := []graphs.Edge{edge(0, 1), edge(0, 3), edge(1, 3)}; !slices.Equal(g.Edges, want) {
		t.Errorf("edges %v, want %v", g.Edges, want)
	}
}

func TestComponentsAndSides(t *testing.T) {
	eachRandom(500, 7, func(g *graphs.Graph, _ *rand.Rand) {
		component, count := graphs.Components(g)
		want := topo.ConnectedComponents(g)
		if count != len(want) || graphs.Connected(g) != (count <= 1) {
			t.Fatalf("%v: %d components, want %d", g.Edges, count, len(want))
		}
		for _, nodes := range want {
			for _, v := range nodes {
				if component[v.ID()] != component[nodes[0].ID()] {
					t.Fatalf("%v: components %v", g.Edges, component)
				}
			}
		}
		bipartite := false
		for set := range 1 << g.N {
			onOneSide := func(e graphs.Edge) bool { return set>>e.U&1 == set>>e.V&1 }
			bipartite = bipartite || !slices.ContainsFunc(g.Edges, onOneSide)
		}
		side, ok := graphs.Bipartition(g)
		failsToCross := func(e graphs.Edge) bool { return side[e.U]+side[e.V] != 1 }
		if ok != bipartite || ok && slices.ContainsFunc(g.Edges, failsToCross) {
			t.Fatalf("%v: sides %v, %t", g.Edges, side, ok)
		}
	})
}

func TestDistancesAndBalls(t *testing.T) {
	g := union(chaintest.Graph(t, "grid:4x5"), chaintest.Graph(t, "empty:1"))
	search := graphs.NewSearch(g)
	for v := range 20 {
		distances := graphs.Distances(g, v)
		radius := v % 4
		ball := search.Ball(v, radius)
		for u := range 20 {
			want := max(u/5-v/5, v/5-u/5) + max(u%5-v%5, v%5-u%5)
			if int(distances[u]) != want || slices.Contains(ball, int32(u)) != (want <= radius) ||
				(search.Distance(u) == want) != (want <= radius) {
				t.Fatalf("%d to %d: distance %d, want %d; ball %v", v, u, distances[u], want, ball)
			}
		}
		if distances[20] != -1 {
			t.Fatal("an isolated vertex was reached")
		}
	}
}

func TestLine(t *testing.T) {
	eachRandom(200, 7, func(g *graphs.Graph, _ *rand.Rand) {
		line := graphs.Line(g)
		for i, e := range g.Edges {
			for j, f := range g.Edges[:i] {
				if adjacent(line, i, j) != (e.U == f.U || e.U == f.V || e.V == f.U || e.V == f.V) {
					t.Fatalf("%v: edges %v and %v", g.Edges, e, f)
				}
			}
		}
	})
}

func TestInducedKeepsLabelsAndWeights(t *testing.T) {
	g := chaintest.Graph(t, "path:4")
	g.Weights = []*big.Rat{big.NewRat(1, 1), big.NewRat(2, 1), big.NewRat(3, 1)}
	sub := graphs.Induced(g, []int32{3, 0, 2})
	if !slices.Equal(sub.Edges, []graphs.Edge{edge(0, 2)}) || sub.Labels.At(0) != "3" ||
		sub.Weights[0] != g.Weights[2] {
		t.Errorf("got %+v", sub)
	}
}

func isClaw(g *graphs.Graph, v, a, b, c int) bool {
	return a < b && b < c && adjacent(g, v, a) && adjacent(g, v, b) && adjacent(g, v, c) &&
		!adjacent(g, a, b) && !adjacent(g, a, c) && !adjacent(g, b, c)
}

func TestClawAndFourCycleAgainstBruteForce(t *testing.T) {
	padding := chaintest.Graph(t, "empty:60") // makes the graph sparse, which takes another route
	eachRandom(1500, 9, func(g *graphs.Graph, _ *rand.Rand) {
		var claw, square bool
		for i := range g.N * g.N * g.N * g.N {
			v := i % g.N
			a := i / g.N % g.N
			b := i / g.N / g.N % g.N
			c := i / g.N / g.N / g.N
			claw = claw || isClaw(g, v, a, b, c)
			square = square || v < b && a < c &&
				adjacent(g, v, a) && adjacent(g, a, b) && adjacent(g, b, c) && adjacent(g, c, v)
		}
		for _, h := range []*graphs.Graph{g, union(padding, g)} {
			if w, found := graphs.Claw(h); found != claw || found && !isClaw(h, w[0], w[1], w[2], w[3]) {
				t.Fatalf("%v: claw %v, %t", h.Edges, w, found)
			}
		}
		if graphs.HasFourCycle(g) != square {
			t.Fatalf("%v: four-cycle should be %t", g.Edges, square)
		}
	})
}

func TestClawInLargeGraphs(t *testing.T) {
	for spec, want := range map[string]bool{
		"star:100000": true, "complete:300": false, "regular:200,198,1": false, "line:complete:36": false,
		"line:regular:100,36,1": false, "kagome:30x30": false, "triangular:30x30": true,
	} {
		if _, found := graphs.Claw(chaintest.Graph(t, spec)); found != want {
			t.Errorf("%s: found a claw: %t", spec, found)
		}
	}
	// One independent triple, across words of the table, which greed misses.
	edges := slices.DeleteFunc(slices.Clone(chaintest.Graph(t, "complete:200").Edges), func(e graphs.Edge) bool {
		return e.U == 0 && e.V <= 3 || e == edge(10, 90) || e == edge(10, 190) || e == edge(90, 190)
	})
	if w, found := graphs.Claw(graphs.New(200, edges)); !found || [3]int(w[1:]) != [3]int{10, 90, 190} {
		t.Errorf("claw %v, %t", w, found)
	}
}

func matchingSize(t testing.TB, g *graphs.Graph, random *rand.Rand) int {
	t.Helper()
	mates, err := graphs.MaximumMatching(t.Context(), g, random)
	if err != nil {
		t.Fatal(err)
	}
	covered := 0
	for v, u := range mates {
		if u >= 0 {
			covered++
			if int(mates[u]) != v || !adjacent(g, v, int(u)) {
				t.Fatalf("%d has the mate %d, which has the mate %d", v, u, mates[u])
			}
		}
	}
	return covered / 2
}

// tutteRank returns the rank of g's Tutte matrix at a random point modulo a prime,
// which is twice the size of a maximum matching but for a chance of about n/prime.
func tutteRank(g *graphs.Graph, random *rand.Rand) int {
	const prime = 1<<31 - 1
	rows := make([][]int64, g.N)
	for v := range rows {
		rows[v] = make([]int64, g.N)
	}
	for _, e := range g.Edges {
		x := 1 + random.Int64N(prime-1)
		rows[e.U][e.V], rows[e.V][e.U] = x, -x
	}
	for col := range g.N {
		i := slices.IndexFunc(rows, func(row []int64) bool { return row[col] != 0 })
		if i < 0 {
			continue
		}
		pivot := rows[i]
		rows = slices.Delete(rows, i, i+1)
		for _, row := range rows {
			if factor := row[col]; factor != 0 {
				for j := col; j < g.N; j++ {
					row[j] = (row[j]*pivot[col] - pivot[j]*factor) % prime
				}
			}
		}
	}
	return g.N - len(rows)
}

func TestMaximumMatchingAgainstTutteMatrix(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		// Odd cycles with a few edges between them defeat greed and nest blossoms.
		var parts []*graphs.Graph
		for range 1 + random.IntN(16) {
			parts = append(parts, graphs.From(fixtures.Cycle(1+2*random.IntN(4))))
		}
		cycles := union(parts...)
		links := randomGraph(random, cycles.N, 2*random.Float64()/float64(cycles.N))
		g, _ := shuffled(graphs.New(cycles.N, slices.Concat(cycles.Edges, links.Edges)), random)
		want := tutteRank(g, random) / 2
		if plain, varied := matchingSize(t, g, nil), matchingSize(t, g, random); plain != want || varied != want {
			t.Fatalf("%v: sizes %d and %d, want %d", g.Edges, plain, varied, want)
		}
	}
}

func TestMaximumMatchingOfLargeGraphs(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, spec := range []string{
		"torus:100x100", "torus:99x99", "kagome:60x60", "hexagons:2000", "regular:20000,3,1", "cycle:50001",
	} {
		if g := chaintest.Graph(t, spec); matchingSize(t, g, random) != g.N/2 {
			t.Errorf("%s: the matching is not maximum", spec)
		}
	}
}

func TestMaximumMatchingVaries(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	seen := map[[6]int32]bool{}
	for range 300 {
		mates, _ := graphs.MaximumMatching(t.Context(), chaintest.Graph(t, "complete:6"), random)
		seen[[6]int32(mates)] = true
	}
	if len(seen) != 15 {
		t.Errorf("saw %d of the 15 perfect matchings", len(seen))
	}
}

func TestEndedContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g := chaintest.Graph(t, "petersen")
	if _, err := graphs.MaximumMatching(ctx, g, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("MaximumMatching: %v", err)
	}
	if _, err := new(graphs.Labeller).Canonical(ctx, g, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("Canonical: %v", err)
	}
	if found := graphs.Automorphisms(ctx, g, nil); found != nil {
		t.Errorf("Automorphisms: %v", found)
	}
}
