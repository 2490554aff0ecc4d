package table

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func TestBothDealersHaveOneMatrix(t *testing.T) {
	for _, m := range []Margins{
		{Rows: []int{2, 1, 3, 2}, Cols: []int{3, 2, 2, 1}},
		{Rows: []int{3, 5}, Cols: []int{1, 1, 1, 0, 1, 2, 1, 1}},
		{Rows: []int{1, 69}, Cols: slices.Repeat([]int{1}, 70)},
	} {
		byBits, byLists := testkit.Must(Curveball(m)), testkit.Must(Curveball(m))
		byBits.newWalker, byLists.newWalker = newBitRows, newDealer
		got, want := chaintest.Conform(t, byBits), chaintest.Conform(t, byLists)
		for x := range want.Len() {
			for y := range want.Len() {
				if got.Prob(x, y).Cmp(want.Prob(x, y)) != 0 {
					t.Fatalf("%v: the dealers differ from %s to %s", m, want.Spell(x), want.Spell(y))
				}
			}
		}
	}
}

// In a uniform deal, the first row's share of any set of columns is hypergeometric.
func TestLongRowsAreDealtUniformly(t *testing.T) {
	const width, deals = 150, 6000
	for _, own := range []int{9, 60, 131} {
		c := testkit.Must(Curveball(Margins{Rows: []int{own, width - own}, Cols: slices.Repeat([]int{1}, width)}))
		rng := rand.New(rand.NewPCG(1, 2))
		run := chain.NewRun(c.trading(newBitRows), testkit.Must(c.Start(t.Context(), 0, rng)), rng)
		for _, set := range []struct{ first, end int }{{0, 5}, {40, 100}, {128, 150}} {
			sums := block{row: own, col: set.end - set.first, total: width}
			least, most := sums.bounds()
			seen := make([]float64, most-least+1)
			var s chain.State
			for range deals {
				run.Advance(1)
				s = run.Walker().State(s)
				outside := func(e chain.Entry) bool { return e.Cell < set.first || e.Cell >= set.end }
				seen[len(slices.DeleteFunc(s, outside))-least]++
			}
			var expected []float64
			for _, p := range sums.law().Probabilities() {
				count, _ := new(big.Rat).Mul(p, big.NewRat(deals, 1)).Float64()
				expected = append(expected, count)
			}
			if !fits(seen, expected) {
				t.Errorf("%d ones in the columns %v: saw %v, expected %.0f", own, set, seen, expected)
			}
		}
	}
}
