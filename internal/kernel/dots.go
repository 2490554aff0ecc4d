package kernel

// A Pair is the indices of two rows.
type Pair struct{ I, J uint32 }

// AddPairDots adds to out[k] the product of the two rows in pairs[k], of a matrix that has [Wide64] lanes and is
// stored row by row. The assembly trusts the indices to be in range.
func (l Level) AddPairDots(out []float64, pairs []Pair, rows []float64) {
	out = out[:len(pairs)]
	switch {
	case len(pairs) == 0:
	case l == AVX512:
		pairDotsAVX512(len(pairs), &pairs[0].I, &rows[0], &out[0])
	case l == AVX2:
		pairDotsAVX2(len(pairs), &pairs[0].I, &rows[0], &out[0])
	default:
		for k, pair := range pairs {
			first := (*[Wide64]float64)(rows[pair.I*Wide64:])
			second := (*[Wide64]float64)(rows[pair.J*Wide64:])
			for lane, entry := range first {
				out[k] += entry * second[lane]
			}
		}
	}
}
