package spectrum

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Gershgorin's discs bound λ_min from below, and by Taussky's theorem the transition
// graph says whether the bound is attained.

// alternation returns an eigenvector for 2h − 1, where h is the least holding
// probability, or nil if there is none. P − hI has row sums 1 − h and no negative
// entry, so no eigenvalue is less, and this one needs a class in which every state
// holds with probability h and the transitions form a bipartite graph.
func alternation(m *enumerate.Matrix) []int8 {
	least := m.Holds.Min()
	return alternationOn(m, func(x int) bool { return m.Holds.At(x) == least }) // values are distinct, so their addresses tell
}

// alternationOn returns the signs of the sides of a bipartite class in which every
// state is tight, with 0 elsewhere, or nil if there is none.
func alternationOn(m *enumerate.Matrix, tight func(x int) bool) []int8 {
	signs, tried := make([]int8, m.Len()), make([]bool, len(m.Classes))
	var queue []int32
	alternates := func(root int32) bool {
		signs[root], queue = 1, append(queue[:0], root)
		for i := 0; i < len(queue); i++ {
			x := int(queue[i])
			if !tight(x) {
				return false
			}
			_, targets := m.Row(x)
			for _, y := range targets {
				switch signs[y] {
				case signs[x]:
					return false
				case 0:
					signs[y], queue = -signs[x], append(queue, y)
				}
			}
		}
		return true
	}
	for x, class := range m.ClassOf {
		if tried[class] {
			continue
		}
		if tried[class] = true; alternates(int32(x)) {
			return signs
		}
		for _, y := range queue {
			signs[y] = 0
		}
	}
	return nil
}

// compareByColumns is [CompareSmallest] where the discs of the columns settle it: no
// eigenvalue is below the least P(x,x) − Σ P(y,x), summed over y ≠ x. That is 0 or more
// for a heat-bath chain with two values at a site, whatever its size.
func compareByColumns(m *enumerate.Matrix, r *big.Rat) (sign int, ok bool) {
	rough := make([]float64, m.Len())
	for x := range rough {
		rough[x] = m.Holds.Float(x)
	}
	for e, y := range m.Targets {
		rough[y] -= m.Moves.Float(e)
	}
	if nearest, _ := r.Float64(); slices.Min(rough) < nearest-1e-9 {
		return 0, false
	}
	pool := fraction.NewPool()
	moves, holds, edges := pool.InternAll(m.Moves.Values), pool.InternAll(m.Holds.Values), make([]fraction.Code, m.Len())
	for e, y := range m.Targets {
		edges[y] = pool.Add(edges[y], moves[m.Moves.Code(e)])
	}
	for x, sum := range edges {
		edges[x] = pool.Sub(holds[m.Holds.Code(x)], sum)
	}
	least := slices.MinFunc(edges, func(a, b fraction.Code) int { return pool.Value(a).Cmp(pool.Value(b)) })
	if sign = pool.Value(least).Cmp(r); alternationOn(m, func(x int) bool { return edges[x] == least }) != nil {
		return sign, true
	}
	return 1, sign >= 0
}
