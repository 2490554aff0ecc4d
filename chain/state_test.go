package chain_test

import (
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
)

func TestHammingCountsTheCellsThatDiffer(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for trial := range 500 {
		a, b, want := make([]int, trial%30), make([]int, trial%30), 0
		for cell := range a {
			a[cell], b[cell] = rng.IntN(1+trial%4), rng.IntN(1+trial%7)/2
			if a[cell] != b[cell] {
				want++
			}
		}
		if got := chain.Hamming(chain.FromValues(a, nil), chain.FromValues(b, nil)); got != want {
			t.Fatalf("%v and %v differ in %d cells, not %d", a, b, want, got)
		}
	}
}
