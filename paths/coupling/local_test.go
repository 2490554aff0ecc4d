package coupling_test

import (
	"math/big"
	"reflect"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/paths/coupling"
	"github.com/oddwalk/oddwalk/quantity"
)

func TestSharedStep(t *testing.T) {
	c := parse("colouring --graph torus:4x4 --colours 8").Chain
	colours := []int{0, 1, 2, 3, 5, 4, 7, 6, 2, 3, 0, 1, 7, 6, 5, 4}
	x := chain.FromValues(colours, nil)
	for i := range colours {
		colours[i] ^= 1
	}
	step := testkit.Must(coupling.SharedStep(ctx, c, x, chain.FromValues(colours, nil)))
	if step.Distance != 16 || step.Nearest != 16 {
		t.Errorf("Matthews' pair comes closer: %+v", step)
	}
	// The centre of a star is chosen with probability 1/4, and each leaf then differs with 1/2.
	step = testkit.Must(coupling.SharedStep(ctx, parse("insert-delete --graph star:4").Chain, nil,
		chain.State{{Cell: 0, Value: 1}}))
	if step.Nearest != 0 || step.Expected.RatString() != "9/8" {
		t.Errorf("got %+v", step)
	}
}

func TestDisagreement(t *testing.T) {
	// A ball of radius 1 on a cycle redraws its centre, which is held with probability λ/(1+λ) or 0.
	ball := testkit.Must(coupling.Disagreement(ctx,
		parse("independent-block --graph cycle:7 --radius 1 --fugacity 3").Chain))
	want(t, "ball", quantity.Rat(ball.Distance), "3/4")
	// With one corner of a 2×2 square taken, one change takes the opposite one. It leaves
	// no edge, where two were each held with probability 1/3.
	square := testkit.Must(coupling.Disagreement(ctx, parse("matching-block --graph torus:4x4 --block 2").Chain))
	atMost(t, "square", quantity.Frac(2, 3), quantity.Rat(square.Distance))
	atMost(t, "Lemma 4.7", quantity.Rat(square.Distance), quantity.Int(3))
	if chain.Hamming(square.With, square.Without) != 1 {
		t.Errorf("got %+v", square)
	}
}

// The Ising model on a path has the correlation ((B−1)/(B+1))^r at distance r.
func TestInfluence(t *testing.T) {
	effects := testkit.Must(coupling.Influence(ctx, build("ising --graph path:5 --interaction 2")))
	if len(effects) != 4 {
		t.Fatalf("got %v", effects)
	}
	for i, correlation := range []string{"1/3", "1/9", "1/27", "1/81"} {
		want(t, "influence", quantity.Rat(effects[i].Variation), correlation)
	}
	e := testkit.Must(coupling.Influence(ctx, build("jerrum-sinclair --graph path:3")))[0]
	if e.Variation.Cmp(big.NewRat(1, 2)) != 0 || e.Site != "0-1" || e.Changed != "1-2" {
		t.Errorf("got %+v", e)
	}
}

func TestSimulationAgainstTheExactTime(t *testing.T) {
	for _, text := range []string{
		"insert-delete --graph cycle:6 --hold 1/5", "dyer-greenhill --graph path:4 --fugacity 2",
		"ising --graph path:3 --interaction 2",
		"insert-delete --graph path:3 --fugacity 1.00000000000000000000001",
	} {
		m := build(text)
		times, _ := newNaivePairs(t, m, pose(m, coupling.Shared, "")).follow(1)
		s := testkit.Must(coupling.Simulate(ctx, m.Chain, coupling.SimulateOptions{Seed: 1, Runs: 3000}))
		lo, hi := s.Time.Bounds()
		// Twice the interval, so that no seed is lucky.
		exact := times[m.Index(s.Starts[0])*m.Len()+m.Index(s.Starts[1])]
		if exact < lo-(hi-lo)/2 || exact > hi+(hi-lo)/2 || hi-lo > exact/10 {
			t.Errorf("%s: %v, want %v", text, s.Time, exact)
		}
	}
	// Independent copies on two states meet with probability 2·(1/3)·(2/3) a step.
	s := testkit.Must(coupling.Simulate(ctx, parse("walk --graph path:2 --hold 1/3").Chain,
		coupling.SimulateOptions{Seed: 1, Runs: 3000}))
	if lo, hi := s.Time.Bounds(); s.Coupling != coupling.Independent || lo > 2.3 || hi < 2.2 {
		t.Errorf("%s: %v, want 9/4", s.Coupling, s.Time)
	}
}

func TestSimulationIsBoundedAndFreeOfThreads(t *testing.T) {
	for text, givesUp := range map[string]bool{
		"jerrum-sinclair --graph grid:3x3": true, "switch --degrees 2^5": true,
		"independent-block --graph cycle:30 --radius 6": false, "walk --graph path:2": true,
	} {
		opts := coupling.SimulateOptions{Seed: 3, Runs: 40, Steps: 5000}
		if givesUp {
			opts.Steps = 3
		}
		c := parse(text).Chain
		one := testkit.Must(coupling.Simulate(chain.WithThreads(ctx, 1), c, opts))
		many := testkit.Must(coupling.Simulate(chain.WithThreads(ctx, 4), c, opts))
		if !reflect.DeepEqual(one, many) || one.GaveUp != givesUp || one.Time.IsNull() != givesUp ||
			slices.Contains(one.Times, -1) {
			t.Errorf("%s: %+v and %+v", text, one, many)
		}
	}
}
