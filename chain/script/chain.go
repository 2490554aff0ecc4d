package script

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
)

// scripted is a one-cell chain over the states that a script lists.
type scripted struct {
	states []starlark.Value
	index  map[string]int // by spelling
	space  *space.Named
	step   *starlark.Function
}

type weighted struct {
	*scripted
	weights []*big.Rat
}

func (c weighted) Weight(s chain.State) *big.Rat { return c.weights[s.At(0)] }

func (c *scripted) Space() chain.Space      { return c.space }
func (c *scripted) Sites() (rows, cols int) { return 1, 1 }
func (c *scripted) Check(chain.State) error { return nil }

func (c *scripted) List(_ context.Context, yield func(chain.State) bool) error {
	var s chain.State
	for x := range c.states {
		if s = c.space.State(x, s); !yield(s) {
			break
		}
	}
	return nil
}

// Start gives the first state, the last, and then random ones.
func (c *scripted) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	if k < 2 {
		return c.space.State(k*(len(c.states)-1), nil), nil
	}
	return c.space.State(rng.IntN(len(c.states)), nil), nil
}

// walkerKey is where a thread keeps its walker, for the functions that roll dice.
const walkerKey = "walker"

func (c *scripted) NewWalker() chain.Walker {
	w := &walker{scripted: c, laws: map[string]*chain.Weights{}}
	w.thread.Print, w.thread.OnMaxSteps = func(*starlark.Thread, string) {}, endless
	w.thread.SetLocal(walkerKey, w)
	return w
}

type walker struct {
	*scripted
	thread starlark.Thread
	at     int
	err    error
	text   []byte
	laws   map[string]*chain.Weights

	// Of the step that is being taken:
	dice  *chain.Dice
	rolls int
	line  int // where it returned
}

func (w *walker) Load(s chain.State)                { w.at = s.At(0) }
func (w *walker) Apply(move chain.Move)             { w.at += move[0].Value }
func (w *walker) State(buf chain.State) chain.State { return w.space.State(w.at, buf) }
func (w *walker) Err() error                        { return w.err }

func (w *walker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if w.err != nil {
		return move
	}
	w.dice, w.rolls, w.line = dice, 0, int(w.step.Position().Line)
	w.thread.SetMaxExecutionSteps(w.thread.ExecutionSteps() + maxStepWork)
	next, err := starlark.Call(&w.thread, w.step, w.states[w.at:w.at+1], nil)
	if err != nil {
		w.err = located(err)
		return move
	}
	w.text, err = spell(w.text[:0], next, 0)
	to, listed := w.index[string(w.text)]
	if err == nil && !listed {
		err = fmt.Errorf("%.200s is not one of states()", w.text)
	}
	if err != nil {
		w.err = fmt.Errorf("%s:%d: in a step from %s: %w", w.step.Position().Filename(), w.line, chain.Spell(w.space, w.State(nil)), err)
	} else if to != w.at {
		move = append(move, chain.Entry{Value: to - w.at})
	}
	return move
}
