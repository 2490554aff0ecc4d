//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// sturmRun is kernel.sturmRun.
const sturmRun = 8

// sturm emits the recurrence of the leading minors at several vectors of points, which counts their
// changes of sign. The vectors hide the latency of a multiplication from each other.
func sturm(w *width) {
	sturmVectors := 3 * w.registers / 16
	w.begin("sturm", "(runs int, rows, points *float64, masks *uint64, counts *int)")
	last := w.vectors(sturmVectors)
	before := w.vectors(sturmVectors)
	counts := w.vectors(sturmVectors)
	points := w.vectors(sturmVectors)
	diagonal := w.vector()
	square := w.vector()
	spare := w.vectors(2)
	runs := param("runs")
	rows := param("rows")
	at := param("points")
	masks := param("masks")
	w.zero(before...)
	w.zero(counts...)
	for j := range sturmVectors {
		asm.VMOVUPD(w.at(at, j), points[j])
		asm.VBROADCASTSD(operand.Mem{Base: masks, Disp: 16}, last[j])
	}
	rescale := func() {
		exponent, inverse := diagonal, square
		asm.VBROADCASTSD(operand.Mem{Base: masks}, exponent)
		asm.VBROADCASTSD(operand.Mem{Base: masks, Disp: 8}, inverse)
		for j := range sturmVectors {
			w.and(exponent, last[j], spare[0])
			w.and(exponent, before[j], spare[1])
			asm.VMAXPD(spare[1], spare[0], spare[0])
			asm.VPSUBQ(spare[0], inverse, spare[0])
			asm.VMULPD(spare[0], last[j], last[j])
			asm.VMULPD(spare[0], before[j], before[j])
		}
	}
	repeat("run", runs, func() {
		rescale()
		for i := range sturmRun {
			asm.VBROADCASTSD(operand.Mem{Base: rows, Disp: 16 * i}, diagonal)
			asm.VBROADCASTSD(operand.Mem{Base: rows, Disp: 16*i + 8}, square)
			for j := range sturmVectors {
				asm.VSUBPD(points[j], diagonal, spare[0])
				asm.VMULPD(square, before[j], before[j])
				asm.VFMSUB231PD(spare[0], last[j], before[j])
				w.xor(last[j], before[j], spare[1])
				asm.VPSRLQ(operand.U8(63), spare[1], spare[1])
				asm.VPADDQ(spare[1], counts[j], counts[j])
			}
			last, before = before, last
		}
		asm.ADDQ(operand.U32(16*sturmRun), rows)
	})
	out := param("counts")
	for j, count := range counts {
		asm.VMOVUPD(count, w.at(out, j))
	}
	w.end()
}
