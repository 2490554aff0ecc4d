package verify

import (
	"context"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/work"
)

var (
	noClaw    = given("a graph with no claw", "claw_free")
	degreeTwo = given("Δ ≥ 2", "max_degree >= 2")
)

func clawFreeClaims() []*Claim {
	chains, on := []string{"claw-free"}, []*family{clawFree}
	return []*Claim{{
		ID: "claw-free-difference", Source: "Matthews 2008, Lemma 5.2",
		Statement: "In a graph with no claw, the symmetric difference of two independent sets induces paths and even cycles.",
		chains:    independentSetChains,
		given:     []hypothesis{noClaw},
		terms:     []*term{tangledPairs},
		parts:     []part{{check: "tangled_pairs == 0"}},
		on:        on, cap: ofPaths,
	}, {
		ID: "claw-free-congestion", Source: "Matthews 2008, Lemma 5.6 and the proof of Theorem 5.5",
		Statement: "The lazy claw-free chain has ρ ≤ 2·max(1,Δ−1)·n²·max(1,λ)².",
		chains:    chains, lazy: true,
		given: []hypothesis{noClaw},
		parts: []part{{check: "congestion(canonical) <= 2 * max(1, max_degree-1) * n^2 * max(1, fugacity)^2"}},
		printed: &printed{
			says:  "The lazy claw-free chain has ρ ≤ (Δ−1)·n²·max(1,λ)².",
			given: []hypothesis{noClaw, degreeTwo},
			parts: []part{{check: "congestion(canonical) <= (max_degree-1) * n^2 * max(1, fugacity)^2"}},
		},
		on: on, cap: ofPaths,
	}, {
		ID: "claw-free-encoding", Source: "Matthews 2008, Lemma 5.6 and the remark after Theorem 5.5",
		Statement: "Each code is an independent set. At most max(1,Δ−1) pairs share a code on one transition, and only one if the graph has no 4-cycle.",
		chains:    chains,
		given:     []hypothesis{noClaw},
		terms:     []*term{strayCodes, codeSharing},
		parts: []part{
			{check: "stray_codes == 0"},
			{check: "code_sharing <= max(1, max_degree-1)"},
			{check: "code_sharing == 1", given: []hypothesis{given("a graph with no 4-cycle", "not has_four_cycle")}},
		},
		on: on, cap: limit{400, 2_000},
	}, {
		ID: "claw-free-time", Source: "Matthews 2008, Theorem 5.5",
		Statement: "The lazy claw-free chain mixes within 2(Δ−1)n²·max(1,λ)²·(2 ln(1/ε) + n(ln 2 + |ln λ|)) steps.",
		chains:    chains, lazy: true,
		given: []hypothesis{noClaw, degreeTwo},
		parts: []part{{check: "mixing_time <= 2*(max_degree-1) * n^2 * max(1, fugacity)^2 * (2*log(1/epsilon) + n*(log(2) + abs(log(fugacity))))"}},
		on:    on, cap: ofSpectrum,
	}, {
		ID: "claw-free-lattices", Source: "Matthews 2008, §5.1 and §5.2",
		Statement: "Line graphs and the kagome lattice have no claw.",
		given:     []hypothesis{given("a graph named line:… or kagome:…", "line_graph + kagome == 1")},
		terms:     []*term{graphNamed("line_graph", "line:"), graphNamed("kagome", "kagome:"), graphNamed("triangular", "triangular:"), claws},
		parts:     []part{{check: "claws == 0", anySize: true}},
		printed: &printed{
			says:  "Line graphs, the kagome lattice and the triangular lattice have no claw.",
			given: []hypothesis{given("a graph named line:…, kagome:… or triangular:…", "line_graph + kagome + triangular == 1")},
			parts: []part{{check: "claws == 0", anySize: true}},
		},
		on: []*family{lattices},
	}}
}

func graphNamed(name, prefix string) *term {
	return count(name, "1 if the graph's name begins with `"+prefix+"`", func(_ context.Context, t *trial) (int, error) {
		return ints.Indicator(t.Graph != nil && strings.HasPrefix(t.Spec.Flags["graph"], prefix)), nil
	})
}

var claws = count("claws", "1 if the graph has a claw, and otherwise 0", func(_ context.Context, t *trial) (int, error) {
	_, found := graphs.Claw(t.Graph)
	return ints.Indicator(found), nil
})

var tangledPairs = count("tangled_pairs", "the number of pairs of states whose difference induces a vertex of degree 3 or an odd cycle",
	func(ctx context.Context, t *trial) (tangled int, err error) {
		states, err := t.states(ctx)
		var difference []int32
		for x := 0; x < len(states) && ctx.Err() == nil; x++ {
			work.Report(ctx, "comparing states", x, len(states))
			for _, other := range states[:x] {
				difference = difference[:0]
				for _, e := range slices.Concat(states[x], other).Tidy() {
					if e.Value == 1 {
						difference = append(difference, int32(e.Cell))
					}
				}
				induced := graphs.Induced(t.Graph, difference)
				_, even := graphs.Bipartition(induced)
				tangled += ints.Indicator(induced.MaxDegree() > 2 || !even)
			}
		}
		return tangled, err
	})

// states returns the states in the order of the matrix.
func (t *trial) states(ctx context.Context) ([]chain.State, error) {
	return once(t, "the states", func() ([]chain.State, error) {
		m, err := t.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		states := make([]chain.State, m.Len())
		for x := range states {
			states[x] = m.State(x, nil)
		}
		return states, nil
	})
}
