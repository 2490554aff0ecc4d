package spectrum

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
)

// A dense matrix is symmetric, with norm at most 1. It may be padded with zeros.
type dense interface {
	// add adds to an entry, unless only its mirror image is stored.
	add(i, j int, value float64)
	// tridiagonal overwrites the matrix, and returns one of order n with its eigenvalues.
	tridiagonal(ctx context.Context, level kernel.Level, n int) (diagonal, beside []float64, err error)
}

// cachedOrder is about the largest at which a triangle stays in the last-level cache.
const cachedOrder = 1500

func newDense(n int) dense {
	if n <= cachedOrder {
		return newTriangle(n)
	}
	return newSlabs(n)
}

// eigenvaluesOf returns the eigenvalues of a matrix of order n, ascending, and overwrites it.
func eigenvaluesOf(ctx context.Context, level kernel.Level, a dense, n int) ([]float64, error) {
	diagonal, beside, err := a.tridiagonal(ctx, level, n)
	if err != nil {
		return nil, err
	}
	return bisect(ctx, level, kernel.NewTridiagonal(diagonal, beside), n)
}

// reflector overwrites x with the v, v[0] = 1, for which I − τvvᵀ takes x to β times
// the first unit vector. The matrix has norm 1, so a tail below 1e-100 counts as zero.
func reflector(x []float64) (tau, beta float64) {
	head, tail := x[0], floats.Dot(x[1:], x[1:])
	x[0] = 1
	if tail < 1e-200 {
		clear(x[1:])
		return 0, head
	}
	beta = -math.Copysign(math.Sqrt(head*head+tail), head)
	floats.Scale(1/(head-beta), x[1:])
	return (beta - head) / beta, beta
}
