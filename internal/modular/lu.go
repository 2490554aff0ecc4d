package modular

import (
	"context"
	"math/bits"
	"slices"
)

// eliminationPlan is an order of elimination, with what it will cost.
type eliminationPlan struct {
	order []int32
	fill  float64 // entries in the factors
	cost  float64 // multiplications to find them
}

// planElimination orders the indices that are not free by Markowitz's rule on the
// diagonal: next comes the pivot whose row and column have the least product of
// lengths. It gives up once the cost passes the budget.
func planElimination(ctx context.Context, a Matrix, isFree []bool, budget float64) (eliminationPlan, error) {
	n := len(a)
	words := (n + 63) / 64
	var sets [2][][]uint64 // the pattern by rows and by columns
	var counts [2][]int
	for side := range sets {
		sets[side] = slices.Collect(slices.Chunk(make([]uint64, n*words), words))
		counts[side] = make([]int, n)
	}
	var left []int32
	for x, row := range a {
		if isFree[x] {
			continue
		}
		left = append(left, int32(x))
		for _, y := range row.Columns {
			if !isFree[y] && int(y) != x {
				sets[0][x][y/64] |= 1 << (y % 64)
				sets[1][y][x/64] |= 1 << (x % 64)
				counts[0][x]++
				counts[1][y]++
			}
		}
	}
	var p eliminationPlan
	for len(left) > 0 && p.cost <= budget {
		if err := ctx.Err(); err != nil {
			return p, err
		}
		best := 0
		least := n * n
		for i, x := range left {
			if cost := counts[0][x] * counts[1][x]; cost < least {
				best, least = i, cost
			}
		}
		if k := float64(len(left)); float64(least) > 0.8*(k-1)*(k-1) {
			// What is left is as good as dense.
			return eliminationPlan{append(p.order, left...), p.fill + k*k, p.cost + k*k*k/3}, nil
		}
		pivot := left[best]
		left = slices.Delete(left, best, best+1)
		p = eliminationPlan{append(p.order, pivot), p.fill + float64(counts[0][pivot]+counts[1][pivot]+1), p.cost + float64(least)}
		for side := range sets {
			for w, word := range sets[1-side][pivot] {
				for ; word != 0; word &= word - 1 {
					x := w*64 + bits.TrailingZeros64(word)
					counts[side][x] = merge(sets[side][x], sets[side][pivot], x, int(pivot))
				}
			}
		}
	}
	return p, nil
}

// merge adds one set to another, removes x and y, and counts the result.
func merge(into, from []uint64, x, y int) (count int) {
	for w, word := range from {
		into[w] |= word
	}
	into[x/64] &^= 1 << (x % 64)
	into[y/64] &^= 1 << (y % 64)
	for _, word := range into {
		count += bits.OnesCount64(word)
	}
	return count
}

type sparseRow struct {
	indices []int32
	values  []uint64
}

func (r *sparseRow) add(at int32, value uint64) {
	r.indices, r.values = append(r.indices, at), append(r.values, value)
}

func (r sparseRow) dot(x []uint64) accumulator { return sparseDot(r.values, r.indices, x) }

// elimination is one step of a sparse LU factorisation.
type elimination struct {
	row, column int32
	inverse     uint64    // of the pivot
	lower       sparseRow // the multiples of earlier rows that were added, by row
	upper       sparseRow // what that left beside the pivot, by column
}

// factorise eliminates the given rows in order, on the columns of the same
// numbers. It pivots off the diagonal only where that is zero, and reports
// whether the submatrix is invertible.
func (f Field) factorise(ctx context.Context, a Matrix, order []int32) ([]elimination, bool, error) {
	steps := make([]elimination, 0, len(order))
	open := slices.Clone(order)
	sums := make([]accumulator, len(a))
	take := func(column int32) uint64 {
		s := sums[column]
		if s == (accumulator{}) {
			return 0
		}
		sums[column] = accumulator{}
		return f.residue(s)
	}
	for _, x := range order {
		if err := ctx.Err(); err != nil {
			return nil, false, err
		}
		step := elimination{row: x}
		for i, y := range a[x].Columns {
			sums[y] = accumulator{lo: f.Reduce(a[x].Values[i])}
		}
		for i := range steps {
			earlier := &steps[i]
			if v := take(earlier.column); v != 0 {
				v = f.Mul(f.P-v, earlier.inverse)
				step.lower.add(earlier.row, v)
				values := earlier.upper.values[:len(earlier.upper.indices)]
				for j, y := range earlier.upper.indices {
					sums[y] = sums[y].plus(v, values[j])
				}
			}
		}
		pivot := -1
		for i, y := range open {
			if v := take(y); v != 0 && pivot < 0 {
				pivot = i
				step.column = y
				step.inverse = f.Inv(v)
			} else if v != 0 {
				step.upper.add(y, v)
			}
		}
		if pivot < 0 {
			return nil, false, nil
		}
		open[pivot] = open[0]
		open = open[1:]
		steps = append(steps, step)
	}
	return steps, true, nil
}

// solve sets x to the solution for the right-hand side b, which it overwrites.
func (f Field) solve(steps []elimination, b, x []uint64) {
	for i := range steps {
		s := &steps[i]
		b[s.row] = f.Add(b[s.row], f.residue(s.lower.dot(b)))
	}
	for i := len(steps) - 1; i >= 0; i-- {
		s := &steps[i]
		x[s.column] = f.Mul(f.Sub(b[s.row], f.residue(s.upper.dot(x))), s.inverse)
	}
}
