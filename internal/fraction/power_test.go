package fraction

import (
	"math/big"
	"testing"
)

func TestOverPowerIsInLowestTerms(t *testing.T) {
	for _, base := range []int64{1, 5, 6, 8} {
		for _, top := range []int64{1, 7, 125, 96, 6 * 6 * 6 * 6 * 6 * 5, 1 << 40} {
			for exponent := range 10 {
				bottom := new(big.Int).Exp(big.NewInt(base), big.NewInt(int64(exponent)), nil)
				got, want := OverPower(big.NewInt(top), big.NewInt(base), exponent), new(big.Rat).SetFrac(big.NewInt(top), bottom)
				if got.String() != want.String() {
					t.Errorf("%d/%d^%d: got %v, want %v", top, base, exponent, got, want)
				}
			}
		}
	}
}
