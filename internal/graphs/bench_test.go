package graphs_test

import (
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

func benchOn(b *testing.B, run func(g *graphs.Graph), specs ...string) {
	for _, spec := range specs {
		b.Run(spec, func(b *testing.B) {
			g := chaintest.Graph(b, spec)
			for b.Loop() {
				run(g)
			}
		})
	}
}

func BenchmarkAutomorphisms(b *testing.B) {
	benchOn(b, func(g *graphs.Graph) { graphs.Automorphisms(b.Context(), g, nil) },
		"gnp:8,0.5,1", "cycle:8", "complete:50", "bipartite:7x7", "hypercube:10", "empty:1000", "torus:30x30",
		"line:complete:30", "regular:2000,3,1", "torus:500x500", "gnp:200000,0.00001,1")
}

func BenchmarkMaximumMatching(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	benchOn(b, func(g *graphs.Graph) { matchingSize(b, g, random) },
		"torus:1000x1000", "grid:1000x1000", "kagome:578x578",
		"regular:1000000,3,1", "gnp:1000000,0.000003,1", "hexagons:80000")
}

func BenchmarkClaw(b *testing.B) {
	benchOn(b, func(g *graphs.Graph) { graphs.Claw(g) },
		"complete:2000", "star:1000000", "kagome:578x578",
		"line:complete:100", "regular:1000,998,1")
}
