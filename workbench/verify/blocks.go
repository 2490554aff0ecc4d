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

func blockClaims() []*Claim {
	ofSquares, ofBalls := []string{"matching-block"}, []string{"independent-block"}
	square := []hypothesis{plain, given("blocks of side at least 2 that do not wrap round the torus", "block >= 2 and block_sites == 2*block*(block-1)")}
	moving := givenChain("a block that can change", "transitions >= 1")
	return []*Claim{{
		ID: "block-disagreement", Source: "Matthews 2008, Lemma 4.7",
		Statement: "One edge across the boundary of a square moves the law of the matching inside by at most max(1,λ)(Δ−1), in transport distance.",
		chains:    ofSquares,
		given:     []hypothesis{degreeTwo},
		terms:     []*term{disagreement},
		parts:     []part{{check: "disagreement <= max(1, fugacity) * (max_degree-1)", anySize: true}},
		on:        []*family{squares, wideSquares},
	}, {
		ID: "block-contraction", Source: "Matthews 2008, Corollary 4.8",
		Statement: "With blocks of side ℓ, the distance of two matchings that differ in one edge drifts by at most (12ℓ·max(1,λ) − ℓ² + ℓ)/n.",
		chains:    ofSquares,
		given:     square,
		terms:     []*term{blockSites, drift},
		parts:     []part{{check: "drift <= (12*block*max(1, fugacity) - block^2 + block) / n"}},
		on:        []*family{squares}, cap: limit{5_000, 100_000},
	}, {
		ID: "torus-flow", Source: "Matthews 2008, proof of Theorem 4.10",
		Statement: "The lazy Jerrum–Sinclair chain simulates blocks of side ℓ with A ≤ 8ℓ²(ℓ−1)²·max(1,λ)².",
		chains:    ofSquares,
		given:     square,
		terms:     []*term{blockSites, squareFlow},
		parts:     []part{{check: "square_flow <= 8 * block^2 * (block-1)^2 * max(1, fugacity)^2"}},
		printed: &printed{
			says:  "The lazy Jerrum–Sinclair chain simulates blocks of side ℓ with A ≤ 2ℓ²(ℓ−1)²·max(1,λ)².",
			given: square,
			parts: []part{{check: "square_flow <= 2 * block^2 * (block-1)^2 * max(1, fugacity)^2"}},
		},
		on: []*family{squares}, cap: limit{5_000, 100_000},
	}, {
		ID: "ball-disagreement", Source: "Matthews 2008, Lemma 5.9",
		Statement: "In a graph with no claw, one vertex on the rim of a ball moves the law of the set inside by at most (3Δ−1)·max(1,λ), in transport distance.",
		chains:    ofBalls,
		given:     []hypothesis{noClaw, degreeTwo},
		terms:     []*term{disagreement},
		parts:     []part{{check: "disagreement <= (3*max_degree-1) * max(1, fugacity)", anySize: true}},
		on:        []*family{balls, wideBalls, latticeBalls},
	}, {
		ID: "ball-time", Source: "Matthews 2008, Theorem 5.10",
		Statement: "In a graph with no claw, the ball chain mixes within n·ln(n/ε)/s steps, if s, the least of |interior| − (3Δ−1)·max(1,λ)·|rim| over all balls, is positive.",
		chains:    ofBalls,
		given:     []hypothesis{plain, noClaw, degreeTwo, given("|interior| > (3Δ−1)·max(1,λ)·|rim| for every ball", "surplus > 0")},
		terms:     []*term{surplus},
		parts:     []part{{check: "mixing_time <= n * log(n/epsilon) / surplus"}},
		on:        []*family{balls, wideBalls}, cap: limit{1_000, 5_000},
	}, {
		ID: "ball-flow", Source: "Matthews 2008, proof of Lemma 5.11",
		Statement: "The lazy claw-free chain simulates the ball chain with A ≤ 2·max(1,Δ−1)·max(1,λ)²·(the largest interior)².",
		chains:    ofBalls,
		given:     []hypothesis{plain, noClaw, moving},
		terms:     []*term{blockSites, ballFlow},
		parts:     []part{{check: "ball_flow <= 2 * max(1, max_degree-1) * max(1, fugacity)^2 * block_sites^2"}},
		printed: &printed{
			says:  "The lazy claw-free chain simulates the ball chain with A ≤ (Δ−1)·max(1,λ)²·(the largest interior)².",
			given: []hypothesis{plain, noClaw, degreeTwo, moving},
			parts: []part{{check: "ball_flow <= (max_degree-1) * max(1, fugacity)^2 * block_sites^2"}},
		},
		on: []*family{balls}, cap: limit{1_000, 20_000},
	}}
}

// overBlocks returns a number for each block, from the sizes of its interior and rim.
func overBlocks(t *trial, of func(interior, rim quantity.Quantity) quantity.Quantity) []quantity.Quantity {
	blocked, _ := chain.As[chain.Blocked](t.Chain)
	blocks, _ := t.Chain.Sites()
	all := make([]quantity.Quantity, blocks)
	for b := range all {
		all[b] = of(quantity.Int(len(blocked.Interior(b))), quantity.Int(len(blocked.Rim(b))))
	}
	return all
}

var (
	blockSites = define("block_sites", "the most edges or vertices that a block redraws", func(_ context.Context, t *trial) (quantity.Quantity, error) {
		return quantity.Max(overBlocks(t, func(interior, _ quantity.Quantity) quantity.Quantity { return interior })...), nil
	})

	surplus = define("surplus", "the least of |interior| − (3Δ−1)·max(1,λ)·|rim| over all balls", func(_ context.Context, t *trial) (quantity.Quantity, error) {
		spread := quantity.Int(3*t.Graph.MaxDegree() - 1).Mul(quantity.Max(quantity.Int(1), t.Parameter("fugacity")))
		return quantity.Min(overBlocks(t, func(interior, rim quantity.Quantity) quantity.Quantity { return interior.Sub(spread.Mul(rim)) })...), nil
	})

	disagreement = define("disagreement", "the largest transport distance, in Hamming distance, between the laws of a block's interior under two rims that differ at one site",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			plain, _ := chain.Plain(t.Chain)
			change, err := coupling.Disagreement(ctx, plain)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return quantity.Rat(change.Distance), nil
		})

	drift = define("drift", "the largest expected change of distance from a pair at distance 1, when both copies redraw the same block",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			p, err := t.Coupled(coupling.Shared, coupling.Hamming).Problem(ctx)
			if err != nil {
				return quantity.Quantity{}, err
			}
			worst, err := p.Contraction(ctx, coupling.Unit)
			return worst.Beta.Sub(quantity.Int(1)), err
		})

	squareFlow = blockFlow("square_flow", "Jerrum–Sinclair", hardcore.JerrumSinclair)
	ballFlow   = blockFlow("ball_flow", "claw-free", hardcore.ClawFree)
)

// blockFlow defines the congestion with which a lazy chain of single sites simulates the instance.
func blockFlow(name, local string, construct func(graph.Undirected, *big.Rat) (*hardcore.Local, error)) *term {
	return define(name, "A, when the lazy "+local+" chain simulates each move of a block along its canonical path",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			c, err := construct(t.Graph, t.Numbers["fugacity"])
			if err != nil {
				return quantity.Quantity{}, err
			}
			lazy, err := t.with(c).lazy()
			if err != nil {
				return quantity.Quantity{}, err
			}
			r, err := lazy.Compare(ctx, t.Analysis, "canonical", false)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return r.Congestion, nil
		})
}
