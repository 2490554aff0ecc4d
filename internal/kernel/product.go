package kernel

import (
	"context"
	"sync"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A product is cut into blocks of B that stay in the second-level cache, each
// packed as panels one tile wide. A few rows of A stay in the first-level cache
// while they meet every panel.
const (
	blockDepth = 192
	blockCols  = 192
	blockRows  = 768

	maxTileRows, maxTileCols = 12, 16

	// compactStep is the longest step between rows at which packing gains nothing.
	compactStep = 104
	// threadedWork is the least number of multiplications worth sharing out.
	threadedWork = 1 << 22
)

type scratch struct {
	a      [blockDepth * maxTileRows]float64
	b      [blockDepth * blockCols]float64
	c      [maxTileRows * maxTileCols]float64
	panels [blockCols]Dense
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Multiply adds alpha·A·B to C, on the context's threads. A and B may be
// transposed views; C may not, nor overlap them. It fails only when ctx ends.
//
// Each entry is an ordinary sum of products, in an order that does not depend
// on threads, so the classical bounds on its rounding error hold.
func (l Level) Multiply(ctx context.Context, c Dense, alpha float64, a, b Dense) error {
	if a.Rows != c.Rows || b.Cols != c.Cols || a.Cols != b.Rows || c.ColStep != 1 {
		panic("kernel: shapes do not match")
	}
	if c.Rows*c.Cols*a.Cols < threadedWork {
		l.MultiplySerial(c, alpha, a, b)
		return ctx.Err()
	}
	across := (c.Cols + blockCols - 1) / blockCols
	height := blockRows
	if across < 2*work.Threads(ctx) {
		height /= 8
	}
	down := (c.Rows + height - 1) / height
	return work.Each(ctx, down*across, func(_, task int) error {
		i, j := task/across*height, task%across*blockCols
		rows := min(height, c.Rows-i)
		cols := min(blockCols, c.Cols-j)
		l.MultiplySerial(c.Block(i, j, rows, cols), alpha, a.Block(i, 0, rows, a.Cols), b.Block(0, j, b.Rows, cols))
		return nil
	})
}

// MultiplySerial is [Level.Multiply] on the caller's goroutine.
func (l Level) MultiplySerial(c Dense, alpha float64, a, b Dense) {
	l.MultiplyAndFetch(c, alpha, a, b, nil)
}

// MultiplyAndFetch is [Level.MultiplySerial], and meanwhile fetches into the cache the memory that is needed next.
func (l Level) MultiplyAndFetch(c Dense, alpha float64, a, b Dense, next []float64) {
	if c.Rows == 0 {
		return
	}
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for j := 0; j < c.Cols; j += blockCols {
		cols := min(blockCols, c.Cols-j)
		for k := 0; k < a.Cols; k += blockDepth {
			depth := min(blockDepth, a.Cols-k)
			left, right := a.Block(0, k, a.Rows, depth), b.Block(k, j, depth, cols)
			l.multiplyBlock(s, c.Block(0, j, c.Rows, cols), alpha, left, right, next)
		}
	}
}

func (l Level) multiplyBlock(s *scratch, c Dense, alpha float64, a, b Dense, next []float64) {
	height, width := l.tileSize()
	depth := a.Cols
	panels := s.panels[:0]
	for j := 0; j < b.Cols; j += width {
		panel := b.Block(0, j, depth, min(width, b.Cols-j))
		if panel.Cols < width || b.ColStep != 1 || b.RowStep > compactStep {
			panel = panel.pack(s.b[j*depth:], width)
		}
		panel.mustFit()
		panels = append(panels, panel)
	}
	defer clear(panels) // the pool must not keep the caller's matrix alive
	// Each step of each tile fetches from a little further on in next. These two count bytes.
	at := 0
	step := 8 * len(next) * height / (c.Rows * depth * len(panels))
	if len(next) == 0 {
		next = s.c[:]
	} else {
		step++
	}
	for i := 0; i < c.Rows; i += height {
		rows := min(height, c.Rows-i)
		left := a.Block(i, 0, rows, depth)
		if rows < height || a.ColStep > compactStep {
			left = left.T().pack(s.a[:], height).T()
		}
		left.mustFit()
		for p := range panels {
			out := c.Data[i*c.RowStep+p*width:]
			cols := min(width, c.Cols-p*width)
			soon := &next[min(at/8, len(next)-1)]
			at += step * depth
			if rows == height && cols == width {
				l.tile(out, c.RowStep, alpha, &left, &panels[p], soon, step)
				continue
			}
			edge := c.Block(i, p*width, rows, cols)
			whole := edge.pack(s.c[:], width)
			l.tile(s.c[:], width, alpha, &left, &panels[p], soon, step)
			for r := range rows {
				copy(edge.Row(r), whole.Row(r))
			}
		}
	}
}

func (l Level) tileSize() (rows, cols int) {
	return [...]int{2, 6, 12}[l], [...]int{4, 8, 16}[l]
}

// tile adds alpha·A·B to the whole tile that starts at c[0]. A and B must fit their data.
func (l Level) tile(c []float64, cRow int, alpha float64, a, b *Dense, soon *float64, soonStep int) {
	_ = c[(a.Rows-1)*cRow+b.Cols-1]
	switch l {
	case AVX512:
		tileAVX512(a.Cols, alpha, &a.Data[0], a.RowStep, a.ColStep, &b.Data[0], b.RowStep, &c[0], cRow, soon, soonStep)
	case AVX2:
		tileAVX2(a.Cols, alpha, &a.Data[0], a.RowStep, a.ColStep, &b.Data[0], b.RowStep, &c[0], cRow, soon, soonStep)
	default:
		var s0, s1, s2, s3, t0, t1, t2, t3 float64
		for k := range a.Cols {
			x := a.Data[k*a.ColStep]
			y := a.Data[k*a.ColStep+a.RowStep]
			row := b.Data[k*b.RowStep:][:4]
			s0 += x * row[0]
			s1 += x * row[1]
			s2 += x * row[2]
			s3 += x * row[3]
			t0 += y * row[0]
			t1 += y * row[1]
			t2 += y * row[2]
			t3 += y * row[3]
		}
		for j, sum := range [...]float64{s0, s1, s2, s3, t0, t1, t2, t3} {
			c[j/4*cRow+j%4] += alpha * sum
		}
	}
}

// Roundings bounds how often one term is rounded in a product whose sums have the
// given length, when alpha is 1: [Level.Multiply] sums each block apart, and then
// adds up the blocks.
func Roundings(length int) int { return min(length, blockDepth) + length/blockDepth + 2 }
