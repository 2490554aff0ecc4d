package poly

import (
	"math/big"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// Refine narrows an interval at whose ends p has opposite signs, until it fixes so
// many leading bits of both the root x and 1 − |x|. The root must not be 0 or ±1. If
// the search meets the root, it returns it as both ends.
//
// This is quadratic interval refinement. The interval is cut into 2^k cells, the
// secant picks one, and two signs test the guess. A right guess doubles k and a
// wrong one halves it, so the method converges like Newton's near the root and
// is never much worse than bisection.
func (p Poly) Refine(in Interval, bits int) Interval {
	b := bracket{p: p}
	fraction.LCM(b.den.Set(in.Lo.Denom()), in.Hi.Denom())
	for i, end := range [...]*big.Rat{in.Lo, in.Hi} {
		b.ends[i].Quo(&b.den, end.Denom()).Mul(&b.ends[i], end.Num())
	}
	if b.missingBits(bits) <= 0 {
		return in
	}
	for i := range b.ends {
		b.evaluate(&b.values[i], p, &b.ends[i], &b.den)
	}
	var cell, x big.Int
	for k := 2; b.ends[0].Cmp(&b.ends[1]) != 0; {
		lacks := b.missingBits(bits)
		if lacks <= 0 {
			break
		}
		if lacks < bits {
			k = min(k, lacks+1)
		}
		cell.Sub(&b.ends[1], &b.ends[0])
		x.Mul(b.secant(uint(k)), &cell)
		b.den.Lsh(&b.den, uint(k))
		for i := range b.ends {
			b.ends[i].Lsh(&b.ends[i], uint(k))
			b.values[i].Lsh(&b.values[i], uint(k*p.Degree()))
		}
		b.cut(x.Add(&x, &b.ends[0]))
		b.cut(x.Add(&x, &cell))
		b.cut(x.Sub(&x, &cell).Sub(&x, &cell))
		if x.Sub(&b.ends[1], &b.ends[0]).Cmp(&cell) <= 0 {
			k *= 2
		} else {
			k = max(k/2, 1)
		}
	}
	return Interval{new(big.Rat).SetFrac(&b.ends[0], &b.den), new(big.Rat).SetFrac(&b.ends[1], &b.den)}
}

// bracket is an interval whose ends are integers over den.
type bracket struct {
	p      Poly
	den    big.Int
	ends   [2]big.Int
	values [2]big.Int // den^n times p at the ends
	u, v   big.Int    // scratch
	horner
}

// missingBits returns how many more bits the interval must fix. That is the least it can
// be if the answer is below bits.
func (b *bracket) missingBits(bits int) int {
	distance := b.den.BitLen() + b.ends[0].BitLen()
	for i := range b.ends {
		b.u.Abs(&b.ends[i])
		distance = min(distance, b.u.BitLen(), b.u.Sub(&b.u, &b.den).BitLen())
	}
	return b.u.Sub(&b.ends[1], &b.ends[0]).BitLen() + bits + 1 - distance
}

// cut moves one end to x, if x lies between them.
func (b *bracket) cut(x *big.Int) {
	if x.Cmp(&b.ends[0]) <= 0 || x.Cmp(&b.ends[1]) >= 0 {
		return
	}
	value := b.evaluate(&b.u, b.p, x, &b.den)
	for i := range b.ends {
		if value.Sign() != -b.values[i].Sign() {
			b.ends[i].Set(x)
			b.values[i].Set(value)
		}
	}
}

// secant returns about 2^k times the share of the way at which the secant is zero.
func (b *bracket) secant(k uint) *big.Int {
	drop := uint(max(max(b.values[0].BitLen(), b.values[1].BitLen())-int(k)-16, 0))
	u, v := b.u.Rsh(&b.values[0], drop), b.v.Rsh(&b.values[1], drop)
	v.Abs(v).Add(v, u.Abs(u))
	u.Lsh(u, k+1).Add(u, v)
	return u.Quo(u, v.Lsh(v, 1))
}

// horner holds the scratch space for evaluating polynomials.
type horner struct{ odd, power, product, term big.Int }

// evaluate sets sum to den^n · p(num/den), where n is the degree.
func (h *horner) evaluate(sum *big.Int, p Poly, num, den *big.Int) *big.Int {
	shift := den.TrailingZeroBits()
	h.odd.Rsh(den, shift)
	h.power.SetInt64(1)
	sum.SetInt64(0)
	for i := range p {
		c := p[len(p)-1-i]
		if h.odd.BitLen() > 1 {
			c = h.term.Mul(c, &h.power)
			h.power.Set(h.product.Mul(&h.power, &h.odd))
		}
		sum.Add(h.product.Mul(sum, num), h.term.Lsh(c, shift*uint(i)))
	}
	return sum
}

// Sign returns the sign of p(x).
func (p Poly) Sign(x *big.Rat) int {
	return new(horner).evaluate(new(big.Int), p, x.Num(), x.Denom()).Sign()
}
