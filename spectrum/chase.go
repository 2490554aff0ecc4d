package spectrum

import (
	"context"
	"math"
	"sync/atomic"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A band is a symmetric matrix that is tridiagonal by square blocks of order b = bandWidth. A block column of zeros
// follows it.
//
// In the chase for column j, block k covers the b indices from j + 1 + kb on. Index i has the place i mod b in its
// block. So from one chase to the next, a block changes one row and one column, and the others stay where they
// are, aligned for vector instructions. Before the first chase, j is −1.
type band []bandBlocks

// bandBlocks are a diagonal block, stored whole, and the block above it.
type bandBlocks struct {
	above, diagonal [bandWidth * bandWidth]float64
}

// newBand returns a zero band whose order n is a multiple of bandWidth.
func newBand(n int) band { return pages.Make[bandBlocks](n/bandWidth + 1) }

// A progressCounter says how far a task has come, to the task that follows it on another thread.
type progressCounter struct {
	atomic.Int64
	_ cpu.CacheLinePad
}

// newProgress returns counters for tasks of which each reads its own and raises the next. The first never waits.
func newProgress(tasks int) []progressCounter {
	progress := make([]progressCounter, tasks+1)
	progress[0].Store(math.MaxInt64)
	return progress
}

// toTridiagonal returns a tridiagonal matrix with the same eigenvalues as the band, of order n, which it
// overwrites. It does so by bulge chasing. A reflection clears column j below the subdiagonal.
// That fills the next block down the band; the next reflection clears the first column
// of this bulge, and so on to the end. The rest of each bulge is left to later chases.
//
// A chase may take its kth step once the one before has taken k + 1. So a group of chases
// moves down the band together, within the cache, and each thread's group follows the one before.
func (a band) toTridiagonal(
	ctx context.Context, level kernel.Level, n int,
) (diagonal, offDiagonal []float64, err error) {
	const groupSize = 16
	diagonal = make([]float64, n)
	offDiagonal = make([]float64, n)
	groups := (n + groupSize - 1) / groupSize
	progress := newProgress(groups) // progress[g] counts the steps of the chase before the first of group g
	reflections := make([][groupSize]reflection, work.Threads(ctx))
	crew := work.NewCrew()
	err = crew.Each(ctx, groups, func(worker, group int) error {
		first := group * groupSize
		for round := range (n-first)/bandWidth + groupSize {
			if err := crew.Await(ctx, worker, &progress[group].Int64, round+2); err != nil {
				return err
			}
			for i := range min(groupSize, round+1) {
				j := first + i
				step := round - i
				h := &reflections[worker][i]
				switch {
				case j+step*bandWidth >= n:
				case step == 0:
					diagonal[j], offDiagonal[j] = a.startChase(level, j, h)
				default:
					a.chaseStep(level, j, step, h)
				}
			}
			progress[group+1].Store(int64(round + 2 - groupSize))
		}
		progress[group+1].Store(math.MaxInt64)
		return nil
	})
	return diagonal, offDiagonal, err
}

// blockRow returns row i of a block.
func blockRow(block *[bandWidth * bandWidth]float64, i int) *kernel.StripRow {
	return (*kernel.StripRow)(block[i*bandWidth:])
}

// advance moves block k on by one index, from where the chase before column j left it. The index that leaves the
// diagonal block becomes a row of the block above, and the one that enters comes from block k + 1. It returns
// the diagonal entry of the index that leaves.
func (a band) advance(j, k int) float64 {
	const b = bandWidth
	place := int(uint(j) % b)
	own, next := &a[k], &a[k+1]
	leaving := blockRow(&own.above, place)
	row := blockRow(&own.diagonal, place)
	entry := row[place]
	copy(leaving[:], row[:])
	leaving[place] = next.above[place*b+place]
	for i := range b {
		entering := next.above[i*b+place]
		next.above[i*b+place] = 0
		row[i] = entering
		own.diagonal[i*b+place] = entering
	}
	row[place] = next.diagonal[place*b+place]
	return entry
}

// startChase takes the first step of the chase for column j, and sets h to its reflection. It returns
// the entries (j,j) and (j+1,j) of the tridiagonal matrix.
func (a band) startChase(level kernel.Level, j int, h *reflection) (diagonal, offDiagonal float64) {
	diagonal = a.advance(j, 0)
	h.v = *blockRow(&a[0].above, j%bandWidth)
	offDiagonal = h.aim(level, (j+1)%bandWidth)
	h.applyToBothSides(level, a[0].diagonal[:])
	return diagonal, offDiagonal
}

// chaseStep takes step k of the chase for column j. It replaces h, the reflection of the step before, by its own.
func (a band) chaseStep(level kernel.Level, j, k int, h *reflection) {
	const b = bandWidth
	a.advance(j, k)
	pivot := (j + 1) % b
	bulge := a[k].above[:]
	firstRow := blockRow(&a[k].above, pivot)

	// The reflection before takes previous·pᵀ from the bulge, and the new one then takes q·τvᵀ.
	previous, p, q := &h.previous, &h.p, &h.q
	copy(previous[:], h.tauV[:])
	clear(p[:])
	level.StripCombine(p, h.v[:], bulge, b)
	copy(h.v[:], firstRow[:])
	addScaled(level, &h.v, -previous[pivot], p)
	beta := h.aim(level, pivot)
	level.StripTimes(q[:], bulge, b, &h.v)
	addScaled(level, q, -dot(level, &h.v, p), previous)
	level.StripUpdate(bulge, b, previous[:], p, q[:], &h.tauV)
	firstRow[pivot] = beta // the rest of the row is now zero, and is not read again

	h.applyToBothSides(level, a[k].diagonal[:])
}

// A reflection is I − τvvᵀ, with room in which to apply it.
type reflection struct {
	v, tauV        kernel.StripRow
	previous, p, q kernel.StripRow
}

// aim makes h the reflection that takes the vector now in h.v to β times the pivot's unit vector, and returns β.
func (h *reflection) aim(level kernel.Level, pivot int) float64 {
	head := h.v[pivot]
	h.v[pivot] = 0
	tau, beta := householderScalars(head, dot(level, &h.v, &h.v))
	h.v[pivot] = head - beta
	clear(h.tauV[:])
	addScaled(level, &h.tauV, tau, &h.v)
	return beta
}

// applyToBothSides reflects a diagonal block from the left and from the right.
func (h *reflection) applyToBothSides(level kernel.Level, block []float64) {
	p := &h.p
	clear(p[:])
	level.StripCombine(p, h.tauV[:], block, bandWidth)
	addScaled(level, p, -dot(level, p, &h.tauV)/2, &h.v)
	level.StripUpdate(block, bandWidth, h.v[:], p, p[:], &h.v)
}

// dot returns x·y.
func dot(level kernel.Level, x, y *kernel.StripRow) float64 {
	var product [1]float64
	level.StripTimes(product[:], x[:], 0, y)
	return product[0]
}

// addScaled adds factor·x to y.
func addScaled(level kernel.Level, y *kernel.StripRow, factor float64, x *kernel.StripRow) {
	level.StripCombine(y, []float64{factor}, x[:], 0)
}
