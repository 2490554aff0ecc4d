package sweep

import (
	"io"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/workbench/parts"
)

func benchmark(b *testing.B, instances string, opts Options) {
	for b.Loop() {
		w := parts.Stream(io.Discard, parts.Head{})
		if _, err := parse(b, instances, opts).Write(b.Context(), w, Output{}); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkEigenvalues(b *testing.B) {
	benchmark(b, "jerrum-sinclair --graphs connected:8", Options{Columns: "second_largest,smallest"})
}

func BenchmarkFilter(b *testing.B) {
	benchmark(b, "claw-free --graphs connected:9", Options{Where: "claw_free"})
}

func BenchmarkCheck(b *testing.B) {
	opts := Options{Check: "gap >= 1/(n*m)", Budget: time.Second}
	benchmark(b, "jerrum-sinclair --graphs connected:3..7 --fugacity 1/2,1,2", opts)
}
