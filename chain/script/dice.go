package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// maxChoices bounds the random choices of one step.
	maxChoices = 1000
	// maxLawBytes bounds one law of choose over its common denominator, and all the laws
	// that are remembered.
	maxLawBytes = 1 << 25
)

// chance is what the random choices of a step draw on.
type chance struct {
	dice    *chain.Dice
	choices int // so far
	// The step's first pick gives site if it is among this many things. The site is uniform
	// and independent of the dice, so the law of a step is the same whether or not it is used.
	site, sites int
	firstPick   int // the number of things in the first pick, or 0 until then

	// Laws are compiled once, since every replay of a step asks for them again.
	laws     map[string]*chain.Weights // by the keys of their weights
	lawBytes int                       // their memory
	text     []byte                    // scratch

	varyingLaws map[string]*chain.Weights // those of functions, by their spellings
}

var (
	errNotInStep      = errors.New("only a step may make random choices")
	errTooManyChoices = work.Limitf("one step made more than %d random choices; is there an endless loop?", maxChoices)
)

// countChoice refuses a choice outside a step, or past the limit.
func (c *chance) countChoice() error {
	if c == nil {
		return errNotInStep
	}
	c.choices++
	if c.choices > maxChoices {
		return errTooManyChoices
	}
	return nil
}

func (c *chance) pick(n int) int {
	if c.firstPick == 0 {
		c.firstPick = n
		if n == c.sites {
			return c.site
		}
	}
	return c.dice.Pick(n)
}

// pick returns one of 0..n-1 or one item of a collection, uniformly.
func pick(m *meter, from starlark.Value) (starlark.Value, error) {
	if err := m.chance.countChoice(); err != nil {
		return nil, err
	}
	if count, ok := from.(starlark.Int); ok {
		n, ok := count.Int64()
		if !ok || n < 1 {
			return nil, fmt.Errorf("cannot pick one of %.40s", count.String())
		}
		return starlark.MakeInt(m.chance.pick(int(n))), nil
	}
	items, ok := from.(starlark.Indexable)
	if !ok {
		// A set is refused: its order depends on how it was built.
		return nil, fmt.Errorf("want a whole number or a list, not a %s", from.Type())
	}
	if items.Len() == 0 {
		return nil, errors.New("the list is empty")
	}
	return items.Index(m.chance.pick(items.Len())), nil
}

// flip is true with the given probability.
func flip(m *meter, probability starlark.Value) (starlark.Value, error) {
	if err := m.chance.countChoice(); err != nil {
		return nil, err
	}
	if p, short := asShortRatio(probability); short && 0 <= p.num && p.num <= p.den {
		return starlark.Bool(m.chance.dice.Odds(int(p.num), int(p.den))), nil
	}
	if v, ok := probability.(*variable); ok {
		return m.flipVariable(v)
	}
	p, err := exact(probability)
	if err != nil {
		return nil, err
	}
	if p.Sign() < 0 || p.Num().Cmp(p.Denom()) > 0 {
		return nil, fmt.Errorf("the probability %.40s is not from 0 to 1", probability.String())
	}
	rest, err := m.operateExactly(syntax.MINUS, starlark.MakeInt(1), probability)
	if err != nil {
		return nil, err
	}
	law, err := m.lawOf([]starlark.Value{probability, rest})
	if err != nil {
		return nil, err
	}
	return starlark.Bool(m.chance.dice.Choose(law) == 0), nil
}

// choose returns an index, in proportion to a list of weights.
func choose(m *meter, list starlark.Value) (starlark.Value, error) {
	if err := m.chance.countChoice(); err != nil {
		return nil, err
	}
	weights, err := m.elements(list)
	if err != nil {
		return nil, err
	}
	law, err := m.lawOf(weights)
	if err != nil {
		return nil, err
	}
	return starlark.MakeInt(m.chance.dice.Choose(law)), nil
}

// lawOf returns the law that is proportional to some weights.
func (m *meter) lawOf(weights []starlark.Value) (*chain.Weights, error) {
	if t := traceOf(weights...); t != nil {
		return m.varyingLaw(t, weights)
	}
	c := m.chance
	c.text = c.text[:0]
	for _, weight := range weights {
		n := words(weight)
		if err := m.spend(32*n + productWork(n, n)); err != nil {
			return nil, err
		}
		var err error
		if c.text, err = appendKey(c.text, weight); err != nil {
			return nil, err
		}
	}
	if law := c.laws[string(c.text)]; law != nil {
		return law, nil
	}
	law, bytes, err := newLaw(weights)
	if err != nil {
		return nil, err
	}
	bytes += len(c.text)
	c.lawBytes += bytes
	if c.laws == nil || c.lawBytes > maxLawBytes {
		c.laws = map[string]*chain.Weights{}
		c.lawBytes = bytes
	}
	c.laws[string(c.text)] = law
	return law, nil
}

// newLaw compiles a law, and returns its memory over a common denominator.
func newLaw(items []starlark.Value) (law *chain.Weights, bytes int, err error) {
	weights := make([]*big.Rat, len(items))
	common, bits := flow.Word(1), 0
	anyPositive := false
	for i, item := range items {
		if weights[i], err = exact(item); err != nil {
			return nil, 0, err
		}
		if weights[i].Sign() < 0 {
			return nil, 0, fmt.Errorf("the weight %.40s is negative", item.String())
		}
		anyPositive = anyPositive || weights[i].Sign() > 0
		common = common.LCM(flow.MassOf(weights[i].Denom()))
		if _, fits := common.Uint64(); !fits {
			bits = common.Int().BitLen()
		}
		if bits > maxBits || len(weights)*(bits/8) > maxLawBytes {
			return nil, 0, work.Limitf("the common denominator of the weights is too long")
		}
	}
	if !anyPositive {
		return nil, 0, errors.New("no weight is positive")
	}
	return chain.NewWeights(weights), tableBytes + len(weights)*(2*headerBytes+bits/8), nil
}
