// Package ints holds the small operations on machine integers that the standard
// library lacks.
package ints

import (
	"math/bits"
	"strconv"
	"strings"
)

// UpTo returns 0..n-1.
func UpTo[T int | int32](n int) []T {
	numbers := make([]T, n)
	for i := range numbers {
		numbers[i] = T(i)
	}
	return numbers
}

// Sum adds the terms, and does not guard against overflow.
func Sum(terms []int) (total int) {
	for _, term := range terms {
		total += term
	}
	return total
}

// GCD returns the greatest common divisor of |a| and |b|, which is 0 if both are.
func GCD[T int | int64 | uint64](a, b T) T {
	x, y := uint64(a), uint64(b)
	if a < 0 {
		x = -x
	}
	if b < 0 {
		y = -y
	}
	if x == 0 || y == 0 {
		return T(x | y)
	}
	// This is Stein's algorithm, which needs no division.
	twos := bits.TrailingZeros64(x | y)
	for x >>= bits.TrailingZeros64(x); y != 0 && x != 1; {
		y >>= bits.TrailingZeros64(y)
		x, y = min(x, y), max(x, y)-min(x, y)
	}
	return T(x << twos)
}

// Indicator returns 1 for true and 0 for false.
func Indicator(b bool) int {
	if b {
		return 1
	}
	return 0
}

// Commas spells a list as a flag takes it: "3,2,2".
func Commas(numbers []int) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = strconv.Itoa(n)
	}
	return strings.Join(texts, ",")
}
