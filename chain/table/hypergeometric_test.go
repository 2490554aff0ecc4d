package table

import (
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/chaintest"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

func newDice() *chain.Dice { return chain.NewDice(rand.New(rand.NewPCG(1, 2))) }

// fits is a chi-square test, in which the outcomes that are seldom expected count as one.
func fits(seen, expected []float64) bool {
	pooledSeen, pooledExpected := []float64{1}, []float64{1}
	for k := range seen {
		if expected[k] < 5 {
			pooledSeen[0] += seen[k]
			pooledExpected[0] += expected[k]
			continue
		}
		pooledSeen = append(pooledSeen, seen[k])
		pooledExpected = append(pooledExpected, expected[k])
	}
	law := distuv.ChiSquared{K: float64(len(pooledSeen))}
	return law.Survival(stat.ChiSquare(pooledSeen, pooledExpected)) > 1e-5
}

func TestCornersHaveTheHypergeometricLaw(t *testing.T) {
	const draws = 40_000
	dice := newDice()
	for _, b := range []block{
		{3, 4, 9}, {24, 30, 40}, {25, 25, 50}, {30, 30, 31}, {30, 40, 1000}, {90, 60, 100}, {1500, 1200, 3000},
		{40, 1 << 37, 1 << 40},
	} {
		least, most := b.bounds()
		binomial := func(n, k int) *big.Int { return new(big.Int).Binomial(int64(n), int64(k)) }
		seen, expected := make([]float64, most-least+1), make([]float64, most-least+1)
		samples := new(big.Float).SetInt(binomial(b.total, b.row))
		for corner := max(least, b.mode()-70); corner <= min(most, b.mode()+70); corner++ {
			ways := new(big.Int).Mul(binomial(b.col, corner), binomial(b.total-b.col, b.row-corner))
			share, _ := new(big.Float).Quo(new(big.Float).SetInt(ways), samples).Float64()
			expected[corner-least] = draws * share
		}
		for range draws {
			seen[b.draw(dice)-least]++
		}
		if !fits(seen, expected) {
			t.Errorf("%+v: saw %v, expected %.0f", b, seen, expected)
		}
		if fits(seen[1:], expected[:most-least]) {
			t.Errorf("%+v: a law that is off by one fits too", b)
		}
	}
}

func TestHypergeometricDrawsAndTotalMatchTheListing(t *testing.T) {
	const draws = 20_000
	for _, m := range []Margins{
		{Rows: []int{0}, Cols: []int{0}},
		{Rows: []int{2}, Cols: []int{1, 0, 1}},
		{Rows: []int{3, 2, 2}, Cols: []int{3, 2, 2}},
		{Rows: []int{2, 0, 2, 1}, Cols: []int{1, 2, 1, 1, 0}},
		{Rows: []int{60, 50}, Cols: []int{70, 40}},
	} {
		c := testkit.Must(Hypergeometric(m))
		matrix := chaintest.Conform(t, c)
		total := testkit.Must(c.Count(t.Context(), time.Second)).Weight
		if total.Cmp(matrix.Total) != 0 {
			t.Errorf("%v: the total is %s, want %s", m, total, matrix.Total)
		}
		seen, expected := make([]float64, matrix.Len()), make([]float64, matrix.Len())
		for x := range expected {
			expected[x] = draws * matrix.Pi.Float(x)
		}
		draw, dice := testkit.Must(c.Exact(t.Context(), 0)).NewDraw(), newDice()
		for range draws {
			seen[matrix.Index(testkit.Must(draw(t.Context(), dice, nil)))]++
		}
		if !fits(seen, expected) {
			t.Errorf("%v: saw %v, expected %.0f", m, seen, expected)
		}
	}
}

func TestHypergeometricAtAnySize(t *testing.T) {
	// A cell has the mean r·c/N and the variance r·c·(N−r)(N−c)/N²(N−1).
	const draws, unit = 4000, 1 << 36
	c := testkit.Must(Hypergeometric(Margins{Rows: []int{unit, 2 * unit, 3 * unit}, Cols: []int{4 * unit, unit, unit}}))
	draw, dice := testkit.Must(c.Exact(t.Context(), 0)).NewDraw(), newDice()
	var scores []float64
	for range draws {
		cell := float64(testkit.Must(draw(t.Context(), dice, nil)).At(8))
		scores = append(scores, (cell-unit/2)/math.Sqrt(unit*45.0/216))
	}
	if mean, variance := stat.MeanVariance(scores, nil); math.Abs(mean) > 0.07 || math.Abs(variance-1) > 0.1 {
		t.Errorf("a standardised cell has the mean %g and the variance %g", mean, variance)
	}
	_, counting := c.Count(t.Context(), time.Minute)
	listing := c.List(t.Context(), func(chain.State) bool { return true })
	if !errors.Is(counting, chain.ErrLimit) || !errors.Is(listing, chain.ErrLimit) {
		t.Errorf("vast weights are not refused: %v; %v", counting, listing)
	}
	if chaintest.Roam(t, c, 1000) == 0 {
		t.Error("no step moved")
	}

	sums := slices.Repeat([]int{3}, 20_000)
	sparse := testkit.Must(Hypergeometric(Margins{Rows: sums, Cols: sums}))
	draw = testkit.Must(sparse.Exact(t.Context(), 0)).NewDraw()
	if err := sparse.Check(testkit.Must(draw(t.Context(), dice, nil))); err != nil {
		t.Error(err)
	}
}
