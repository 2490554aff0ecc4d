package chain

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// Exchanges returns generators for the permutations of 0..n-1 that send each thing
// to one that compares equal: a swap and a cycle for each class.
func Exchanges(n int, compare func(i, j int) int) []func(int) int {
	order := ints.UpTo[int](n)
	place := make([]int, n)
	slices.SortStableFunc(order, compare)
	for p, i := range order {
		place[i] = p
	}
	cycle := func(lo, hi int) func(int) int {
		return func(i int) int {
			switch p := place[i]; {
			case p < lo || p >= hi:
				return i
			case p == hi-1:
				return order[lo]
			default:
				return order[p+1]
			}
		}
	}
	var generators []func(int) int
	for lo, hi := 0, 0; lo < n; lo = hi {
		for hi < n && compare(order[lo], order[hi]) == 0 {
			hi++
		}
		if hi-lo > 1 {
			generators = append(generators, cycle(lo, lo+2))
		}
		if hi-lo > 2 {
			generators = append(generators, cycle(lo, hi))
		}
	}
	return generators
}

// Uniform makes a chain that embeds it [Weighted], with all states alike.
type Uniform struct{}

var unit = big.NewRat(1, 1)

// Weight implements [Weighted].
func (Uniform) Weight(State) *big.Rat { return unit }
