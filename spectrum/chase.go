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

// bandStride is the distance in a band's storage from an entry to the one below it.
const bandStride = 3*bandWidth - 1

// newBand returns a zero band of order n.
func newBand(n int) *band { return &band{make([]float64, (n+2*bandWidth+2)*(bandStride+1))} }

// from returns the storage from entry (i,j) on.
func (a *band) from(i, j int) []float64 { return a.data[i*bandStride+j+2*bandWidth:] }

// toTridiagonal reduces the band, of order n, in place to a tridiagonal matrix with the same eigenvalues, by
// bulge chasing. A reflection clears column j below the subdiagonal.
// That fills the next block down the band; the next reflection clears the first column
// of this bulge, and so on to the end. The rest of each bulge is left to later chases.
//
// A chase may take its kth step once the one before has taken k + 1. So a group of chases
// moves down the band together, within the cache, and each thread's group follows the one before.
func (a *band) toTridiagonal(ctx context.Context, level kernel.Level, n int) error {
	const groupSize = 16
	groups := (n + groupSize - 1) / groupSize
	// progress[g] counts the steps of the chase before the first of group g.
	progress := make([]struct {
		atomic.Int64
		_ cpu.CacheLinePad
	}, groups+1)
	progress[0].Store(math.MaxInt64)
	reflections := make([][groupSize]reflection, work.Threads(ctx))
	crew := work.NewCrew()
	return crew.Each(ctx, groups, func(worker, group int) error {
		first := group * groupSize
		for round := range (n-first)/bandWidth + groupSize {
			if err := crew.Await(ctx, worker, &progress[group].Int64, round+2); err != nil {
				return err
			}
			for i := range min(groupSize, round+1) {
				column := first + i
				step := round - i
				if column+1+step*bandWidth < n {
					a.chaseStep(level, column, step, &reflections[worker][i])
				}
			}
			progress[group+1].Store(int64(round + 2 - groupSize))
		}
		progress[group+1].Store(math.MaxInt64)
		return nil
	})
}

// A reflection is I − τvvᵀ, with room in which to apply it.
type reflection struct {
	v, tauV        kernel.StripRow
	previous, p, q kernel.StripRow // scratch for chaseStep
}

// chaseStep takes step k of the chase for column j. It replaces h, the reflection of the step before, by its own.
func (a *band) chaseStep(level kernel.Level, j, k int, h *reflection) {
	const b = bandWidth
	row := j + 1 + k*b
	previous, p, q := &h.previous, &h.p, &h.q
	*previous = h.tauV
	*p = kernel.StripRow{}
	*q = kernel.StripRow{}

	// The reflection before takes p·previousᵀ from the bulge, and the new one then takes τv·qᵀ.
	bulge := a.from(row, max(j, row-b))
	if k > 0 {
		level.StripTimes(p[:], bulge, bandStride, &h.v)
	}
	for i := range h.v {
		h.v[i] = bulge[i*bandStride] - p[i]*previous[0]
	}
	tau, beta := householderVector(h.v[:])
	floats.ScaleTo(h.tauV[:], tau, h.v[:])
	if k > 0 {
		level.StripCombine(q, h.v[:], bulge, bandStride)
		floats.AddScaled(q[:], -floats.Dot(h.v[:], p[:]), previous[:])
		level.StripUpdate(bulge, bandStride, p[:], previous, h.tauV[:], q)
	}
	for i := range b {
		bulge[i*bandStride] = 0
	}
	bulge[0] = beta

	// The diagonal block is reflected from both sides, and is used whole. The chase before, if there
	// was one, left all of its upper half right but the last column.
	block := a.from(row, row)
	if j == 0 {
		for i := range b - 1 {
			mirror(block, i)
		}
	}
	mirror(block, b-1)
	clear(p[:])
	level.StripCombine(p, h.tauV[:], block, bandStride)
	floats.AddScaled(p[:], -floats.Dot(p[:], h.tauV[:])/2, h.v[:])
	level.StripUpdate(block, bandStride, h.v[:], p, p[:], &h.v)
}

// mirror copies row i of a diagonal block to column i.
func mirror(block []float64, i int) {
	for j, entry := range block[i*bandStride:][:i] {
		block[j*bandStride+i] = entry
	}
}
