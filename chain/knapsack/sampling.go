package knapsack

import (
	"math"
	"math/bits"

	"github.com/oddwalk/oddwalk/chain"
)

// Connected implements [chain.Connector]: any set can be emptied.
func (c *Chain) Connected() (chain.Chain, string, error) { return c, "", nil }

// DetailedBalance implements [chain.Balanced].
func (*Chain) DetailedBalance() {}

// Mixing implements [chain.Mixer].
func (*Chain) Mixing() chain.Mixing { return chain.Mixing{NoSlowPhase: true} }

// Hints implements [chain.Hinter].
func (c *Chain) Hints() chain.Hints { return chain.Hints{Observables: c.observables} }

// observables returns the size, and the load in units of the top word of an amount.
func (c *Chain) observables() []chain.Observable {
	return []chain.Observable{
		chain.Linear("size", func(int) float64 { return 1 }),
		chain.Linear("load", func(item int) (load float64) {
			for _, word := range c.weight(item) {
				load = math.Ldexp(load, -bits.UintSize) + float64(word)
			}
			return load
		}),
	}
}
