package margins

import (
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// checkSums checks each margin by itself, and their totals.
func (m *Model) checkSums() error {
	sides := m.sides()
	var totals [2]int
	for k, side := range sides {
		switch n := len(side.sums); {
		case n == 0:
			return fmt.Errorf("there are no %ss", side.noun)
		case n > maxLines:
			return work.Limitf("there are %d %ss, and the limit is %d", n, side.noun, maxLines)
		case side.names != nil && len(side.names) != n:
			return fmt.Errorf("there are %d names for %d %ss", len(side.names), n, side.noun)
		}
		for i, sum := range side.sums {
			if sum < 0 {
				return fmt.Errorf("the %s of %s is negative: %d", side.noun, side.name(i), sum)
			}
			if sum > maxSum {
				return work.Limitf("the %s of %s is %d, and the limit is %d", side.noun, side.name(i), sum, maxSum)
			}
			totals[k] += sum
		}
	}
	m.total = totals[0]
	switch s := m.spec; {
	case s.Shape == Digraph && len(s.Rows) != len(s.Cols):
		return chain.Undefinedf("there are %d out-degrees but %d in-degrees", len(s.Rows), len(s.Cols))
	case totals[0] != totals[1]:
		return chain.Undefinedf("the %ss add up to %d but the %ss to %d",
			sides[0].noun, totals[0], sides[1].noun, totals[1])
	case s.Shape == Graph && m.total%2 != 0:
		return chain.Undefinedf("no graph has these degrees: their sum, %d, is odd", m.total)
	}
	return nil
}

// checkDominance checks that, for each k, the columns can take the ones of the k
// fullest rows: a column takes at most k, or k−1 if its diagonal cell is in those
// rows. These are the conditions of Gale and Ryser, and of Fulkerson, Chen and
// Anstee. For a graph they are those of Erdős and Gallai as long as the k-th
// degree is at least k, and the first to fail is always among these.
func (m *Model) checkDominance() error {
	s, n := m.spec, len(m.spec.Rows)
	square := s.Shape != Binary
	const low = 25 // bits for a column sum, which counts only up to n
	keys := make([]uint64, n)
	for i, sum := range s.Rows {
		keys[i] = uint64(sum) << low
		if square {
			keys[i] |= uint64(min(s.Cols[i], n))
		}
	}
	slices.Sort(keys)
	slices.Reverse(keys)
	colsWith := make([]int, n+1)
	diagonalsWith := make([]int, n+1)
	for _, sum := range s.Cols {
		colsWith[min(sum, n)]++
	}
	// Of the columns with a sum of at least k, `diagonals` belong to the k rows.
	need := 0
	room := 0
	cols := len(s.Cols)
	diagonals := 0
	for k := 1; k <= n; k++ {
		cols -= colsWith[k-1]
		diagonals -= diagonalsWith[k-1]
		if own := int(keys[k-1] & (1<<low - 1)); own >= k {
			diagonals++
			diagonalsWith[own]++
		}
		need += int(keys[k-1] >> low)
		room += cols
		if need > room-diagonals {
			return m.undominated(k, need, room-diagonals)
		}
	}
	return nil
}

func (m *Model) undominated(k, need, room int) error {
	none := "no 0/1 matrix has these margins"
	theorem := "Gale–Ryser"
	switch m.spec.Shape {
	case Graph:
		none = "no graph has these degrees"
		theorem = "Erdős–Gallai"
	case Digraph:
		none = "no digraph has these degrees"
		theorem = "Fulkerson–Chen–Anstee"
	}
	largest := fmt.Sprintf("the %d largest %ss add up to", k, m.sides()[0].noun)
	if k == 1 {
		largest = fmt.Sprintf("the largest %s is", m.sides()[0].noun)
	}
	return chain.Undefinedf("%s: the %s condition fails at k = %d, where %s %d and there is room for %d",
		none, theorem, k, largest, need, room)
}
