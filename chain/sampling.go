package chain

import "context"

// This file holds what a chain can tell package sample. A chain that implements none of it
// is enumerated, and sampled from its matrix. To be run at any size, a chain must be a
// [Starter], [Balanced], a [Connector] and a [Mixer].

// Balanced is a chain whose author has proved its moves to be in detailed balance with its
// weights. The weights of any other chain are believed only once its matrix has confirmed them.
type Balanced interface {
	Weighted
	// DetailedBalance does nothing. To have the method is to make the promise.
	DetailedBalance()
}

// Connector is a chain that knows whether its moves connect its states.
type Connector interface {
	// Connected returns a chain with the same states and weights, whose moves are proved to
	// connect them. That is the chain itself, unless added names the moves that it gained.
	// The error says why there is no such proof.
	Connected() (c Chain, added string, err error)
}

// Mixer is a chain that can say what is known of its mixing time on its own instance.
// Nothing is known of any other.
type Mixer interface {
	// Mixing checks the hypotheses of the theorems that the family knows. It may assume that
	// the moves connect the states.
	Mixing() Mixing
}

// Mixing says why a run of a chain can be relied on to reach the stationary law. The first of
// Rate, Theorem and NoSlowPhase that is set is the strongest reason. If none is, a slow phase
// may hide from every run, and the chain is run only by a caller who accepts that.
type Mixing struct {
	// Rate, if positive, proves that after t steps from any start the distance from the
	// stationary law is at most cells·(1−Rate)^t, as path coupling in Hamming distance does
	// (Matthews 2008, Theorem 2.15).
	Rate float64

	// Theorem names a published theorem of rapid mixing, and the hypothesis that this instance
	// was found to meet, as in "Jerrum and Sinclair 1989, for the matchings of any graph".
	// Diagnostics then choose the number of steps.
	Theorem string

	// NoSlowPhase marks the families in which no slowly mixing instance is known, so that
	// diagnostics alone suffice: graphs and tables with given sums, and knapsacks.
	NoSlowPhase bool

	// Doubt says which hypothesis fails, if there is no reason.
	Doubt string
}

// Substituter is a chain that knows another with the same space and stationary law, which is
// quicker or of whose mixing more is known. A caller who wants only the law runs that one.
type Substituter interface {
	// Substitute returns the other chain and its name, such as "the curveball chain", or nil.
	// The other chain's own substitute is not asked for.
	Substitute() (c Chain, name string)
}

// Drawable is a chain whose stationary law can sometimes be drawn from directly.
type Drawable interface {
	// Exact returns a source for this instance, or nil if making it, or a typical draw from it,
	// would cost more than the budget. A method whose cost is known to be modest at this
	// size, such as one that is linear in the instance, need not heed the budget.
	Exact(ctx context.Context, budget Budget) (*Source, error)
}

// A Source draws independent states with exactly the stationary law.
type Source struct {
	// How completes the words "exact and independent draws".
	How string
	// Cost is that of a typical draw. It may be left out if a draw takes linear time.
	Cost Budget
	// NewDraw returns a function for one goroutine.
	NewDraw func() Draw
}

// A Draw returns a state that depends on the dice alone, in buf's storage if there is room.
// It never gives up on a slow draw, which would bias the rest: its only error is the context's.
type Draw func(ctx context.Context, dice *Dice, buf State) (State, error)

// Hinter is a chain that helps a sampler to plan its work and to aim its diagnostics.
type Hinter interface {
	// Hints must be quick. The work is left to the functions that it returns.
	Hints() Hints
}

// Hints are facts about an instance. Any of them may be left out.
type Hints struct {
	// StepCost is roughly how many simple steps, of a few reads of memory, one step is worth.
	StepCost int
	// Entries bounds the entries of a state, where the starts may have far fewer than the rest.
	Entries int
	// OneState tells whether there is just one state, where that is too slow to list.
	OneState func() bool
	// Observables returns the functions of the state along which the chain may be slow.
	Observables func() []Observable
	// Neighbours returns the cells that act on a cell. The caller must not change them.
	Neighbours func(cell int) []int32
}

// HintsOf returns the chain's hints, if it has any, with a StepCost of at least 1.
func HintsOf(c Chain) Hints {
	var hints Hints
	if hinter, ok := As[Hinter](c); ok {
		hints = hinter.Hints()
	}
	hints.StepCost = max(1, hints.StepCost)
	return hints
}

// An Observable is a function of the state that is safe for concurrent use.
type Observable struct {
	Name string
	Of   func(State) float64
}

// Linear returns the observable that sums each cell's value times its coefficient.
func Linear(name string, coefficient func(cell int) float64) Observable {
	return Observable{name, func(s State) float64 {
		sum := 0.0
		for _, e := range s {
			// The conversion forbids a fused multiply-add, whose rounding differs by machine.
			sum += float64(coefficient(e.Cell) * float64(e.Value))
		}
		return sum
	}}
}
