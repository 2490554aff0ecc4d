package perfect

import (
	"math/big"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// graphOf joins the pairs u < v that pass a test.
func graphOf(n int, joined func(u, v int) bool) *graphs.Graph {
	var edges []graphs.Edge
	for u := range n {
		for v := u + 1; v < n; v++ {
			if joined(u, v) {
				edges = append(edges, graphs.Edge{U: int32(u), V: int32(v)})
			}
		}
	}
	return graphs.New(n, edges)
}

func TestTwinsAreCountedAndDrawnAsListed(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for tried := 0; tried < 40; {
		n := 6 + 2*rng.IntN(3)
		class, pattern := make([]int, n), rng.Uint64()
		for v := range class {
			class[v] = rng.IntN(n / 2)
		}
		g := graphOf(n, func(u, v int) bool { return pattern>>(8*min(class[u], class[v])+max(class[u], class[v]))&1 == 1 })
		want := naiveCount(g, make([]bool, n))
		if want == 0 || !graphs.Connected(g) {
			continue
		}
		tried++
		if got := must(countByTwins(t.Context(), g, time.Second)).Weight; got.Cmp(big.NewRat(int64(want), 1)) != 0 {
			t.Errorf("%v: counted %v, want %d", g.Edges, got, want)
		}
		if want < 200 {
			checkUniform(t, g, must(twinSource(t.Context(), g, time.Second)))
		}
	}
}

func TestNearlyCompleteGraphsAreCountedAsListed(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 12))
	for tried := range 60 {
		n, twoSided := 8+2*rng.IntN(3), tried%2 == 0
		g := graphOf(n, func(u, v int) bool { return (!twoSided || (u+v)%2 == 1) && rng.IntN(10) > 0 })
		got := must(countByMissing(t.Context(), g, time.Second)).Weight
		if want := naiveCount(g, make([]bool, n)); got.Cmp(big.NewRat(int64(want), 1)) != 0 {
			t.Errorf("%v: counted %v, want %d", g.Edges, got, want)
		}
	}
}

func TestLargeDenseGraphsHaveTheirClosedForms(t *testing.T) {
	const n = 60
	factorial := func(k int64) *big.Int { return new(big.Int).MulRange(1, k) }
	pairings := new(big.Int).Rsh(new(big.Int).MulRange(n+1, 2*n), n)
	// Each two of three equal parts share n/3 edges.
	threeParts := new(big.Int).Quo(factorial(2*n/3), factorial(n/3))
	threeParts.Exp(threeParts, big.NewInt(3), nil)
	seatings := new(big.Int) // Touchard's formula for the ménage numbers
	for k := range int64(n + 1) {
		term := new(big.Int).Binomial(2*n-k, k)
		term.Mul(term, big.NewInt(2*n*(1-k%2*2))).Quo(term, big.NewInt(2*n-k))
		seatings.Add(seatings, term.Mul(term, factorial(n-k)))
	}
	for name, c := range map[string]struct {
		joined func(u, v int) bool
		want   *big.Int
	}{
		"complete":    {func(_, _ int) bool { return true }, pairings},
		"three parts": {func(u, v int) bool { return u%3 != v%3 }, threeParts},
		"ménage":      {func(u, v int) bool { return (v-u)%2 == 1 && v-u != 1 && v-u != 2*n-1 }, seatings},
	} {
		if got := must(Count(t.Context(), graphOf(2*n, c.joined), time.Second)).Weight.Num(); got.Cmp(c.want) != 0 {
			t.Errorf("%s: counted %v, want %v", name, got, c.want)
		}
	}
}
