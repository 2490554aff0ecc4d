package script_test

import (
	"math/big"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/script"
	"github.com/oddwalk/oddwalk/docs/examples"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

// BenchmarkEnumerate loads and enumerates some examples on one thread.
func BenchmarkEnumerate(b *testing.B) {
	size := func(n int64) script.Inputs { return script.Inputs{Params: map[string]*big.Rat{"n": big.NewRat(n, 1)}} }
	for _, c := range []struct {
		name string
		in   script.Inputs
	}{
		{"top-to-random", size(8)},
		{"random-transpositions", size(7)},
		{"curie-weiss", size(12)},
		{"insert-delete", script.Inputs{Graph: fixtures.Grid(4, 5)}},
	} {
		b.Run(c.name, func(b *testing.B) {
			ctx := chain.WithThreads(b.Context(), 1)
			example, _ := examples.Lookup(c.name)
			transitions := 0
			for b.Loop() {
				s, err := script.New(ctx, c.name, []byte(example.Source), c.in)
				if err != nil {
					b.Fatal(err)
				}
				m, err := enumerate.Build(ctx, s.Chain, enumerate.Options{})
				if err != nil {
					b.Fatal(err)
				}
				transitions += len(m.Targets)
			}
			b.ReportMetric(float64(transitions)/b.Elapsed().Seconds(), "transitions/s")
		})
	}
}
