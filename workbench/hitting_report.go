package workbench

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/hitting"
)

// A HittingRequest says what a [HittingReport] is about.
type HittingRequest struct {
	// To spells the states of the target. With none, the target is the closed classes if some
	// state is transient, and otherwise the worst single state.
	To []string
	// From spells the start. If it is empty, the start is the worst one.
	From string
}

// A TargetKind says how the target of a [HittingReport] was chosen.
type TargetKind string

// The kinds of target.
const (
	GivenTarget   TargetKind = "given"
	ClosedClasses TargetKind = "closed classes"
	WorstState    TargetKind = "worst state"
)

// A HittingReport is the result of `oddwalk hitting`.
type HittingReport struct {
	MatrixReport
	Target TargetKind `json:"target"`
	To     *States    `json:"to"`             // nil if the worst state is sought in a reducible chain
	From   string     `json:"from,omitempty"` // the start, if one was given
	// WorstStart is nil if a start was given, or there is no target.
	WorstStart *string           `json:"worst_start"`
	Time       quantity.Quantity `json:"hitting_time"`
	Kemeny     quantity.Quantity `json:"kemeny"`
	// Probabilities say where the chain first enters the target, from a given start.
	Probabilities []StateProbability `json:"hitting_probabilities,omitempty"`
	// Times are nil if the target is the worst state.
	Times *HittingTimes `json:"hitting_times,omitempty"`
}

const (
	// hittingBudget is the work of a report.
	hittingBudget = time.Minute
	// Beside a target, Kemeny's constant is found only for a chain of at most so many states.
	maxKemenyStatesWithTarget = 1000
)

// HittingReport finds the mean time to reach a target, and where the chain arrives.
func (a *Analysis) HittingReport(ctx context.Context, request HittingRequest) (*HittingReport, error) {
	head, m, err := a.Describe(ctx)
	if err != nil {
		return nil, err
	}
	ctx, a, cancel := a.Within(ctx, hittingBudget)
	defer cancel()
	r := &HittingReport{MatrixReport: head}
	defer AllowForRounding(r)
	start := hitting.AnyStart
	if request.From != "" {
		if start, err = findState(m, "from", request.From); err != nil {
			return nil, err
		}
		r.From = m.Spell(start)
	}
	var target []int
	for _, spelling := range request.To {
		y, err := findState(m, "to", spelling)
		if err != nil {
			return nil, err
		}
		target = append(target, y)
	}
	switch {
	case target != nil:
		r.Target = GivenTarget
		slices.Sort(target)
		err = r.toTarget(ctx, a, m, slices.Compact(target), start)
	case m.HasTransientStates():
		r.Target = ClosedClasses
		err = r.toTarget(ctx, a, m, hitting.Recurrent(m), start)
	default:
		r.Target = WorstState
		err = r.toWorstState(ctx, a, m, start)
	}
	if errors.Is(err, chain.ErrBudget) {
		return nil, r.outOfReach()
	}
	if err != nil {
		return nil, err
	}
	r.Notes.Explain(r.Time)
	r.Notes.explainMinor(r.Kemeny)
	return r, nil
}

func (r *HittingReport) outOfReach() error {
	if r.Target == WorstState {
		return work.Exceeded(work.Work, 0,
			"the hitting times between all pairs of %d states are past the budget of work, though those to one "+
				"target may not be", r.States)
	}
	return work.Exceeded(work.Work, 0,
		"no hitting times for these %d states could be proved within the budget of work", r.States)
}

func (r *HittingReport) toWorstState(ctx context.Context, a *Analysis, m *enumerate.Matrix, start int) error {
	pairs, err := a.hittingPairs(ctx, m, start, Quick)
	r.Time = a.inTime(pairs.Time)
	r.Kemeny = a.inTime(pairs.Kemeny)
	if err != nil || pairs.Time.IsNull() {
		return err
	}
	r.To = statesOf(m, pairs.To)
	if start == hitting.AnyStart {
		r.WorstStart = new(m.Spell(pairs.From))
	} else {
		r.Probabilities = []StateProbability{{m.Spell(pairs.To), quantity.Int(1)}}
	}
	return nil
}

func (r *HittingReport) toTarget(ctx context.Context, a *Analysis, m *enumerate.Matrix, target []int, start int) error {
	opts := a.hittingOptions(Quick)
	times, err := hitting.To(ctx, m, target, opts)
	if err != nil {
		return err
	}
	r.To = statesOf(m, target...)
	r.Times = &HittingTimes{times, m, a}
	if slices.Contains(times.Certain, false) {
		r.Notes.add(Note{Text: "a time is null where the chain may never reach the target", Minor: true})
	}
	if start == hitting.AnyStart {
		start = times.Worst()
		r.WorstStart = new(m.Spell(start))
	} else {
		law, err := hitting.Probabilities(ctx, m, target, start, opts)
		if err != nil {
			return err
		}
		for _, y := range target {
			r.Probabilities = append(r.Probabilities, StateProbability{m.Spell(y), law.Quantity(y)})
		}
	}
	r.Time = a.inTime(times.From(start))

	if m.Irreducible() && m.Len() > maxKemenyStatesWithTarget {
		r.Kemeny = quantity.Null(fmt.Sprintf("above %d states, Kemeny's constant is found only if no target is given",
			maxKemenyStatesWithTarget))
		return nil
	}
	steps, err := nullIfLimited(kemenyQuantity.compute(ctx, a, "", Quick))
	r.Kemeny = a.inTime(steps)
	return err
}

// HittingTimes are the mean times to a target from every state. They become quantities only
// when they are asked for, since there may be millions.
type HittingTimes struct {
	times    *hitting.Times
	matrix   *enumerate.Matrix
	analysis *Analysis
}

// Len returns the number of states.
func (h *HittingTimes) Len() int { return h.matrix.Len() }

// At returns the spelling of state x, and the time from it.
func (h *HittingTimes) At(x int) (state string, time quantity.Quantity) {
	time = h.analysis.inTime(h.times.From(x))
	if h.analysis.Rounded {
		time = time.Approximate()
	}
	return h.matrix.Spell(x), time
}

// MarshalJSON writes a list of each state and its time.
func (h *HittingTimes) MarshalJSON() ([]byte, error) {
	plain := h.analysis.Rate == nil && !h.analysis.Rounded
	text := []byte{'['}
	for x := range h.Len() {
		if x > 0 {
			text = append(text, ',')
		}
		state, err := marshal(h.matrix.Spell(x))
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, `{"state":`...), state...), `,"time":`...)
		if lo, hi, ok := h.times.FloatBounds(x); ok && plain {
			text = appendCertified(text, h.times.Float(x), lo, hi)
		} else {
			_, time := h.At(x)
			record, err := time.MarshalJSON()
			if err != nil {
				return nil, err
			}
			text = append(text, record...)
		}
		text = append(text, '}')
	}
	return append(text, ']'), nil
}

// appendCertified writes the [quantity.Record] of an interval of floats, without making fractions of them.
func appendCertified(text []byte, value, lo, hi float64) []byte {
	number := func(before string, x float64) {
		text = strconv.AppendFloat(append(text, before...), x, 'g', -1, 64)
	}
	number(`{"value":`, value)
	number(`,"status":"certified","lower":`, lo)
	number(`,"upper":`, hi)
	return append(text, '}')
}
