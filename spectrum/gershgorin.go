package spectrum

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Gershgorin's discs bound λ_min from below, and by Taussky's theorem the transition
// graph says whether the bound is attained.

// compareByColumnDiscs is [CompareSmallest] where the discs of the columns settle it, which ok reports. No
// eigenvalue is below the least left end of a disc, P(x,x) − Σ P(y,x) summed over y ≠ x. That is 0 or more
// for a heat-bath chain with two values at a site, whatever its size.
func compareByColumnDiscs(m *enumerate.Matrix, r *big.Rat) (sign int, ok bool) {
	// Floating point rules out most chains cheaply.
	roughEnds := make([]float64, m.Len())
	for x := range roughEnds {
		roughEnds[x] = m.Holds.Float(x)
	}
	for e, y := range m.Targets {
		roughEnds[y] -= m.Moves.Float(e)
	}
	if roughR, _ := r.Float64(); slices.Min(roughEnds) < roughR-1e-9 {
		return 0, false
	}

	pool := fraction.NewPool()
	moves := pool.InternAll(m.Moves.Dictionary())
	holds := pool.InternAll(m.Holds.Dictionary())
	leftEnds := make([]fraction.Code, m.Len()) // at first the radii
	for e, y := range m.Targets {
		leftEnds[y] = pool.Add(leftEnds[y], moves[m.Moves.Code(e)])
	}
	for x, radius := range leftEnds {
		leftEnds[x] = pool.Sub(holds[m.Holds.Code(x)], radius)
	}
	least := slices.MinFunc(leftEnds, func(a, b fraction.Code) int { return pool.Value(a).Cmp(pool.Value(b)) })
	sign = pool.Value(least).Cmp(r)
	attained := bipartiteSigns(m, func(x int) bool { return leftEnds[x] == least }) != nil
	if attained {
		return sign, true
	}
	return 1, sign >= 0
}

// gershgorinGap returns 2h, where h is the least holding probability. P − hI has row sums 1 − h and
// no negative entry, so 1 + λ_min is at least 2h.
func gershgorinGap(m *enumerate.Matrix) *big.Rat {
	return new(big.Rat).Add(m.Holds.Min(), m.Holds.Min())
}

// alternatingVector returns an eigenvector of ±1 and 0 that attains [gershgorinGap], or nil if there is none.
// That needs a class in which every state holds with the least probability and the transitions form
// a bipartite graph.
func alternatingVector(m *enumerate.Matrix) []int8 {
	least := m.Holds.Min()
	// The values are distinct, so their addresses tell them apart.
	return bipartiteSigns(m, func(x int) bool { return m.Holds.At(x) == least })
}

// bipartiteSigns looks for a bipartite class in which every state is tight. It returns +1 and −1 on the
// two sides of the first such class and 0 elsewhere, or nil if there is none.
func bipartiteSigns(m *enumerate.Matrix, tight func(x int) bool) []int8 {
	signs := make([]int8, m.Len())
	var queue []int32
	// colour gives signs breadth first from root, and reports whether its whole class took them.
	colour := func(root int32) bool {
		signs[root] = 1
		queue = append(queue[:0], root)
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
					signs[y] = -signs[x]
					queue = append(queue, y)
				}
			}
		}
		return true
	}
	tried := make([]bool, len(m.Classes))
	for x, class := range m.ClassOf {
		if tried[class] {
			continue
		}
		tried[class] = true
		if colour(int32(x)) {
			return signs
		}
		for _, y := range queue {
			signs[y] = 0
		}
	}
	return nil
}
