package spectrum

import (
	"context"
	"math"
	"math/big"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A pivotedCholesky is the factorisation of M − δI with diagonal pivoting, as far as it goes.
//
// For λ_min, M = S − rI, with S as in [symmetric]. For λ₂ it is rI − S + 3·√π·√πᵀ, whose
// last term lifts the eigenvalue that belongs to 1 above zero. Either way the least
// eigenvalue of M has the sign of how far inside r the end of the spectrum lies, and
// the kernel of M is the eigenspace of r.
//
// The computed factor of a principal submatrix is the exact one of a matrix that is
// within (n+1)·ε/2 times the trace in norm, for any order of summation. The trace is
// at most 2n+3, and rounding the entries costs less than 64ε in norm. δ exceeds the
// sum of the two, so M is positive definite on the states that were eliminated.
type pivotedCholesky struct {
	matrix *symmetric
	sign   float64 // of S in M
	r      float64 // rounded
	lift   float64 // the multiple of √π·√πᵀ in M
	delta  float64 // δ
	order  []int   // the states, those eliminated first
	rank   int     // how many were eliminated

	// factor is in that order. Below its diagonal it holds rank columns of the factor, and then the
	// Schur complement as it was after the last whole panel.
	factor kernel.Dense
	// schurDiagonal is the diagonal of the present Schur complement.
	schurDiagonal []float64
}

// panelWidth is the number of columns of the factor that update the trailing matrix in one product.
const panelWidth = 96

// newPivotedCholesky forms M for one end of the spectrum, and factors it.
func newPivotedCholesky(ctx context.Context, m *enumerate.Matrix, end side, r *big.Rat) (*pivotedCholesky, error) {
	s, err := newSymmetric(ctx, m)
	if err != nil {
		return nil, err
	}
	n := m.Len()
	c := &pivotedCholesky{
		matrix:        s,
		sign:          -end.sign(),
		delta:         epsilon * float64((n+2)*(2*n+3)+128),
		order:         ints.UpTo[int](n),
		factor:        kernel.NewDense(n, n, nil),
		schurDiagonal: make([]float64, n),
	}
	c.r, _ = r.Float64()
	if end == top {
		c.lift = 3
	}
	for x := range n {
		row := c.factor.Row(x)
		floats.ScaleTo(row[:x], c.lift*s.sqrtPi[x], s.sqrtPi[:x])
		s.eachEntry(x, func(y int, value float64) {
			if y < x {
				row[y] += c.sign * value
			}
		})
		c.schurDiagonal[x] = c.sign*(m.Holds.Float(x)-c.r) + c.lift*s.sqrtPi[x]*s.sqrtPi[x] - c.delta
	}
	return c, c.eliminate(ctx)
}

// eliminate takes the largest pivot each time. It stops when none is positive, or
// when one is so negative that the matrix is surely not semidefinite.
func (c *pivotedCholesky) eliminate(ctx context.Context) error {
	n := len(c.order)
	panel := 0 // the first column that has not yet updated the trailing matrix
	for ; c.rank < n; c.rank++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		k := c.rank
		best := k + floats.MaxIdx(c.schurDiagonal[k:])
		if !(c.schurDiagonal[best] > c.delta) || floats.Min(c.schurDiagonal[k:]) < -1e-3 {
			return nil
		}
		if k == panel+panelWidth {
			if err := c.updateTrailing(ctx, panel, k); err != nil {
				return err
			}
			panel = k
		}
		c.swap(k, best)
		pivotRow := c.factor.Row(k)
		pivot := math.Sqrt(c.schurDiagonal[k])
		pivotRow[k] = pivot
		for i := k + 1; i < n; i++ {
			row := c.factor.Row(i)
			row[k] = (row[k] - floats.Dot(row[panel:k], pivotRow[panel:k])) / pivot
			c.schurDiagonal[i] -= row[k] * row[k]
		}
	}
	return nil
}

// updateTrailing subtracts LLᵀ from the lower triangle of the trailing matrix, where L is the
// columns from..to−1 of the factor.
func (c *pivotedCholesky) updateTrailing(ctx context.Context, from, to int) error {
	const taskCols = 2 * panelWidth
	rest := len(c.order) - to
	panel := c.factor.Block(to, from, rest, to-from)
	return work.Each(ctx, (rest+taskCols-1)/taskCols, func(_, task int) error {
		j := task * taskCols
		cols := min(taskCols, rest-j)
		below := panel.Block(j, 0, rest-j, panel.Cols)
		trailing := c.factor.Block(to+j, to+j, rest-j, cols)
		kernel.Best().MultiplySerial(trailing, -1, below, below.Block(0, 0, cols, panel.Cols).T())
		return nil
	})
}

// swap exchanges the states at two positions k ≤ p, with their rows and columns.
func (c *pivotedCholesky) swap(k, p int) {
	c.order[k], c.order[p] = c.order[p], c.order[k]
	c.schurDiagonal[k], c.schurDiagonal[p] = c.schurDiagonal[p], c.schurDiagonal[k]
	n := len(c.order)
	a := c.factor.Data
	for j := range n {
		if j != k && j != p {
			x := max(j, k)*n + min(j, k)
			y := max(j, p)*n + min(j, p)
			a[x], a[y] = a[y], a[x]
		}
	}
}

// provesIndefinite reports whether it could prove vᵀMv < 0 for some v. It starts from the
// vector that attains the least diagonal entry of the Schur complement, and takes steps of gradient
// descent. Rounding moves vᵀMv by less than (12n+64)·ε·vᵀv, which 4δ·vᵀv exceeds.
func (c *pivotedCholesky) provesIndefinite() bool {
	const descents = 12
	n := len(c.order)
	worst := c.rank + floats.MinIdx(c.schurDiagonal[c.rank:])
	v := make([]float64, n)
	w := make([]float64, n)
	v[c.order[worst]] = 1
	copy(w, c.factor.Row(worst)[:c.rank])
	for k := c.rank - 1; k >= 0; k-- { // back substitution
		x := c.order[k]
		row := c.factor.Row(k)
		v[x] = -w[k] / row[k]
		floats.AddScaled(w[:k], v[x], row[:k])
	}
	for range descents {
		normalise(v)
		// Set w to Mv.
		floats.ScaleTo(w, c.lift*floats.Dot(c.matrix.sqrtPi, v), c.matrix.sqrtPi)
		floats.AddScaled(w, -c.sign*c.r, v)
		c.matrix.apply(w, v, 0, n, c.sign, 1)
		if floats.Dot(v, w) < -4*c.delta {
			return true
		}
		floats.AddScaled(v, -1.0/3, w)
	}
	return false
}
