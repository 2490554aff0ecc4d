package verify

import (
	"context"

	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// ergodic are the hypotheses of the theorems on couplings, which need no reversibility.
func ergodic(more ...hypothesis) []hypothesis {
	return append([]hypothesis{severalStates, irreducible, aperiodic}, more...)
}

var (
	ofPairs     = limit{64, 1_000}
	ofNeighbour = limit{500, 20_000} // for a contraction that adjacent pairs or symmetries settle

	generated = givenChain("a metric that adjacent pairs generate", "generated == 1")
)

func couplingClaims() []*Claim {
	contracting := ergodic(givenChain("β < 1", "contraction < 1"))
	return []*Claim{{
		ID: "coupling-lemma", Source: "Matthews 2008, Lemma 2.13",
		Statement: "The mixing time is at most the first t at which coupled copies, from any two states, are apart with probability at most ε.",
		given:     ergodic(),
		parts: []part{
			{check: "mixing_time <= coupling_time(optimal)", given: []hypothesis{givenChain("an optimal coupling whose copies meet", "meeting_time(optimal) > 0")}},
			{check: "mixing_time <= coupling_time(shared)", given: []hypothesis{givenChain("a shared coupling whose copies meet", "meeting_time(shared) > 0")}},
		},
		on: everyChain, cap: ofPairs,
	}, {
		ID: "path-coupling", Source: "Matthews 2008, Lemma 2.14",
		Statement: "If adjacent pairs generate the metric, the worst ratio of the optimal coupling is on an adjacent pair.",
		given:     ergodic(generated),
		terms:     []*term{generatedMetric, worstOfAll, worstOfAdjacent},
		parts:     []part{{check: "worst_of_all == worst_of_adjacent"}},
		on:        everyChain, cap: ofPairs,
	}, {
		ID: "contraction-time", Source: "Matthews 2008, Theorem 2.15",
		Statement: "If a metric takes whole values up to D and a coupling contracts it by β < 1, then τ ≤ ⌈ln(D/ε)/(1−β)⌉.",
		given:     contracting,
		terms:     []*term{metricDiameter},
		parts:     []part{{check: "mixing_time <= ceil(log(D/epsilon) / (1-contraction))"}},
		printed: &printed{
			says:  "If a metric takes whole values up to D and a coupling contracts it by β < 1, then τ ≤ ln(D/ε)/(1−β).",
			given: contracting,
			parts: []part{{check: "mixing_time <= log(D/epsilon) / (1-contraction)"}},
		},
		on: everyChain, cap: limit{100, 5_000},
	}, {
		ID: "bordewich-dyer", Source: "Matthews 2008, Theorem 2.16",
		Statement: "If β ≤ 1 and the chain moves δ towards any adjacent state with probability p, then (P + p·I)/(1+p) has a coupling with β ≤ 1 and E(change²) ≥ pδ²/(1+p).",
		given:     ergodic(givenChain("β ≤ 1", "contraction <= 1"), generated, givenChain("p > 0", "p > 0")),
		terms:     []*term{generatedMetric, leastStep, leastLength, slowedSpread},
		parts:     []part{{check: "spread >= p * step^2 / (1+p)"}},
		on:        everyChain, cap: ofPairs,
	}, {
		ID: "insert-delete-time", Source: "Matthews 2008, Theorem 2.17",
		Statement: "The insert-delete chain has β ≤ 1 + (λ(Δ−1)−1)/(n(1+λ)). So it mixes in O(n log n) steps if λ(Δ−1) < 1, and in O(n³) if λ(Δ−1) = 1.",
		chains:    []string{"insert-delete"},
		given:     []hypothesis{plain},
		parts: []part{
			{check: "contraction(shared) <= 1 + (fugacity*(max_degree-1) - 1) / (n*(1+fugacity))"},
			{
				check: "mixing_time <= ceil(n * log(n/epsilon) * (1+fugacity) / (1 - fugacity*(max_degree-1)))",
				given: []hypothesis{given("λ(Δ−1) < 1", "fugacity*(max_degree-1) < 1")},
			}, {
				check: "mixing_time <= ceil(e * n^3 * max_degree/(max_degree-1)) * ceil(log(1/epsilon))",
				given: []hypothesis{given("λ(Δ−1) = 1", "fugacity*(max_degree-1) == 1")},
			},
		},
		on: []*family{insertDelete}, cap: ofSpectrum,
	}}
}

// ofProblem defines a term from the optimal coupling in Hamming distance.
func ofProblem(name, meaning string, read func(context.Context, *coupling.Problem) (quantity.Quantity, error)) *term {
	return define(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		p, err := t.Coupled("", "").Problem(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return read(ctx, p)
	})
}

func worstOver(pairs coupling.Pairs) func(context.Context, *coupling.Problem) (quantity.Quantity, error) {
	return func(ctx context.Context, p *coupling.Problem) (quantity.Quantity, error) {
		worst, err := p.Contraction(ctx, pairs)
		return worst.Beta, err
	}
}

func slowed(ctx context.Context, t *trial) (coupling.Slowed, error) {
	return once(t, "the slowed chain", func() (coupling.Slowed, error) { return t.Coupled("", "").Slowed(ctx) })
}

var (
	worstOfAll      = ofProblem("worst_of_all", "the largest E d(X′,Y′)/d(x,y), with every pair coupled", worstOver(coupling.Every))
	worstOfAdjacent = ofProblem("worst_of_adjacent", "the largest E d(X′,Y′)/d(x,y) over the pairs that a transition joins", worstOver(coupling.Adjacent))

	generatedMetric = ofProblem("generated", "1 if every distance is the length of a path of adjacent pairs",
		func(ctx context.Context, p *coupling.Problem) (quantity.Quantity, error) {
			generated, err := p.Generated(ctx)
			return quantity.Int(ints.Indicator(generated)), err
		})

	metricDiameter = define("D", "the largest Hamming distance between two states",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) { return t.Coupled("", "").Diameter(ctx) })

	leastStep = define("p", "the least probability of a step between adjacent states that have none between them",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			s, err := slowed(ctx, t)
			if s.P.IsNull() {
				return s.Time, err // which says why
			}
			return s.P, err
		})
	leastLength = define("step", "δ, the least distance between adjacent states",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			s, err := slowed(ctx, t)
			return s.Delta, err
		})

	slowedSpread = define("spread", "the largest E(change²) that a coupling of the slowed chain with β ≤ 1 reaches from every pair",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			s, _ := slowed(ctx, t) // which the hypotheses found, with the matrix
			m, _ := t.Matrix(ctx)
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
