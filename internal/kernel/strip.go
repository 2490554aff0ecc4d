package kernel

// StripWidth is the number of columns of a strip: a matrix so narrow that a row
// fits in registers. Reflections of strips reduce a symmetric matrix to a band of
// this width, and the band to a tridiagonal matrix.
const StripWidth = 32

// A StripRow is a vector as long as a row of a strip.
type StripRow = [StripWidth]float64

// A strip is passed as the slice that starts at its first entry, and the step
// between its rows. It has a row for each entry of the column, at least one.
func stripStart(a []float64, step int, column []float64) *float64 {
	_ = a[(len(column)-1)*step+StripWidth-1]
	return &a[0]
}

// StripTimes sets column to A·row.
func (l Level) StripTimes(column, a []float64, step int, row *StripRow) {
	switch l {
	case AVX512:
		stripTimesAVX512(len(column), stripStart(a, step, column), step, &row[0], &column[0])
	case AVX2:
		stripTimesAVX2(len(column), stripStart(a, step, column), step, &row[0], &column[0])
	default:
		for i := range column {
			var even, odd float64
			for j, r := 0, (*StripRow)(a[i*step:]); j < StripWidth-1; j += 2 {
				even += r[j] * row[j]
				odd += r[j+1] * row[j+1]
			}
			column[i] = even + odd
		}
	}
}

// StripCombine adds columnᵀ·A to row.
func (l Level) StripCombine(row *StripRow, column, a []float64, step int) {
	switch l {
	case AVX512:
		stripCombineAVX512(len(column), stripStart(a, step, column), step, &row[0], &column[0])
	case AVX2:
		stripCombineAVX2(len(column), stripStart(a, step, column), step, &row[0], &column[0])
	default:
		for i, factor := range column {
			for j, entry := range (*StripRow)(a[i*step:]) {
				row[j] += factor * entry
			}
		}
	}
}

// StripUpdate subtracts column·rowᵀ + column2·row2ᵀ from A.
func (l Level) StripUpdate(a []float64, step int, column []float64, row *StripRow, column2 []float64, row2 *StripRow) {
	column2 = column2[:len(column)]
	switch l {
	case AVX512:
		stripUpdateAVX512(len(column), stripStart(a, step, column), step, &row[0], &column[0], &row2[0], &column2[0])
	case AVX2:
		stripUpdateAVX2(len(column), stripStart(a, step, column), step, &row[0], &column[0], &row2[0], &column2[0])
	default:
		for i, factor := range column {
			r := (*StripRow)(a[i*step:])
			factor2 := column2[i]
			for j, entry := range row {
				r[j] -= factor*entry + factor2*row2[j]
			}
		}
	}
}
