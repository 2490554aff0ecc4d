//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A precision is the instructions for one size of float.
type precision struct {
	bytes                  uint8
	broadcast, multiplyAdd func(...operand.Op)
}

var (
	single = precision{4, asm.VBROADCASTSS, asm.VFMADD231PS}
	double = precision{8, asm.VBROADCASTSD, asm.VFMADD231PD}
)

// gathers emits the sparse products, for rows of 128 bytes and of 32. The narrow
// ones do not fill a register of AVX-512, which uses those of AVX2.
func gathers(w *width) {
	gather32(w, "gatherWide32", 7)
	gather64(w, "gatherWide64", 7)
	if w.bytes() == 32 {
		gather32(w, "gatherNarrow32", 5)
		gather64(w, "gatherNarrow64", 5)
	}
}

// overSparse emits the loop over the rows of a sparse matrix, where a row of the
// dense ones has 2^shift bytes. Between start and finish each link is added to sums.
func overSparse(w *width, p precision, shift int, sums []reg.VecPhysical, start func(dst reg.Register), finish func()) {
	factor := w.vector()
	rows := param("rows")
	ends := param("ends")
	links := param("links")
	at := param("first")
	dst := param("dst")
	src := param("src")
	values := param("values")
	end := asm.GP64()
	index := asm.GP64()
	code := asm.GP64()
	repeat("row", rows, func() {
		asm.MOVQ(operand.Mem{Base: ends}, end)
		start(dst)
		asm.Label("link")
		asm.MOVL(operand.Mem{Base: links, Index: at, Scale: 8}, index.As32())
		asm.MOVL(operand.Mem{Base: links, Index: at, Scale: 8, Disp: 4}, code.As32())
		asm.SHLQ(operand.U8(shift), index)
		asm.ADDQ(src, index)
		p.broadcast(operand.Mem{Base: values, Index: code, Scale: p.bytes}, factor)
		for j, sum := range sums {
			p.multiplyAdd(w.at(index, j), factor, sum)
		}
		asm.INCQ(at)
		asm.CMPQ(at, end)
		asm.JLT(operand.LabelRef("link"))
		for j, sum := range sums {
			asm.VMOVUPD(sum, w.at(dst, j))
		}
		finish()
		asm.ADDQ(operand.U32(1<<shift), dst)
		asm.ADDQ(operand.U8(8), ends)
	})
}

// gather64 emits dst = keep·dst + S·src.
func gather64(w *width, name string, shift int) {
	w.begin(name, "(keep float64, rows int, ends *int, links *uint32, first int, dst, src, values *float64)")
	keep := w.vector()
	sums := w.vectors(1 << shift / w.bytes())
	asm.VBROADCASTSD(operand.NewParamAddr("keep", 0), keep)
	overSparse(w, double, shift, sums, func(dst reg.Register) {
		for j, sum := range sums {
			asm.VMULPD(w.at(dst, j), keep, sum)
		}
	}, func() {})
	w.end()
}

// gather32 emits dst = S·src, and the sums of |dst − centre| down each lane.
func gather32(w *width, name string, shift int) {
	w.begin(name, "(rows int, ends *int, links *uint32, first int, dst, src, values, centre, totals *float32)")
	count := 1 << shift / w.bytes()
	middle := w.vector()
	gap := w.vector()
	sums := w.vectors(count)
	totals := w.vectors(count)
	centre := param("centre")
	w.zero(totals...)
	overSparse(w, single, shift, sums, func(reg.Register) { w.zero(sums...) }, func() {
		asm.VBROADCASTSS(operand.Mem{Base: centre}, middle)
		for j, sum := range sums {
			asm.VSUBPS(sum, middle, gap)
			asm.VSUBPS(middle, sum, sum)
			asm.VMAXPS(gap, sum, sum)
			asm.VADDPS(sum, totals[j], totals[j])
		}
		asm.ADDQ(operand.U8(4), centre)
	})
	out := param("totals")
	for j, total := range totals {
		asm.VMOVUPD(total, w.at(out, j))
	}
	w.end()
}
