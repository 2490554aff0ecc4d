//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// pairBlock is kernel.PairBlock.
const pairBlock = 8

// pair emits kernel.UpdateAndMultiply, for count blocks of columns.
func pair(w *width) {
	w.begin("pair", "(count, lane int, a, u, w, v, y *float64)")
	own := [][]reg.VecPhysical{w.vectors(3), w.vectors(3)} // each row's entries of u, w and v
	along := w.vectors(3)
	sums := w.vectors(2)
	entries := w.vectors(2)
	product := w.vector()
	count := param("count")
	lane := param("lane")
	a := param("a")
	y := param("y")
	vectors := []reg.Register{param("u"), param("w"), param("v")}
	at := asm.GP64()
	for i := range own {
		for k, vector := range vectors {
			asm.VBROADCASTSD(operand.Mem{Base: vector, Index: lane, Scale: 8, Disp: 8 * i}, own[i][k])
		}
	}
	w.zero(sums...)
	asm.XORQ(at, at)
	columns := func(offset int, mirrored bool) { // one vector's worth, so many bytes into the block
		for k, vector := range vectors {
			asm.VMOVUPD(operand.Mem{Base: vector, Index: at, Scale: 1, Disp: offset}, along[k])
		}
		for i, entry := range entries {
			place := operand.Mem{Base: a, Index: at, Scale: 2, Disp: 8*pairBlock*i + offset}
			asm.VMOVUPD(place, entry)
			asm.VFNMADD231PD(along[1], own[i][0], entry)
			asm.VFNMADD231PD(along[0], own[i][1], entry)
			asm.VMOVUPD(entry, place)
			asm.VFMADD231PD(along[2], entry, sums[i])
		}
		if place := (operand.Mem{Base: y, Index: at, Scale: 1, Disp: offset}); mirrored {
			asm.VMOVUPD(place, product)
			for i, entry := range entries {
				asm.VFMADD231PD(own[i][2], entry, product)
			}
			asm.VMOVUPD(product, place)
		}
	}
	block := func(mirrored bool) {
		for j := range pairBlock / w.lanes {
			columns(j*w.bytes(), mirrored)
		}
		asm.ADDQ(operand.U8(8*pairBlock), at)
	}
	block(false)
	asm.DECQ(count)
	asm.JZ(operand.LabelRef("done"))
	repeat("block", count, func() { block(true) })
	asm.Label("done")
	for i, sum := range sums {
		place := operand.Mem{Base: y, Index: lane, Scale: 8, Disp: 8 * i}
		w.total(sum, product)
		asm.VADDSD(place, sum.AsX(), sum.AsX())
		asm.VMOVSD(sum.AsX(), place)
	}
	w.end()
}
