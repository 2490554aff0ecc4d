package table

import "github.com/oddwalk/oddwalk/chain"

// Connected implements [chain.Connector]. Each rule can add (1 −1; −1 1) to any 2×2
// block that allows it, and those moves connect the matrices with any margins.
func (c *Chain) Connected() (chain.Chain, string, error) { return c, "", nil }

// DetailedBalance implements [chain.Balanced].
func (*Chain) DetailedBalance() {}

// Substitute implements [chain.Substituter]. Trades on bits turn the dice into other states than
// trades on lists do, so they never replace those for a caller who has fixed the steps and the seed.
func (c *Chain) Substitute() (chain.Chain, string) {
	switch {
	case !c.byTrades:
		return nil, ""
	case c.dense():
		return c.trading(newBitRows), "a curveball chain for dense matrices"
	}
	return c.trading(newDealer), "the curveball chain"
}

// Hints implements [chain.Hinter].
func (c *Chain) Hints() chain.Hints {
	hints := c.model.Hints()
	hints.StepCost = c.stepCost
	return hints
}
