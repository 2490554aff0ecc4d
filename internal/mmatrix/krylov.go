package mmatrix

import (
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A krylov solves with BiCGSTAB (van der Vorst, 1992), preconditioned by a sweep of Gauss and Seidel.
// Nothing rests on its accuracy, since the caller checks the residual.
type krylov struct {
	op         *operator
	sweepsLeft int
}

// solve is a [corrector]. After a breakdown it returns what it has.
func (k *krylov) solve(ctx context.Context, b, scale []float64, tolerance float64) ([]float64, error) {
	n := len(b)
	vector := func() []float64 { return pages.Make[float64](n) }
	inverseScale, shadow := vector(), vector()
	rng := work.Generator(uint64(k.sweepsLeft))
	for i, s := range scale {
		if s > 0 {
			inverseScale[i] = 1 / s
			shadow[i] = s * rng.Float64()
		}
	}
	dot := func(u, v []float64) (sum float64) {
		for i, w := range inverseScale {
			sum += (u[i] * w) * (v[i] * w)
		}
		return sum
	}
	apply := func(image, u []float64) {
		k.op.sweep(ctx, image, u, nil, nil)
		k.sweepsLeft--
		for i := range image {
			image[i] = u[i] - image[i]
		}
	}

	x := vector()
	r := vector()
	v := vector()
	t := vector()
	k.op.sweep(ctx, r, x, b, nil)
	p := slices.Clone(r)
	rho := dot(shadow, r)
	goal := tolerance * tolerance * dot(r, r)
	for dot(r, r) > goal {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if k.sweepsLeft <= 0 {
			return nil, work.ErrBudget
		}
		apply(v, p)
		alpha := rho / dot(shadow, v)
		if !isFinite(alpha) {
			break
		}
		addMultiple(x, alpha, p)
		addMultiple(r, -alpha, v)
		apply(t, r)
		omega := dot(t, r) / dot(t, t)
		if !isFinite(omega) {
			break
		}
		addMultiple(x, omega, r)
		addMultiple(r, -omega, t)
		next := dot(shadow, r)
		beta := next / rho * alpha / omega
		rho = next
		for i := range p {
			p[i] = r[i] + beta*(p[i]-omega*v[i])
		}
	}
	return x, nil
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
