package extended

import (
	"math/big"
	"testing"
)

func TestDecimalsReadBack(t *testing.T) {
	for _, text := range []string{"1", "3.25e-310", "9.9999999e-4001", "1.5e70000"} {
		r, _ := new(big.Rat).SetString(text)
		want := FromRat(r)
		decimal := string(want.AppendDecimal(nil))
		if back, ok := r.SetString(decimal); !ok || FromRat(back) != want {
			t.Errorf("%s is written as %s", text, decimal)
		}
	}
}
