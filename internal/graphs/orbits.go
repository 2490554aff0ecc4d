package graphs

import (
	"context"
	"slices"
)

// Orbits numbers the orbits of n things under some permutations, in the order of their least members.
// It stops short if ctx ends.
func Orbits(ctx context.Context, n, permutations int, apply func(g int, x int32) int32) (orbit []int32, count int) {
	orbit = slices.Repeat([]int32{-1}, n)
	var stack []int32
	for first := range int32(n) {
		if orbit[first] >= 0 {
			continue
		}
		orbit[first] = int32(count)
		stack = append(stack, first)
		for len(stack) > 0 && ctx.Err() == nil {
			x := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for g := range permutations {
				if y := apply(g, x); orbit[y] < 0 {
					orbit[y] = int32(count)
					stack = append(stack, y)
				}
			}
		}
		count++
	}
	return orbit, count
}
