package script

import (
	"context"
	"fmt"
	"math/rand/v2"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
)

// A rule is a script's step, with what trials have shown of it.
type rule struct {
	step  *closure
	sites int // the number of things in a step's first pick, or else 1
	cost  int // as in [chain.Hints]
}

// Sites implements [chain.Chain].
func (r *rule) Sites() (rows, cols int) { return r.sites, 1 }

// Hints implements [chain.Hinter]. A sampler looks at its context more often if steps are dear.
func (r *rule) Hints() chain.Hints { return chain.Hints{StepCost: r.cost} }

// survey takes some steps from states all through a list, with a fixed seed. The first pick
// becomes the site if it is common and always among the same number of things. Any error is
// left for a walker to meet.
func (r *rule) survey(states []starlark.Value) {
	const (
		mostTrials, mostWork = 64, 1 << 20
		mostSites            = 1 << 16
		leastCost            = 64
	)
	s := r.newStepper()
	dice := chain.NewDice(rand.New(rand.NewPCG(1, 1)))
	firstPicks := map[int]int{}
	trials, spent := 0, 0
	for ; trials < mostTrials && spent < mostWork; trials++ {
		if _, err := s.take(states[trials*len(states)/mostTrials], 0, dice); err != nil {
			break
		}
		spent += s.meter.instructions + s.meter.work/4
		if s.chance.firstPick > 0 {
			firstPicks[s.chance.firstPick]++
		}
	}
	r.sites = 1
	r.cost = max(leastCost, spent/max(1, trials)/8)
	for things, times := range firstPicks {
		if len(firstPicks) == 1 && 4*times >= trials && things <= mostSites {
			r.sites = things
		}
	}
}

// A stepper calls step, on one goroutine.
type stepper struct {
	step   *closure
	meter  *meter
	chance chance
	text   []byte // the spelling of the last next state
}

func (r *rule) newStepper() *stepper {
	// A step is short by its limits, so it needs no context to end it.
	s := &stepper{step: r.step, meter: newMeter(context.Background(), stepLimits)}
	s.chance.sites = r.sites
	s.meter.chance = &s.chance
	s.meter.arena = new(arena)
	return s
}

// take returns what step gives, which is valid until the next call, or nil if that is its own argument.
func (s *stepper) take(from starlark.Value, site int, dice *chain.Dice) (starlark.Value, error) {
	s.meter.reset()
	s.meter.arena.reset()
	s.chance.dice, s.chance.site = dice, site
	s.chance.choices, s.chance.firstPick = 0, 0
	next, err := s.meter.apply(s.step, from)
	if err != nil || identical(from, next) {
		return nil, err
	}
	return next, nil
}

// takeAndSpell is take, and leaves the spelling of the next state in text.
func (s *stepper) takeAndSpell(from starlark.Value, dice *chain.Dice) (starlark.Value, error) {
	next, err := s.take(from, 0, dice)
	if next == nil {
		return nil, err
	}
	if s.text, err = spell(s.text[:0], next, 0); err != nil {
		return nil, s.failed(from, err)
	}
	return next, nil
}

// failed puts the line of the last return before an error in what a step returned.
func (s *stepper) failed(from starlark.Value, err error) error {
	spelling, _ := spell(nil, from, 0) // it is a state
	return &failure{position{s.step.at.file, s.meter.line}, fmt.Errorf("in a step from %.200s: %w", spelling, err)}
}

// identical reports whether a value is the very same collection as a state.
func identical(state, v starlark.Value) bool {
	switch state := state.(type) {
	case starlark.Tuple:
		other, ok := v.(starlark.Tuple)
		return ok && len(state) == len(other) && len(state) > 0 && &state[0] == &other[0]
	case *starlark.List, *set:
		return state == v
	}
	return false
}
