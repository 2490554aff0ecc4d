package conductance

import (
	"testing"

	"github.com/oddwalk/oddwalk/enumerate"
)

func BenchmarkMinimise(b *testing.B) {
	run := func(name string, m *enumerate.Matrix) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if result, err := Minimise(b.Context(), m, Options{}); err != nil || result.Ended != nil {
					b.Fatal(result.Ended, err)
				}
			}
		})
	}
	for _, spec := range []string{"path:4", "complete:4", "grid:2x3", "path:8", "path:9", "grid:2x4", "path:10"} {
		for _, fugacity := range []string{"1", "2.5", "1e7"} {
			run("matchings/"+spec+"/fugacity="+fugacity, matchings(b, spec, fugacity))
		}
	}
	for _, spec := range []string{"grid:3x3", "path:11", "path:13"} {
		run("matchings/"+spec+"/fugacity=1", matchings(b, spec, "1"))
	}
	for _, spec := range []string{"petersen", "gnp:24,1/2,1", "regular:80,3,1", "grid:20x30"} {
		run("walk/"+spec, walk(b, spec))
	}
}
