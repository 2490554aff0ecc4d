package quantity

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// direction is the way to round: down for a lower end and up for an upper one.
type direction int

const (
	down      direction = -1
	toNearest direction = 0 // only for decimal digits
	up        direction = 1
)

const (
	// guardBits is how many bits an inexact end keeps, counted from the first one
	// in which it differs from 0, from ±1 and from the other end.
	guardBits = 128
	// longBits is the size from which an inexact end is rounded at all.
	longBits = 1 << 13
	// maxPrecision caps the significant bits of an inexact end.
	maxPrecision = 1 << 15
	// maxBits caps the size of a power, which is about 1e±315000.
	maxBits = 1 << 20
)

// exponent returns an e with 2^(e−1) < |x| < 2^(e+1), for x ≠ 0.
func exponent(x *big.Rat) int { return x.Num().BitLen() - x.Denom().BitLen() }

// size returns the bits that x takes.
func size(x *big.Rat) int { return x.Num().BitLen() + x.Denom().BitLen() }

// nearness returns about how many leading bits |x| shares with 1, and 0 at ±1.
func nearness(x *big.Rat) int {
	if e := exponent(x); e < -1 || e > 1 || x.IsInt() {
		return 0
	}
	gap := new(big.Int).Abs(x.Num())
	return max(x.Denom().BitLen()-gap.Sub(gap, x.Denom()).BitLen(), 0)
}

// precision returns the significant bits that x needs for 1 − |x| to keep its own.
func precision(x *big.Rat) int { return min(guardBits+nearness(x), maxPrecision) }

// divide returns num/den rounded to an integer, for den > 0.
func divide(num, den *big.Int, dir direction) *big.Int {
	q, r := new(big.Int).QuoRem(num, den, new(big.Int))
	if r.Sign() == int(dir) {
		q.Add(q, big.NewInt(int64(dir)))
	}
	return q
}

// fixed returns x·2^shift rounded to an integer.
func fixed(x *big.Rat, shift int, dir direction) *big.Int {
	if shift < 0 {
		return divide(x.Num(), new(big.Int).Lsh(x.Denom(), uint(-shift)), dir)
	}
	return divide(new(big.Int).Lsh(x.Num(), uint(shift)), x.Denom(), dir)
}

// dyadic returns n/2^shift.
func dyadic(n *big.Int, shift int) *big.Rat {
	if shift <= 0 || n.Sign() == 0 {
		return new(big.Rat).SetInt(new(big.Int).Lsh(n, uint(max(-shift, 0))))
	}
	// With the twos cancelled the fraction is in lowest terms, which saves a gcd.
	twos := min(n.TrailingZeroBits(), uint(shift))
	r := new(big.Rat).SetInt64(1)
	r.Num().Rsh(n, twos)
	r.Denom().Lsh(r.Denom(), uint(shift)-twos)
	return r
}

// shorten rounds an end that has grown long, but keeps it apart from the other end,
// which may be nil.
func shorten(x, other *big.Rat, dir direction) *big.Rat {
	if x == nil || size(x) <= longBits {
		return x
	}
	bits := precision(x)
	if other != nil && !fraction.Same(x, other) {
		shared := exponent(x) - exponent(new(big.Rat).Sub(x, other))
		bits = max(bits, min(guardBits+shared, maxPrecision))
	}
	shift := bits - exponent(x)
	return dyadic(fixed(x, shift, dir), shift)
}

// rounded is interval with long ends rounded outwards.
func rounded(status Status, lo, hi *big.Rat) Quantity {
	q := interval(status, lo, hi)
	if q.status != Exact {
		q.lo = shorten(lo, hi, down)
		q.hi = shorten(hi, lo, up)
	}
	return q
}

// toFloat rounds an end to a float. A nil end is infinite.
func toFloat(x *big.Rat, dir direction) float64 {
	if x == nil {
		return math.Inf(int(dir))
	}
	f, exact := nearest(x)
	if !exact && (math.IsInf(f, 0) || x.Cmp(exactly(f)) == int(dir)) {
		f = math.Nextafter(f, math.Inf(int(dir)))
	}
	return f
}

// exactly is [big.Rat.SetFloat64] without its gcd.
func exactly(x float64) *big.Rat {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return nil
	}
	mantissa, e := math.Frexp(x)
	return dyadic(big.NewInt(int64(mantissa*(1<<53))), 53-e)
}

// nearest is [big.Rat.Float64], without its long division for a fraction that came from a float.
func nearest(x *big.Rat) (f float64, exact bool) {
	twos := x.Denom().BitLen() - 1
	isDyadic := x.Denom().TrailingZeroBits() == uint(twos)
	if isDyadic && x.Num().BitLen() <= 53 && twos <= 1074 {
		return math.Ldexp(float64(x.Num().Int64()), -twos), true
	}
	return x.Float64()
}
