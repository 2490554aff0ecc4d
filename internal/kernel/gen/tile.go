//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile emits C += alpha·A·B for a tile of C that is two vectors wide and fills
// three quarters of the registers. A is read by broadcasts, so it may have any strides.
// Meanwhile it fetches memory from soon on, soonStep bytes further at each step.
func tile(w *width) {
	w.begin("tile", "(k int, alpha float64, a *float64, aRow, aCol int, b *float64, bRow int, c *float64, cRow int, soon *float64, soonStep int)")
	rows := 3 * w.registers / 8
	scalars := w.vectors(2)
	right := w.vectors(2)
	sums := w.vectors(2 * rows)
	k := param("k")
	aRow := stride("aRow")
	aCol := stride("aCol")
	b := param("b")
	bRow := stride("bRow")
	c := param("c")
	cRow := stride("cRow")

	// One pointer addresses three rows of A.
	a := []reg.Register{param("a")}
	for i := 1; i < rows/3; i++ {
		a = append(a, asm.GP64())
		asm.LEAQ(operand.Mem{Base: a[i-1], Index: aRow, Scale: 2}, a[i])
		asm.ADDQ(aRow, a[i])
	}
	ahead := asm.GP64()
	asm.MOVQ(c, ahead)
	for range rows {
		asm.PREFETCHT0(operand.Mem{Base: ahead})
		asm.PREFETCHT0(operand.Mem{Base: ahead, Disp: 2*w.bytes() - 8})
		asm.ADDQ(cRow, ahead)
	}
	w.zero(sums...)
	asm.Load(asm.Param("soon"), ahead)
	soonStep := operand.NewParamAddr("soonStep", 80)

	repeat("step", k, func() {
		for j, v := range right {
			asm.VMOVUPD(w.at(b, j), v)
		}
		for i := range rows {
			entry := operand.Mem{Base: a[i/3]}
			if i%3 > 0 {
				entry.Index = aRow
				entry.Scale = uint8(i % 3)
			}
			asm.VBROADCASTSD(entry, scalars[i%2])
			for j, v := range right {
				asm.VFMADD231PD(v, scalars[i%2], sums[2*i+j])
			}
		}
		for _, pointer := range a {
			asm.ADDQ(aCol, pointer)
		}
		asm.ADDQ(bRow, b)
		asm.PREFETCHT1(operand.Mem{Base: ahead})
		asm.ADDQ(soonStep, ahead)
	})

	alpha := scalars[0]
	asm.VBROADCASTSD(operand.NewParamAddr("alpha", 8), alpha)
	for i := range rows {
		for j := range right {
			asm.VFMADD213PD(w.at(c, j), alpha, sums[2*i+j])
			asm.VMOVUPD(sums[2*i+j], w.at(c, j))
		}
		asm.ADDQ(cRow, c)
	}
	w.end()
}
