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
	severalStates = givenChain("at least two states", "states >= 2")
	reversible    = givenChain("a reversible chain", "reversible")
	irreducible   = givenChain("an irreducible chain", "irreducible")
	aperiodic     = givenChain("an aperiodic chain", "ergodic")
	plain         = given("the plain chain, with no --lazy or --hold", "hold == 0")
)

// standard returns the standing hypotheses of both papers, and then some more.
func standard(more ...hypothesis) []hypothesis {
	return append([]hypothesis{severalStates, reversible, irreducible, aperiodic}, more...)
}

// The caps, by the costliest thing that a claim needs.
var (
	ofMatrix   = limit{20_000, 2_000_000}
	ofSpectrum = limit{500, 5_000}
	ofPaths    = limit{400, 5_000}
	ofCuts     = limit{64, 5_000}
)

var (
	independentSetChains = []string{"insert-delete", "dyer-greenhill", "claw-free", "independent-block"}
	hardCoreChains       = append([]string{"jerrum-sinclair", "insert-delete-slide", "matching-block"}, independentSetChains...)
)

func spectralClaims() []*Claim {
	return []*Claim{{
		ID: "stationary", Source: "Matthews 2008, Lemmas 2.11, 4.4 and 5.4",
		Statement: "Each chain is in detailed balance with its stated weights, which for matchings and independent sets are λ^size.",
		given:     []hypothesis{givenChain("a chain that states its weights", "partition_function > 0")},
		terms:     []*term{unbalanced, hardCore, misweighed},
		parts: []part{
			{check: "unbalanced == 0"},
			{check: "misweighed == 0", given: []hypothesis{given("a chain on all matchings or independent sets", "hard_core == 1")}},
		},
		on: everyChainAnd(idleRows, otherRows, squares, traps), cap: ofMatrix,
	}, {
		ID: "spectral-upper", Source: "Matthews 2008, Theorem 2.21; Greenhill 2013, (1)",
		Statement: "The mixing time is at most ln(1/(ε·π_min)) times the relaxation time.",
		given:     standard(),
		parts:     []part{{check: "mixing_time <= log(1/(epsilon*pi_min)) / absolute_gap"}},
		on:        everyChain, cap: ofSpectrum,
	}, {
		ID: "spectral-lower", Source: "Matthews 2008, Theorem 2.21",
		Statement: "The mixing time is at least λ*·ln(1/2ε)/(2(1−λ*)), where λ* = max(λ₂, |λ_min|).",
		given:     standard(),
		parts:     []part{{check: "mixing_time >= (1-absolute_gap) * log(1/(2*epsilon)) / (2*absolute_gap)"}},
		on:        everyChain, cap: ofSpectrum,
	}, {
		ID: "cheeger", Source: "Matthews 2008, Theorem 2.22",
		Statement: "The gap 1−λ₂ lies between Φ²/2 and 2Φ.",
		given:     standard(),
		terms:     []*term{conductanceAlone},
		parts:     []part{{check: "conductance^2/2 <= gap"}, {check: "gap <= 2*conductance"}},
		on:        everyChain, cap: ofCuts,
	}, {
		ID: "heat-bath", Source: "Greenhill 2013, reference [9]",
		Statement: "A heat-bath chain has no negative eigenvalue.",
		chains:    []string{"insert-delete", "independent-block", "matching-block", "colouring", "ising", "curveball", "contingency"},
		given:     []hypothesis{severalStates},
		parts:     []part{{check: "smallest >= 0"}},
		on:        []*family{insertDelete, balls, squares, colourings, ising, curveball, contingency}, cap: ofSpectrum,
	}}
}

var (
	unbalanced = count("unbalanced", "1 if some transition has w(x)P(x,y) ≠ w(y)P(y,x) for the stated weights w, and otherwise 0",
		func(ctx context.Context, t *trial) (int, error) {
			m, err := t.Matrix(ctx)
			return ints.Indicator(err == nil && !m.Balanced), err
		})

	hardCore = count("hard_core", "1 if the states are all the matchings or all the independent sets of a graph",
		func(_ context.Context, t *trial) (int, error) {
			return ints.Indicator(slices.Contains(hardCoreChains, t.Spec.Chain)), nil
		})

	misweighed = count("misweighed", "the number of states whose stationary probability is not λ^size/Z",
		func(ctx context.Context, t *trial) (wrong int, err error) {
			m, err := t.Matrix(ctx)
			if err != nil || !m.Reversible {
				return m.Len(), err
			}
			var s chain.State
			shares := []*big.Rat{new(big.Rat).Inv(m.Total)} // by size
			for x := range m.Len() {
				for s = m.State(x, s); len(shares) <= len(s); {
					shares = append(shares, new(big.Rat).Mul(shares[len(shares)-1], t.Numbers["fugacity"]))
				}
				wrong += ints.Indicator(m.Pi.At(x).Cmp(shares[len(s)]) != 0)
			}
			return wrong, nil
		})

	// The usual quantity takes gap/2 as a lower bound, which would make Cheeger's
	// inequality prove itself.
	conductanceAlone = &term{
		name: "conductance", meaning: "Φ, found without help from the eigenvalues",
		compute: searchCuts(100), refine: searchCuts(1),
	}
)

// searchCuts searches with the budget divided by the given number.
func searchCuts(divisor work.Budget) func(context.Context, *trial) (quantity.Quantity, error) {
	return func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		m, err := t.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		result, err := conductance.Minimise(ctx, m, conductance.Options{Budget: t.Budget / divisor})
		return result.Conductance, err
	}
}
