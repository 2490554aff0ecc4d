package verify

import (
	"context"
	"errors"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

// positiveEndDominates is what the thesis means when it assumes that the eigenvalue which is
// second largest in absolute value is positive.
var positiveEndDominates = chainHas("λ₂ ≥ |λ_min|", "smallest >= 0 or gap <= smallest_gap")

// flowClaims are the bounds from canonical paths.
func flowClaims() []*Claim {
	const byCongestion = "time_from_x <= 2*congestion * (2*log(1/epsilon) + log(1/pi_x))"
	return []*Claim{{
		ID:        "poincare",
		Source:    "Sinclair 1992",
		Statement: "Paths of congestion ρ give 1/(1−λ₂) ≤ ρ.",
		Given:     standard(),
		Parts: []Part{{
			Check: "1/gap <= congestion(shortest)",
		}, {
			Check: "1/gap <= congestion(canonical)",
			Given: []Condition{chainHas("a chain that has canonical paths", "congestion(canonical) > 0")},
		}},
		cap: pathsCap,
	}, {
		ID:     "congestion-time",
		Source: "Matthews 2008, Theorem 2.24",
		Statement: "If a chain has congestion ρ, its lazy form mixes from x within 2ρ(2 ln(1/ε) + ln(1/π(x))) steps. " +
			"So does the chain itself if λ₂ ≥ |λ_min|.",
		Ambiguity: "The theorem does not repeat the assumption, made after Theorem 2.22, " +
			"that the eigenvalue which is second largest in absolute value is positive. " +
			"It is read as still in force, and is needed.",
		Given: standard(),
		Parts: []Part{
			{Check: byCongestion, forAll: everyStart(true)},
			{Check: byCongestion, forAll: everyStart(false), Given: []Condition{positiveEndDominates}},
		},
		cap: pathsCap,
	}}
}

// everyStart binds the mixing time from a state, of the chain or of its lazy form,
// and the state's probability.
func everyStart(lazy bool) *quantifier {
	mixer := "the chain"
	if lazy {
		mixer = "the lazy chain"
	}
	return &quantifier{
		words:    "state x, from which " + mixer + " takes `time_from_x` to mix and whose probability is `pi_x`",
		names:    []string{"time_from_x", "pi_x"},
		bindings: func(ctx context.Context, t *trial) ([]binding, error) { return startBindings(ctx, t, lazy) },
	}
}

// startBindings returns one binding for each stationary probability, with the longest time
// from any state that has it: a bound in π(x) that holds there holds for the rest.
func startBindings(ctx context.Context, t *trial, lazy bool) ([]binding, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	times, err := t.MixingTimes(ctx, lazy)
	if err != nil {
		return nil, err
	}
	// Both are by the code of a stationary probability. A time may be an interval, so
	// the longest need not be that of the state which seems slowest.
	slowest := map[int]int{}
	longest := map[int]quantity.Quantity{}
	for x, time := range times {
		code := m.Pi.Code(x)
		y, seen := slowest[code]
		if !seen {
			slowest[code] = x
			longest[code] = time
		} else if quantity.LessEq(time, longest[code]) != quantity.True {
			longest[code] = quantity.Max(time, longest[code])
			if time.Float64() > times[y].Float64() {
				slowest[code] = x
			}
		}
	}
	var bindings []binding
	for code, pi := range m.Pi.Dictionary() {
		if x, used := slowest[code]; used {
			values := []quantity.Quantity{longest[code], quantity.Rat(pi)}
			bindings = append(bindings, binding{"from " + m.Spell(x), values})
		}
	}
	return bindings, nil
}

// onePathEach is when an encoding cannot but be injective.
var onePathEach = trivialIf("two states, so that a transition is on one path", "states <= 2")

// The terms of the claims about canonical paths.
var (
	brokenPaths = intTerm("broken_paths",
		"0 if every canonical path exists, takes legal steps and reaches its end, and otherwise 1",
		func(ctx context.Context, t *trial) (int, error) {
			_, err := t.Paths(ctx, "canonical")
			if errors.Is(err, paths.ErrUnfit) {
				return 1, nil
			}
			return 0, err
		})

	strayCodes = intTerm("stray_codes",
		"0 if every step of every canonical path has a code that is a state, and otherwise 1",
		func(ctx context.Context, t *trial) (int, error) {
			encoding, err := t.Encoding(ctx)
			if errors.Is(err, paths.ErrUnfit) {
				err = nil
			}
			return ints.Indicator(!encoding.Valid), err
		})

	codeSharing = newTerm("code_sharing", "the most pairs of states whose paths have the same code on one transition",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			encoding, err := t.Encoding(ctx)
			if errors.Is(err, paths.ErrUnfit) {
				return quantity.Null(err.Error()), nil
			}
			return quantity.Int(encoding.Multiplicity), err
		})
)
