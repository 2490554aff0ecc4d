package modular

import (
	"context"
	"errors"
	"math/big"
)

// A Krylov is an integer matrix A with a vector v, which is 1 at some places and 0 at the others.
type Krylov struct {
	A      Matrix
	Places []int
}

func (k Krylov) vector() []uint64 {
	v := make([]uint64, len(k.A))
	for _, x := range k.Places {
		v[x] = 1
	}
	return v
}

// MinimalPolynomial returns the monic q of least degree with q(A)·v = 0, constant first. It returns
// [ErrBudget] if that degree is over the limit, as a rule after the work for one prime.
//
// No image of q modulo a prime has too high a degree, and those of the highest degree so far are joined. The
// candidate then sends v to a multiple of their modulus, with no entry above Σ|q_i|·‖A‖^i. So once the
// modulus exceeds that sum, it sends v to zero.
func (k Krylov) MinimalPolynomial(ctx context.Context, maxDegree int) ([]*big.Int, error) {
	norm := k.A.Norm()
	var joined Remainders
	for field := range Fields() {
		f := newMontgomery(field)
		image, err := newLanczos(f, f.residues(k.A, nil), 0).minimalPolynomial(ctx, k.vector(), maxDegree)
		switch {
		case errors.Is(err, errBreakdown) || err == nil && len(image) < len(joined.Values):
			continue
		case err != nil:
			return nil, err
		case len(image) > len(joined.Values):
			joined = Remainders{}
		}
		joined.Add(field, image)
		var bound, modulus big.Int
		for i := len(image) - 1; i >= 0; i-- {
			bound.Mul(&bound, norm).Add(&bound, modulus.Abs(joined.Values[i]))
		}
		if bound.Cmp(&joined.modulus) < 0 {
			return joined.Values, nil
		}
	}
	return nil, ErrBudget
}

// Moments returns, for each j below count, the sum over the places of their weights times their
// entries in A^j·v.
func (k Krylov) Moments(field Field, weights []int, count int) []uint64 {
	f := newMontgomery(field)
	matrix := f.residues(k.A, nil)
	v, next := k.vector(), make([]uint64, len(k.A))
	moments := make([]uint64, count)
	for j := range moments {
		for i, x := range k.Places {
			moments[j] = f.Add(moments[j], f.Mul(uint64(weights[i]), v[x]))
		}
		f.times(next, matrix, v)
		v, next = next, v
	}
	return moments
}
