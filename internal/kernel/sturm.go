package kernel

import "math"

// SturmPoints is the most points at which [Level.CountBelow] counts in one pass over the matrix.
const SturmPoints = 48

// The minors are rescaled by a power of two after each run of rows. A row shrinks the
// last two of them by little more than its square, so with none below leastSquare
// they cannot underflow, nor both be zero.
const (
	sturmRun    = 8
	leastSquare = 0x1p-116
)

// A Tridiagonal is a symmetric tridiagonal matrix with its eigenvalues in (−2, 2).
type Tridiagonal struct {
	rows [][2]float64 // a diagonal entry, and the square of the one to its left
}

// NewTridiagonal returns the matrix with the given diagonal, and offDiagonal[i] at (i+1, i).
// It moves no eigenvalue by more than 2⁻⁵⁶.
func NewTridiagonal(diagonal, offDiagonal []float64) Tridiagonal {
	rows := make([][2]float64, (len(diagonal)/sturmRun+1)*sturmRun)
	for i := range rows {
		rows[i] = [2]float64{3, leastSquare} // padding, whose eigenvalues are never counted
	}
	for i, entry := range diagonal {
		rows[i][0] = entry
		if i > 0 {
			rows[i][1] = max(offDiagonal[i-1]*offDiagonal[i-1], leastSquare)
		}
	}
	return Tridiagonal{rows}
}

// sturmMasks are the bits of a float's exponent, those from which to subtract an exponent
// to invert it, and those of 1.
var sturmMasks = [3]uint64{0x7ff << 52, 0x7fe << 52, 0x3ff << 52}

// CountBelow returns the number of eigenvalues below each of at most [SturmPoints] points of [−2, 2]. That is how
// often the leading minors of T − xI change sign, and they need no division.
func (l Level) CountBelow(t Tridiagonal, points []float64) (counts [SturmPoints]int) {
	var padded [SturmPoints]float64
	copy(padded[:], points)
	runs := len(t.rows) / sturmRun
	switch l {
	case AVX512:
		sturmAVX512(runs, &t.rows[0][0], &padded[0], &sturmMasks[0], &counts[0])
		return counts
	case AVX2:
		for j := 0; j < len(points); j += SturmPoints / 4 {
			sturmAVX2(runs, &t.rows[0][0], &padded[j], &sturmMasks[0], &counts[j])
		}
		return counts
	}
	for j, x := range points {
		last, before, count := 1.0, 0.0, 0
		for i, row := range t.rows {
			if i%sturmRun == 0 {
				exponent := max(math.Float64bits(last)&sturmMasks[0], math.Float64bits(before)&sturmMasks[0])
				scale := math.Float64frombits(sturmMasks[1] - exponent)
				last, before = scale*last, scale*before
			}
			last, before = (row[0]-x)*last-row[1]*before, last
			count += int((math.Float64bits(last) ^ math.Float64bits(before)) >> 63)
		}
		counts[j] = count
	}
	return counts
}
