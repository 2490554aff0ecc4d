//go:build avo

package main

import (
	asm "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// ranks emits the count, for each of 32 keys, of the lesser ones in a list. It is short, so one width serves all.
func ranks(w *width) {
	if w.spec != reg.S256 {
		return
	}
	w.begin("ranks", "(count int, list, keys, out *int32)")
	own, lesser := w.vectors(4), w.vectors(4)
	other, greater := w.vector(), w.vector()
	count := param("count")
	list := param("list")
	keys := param("keys")
	out := param("out")
	for j := range own {
		asm.VMOVDQU(w.at(keys, j), own[j])
	}
	w.zero(lesser...)
	repeat("key", count, func() {
		asm.VPBROADCASTD(operand.Mem{Base: list}, other)
		for j := range own {
			asm.VPCMPGTD(other, own[j], greater) // which is −1 where it holds
			asm.VPSUBD(greater, lesser[j], lesser[j])
		}
		asm.ADDQ(operand.U8(4), list)
	})
	for j := range lesser {
		asm.VMOVDQU(lesser[j], w.at(out, j))
	}
	w.end()
}
