package spectrum

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"math/cmplx"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A small residual proves nothing about a matrix that is far from normal. So every search here is made twice,
// from independent starts: on B for a right invariant subspace, and on Bᵀ for a left one. The angle between
// them measures how sensitive the eigenvalues are, and each checks that the other has missed none.

const (
	// smallClass is the most states in a class whose eigenvalues are all found, whichever are wanted.
	smallClass = 500
	// arnoldiBudget is the work of one search for a leading cluster.
	arnoldiBudget work.Budget = 10 * time.Second
	// maxSubspace is the most eigenvalues that are listed from one large class.
	maxSubspace = 300
	// tieMargin is the difference below which two real parts may be equal.
	tieMargin = 10 * maxResidual
)

// searchBudget returns the work of one search. It is less for a class that can be solved densely instead.
func (b *classMatrix) searchBudget() work.Budget {
	if n := b.order(); n <= MaxComplexStates {
		return min(arnoldiBudget, max(arnoldiBudget/100, work.Budget(n*n)*work.Budget(n)))
	}
	return arnoldiBudget
}

// A subspace is what one side's search found: an orthonormal basis Q of a nearly invariant subspace.
type subspace struct {
	cluster
	projected *mat.Dense // QᵀBQ
	residual  float64
}

// newSubspace projects the matrix on a cluster. The eigenvector for 1 is left out.
func (b *classMatrix) newSubspace(c cluster) subspace {
	s := subspace{cluster: c}
	s.projected, s.residual = b.project(b.known(), c.vectors)
	return s
}

// enclose returns a disc for each eigenvalue of the subspace s, given one from the other side that has at least
// the same eigenvalues.
//
// They are exact for a matrix within the residual of B. To first order, to change that matrix back to B changes
// QᵀBQ by the residual over the least cosine between the two subspaces (Stewart).
func (s subspace) enclose(ctx context.Context, other subspace) ([]disc, error) {
	const (
		safety          = 64   // which also covers a close eigenvalue that both starts have nearly missed
		maxPerturbation = 1e-4 // past which the first order is no guide
	)
	cosines := mat.NewDense(len(other.vectors), len(s.vectors), nil)
	cosines.Apply(func(i, j int, _ float64) float64 { return floats.Dot(other.vectors[i], s.vectors[j]) }, cosines)
	var svd mat.SVD
	if !svd.Factorize(cosines, mat.SVDNone) {
		return nil, errUnresolved
	}
	rounding := epsilon * (4 + math.Sqrt(float64(len(s.vectors[0])))/8)
	perturbation := safety * (max(s.residual, other.residual) + rounding) / slices.Min(svd.Values(nil))
	if !(perturbation < maxPerturbation) {
		return nil, errUnresolved
	}
	return perturbedDiscs(ctx, s.projected, perturbation, 2*perturbation)
}

// fromBothSides runs a search on B and on Bᵀ, and returns the smaller subspace first.
func (b *classMatrix) fromBothSides(
	ctx context.Context, r ranking, search func(side int, a *arnoldi) (cluster, error),
) (small, large subspace, err error) {
	var found [2]subspace
	var errs [2]error
	// Neither stops the other, so that what each has learnt does not depend on the threads.
	err = work.Each(ctx, 2, func(_, side int) error {
		matrix := b
		if side == 1 {
			matrix = b.transposed()
		}
		var c cluster
		c, errs[side] = search(side, newArnoldi(matrix, r, side, b.searchBudget()))
		if errs[side] == nil {
			found[side] = matrix.newSubspace(c)
		}
		return nil
	})
	if len(found[0].vectors) > len(found[1].vectors) {
		slices.Reverse(found[:])
	}
	return found[0], found[1], cmp.Or(err, errs[0], errs[1])
}

// absoluteGap returns 1 less the greatest modulus of an eigenvalue, other than the 1 of a closed class.
// With an error it returns an interval that still holds, and ends at 1.
func (b *classMatrix) absoluteGap(ctx context.Context) (quantity.Quantity, error) {
	ceilings := [2]float64{1, 1}
	small, large, err := b.fromBothSides(ctx, byModulus, func(side int, a *arnoldi) (cluster, error) {
		clusters, err := a.leading(ctx)
		ceilings[side] = a.ceiling
		if err != nil {
			return cluster{}, err
		}
		return clusters[0], nil
	})
	var discs []disc
	if err == nil {
		discs, err = small.enclose(ctx, large)
	}
	if err == nil {
		gap := gapByModulus(listDiscs(1, joinDiscs(discs))[1:])
		if lo, _ := gap.Bounds(); lo <= max(0, 1-cmplx.Abs(large.values[0])) {
			return gap, nil
		}
		err = errUnresolved
	}
	least := new(big.Rat).SetFloat64(1 - max(ceilings[0], ceilings[1]))
	return quantity.Between(quantity.Numerical, least, big.NewRat(1, 1)), err
}

// rightmostDiscs returns discs for the k or more eigenvalues with the greatest real parts, apart from the 1
// of a closed class, and the real part of the next.
func (b *classMatrix) rightmostDiscs(ctx context.Context, k int) (discs []disc, next float64, err error) {
	var nexts [2]float64
	small, large, err := b.fromBothSides(ctx, byRealPart, func(side int, a *arnoldi) (c cluster, err error) {
		c, nexts[side], err = a.rightmost(ctx, k)
		return c, err
	})
	if err != nil {
		return nil, 0, err
	}
	next = max(nexts[0], nexts[1])
	if count := len(small.values); count < len(large.values) {
		next = max(next, real(large.values[count]))
	}
	discs, err = small.enclose(ctx, large)
	return discs, next, err
}

// rightmost returns the k or more eigenvalues with the greatest real parts, in descending order of those, and the
// real part of the next. It locks clusters and starts afresh until a start shows nothing as great as the kth,
// which is how it sees multiplicities.
func (a *arnoldi) rightmost(ctx context.Context, k int) (found cluster, next float64, err error) {
	n := a.matrix.order()
	most := min(maxSubspace, maxLockedEntries/2/n)
	budget := a.budget
	var floors []float64 // for each locked eigenvalue the least real part in its cluster, ascending
	level := math.Inf(-1)
	next = math.Inf(-1)
	for progress := true; progress; {
		if max(k, len(floors)) > most {
			return cluster{}, 0, work.Limitf("of a class of %d states in a chain that is not reversible, at most %d "+
				"eigenvalues can be listed, counted with multiplicity", n, most)
		}
		a.budget = budget
		clusters, err := a.leading(ctx)
		if err != nil {
			return cluster{}, 0, err
		}
		progress = false
		for _, c := range clusters {
			lo, hi := c.realRange()
			if hi < level {
				next = max(next, hi)
				break
			}
			progress = true
			a.locked = append(a.locked, c.vectors...)
			floors = append(floors, slices.Repeat([]float64{lo}, len(c.values))...)
			slices.Sort(floors)
			if len(floors) >= k {
				level = floors[len(floors)-k] - tieMargin
			}
		}
	}
	// Some that were locked early have since been overtaken.
	basis := a.locked[len(a.matrix.known()):]
	projected, _ := a.matrix.project(a.matrix.known(), basis)
	form := newSchurForm(projected, func(z complex128) float64 { return real(z) })
	if form == nil {
		return cluster{}, 0, errUnresolved
	}
	count := k
	for count < len(basis) && (real(form.values[count]) >= level || imag(form.values[count]) < 0) {
		count++
	}
	if count < len(basis) {
		next = max(next, real(form.values[count]))
	}
	return cluster{form.values[:count], form.lift(basis, 0, count)}, next, nil
}

// realRange returns the least and the greatest real part in a cluster.
func (c cluster) realRange() (lo, hi float64) {
	lo, hi = math.Inf(1), math.Inf(-1)
	for _, z := range c.values {
		lo, hi = min(lo, real(z)), max(hi, real(z))
	}
	return lo, hi
}
