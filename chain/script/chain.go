package script

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
)

// scripted is the chain of a script. Its one cell holds a place in the list of states.
type scripted struct {
	states []starlark.Value
	index  map[string]int // by spelling
	space  *space.Named
	step   *starlark.Function
}

// weighted is the chain of a script that defines weight.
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
		s = c.space.State(x, s)
		if !yield(s) {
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

func (c *scripted) NewWalker() chain.Walker { return c.newWalker() }

func (c *scripted) newWalker() *walker {
	// A step is short by its limits, so it needs no context to end it.
	w := &walker{scripted: c, meter: newMeter(context.Background(), stepLimits), laws: map[string]*chain.Weights{}}
	w.meter.walker = w
	return w
}

// A walker runs the script's step on a thread of its own. After an error it stays put.
type walker struct {
	*scripted
	meter *meter
	at    int // the place of the current state
	err   error
	text  []byte // scratch

	laws     map[string]*chain.Weights // of choose, by their spellings
	lawBytes int                       // their memory

	// Of the step that is being taken:
	dice    *chain.Dice
	choices int
}

func (w *walker) Load(s chain.State)                { w.at = s.At(0) }
func (w *walker) Apply(move chain.Move)             { w.at += move[0].Value }
func (w *walker) State(buf chain.State) chain.State { return w.space.State(w.at, buf) }
func (w *walker) Err() error                        { return w.err }

func (w *walker) Step(_ chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if w.err != nil {
		return move
	}
	var to int
	to, w.err = w.next(dice)
	if w.err != nil || to == w.at {
		return move
	}
	return append(move, chain.Entry{Value: to - w.at})
}

// next calls step, and returns the place of the state that it gives.
func (w *walker) next(dice *chain.Dice) (int, error) {
	m := w.meter
	m.reset()
	m.line = 0
	w.dice = dice
	w.choices = 0
	state, err := starlark.Call(&m.thread, w.step, w.states[w.at:w.at+1], nil)
	if err != nil {
		return 0, m.located(err)
	}
	w.text, err = spell(w.text[:0], state, 0)
	if err == nil {
		if to, listed := w.index[string(w.text)]; listed {
			return to, nil
		}
		err = fmt.Errorf("%.200s is not one of states()", w.text)
	}
	defined := w.step.Position()
	line := cmp.Or(m.line, int(defined.Line))
	return 0, fmt.Errorf("%s:%d: in a step from %s: %w", defined.Filename(), line, chain.Spell(w.space, w.State(nil)), err)
}

// Hints implements [chain.Hinter].
func (c *scripted) Hints() chain.Hints { return chain.Hints{StepCost: c.stepCost()} }

// stepCost counts the work of a few steps from the first state. A sampler looks at its
// context more often if steps are dear.
func (c *scripted) stepCost() int {
	const trials, least, instructionsPerUnit = 4, 64, 8
	w := c.newWalker()
	dice := chain.NewDice(rand.New(rand.NewPCG(1, 1)))
	cost := least
	for range trials {
		w.Step(chain.Site{}, dice, nil)
		cost = max(cost, (int(w.meter.thread.Steps)+w.meter.work/4)/instructionsPerUnit)
	}
	return cost
}
