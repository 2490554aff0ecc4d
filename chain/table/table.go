package table

import (
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/internal/margins"
	"github.com/oddwalk/oddwalk/chain/space"
)

// Margins are the row and column sums of a matrix.
type Margins struct {
	Rows, Cols         []int
	RowNames, ColNames []string    // may be nil
	Start              chain.State // a matrix with these sums, as [space.Table] holds it, or nil
}

// Observed returns the margins of a matrix of the given size, which is the start.
func Observed(height, width int, cells chain.State) Margins {
	rows, cols := margins.Of(height, width, cells)
	return Margins{Rows: rows, Cols: cols, Start: cells}
}

// Of is [Observed] for a matrix that is given row by row.
func Of(matrix [][]int) (Margins, error) {
	width := 0
	for i, row := range matrix {
		if i > 0 && len(row) != width {
			return Margins{}, fmt.Errorf("row %d has %d entries, but row 1 has %d", i+1, len(row), width)
		}
		width = len(row)
	}
	return Observed(len(matrix), width, chain.FromValues(slices.Concat(matrix...), chain.State{})), nil
}

type model = margins.Model

// Chain is a chain on the matrices with given margins.
type Chain struct {
	*model
	space      *space.Table
	rows, cols margins.Pairs
	sites      [2]int
	stepCost   int // 0 if a step is a simple one
	newWalker  func(*Chain) chain.Walker
	byTrades   bool // the law is sampled more quickly by trades, or by trades on bits
}

// newChain returns a chain whose sites are a pair of rows and a pair of columns.
func newChain(m Margins, shape margins.Shape, transposable bool, newWalker func(*Chain) chain.Walker) (*Chain, error) {
	states, err := margins.New(margins.Spec{
		Shape: shape, Rows: m.Rows, Cols: m.Cols, RowNames: m.RowNames, ColNames: m.ColNames,
		Given: m.Start, Transposable: transposable,
	})
	if err != nil {
		return nil, err
	}
	c := &Chain{
		model: states, rows: margins.NewPairs(len(m.Rows)), cols: margins.NewPairs(len(m.Cols)), newWalker: newWalker,
		space: &space.Table{Rows: len(m.Rows), Cols: len(m.Cols), Top: 1, RowNames: m.RowNames, ColNames: m.ColNames},
	}
	if shape == margins.Counts {
		c.space.Top = min(slices.Max(m.Rows), slices.Max(m.Cols))
	}
	c.sites = [2]int{c.rows.Len(), c.cols.Len()}
	return c, nil
}

// Space implements [chain.Chain].
func (c *Chain) Space() chain.Space { return c.space }

// Sites implements [chain.Chain].
func (c *Chain) Sites() (rows, cols int) { return c.sites[0], c.sites[1] }

// NewWalker implements [chain.Chain].
func (c *Chain) NewWalker() chain.Walker { return c.newWalker(c) }
