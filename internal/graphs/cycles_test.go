package graphs

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// inducedCycles lists the length of every induced cycle, by trying each set of vertices.
func inducedCycles(g *Graph) []int {
	var lengths []int
	for set := 1; set < 1<<g.N; set++ {
		var vertices []int32
		for v := range int32(g.N) {
			if set>>v&1 == 1 {
				vertices = append(vertices, v)
			}
		}
		h := Induced(g, vertices)
		isCycle := true
		for v := range h.N {
			isCycle = isCycle && h.Degree(v) == 2
		}
		if isCycle && Connected(h) {
			lengths = append(lengths, h.N)
		}
	}
	return lengths
}

func TestGirthAndChordalBipartiteMatchTheInducedCycles(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	longCycles := 0
	for trial := range 400 {
		const n = 9
		density := 0.15 + 0.5*rng.Float64()
		var edges []Edge
		for u := range int32(n) {
			for v := range u {
				if (trial%4 == 0 || (u+v)%2 == 1) && rng.Float64() < density {
					edges = append(edges, Edge{u, v})
				}
			}
		}
		g := New(n, edges)
		lengths := inducedCycles(g)
		girth := 0
		if len(lengths) > 0 {
			girth = slices.Min(lengths)
		}
		if slices.Contains(lengths, 6) && !slices.Contains(lengths, 3) {
			longCycles++
		}
		chordal := !slices.ContainsFunc(lengths, func(length int) bool { return length != 4 })
		if Girth(g) != girth || ChordalBipartite(g) != chordal {
			t.Errorf("%v: got %d and %v, want %d and %v", g.Edges, Girth(g), ChordalBipartite(g), girth, chordal)
		}
	}
	if longCycles < 10 {
		t.Errorf("only %d graphs had a long induced cycle", longCycles)
	}
}
