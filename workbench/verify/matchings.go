package verify

import (
	"context"
	"errors"
	"math/big"
	"slices"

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

func matchingClaims() []*Claim {
	anEdge := given("a graph with an edge", "m >= 1")
	sliding := []hypothesis{
		plain, degreeThree,
		given("λ ≤ (Δ + √(3Δ²−5Δ+2))/(2Δ²−5Δ+2)", "fugacity <= (max_degree + sqrt(3*max_degree^2 - 5*max_degree + 2)) / (2*max_degree^2 - 5*max_degree + 2)"),
		given("slides with probability λ/(2(λΔ+1))", "slide_chance == fugacity / (2*(fugacity*max_degree + 1))"),
	}
	return []*Claim{{
		ID: "matching-congestion", Source: "Matthews 2008, proof of Theorem 2.26",
		Statement: "The canonical paths between matchings have an injective encoding, and the plain Jerrum–Sinclair chain has ρ ≤ nm·max(1,λ)².",
		chains:    []string{"jerrum-sinclair"},
		given:     []hypothesis{anEdge},
		terms:     []*term{strayCodes, codeSharing},
		parts: []part{
			{check: "stray_codes == 0"},
			{check: "code_sharing == 1"},
			{check: "congestion(canonical) <= n * m * max(1, fugacity)^2", given: []hypothesis{plain}},
		},
		on: []*family{jerrumSinclair}, cap: limit{400, 2_000},
	}, {
		ID: "matching-time", Source: "Matthews 2008, Theorem 2.26",
		Statement: "The lazy Jerrum–Sinclair chain mixes within nm·max(1,λ)²·(4 ln(1/ε) + 2n ln n + n|ln λ|) steps.",
		chains:    []string{"jerrum-sinclair"}, lazy: true,
		given: []hypothesis{anEdge},
		parts: []part{{check: "mixing_time <= n * m * max(1, fugacity)^2 * (4*log(1/epsilon) + 2*n*log(n) + n*abs(log(fugacity)))"}},
		on:    []*family{jerrumSinclair}, cap: ofSpectrum,
	}, {
		ID: "counting-ratios", Source: "Matthews 2008, §2.1",
		Statement: "As edges are added one by one, at least half of the matchings avoid the last edge, and the product of these shares is 1 over the number of matchings.",
		chains:    []string{"jerrum-sinclair"},
		given:     []hypothesis{anEdge, given("λ = 1", "fugacity == 1")},
		terms:     []*term{leastShare, shareProduct, matchingCount},
		parts:     []part{{check: "least_share >= 1/2"}, {check: "share_product == 1/matchings"}},
		on:        []*family{jerrumSinclair}, cap: ofMatrix,
	}, {
		ID: "hexagon-bottleneck", Source: "Matthews 2008, Theorem 4.1",
		Statement: "Two chains of K hexagons have 2^(K+1) perfect matchings, and 4^K matchings that miss just the two joining vertices. For λ ≥ 1 the set S of perfect ones has Q(S,Sᶜ)/π(S) = (6K+1)/((14K+2)λ).",
		chains:    []string{"jerrum-sinclair"},
		given:     []hypothesis{given("the graph hexagons:K", "hexagons >= 1")},
		terms:     []*term{hexagonsInChain, perfectMatchings, jointsMissed, escape},
		parts: []part{
			{check: "perfect == 2^(hexagons+1)", anySize: true},
			{check: "joints_missed == 4^hexagons", anySize: true},
			{check: "escape == (6*hexagons+1) / ((14*hexagons+2)*fugacity)", given: []hypothesis{plain, given("λ ≥ 1", "fugacity >= 1")}, anySize: true},
		},
		on: []*family{hexagons},
	}, {
		ID: "slide-contraction", Source: "Matthews 2008, proof of Theorem 4.5",
		Statement: "Up to the theorem's fugacity, the insert-delete-slide chain has β ≤ 1 in the metric where a slide costs 1+min(x,1), with x = (1+λ)/(λ(Δ−1)).",
		chains:    []string{"insert-delete-slide"},
		given:     sliding,
		terms:     []*term{slideChance, slideContraction},
		parts:     []part{{check: "slide_contraction <= 1"}},
		on:        []*family{insertDeleteSlide}, cap: ofNeighbour,
	}, {
		ID: "slide-time", Source: "Matthews 2008, Theorem 4.5",
		Statement: "Up to the theorem's fugacity, the insert-delete-slide chain has τ ≤ ⌈e·m²·max(m(1+λ)+1, 2m(Δ+1/λ)+1)⌉⌈ln(1/ε)⌉. The theorem's n is read as the number of edges.",
		chains:    []string{"insert-delete-slide"},
		given:     sliding,
		terms:     []*term{slideChance},
		parts:     []part{{check: "mixing_time <= ceil(e * m^2 * max(m*(1+fugacity) + 1, 2*m*(max_degree + 1/fugacity) + 1)) * ceil(log(1/epsilon))"}},
		on:        []*family{insertDeleteSlide}, cap: ofSpectrum,
	}}
}

var (
	slideChance = define("slide_chance", "the value of `--slide`, or its default", func(_ context.Context, t *trial) (quantity.Quantity, error) {
		if t.Numbers["slide"] != nil {
			return t.Parameter("slide"), nil
		}
		fugacity := t.Parameter("fugacity")
		return fugacity.Div(fugacity.Mul(quantity.Int(2 * t.Graph.MaxDegree())).Add(quantity.Int(2))), nil
	})

	slideContraction = define("slide_contraction", "β of the optimal coupling in the slide metric",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			c, err := t.Coupled(coupling.Optimal, coupling.Slide).Contraction(ctx)
			return c.Beta, err
		})

	leastShare = define("least_share", "the least share, over i, of the matchings of the first i edges that avoid edge i",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			shares, err := edgeShares(ctx, t)
			if err != nil {
				return quantity.Quantity{}, err
			}
			return quantity.Min(shares...), nil
		})
	shareProduct = define("share_product", "the product of the shares", func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		shares, err := edgeShares(ctx, t)
		product := quantity.Int(1)
		for _, share := range shares {
			product = product.Mul(share)
		}
		return product, err
	})
	matchingCount = define("matchings", "the number of matchings, counted without listing them",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			return countOf(ctx, frontier.Matchings(t.Graph))
		})

	hexagonsInChain = count("hexagons", "K if the graph is `hexagons:K`, and otherwise 0", func(_ context.Context, t *trial) (int, error) {
		k := t.Graph.N / 12
		return k * ints.Indicator(k > 0 && t.Graph.N == 12*k+2 && slices.Equal(t.Graph.Edges, graphs.From(fixtures.Hexagons(k)).Edges)), nil
	})
	perfectMatchings = define("perfect", "the number of perfect matchings",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			return countOf(ctx, frontier.NearPerfect(t.Graph, 0))
		})
	jointsMissed = define("joints_missed", "the number of matchings that miss just the first and last vertices",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			inner := make([]int32, t.Graph.N-2)
			for i := range inner {
				inner[i] = int32(i + 1)
			}
			return countOf(ctx, frontier.NearPerfect(graphs.Induced(t.Graph, inner), 0))
		})
	escape = define("escape", "Q(S,Sᶜ)/π(S) for the set S of perfect matchings", escapeFromPerfect)
)

func countOf(ctx context.Context, plan *frontier.Plan) (quantity.Quantity, error) {
	const maxNodes = 1 << 22
	total, err := plan.Count(ctx, big.NewRat(1, 1), maxNodes)
	if err != nil {
		return quantity.Quantity{}, err
	}
	return quantity.Rat(total), nil
}

// edgeShares lists the matchings of each initial run of edges afresh, so that the
// product of the shares does not cancel by construction.
func edgeShares(ctx context.Context, t *trial) ([]quantity.Quantity, error) {
	return once(t, "the shares of the edges", func() (shares []quantity.Quantity, err error) {
		for last := range t.Graph.Edges {
			c, err := hardcore.JerrumSinclair(graphs.New(t.Graph.N, slices.Clone(t.Graph.Edges[:last+1])), big.NewRat(1, 1))
			if err != nil {
				return nil, err
			}
			all, avoiding := 0, 0
			err = c.List(ctx, func(s chain.State) bool {
				all, avoiding = all+1, avoiding+1-s.At(last)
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

// escapeFromPerfect replays the rule from each perfect matching. They weigh alike, and
// are listed with the near-perfect ones alone, since all matchings are far too many.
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
	walker, replayer := t.Chain.NewWalker(), enumerate.NewReplayer()
	leaving, steps, size := new(big.Rat), 0, t.Graph.N/2
	var s chain.State
	for x := range listing.Len() {
		if s = listing.State(x, s); len(s) < size {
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
