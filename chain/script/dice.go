package script

import (
	"errors"
	"fmt"
	"math/big"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
)

// roller makes a built-in of a function that rolls the dice of a step.
func roller(roll func(w *walker, arg starlark.Value) (starlark.Value, error)) builtin {
	return builtin{1, func(thread *starlark.Thread, args starlark.Tuple) (starlark.Value, error) {
		w, ok := thread.Local(walkerKey).(*walker)
		if !ok {
			return nil, errors.New("only a step may make random choices")
		}
		if w.rolls++; w.rolls > maxRolls {
			return nil, fmt.Errorf("one step made more than %d random choices; is there an endless loop?", maxRolls)
		}
		return roll(w, args[0])
	}}
}

// pick returns one of 0..n-1 or one item of a collection, uniformly.
func pick(w *walker, from starlark.Value) (starlark.Value, error) {
	if count, ok := from.(starlark.Int); ok {
		n, ok := count.Int64()
		if !ok || n < 1 {
			return nil, fmt.Errorf("cannot pick one of %v", count)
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
		return nil, fmt.Errorf("the probability %v is not from 0 to 1", probability)
	}
	if p.Denom().IsInt64() {
		return starlark.Bool(w.dice.Odds(int(p.Num().Int64()), int(p.Denom().Int64()))), nil
	}
	return starlark.Bool(w.choose([]*big.Rat{p, new(big.Rat).Sub(big.NewRat(1, 1), p)}) == 0), nil
}

// choose returns an index, in proportion to a list of weights.
func choose(w *walker, list starlark.Value) (starlark.Value, error) {
	items, err := elements(list)
	if err != nil {
		return nil, err
	}
	weights, positive := make([]*big.Rat, len(items)), false
	for i, item := range items {
		if weights[i], err = exact(item); err != nil {
			return nil, err
		}
		if weights[i].Sign() < 0 {
			return nil, fmt.Errorf("the weight %v is negative", item)
		}
		positive = positive || weights[i].Sign() > 0
	}
	if !positive {
		return nil, errors.New("no weight is positive")
	}
	return starlark.MakeInt(w.choose(weights)), nil
}

// choose compiles each law once, since every replay of a step asks for it again.
func (w *walker) choose(weights []*big.Rat) int {
	key := fmt.Sprint(weights)
	if w.laws[key] == nil {
		if len(w.laws) > 1<<12 {
			clear(w.laws)
		}
		w.laws[key] = chain.NewWeights(weights)
	}
	return w.dice.Choose(w.laws[key])
}
