package chain

import (
	"math/big"

	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// This file lets a rule's probabilities be functions of a parameter. Such coins and weights fall
// as those for the value of their trace do, and also keep the functions, which a [Fate] can read.

// VaryingWeights is [NewWeights] for functions. It asks the trace which of them are positive,
// so the same outcomes are possible wherever the trace's answers hold.
func VaryingWeights(t *ratfunc.Trace, weights []ratfunc.Func) *Weights {
	values := make([]*big.Rat, len(weights))
	constant := true
	for i, weight := range weights {
		values[i] = t.Fraction(weight)
		if _, ok := weight.Constant(); !ok {
			t.Sign(weight)
			constant = false
		}
	}
	w := NewWeights(values)
	if constant {
		return w
	}
	total := ratfunc.Sum(weights)
	for _, weight := range weights {
		w.functions = append(w.functions, weight.Quo(total))
	}
	return w
}

// Functions returns the law as functions of a parameter, or nil if it is constant.
func (w *Weights) Functions() []ratfunc.Func { return w.functions }

// VaryingCoin is [NewCoin] for a function.
func VaryingCoin(t *ratfunc.Trace, p ratfunc.Func) *Coin {
	if value, ok := p.Constant(); ok {
		return NewCoin(value)
	}
	rest := ratfunc.Int(1).Sub(p)
	if t.Sign(p) <= 0 || t.Sign(rest) <= 0 {
		return &Coin{always: t.Sign(p) > 0}
	}
	sides := VaryingWeights(t, []ratfunc.Func{p, rest})
	sides.once.Do(sides.compile)
	return &Coin{sides: sides}
}
