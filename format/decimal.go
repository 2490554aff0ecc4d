package format

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/ints"
)

// A decimal is the number digits·10^exponent, in ten bytes where a big.Rat takes a hundred.
// Its digits do not end in 0, unless they are 0.
type decimal struct {
	digits   uint64
	exponent int16
}

// maxDecimalDigits is how many digits a uint64 always holds. NumPy's savetxt prints as many.
const maxDecimalDigits = 19

// maxPower is the largest exponent that is scanned, which is beyond those of floats.
const maxPower = 350

// scanDecimal reads a number such as 0.25 or 2.5e-01 from text[i:], and returns the place after it.
// It fails on a sign, and on anything else that is rare or too long, which is left to [numbers.parse].
func scanDecimal[Text string | []byte](text Text, i int) (d decimal, end int, ok bool) {
	start := i
	for i < len(text) && text[i] == '0' {
		i++
	}
	first := i // of the significant digits
	var digits uint64
	for ; i < len(text) && isDigit(text[i]); i++ { // as a rule there is only one
		digits = 10*digits + uint64(text[i]-'0')
	}
	length, exponent := i-first, 0
	if i == start {
		return d, i, false
	}
	if i < len(text) && text[i] == '.' {
		i++
		point := i
		for length == 0 && i < len(text) && text[i] == '0' {
			i++
		}
		first = i
		digits, i = scanDigits(text, i, digits)
		length, exponent = length+i-first, point-i
	}
	if i+1 < len(text) && text[i]|0x20 == 'e' {
		sign := text[i+1]
		first = i + 1
		if sign == '-' || sign == '+' {
			first++
		}
		power := 0
		for i = first; i < len(text) && isDigit(text[i]); i++ {
			power = 10*power + int(text[i]-'0')
		}
		switch {
		case i == first || i > first+3:
			return d, i, false
		case sign == '-':
			exponent -= power
		default:
			exponent += power
		}
	}
	if length > maxDecimalDigits || exponent < -maxPower || exponent > maxPower {
		return d, i, false
	}
	for digits != 0 && digits%10 == 0 {
		digits /= 10
		exponent++
	}
	return decimal{digits, int16(exponent)}, i, true
}

var wordPowersOfTen = [...]uint64{
	1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// scanDigits appends the digits at text[i:] to n, modulo 2⁶⁴, and returns the place after them.
func scanDigits[Text string | []byte](text Text, i int, n uint64) (uint64, int) {
	for ; i+8 <= len(text); i += 8 {
		digits, length := leadingDigits(wordAt(text, i))
		n = n*wordPowersOfTen[length] + digits
		if length < 8 {
			return n, i + length
		}
	}
	for ; i < len(text) && isDigit(text[i]); i++ {
		n = 10*n + uint64(text[i]-'0')
	}
	return n, i
}

// wordAt returns eight bytes of a text, with the first as the lowest.
func wordAt[Text string | []byte](text Text, i int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[i : i+8]))
}

// leadingDigits returns the number with which the bytes of a word begin, and its length
// (Lemire, "Number parsing at a gigabyte per second", 2021).
func leadingDigits(word uint64) (n uint64, length int) {
	const eachByte = 0x0101010101010101
	// The first byte that is no digit is the first in which one of these has the top bit.
	n = word - '0'*eachByte
	length = bits.TrailingZeros64((word+(0x7f-'9')*eachByte|n)&(0x80*eachByte)) / 8
	n <<= 64 - 8*uint(length)
	n = (n*10 + n>>8) & 0x00ff00ff00ff00ff   // four numbers of two digits
	n = (n*100 + n>>16) & 0x0000ffff0000ffff // two of four
	return (n*1e4 + n>>32) & 0xffffffff, length
}

// wholeDecimal is [scanDecimal] for a text that holds nothing else.
func wholeDecimal[Text string | []byte](text Text) (decimal, bool) {
	d, end, ok := scanDecimal(text, 0)
	return d, ok && end == len(text)
}

func (d decimal) rat() *big.Rat {
	if d.exponent >= 0 || d.digits == 0 {
		whole := powerOfTen(max(0, int(d.exponent)))
		return new(big.Rat).SetInt(whole.Mul(whole, new(big.Int).SetUint64(d.digits)))
	}
	twos, fives := int(-d.exponent), int(-d.exponent) // of the denominator
	num := d.digits
	for ; twos > 0 && num%2 == 0; twos-- {
		num /= 2
	}
	for ; fives > 0 && num%5 == 0; fives-- {
		num /= 5
	}
	r := fraction.LowestInts(new(big.Int).SetUint64(num), powersOfFive()[fives])
	r.Denom().Lsh(r.Denom(), uint(twos))
	return r
}

// powersOfFive has one for each exponent that a decimal may have.
var powersOfFive = sync.OnceValue(func() []*big.Int {
	powers := []*big.Int{big.NewInt(1)}
	for k := range maxPower + maxDecimalDigits {
		powers = append(powers, new(big.Int).Mul(powers[k], big.NewInt(5)))
	}
	return powers
})

func powerOfTen(n int) *big.Int { return new(big.Int).Lsh(powersOfFive()[n], uint(n)) }

// length returns the number of its digits.
func (d decimal) length() int {
	length := bits.Len64(d.digits) * 1233 >> 12 // the fraction is log₁₀ 2
	return length + ints.Indicator(d.digits >= wordPowersOfTen[length])
}

// isFixed says whether its last digit is at one of the [decimalPlaces].
func (d decimal) isFixed() bool { return -fixedPlaces <= d.exponent && d.exponent <= 0 }

// fixedPlaces is the number of decimal places of a [fixedPoint].
const fixedPlaces = 37

// A fixedPoint is a number below 34, as a 128-bit multiple of 10^−fixedPlaces. Sums of decimals are exact in it.
type fixedPoint struct{ high, low uint64 }

// A decimalPlace is the value 10^−k of the k-th place.
type decimalPlace struct {
	fixed       fixedPoint
	float, rest float64 // whose sum is the value, to 106 bits
}

var decimalPlaces = sync.OnceValue(func() *[fixedPlaces + 1]decimalPlace {
	var places [fixedPlaces + 1]decimalPlace
	for k := range places {
		units := powerOfTen(fixedPlaces - k)
		low := new(big.Int).And(units, new(big.Int).SetUint64(math.MaxUint64))
		places[k].fixed = fixedPoint{units.Rsh(units, 64).Uint64(), low.Uint64()}
		value := decimal{1, int16(-k)}.rat()
		places[k].float, _ = value.Float64()
		places[k].rest, _ = value.Sub(value, new(big.Rat).SetFloat64(places[k].float)).Float64()
	}
	return &places
})

// plus returns f + digits·unit, which must be in range.
func (f fixedPoint) plus(digits uint64, unit fixedPoint) fixedPoint {
	high, low := bits.Mul64(digits, unit.low)
	low, carry := bits.Add64(f.low, low, 0)
	return fixedPoint{f.high + high + digits*unit.high + carry, low}
}

// minus returns f − g, rounded once from about 90 bits.
func (f fixedPoint) minus(g fixedPoint) float64 {
	low, borrow := bits.Sub64(f.low, g.low, 0)
	high, negative := bits.Sub64(f.high, g.high, borrow)
	if negative != 0 {
		return -g.minus(f)
	}
	unit := &decimalPlaces()[fixedPlaces]
	upper, upperRest := unit.times(high)
	lower, lowerRest := unit.times(low)
	leading := upper*0x1p64 + lower
	lost := lower - (leading - upper*0x1p64)
	return leading + (lost + upperRest*0x1p64 + lowerRest)
}

func (f fixedPoint) rat() *big.Rat {
	units := new(big.Int).SetUint64(f.high)
	units.Lsh(units, 64).Or(units, new(big.Int).SetUint64(f.low))
	return new(big.Rat).SetFrac(units, powerOfTen(fixedPlaces))
}

// times returns two floats whose sum is the digits at this place, to about 90 bits.
func (p *decimalPlace) times(digits uint64) (leading, rest float64) {
	var lowBits uint64 // those that a float64 may not hold
	if digits >= 1<<53 {
		lowBits = digits % (1 << 11)
	}
	high := float64(digits - lowBits)
	low := float64(lowBits)
	leading = float64(high * p.float)
	return leading, math.FMA(high, p.float, -leading) + high*p.rest + low*p.float
}

// nearest returns the float nearest to leading + rest + change, of which the first two are good to 75 bits and the
// last to 49. It fails if that does not settle which, as happens about once in a million if the change is slight.
func nearest(leading, rest, change float64) (x float64, ok bool) {
	doubt := leading*0x1p-75 + math.Abs(change)*0x1p-48
	rest += change
	x = leading + (rest + doubt)
	return x, x == leading+(rest-doubt)
}
