package mixing

import (
	"math"
	"math/big"
	"slices"
)

// laws holds computed laws side by side: law c gives state y the probability at
// place y·cols + c. It is within errs[c] of its true value, in the 1-norm. A step
// of the chain never stretches that norm, so errors only add up.
type laws struct {
	cols int
	p    vector
	errs []*big.Float

	starts []int // set only at time 0
}

// maxTrackedError is the largest error that is tracked. The bounds on rounding rely on
// it, to know that a computed law has norm at most 9/8.
var maxTrackedError = big.NewFloat(0.125)

// maxError returns the largest error.
func (v *laws) maxError() *big.Float { return slices.MaxFunc(v.errs, (*big.Float).Cmp) }

// unusable reports whether rounding has left nothing to be said of the laws.
func (v *laws) unusable() bool { return v.maxError().Cmp(maxTrackedError) > 0 }

// pointMasses returns the laws at time 0.
func (e *propagator) pointMasses(starts []int) *laws {
	v := &laws{cols: len(starts), p: e.newVector(e.n * len(starts)), starts: starts}
	err := new(big.Float)
	if e.arithmetic == floating {
		// A trace on every state keeps clear of subnormal numbers, which are slow.
		for y := range e.n {
			trace := 0x1p-200
			if e.m.Reversible {
				trace *= e.m.Pi.Float(y)
			}
			for c := range starts {
				v.p[0][y*v.cols+c] = trace
			}
		}
		err = ldexp(float64(e.n), -200)
	}
	v.errs = slices.Repeat([]*big.Float{err}, v.cols)
	for c, x := range starts {
		v.p[0][x*v.cols+c] = 1
	}
	return v
}

// columns returns the given columns of v.
func (e *propagator) columns(v *laws, cols []int) *laws {
	out := &laws{cols: len(cols), p: e.newVector(e.n * len(cols))}
	for _, col := range cols {
		out.errs = append(out.errs, v.errs[col])
	}
	for i, limb := range v.p {
		for y := range e.n {
			from := limb[y*v.cols:]
			to := out.p[i][y*out.cols:]
			for c, col := range cols {
				to[c] = from[col]
			}
		}
	}
	return out
}

// copyColumnsFrom replaces the given columns of v by those of next.
func (v *laws) copyColumnsFrom(next *laws, cols []int) {
	for i, limb := range v.p {
		for row := 0; row < len(limb); row += v.cols {
			for _, c := range cols {
				limb[row+c] = next.p[i][row+c]
			}
		}
	}
	for _, c := range cols {
		v.errs[c] = next.errs[c]
	}
	v.starts = nil
}

// A interval is an interval that holds a true value.
type interval struct{ lo, hi *big.Float }

// around returns x ± radius, within [0,1].
func around(x, radius *big.Float) interval {
	s := interval{
		new(big.Float).SetPrec(x.Prec()).SetMode(big.ToNegativeInf).Sub(x, radius),
		new(big.Float).SetPrec(x.Prec()).SetMode(big.ToPositiveInf).Add(x, radius),
	}
	if s.lo.Sign() < 0 {
		s.lo.SetInt64(0)
	}
	if s.hi.MantExp(nil) > 0 {
		s.hi.SetInt64(1)
	}
	return s
}

// distances returns the distance of each law from the stationary law. The laws
// must not be lost.
func (e *propagator) distances(v *laws) []interval {
	sums := e.newVector(v.cols)
	gap := e.newVector(v.cols)
	for y := range e.n {
		code := e.pi.Code(y)
		if e.arithmetic == floating {
			sum := sums[0]
			pi := e.stationary[0][code]
			for c, f := range v.p[0][y*v.cols:][:len(sum)] {
				sum[c] += math.Abs(f - pi)
			}
			continue
		}
		for i, limb := range gap {
			for c := range limb {
				limb[c] = v.p[i][y*v.cols+c] - e.stationary[i][code]
			}
		}
		e.carry(gap, 0, v.cols)
		for c := range v.cols {
			sign := 0.0 // of the first limb that is not 0, which outweighs the rest
			for i, limb := range gap {
				if sign == 0 && limb[c] != 0 {
					sign = math.Copysign(1, limb[c])
				}
				sums[i][c] += sign * limb[c]
			}
		}
	}
	spans := make([]interval, v.cols)
	for c := range spans {
		// Fixed point errs only in π. Floating point errs also in the sum.
		rounding := ldexp(2*float64(e.n), -e.precision())
		if e.arithmetic == floating {
			rounding = ldexp(1+float64(e.n+1)*sums[0][c], -52)
		}
		sum := e.get(sums, c)
		radius := addUp(v.errs[c], rounding)
		spans[c] = around(sum.SetMantExp(sum, -1), radius.SetMantExp(radius, -1))
	}
	return spans
}

// norms returns a bound, at least 1, on √(Σ v(y)²/π(y)) for each law in v.
func (e *propagator) norms(v *laws) []float64 {
	sums := make([]float64, v.cols)
	down := math.Ldexp(1, -e.width)
	for y := range e.n {
		scale := 1 / e.m.Pi.Float(y)
		for c := range sums {
			f := 0.0
			for i := e.limbs - 1; i >= 0; i-- {
				f = f*down + v.p[i][y*v.cols+c]
			}
			sums[c] += f * f * scale
		}
	}
	for c, sum := range sums {
		sums[c] = 1.001 * math.Sqrt(max(1, sum))
	}
	return sums
}
