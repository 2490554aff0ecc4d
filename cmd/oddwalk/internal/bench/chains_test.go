package bench

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// For each chain: an instance of at least 100,000 states, which is also the small
// one to step, and one of about a million vertices.
var sizes = map[string]struct{ listed, large string }{
	"jerrum-sinclair":        {"--graph grid:4x5 --fugacity 2/3", "--graph torus:1000x1000"},
	"insert-delete-slide":    {"--graph grid:4x5 --fugacity 2", "--graph torus:1000x1000"},
	"broder":                 {"--graph bipartite:8x8", "--graph torus:1000x1000"},
	"jsv":                    {"--graph bipartite:8x8", "--graph grid:10x10"},
	"matching-block":         {"--graph torus:3x6 --block 2", "--graph torus:1000x1000 --block 2"},
	"insert-delete":          {"--graph grid:5x6 --fugacity 3", "--graph torus:1000x1000"},
	"dyer-greenhill":         {"--graph grid:5x6 --fugacity 3", "--graph torus:1000x1000"},
	"claw-free":              {"--graph cycle:26 --fugacity 1/2", "--graph kagome:600x600"},
	"independent-block":      {"--graph cycle:24 --radius 2", "--graph torus:1000x1000 --radius 2"},
	"colouring":              {"--graph cycle:11 --colours 4", "--graph torus:1000x1000 --colours 9"},
	"ising":                  {"--graph grid:3x6 --interaction 5/2", "--graph torus:1000x1000 --interaction 3/2"},
	"transposition":          {"--intervals " + strings.Repeat("1-9,", 8) + "1-9", "--intervals biconvex-trap:500000"},
	"adjacent-transposition": {"--intervals " + strings.Repeat("1-9,", 8) + "1-9", "--intervals biconvex-trap:500000"},
	"switch":                 {"--degrees 2^10", "--degrees 4^1000000"},
	"directed-switch":        {"--out-degrees 1^9 --in-degrees 1^9", "--out-degrees 4^1000000 --in-degrees 4^1000000"},
	"bipartite-switch":       {"--rows 3^6 --cols 3^6", "--rows 4^1000000 --cols 4^1000000"},
	"edge-switch":            {"--rows 3^6 --cols 3^6", "--rows 4^1000000 --cols 4^1000000"},
	"curveball":              {"--rows 3^6 --cols 3^6", "--rows 4^1000000 --cols 4^1000000"},
	"contingency":            {"--rows 8^4 --cols 8^4", "--rows 4^1000000 --cols 4^1000000"},
	"knapsack":               {"--weights 1^10,2^10 --capacity 15", "--weights 1^500000,3^500000 --capacity 500000"},
	"walk":                   {"--graph hypercube:17", "--graph torus:1000x1000"},
	"matrix":                 {"--matrix BAND", "--matrix BAND"},
	"script":                 {"--script ../../../../docs/examples/ehrenfest.star --param n=1000", "--script ../../../../docs/examples/top-to-random.star --param n=9"},
}

// sizesOf returns the flags of a chain's two instances. One that is not named above is timed on its example.
func sizesOf(kind catalog.Kind) (listed, large string) {
	own := sizes[kind.Name]
	return cmp.Or(own.listed, kind.Example), cmp.Or(own.large, kind.Example)
}

func TestTheTimedChainsExist(t *testing.T) {
	for name := range sizes {
		if _, err := catalog.Lookup(name); err != nil {
			t.Error(err)
		}
	}
}

func build(b *testing.B, name, flags string) chain.Chain {
	b.Helper()
	if strings.Contains(flags, "BAND") {
		flags = strings.ReplaceAll(flags, "BAND", bandMatrix(b))
	}
	in, err := catalog.Parse(b.Context(), name+" "+flags, catalog.Inputs{})
	if err != nil {
		b.Fatal(err)
	}
	return in.Chain
}

// bandMatrix writes a chain on a circle of 100,000 states that takes ten uneven strides.
func bandMatrix(b *testing.B) string {
	b.Helper()
	const n = 100_000
	text := fmt.Appendf(nil, "%%%%MatrixMarket matrix coordinate real general\n%d %[1]d %d\n", n, 10*n)
	for x := range n {
		for k := range 10 {
			text = fmt.Appendf(text, "%d %d 0.%02d\n", x+1, (x+1+k*k)%n+1, 2*k+1)
		}
	}
	path := filepath.Join(b.TempDir(), "band.mtx")
	if err := os.WriteFile(path, text, 0o600); err != nil {
		b.Fatal(err)
	}
	return path
}

func BenchmarkEnumerate(b *testing.B) {
	for _, kind := range catalog.Kinds() {
		b.Run(kind.Name, func(b *testing.B) {
			listed, _ := sizesOf(kind)
			transitions := 0
			for b.Loop() {
				b.StopTimer()
				c := build(b, kind.Name, listed) // anew, since some keep what they compile
				b.StartTimer()
				m, err := enumerate.Build(b.Context(), c, enumerate.Options{})
				if err != nil {
					b.Fatal(err)
				}
				transitions += len(m.Targets)
				b.ReportMetric(float64(m.Len()), "states")
			}
			b.ReportMetric(float64(transitions)/b.Elapsed().Seconds()/1e6, "Mtransitions/s")
		})
	}
}

func BenchmarkSteps(b *testing.B) {
	const batch = 10_000
	for _, kind := range catalog.Kinds() {
		listed, large := sizesOf(kind)
		for i, flags := range []string{listed, large} {
			b.Run(kind.Name+[]string{"/small", "/large"}[i], func(b *testing.B) {
				c, rng := build(b, kind.Name, flags), rand.New(rand.NewPCG(1, 2))
				starter, _ := chain.As[chain.Starter](c)
				start, err := starter.Start(b.Context(), 0, rng)
				if err != nil {
					b.Fatal(err)
				}
				run := chain.NewRun(c, start, rng)
				for b.Loop() {
					run.Advance(batch)
				}
				b.ReportMetric(float64(run.Steps)/b.Elapsed().Seconds()/1e6, "Msteps/s")
			})
		}
	}
}
