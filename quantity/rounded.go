package quantity

import "math/big"

// RoundedDigits is how many significant digits [Quantity.Round] keeps.
const RoundedDigits = 30

// Round returns the number as a decimal of [RoundedDigits] digits, for use where only a
// fraction will do. It reports false if the number is not known nearly so well.
func (q Quantity) Round() (*big.Rat, bool) {
	q = q.Narrow(guardBits)
	if q.IsNull() || q.doubtful || q.lo == nil || q.hi == nil {
		return nil, false
	}
	value := q.point()
	if value.Sign() == 0 {
		return new(big.Rat), q.isFraction()
	}
	// A number that was computed from a rounded one is a few digits less sure.
	allowed := RoundedDigits + 1
	if !q.status.Proved() {
		allowed = approximateDigits - 3
	}
	if new(big.Rat).Sub(q.hi, q.lo).Cmp(share(value, allowed)) > 0 {
		return nil, false
	}
	r, err := ParseRat(round(value, RoundedDigits, toNearest).String())
	return r, err == nil
}

// approximateDigits is how many digits of a result are trusted, if its input was rounded.
const approximateDigits = RoundedDigits - 5

// Approximate returns q as a result whose input was rounded by [Quantity.Round]: it is at
// best Numerical. An end that is not a whole number moves out by an estimate of the effect.
func (q Quantity) Approximate() Quantity {
	if !q.status.Proved() {
		return q
	}
	q.value = q.point()
	q.status, q.poly = Numerical, nil
	if q.lo != nil && !q.lo.IsInt() {
		q.lo = new(big.Rat).Sub(q.lo, share(q.lo, approximateDigits))
	}
	if q.hi != nil && !q.hi.IsInt() {
		q.hi = new(big.Rat).Add(q.hi, share(q.hi, approximateDigits))
	}
	return q
}

// share returns |x|/10^digits.
func share(x *big.Rat, digits int) *big.Rat {
	r := new(big.Rat).SetFrac(big.NewInt(1), powerOfTen(digits))
	return r.Abs(r.Mul(r, x))
}
