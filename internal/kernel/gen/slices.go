//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// slicedRows emits out = a·Sv + b·out, for whole slices of eight rows.
func slicedRows(w *width) {
	if w.spec != reg.S256 {
		return
	}
	w.begin("slices", "(a, b float64, count int, out *float64, order *uint16, widths *int, targets *uint16, values, v *float64)")
	sums := w.vectors(2)
	low := w.vector()
	high := w.vector()
	a, b := w.vector(), w.vector()
	asm.VBROADCASTSD(operand.NewParamAddr("a", 0), a)
	asm.VBROADCASTSD(operand.NewParamAddr("b", 8), b)
	count := param("count")
	out := param("out")
	order := param("order")
	widths := param("widths")
	targets := param("targets")
	values := param("values")
	v := param("v")
	width := asm.GP64()
	pair := asm.GP64()
	index := asm.GP64()
	// two loads the elements of a vector at two places of a list, which it reads at once.
	two := func(list reg.Register, place int, vector, into reg.Register) (first, second operand.Mem) {
		asm.MOVL(operand.Mem{Base: list, Disp: 2 * place}, pair.As32())
		asm.MOVWLZX(pair.As16(), index.As32())
		asm.SHRL(operand.U8(16), pair.As32())
		first = operand.Mem{Base: vector, Index: index, Scale: 8}
		second = operand.Mem{Base: vector, Index: pair, Scale: 8}
		asm.VMOVSD(first, into)
		asm.VMOVHPD(second, into, into)
		return first, second
	}
	repeat("slice", count, func() {
		asm.MOVQ(operand.Mem{Base: widths}, width)
		w.zero(sums...)
		repeat("column", width, func() {
			for j, sum := range sums {
				two(targets, 4*j, v, low.AsX())
				two(targets, 4*j+2, v, high.AsX())
				asm.VINSERTF128(operand.U8(1), high.AsX(), low, low)
				asm.VFMADD231PD(w.at(values, j), low, sum)
			}
			asm.ADDQ(operand.U8(16), targets)
			asm.ADDQ(operand.U8(64), values)
		})
		for j, sum := range sums {
			asm.VMULPD(a, sum, sum)
			asm.VEXTRACTF128(operand.U8(1), sum, high.AsX())
			for k, half := range []reg.Register{sum.AsX(), high.AsX()} {
				first, second := two(order, 4*j+2*k, out, low.AsX())
				asm.VFMADD231PD(b.AsX(), low.AsX(), half)
				asm.VMOVSD(half, first)
				asm.VMOVHPD(half, second)
			}
		}
		asm.ADDQ(operand.U8(16), order)
		asm.ADDQ(operand.U8(8), widths)
	})
	w.end()
}
