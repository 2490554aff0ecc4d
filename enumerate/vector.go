package enumerate

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/internal/pages"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Vector has a number for each state, none negative, and says how well they are known.
type Vector struct {
	// Fractions are the numbers, if those are exact. Otherwise they are approximations: binary
	// fractions, which do not underflow. Their zeros are exact in either case.
	Fractions
	Status quantity.Status // Exact or Certified
	// Error is a proved bound on the relative error: each number lies between 1 − Error and
	// 1 + Error times its approximation. It is 0 if the vector is exact.
	Error float64
}

// ExactVector returns the vector with the given entries.
func ExactVector(entries []*big.Rat) Vector {
	return Vector{Fractions: NewFractions(entries), Status: quantity.Exact}
}

// CertifiedVector returns the vector that a solver found.
func CertifiedVector(s mmatrix.Solution) Vector {
	floats := pages.Make[float64](len(s.Values))
	for x, value := range s.Values {
		floats[x] = value.Float64()
	}
	exact := func(x int) *big.Rat { return s.Values[x].Rat() }
	return Vector{Fractions: lazyFractions(nil, floats, exact), Status: quantity.Certified, Error: s.Error}
}

// Quantity returns entry x.
func (v *Vector) Quantity(x int) quantity.Quantity {
	if lo, hi, ok := v.FloatBounds(x); ok {
		return quantity.Around(v.Status, v.Float(x), lo, hi)
	}
	return v.Enclose(v.At(x), 1)
}

// FloatBounds returns the interval of entry x, if the entry is not exact and floats can hold it.
func (v *Vector) FloatBounds(x int) (lo, hi float64, ok bool) {
	value := v.Float(x)
	if v.Status == quantity.Exact || value < 0x1p-1000 || value > 0x1p1000 {
		return 0, 0, false
	}
	margin := value * (v.Error + 0x1p-51) // which allows for its own rounding, and that of the ends
	return value - margin, value + margin, true
}

// Enclose returns the quantity that r ≥ 0 approximates, where r was computed exactly from the
// approximations, by multiplying and dividing so many sums of them with positive coefficients.
func (v *Vector) Enclose(r *big.Rat, factors int) quantity.Quantity {
	if v.Status == quantity.Exact {
		return quantity.Rat(r)
	}
	// Each factor moves r by at most 1/(1 − Error), and (1 − Error)^k ≥ 1 − k·Error.
	shrink := 1 - float64(factors)*v.Error - 0x1p-52
	if !(shrink > 0) {
		return quantity.Between(v.Status, new(big.Rat), nil).WithValue(r)
	}
	lo := new(big.Rat).SetFloat64(shrink)
	hi := new(big.Rat).SetFloat64(math.Nextafter(1/shrink, math.Inf(1)))
	return quantity.Between(v.Status, fraction.Mul(lo, r), fraction.Mul(hi, r)).WithValue(r)
}
