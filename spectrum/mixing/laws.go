package mixing

import (
	"math"
	"math/big"
	"slices"
)

// laws holds computed laws side by side: law c gives state y the probability at
// place y·cols + c of mass. It is within errs[c] of its true value, in the 1-norm. A step
// of the chain never stretches that norm, so errors only add up.
//
// A distance that divides by a tiny π needs more. Float64 gives it for nothing as long as no
// term is negative, which rules out Chebyshev series and balanced squares. In such an
// entrywise propagator each probability is out by a relative errs[c], and beyond that
// the law is out by only errs[c]·2^-amplification in the 1-norm.
type laws struct {
	cols int
	mass vector
	errs []*big.Float

	starts []int // set only at time 0, and only if all are states
}

// maxTrackedError is the largest error that is tracked. The bounds on rounding rely on
// it, to know that a computed law has norm at most 9/8.
var maxTrackedError = big.NewFloat(0.125)

// maxError returns the largest error.
func (v *laws) maxError() *big.Float { return slices.MaxFunc(v.errs, (*big.Float).Cmp) }

// unusable reports whether rounding has left nothing to be said of the laws.
func (v *laws) unusable() bool { return v.maxError().Cmp(maxTrackedError) > 0 }

// pointMasses returns the laws at time 0.
func (p *propagator) pointMasses(starts []int) *laws {
	v := &laws{cols: len(starts), mass: p.newVector(p.n * len(starts)), starts: starts}
	err := new(big.Float)
	if p.arithmetic == floating {
		// A tiny mass on every state keeps clear of subnormal numbers, which are slow.
		for y := range p.n {
			floor := 0x1p-200
			if p.entrywise {
				floor = math.Ldexp(floor, -p.amplification())
			} else if p.m.Reversible {
				floor *= p.m.Pi.Float(y)
			}
			for c := range starts {
				v.mass[0][y*v.cols+c] = floor
			}
		}
		err = ldexp(float64(p.n), -200)
	}
	v.errs = slices.Repeat([]*big.Float{err}, v.cols)
	for c, x := range starts {
		if x < p.n {
			v.mass[0][x*v.cols+c] = 1
			continue
		}
		mass := new(big.Float).SetPrec(uint(p.precision() + 8))
		for _, y := range p.support(x) {
			p.set(v.mass, y*v.cols+c, mass.SetRat(p.startLaw[y]))
		}
		rounding := ldexp(2, -p.precision())
		if p.arithmetic != floating {
			rounding = ldexp(2*float64(p.n), -p.precision())
		}
		v.errs[c] = addUp(err, rounding)
		v.starts = nil
	}
	return v
}

// columns returns the given columns of v.
func (p *propagator) columns(v *laws, cols []int) *laws {
	out := &laws{cols: len(cols), mass: p.newVector(p.n * len(cols))}
	for _, col := range cols {
		out.errs = append(out.errs, v.errs[col])
	}
	for i, limb := range v.mass {
		for y := range p.n {
			from := limb[y*v.cols:]
			to := out.mass[i][y*out.cols:]
			for c, col := range cols {
				to[c] = from[col]
			}
		}
	}
	return out
}

// copyColumnsFrom replaces the given columns of v by those of next.
func (v *laws) copyColumnsFrom(next *laws, cols []int) {
	for i, limb := range v.mass {
		for row := 0; row < len(limb); row += v.cols {
			for _, c := range cols {
				limb[row+c] = next.mass[i][row+c]
			}
		}
	}
	for _, c := range cols {
		v.errs[c] = next.errs[c]
	}
	v.starts = nil
}

// floatRow returns the probabilities that the laws give to the state y, each to a few units of
// float64. It may use the storage of scratch.
func (p *propagator) floatRow(v *laws, y int, scratch []float64) []float64 {
	if p.arithmetic == floating {
		return v.mass[0][y*v.cols:][:v.cols]
	}
	down := math.Ldexp(1, -p.width)
	clear(scratch)
	for _, limb := range slices.Backward(v.mass) {
		for c := range scratch {
			scratch[c] = scratch[c]*down + limb[y*v.cols+c]
		}
	}
	return scratch
}

// norms returns a bound, at least 1, on √(Σ v(y)²/π(y)) for each law in v.
func (p *propagator) norms(v *laws) []float64 {
	sums := make([]float64, v.cols)
	row := make([]float64, v.cols)
	for y := range p.n {
		scale := 1 / p.m.Pi.Float(y)
		for c, f := range p.floatRow(v, y, row) {
			sums[c] += f * f * scale
		}
	}
	for c, sum := range sums {
		sums[c] = 1.001 * math.Sqrt(max(1, sum))
	}
	return sums
}
