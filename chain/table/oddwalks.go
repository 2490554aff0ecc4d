package table

import (
	"errors"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
)

// OddWalks implements [chain.OddWalker] for the contingency chain, with the walks
// of Greenhill 2013, Lemma 2.1: three steps in three rows and two columns, or the
// transpose of that, or else five steps in three of each.
func (c *Chain) OddWalks() (func(chain.State) ([]chain.Move, error), error) {
	if _, ok := c.NewWalker().(*counts); !ok {
		return nil, errors.New("its walks need tables of counts, not of 0s and 1s")
	}
	rows, cols := c.space.Rows, c.space.Cols
	upright := view{rows, cols, cols, 1}
	transposed := view{cols, rows, 1, cols}
	return func(s chain.State) ([]chain.Move, error) {
		walk := upright.threeSteps(s)
		if walk == nil {
			walk = transposed.threeSteps(s)
		}
		if walk == nil {
			walk = upright.fiveSteps(s)
		}
		if walk == nil {
			return nil, errors.New("its positive entries fit neither the walk of three steps nor that of five")
		}
		return walk, nil
	}, nil
}

// A view is a table or its transpose.
type view struct{ rows, cols, rowStride, colStride int }

func (v view) cell(row, col int) int { return row*v.rowStride + col*v.colStride }

// move takes 1 from the cells (a,p) and (b,q), and adds 1 to (a,q) and (b,p).
func (v view) move(a, b, p, q int) chain.Move {
	return chain.Move{
		{Cell: v.cell(a, p), Value: -1}, {Cell: v.cell(b, q), Value: -1},
		{Cell: v.cell(a, q), Value: 1}, {Cell: v.cell(b, p), Value: 1},
	}
}

// threeSteps returns the walk of the least (i1,i2,i3,j1,j2) at which the cells
// (i1,j1), (i2,j1) and (i3,j2) are positive, or nil.
func (v view) threeSteps(s chain.State) []chain.Move {
	var shared []int
	for i1 := range v.rows {
		for i2 := i1 + 1; i2 < v.rows; i2++ {
			shared = shared[:0]
			for j := 0; j < v.cols && len(shared) < 2; j++ { // a j2 differs from one of two
				if s.At(v.cell(i1, j)) > 0 && s.At(v.cell(i2, j)) > 0 {
					shared = append(shared, j)
				}
			}
			for i3 := 0; i3 < v.rows && len(shared) > 0; i3++ {
				if i3 == i1 || i3 == i2 {
					continue
				}
				if j1, j2, ok := v.apart(s, shared, i3); ok {
					return []chain.Move{v.move(i1, i3, j1, j2), v.move(i2, i1, j1, j2), v.move(i3, i2, j1, j2)}
				}
			}
		}
	}
	return nil
}

// apart returns the least of the given columns j1, with the least other column j2
// in which the row is positive.
func (v view) apart(s chain.State, columns []int, row int) (j1, j2 int, ok bool) {
	for _, j1 := range columns {
		for j2 := range v.cols {
			if j2 != j1 && s.At(v.cell(row, j2)) > 0 {
				return j1, j2, true
			}
		}
	}
	return 0, 0, false
}

// fiveSteps returns the walk of the least (i1,i2,i3,j1,j2,j3) at which (i1,j1) is at
// least 2 and (i2,j2) and (i3,j3) are positive, or nil. It is for an upright table
// with no walk of three steps. If such cells exist, no row or column of it has two
// positive entries, so they are the first that fit.
func (v view) fiveSteps(s chain.State) []chain.Move {
	large := slices.IndexFunc(s, func(e chain.Entry) bool { return e.Value >= 2 })
	if large < 0 {
		return nil
	}
	i := []int{s[large].Cell / v.cols}
	j := []int{s[large].Cell % v.cols}
	for _, e := range s {
		if row, col := e.Cell/v.cols, e.Cell%v.cols; !slices.Contains(i, row) && !slices.Contains(j, col) {
			i, j = append(i, row), append(j, col)
		}
	}
	if len(i) < 3 {
		return nil
	}
	return []chain.Move{
		v.move(i[0], i[1], j[0], j[1]), v.move(i[0], i[2], j[1], j[2]), v.move(i[0], i[2], j[0], j[1]),
		v.move(i[0], i[1], j[1], j[0]), v.move(i[0], i[2], j[2], j[0]),
	}
}
