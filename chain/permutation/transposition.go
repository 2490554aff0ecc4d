package permutation

import (
	"context"
	"fmt"
	"math/big"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Chain swaps the columns of two rows, if each may take the other's.
type Chain struct {
	allowed  *Restrictions
	adjacent bool
	convex   bool
	first    []int32 // one permutation
	space    *space.Permutation
	weight   *big.Rat
}

// Transposition returns the chain that chooses its two rows with replacement
// (Matthews 2008, Definition 6.3). If no permutation fits, the error names rows
// that have too few columns between them.
func Transposition(ctx context.Context, r *Restrictions) (*Chain, error) {
	return newChain(ctx, r, false)
}

// AdjacentTransposition returns the chain that chooses one of the n rows and,
// unless it is the last, pairs it with the next (Matthews 2008, §6.5).
func AdjacentTransposition(ctx context.Context, r *Restrictions) (*Chain, error) {
	return newChain(ctx, r, true)
}

func newChain(ctx context.Context, r *Restrictions, adjacent bool) (c *Chain, err error) {
	c = &Chain{
		allowed: r, adjacent: adjacent, convex: r.Convex(),
		space: space.NewPermutation(r.Len(), r.ColumnNames, r.Allows), weight: big.NewRat(1, 1),
	}
	if c.convex {
		c.first, err = r.greedy()
	} else {
		c.first, err = r.match(ctx, nil)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// Restrictions returns what the chain was made from.
func (c *Chain) Restrictions() *Restrictions { return c.allowed }

// Adjacent reports whether the chain swaps neighbouring rows only.
func (c *Chain) Adjacent() bool { return c.adjacent }

// Space implements [chain.Chain].
func (c *Chain) Space() chain.Space { return c.space }

// Sites implements [chain.Chain]. A site is a pair of rows, or the upper of two neighbours.
func (c *Chain) Sites() (rows, cols int) {
	if c.adjacent {
		return c.allowed.Len(), 1
	}
	return c.allowed.Len(), c.allowed.Len()
}

// Weight implements [chain.Weighted].
func (c *Chain) Weight(chain.State) *big.Rat { return c.weight }

// Check implements [chain.Starter].
func (c *Chain) Check(s chain.State) error {
	r := c.allowed
	cols := make([]int, r.Len())
	taken := make([]bool, r.Len())
	chain.Fill(cols, s)
	for row, col := range cols {
		if !r.Allows(row, col) {
			return fmt.Errorf("row %s may not take column %s", name(r.RowNames, row), name(r.ColumnNames, col))
		}
		if taken[col] {
			return fmt.Errorf("two rows take column %s", name(r.ColumnNames, col))
		}
		taken[col] = true
	}
	return nil
}

// maxSymmetricOnes bounds the graph that is searched for symmetries.
const maxSymmetricOnes = 1 << 22

// Symmetries implements [chain.Symmetric], with the automorphisms of the graph of
// rows and columns. A transposition flips a 4-cycle of that graph, so they may
// even exchange its sides. For adjacent swaps they must keep the rows in a line.
func (c *Chain) Symmetries(ctx context.Context) []chain.Symmetry {
	if c.allowed.Ones() > maxSymmetricOnes {
		return nil
	}
	n := c.allowed.Len()
	edges := c.allowed.edges()
	var isRow []int
	if c.adjacent {
		isRow = make([]int, 2*n)
		for row := range int32(n) {
			isRow[row] = 1
			edges = append(edges, graphs.Edge{U: max(0, row-1), V: row})
		}
	}
	var all []chain.Symmetry
	for _, image := range graphs.Automorphisms(ctx, graphs.New(2*n, edges), isRow) {
		all = append(all, func(s, buf chain.State) chain.State {
			buf = buf[:0]
			for row := range n {
				col := 0
				if len(s) > 0 && s[0].Cell == row {
					col, s = s[0].Value, s[1:]
				}
				// Vertex n is column 0, for which a state has no entry.
				u, v := int(image[row]), int(image[n+col])
				if max(u, v) > n {
					buf = append(buf, chain.Entry{Cell: min(u, v), Value: max(u, v) - n})
				}
			}
			return buf
		})
	}
	return all
}

type walker struct {
	_        cpu.CacheLinePad
	rows     []placed
	gaps     *Restrictions // nil if every row may take all of its span
	adjacent bool
	touched  int32 // keeps the compiler from dropping the reads of Warm
	_        cpu.CacheLinePad
}

// placed keeps a row's column beside its span, so that a step reads one place a row.
type placed struct {
	col, lo int32
	width   uint32
}

// spans reports whether a column is within the row's span. One to the left of it wraps round to a large number.
func (p placed) spans(col int32) bool { return uint32(col-p.lo) <= p.width }

// NewWalker implements [chain.Chain].
func (c *Chain) NewWalker() chain.Walker {
	w := &walker{rows: chain.Padded[placed](c.allowed.Len()), adjacent: c.adjacent}
	for row := range w.rows {
		lo, hi := c.allowed.Span(row)
		w.rows[row] = placed{lo: int32(lo), width: uint32(hi - lo)}
	}
	if !c.convex {
		w.gaps = c.allowed
	}
	return w
}

func (w *walker) Load(s chain.State) {
	for row := range w.rows {
		w.rows[row].col = 0
	}
	w.Apply(chain.Move(s))
}

func (w *walker) Step(at chain.Site, _ *chain.Dice, move chain.Move) chain.Move {
	i, j := at.I, at.J
	if w.adjacent {
		j = min(i+1, len(w.rows)-1)
	}
	a, b := w.rows[i], w.rows[j]
	if i == j || !a.spans(b.col) || !b.spans(a.col) {
		return move
	}
	if w.gaps != nil && (!w.gaps.Allows(i, int(b.col)) || !w.gaps.Allows(j, int(a.col))) {
		return move
	}
	change := int(b.col - a.col)
	return append(move, chain.Entry{Cell: i, Value: change}, chain.Entry{Cell: j, Value: -change})
}

func (w *walker) Apply(move chain.Move) {
	for _, change := range move {
		w.rows[change.Cell].col += int32(change.Value)
	}
}

func (w *walker) State(buf chain.State) chain.State {
	buf = buf[:0]
	for row, at := range w.rows {
		if at.col != 0 {
			buf = append(buf, chain.Entry{Cell: row, Value: int(at.col)})
		}
	}
	return buf
}

// Warm reads the rows of the coming steps, so that they are in cache.
func (w *walker) Warm(sites []chain.Site) {
	const cached = 1 << 15 // so many rows stay in cache unaided
	if len(w.rows) < cached {
		return
	}
	for _, at := range sites {
		w.touched += w.rows[at.I].col + w.rows[at.J].col
	}
}
