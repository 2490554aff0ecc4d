package spectrum

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	epsilon = 0x1p-52 // twice the largest relative error of one rounding

	// blockStates is how many states a thread takes at once. Sums are formed by
	// blocks and added in order, so threads do not change them.
	blockStates = 4096

	// sharedCost is the least cost of a product that repays waking other threads at each step.
	sharedCost = 300_000
)

// An operator is a symmetric matrix A of norm at most 1.
type operator interface {
	// shape returns the order of A, how many rows apply must be given at once,
	// and the cost of a product, in units of about a nanosecond.
	shape() (n, block, cost int)
	// apply sets w to a·Av + b·w in rows lo to hi−1.
	apply(w, v []float64, lo, hi int, a, b float64)
	// roundingError estimates the error of a product with a unit vector.
	roundingError() float64
}

// lanczos is Lanczos's three-term recurrence on the part of an operator that is
// orthogonal to some locked unit vectors. It keeps two vectors and lets them
// lose orthogonality: that only makes copies of eigenvalues that have converged
// (Paige), which is harmless at the ends of the spectrum.
type lanczos struct {
	op     operator
	locked [][]float64
	crew   *work.Crew
	tridiagonal

	v, w         []float64 // the latest vector and the one before, not normalised
	vNorm, wNorm float64
	sums         []float64 // room for the partial sums of each block

	// The multiples of v and of the locked vectors to take from w, and the two passes
	// over a block. They are kept here so that a step allocates nothing.
	vMultiple                  float64
	lockedMultiples            []float64
	multiplyPass, subtractPass func(lo, hi int, sums []float64)
}

// newLanczos starts from a seeded random vector. One with any symmetry would miss eigenvalues.
func newLanczos(ctx context.Context, op operator, locked [][]float64) (*lanczos, error) {
	const usualSteps = 96
	n, block, _ := op.shape()
	blocks := (n + block - 1) / block
	l := &lanczos{
		op:              op,
		locked:          locked,
		crew:            work.NewCrew(),
		tridiagonal:     tridiagonal{alpha: make([]float64, 0, usualSteps), beta: make([]float64, 0, usualSteps)},
		v:               pages.Make[float64](n),
		w:               pages.Make[float64](n),
		wNorm:           1,
		sums:            make([]float64, blocks*(1+2*len(locked))),
		lockedMultiples: make([]float64, len(locked)),
	}
	l.multiplyPass = l.multiplyBlock
	l.subtractPass = l.subtractBlock
	source := rand.NewPCG(0x6f6464, uint64(len(locked)))
	for x := range l.w {
		l.w[x] = float64(int64(source.Uint64())) * 0x1p-63
	}
	norm, err := l.deflate(ctx)
	l.v, l.w = l.w, l.v
	l.vNorm = norm
	return l, err
}

// sumOverBlocks runs a pass on every block of rows. The pass sets count sums, whose totals are returned.
func (l *lanczos) sumOverBlocks(
	ctx context.Context, count int, pass func(lo, hi int, sums []float64),
) ([]float64, error) {
	n, block, cost := l.op.shape()
	blocks := (n + block - 1) / block
	totals := l.sums[:count]
	if blocks == 1 {
		pass(0, n, totals)
		return totals, ctx.Err()
	}
	if cost < sharedCost {
		ctx = work.WithThreads(ctx, 1)
	}
	err := l.crew.Each(ctx, blocks, func(_, b int) error {
		pass(b*block, min(n, (b+1)*block), l.sums[b*count:][:count])
		return nil
	})
	for b := 1; b < blocks; b++ {
		floats.Add(totals, l.sums[b*count:][:count])
	}
	return totals, err
}

// multiplyBlock sets rows lo to hi−1 of w to Aq − βq₋, where q and q₋ are v and w normalised. Its sums
// are w·v, and then w·u and v·u for each locked vector u.
func (l *lanczos) multiplyBlock(lo, hi int, sums []float64) {
	l.op.apply(l.w, l.v, lo, hi, 1/l.vNorm, -l.vNorm/l.wNorm)
	v, w := l.v[lo:hi], l.w[lo:hi]
	if len(l.locked) == 1 {
		sums[0], sums[1], sums[2] = kernel.Best().Dots(w, v, l.locked[0][lo:hi])
		return
	}
	sums[0] = floats.Dot(w, v)
	for i, u := range l.locked {
		sums[1+2*i], sums[2+2*i] = floats.Dot(w, u[lo:hi]), floats.Dot(v, u[lo:hi])
	}
}

// subtractBlock takes the stored multiples of v and of the locked vectors from rows lo to hi−1 of w.
// Its one sum is w·w.
func (l *lanczos) subtractBlock(lo, hi int, sums []float64) {
	w := l.w[lo:hi]
	if len(l.locked) == 1 {
		sums[0] = kernel.Best().Subtract(w, l.vMultiple, l.v[lo:hi], l.lockedMultiples[0], l.locked[0][lo:hi])
		return
	}
	floats.AddScaled(w, -l.vMultiple, l.v[lo:hi])
	for i, u := range l.locked {
		if l.lockedMultiples[i] != 0 {
			floats.AddScaled(w, -l.lockedMultiples[i], u[lo:hi])
		}
	}
	sums[0] = floats.Dot(w, w)
}

// subtract takes vMultiple·v and the stored multiples of the locked vectors from w, and returns its norm.
func (l *lanczos) subtract(ctx context.Context, vMultiple float64) (float64, error) {
	l.vMultiple = vMultiple
	sums, err := l.sumOverBlocks(ctx, 1, l.subtractPass)
	return math.Sqrt(sums[0]), err
}

// deflate makes w orthogonal to the locked vectors, and returns its norm.
func (l *lanczos) deflate(ctx context.Context) (float64, error) {
	for i, u := range l.locked {
		l.lockedMultiples[i] = floats.Dot(l.w, u)
	}
	return l.subtract(ctx, 0)
}

// step adds a row to the tridiagonal matrix. After an error no step may follow.
func (l *lanczos) step(ctx context.Context) error {
	sums, err := l.sumOverBlocks(ctx, 1+2*len(l.locked), l.multiplyPass)
	if err != nil {
		return err
	}
	alpha := sums[0] / l.vNorm
	clear(l.lockedMultiples)
	for i := range l.lockedMultiples {
		// What rounding left in v must go too, or it grows by α/β a step.
		wu, vu := sums[1+2*i], sums[2+2*i]
		if part := wu - alpha/l.vNorm*vu; math.Abs(part) > epsilon/4 {
			l.lockedMultiples[i] = part
		}
	}
	beta, err := l.subtract(ctx, alpha/l.vNorm)
	if err == nil && beta < nearBreakdown {
		beta, err = l.deflate(ctx) // so much cancelled that once is not enough
	}
	if err != nil {
		return err
	}
	if beta < epsilon {
		beta = 0
	}
	l.alpha = append(l.alpha, alpha)
	l.beta = append(l.beta, beta)
	l.v, l.w = l.w, l.v
	l.vNorm, l.wNorm = beta, l.vNorm
	return nil
}

// nearBreakdown is the β below which the vectors so far almost span an invariant subspace.
const nearBreakdown = 1e-5

// run steps until the given ends have converged, or there have been limit steps in all. It leaves
// bounds in every end, also if ctx ends.
func (l *lanczos) run(ctx context.Context, limit int, ends ...*ritz) error {
	var err error
	nextCheck := 0
	for len(l.alpha) < limit && !allConverged(ends) {
		err = l.step(ctx)
		if err != nil {
			break
		}
		steps := len(l.alpha)
		if steps < nextCheck && l.beta[steps-1] >= nearBreakdown {
			continue
		}
		nextCheck = l.nextCheck()
		for _, end := range ends {
			end.check(l)
		}
		if len(l.v) > blockStates {
			work.Report(ctx, "eigenvalues", steps, 0)
		}
	}
	for _, end := range ends {
		end.boundUnconverged(l)
	}
	return err
}

// nextCheck returns the step at which to test for convergence again. After k steps a test costs about as
// much as a product with 100k entries, so the cheaper the operator, the rarer the tests.
func (l *lanczos) nextCheck() int {
	n, _, cost := l.op.shape()
	k := len(l.alpha)
	dimension := n - len(l.locked)
	switch {
	case cost < blockStates: // a test costs a dozen steps
		return max(k+min(24, 1+k/3), min(80, dimension))
	case cost < 4*blockStates && k < 24:
		return min(24, dimension)
	}
	return k + 1 + min(500*k/cost, max(7, k/16))
}

func allConverged(ends []*ritz) bool {
	return !slices.ContainsFunc(ends, func(end *ritz) bool { return !end.converged })
}
