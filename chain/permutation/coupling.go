package permutation

import (
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
)

// A placing is a permutation with its inverse: the column of each row, and the row of each column.
type placing struct {
	allowed  *Restrictions
	state    chain.State
	col, row []int
}

func (c *Chain) placing(s chain.State) placing {
	n := c.allowed.Len()
	p := placing{c.allowed, s, make([]int, n), make([]int, n)}
	chain.Fill(p.col, s)
	for row, col := range p.col {
		p.row[col] = row
	}
	return p
}

// bring returns the state after a row has tried to change places with the one in a column.
func (p placing) bring(row, col int) chain.State {
	from, other := p.col[row], p.row[col]
	if from == col || !p.allowed.Allows(row, col) || !p.allowed.Allows(other, from) {
		return p.state
	}
	return p.state.After(chain.Move{{Cell: row, Value: col - from}, {Cell: other, Value: from - col}})
}

// rightmost returns the last column in which two permutations differ, or -1.
func rightmost(x, y placing) int {
	col := len(x.row) - 1
	for col >= 0 && x.row[col] == y.row[col] {
		col--
	}
	return col
}

// RightmostMetric implements [chain.Aligned].
func (c *Chain) RightmostMetric() chain.Metric {
	distance := func(a, b chain.State) int64 { return int64(1 + rightmost(c.placing(a), c.placing(b))) }
	return chain.Metric{Unit: 1, Distance: distance}
}

// LeftAlignedCoupling implements [chain.Aligned]. It mends the coupling of Matthews 2008,
// Lemma 6.13. Let d be the last column in which the copies differ. For a column from d
// on, the same rows sit at or left of it in both, and both try to bring the same one of
// them into it. Left of d, both try to swap the same two columns.
func (c *Chain) LeftAlignedCoupling() (chain.Coupling, error) {
	if c.adjacent {
		return nil, errors.New("the chain swaps adjacent rows only")
	}
	if !c.allowed.LeftAligned() {
		return nil, errors.New("not every row is an interval that begins at the first column")
	}
	n := c.allowed.Len()
	p := big.NewRat(2, int64(n)*int64(n))
	return func(a, b chain.State) (joints []chain.Joint) {
		x, y := c.placing(a), c.placing(b)
		d := rightmost(x, y)
		for col := range n {
			for from, row := range x.row[:col+1] {
				other := row
				if col < d {
					other = y.row[from]
				}
				if from < col || col == d {
					joints = append(joints, chain.Joint{X: x.bring(row, col), Y: y.bring(other, col), P: p})
				}
			}
		}
		return joints
	}, nil
}

// PrintedCoupling returns the coupling of Matthews 2008, Lemma 6.13 as it is printed:
// choose two columns, and in both copies try to bring the row that the first copy has
// in the left one into the right one. It is not faithful.
func (c *Chain) PrintedCoupling() chain.Coupling {
	n := c.allowed.Len()
	p := big.NewRat(1, int64(n)*int64(n))
	return func(a, b chain.State) (joints []chain.Joint) {
		x, y := c.placing(a), c.placing(b)
		for i := range n {
			for j := range n {
				row, col := x.row[min(i, j)], max(i, j)
				joints = append(joints, chain.Joint{X: x.bring(row, col), Y: y.bring(row, col), P: p})
			}
		}
		return joints
	}
}
