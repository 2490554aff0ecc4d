package script

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"

	"go.starlark.net/starlark"
	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/internal/work"
)

// listed is the chain of a script whose states are known. Its one cell holds a place in their list.
type listed struct {
	*program
	rule
	graph  graph.Undirected // may be nil
	states []starlark.Value // frozen
	names  []string         // their spellings
	index  map[string]int32 // by spelling
	packed *packedIndex     // may be nil
	space  *space.Named

	symmetries []*closure
}

// weighted is the chain of a script that defines weight.
type weighted struct {
	*listed
	weights []*big.Rat
}

func (c weighted) Weight(s chain.State) *big.Rat { return c.weights[s.At(0)] }

// list takes in what states() returns.
func (c *listed) list(states *closure) error {
	result, err := c.meter.apply(states)
	if err != nil {
		return err
	}
	if err := c.addAll(result); err != nil {
		return states.inResult(err)
	}
	return nil
}

func (c *listed) addAll(collection starlark.Value) error {
	iterable, ok := collection.(starlark.Iterable)
	n := length(collection)
	switch {
	case !ok:
		return fmt.Errorf("it must return a list, not a %s", collection.Type())
	case n == 0:
		return errors.New("it lists none")
	case n > MaxStates:
		return work.Limitf("a script may list at most %d states", MaxStates)
	}
	c.index = make(map[string]int32, n)
	c.states = make([]starlark.Value, 0, n)
	c.names = make([]string, 0, n)
	var text []byte
	for _, state := range collect(iterable) {
		var err error
		if text, err = spell(text[:0], state, 0); err != nil {
			return err
		}
		if err := c.meter.spend(2 * len(text)); err != nil {
			return err
		}
		if err := c.meter.allocate(nil, len(text)); err != nil {
			return err
		}
		c.add(state, text)
		if len(c.index) < len(c.states) {
			return fmt.Errorf("the state %.200s is listed twice", text)
		}
	}
	return nil
}

func (c *listed) add(state starlark.Value, spelling []byte) {
	name := string(spelling)
	state.Freeze()
	c.index[name] = int32(len(c.states))
	c.states = append(c.states, state)
	c.names = append(c.names, name)
}

// complete returns the chain, once its states are known.
func (c *listed) complete() (chain.Chain, error) {
	c.space = space.NewNamed(len(c.states), c.names)
	c.packed = newPackedIndex(c.states)
	c.survey(c.states)
	if shapeOf(c.states) == noPlaces {
		c.sites = 1
	}
	if err := c.trySymmetries(); err != nil {
		return nil, err
	}
	if weight, ok := c.globals["weight"].(*closure); ok {
		return c.weigh(weight)
	}
	return c, nil
}

func (c *listed) weigh(weight *closure) (chain.Chain, error) {
	m := c.meter
	weights := make([]*big.Rat, len(c.states))
	known := map[starlark.Value]*big.Rat{} // so that equal weights mostly share a pointer
	for x, state := range c.states {
		before := m.fixedBytes
		value, err := m.apply(weight, state)
		if err != nil {
			return nil, err
		}
		m.fixedBytes = before               // all else is frozen, so only its result outlives the call
		if v, ok := value.(*variable); ok { // only its sign bears on the rule
			v.trace.Sign(v.function)
			value = number(v.trace.Fraction(v.function))
		}
		if !isNumber(value) {
			return nil, weight.inResult(errNotExact(value))
		}
		weights[x] = known[value]
		if weights[x] != nil {
			continue
		}
		if weights[x], err = exact(value); err != nil {
			return nil, weight.inResult(err)
		}
		if weights[x].Sign() <= 0 {
			err := fmt.Errorf("the state %.200s weighs %.40s, which is not positive", c.names[x], value.String())
			return nil, weight.inResult(err)
		}
		known[value] = weights[x]
		if !isFraction(value) { // then the weight is a copy
			if err := m.count(fraction{weights[x]}); err != nil {
				return nil, weight.inResult(err)
			}
		}
	}
	return weighted{c, weights}, nil
}

func (c *listed) Space() chain.Space      { return c.space }
func (c *listed) Check(chain.State) error { return nil }

func (c *listed) List(_ context.Context, yield func(chain.State) bool) error {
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
func (c *listed) Start(_ context.Context, k int, rng *rand.Rand) (chain.State, error) {
	if k < 2 {
		return c.space.State(k*(len(c.states)-1), nil), nil
	}
	return c.space.State(rng.IntN(len(c.states)), nil), nil
}

func (c *listed) NewWalker() chain.Walker { return &walker{chain: c, stepper: c.newStepper()} }

// A walker holds a place in the list of states. After an error it stays put.
type walker struct {
	*stepper
	chain *listed
	at    int
	err   error
}

func (w *walker) Load(s chain.State)                { w.at = s.At(0) }
func (w *walker) Apply(move chain.Move)             { w.at += move[0].Value }
func (w *walker) State(buf chain.State) chain.State { return w.chain.space.State(w.at, buf) }
func (w *walker) Err() error                        { return w.err }

func (w *walker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	if w.err != nil {
		return move
	}
	from := w.chain.states[w.at]
	next, err := w.take(from, at.I, dice)
	if err != nil || next == nil {
		w.err = err
		return move
	}
	to, found := w.chain.packed.find(next)
	if !found {
		to, err = w.chain.find(next, &w.text)
	}
	switch {
	case err != nil:
		w.err = w.failed(from, err)
	case int(to) != w.at:
		move = append(move, chain.Entry{Value: int(to) - w.at})
	}
	return move
}

// find returns the place of a state by its spelling, which it leaves in text.
func (c *listed) find(state starlark.Value, text *[]byte) (place int32, err error) {
	if *text, err = spell((*text)[:0], state, 0); err != nil {
		return 0, err
	}
	place, found := c.index[string(*text)]
	if !found {
		return 0, fmt.Errorf("%.200s is not one of states()", *text)
	}
	return place, nil
}
