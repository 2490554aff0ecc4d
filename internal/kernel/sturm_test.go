package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Zeros and tiny entries beside the diagonal, and points on it, are what could end or
// underflow a sequence of minors.
func TestCountBelowMatchesGonum(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for trial := range 300 {
		n := 1 + r.IntN(200)
		diagonal, offDiagonal := make([]float64, n), make([]float64, n)
		for i := range n {
			diagonal[i] = []float64{0, 0.25, r.Float64() - 0.5}[r.IntN(1+trial%3)]
			offDiagonal[i] = []float64{0, 1e-100, 1e-17, r.Float64() / 2}[r.IntN(1+trial%4)]
		}
		matrix := NewTridiagonal(diagonal, offDiagonal)
		points := [SturmPoints]float64{0, 0.25, -2, 2, 1e-300}
		for i := 5; i < SturmPoints; i++ {
			points[i] = math.Ldexp(r.Float64()-0.5, -r.IntN(20))
		}
		(gonum.Implementation{}).Dsteqr(lapack.EVCompNone, n, diagonal, offDiagonal, nil, 1, nil)
		for _, level := range Levels() {
			for i, count := range level.CountBelow(matrix, points[:]) {
				least, _ := slices.BinarySearch(diagonal, points[i]-1e-14)
				most, _ := slices.BinarySearch(diagonal, points[i]+1e-14)
				if count < least || count > most {
					t.Fatalf("%v, trial %d: %d eigenvalues below %v, want %d to %d", level, trial, count, points[i], least, most)
				}
			}
		}
	}
}
