package verify

import (
	"context"
	"math/big"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// blockClaims are those of Matthews 2008, §4.2 and §5.2, on chains that redraw a block at a time.
func blockClaims() []*Claim { return append(squareClaims(), ballClaims()...) }

// squareClaims are those on matchings of a torus, whose blocks are squares of side ℓ.
func squareClaims() []*Claim {
	chains := []string{"matching-block"}
	square := []Condition{plain, instanceHas("blocks of side at least 2 that do not wrap round the torus",
		"block >= 2 and block_sites == 2*block*(block-1)")}
	// A matching of a square's ℓ² vertices has at most ⌊ℓ²/2⌋ edges.
	const diameter = "2*floor(block^2/2)"
	return []*Claim{{
		ID:     "block-disagreement",
		Source: "Matthews 2008, Lemma 4.7",
		Statement: "One edge across the boundary of a square moves the law of the matching inside by at most " +
			"max(1,λ)(Δ−1), in transport distance.",
		chains: chains,
		Given:  []Condition{degreeTwo},
		Terms:  []*Term{disagreement},
		Parts: []Part{{
			Check: "disagreement <= max(1, fugacity) * (max_degree-1)",
			Trivial: trivialIf("a bound that no two matchings of a square exceed",
				diameter+" <= max(1, fugacity) * (max_degree-1)"),
			anySize: true,
		}},
		families: []*family{squares, wideSquares},
	}, {
		ID:     "block-contraction",
		Source: "Matthews 2008, (4.6) and Corollary 4.8",
		Statement: "With blocks of side ℓ, the distance of two matchings that differ in one edge drifts by at most " +
			"(4ℓδ − ℓ² + ℓ)/n, where δ is the disagreement of Lemma 4.7, and so by at most (12ℓ·max(1,λ) − ℓ² + ℓ)/n.",
		Note: "The corollary is trivial at ℓ = 2, the only side that is tried by default. Its inner step, " +
			"(4.6), is not.",
		chains: chains,
		Given:  square,
		Terms:  []*Term{blockSites, drift, disagreement},
		// The edge crosses the boundary of 2ℓ squares, and each adds at most its diameter.
		Parts: []Part{{
			Check:   "drift <= (12*block*max(1, fugacity) - block^2 + block) / n",
			Trivial: trivialIf("a bound that any coupling of the squares meets", diameter+" <= 6*max(1, fugacity)"),
		}, {
			Check:   "drift <= (4*block*disagreement - block^2 + block) / n",
			Trivial: trivialIf("a bound that any coupling of the squares meets", diameter+" <= 2*disagreement"),
		}},
		families: []*family{squares},
		cap:      stateCap{5_000, 100_000},
	}, {
		ID:        "torus-flow",
		Source:    "Matthews 2008, proof of Theorem 4.10",
		Statement: "The lazy Jerrum–Sinclair chain simulates blocks of side ℓ with A ≤ 8ℓ²(ℓ−1)²·max(1,λ)².",
		Note: "The counterexample to the printed constant has ℓ = 2. The proof uses only ℓ > 12·max(1,λ) + 1, " +
			"where the states cannot be listed, and there the printed bound may well be true.",
		chains: chains,
		Given:  square,
		Terms:  []*Term{blockSites, squareFlow},
		Parts:  []Part{{Check: "square_flow <= 8 * block^2 * (block-1)^2 * max(1, fugacity)^2"}},
		printed: &printedForm{
			statement: "The lazy Jerrum–Sinclair chain simulates blocks of side ℓ with A ≤ 2ℓ²(ℓ−1)²·max(1,λ)².",
			given:     square,
			parts:     []Part{{Check: "square_flow <= 2 * block^2 * (block-1)^2 * max(1, fugacity)^2"}},
		},
		families: []*family{squares},
		cap:      stateCap{5_000, 100_000},
	}}
}

// ballClaims are those on independent sets of a graph with no claw, whose blocks are balls.
func ballClaims() []*Claim {
	chains := []string{"independent-block"}
	moving := chainHas("a block that can change", "transitions >= 1")
	contracting := instanceHas("|interior| > (3Δ−1)·max(1,λ)·|rim| for every ball", "surplus > 0")
	noRim := Condition{Words: "balls that have no rim", Check: "largest_rim == 0"}
	return []*Claim{{
		ID:     "ball-disagreement",
		Source: "Matthews 2008, Lemma 5.9",
		Statement: "In a graph with no claw, one vertex on the rim of a ball moves the law of the set inside by at " +
			"most (3Δ−1)·max(1,λ), in transport distance.",
		chains: chains,
		Given:  []Condition{noClaw, degreeTwo},
		Terms:  []*Term{disagreement, blockSites, largestRim},
		Parts: []Part{{
			Check: "disagreement <= (3*max_degree-1) * max(1, fugacity)",
			Trivial: []Condition{noRim, {
				Words: "a bound that no interior's size exceeds",
				Check: "block_sites <= (3*max_degree-1) * max(1, fugacity)",
			}},
			anySize: true,
		}},
		families: []*family{balls, wideBalls, latticeBalls},
	}, {
		ID:     "ball-time",
		Source: "Matthews 2008, Theorem 5.10",
		Statement: "In a graph with no claw, the ball chain mixes within n·ln(n/ε)/s steps, if s, " +
			"the least of |interior| − (3Δ−1)·max(1,λ)·|rim| over all balls, is positive.",
		chains:   chains,
		Given:    []Condition{plain, noClaw, degreeTwo, contracting},
		Terms:    []*Term{surplus, largestRim},
		Parts:    []Part{{Check: "mixing_time <= n * log(n/epsilon) / surplus", Trivial: []Condition{noRim}}},
		families: []*family{balls, wideBalls},
		cap:      stateCap{1_000, 5_000},
	}, {
		ID:     "ball-flow",
		Source: "Matthews 2008, proof of Lemma 5.11",
		Statement: "The lazy claw-free chain simulates the ball chain with A ≤ 2·max(1,Δ−1)·max(1,λ)²·(the largest " +
			"interior)².",
		Note: "The counterexample to the printed constant does not meet the lemma's condition on the balls, " +
			"which this step of the proof does not use.",
		chains: chains,
		Given:  []Condition{plain, noClaw, moving},
		Terms:  []*Term{blockSites, ballFlow},
		Parts:  []Part{{Check: "ball_flow <= 2 * max(1, max_degree-1) * max(1, fugacity)^2 * block_sites^2"}},
		printed: &printedForm{
			statement: "The lazy claw-free chain simulates the ball chain with A ≤ (Δ−1)·max(1,λ)²·(the largest " +
				"interior)².",
			given: []Condition{plain, noClaw, degreeTwo, moving},
			parts: []Part{{Check: "ball_flow <= (max_degree-1) * max(1, fugacity)^2 * block_sites^2"}},
		},
		families: []*family{balls},
		cap:      stateCap{1_000, 20_000},
	}, {
		ID:     "ball-comparison-time",
		Source: "Matthews 2008, Lemma 5.11",
		Statement: "Under the condition of Theorem 5.10, the lazy claw-free chain mixes within " +
			"(Δ−1)·max(1,λ)²·|interior|²·2(n−|ball|)·ln n/(s·ln(n/2))·(ln(1/ε) + n) steps.",
		Note: "The lemma takes all balls to be alike. Where they differ, " +
			"each size is that which gives the largest bound. Every ball must have a rim, " +
			"since Definition 5.7 divides by its size.",
		chains: chains,
		Given: []Condition{
			plain, noClaw, degreeTwo, instanceHas("a rim on every ball", "least_rim >= 1"), contracting,
		},
		Terms: []*Term{clawFreeTime, blockSites, leastBall, leastRim, surplus},
		Parts: []Part{{
			Check: "claw_free_time <= (max_degree-1) * max(1, fugacity)^2 * block_sites^2 * 2*(n-least_ball) * " +
				"log(n) / (surplus*log(n/2)) * (log(1/epsilon) + n)",
		}},
		families: []*family{wideBalls},
		cap:      stateCap{1_000, 5_000},
	}}
}

// A blockSize counts the sites that a block redraws, and those round it that it reads.
type blockSize struct{ interior, rim int }

// blockTerm returns the term that is the least or the most, as extreme is [quantity.Min] or
// [quantity.Max], of a whole number over the blocks of a [chain.Blocked].
func blockTerm(
	name, meaning string, extreme func(...quantity.Quantity) quantity.Quantity, of func(blockSize) int,
) *Term {
	term := newTerm(name, meaning, func(_ context.Context, t *trial) (quantity.Quantity, error) {
		var values []quantity.Quantity
		for _, size := range blockSizes(t) {
			values = append(values, quantity.Int(of(size)))
		}
		return extreme(values...), nil
	})
	term.ofGraph = true
	return term
}

func blockSizes(t *trial) []blockSize {
	blocked, _ := chain.As[chain.Blocked](t.Chain) // as both chains of blocks are
	blocks, _ := t.Chain.Sites()
	sizes := make([]blockSize, blocks)
	for b := range sizes {
		sizes[b] = blockSize{len(blocked.Interior(b)), len(blocked.Rim(b))}
	}
	return sizes
}

var (
	blockSites = blockTerm("block_sites", "the most edges or vertices that a block redraws",
		quantity.Max, func(b blockSize) int { return b.interior })
	leastBall = blockTerm("least_ball", "the fewest vertices in a ball, with its rim",
		quantity.Min, func(b blockSize) int { return b.interior + b.rim })
	leastRim = blockTerm("least_rim", "the fewest vertices in the rim of a ball",
		quantity.Min, func(b blockSize) int { return b.rim })
	largestRim = blockTerm("largest_rim", "the most vertices in the rim of a ball",
		quantity.Max, func(b blockSize) int { return b.rim })

	surplus = newTerm("surplus", "the least of |interior| − (3Δ−1)·max(1,λ)·|rim| over all balls",
		func(_ context.Context, t *trial) (quantity.Quantity, error) {
			fugacity := quantity.Max(quantity.Int(1), t.Parameter("fugacity"))
			perRimVertex := quantity.Int(3*t.Graph.MaxDegree() - 1).Mul(fugacity)
			var surpluses []quantity.Quantity
			for _, size := range blockSizes(t) {
				surpluses = append(surpluses, quantity.Int(size.interior).Sub(perRimVertex.Mul(quantity.Int(size.rim))))
			}
			return quantity.Min(surpluses...), nil
		})

	clawFreeTime = &Term{
		Name:        "claw_free_time",
		Meaning:     "the mixing time of the lazy claw-free chain, on the same graph and at the same λ",
		UsesEpsilon: true,
		compute: func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			lazy, err := once(t, "the lazy claw-free chain",
				func() (*trial, error) { return lazyLocal(t, hardcore.ClawFree) })
			if err != nil {
				return quantity.Quantity{}, err
			}
			result, err := lazy.at(t.Epsilon).Mixing(ctx)
			return result.Time, err
		},
	}

	disagreement = newTerm("disagreement",
		"the largest transport distance, in Hamming distance, between the laws of a block's interior under two rims "+
			"that differ at one site",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			unheld, _ := chain.Plain(t.Chain)
			change, err := coupling.Disagreement(ctx, unheld)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return quantity.Rat(change.Distance), nil
		})

	drift = newTerm("drift",
		"the largest expected change of distance from a pair at distance 1, when both copies redraw the same block",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			p, err := t.Coupled(coupling.Shared, coupling.Hamming).Problem(ctx)
			if err != nil {
				return quantity.Quantity{}, err
			}
			worst, err := p.Contraction(ctx, coupling.Unit)
			return worst.Beta.Sub(quantity.Int(1)), err
		})

	squareFlow = blockFlow("square_flow", "Jerrum–Sinclair", "jerrum-sinclair", hardcore.JerrumSinclair)
	ballFlow   = blockFlow("ball_flow", "claw-free", "claw-free", hardcore.ClawFree)
)

// A localChain constructs a chain that changes a few sites at a step, from a graph and a fugacity.
type localChain func(graph.Undirected, *big.Rat) (*hardcore.Local, error)

// lazyLocal returns the trial of the lazy form of a local chain, with the instance's graph and fugacity.
func lazyLocal(t *trial, construct localChain) (*trial, error) {
	c, err := construct(t.Graph, t.Numbers["fugacity"])
	if err != nil {
		return nil, err
	}
	return t.with(c).lazy()
}

// blockFlow returns the term for the congestion with which a lazy local chain simulates the instance.
func blockFlow(name, chainName, kind string, construct localChain) *Term {
	meaning := "A, when the lazy " + chainName + " chain simulates each move of a block along its canonical path"
	term := newTerm(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		lazy, err := lazyLocal(t, construct)
		if err != nil {
			return quantity.Quantity{}, err
		}
		flow, err := lazy.Compare(ctx, t.Analysis, "canonical", false)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return flow.Congestion, nil
	})
	term.simulator = kind
	return term
}
