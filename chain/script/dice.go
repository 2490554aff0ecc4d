package script

import (
	"errors"
	"fmt"
	"math/big"
	"strconv"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// maxChoices bounds the random choices of one step.
	maxChoices = 1000
	// maxLawBytes bounds one law of choose over its common denominator, and all the laws
	// that a walker remembers.
	maxLawBytes = 1 << 25
)

// random makes a built-in function of a random choice.
func random(choice func(*walker, starlark.Value) (starlark.Value, error)) func(*meter, starlark.Tuple) (starlark.Value, error) {
	return func(m *meter, args starlark.Tuple) (starlark.Value, error) {
		w := m.walker
		if w == nil {
			return nil, errors.New("only a step may make random choices")
		}
		w.choices++
		if w.choices > maxChoices {
			return nil, work.Limitf("one step made more than %d random choices; is there an endless loop?", maxChoices)
		}
		return choice(w, args[0])
	}
}

// pick returns one of 0..n-1 or one item of a collection, uniformly.
func pick(w *walker, from starlark.Value) (starlark.Value, error) {
	if count, ok := from.(starlark.Int); ok {
		n, ok := count.Int64()
		if !ok || n < 1 {
			return nil, fmt.Errorf("cannot pick one of %.40v", count)
		}
		return starlark.MakeInt(w.dice.Pick(int(n))), nil
	}
	items, ok := from.(starlark.Indexable)
	if !ok {
		// A set is refused: its order depends on how it was built.
		return nil, fmt.Errorf("want a whole number or a list, not a %s", from.Type())
	}
	if items.Len() == 0 {
		return nil, errors.New("the list is empty")
	}
	return items.Index(w.dice.Pick(items.Len())), nil
}

// flip is true with the given probability.
func flip(w *walker, probability starlark.Value) (starlark.Value, error) {
	p, err := exact(probability)
	if err != nil {
		return nil, err
	}
	if p.Sign() < 0 || p.Num().Cmp(p.Denom()) > 0 {
		return nil, fmt.Errorf("the probability %.40v is not from 0 to 1", probability)
	}
	if p.Denom().IsInt64() {
		return starlark.Bool(w.dice.Odds(int(p.Num().Int64()), int(p.Denom().Int64()))), nil
	}
	if err := w.meter.spendOnKey(probability, 0); err != nil {
		return nil, err
	}
	outcome, err := w.choose([]*big.Rat{p, new(big.Rat).Sub(big.NewRat(1, 1), p)})
	return starlark.Bool(outcome == 0), err
}

// choose returns an index, in proportion to a list of weights.
func choose(w *walker, list starlark.Value) (starlark.Value, error) {
	items, err := w.meter.elements(list)
	if err != nil {
		return nil, err
	}
	if err := w.meter.reserve(len(items), 2*headerBytes); err != nil {
		return nil, err
	}
	weights := make([]*big.Rat, len(items))
	anyPositive := false
	for i, item := range items {
		if weights[i], err = exact(item); err != nil {
			return nil, err
		}
		if weights[i].Sign() < 0 {
			return nil, fmt.Errorf("the weight %.40v is negative", item)
		}
		anyPositive = anyPositive || weights[i].Sign() > 0
		n := words(item)
		if err := w.meter.spend(32*n + productWork(n, n)); err != nil {
			return nil, err
		}
	}
	if !anyPositive {
		return nil, errors.New("no weight is positive")
	}
	outcome, err := w.choose(weights)
	return starlark.MakeInt(outcome), err
}

// choose compiles each law once, since every replay of a step asks for it again.
func (w *walker) choose(weights []*big.Rat) (int, error) {
	w.text = w.text[:0]
	for _, weight := range weights {
		w.text = append(appendInt(w.text, weight.Num()), '/')
		w.text = append(appendInt(w.text, weight.Denom()), ' ')
	}
	law := w.laws[string(w.text)]
	if law == nil {
		bytes, err := lawBytes(weights)
		if err != nil {
			return 0, err
		}
		w.lawBytes += bytes + len(w.text)
		if w.lawBytes > maxLawBytes {
			clear(w.laws)
			w.lawBytes = bytes + len(w.text)
		}
		law = chain.NewWeights(weights)
		w.laws[string(w.text)] = law
	}
	return w.dice.Choose(law), nil
}

func appendInt(text []byte, n *big.Int) []byte {
	if n.IsInt64() {
		return strconv.AppendInt(text, n.Int64(), 16)
	}
	return n.Append(text, 16)
}

// lawBytes returns the memory of a law over its common denominator, and refuses too much.
func lawBytes(weights []*big.Rat) (int, error) {
	common := flow.Word(1)
	bits := 0
	for _, weight := range weights {
		common = common.LCM(flow.MassOf(weight.Denom()))
		if _, fits := common.Uint64(); !fits {
			bits = common.Int().BitLen()
		}
		if bits > maxBits || len(weights)*(bits/8) > maxLawBytes {
			return 0, work.Limitf("the common denominator of the weights is too long")
		}
	}
	return tableBytes + len(weights)*(2*headerBytes+bits/8), nil
}
