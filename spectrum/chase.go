package spectrum

import (
	"context"
	"math"
	"sync/atomic"

	"golang.org/x/sys/cpu"
	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A band holds the entries (i,j) of a symmetric matrix with −2b < j − i < b, where
// b is bandWidth. Its lower half, to a width of b, is the matrix; the rest is room to
// work in. Rows of zeros follow, so that every block is whole.
type band struct{ data []float64 }

const bandStep = 3*bandWidth - 1

func newBand(n int) *band { return &band{make([]float64, (n+2*bandWidth+2)*(bandStep+1))} }

// from returns the storage from entry (i,j) on. Entry (i+1,j) is bandStep further.
func (a *band) from(i, j int) []float64 { return a.data[i*bandStep+j+2*bandWidth:] }

// toTridiagonal is the second stage. A reflection clears column j below the subdiagonal.
// That fills the next block down the band; the next reflection clears the first column
// of this bulge, and so on to the end. The rest of each bulge is left to later chases.
//
// A chase may take its kth step once the one before has taken k + 1. So a train of them
// moves down the band together, within the cache, and each thread follows the last.
func (a *band) toTridiagonal(ctx context.Context, level kernel.Level, n int) error {
	const train = 16
	passed := make([]struct {
		atomic.Int64 // the steps of a train's last chase
		_            cpu.CacheLinePad
	}, (n+train-1)/train+1)
	passed[0].Store(math.MaxInt64)
	room := make([][train]reflection, work.Threads(ctx))
	return work.Each(ctx, len(passed)-1, func(worker, task int) error {
		first := task * train
		for time := range (n-first)/bandWidth + train {
			if err := work.Await(ctx, &passed[task].Int64, time+2); err != nil {
				return err
			}
			for i := range min(train, time+1) {
				if j, k := first+i, time-i; j+1+k*bandWidth < n {
					a.chase(level, j, k, &room[worker][i])
				}
			}
			passed[task+1].Store(int64(time + 2 - train))
		}
		passed[task+1].Store(math.MaxInt64)
		return nil
	})
}

// A reflection is I − scaled·vᵀ, with scaled = τv. The rest is room to apply it in.
type reflection struct{ v, scaled, before, p, q kernel.StripRow }

// chase takes step k for column j. It replaces h, the reflection of the step before, by its own.
func (a *band) chase(level kernel.Level, j, k int, h *reflection) {
	const b = bandWidth
	row, before, p, q := j+1+k*b, &h.before, &h.p, &h.q
	*before, *p, *q = h.scaled, kernel.StripRow{}, kernel.StripRow{}
	block := a.from(row, max(j, row-b))
	// The bulge B becomes B − p·beforeᵀ from the right, and then loses scaled·qᵀ from the left.
	if k > 0 {
		level.StripTimes(p[:], block, bandStep, &h.v)
	}
	for i := range h.v {
		h.v[i] = block[i*bandStep] - p[i]*before[0]
	}
	tau, beta := reflector(h.v[:])
	floats.ScaleTo(h.scaled[:], tau, h.v[:])
	if k > 0 {
		level.StripCombine(q, h.v[:], block, bandStep)
		floats.AddScaled(q[:], -floats.Dot(h.v[:], p[:]), before[:])
		level.StripUpdate(block, bandStep, p[:], before, h.scaled[:], q)
	}
	for i := range b {
		block[i*bandStep] = 0
	}
	block[0] = beta

	// The diagonal block is used whole. The chase before left all of its upper half
	// right but the last column.
	block = a.from(row, row)
	for last := 0; j == 0 && last < b-1; last++ {
		mirror(block, last)
	}
	mirror(block, b-1)
	clear(p[:])
	level.StripCombine(p, h.scaled[:], block, bandStep)
	floats.AddScaled(p[:], -floats.Dot(p[:], h.scaled[:])/2, h.v[:])
	level.StripUpdate(block, bandStep, h.v[:], p, p[:], &h.v)
}

// mirror copies row i of a diagonal block to column i.
func mirror(block []float64, i int) {
	for j, entry := range block[i*bandStep:][:i] {
		block[j*bandStep+i] = entry
	}
}
