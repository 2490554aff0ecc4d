package margins

import (
	"cmp"
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// Symmetries implements [chain.Symmetric]. Lines or vertices with equal sums may be
// exchanged, and a matrix may be transposed if its rows' sums are those of its columns.
func (m *Model) Symmetries(context.Context) []chain.Symmetry {
	s := m.spec
	var all []chain.Symmetry
	add := func(image func(i, j int) (int, int)) {
		all = append(all, chain.PermuteCells(func(cell int) int {
			i, j := image(cell/len(s.Cols), cell%len(s.Cols))
			if s.Shape == Graph && i > j {
				i, j = j, i
			}
			return i*len(s.Cols) + j
		}))
	}
	square := s.Shape >= Digraph
	// compare orders line i of one side and line j of another. A vertex has two sums.
	compare := func(sums, others [2][]int, i, j int) int {
		if order := cmp.Compare(sums[0][i], others[0][j]); order != 0 || !square {
			return order
		}
		return cmp.Compare(sums[1][i], others[1][j])
	}
	rows := [2][]int{s.Rows, s.Cols}
	cols := [2][]int{s.Cols, s.Rows}
	byRow := func(i, j int) int { return compare(rows, rows, i, j) }
	byCol := func(i, j int) int { return compare(cols, cols, i, j) }
	for _, f := range chain.Exchanges(len(s.Rows), byRow) {
		if square {
			add(func(i, j int) (int, int) { return f(i), f(j) })
		} else {
			add(func(i, j int) (int, int) { return f(i), j })
		}
	}
	if !square {
		for _, f := range chain.Exchanges(len(s.Cols), byCol) {
			add(func(i, j int) (int, int) { return i, f(j) })
		}
	}
	if !s.Transposable || len(s.Rows) != len(s.Cols) {
		return all
	}
	n := len(s.Rows)
	rowOrder := sorted(n, byRow)
	colOrder := sorted(n, byCol)
	colOf := make([]int, n)
	rowOf := make([]int, n)
	for p, i := range rowOrder {
		j := colOrder[p]
		if compare(rows, cols, int(i), int(j)) != 0 {
			return all
		}
		colOf[i], rowOf[j] = int(j), int(i)
	}
	if square {
		rowOf = colOf
	}
	add(func(i, j int) (int, int) { return rowOf[j], colOf[i] })
	return all
}

func sorted(n int, compare func(i, j int) int) []int32 {
	order := ints.UpTo[int32](n)
	slices.SortStableFunc(order, func(i, j int32) int { return compare(int(i), int(j)) })
	return order
}

// Oriented returns the same states, for a rule that does not treat rows and columns alike.
func Oriented(m *Model) *Model {
	oriented := *m
	oriented.spec.Transposable = false
	return &oriented
}
