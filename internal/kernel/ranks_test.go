package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRanksArePlacesInTheSortedList(t *testing.T) {
	r := rand.New(rand.NewPCG(11, 12))
	for n := range MaxRanked + 1 {
		var keys, ranks [MaxRanked]int32
		for i := range keys {
			keys[i] = r.Int32N(400) - 200
		}
		sorted := slices.Sorted(slices.Values(keys[:n]))
		for _, level := range Levels() {
			level.Ranks(&ranks, &keys, n)
			for i, key := range keys[:n] {
				if want := slices.Index(sorted, key); int(ranks[i]) != want {
					t.Fatalf("%v: key %d of %d has the rank %d, not %d", level, i, n, ranks[i], want)
				}
			}
		}
	}
}
