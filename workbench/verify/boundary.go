package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var degreeThree = instanceHas("Δ ≥ 3", "max_degree >= 3")

// boundaryClaims are those of Matthews 2008, chapter 3, on couplings with β ≤ 1.
func boundaryClaims() []*Claim {
	return []*Claim{
		meetingClaim("boundary-constant", "Theorem 3.1",
			"the distance changes by at least δ with probability at least α",
			"D²/(αδ²)", "D^2 / (alpha*delta^2)"),
		meetingClaim("boundary-variance", "Corollary 3.2", "E(change²) ≥ α",
			"D²/α", "D^2 / alpha"),
		meetingClaim("boundary-linear", "Theorem 3.3",
			"the distance d falls by at least δ with probability at least αd/D",
			"2D²/(αδ²)", "2*D^2 / (alpha*delta^2)"),
		meetingClaim("boundary-absolute", "Lemma 3.7", "(E|change|)² ≥ αd/D at distance d",
			"8D²/α", "8*D^2 / alpha"),
		{
			ID:        "dyer-greenhill-boundary",
			Source:    "Matthews 2008, §3.3",
			Statement: "At λ = 2/(Δ−2) the Dyer–Greenhill chain has β ≤ 1 and τ ≤ ⌈2e·n²(1+λ)⌉⌈ln(1/ε)⌉.",
			chains:    []string{"dyer-greenhill"},
			Given:     []Condition{plain, degreeThree, instanceHas("λ = 2/(Δ−2)", "fugacity == 2/(max_degree-2)")},
			Parts: []Part{
				{Check: "contraction(shared) <= 1"},
				{Check: "mixing_time <= ceil(2*e * n^2 * (1+fugacity)) * ceil(log(1/epsilon))"},
			},
			families: []*family{dyerGreenhill},
		},
	}
}

// meetingClaim returns a theorem that bounds the expected meeting time, from which
// Markov's inequality bounds the mixing time. The bound is given in words and as a formula.
func meetingClaim(id, source, premise, bound, formula string) *Claim {
	couplings := everyCoupling(id, premise)
	return &Claim{
		ID:     id,
		Source: "Matthews 2008, " + source,
		Statement: fmt.Sprintf("If β ≤ 1 and %s, then coupled copies meet in expected time at most T = %s, "+
			"and τ ≤ ⌈eT⌉⌈ln(1/ε)⌉.", premise, bound),
		Given: ergodic(),
		Parts: []Part{
			{Check: "meeting <= " + formula, forAll: couplings},
			{Check: "mixing_time <= ceil(e * " + formula + ") * ceil(log(1/epsilon))", forAll: couplings},
		},
		cap: pairChainCap,
	}
}

// everyCoupling binds the constants of a theorem for each coupling that meets its premise.
func everyCoupling(theorem, premise string) *quantifier {
	return &quantifier{
		words: "coupling that meets the premise: `optimal` and `shared` in Hamming distance, and `optimal` in " +
			"the slide metric. `meeting` is its largest expected meeting time, `D` the metric's diameter, " +
			"and `alpha` and `delta` the constants that give the best bound",
		names: []string{"meeting", "D", "alpha", "delta"},
		needs: "a coupling with β ≤ 1 under which " + premise + ", for some α > 0",
		bindings: func(ctx context.Context, t *trial) ([]binding, error) {
			return once(t, theorem, func() ([]binding, error) { return couplingBindings(ctx, t, theorem) })
		},
	}
}

// A metricCoupling names a coupling and a metric of package coupling.
type metricCoupling struct{ coupling, metric string }

// couplingBindings returns the bindings of [everyCoupling].
func couplingBindings(ctx context.Context, t *trial, theorem string) ([]binding, error) {
	var bindings []binding
	for _, choice := range []metricCoupling{
		{coupling.Optimal, coupling.Hamming}, {coupling.Shared, coupling.Hamming}, {coupling.Optimal, coupling.Slide},
	} {
		values, err := boundaryConstants(ctx, t, choice, theorem)
		if err != nil && !errors.Is(err, coupling.ErrUnfit) {
			return nil, err
		}
		if values != nil {
			where := fmt.Sprintf("%s coupling, %s metric", choice.coupling, choice.metric)
			bindings = append(bindings, binding{where, values})
		}
	}
	return bindings, nil
}

// boundaryConstants returns the values that [everyCoupling] names, or nil if the theorem does not apply.
func boundaryConstants(
	ctx context.Context, t *trial, choice metricCoupling, theorem string,
) ([]quantity.Quantity, error) {
	coupled := t.Coupled(choice.coupling, choice.metric)
	contraction, err := coupled.Contraction(ctx)
	if err != nil || quantity.LessEq(contraction.Beta, quantity.Int(1)) == quantity.False {
		return nil, err
	}
	changes, err := coupled.Changes(ctx)
	if err != nil {
		return nil, err
	}
	// The bounds on the mixing time are not read, so those at any ε will do.
	bounds, _ := once(t, choice, func() ([]coupling.Bound, error) { return changes.Bounds(t.Epsilon), nil })
	bound := bounds[slices.IndexFunc(bounds, func(b coupling.Bound) bool { return b.Name == theorem })]
	if bound.Meeting.IsNull() {
		return nil, nil
	}
	meeting, err := coupled.Meeting(ctx, workbench.Certified)
	if err == nil && quantity.LessEq(meeting.Time, bound.Meeting) == quantity.Undecided {
		meeting, err = coupled.Meeting(ctx, workbench.Exact)
	}
	return []quantity.Quantity{meeting.Time, changes.Diameter, bound.Alpha, bound.Delta}, err
}
