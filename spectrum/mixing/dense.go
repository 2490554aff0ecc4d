package mixing

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/kernel"
)

// multiply returns the laws in v after the time of a power. For point masses they are just its rows.
func (p *propagator) multiply(ctx context.Context, v *laws, power *densePower) (*laws, error) {
	if v.starts == nil {
		if err := p.charge(p.productCost(v.cols)); err != nil {
			return nil, err
		}
		return p.product(ctx, p.newVector(p.n*v.cols), v, power)
	}
	out := &laws{cols: v.cols, mass: p.newVector(p.n * v.cols)}
	for _, x := range v.starts {
		out.errs = append(out.errs, power.errs[x])
	}
	for i, limb := range out.mass {
		for y := range p.n {
			row := power.Row(y)[(p.limbs-1-i)*p.n:]
			for c, x := range v.starts {
				limb[y*v.cols+c] = row[x]
			}
		}
	}
	return out, nil
}

// product is multiply by dense products, into out, which must hold zeros.
func (p *propagator) product(ctx context.Context, out vector, v *laws, power *densePower) (*laws, error) {
	for i, limb := range out {
		depth := (i + 1) * p.n
		left := power.Block(0, power.Cols-depth, p.n, depth)
		right := kernel.NewDense(depth, v.cols, v.mass[0][:depth*v.cols])
		if err := p.level.Multiply(ctx, kernel.NewDense(p.n, v.cols, limb), 1, left, right); err != nil {
			return nil, err
		}
	}
	p.carry(out, 0, p.n*v.cols)
	rounding := big.NewFloat(1.3 * roundoff * float64(kernel.Roundings(p.n)))
	if p.arithmetic != floating {
		rounding = ldexp(float64(p.n)*float64(p.n*p.limbs+1), -p.precision())
	}
	return &laws{cols: v.cols, mass: out, errs: p.errorsAfter(v, power, rounding)}, nil
}

// errorsAfter bounds the errors of the laws in v once a power has taken them on.
//
// Write a computed law as v+a and the computed power as R+B. Their product is
// vR + aR + (v+a)B, and R is stochastic, so it is out by |a| + (1+|a|)·|B| and
// rounding. A balanced power has a second bound on the last term. Entrywise, the
// relative errors compose in the same way, and the absolute ones have two more cross terms.
func (p *propagator) errorsAfter(v *laws, power *densePower, rounding *big.Float) []*big.Float {
	var norms []float64
	if power.balance != nil {
		norms = p.norms(v)
	}
	errs := make([]*big.Float, v.cols)
	for c, err := range v.errs {
		added := addUp(power.maxError, mulUp(err, power.maxError))
		if p.entrywise {
			added = addUp(added, mulUp(ldexp(2, 0), mulUp(err, power.maxError)))
		}
		if norms != nil {
			second := big.NewFloat(norms[c]*(power.operator+power.absolute) + 1.25*power.drift)
			if second.Cmp(added) < 0 {
				added = second
			}
		}
		errs[c] = addUp(err, added, rounding)
	}
	return errs
}
