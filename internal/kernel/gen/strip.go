//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// stripWidth is kernel.StripWidth.
const stripWidth = 32

// A strip is the arguments that every kernel on strips has: the strip, a vector as long
// as one of its rows, which is held in registers, and a column with an entry for each row.
type strip struct {
	rows, a, aRow, row, column reg.Register
	spare, held                []reg.VecPhysical
}

func beginStrip(w *width, name, more string) strip {
	w.begin(name, "(rows int, a *float64, aRow int, row, column"+more+" *float64)")
	s := strip{param("rows"), param("a"), stride("aRow"), param("row"), param("column"), w.vectors(3), w.vectors(stripWidth / w.lanes)}
	for j, v := range s.held {
		asm.VMOVUPD(w.at(s.row, j), v)
	}
	return s
}

// eachRow emits a loop whose body deals with one row.
func (s strip) eachRow(body func()) {
	repeat("next", s.rows, func() {
		body()
		asm.ADDQ(s.aRow, s.a)
		asm.ADDQ(operand.U8(8), s.column)
	})
}

// stripTimes emits column = A·row.
func stripTimes(w *width) {
	s := beginStrip(w, "stripTimes", "")
	s.eachRow(func() {
		sums := s.spare
		for j, v := range s.held {
			if j < 2 {
				asm.VMULPD(w.at(s.a, j), v, sums[j])
			} else {
				asm.VFMADD231PD(w.at(s.a, j), v, sums[j%2])
			}
		}
		asm.VADDPD(sums[1], sums[0], sums[0])
		w.total(sums[0], sums[1])
		asm.VMOVSD(sums[0].AsX(), operand.Mem{Base: s.column})
	})
	w.end()
}

// stripCombine emits row += columnᵀ·A.
func stripCombine(w *width) {
	s := beginStrip(w, "stripCombine", "")
	s.eachRow(func() {
		asm.VBROADCASTSD(operand.Mem{Base: s.column}, s.spare[0])
		for j, v := range s.held {
			asm.VFMADD231PD(w.at(s.a, j), s.spare[0], v)
		}
	})
	for j, v := range s.held {
		asm.VMOVUPD(v, w.at(s.row, j))
	}
	w.end()
}

// stripUpdate emits A -= column·rowᵀ + column2·row2ᵀ.
func stripUpdate(w *width) {
	s := beginStrip(w, "stripUpdate", ", row2, column2")
	row2 := param("row2")
	column2 := param("column2")
	factor := s.spare[0]
	factor2 := s.spare[1]
	entries := s.spare[2]
	s.eachRow(func() {
		asm.VBROADCASTSD(operand.Mem{Base: s.column}, factor)
		asm.VBROADCASTSD(operand.Mem{Base: column2}, factor2)
		for j, v := range s.held {
			asm.VMOVUPD(w.at(s.a, j), entries)
			asm.VFNMADD231PD(v, factor, entries)
			asm.VFNMADD231PD(w.at(row2, j), factor2, entries)
			asm.VMOVUPD(entries, w.at(s.a, j))
		}
		asm.ADDQ(operand.U8(8), column2)
	})
	w.end()
}
