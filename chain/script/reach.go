package script

import (
	"math/big"
	"slices"

	"go.starlark.net/starlark"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The limits on a search from start(): the memory of the states, and the outcomes of one step.
const (
	maxReachedBytes = 1 << 29
	maxOutcomes     = 1 << 25
)

var errTooManyReached = work.Limitf(
	"it reaches more than %d states, or %d MiB of them, so the chain can only be sampled for a given number of steps",
	MaxStates, maxReachedBytes>>20)

// firstState calls start(), and returns the state with its spelling.
func (p *program) firstState(start *closure) (starlark.Value, []byte, error) {
	state, err := p.meter.apply(start)
	if err != nil {
		return nil, nil, err
	}
	spelling, err := spell(nil, state, 0)
	if err != nil {
		return nil, nil, start.inResult(err)
	}
	state, _ = standardised(state, state)
	state.Freeze()
	return state, spelling, nil
}

// reach lists the states that the chain can reach from start(), breadth first.
func (c *listed) reach(start *closure) error {
	first, spelling, err := c.firstState(start)
	if err != nil {
		return err
	}
	c.add(first, spelling)
	ctx := c.meter.ctx
	s := c.newStepper()
	s.meter.ctx = ctx
	fate := new(everyOutcome)
	dice := chain.Fated(fate)
	held, spent := 0, 0
	for x := 0; x < len(c.states); x++ {
		for outcomes, more := 0, true; more; outcomes, more = outcomes+1, fate.advance() {
			next, err := s.takeAndSpell(c.states[x], dice)
			if err != nil {
				return err
			}
			if _, known := c.index[string(s.text)]; next != nil && !known {
				state, size := standardised(next, first)
				c.add(state, s.text)
				held += size + len(s.text) + entryBytes
			}
			switch {
			case len(c.states) > MaxStates || held > maxReachedBytes:
				return start.inResult(errTooManyReached)
			case outcomes > maxOutcomes:
				return start.inResult(work.Limitf("one step has more than %d outcomes, too many to list", maxOutcomes))
			}
			spent += s.meter.instructions + s.meter.work
			if spent > workPerCheck {
				spent = 0
				work.Report(ctx, "listing states", len(c.states), 0)
				if err := ctx.Err(); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// standardised returns a copy of a state in which the way that it was reached does not show,
// and the copy's memory. A set has its members in the order of its spelling. A sequence is a
// list or a tuple as the one in the same place of the model is, if there is one.
func standardised(state, model starlark.Value) (starlark.Value, int) {
	switch state := state.(type) {
	case starlark.Tuple, *starlark.List:
		items := collect(state.(starlark.Iterable))
		size := 2*headerBytes + itemBytes*len(items)
		if !isSequence(model) {
			model = state
		}
		models := model.(starlark.Indexable)
		for i, item := range items {
			inner := item
			if models.Len() > 0 {
				inner = models.Index(min(i, models.Len()-1))
			}
			var itemSize int
			items[i], itemSize = standardised(item, inner)
			size += itemSize
		}
		if _, list := model.(*starlark.List); list {
			return starlark.NewList(items), size
		}
		return starlark.Tuple(items), size
	case *set:
		return sortedSet(state)
	}
	return state, sizeOf(state)
}

func isSequence(v starlark.Value) bool {
	switch v.(type) {
	case starlark.Tuple, *starlark.List:
		return true
	}
	return false
}

// sortedSet is standardised for a set.
func sortedSet(s *set) (*set, int) {
	if s.general == nil {
		sorted := &set{bits: s.bits, order: s.order}
		slices.Sort(sorted.order[:s.Len()])
		return sorted, sizeOf(sorted)
	}
	type member struct {
		value    starlark.Value
		spelling []byte
	}
	var members []member
	size := 0
	for value := range s.general.Elements() {
		spelling, _ := spell(nil, value, 1) // it was spelt before, as part of its state
		copied, copySize := standardised(value, value)
		members = append(members, member{copied, spelling})
		size += copySize
	}
	slices.SortFunc(members, func(a, b member) int { return bySpelling(a.spelling, b.spelling) })
	values := make(starlark.Tuple, len(members))
	for i := range members {
		values[i] = members[i].value
	}
	sorted := setOf(values)
	return sorted, size + sizeOf(sorted)
}

// everyOutcome is the fate that takes a step through all its outcomes, in the order of a
// search in depth. It finds where a step can lead, and not how likely that is.
type everyOutcome struct {
	path  []branch // the choices of the current outcome
	depth int      // those that the step has made again
}

type branch struct {
	choice, choices int
	law             []*big.Rat // nil if every choice is possible
}

// advance moves to the next possible choice, and reports whether there is one.
func (b *branch) advance() bool {
	b.choice++
	for b.choice < len(b.law) && b.law[b.choice].Sign() == 0 {
		b.choice++
	}
	return b.choice < b.choices
}

func (f *everyOutcome) decide(choices int, law []*big.Rat) int {
	if f.depth == len(f.path) {
		f.path = append(f.path, branch{-1, choices, law})
		f.path[f.depth].advance()
	}
	f.depth++
	return f.path[f.depth-1].choice
}

func (f *everyOutcome) Pick(n int) int     { return f.decide(n, nil) }
func (f *everyOutcome) Odds(_, _ int) bool { return f.decide(2, nil) == 0 }

func (f *everyOutcome) Choose(w *chain.Weights) int {
	return f.decide(len(w.Probabilities()), w.Probabilities())
}

// advance prepares for the next outcome. After the last it reports false, and is ready for another step.
func (f *everyOutcome) advance() bool {
	f.depth = 0
	for len(f.path) > 0 && !f.path[len(f.path)-1].advance() {
		f.path = f.path[:len(f.path)-1]
	}
	return len(f.path) > 0
}
