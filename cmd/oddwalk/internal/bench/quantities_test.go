package bench

import (
	"flag"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

var timed = flag.String("instance", "jerrum-sinclair --graph gnp:10,0.4,3 --fugacity 7/5", "the chain and flags for BenchmarkQuantities")

// BenchmarkQuantities times each analysis through the library, from reading the instance on.
func BenchmarkQuantities(b *testing.B) {
	for _, name := range []string{"transitions", "gap", "conductance", "odd_walk_congestion", "mixing_time", "congestion", "contraction"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				in, err := catalog.Parse(b.Context(), *timed, catalog.Inputs{})
				if err != nil {
					b.Fatal(err)
				}
				opts := workbench.Options{}
				if name == "conductance" {
					opts.Budget = 300 * time.Millisecond
				}
				if _, err := workbench.For(in, opts).Compute(b.Context(), name, "", workbench.Quick); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
