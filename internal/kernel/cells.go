package kernel

// A Cell is a place in a block of a matrix.
type Cell struct{ Row, Column uint16 }

// The assembly takes cellRun cells at a time, and reads those that are cellsAhead further on.
const (
	cellRun    = 8
	cellsAhead = 64
)

// AddCells adds to the sums the product of x and the matrix that has the given weights at the given cells.
// Each cell must lie within the two vectors.
func (l Level) AddCells(sums []float64, cells []Cell, weights, x []float64) {
	weights = weights[:len(cells)]
	if runs := (len(cells) - cellsAhead) / cellRun; runs > 0 && l != Go {
		if l == AVX512 {
			cellsAVX512(runs, &cells[0].Row, &weights[0], &x[0], &sums[0])
		} else {
			cellsAVX2(runs, &cells[0].Row, &weights[0], &x[0], &sums[0])
		}
		cells, weights = cells[runs*cellRun:], weights[runs*cellRun:]
	}
	for k, c := range cells {
		sums[c.Row] += weights[k] * x[c.Column]
	}
}
