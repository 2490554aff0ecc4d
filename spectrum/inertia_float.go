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

// definiteness is a pivoted Cholesky factorisation of M − δI, as far as it goes.
//
// For λ_min, M = S − rI, with S as in symmetric. For λ₂ it is rI − S + 3·√π·√πᵀ, whose
// last term lifts the eigenvalue that belongs to 1 above zero. Either way the least
// eigenvalue of M has the sign of how far inside r the end of the spectrum lies, and
// the kernel of M is the eigenspace of r.
//
// The computed factor of a principal submatrix is the exact one of a matrix that is
// within (n+1)·ε/2 times the trace in norm, for any order of summation. The trace is
// at most 2n+3, and rounding the entries costs less than 64ε in norm. δ exceeds the
// sum of the two, so M is positive definite on the states that were eliminated.
type definiteness struct {
	s     *symmetric
	sign  float64 // of S in M
	r     float64 // rounded
	lift  float64 // 3 or 0
	delta float64 // δ
	order []int   // the states, those eliminated first
	rank  int     // how many were
	// In that order: below the diagonal, rank columns of the factor and then the Schur
	// complement of the last whole panel; and the diagonal of the present complement.
	factor kernel.Dense
	left   []float64
}

// panelWidth is the number of pivots that are taken from the rest in one matrix product.
const panelWidth = 96

func newDefiniteness(ctx context.Context, m *enumerate.Matrix, end side, r *big.Rat) (*definiteness, error) {
	s, err := newSymmetric(ctx, m)
	if err != nil {
		return nil, err
	}
	n := m.Len()
	d := &definiteness{
		s: s, sign: -end.sign(), delta: 0x1p-52 * float64((n+2)*(2*n+3)+128),
		order: ints.UpTo[int](n), factor: kernel.NewDense(n, n, nil), left: make([]float64, n),
	}
	if d.r, _ = r.Float64(); end == top {
		d.lift = 3
	}
	for x := range n {
		row := d.factor.Row(x)
		floats.ScaleTo(row[:x], d.lift*s.root[x], s.root[:x])
		s.entries(x, func(y int, value float64) {
			if y < x {
				row[y] += d.sign * value
			}
		})
		d.left[x] = d.sign*(m.Holds.Float(x)-d.r) + d.lift*s.root[x]*s.root[x] - d.delta
	}
	return d, d.eliminate(ctx)
}

// eliminate takes the largest pivot each time. It stops when none is positive, or
// when one is so negative that the matrix is surely not semidefinite.
func (d *definiteness) eliminate(ctx context.Context) error {
	n := len(d.order)
	for panel := 0; d.rank < n; d.rank++ {
		k, best := d.rank, d.rank+floats.MaxIdx(d.left[d.rank:])
		if err := ctx.Err(); err != nil || !(d.left[best] > d.delta) || floats.Min(d.left[k:]) < -1e-3 {
			return err
		}
		if k == panel+panelWidth {
			if err := d.subtract(ctx, panel, k); err != nil {
				return err
			}
			panel = k
		}
		d.swap(k, best)
		pivot, root := d.factor.Row(k), math.Sqrt(d.left[k])
		pivot[k] = root
		for i := k + 1; i < n; i++ {
			row := d.factor.Row(i)
			row[k] = (row[k] - floats.Dot(row[panel:k], pivot[panel:k])) / root
			d.left[i] -= row[k] * row[k]
		}
	}
	return nil
}

// subtract takes the columns from..to−1 of the factor out of the rest of the matrix.
func (d *definiteness) subtract(ctx context.Context, from, to int) error {
	const height = 2 * panelWidth
	rest := len(d.order) - to
	panel, blocks := d.factor.Block(to, from, rest, to-from), (rest+height-1)/height
	return work.Each(ctx, blocks, func(_, task int) error {
		j := task * height
		cols := min(height, rest-j)
		below := panel.Block(j, 0, rest-j, panel.Cols)
		kernel.Best().MultiplySerial(d.factor.Block(to+j, to+j, rest-j, cols), -1, below, below.Block(0, 0, cols, panel.Cols).T())
		return nil
	})
}

// swap exchanges the states at two places k ≤ p.
func (d *definiteness) swap(k, p int) {
	d.order[k], d.order[p], d.left[k], d.left[p] = d.order[p], d.order[k], d.left[p], d.left[k]
	n, a := len(d.order), d.factor.Data
	for j := range n {
		if j != k && j != p {
			x, y := max(j, k)*n+min(j, k), max(j, p)*n+min(j, p)
			a[x], a[y] = a[y], a[x]
		}
	}
}

// negative reports whether it could prove vᵀMv < 0 for some v. It starts from the
// vector that attains the least diagonal entry of the Schur complement, and goes
// downhill. Rounding moves vᵀMv by less than (12n+64)·ε·vᵀv, which 4δ·vᵀv exceeds.
func (d *definiteness) negative() bool {
	const descents = 12
	n, worst := len(d.order), d.rank+floats.MinIdx(d.left[d.rank:])
	v, w := make([]float64, n), make([]float64, n)
	v[d.order[worst]] = 1
	copy(w, d.factor.Row(worst)[:d.rank])
	for k := d.rank - 1; k >= 0; k-- {
		x, row := d.order[k], d.factor.Row(k)
		v[x] = -w[k] / row[k]
		floats.AddScaled(w[:k], v[x], row[:k])
	}
	for range descents {
		floats.Scale(1/floats.Norm(v, 2), v)
		floats.ScaleTo(w, d.lift*floats.Dot(d.s.root, v), d.s.root)
		floats.AddScaled(w, -d.sign*d.r, v)
		d.s.apply(w, v, 0, n, d.sign, 1)
		if floats.Dot(v, w) < -4*d.delta {
			return true
		}
		floats.AddScaled(v, -1.0/3, w)
	}
	return false
}
