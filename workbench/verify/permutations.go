package verify

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

func permutationClaims() []*Claim {
	chains := []string{"transposition"}
	var (
		monotone     = given("intervals whose ends never move left", "monotone")
		leftAligned  = given("intervals that begin at the first column", "left_aligned")
		convexTrap   = given("the rows convex-trap:K", "convex_k >= 1")
		biconvexTrap = given("the rows biconvex-trap:K, with K ≥ 2", "biconvex_k >= 2")
	)
	return []*Claim{{
		ID: "convex-connected", Source: "Matthews 2008, Lemma 6.4 and Corollary 6.5",
		Statement: "If every row is an interval, a swap splits each alternating cycle, so transpositions connect the states.",
		chains:    chains,
		given:     []hypothesis{given("rows that are intervals", "convex")},
		terms:     []*term{classes, brokenPaths},
		parts:     []part{{check: "classes == 1"}, {check: "broken_paths == 0", given: []hypothesis{severalStates}}},
		on:        []*family{monotoneRows, idleRows, otherRows, traps}, cap: limit{720, 5_000},
	}, {
		ID: "convex-trap", Source: "Matthews 2008, proof of Theorem 6.6",
		Statement: "The convex trap has 6·3^K−4 states, and Φ ≤ 4/((6·3^K−4)(6K+2)²).",
		chains:    chains,
		given:     []hypothesis{plain, convexTrap},
		terms:     []*term{convexK, conductanceAlone},
		parts:     []part{{check: "states == 6*3^convex_k - 4"}, {check: "conductance <= 4 / ((6*3^convex_k - 4) * (6*convex_k + 2)^2)"}},
		printed: &printed{
			says:  "The convex trap has Φ ≤ 1/(2·3^K·(6K+2)²).",
			given: []hypothesis{plain, convexTrap},
			parts: []part{{check: "conductance <= 1 / (2*3^convex_k * (6*convex_k + 2)^2)"}},
		},
		on: []*family{traps}, cap: limit{500, 20_000},
	}, {
		ID: "biconvex-trap", Source: "Matthews 2008, proof of Theorem 6.8",
		Statement: "The biconvex trap has 2^K−1 states, and Φ ≤ 2(K−1)/((2K−1)²(2^(K−1)−1)).",
		chains:    chains,
		given:     []hypothesis{plain, biconvexTrap},
		terms:     []*term{biconvexK, conductanceAlone},
		parts: []part{
			{check: "states == 2^biconvex_k - 1"},
			{check: "conductance <= 2*(biconvex_k-1) / ((2*biconvex_k-1)^2 * (2^(biconvex_k-1) - 1))"},
		},
		printed: &printed{
			says:  "For K > 2 the biconvex trap has 2^(K+1)−3 states, and Φ ≤ 2(K−1)/((2K−1)²(2^K−1)).",
			given: []hypothesis{plain, given("the rows biconvex-trap:K, with K > 2", "biconvex_k > 2")},
			parts: []part{
				{check: "states == 2^(biconvex_k+1) - 3"},
				{check: "conductance <= 2*(biconvex_k-1) / ((2*biconvex_k-1)^2 * (2^biconvex_k - 1))"},
			},
		},
		on: []*family{traps}, cap: limit{500, 20_000},
	}, {
		ID: "monotone-paths", Source: "Matthews 2008, Lemmas 6.10 and 6.11, and the proof of Theorem 6.9",
		Statement: "With monotone rows, crossing entries can be uncrossed, a swap halves each alternating cycle, and the paths have ρ ≤ n³·m^(2·log₂ n)/2.",
		chains:    chains,
		given:     []hypothesis{monotone, severalStates},
		terms:     []*term{stuckCrossings, brokenPaths},
		parts: []part{
			{check: "stuck_crossings == 0"},
			{check: "broken_paths == 0"},
			{check: "congestion(canonical) <= n^3 * m^(2*log2(n)) / 2", given: []hypothesis{plain}},
		},
		on: []*family{monotoneRows, idleRows}, cap: limit{720, 5_000},
	}, {
		ID: "monotone-time", Source: "Matthews 2008, Theorem 6.9",
		Statement: "With monotone rows, τ ≤ 2n³·m^(2·log₂ n)·(2 ln(1/ε) + n ln n).",
		chains:    chains,
		given:     []hypothesis{plain, monotone, severalStates},
		parts:     []part{{check: "mixing_time <= 2 * n^3 * m^(2*log2(n)) * (2*log(1/epsilon) + n*log(n))"}},
		on:        []*family{monotoneRows, idleRows}, cap: limit{720, 5_000},
	}, {
		ID: "left-aligned-coupling", Source: "Matthews 2008, proof of Lemma 6.13",
		Statement: "With left-aligned rows, the `left-aligned` coupling is faithful, and never moves the last column in which the copies differ to the right.",
		chains:    chains,
		given:     []hypothesis{leftAligned, severalStates},
		terms:     []*term{unfaithful, rightmostRise, printedUnfaithful},
		parts:     []part{{check: "unfaithful == 0"}, {check: "rise <= 0"}},
		printed: &printed{
			says:  "With left-aligned rows, it is a faithful coupling to choose two columns, and in both copies move the row that the first has in the left one into the right one.",
			given: []hypothesis{leftAligned, severalStates},
			parts: []part{{check: "unfaithful_pairs == 0"}},
		},
		on: []*family{monotoneRows, idleRows}, cap: limit{250, 1_000},
	}, {
		ID: "left-aligned-time", Source: "Matthews 2008, Lemma 6.13",
		Statement: "With left-aligned rows, τ ≤ n²(n−1)/2·⌈log₂(1/ε)⌉.",
		chains:    chains,
		given:     []hypothesis{plain, leftAligned, severalStates},
		parts:     []part{{check: "mixing_time <= n^2*(n-1)/2 * ceil(log2(1/epsilon))"}},
		on:        []*family{monotoneRows, idleRows}, cap: limit{720, 5_040},
	}, {
		ID: "left-aligned-count", Source: "Matthews 2008, §6.6",
		Statement: "Rows 1..b_i with b ascending have Π(b_i−i+1) permutations, and filling the columns from right to left draws each with the same probability.",
		chains:    chains,
		given:     []hypothesis{leftAligned},
		terms:     []*term{rowProduct, samplerBias},
		parts:     []part{{check: "states == row_product"}, {check: "sampler_bias == 0"}},
		on:        []*family{monotoneRows, idleRows}, cap: limit{20_000, 500_000},
	}}
}

// trapSize defines the K for which the instance's rows are those of a trap.
func trapSize(name, spec string, guess func(rows int) int, trap func(k int) []fixtures.Interval) *term {
	return count(name, "K if the rows are `"+spec+":K`, and otherwise 0", func(_ context.Context, t *trial) (int, error) {
		r := t.Restrictions
		k := guess(r.Len())
		if k < 1 || !r.Convex() {
			return 0, nil
		}
		var rows []fixtures.Interval
		for row := range r.Len() {
			lo, hi := r.Span(row)
			rows = append(rows, fixtures.Interval{Lo: lo + 1, Hi: hi + 1})
		}
		return k * ints.Indicator(slices.Equal(rows, trap(k))), nil
	})
}

var (
	convexK   = trapSize("convex_k", "convex-trap", func(rows int) int { return rows / 6 }, fixtures.ConvexTrap)
	biconvexK = trapSize("biconvex_k", "biconvex-trap", func(rows int) int { return (rows + 1) / 2 }, fixtures.BiconvexTrap)

	classes = ofTransitions("classes", "the number of communicating classes",
		func(m *enumerate.Matrix) quantity.Quantity { return quantity.Int(len(m.Classes)) })

	stuckCrossings = count("stuck_crossings", "the number of allowed entries (a,b) and (c,d), with a < c and b > d, for which (a,d) or (c,b) is not allowed",
		func(ctx context.Context, t *trial) (stuck int, err error) {
			r := t.Restrictions
			for a := 0; a < r.Len() && ctx.Err() == nil; a++ {
				for c := a + 1; c < r.Len(); c++ {
					stuck += crossingsStuck(r, a, c)
				}
			}
			return stuck, nil
		})

	unfaithful = count("unfaithful", "1 if, from some pair of states, a copy does not move as the chain does, and otherwise 0",
		func(ctx context.Context, t *trial) (int, error) {
			_, err := t.Coupled(coupling.LeftAligned, coupling.Rightmost).Contraction(ctx)
			if errors.Is(err, coupling.ErrUnfaithful) {
				return 1, nil
			}
			return 0, err
		})

	rightmostRise = define("rise", "the largest change, in one step, of the last column in which the copies differ",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			changes, err := t.Coupled(coupling.LeftAligned, coupling.Rightmost).Changes(ctx)
			if errors.Is(err, coupling.ErrUnfaithful) {
				return quantity.Null(err.Error()), nil
			}
			return changes.Rise, err
		})

	printedUnfaithful = count("unfaithful_pairs", "the number of ordered pairs of states from which the printed coupling is not faithful", unfaithfulPairs)

	rowProduct = define("row_product", "Π(b_i−i+1), with the rows' lengths b_i in ascending order",
		func(_ context.Context, t *trial) (quantity.Quantity, error) {
			var lengths []int
			for row := range t.Restrictions.Len() {
				_, last := t.Restrictions.Span(row)
				lengths = append(lengths, last+1)
			}
			product := quantity.Int(1)
			for i, length := range slices.Sorted(slices.Values(lengths)) {
				product = product.Mul(quantity.Int(length - i))
			}
			return product, nil
		})

	samplerBias = define("sampler_bias", "the total variation distance of the sampler's exact law from the uniform one", rightToLeftBias)
)

func crossingsStuck(r *permutation.Restrictions, a, c int) (stuck int) {
	firstA, lastA := r.Span(a)
	firstC, lastC := r.Span(c)
	for b := firstA; b <= lastA; b++ {
		for d := firstC; d <= min(lastC, b-1); d++ {
			stuck += ints.Indicator(r.Allows(a, b) && r.Allows(c, d) && (!r.Allows(a, d) || !r.Allows(c, b)))
		}
	}
	return stuck
}

func unfaithfulPairs(ctx context.Context, t *trial) (pairs int, err error) {
	m, _ := t.Matrix(ctx) // which the hypotheses built
	c, _ := chain.As[*permutation.Chain](t.Chain)
	p, err := coupling.New(ctx, m, coupling.Options{Custom: c.PrintedCoupling(), Metric: coupling.Rightmost})
	if err != nil {
		return 0, err
	}
	for x := 0; x < m.Len() && ctx.Err() == nil; x++ {
		for y := range m.Len() {
			if x == y {
				continue
			}
			if _, err := p.Step(ctx, x, y); errors.Is(err, coupling.ErrUnfaithful) {
				pairs++
			} else if err != nil {
				return 0, err
			}
		}
	}
	return pairs, nil
}

// rightToLeftBias follows the sampler to each state: from the last column to the first,
// it picks one of the rows that may take the column and have none yet. What it loses
// in dead ends counts as bias.
func rightToLeftBias(ctx context.Context, t *trial) (quantity.Quantity, error) {
	states, err := t.states(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	r := t.Restrictions
	columns, uniform := make([]int, r.Len()), big.NewRat(1, int64(len(states)))
	var missing, short big.Rat
	for _, s := range states {
		chain.Fill(columns, s)
		ways := big.NewInt(1)
		for col := 0; col < r.Len() && ctx.Err() == nil; col++ {
			free := 0
			for row, has := range columns {
				free += ints.Indicator(has <= col && r.Allows(row, col))
			}
			ways.Mul(ways, big.NewInt(int64(free)))
		}
		if short.Sub(uniform, short.Inv(short.SetInt(ways))).Sign() > 0 {
			missing.Add(&missing, &short)
		}
	}
	return quantity.Rat(&missing), nil
}
