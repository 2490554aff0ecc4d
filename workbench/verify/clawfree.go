package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
)

var (
	noClaw    = instanceHas("a graph with no claw", "claw_free")
	degreeTwo = instanceHas("Δ ≥ 2", "max_degree >= 2")
)

// clawFreeClaims are those of Matthews 2008, §5.1, on independent sets of a graph with no claw.
func clawFreeClaims() []*Claim {
	chains := []string{"claw-free"}
	families := []*family{clawFree}
	noDegreeThree := trivialIf("a graph with no vertex of degree 3", "max_degree <= 2")
	return []*Claim{{
		ID:     "claw-free-difference",
		Source: "Matthews 2008, Lemma 5.2",
		Statement: "In a graph with no claw, the symmetric difference of two independent sets induces paths and even " +
			"cycles.",
		chains:   independentSetChains,
		Given:    []Condition{noClaw},
		Terms:    []*Term{tangledPairs},
		Parts:    []Part{{Check: "tangled_pairs == 0", Trivial: noDegreeThree}},
		families: families,
		cap:      pathsCap,
	}, {
		ID:        "claw-free-congestion",
		Source:    "Matthews 2008, Lemma 5.6 and the proof of Theorem 5.5",
		Statement: "The lazy claw-free chain has ρ ≤ 2·max(1,Δ−1)·n²·max(1,λ)².",
		chains:    chains,
		lazy:      true,
		Given:     []Condition{noClaw},
		Parts:     []Part{{Check: "congestion(canonical) <= 2 * max(1, max_degree-1) * n^2 * max(1, fugacity)^2"}},
		printed: &printedForm{
			statement: "The lazy claw-free chain has ρ ≤ (Δ−1)·n²·max(1,λ)².",
			given:     []Condition{noClaw, degreeTwo},
			parts:     []Part{{Check: "congestion(canonical) <= (max_degree-1) * n^2 * max(1, fugacity)^2"}},
		},
		families: families,
		cap:      pathsCap,
	}, {
		ID:     "claw-free-encoding",
		Source: "Matthews 2008, Lemma 5.6 and the remark after Theorem 5.5",
		Statement: "Each code is an independent set. At most max(1,Δ−1) pairs share a code on one transition, " +
			"and only one if the graph has no 4-cycle.",
		chains: chains,
		Given:  []Condition{noClaw},
		Terms:  []*Term{strayCodes, codeSharing},
		Parts: []Part{{
			Check:   "stray_codes == 0",
			Trivial: trivialIf("a graph with no edge, in which every set is independent", "m == 0"),
		}, {
			Check:   "code_sharing <= max(1, max_degree-1)",
			Trivial: trivialIf("no shared code, so that the factor Δ−1 is not used", "code_sharing == 1"),
		}, {
			Check:   "code_sharing == 1",
			Given:   []Condition{instanceHas("a graph with no 4-cycle", "not has_four_cycle")},
			Trivial: onePathEach,
		}},
		families: []*family{clawFree, twinnedCycles},
		cap:      stateCap{400, 2_000},
	}, {
		ID:        "claw-free-time",
		Source:    "Matthews 2008, Theorem 5.5",
		Statement: "The lazy claw-free chain mixes within 2(Δ−1)n²·max(1,λ)²·(2 ln(1/ε) + n(ln 2 + |ln λ|)) steps.",
		chains:    chains,
		lazy:      true,
		Given:     []Condition{noClaw, degreeTwo},
		Parts: []Part{{
			Check: "mixing_time <= 2*(max_degree-1) * n^2 * max(1, fugacity)^2 * (2*log(1/epsilon) + n*(log(2) + " +
				"abs(log(fugacity))))",
		}},
		families: families,
	}, {
		ID:        "claw-free-lattices",
		Source:    "Matthews 2008, §5.1 and §5.2",
		Statement: "Line graphs and the kagome lattice have no claw.",
		Given:     []Condition{instanceHas("a graph named line:… or kagome:…", "line_graph + kagome == 1")},
		Terms: []*Term{graphNamed("line_graph", "line:"), graphNamed("kagome", "kagome:"),
			graphNamed("triangular", "triangular:"), claws},
		Parts: []Part{{Check: "claws == 0", Trivial: noDegreeThree, anySize: true}},
		printed: &printedForm{
			statement: "Line graphs, the kagome lattice and the triangular lattice have no claw.",
			given: []Condition{
				instanceHas("a graph named line:…, kagome:… or triangular:…", "line_graph + kagome + triangular == 1"),
			},
			parts: []Part{{Check: "claws == 0", Trivial: noDegreeThree, anySize: true}},
		},
		families: []*family{lattices},
	}}
}

// graphNamed returns a term that tells whether the graph's name has a prefix.
func graphNamed(name, prefix string) *Term {
	return intTerm(name, "1 if the graph's name begins with `"+prefix+"`",
		func(_ context.Context, t *trial) (int, error) {
			return ints.Indicator(t.Graph != nil && strings.HasPrefix(t.Spec.Flags["graph"], prefix)), nil
		})
}

var claws = intTerm("claws", "1 if the graph has a claw, and otherwise 0",
	func(_ context.Context, t *trial) (int, error) {
		_, found := graphs.Claw(t.Graph)
		return ints.Indicator(found), nil
	})

var tangledPairs = intTerm("tangled_pairs",
	"the number of pairs of states whose difference induces a vertex of degree 3 or an odd cycle", countTangledPairs)

func countTangledPairs(ctx context.Context, t *trial) (int, error) {
	states, err := t.states(ctx)
	if err != nil {
		return 0, err
	}
	tangled := 0
	var difference []int32
	for x := 0; x < len(states) && ctx.Err() == nil; x++ {
		work.Report(ctx, "comparing states", x, len(states))
		for _, other := range states[:x] {
			difference = difference[:0]
			for _, e := range slices.Concat(states[x], other).Tidy() { // which adds the two sets
				if e.Value == 1 {
					difference = append(difference, int32(e.Cell))
				}
			}
			induced := graphs.Induced(t.Graph, difference)
			_, bipartite := graphs.Bipartition(induced)
			tangled += ints.Indicator(induced.MaxDegree() > 2 || !bipartite)
		}
	}
	return tangled, ctx.Err()
}
