package chaintest

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
)

// Roam checks a [chain.Starter] that is too large to list, and so reaches the code
// that a walker keeps for large instances. From each of a few starts, the moves that
// a walker reports must add up to its state, which must be one of the chain's, and a
// run must allocate nothing. It returns the share of the steps that moved.
func Roam(t testing.TB, c chain.Chain, steps int) float64 {
	t.Helper()
	const starts = 3
	starter, ok := chain.As[chain.Starter](c)
	if !ok {
		t.Fatal("the chain has no start")
	}
	rng, moves := rand.New(rand.NewPCG(5, 6)), 0
	for k := range starts {
		s, err := starter.Start(t.Context(), k, rng)
		if err != nil {
			t.Fatal(err)
		}
		if err := starter.Check(s); err != nil {
			t.Fatalf("start %d: %v", k, err)
		}
		plain, _ := chain.Plain(c)
		logged := &logger{Chain: plain, Walker: c.NewWalker(), sum: s}
		run := chain.NewRun(logged, s, rng)
		run.Advance(steps)
		moves += run.Moves
		s = run.Walker().State(nil)
		if !slices.Equal(s, logged.sum.Tidy()) {
			t.Fatalf("from start %d, the moves do not add up to the walker's state", k)
		}
		if err := starter.Check(s); err != nil {
			t.Fatalf("from start %d, a run left the states: %v", k, err)
		}
		run = chain.NewRun(c, s, rng)
		if n := testing.AllocsPerRun(8, func() { run.Advance(steps / 8) }); n > 0 {
			t.Fatalf("a run allocates %v times in %d steps", n, steps/8)
		}
	}
	return float64(moves) / float64(starts*steps)
}

// A logger is a chain with one walker, which keeps its moves.
type logger struct {
	chain.Chain
	chain.Walker
	sum chain.State
}

func (l *logger) NewWalker() chain.Walker { return l }

func (l *logger) Apply(move chain.Move) {
	l.sum = append(l.sum, move...)
	l.Walker.Apply(move)
}
