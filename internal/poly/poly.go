// Package poly is arithmetic on polynomials with integer coefficients, and the
// isolation of their real roots.
package poly

import (
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Poly holds the coefficient of x^i at index i, with no leading zero. Nothing
// here changes a polynomial once it is made, so coefficients may be shared.
type Poly []*big.Int

// spareWords is how far the coefficients of a copy can grow in place.
const spareWords = 3

// New returns the polynomial with the given coefficients, constant first.
func New(coefficients ...int64) Poly {
	p := make(Poly, len(coefficients))
	for i, c := range coefficients {
		p[i] = big.NewInt(c)
	}
	return p.trim()
}

// Root returns the root of a linear polynomial.
func (p Poly) Root() *big.Rat { return new(big.Rat).SetFrac(new(big.Int).Neg(p[0]), p[1]) }

// Degree is −1 for the zero polynomial.
func (p Poly) Degree() int { return len(p) - 1 }

// Lead returns the leading coefficient.
func (p Poly) Lead() *big.Int { return p[len(p)-1] }

func (p Poly) trim() Poly {
	for len(p) > 0 && p.Lead().Sign() == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// Clone returns a copy that shares nothing with p.
func (p Poly) Clone() Poly {
	total := 0
	for _, c := range p {
		total += len(c.Bits()) + spareWords
	}
	q := make(Poly, len(p))
	store := make([]big.Int, len(p))
	words := make([]big.Word, total)
	for i, c := range p {
		room := len(c.Bits()) + spareWords
		q[i] = store[i].SetBits(words[:0:room]).Set(c)
		words = words[room:]
	}
	return q
}

// Equal reports whether p and q have the same coefficients.
func (p Poly) Equal(q Poly) bool {
	return slices.EqualFunc(p, q, func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
}

// Primitive scales p to coprime coefficients, the leading one positive.
func (p Poly) Primitive() Poly {
	p = p.trim()
	if len(p) == 0 {
		return nil
	}
	content := new(big.Int)
	for _, c := range p {
		if content.GCD(nil, nil, content, c).BitLen() == 1 {
			break
		}
	}
	if p.Lead().Sign() < 0 {
		content.Neg(content)
	}
	q := p.Clone()
	if !content.IsInt64() || content.Int64() != 1 {
		for _, c := range q {
			c.Quo(c, content)
		}
	}
	return q
}

// derivative returns p′.
func (p Poly) derivative() Poly {
	var d Poly
	for i := 1; i < len(p); i++ {
		d = append(d, new(big.Int).Mul(p[i], big.NewInt(int64(i))))
	}
	return d
}

// Mul returns the product of two polynomials that are not zero.
func (p Poly) Mul(q Poly) Poly {
	r := make(Poly, len(p)+len(q)-1)
	for i := range r {
		r[i] = new(big.Int)
	}
	var t big.Int
	for i, a := range p {
		for j, b := range q {
			r[i+j].Add(r[i+j], t.Mul(a, b))
		}
	}
	return r
}

// Div returns p/d, and whether d divides p over the integers.
func (p Poly) Div(d Poly) (Poly, bool) {
	if len(p) < len(d) {
		return nil, len(p) == 0
	}
	rest := p.Clone()
	q := make(Poly, len(p)-len(d)+1)
	var t big.Int
	for i := len(q) - 1; i >= 0; i-- {
		q[i], _ = new(big.Int).QuoRem(rest[i+d.Degree()], d.Lead(), &t)
		if t.Sign() != 0 {
			return nil, false
		}
		for j, c := range d[:d.Degree()] {
			rest[i+j].Sub(rest[i+j], t.Mul(q[i], c))
		}
	}
	return q, len(rest[:d.Degree()].trim()) == 0
}

// Scale returns the primitive polynomial whose roots are those of p times r ≠ 0.
func (p Poly) Scale(r *big.Rat) Poly { return p.stretch(r.Num(), r.Denom()).Primitive() }

// stretch returns num^n · p(x·den/num), where n is the degree.
func (p Poly) stretch(num, den *big.Int) Poly {
	q := p.Clone()
	power := big.NewInt(1)
	for i, c := range p {
		q[i].Mul(c, power)
		power.Mul(power, den)
	}
	power.SetInt64(1)
	for _, c := range slices.Backward(q) {
		c.Mul(c, power)
		power.Mul(power, num)
	}
	return q
}

// Shift returns the primitive polynomial whose roots are those of p plus r.
func (p Poly) Shift(r *big.Rat) Poly {
	one := big.NewInt(1)
	q := p.stretch(r.Denom(), one)
	q.taylorShift(new(big.Int).Neg(r.Num()))
	return q.stretch(one, r.Denom()).Primitive()
}

// taylorShift overwrites p(x) with p(x+a).
func (p Poly) taylorShift(a *big.Int) {
	var t big.Int
	addMultiple := func(z, x *big.Int) { z.Add(z, t.Mul(x, a)) }
	switch {
	case a.Sign() == 0:
		return
	case a.BitLen() == 1 && a.Sign() > 0:
		addMultiple = func(z, x *big.Int) { z.Add(z, x) }
	case a.BitLen() == 1:
		addMultiple = func(z, x *big.Int) { z.Sub(z, x) }
	}
	for i := range p.Degree() {
		for j := p.Degree() - 1; j >= i; j-- {
			addMultiple(p[j], p[j+1])
		}
	}
}

// Reverse returns the primitive polynomial whose roots are the reciprocals of
// the roots of p other than zero.
func (p Poly) Reverse() Poly {
	q := slices.Clone(p)
	slices.Reverse(q)
	return q.Primitive()
}

// String spells p as computer algebra systems read it: 5*x^2 - x + 3.
func (p Poly) String() string {
	var b strings.Builder
	for i, c := range slices.Backward(p) {
		digits, negative := strings.CutPrefix(c.String(), "-")
		switch {
		case c.Sign() == 0:
			continue
		case negative && b.Len() == 0:
			b.WriteString("-")
		case negative:
			b.WriteString(" - ")
		case b.Len() > 0:
			b.WriteString(" + ")
		}
		if i == 0 {
			b.WriteString(digits)
			continue
		}
		if digits != "1" {
			b.WriteString(digits + "*")
		}
		b.WriteString("x")
		if i > 1 {
			b.WriteString("^" + strconv.Itoa(i))
		}
	}
	if b.Len() == 0 {
		return "0"
	}
	return b.String()
}
