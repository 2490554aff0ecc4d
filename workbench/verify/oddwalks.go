package verify

import (
	"context"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

// oddWalkClaims are the bounds on λ_min of Greenhill 2013, and that of Diaconis and Stroock.
func oddWalkClaims() []*Claim {
	tables := []Condition{
		instanceHas("positive margins", "least_margin >= 1"),
		instanceHas("at least two rows and two columns, and three of one or the other",
			"min(rows, cols) >= 2 and max(rows, cols) >= 3"),
		instanceHas("a row and a column with sums of at least 2", "largest_row >= 2 and largest_column >= 2"),
	}
	hasTableWalks := chainHas("tables that have the walks of Lemma 2.1", "odd_walk_congestion(contingency) > 0")
	marginTerms := []*Term{leastMargin, largestRow, largestColumn}
	return []*Claim{{
		ID:     "odd-walk",
		Source: "Greenhill 2013, Lemma 1.1",
		Statement: "Closed odd walks of congestion η give 1/(1+λ_min) ≤ η/2, " +
			"even if a state's weight is split over several.",
		Given: standard(),
		Terms: []*Term{splitCongestion},
		Parts: []Part{
			{Check: "1/smallest_gap <= odd_walk_congestion(shortest)/2"},
			{Check: "1/smallest_gap <= split_congestion/2"},
			{Check: "1/smallest_gap <= odd_walk_congestion(contingency)/2", Given: []Condition{hasTableWalks}},
		},
	}, {
		ID:     "odd-walk-weighted",
		Source: "Diaconis and Stroock 1991, Proposition 2",
		Statement: "If each step of an odd walk is as long as its resistance 1/Q, " +
			"the congestion ι gives 1/(1+λ_min) ≤ ι/2.",
		Given: standard(chainHas("walks that repeat no directed transition", "repeating_walks == 0")),
		Terms: []*Term{repeatingWalks, weightedCongestion},
		Parts: []Part{{Check: "1/smallest_gap <= weighted_congestion/2"}},
	}, {
		ID:        "self-loop",
		Source:    "Greenhill 2013, (2)",
		Statement: "If every state has a loop, then 1/(1+λ_min) ≤ 1/(2·min P(x,x)).",
		Given:     standard(chainHas("a loop at every state", "min_holding > 0")),
		Parts:     []Part{{Check: "1/smallest_gap <= 1/(2*min_holding)"}},
	}, {
		ID:        "switch-smallest",
		Source:    "Greenhill 2013, §2.1",
		Statement: "The switch chain stays put with probability at least 1/3, so 1/(1+λ_min) ≤ 3/2.",
		chains:    []string{"switch"},
		Parts: []Part{
			{Check: "min_holding >= 1/3"},
			{Check: "1/smallest_gap <= 3/2", Given: []Condition{severalStates}},
		},
		families: []*family{switches},
	}, {
		ID:     "broder-smallest",
		Source: "Greenhill 2013, §2.2",
		Statement: "Unless the graph is a perfect matching, the chain on perfect and near-perfect matchings stays " +
			"put with probability at least 1/m, so 1/(1+λ_min) ≤ m/2.",
		chains:   []string{"broder"},
		Given:    []Condition{instanceHas("a graph that is not itself a perfect matching", "2*m > n")},
		Parts:    []Part{{Check: "min_holding >= 1/m"}, {Check: "1/smallest_gap <= m/2"}},
		families: []*family{broder},
	}, {
		ID:     "contingency-walks",
		Source: "Greenhill 2013, proof of Lemma 2.1",
		Statement: "Every a×b table has a closed walk of three or five steps, " +
			"and a transition lies on at most 12(a−2) row walks, " +
			"12(b−2) column walks and 72(a−2)(b−2) walks of five steps.",
		chains: []string{"contingency"},
		Given:  tables,
		Terms:  slices.Concat(tableWalkTerms, marginTerms),
		Parts: []Part{
			{Check: "walkless_tables == 0"},
			sharingAtMost("row", "12*(rows-2)"),
			sharingAtMost("column", "12*(cols-2)"),
			sharingAtMost("long", "72*(rows-2)*(cols-2)"),
		},
		families: []*family{contingency},
		cap:      matrixCap,
	}, {
		ID:        "contingency-smallest",
		Source:    "Greenhill 2013, Lemma 2.1",
		Statement: "The heat-bath chain on a×b tables has 1/(1+λ_min) ≤ 45a³b³.",
		Note: "No instance can test this, since the chain has no negative eigenvalue. " +
			"The claim `contingency-walks` checks the steps of the proof.",
		chains: []string{"contingency"},
		Given:  tables,
		Terms:  marginTerms,
		Parts: []Part{{
			Check: "1/smallest_gap <= 45 * rows^3 * cols^3",
			Trivial: trivialIf("a bound above 1, which a heat-bath chain meets in any case",
				"45 * rows^3 * cols^3 >= 1"),
		}},
		families: []*family{contingency},
	}, {
		ID:        "knapsack-odd-walks",
		Source:    "Greenhill 2013, Remark 1.2",
		Statement: "On knapsack solutions every closed odd walk takes a loop, so any scheme has η ≥ 1/Σ Q(x,x).",
		chains:    []string{"knapsack"},
		Given:     standard(),
		Terms:     []*Term{parityKeeping, loopMass, splitCongestion},
		Parts: []Part{
			{Check: "parity_keeping == 0"},
			{Check: "odd_walk_congestion(shortest) >= 1/loop_mass"},
			{Check: "split_congestion >= 1/loop_mass"},
		},
		families: []*family{knapsacks},
	}}
}

// matrixTerm returns a term that is read from the matrix.
func matrixTerm(name, meaning string, read func(*enumerate.Matrix) quantity.Quantity) *Term {
	return newTerm(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		m, err := t.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return read(m), nil
	})
}

var (
	splitCongestion = newTerm("split_congestion",
		"η after a short search that splits each state's weight over several walks",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			const budget = 100 * time.Microsecond
			p, err := t.WalkProblem(ctx)
			if err != nil {
				return quantity.Quantity{}, err
			}
			r, err := p.Best(ctx, paths.Options{Budget: budget})
			if err != nil {
				return quantity.Quantity{}, err
			}
			return r.Congestion, nil
		})

	weightedCongestion = newTerm("weighted_congestion",
		"ι = max over e of Σ π(x)·Σ 1/Q(f), over the shortest odd walks w_x through e and their steps f",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			r, err := t.OddWalks(ctx, "shortest")
			if err != nil {
				return quantity.Quantity{}, err
			}
			return r.Weighted, nil
		})

	repeatingWalks = intTerm("repeating_walks",
		"the number of shortest odd walks that take some directed transition twice",
		func(ctx context.Context, t *trial) (int, error) {
			r, err := t.OddWalks(ctx, "shortest")
			if err != nil {
				return 0, err
			}
			n := 0
			err = r.Each(ctx, func(walk paths.Route) error {
				steps := map[[2]int]bool{}
				for i, y := range walk.States[1:] {
					steps[[2]int{walk.States[i], y}] = true
				}
				n += ints.Indicator(len(steps) < len(walk.States)-1)
				return nil
			})
			return n, err
		})

	loopMass = matrixTerm("loop_mass", "Σ Q(x,x)", func(m *enumerate.Matrix) quantity.Quantity {
		var mass, q big.Rat
		for x := range m.Len() {
			mass.Add(&mass, q.Mul(m.Pi.At(x), m.Holds.At(x)))
		}
		return quantity.Rat(&mass)
	})

	parityKeeping = matrixTerm("parity_keeping",
		"the number of transitions, loops apart, that keep the parity of the number of items",
		func(m *enumerate.Matrix) quantity.Quantity {
			n := 0
			for e, y := range m.Targets {
				before := len(m.State(m.Source(e), nil))
				after := len(m.State(int(y), nil))
				n += ints.Indicator(before%2 == after%2)
			}
			return quantity.Int(n)
		})
)
