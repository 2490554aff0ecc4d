package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// The numbers are whole, so the sums are exact. Few rows make neighbouring cells share one.
func TestAddCellsAgreesWithADenseProduct(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	const rows, columns = 3, 1 << 16
	x := make([]float64, columns)
	for j := range x {
		x[j] = float64(r.IntN(100))
	}
	for _, count := range []int{0, 1, cellsAhead + cellRun - 1, cellsAhead + cellRun, 1001} {
		cells, weights := make([]Cell, count), make([]float64, count)
		dense := make([]float64, rows*columns)
		for k := range cells {
			i, j := r.IntN(rows), r.IntN(columns)
			cells[k], weights[k] = Cell{uint16(i), uint16(j)}, float64(r.IntN(100))
			dense[i*columns+j] += weights[k]
		}
		want := slices.Repeat([]float64{7}, rows)
		for k, entry := range dense {
			want[k/columns] += entry * x[k%columns]
		}
		for _, level := range Levels() {
			got := slices.Repeat([]float64{7}, rows)
			level.AddCells(got, cells, weights, x)
			if !slices.Equal(got, want) {
				t.Errorf("%v, %d cells: got %v, want %v", level, count, got, want)
			}
		}
	}
}
