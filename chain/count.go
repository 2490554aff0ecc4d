package chain

import (
	"context"
	"math/big"
)

// This file holds what a chain can tell package sample/count. A chain that implements none of
// it is counted by listing its states.

// Counter is a chain that can add up the weights of its states without listing them.
type Counter interface {
	// Count is refused, with an error that matches [ErrLimit], if it would pass the
	// budget. One that goes by a forecast of its work may overrun the budget a few times.
	Count(ctx context.Context, budget Budget) (Total, error)
}

// A Total is the exact sum of the weights of a chain's states.
type Total struct {
	Weight *big.Rat
	How    string // completes the word "counted"
}

// Telescoper is a chain whose total weight is a product of ratios that can be sampled.
type Telescoper interface {
	// Telescope returns nil if the chain's states have no such product.
	Telescope(ctx context.Context) (*Telescope, error)
}

// A Telescope leads from a weight w₀ that is known to the total weight, through
// w₁, w₂, …. The ratio wₖ₊₁/wₖ is the mean of the readings with index k, when the chains
// of the stages are in equilibrium (Matthews 2008, §2.1).
type Telescope struct {
	How      string  // completes the words "a product of ratios"
	LogFirst float64 // ln w₀
	// LogScale is added to the logarithm of every ratio, to keep the readings in range.
	LogScale float64
	// Sum says that the total is the sum of all the wₖ. Otherwise it is the last.
	Sum bool
	// Stages end with the one that is nearest to the whole instance. There are none if
	// the total is w₀.
	Stages []Stage
}

// A Stage is a chain and what is read from its walkers. The chain is a [Starter] whose moves
// connect its states, and an estimate is only as sure as the least that a stage says as a [Mixer].
type Stage struct {
	Chain Chain
	// Read is safe for concurrent use. Its value is not negative.
	Read func(Walker) (index int, value float64)
}

// Rejector is a chain whose total weight is a known bound times the chance that a trial succeeds.
// An estimate from such trials runs no chain, and so is preferred to a [Telescope].
type Rejector interface {
	// Rejection returns nil if this instance has no such trial.
	Rejection(ctx context.Context) (*Rejection, error)
}

// A Rejection is a trial that succeeds with probability total/bound, as the proposal of a
// rejection sampler does.
type Rejection struct {
	How      string  // completes the word "estimated"
	LogBound float64 // ln bound
	Cost     Budget  // of a typical trial
	// NewTrial returns a function for one goroutine, whose result depends on the dice alone.
	NewTrial func() func(dice *Dice) bool
}
