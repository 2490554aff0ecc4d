package planar

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// isPlane reports whether m turns round each vertex of g, and has the faces that Euler's formula asks for.
func isPlane(g *graphs.Graph, m *Embedding) bool {
	tail := func(dart int32) int32 { return [2]int32{g.Edges[dart/2].U, g.Edges[dart/2].V}[dart%2] }
	seen := make([]bool, len(m.next))
	faces := 0
	for first := range int32(len(m.next)) {
		length := 1
		for dart := m.next[first]; dart != first; dart = m.next[dart] {
			length++
			if tail(dart) != tail(first) || length > g.N {
				return false
			}
		}
		if length != g.Degree(int(tail(first))) {
			return false
		}
		if !seen[first] {
			faces++
			for dart := range m.face(first) {
				seen[dart] = true
			}
		}
	}
	for v := range g.N {
		if g.Degree(v) == 0 {
			faces++
		}
	}
	_, components := graphs.Components(g)
	return g.N-len(g.Edges)+faces == 2*components
}

// hasPlaneRotation tries every order of the darts at the vertices from v on.
func hasPlaneRotation(g *graphs.Graph, m *Embedding, v int) bool {
	if v == g.N {
		return isPlane(g, m)
	}
	var darts []int32
	for _, e := range g.Incident(v) {
		if int(g.Edges[e].U) == v {
			darts = append(darts, 2*e)
		} else {
			darts = append(darts, 2*e+1)
		}
	}
	var permute func(settled int) bool
	permute = func(settled int) bool {
		if settled >= len(darts) {
			for i, dart := range darts {
				m.next[dart] = darts[(i+1)%len(darts)]
			}
			return hasPlaneRotation(g, m, v+1)
		}
		for i := settled; i < len(darts); i++ {
			darts[settled], darts[i] = darts[i], darts[settled]
			if permute(settled + 1) {
				return true
			}
			darts[settled], darts[i] = darts[i], darts[settled]
		}
		return false
	}
	return permute(1)
}

func TestAgreesWithTryingEveryRotation(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	verdicts := map[bool]int{}
	for range 300 {
		// Three edges at most vertices keep the rotations few.
		n := 6 + 2*rng.IntN(3)
		ends := rng.Perm(3*n + 2)
		var edges []graphs.Edge
		for pair := range slices.Chunk(ends, 2) {
			edges = append(edges, graphs.Edge{U: int32(pair[0] % n), V: int32(pair[1] % n)})
		}
		g := graphs.New(n, edges)
		m, got := Embed(g)
		want := hasPlaneRotation(g, &Embedding{make([]int32, 2*len(g.Edges))}, 0)
		if got != want || got && !isPlane(g, m) {
			t.Fatalf("%v: planar is %v, want %v with a plane embedding", g.Edges, got, want)
		}
		verdicts[got]++
	}
	if verdicts[true] < 20 || verdicts[false] < 20 {
		t.Errorf("the verdicts %v are too one-sided to show much", verdicts)
	}
}

// triangulatedGrid returns some of the edges of a grid with a diagonal in each square, renumbered at random.
func triangulatedGrid(side int, share float64, rng *rand.Rand) *graphs.Graph {
	name := rng.Perm(side * side)
	var edges []graphs.Edge
	add := func(u, v int) {
		if rng.Float64() < share {
			edges = append(edges, graphs.Edge{U: int32(name[u]), V: int32(name[v])})
		}
	}
	for v := range side * (side - 1) {
		add(v, v+side)
		if v%side > 0 {
			turn := rng.IntN(2)
			add(v-1, v)
			add(v-turn, v+side-1+turn)
		}
	}
	return graphs.New(side*side, edges)
}

func TestEmbedsLargerGraphsInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 500 {
		g := triangulatedGrid(2+rng.IntN(12), 0.4+0.7*rng.Float64(), rng)
		if m, ok := Embed(g); !ok || !isPlane(g, m) {
			t.Fatalf("%v has no plane embedding", g.Edges)
		}
	}
}

func BenchmarkEmbed(b *testing.B) {
	g := triangulatedGrid(300, 1, rand.New(rand.NewPCG(5, 6)))
	for b.Loop() {
		m, _ := Embed(g)
		m.Kasteleyn()
	}
}
