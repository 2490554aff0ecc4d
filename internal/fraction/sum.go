package fraction

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A Sum adds up fractions over their least common denominator, which seldom grows, so
// that it needs few gcds. It works in machine words while they last. The zero value is 0.
type Sum struct {
	num, den uint64
	long     *longSum
}

type longSum struct{ num, den, factor, rest big.Int }

// Add adds r.
func (s *Sum) Add(r *big.Rat) {
	if s.long == nil {
		s.den = max(s.den, 1)
		if s.addWords(r) {
			return
		}
		s.long = new(longSum)
		s.long.num.SetUint64(s.num)
		s.long.den.SetUint64(s.den)
	}
	l := s.long
	l.factor.QuoRem(&l.den, r.Denom(), &l.rest)
	if l.rest.Sign() != 0 {
		lacking := l.rest.Quo(r.Denom(), l.factor.GCD(nil, nil, &l.rest, r.Denom()))
		l.num.Mul(&l.num, lacking)
		l.factor.Quo(l.den.Mul(&l.den, lacking), r.Denom())
	}
	l.num.Add(&l.num, l.rest.Mul(&l.factor, r.Num()))
}

// addWords adds r, unless something would overflow.
func (s *Sum) addWords(r *big.Rat) bool {
	p, q, ok := words(r)
	if !ok {
		return false
	}
	lacking := uint64(1)
	if rest := s.den % q; rest != 0 {
		lacking = q / ints.GCD(q, rest)
	}
	over1, den := bits.Mul64(s.den, lacking)
	over2, before := bits.Mul64(s.num, lacking)
	over3, part := bits.Mul64(p, den/q)
	num, over4 := bits.Add64(before, part, 0)
	if over1|over2|over3|over4 != 0 {
		return false
	}
	s.num, s.den = num, den
	return true
}

// Rat returns the sum.
func (s *Sum) Rat() *big.Rat {
	if s.long != nil {
		return new(big.Rat).SetFrac(&s.long.num, &s.long.den)
	}
	return reduced(s.num, max(s.den, 1))
}

// Leading returns the first 64 bits of a sum from 0 to 1, which are all ones for 1.
func (s *Sum) Leading() uint64 {
	switch l := s.long; {
	case l != nil && l.num.Cmp(&l.den) < 0:
		return l.factor.Quo(l.rest.Lsh(&l.num, 64), &l.den).Uint64()
	case l == nil && s.num < max(s.den, 1):
		leading, _ := bits.Div64(s.num, 0, max(s.den, 1))
		return leading
	}
	return math.MaxUint64
}

// Total returns the sum of the terms.
func Total(terms []*big.Rat) *big.Rat {
	var sum Sum
	for _, term := range terms {
		sum.Add(term)
	}
	return sum.Rat()
}
