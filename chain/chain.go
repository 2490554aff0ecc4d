package chain

import (
	"context"
	"math/big"
	"math/rand/v2"
)

// A Chain is a Markov chain on a finite set of states. It is immutable and safe
// for concurrent use.
type Chain interface {
	// Space returns the kind of the states.
	Space() Space

	// List yields every state once, in a fixed order, without using the moves:
	// a search from one start would hide a reducible chain. The state is valid
	// only during the call. List stops when yield returns false, and returns
	// ctx's error if ctx ends during a search that yields nothing.
	List(ctx context.Context, yield func(State) bool) error

	// Sites returns the size of the grid from which each step first draws a
	// [Site]: n×1 to choose an edge or a vertex, n×n for a pair, and 1×1 for a
	// chain that leaves every choice to the dice. With no sites, no step moves.
	Sites() (rows, cols int)

	// NewWalker returns a walker for one goroutine. It must be loaded before use.
	NewWalker() Walker
}

// A Site is the uniform choice with which a step begins. It is drawn outside the
// rule, so that a sampler can draw ahead and two copies of a chain can share it.
type Site struct{ I, J int }

// A Walker holds one state, with whatever indexes make a step quick.
type Walker interface {
	// Load sets the state. It does not keep s.
	Load(s State)

	// Step is the rule. It rolls the dice and appends to move the changes that
	// lead to the next state: none, to stay. It must not change the state, and
	// the same site and rolls must give the same move, since the enumerator
	// replays it through every outcome.
	Step(at Site, dice *Dice, move Move) Move

	// Apply makes the move that the last call of Step returned.
	Apply(move Move)

	// State returns the current state, in buf's storage if there is room.
	State(buf State) State
}

// Weighted is a chain that states its stationary law. The enumerator checks the
// weights for detailed balance, and solves for the law of any other chain.
type Weighted interface {
	// Weight returns the unnormalised probability of s, which is positive and
	// must not be modified. Equal weights should share a pointer: see [Powers].
	Weight(s State) *big.Rat
}

// Starter is a chain that can be run without listing its states.
type Starter interface {
	// Start returns a state. The starts for k = 0, 1, 2, … lie as far apart as
	// the family knows how to put them, so that runs from them expose slow
	// mixing. If the instance came with a state, that is start 0.
	Start(ctx context.Context, k int, rng *rand.Rand) (State, error)

	// Check says why s, as the chain's space parsed it, is not a state.
	Check(s State) error
}

// Symmetric is a chain that knows symmetries of its instance. They are checked
// against the transition matrix before use, so a wrong one costs only time.
type Symmetric interface {
	// Symmetries returns generators of a group that acts on the states.
	Symmetries(ctx context.Context) []Symmetry
}

// A Symmetry appends the image of s to buf[:0], with its cells in any order.
type Symmetry func(s, buf State) State

// A Warmer is a walker that can fetch into cache the memory that steps at the
// given sites will read. It must not change the state.
type Warmer interface {
	Warm(sites []Site)
}

// A Leaper is a walker that can take many steps more quickly than by Step and Apply, since it need
// not spell out their moves.
type Leaper interface {
	// Leap takes a step at each site in turn, with the law that Step gives it. It counts the
	// steps that changed the state, and those that Step would have had redrawn.
	Leap(sites []Site, dice *Dice) (moves, redrawn int)
}

// Augmented is a chain whose walkers may keep a random variable beside the state, such as a hash
// function. Each step keeps the stationary law, but the states alone are then no Markov chain,
// and a run cannot be reversed from one of them.
type Augmented interface {
	// HasMemory reports whether the walkers of this instance keep one.
	HasMemory() bool
}

// Fallible is a walker whose rule can fail, as a user's script can.
type Fallible interface {
	// Err returns the first failure of a step.
	Err() error
}
