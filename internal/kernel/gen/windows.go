//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// windows emits out = a·(Sv + holds∘own) + b·out, for slices of as many rows as a register has lanes.
func windows(w *width) {
	// The layout of a windowGroup, in bytes.
	const columnsAt, codesAt, groupSize = 16, 32, 36
	w.begin("windows", "(a, b float64, count int, out *float64, counts, groups *int32, "+
		"values, v, own, holds *float64, shifts *uint32)")
	sums := w.vectors(4)
	terms, absent, value := w.vector(), w.vector(), w.vector()
	a, b := w.vector(), w.vector()
	shifts, zeros := w.vector(), w.vector()
	asm.VBROADCASTSD(operand.NewParamAddr("a", 0), a)
	asm.VBROADCASTSD(operand.NewParamAddr("b", 8), b)
	asm.VMOVUPD(operand.Mem{Base: param("shifts")}, shifts)
	w.zero(zeros)
	count := param("count")
	out := param("out")
	counts := param("counts")
	groups := param("groups")
	values := param("values")
	v := param("v")
	own := param("own")
	holds := param("holds")
	left, start, code := asm.GP64(), asm.GP64(), asm.GP64()

	// permute sets terms to the element of v for each row of window k, or 0 where the row has no entry.
	permute := func(k int) {
		asm.MOVL(operand.Mem{Base: groups, Disp: 4 * k}, start.As32())
		window := operand.Mem{Base: v, Index: start, Scale: 8}
		asm.VPBROADCASTD(operand.Mem{Base: groups, Disp: columnsAt + 4*k}, terms)
		asm.VPSRLVD(shifts, terms, terms)
		if w.spec == reg.S512 {
			asm.VMOVUPD(window, absent)
			asm.VPERMI2PD(zeros, absent, terms)
			return
		}
		asm.VPSLLD(operand.U8(28), terms, absent)
		asm.VPERMPS(window, terms, terms)
		asm.VBLENDVPS(absent, zeros, terms, terms)
	}
	repeat("slice", count, func() {
		asm.MOVL(operand.Mem{Base: counts}, left.As32())
		w.zero(sums...)
		repeat("group", left, func() {
			asm.PREFETCHT0(operand.Mem{Base: groups, Disp: 2048})
			for k, sum := range sums {
				permute(k)
				asm.MOVBLZX(operand.Mem{Base: groups, Disp: codesAt + k}, code.As32())
				asm.VBROADCASTSD(operand.Mem{Base: values, Index: code, Scale: 8}, value)
				asm.VFMADD231PD(value, terms, sum)
			}
			asm.ADDQ(operand.U8(groupSize), groups)
		})
		total := sums[0]
		asm.VADDPD(sums[1], total, total)
		asm.VADDPD(sums[3], sums[2], sums[2])
		asm.VADDPD(sums[2], total, total)
		asm.VMOVUPD(w.at(holds, 0), value)
		asm.VFMADD231PD(w.at(own, 0), value, total)
		asm.VMULPD(a, total, total)
		asm.VFMADD231PD(w.at(out, 0), b, total)
		asm.VMOVUPD(total, w.at(out, 0))
		for _, vector := range []reg.Register{out, own, holds} {
			asm.ADDQ(operand.U8(uint8(w.bytes())), vector)
		}
		asm.ADDQ(operand.U8(4), counts)
	})
	w.end()
}
