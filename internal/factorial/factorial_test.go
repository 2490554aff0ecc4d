package factorial

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"
)

// logOf returns the logarithm of a positive integer of any length.
func logOf(n *big.Int) float64 {
	var mantissa big.Float
	exponent := new(big.Float).SetInt(n).MantExp(&mantissa)
	leading, _ := mantissa.Float64()
	return math.Log(leading) + float64(exponent)*math.Ln2
}

func TestRatioIsInLowestTerms(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for trial := range 100 {
		var numbers [2][]int
		products := [2]*big.Int{big.NewInt(1), big.NewInt(1)}
		for range rng.IntN(8) {
			side, n := rng.IntN(2), rng.IntN(1+12*trial)
			numbers[side] = append(numbers[side], n)
			products[side].Mul(products[side], Of(n))
		}
		want := new(big.Rat).SetFrac(products[0], products[1])
		if got := Ratio(numbers[0], numbers[1]); got.String() != want.String() {
			t.Fatalf("the ratio of %v is %s, want %s", numbers, got, want)
		}
	}
}

func TestLogarithmsAreWithinTheirBounds(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		n, gap := rng.IntN(2<<rng.IntN(61)), rng.IntN(2<<rng.IntN(11))
		want := logOf(new(big.Int).MulRange(int64(n+1), int64(n+gap)))
		if got := LogRatio(n+gap, n); math.Abs(got-want) > LogRatioSlack(gap)/4 || LogRatio(n, n+gap) != -got {
			t.Errorf("ln(%d!/%d!) is %v, want %v", n+gap, n, got, want)
		}
		if want := logOf(Of(gap + 2)); math.Abs(Log(gap+2)-want) > LogError*want {
			t.Errorf("ln %d! is %v, want %v", gap+2, Log(gap+2), want)
		}
	}
}
