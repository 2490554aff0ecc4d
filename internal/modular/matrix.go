package modular

import (
	"math"
	"math/big"
)

// Matrix is a sparse square matrix of integers, by rows. Entries may share their values.
type Matrix []Row

// Row lists the entries of a row that may be other than zero, each column once.
type Row struct {
	Columns []int32
	Values  []*big.Int
}

// Append adds an entry to the row.
func (r *Row) Append(column int, value *big.Int) {
	r.Columns, r.Values = append(r.Columns, int32(column)), append(r.Values, value)
}

// Dot returns the product of the row and v.
func (r Row) Dot(v []*big.Int) *big.Int {
	var sum, t big.Int
	for i, column := range r.Columns {
		if v[column].Sign() != 0 {
			sum.Add(&sum, t.Mul(r.Values[i], v[column]))
		}
	}
	return &sum
}

// Entries counts the entries that are stored.
func (a Matrix) Entries() (count int) {
	for _, row := range a {
		count += len(row.Columns)
	}
	return count
}

// Norm returns the greatest sum of the moduli in a row, which no eigenvalue exceeds.
func (a Matrix) Norm() *big.Int {
	norm := new(big.Int)
	var sum, modulus big.Int
	for _, row := range a {
		sum.SetInt64(0)
		for _, v := range row.Values {
			sum.Add(&sum, modulus.Abs(v))
		}
		if sum.Cmp(norm) > 0 {
			norm.Set(&sum)
		}
	}
	return norm
}

// logMinor bounds log₂ of every minor, by Hadamard's inequality on the rows or on
// the columns, whichever is better.
func (a Matrix) logMinor() float64 {
	var byRows, byColumns float64
	var sum, square big.Int
	columns := zeros(len(a))
	for _, row := range a {
		sum.SetInt64(0)
		for i, y := range row.Columns {
			sum.Add(&sum, square.Mul(row.Values[i], row.Values[i]))
			columns[y].Add(columns[y], &square)
		}
		byRows += log2(&sum) / 2
	}
	for _, sum := range columns {
		byColumns += log2(sum) / 2
	}
	return min(byRows, byColumns)
}

// log2 returns an upper bound on log₂ n that is close, and never negative.
func log2(n *big.Int) float64 {
	drop := max(n.BitLen()-40, 0)
	return float64(drop) + math.Log2(float64(new(big.Int).Rsh(n, uint(drop)).Uint64()+1)) + 1e-6
}

// Transpose returns the transpose, which shares its values with a.
func (a Matrix) Transpose() Matrix {
	t := make(Matrix, len(a))
	for x, row := range a {
		for i, y := range row.Columns {
			t[y].Append(x, row.Values[i])
		}
	}
	return t
}

func (f Field) reduceAll(values []*big.Int) []uint64 {
	residues := make([]uint64, len(values))
	for i, v := range values {
		residues[i] = f.Reduce(v)
	}
	return residues
}
