package mmatrix

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/internal/testkit"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Blocks of a few states give a small chain as many tiles as a large one has.
func TestBlocksAndThreadsChangeNoSolution(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for trial := range 12 {
		n := 35 + rng.IntN(12)
		s := stoppedAt(randomRates(rng, n, 2+rng.IntN(8), rng.Float64), rng.IntN(n), rng.IntN(n))
		side := Side(trial%2 == 0)
		solve := func(threads int) Solution {
			ctx := work.WithThreads(t.Context(), threads)
			it := newIteration(s, side)
			it.op = newOperator(ctx, s, side, trial%3)
			return testkit.Must(it.solve(ctx, ones(n), time.Second))
		}
		alone, shared := solve(1), solve(3)
		wantSolution(t, fmt.Sprint("trial ", trial), alone, gauss(s, side, ones(n), 200))
		if alone.Error != shared.Error || !slices.Equal(alone.Values, shared.Values) {
			t.Errorf("trial %d: the threads changed the solution", trial)
		}
	}
}

// However many blocks and threads there are, each state sees the new values of all before it.
func TestASweepIsGaussAndSeidels(t *testing.T) {
	const n = 50
	rng := rand.New(rand.NewPCG(11, 12))
	s := stoppedAt(randomRates(rng, n, 9, rng.Float64), 20)
	for _, side := range []Side{Left, Right} {
		var a [n][n]float64
		var d [n]float64
		s.eachArc(func(x, y int32, e int) {
			d[x] += s.Floats[e]
			if side == Left {
				x, y = y, x
			}
			a[x][y] = s.Floats[e]
		})
		u, b, got := make([]float64, n), make([]float64, n), make([]float64, n)
		for x := range u {
			u[x], b[x] = rng.Float64(), rng.Float64()
		}
		u[20] = 0
		ctx := work.WithThreads(t.Context(), 3)
		newOperator(ctx, s, side, 1).sweep(ctx, got, u, b, nil)
		for x := range u {
			sum := b[x]
			for y := range u {
				sum += a[x][y] * u[y]
			}
			if !s.Stopped[x] {
				u[x] = sum / d[x]
			}
			if !(math.Abs(got[x]-u[x]) <= 1e-13*u[x]) {
				t.Fatalf("entry %d is %v, want %v", x, got[x], u[x])
			}
		}
	}
}
