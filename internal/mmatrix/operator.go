package mmatrix

import (
	"context"
	"math"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/internal/work"
)

// An operator is A or its transpose, in float64. Its row x is d(x)·u(x) − Σ w·u(y), over the
// entries of that row with the weight w in column y.
//
// The states are cut into blocks, and so the matrix into tiles, whose parts of two vectors fit the cache.
// A tile is a plain list of entries, so a loop over it has no branch to mispredict. Threads take the blocks
// in order, and the tiles of a block in a fixed order, so their number changes no result.
type operator struct {
	blockBits int      // a block has 1<<blockBits states
	tiles     [][]tile // by the block of the rows, and then of the columns
	lower     []tile   // by block: the entries below the diagonal, which its tile on the diagonal leaves out
	diagonal  []doubleDouble
	inverse   []float64 // of the diagonal, or 0 at a stopped state
	stopped   []bool
	// outgoing are the offsets of the rates, which tell how many terms each entry of the diagonal has.
	outgoing []int
	crew     *work.Crew
}

// A tile has its entries in the order of the transitions.
type tile struct {
	cells   []kernel.Cell
	weights []float64
}

const (
	maxBlockBits = 15
	blockEntries = 1 << 19 // about what a block has, unless its rows are very short
)

// blockBits returns the size of the blocks that suits the rates.
func (r *Rates) blockBits() int {
	return min(maxBlockBits, bits.Len(uint(blockEntries/(len(r.Targets)/r.len()+1))))
}

func newOperator(ctx context.Context, s *System, side Side, blockBits int) *operator {
	n := s.len()
	op := &operator{
		blockBits: blockBits,
		diagonal:  pages.Make[doubleDouble](n), inverse: pages.Make[float64](n),
		stopped: s.Stopped, outgoing: s.Offsets, crew: work.NewCrew(),
	}
	op.lower = make([]tile, op.blocks())
	for range op.blocks() {
		op.tiles = append(op.tiles, make([]tile, op.blocks()))
	}
	storage := tile{pages.Make[kernel.Cell](len(s.Targets)), pages.Make[float64](len(s.Targets))}
	op.eachBlock(ctx, func(_, block int) {
		op.setTiles(s, side, block, storage)
		op.setDiagonal(s, block)
	})
	return op
}

func (op *operator) blocks() int { return (len(op.stopped)-1)>>op.blockBits + 1 }

// rows returns the first row of a block, and the one after its last.
func (op *operator) rows(block int) (first, end int) {
	return block << op.blockBits, min((block+1)<<op.blockBits, len(op.stopped))
}

// eachBlock runs on all threads, and always to the end, since no proof may rest on a part of the rows.
func (op *operator) eachBlock(ctx context.Context, do func(worker, block int)) {
	_ = work.Each(context.WithoutCancel(ctx), op.blocks(), func(worker, block int) error {
		do(worker, block)
		return nil
	})
}

// setTiles sorts the transitions from a block of states into tiles, by counting, in their part of the storage.
func (op *operator) setTiles(s *System, side Side, block int, storage tile) {
	first, end := op.rows(block)
	blockBits := op.blockBits
	lower := op.blocks() // stands for the block's tile in op.lower
	// tileOf returns the block of y, or lower if the transition from x to y stays in this block and lies below
	// the diagonal. On the left side the matrix is transposed, so those are the transitions to later states.
	tileOf := func(x int, y int32) int {
		if other := int(y) >> blockBits; other != block || (x < int(y)) != (side == Left) {
			return other
		}
		return lower
	}
	places := make([]int, lower+1)
	for x := first; x < end; x++ {
		for _, y := range s.Targets[s.Offsets[x]:s.Offsets[x+1]] {
			places[tileOf(x, y)]++
		}
	}
	start := s.Offsets[first]
	for other, count := range places {
		t := tile{storage.cells[start:][:count], storage.weights[start:][:count]}
		switch {
		case other == lower:
			op.lower[block] = t
		case side == Left:
			op.tiles[other][block] = t
		default:
			op.tiles[block][other] = t
		}
		places[other] = start
		start += count
	}
	for x := first; x < end; x++ {
		for e := s.Offsets[x]; e < s.Offsets[x+1]; e++ {
			y := s.Targets[e]
			c := kernel.Cell{Row: uint16(x - first), Column: uint16(y & (1<<blockBits - 1))}
			if side == Left {
				c.Row, c.Column = c.Column, c.Row
			}
			place := &places[tileOf(x, y)]
			storage.cells[*place] = c
			storage.weights[*place] = s.Floats[e]
			*place++
		}
	}
}

// setDiagonal adds up the rounded rates from each state of a block.
func (op *operator) setDiagonal(s *System, block int) {
	first, end := op.rows(block)
	for x := first; x < end; x++ {
		var sum, d doubleDouble
		for _, rate := range s.Floats[s.Offsets[x]:s.Offsets[x+1]] {
			sum.add(rate)
		}
		d.add(sum.hi)
		d.add(sum.lo)
		op.diagonal[x] = d
		if !op.stopped[x] {
			op.inverse[x] = 1 / d.hi
		}
	}
}

// stop stops one more state, in the system too.
func (op *operator) stop(x int) {
	op.stopped[x] = true
	op.inverse[x] = 0
}

// sweep sets next to the result of one pass of Gauss and Seidel's method over u, for the right-hand
// side b, which is 0 if nil. It returns the largest change of an entry, over that entry of scale, or
// 0 if scale is nil.
//
// A block first takes the old values of the later blocks, and then the new values of the earlier ones as they
// come. So threads overlap, and yet mass can cross all the states in one sweep.
func (op *operator) sweep(ctx context.Context, next, u, b, scale []float64) (change float64) {
	ctx = context.WithoutCancel(ctx)
	changes := make([]float64, op.blocks())
	var swept atomic.Int64 // blocks
	_ = op.crew.Each(ctx, op.blocks(), func(worker, block int) error {
		first, end := op.rows(block)
		sums := next[first:end]
		if b == nil {
			clear(sums)
		} else {
			copy(sums, b[first:])
		}
		for other := block; other < op.blocks(); other++ {
			op.addProduct(sums, block, other, u)
		}
		for other := range block {
			_ = op.crew.Await(ctx, worker, &swept, other+1) // ctx does not end
			op.addProduct(sums, block, other, next)
		}
		op.lower[block].substitute(sums, op.inverse[first:end])
		swept.Add(1)
		if scale != nil {
			changes[block] = largestChange(sums, u[first:end], scale[first:end])
		}
		return nil
	})
	return slices.Max(changes)
}

// addProduct adds the product of a tile and its part of u to the sums.
func (op *operator) addProduct(sums []float64, block, other int, u []float64) {
	t := op.tiles[block][other]
	kernel.Best().AddCells(sums, t.cells, t.weights, u[other<<op.blockBits:])
}

func largestChange(next, u, scale []float64) (change float64) {
	for i, value := range next {
		if step := math.Abs(value - u[i]); step > change*scale[i] {
			change = step / scale[i]
		}
	}
	return change
}

// substitute turns the sums into the solution by forward substitution, for a tile below the diagonal.
// Whether its entries are in order of rows or of columns, each sum is complete before it is read.
func (t tile) substitute(sums, inverse []float64) {
	weights := t.weights[:len(t.cells)]
	// Where each state leads to the next, each entry waits for the one before, whose sum is kept at hand.
	lastRow, lastSum := -1, 0.0
	for k, c := range t.cells {
		sum := lastSum
		if int(c.Column) != lastRow {
			sum = sums[c.Column]
		}
		lastRow = int(c.Row)
		lastSum = sums[c.Row] + weights[k]*inverse[c.Column]*sum
		sums[c.Row] = lastSum
	}
	for i, factor := range inverse {
		sums[i] *= factor
	}
}

// A rowSum is a compensated sum, with what bounds its error.
type rowSum struct {
	doubleDouble
	size  float64 // the sum of the moduli of the terms
	terms int
}

// addCompensated adds the product of the tile, whose first column is given, and hi + lo to the sums.
func (t tile) addCompensated(sums []rowSum, hi, lo []float64, firstColumn int) {
	for k, c := range t.cells {
		y, weight := firstColumn+int(c.Column), t.weights[k]
		sum := &sums[c.Row]
		sum.addProduct(weight, hi[y], entryOrZero(lo, y))
		sum.size += weight * math.Abs(hi[y])
		sum.terms++
	}
}

func entryOrZero(u []float64, x int) float64 {
	if u == nil {
		return 0
	}
	return u[x]
}

// residual sets r to b − A·(hi + lo), and slack to a bound on the error of each entry. A nil b or lo is 0.
func (op *operator) residual(ctx context.Context, r, slack, b, hi, lo []float64) {
	scratch := make([][]rowSum, work.Threads(ctx))
	op.eachBlock(ctx, func(worker, block int) {
		first, end := op.rows(block)
		sums := slices.Grow(scratch[worker], end-first)[:end-first]
		clear(sums)
		scratch[worker] = sums[:0]
		for other, t := range op.tiles[block] {
			t.addCompensated(sums, hi, lo, other<<op.blockBits)
		}
		op.lower[block].addCompensated(sums, hi, lo, first)
		for x := first; x < end; x++ {
			if op.stopped[x] {
				r[x], slack[x] = 0, 0
				continue
			}
			sum, d := sums[x-first], op.diagonal[x]
			sum.add(entryOrZero(b, x))
			sum.addProduct(-d.hi, hi[x], entryOrZero(lo, x))
			sum.lo -= d.lo * hi[x]
			sum.size += math.Abs(entryOrZero(b, x)) + d.hi*math.Abs(hi[x])
			r[x] = sum.float()
			// The diagonal is itself a compensated sum, and the last term allows for underflow.
			terms := float64(sum.terms + op.outgoing[x+1] - op.outgoing[x] + 4)
			slack[x] = 4*terms*terms*0x1p-106*sum.size + 2*unitRoundoff*math.Abs(r[x]) + 0x1p-1000
		}
	})
}

// greatest returns the maximum of 0 and f on the states that are not stopped. It is NaN if any value is.
func (op *operator) greatest(ctx context.Context, f func(x int) float64) float64 {
	byBlock := make([]float64, op.blocks())
	op.eachBlock(ctx, func(_, block int) {
		greatest := 0.0
		first, end := op.rows(block)
		for x := first; x < end; x++ {
			if op.stopped[x] {
				continue
			}
			if value := f(x); !(value <= greatest) {
				greatest = max(greatest, value)
			}
		}
		byBlock[block] = greatest
	})
	return slices.Max(byBlock)
}
