package spectrum

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
)

// A side is an end of the spectrum. Every method here finds a largest
// eigenvalue: that of A for the top, and that of −A for the bottom.
type side int

const (
	top side = iota
	bottom
)

// sign returns 1 for the top and −1 for the bottom.
func (s side) sign() float64 { return float64(1 - 2*s) }

// A ritz is what a Lanczos run knows of one extreme eigenvalue.
//
// The Ritz value is a lower bound. A small residual gives no upper bound, for a
// larger eigenvalue may hide close by; but a random start has a part of about
// 1/√n along every eigenvector, and christoffelSum tells where so much can no longer be.
type ritz struct {
	side      side
	tolerance func(value float64) float64

	value, lo, hi float64
	lastRise      float64 // the last change of value
	converged     bool

	// The run as it was when the bounds were set, from which ritzVectors repeats it.
	op     operator
	locked [][]float64
	t      tridiagonal
}

// An eigenvalue above hi needs a start that has less than the square root of
// these shares of its fair part. Just above a converged value the bound tightens
// in proportion to the distance, so it may begin more loosely.
const (
	convergedShare = 1e-4
	stoppedShare   = 1e-12
)

// newRitz returns what is known before any step: that the eigenvalue lies in [−1, 1].
func newRitz(s side, tolerance func(float64) float64) *ritz {
	return &ritz{side: s, tolerance: tolerance, value: -1, lastRise: 3, lo: -1, hi: 1}
}

// check updates the Ritz value, and sets the bounds for good if it has converged.
func (r *ritz) check(l *lanczos) {
	if r.converged {
		return
	}
	halfway := l.christoffelSum(r.side, r.value+r.tolerance(r.value)/2)
	if halfway == 0 { // the Ritz value has risen
		value := l.largest(r.side, r.value+r.lastRise)
		r.lastRise = value - r.value
		r.value = value
		halfway = l.christoffelSum(r.side, r.value+r.tolerance(r.value)/2)
	}
	// A sum that is large but flat only says that the Ritz value has little weight, so it must grow too.
	hi := r.value + r.tolerance(r.value)
	if halfway > 0 && l.christoffelSum(r.side, hi) >= max(3*halfway, float64(len(l.v))/convergedShare) {
		r.setBounds(l, l.largest(r.side, hi), hi)
		r.converged = true
	}
}

// boundUnconverged sets the bounds of an eigenvalue that has not converged, as narrow as the run so far allows.
func (r *ritz) boundUnconverged(l *lanczos) {
	if r.converged || len(l.alpha) == 0 {
		return
	}
	value := l.largest(r.side, aboveSpectrum)
	width := r.tolerance(value)
	for width < 2 && l.christoffelSum(r.side, value+width) < float64(len(l.v))/stoppedShare {
		width *= 1.25
	}
	r.setBounds(l, value, value+width)
}

// setBounds stores the interval from the Ritz value to hi, widened for rounding, and the run that gave it.
func (r *ritz) setBounds(l *lanczos, value, hi float64) {
	slack := l.op.roundingError() + epsilon*(8+2*math.Sqrt(float64(len(l.alpha))))
	if computed := len(l.locked) - 1; computed > 0 {
		slack += math.Sqrt(float64(computed)) * finestTolerance // these are not exact eigenvectors
	}
	r.value = value
	r.lo, r.hi = value-slack, hi+slack
	r.op = l.op
	r.locked = l.locked
	r.t = l.tridiagonal
}

// ritzVectors returns a unit vector for each of some ends of one run. The run kept no basis, so it is repeated.
func ritzVectors(ctx context.Context, ends ...*ritz) ([][]float64, error) {
	l, err := newLanczos(ctx, ends[0].op, ends[0].locked)
	vectors := make([][]float64, len(ends))
	coordinates := make([][]float64, len(ends)) // of each vector, in the run's basis
	steps := 0
	for i, end := range ends {
		vectors[i] = make([]float64, len(l.v))
		coordinates[i] = end.t.eigenvector(end.side, end.value)
		steps = max(steps, len(coordinates[i]))
	}
	for k := 0; k < steps && err == nil; k++ {
		for i, y := range coordinates {
			if k < len(y) {
				floats.AddScaled(vectors[i], y[k]/l.vNorm, l.v)
			}
		}
		if k+1 < steps {
			err = l.step(ctx)
		}
	}
	for _, v := range vectors {
		normalise(v)
	}
	return vectors, err
}

// orthonormalise makes v a unit vector orthogonal to some others, to which it nearly is.
func orthonormalise(v []float64, others [][]float64) {
	projectOut(v, others)
	normalise(v)
}

// normalise scales v to length 1.
func normalise(v []float64) { floats.Scale(1/floats.Norm(v, 2), v) }
