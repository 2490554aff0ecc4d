//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A width is a vector instruction set. Kernels use only instructions that
// AVX2 with FMA and AVX512F both have, and the helpers of this file.
type width struct {
	name      string
	spec      reg.Spec
	lanes     int // float64s in a register
	registers int

	used     int      // registers handed out in the current function
	declared []string // functions emitted so far
}

func widths() []*width {
	return []*width{
		{name: "AVX2", spec: reg.S256, lanes: 4, registers: 16},
		{name: "AVX512", spec: reg.S512, lanes: 8, registers: 32},
	}
}

// bytes is the size of a register.
func (w *width) bytes() int { return 8 * w.lanes }

// begin starts the function name+w.name with parameters such as "(n int, x *float64)".
func (w *width) begin(name, signature string) {
	asm.TEXT(name+w.name, asm.NOSPLIT, "func"+signature)
	asm.Pragma("noescape")
	w.used = 0
	w.declared = append(w.declared, name+w.name+signature)
}

// end finishes the function.
func (w *width) end() {
	asm.VZEROUPPER()
	asm.RET()
}

// vectors returns n unused vector registers. They are handed out in order, and
// only the first 16 may be used in part: the rest would need AVX512VL.
func (w *width) vectors(n int) []reg.VecPhysical {
	if w.used+n > w.registers {
		panic("out of vector registers")
	}
	out := make([]reg.VecPhysical, n)
	for i := range out {
		out[i] = reg.Vector.Lookup(reg.Index(w.used+i), w.spec).(reg.VecPhysical)
	}
	w.used += n
	return out
}

// vector returns one unused vector register.
func (w *width) vector() reg.VecPhysical { return w.vectors(1)[0] }

// xor sets out to the exclusive or of x and y. VXORPD on 512 bits would need AVX512DQ.
func (w *width) xor(x, y, out reg.VecPhysical) {
	if w.spec == reg.S512 {
		asm.VPXORQ(x, y, out)
	} else {
		asm.VPXOR(x, y, out)
	}
}

// and sets out to the bits that x and y share.
func (w *width) and(x, y, out reg.VecPhysical) {
	if w.spec == reg.S512 {
		asm.VPANDQ(x, y, out)
	} else {
		asm.VPAND(x, y, out)
	}
}

// zero clears registers.
func (w *width) zero(vectors ...reg.VecPhysical) {
	for _, v := range vectors {
		w.xor(v, v, v)
	}
}

// total leaves the sum of v's lanes in its lowest lane.
func (w *width) total(v, spare reg.VecPhysical) {
	if w.spec == reg.S512 {
		asm.VEXTRACTF64X4(operand.U8(1), v, spare.AsY())
		asm.VADDPD(spare.AsY(), v.AsY(), v.AsY())
	}
	asm.VEXTRACTF128(operand.U8(1), v.AsY(), spare.AsX())
	asm.VADDPD(spare.AsX(), v.AsX(), v.AsX())
	asm.VUNPCKHPD(v.AsX(), v.AsX(), spare.AsX())
	asm.VADDSD(spare.AsX(), v.AsX(), v.AsX())
}

// at addresses the ith vector from base.
func (w *width) at(base reg.Register, i int) operand.Mem {
	return operand.Mem{Base: base, Disp: i * w.bytes()}
}

// param loads an integer or pointer parameter.
func param(name string) reg.Register { return asm.Load(asm.Param(name), asm.GP64()) }

// stride loads a parameter that counts float64s, as a number of bytes.
func stride(name string) reg.Register {
	r := param(name)
	asm.SHLQ(operand.U8(3), r)
	return r
}

// repeat emits a loop that runs count times, which must be at least once.
func repeat(label string, count reg.Register, body func()) {
	asm.Label(label)
	body()
	asm.DECQ(count)
	asm.JNZ(operand.LabelRef(label))
}
