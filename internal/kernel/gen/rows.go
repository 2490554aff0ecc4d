//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// sparseRows emits the products of sparse rows with one vector, for entries that are equal,
// coded or given one by one. Gathers are no faster than scalar loads, so one width serves all.
func sparseRows(w *width) {
	if w.spec != reg.S256 {
		return
	}
	for _, name := range []string{"equalRows", "codedRows", "plainRows"} {
		uneven := name != "equalRows"
		w.begin(name, "(rows int, out *float64, offsets *int, targets *int32, codes *uint8, values, v, keep *float64)")
		sums := w.vectors(4)
		spare := w.vector().AsX()
		rows := param("rows")
		out := param("out")
		offsets := param("offsets")
		targets := param("targets")
		codes := param("codes")
		values := param("values")
		v := param("v")
		keep := param("keep")
		e := asm.GP64()
		end := asm.GP64()
		index := asm.GP64()

		// entry passes add the element of v for entry e+j, with its value in spare if uneven.
		entry := func(j int, add func(term operand.Op, sum reg.Register)) {
			switch name {
			case "plainRows":
				asm.VMOVSD(operand.Mem{Base: values, Index: e, Scale: 8, Disp: 8 * j}, spare)
			case "codedRows":
				asm.MOVBQZX(operand.Mem{Base: codes, Index: e, Scale: 1, Disp: j}, index)
				asm.VMOVSD(operand.Mem{Base: values, Index: index, Scale: 8}, spare)
			}
			asm.MOVL(operand.Mem{Base: targets, Index: e, Scale: 4, Disp: 4 * j}, index.As32())
			add(operand.Mem{Base: v, Index: index, Scale: 8}, sums[j].AsX())
		}
		repeat("row", rows, func() {
			asm.MOVQ(operand.Mem{Base: offsets}, e)
			asm.MOVQ(operand.Mem{Base: offsets, Disp: 8}, end)
			for _, sum := range sums {
				asm.VXORPD(sum.AsX(), sum.AsX(), sum.AsX())
			}
			asm.SUBQ(operand.U8(4), end)
			asm.CMPQ(e, end)
			asm.JGT(operand.LabelRef("last"))
			asm.Label("group")
			for j := range 4 {
				entry(j, func(term operand.Op, sum reg.Register) {
					if uneven {
						asm.VFMADD231SD(term, spare, sum)
					} else {
						asm.VADDSD(term, sum, sum)
					}
				})
			}
			asm.ADDQ(operand.U8(4), e)
			asm.CMPQ(e, end)
			asm.JLE(operand.LabelRef("group"))

			asm.Label("last")
			asm.NEGQ(end)
			asm.ADDQ(e, end) // 4 less the entries that are left
			for j := range 3 {
				entry(j, func(term operand.Op, sum reg.Register) {
					mask := operand.Mem{Base: keep, Index: end, Scale: 8, Disp: 8 * j}
					if uneven {
						asm.VMULSD(mask, spare, spare)
					} else {
						asm.VMOVSD(mask, spare)
					}
					asm.VFMADD231SD(term, spare, sum)
				})
			}
			total := sums[0].AsX()
			asm.VADDSD(sums[3].AsX(), total, total)
			asm.VADDSD(sums[2].AsX(), sums[1].AsX(), spare)
			asm.VADDSD(spare, total, total)
			if !uneven {
				asm.VMULSD(operand.Mem{Base: values}, total, total)
			}
			asm.VMOVSD(total, operand.Mem{Base: out})
			asm.ADDQ(operand.U8(8), out)
			asm.ADDQ(operand.U8(8), offsets)
		})
		w.end()
	}
}
