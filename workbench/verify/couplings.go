package verify

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// ergodic returns the hypotheses of the theorems on couplings, which need no reversibility, and then some more.
func ergodic(more ...Condition) []Condition {
	return append([]Condition{severalStates, irreducible, aperiodic}, more...)
}

var generated = chainHas("a metric that adjacent pairs generate", "generated == 1")

// couplingClaims are those of Matthews 2008, §2.3.1 and §2.3.2.
func couplingClaims() []*Claim {
	contracting := ergodic(chainHas("β < 1", "contraction < 1"))
	return []*Claim{{
		ID:     "coupling-lemma",
		Source: "Matthews 2008, Lemma 2.13",
		Statement: "The mixing time is at most the first t at which coupled copies, from any two states, " +
			"are apart with probability at most ε.",
		Given: ergodic(),
		Parts: []Part{
			{
				Check: "mixing_time <= coupling_time(optimal)",
				Given: []Condition{chainHas("an optimal coupling whose copies meet", "meeting_time(optimal) > 0")},
			},
			{
				Check: "mixing_time <= coupling_time(shared)",
				Given: []Condition{chainHas("a shared coupling whose copies meet", "meeting_time(shared) > 0")},
			},
		},
		cap: pairChainCap,
	}, {
		ID:     "path-coupling",
		Source: "Matthews 2008, Lemma 2.14",
		Statement: "If adjacent pairs generate the metric, the worst ratio of the optimal coupling is on an adjacent " +
			"pair.",
		Given: ergodic(generated),
		Terms: []*Term{generatedMetric, worstOfAll, worstOfAdjacent},
		Parts: []Part{{
			Check:   "worst_of_all == worst_of_adjacent",
			Trivial: trivialIf("a chain in which every pair is adjacent", "transitions == states*(states-1)"),
		}},
		cap: pairChainCap,
	}, {
		ID:     "contraction-time",
		Source: "Matthews 2008, Theorem 2.15",
		Statement: "If a metric takes whole values up to D and a coupling contracts it by β < 1, " +
			"then τ ≤ ⌈ln(D/ε)/(1−β)⌉.",
		Given: contracting,
		Terms: []*Term{metricDiameter},
		Parts: []Part{{Check: "mixing_time <= ceil(log(D/epsilon) / (1-contraction))"}},
		printed: &printedForm{
			statement: "If a metric takes whole values up to D and a coupling contracts it by β < 1, " +
				"then τ ≤ ln(D/ε)/(1−β).",
			given: contracting,
			parts: []Part{{Check: "mixing_time <= log(D/epsilon) / (1-contraction)"}},
		},
		cap: stateCap{100, 5_000},
	}, {
		ID:     "bordewich-dyer",
		Source: "Matthews 2008, Theorem 2.16",
		Statement: "If β ≤ 1 and the chain moves δ towards any adjacent state with probability p, then (P + " +
			"p·I)/(1+p) has a coupling with β ≤ 1 and E(change²) ≥ pδ²/(1+p).",
		Given: ergodic(chainHas("β ≤ 1", "contraction <= 1"), generated, chainHas("p > 0", "p > 0")),
		Terms: []*Term{generatedMetric, leastStep, leastLength, slowedSpread},
		Parts: []Part{{Check: "spread >= p * step^2 / (1+p)"}},
		cap:   pairChainCap,
	}, {
		ID:     "insert-delete-time",
		Source: "Matthews 2008, Theorem 2.17",
		Statement: "The insert-delete chain has β ≤ 1 + (λ(Δ−1)−1)/(n(1+λ)). " +
			"So it mixes in O(n log n) steps if λ(Δ−1) < 1, and in O(n³) if λ(Δ−1) = 1.",
		chains: []string{"insert-delete"},
		Given:  []Condition{plain},
		Parts: []Part{
			{Check: "contraction(shared) <= 1 + (fugacity*(max_degree-1) - 1) / (n*(1+fugacity))"},
			{
				Check: "mixing_time <= ceil(n * log(n/epsilon) * (1+fugacity) / (1 - fugacity*(max_degree-1)))",
				Given: []Condition{instanceHas("λ(Δ−1) < 1", "fugacity*(max_degree-1) < 1")},
			}, {
				Check: "mixing_time <= ceil(e * n^3 * max_degree/(max_degree-1)) * ceil(log(1/epsilon))",
				Given: []Condition{instanceHas("λ(Δ−1) = 1", "fugacity*(max_degree-1) == 1")},
			},
		},
		families: []*family{insertDelete},
	}}
}

// A problemReader computes a number from a chain with a coupling and a metric.
type problemReader func(context.Context, *coupling.Problem) (quantity.Quantity, error)

// couplingTerm returns a term from the optimal coupling in Hamming distance.
func couplingTerm(name, meaning string, read problemReader) *Term {
	return newTerm(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		p, err := t.Coupled("", "").Problem(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return read(ctx, p)
	})
}

// worstOver returns a reader of the largest ratio of distances over some pairs.
func worstOver(pairs coupling.Pairs) problemReader {
	return func(ctx context.Context, p *coupling.Problem) (quantity.Quantity, error) {
		worst, err := p.Contraction(ctx, pairs)
		return worst.Beta, err
	}
}

// slowed returns the constants of Matthews 2008, Theorem 2.16.
func slowed(ctx context.Context, t *trial) (coupling.Slowed, error) {
	return once(t, "the slowed chain", func() (coupling.Slowed, error) { return t.Coupled("", "").Slowed(ctx) })
}

var (
	worstOfAll = couplingTerm("worst_of_all", "the largest E d(X′,Y′)/d(x,y), with every pair coupled",
		worstOver(coupling.Every))
	worstOfAdjacent = couplingTerm("worst_of_adjacent",
		"the largest E d(X′,Y′)/d(x,y) over the pairs that a transition joins", worstOver(coupling.Adjacent))

	generatedMetric = couplingTerm("generated", "1 if every distance is the length of a path of adjacent pairs",
		func(ctx context.Context, p *coupling.Problem) (quantity.Quantity, error) {
			generated, err := p.Generated(ctx)
			return quantity.Int(ints.Indicator(generated)), err
		})

	metricDiameter = newTerm("D", "the largest Hamming distance between two states",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) { return t.Coupled("", "").Diameter(ctx) })

	leastStep = newTerm("p", "the least probability of a step between adjacent states that have none between them",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			s, err := slowed(ctx, t)
			if s.P.IsNull() {
				return s.Time, err // a null that says why
			}
			return s.P, err
		})
	leastLength = newTerm("step", "δ, the least distance between adjacent states",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			s, err := slowed(ctx, t)
			return s.Delta, err
		})

	slowedSpread = newTerm("spread",
		"the largest E(change²) that a coupling of the slowed chain with β ≤ 1 reaches from every pair",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			s, err := slowed(ctx, t)
			if err != nil {
				return quantity.Quantity{}, err
			}
			m, err := t.Matrix(ctx)
			if err != nil {
				return quantity.Quantity{}, err
			}
			held, err := m.Held(s.Hold)
			if err != nil {
				return quantity.Quantity{}, err
			}
			p, err := coupling.New(ctx, held, coupling.Options{})
			if err != nil {
				return quantity.Quantity{}, err
			}
			return p.Spread(ctx)
		})
)
