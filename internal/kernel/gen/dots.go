//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pairDots emits the loop that adds to each entry of out the product of a pair of rows of 128 bytes.
func pairDots(w *width) {
	w.begin("pairDots", "(count int, pairs *uint32, rows, out *float64)")
	count := param("count")
	pairs := param("pairs")
	rows := param("rows")
	out := param("out")
	sum, entries := w.vector(), w.vector()
	row := func(place int) reg.Register {
		start := asm.GP64()
		asm.MOVL(operand.Mem{Base: pairs, Disp: 4 * place}, start.As32())
		asm.SHLQ(operand.U8(7), start)
		asm.ADDQ(rows, start)
		return start
	}
	repeat("pair", count, func() {
		first, second := row(0), row(1)
		w.zero(sum)
		for j := range 128 / w.bytes() {
			asm.VMOVUPD(w.at(first, j), entries)
			asm.VFMADD231PD(w.at(second, j), entries, sum)
		}
		w.total(sum, entries)
		asm.VADDSD(operand.Mem{Base: out}, sum.AsX(), sum.AsX())
		asm.VMOVSD(sum.AsX(), operand.Mem{Base: out})
		asm.ADDQ(operand.U8(8), pairs)
		asm.ADDQ(operand.U8(8), out)
	})
	w.end()
}
