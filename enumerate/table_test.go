package enumerate_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/explicit"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/testkit"
)

// replayed hides a chain's table.
type replayed struct{ chain.Chain }

// tabulated gives a chain a table, and counts the fractions that are asked of it.
type tabulated struct {
	chain.Chain
	rows  [][]*big.Rat
	asked *int
}

func (c tabulated) Table() *chain.Table {
	t := &chain.Table{Offsets: []int{0}}
	for _, row := range c.rows {
		for y, p := range row {
			if p.Sign() > 0 {
				t.Targets = append(t.Targets, int32(y))
				t.Floats = append(t.Floats, fraction.Float(p))
			}
		}
		t.Offsets = append(t.Offsets, len(t.Targets))
	}
	t.Exact = func(x, entry int) *big.Rat {
		*c.asked++
		return c.rows[x][t.Targets[entry]]
	}
	return t
}

func TestATableGivesTheMatrixThatReplayDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, test := range []struct {
		n               int
		symmetric, lazy bool
	}{{1, true, false}, {9, false, false}, {70, true, false}, {70, false, true}} {
		rows := make([][]*big.Rat, test.n)
		for x := range rows {
			for range test.n {
				rows[x] = append(rows[x], big.NewRat(1+rng.Int64N(1e6), 1))
			}
			for y := 0; y < x && test.symmetric; y++ {
				rows[x][y] = rows[y][x]
			}
			if x%2 == 1 {
				rows[x][x] = new(big.Rat)
			}
		}
		for x := range rows {
			rows[x] = chain.NewWeights(rows[x]).Probabilities()
		}
		c := testkit.Must(explicit.Dense(rows, nil))
		asked := 0
		got := testkit.Must(enumerate.Build(t.Context(), tabulated{c, rows, &asked}, enumerate.Options{}))
		want := testkit.Must(enumerate.Build(t.Context(), replayed{c}, enumerate.Options{}))
		if (asked <= 1) != (test.lazy || test.n == 1) || got.Reversible != test.symmetric {
			t.Errorf("%+v: %d fractions were made, and reversible is %v", test, asked, got.Reversible)
		}
		if got.Holds.Min().Cmp(want.Holds.Min()) != 0 || got.Classes[0] != want.Classes[0] {
			t.Errorf("%+v: the holding or the classes differ", test)
		}
		for x, row := range rows {
			for y, p := range row {
				if got.Prob(x, y).Cmp(p) != 0 || got.Mat().At(x, y) != want.Mat().At(x, y) {
					t.Fatalf("%+v: P(%d,%d) = %v, want %v", test, x, y, got.Prob(x, y), p)
				}
			}
		}
	}
}
