package mixing

import (
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Distance says how far a law v is from the stationary law π. None grows with time.
// Below, r(y) = v(y)/π(y). The last three are infinite while v has mass where π has none.
type Distance int

// The distances.
const (
	TotalVariation Distance = iota // ½ Σ |v − π|
	Separation                     // max (1 − r)
	L2                             // √Σ π(r − 1)²
	LInfinity                      // max |r − 1|
	Entropy                        // Σ π·r·ln r
)

// DistanceNames returns the name of each [Distance], in order.
func DistanceNames() []string { return []string{"tv", "separation", "l2", "linf", "entropy"} }

// ParseDistance returns the distance with one of the [DistanceNames].
func ParseDistance(name string) (Distance, error) {
	i := slices.Index(DistanceNames(), name)
	if i < 0 {
		return 0, suggest.Unknown("distance", name, DistanceNames())
	}
	return Distance(i), nil
}

// String returns the name of the distance.
func (d Distance) String() string { return DistanceNames()[d] }

// MarshalText returns the name of the distance.
func (d Distance) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// Label returns what prose calls the distance.
func (d Distance) Label() string {
	return []string{"total variation distance", "separation", "ℓ² distance", "ℓ∞ distance", "relative entropy"}[d]
}

// AtMostOne reports whether the distance never exceeds 1, so that ε must be below 1.
func (d Distance) AtMostOne() bool { return d == TotalVariation || d == Separation }

// around returns x ± radius, cut to the values that the distance can take.
func (d Distance) around(x, radius *big.Float) interval {
	s := interval{
		new(big.Float).SetPrec(x.Prec()).SetMode(big.ToNegativeInf).Sub(x, radius),
		new(big.Float).SetPrec(x.Prec()).SetMode(big.ToPositiveInf).Add(x, radius),
	}
	if s.lo.Sign() < 0 {
		s.lo.SetInt64(0)
	}
	if d.AtMostOne() && s.hi.MantExp(nil) > 0 {
		s.hi.SetInt64(1)
	}
	return s
}

// anyValue returns the interval of all the values that the distance can take.
func (d Distance) anyValue() interval {
	if d.AtMostOne() {
		return interval{new(big.Float), big.NewFloat(1)}
	}
	return interval{new(big.Float), new(big.Float).SetInf(false)}
}

// ofPointMass returns the distance of a point mass at a state whose stationary probability
// is pi. That must be below 1, and above 0 unless the distance is at most 1.
func (d Distance) ofPointMass(pi quantity.Quantity) quantity.Quantity {
	unit := quantity.Int(1)
	switch d {
	case TotalVariation:
		return unit.Sub(pi)
	case Separation:
		return unit
	case L2:
		return pi.Inv().Sub(unit).Sqrt()
	case LInfinity:
		return quantity.Max(pi.Inv().Sub(unit), unit)
	}
	return pi.Inv().Log()
}

// leastMixedMass inverts ofPointMass: it returns the least π(x) at which a point mass at x is
// within ε, with a relative error below 10⁻¹² unless it underflows.
func (d Distance) leastMixedMass(epsilon *big.Rat) float64 {
	e := quantity.Rat(epsilon)
	unit := quantity.Int(1)
	switch {
	case d == TotalVariation:
		return unit.Sub(e).Float64()
	case d == L2:
		return e.Mul(e).Add(unit).Inv().Float64()
	case d == LInfinity && quantity.LessEq(unit, e) == quantity.True:
		return e.Add(unit).Inv().Float64()
	case d == Entropy:
		return quantity.Min(e, quantity.Int(1000)).Neg().Exp().Float64()
	}
	return 1
}

// An interval holds a true value. Its upper end may be infinite.
type interval struct{ lo, hi *big.Float }

// width returns hi − lo, roughly.
func (s interval) width() *big.Float { return new(big.Float).SetPrec(53).Sub(s.hi, s.lo) }

// quantity returns the interval as a certified quantity.
func (s interval) quantity() quantity.Quantity {
	lo, _ := s.lo.Rat(nil)
	hi, _ := s.hi.Rat(nil)
	return quantity.Between(quantity.Certified, lo, hi)
}

// A number is a fraction or a long float.
type number[T any] interface {
	*T
	Set(x *T) *T
	Abs(x *T) *T
	Add(x, y *T) *T
	Sub(x, y *T) *T
	Mul(x, y *T) *T
	Quo(x, y *T) *T
	Cmp(y *T) int
	Sign() int
}

// rationalDistance returns any distance but entropy, or for ℓ² its square, between laws on n
// states. Only total variation counts the states where π is 0. It computes in the numbers
// that newNumber makes.
func rationalDistance[T any, N number[T]](d Distance, n int, law, pi func(y int) N, newNumber func() N) N {
	result := newNumber()
	gap := newNumber()
	ratio := newNumber()
	for y := range n {
		mass := pi(y)
		gap.Sub(mass, law(y))
		if d == TotalVariation && gap.Sign() > 0 {
			result.Add(result, gap)
		}
		if d == TotalVariation || mass.Sign() == 0 {
			continue
		}
		ratio.Quo(gap, mass)
		if d == LInfinity {
			ratio.Abs(ratio)
		}
		if d == L2 {
			result.Add(result, ratio.Mul(ratio, gap))
		} else if ratio.Cmp(result) > 0 {
			result.Set(ratio)
		}
	}
	return result
}
