// Package kernel holds the floating-point inner loops, each in plain Go and in
// generated assembly. They are methods of a [Level]: callers use [Best], and
// tests run all [Levels]. Levels may round differently; threads change nothing.
package kernel

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

//go:generate go run -tags avo ./gen -out asm_amd64.s -stubs asm_amd64.go -pkg kernel

// A Level is an instruction set.
type Level int

// The levels, from the slowest.
const (
	Go Level = iota
	AVX2
	AVX512
)

func (l Level) String() string { return [...]string{"Go", "AVX2", "AVX-512"}[l] }

// Best returns the fastest level that this processor has.
func Best() Level {
	switch {
	case runtime.GOARCH != "amd64" || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA:
		return Go
	case cpu.X86.HasAVX512F:
		return AVX512
	}
	return AVX2
}

// Levels returns every level that this processor has.
func Levels() []Level { return []Level{Go, AVX2, AVX512}[:Best()+1] }
