//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// triples emits the passes over three vectors, eight elements at a time.
func triples(w *width) {
	if w.spec != reg.S256 {
		return
	}
	w.begin("dots", "(count int, w, v, u, out *float64)")
	in := w.vectors(3)
	overTriple(w, 3, func(at [3]operand.Mem, sums []reg.VecPhysical) {
		for i, x := range in {
			asm.VMOVUPD(at[i], x)
		}
		asm.VFMADD231PD(in[0], in[1], sums[0])
		asm.VFMADD231PD(in[0], in[2], sums[1])
		asm.VFMADD231PD(in[1], in[2], sums[2])
	})

	w.begin("subtract", "(a, b float64, count int, w, v, u, out *float64)")
	a := w.vector()
	b := w.vector()
	x := w.vector()
	asm.VBROADCASTSD(operand.NewParamAddr("a", 0), a)
	asm.VBROADCASTSD(operand.NewParamAddr("b", 8), b)
	overTriple(w, 1, func(at [3]operand.Mem, sums []reg.VecPhysical) {
		asm.VMOVUPD(at[0], x)
		asm.VFNMADD231PD(at[1], a, x)
		asm.VFNMADD231PD(at[2], b, x)
		asm.VMOVUPD(x, at[0])
		asm.VFMADD231PD(x, x, sums[0])
	})
}

// overTriple emits the loop, with two sets of running sums, and ends the function.
func overTriple(w *width, results int, body func(at [3]operand.Mem, sums []reg.VecPhysical)) {
	sums := [][]reg.VecPhysical{w.vectors(results), w.vectors(results)}
	spare := w.vector()
	count := param("count")
	vectors := []reg.Register{param("w"), param("v"), param("u")}
	out := param("out")
	w.zero(sums[0]...)
	w.zero(sums[1]...)
	repeat("eight", count, func() {
		for j := range sums {
			body([3]operand.Mem{w.at(vectors[0], j), w.at(vectors[1], j), w.at(vectors[2], j)}, sums[j])
		}
		for _, vector := range vectors {
			asm.ADDQ(operand.U8(64), vector)
		}
	})
	for i, sum := range sums[0] {
		asm.VADDPD(sums[1][i], sum, sum)
		w.total(sum, spare)
		asm.VMOVSD(sum.AsX(), operand.Mem{Base: out, Disp: 8 * i})
	}
	w.end()
}
