package chain_test

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
)

// A seed gives the same run in every release, however the steps are split.
func ExampleRun() {
	c, _ := hardcore.JerrumSinclair(fixtures.Grid(3, 3), big.NewRat(2, 1))
	lazy, _ := chain.Hold(c, big.NewRat(1, 2))
	whole := chain.NewRun(lazy, nil, rand.New(rand.NewPCG(1, 2)))
	whole.Advance(1000)
	split := chain.NewRun(lazy, nil, rand.New(rand.NewPCG(1, 2)))
	split.Advance(1)
	split.Advance(999)
	fmt.Println(chain.Spell(c.Space(), whole.Walker().State(nil)))
	fmt.Println(chain.Spell(c.Space(), split.Walker().State(nil)))
	// Output:
	// {1-4 3-6 5-8}
	// {1-4 3-6 5-8}
}

// urn is Ehrenfest's chain: a random one of its balls changes urn. The one cell
// of a state holds the number of balls in the first urn.
type urn struct{ balls int }

func (u urn) Space() chain.Space      { return space.NewNamed(u.balls+1, nil) }
func (u urn) Sites() (rows, cols int) { return 1, 1 }
func (u urn) NewWalker() chain.Walker { return &urnWalker{urn: u} }

func (u urn) List(_ context.Context, yield func(chain.State) bool) error {
	for k := 0; k <= u.balls; k++ {
		if !yield(chain.FromValues([]int{k}, nil)) {
			break
		}
	}
	return nil
}

type urnWalker struct {
	urn
	first int
}

func (w *urnWalker) Load(s chain.State)                { w.first = s.At(0) }
func (w *urnWalker) Apply(move chain.Move)             { w.first += move[0].Value }
func (w *urnWalker) State(buf chain.State) chain.State { return chain.FromValues([]int{w.first}, buf) }

func (w *urnWalker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if dice.Odds(w.first, w.balls) {
		return append(move, chain.Entry{Cell: 0, Value: -1})
	}
	return append(move, chain.Entry{Cell: 0, Value: +1})
}

// A chain of one's own needs only its states and its rule.
func Example() {
	m, _ := enumerate.Build(context.Background(), urn{4}, enumerate.Options{})
	fmt.Println("period", m.Classes[0].Period)
	for x := range m.Len() {
		fmt.Println(m.Spell(x), m.Pi.At(x))
	}
	// Output:
	// period 2
	// 0 1/16
	// 1 1/4
	// 2 3/8
	// 3 1/4
	// 4 1/16
}
