package paths

import (
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// A nat is a natural number, least word first, as package big holds one. Loads
// are sums of millions of terms, so they are kept over one denominator, in words
// that are allotted beforehand.
type nat = []big.Word

// unit is the number 1. It must not be modified.
var unit = nat{1}

// addMul adds x·y to z, which must have room for the sum and be as long as x.
func addMul(z, x nat, y big.Word) {
	var carry uint
	for i, word := range x {
		hi, lo := bits.Mul(uint(word), uint(y))
		lo, c := bits.Add(lo, carry, 0)
		sum, d := bits.Add(uint(z[i]), lo, 0)
		z[i], carry = big.Word(sum), hi+c+d
	}
	addWord(z[len(x):], big.Word(carry))
}

func addWord(z nat, y big.Word) {
	for i := 0; y != 0; i++ {
		sum, carry := bits.Add(uint(z[i]), uint(y), 0)
		z[i], y = big.Word(sum), big.Word(carry)
	}
}

// addProduct adds x·y to z, which must have room for the sum. Neither x nor y has
// leading zeros.
func addProduct(z, x, y nat) {
	for j, word := range y {
		addMul(z[j:], x, word)
	}
}

// trim drops leading zeros.
func trim(x nat) nat {
	for len(x) > 0 && x[len(x)-1] == 0 {
		x = x[:len(x)-1]
	}
	return x
}

// asInt returns x as an integer that shares its words.
func asInt(x nat) *big.Int { return new(big.Int).SetBits(slices.Clip(x)) }

// log2 returns the logarithm of x > 0, good to about 1e-9 at any size that fits in memory.
func log2(x nat) float64 {
	x = trim(x)
	top := float64(x[len(x)-1])
	if len(x) > 1 {
		top += float64(x[len(x)-2]) / (1 << bits.UintSize)
	}
	return math.Log2(top) + float64((len(x)-1)*bits.UintSize)
}

// wordsFor returns the words that a number of so many bits needs.
func wordsFor(size int) int { return size/bits.UintSize + 1 }

// scaled is a list of fractions, as numerators over one denominator.
type scaled struct {
	numerators  []nat
	denominator *big.Int
	size        int  // the bits of the largest numerator
	rounded     bool // upwards, each by less than 2^−roundedBits
}

const roundedBits = 128

// scale puts fractions over their least common denominator or, if that has more
// than most bits, rounds them.
func scale(values []*big.Rat, most int) scaled {
	s := scaled{numerators: make([]nat, len(values)), denominator: big.NewInt(1)}
	var rest big.Int
	for _, v := range values {
		fraction.LCM(s.denominator, v.Denom())
		s.rounded = s.denominator.BitLen() > most
		if s.rounded {
			s.denominator.Lsh(big.NewInt(1), roundedBits)
			break
		}
	}
	for i, v := range values {
		numerator := new(big.Int).Mul(v.Num(), s.denominator)
		numerator.QuoRem(numerator, v.Denom(), &rest)
		if rest.Sign() != 0 {
			numerator.Add(numerator, asInt(unit))
		}
		s.numerators[i] = numerator.Bits()
		s.size = max(s.size, numerator.BitLen())
	}
	return s
}

// sums holds a number for each arc. Only the arcs that are used take up words.
type sums struct {
	width int
	slot  []int32 // by arc: 1 + its place in used, or 0
	used  []int32
	words nat
}

func newSums(arcs, size int) sums { return sums{width: wordsFor(size), slot: make([]int32, arcs)} }

// at returns the sum of an arc, which is empty if the arc is not used.
func (s *sums) at(arc int32) nat {
	end := int(s.slot[arc]) * s.width
	return s.words[max(0, end-s.width):end]
}

// open returns the words that begin with the sum of an arc, to be added to.
func (s *sums) open(arc int32) nat {
	if s.slot[arc] == 0 {
		s.admit(arc)
	}
	return s.words[int(s.slot[arc]-1)*s.width:]
}

func (s *sums) admit(arc int32) {
	s.used = append(s.used, arc)
	s.words = append(s.words, make(nat, s.width)...)
	s.slot[arc] = int32(len(s.used))
}

// addAlong adds an amount with no leading zeros to the sum of each arc.
func (s *sums) addAlong(arcs []int32, amount nat) {
	if len(amount) != 1 {
		for _, arc := range arcs {
			addMul(s.open(arc), amount, 1)
		}
		return
	}
	slot := s.slot
	words := s.words
	width := s.width
	low := amount[0]
	for _, arc := range arcs {
		// Most often the arc is in use, and nothing carries.
		if i := int(slot[arc]-1) * width; i >= 0 && words[i]+low >= low {
			words[i] += low
		} else {
			addWord(s.open(arc), low)
			words = s.words
		}
	}
}

// absorb adds factor times other, which it empties.
func (s *sums) absorb(other *sums, factor nat) {
	for _, arc := range other.used {
		addProduct(s.open(arc), trim(other.at(arc)), factor)
		other.slot[arc] = 0
	}
	other.used, other.words = other.used[:0], other.words[:0]
}
