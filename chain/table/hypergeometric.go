package table

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/factorial"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
)

// HypergeometricChain has the tables of [Contingency], each of weight 1/∏ cell!. That is the law
// of a table of two independent classifications, given its margins: the null law of Fisher's test.
type HypergeometricChain struct{ *tables }

type tables = Chain

// Hypergeometric returns the chain that chooses two rows and two columns, and redraws
// that 2×2 block by its weight, with its margins kept (Diaconis and Sturmfels 1998).
func Hypergeometric(m Margins) (*HypergeometricChain, error) {
	c, err := Contingency(m)
	if err != nil {
		return nil, err
	}
	return &HypergeometricChain{c}, nil
}

// Law says in words what the stationary law is.
func (*HypergeometricChain) Law() string {
	return "rows and columns are independent, given their sums (Fisher's hypergeometric law)"
}

// Weight implements [chain.Weighted].
func (*HypergeometricChain) Weight(s chain.State) *big.Rat {
	weight := big.NewRat(1, 1)
	product := weight.Denom() // a fraction whose numerator is 1 needs no reducing
	for _, e := range s {
		product.Mul(product, factorial.Of(e.Value))
	}
	return weight
}

// maxWeightBits is the length of the longest weights with which the tables are listed.
const maxWeightBits = 1 << 21

// List implements [chain.Chain]. Whoever lists the tables goes on to reckon with their weights,
// at a cost that is quadratic in their length, so that cost counts as part of the search.
func (c *HypergeometricChain) List(ctx context.Context, yield func(chain.State) bool) error {
	rows, cols := c.Margins()
	bits := min(factorial.LogProduct(rows), factorial.LogProduct(cols)) / math.Ln2
	if bits > maxWeightBits {
		return work.Exceeded(work.Listing, 0,
			"the tables' weights have up to %.0f bits, and the limit for listing them is %d", math.Ceil(bits), maxWeightBits)
	}
	const squaredBitsPerVisit = 1 << 20
	visits := 1 + int(bits/256+bits*bits/squaredBitsPerVisit)
	search := chain.NewSearch(ctx, yield)
	err := c.tables.List(ctx, func(s chain.State) bool {
		for range visits {
			if !search.Visit() {
				return false
			}
		}
		return search.Yield(s)
	})
	if err != nil {
		return err
	}
	return search.Err()
}

// Count implements [chain.Counter]. The total weight is N!/(∏ row! ∏ column!) for a table of N
// items, since a table arises from ∏ row! ∏ column! / ∏ cell! of the N! ways to pair the items'
// rows with their columns.
func (c *HypergeometricChain) Count(_ context.Context, budget chain.Budget) (chain.Total, error) {
	rows, cols := c.Margins()
	total := ints.Sum(rows)
	// The cost is that of Karatsuba's multiplication, and of writing the result in decimals.
	words := factorial.Log(total) / math.Ln2 / 64
	if 100*math.Pow(words, 1.6) > float64(budget) {
		return chain.Total{}, work.Limitf("the factorial of the total, %d, is too large to write exactly", total)
	}
	weight := factorial.Ratio([]int{total}, append(rows[:len(rows):len(rows)], cols...))
	return chain.Total{Weight: weight, How: "as N!/(∏ row! ∏ column!)"}, nil
}

// Exact implements [chain.Drawable] at any size. As in Patefield 1981, each row in turn is a sample
// without replacement from the items that the columns have left.
func (c *HypergeometricChain) Exact(context.Context, chain.Budget) (*chain.Source, error) {
	rows, cols := c.Margins()
	newDraw := func() chain.Draw {
		left := newUrn(len(cols))
		return func(ctx context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
			left.fill(cols)
			buf = buf[:0]
			for i, sum := range rows {
				if i%256 == 0 && ctx.Err() != nil {
					return nil, ctx.Err()
				}
				buf = left.take(dice, 1, sum, i*len(cols), buf)
			}
			return buf, nil
		}
	}
	return &chain.Source{How: "by Patefield's method", NewDraw: newDraw}, nil
}

// An urn is a binary tree whose leaves hold the items left in each column, and whose other nodes
// hold the sums of their children. Node 1 is the root, and node k has the children 2k and 2k+1.
// A row visits only the columns that it takes from, so a sparse table is drawn quickly.
type urn []int

func newUrn(columns int) urn {
	leaves := 1
	for leaves < columns {
		leaves *= 2
	}
	return make(urn, 2*leaves)
}

func (u urn) fill(sums []int) {
	copy(u[len(u)/2:], sums)
	for node := len(u)/2 - 1; node > 0; node-- {
		u[node] = u[2*node] + u[2*node+1]
	}
}

// take removes n random items from below a node, and appends them to a row that begins at a cell.
func (u urn) take(dice *chain.Dice, node, n, firstCell int, s chain.State) chain.State {
	if n == 0 {
		return s
	}
	items := u[node]
	u[node] -= n
	if column := node - len(u)/2; column >= 0 {
		return append(s, chain.Entry{Cell: firstCell + column, Value: n})
	}
	first := block{row: n, col: u[2*node], total: items}.draw(dice)
	s = u.take(dice, 2*node, first, firstCell, s)
	return u.take(dice, 2*node+1, n-first, firstCell, s)
}

// Connected implements [chain.Connector]. The moves are those of [Contingency].
func (c *HypergeometricChain) Connected() (chain.Chain, string, error) { return c, "", nil }

// NewWalker implements [chain.Chain].
func (c *HypergeometricChain) NewWalker() chain.Walker {
	return &weightedCounts{counts: newCounts(c.tables), laws: map[block]*chain.Weights{}}
}

// Hints implements [chain.Hinter].
func (c *HypergeometricChain) Hints() chain.Hints {
	hints := c.tables.Hints()
	hints.StepCost = 4
	return hints
}

// weightedCounts is the walker of a [HypergeometricChain].
type weightedCounts struct {
	*counts
	laws map[block]*chain.Weights // of the blocks that the enumerator has met
}

// keptLaws is the most laws of blocks that a walker remembers.
const keptLaws = 1 << 12

func (w *weightedCounts) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	a, b, c, d := w.cells(at)
	corner := w.at(a)
	sums := block{row: corner + w.at(b), col: corner + w.at(c), total: corner + w.at(b) + w.at(c) + w.at(d)}
	least, most := sums.bounds()
	if least == most {
		return move
	}
	law := func() *chain.Weights { return w.law(sums) }
	draw := func() int { return sums.draw(dice) - least }
	return appendShift(move, a, b, c, d, least+dice.ChooseBy(law, draw)-corner)
}

func (w *weightedCounts) law(sums block) *chain.Weights {
	law, known := w.laws[sums]
	if !known {
		if len(w.laws) == keptLaws {
			clear(w.laws)
		}
		law = sums.law()
		w.laws[sums] = law
	}
	return law
}
