package spectrum

import (
	"context"
	"math"

	"github.com/oddwalk/oddwalk/internal/kernel"
)

// A denseSymmetric is a symmetric matrix of norm at most 1, stored for its reduction to a tridiagonal
// matrix. It may be padded with zeros.
type denseSymmetric interface {
	// add adds to entry (i,j), unless only its mirror image is stored.
	add(i, j int, value float64)
	// tridiagonal returns a tridiagonal matrix of order n with the same eigenvalues, in which offDiagonal[i]
	// is entry (i+1, i). It overwrites the matrix.
	tridiagonal(ctx context.Context, level kernel.Level, n int) (diagonal, offDiagonal []float64, err error)
}

// maxCachedOrder is about the largest order at which a triangle stays in the last-level cache.
const maxCachedOrder = 1500

// newDenseSymmetric returns a zero matrix of order n, in the form that is quicker to reduce.
//
// There are two forms because each pays, as BenchmarkTridiagonal shows. The direct reduction of a
// [packedTriangle] is twice as fast at order 250, but reads the whole matrix at each step. The reduction of
// [blockColumns] by way of a band is a third faster at order 2,250, where the matrix has left the cache.
func newDenseSymmetric(n int) denseSymmetric {
	if n <= maxCachedOrder {
		return newPackedTriangle(n)
	}
	return newBlockColumns(n)
}

// eigenvaluesOf returns the eigenvalues of a matrix of order n, ascending, and overwrites it.
func eigenvaluesOf(ctx context.Context, level kernel.Level, a denseSymmetric, n int) ([]float64, error) {
	diagonal, offDiagonal, err := a.tridiagonal(ctx, level, n)
	if err != nil {
		return nil, err
	}
	return bisect(ctx, level, kernel.NewTridiagonal(diagonal, offDiagonal), n)
}

// householderScalars returns τ and β for the reflection I − τvvᵀ that takes a vector x to βe, where e is a unit
// vector and v = x − βe. It is given x·e, and the sum of the squares of the other entries. The matrix has norm 1,
// so a tail below 1e-100 counts as zero.
func householderScalars(head, tailSquared float64) (tau, beta float64) {
	if tailSquared < 1e-200 {
		return 0, head
	}
	beta = -math.Copysign(math.Sqrt(head*head+tailSquared), head)
	return 1 / (beta * (beta - head)), beta
}
