// Package pages makes large slices on huge pages, where the system has them. With small
// pages, work that reads at random spends half its time translating addresses, and work
// that is over in milliseconds spends a third of it in page faults.
package pages

import (
	"slices"
	"unsafe"
)

const huge = 2 << 20

// Make is make([]T, n).
func Make[T any](n int) []T {
	var zero T
	size := int(unsafe.Sizeof(zero))
	if n*size < huge/2 {
		return make([]T, n)
	}
	// What lies outside the whole pages is never touched, and so takes no memory.
	whole := (n*size + huge - 1) / huge * huge
	all := make([]T, (whole+huge)/size+1)
	start := unsafe.Pointer(unsafe.SliceData(all))
	skip := int(-uintptr(start) % huge)
	preferHuge(unsafe.Slice((*byte)(start), skip+whole)[skip:])
	return all[(skip+size-1)/size:][:n:n]
}

// Grow is [slices.Grow], but at least doubles the room. Growing by a quarter, as append
// does, leaves four times a long slice's size behind, all of it paid for in page faults.
func Grow[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	return slices.Grow(s, max(n, len(s)))
}
