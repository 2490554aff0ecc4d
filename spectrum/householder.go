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

// A triangle holds the upper triangle of a symmetric matrix as pairs of rows, each from its
// diagonal block on. The pairs fall by turns into two halves, each stored in one piece.
type triangle [][]float64

const pairBlock = kernel.PairBlock

// newTriangle returns a zero matrix whose order is n, rounded up to whole blocks.
func newTriangle(n int) triangle {
	n = (n + pairBlock - 1) / pairBlock * pairBlock
	a, store := make(triangle, n/2), pages.Make[float64](n*(n+pairBlock)/2)
	for half := range 2 {
		for pair := half; pair < len(a); pair += 2 {
			size := 2 * (n - 2*pair/pairBlock*pairBlock)
			a[pair], store = store[:size], store[size:]
		}
	}
	return a
}

// from returns the storage from entry (i,j) on.
func (a triangle) from(i, j int) []float64 {
	return a[i/2][2*(j/pairBlock-i/pairBlock)*pairBlock+i%2*pairBlock+j%pairBlock:]
}

func (a triangle) add(i, j int, value float64) {
	if j/pairBlock >= i/pairBlock {
		a.from(i, j)[0] += value
	}
}

// An exchange is what each half of a triangle tells the other at each step: its part of
// the product Av and, if it has it, the next row. Steps use the two copies by turns.
type exchange struct {
	product, row [2][]float64
	_            cpu.CacheLinePad
	steps        atomic.Int64
	_            cpu.CacheLinePad
}

// tridiagonal is Householder's reduction, a row at a time. Each step passes over the whole
// matrix, so it suits one that stays in the cache. Two threads take a half each, and both
// do the work on vectors, so that they meet once a step and no row changes cores.
func (a triangle) tridiagonal(ctx context.Context, level kernel.Level, n int) (diagonal, beside []float64, err error) {
	size, threads := 2*len(a), min(2, work.Threads(ctx), 1+n/256)
	vector := func() []float64 { return make([]float64, size) }
	var halves [2]exchange
	for i := range halves {
		halves[i].product, halves[i].row = [2][]float64{vector(), vector()}, [2][]float64{vector(), vector()}
	}
	diagonal, beside = vector(), vector()
	return diagonal[:n], beside[:n], work.Each(ctx, threads, func(_, thread int) error {
		// A is yet to lose uwᵀ + wuᵀ, and the next reflection is I − τvvᵀ.
		u, w, v, tau := vector(), vector(), vector(), 0.0
		for k := range n {
			for half := thread; half < 2; half += threads {
				a.pass(level, k, half, u, w, v, &halves[half])
			}
			if err := work.Await(ctx, &halves[1-thread].steps, k+1); err != nil {
				return err
			}
			first := max(0, k-pairBlock) // what lies before is never read again
			u, v = v, u
			clear(w[first:k])
			clear(v[first : k+1])
			floats.AddTo(w[k:], halves[0].product[k%2][k:], halves[1].product[k%2][k:])
			floats.Scale(tau, w[k:])
			floats.AddScaled(w[k:], -tau/2*floats.Dot(w[k:], u[k:]), u[k:])
			floats.AddScaledTo(v[k:], halves[k/2%2].row[k%2][k:], -u[k], w[k:])
			floats.AddScaled(v[k:], -w[k], u[k:])
			entry, beta := v[k], 0.0
			if v[k] = 0; k+1 < size {
				tau, beta = reflector(v[k+1:])
			}
			if thread == 0 {
				diagonal[k], beside[k] = entry, beta
			}
		}
		return nil
	})
}

// pass updates one half's rows from k on, and tells the other half what it needs.
func (a triangle) pass(level kernel.Level, k, half int, u, w, v []float64, out *exchange) {
	y := out.product[k%2]
	clear(y[k:])
	for pair := k/2 + (k/2+half)%2; pair < len(a); pair += 2 {
		start := 2 * pair / pairBlock * pairBlock
		level.UpdateAndMultiply(a[pair], 2*pair-start, u[start:], w[start:], v[start:], y[start:])
	}
	if k/2%2 == half {
		start := k / pairBlock * pairBlock
		from, row := a.from(k, start), out.row[k%2][start:]
		for j := 0; j < len(row); j += pairBlock {
			*(*[pairBlock]float64)(row[j:]) = [pairBlock]float64(from[2*j:])
		}
	}
	out.steps.Add(1)
}
