package verify

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// The hypotheses that many claims share.
var (
	severalStates = chainHas("at least two states", "states >= 2")
	reversible    = chainHas("a reversible chain", "reversible")
	irreducible   = chainHas("an irreducible chain", "irreducible")
	aperiodic     = chainHas("an aperiodic chain", "ergodic")
	statesWeights = chainHas("a chain that states its weights", "partition_function > 0")
	plain         = instanceHas("the plain chain, with no --lazy or --hold", "hold == 0")
)

var neverMoves = trivialIf("a chain that never moves", "transitions == 0")

// timeAtLeast returns the part which says that the mixing time is at least the given expression.
func timeAtLeast(bound string) Part {
	return Part{Check: "mixing_time >= " + bound, Trivial: trivialIf("a bound of at most one step", bound+" <= 1")}
}

// standard returns the standing hypotheses of both papers, and then some more.
func standard(more ...Condition) []Condition {
	return append([]Condition{severalStates, reversible, irreducible, aperiodic}, more...)
}

var (
	independentSetChains = []string{"insert-delete", "dyer-greenhill", "claw-free", "independent-block"}
	hardCoreChains       = slices.Concat(matchingChains, independentSetChains)
	matchingChains       = []string{"jerrum-sinclair", "insert-delete-slide", "matching-block"}
)

// spectralClaims are those on the stationary law, eigenvalues and conductance of any chain.
func spectralClaims() []*Claim {
	return []*Claim{{
		ID:     "stationary",
		Source: "Matthews 2008, Lemmas 2.11, 4.4 and 5.4",
		Statement: "Each chain is in detailed balance with its stated weights, " +
			"which for matchings and independent sets are λ^size.",
		Given: []Condition{statesWeights},
		Terms: []*Term{unbalanced, hardCore, misweighed},
		Parts: []Part{
			{Check: "unbalanced == 0", Trivial: neverMoves},
			{
				Check: "misweighed == 0",
				Given: []Condition{instanceHas("a chain on all matchings or independent sets", "hard_core == 1")},
			},
		},
		families: everyChainAnd(idleRows, otherRows, squares, traps),
		cap:      matrixCap,
	}, {
		ID:        "detailed-balance",
		Source:    "Matthews 2008, Lemma 2.8",
		Statement: "A law in detailed balance is stationary, and if the chain is ergodic there is no other.",
		Given:     []Condition{statesWeights, chainHas("weights in detailed balance", "unbalanced == 0")},
		Terms:     []*Term{unbalanced, unstationary},
		Parts: []Part{
			{Check: "unstationary == 0", Trivial: neverMoves},
			{Check: "gap > 0", Given: []Condition{severalStates, irreducible, aperiodic}},
		},
	}, {
		ID:        "spectral-upper",
		Source:    "Matthews 2008, Theorem 2.21; Greenhill 2013, (1)",
		Statement: "The mixing time is at most ln(1/(ε·π_min)) times the relaxation time.",
		Given:     standard(),
		Parts:     []Part{{Check: "mixing_time <= log(1/(epsilon*pi_min)) / absolute_gap"}},
	}, {
		ID:        "spectral-lower",
		Source:    "Matthews 2008, Theorem 2.21",
		Statement: "The mixing time is at least λ*·ln(1/2ε)/(2(1−λ*)), where λ* = max(λ₂, |λ_min|).",
		Given:     standard(),
		Parts:     []Part{timeAtLeast("(1-absolute_gap) * log(1/(2*epsilon)) / (2*absolute_gap)")},
	}, {
		ID:        "cheeger",
		Source:    "Matthews 2008, Theorem 2.22",
		Statement: "The gap 1−λ₂ lies between Φ²/2 and 2Φ.",
		Given:     standard(),
		Terms:     []*Term{conductanceBySearch},
		Parts: []Part{
			{Check: "conductance^2/2 <= gap"},
			{Check: "gap <= 2*conductance", Trivial: trivialIf("2Φ = 2, which no gap exceeds", "conductance >= 1")},
		},
		cap: cutsCap,
	}, {
		ID:        "heat-bath",
		Source:    "Greenhill 2013, reference [9]",
		Statement: "A heat-bath chain has no negative eigenvalue.",
		chains: []string{
			"insert-delete", "independent-block", "matching-block", "colouring", "ising", "curveball", "contingency",
		},
		Given: []Condition{severalStates},
		Parts: []Part{{
			Check:   "smallest >= 0",
			Trivial: trivialIf("a chain that holds with probability at least 1/2 everywhere", "min_holding >= 1/2"),
		}},
		families: []*family{insertDelete, balls, squares, colourings, ising, curveball, contingency},
	}}
}

var (
	unbalanced = intTerm("unbalanced",
		"1 if some transition has w(x)P(x,y) ≠ w(y)P(y,x) for the stated weights w, and otherwise 0",
		func(ctx context.Context, t *trial) (int, error) {
			m, err := t.Matrix(ctx)
			return ints.Indicator(err == nil && !m.Balanced), err
		})

	hardCore = intTerm("hard_core", "1 if the states are all the matchings or all the independent sets of a graph",
		func(_ context.Context, t *trial) (int, error) {
			return ints.Indicator(t.isOneOf(hardCoreChains)), nil
		})

	misweighed = intTerm("misweighed", "the number of states whose stationary probability is not λ^size/Z",
		countMisweighed)

	unstationary = intTerm("unstationary", "the number of states y with Σ w(x)P(x,y) ≠ w(y), for the stated weights w",
		countUnstationary)

	// The usual quantity takes gap/2 as a lower bound, which would make Cheeger's
	// inequality prove itself.
	conductanceBySearch = &Term{
		Name:    "conductance",
		Meaning: "Φ, found without help from the eigenvalues",
		compute: searchCuts(100),
		refine:  searchCuts(1),
	}
)

func countMisweighed(ctx context.Context, t *trial) (int, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return 0, err
	}
	if !m.Reversible {
		return m.Len(), nil
	}
	bySize := []*big.Rat{new(big.Rat).Inv(m.Total)} // λ^size/Z
	wrong := 0
	var s chain.State
	for x := range m.Len() {
		s = m.State(x, s)
		for len(bySize) <= len(s) {
			bySize = append(bySize, new(big.Rat).Mul(bySize[len(bySize)-1], t.Numbers["fugacity"]))
		}
		wrong += ints.Indicator(m.Pi.At(x).Cmp(bySize[len(s)]) != 0)
	}
	return wrong, nil
}

func countUnstationary(ctx context.Context, t *trial) (int, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return 0, err
	}
	weighted, _ := chain.As[chain.Weighted](t.Chain) // as the hypotheses say
	weights := make([]*big.Rat, m.Len())
	inflow := make([]big.Rat, m.Len())
	var flow big.Rat
	for x := range weights {
		weights[x] = weighted.Weight(m.State(x, nil))
		for _, e := range m.Entries(x, nil) {
			inflow[e.To].Add(&inflow[e.To], flow.Mul(weights[x], e.Prob))
		}
	}
	wrong := 0
	for y, weight := range weights {
		wrong += ints.Indicator(inflow[y].Cmp(weight) != 0)
	}
	return wrong, nil
}

// searchCuts returns a search for the conductance, with the trial's budget divided by the given number.
func searchCuts(divisor work.Budget) termFunc {
	return func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		m, err := t.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		result, err := conductance.Minimise(ctx, m, conductance.Options{Budget: t.Budget / divisor})
		return result.Conductance, err
	}
}
