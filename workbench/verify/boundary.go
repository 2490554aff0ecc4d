package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var degreeThree = given("Δ ≥ 3", "max_degree >= 3")

// boundaryClaims are those of Matthews 2008, chapter 3, on couplings with β ≤ 1.
func boundaryClaims() []*Claim {
	return []*Claim{
		boundary("boundary-constant", "Theorem 3.1", "the distance changes by at least δ with probability at least α",
			"D²/(αδ²)", "D^2 / (alpha*delta^2)"),
		boundary("boundary-variance", "Corollary 3.2", "E(change²) ≥ α",
			"D²/α", "D^2 / alpha"),
		boundary("boundary-linear", "Theorem 3.3", "the distance d falls by at least δ with probability at least αd/D",
			"2D²/(αδ²)", "2*D^2 / (alpha*delta^2)"),
		boundary("boundary-absolute", "Lemma 3.7", "(E|change|)² ≥ αd/D at distance d",
			"8D²/α", "8*D^2 / alpha"),
		{
			ID: "dyer-greenhill-boundary", Source: "Matthews 2008, §3.3",
			Statement: "At λ = 2/(Δ−2) the Dyer–Greenhill chain has β ≤ 1 and τ ≤ ⌈2e·n²(1+λ)⌉⌈ln(1/ε)⌉.",
			chains:    []string{"dyer-greenhill"},
			given:     []hypothesis{plain, degreeThree, given("λ = 2/(Δ−2)", "fugacity == 2/(max_degree-2)")},
			parts: []part{
				{check: "contraction(shared) <= 1"},
				{check: "mixing_time <= ceil(2*e * n^2 * (1+fugacity)) * ceil(log(1/epsilon))"},
			},
			on: []*family{dyerGreenhill}, cap: ofSpectrum,
		}, {
			ID: "colouring-boundary", Source: "Matthews 2008, Theorem 3.6 and §3.4",
			Statement: "With 2Δ colours the heat-bath chain has β ≤ 1. On the 4×4 torus, the colouring 0123/5476/2301/7654 and its XOR with 1 cannot come closer by a step at one vertex.",
			chains:    []string{"colouring"},
			given:     []hypothesis{given("Δ ≥ 1", "max_degree >= 1"), given("2Δ colours", "colours == 2*max_degree")},
			terms:     []*term{graphNamed("torus", "torus:4x4"), nearestColourings},
			parts: []part{
				{check: "contraction(shared) <= 1"},
				{check: "nearest == 16", given: []hypothesis{given("the graph torus:4x4", "torus == 1 and n == 16")}, anySize: true},
			},
			on: []*family{colourings, frozenTorus}, cap: limit{5_000, 20_000},
		},
	}
}

// boundary declares a theorem that bounds the expected meeting time, from which
// Markov's inequality bounds the mixing time.
func boundary(id, source, premise, bound, formula string) *Claim {
	couplings := everyCoupling(id, premise)
	return &Claim{
		ID: id, Source: "Matthews 2008, " + source,
		Statement: fmt.Sprintf("If β ≤ 1 and %s, then coupled copies meet in expected time at most T = %s, and τ ≤ ⌈eT⌉⌈ln(1/ε)⌉.", premise, bound),
		given:     ergodic(),
		parts: []part{
			{check: "meeting <= " + formula, forAll: couplings},
			{check: "mixing_time <= ceil(e * " + formula + ") * ceil(log(1/epsilon))", forAll: couplings},
		},
		on: everyChain, cap: ofPairs,
	}
}

// everyCoupling binds the constants of a theorem for each coupling that meets its premise.
func everyCoupling(theorem, premise string) *quantifier {
	return &quantifier{
		words: "coupling that meets the premise: `optimal` and `shared` in Hamming distance, and `optimal` in the slide metric. " +
			"`meeting` is its largest expected meeting time, `D` the metric's diameter, and `alpha` and `delta` the constants that give the best bound",
		names: []string{"meeting", "D", "alpha", "delta"},
		needs: "a coupling with β ≤ 1 under which " + premise + ", for some α > 0",
		bindings: func(ctx context.Context, t *trial) ([]binding, error) {
			return once(t, theorem, func() (bindings []binding, err error) {
				for _, names := range [][2]string{{coupling.Optimal, coupling.Hamming}, {coupling.Shared, coupling.Hamming}, {coupling.Optimal, coupling.Slide}} {
					values, err := constants(ctx, t, names[0], names[1], theorem)
					if err != nil && !errors.Is(err, coupling.ErrUnfit) {
						return nil, err
					}
					if values != nil {
						bindings = append(bindings, binding{fmt.Sprintf("%s coupling, %s metric", names[0], names[1]), values})
					}
				}
				return bindings, nil
			})
		},
	}
}

// constants returns the values that [everyCoupling] names, or nil if the theorem does not apply.
func constants(ctx context.Context, t *trial, name, metric, theorem string) ([]quantity.Quantity, error) {
	c := t.Coupled(name, metric)
	contraction, err := c.Contraction(ctx)
	if err != nil || quantity.LessEq(contraction.Beta, quantity.Int(1)) == quantity.False {
		return nil, err
	}
	changes, err := c.Changes(ctx)
	if err != nil {
		return nil, err
	}
	bounds, _ := once(t, name+" "+metric+" bounds", func() ([]coupling.Bound, error) { return changes.Bounds(t.Epsilon), nil })
	b := bounds[slices.IndexFunc(bounds, func(b coupling.Bound) bool { return b.Name == theorem })]
	if b.Meeting.IsNull() {
		return nil, nil
	}
	meeting, err := c.Meeting(ctx, workbench.Certified)
	if err == nil && quantity.LessEq(meeting.Time, b.Meeting) == quantity.Undecided {
		meeting, err = c.Meeting(ctx, workbench.Exact)
	}
	return []quantity.Quantity{meeting.Time, changes.Diameter, b.Alpha, b.Delta}, err
}

var nearestColourings = count("nearest", "the least Hamming distance between the two colourings after each takes a step at the same vertex",
	func(ctx context.Context, t *trial) (int, error) {
		first := []int{0, 1, 2, 3, 5, 4, 7, 6, 2, 3, 0, 1, 7, 6, 5, 4}
		second := slices.Clone(first)
		for v := range second {
			second[v] ^= 1
		}
		step, err := coupling.SharedStep(ctx, t.Chain, chain.FromValues(first, nil), chain.FromValues(second, nil))
		return step.Nearest, err
	})
