package degree

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func filteredOn(degrees ...int) *filtered {
	return newFiltered(testkit.Must(Switch(Sequence{Degrees: degrees})))
}

func runOf(t *testing.T, f *filtered) *chain.Run {
	rng := rand.New(rand.NewPCG(1, 2))
	return chain.NewRun(f, testkit.Must(f.Start(t.Context(), 0, rng)), rng)
}

// With only 64 bits many switches are refused for a shared one, and the law must still be uniform.
func TestFilteredChainIsUniform(t *testing.T) {
	for _, degrees := range [][]int{{3, 2, 2, 2, 2, 1}, {4, 0, 3, 3, 2, 2, 1, 1}} {
		f := filteredOn(degrees...)
		m := chaintest.Conform(t, f)
		f.bits, f.hashed = 64, true
		if err := f.List(t.Context(), nil); !errors.Is(err, chain.ErrLimit) {
			t.Errorf("a chain that hashes is listed: %v", err)
		}
		const each = 60
		run, seen := runOf(t, f), make([]float64, m.Len())
		for range each * m.Len() {
			run.Advance(150)
			seen[m.Index(run.Walker().State(nil))]++
		}
		statistic := stat.ChiSquare(seen, slices.Repeat([]float64{each}, m.Len()))
		if (distuv.ChiSquared{K: float64(m.Len() - 1)}).Survival(statistic) < 1e-4 {
			t.Errorf("%v: χ² is %.0f on %d graphs", degrees, statistic, m.Len())
		}
	}
}

func TestFilteredChainOnALargeGraph(t *testing.T) {
	f := filteredOn(slices.Concat([]int{900, 700, 400}, slices.Repeat([]int{3}, 3000))...)
	whole, split := runOf(t, f), runOf(t, f)
	whole.Advance(77_000)
	for range 1000 {
		split.Advance(77)
	}
	s := whole.Walker().State(nil)
	if err := f.Check(s); err != nil || !f.HasMemory() || whole.Moves < whole.Steps/2 {
		t.Errorf("%d moves in %d steps led to: %v", whole.Moves, whole.Steps, err)
	}
	if !slices.Equal(s, split.Walker().State(nil)) {
		t.Error("the path depends on how the steps are split")
	}
}

func BenchmarkFiltered(b *testing.B) {
	f, rng := filteredOn(slices.Repeat([]int{8}, 25_000)...), rand.New(rand.NewPCG(1, 2))
	run := chain.NewRun(f, testkit.Must(f.Start(b.Context(), 0, rng)), rng)
	for b.Loop() {
		run.Advance(1000)
	}
	b.ReportMetric(float64(run.Moves)/b.Elapsed().Seconds(), "switches/s")
}
