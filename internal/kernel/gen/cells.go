//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These are kernel.cellRun and kernel.cellsAhead.
const (
	cellRun    = 8
	cellsAhead = 64
)

// cells emits the product of a list of entries and a vector. Two entries may share a row, so it takes one at a
// time. What it gains over Go is that it asks early for the entries, and for the parts of the vector that they need.
func cells(w *width) {
	const streamAhead = 256 // entries
	w.begin("cells", "(runs int, cells *uint16, weights, x, sums *float64)")
	runs := param("runs")
	cells := param("cells")
	weights := param("weights")
	x := param("x")
	sums := param("sums")
	// element returns the element of a vector whose index is the row (0) or the column (1) of the k-th cell.
	element := func(vector reg.Register, k, which int) operand.Mem {
		index := asm.GP64()
		asm.MOVWQZX(operand.Mem{Base: cells, Disp: 4*k + 2*which}, index)
		return operand.Mem{Base: vector, Index: index, Scale: 8}
	}
	repeat("run", runs, func() {
		asm.PREFETCHT0(operand.Mem{Base: cells, Disp: 4 * streamAhead})
		asm.PREFETCHT0(operand.Mem{Base: weights, Disp: 8 * streamAhead})
		for k := range cellRun {
			asm.PREFETCHT0(element(x, cellsAhead+k, 1))
			asm.VMOVSD(operand.Mem{Base: weights, Disp: 8 * k}, reg.X0)
			asm.VMULSD(element(x, k, 1), reg.X0, reg.X0)
			sum := element(sums, k, 0)
			asm.VADDSD(sum, reg.X0, reg.X0)
			asm.VMOVSD(reg.X0, sum)
		}
		asm.ADDQ(operand.U32(4*cellRun), cells)
		asm.ADDQ(operand.U32(8*cellRun), weights)
	})
	w.end()
}
