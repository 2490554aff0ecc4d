package spectrum

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
)

// An extended is the number mant·2^(512·exp): a float64 whose range of exponents is so extended
// that it neither overflows nor underflows. Each operation rounds once, as a float64 does, and
// takes and returns normalised numbers: zero, or with 2^−256 ≤ |mant| < 2^256.
type extended struct {
	mant float64
	exp  int
}

// exponentStep is the power of 2 for which one unit of exp stands.
const exponentStep = 512

// extend converts a float64 exactly. One near the end of its range needs two steps of normalising.
func extend(x float64) extended { return extended{mant: x}.normalised().normalised() }

// extendRat converts a fraction, with one rounding.
func extendRat(r *big.Rat) extended {
	f := new(big.Float).SetPrec(53).SetRat(r)
	exp := f.MantExp(nil) / exponentStep
	mant, _ := f.SetMantExp(f, -exp*exponentStep).Float64()
	return extended{mant, exp}.normalised()
}

// extendValues converts the distinct values of f, and returns them by code.
func extendValues(f *enumerate.Fractions) []extended {
	out := make([]extended, len(f.Values))
	for code, x := range f.Floats {
		if x < 0x1p-1000 { // so the float64 may have lost digits
			out[code] = extendRat(f.Values[code])
		} else {
			out[code] = extend(x)
		}
	}
	return out
}

// normalised returns a with its mantissa moved one step towards the normal range, if it is outside.
func (a extended) normalised() extended {
	switch size := math.Abs(a.mant); {
	case size >= 0x1p256:
		return extended{a.mant * 0x1p-512, a.exp + 1}
	case size >= 0x1p-256:
		return a
	case size == 0:
		return extended{}
	}
	return extended{a.mant * 0x1p512, a.exp - 1}
}

func (a extended) mul(b extended) extended {
	return extended{a.mant * b.mant, a.exp + b.exp}.normalised()
}

func (a extended) div(b extended) extended {
	return extended{a.mant / b.mant, a.exp - b.exp}.normalised()
}

func (a extended) neg() extended { return extended{-a.mant, a.exp} }

func (a extended) abs() extended { return extended{math.Abs(a.mant), a.exp} }

// add returns a + b. A term two steps of exp below the other is too small to count.
func (a extended) add(b extended) extended {
	if a.mant == 0 || b.mant != 0 && a.exp < b.exp {
		a, b = b, a
	}
	switch a.exp - b.exp {
	case 0:
		a.mant += b.mant
	case 1:
		a.mant += b.mant * 0x1p-512
	}
	return a.normalised()
}

// addProduct adds b·c to a running sum, which it may leave one step from normalised.
func (a *extended) addProduct(b, c extended) {
	if a.exp == b.exp+c.exp {
		a.mant += b.mant * c.mant
	} else {
		a.addScaledProduct(b, c)
	}
}

// addScaledProduct is the slow case of addProduct, where the exponents differ.
func (a *extended) addScaledProduct(b, c extended) { *a = a.normalised().add(b.mul(c)) }

func (a extended) max(b extended) extended {
	if a.add(b.neg()).mant < 0 {
		return b
	}
	return a
}

func (a extended) sqrt() extended {
	if a.exp&1 != 0 {
		a.mant *= 0x1p512
	}
	return extended{math.Sqrt(a.mant), a.exp >> 1}.normalised()
}

// float returns the nearest float64, which may be 0 or infinite.
func (a extended) float() float64 {
	if a.exp == 0 {
		return a.mant
	}
	return math.Ldexp(a.mant, a.exp*exponentStep)
}

// rat returns the number exactly.
func (a extended) rat() *big.Rat {
	f := big.NewFloat(a.mant)
	r, _ := f.SetMantExp(f, a.exp*exponentStep).Rat(nil)
	return r
}
