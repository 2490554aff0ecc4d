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
// the index in that matrix of its first row and column.
func (a blockColumns) trailing(k, j int) (kernel.Dense, int) {
	skip := max(0, k-j*columnWidth)
	return a[j].Block(skip, skip, a[j].Rows-skip, a[j].Cols-skip), j*columnWidth + skip - k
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
	if err := b.toTridiagonal(ctx, level, n); err != nil {
		return nil, nil, err
	}
	for j := range n {
		diagonal = append(diagonal, b.from(j, j)[0])
		offDiagonal = append(offDiagonal, b.from(j+1, j)[0])
	}
	return diagonal, offDiagonal, nil
}

// A panel is the product Q = I − VTVᵀ of the reflections that make one strip of columns triangular
// below the band, with room for the work on them.
type panel struct {
	vwv kernel.Dense // V, W and V side by side, so that VWᵀ + WVᵀ is one product
	vt  kernel.Dense // the product VT
	t   kernel.Dense
}

// newPanels returns two panels for a matrix of order n, so that the next can be found while one is applied.
func newPanels(n int) (both [2]panel) {
	size := n * (columnStride + bandWidth)
	store := pages.Make[float64](2 * size)
	for i := range both {
		own := store[i*size:]
		both[i] = panel{
			vwv: kernel.NewDense(n, columnStride, own),
			vt:  kernel.NewDense(n, bandWidth, own[n*columnStride:]),
			t:   kernel.NewDense(bandWidth, bandWidth, nil),
		}
	}
	return both
}

// toBand returns a band matrix with the same eigenvalues, and overwrites a.
// This first stage does nearly all the arithmetic of an eigenvalue problem, and does it
// in matrix products. For each panel the trailing matrix A becomes QᵀAQ = A − VWᵀ − WVᵀ,
// where X = A·VT and W = X − ½·V((VT)ᵀX).
func (a blockColumns) toBand(ctx context.Context, level kernel.Level) (*band, error) {
	const b = bandWidth
	// Each panel takes these phases. The first and last have a task for each block column.
	const (
		formX = iota
		formW
		updateA
		phasesPerPanel
	)
	n := a[0].Rows
	out := newBand(n)
	panels := newPanels(n)
	partialSums := kernel.NewDense(len(a)*b, b, nil) // of (VT)ᵀX, one from each task
	a.factorPanel(level, 0, &panels[0], out)
	var tasks []int // by phase
	for k := b; k < n; k += b {
		columns := len(a) - k/columnWidth
		tasks = append(tasks, columns, 1, columns)
	}
	return out, work.Phases(ctx, tasks, func(phase, task int) {
		index := phase / phasesPerPanel
		p := &panels[index%2]
		k := (index + 1) * b // where the trailing matrix starts
		first := k / columnWidth
		v := p.vwv.Block(0, 0, n-k, b)
		w := p.vwv.Block(0, b, n-k, b)
		switch phase % phasesPerPanel {
		case formX:
			x, row := a.multiplyRows(level, k, first+task, w, p.vt)
			level.MultiplySerial(partialSums.Block(task*b, 0, b, b), 1, p.vt.Block(row, 0, x.Rows, b).T(), x)
		case formW:
			work.Report(ctx, "eigenvalues", k, n)
			for i := 1; i < len(a)-first; i++ {
				floats.Add(partialSums.Data[:b*b], partialSums.Data[i*b*b:][:b*b])
			}
			level.MultiplySerial(w, -0.5, v, partialSums.Block(0, 0, b, b))
			clear(partialSums.Data)
		case updateA:
			column, at := a.trailing(k, first+task)
			vw := p.vwv.Block(at, 0, column.Rows, 2*b)
			wv := p.vwv.Block(at, b, column.Cols, 2*b)
			level.MultiplySerial(column, -1, vw, wv.T())
			if task == 0 { // the next strip is ready, and the other threads still have work
				a.factorPanel(level, k, &panels[(index+1)%2], out)
			}
		}
	})
}

// factorPanel sets p, with W zero, from the QR factorisation of the strip below the diagonal block at (k,k).
// It writes that block and R to the band.
func (a blockColumns) factorPanel(level kernel.Level, k int, p *panel, out *band) {
	const b = bandWidth
	column, _ := a.trailing(k, k/columnWidth)
	for i := range b {
		copy(out.from(k+i, k), column.Row(i)[:b])
	}
	rows := column.Rows - b
	if rows == 0 {
		return
	}
	strip := p.vt.Block(0, 0, rows, b) // which holds the strip, then V and at last VT
	for i := range rows {
		copy(strip.Row(i), column.Row(b + i)[:b])
	}
	householderQR(level, strip, p.t)
	for i := range b {
		row := strip.Row(i)
		copy(out.from(k+b+i, k+i), row[i:])
		clear(row[i:])
		row[i] = 1
	}
	for i := range rows {
		row := p.vwv.Row(i)
		copy(row, strip.Row(i))
		clear(row[b : 2*b])
		copy(row[2*b:], row[:b])
	}
	clear(strip.Data[:rows*b])
	level.MultiplySerial(strip, 1, p.vwv.Block(0, 0, rows, b), p.t)
}

// multiplyRows adds to out some rows of A·v, where A is the trailing matrix from (k,k). They are the rows that
// mirror block column j, and lie in the block columns to its left and in its own transpose. It returns
// those rows of out, and the index of the first.
func (a blockColumns) multiplyRows(level kernel.Level, k, j int, out, v kernel.Dense) (kernel.Dense, int) {
	own, row := a.trailing(k, j)
	rows := out.Block(row, 0, own.Cols, out.Cols)
	for left := k / columnWidth; left < j; left++ {
		column, at := a.trailing(k, left)
		block := column.Block(row-at, 0, own.Cols, column.Cols)
		level.MultiplySerial(rows, 1, block, v.Block(at, 0, column.Cols, v.Cols))
	}
	level.MultiplySerial(rows, 1, own.T(), v.Block(row, 0, own.Rows, v.Cols))
	return rows, row
}

// householderQR factors a strip as (I − VTVᵀ)R, as LAPACK's Dgeqr2 and Dlarft do. It overwrites a with R on
// and above the diagonal and with V, whose diagonal is 1, below it, and sets the upper triangular T.
func householderQR(level kernel.Level, a, t kernel.Dense) {
	clear(t.Data)
	var none kernel.StripRow
	column := make([]float64, a.Rows)
	for j := range bandWidth {
		rest := a.Data[j*a.RowStep:]
		v := column[j:]
		for i := range v {
			v[i] = rest[i*a.RowStep+j]
		}
		tau, beta := householderVector(v)
		// Left of column j these products are with the earlier reflectors, as T needs.
		var products kernel.StripRow
		level.StripCombine(&products, v, rest, a.RowStep)
		for i := range j {
			var sum float64
			for l, entry := range t.Row(i)[i:j] {
				sum += entry * products[i+l]
			}
			t.Set(i, j, -tau*sum)
		}
		t.Set(j, j, tau)
		clear(products[:j+1])
		for i := range products {
			products[i] *= tau
		}
		level.StripUpdate(rest, a.RowStep, v, &products, v, &none)
		for i, entry := range v {
			rest[i*a.RowStep+j] = entry
		}
		rest[j] = beta
	}
}
