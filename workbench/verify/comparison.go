package verify

import (
	"context"
	"iter"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// comparisonClaims are those of Matthews 2008, Theorem 2.28, at δ = 1/4.
func comparisonClaims() []*Claim {
	const (
		fromEachState = "time_from_x <= flow_congestion * (simulated_time/log(2) + 1) * log(1/(epsilon*pi_x))"
		fromWorst     = "reversibilised_time <= edge_congestion * (quarter_time/log(2) + 1) * log(1/(epsilon*pi_min))"
	)
	return []*Claim{{
		ID:     "comparison",
		Source: "Matthews 2008, Theorem 2.28 and the remark after it",
		Statement: "A reversible chain that simulates another with congestion A mixes from x within " +
			"A(τ′(1/4)/ln 2 + 1)·ln(1/(ε·π(x))) steps, if the flow is odd or λ₂ ≥ |λ_min|.",
		Ambiguity: "The remark drops the odd flow if the second largest eigenvalue is positive. As in §2.3.4, " +
			"that is read as second largest in absolute value. A positive λ₂ alone is not enough.",
		Given: standard(),
		Parts: []Part{
			{Check: fromEachState, forAll: everySimulation(true)},
			{Check: fromEachState, forAll: everySimulation(false), Given: []Condition{positiveEndDominates}},
		},
		cap: stateCap{100, 1_000},
	}, {
		ID:     "comparison-reversible",
		Source: "Matthews 2008, Theorem 2.28",
		Statement: "If P is reversible, then its additive reversibilisation (P+P*)/2, which simulates each step " +
			"of P by the same step, mixes within A(τ(1/4)/ln 2 + 1)·ln(1/(ε·π_min)) steps.",
		Note: "The theorem does not ask for reversibility, though §2.3.4 says that all the chains considered have " +
			"it. " +
			"With it the two chains here are one, and A = 1. The claim `comparison` tries chains that differ.",
		Given: standard(),
		Terms: []*Term{reversibilisedTime, edgeCongestion, quarterTime},
		Parts: []Part{{Check: fromWorst}},
		printed: &printedForm{
			statement: "Whether or not P is reversible, its additive reversibilisation (P+P*)/2, which simulates " +
				"each step of P by the same step, mixes within A(τ(1/4)/ln 2 + 1)·ln(1/(ε·π_min)) steps.",
			given: ergodic(),
			parts: []Part{{Check: fromWorst}},
		},
		families: []*family{walks, twoStates, driftingWalk},
	}}
}

// everySimulation binds each start with a flow for each of two simulated chains: one whose
// transitions join all pairs, and one whose transitions are the chain's own.
func everySimulation(odd bool) *quantifier {
	flow := "a flow"
	if odd {
		flow = "an odd flow"
	}
	return &quantifier{
		words: "state x, and two simulated chains: the one that jumps straight to π, and the lazy form. " +
			"Each takes `simulated_time` to mix at 1/4, and has " + flow + " of congestion `flow_congestion`",
		names: []string{"time_from_x", "pi_x", "simulated_time", "flow_congestion"},
		bindings: func(ctx context.Context, t *trial) ([]binding, error) {
			simulations, err := once(t, flow, func() ([]binding, error) { return simulationBindings(ctx, t, odd) })
			if err != nil {
				return nil, err
			}
			starts, err := startBindings(ctx, t, false)
			if err != nil {
				return nil, err
			}
			var bindings []binding
			for _, s := range simulations {
				for _, x := range starts {
					bindings = append(bindings, binding{x.where + ", " + s.where, slices.Concat(x.values, s.values)})
				}
			}
			return bindings, nil
		},
	}
}

// simulationBindings returns, for each chain of [everySimulation], its mixing time at 1/4 and
// the congestion of shortest routes that simulate it.
func simulationBindings(ctx context.Context, t *trial, odd bool) ([]binding, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	jump, err := once(t, "the jump to π", func() (*enumerate.Matrix, error) { return jumpToStationary(ctx, m) })
	if err != nil {
		return nil, err
	}
	lazy, err := t.LazyMatrix(ctx)
	if err != nil {
		return nil, err
	}
	lazyMixing, err := t.AtEpsilon(big.NewRat(1, 4)).LazyMixing(ctx)
	if err != nil {
		return nil, err
	}
	var bindings []binding
	for _, simulated := range []struct {
		name   string
		matrix *enumerate.Matrix
		time   quantity.Quantity
	}{
		// Of two or more states, one has at most half the mass, so the jump takes exactly a step.
		{"the jump to π", jump, quantity.Int(1)},
		{"the lazy chain", lazy, lazyMixing.Time},
	} {
		problem, err := paths.Comparison(ctx, m, simulated.matrix, odd)
		if err != nil {
			return nil, err
		}
		flow, err := problem.Score(ctx, paths.Shortest())
		if err != nil {
			return nil, err
		}
		values := []quantity.Quantity{simulated.time, flow.Congestion}
		bindings = append(bindings, binding{"simulating " + simulated.name, values})
	}
	return bindings, nil
}

// jumpToStationary returns the chain on the same states with P(x,y) = π(y).
func jumpToStationary(ctx context.Context, m *enumerate.Matrix) (*enumerate.Matrix, error) {
	row := make([]*big.Rat, m.Len())
	names := make([]string, m.Len())
	for x := range row {
		row[x] = m.Pi.At(x)
		names[x] = m.Spell(x)
	}
	c, err := explicit.Dense(slices.Repeat([][]*big.Rat{row}, m.Len()), names)
	if err != nil {
		return nil, err
	}
	return enumerate.Build(ctx, c, enumerate.Options{})
}

var (
	quarterTime = newTerm("quarter_time", "the mixing time of P at 1/4",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			result, err := t.AtEpsilon(big.NewRat(1, 4)).Mixing(ctx)
			return result.Time, err
		})

	reversibilisedTime = &Term{
		Name:        "reversibilised_time",
		Meaning:     "the mixing time of R = (P+P*)/2, where P*(x,y) = π(y)P(y,x)/π(x)",
		UsesEpsilon: true,
		compute: func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			r, err := reversibilisation(ctx, t)
			if err != nil {
				return quantity.Quantity{}, err
			}
			result, err := r.at(t.Epsilon).Mixing(ctx)
			return result.Time, err
		},
	}

	edgeCongestion = newTerm("edge_congestion", "A = max P(x,y)/R(x,y), that of an odd flow of single steps",
		congestionOfSingleSteps)
)

// reversibilisation returns the trial of (P+P*)/2, for an irreducible chain P. Its states are in P's order.
func reversibilisation(ctx context.Context, t *trial) (*trial, error) {
	return once(t, "the additive reversibilisation", func() (*trial, error) {
		m, err := t.Matrix(ctx)
		if err != nil || m.Reversible {
			return t, err
		}
		pi, err := m.Stationary(ctx)
		if err != nil {
			return nil, err
		}
		rows := make([][]explicit.Entry, m.Len())
		for x := range rows {
			for _, e := range m.Entries(x, nil) {
				y := int(e.To)
				forward := new(big.Rat).Mul(e.Prob, big.NewRat(1, 2))
				backward := new(big.Rat).Quo(pi.At(x), pi.At(y))
				rows[x] = addEntry(rows[x], y, forward)
				rows[y] = addEntry(rows[y], x, backward.Mul(backward, forward))
			}
		}
		c, err := explicit.Sparse(rows, nil)
		if err != nil {
			return nil, err
		}
		return newTrial(catalog.Of("the additive reversibilisation", c), t.Options), nil
	})
}

// addEntry adds p to a row's probability of a step to the given state.
func addEntry(row []explicit.Entry, to int, p *big.Rat) []explicit.Entry {
	i := slices.IndexFunc(row, func(e explicit.Entry) bool { return e.To == to })
	if i < 0 {
		return append(row, explicit.Entry{To: to, Prob: p})
	}
	row[i].Prob = new(big.Rat).Add(row[i].Prob, p)
	return row
}

// congestionOfSingleSteps returns A of Matthews 2008, Definition 2.27, when the additive
// reversibilisation simulates each step of the chain, loops too, by that same step.
func congestionOfSingleSteps(ctx context.Context, t *trial) (quantity.Quantity, error) {
	simulated, err := t.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	r, err := reversibilisation(ctx, t)
	if err != nil {
		return quantity.Quantity{}, err
	}
	simulating, err := r.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	most := quantity.Int(0)
	for x := range simulated.Len() {
		for _, e := range simulated.Entries(x, nil) {
			ratio := new(big.Rat).Quo(e.Prob, simulating.Prob(x, int(e.To)))
			most = quantity.Max(most, quantity.Rat(ratio))
		}
	}
	return most, nil
}

// driftingWalk holds one chain of the kind of Diaconis, Holmes and Neal 2000. On n states it mixes in
// about n steps, while its additive reversibilisation has no drift and takes about n².
var driftingWalk = &family{
	name:  "drifting walk",
	words: "The walk on Z₄₀₀ that holds with probability 1/2, and goes to x+1 with 199/400 and to −x with 1/400",
	specs: func(int) iter.Seq[catalog.Spec] {
		return slices.Values(one(catalog.Spec{Chain: "the drifting walk on Z₄₀₀"}))
	},
	build: func(s catalog.Spec) (*catalog.Instance, error) {
		const n = 400
		rows := make([][]explicit.Entry, n)
		for x := range rows {
			rows[x] = addEntry(rows[x], x, big.NewRat(1, 2))
			rows[x] = addEntry(rows[x], (x+1)%n, big.NewRat(n/2-1, n))
			rows[x] = addEntry(rows[x], (n-x)%n, big.NewRat(1, n))
		}
		c, err := explicit.Sparse(rows, nil)
		if err != nil {
			return nil, err
		}
		return catalog.Of(s.Chain, c), nil
	},
}
