package modular

import (
	"errors"
	"fmt"
	"math/big"
	"testing"
)

func diagonalMatrix(entries ...*big.Int) Matrix {
	a := make(Matrix, len(entries))
	for x, entry := range entries {
		a[x].Append(x, entry)
	}
	return a
}

// The eigenvalues 0 and P are one modulo the first prime P, so its image of the polynomial is too short.
func TestMinimalPolynomialSurvivesAnUnluckyPrime(t *testing.T) {
	for f := range Fields() {
		p := new(big.Int).SetUint64(f.P)
		k := Krylov{diagonalMatrix(new(big.Int), p, p, big.NewInt(7)), []int{0, 1, 2}}
		if q, err := k.MinimalPolynomial(t.Context(), 2); fmt.Sprint(q) != fmt.Sprintf("[0 -%d 1]", p) || err != nil {
			t.Errorf("got %v, %v", q, err)
		}
		if _, err := k.MinimalPolynomial(t.Context(), 1); !errors.Is(err, ErrBudget) {
			t.Errorf("with too low a limit: %v", err)
		}
		break
	}
}

func TestRestartsKeepToTheirBudget(t *testing.T) {
	one := big.NewInt(1)
	identity := Pencil{A: diagonalMatrix(one, one, one), D: []*big.Int{one, one, one}}
	if p, err := identity.CharPoly(t.Context(), 100); fmt.Sprint(p) != "[-1 3 -3 1]" || err != nil {
		t.Errorf("got %v, %v", p, err)
	}
	if _, err := identity.CharPoly(t.Context(), 10); !errors.Is(err, ErrBudget) {
		t.Errorf("with no budget to speak of: %v", err)
	}
}
