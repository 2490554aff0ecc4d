// Package extended has floating-point numbers that neither overflow nor underflow.
package extended

import (
	"math"
	"math/big"
)

// A Float is the number Mant·2^(512·Exp): a float64 whose range of exponents is so wide
// that it neither overflows nor underflows. Each operation rounds once, as a float64 does, and
// takes and returns normalised numbers: zero, or with 2^−256 ≤ |Mant| < 2^256.
type Float struct {
	Mant float64
	Exp  int
}

// exponentStep is the power of 2 for which one unit of Exp stands.
const exponentStep = 512

// From converts a float64 exactly. One near the end of its range needs two steps of normalising.
func From(x float64) Float { return Float{Mant: x}.Normalised().Normalised() }

// FromRat converts a fraction, with one rounding.
func FromRat(r *big.Rat) Float {
	f := new(big.Float).SetPrec(53).SetRat(r)
	exp := f.MantExp(nil) / exponentStep
	mant, _ := f.SetMantExp(f, -exp*exponentStep).Float64()
	return Float{mant, exp}.Normalised()
}

// Normalised returns a with its mantissa moved one step towards the normal range, if it is outside.
func (a Float) Normalised() Float {
	switch size := math.Abs(a.Mant); {
	case size >= 0x1p256:
		return Float{a.Mant * 0x1p-512, a.Exp + 1}
	case size >= 0x1p-256:
		return a
	case size == 0:
		return Float{}
	}
	return Float{a.Mant * 0x1p512, a.Exp - 1}
}

// Mul returns a·b.
func (a Float) Mul(b Float) Float {
	return Float{a.Mant * b.Mant, a.Exp + b.Exp}.Normalised()
}

// Div returns a/b.
func (a Float) Div(b Float) Float {
	return Float{a.Mant / b.Mant, a.Exp - b.Exp}.Normalised()
}

// Neg returns −a.
func (a Float) Neg() Float { return Float{-a.Mant, a.Exp} }

// Abs returns |a|.
func (a Float) Abs() Float { return Float{math.Abs(a.Mant), a.Exp} }

// Add returns a + b. A term two steps of Exp below the other is too small to count.
func (a Float) Add(b Float) Float {
	if a.Mant == 0 || b.Mant != 0 && a.Exp < b.Exp {
		a, b = b, a
	}
	switch a.Exp - b.Exp {
	case 0:
		a.Mant += b.Mant
	case 1:
		a.Mant += b.Mant * 0x1p-512
	}
	return a.Normalised()
}

// AddProduct adds b·c to a running sum, which it may leave one step from normalised.
func (a *Float) AddProduct(b, c Float) {
	if a.Exp == b.Exp+c.Exp {
		a.Mant += b.Mant * c.Mant
	} else {
		a.AddScaledProduct(b, c)
	}
}

// AddScaledProduct is the slow case of AddProduct, where the exponents differ.
func (a *Float) AddScaledProduct(b, c Float) { *a = a.Normalised().Add(b.Mul(c)) }

// Max returns the greater of a and b.
func (a Float) Max(b Float) Float {
	if a.Add(b.Neg()).Mant < 0 {
		return b
	}
	return a
}

// Sqrt returns the square root of a.
func (a Float) Sqrt() Float {
	if a.Exp&1 != 0 {
		a.Mant *= 0x1p512
	}
	return Float{math.Sqrt(a.Mant), a.Exp >> 1}.Normalised()
}

// Float64 returns the nearest float64, which may be 0 or infinite.
func (a Float) Float64() float64 {
	if a.Exp == 0 {
		return a.Mant
	}
	return math.Ldexp(a.Mant, a.Exp*exponentStep)
}

// Rat returns the number exactly.
func (a Float) Rat() *big.Rat {
	f := big.NewFloat(a.Mant)
	r, _ := f.SetMantExp(f, a.Exp*exponentStep).Rat(nil)
	return r
}
