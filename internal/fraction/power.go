package fraction

import (
	"math/big"
	"slices"
)

// OverPower returns top/base^exponent, for a positive top and base. It cancels whole powers of the
// base by division, which spares a quadratic greatest common divisor unless a part of the base is
// still left to cancel.
func OverPower(top, base *big.Int, exponent int) *big.Rat {
	squares := []*big.Int{base} // base^(2^i)
	for 1<<len(squares) <= exponent {
		last := squares[len(squares)-1]
		squares = append(squares, new(big.Int).Mul(last, last))
	}
	for i, power := range slices.Backward(squares) {
		if exponent < 1<<i {
			continue
		}
		quotient, remainder := new(big.Int).QuoRem(top, power, new(big.Int))
		if remainder.Sign() == 0 {
			top, exponent = quotient, exponent-1<<i
		}
	}
	bottom := new(big.Int).Exp(base, big.NewInt(int64(exponent)), nil)
	if exponent > 0 && new(big.Int).GCD(nil, nil, top, base).BitLen() > 1 {
		return new(big.Rat).SetFrac(top, bottom)
	}
	r := big.NewRat(1, 2) // whose denominator is its own, to be set in place
	r.Num().Set(top)
	r.Denom().Set(bottom)
	return r
}
