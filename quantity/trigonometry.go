package quantity

import (
	"math/big"
	"sync"
)

const (
	// seriesBits is the precision of the sums for π and the cosine.
	seriesBits = 2 * guardBits
	// maxExactAngle is the greatest denominator for which [CosPi] is exact.
	maxExactAngle = 512
)

// Pi returns π, certified.
func Pi() Quantity { return pi() }

// pi uses Machin's formula, π = 16 arctan(1/5) − 4 arctan(1/239).
var pi = sync.OnceValue(func() Quantity { return Int(16).Mul(arccot(5)).Sub(Int(4).Mul(arccot(239))) })

// arccot encloses arctan(1/x), for x ≥ 2. Each term of the series is truncated by less than a
// unit, and the tail, which alternates, is less than one.
func arccot(x int64) Quantity {
	power := new(big.Int).Lsh(big.NewInt(1), seriesBits)
	power.Quo(power, big.NewInt(x))
	sum := new(big.Int)
	terms := int64(0)
	for ; power.Sign() != 0; terms++ {
		sum.Add(sum, new(big.Int).Quo(power, big.NewInt(2*terms+1)))
		power.Quo(power, big.NewInt(-x*x))
	}
	return fixedInterval(sum, big.NewInt(terms+1))
}

// fixedInterval returns the interval (centre ± radius)/2^seriesBits.
func fixedInterval(centre, radius *big.Int) Quantity {
	lo := new(big.Int).Sub(centre, radius)
	hi := new(big.Int).Add(centre, radius)
	return interval(Certified, dyadic(lo, seriesBits), dyadic(hi, seriesBits))
}

// Cos returns the cosine of q radians.
func (q Quantity) Cos() Quantity {
	if q.IsNull() {
		return q
	}
	if q.isFraction() && q.lo.Sign() == 0 {
		return Int(1)
	}
	one := big.NewRat(1, 1)
	minusOne := big.NewRat(-1, 1)
	status := max(q.status, Certified)
	if q.lo == nil || q.hi == nil {
		return interval(status, minusOne, one).withDoubtsOf(q)
	}
	q = q.Narrow(guardBits)
	period := Int(2).Mul(Pi())
	turns := fixed(new(big.Rat).Quo(q.point(), period.lo), 0, down)
	angle := q.Sub(BigInt(turns).Mul(period))
	width := new(big.Rat).Sub(angle.hi, angle.lo)
	if width.Cmp(one) > 0 {
		return interval(status, minusOne, one).withDoubtsOf(q)
	}
	// The slope is at most 1, so the value at one end is within the width of any other.
	atEnd := cosine(angle.lo)
	lo := new(big.Rat).Sub(atEnd.lo, width)
	hi := new(big.Rat).Add(atEnd.hi, width)
	result := interval(status, inner(lo, minusOne, down), inner(hi, one, up))
	return result.WithValue(cosine(angle.point()).point()).withDoubtsOf(q)
}

// cosine encloses cos x by its series, for |x| < 8.
//
// Truncating x moves the cosine by less than a unit. Each term is truncated by less than a
// unit, and later terms magnify that by less than e^8 < 2^12 in all. There are under 2^7 terms,
// and the tail alternates, so the error is below 2^20 units.
func cosine(x *big.Rat) Quantity {
	square := fixed(x, seriesBits, down)
	square.Mul(square, square)
	term := new(big.Int).Lsh(big.NewInt(1), seriesBits)
	sum := new(big.Int)
	for n := int64(2); term.Sign() != 0; n += 2 {
		sum.Add(sum, term)
		divisor := new(big.Int).Lsh(big.NewInt(-n*(n-1)), 2*seriesBits)
		term.Quo(term.Mul(term, square), divisor)
	}
	return fixedInterval(sum, big.NewInt(1<<20))
}

// Sin returns the sine of q radians.
func (q Quantity) Sin() Quantity {
	if q.isFraction() && q.lo.Sign() == 0 {
		return q
	}
	return q.Narrow(guardBits).Sub(Pi().Div(Int(2))).Cos()
}

// CosPi returns cos(rπ). It is exact if the denominator of r is at most 512.
func CosPi(r *big.Rat) Quantity {
	// The angle is reduced to [0, 2π) exactly.
	num := new(big.Int).Mod(r.Num(), new(big.Int).Lsh(r.Denom(), 1))
	enclosure := ofRat(new(big.Rat).SetFrac(num, r.Denom())).Mul(Pi()).Cos()
	if r.Denom().Cmp(big.NewInt(maxExactAngle)) > 0 {
		return enclosure
	}
	den := r.Denom().Int64()
	if den <= 3 { // by Niven's theorem just these are fractions, and each is a multiple of 1/2
		halves := enclosure.Mul(Int(2)).Add(Frac(1, 2)).Floor()
		return halves.Div(Int(2))
	}
	// The roots of U_(den−1) are the cos(kπ/den). They are simple, and far more than 2^−80 apart.
	const bits = 80
	lo := dyadic(fixed(enclosure.lo, bits, down), bits)
	hi := dyadic(fixed(enclosure.hi, bits, up), bits)
	return Root(chebyshevU(den-1), lo, hi)
}

// chebyshevU returns the coefficients of U_n(x) = Σ (−1)^k C(n−k, k) (2x)^(n−2k).
func chebyshevU(n int64) []*big.Int {
	coefficients := make([]*big.Int, n+1)
	for power := range n + 1 {
		c := new(big.Int)
		if k := (n - power) / 2; (n-power)%2 == 0 {
			c.Lsh(c.Binomial(n-k, k), uint(power))
			if k%2 == 1 {
				c.Neg(c)
			}
		}
		coefficients[power] = c
	}
	return coefficients
}

// Tanh returns the hyperbolic tangent, as 1 − 2/(e^2q + 1).
func (q Quantity) Tanh() Quantity {
	return Int(1).Sub(Int(2).Div(q.Narrow(guardBits).Mul(Int(2)).Exp().Add(Int(1))))
}
