package independence_test

import (
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/independence"
	"github.com/oddwalk/oddwalk/workbench"
)

func matrixOf(t testing.TB, spec string) *enumerate.Matrix {
	t.Helper()
	a, err := workbench.Open(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	m, err := a.Matrix(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// byDefinition builds Ψ for every set of pinned sites and every choice of their values.
func byDefinition(m *enumerate.Matrix) float64 {
	sites, _ := m.Chain.Space().Cells()
	law := make([]float64, 1<<sites)
	for x := range m.Len() {
		set := 0
		for _, entry := range m.State(x, nil) {
			set |= 1 << entry.Cell
		}
		law[set], _ = m.Pi.Dictionary()[m.Pi.Code(x)].Float64()
	}
	mass := func(pinned, values int) (sum float64) {
		for set, p := range law {
			if set&pinned == values {
				sum += p
			}
		}
		return sum
	}
	largest := 0.0
	for code := range 1 << (2 * sites) {
		pinned, values := code>>sites, code%(1<<sites)
		var free []int
		for u := 1; u < 1<<sites && values&^pinned == 0; u <<= 1 {
			if pinned&u == 0 && mass(pinned|u, values) > 0 && mass(pinned|u, values|u) > 0 {
				free = append(free, u)
			}
		}
		if free == nil {
			continue
		}
		influence := mat.NewDense(len(free), len(free), nil)
		influence.Apply(func(i, j int, _ float64) float64 {
			u, v := free[i], free[j]
			if u == v {
				return 1
			}
			withU := mass(pinned|u|v, values|u|v) / mass(pinned|u, values|u)
			withoutU := mass(pinned|u|v, values|v) / mass(pinned|u, values)
			return withU - withoutU
		}, influence)
		var eigen mat.Eigen
		eigen.Factorize(influence, mat.EigenNone)
		for _, value := range eigen.Values(nil) {
			largest = math.Max(largest, real(value))
		}
	}
	return largest
}

func TestSpectralMatchesTheDefinition(t *testing.T) {
	for _, spec := range []string{
		"insert-delete --graph cycle:5", "insert-delete --graph grid:2x3 --fugacity 7",
		"insert-delete --graph path:6 --fugacity 1/1000", "insert-delete --graph empty:3",
		"jerrum-sinclair --graph complete:4 --fugacity 3", "broder --graph cycle:6",
		"ising --graph complete:4 --interaction 1/3", "ising --graph cycle:5 --interaction 3",
		"curveball --rows 2,1 --cols 1,1,1",
	} {
		m := matrixOf(t, spec)
		got, err := independence.Spectral(t.Context(), m)
		lo, hi := got.Bounds()
		want := byDefinition(m)
		if err != nil || got.Status() != quantity.Certified || want < lo || want > hi || hi-lo > 1e-11 {
			t.Errorf("%s: got [%v, %v] and %v, want %v", spec, lo, hi, err, want)
		}
	}
}

func TestSpectralRefuses(t *testing.T) {
	for _, spec := range []string{"insert-delete --graph cycle:16", "insert-delete --graph complete:70"} {
		if _, err := independence.Spectral(t.Context(), matrixOf(t, spec)); !errors.Is(err, chain.ErrLimit) {
			t.Errorf("%s: got %v, want a limit", spec, err)
		}
	}
	for _, spec := range []string{"colouring --graph path:2 --colours 3", "jerrum-sinclair --graph empty:2"} {
		if q, err := independence.Spectral(t.Context(), matrixOf(t, spec)); err != nil || q.Why() == "" {
			t.Errorf("%s: got %v and %v, want a null with its reason", spec, q, err)
		}
	}
}

func BenchmarkSpectral(b *testing.B) {
	m := matrixOf(b, "ising --graph cycle:10 --interaction 2")
	for b.Loop() {
		if _, err := independence.Spectral(b.Context(), m); err != nil {
			b.Fatal(err)
		}
	}
}
