//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a windowGroup, in bytes.
const fieldsAt, codesAt, groupSize = 16, 32, 36

// windows emits the products by windows. What limits them is the number of loads, so there is one
// for groups whose windows have equal values, which loads that value once.
func windows(w *width) {
	windowProduct(w, "windows", false)
	windowProduct(w, "equalWindows", true)
}

// windowProduct emits out = a·(Sv + holds∘own) + b·out, for slices of as many rows as a register has lanes.
func windowProduct(w *width, name string, equal bool) {
	w.begin(name, "(a, b float64, count int, out *float64, counts, groups *int32, values, v, own, holds *float64)")
	sums, terms := w.vectors(4), w.vectors(4)
	present, value := w.vector(), w.vector()
	a, b := w.vector(), w.vector()
	fields, zeros := w.vector(), w.vector()
	asm.VBROADCASTSD(operand.NewParamAddr("a", 0), a)
	asm.VBROADCASTSD(operand.NewParamAddr("b", 8), b)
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

	// permute sets terms[k] to the element of v for each row of window k, or 0 where the row has no entry.
	permute := func(k int) {
		asm.MOVL(operand.Mem{Base: groups, Disp: 4 * k}, start.As32())
		window := operand.Mem{Base: v, Index: start, Scale: 8}
		asm.VPSRLD(operand.U8(uint8(4*k)), fields, terms[k])
		if w.spec == reg.S512 {
			asm.VPERMI2PD(window, zeros, terms[k])
			return
		}
		asm.VPSLLD(operand.U8(28), terms[k], present)
		asm.VPERMPS(window, terms[k], terms[k])
		asm.VBLENDVPS(present, terms[k], zeros, terms[k])
	}
	multiply := func(k int) {
		asm.MOVBLZX(operand.Mem{Base: groups, Disp: codesAt + k}, code.As32())
		asm.VBROADCASTSD(operand.Mem{Base: values, Index: code, Scale: 8}, value)
		asm.VFMADD231PD(value, terms[k], sums[k])
	}
	addIntoFirst := func(four []reg.VecPhysical) {
		asm.VADDPD(four[1], four[0], four[0])
		asm.VADDPD(four[3], four[2], four[2])
		asm.VADDPD(four[2], four[0], four[0])
	}
	repeat("slice", count, func() {
		asm.MOVL(operand.Mem{Base: counts}, left.As32())
		w.zero(sums...)
		repeat("group", left, func() {
			asm.PREFETCHT0(operand.Mem{Base: groups, Disp: 2048})
			if w.spec == reg.S512 {
				asm.VPMOVZXWQ(operand.Mem{Base: groups, Disp: fieldsAt}, fields)
			} else {
				asm.VPMOVZXWD(operand.Mem{Base: groups, Disp: fieldsAt}, fields)
			}
			for k := range terms {
				permute(k)
				if !equal {
					multiply(k)
				}
			}
			if equal {
				addIntoFirst(terms)
				multiply(0)
			}
			asm.ADDQ(operand.U8(groupSize), groups)
		})
		if !equal {
			addIntoFirst(sums)
		}
		total := sums[0]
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
