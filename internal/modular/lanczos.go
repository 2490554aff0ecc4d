package modular

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
)

// errBreakdown says that Lanczos's process met a zero pivot. From a random start its chance is about n²/P
// at most.
var errBreakdown = errors.New("the Lanczos process broke down")

// lanczos is Lanczos's two-sided process modulo a prime, for a matrix M. It builds right vectors
// v_(j+1) = (M − α_j)·v_j − β_j·v_(j−1), and left ones u_j in the same way from Mᵀ, with u_i·v_j = 0 just
// if i ≠ j. In the basis v, M is tridiagonal. The arithmetic is exact, so no vector needs to be
// orthogonalised again, and a step costs little more than its sparse products.
type lanczos struct {
	f      montgomery
	matrix *residueMatrix
	// weights, if not nil, are lifted and make diag(weights)·M symmetric. Then u = diag(weights)·v.
	weights []uint64
	uniform bool // the weights are all equal, so u is v itself
	random  *rand.Rand

	right, left [2][]uint64 // the present vector, and the one before
	inverse     uint64      // 1/(u·v) at the step before, or 0 at a start
	// minors are the characteristic polynomials of the tridiagonal matrix so far, and of it less a row.
	minors [2][]uint64
	sums   []accumulator // scratch
}

func newLanczos(f montgomery, matrix *residueMatrix, seed uint64) *lanczos {
	n := len(matrix.ends)
	l := &lanczos{f: f, matrix: matrix, random: rand.New(rand.NewPCG(f.P, seed)), sums: make([]accumulator, n)}
	l.minors[0] = []uint64{1}
	return l
}

func (l *lanczos) randomVector(v []uint64) []uint64 {
	for i := range v {
		v[i] = l.random.Uint64N(l.f.P)
	}
	return v
}

// start begins a new diagonal block at the given vectors.
func (l *lanczos) start(right, left []uint64) {
	l.right = [2][]uint64{right, right}
	l.left = [2][]uint64{left, left}
	l.inverse = 0
}

// weigh returns the left vector that the weights give for v, in u unless that is v itself.
func (l *lanczos) weigh(u, v []uint64) []uint64 {
	if l.uniform {
		return v
	}
	for x, weight := range l.weights {
		u[x] = l.f.reduce(accumulator{}.plus(weight, v[x]))
	}
	return u
}

// step computes the next vectors into the given storage.
func (l *lanczos) step(right, left []uint64) error {
	f := l.f
	pivot := f.longDot(l.left[0], l.right[0])
	if pivot == 0 {
		return errBreakdown
	}
	beta := f.Mul(pivot, l.inverse)
	l.inverse = f.Inv(pivot)
	f.times(right, l.matrix, l.right[0])
	alpha := f.Mul(f.longDot(l.left[0], right), l.inverse)
	f.subtractTwo(right, alpha, l.right[0], beta, l.right[1])
	if l.weights != nil {
		left = l.weigh(left, right)
	} else {
		f.transposeTimes(left, l.matrix, l.left[0], l.sums)
		f.subtractTwo(left, alpha, l.left[0], beta, l.left[1])
	}
	l.right = [2][]uint64{right, l.right[0]}
	l.left = [2][]uint64{left, l.left[0]}

	// The next minor is (x − α) times this one, less β times the one before.
	minor := l.minors[0]
	next := append(append(make([]uint64, 0, len(minor)+2), 0), minor...)
	f.subtractTwo(next[:len(minor)], alpha, minor, beta, append(l.minors[1], 0))
	l.minors = [2][]uint64{next, minor}
	return nil
}

// longDot is [Field.Dot] for any length.
func (f Field) longDot(a, b []uint64) (sum uint64) {
	for from := 0; from < len(a); from += MaxTerms {
		sum = f.Add(sum, f.Dot(a[from:min(from+MaxTerms, len(a))], b[from:]))
	}
	return sum
}

func isZero(v []uint64) bool { return !slices.ContainsFunc(v, func(c uint64) bool { return c != 0 }) }

// A basis is the storage for all the vectors of one process. Its lefts may be its rights.
type basis struct{ rights, lefts [][]uint64 }

func squareMatrix(n int) [][]uint64 { return slices.Collect(slices.Chunk(make([]uint64, (n+1)*n), n)) }

// charPoly returns det(xI − M), unless the restarts would take more than so many multiplications.
//
// When both vectors vanish, the v so far span an invariant subspace, and so do the vectors that are
// orthogonal to all the u. The process starts again among those, as often as the most repeated eigenvalue
// has eigenvectors. Chance decides only whether it breaks down: n pivots that are not zero prove the result.
func (l *lanczos) charPoly(ctx context.Context, b basis, budget float64) ([]uint64, error) {
	n := len(l.matrix.ends)
	inverses := make([]uint64, 0, n)
	for k := range n {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if k == 0 || isZero(l.right[0]) && isZero(l.left[0]) {
			right := l.randomOutside(b.rights[k], b.rights, b.lefts, inverses)
			budget -= float64(2 * k * n)
			if l.weights != nil {
				l.start(right, l.weigh(b.lefts[k], right))
			} else {
				l.start(right, l.randomOutside(b.lefts[k], b.lefts, b.rights, inverses))
				budget -= float64(2 * k * n)
			}
			if budget < 0 {
				return nil, ErrBudget
			}
		}
		if err := l.step(b.rights[k+1], b.lefts[k+1]); err != nil {
			return nil, err
		}
		inverses = append(inverses, l.inverse)
	}
	return l.minors[0], nil
}

// randomOutside sets v to a random vector less its parts along the first vectors of one side, so that it is
// orthogonal to those of the other. The inverses are those of their pivots.
func (l *lanczos) randomOutside(v []uint64, side, other [][]uint64, inverses []uint64) []uint64 {
	l.randomVector(v)
	sums := l.sums[:len(v)]
	clear(sums)
	for i, inverse := range inverses {
		part := l.f.Mul(l.f.Dot(other[i], v), inverse)
		for x, c := range side[i][:len(sums)] {
			sums[x] = sums[x].plus(part, c)
		}
	}
	for x, sum := range sums {
		v[x] = l.f.Sub(v[x], l.f.residue(sum))
	}
	return v
}

// minimalPolynomial returns the monic q of least degree with q(M)·v = 0, unless that degree is over the
// limit. The right vector after j steps is the jth minor of M times v, so it is the minor at which that vanishes.
func (l *lanczos) minimalPolynomial(ctx context.Context, v []uint64, maxDegree int) ([]uint64, error) {
	n := len(v)
	l.start(v, l.randomVector(make([]uint64, n)))
	storage := slices.Collect(slices.Chunk(make([]uint64, 6*n), n))
	for k := 0; !isZero(l.right[0]); k++ {
		if k >= maxDegree {
			return nil, ErrBudget
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := l.step(storage[k%3], storage[3+k%3]); err != nil {
			return nil, err
		}
	}
	return l.minors[0], nil
}
