package spectrum

import (
	"fmt"
	"testing"

	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func BenchmarkExtremes(b *testing.B) {
	for _, c := range [][2]string{{"path:6", "1"}, {"grid:3x3", "1"}, {"grid:3x3", "3/2"}, {"complete:8", "1"}, {"grid:4x5", "1"}, {"grid:4x5", "3/2"}, {"grid:4x6", "1"}} {
		b.Run(c[0]+"/"+c[1], func(b *testing.B) {
			m := matchings(c[0], c[1])
			var e *Ends
			for b.Loop() {
				e = testkit.Must(Extremes(b.Context(), m))
			}
			b.ReportMetric(float64(max(len(e.ends[top].ritz.t.alpha), len(e.ends[bottom].ritz.t.alpha))), "products")
		})
	}
}

func BenchmarkTinyGap(b *testing.B) {
	for _, fugacity := range []string{"1e3", "1e100"} {
		b.Run(fugacity, func(b *testing.B) {
			m := matrixOf(testkit.Must(hardcore.InsertDelete(fixtures.Bipartite(10, 10), number(fugacity))))
			for b.Loop() {
				testkit.Must(Extremes(b.Context(), m))
			}
		})
	}
}

func BenchmarkAll(b *testing.B) {
	for _, spec := range []string{"gnp:10,0.45,5", "grid:3x4", "grid:3x5"} {
		b.Run(spec, func(b *testing.B) {
			m := matchings(spec, "1")
			for b.Loop() {
				testkit.Must(All(b.Context(), m))
			}
		})
	}
}

func BenchmarkCertify(b *testing.B) {
	for _, spec := range []string{"grid:2x3", "grid:3x3", "grid:3x5"} {
		b.Run(spec, func(b *testing.B) {
			e := testkit.Must(Extremes(b.Context(), matchings(spec, "1")))
			for b.Loop() {
				testkit.Must(e.Certify(b.Context()))
			}
		})
	}
}

// BenchmarkTridiagonal shows where the two reductions cross.
func BenchmarkTridiagonal(b *testing.B) {
	for _, n := range []int{250, 750, 1250, 1750, 2250} {
		for _, empty := range []func(int) denseSymmetric{func(n int) denseSymmetric { return newPackedTriangle(n) }, func(n int) denseSymmetric { return newBlockColumns(n) }} {
			b.Run(fmt.Sprintf("%d/%T", n, empty(1)), func(b *testing.B) {
				for b.Loop() {
					a := empty(n)
					for i := range 20 * n {
						a.add(i%n, i*i/7%n, 0.01)
						a.add(i*i/7%n, i%n, 0.01)
					}
					if _, _, err := a.tridiagonal(b.Context(), kernel.Best(), n); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// BenchmarkProduct shows what the layout by windows gains over plain rows.
func BenchmarkProduct(b *testing.B) {
	for _, spec := range []string{"grid:4x5", "gnp:18,0.25,1"} {
		s := testkit.Must(newSymmetric(b.Context(), matchings(spec, "1")))
		n := s.m.Len()
		v, w := s.sqrtPi, make([]float64, n)
		products := func(b *testing.B) {
			for b.Loop() {
				for lo := 0; lo < n; lo += blockStates {
					s.apply(w, v, lo, min(n, lo+blockStates), 1, 0)
				}
			}
		}
		b.Run(spec+"/rows", products)
		if err := s.prepareProducts(b.Context()); err != nil {
			b.Fatal(err)
		}
		b.Run(spec+"/windows", products)
	}
}
