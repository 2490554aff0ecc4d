package graphs_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// groupOrder returns the order of the group that the generators make, by Knuth's
// form of the Schreier–Sims method.
func groupOrder(n int, generators [][]int32) *big.Int {
	after := func(p, q []int32) []int32 {
		r := make([]int32, n)
		for v := range r {
			r[v] = p[q[v]]
		}
		return r
	}
	// undo[k][j] fixes all below k and takes j to k; reps holds the inverses.
	undo := make([][][]int32, n)
	reps := make([][][]int32, n)
	strong := make([][][]int32, n)
	var add, extend func(k int, p []int32)
	add = func(k int, p []int32) {
		rest, level := p, k
		for ; level < n && (int(rest[level]) == level || undo[level][rest[level]] != nil); level++ {
			if int(rest[level]) != level {
				rest = after(undo[level][rest[level]], rest)
			}
		}
		if level == n {
			return
		}
		strong[k] = append(strong[k], p)
		for _, rep := range reps[k] {
			extend(k, after(p, rep))
		}
	}
	extend = func(k int, p []int32) {
		if back := undo[k][p[k]]; back != nil {
			add(k+1, after(back, p))
			return
		}
		inverse := make([]int32, n)
		for v, image := range p {
			inverse[image] = int32(v)
		}
		undo[k][p[k]], reps[k] = inverse, append(reps[k], p)
		for _, s := range strong[k] {
			extend(k, after(s, p))
		}
	}
	same := make([]int32, n)
	for k := range n {
		same[k] = int32(k)
		undo[k], reps[k] = make([][]int32, n), [][]int32{same}
		undo[k][k] = same
	}
	for _, p := range generators {
		add(0, p)
	}
	order := big.NewInt(1)
	for _, level := range reps {
		order.Mul(order, big.NewInt(int64(len(level))))
	}
	return order
}

// countExtensions counts the automorphisms that begin with image, by brute force.
func countExtensions(g *graphs.Graph, colours, image []int) (count int64) {
	v := len(image)
	if v == g.N {
		return 1
	}
	for w := range g.N {
		fits := colours[v] == colours[w]
		for u, x := range image {
			fits = fits && x != w && adjacent(g, u, v) == adjacent(g, x, w)
		}
		if fits {
			count += countExtensions(g, colours, append(image, w))
		}
	}
	return count
}

func checkGenerators(t *testing.T, g *graphs.Graph, colours []int, generators [][]int32) {
	t.Helper()
	for _, image := range generators {
		if slices.IsSorted(image) || len(slices.Compact(slices.Sorted(slices.Values(image)))) != g.N {
			t.Fatalf("%v is the identity or no permutation", image)
		}
		for v := range colours {
			if colours[v] != colours[image[v]] {
				t.Fatalf("%v changes a colour", image)
			}
		}
		for _, e := range g.Edges {
			if !adjacent(g, int(image[e.U]), int(image[e.V])) {
				t.Fatalf("%v loses the edge %v", image, e)
			}
		}
	}
}

// checkLabelling checks the order of the group from both entry points, and that
// renumbering the graph leaves its canonical form alone. It returns that form.
func checkLabelling(t *testing.T, g *graphs.Graph, colours []int, want *big.Int, random *rand.Rand) (form string) {
	t.Helper()
	for range 2 {
		labelling, err := new(graphs.Labeller).Canonical(t.Context(), g, colours)
		if err != nil {
			t.Fatal(err)
		}
		for _, generators := range [][][]int32{labelling.Generators, graphs.Automorphisms(t.Context(), g, colours)} {
			checkGenerators(t, g, colours, generators)
			if got := groupOrder(g.N, generators); got.Cmp(want) != 0 {
				t.Fatalf("%v coloured %v: the group has order %v, want %v", g.Edges, colours, got, want)
			}
		}
		again := fmt.Sprint(g.N, graphs.Induced(g, labelling.Order).Edges)
		if form != "" && again != form {
			t.Fatalf("%v has two canonical forms", g.Edges)
		}
		form = again
		var image []int
		g, image = shuffled(g, random)
		for v, colour := range slices.Clone(colours) {
			colours[image[v]] = colour
		}
	}
	return form
}

func TestGroupsAgainstBruteForce(t *testing.T) {
	eachRandom(1500, 8, func(g *graphs.Graph, random *rand.Rand) {
		colours := make([]int, g.N)
		palette := 1 + random.IntN(2)
		for v := range colours {
			colours[v] = -random.IntN(palette)
		}
		checkLabelling(t, g, colours, big.NewInt(countExtensions(g, colours, nil)), random)
	})
}

// Refinement learns nothing at the root of a regular graph.
func TestRegularGraphsAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for seed := range 200 {
		g := chaintest.Graph(t, fmt.Sprintf("regular:%d,%d,%d", 8+seed%3*2, 2+seed%4, seed))
		checkLabelling(t, g, nil, big.NewInt(countExtensions(g, make([]int, g.N), nil)), random)
	}
}

// plane returns the incidence graph of the projective plane with a difference set.
func plane(differences ...int) *graphs.Graph {
	n := len(differences)*(len(differences)-1) + 1
	var edges []graphs.Edge
	for line := range n {
		for _, d := range differences {
			edges = append(edges, edge(n+line, (line+d)%n))
		}
	}
	return graphs.New(2*n, edges)
}

func TestKnownGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	// Shrikhande's graph and the rook's graph are strongly regular with equal parameters.
	shrikhande := chaintest.Graph(t, "triangular:4x4")
	rook := chaintest.Graph(t, "line:bipartite:4x4")
	c3 := chaintest.Graph(t, "cycle:3")
	c4 := chaintest.Graph(t, "cycle:4")
	c5 := chaintest.Graph(t, "cycle:5")
	forms := map[string]bool{}
	for g, order := range map[*graphs.Graph]int64{
		chaintest.Graph(t, "petersen"): 120, chaintest.Graph(t, "line:petersen"): 120,
		chaintest.Graph(t, "cycle:17"):    34,
		chaintest.Graph(t, "hypercube:6"): 64 * 720, chaintest.Graph(t, "torus:4x4"): 384,
		chaintest.Graph(t, "torus:5x5"): 200,
		chaintest.Graph(t, "grid:4x6"):  4, chaintest.Graph(t, "bipartite:7x7"): 2 * 5040 * 5040,
		chaintest.Graph(t, "complete:12"):     479001600,
		chaintest.Graph(t, "line:complete:8"): 40320, chaintest.Graph(t, "hexagons:2"): 64, plane(0, 1, 3, 9): 2 * 5616,
		plane(0, 1, 3, 8, 12, 18): 2 * 372000, plane(0, 1, 3, 13, 32, 36, 43, 52): 2 * 5630688,
		shrikhande: 192, rook: 1152,
		union(shrikhande, rook, shrikhande, rook): 4 * 192 * 192 * 1152 * 1152,
		union(c3, c4, c5, c3, c4, c5, c3):         6 * 6 * 6 * 6 * 2 * 8 * 8 * 2 * 10 * 10,
	} {
		form := checkLabelling(t, g, nil, big.NewInt(order), random)
		if forms[form] {
			t.Errorf("two different graphs have the form %s", form)
		}
		forms[form] = true
	}
}

func TestFewGeneratorsReachEveryVertex(t *testing.T) {
	for spec, most := range map[string]int{
		"complete:50": 2, "empty:20000": 2, "bipartite:7x7": 3, "regular:1000,1,1": 3,
		"hypercube:10": 10, "torus:30x30": 5,
	} {
		g := chaintest.Graph(t, spec)
		generators := graphs.Automorphisms(t.Context(), g, nil)
		checkGenerators(t, g, nil, generators)
		var moves []graphs.Edge
		for _, image := range generators {
			for v, w := range image {
				moves = append(moves, edge(v, int(w)))
			}
		}
		if transitive := graphs.Connected(graphs.New(g.N, moves)); !transitive || len(generators) > most {
			t.Errorf("%s: %d generators; transitive: %t", spec, len(generators), transitive)
		}
	}
}

func TestBudgetEndsWithSoundGenerators(t *testing.T) {
	const copies = 20000
	g := union(slices.Repeat([]*graphs.Graph{chaintest.Graph(t, "cycle:5")}, copies)...)
	generators := graphs.Automorphisms(t.Context(), g, nil)
	if len(generators) == 0 || len(generators) > 200 {
		t.Fatalf("%d generators", len(generators))
	}
	checkGenerators(t, g, nil, generators[len(generators)-1:])
}
