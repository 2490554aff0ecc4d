package modular

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/work"
)

// maxBasisWords caps the storage of the vectors of all threads together.
const maxBasisWords = 1 << 27

// CharPolyBits bounds the size of the coefficients of CharPoly(a, d). None exceeds
// the greatest value on the unit circle, to which Hadamard's inequality applies.
func CharPolyBits(a Matrix, d []*big.Int) float64 {
	var total float64
	for x, row := range a {
		var sum, t big.Int
		diagonal := new(big.Int).Set(d[x])
		for i, v := range row.Values {
			if int(row.Columns[i]) == x {
				diagonal.Add(diagonal, t.Abs(v))
			} else {
				sum.Add(&sum, t.Mul(v, v))
			}
		}
		total += log2(sum.Add(&sum, t.Mul(diagonal, diagonal))) / 2
	}
	return total
}

// CharPoly returns the coefficients of det(x·diag(d) − a), constant first, for
// positive d. It uses enough primes for the result to be certain.
func CharPoly(ctx context.Context, a Matrix, d []*big.Int) ([]*big.Int, error) {
	return Pencil{A: a, D: d}.CharPoly(ctx, math.Inf(1))
}

// A Pencil stands for the matrix M = diag(D)⁻¹·A, where D is positive.
type Pencil struct {
	A Matrix
	D []*big.Int
	// Weights may be nil. Otherwise the caller vouches that diag(Weights)·M is symmetric, which halves the work.
	Weights []*big.Rat
}

// CharPoly is the function [CharPoly]. Repeated eigenvalues cost more, by an amount that cannot be
// predicted: it returns [ErrBudget] if that is over the given number of multiplications.
func (p Pencil) CharPoly(ctx context.Context, budget float64) ([]*big.Int, error) {
	n := len(p.A)
	if n == 0 {
		return []*big.Int{big.NewInt(1)}, nil
	}
	var fields []Field
	need := CharPolyBits(p.A, p.D) + 2
	for f := range Fields() {
		if !slices.Contains(f.reduceAll(p.D), 0) {
			fields = append(fields, f)
			need -= math.Log2(float64(f.P))
		}
		if need < 0 {
			break
		}
	}
	threads := min(work.Threads(ctx), max(maxBasisWords/(2*n*n), 2))
	if n < 32 && len(fields) < 16 {
		threads = 1 // starting a thread would take longer
	}
	bases := make([]basis, threads)
	images := make([][]uint64, len(fields))
	var done atomic.Int64
	err := work.Each(work.WithThreads(ctx, threads), len(fields), func(worker, i int) (err error) {
		images[i], err = p.charPolyModulo(ctx, newMontgomery(fields[i]), &bases[worker], budget/float64(len(fields)))
		work.Report(ctx, "characteristic polynomial", int(done.Add(1)), len(fields))
		return err
	})
	var c Remainders
	for i := 0; i < len(fields) && err == nil; i++ {
		c.Add(fields[i], images[i])
		err = ctx.Err()
	}
	return c.Values, err
}

// charPolyModulo is [Pencil.CharPoly] modulo one prime that divides no entry of D. It allocates the storage
// that it needs and is not given.
func (p Pencil) charPolyModulo(ctx context.Context, f montgomery, storage *basis, budget float64) ([]uint64, error) {
	scales := f.reduceAll(p.D)
	determinant := uint64(1)
	for _, scale := range scales {
		determinant = f.Mul(determinant, scale)
	}
	matrix := f.residues(p.A, f.invertAll(scales))
	weights := f.liftedWeights(p.Weights)
	for seed := uint64(0); ; seed++ {
		l := newLanczos(f, matrix, seed)
		l.weights = weights
		l.uniform = weights != nil && slices.Min(weights) == slices.Max(weights)
		if storage.rights == nil {
			storage.rights = squareMatrix(len(p.A))
		}
		b := basis{storage.rights, storage.rights}
		if !l.uniform {
			if storage.lefts == nil {
				storage.lefts = squareMatrix(len(p.A))
			}
			b.lefts = storage.lefts
		}
		monic, err := l.charPoly(ctx, b, budget)
		if errors.Is(err, errBreakdown) {
			weights = nil // with independent left vectors, almost every start succeeds for every matrix
			continue
		}
		for i, c := range monic {
			monic[i] = f.Mul(c, determinant)
		}
		return monic, err
	}
}

// invertAll returns the inverses of residues that are not zero.
func (f Field) invertAll(residues []uint64) []uint64 {
	inverses := make([]uint64, len(residues))
	for i, r := range residues {
		if i > 0 && r == residues[i-1] {
			inverses[i] = inverses[i-1]
		} else {
			inverses[i] = f.Inv(r)
		}
	}
	return inverses
}

// liftedWeights returns nil if there are no weights, or if the prime divides a part of one.
func (f montgomery) liftedWeights(weights []*big.Rat) []uint64 {
	var numerators, denominators []uint64
	for _, weight := range weights {
		numerators = append(numerators, f.Reduce(weight.Num()))
		denominators = append(denominators, f.Reduce(weight.Denom()))
	}
	if slices.Contains(numerators, 0) || slices.Contains(denominators, 0) {
		return nil
	}
	for x, inverse := range f.invertAll(denominators) {
		numerators[x] = f.lift(f.Mul(numerators[x], inverse))
	}
	return numerators
}
