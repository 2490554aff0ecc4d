// Package modular does exact linear algebra over the integers by working modulo
// primes that fit a machine word.
package modular

import (
	"iter"
	"math/big"
	"math/bits"
)

// Bits is the size of the primes. It leaves room to add up 2^16 products of
// residues in two words before reducing once.
const Bits = 56

// MaxTerms is the most products in one such sum, and so the most entries in a row or a column of a [Matrix].
const MaxTerms = 1 << 16

// Field is arithmetic modulo the prime P, on residues below P.
type Field struct{ P uint64 }

// Fields yields the fields of a fixed list of some millions of primes, each
// between 2^(Bits−1) and 2^Bits.
//
// By Proth's theorem p = k·2^28 + 1 with k < 2^28 is prime if 3^((p−1)/2) = −1.
func Fields() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		const half = Bits / 2
		for k := uint64(1<<half - 1); k >= 1<<(half-1); k-- {
			f := Field{k<<half + 1}
			if f.P%3 != 2 || f.P%5 == 0 || f.P%7 == 0 || f.P%11 == 0 {
				continue
			}
			if f.Pow(3, f.P/2) == f.P-1 && !yield(f) {
				return
			}
		}
	}
}

// Add returns a + b.
func (f Field) Add(a, b uint64) uint64 { return min(a+b, a+b-f.P) }

// Sub returns a − b.
func (f Field) Sub(a, b uint64) uint64 { return min(a-b, a-b+f.P) }

// Mul returns a·b.
func (f Field) Mul(a, b uint64) uint64 {
	hi, lo := bits.Mul64(a, b)
	_, r := bits.Div64(hi, lo, f.P)
	return r
}

// Pow returns a^n.
func (f Field) Pow(a, n uint64) uint64 {
	r := uint64(1)
	for ; n > 0; n >>= 1 {
		if n&1 == 1 {
			r = f.Mul(r, a)
		}
		a = f.Mul(a, a)
	}
	return r
}

// Inv returns 1/a, for a ≠ 0.
func (f Field) Inv(a uint64) uint64 {
	s, t := int64(0), int64(1)
	for b := f.P; a > 1; {
		s, t = t, s-int64(b/a)*t
		a, b = b%a, a
	}
	return f.Sub(uint64(max(t, 0)), uint64(max(-t, 0)))
}

// Reduce returns the residue of n.
func (f Field) Reduce(n *big.Int) uint64 {
	var r uint64
	words := n.Bits()
	for i := len(words) - 1; i >= 0; i-- {
		// r·2^UintSize + word, in two halves.
		_, r = bits.Div64(r>>(64-bits.UintSize), r<<(bits.UintSize-1)<<1|uint64(words[i]), f.P)
	}
	if n.Sign() < 0 {
		return f.Sub(0, r)
	}
	return r
}

// Dot returns Σ a[i]·b[i] over the indices of a, of which there are at most 2^16.
func (f Field) Dot(a, b []uint64) uint64 {
	var s accumulator
	b = b[:len(a)]
	for len(a) >= 4 && len(b) >= 4 {
		s = s.plus(a[0], b[0]).plus(a[1], b[1]).plus(a[2], b[2]).plus(a[3], b[3])
		a, b = a[4:], b[4:]
	}
	for i, x := range a {
		s = s.plus(x, b[i])
	}
	return f.residue(s)
}

// accumulator is a sum of products that has not been reduced yet.
type accumulator struct{ hi, lo uint64 }

func (s accumulator) plus(a, b uint64) accumulator {
	hi, lo := bits.Mul64(a, b)
	lo, carry := bits.Add64(s.lo, lo, 0)
	hi, _ = bits.Add64(s.hi, hi, carry)
	return accumulator{hi, lo}
}

func (f Field) residue(s accumulator) uint64 {
	if s.hi >= f.P {
		s.hi %= f.P
	}
	_, r := bits.Div64(s.hi, s.lo, f.P)
	return r
}

// sparseDot returns Σ values[i]·x[at[i]]. Inlined, its loop would not have enough registers.
//
//go:noinline
func sparseDot(values []uint64, at []int32, x []uint64) accumulator {
	var s accumulator
	at = at[:len(values)]
	for i, v := range values {
		s = s.plus(v, x[at[i]])
	}
	return s
}

// Remainders rebuilds a vector of integers from its residues modulo distinct
// primes. The zero value is ready for use.
type Remainders struct {
	// Values are the integers of least magnitude that have the residues so far.
	Values  []*big.Int
	modulus big.Int
}

// Add takes in the residues modulo one more prime, and reports whether any
// value changed.
func (c *Remainders) Add(f Field, residues []uint64) (changed bool) {
	if c.Values == nil {
		c.modulus.SetInt64(1)
		c.Values = zeros(len(residues))
	}
	inverse := f.Inv(f.Reduce(&c.modulus))
	var digit, t big.Int
	for i, v := range c.Values {
		d := int64(f.Mul(f.Sub(residues[i], f.Reduce(v)), inverse))
		if d > int64(f.P/2) {
			d -= int64(f.P)
		}
		v.Add(v, t.Mul(&c.modulus, digit.SetInt64(d)))
		changed = changed || d != 0
	}
	c.modulus.Mul(&c.modulus, digit.SetUint64(f.P))
	return changed
}

func zeros(n int) []*big.Int {
	store := make([]big.Int, n)
	v := make([]*big.Int, n)
	for i := range v {
		v[i] = &store[i]
	}
	return v
}
