// Package cftp draws exact samples by coupling from the past (Propp and Wilson 1996).
//
// A sweep is a random map of the states that preserves the stationary law. If the sweeps from
// some time in the past up to the present send every state to the same one, that state has
// exactly the stationary law. Bounds on where the states have gone tell when this is so.
//
// How long a draw takes depends on the state that it returns, so to give up on slow draws would
// bias the rest. Whether to use the method at all is therefore decided beforehand, by pilot runs
// whose randomness no draw shares, and a draw that has begun is always finished.
package cftp

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Bounds enclose the images of all the states under the sweeps so far. They serve one goroutine.
type Bounds interface {
	// Reset makes the bounds enclose every state.
	Reset()

	// Sweep applies a random map, and returns what that cost. The map must depend on the dice
	// alone, and the dice must be left in a way that does not depend on the bounds.
	Sweep(dice *chain.Dice) chain.Budget

	// Undecided returns the number of cells in which the enclosed states may still differ.
	Undecided() int

	// State returns the sample, once no cell is undecided. It may roll the dice.
	State(dice *chain.Dice, buf chain.State) chain.State
}

const (
	// pilots is the most pilot runs. The time to coalesce has a tail that is at worst geometric,
	// so a few that finish within the budget show that a draw is unlikely to cost far more.
	pilots = 3
	// manyCells is the number of cells from which that time varies so little that one pilot is enough.
	manyCells = 1 << 14
	// firstForecast is the first sweep at which a pilot asks whether it can finish.
	firstForecast = 32
)

// Source returns an exact sampler, or nil if a pilot run does not coalesce within the budget.
func Source(ctx context.Context, how string, budget chain.Budget, newBounds func() Bounds) (*chain.Source, error) {
	bounds, longest := newBounds(), 0
	bounds.Reset()
	runs := pilots
	if bounds.Undecided() >= manyCells {
		runs = 1
	}
	var cost chain.Budget
	for k := range runs {
		const pilotStream = 0x70696c6f74
		dice := chain.NewDice(rand.New(rand.NewPCG(pilotStream, uint64(k))))
		sweeps, spent, err := pilot(ctx, bounds, dice, budget)
		if sweeps == 0 {
			return nil, err
		}
		longest = max(longest, sweeps)
		cost = max(cost, spent)
	}
	// With a little to spare, most draws coalesce at their first attempt.
	first := longest + longest/5 + 1
	return &chain.Source{How: how, Cost: cost, NewDraw: func() chain.Draw { return newDraw(newBounds(), first) }}, nil
}

// pilot returns the sweeps after which a run forwards in time has coalesced, or 0 if it gives up.
// That number has the same law as the sweeps for which a draw must go back.
func pilot(ctx context.Context, bounds Bounds, dice *chain.Dice, budget chain.Budget,
) (_ int, spent chain.Budget, _ error) {
	bounds.Reset()
	earlier := 0 // the undecided cells after half as many sweeps
	for sweeps := 1; spent <= budget; sweeps++ {
		if err := ctx.Err(); err != nil {
			return 0, spent, err
		}
		spent += bounds.Sweep(dice)
		undecided := bounds.Undecided()
		if undecided == 0 {
			return sweeps, spent, nil
		}
		if sweeps&(sweeps-1) != 0 {
			continue
		}
		work.Report(ctx, "trying coupling from the past", 0, 0)
		if sweeps >= firstForecast && float64(spent)*halvesToGo(earlier, undecided)/2 > float64(budget-spent) {
			break
		}
		earlier = undecided
	}
	return 0, spent, nil
}

// halvesToGo forecasts, hopefully, how many more times the last half of a run must be repeated
// before no cell is undecided, if their number goes on falling geometrically.
func halvesToGo(earlier, now int) float64 {
	noise := 3 / math.Sqrt(float64(now))
	return math.Log(float64(now)) / (max(0, math.Log(float64(earlier)/float64(now))) + noise)
}

// An epoch is a stretch of the past, with the dice that replay it.
type epoch struct {
	dice   chain.Dice
	sweeps int
}

// newDraw returns a draw that first goes back so many sweeps, and then twice as far each time.
func newDraw(bounds Bounds, first int) chain.Draw {
	var past []epoch // the most recent first
	replay := new(chain.Dice)
	return func(ctx context.Context, dice *chain.Dice, buf chain.State) (chain.State, error) {
		past = past[:0]
		for total := 0; ; {
			sweeps := max(first, total)
			past = append(past, epoch{dice.Fork(), sweeps})
			total += sweeps
			bounds.Reset()
			for _, e := range slices.Backward(past) {
				*replay = e.dice
				for range e.sweeps {
					if err := ctx.Err(); err != nil {
						return nil, err
					}
					bounds.Sweep(replay)
				}
			}
			if bounds.Undecided() == 0 {
				return bounds.State(dice, buf), nil
			}
		}
	}
}
