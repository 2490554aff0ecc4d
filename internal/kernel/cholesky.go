package kernel

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/work"
)

// ErrIndefinite says that a Cholesky factorisation met a pivot that was not positive.
var ErrIndefinite = errors.New("the matrix is not positive definite")

// Cholesky overwrites the upper triangle of A with the R of A = RᵀR, and spoils the lower. It fails
// with [ErrIndefinite], or when ctx ends. The method is left-looking and blocked. It only regroups the
// sums of the textbook method, so that method's error bound holds: RᵀR = A + Δ, where |Δ| ≤ γ|R|ᵀ|R|
// entry by entry and γ is n + 2 roundings (Demmel; Rump).
func (l Level) Cholesky(ctx context.Context, a Dense) error {
	block := 192
	if a.Rows < 4*block {
		block = 24
	}
	for lo := 0; lo < a.Rows; lo += block {
		if lo >= 1000 {
			work.Report(ctx, "certifying", lo, a.Rows)
		}
		if err := l.choleskyRows(ctx, a, 0, lo, min(lo+block, a.Rows)); err != nil {
			return err
		}
	}
	return nil
}

// choleskyRows computes rows lo to hi−1 of R, given the rows above them. The contributions of rows
// 0 to from−1 have already been subtracted. It subtracts the rest in one product, and then recurses on halves.
func (l Level) choleskyRows(ctx context.Context, a Dense, from, lo, hi int) error {
	const fewRows = 6
	n := a.Rows
	done := a.Block(from, lo, lo-from, n-lo)
	err := l.Multiply(ctx, a.Block(lo, lo, hi-lo, n-lo), -1, done.Block(0, 0, lo-from, hi-lo).T(), done)
	if err != nil {
		return err
	}
	if hi-lo > fewRows {
		middle := lo + (hi-lo+2*fewRows-1)/(2*fewRows)*fewRows
		if err := l.choleskyRows(ctx, a, lo, lo, middle); err != nil {
			return err
		}
		return l.choleskyRows(ctx, a, lo, middle, hi)
	}
	for k := lo; k < hi; k++ {
		row := a.Row(k)
		if !(row[k] > 0) {
			return ErrIndefinite
		}
		row[k] = math.Sqrt(row[k])
		floats.Scale(1/row[k], row[k+1:])
		for i := k + 1; i < hi; i++ {
			floats.AddScaled(a.Row(i)[i:], -row[i], row[i:])
		}
	}
	return nil
}
