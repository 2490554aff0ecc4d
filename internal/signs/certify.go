package signs

import (
	"context"
	"math"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// epsilon is twice the relative error of one rounding.
const epsilon = 0x1p-52

// A dual is F, rewritten with some multipliers λ ≥ 0 and t ≥ 0 as
//
//	F(s) = constant + sᵀZs + Σ λ·slack(s) + t·(Radius² − (Normal·s)²).
//
// That is an identity for all signs, whatever the diagonal of Z is, since the constant makes up for the
// diagonal. The last two terms are not negative where the constraint holds. So if Z is positive definite,
// the constant is a lower bound on F.
type dual struct {
	matrix    kernel.Dense // Z
	constant  float64      // at most the true one, by enough to cover the roundings in Z too
	triangles []triangle
	degree    []float64
}

// newDual returns the dual in which Z takes the vectors nearly to 0, as it does at the optimum.
func (r *Relaxation) newDual(p *Program) *dual {
	n := r.vectors.n
	d := &dual{matrix: kernel.NewDense(n, n, nil), triangles: r.triangles, degree: p.degrees()}
	z := d.matrix
	// This t pulls on the vectors as the constraint did in the Lagrangian.
	w := combination(p.Normal, r.vectors)
	t := r.force / (2 * max(math.Sqrt(w.dot(0, w, 0)), p.Radius/16))
	for i, entry := range p.Normal {
		floats.ScaleTo(z.Row(i), t*entry, p.Normal)
	}
	d.constant = p.Constant - t*p.Radius*p.Radius
	// size is the sum of the moduli of all that is added up, in Z or in the constant.
	norm := floats.Norm(p.Normal, 1)
	size := math.Abs(p.Constant) + t*(p.Radius*p.Radius+norm*norm)
	add := func(i, j int32, weight float64) {
		z.Row(int(i))[j] += weight / 2
		z.Row(int(j))[i] += weight / 2
		size += math.Abs(weight)
	}
	for _, term := range p.Terms {
		add(term.I, term.J, term.Weight)
	}
	for _, triangle := range r.triangles {
		for k := range 3 {
			i, j, sign := triangle.side(k)
			add(i, j, -sign*triangle.multiplier)
		}
		d.constant -= triangle.multiplier
		size += triangle.multiplier
	}

	image := vectors{n, make([]float64, len(r.vectors.data))} // ZV
	for panel := range image.panels() {
		v := kernel.NewDense(n, lanes, r.vectors.panel(panel))
		kernel.Best().MultiplySerial(kernel.NewDense(n, lanes, image.panel(panel)), 1, z, v)
	}
	for i := range n {
		radial := image.dot(i, r.vectors, i)
		z.Row(i)[i] -= radial
		d.constant += radial
		size += 2 * math.Abs(radial)
	}
	// No sum above has more terms than this, and no term has been rounded more than three times.
	terms := len(p.Terms) + len(r.triangles) + n + 8
	d.constant -= epsilon * float64(terms) * size
	r.Work += work.Budget(8*n*n) * time.Nanosecond
	return d
}

// A Certificate proves that, where the constraint holds,
//
//	F(s) ≥ Bound + |Rs|² + Σ λ·slack(s),
//
// for a triangular matrix R and the multipliers λ of some triangles. It allows for the rounding of
// |Rs|² and of that sum too.
type Certificate struct {
	Bound float64

	*dual
	shift  float64      // RᵀR is about Z + shift·diag(degree)
	order  []int        // the index of each row and column of R
	factor kernel.Dense // R
}

// certify factorises Z + shift·diag(degree), with its indices in the given order. It returns nil if that is not
// positive definite, or if ctx ends.
func (d *dual) certify(ctx context.Context, shift float64, order []int) *Certificate {
	n := len(order)
	c := &Certificate{dual: d, shift: shift, order: order, factor: kernel.NewDense(n, n, nil)}
	added := 0.0
	for k, i := range order {
		from, to := d.matrix.Row(i), c.factor.Row(k)
		for l := k; l < n; l++ {
			to[l] = from[order[l]]
		}
		to[k] += shift * d.degree[i]
		added += shift * d.degree[i]
	}
	if kernel.Best().Cholesky(work.WithThreads(ctx, 1), c.factor) != nil {
		return nil
	}
	// RᵀR differs from the matrix by at most γ|R|ᵀ|R| in each entry, so at any signs their forms differ by at
	// most γ·squares. To work out |Rs|² errs by at most three times as much.
	squares := 0.0
	for k := range n {
		total := floats.Norm(c.factor.Row(k)[k:], 1)
		squares += total * total
	}
	multipliers := 0.0
	for _, t := range d.triangles {
		multipliers += t.multiplier
	}
	gamma := epsilon * float64(n+len(d.triangles)+8)
	c.Bound = d.constant - added - 4*gamma*(squares+added+4*multipliers+math.Abs(d.constant))
	if math.IsNaN(c.Bound) {
		return nil
	}
	return c
}

// Certify returns a proof of a lower bound on F, which is near to the best that the present multipliers give.
// It returns nil if ctx ends, or if they give no bound of any use.
func (r *Relaxation) Certify(ctx context.Context, p *Program) *Certificate {
	d := r.newDual(p)
	n := r.vectors.n
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	try := func(shift float64) *Certificate {
		r.Work += choleskyCost(n)
		return d.certify(ctx, shift, order)
	}
	// The least shift that will do is bracketed, starting from the last, and the bracket is then narrowed.
	const least, most = 1e-9, 1e9
	var best *Certificate
	failed := 0.0
	for shift := r.shift; ctx.Err() == nil && least < shift && shift < most; {
		if c := try(shift); c != nil {
			best = c
			r.shift = shift
		} else {
			failed = shift
		}
		switch {
		case best == nil:
			shift *= 4
		case failed == 0:
			shift /= 2
		case best.shift < 1.5*failed:
			return best
		default:
			shift = math.Sqrt(failed * best.shift)
		}
	}
	return best
}

func choleskyCost(n int) work.Budget { return work.Budget(n*n*(n/100+4)) * time.Nanosecond }
