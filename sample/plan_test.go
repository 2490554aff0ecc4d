package sample_test

import (
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/permutation"
	"github.com/oddwalk/oddwalk/fixtures"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/sample"
)

// hurried makes its steps seem dear, so that a refusal comes after less work.
type hurried struct {
	chain.Chain
	chain.Starter
	chain.Balanced
	hints chain.Hints
}

func hurry(c chain.Chain) hurried {
	hints := chain.HintsOf(c)
	hints.StepCost, hints.Neighbours = 64, nil
	return hurried{c, c.(chain.Starter), c.(chain.Balanced), hints}
}

func (h hurried) Hints() chain.Hints                      { return h.hints }
func (h hurried) Connected() (chain.Chain, string, error) { return h, "", nil }

func TestTrapsAreRefused(t *testing.T) {
	// A trap with unequal sides, lost in a long path. No observable of the whole shows it.
	var edges []graphs.Edge
	for v := range int32(1500) {
		edges = append(edges, graphs.Edge{U: 40 + v, V: 41 + v})
		if v < 20*21 {
			edges = append(edges, graphs.Edge{U: v % 20, V: 20 + v/20})
		}
	}
	hidden := testkit.Must(hardcore.InsertDelete(graphs.New(1541, append(edges, graphs.Edge{U: 100, V: 102})), big.NewRat(1, 1)))
	// Nearly all the weight is on 60 vertices in the middle, which are joined to 6 cliques of 100.
	edges = nil
	for u := range int32(660) {
		for v := range u {
			if apart := func(v int32) bool { return 300 <= v && v < 360 }; apart(u) != apart(v) || !apart(u) && u%6 == v%6 {
				edges = append(edges, graphs.Edge{U: v, V: u})
			}
		}
	}
	remote := testkit.Must(hardcore.InsertDelete(graphs.New(660, edges), big.NewRat(1, 1)))
	for name, c := range map[string]chain.Chain{
		"remote":       hurry(remote),
		"magnet":       parse(t, "ising --graph complete:200 --interaction 2"),
		"two sides":    parse(t, "insert-delete --graph bipartite:100x100"),
		"long row":     parse(t, "transposition --intervals biconvex-trap:30"),
		"convex":       hurry(parse(t, "transposition --intervals convex-trap:12")),
		"cold torus":   hurry(parse(t, "ising --graph torus:12x12 --interaction 4")),
		"crowded grid": hurry(parse(t, "insert-delete --graph grid:12x12 --fugacity 20")),
		"hexagons":     hurry(parse(t, "broder --graph hexagons:25")),
		"hidden":       hurry(hidden),
		"still":        hurry(parse(t, "bipartite-switch --rows 1^3000 --cols 1^3000")),
		"tiny rates":   parse(t, "matrix --matrix '[0.99999999999999999999 1e-20; 3e-20 0.99999999999999999997]'"),
	} {
		if _, err := sample.New(t.Context(), c, sample.Options{Method: sample.Chain, Unproved: true}); !errors.Is(err, sample.ErrSlow) || !errors.Is(err, chain.ErrLimit) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// TestAHeavyEdgeIsFound hides a twentieth of the weight on one edge of a graph that is too
// large for its gap to be computed, and on which runs soon agree.
func TestAHeavyEdgeIsFound(t *testing.T) {
	const weight = 1800
	g := graphs.From(testkit.Must(fixtures.Graph("regular:17000,4,1")))
	g.Weights = slices.Repeat([]*big.Rat{big.NewRat(1, 1)}, len(g.Edges))
	g.Weights[777] = big.NewRat(weight, 1)
	s := testkit.Must(sample.New(t.Context(), testkit.Must(explicit.Walk(g)), sample.Options{Method: sample.Chain, Unproved: true}))
	if stay := weight / 3; s.Steps < 3*stay {
		t.Errorf("the samples are %d steps apart, and a run stays on the edge for %d", s.Steps, stay)
	}
}

func TestMovesThatMayNotConnectAreRefused(t *testing.T) {
	for spec, reason := range map[string]string{
		"colouring --graph complete:3 --colours 3":                   "6 classes",
		"colouring --graph torus:12x12 --colours 5":                  "5 colours are few",
		"transposition --graph cycle:6":                              "not intervals",
		"transposition --graph torus:20x20":                          "not intervals",
		"matching-block --graph torus:20x20 --block 1":               "inside none",
		"independent-block --graph cycle:5 --radius 0":               "inside none",
		"walk --graph g6:CK":                                         "2 components",
		"matrix --matrix '[0 1/4 3/4 0; 0 1 0 0; 0 0 0 1; 0 0 1 0]'": "reducible",
	} {
		_, err := sample.New(t.Context(), parse(t, spec), sample.Options{Method: sample.Chain})
		if !errors.Is(err, chain.ErrLimit) || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want a refusal with %q", spec, err, reason)
		}
	}
}

func TestMovesAreAdded(t *testing.T) {
	for _, spec := range []string{"directed-switch --out-degrees 1^3 --in-degrees 1^3 --lazy", "adjacent-transposition --intervals 1-3,2-2,1-3"} {
		for _, most := range []int{0, 1} {
			s, states := draw(t, parse(t, spec), sample.Options{Method: sample.Chain, MaxStates: most, Unproved: true}, 1000)
			first := mapped(states, func(s chain.State) int { return min(1, chain.Hamming(s, states[0])) })
			if p := pValue([]float64{.5, .5}, first); p < significance || len(s.Notes) == 0 {
				t.Errorf("%s, by %s: p = %g, notes %q", spec, s.Basis, p, s.Notes)
			}
		}
	}
}

// TestClaimsOfConnectionAreTrue enumerates random instances on which the proofs can go either way.
func TestClaimsOfConnectionAreTrue(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	var chains []chain.Chain
	for seed := range 60 {
		var rows []string
		for i := 1; i <= 5; i++ {
			rows = append(rows, fmt.Sprintf("%d-%d", 1+rng.IntN(i), i+rng.IntN(6-i)))
		}
		chains = append(chains, parse(t, "adjacent-transposition --intervals "+strings.Join(rows, ",")),
			parse(t, fmt.Sprintf("colouring --graph gnp:4,1/2,%d --colours 4", seed)))
	}
	derangements := make([][]int, 8)
	for i := range derangements {
		derangements[i] = slices.Repeat([]int{1}, 8)
		derangements[i][i] = 0
	}
	chains = append(chains, testkit.Must(permutation.Transposition(t.Context(), testkit.Must(permutation.FromTable(derangements)))))
	for i, c := range chains {
		wider, _, doubt := c.(chain.Connector).Connected()
		if doubt != nil && i == len(chains)-1 {
			t.Errorf("derangements: %v", doubt)
		}
		if doubt != nil {
			continue
		}
		if m, _ := lawOf(t, wider); !m.Irreducible() {
			t.Errorf("instance %d is said to be connected, and has %d classes", i, len(m.Classes))
		}
	}
}

func TestOneStateIsReturned(t *testing.T) {
	for _, spec := range []string{
		"switch --degrees 3,1,1,1", "switch --degrees 9999,1^9999", "jerrum-sinclair --graph empty:3", "contingency --rows 5 --cols 2,3",
		"transposition --graph path:2000", "knapsack --weights 2^1000 --capacity 1", "colouring --graph empty:4 --colours 1", "matrix --matrix [1]",
	} {
		c := parse(t, spec)
		for _, method := range []sample.Method{sample.Auto, sample.Exact, sample.Chain} {
			if _, states := draw(t, c, sample.Options{Method: method}, 2); c.(chain.Starter).Check(states[1]) != nil || !slices.Equal(states[0], states[1]) {
				t.Errorf("%s: got %v", spec, states)
			}
		}
	}
}

func TestStepsGrowWithTheInstance(t *testing.T) {
	for _, edges := range []int{100, 10000} {
		s := testkit.Must(sample.New(t.Context(), parse(t, fmt.Sprintf("switch --degrees 4^%d", edges/2)), sample.Options{}))
		if s.Steps < 5*edges || s.Steps > 30*edges {
			t.Errorf("%d steps for %d edges", s.Steps, edges)
		}
	}
}

func TestEasyInstancesAreNotRefused(t *testing.T) {
	for spec, want := range map[string]sample.Basis{
		"jerrum-sinclair --graph torus:30x30":                     sample.Diagnostics,
		"jerrum-sinclair --graph grid:4x40":                       sample.Drawn,
		"ising --graph torus:30x30 --interaction 3":               sample.Drawn,
		"insert-delete-slide --graph torus:30x30 --fugacity 1/10": sample.Coupling,
		"colouring --graph torus:15x15 --colours 7":               sample.Diagnostics,
		"insert-delete --graph torus:4x4":                         sample.Drawn,
		"curveball --rows 9,8,7,5,3,3,2,1 --cols 6,5,4^4,2^5,1":   sample.Drawn,
		"contingency --rows 108,286,71,127 --cols 220,215,93,64":  sample.Diagnostics,
		"knapsack --weights 1^50,7^50,100^5 --capacity 200":       sample.Diagnostics,
		"walk --graph torus:200x200":                              sample.Drawn,
	} {
		if s, err := sample.New(t.Context(), parse(t, spec), sample.Options{}); err != nil || s.Basis != want {
			t.Errorf("%s: got %+v and %v, want %s", spec, s, err, want)
		}
	}
}

func TestTheGapGivesStepsForMoreStates(t *testing.T) {
	c := parse(t, "jerrum-sinclair --graph path:15")
	m, law := lawOf(t, c)
	s, states := draw(t, c, sample.Options{Method: sample.Chain}, 10000)
	if p := pValue(law, mapped(states, m.Index)); s.Basis != sample.Gap || p < significance {
		t.Errorf("by %s: p = %g", s.Basis, p)
	}
}

func TestBadOptions(t *testing.T) {
	c, notMatching := parse(t, "jerrum-sinclair --graph path:3"), chain.State{{Cell: 0, Value: 1}, {Cell: 1, Value: 1}}
	for _, opts := range []sample.Options{{Steps: -1}, {Method: sample.Exact, Steps: 1}, {Restart: 2}, {From: &notMatching}} {
		if _, err := sample.New(t.Context(), c, opts); err == nil || errors.Is(err, chain.ErrLimit) {
			t.Errorf("%+v: got %v", opts, err)
		}
	}
}
