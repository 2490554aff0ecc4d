package verify

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

func flowClaims() []*Claim {
	const (
		byCongestion = "time_from_x <= 2*congestion * (2*log(1/epsilon) + log(1/pi_x))"
		byComparison = "time_from_x <= flow_congestion * (simulated_time/log(2) + 1) * log(1/(epsilon*pi_x))"
	)
	return []*Claim{{
		ID: "poincare", Source: "Sinclair 1992",
		Statement: "Paths of congestion ρ give 1/(1−λ₂) ≤ ρ.",
		given:     standard(),
		parts: []part{
			{check: "1/gap <= congestion(shortest)"},
			{check: "1/gap <= congestion(canonical)", given: []hypothesis{givenChain("a chain that has canonical paths", "congestion(canonical) > 0")}},
		},
		on: everyChain, cap: ofPaths,
	}, {
		ID: "congestion-time", Source: "Matthews 2008, Theorem 2.24",
		Statement: "From x the lazy chain mixes within 2ρ(2 ln(1/ε) + ln(1/π(x))) steps, where ρ is the congestion of the plain chain.",
		given:     standard(),
		parts:     []part{{check: byCongestion, forAll: everyStart(true)}},
		printed: &printed{
			says:  "From x the chain itself, lazy or not, mixes within 2ρ(2 ln(1/ε) + ln(1/π(x))) steps.",
			given: standard(),
			parts: []part{{check: byCongestion, forAll: everyStart(false)}},
		},
		on: everyChain, cap: ofPaths,
	}, {
		ID: "comparison", Source: "Matthews 2008, Theorem 2.28 and the remark after it",
		Statement: "A chain that simulates another with congestion A mixes from x within A(τ′(1/4)/ln 2 + 1)·ln(1/(ε·π(x))) steps, if the flow is odd or λ_min ≥ 0.",
		given:     standard(),
		parts: []part{
			{check: byComparison, forAll: everySimulation(true)},
			{check: byComparison, forAll: everySimulation(false), given: []hypothesis{givenChain("no negative eigenvalue, for a flow that is not odd", "smallest >= 0")}},
		},
		printed: &printed{
			says:  "The flow need not be odd if λ₂ > 0.",
			given: standard(givenChain("a positive second eigenvalue", "second_largest > 0")),
			parts: []part{{check: byComparison, forAll: everySimulation(false)}},
		},
		on: everyChain, cap: limit{100, 1_000},
	}}
}

// everyStart binds the mixing time from a state, of the chain or of its lazy form,
// and the state's probability.
func everyStart(lazy bool) *quantifier {
	words := "state x, from which the chain takes `time_from_x` to mix and whose probability is `pi_x`"
	if lazy {
		words = "state x, from which the lazy chain takes `time_from_x` to mix and whose probability is `pi_x`"
	}
	return &quantifier{words: words, names: []string{"time_from_x", "pi_x"}, bindings: func(ctx context.Context, t *trial) ([]binding, error) {
		return starts(ctx, t, lazy)
	}}
}

// starts has one binding for each stationary probability, with the longest time
// from any state that has it: a bound in π(x) that holds there holds for the rest.
func starts(ctx context.Context, t *trial, lazy bool) ([]binding, error) {
	times, err := t.MixingTimes(ctx, lazy)
	if err != nil {
		return nil, err
	}
	m, _ := t.Matrix(ctx) // which the times came from
	slowest, longest := map[int]int{}, map[int]quantity.Quantity{}
	for x, time := range times {
		code := m.Pi.Code(x)
		if y, seen := slowest[code]; !seen {
			slowest[code], longest[code] = x, time
		} else if quantity.LessEq(time, longest[code]) != quantity.True {
			longest[code] = quantity.Max(time, longest[code])
			if time.Float64() > times[y].Float64() {
				slowest[code] = x
			}
		}
	}
	var bindings []binding
	for code, pi := range m.Pi.Values {
		if x, used := slowest[code]; used {
			bindings = append(bindings, binding{"from " + m.Spell(x), []quantity.Quantity{longest[code], quantity.Rat(pi)}})
		}
	}
	return bindings, nil
}

// everySimulation adds to each start a flow for each of two other chains: one whose
// transitions join all pairs, and one whose transitions are the chain's own.
func everySimulation(odd bool) *quantifier {
	flow := "a flow"
	if odd {
		flow = "an odd flow"
	}
	words := "state x, and two simulated chains: the one that jumps straight to π, and the lazy form. Each takes `simulated_time` to mix at 1/4, and has " +
		flow + " of congestion `flow_congestion`"
	names := []string{"time_from_x", "pi_x", "simulated_time", "flow_congestion"}
	return &quantifier{words: words, names: names, bindings: func(ctx context.Context, t *trial) (bindings []binding, err error) {
		simulations, err := once(t, flow, func() ([]binding, error) { return simulate(ctx, t, odd) })
		if err != nil {
			return nil, err
		}
		from, err := starts(ctx, t, false)
		for _, s := range simulations {
			for _, x := range from {
				bindings = append(bindings, binding{x.where + ", " + s.where, slices.Concat(x.values, s.values)})
			}
		}
		return bindings, err
	}}
}

func simulate(ctx context.Context, t *trial, odd bool) ([]binding, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	jumping, err := once(t, "the jump to π", func() (*enumerate.Matrix, error) { return jumpToStationary(ctx, m) })
	if err != nil {
		return nil, err
	}
	lazy, err := t.LazyMatrix(ctx)
	if err != nil {
		return nil, err
	}
	lazyTime, err := t.AtEpsilon(big.NewRat(1, 4)).LazyMixing(ctx)
	if err != nil {
		return nil, err
	}
	// With two states, one has at most half the mass, so the jump takes exactly a step.
	bindings := []binding{{"simulating the jump to π", []quantity.Quantity{quantity.Int(1)}}, {"simulating the lazy chain", []quantity.Quantity{lazyTime.Time}}}
	for i, other := range []*enumerate.Matrix{jumping, lazy} {
		p, err := paths.Comparison(ctx, m, other, odd)
		if err != nil {
			return nil, err
		}
		r, err := p.Score(ctx, paths.Shortest())
		if err != nil {
			return nil, err
		}
		bindings[i].values = append(bindings[i].values, r.Congestion)
	}
	return bindings, nil
}

// jumpToStationary returns the chain on the same states with P(x,y) = π(y).
func jumpToStationary(ctx context.Context, m *enumerate.Matrix) (*enumerate.Matrix, error) {
	row, names := make([]*big.Rat, m.Len()), make([]string, m.Len())
	for x := range row {
		row[x], names[x] = m.Pi.At(x), m.Spell(x)
	}
	c, err := explicit.Dense(slices.Repeat([][]*big.Rat{row}, m.Len()), names)
	if err != nil {
		return nil, err
	}
	return enumerate.Build(ctx, c, enumerate.Options{})
}

// The terms of the claims about canonical paths.
var (
	brokenPaths = count("broken_paths", "0 if every canonical path exists, takes legal steps and reaches its end, and otherwise 1",
		func(ctx context.Context, t *trial) (int, error) {
			_, err := t.Paths(ctx, "canonical")
			if errors.Is(err, paths.ErrUnfit) {
				return 1, nil
			}
			return 0, err
		})

	strayCodes = count("stray_codes", "0 if every step of every canonical path has a code that is a state, and otherwise 1",
		func(ctx context.Context, t *trial) (int, error) {
			encoding, err := t.Encoding(ctx)
			if errors.Is(err, paths.ErrUnfit) {
				err = nil
			}
			return ints.Indicator(!encoding.Valid), err
		})

	codeSharing = define("code_sharing", "the most pairs of states whose paths have the same code on one transition",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			encoding, err := t.Encoding(ctx)
			if errors.Is(err, paths.ErrUnfit) {
				return quantity.Null(err.Error()), nil
			}
			return quantity.Int(encoding.Multiplicity), err
		})
)
