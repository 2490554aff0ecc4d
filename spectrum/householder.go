package spectrum

import (
	"context"
	"sync/atomic"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A packedTriangle holds the upper triangle of a symmetric matrix as pairs of rows, in the layout of
// [kernel.Level.UpdateAndMultiply]. The even pairs and the odd pairs are its two halves, each stored in one piece.
type packedTriangle [][]float64

const pairBlock = kernel.PairBlock

// newPackedTriangle returns a zero matrix whose order is n, rounded up to whole blocks.
func newPackedTriangle(n int) packedTriangle {
	n = (n + pairBlock - 1) / pairBlock * pairBlock
	a := make(packedTriangle, n/2)
	store := pages.Make[float64](n * (n + pairBlock) / 2)
	for half := range 2 {
		for pair := half; pair < len(a); pair += 2 {
			size := 2 * (n - 2*pair/pairBlock*pairBlock)
			a[pair] = store[:size]
			store = store[size:]
		}
	}
	return a
}

// from returns the storage from entry (i,j) on.
func (a packedTriangle) from(i, j int) []float64 {
	return a[i/2][2*(j/pairBlock-i/pairBlock)*pairBlock+i%2*pairBlock+j%pairBlock:]
}

// add implements [denseSymmetric].
func (a packedTriangle) add(i, j int, value float64) {
	if j/pairBlock >= i/pairBlock {
		a.from(i, j)[0] += value
	}
}

// A halfResult is what one half of a triangle gives to both threads at each step. Steps use the two copies
// of each vector by turns.
type halfResult struct {
	product [2][]float64 // its part of Av
	row     [2][]float64 // the next row, if that is in this half
	_       cpu.CacheLinePad
	steps   atomic.Int64 // how many it has finished
	_       cpu.CacheLinePad
}

// tridiagonal implements [denseSymmetric] by Householder's reduction, a row at a time, as LAPACK's Dsytd2 does.
// Each update of the matrix is put off to the next step's product, so that a step passes over it once.
//
// Two threads take a half each, and both do the work on vectors, so that they meet once a step and no row
// changes cores. If they are kept waiting, the first goes on alone.
func (a packedTriangle) tridiagonal(
	ctx context.Context, level kernel.Level, n int,
) (diagonal, offDiagonal []float64, err error) {
	size := 2 * len(a)
	threads := min(2, work.Threads(ctx), 1+n/256)
	vector := func() []float64 { return make([]float64, size) }
	var halves [2]halfResult
	for i := range halves {
		halves[i].product = [2][]float64{vector(), vector()}
		halves[i].row = [2][]float64{vector(), vector()}
	}
	diagonal, offDiagonal = vector(), vector()
	crew := work.NewCrew()
	var shared atomic.Int64 // the number of steps that the second thread takes
	shared.Store(int64((threads - 1) * n))
	err = work.Each(ctx, threads, func(_, thread int) error {
		// A is yet to lose uwᵀ + wuᵀ, and the next reflection is I − τvvᵀ.
		u, w, v := vector(), vector(), vector()
		tau := 0.0
		for k := range n {
			switch alone := int64(k) >= shared.Load(); {
			case alone && thread == 1:
				return nil
			case alone:
				a.updateHalf(level, k, 1, u, w, v, &halves[1])
			case thread == 0 && crew.Crowded():
				shared.Store(int64(k + 1)) // which the second sees once it has waited for this step
			}
			a.updateHalf(level, k, thread, u, w, v, &halves[thread])
			if err := crew.Await(ctx, thread, &halves[1-thread].steps, k+1); err != nil {
				return err
			}
			first := max(0, k-pairBlock) // what lies before is never read again
			u, v = v, u
			clear(w[first:k])
			clear(v[first : k+1])

			// The next update has w = p − (τ/2)(p·u)u, where p = τAu.
			floats.AddTo(w[k:], halves[0].product[k%2][k:], halves[1].product[k%2][k:])
			floats.Scale(tau, w[k:])
			floats.AddScaled(w[k:], -tau/2*floats.Dot(w[k:], u[k:]), u[k:])

			// Row k, as that update will leave it, gives the next reflection.
			floats.AddScaledTo(v[k:], halves[k/2%2].row[k%2][k:], -u[k], w[k:])
			floats.AddScaled(v[k:], -w[k], u[k:])
			entry := v[k]
			v[k] = 0
			beta := 0.0
			if k+1 < size {
				tau, beta = householderScalars(v[k+1], floats.Dot(v[k+2:], v[k+2:]))
				v[k+1] -= beta
			}
			if thread == 0 {
				diagonal[k], offDiagonal[k] = entry, beta
			}
		}
		return nil
	})
	return diagonal[:n], offDiagonal[:n], err
}

// updateHalf subtracts uwᵀ + wuᵀ from one half's rows from k on. It writes to out their part of Av, and
// row k if that is one of them.
func (a packedTriangle) updateHalf(level kernel.Level, k, half int, u, w, v []float64, out *halfResult) {
	y := out.product[k%2]
	clear(y[k:])
	for pair := k/2 + (k/2+half)%2; pair < len(a); pair += 2 {
		start := 2 * pair / pairBlock * pairBlock
		level.UpdateAndMultiply(a[pair], 2*pair-start, u[start:], w[start:], v[start:], y[start:])
	}
	if k/2%2 == half {
		start := k / pairBlock * pairBlock
		from := a.from(k, start)
		row := out.row[k%2][start:]
		for j := 0; j < len(row); j += pairBlock {
			*(*[pairBlock]float64)(row[j:]) = [pairBlock]float64(from[2*j:])
		}
	}
	out.steps.Add(1)
}
