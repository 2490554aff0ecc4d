package sample_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/chain/spin"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/sample/count"
)

// planted returns a random graph that has each edge with the given chance, unless the rule forbids it.
func planted(n int32, chance float64, forbidden func(u, v int32) bool) *graphs.Graph {
	rng := rand.New(rand.NewPCG(3, 4))
	var edges []graphs.Edge
	for v := range n {
		for u := range v {
			if rng.Float64() < chance && !forbidden(u, v) {
				edges = append(edges, graphs.Edge{U: u, V: v})
			}
		}
	}
	return graphs.New(int(n), edges)
}

func wantUnproved(t *testing.T, name string, err error) {
	t.Helper()
	if limit, ok := errors.AsType[*chain.LimitError](err); !ok || limit.Resource != sample.LimitProof {
		t.Errorf("%s: got %v, want a refusal for want of proof", name, err)
	}
}

// TestHiddenPhasesAreRefused plants most of the weight where no start is, and no run need ever go.
func TestHiddenPhasesAreRefused(t *testing.T) {
	// The subsets of 40 scattered vertices outweigh all the other independent sets.
	sets := planted(240, 0.5, func(u, v int32) bool { return u%6 == 3 && v%6 == 3 })
	// Few edges lie within the two sides of one cut, so it outweighs all the other cuts.
	side := func(v int32) int32 { return v * v % 7 % 2 }
	cut := planted(200, 0.2, func(u, v int32) bool { return side(u) == side(v) && (u+v)%5 > 0 })
	// The small side of a complete bipartite graph keeps its few colours, since the large one holds all the rest.
	halves := planted(320, 1, func(u, v int32) bool { return u < 20 == (v < 20) })
	for name, c := range map[string]chain.Chain{
		"independent sets": testkit.Must(hardcore.InsertDelete(sets, big.NewRat(1, 1))),
		"antiferromagnet":  testkit.Must(spin.NewIsing(cut, big.NewRat(1, 2))),
		"colourings":       testkit.Must(spin.NewColouring(t.Context(), halves, 22)),
	} {
		_, err := sample.New(t.Context(), c, sample.Options{MaxStates: 100})
		wantUnproved(t, name, err)
		if name != "antiferromagnet" { // which has no estimate at all
			_, err = count.Estimate(t.Context(), c, count.Options{})
			wantUnproved(t, name+", counted", err)
		}
	}
}

func TestEachGroundIsNamed(t *testing.T) {
	for _, test := range []struct {
		spec string
		opts sample.Options
		want sample.Ground
	}{
		{"insert-delete --graph torus:70x70", sample.Options{Unproved: true}, sample.ByExactness},
		{"insert-delete --graph petersen --fugacity 9", sample.Options{Method: sample.Chain}, sample.ByProvedSteps},
		{"insert-delete --graph torus:8x8", sample.Options{Method: sample.Chain}, sample.ByTheorem},
		{"knapsack --weights 1^40 --capacity 18", sample.Options{Method: sample.Chain}, sample.ByDiagnostics},
		{
			"colouring --graph torus:8x8 --colours 6",
			sample.Options{Method: sample.Chain, Unproved: true}, sample.Unproved,
		},
		{"insert-delete --graph bipartite:50x50", sample.Options{Steps: 1}, sample.NoGround},
	} {
		if s := testkit.Must(sample.New(t.Context(), parse(t, test.spec), test.opts)); s.Ground != test.want {
			t.Errorf("%s: the ground is %q, want %q", test.spec, s.Ground, test.want)
		}
	}
}

// replaced is a chain of whose mixing nothing is known, but which offers another.
type replaced struct {
	hurried
	other chain.Chain
}

func (r replaced) Substitute() (chain.Chain, string) { return r.other, "the other chain" }

func TestAutoRunsTheSubstitute(t *testing.T) {
	other := parse(t, "knapsack --weights 1^40 --capacity 18")
	c := replaced{hurry(other), other}
	s := testkit.Must(sample.New(t.Context(), c, sample.Options{MaxStates: 1}))
	if s.Ground != sample.ByDiagnostics || !strings.Contains(strings.Join(s.Notes, ""), "the other chain") {
		t.Errorf("got %q, with the notes %q", s.Ground, s.Notes)
	}
	_, err := sample.New(t.Context(), c, sample.Options{Method: sample.Chain, MaxStates: 1})
	wantUnproved(t, "the chain itself", err)
}

func TestExactDrawsMatchClosedForms(t *testing.T) {
	density := func(sites float64) func(chain.Chain, chain.State) float64 {
		return func(_ chain.Chain, s chain.State) float64 { return float64(len(s)) / sites }
	}
	agreeing := func(edges float64) func(chain.Chain, chain.State) float64 {
		return func(c chain.Chain, s chain.State) float64 { return chain.HintsOf(c).Observables()[1].Of(s) / edges }
	}
	// Two vertices at distance 2 on a long cycle share one of q colours with probability 1/(q−1).
	twoApart := func(_ chain.Chain, s chain.State) float64 {
		colours, same := make([]int, 20000), 0.0
		chain.Fill(colours, s)
		for v := 2; v < len(colours); v++ {
			if colours[v] == colours[v-2] {
				same++
			}
		}
		return same / float64(len(colours)-2)
	}
	negative := func(_ chain.Chain, s chain.State) float64 { return math.Round(float64(len(s)) / (24 * 24)) }
	for _, test := range []struct {
		spec, how string
		draws     int
		of        func(chain.Chain, chain.State) float64
		want      float64
	}{
		{"ising --graph torus:24x24 --interaction 3", "cluster", 40, agreeing(1152), 0.96252}, // Onsager
		{"ising --graph torus:24x24 --interaction 3", "cluster", 40, negative, 0.5},
		{"ising --graph torus:24x24 --interaction 1/3", "cluster", 40, agreeing(1152), 1 - 0.96252},
		{"ising --graph cycle:20001 --interaction 1/2", "past", 10, agreeing(20001), 1.0 / 3},
		{"ising --graph path:20001 --interaction 9", "forest", 10, agreeing(20000), 0.9},
		{"insert-delete --graph torus:70x70", "past", 20, density(4900), 0.226570815}, // Baxter's hard squares
		{"insert-delete --graph path:20000 --fugacity 2", "forest", 10, density(20000), 1.0 / 3},
		{"jerrum-sinclair --graph path:20001 --fugacity 6", "forest", 10, density(20000), 0.4},
		{"colouring --graph cycle:20000 --colours 7", "past", 10, twoApart, 1.0 / 6},
		{"colouring --graph path:20000 --colours 3", "forest", 30, twoApart, 0.5},
	} {
		c := parse(t, test.spec)
		s, states := draw(t, c, sample.Options{Seed: 1}, test.draws)
		var values []float64
		for _, state := range states {
			values = append(values, test.of(c, state))
		}
		mean, deviation := stat.MeanStdDev(values, nil)
		allowed := 4 * stat.StdErr(deviation, float64(test.draws))
		if math.Abs(mean-test.want) > allowed || !strings.Contains(s.How, test.how) {
			t.Errorf("%s, drawn %s: the mean is %g, want %g", test.spec, s.How, mean, test.want)
		}
	}
}

// trapdoor is a chain on free spins, of which one run falls, once only, into the state with all spins −,
// and stays there.
type trapdoor struct {
	hurried
	fallen *bool
}

type trapdoorWalker struct {
	chain.Walker
	fallen       *bool
	loads, steps int
	now          chain.State
}

const trapdoorSpins = 40

func (c trapdoor) Connected() (chain.Chain, string, error) { return c, "", nil }

func (c trapdoor) NewWalker() chain.Walker {
	return &trapdoorWalker{Walker: c.hurried.NewWalker(), fallen: c.fallen}
}

// Start gives only random states, so that none is the trap.
func (c trapdoor) Start(ctx context.Context, _ int, rng *rand.Rand) (chain.State, error) {
	return c.hurried.Start(ctx, 2, rng)
}

func (w *trapdoorWalker) Load(s chain.State) {
	w.loads, w.steps = w.loads+1, 0
	w.Walker.Load(s)
}

func (w *trapdoorWalker) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	w.steps++
	w.now = w.State(w.now)
	switch {
	case len(w.now) == trapdoorSpins:
		return move
	case *w.fallen || w.loads < 2 || w.steps < 200: // the first load only finds the spacing
		return w.Walker.Step(at, dice, move)
	}
	*w.fallen = true
	for cell := range trapdoorSpins {
		if w.now.At(cell) == 0 {
			move = append(move, chain.Entry{Cell: cell, Value: 1})
		}
	}
	return move
}

// TestASlowJumpIsNotForgotten would pass the diagnostics in any round after that of the jump.
func TestASlowJumpIsNotForgotten(t *testing.T) {
	spins := hurry(parse(t, "ising --graph empty:40 --interaction 1"))
	spins.hints.StepCost = 1 << 12
	opts := sample.Options{Method: sample.Chain, MaxStates: 1, Unproved: true}
	for _, hasFallen := range []bool{true, false} {
		_, err := sample.New(chain.WithThreads(t.Context(), 1), trapdoor{spins, new(hasFallen)}, opts)
		if hasFallen && err != nil || !hasFallen && !errors.Is(err, sample.ErrSlow) {
			t.Errorf("with a jump to come: %v; got %v", !hasFallen, err)
		}
	}
}
