// Package ratfunc runs a computation for every value of one real parameter.
//
// The computation does its arithmetic on rational functions of the parameter, and learns about
// them only by asking a [Trace] for their signs at one value. It therefore takes the same
// branches, and gives the same functions, at all values up to the nearest root of anything that
// it asked about. [Cover] repeats it beyond those roots, and at them, until a range is covered.
package ratfunc

import (
	"math/big"

	"github.com/oddwalk/oddwalk/internal/poly"
)

// A Func is a rational function with rational coefficients. It is immutable, and the zero value is 0.
type Func struct {
	// The function is scale·num/den, where num and den are coprime and primitive. Both
	// are nil in a constant.
	scale    *big.Rat
	num, den poly.Poly
}

var unit = poly.New(1)

// Const returns a constant function. It keeps r, which must not be modified.
func Const(r *big.Rat) Func { return Func{scale: r} }

// Int returns a constant function.
func Int(n int) Func { return Const(big.NewRat(int64(n), 1)) }

// Parameter returns the parameter itself.
func Parameter() Func { return Func{big.NewRat(1, 1), poly.New(0, 1), unit} }

// Constant returns the value of a constant function, which must not be modified.
func (f Func) Constant() (*big.Rat, bool) { return f.factor(), f.num == nil }

// IsZero reports whether f is 0 at every value.
func (f Func) IsZero() bool { return f.scale == nil || f.scale.Sign() == 0 }

func (f Func) factor() *big.Rat {
	if f.scale == nil {
		return new(big.Rat)
	}
	return f.scale
}

// Parts returns f as a quotient of coprime polynomials with integer coefficients.
func (f Func) Parts() (num, den poly.Poly) {
	num, den = f.polynomials()
	return poly.Times(num, f.factor().Num()), poly.Times(den, f.factor().Denom())
}

func (f Func) polynomials() (num, den poly.Poly) {
	if f.num == nil {
		return unit, unit
	}
	return f.num, f.den
}

// Degree returns the larger of the degrees of the numerator and the denominator.
func (f Func) Degree() int { return max(f.num.Degree(), f.den.Degree(), 0) }

// Bits returns the total length of the coefficients.
func (f Func) Bits() int {
	bits := f.factor().Num().BitLen() + f.factor().Denom().BitLen()
	for _, p := range []poly.Poly{f.num, f.den} {
		for _, c := range p {
			bits += 1 + c.BitLen()
		}
	}
	return bits
}

// String spells f in x. Two functions are equal just if their spellings are.
func (f Func) String() string {
	if f.num == nil {
		return f.factor().RatString()
	}
	return f.scale.RatString() + "*(" + f.num.String() + ")/(" + f.den.String() + ")"
}

// quotient returns scale·num/den, for coprime and primitive polynomials.
func quotient(scale *big.Rat, num, den poly.Poly) Func {
	if scale.Sign() == 0 || num.Degree() == 0 && den.Degree() == 0 {
		return Const(scale)
	}
	return Func{scale, num, den}
}

// cancel divides two primitive polynomials by their greatest common divisor.
func cancel(p, q poly.Poly) (poly.Poly, poly.Poly) {
	if p.Degree() == 0 || q.Degree() == 0 {
		return p, q
	}
	if p.Equal(q) {
		return unit, unit
	}
	common := poly.GCD(p, q)
	if common.Degree() == 0 {
		return p, q
	}
	p, _ = p.Div(common)
	q, _ = q.Div(common)
	return p, q
}

// Add returns f + g.
func (f Func) Add(g Func) Func {
	switch {
	case f.IsZero():
		return g
	case g.IsZero():
		return f
	case f.num == nil && g.num == nil:
		return Const(new(big.Rat).Add(f.scale, g.scale))
	}
	a, b := f.polynomials()
	c, d := g.polynomials()
	onlyB, onlyD := cancel(b, d)
	left := poly.Times(a.Mul(onlyD), new(big.Int).Mul(f.scale.Num(), g.scale.Denom()))
	right := poly.Times(c.Mul(onlyB), new(big.Int).Mul(g.scale.Num(), f.scale.Denom()))
	sum := poly.Add(left, right)
	if len(sum) == 0 {
		return Func{}
	}
	num := sum.Primitive()
	content := new(big.Int).Quo(sum.Lead(), num.Lead())
	scale := new(big.Rat).SetFrac(content, new(big.Int).Mul(f.scale.Denom(), g.scale.Denom()))
	num, den := cancel(num, b.Mul(onlyD))
	return quotient(scale, num, den)
}

// Neg returns −f.
func (f Func) Neg() Func { return Func{new(big.Rat).Neg(f.factor()), f.num, f.den} }

// Sub returns f − g.
func (f Func) Sub(g Func) Func { return f.Add(g.Neg()) }

// Mul returns f·g.
func (f Func) Mul(g Func) Func {
	scale := new(big.Rat).Mul(f.factor(), g.factor())
	a, b := f.polynomials()
	c, d := g.polynomials()
	switch {
	case f.num == nil:
		return quotient(scale, c, d)
	case g.num == nil:
		return quotient(scale, a, b)
	}
	a, d = cancel(a, d)
	c, b = cancel(c, b)
	return quotient(scale, a.Mul(c), b.Mul(d))
}

// Inv returns 1/f. The caller must know, as from [Trace.Sign], that f is not 0 where it matters.
func (f Func) Inv() Func { return Func{new(big.Rat).Inv(f.scale), f.den, f.num} }

// Quo returns f/g, on the terms of [Func.Inv].
func (f Func) Quo(g Func) Func { return f.Mul(g.Inv()) }

// Pow returns f^k. A negative k is on the terms of [Func.Inv].
func (f Func) Pow(k int) Func {
	if k < 0 {
		return f.Inv().Pow(-k)
	}
	// Powers of coprime things are coprime, so no gcd is needed.
	scale := new(big.Rat).Set(f.factor())
	exponent := big.NewInt(int64(k))
	scale.Num().Exp(scale.Num(), exponent, nil)
	scale.Denom().Exp(scale.Denom(), exponent, nil)
	if f.num == nil {
		return Const(scale)
	}
	num, den := unit, unit
	for range k {
		num, den = num.Mul(f.num), den.Mul(f.den)
	}
	return quotient(scale, num, den)
}

// At returns f(x), or nil at a pole. It must not be modified.
func (f Func) At(x *big.Rat) *big.Rat {
	if f.num == nil {
		return f.factor()
	}
	den := poly.At(f.den, x)
	if den.Sign() == 0 {
		return nil
	}
	value := poly.At(f.num, x)
	return value.Mul(value.Quo(value, den), f.scale)
}

// Sum returns the sum of some functions.
func Sum(terms []Func) Func {
	var sum Func
	for _, term := range terms {
		sum = sum.Add(term)
	}
	return sum
}
