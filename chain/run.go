package chain

import (
	"context"
	"math/rand/v2"

	"golang.org/x/sys/cpu"

	"github.com/oddwalk/oddwalk/internal/pages"
)

// ahead is how many sites are drawn at once. Touching their memory together lets
// the cache misses of a large instance overlap.
const ahead = 256

// A Run steps one copy of a chain. Its path depends on the start and the seed
// alone, not on how the steps are split between calls.
type Run struct {
	_ cpu.CacheLinePad

	// Steps and Moves count the steps taken, and those that changed the state.
	Steps, Moves int

	walker Walker
	leaper Leaper // the walker, if it is one
	dice   Dice
	hold   *Coin
	grid   grid
	move   Move
	used   int
	sites  [ahead]Site

	_ cpu.CacheLinePad
}

// NewRun returns a run of c from start, with dice seeded from rng.
func NewRun(c Chain, start State, rng *rand.Rand) *Run {
	_, hold := Plain(c)
	r := &Run{
		walker: c.NewWalker(), dice: *NewDice(rng), hold: NewCoin(hold),
		grid: newGrid(c.Sites()), move: make(Move, 0, 16), used: ahead,
	}
	r.leaper, _ = r.walker.(Leaper)
	r.walker.Load(start)
	return r
}

// Restart makes the run what [NewRun] would return, in the storage that it has.
func (r *Run) Restart(start State, rng *rand.Rand) {
	r.Steps = 0
	r.Moves = 0
	r.dice = *NewDice(rng)
	r.used = ahead
	r.walker.Load(start)
}

// Walker returns the walker that holds the run's state.
func (r *Run) Walker() Walker { return r.walker }

// Advance takes the given number of steps. A step that stays put counts as one.
func (r *Run) Advance(steps int) {
	r.Steps += steps
	if r.grid.rows == 0 || r.grid.cols == 0 {
		return
	}
	if r.hold.sides == nil && !r.hold.always {
		r.take(steps)
		return
	}
	for range steps {
		if !r.dice.Flip(r.hold) {
			r.take(1)
		}
	}
}

// take takes steps that are not held.
func (r *Run) take(steps int) {
	for steps > 0 {
		if r.used == ahead {
			r.drawSites()
		}
		sites := r.sites[r.used:min(ahead, r.used+steps)]
		r.used += len(sites)
		steps -= len(sites)
		if r.leaper != nil {
			moves, redrawn := r.leaper.Leap(sites, &r.dice)
			r.Moves += moves
			steps += redrawn
			continue
		}
		for i := range sites {
			move := r.walker.Step(sites[i], &r.dice, r.move)
			if r.dice.Redrawn() {
				steps++
			} else if len(move) > 0 {
				r.walker.Apply(move)
				r.Moves++
			}
			if cap(move) > cap(r.move) {
				r.move = move[:0]
			}
		}
	}
}

func (r *Run) drawSites() {
	r.grid.draw(&r.dice, &r.sites)
	if warmer, ok := r.walker.(Warmer); ok {
		warmer.Warm(r.sites[:])
	}
	r.used = 0
}

// Padded returns n zeros that share no cache line with any other data. Walkers of
// a small instance would otherwise slow each other down from different cores.
func Padded[T any](n int) []T {
	const pad = 64
	return pages.Make[T](n + 2*pad)[pad : pad+n : pad+n]
}

// AdvanceWithin is [Run.Advance] for a chain whose steps are quick, and stops if ctx ends.
func (r *Run) AdvanceWithin(ctx context.Context, steps int) error {
	const chunk = 1 << 16
	for ; steps > 0 && ctx.Err() == nil; steps -= chunk {
		r.Advance(min(steps, chunk))
	}
	return ctx.Err()
}
