package catalog_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

func startedRun(t testing.TB, spec string) *chain.Run {
	t.Helper()
	in, err := catalog.Parse(t.Context(), spec, catalog.Inputs{})
	if err != nil {
		t.Fatal(err)
	}
	starter, _ := chain.As[chain.Starter](in.Chain)
	rng := rand.New(rand.NewPCG(1, 2))
	start, err := starter.Start(t.Context(), 3, rng)
	if err != nil {
		t.Fatal(err)
	}
	return chain.NewRun(in.Chain, start, rng)
}

var siteChains = []string{
	"transposition --intervals convex-trap:9", "adjacent-transposition --graph grid:8x8", "jsv --graph grid:6x6",
	"colouring --graph torus:9x9 --colours 70", "ising --graph torus:9x9 --interaction 2",
	"matching-block --graph torus:9x9 --block 2", "matching-block --graph torus:9x9 --block 7",
	"independent-block --graph torus:20x20 --radius 4",
}

func TestSiteChainsStepWithoutAllocating(t *testing.T) {
	for _, spec := range siteChains {
		run := startedRun(t, spec)
		run.Advance(2000)
		if allocations := testing.AllocsPerRun(20, func() { run.Advance(20) }); allocations > 0 {
			t.Errorf("%s: %v allocations in 20 steps", spec, allocations)
		}
	}
}

func BenchmarkSiteChainSteps(b *testing.B) {
	const large = " --graph torus:1000x1000"
	for _, spec := range slices.Concat(siteChains, []string{
		"transposition --intervals biconvex-trap:500000", "colouring --colours 6" + large,
		"ising --interaction 2" + large,
		"matching-block --block 2" + large, "matching-block --block 8" + large, "independent-block --radius 4" + large,
	}) {
		b.Run(spec, func(b *testing.B) {
			run := startedRun(b, spec)
			b.ResetTimer()
			run.Advance(b.N)
		})
	}
}

func BenchmarkSiteChainMatrices(b *testing.B) {
	free := " --intervals " + strings.Repeat("1-9,", 9)
	for _, spec := range []string{
		"transposition" + free, "adjacent-transposition" + free, "jsv --graph bipartite:8x8",
		"colouring --graph cycle:11 --colours 4", "ising --graph grid:3x6 --interaction 5/2",
		"matching-block --graph torus:3x6 --block 2", "independent-block --graph cycle:24 --radius 2",
	} {
		b.Run(spec, func(b *testing.B) {
			in, _ := catalog.Parse(b.Context(), spec, catalog.Inputs{})
			transitions := 0
			for b.Loop() {
				m, err := enumerate.Build(b.Context(), in.Chain, enumerate.Options{})
				if err != nil {
					b.Fatal(err)
				}
				transitions += len(m.Targets)
			}
			b.ReportMetric(float64(transitions)/b.Elapsed().Seconds(), "transitions/s")
		})
	}
}
