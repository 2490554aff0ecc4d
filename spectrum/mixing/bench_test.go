package mixing

import (
	"testing"

	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

func BenchmarkCurve(b *testing.B) {
	m := local(hardcore.JerrumSinclair, "grid:3x5", "1")
	for b.Loop() {
		testkit.Must(Curve(b.Context(), m, rat("36"), Options{}))
	}
}

func BenchmarkDistances(b *testing.B) {
	m := local(hardcore.JerrumSinclair, "grid:3x5", "1")
	for _, d := range allDistances {
		b.Run(d.String(), func(b *testing.B) {
			for b.Loop() {
				testkit.Must(Time(b.Context(), m, Options{Distance: d}))
			}
		})
	}
}

func BenchmarkTime(b *testing.B) {
	for _, c := range []struct {
		name   string
		matrix func() *enumerate.Matrix
		opts   Options
	}{
		{"tiny", func() *enumerate.Matrix { return local(hardcore.JerrumSinclair, "grid:2x3", "1") }, Options{}},
		{"tie", func() *enumerate.Matrix { return matrix("* 1/4; 1/4 *") }, Options{}},
		{"tiny slow", func() *enumerate.Matrix { return local(hardcore.InsertDelete, "bipartite:3x3", "10") },
			Options{}},
		{"asymmetric", func() *enumerate.Matrix { return local(hardcore.JerrumSinclair, "gnp:13,0.36,1", "1") },
			Options{}},
		{"symmetric", func() *enumerate.Matrix { return local(hardcore.JerrumSinclair, "grid:4x4", "1") }, Options{}},
		{"continuous", func() *enumerate.Matrix { return local(hardcore.JerrumSinclair, "grid:3x5", "1") },
			Options{Continuous: true}},
		{"Chebyshev", func() *enumerate.Matrix { return local(hardcore.InsertDelete, "grid:4x5", "10") }, Options{}},
		{"squaring", func() *enumerate.Matrix { return local(hardcore.InsertDelete, "grid:4x4", "300") }, Options{}},
		{"fixed point", func() *enumerate.Matrix { return local(hardcore.InsertDelete, "bipartite:4x4", "1e7") },
			Options{}},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := c.matrix()
			for b.Loop() {
				if got := testkit.Must(Time(b.Context(), m, c.opts)); got.Ended != nil ||
					got.Time.Status() > quantity.Certified {
					b.Fatal(got)
				}
			}
			b.ReportMetric(float64(m.Len()), "states")
		})
	}
}
