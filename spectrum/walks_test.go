package spectrum

import (
	"context"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/quantity"
)

// A network is a chain for tests: from each state, it follows an arc with
// probability in proportion to its weight.
type network struct {
	targets [][]int
	weights [][]*big.Rat
}

func newNetwork(n int) *network { return &network{make([][]int, n), make([][]*big.Rat, n)} }

func (c *network) arc(x, y int, weight *big.Rat) *network {
	c.targets[x], c.weights[x] = append(c.targets[x], y), append(c.weights[x], weight)
	return c
}

func (c *network) edge(x, y int, weight *big.Rat) *network {
	return c.arc(x, y, weight).arc(y, x, weight)
}

func (c *network) Space() chain.Space      { return space.NewNamed(len(c.targets), nil) }
func (c *network) Sites() (rows, cols int) { return 1, 1 }
func (c *network) NewWalker() chain.Walker { return &networkWalker{c: c} }
func (c *network) List(_ context.Context, yield func(chain.State) bool) error {
	for x := range c.targets {
		if !yield(chain.FromValues([]int{x}, nil)) {
			break
		}
	}
	return nil
}

type networkWalker struct {
	c    *network
	at   [1]int
	next *chain.Weights
}

func (w *networkWalker) Load(s chain.State) {
	chain.Fill(w.at[:], s)
	w.next = chain.NewWeights(w.c.weights[w.at[0]])
}
func (w *networkWalker) Apply(move chain.Move)           { w.Load(w.State(nil).After(move)) }
func (w *networkWalker) State(b chain.State) chain.State { return chain.FromValues(w.at[:], b) }
func (w *networkWalker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if y := w.c.targets[w.at[0]][dice.Choose(w.next)]; y != w.at[0] {
		move = append(move, chain.Entry{Value: y - w.at[0]})
	}
	return move
}

// must returns a result that a test cannot go on without.
func matrixOf(c chain.Chain) *enumerate.Matrix {
	return testkit.Must(enumerate.Build(context.Background(), c, enumerate.Options{}))
}

func number(text string) *big.Rat { return testkit.Must(quantity.ParseRat(text)) }

func ring(n int) *network {
	c, one := newNetwork(n), number("1")
	for x := range n {
		c.edge(x, (x+1)%n, one)
	}
	return c
}

func lazyCube(d int) chain.Chain {
	c, one := newNetwork(1<<d), number("1")
	for x := range 1 << d {
		for i := range d {
			c.arc(x, x^1<<i, one)
		}
	}
	return testkit.Must(chain.Hold(c, number("1/2")))
}

// randomNetwork returns a connected reversible chain. Its weights are small
// integers, each divided by 1, spread or spread².
func randomNetwork(r *rand.Rand, n int, spread string) *network {
	c, shrink := newNetwork(n), chain.Powers(new(big.Rat).Inv(number(spread)))
	weight := func() *big.Rat { return new(big.Rat).Mul(big.NewRat(1+r.Int64N(5), 1), shrink(r.IntN(3))) }
	for x := 1; x < n; x++ {
		c.edge(x, r.IntN(x), weight())
	}
	for range r.IntN(2 * n) {
		c.edge(r.IntN(n), r.IntN(n), weight())
	}
	return c
}

// countAbove counts the eigenvalues above r by the signs of the exact pivots of P − rI.
func countAbove(m *enumerate.Matrix, r *big.Rat) (count int) {
	n := m.Len()
	a := make([]big.Rat, n*n)
	for i := range a {
		if a[i].Set(m.Prob(i/n, i%n)); i/n == i%n {
			a[i].Sub(&a[i], r)
		}
	}
	for k := n - 1; k >= 0; k-- {
		if a[k*n+k].Sign() > 0 {
			count++
		}
		for i := range k {
			ratio := new(big.Rat).Quo(&a[i*n+k], &a[k*n+k])
			for j := 0; j < k && ratio.Sign() != 0; j++ {
				a[i*n+j].Sub(&a[i*n+j], new(big.Rat).Mul(ratio, &a[k*n+j]))
			}
		}
	}
	return count
}

// holdsEigenvalue reports whether q holds the kth largest eigenvalue.
func holdsEigenvalue(m *enumerate.Matrix, q quantity.Quantity, k int) bool {
	// A nudge far below the width keeps the pivots from being zero.
	nudge := new(big.Rat).Mul(width(q), big.NewRat(1, 1_000_003))
	if nudge.Sign() == 0 {
		nudge = number("1e-60")
	}
	return countAbove(m, new(big.Rat).Sub(q.Lower(), nudge)) >= k && countAbove(m, new(big.Rat).Add(q.Upper(), nudge)) < k
}

// wantNear checks that q holds want, but for want's own rounding, and is at most so wide.
func wantNear(t *testing.T, name string, q quantity.Quantity, want, most float64) {
	t.Helper()
	slack := 4 * epsilon * max(want, -want)
	if lo, hi := q.Bounds(); q.IsNull() || lo > want+slack || hi < want-slack || hi-lo > most {
		t.Errorf("%s is in [%v, %v], want %v within a width of %v", name, lo, hi, want, most)
	}
}

// wantDigits checks that a gap's interval has at most the given relative width.
func wantDigits(t *testing.T, name string, q quantity.Quantity, relative string) {
	t.Helper()
	if width(q).Cmp(new(big.Rat).Mul(q.Lower(), number(relative))) > 0 {
		t.Errorf("%s = %v is wider than %s of itself", name, q, relative)
	}
}
