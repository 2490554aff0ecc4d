package mixing

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/kernel"
)

// multiply returns the laws in v after the time of a power.
func (e *propagator) multiply(ctx context.Context, v *laws, r *densePower) (*laws, error) {
	if v.starts == nil {
		if err := e.charge(e.productCost(v.cols)); err != nil {
			return nil, err
		}
		return e.product(ctx, e.newVector(e.n*v.cols), v, r)
	}
	out := &laws{cols: v.cols, p: e.newVector(e.n * v.cols)}
	for _, x := range v.starts {
		out.errs = append(out.errs, r.errs[x])
	}
	for i, limb := range out.p {
		for y := range e.n {
			row := r.Row(y)[(e.limbs-1-i)*e.n:]
			for c, x := range v.starts {
				limb[y*v.cols+c] = row[x]
			}
		}
	}
	return out, nil
}

// product is multiply by dense products, into out, which must hold zeros.
func (e *propagator) product(ctx context.Context, out vector, v *laws, r *densePower) (*laws, error) {
	for i, limb := range out {
		depth := (i + 1) * e.n
		left := r.Block(0, r.Cols-depth, e.n, depth)
		right := kernel.NewDense(depth, v.cols, v.p[0][:depth*v.cols])
		if err := e.level.Multiply(ctx, kernel.NewDense(e.n, v.cols, limb), 1, left, right); err != nil {
			return nil, err
		}
	}
	e.carry(out, 0, e.n*v.cols)
	rounding := big.NewFloat(1.3 * roundoff * float64(kernel.Roundings(e.n)))
	if e.arithmetic != floating {
		rounding = ldexp(float64(e.n)*float64(e.n*e.limbs+1), -e.precision())
	}
	return &laws{cols: v.cols, p: out, errs: e.errorsAfter(v, r, rounding)}, nil
}

// errorsAfter bounds the errors of the laws in v once a power has taken them on.
//
// Write a computed law as v+a and the computed power as R+B. Their product is
// vR + aR + (v+a)B, and R is stochastic, so it is out by |a| + (1+|a|)·|B| and
// rounding. A balanced power has a second bound on the last term. Entrywise, the
// relative errors compose in the same way, and the absolute ones have two more cross terms.
func (e *propagator) errorsAfter(v *laws, r *densePower, rounding *big.Float) []*big.Float {
	var norms []float64
	if r.balance != nil {
		norms = e.norms(v)
	}
	errs := make([]*big.Float, v.cols)
	for c, err := range v.errs {
		added := addUp(r.maxError, mulUp(err, r.maxError))
		if e.entrywise {
			added = addUp(added, mulUp(ldexp(2, 0), mulUp(err, r.maxError)))
		}
		if norms != nil {
			if second := big.NewFloat(norms[c]*(r.operator+r.absolute) + 1.25*r.drift); second.Cmp(added) < 0 {
				added = second
			}
		}
		errs[c] = addUp(err, added, rounding)
	}
	return errs
}
