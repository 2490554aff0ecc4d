package quantity

import (
	"math/big"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/poly"
)

// rootBits is how many bits of an algebraic number are worked out unasked.
const rootBits = 64

// Root returns, as an exact quantity, the root in [lo, hi] of the polynomial
// whose coefficient of x^i is coefficients[i]. The caller vouches that the
// interval holds only one root, and that it is simple. The result is null if the
// polynomial does not change sign there.
//
// The number stays exact under Neg, Abs and Inv and under arithmetic with a
// fraction, and its comparisons with exact quantities are always decided.
func Root(coefficients []*big.Int, lo, hi *big.Rat) Quantity {
	p := poly.Poly(coefficients).Primitive()
	if p.Degree() < 1 || lo == nil || hi == nil || lo.Cmp(hi) > 0 {
		return Null("a root needs a polynomial and an interval")
	}
	switch left, right := p.Sign(lo), p.Sign(hi); {
	case left == 0:
		return Rat(lo)
	case right == 0:
		return Rat(hi)
	case left == right:
		return Null("the polynomial does not change sign on the interval")
	}
	return algebraic(p, clone(lo), clone(hi))
}

// algebraic is Root for a primitive polynomial that changes sign on (lo, hi).
// The interval that it leaves holds none of 0, 1 and −1.
func algebraic(p poly.Poly, lo, hi *big.Rat) Quantity {
	if p.Degree() == 1 {
		return ofRat(p.Root())
	}
	q := Quantity{status: Exact, lo: lo, hi: hi, poly: p}
	for n := int64(-1); n <= 1; n++ {
		q = q.cutAt(big.NewRat(n, 1))
	}
	return q.Narrow(rootBits)
}

// Affine returns (q + shift)·factor for each q of a list. The factor is positive. Roots that share a polynomial
// share the new one too, which takes the square of its degree to find.
func Affine(list []Quantity, shift, factor *big.Rat) []Quantity {
	image := func(x *big.Rat) *big.Rat {
		y := new(big.Rat).Add(x, shift)
		return y.Mul(y, factor)
	}
	moved := map[polyIdentity]poly.Poly{}
	images := make([]Quantity, len(list))
	for i, q := range list {
		if q.poly == nil {
			images[i] = q.Add(Rat(shift)).Mul(Rat(factor))
			continue
		}
		id := q.polyIdentity()
		if moved[id] == nil {
			moved[id] = q.poly.Shift(shift).Scale(factor)
		}
		images[i] = algebraic(moved[id], image(q.lo), image(q.hi))
	}
	return images
}

// A polyIdentity is where a polynomial is stored, which is the same for the roots that share it.
type polyIdentity **big.Int

// polyIdentity is nil for a quantity that has no polynomial.
func (q Quantity) polyIdentity() polyIdentity {
	if q.poly == nil {
		return nil
	}
	return &q.poly[0]
}

// Polynomial returns the coefficients, constant first, of the polynomial that
// defines an algebraic number. It is nil for any other quantity.
func (q Quantity) Polynomial() []*big.Int {
	if q.poly == nil {
		return nil
	}
	return q.poly.Clone()
}

// PolynomialString spells that polynomial as in "5*x^2 - 5*x + 1", or is empty.
func (q Quantity) PolynomialString() string {
	if q.poly == nil {
		return ""
	}
	return q.poly.String()
}

// Narrow shrinks the interval of an algebraic number until it fixes the given
// number of leading bits of both q and 1 − |q|. Other quantities stay as they are.
func (q Quantity) Narrow(bits int) Quantity {
	if q.poly == nil {
		return q
	}
	in := q.poly.Refine(poly.Interval{Lo: q.lo, Hi: q.hi}, max(bits, 4))
	q.lo, q.hi = in.Lo, in.Hi
	if fraction.Same(q.lo, q.hi) {
		return ofRat(q.lo)
	}
	return q
}

// cutAt shrinks the interval of an algebraic number so that x is not inside it,
// or returns x if that is the number.
func (q Quantity) cutAt(x *big.Rat) Quantity {
	if q.poly == nil || x.Cmp(q.lo) <= 0 || x.Cmp(q.hi) >= 0 {
		return q
	}
	switch q.poly.Sign(x) {
	case 0:
		return ofRat(x)
	case q.poly.Sign(q.lo):
		q.lo = x
	default:
		q.hi = x
	}
	return q
}

// compareExact returns the sign of q − r for exact quantities.
//
// Two roots with overlapping intervals are equal just if the gcd of their
// polynomials has a root in the overlap. That root would be simple and alone,
// and the ends are not roots, so it shows as a change of sign. If they differ,
// narrowing parts them in the end.
func compareExact(q, r Quantity) int {
	for bits := rootBits; ; bits *= 2 {
		switch {
		case q.poly == nil && r.poly == nil:
			return q.lo.Cmp(r.lo)
		case q.hi.Cmp(r.lo) <= 0:
			return -1
		case r.hi.Cmp(q.lo) <= 0:
			return 1
		case r.poly == nil:
			q = q.cutAt(r.lo)
		case q.poly == nil:
			r = r.cutAt(q.lo)
		case bits == rootBits:
			g := poly.GCD(q.poly, r.poly)
			if g.Sign(inner(q.lo, r.lo, down)) != g.Sign(inner(q.hi, r.hi, up)) {
				return 0
			}
		default:
			q, r = q.Narrow(bits), r.Narrow(bits)
		}
	}
}

// Roots is [Root] for many roots of one polynomial, which they share. The caller also vouches that the
// polynomial changes sign on each interval, and is not zero at its ends.
func Roots(coefficients []*big.Int, intervals [][2]*big.Rat) []Quantity {
	p := poly.Poly(coefficients).Primitive()
	roots := make([]Quantity, len(intervals))
	for i, in := range intervals {
		roots[i] = algebraic(p, clone(in[0]), clone(in[1]))
	}
	return roots
}
