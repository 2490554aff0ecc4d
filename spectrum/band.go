package spectrum

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	bandWidth = kernel.StripWidth
	slabWidth = 3 * bandWidth
	slabStep  = slabWidth + 8 // an odd number of cache lines, so that a column uses every set
)

// slabs holds the lower triangle of a symmetric matrix as columns of blocks, each
// stored by itself so that its rows lie close together. Slab j starts at the entry
// (j·slabWidth, j·slabWidth), and its diagonal block is stored whole.
type slabs []kernel.Dense

// newSlabs returns a zero matrix whose order is n, rounded up to whole strips.
func newSlabs(n int) slabs {
	n = (n + bandWidth - 1) / bandWidth * bandWidth
	count := (n + slabWidth - 1) / slabWidth
	store := pages.Make[float64](slabStep * count * (2*n - (count-1)*slabWidth) / 2)
	var a slabs
	for j := 0; j < n; j, store = j+slabWidth, store[(n-j)*slabStep:] {
		a = append(a, kernel.NewDense(n-j, slabStep, store).Block(0, 0, n-j, min(slabWidth, n-j)))
	}
	return a
}

func (a slabs) add(i, j int, value float64) {
	if start := j - j%slabWidth; i >= start {
		a[j/slabWidth].Row(i - start)[j-start] += value
	}
}

// from returns the part of slab j that lies in the trailing matrix from (k,k), and
// the place in that matrix of its first row and column.
func (a slabs) from(k, j int) (kernel.Dense, int) {
	skip := max(0, k-j*slabWidth)
	return a[j].Block(skip, skip, a[j].Rows-skip, a[j].Cols-skip), j*slabWidth + skip - k
}

// tridiagonal reduces the matrix in two stages, which suits one too large for the cache.
func (a slabs) tridiagonal(ctx context.Context, level kernel.Level, n int) (diagonal, beside []float64, err error) {
	b, err := a.toBand(ctx, level)
	if err == nil {
		err = b.toTridiagonal(ctx, level, n)
	}
	if err != nil {
		return nil, nil, err
	}
	for j := range n {
		diagonal, beside = append(diagonal, b.from(j, j)[0]), append(beside, b.from(j+1, j)[0])
	}
	return diagonal, beside, nil
}

// A panel is the reflections Q = I − VTVᵀ that make one strip of columns triangular
// below the band, with room for the work on them.
type panel struct {
	vwv, vt, t kernel.Dense // V, W and V side by side; VT; T
}

// newPanels returns two, so that the next can be found while one is applied.
func newPanels(n int) (both [2]panel) {
	size := n * (slabStep + bandWidth)
	store := pages.Make[float64](2 * size)
	for i := range both {
		own := store[i*size:]
		both[i] = panel{kernel.NewDense(n, slabStep, own), kernel.NewDense(n, bandWidth, own[n*slabStep:]), kernel.NewDense(bandWidth, bandWidth, nil)}
	}
	return both
}

// toBand reduces the matrix to a band by orthogonal similarity, and overwrites it.
// This first stage does nearly all the arithmetic of an eigenvalue problem, and does it
// in matrix products. For each panel the trailing matrix A becomes QᵀAQ = A − VWᵀ − WVᵀ,
// where X = A·VT and W = X − ½·V((VT)ᵀX).
func (a slabs) toBand(ctx context.Context, level kernel.Level) (*band, error) {
	const b = bandWidth
	n := a[0].Rows
	out := newBand(n)
	panels := newPanels(n)
	shares := kernel.NewDense(len(a)*b, b, nil) // of (VT)ᵀX, one from each task
	a.factor(level, 0, &panels[0], out)
	var sizes []int // three phases for each panel
	for k := b; k < n; k += b {
		sizes = append(sizes, len(a)-k/slabWidth, 1, len(a)-k/slabWidth)
	}
	return out, work.Phases(ctx, sizes, func(phase, task int) {
		k, p := (phase/3+1)*b, &panels[phase/3%2]
		first := k / slabWidth
		v, w := p.vwv.Block(0, 0, n-k, b), p.vwv.Block(0, b, n-k, b)
		switch phase % 3 {
		case 0:
			x, row := a.times(level, k, first+task, w, p.vt)
			level.MultiplySerial(shares.Block(task*b, 0, b, b), 1, p.vt.Block(row, 0, x.Rows, b).T(), x)
		case 1:
			work.Report(ctx, "eigenvalues", k, n)
			for task := 1; task < len(a)-first; task++ {
				floats.Add(shares.Data[:b*b], shares.Data[task*b*b:][:b*b])
			}
			level.MultiplySerial(w, -0.5, v, shares.Block(0, 0, b, b))
			clear(shares.Data)
		case 2:
			slab, at := a.from(k, first+task)
			level.MultiplySerial(slab, -1, p.vwv.Block(at, 0, slab.Rows, 2*b), p.vwv.Block(at, b, slab.Cols, 2*b).T())
			if task == 0 { // the next strip is ready, and the other threads still have work
				a.factor(level, k, &panels[1-phase/3%2], out)
			}
		}
	})
}

// factor finds the panel of the strip from (k,k), with W zero, and writes what is left
// of the strip to the band.
func (a slabs) factor(level kernel.Level, k int, p *panel, out *band) {
	const b = bandWidth
	slab, _ := a.from(k, k/slabWidth)
	for i := range b {
		copy(out.from(k+i, k), slab.Row(i)[:b])
	}
	rest := slab.Rows - b
	if rest == 0 {
		return
	}
	strip := p.vt.Block(0, 0, rest, b)
	for i := range rest {
		copy(strip.Row(i), slab.Row(b + i)[:b])
	}
	triangulate(level, strip, p.t)
	for i := range b {
		row := strip.Row(i)
		copy(out.from(k+b+i, k+i), row[i:])
		clear(row[i:])
		row[i] = 1
	}
	for i := range rest {
		row := p.vwv.Row(i)
		copy(row, strip.Row(i))
		clear(row[b : 2*b])
		copy(row[2*b:], row[:b])
	}
	clear(strip.Data[:rest*b])
	level.MultiplySerial(strip, 1, p.vwv.Block(0, 0, rest, b), p.t)
}

// times adds to out one block of rows of the product of v and the trailing matrix from
// (k,k): that of slab j, from the slabs to its left and its own transpose. It returns
// the block and its first row.
func (a slabs) times(level kernel.Level, k, j int, out, v kernel.Dense) (kernel.Dense, int) {
	own, row := a.from(k, j)
	rows := out.Block(row, 0, own.Cols, out.Cols)
	for left := k / slabWidth; left < j; left++ {
		slab, at := a.from(k, left)
		level.MultiplySerial(rows, 1, slab.Block(row-at, 0, own.Cols, slab.Cols), v.Block(at, 0, slab.Cols, v.Cols))
	}
	level.MultiplySerial(rows, 1, own.T(), v.Block(row, 0, own.Rows, v.Cols))
	return rows, row
}

// triangulate is Householder's QR factorisation of a strip. It leaves R on and above
// the diagonal and V, whose diagonal is 1, below it, and sets T.
func triangulate(level kernel.Level, a, t kernel.Dense) {
	clear(t.Data)
	var none kernel.StripRow
	column := make([]float64, a.Rows)
	for j := range bandWidth {
		rest, v := a.Data[j*a.RowStep:], column[j:]
		for i := range v {
			v[i] = rest[i*a.RowStep+j]
		}
		tau, beta := reflector(v)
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
