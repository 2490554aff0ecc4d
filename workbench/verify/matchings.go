package verify

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

// matchingClaims are those of Matthews 2008 on chains that change a matching by an edge or two.
func matchingClaims() []*Claim {
	anEdge := instanceHas("a graph with an edge", "m >= 1")
	hexagonChains := instanceHas("the graph hexagons:K", "hexagons >= 1")
	highFugacity := instanceHas("λ ≥ 1", "fugacity >= 1")
	sliding := []Condition{
		plain, degreeThree,
		instanceHas("λ ≤ (Δ + √(3Δ²−5Δ+2))/(2Δ²−5Δ+2)",
			"fugacity <= (max_degree + sqrt(3*max_degree^2 - 5*max_degree + 2)) / (2*max_degree^2 - 5*max_degree + 2)"),
		instanceHas("slides with probability λ/(2(λΔ+1))", "slide_chance == fugacity / (2*(fugacity*max_degree + 1))"),
	}
	return []*Claim{{
		ID:     "matching-congestion",
		Source: "Matthews 2008, proof of Theorem 2.26",
		Statement: "The canonical paths between matchings have an injective encoding, " +
			"and the plain Jerrum–Sinclair chain has ρ ≤ nm·max(1,λ)².",
		chains: []string{"jerrum-sinclair"},
		Given:  []Condition{anEdge},
		Terms:  []*Term{strayCodes, codeSharing},
		Parts: []Part{
			{Check: "stray_codes == 0"},
			{Check: "code_sharing == 1", Trivial: onePathEach},
			{Check: "congestion(canonical) <= n * m * max(1, fugacity)^2", Given: []Condition{plain}},
		},
		families: []*family{jerrumSinclair},
		cap:      stateCap{400, 2_000},
	}, {
		ID:        "matching-time",
		Source:    "Matthews 2008, Theorem 2.26",
		Statement: "The lazy Jerrum–Sinclair chain mixes within nm·max(1,λ)²·(4 ln(1/ε) + 2n ln n + n|ln λ|) steps.",
		chains:    []string{"jerrum-sinclair"},
		lazy:      true,
		Given:     []Condition{anEdge},
		Parts: []Part{{
			Check: "mixing_time <= n * m * max(1, fugacity)^2 * (4*log(1/epsilon) + 2*n*log(n) + n*abs(log(fugacity)))",
		}},
		families: []*family{jerrumSinclair},
	}, {
		ID:     "counting-ratios",
		Source: "Matthews 2008, §2.1",
		Statement: "As edges are added one by one, at least half of the matchings avoid the last edge, " +
			"and the product of these shares is 1 over the number of matchings.",
		chains:   []string{"jerrum-sinclair"},
		Given:    []Condition{anEdge, instanceHas("λ = 1", "fugacity == 1")},
		Terms:    []*Term{leastShare, shareProduct, matchingCount},
		Parts:    []Part{{Check: "least_share >= 1/2"}, {Check: "share_product == 1/matchings"}},
		families: []*family{jerrumSinclair},
		cap:      matrixCap,
	}, {
		ID:     "hexagon-bottleneck",
		Source: "Matthews 2008, Theorem 4.1",
		Statement: "Two chains of K hexagons have 2^(K+1) perfect matchings, " +
			"and 4^K matchings that miss just the two joining vertices. " +
			"For λ ≥ 1 the set S of perfect ones has Q(S,Sᶜ)/π(S) = (6K+1)/((14K+2)λ).",
		chains: []string{"jerrum-sinclair"},
		Given:  []Condition{hexagonChains},
		Terms:  []*Term{hexagonsInChain, perfectMatchings, jointsMissed, escape},
		Parts: []Part{
			{Check: "perfect == 2^(hexagons+1)", anySize: true},
			{Check: "joints_missed == 4^hexagons", anySize: true},
			{
				Check:   "escape == (6*hexagons+1) / ((14*hexagons+2)*fugacity)",
				Given:   []Condition{plain, highFugacity},
				anySize: true,
			},
		},
		families: []*family{hexagons},
	}, {
		ID:     "hexagon-time",
		Source: "Matthews 2008, proof of Theorem 4.1",
		Statement: "On two chains of K hexagons, with λ ≥ 1, the Jerrum–Sinclair chain has τ ≥ (2λ/(6K+1) − " +
			"2)·ln(1/2ε). The proof takes λ = 2^(K−1)/p(K), for a polynomial p.",
		Note: "In our copy the last line of the proof has 1/2ε with no logarithm. The line before has it, " +
			"and it is read as meant.",
		chains:   []string{"jerrum-sinclair"},
		Given:    []Condition{plain, hexagonChains, highFugacity, instanceHas("ε < 1/2", "epsilon < 1/2")},
		Terms:    []*Term{hexagonsInChain},
		Parts:    []Part{timeAtLeast("(2*fugacity/(6*hexagons+1) - 2) * log(1/(2*epsilon))")},
		families: []*family{heavyHexagons},
		cap:      stateCap{2_000, 5_000},
	}, {
		ID:     "slide-contraction",
		Source: "Matthews 2008, proof of Theorem 4.5",
		Statement: "Up to the theorem's fugacity, the insert-delete-slide chain has β ≤ 1 in the metric where a " +
			"slide costs 1+min(x,1), with x = (1+λ)/(λ(Δ−1)).",
		chains:   []string{"insert-delete-slide"},
		Given:    sliding,
		Terms:    []*Term{slideChance, slideContraction},
		Parts:    []Part{{Check: "slide_contraction <= 1"}},
		families: []*family{insertDeleteSlide},
		cap:      contractionCap,
	}, {
		ID:     "slide-time",
		Source: "Matthews 2008, Theorem 4.5",
		Statement: "Up to the theorem's fugacity, the insert-delete-slide chain has τ ≤ ⌈e·m²·max(m(1+λ)+1, " +
			"2m(Δ+1/λ)+1)⌉⌈ln(1/ε)⌉. The theorem's n is read as the number of edges.",
		chains: []string{"insert-delete-slide"},
		Given:  sliding,
		Terms:  []*Term{slideChance},
		Parts: []Part{{
			Check: "mixing_time <= ceil(e * m^2 * max(m*(1+fugacity) + 1, 2*m*(max_degree + 1/fugacity) + 1)) * " +
				"ceil(log(1/epsilon))",
		}},
		families: []*family{insertDeleteSlide},
	}}
}

var (
	slideChance = newTerm("slide_chance", "the value of `--slide`, or its default",
		func(_ context.Context, t *trial) (quantity.Quantity, error) {
			if t.Numbers["slide"] != nil {
				return t.Parameter("slide"), nil
			}
			fugacity := t.Parameter("fugacity")
			return fugacity.Div(fugacity.Mul(quantity.Int(2 * t.Graph.MaxDegree())).Add(quantity.Int(2))), nil
		})

	slideContraction = newTerm("slide_contraction", "β of the optimal coupling in the slide metric",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			c, err := t.Coupled(coupling.Optimal, coupling.Slide).Contraction(ctx)
			return c.Beta, err
		})

	leastShare = newTerm("least_share",
		"the least share, over i, of the matchings of the first i edges that avoid edge i",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			shares, err := edgeShares(ctx, t)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return quantity.Min(shares...), nil
		})
	shareProduct = newTerm("share_product", "the product of the shares",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			shares, err := edgeShares(ctx, t)
			product := quantity.Int(1)
			for _, share := range shares {
				product = product.Mul(share)
			}
			return product, err
		})
	matchingCount = newTerm("matchings", "the number of matchings, counted without listing them",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			return countOf(ctx, frontier.Matchings(t.Graph))
		})

	hexagonsInChain = intTerm("hexagons", "K if the graph is `hexagons:K`, and otherwise 0",
		func(_ context.Context, t *trial) (int, error) {
			k := t.Graph.N / 12
			if k == 0 || t.Graph.N != 12*k+2 {
				return 0, nil
			}
			return k * ints.Indicator(slices.Equal(t.Graph.Edges, graphs.From(fixtures.Hexagons(k)).Edges)), nil
		})
	perfectMatchings = newTerm("perfect", "the number of perfect matchings",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			return countOf(ctx, frontier.NearPerfect(t.Graph, 0))
		})
	jointsMissed = newTerm("joints_missed", "the number of matchings that miss just the first and last vertices",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			inner := make([]int32, t.Graph.N-2)
			for i := range inner {
				inner[i] = int32(i + 1)
			}
			return countOf(ctx, frontier.NearPerfect(graphs.Induced(t.Graph, inner), 0))
		})
	escape = newTerm("escape", "Q(S,Sᶜ)/π(S) for the set S of perfect matchings", escapeFromPerfect)
)

// countOf returns the number of structures that a plan describes, without listing them.
func countOf(ctx context.Context, plan *frontier.Plan) (quantity.Quantity, error) {
	total, err := plan.Count(ctx, big.NewRat(1, 1), time.Second)
	if err != nil {
		return quantity.Quantity{}, err
	}
	return quantity.Rat(total), nil
}

// edgeShares returns, for each i, the share of the matchings of the first i edges that avoid edge i.
// It lists them afresh each time, so that the product of the shares does not cancel by construction.
func edgeShares(ctx context.Context, t *trial) ([]quantity.Quantity, error) {
	return once(t, "the shares of the edges", func() (shares []quantity.Quantity, err error) {
		for last := range t.Graph.Edges {
			subgraph := graphs.New(t.Graph.N, slices.Clone(t.Graph.Edges[:last+1]))
			c, err := hardcore.JerrumSinclair(subgraph, big.NewRat(1, 1))
			if err != nil {
				return nil, err
			}
			all, avoiding := 0, 0
			err = c.List(ctx, func(s chain.State) bool {
				all++
				avoiding += 1 - s.At(last)
				return true
			})
			if err = errors.Join(err, ctx.Err()); err != nil {
				return nil, err
			}
			shares = append(shares, quantity.Frac(avoiding, all))
		}
		return shares, nil
	})
}

// escapeFromPerfect returns the probability that a step leaves the perfect matchings, by replaying
// the rule from each. They weigh alike, and are listed with the near-perfect ones alone, since all
// matchings are far too many.
func escapeFromPerfect(ctx context.Context, t *trial) (quantity.Quantity, error) {
	const maxListed = 200_000
	nearPerfect, err := hardcore.Broder(t.Graph)
	if err != nil {
		return quantity.Quantity{}, err
	}
	listing, err := enumerate.List(ctx, nearPerfect, enumerate.Options{MaxStates: maxListed})
	if errors.Is(err, work.ErrLimit) {
		err = work.Limitf("there are more than %d perfect and near-perfect matchings to list", maxListed)
	}
	if err != nil {
		return quantity.Quantity{}, err
	}
	walker := t.Chain.NewWalker()
	replayer := enumerate.NewReplayer()
	size := t.Graph.N / 2 // of a perfect matching
	leaving := new(big.Rat)
	steps := 0
	var s chain.State
	for x := range listing.Len() {
		s = listing.State(x, s)
		if len(s) < size {
			continue
		}
		walker.Load(s)
		for edge := range t.Graph.Edges {
			steps++
			err := replayer.Outcomes(ctx, walker, chain.Site{I: edge}, func(move chain.Move, p *big.Rat) {
				if len(s.After(move)) < size {
					leaving.Add(leaving, p)
				}
			})
			if err != nil {
				return quantity.Quantity{}, err
			}
		}
	}
	return quantity.Rat(leaving).Div(quantity.Int(steps)), nil
}
