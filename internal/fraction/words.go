package fraction

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// Same compares fractions without the products that Cmp makes.
func Same(a, b *big.Rat) bool {
	return a == b || a.Num().Cmp(b.Num()) == 0 && a.Denom().Cmp(b.Denom()) == 0
}

// Lowest returns num/den, which must be in lowest terms. It makes one allocation where
// package big makes three, so that millions of fractions are quick to make and to read.
func Lowest(num, den uint64) *big.Rat {
	r := &struct {
		big.Rat
		words [2]big.Word
	}{*one, [2]big.Word{big.Word(num), big.Word(den)}} // the copy's own words take the place of one's
	r.Num().SetBits(r.words[0:1:1])
	r.Denom().SetBits(r.words[1:2:2])
	return &r.Rat
}

// LowestInts is [Lowest] for terms of any size, whose signs it ignores. It copies them.
func LowestInts(num, den *big.Int) *big.Rat {
	r := &struct {
		big.Rat
		words [4]big.Word
	}{Rat: *one}
	both := append(append(r.words[:0], num.Bits()...), den.Bits()...)
	split := len(num.Bits())
	r.Num().SetBits(both[:split:split])
	r.Denom().SetBits(both[split:])
	return &r.Rat
}

// reduced returns num/den, for den > 0.
func reduced(num, den uint64) *big.Rat {
	g := ints.GCD(den, num)
	return Lowest(num/g, den/g)
}

// words returns the terms of r, if it is not negative and they fit.
func words(r *big.Rat) (num, den uint64, ok bool) {
	above := r.Num()
	below := r.Denom()
	return above.Uint64(), below.Uint64(), above.IsUint64() && below.IsUint64()
}

// Float is [big.Rat.Float64], as a rule without its long division.
func Float(r *big.Rat) float64 {
	if num, den, ok := words(r); ok && num|den < 1<<53 {
		return float64(num) / float64(den)
	}
	return Quotient(r.Num(), r.Denom())
}

// Quotient returns the nearest float64 to num/den, for den > 0.
func Quotient(num, den *big.Int) float64 {
	if num.Sign() == 0 {
		return 0
	}
	// The leading words give 2⁶² times their quotient as q. With the bits that they lack it is from q−1 to q+2.
	above := leadingWord(num)
	q, _ := bits.Div64(above>>2, above<<62, leadingWord(den))
	exponent := num.BitLen() - den.BitLen()
	if x := float64(q - 1); x == float64(q+2) && -1000 < exponent && exponent < 1000 {
		return float64(num.Sign()) * math.Ldexp(x, exponent-62)
	}
	nearest, _ := LowestInts(num, den).Float64() // which needs no lowest terms, and is spared a gcd
	return float64(num.Sign()) * nearest
}

// leadingWord returns the first 64 bits of |n|, for n ≠ 0.
func leadingWord(n *big.Int) uint64 {
	words := n.Bits()
	top := uint64(words[len(words)-1])
	shift := bits.LeadingZeros64(top)
	if len(words) == 1 {
		return top << shift
	}
	return top<<shift | uint64(words[len(words)-2])>>(64-shift)
}

// Mul returns a·b.
func Mul(a, b *big.Rat) *big.Rat { return product(a.Num(), a.Denom(), b.Num(), b.Denom()) }

// Quo returns a/b, for b ≠ 0.
func Quo(a, b *big.Rat) *big.Rat {
	if b.Sign() <= 0 {
		return new(big.Rat).Quo(a, b)
	}
	return product(a.Num(), a.Denom(), b.Denom(), b.Num())
}

// product returns p/q times r/s, each in lowest terms. It cancels before it multiplies, so
// that if either is short the gcds are too. Package big takes that of the two products.
func product(p, q, r, s *big.Int) *big.Rat {
	if p.IsUint64() && q.IsUint64() && r.IsUint64() && s.IsUint64() {
		p := p.Uint64()
		q := q.Uint64()
		r := r.Uint64()
		s := s.Uint64()
		outer := ints.GCD(s, p)
		inner := ints.GCD(q, r)
		over, num := bits.Mul64(p/outer, r/inner)
		if under, den := bits.Mul64(q/inner, s/outer); over|under == 0 {
			return Lowest(num, den)
		}
	}
	var outer, inner, left, right big.Int
	outer.GCD(nil, nil, p, s)
	inner.GCD(nil, nil, q, r)
	z := Lowest(1, 1)
	z.Num().Mul(left.Quo(p, &outer), right.Quo(r, &inner))
	z.Denom().Mul(left.Quo(q, &inner), right.Quo(s, &outer))
	return z
}

// LCM sets z to the least common multiple of z and n, both positive, and returns z.
func LCM(z, n *big.Int) *big.Int {
	var t big.Int
	if t.Rem(z, n).Sign() == 0 {
		return z
	}
	return z.Mul(z, t.Quo(n, t.GCD(nil, nil, &t, n)))
}
