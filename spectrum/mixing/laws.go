package mixing

import (
	"math"
	"math/big"
	"slices"
)

// laws holds computed laws side by side: law c gives state y the probability at
// place y·cols + c. It is within errs[c] of its true value, in the 1-norm. A step
// of the chain never stretches that norm, so errors only add up.
//
// A distance that divides by a tiny π needs more. Float64 gives it for nothing as long as no
// term is negative, which rules out Chebyshev series and balanced squares. In such an
// entrywise propagator each probability is out by a relative errs[c], and beyond that
// the law is out by only errs[c]·2^-amplification in the 1-norm.
type laws struct {
	cols int
	p    vector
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
func (e *propagator) pointMasses(starts []int) *laws {
	v := &laws{cols: len(starts), p: e.newVector(e.n * len(starts)), starts: starts}
	err := new(big.Float)
	if e.arithmetic == floating {
		// A trace on every state keeps clear of subnormal numbers, which are slow.
		for y := range e.n {
			trace := 0x1p-200
			if e.entrywise {
				trace = math.Ldexp(trace, -e.amplification())
			} else if e.m.Reversible {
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
		if x < e.n {
			v.p[0][x*v.cols+c] = 1
			continue
		}
		mass := new(big.Float).SetPrec(uint(e.precision() + 8))
		for _, y := range e.support(x) {
			e.set(v.p, y*v.cols+c, mass.SetRat(e.startLaw[y]))
		}
		rounding := ldexp(2, -e.precision())
		if e.arithmetic != floating {
			rounding = ldexp(2*float64(e.n), -e.precision())
		}
		v.errs[c] = addUp(err, rounding)
		v.starts = nil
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

// floatRow returns the probabilities that the laws give to the state y, each to a few units of
// float64. It may use the storage of room.
func (e *propagator) floatRow(v *laws, y int, room []float64) []float64 {
	if e.arithmetic == floating {
		return v.p[0][y*v.cols:][:v.cols]
	}
	down := math.Ldexp(1, -e.width)
	clear(room)
	for _, limb := range slices.Backward(v.p) {
		for c := range room {
			room[c] = room[c]*down + limb[y*v.cols+c]
		}
	}
	return room
}

// norms returns a bound, at least 1, on √(Σ v(y)²/π(y)) for each law in v.
func (e *propagator) norms(v *laws) []float64 {
	sums := make([]float64, v.cols)
	row := make([]float64, v.cols)
	for y := range e.n {
		scale := 1 / e.m.Pi.Float(y)
		for c, f := range e.floatRow(v, y, row) {
			sums[c] += f * f * scale
		}
	}
	for c, sum := range sums {
		sums[c] = 1.001 * math.Sqrt(max(1, sum))
	}
	return sums
}
