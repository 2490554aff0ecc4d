package mmatrix

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/kernel"
)

// This file eliminates the pivots of one front, as Grassmann, Taksar and Heyman (1985) do. Pivot k
// takes d = Σ a(k,j) over j > k, divides that part of its row by d, and adds a(i,k)·a(k,j) to a(i,j)
// for all i and j after k. Nothing is subtracted. The diagonal is never read, and d is left there.

// smallestSafe is a little above the numbers that lose digits to underflow.
const smallestSafe = 0x1p-1020

// A block is a matrix stored by rows: float64s if exp is nil, and otherwise extended floats.
type block struct {
	cols int
	mant []float64
	exp  []int32
}

func (b *block) at(i, j int) extended.Float {
	k := i*b.cols + j
	if b.exp == nil {
		return extended.From(b.mant[k])
	}
	return extended.Float{Mant: b.mant[k], Exp: int(b.exp[k])}
}

// set is for a block of extended floats.
func (b *block) set(i, j int, value extended.Float) {
	b.mant[i*b.cols+j] = value.Mant
	b.exp[i*b.cols+j] = int32(value.Exp)
}

// part copies the given rows and columns, beginning at (i,j).
func (b *block) part(i, j, rows, cols int) block {
	return block{cols, copyPart(b.mant, b.cols, i, j, rows, cols), copyPart(b.exp, b.cols, i, j, rows, cols)}
}

func copyPart[T float64 | int32](from []T, step, i, j, rows, cols int) []T {
	if from == nil {
		return nil
	}
	to := make([]T, rows*cols)
	for row := range rows {
		copy(to[row*cols:][:cols], from[(i+row)*step+j:])
	}
	return to
}

// eliminateExtended is the general method, for a square block of extended floats.
func (b *block) eliminateExtended(ctx context.Context, pivots int) {
	for k := 0; k < pivots && ctx.Err() == nil; k++ {
		d := Sum(b.cols-k-1, func(j int) extended.Float { return b.at(k, k+1+j) })
		b.set(k, k, d)
		for j := k + 1; j < b.cols; j++ {
			b.set(k, j, b.at(k, j).Div(d))
		}
		for i := k + 1; i < b.cols; i++ {
			rate := b.at(i, k)
			for j := k + 1; j < b.cols && rate.Mant != 0; j++ {
				sum := b.at(i, j)
				sum.AddProduct(rate, b.at(k, j))
				b.set(i, j, sum.Normalised())
			}
		}
	}
}

// A floatFront is the fast method, for a square block of float64s.
type floatFront struct {
	kernel.Dense
	underflow bool
}

// panelWidth is the most pivots that are eliminated without a product of matrices.
const panelWidth = 8

// eliminateFloats reports whether it succeeded, with no result near underflow.
func (b *block) eliminateFloats(ctx context.Context, pivots int) bool {
	size := b.cols
	f := floatFront{Dense: kernel.NewDense(size, size, b.mant)}
	f.eliminate(ctx, 0, pivots)
	f.update(ctx, pivots, size, pivots, size, 0, pivots)
	return !f.underflow
}

// eliminate takes the pivots lo..hi−1, and applies them only to their own rows and columns.
func (f *floatFront) eliminate(ctx context.Context, lo, hi int) {
	if hi-lo > panelWidth {
		mid := lo + (hi-lo+panelWidth)/(2*panelWidth)*panelWidth
		f.eliminate(ctx, lo, mid)
		f.update(ctx, mid, hi, mid, f.Cols, lo, mid)
		f.update(ctx, hi, f.Rows, mid, hi, lo, mid)
		f.eliminate(ctx, mid, hi)
		return
	}
	var leastRate [panelWidth]float64 // whose product with each entry of the pivot's row is safe
	for k := lo; k < f.Rows && !f.underflow; k++ {
		row := f.Data[k*f.Cols:][:f.Cols]
		end := hi
		if k < hi {
			end = f.Cols
		}
		for j := lo; j < min(k, hi); j++ {
			if rate := row[j]; rate != 0 {
				f.underflow = f.underflow || rate < leastRate[j-lo]
				addMultiple(row[j+1:end], rate, f.Data[j*f.Cols+j+1:])
			}
		}
		if k < hi {
			leastRate[k-lo] = smallestSafe / f.normalise(row[k:])
		}
	}
}

// normalise divides a row by the sum of all its entries but the first, where it leaves that sum.
// It returns the least entry that is then positive.
func (f *floatFront) normalise(row []float64) (least float64) {
	var sum doubleDouble
	for _, rate := range row[1:] {
		sum.add(rate)
	}
	d := sum.float()
	row[0] = d
	least = 1
	for j := 1; j < len(row); j++ {
		if row[j] != 0 {
			row[j] /= d
			if row[j] < least {
				least = row[j]
			}
		}
	}
	f.underflow = f.underflow || least < smallestSafe
	return least
}

// update applies the pivots lo..hi−1 to the rows top..bottom−1 and the columns left..right−1.
func (f *floatFront) update(ctx context.Context, top, bottom, left, right, lo, hi int) {
	rows := bottom - top
	cols := right - left
	depth := hi - lo
	if f.underflow || rows == 0 {
		return
	}
	addProduct(ctx, f.Block(top, left, rows, cols), f.Block(top, lo, rows, depth), f.Block(lo, left, depth, cols))
}

// addProduct adds A·B to C. If ctx ends it may leave C wrong, and callers then discard it.
func addProduct(ctx context.Context, c, a, b kernel.Dense) {
	const tiny, large = 512, 1 << 22
	switch size := c.Rows * c.Cols * a.Cols; {
	case size > large:
		_ = kernel.Best().Multiply(ctx, c, 1, a, b)
	case size > tiny:
		kernel.Best().MultiplySerial(c, 1, a, b)
	default:
		for i := range c.Rows {
			for k, factor := range a.Row(i) {
				addMultiple(c.Row(i), factor, b.Row(k))
			}
		}
	}
}

func addMultiple(to []float64, factor float64, from []float64) {
	from = from[:len(to)]
	for j := range to {
		to[j] += factor * from[j]
	}
}
