package spectrum

import (
	"context"
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A ranking says which eigenvalues lead.
type ranking int

const (
	byModulus ranking = iota
	byRealPart
)

const (
	// A cycle has at least fewestVectors in its basis. As its filter grows it gets up to
	// mostVectors, while they have at most basisEntries entries.
	fewestVectors = 20
	mostVectors   = 80
	basisEntries  = 1 << 24

	// maxResidual is the most by which a subspace that is accepted may fail to be invariant.
	maxResidual = 1e-9
	// leastShare is the least part that a random start, whose entries are standard normal, is taken to have
	// along any given unit vector. It has less with about this probability.
	leastShare = 1e-6
	// The squared length of a filtered start is about the number of eigenvalues that the filters have not told
	// from 1. If that is above maxUndamped after a good part of the budget, the rest would be spent in vain.
	maxUndamped = 500
)

// errUnresolved says that Arnoldi's method used up its budget, or found only what rounding may have made.
var errUnresolved = work.Limitf("the leading eigenvalues of this chain, which is not reversible, " +
	"are too crowded or too sensitive to rounding to be told apart")

// An arnoldi finds the leading invariant subspace of a class's matrix B, orthogonally to some locked vectors.
//
// It runs Arnoldi's method on a filter F, which is a power of B or, to rank by real part, exp(tB). A cycle that
// does not converge is followed by one with a filter twice as strong, from the start times a power of F. The
// usual restart, with Ritz values as shifts, may damp the leading eigenvector and settle on another. A power
// of F cannot: it favours the leading eigenvalue over every other.
type arnoldi struct {
	matrix  *classMatrix
	ranking ranking
	locked  [][]float64 // orthonormal, and spanning an invariant subspace
	random  *rand.Rand
	budget  work.Budget // what is left

	// ceiling bounds the modulus of every eigenvalue that is not locked, even if the matrix is far from
	// normal. For a unit left eigenvector u of λ, and a start v, |λ|ᵏ·|u·v| = |u·Bᵏv| ≤ ‖Bᵏv‖.
	ceiling float64
}

func newArnoldi(matrix *classMatrix, r ranking, seed int, budget work.Budget) *arnoldi {
	return &arnoldi{
		matrix: matrix, ranking: r, locked: matrix.known(), random: work.Generator(uint64(seed)),
		budget: budget, ceiling: 1,
	}
}

// A filter is a power of a polynomial in B. On an eigenvalue z its modulus is exp(length·(g(z) − shift)), where
// g is log|z| or Re z, by the ranking.
type filter struct {
	coefficients  []float64 // from the constant up
	power         int
	length, shift float64
}

// newFilter returns a filter of about the given length. The shift should be near the greatest g, so that
// nothing overflows.
func newFilter(r ranking, length int, shift float64) filter {
	f := filter{length: float64(length), shift: shift}
	if r == byModulus {
		f.coefficients = []float64{0, math.Exp(-shift)}
		f.power = length
		return f
	}
	// The terms of exp(t(z − shift)) add up to exp(t(1 − shift)) at most, so this t keeps cancellation small.
	f.power = max(1, int(math.Ceil(f.length*(1-shift)/4)))
	t := f.length / float64(f.power)
	for k := 0.0; k < t+6*math.Sqrt(t)+6; k++ {
		logFactorial, _ := math.Lgamma(k + 1)
		f.coefficients = append(f.coefficients, math.Exp(k*math.Log(t)-logFactorial-t*shift))
	}
	return f
}

// clusterRatio returns the ratio of successive Ritz values, in modulus, below which a cluster ends. It is
// wide at first, to keep together the values that rounding scatters from a Jordan block. A long filter means
// that the spectrum is crowded, and may have no such gap.
func (f filter) clusterRatio() float64 {
	if f.length < 32 {
		return 0.9
	}
	return 0.99
}

// filtered returns Fv, without its part along the locked vectors.
func (a *arnoldi) filtered(ctx context.Context, f filter, v []float64) ([]float64, error) {
	n := len(v)
	degree := len(f.coefficients) - 1
	a.budget -= work.Budget(f.power) * (work.Budget(degree)*a.matrix.cost() + work.Budget(len(a.locked)*n))
	if a.budget < 0 {
		return nil, errUnresolved
	}
	v = slices.Clone(v)
	sum, product := make([]float64, n), make([]float64, n)
	for range f.power {
		floats.ScaleTo(sum, f.coefficients[degree], v)
		for _, c := range slices.Backward(f.coefficients[:degree]) { // Horner's rule
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			a.matrix.times(product, sum)
			sum, product = product, sum
			if c > 1e-30 {
				floats.AddScaled(sum, c, v)
			}
		}
		projectOut(sum, a.locked)
		v, sum = sum, v
	}
	return v, nil
}

// projectOut takes from v its parts along some orthonormal vectors, and returns their sizes.
func projectOut(v []float64, others [][]float64) []float64 {
	parts := make([]float64, len(others))
	for i, u := range others {
		parts[i] = floats.Dot(v, u)
		floats.AddScaled(v, -parts[i], u)
	}
	return parts
}

// A cluster is some leading eigenvalues, and orthonormal vectors that extend an invariant subspace by them.
type cluster struct {
	values  []complex128
	vectors [][]float64
}

// leading returns one or more clusters, from the first on. A single start shows an eigenvalue only as often
// as the size of its largest Jordan block. To see the rest, lock the vectors and call again.
func (a *arnoldi) leading(ctx context.Context) ([]cluster, error) {
	start := make([]float64, a.matrix.order())
	for x := range start {
		start[x] = a.random.NormFloat64()
	}
	projectOut(start, a.locked)
	logNorm := math.Log(floats.Norm(start, 2)) // of the start, times all the filters so far
	normalise(start)
	var totalLength, shift float64
	lateBudget := a.budget - a.budget/32
	// Successive lengths are coprime, so eigenvalues whose powers coincide in one cycle are parted in the next.
	for length := 1; ; length = 2*length + 1 {
		f := newFilter(a.ranking, length, shift)
		steps := min(fewestVectors+length/2, mostVectors, max(fewestVectors, basisEntries/len(start)))
		k := &krylov{basis: [][]float64{start}, hessenberg: mat.NewDense(steps+1, steps, nil)}
		clusters, err := a.cycle(ctx, f, k)
		if err != nil || clusters != nil {
			return clusters, err
		}
		var logGrowth float64
		start, logGrowth = k.highestPower()
		if math.IsNaN(logGrowth) || math.IsInf(logGrowth, 0) {
			return nil, errUnresolved
		}
		cycleLength := f.length * float64(k.steps)
		shift += logGrowth / cycleLength
		logNorm += shift * cycleLength
		totalLength += cycleLength
		logUndamped := 2 * logNorm
		if a.ranking == byModulus {
			a.ceiling = min(a.ceiling, math.Exp((logNorm-math.Log(leastShare))/totalLength))
		} else {
			logUndamped -= 2 * totalLength
		}
		if a.budget < lateBudget && logUndamped > math.Log(maxUndamped) {
			return nil, errUnresolved
		}
	}
}

// cycle extends a Krylov basis until it is full, or returns the clusters that have converged before that.
func (a *arnoldi) cycle(ctx context.Context, f filter, k *krylov) ([]cluster, error) {
	_, steps := k.hessenberg.Dims()
	for k.steps < steps && !k.exhausted {
		w, err := a.filtered(ctx, f, k.basis[k.steps])
		if err != nil {
			return nil, err
		}
		if norm := floats.Norm(w, 2); !(norm < 1e150) {
			return nil, errUnresolved
		}
		k.extend(w, a.locked)
		a.budget -= work.Budget((k.steps + len(a.locked)) * len(w))
		if k.exhausted || k.steps == steps || k.steps%10 == 0 && f.length > 100 {
			if clusters := a.converged(f, k); clusters != nil {
				return clusters, nil
			}
		}
		work.Report(ctx, "eigenvalues", k.steps*int(f.length), 0)
	}
	return nil, nil
}

// converged returns the leading clusters of Ritz values that have converged, and whose vectors B itself leaves
// invariant.
func (a *arnoldi) converged(f filter, k *krylov) []cluster {
	m := k.steps
	form := newSchurForm(k.hessenberg.Slice(0, m, 0, m), cmplx.Abs)
	if form == nil {
		return nil
	}
	var clusters []cluster
	var residual float64
	known := slices.Clone(a.locked)
	first := 0
	for j, value := range form.values {
		modulus := cmplx.Abs(value)
		residual = math.Hypot(residual, k.hessenberg.At(m, m-1)*form.vectors.At(m-1, j))
		tooFaint := first > 0 && modulus < cmplx.Abs(form.values[0])/16
		if tooFaint || residual > finestTolerance*modulus && !k.exhausted {
			break
		}
		if j+1 < m && cmplx.Abs(form.values[j+1]) >= f.clusterRatio()*modulus {
			continue
		}
		vectors := form.lift(k.basis, first, j+1)
		projected, leak := a.matrix.project(known, vectors)
		own := newSchurForm(projected, cmplx.Abs)
		if own == nil || leak > maxResidual || first > 0 && leak > 10*finestTolerance {
			break
		}
		clusters = append(clusters, cluster{own.values, vectors})
		if a.ranking == byModulus {
			break // only the greatest modulus is ever wanted
		}
		known = append(known, vectors...)
		first = j + 1
	}
	return clusters
}

// project returns QᵀBQ for some orthonormal vectors Q, and the norm of the part of BQ that lies outside the span
// of Q and the locked vectors.
func (b *classMatrix) project(locked, q [][]float64) (projected *mat.Dense, residual float64) {
	projected = mat.NewDense(len(q), len(q), nil)
	w := make([]float64, b.order())
	for j, v := range q {
		b.times(w, v)
		projectOut(w, locked)
		projected.SetCol(j, projectOut(w, q))
		residual = math.Hypot(residual, floats.Norm(w, 2))
	}
	return projected, residual
}

// A krylov is Arnoldi's decomposition FV = V₊H after some steps, where V₊ is V and one more vector.
type krylov struct {
	basis      [][]float64
	hessenberg *mat.Dense
	steps      int
	exhausted  bool // F maps the span of V to itself, but for rounding
}

// extend takes a step, given F times the last vector of the basis.
func (k *krylov) extend(w []float64, locked [][]float64) {
	parts := projectOut(w, k.basis)
	projectOut(w, locked)
	floats.Add(parts, projectOut(w, k.basis)) // twice is enough (Kahan and Parlett)
	norm := floats.Norm(w, 2)
	for i, part := range append(parts, norm) {
		k.hessenberg.Set(i, k.steps, part)
	}
	k.steps++
	k.exhausted = norm <= finestTolerance/10*mat.Norm(k.hessenberg, 1)
	if norm > 0 {
		floats.Scale(1/norm, w)
	}
	k.basis = append(k.basis, w)
}

// highestPower returns Fᵐv scaled to length 1, and the logarithm of its length, for the start v and m steps.
func (k *krylov) highestPower() (unit []float64, logNorm float64) {
	coordinates := mat.NewVecDense(1, []float64{1})
	for j := 1; j <= k.steps; j++ {
		next := new(mat.VecDense)
		next.MulVec(k.hessenberg.Slice(0, j+1, 0, j), coordinates)
		norm := next.Norm(2)
		logNorm += math.Log(norm)
		next.ScaleVec(1/norm, next)
		coordinates = next
	}
	return combination(k.basis, coordinates.RawVector().Data), logNorm
}
