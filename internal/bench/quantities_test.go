package bench

import (
	"flag"
	"testing"

	"github.com/oddwalk/oddwalk/internal/analysis"
	"github.com/oddwalk/oddwalk/internal/instance"
)

var timed = flag.String("instance", "jerrum-sinclair --graph gnp:10,0.4,3 --fugacity 7/5", "the chain and flags for BenchmarkQuantities")

// BenchmarkQuantities times each analysis through the library, from reading the instance on.
func BenchmarkQuantities(b *testing.B) {
	for _, name := range []string{"transitions", "gap", "conductance", "odd_walk_congestion", "mixing_time", "congestion", "contraction"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				in, err := instance.Parse(b.Context(), *timed, instance.Inputs{})
				if err != nil {
					b.Fatal(err)
				}
				opts := analysis.Options{}
				if name == "conductance" {
					opts.Budget = 300
				}
				if _, err := analysis.New(in, opts).Quantity(b.Context(), name, "", analysis.Quick); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
