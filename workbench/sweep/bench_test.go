package sweep

import (
	"io"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/workbench/parts"
)

func benchmark(b *testing.B, chain string, flags map[string][]string, opts Options) {
	for b.Loop() {
		if _, err := newSweep(b, chain, flags, opts).Run(b.Context(), parts.Stream(io.Discard, parts.Head{}), parts.Shard{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEigenvalues(b *testing.B) {
	benchmark(b, "jerrum-sinclair", map[string][]string{"graphs": {"connected:8"}}, Options{Columns: "second_largest,smallest"})
}

func BenchmarkFilter(b *testing.B) {
	benchmark(b, "claw-free", map[string][]string{"graphs": {"connected:9"}}, Options{Where: "claw_free"})
}

func BenchmarkCheck(b *testing.B) {
	flags := map[string][]string{"graphs": {"connected:3..7"}, "fugacity": {"1/2,1,2"}}
	benchmark(b, "jerrum-sinclair", flags, Options{Check: "gap >= 1/(n*m)", Budget: time.Second})
}
