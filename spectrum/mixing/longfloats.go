package mixing

import (
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
)

// A longStationary holds the values of a stationary law that have been rounded to some precision.
type longStationary struct {
	law       *enumerate.Law
	precision int
	byCode    []*big.Float
}

// longDistance encloses the distance of a law whose error in the 1-norm is at most err, in floats of
// the given precision. Their rounding counts as a relative error of one unit in the law.
func (p *problem) longDistance(law func(y int) *big.Float, err *big.Float, precision int) interval {
	newFloat := func() *big.Float { return new(big.Float).SetPrec(uint(precision + guardBits)) }
	if p.longPi.law != p.pi || p.longPi.precision != precision {
		p.longPi = longStationary{p.pi, precision, make([]*big.Float, len(p.pi.Floats))}
	}
	pi := func(y int) *big.Float {
		value := &p.longPi.byCode[p.pi.Code(y)]
		if *value == nil {
			*value = newFloat().SetRat(p.pi.At(y))
		}
		return *value
	}
	var computed *big.Float
	if p.distance == Entropy {
		computed = entropy(p.n, law, pi, precision+guardBits)
	} else {
		computed = rationalDistance(p.distance, p.n, law, pi, newFloat)
	}
	if p.distance == L2 {
		computed.Sqrt(computed)
	}
	return p.distance.around(computed, p.distanceError(computed, ldexp(1, -precision), err))
}

// entropy returns Σ v·ln(v/π) over the states where both are positive, or 0 if that is more.
func entropy(n int, law, pi func(y int) *big.Float, precision int) *big.Float {
	sum := new(big.Float).SetPrec(uint(precision))
	ratio := new(big.Float).SetPrec(uint(precision))
	logarithm := newLogarithm(precision)
	for y := range n {
		if mass := law(y); mass.Sign() > 0 && pi(y).Sign() > 0 {
			term := logarithm(ratio.Quo(mass, pi(y)))
			sum.Add(sum, term.Mul(term, mass))
		}
	}
	if sum.Sign() < 0 {
		sum.SetInt64(0)
	}
	return sum
}

// newLogarithm returns a function for ln x, whose error is at most (1 + |ln x|)·4·precision units of
// 2^-precision. It writes x = 2^k·m with m from 0.7 to 1.4, and uses ln m = 2 artanh((m−1)/(m+1)).
func newLogarithm(precision int) func(x *big.Float) *big.Float {
	shift := uint(precision)
	unit := powerOfTwo(precision)
	// twiceArtanh sums the series in fixed point. Each of its terms is out by less than 3 units.
	twiceArtanh := func(numerator, denominator *big.Int) *big.Int {
		power := new(big.Int).Lsh(new(big.Int).Abs(numerator), shift)
		power.Quo(power, denominator)
		square := new(big.Int).Mul(power, power)
		square.Rsh(square, shift)
		var sum, term, odd, rest big.Int
		for k := int64(1); power.Sign() > 0; k += 2 {
			term.QuoRem(power, odd.SetInt64(k), &rest)
			sum.Add(&sum, &term)
			power.Rsh(term.Mul(power, square), shift)
		}
		return sum.Mul(&sum, big.NewInt(int64(2*numerator.Sign())))
	}
	ln2 := twiceArtanh(one, big.NewInt(3))
	least := big.NewFloat(0.7)
	return func(x *big.Float) *big.Float {
		m := new(big.Float)
		k := x.MantExp(m)
		if m.Cmp(least) < 0 {
			m.SetMantExp(m, 1)
			k--
		}
		scaled, _ := m.SetMantExp(m, precision).Int(nil)
		sum := twiceArtanh(new(big.Int).Sub(scaled, unit), new(big.Int).Add(scaled, unit))
		sum.Add(sum, scaled.Mul(ln2, big.NewInt(int64(k))))
		result := new(big.Float).SetPrec(shift).SetInt(sum)
		return result.SetMantExp(result, -precision)
	}
}
