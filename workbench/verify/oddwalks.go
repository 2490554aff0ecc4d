package verify

import (
	"context"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
)

func oddWalkClaims() []*Claim {
	tables := []hypothesis{
		given("positive margins", "least_margin >= 1"),
		given("at least two rows and two columns, and three of one or the other", "min(rows, cols) >= 2 and max(rows, cols) >= 3"),
		given("a row and a column with sums of at least 2", "largest_row >= 2 and largest_column >= 2"),
	}
	marginTerms := []*term{leastMargin, largestRow, largestColumn}
	return []*Claim{{
		ID: "odd-walk", Source: "Greenhill 2013, Lemma 1.1",
		Statement: "Closed odd walks of congestion η give 1/(1+λ_min) ≤ η/2, even if a state's weight is split over several.",
		given:     standard(),
		terms:     []*term{splitCongestion},
		parts: []part{
			{check: "1/smallest_gap <= odd_walk_congestion(shortest)/2"},
			{check: "1/smallest_gap <= split_congestion/2"},
			{check: "1/smallest_gap <= odd_walk_congestion(contingency)/2",
				given: []hypothesis{givenChain("tables that have the walks of Lemma 2.1", "odd_walk_congestion(contingency) > 0")}},
		},
		on: everyChain, cap: ofSpectrum,
	}, {
		ID: "odd-walk-weighted", Source: "Diaconis and Stroock 1991, Proposition 2",
		Statement: "If each step of an odd walk is as long as its resistance 1/Q, the congestion ι gives 1/(1+λ_min) ≤ ι/2.",
		given:     standard(givenChain("walks that repeat no directed transition", "repeating_walks == 0")),
		terms:     []*term{repeatingWalks, weightedCongestion},
		parts:     []part{{check: "1/smallest_gap <= weighted_congestion/2"}},
		on:        everyChain, cap: ofSpectrum,
	}, {
		ID: "self-loop", Source: "Greenhill 2013, (2)",
		Statement: "If every state has a loop, then 1/(1+λ_min) ≤ 1/(2·min P(x,x)).",
		given:     standard(givenChain("a loop at every state", "min_holding > 0")),
		parts:     []part{{check: "1/smallest_gap <= 1/(2*min_holding)"}},
		on:        everyChain, cap: ofSpectrum,
	}, {
		ID: "switch-smallest", Source: "Greenhill 2013, §2.1",
		Statement: "The switch chain stays put with probability at least 1/3, so 1/(1+λ_min) ≤ 3/2.",
		chains:    []string{"switch"},
		parts:     []part{{check: "min_holding >= 1/3"}, {check: "1/smallest_gap <= 3/2", given: []hypothesis{severalStates}}},
		on:        []*family{switches}, cap: ofSpectrum,
	}, {
		ID: "broder-smallest", Source: "Greenhill 2013, §2.2",
		Statement: "Unless the graph is a perfect matching, the chain on perfect and near-perfect matchings stays put with probability at least 1/m, so 1/(1+λ_min) ≤ m/2.",
		chains:    []string{"broder"},
		given:     []hypothesis{given("a graph that is not itself a perfect matching", "2*m > n")},
		parts:     []part{{check: "min_holding >= 1/m"}, {check: "1/smallest_gap <= m/2"}},
		on:        []*family{broder}, cap: ofSpectrum,
	}, {
		ID: "contingency-walks", Source: "Greenhill 2013, proof of Lemma 2.1",
		Statement: "Every a×b table has a closed walk of three or five steps, and a transition lies on at most 12(a−2) row walks, 12(b−2) column walks and 72(a−2)(b−2) walks of five steps.",
		chains:    []string{"contingency"},
		given:     tables,
		terms:     append([]*term{walklessTables, rowWalks, columnWalks, longWalks}, marginTerms...),
		parts: []part{
			{check: "walkless_tables == 0"},
			{check: "row_walks <= 12*(rows-2)"},
			{check: "column_walks <= 12*(cols-2)"},
			{check: "long_walks <= 72*(rows-2)*(cols-2)"},
		},
		on: []*family{contingency}, cap: ofMatrix,
	}, {
		ID: "contingency-smallest", Source: "Greenhill 2013, Lemma 2.1",
		Statement: "The heat-bath chain on a×b tables has 1/(1+λ_min) ≤ 45a³b³.",
		chains:    []string{"contingency"},
		given:     tables,
		terms:     marginTerms,
		parts:     []part{{check: "1/smallest_gap <= 45 * rows^3 * cols^3"}},
		on:        []*family{contingency}, cap: ofSpectrum,
	}, {
		ID: "knapsack-odd-walks", Source: "Greenhill 2013, Remark 1.2",
		Statement: "On knapsack solutions every closed odd walk takes a loop, so any scheme has η ≥ 1/Σ Q(x,x).",
		chains:    []string{"knapsack"},
		given:     standard(),
		terms:     []*term{parityKeeping, loopMass, splitCongestion},
		parts: []part{
			{check: "parity_keeping == 0"},
			{check: "odd_walk_congestion(shortest) >= 1/loop_mass"},
			{check: "split_congestion >= 1/loop_mass"},
		},
		on: []*family{knapsacks}, cap: ofSpectrum,
	}}
}

// ofTransitions defines a term that is read from the matrix.
func ofTransitions(name, meaning string, read func(*enumerate.Matrix) quantity.Quantity) *term {
	return define(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		m, err := t.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return read(m), nil
	})
}

var (
	splitCongestion = define("split_congestion", "η after a short search that splits each state's weight over several walks",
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

	weightedCongestion = define("weighted_congestion", "ι = max over e of Σ π(x)·Σ 1/Q(f), over the shortest odd walks w_x through e and their steps f",
		func(ctx context.Context, t *trial) (quantity.Quantity, error) {
			r, err := t.OddWalks(ctx, "shortest")
			if err != nil {
				return quantity.Quantity{}, err
			}
			return r.Weighted, nil
		})

	repeatingWalks = count("repeating_walks", "the number of shortest odd walks that take some directed transition twice",
		func(ctx context.Context, t *trial) (n int, err error) {
			r, err := t.OddWalks(ctx, "shortest")
			if err != nil {
				return 0, err
			}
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

	loopMass = ofTransitions("loop_mass", "Σ Q(x,x)", func(m *enumerate.Matrix) quantity.Quantity {
		var mass, q big.Rat
		for x := range m.Len() {
			mass.Add(&mass, q.Mul(m.Pi.At(x), m.Holds.At(x)))
		}
		return quantity.Rat(&mass)
	})

	parityKeeping = ofTransitions("parity_keeping", "the number of transitions, loops apart, that keep the parity of the number of items",
		func(m *enumerate.Matrix) quantity.Quantity {
			n := 0
			for e, y := range m.Targets {
				n += ints.Indicator(len(m.State(m.Source(e), nil))%2 == len(m.State(int(y), nil))%2)
			}
			return quantity.Int(n)
		})

	leastMargin = count("least_margin", "the least sum of a row or column",
		func(_ context.Context, t *trial) (int, error) { return slices.Min(slices.Concat(t.Rows, t.Cols)), nil })
	largestRow = count("largest_row", "the largest sum of a row",
		func(_ context.Context, t *trial) (int, error) { return slices.Max(t.Rows), nil })
	largestColumn = count("largest_column", "the largest sum of a column",
		func(_ context.Context, t *trial) (int, error) { return slices.Max(t.Cols), nil })

	walklessTables = ofTableWalks("walkless_tables", "the number of tables with no walk, or one that is not closed or takes an illegal step", noWalk)
	rowWalks       = ofTableWalks("row_walks", "the most walks of three steps in three rows that share a transition", inRows)
	columnWalks    = ofTableWalks("column_walks", "the most walks of three steps in three columns that share a transition", inColumns)
	longWalks      = ofTableWalks("long_walks", "the most walks of five steps that share a transition", fiveSteps)
)

// The kinds of walk that a table can have.
const (
	inRows = iota
	inColumns
	fiveSteps
	noWalk
)

func ofTableWalks(name, meaning string, kind int) *term {
	return count(name, meaning, func(ctx context.Context, t *trial) (int, error) {
		counts, err := once(t, "the walks of tables", func() ([noWalk + 1]int, error) { return countTableWalks(ctx, t) })
		return counts[kind], err
	})
}

// countTableWalks returns the most walks of each kind on one transition, and the
// number of tables that have none.
func countTableWalks(ctx context.Context, t *trial) (counts [noWalk + 1]int, err error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return counts, err
	}
	walker, _ := chain.As[chain.OddWalker](t.Chain)
	walkOf, err := walker.OddWalks()
	if err != nil {
		return counts, err
	}
	sharing := map[[2]int]int{} // by kind and transition
	for x := 0; x < m.Len() && ctx.Err() == nil; x++ {
		walk, err := walkOf(m.State(x, nil))
		used, closed := follow(m, x, walk)
		if err != nil || !closed {
			counts[noWalk]++
			continue
		}
		kind := kindOfWalk(walk, len(t.Cols))
		for _, e := range used {
			sharing[[2]int{kind, e}]++
			counts[kind] = max(counts[kind], sharing[[2]int{kind, e}])
		}
	}
	return counts, ctx.Err()
}

// follow returns the distinct transitions of a walk from x, and whether it is
// legal, odd and closed.
func follow(m *enumerate.Matrix, x int, walk []chain.Move) (used []int, ok bool) {
	at := x
	for _, move := range walk {
		next := m.After(at, move)
		if next < 0 || m.Transition(at, next) < 0 {
			return nil, false
		}
		used, at = append(used, m.Transition(at, next)), next
	}
	slices.Sort(used)
	return slices.Compact(used), at == x && len(walk)%2 == 1
}

func kindOfWalk(walk []chain.Move, cols int) int {
	if len(walk) == 5 {
		return fiveSteps
	}
	rows := map[int]bool{}
	for _, e := range slices.Concat(walk...) {
		rows[e.Cell/cols] = true
	}
	if len(rows) == 3 {
		return inRows
	}
	return inColumns
}
