//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// diagonals emits out = a·(Sv + holds∘own) + b·out, for whole slices of eight rows. Each slice has a
// multiple of four runs. The loads are what costs, so wider registers gain nothing.
func diagonals(w *width) {
	if w.spec != reg.S256 {
		return
	}
	w.begin("diagonals", "(a, b float64, count int, out *float64, groups *int32, starts *int32, codes *uint16, "+
		"patterns, v, own, holds *float64)")
	parts := 8 / w.lanes // the registers that hold a slice
	sums := w.vectors(4 * parts)
	spare := w.vector()
	a := w.vector()
	b := w.vector()
	asm.VBROADCASTSD(operand.NewParamAddr("a", 0), a)
	asm.VBROADCASTSD(operand.NewParamAddr("b", 8), b)
	count := param("count")
	out := param("out")
	groups := param("groups")
	starts := param("starts")
	codes := param("codes")
	patterns := param("patterns")
	v := param("v")
	own := param("own")
	holds := param("holds")
	left := asm.GP64()
	start := asm.GP64()
	code := asm.GP64()
	repeat("slice", count, func() {
		asm.MOVL(operand.Mem{Base: groups}, left.As32())
		w.zero(sums...)
		repeat("group", left, func() {
			for j := range 4 {
				asm.MOVL(operand.Mem{Base: starts, Disp: 4 * j}, start.As32())
				asm.MOVWLZX(operand.Mem{Base: codes, Disp: 2 * j}, code.As32())
				asm.SHLQ(operand.U8(6), code)
				for part := range parts {
					skip := part * w.bytes()
					asm.VMOVUPD(operand.Mem{Base: patterns, Index: code, Scale: 1, Disp: skip}, spare)
					asm.VFMADD231PD(operand.Mem{Base: v, Index: start, Scale: 8, Disp: skip}, spare, sums[4*part+j])
				}
			}
			asm.ADDQ(operand.U8(16), starts)
			asm.ADDQ(operand.U8(8), codes)
		})
		for part := range parts {
			sum := sums[4*part:]
			asm.VADDPD(sum[1], sum[0], sum[0])
			asm.VADDPD(sum[3], sum[2], sum[2])
			asm.VADDPD(sum[2], sum[0], sum[0])
			asm.VMOVUPD(w.at(holds, part), spare)
			asm.VFMADD231PD(w.at(own, part), spare, sum[0])
			asm.VMULPD(a, sum[0], sum[0])
			asm.VFMADD231PD(w.at(out, part), b, sum[0])
			asm.VMOVUPD(sum[0], w.at(out, part))
		}
		asm.ADDQ(operand.U8(64), out)
		asm.ADDQ(operand.U8(64), own)
		asm.ADDQ(operand.U8(64), holds)
		asm.ADDQ(operand.U8(4), groups)
	})
	w.end()
}
