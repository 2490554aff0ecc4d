package spectrum

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// MaxDenseStates is the most states for [All] and [Ends.Certify] on a reversible
// chain. Their time grows as the cube of the states, and their memory as the square.
const MaxDenseStates = 20_000

// CanCertify returns the refusal that [Ends.Certify] has for so large a matrix, or nil. Only
// symmetry can lift it.
func CanCertify(m *enumerate.Matrix) error {
	if m.Len() > MaxDenseStates {
		return work.Limitf("certifying eigenvalues takes at most %d states, and the chain has %d",
			MaxDenseStates, m.Len())
	}
	return nil
}

// Certify returns the same ends with enclosures that are proved, rounding included:
// each gap is exact or certified. It takes a dense Cholesky factorisation for each
// end, unless symmetry gives both exactly for less. A chain that is not reversible has no numerical
// ends, and is returned as it is.
func (e *Ends) Certify(ctx context.Context) (*Ends, error) {
	out := *e
	isNumerical := func(end end) bool { return end.gap.Status() == quantity.Numerical }
	if !slices.ContainsFunc(e.ends[:], isNumerical) {
		return &out, nil
	}
	if exact, err := e.endsByOrbits(ctx); exact != nil || err != nil {
		return exact, err
	}
	if err := CanCertify(e.m); err != nil {
		return nil, err
	}
	vectors, err := e.unitVectors(ctx)
	if err != nil {
		return nil, err
	}
	workspace := kernel.NewDense(e.m.Len(), e.m.Len(), nil)
	for s, end := range e.ends {
		if !isNumerical(end) {
			continue
		}
		out.ends[s].gap, err = e.certifyGap(ctx, side(s), workspace, vectors[s])
		if err != nil {
			return nil, err
		}
	}
	return &out, nil
}

// certifyGap encloses one gap, given its approximate eigenvector v and with b as its workspace. Either
// operator gives a matrix B whose largest eigenvalue is the one wanted, and by Weyl's inequality an
// error in B moves that by no more than its norm.
func (e *Ends) certifyGap(ctx context.Context, s side, b kernel.Dense, v []float64) (quantity.Quantity, error) {
	r := e.ends[s].ritz
	root := r.locked[0]
	f, inverted := r.op.(*factoredInverse)
	if !inverted {
		r.op.(*symmetric).fill(b, s)
		lo, hi, err := encloseLargest(ctx, b, v, r.hi)
		const slack = 32 * epsilon // of the entries of B, and of 1 − θ
		return directGap(e.m, quantity.Certified, r.value, lo-slack, hi+slack), err
	}
	if err := f.fill(ctx, b, s, root); err != nil {
		return quantity.Quantity{}, err
	}
	lo, hi, err := encloseLargest(ctx, b, v, r.hi)
	slack := 4*f.errorBound() + 4*epsilon*float64(b.Rows+16)
	if err == nil && lo <= slack {
		err = errUnproved
	}
	return f.gap(quantity.Certified, r.value, lo-slack, hi+slack), err
}

// fill sets the upper triangle of b to S − 3√π√πᵀ for the top, which moves the
// eigenvalue 1 to −2, and to −S for the bottom.
func (s *symmetric) fill(b kernel.Dense, side side) {
	sign := side.sign()
	for x, root := range s.sqrtPi {
		row := b.Row(x)
		if side == top {
			floats.ScaleTo(row[x:], -3*root, s.sqrtPi[x:])
		} else {
			clear(row[x:])
		}
		s.eachEntry(x, func(y int, value float64) { row[y] += sign * value })
	}
}

// fill sets b to the operator G, and for the top projects it orthogonally to u = √π:
// G − ugᵀ − guᵀ + (uᵀg)uuᵀ with g = Gu. Each of the four terms has G's error.
func (f *factoredInverse) fill(ctx context.Context, b kernel.Dense, s side, u []float64) error {
	n := b.Rows
	err := work.Each(ctx, n, func(_, x int) error {
		unit := make([]float64, n)
		unit[x] = 1
		clear(b.Row(x))
		f.apply(b.Row(x), unit, 0, n, 1, 0)
		return nil
	})
	if err != nil || s == bottom {
		return err
	}
	g := make([]float64, n)
	f.apply(g, u, 0, n, 1, 0)
	floats.AddScaled(g, -floats.Dot(u, g)/2, u)
	for x := range n {
		floats.AddScaled(b.Row(x), -u[x], g)
		floats.AddScaled(b.Row(x), -g[x], u)
	}
	return nil
}

// errUnproved says that a proof failed, which does not show its statement to be false.
var errUnproved = work.Limitf("the enclosure of an eigenvalue could not be proved")

// encloseLargest returns rigorous bounds on the largest eigenvalue of the symmetric
// matrix B whose upper triangle is in b, which it overwrites. The matrix of the moduli
// of B's entries must have norm below 5. Unless the guess is an upper bound, it fails.
//
// The Rayleigh quotient of v is a lower bound. For the upper one, suppose that
// Cholesky's method runs to its end on σI − B, in floating point and with sums in any
// order. Then RᵀR = σI − B + Δ, where |Δ| ≤ γ|R|ᵀ|R| entry by entry and γ is n + 2
// roundings (Demmel; Rump). RᵀR has no negative eigenvalue, so B has none above
// σ + ‖Δ‖, whatever any iteration may have missed.
func encloseLargest(ctx context.Context, b kernel.Dense, v []float64, guess float64) (lo, hi float64, err error) {
	n := b.Rows
	gamma := 1.01 * epsilon / 2 * float64(n+4)
	var form float64
	for x := range n {
		row := b.Row(x)[x:]
		form += v[x] * (row[0]*v[x] + 2*floats.Dot(row[1:], v[x+1:]))
		floats.Scale(-1, row)
	}
	lo = form/floats.Dot(v, v) - 16*gamma

	sigma := guess + 4*gamma // with room for the factorisation's own rounding
	for x := range n {
		b.Row(x)[x] += sigma
	}
	if err := kernel.Best().Cholesky(ctx, b); err != nil {
		return 0, 0, cmp.Or(ctx.Err(), errUnproved)
	}
	// The greatest row sum of |R|ᵀ|R| bounds its norm.
	sums := make([]float64, n)
	for x := range n {
		row := b.Row(x)[x:]
		total := floats.Norm(row, 1)
		rest := sums[x:][:len(row)]
		for y, entry := range row {
			rest[y] += math.Abs(entry) * total
		}
	}
	return lo, sigma + gamma*floats.Max(sums) + 16*epsilon, nil
}
