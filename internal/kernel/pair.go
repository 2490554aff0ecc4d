package kernel

// PairBlock is the number of columns in a block of a pair of rows.
const PairBlock = 8

// UpdateAndMultiply does, for two rows of a symmetric matrix, A −= uwᵀ + wuᵀ and then
// y += Av. Together they read and write the matrix once.
//
// The rows run from their diagonal block, in which they are lane and lane+1, and so do the
// vectors. In a, each block of the first row is followed by that of the second. The blocks
// right of the diagonal stand for their mirror images too.
func (l Level) UpdateAndMultiply(a []float64, lane int, u, w, v, y []float64) {
	n := len(a) / 2
	u, w, v, y = u[:n], w[:n], v[:n], y[:n]
	_ = y[lane+1]
	switch l {
	case AVX512:
		pairAVX512(n/PairBlock, lane, &a[0], &u[0], &w[0], &v[0], &y[0])
		return
	case AVX2:
		pairAVX2(n/PairBlock, lane, &a[0], &u[0], &w[0], &v[0], &y[0])
		return
	}
	for i := range 2 {
		ui := u[lane+i]
		wi := w[lane+i]
		vi := v[lane+i]
		sum := 0.0
		for j := range y {
			at := (j&^(PairBlock-1) + i*PairBlock) + j
			entry := a[at] - ui*w[j] - wi*u[j]
			a[at], sum = entry, sum+entry*v[j]
			if j >= PairBlock {
				y[j] += entry * vi
			}
		}
		y[lane+i] += sum
	}
}
