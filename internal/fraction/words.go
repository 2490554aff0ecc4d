package fraction

import (
	"math/big"
	"math/bits"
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

// reduced returns num/den, for den > 0.
func reduced(num, den uint64) *big.Rat {
	g := gcd(den, num)
	return Lowest(num/g, den/g)
}

// words returns the terms of r, if it is not negative and they fit.
func words(r *big.Rat) (num, den uint64, ok bool) {
	above, below := r.Num(), r.Denom()
	return above.Uint64(), below.Uint64(), above.IsUint64() && below.IsUint64()
}

// Float is [big.Rat.Float64], without its long division where both terms are floats.
func Float(r *big.Rat) float64 {
	if num, den, ok := words(r); ok && num|den < 1<<53 {
		return float64(num) / float64(den)
	}
	nearest, _ := r.Float64()
	return nearest
}

// Quo returns a/b, for b ≠ 0.
func Quo(a, b *big.Rat) *big.Rat {
	p, q, small := words(a)
	r, s, alsoSmall := words(b)
	if small && alsoSmall && r != 0 {
		tops, bottoms := gcd(r, p), gcd(q, s)
		over, num := bits.Mul64(p/tops, s/bottoms)
		if under, den := bits.Mul64(q/bottoms, r/tops); over|under == 0 {
			return Lowest(num, den)
		}
	}
	return new(big.Rat).Quo(a, b)
}

// LCM sets z to the least common multiple of z and n, both positive, and returns z.
func LCM(z, n *big.Int) *big.Int {
	var t big.Int
	if t.Rem(z, n).Sign() == 0 {
		return z
	}
	return z.Mul(z, t.Quo(n, t.GCD(nil, nil, &t, n)))
}

// gcd is Stein's algorithm, for a > 0.
func gcd(a, b uint64) uint64 {
	if b == 0 {
		return a
	}
	twos := bits.TrailingZeros64(a | b)
	for a >>= bits.TrailingZeros64(a); b != 0 && a != 1; {
		b >>= bits.TrailingZeros64(b)
		a, b = min(a, b), max(a, b)-min(a, b)
	}
	return a << twos
}
