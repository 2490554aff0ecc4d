package chain

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// script is a source that gives fixed words.
type script []uint64

func (s *script) Uint64() uint64 {
	word := (*s)[0]
	*s = (*s)[1:]
	return word
}

func TestATieIsSettledByFurtherBits(t *testing.T) {
	tiny, _ := new(big.Rat).SetString("1e-30") // 2^128·1e-30 = 340282366.9…
	w := NewCoin(tiny).sides
	for _, c := range []struct {
		first uint64
		more  script
		want  int
	}{
		{1, nil, 1},
		{0, script{340282365}, 0},
		{0, script{340282367}, 1},
		{0, script{340282366, 0}, 0},
		{0, script{340282366, math.MaxUint64}, 1},
	} {
		if got := w.outcome(c.first, &c.more); got != c.want || len(c.more) > 0 {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestZeroWeightsAreNeverChosen(t *testing.T) {
	zero, one := new(big.Rat), big.NewRat(1, 1)
	w := NewWeights([]*big.Rat{zero, one, zero, one, zero})
	for u, want := range map[uint64]int{0: 1, 1<<63 - 1: 1, 1 << 63: 3, math.MaxUint64: 3} {
		if got := w.outcome(u, nil); got != want {
			t.Errorf("outcome(%#x) = %d, want %d", u, got, want)
		}
	}
}

// Without rejection, a third of the values below 3·2^61 would have a share of 1/4.
func TestPickHasNoBias(t *testing.T) {
	d, third := NewDice(rand.New(rand.NewPCG(1, 2))), [3]int{}
	for range 30000 {
		third[d.Pick(3<<61)%3]++
	}
	for _, n := range third {
		if n < 9600 || n > 10400 {
			t.Fatalf("counts %v", third)
		}
	}
}

func TestSparseStatesAgreeWithVectors(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vector := rapid.SliceOfN(rapid.IntRange(0, 2), 6, 6)
		a, b := vector.Draw(t, "a"), vector.Draw(t, "b")
		var move Move
		for cell := len(a) - 1; cell >= 0; cell-- {
			if a[cell] != b[cell] {
				move = append(move, Entry{cell, b[cell] - a[cell]})
			}
		}
		from, to := FromValues(a, nil), FromValues(b, nil)
		if Hamming(from, to) != len(move) || Hamming(from.After(move), to) != 0 || to.At(3) != b[3] {
			t.Fatalf("%v and %v, by %v", from, to, move)
		}
	})
}

func TestPowers(t *testing.T) {
	for base, want := range map[string]string{"2/3": "8/27", "5": "125", "1": "1"} {
		r, _ := new(big.Rat).SetString(base)
		power := Powers(r)
		if first := power(3); first.RatString() != want || power(3) != first || power(0).RatString() != "1" {
			t.Errorf("%s cubed is %v", base, first)
		}
	}
}

func TestFlipNearFallsAsFlipDoes(t *testing.T) {
	coin := NewCoin(big.NewRat(1, 3))
	for _, c := range []struct {
		p, slack float64
		mostMade int
	}{{1.0 / 3, 1e-16, 0}, {0.4, 0.1, 300}, {math.NaN(), 0, 1000}, {math.Inf(1), math.Inf(1), 1000}} {
		near, plain, made := NewDice(rand.New(rand.NewPCG(1, 2))), NewDice(rand.New(rand.NewPCG(1, 2))), 0
		for i := range 1000 {
			if near.FlipNear(c.p, c.slack, func() *Coin { made++; return coin }) != plain.Flip(coin) {
				t.Fatalf("%v: flip %d differs", c, i)
			}
		}
		if made > c.mostMade {
			t.Errorf("%v: the coin was made %d times", c, made)
		}
	}
}

// The three grids take many sites from a word, one, and less than one. A word holds 2⁶⁴/N
// batches only on average, so that without rejection the second would favour some sites.
func TestSitesAreUniformAndIndependent(t *testing.T) {
	for _, size := range [][2]int{{3, 1}, {3, 6}, {3 << 58, 1}, {3 << 40, 3 << 40}} {
		g, d := newGrid(size[0], size[1]), NewDice(rand.New(rand.NewPCG(1, 2)))
		var sites [ahead]Site
		var counts [3][3]float64
		const rounds = 2000
		for range rounds {
			g.draw(d, &sites)
			for k := 0; k < ahead; k += 2 {
				if at := sites[k]; at.I >= size[0] || at.J >= size[1] {
					t.Fatalf("%v: drew %v", size, at)
				}
				counts[sites[k].I%3][(sites[k].J+sites[k+1].I)%3]++
			}
		}
		chiSquare := 0.0
		for i := range 9 {
			want := rounds * ahead / 2 / 9.0
			miss := counts[i/3][i%3] - want
			chiSquare += miss * miss / want
		}
		if chiSquare > 32 { // once in 10,000, on 8 degrees of freedom
			t.Errorf("%v: χ² = %.1f for the counts %v", size, chiSquare, counts)
		}
	}
}
