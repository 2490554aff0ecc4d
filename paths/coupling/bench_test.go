package coupling_test

import (
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/paths/coupling"
)

var benchmarks = []struct{ name, instance string }{
	{"tiny", "insert-delete --graph path:4"},
	{"no symmetry", "dyer-greenhill --graph gnp:12,1/4,2 --fugacity 2/3"},
	{"colouring", "colouring --graph cycle:5 --colours 4"},
}

func BenchmarkContraction(b *testing.B) {
	for _, c := range benchmarks {
		m := build(c.instance)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				testkit.Must(pose(m, "", "").Contraction(ctx, coupling.Enough))
			}
		})
	}
}

func BenchmarkPairChain(b *testing.B) {
	for _, c := range benchmarks {
		m := build(c.instance)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				pairs := testkit.Must(pose(m, "", "").PairChain(ctx))
				testkit.Must(pairs.Meeting(ctx))
				testkit.Must(pairs.CouplingTime(ctx, quarter))
				pairs.Changes().Bounds(quarter)
			}
		})
	}
}

func BenchmarkSimulate(b *testing.B) {
	c := parse("insert-delete --graph grid:30x30 --fugacity 1/2").Chain
	for b.Loop() {
		testkit.Must(coupling.Simulate(ctx, c, coupling.SimulateOptions{Seed: 1, Runs: coupling.MinRuns}))
	}
}
