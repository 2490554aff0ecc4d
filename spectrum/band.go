package spectrum

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The first stage reduces a strip of bandWidth columns at a time, and three strips make a block column.
const (
	bandWidth    = kernel.StripWidth
	columnWidth  = 3 * bandWidth
	columnStride = columnWidth + 8 // an odd number of cache lines, so that a column uses every set
)

// blockColumns holds the lower triangle of a symmetric matrix as columns of blocks, each
// stored by itself so that its rows lie close together. Block column j starts at the entry
// (j·columnWidth, j·columnWidth), and its diagonal block is stored whole.
type blockColumns []kernel.Dense

// newBlockColumns returns a zero matrix whose order is n, rounded up to whole strips.
func newBlockColumns(n int) blockColumns {
	n = (n + bandWidth - 1) / bandWidth * bandWidth
	count := (n + columnWidth - 1) / columnWidth
	store := pages.Make[float64](columnStride * count * (2*n - (count-1)*columnWidth) / 2)
	var a blockColumns
	for j := 0; j < n; j += columnWidth {
		rows := n - j
		a = append(a, kernel.NewDense(rows, columnStride, store).Block(0, 0, rows, min(columnWidth, rows)))
		store = store[rows*columnStride:]
	}
	return a
}

// add implements [denseSymmetric].
func (a blockColumns) add(i, j int, value float64) {
	if start := j - j%columnWidth; i >= start {
		a[j/columnWidth].Row(i - start)[j-start] += value
	}
}

// trailing returns the part of block column j that lies in the trailing matrix from (k,k), and
// the index of its first row and column.
func (a blockColumns) trailing(k, j int) (kernel.Dense, int) {
	skip := max(0, k-j*columnWidth)
	return a[j].Block(skip, skip, a[j].Rows-skip, a[j].Cols-skip), j*columnWidth + skip
}

// tridiagonal implements [denseSymmetric] in two stages: to a band, and from the band to a tridiagonal matrix
// (Bischof, Lang and Sun).
func (a blockColumns) tridiagonal(
	ctx context.Context, level kernel.Level, n int,
) (diagonal, offDiagonal []float64, err error) {
	b, err := a.toBand(ctx, level)
	if err != nil {
		return nil, nil, err
	}
	return b.toTridiagonal(ctx, level, n)
}

// A bandReduction is the first stage, which does nearly all the arithmetic of an eigenvalue problem, and does it
// in matrix products.
//
// A panel is the product Q = I − VTVᵀ of the reflections that make one strip of columns triangular below the band.
// It takes the trailing matrix A to QᵀAQ = A − VWᵀ − WVᵀ, where X = A·VT and W = X − ½·V((VT)ᵀX). That update is
// put off until the next panel needs its X, so that each panel reads and writes the matrix once.
//
// The rows of strip, vw and vtx are numbered as those of the whole matrix.
type bandReduction struct {
	level kernel.Level
	a     blockColumns
	strip kernel.Dense // the strip of this panel, and then its V
	vw    kernel.Dense // V and W side by side, of the panel before
	vtx   kernel.Dense // VT and X side by side, of this panel
	wvt   [][]float64  // by worker: room for some rows of W and V, transposed
}

// toBand returns a band matrix with the same eigenvalues, and overwrites a.
func (a blockColumns) toBand(ctx context.Context, level kernel.Level) (band, error) {
	const b = bandWidth
	const pairStride = 2*b + 8 // an odd number of cache lines
	n := a[0].Rows
	store := pages.Make[float64](n * (b + 2*pairStride))
	r := &bandReduction{
		level: level,
		a:     a,
		strip: kernel.NewDense(n, b, store),
		vw:    kernel.NewDense(n, pairStride, store[n*b:]).Block(0, 0, n, 2*b),
		vtx:   kernel.NewDense(n, pairStride, store[n*(b+pairStride):]).Block(0, 0, n, 2*b),
		wvt:   make([][]float64, work.Threads(ctx)),
	}
	out := newBand(n)
	crew := work.NewCrew()
	for k := 0; ; k += b {
		work.Report(ctx, "eigenvalues", k, n)
		r.loadStrip(k)
		copy(out[k/b].diagonal[:], r.strip.Data[k*b:])
		if k+b == n {
			return out, nil
		}
		r.factorStrip(k+b, &out[k/b+1])
		if err := r.updateAndMultiply(ctx, crew, k+b); err != nil {
			return nil, err
		}
		r.formW(k + b)
	}
}

// rowsFrom returns the rows of d from k on.
func rowsFrom(d kernel.Dense, k int) kernel.Dense { return d.Block(k, 0, d.Rows-k, d.Cols) }

// transposedWV returns the given rows of W and V, transposed, in the worker's room. The product of V and W with
// it is those columns of VWᵀ + WVᵀ.
func (r *bandReduction) transposedWV(worker, first, count int) kernel.Dense {
	const b = bandWidth
	if r.wvt[worker] == nil {
		r.wvt[worker] = make([]float64, 2*b*columnStride)
	}
	wvt := r.wvt[worker]
	for j := range count {
		row := (*[2 * b]float64)(r.vw.Row(first + j))
		for i := range b {
			wvt[i*columnStride+j] = row[b+i]
			wvt[(b+i)*columnStride+j] = row[i]
		}
	}
	return kernel.NewDense(2*b, columnStride, wvt).Block(0, 0, 2*b, count)
}

// loadStrip sets the strip to the columns from (k,k), with the update of the panel before.
func (r *bandReduction) loadStrip(k int) {
	column, _ := r.a.trailing(k, k/columnWidth)
	strip := rowsFrom(r.strip, k)
	for i := range strip.Rows {
		copy(strip.Row(i), column.Row(i))
	}
	r.level.MultiplySerial(strip, -1, rowsFrom(r.vw, k), r.transposedWV(0, k, bandWidth))
}

// factorStrip finds the panel of the strip's rows from k on. It sets V and VT, clears X, and writes R to the band.
func (r *bandReduction) factorStrip(k int, out *bandBlocks) {
	v := rowsFrom(r.strip, k)
	vtx := rowsFrom(r.vtx, k)
	t := householderQR(r.level, v, kernel.NewDense(bandWidth, bandWidth, out.above[:]).T())
	clear(vtx.Data)
	r.level.MultiplySerial(vtx.Block(0, 0, v.Rows, bandWidth), 1, v, t)
}

// updateAndMultiply applies the update of the panel before to the trailing matrix from (k,k), and sets X.
//
// It goes down each block column a square block at a time. A block adds to the rows of X that it lies in, and
// stands for its mirror image too. A column keeps behind the one to its left, so that the sums in X are
// taken in one order on any number of threads.
func (r *bandReduction) updateAndMultiply(ctx context.Context, crew *work.Crew, k int) error {
	const b = bandWidth
	first := k / columnWidth
	// progress[i] is the row of the matrix that the column left of task i has reached.
	progress := newProgress(len(r.a) - first)
	return crew.Each(ctx, len(r.a)-first, func(worker, task int) error {
		column, left := r.a.trailing(k, first+task)
		wvt := r.transposedWV(worker, left, column.Cols)
		ownVT := r.vtx.Block(left, 0, column.Cols, b)
		ownX := r.vtx.Block(left, b, column.Cols, b)
		for top, rows := left, column.Cols; rows > 0; rows = min(columnWidth, r.vw.Rows-top) {
			if err := crew.Await(ctx, worker, &progress[task].Int64, top+rows); err != nil {
				return err
			}
			block := column.Block(top-left, 0, rows, column.Cols)
			vw := r.vw.Block(top, 0, rows, 2*b)
			vt := r.vtx.Block(top, 0, rows, b)
			x := r.vtx.Block(top, b, rows, b)
			r.level.MultiplyAndFetch(block, -1, vw, wvt, rowsAfter(block))
			r.level.MultiplyAndFetch(x, 1, block, ownVT, rowsAfter(vw))
			if top > left {
				r.level.MultiplyAndFetch(ownX, 1, block.T(), vt, rowsAfter(vt))
			}
			top += rows
			progress[task+1].Store(int64(top))
		}
		return nil
	})
}

// rowsAfter returns the storage of the columnWidth rows that follow a block, as far as they exist.
func rowsAfter(block kernel.Dense) []float64 {
	rest := block.Block(block.Rows, 0, columnWidth, block.Cols).Data
	return rest[:min(len(rest), columnWidth*block.RowStep)]
}

// formW makes this panel, whose rows start at k, the panel before.
func (r *bandReduction) formW(k int) {
	const b = bandWidth
	v := rowsFrom(r.strip, k)
	vt := r.vtx.Block(k, 0, v.Rows, b)
	x := r.vtx.Block(k, b, v.Rows, b)
	inner := kernel.NewDense(b, b, nil)
	r.level.MultiplySerial(inner, 1, vt.T(), x)
	r.level.MultiplySerial(x, -0.5, v, inner)
	for i := range v.Rows {
		row := r.vw.Row(k + i)
		copy(row, v.Row(i))
		copy(row[b:], x.Row(i))
	}
}

// householderQR factors a strip as (I − VTVᵀ)R, as LAPACK's Dgeqr2 and Dlarft do, but does not scale V. It
// overwrites a with V, sets the upper triangle of r, and returns the upper triangular T.
func householderQR(level kernel.Level, a, r kernel.Dense) kernel.Dense {
	const b = bandWidth
	const cachedRows = 64 // that are updated, and then read for the next column, in the first-level cache
	t := kernel.NewDense(b, b, nil)
	column := make([]float64, a.Rows) // the last v, which is replaced as it is used
	var update, none kernel.StripRow  // the strip is yet to lose column·updateᵀ
	for j := range b {
		pivotRow := a.Row(j)
		floats.AddScaled(pivotRow, -column[j], update[:])
		var products kernel.StripRow // of v with each column. Left of column j they are those that T needs.
		for top := j + 1; top < a.Rows; top += cachedRows {
			rows := a.Data[top*b:]
			v := column[top:min(top+cachedRows, a.Rows)]
			level.StripUpdate(rows, b, v, &update, v, &none)
			for i := range v {
				v[i] = rows[i*b+j]
			}
			level.StripCombine(&products, v, rows, b)
		}
		tau, beta := householderScalars(pivotRow[j], products[j])
		head := pivotRow[j] - beta
		floats.AddScaled(products[:], head, pivotRow)
		for i := range j {
			t.Set(i, j, -tau*floats.Dot(t.Row(i)[i:j], products[i:j]))
		}
		t.Set(j, j, tau)
		r.Set(j, j, beta)
		update[j] = 0
		for i := j + 1; i < b; i++ {
			update[i] = tau * products[i]
			r.Set(j, i, pivotRow[i]-head*update[i])
		}
		pivotRow[j] = head
		clear(pivotRow[j+1:])
	}
	return t
}
