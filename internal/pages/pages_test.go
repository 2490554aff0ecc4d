package pages

import (
	"slices"
	"testing"
)

func TestMakeGivesZerosOfAnyLength(t *testing.T) {
	for _, n := range []int{0, 1, huge / 24, huge/12 - 1, huge / 12, huge/12 + 1, huge / 4} {
		s := Make[[3]int32](n)
		if len(s) != n || cap(s) != n || slices.ContainsFunc(s, func(e [3]int32) bool { return e != [3]int32{} }) {
			t.Errorf("asked for %d zeros, and got length %d and capacity %d", n, len(s), cap(s))
		}
	}
}
