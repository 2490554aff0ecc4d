package workbench

import (
	"context"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/hitting"
)

// An Absorption says when and where a chain with transient states ends, in an [Overview].
type Absorption struct {
	// HittingTime is the mean time until it is in a closed class, from the worst start.
	HittingTime quantity.Quantity `json:"hitting_time"`
	// Fates are those of all the transient states if they are few, and otherwise that of the worst start.
	Fates []Fate `json:"absorption"`
}

// A Fate is what becomes of a chain from one transient state.
type Fate struct {
	State string            `json:"state"`
	Time  quantity.Quantity `json:"time"`
	// Ends are the closed classes that it can end in.
	Ends []Ending `json:"ends"`
}

// An Ending is a closed class, with the probability of ending in it.
type Ending struct {
	Class int `json:"class"` // its place among the classes
	// StateProbability names the class by its first state.
	StateProbability
}

// maxFates is the most transient states whose fates an overview lists.
const maxFates = 20

// absorption returns nil if no state is transient.
func (a *Analysis) absorption(ctx context.Context, m *enumerate.Matrix) (*Absorption, error) {
	if !m.HasTransientStates() {
		return nil, nil
	}
	opts := a.hittingOptions(Quick)
	target := hitting.Recurrent(m)
	times, err := hitting.To(ctx, m, target, opts)
	if err != nil {
		return nil, err
	}
	worst := times.Worst()
	result := &Absorption{HittingTime: a.inTime(times.From(worst))}
	members := m.Members()
	for x, class := range m.ClassOf {
		if m.Classes[class].Closed || x != worst && m.Len()-len(target) > maxFates {
			continue
		}
		law, err := hitting.Probabilities(ctx, m, target, x, opts)
		if err != nil {
			return nil, err
		}
		result.Fates = append(result.Fates, Fate{m.Spell(x), a.inTime(times.From(x)), endings(m, members, &law)})
	}
	return result, nil
}

// endings adds up the law of the state at which the chain arrives, by class.
func endings(m *enumerate.Matrix, members [][]int, law *enumerate.Vector) []Ending {
	var list []Ending
	for class, states := range members {
		var sum fraction.Sum
		reached := false
		for _, y := range states {
			if m.Classes[class].Closed && law.Positive(y) {
				sum.Add(law.At(y))
				reached = true
			}
		}
		if reached {
			list = append(list, Ending{class, StateProbability{m.Spell(states[0]), law.Enclose(sum.Rat(), 1)}})
		}
	}
	if len(list) == 1 {
		list[0].Probability = quantity.Int(1)
	}
	return list
}
