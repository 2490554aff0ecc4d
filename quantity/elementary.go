package quantity

import (
	"math/big"
	"sync"
)

// E returns Euler's number, certified.
func E() Quantity { return euler() }

var euler = sync.OnceValue(func() Quantity { return Int(1).Exp() })

// Sqrt returns √q: exact for the square of a fraction, and null for a negative
// number. If q may be negative, the result has a [Quantity.Doubt].
func (q Quantity) Sqrt() Quantity {
	switch {
	case q.upperSign() < 0:
		return outsideDomain(q.status, "the square root of a negative number")
	case q.lowerSign() < 0:
		return q.notNegative().increasing(sqrt).withDoubt("the argument of a square root may be negative")
	}
	return q.increasing(sqrt)
}

// notNegative cuts off the negative part of an interval that has some other part.
func (q Quantity) notNegative() Quantity {
	if q.IsNull() || q.lowerSign() >= 0 {
		return q
	}
	return interval(q.status, new(big.Rat), q.hi).WithValue(q.value).withDoubtsOf(q)
}

// sqrt bounds √x for x ≥ 0.
func sqrt(x *big.Rat, dir direction) *big.Rat {
	floorRoot := func(n *big.Int) (root *big.Int, exact bool) {
		root = new(big.Int).Sqrt(n)
		return root, new(big.Int).Mul(root, root).Cmp(n) == 0
	}
	if num, ok := floorRoot(x.Num()); ok {
		if den, ok := floorRoot(x.Denom()); ok {
			return new(big.Rat).SetFrac(num, den)
		}
	}
	shift := precision(x) - exponent(x)/2
	root, exact := floorRoot(fixed(x, 2*shift, dir))
	if dir == up && !exact {
		root.Add(root, big.NewInt(1))
	}
	return dyadic(root, shift)
}

// Log returns the natural logarithm, or null unless q can be positive. If q may
// also be 0 or less, the result has a [Quantity.Doubt].
func (q Quantity) Log() Quantity {
	switch {
	case q.upperSign() <= 0:
		return outsideDomain(q.status, "the logarithm of a number that is not positive")
	case q.lowerSign() <= 0:
		return q.increasing(log).withDoubt("the argument of a logarithm may not be positive")
	}
	return q.increasing(log)
}

// log bounds ln x, or is nil for x ≤ 0.
//
// It writes x = 2^k·m with m between 1/2 and 2, and uses ln m = 2 artanh z for
// z = (m−1)/(m+1), so that |z| < 1/3. It takes k = 0 whenever it can: the two
// terms then never cancel.
func log(x *big.Rat, dir direction) *big.Rat {
	if x.Sign() <= 0 {
		return nil
	}
	k := exponent(x)
	if x.Cmp(big.NewRat(1, 2)) > 0 && x.Cmp(big.NewRat(2, 1)) < 0 {
		k = 0
	}
	num := new(big.Int).Lsh(x.Num(), uint(max(-k, 0)))
	den := new(big.Int).Lsh(x.Denom(), uint(max(k, 0)))
	shift := guardBits + nearness(x)
	sum := artanh(new(big.Int).Sub(num, den), num.Add(num, den), shift, dir)
	if k != 0 {
		side := dir
		if k < 0 {
			side = -dir
		}
		half := artanh(big.NewInt(1), big.NewInt(3), shift, side)
		sum.Add(sum, half.Mul(half, big.NewInt(int64(k))))
	}
	return dyadic(sum, shift-1)
}

// artanh bounds 2^shift · artanh(num/den) for |num/den| ≤ 1/3.
//
// The series has positive terms and every step truncates, so the sum is a lower
// bound. Each power is short by less than 2 units, so each term by less than 3,
// and the tail after a power that truncates to 0 is less than 3 as well.
func artanh(num, den *big.Int, shift int, dir direction) *big.Int {
	switch num.Sign() {
	case 0:
		return new(big.Int)
	case -1:
		sum := artanh(new(big.Int).Neg(num), den, shift, -dir)
		return sum.Neg(sum)
	}
	power := divide(new(big.Int).Lsh(num, uint(shift)), den, down)
	square := new(big.Int).Mul(power, power)
	square.Rsh(square, uint(shift))
	sum := new(big.Int)
	slack := int64(3)
	var t, odd, rest big.Int
	for n := int64(1); power.Sign() > 0; n += 2 {
		t.QuoRem(power, odd.SetInt64(n), &rest)
		sum.Add(sum, &t)
		power.Rsh(t.Mul(power, square), uint(shift))
		slack += 3
	}
	if dir == up {
		sum.Add(sum, t.SetInt64(slack))
	}
	return sum
}

// Exp returns e^q. Beyond about 1e±315000 it gives a bound on one side only.
func (q Quantity) Exp() Quantity { return q.increasing(exp).notNegative() }

// exp bounds e^x, or is nil if there is no such bound of a size that can be held.
//
// It halves x until it is below 2^−8, sums the series, and squares back. Every
// step is increasing in its operands and rounds the same way.
func exp(x *big.Rat, dir direction) *big.Rat {
	switch {
	case x.Sign() == 0:
		return big.NewRat(1, 1)
	case x.Sign() < 0:
		if r := exp(new(big.Rat).Neg(x), -dir); r != nil {
			return r.Inv(r)
		}
		return new(big.Rat)
	case x.Cmp(big.NewRat(maxBits*7, 10)) > 0: // 7/10 > ln 2
		if dir == up {
			return nil
		}
		return dyadic(big.NewInt(1), -maxBits)
	}
	halvings := max(exponent(x)+9, 0)
	shift := min(guardBits+halvings+max(-exponent(x), 0), maxPrecision)
	one := new(big.Int).Lsh(big.NewInt(1), uint(shift))
	y := fixed(x, shift-halvings, dir)
	sum := new(big.Int).Set(one)
	term := new(big.Int).Set(one)
	var t big.Int
	for n := int64(1); term.BitLen() > 1; n++ {
		term = divide(term.Mul(term, y), t.Lsh(t.SetInt64(n), uint(shift)), dir)
		sum.Add(sum, term)
	}
	if dir == up {
		sum.Add(sum, term) // the tail is less than the last term
	}
	mode := big.ToNegativeInf
	if dir == up {
		mode = big.ToPositiveInf
	}
	f := new(big.Float).SetPrec(uint(shift)).SetMode(mode).SetInt(sum)
	f.SetMantExp(f, -shift)
	for range halvings {
		f.Mul(f, f)
	}
	r, _ := f.Rat(nil)
	return r
}

// Pow returns q^r. A fraction to an integer power is exact unless the result
// would pass a million bits, and so is a square to half an integer. A negative q
// needs an integer r, and 0 needs r ≥ 0; 0^0 is 1. If the intervals leave it open
// whether that is so, the result has a [Quantity.Doubt].
func (q Quantity) Pow(r Quantity) Quantity {
	if null, ok := firstNull(q, r); ok {
		return null
	}
	if r.isFraction() && r.lo.IsInt() {
		return q.integerPower(r.lo.Num())
	}
	return q.realPower(r).withDoubtsOf(q, r)
}

// realPower is [Quantity.Pow] for an exponent that is not known to be an integer.
func (q Quantity) realPower(r Quantity) Quantity {
	const doubt = "the base of a power may not be positive"
	status := max(q.status, r.status)
	var result Quantity
	switch {
	case q.lowerSign() < 0 && r.holdsInteger():
		result = interval(status, nil, nil)
	case q.upperSign() < 0:
		return outsideDomain(status, "a negative number to a power that is not an integer")
	case r.isFraction() && r.lo.Denom().Cmp(big.NewInt(2)) == 0:
		return q.Sqrt().integerPower(r.lo.Num())
	case q.upperSign() > 0:
		result = q.increasing(log).Mul(r).Exp()
	case r.lowerSign() > 0: // here and below, the base is 0 if the power exists
		result = interval(status, q.hi, q.hi)
	case r.upperSign() < 0:
		return outsideDomain(status, "zero to a negative power")
	default:
		return Unknown("zero to a power that may not be positive")
	}
	if q.lowerSign() < 0 || q.lowerSign() == 0 && r.lowerSign() <= 0 {
		return result.withDoubt(doubt)
	}
	return result
}

// holdsInteger reports whether there is an integer in the interval.
func (q Quantity) holdsInteger() bool {
	return q.lo == nil || q.hi == nil || fixed(q.lo, 0, up).Cmp(fixed(q.hi, 0, down)) <= 0
}

// integerPower returns q^n.
func (q Quantity) integerPower(n *big.Int) Quantity {
	switch {
	case q.IsNull():
		return q
	case n.Sign() == 0: // 1, but no surer than q is to exist
		one := big.NewRat(1, 1)
		return interval(q.status, one, one).withDoubtsOf(q)
	case n.Sign() < 0:
		return q.integerPower(new(big.Int).Neg(n)).Inv()
	case n.BitLen() == 1:
		return q
	case n.Bit(0) == 0:
		q = q.Abs()
	}
	r := q.increasing(func(x *big.Rat, dir direction) *big.Rat { return power(x, n, dir, q.isFraction()) })
	if q.lowerSign() >= 0 {
		return r.notNegative()
	}
	return r
}

// power bounds sign(x)·|x|^n for n > 0, and works harder if an exact result is wanted.
func power(x *big.Rat, n *big.Int, dir direction, exact bool) *big.Rat {
	if x.Sign() < 0 {
		r := power(new(big.Rat).Neg(x), n, -dir, exact)
		if r == nil {
			return nil
		}
		return r.Neg(r)
	}
	limit := int64(longBits)
	if exact {
		limit = maxBits
	}
	switch {
	case x.IsInt() && x.Num().BitLen() <= 1:
		return clone(x)
	case n.IsInt64() && n.Int64() <= limit/int64(size(x)-2):
		// Powers of coprime numbers are coprime, which saves a gcd.
		r := new(big.Rat).SetInt64(1)
		r.Num().Exp(x.Num(), n, nil)
		r.Denom().Exp(x.Denom(), n, nil)
		return r
	}
	y := log(x, dir)
	return exp(y.Mul(y, new(big.Rat).SetInt(n)), dir)
}
