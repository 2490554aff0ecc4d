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

// permutationClaims are those of Matthews 2008, chapter 6, on permutations with restricted positions.
func permutationClaims() []*Claim {
	chains := []string{"transposition"}
	var (
		monotone           = instanceHas("intervals whose ends never move left", "monotone")
		leftAligned        = instanceHas("intervals that begin at the first column", "left_aligned")
		convexTrap         = instanceHas("the rows convex-trap:K", "convex_k >= 1")
		biconvexTrap       = instanceHas("the rows biconvex-trap:K, with K ≥ 2", "biconvex_k >= 2")
		largerBiconvexTrap = instanceHas("the rows biconvex-trap:K, with K > 2", "biconvex_k > 2")
	)
	// Paths of under n swaps, each of probability 2/n², have ρ ≤ n³·states/2 however they are chosen.
	fewStates := trivialIf("so few states that any paths of under n swaps give the bound", "states <= m^(2*log2(n))")
	return []*Claim{{
		ID:     "convex-connected",
		Source: "Matthews 2008, Lemma 6.4 and Corollary 6.5",
		Statement: "If every row is an interval, a swap splits each alternating cycle, " +
			"so transpositions connect the states.",
		chains:   chains,
		Given:    []Condition{instanceHas("rows that are intervals", "convex")},
		Terms:    []*Term{classes, brokenPaths},
		Parts:    []Part{{Check: "classes == 1"}, {Check: "broken_paths == 0", Given: []Condition{severalStates}}},
		families: []*family{monotoneRows, idleRows, otherRows, traps},
		cap:      stateCap{720, 5_000},
	}, {
		ID:        "convex-trap",
		Source:    "Matthews 2008, proof of Theorem 6.6",
		Statement: "The convex trap has 6·3^K−4 states, and Φ ≤ 4/((6·3^K−4)(6K+2)²).",
		chains:    chains,
		Given:     []Condition{plain, convexTrap},
		Terms:     []*Term{convexK, conductanceBySearch},
		Parts: []Part{
			{Check: "states == 6*3^convex_k - 4"},
			{Check: "conductance <= 4 / ((6*3^convex_k - 4) * (6*convex_k + 2)^2)"},
		},
		printed: &printedForm{
			statement: "The convex trap has Φ ≤ 1/(2·3^K·(6K+2)²).",
			given:     []Condition{plain, convexTrap},
			parts:     []Part{{Check: "conductance <= 1 / (2*3^convex_k * (6*convex_k + 2)^2)"}},
		},
		families: []*family{traps},
		cap:      stateCap{500, 20_000},
	}, {
		ID:        "convex-trap-time",
		Source:    "Matthews 2008, proof of Theorem 6.6",
		Statement: "The convex trap has τ ≥ (2·3^K·(6K+2)² − 1)/2·ln(1/2ε).",
		chains:    chains,
		Given:     []Condition{plain, convexTrap},
		Terms:     []*Term{convexK},
		Parts:     []Part{timeAtLeast("(2*3^convex_k * (6*convex_k + 2)^2 - 1)/2 * log(1/(2*epsilon))")},
		families:  []*family{traps},
	}, {
		ID:        "biconvex-trap",
		Source:    "Matthews 2008, proof of Theorem 6.8",
		Statement: "The biconvex trap has 2^K−1 states, and Φ ≤ 2(K−1)/((2K−1)²(2^(K−1)−1)).",
		chains:    chains,
		Given:     []Condition{plain, biconvexTrap},
		Terms:     []*Term{biconvexK, conductanceBySearch},
		Parts: []Part{
			{Check: "states == 2^biconvex_k - 1"},
			{Check: "conductance <= 2*(biconvex_k-1) / ((2*biconvex_k-1)^2 * (2^(biconvex_k-1) - 1))"},
		},
		printed: &printedForm{
			statement: "For K > 2 the biconvex trap has 2^(K+1)−3 states, and Φ ≤ 2(K−1)/((2K−1)²(2^K−1)).",
			given:     []Condition{plain, largerBiconvexTrap},
			parts: []Part{
				{Check: "states == 2^(biconvex_k+1) - 3"},
				{Check: "conductance <= 2*(biconvex_k-1) / ((2*biconvex_k-1)^2 * (2^biconvex_k - 1))"},
			},
		},
		families: []*family{traps},
		cap:      stateCap{500, 20_000},
	}, {
		ID:        "biconvex-trap-time",
		Source:    "Matthews 2008, proof of Theorem 6.8",
		Statement: "For K > 2 the biconvex trap has τ ≥ ((2K−1)²(2^K−1) − 4K + 4)/(8K−8)·ln(1/2ε).",
		chains:    chains,
		Given:     []Condition{plain, largerBiconvexTrap},
		Terms:     []*Term{biconvexK},
		Parts: []Part{
			timeAtLeast("((2*biconvex_k-1)^2 * (2^biconvex_k - 1) - 4*biconvex_k + 4) / (8*biconvex_k - 8) * " +
				"log(1/(2*epsilon))"),
		},
		families: []*family{traps},
	}, {
		ID:     "monotone-paths",
		Source: "Matthews 2008, Lemmas 6.10 and 6.11, and the proof of Theorem 6.9",
		Statement: "With monotone rows, crossing entries can be uncrossed, a swap halves each alternating cycle, " +
			"and the paths have ρ ≤ n³·m^(2·log₂ n)/2.",
		chains: chains,
		Given:  []Condition{monotone, severalStates},
		Terms:  []*Term{stuckCrossings, brokenPaths},
		Parts: []Part{
			{Check: "stuck_crossings == 0", Trivial: trivialIf("rows that allow every entry", "m == n^2")},
			{Check: "broken_paths == 0"},
			{Check: "congestion(canonical) <= n^3 * m^(2*log2(n)) / 2", Given: []Condition{plain}, Trivial: fewStates},
		},
		families: []*family{monotoneRows, idleRows},
		cap:      stateCap{720, 5_000},
	}, {
		ID:        "monotone-time",
		Source:    "Matthews 2008, Theorem 6.9",
		Statement: "With monotone rows, τ ≤ 2n³·m^(2·log₂ n)·(2 ln(1/ε) + n ln n).",
		Note: "The bound is trivial on every instance that can be listed. " +
			"The claim `monotone-paths` checks the steps of the proof.",
		chains: chains,
		Given:  []Condition{plain, monotone, severalStates},
		Parts: []Part{{
			Check:   "mixing_time <= 2 * n^3 * m^(2*log2(n)) * (2*log(1/epsilon) + n*log(n))",
			Trivial: fewStates,
		}},
		families: []*family{monotoneRows, idleRows},
		cap:      stateCap{720, 5_000},
	}, {
		ID:     "left-aligned-coupling",
		Source: "Matthews 2008, proof of Lemma 6.13",
		Statement: "With left-aligned rows, the `left-aligned` coupling is faithful, " +
			"and never moves the last column in which the copies differ to the right.",
		chains: chains,
		Given:  []Condition{leftAligned, severalStates},
		Terms:  []*Term{unfaithful, rightmostRise, printedUnfaithful},
		Parts:  []Part{{Check: "unfaithful == 0"}, {Check: "rise <= 0"}},
		printed: &printedForm{
			statement: "With left-aligned rows, it is a faithful coupling to choose two columns, " +
				"and in both copies move the row that the first has in the left one into the right one.",
			given: []Condition{leftAligned, severalStates},
			parts: []Part{{Check: "unfaithful_pairs == 0"}},
		},
		families: []*family{monotoneRows, idleRows},
		cap:      stateCap{250, 1_000},
	}, {
		ID:        "left-aligned-time",
		Source:    "Matthews 2008, Lemma 6.13",
		Statement: "With left-aligned rows, τ ≤ n²(n−1)/2·⌈log₂(1/ε)⌉.",
		chains:    chains,
		Given:     []Condition{plain, leftAligned, severalStates},
		Parts:     []Part{{Check: "mixing_time <= n^2*(n-1)/2 * ceil(log2(1/epsilon))"}},
		families:  []*family{monotoneRows, idleRows},
		cap:       stateCap{720, 5_040},
	}, {
		ID:     "left-aligned-count",
		Source: "Matthews 2008, §6.6",
		Statement: "Rows 1..b_i with b ascending have Π(b_i−i+1) permutations, " +
			"and filling the columns from right to left draws each with the same probability.",
		chains:   chains,
		Given:    []Condition{leftAligned},
		Terms:    []*Term{rowProduct, samplerBias},
		Parts:    []Part{{Check: "states == row_product"}, {Check: "sampler_bias == 0"}},
		families: []*family{monotoneRows, idleRows},
		cap:      stateCap{20_000, 500_000},
	}}
}

// trapSize returns the term for the K at which the instance's rows are those of a trap.
// The only K that can be is sizeOf the number of rows.
func trapSize(name, spec string, sizeOf func(rows int) int, trap func(k int) []fixtures.Interval) *Term {
	return intTerm(name, "K if the rows are `"+spec+":K`, and otherwise 0",
		func(_ context.Context, t *trial) (int, error) {
			r := t.Restrictions
			k := sizeOf(r.Len())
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
	biconvexK = trapSize("biconvex_k", "biconvex-trap",
		func(rows int) int { return (rows + 1) / 2 }, fixtures.BiconvexTrap)

	classes = matrixTerm("classes", "the number of communicating classes",
		func(m *enumerate.Matrix) quantity.Quantity { return quantity.Int(len(m.Classes)) })

	stuckCrossings = intTerm("stuck_crossings",
		"the number of allowed entries (a,b) and (c,d), with a < c and b > d, for which (a,d) or (c,b) is not allowed",
		func(ctx context.Context, t *trial) (stuck int, err error) {
			r := t.Restrictions
			for a := 0; a < r.Len() && ctx.Err() == nil; a++ {
				for c := a + 1; c < r.Len(); c++ {
					stuck += crossingsStuck(r, a, c)
				}
			}
			return stuck, nil
		})

	unfaithful = intTerm("unfaithful",
		"1 if, from some pair of states, a copy does not move as the chain does, and otherwise 0",
		func(ctx context.Context, t *trial) (int, error) {
			_, err := t.Coupled(coupling.LeftAligned, coupling.Rightmost).Contraction(ctx)
			if errors.Is(err, coupling.ErrUnfaithful) {
				return 1, nil
			}
			return 0, err
		})

	rightmostRise = newTerm("rise", "the largest change, in one step, of the last column in which the copies differ",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			changes, err := t.Coupled(coupling.LeftAligned, coupling.Rightmost).Changes(ctx)
			if errors.Is(err, coupling.ErrUnfaithful) {
				return quantity.Null(err.Error()), nil
			}
			return changes.Rise, err
		})

	printedUnfaithful = intTerm("unfaithful_pairs",
		"the number of ordered pairs of states from which the printed coupling is not faithful", unfaithfulPairs)

	rowProduct = newTerm("row_product", "Π(b_i−i+1), with the rows' lengths b_i in ascending order",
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

	samplerBias = newTerm("sampler_bias",
		"the total variation distance of the sampler's exact law from the uniform one", rightToLeftBias)
)

// crossingsStuck counts the crossings of rows a < c that cannot be uncrossed.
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

// unfaithfulPairs counts the ordered pairs from which the coupling printed in Lemma 6.13 is not faithful.
func unfaithfulPairs(ctx context.Context, t *trial) (pairs int, err error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return 0, err
	}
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

// rightToLeftBias returns the total variation distance from uniform of the sampler of §6.6. From the
// last column to the first, that picks one of the rows that may take the column and have none yet.
// What it loses in dead ends counts as bias.
func rightToLeftBias(ctx context.Context, t *trial) (quantity.Quantity, error) {
	states, err := t.states(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	r := t.Restrictions
	columns := make([]int, r.Len()) // by row
	uniform := big.NewRat(1, int64(len(states)))
	var distance, shortfall big.Rat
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
		probability := new(big.Rat).SetFrac(big.NewInt(1), ways)
		shortfall.Sub(uniform, probability)
		if shortfall.Sign() > 0 {
			distance.Add(&distance, &shortfall)
		}
	}
	return quantity.Rat(&distance), nil
}
