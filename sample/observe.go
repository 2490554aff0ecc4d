package sample

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// observables returns the family's own, and the distance from each of the starts.
func observables(c chain.Chain, starts []chain.State) []chain.Observable {
	var all []chain.Observable
	if own := chain.HintsOf(c).Observables; own != nil {
		all = own()
	}
	if cells, _ := c.Space().Cells(); cells == 1 {
		return append(all, chain.Linear("place in the list", func(int) float64 { return 1 }))
	}
	for k, start := range starts {
		all = append(all, chain.Observable{
			Name: fmt.Sprintf("distance from start %d", k+1),
			Of:   func(s chain.State) float64 { return float64(chain.Hamming(start, s)) },
		})
	}
	return all
}

// stepsFrom returns the least number of steps from a start, in an irreducible chain.
func stepsFrom(m *enumerate.Matrix, k int, start chain.State) chain.Observable {
	steps := graphs.Steps(m.Len(), int32(m.Index(start)), func(x int32) []int32 {
		_, targets := m.Row(int(x))
		return targets
	})
	return chain.Observable{
		Name: fmt.Sprintf("steps from start %d", k+1),
		Of:   func(s chain.State) float64 { return float64(steps[m.Index(s)]) },
	}
}

// lingering returns the two states in which a run lingers longest, as far as one random
// function f shows. The mean of f after t lazy steps is much the same from all starts that
// have been forgotten by then, so it is least and greatest at those that have not.
func lingering(ctx context.Context, m *enumerate.Matrix, rng *rand.Rand) ([]chain.State, error) {
	f := make([]float64, m.Len())
	next := make([]float64, m.Len())
	for x := range f {
		f[x] = rng.NormFloat64()
	}
	for range min(256, max(32, 1<<25/max(1, len(m.Targets)))) {
		for x := range f {
			first, targets := m.Row(x)
			drift := 0.0
			for k, y := range targets {
				// The conversion forbids a fused multiply-add, whose rounding differs by machine.
				drift += float64(m.Moves.Float(first+k) * (f[y] - f[x]))
			}
			next[x] = f[x] + drift/2
		}
		f, next = next, f
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	return []chain.State{m.State(floats.MinIdx(f), nil), m.State(floats.MaxIdx(f), nil)}, nil
}
