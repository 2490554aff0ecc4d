package format

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"sync"
)

// A decimal is the number digits·10^exponent, in ten bytes where a big.Rat takes a hundred.
// Its digits do not end in 0, unless they are 0.
type decimal struct {
	digits   uint64
	exponent int16
}

// maxDecimalDigits is how many digits a uint64 always holds. NumPy's savetxt prints as many.
const maxDecimalDigits = 19

// scanDecimal reads a number such as 0.25 or 2.5e-01 from text[i:], and returns the place after it.
// It fails on a sign, and on anything else that is rare or too long, which is left to [numbers.parse].
func scanDecimal[Text string | []byte](text Text, i int) (d decimal, end int, ok bool) {
	const maxPower = 350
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

var smallPowersOfTen = [...]uint64{1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// scanDigits appends the digits at text[i:] to n, modulo 2⁶⁴, and returns the place after them.
func scanDigits[Text string | []byte](text Text, i int, n uint64) (uint64, int) {
	for ; i+8 <= len(text); i += 8 {
		digits, length := leadingDigits(wordAt(text, i))
		n = n*smallPowersOfTen[length] + digits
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
	digits := new(big.Int).SetUint64(d.digits)
	if d.exponent >= 0 {
		return new(big.Rat).SetInt(digits.Mul(digits, powerOfTen(int(d.exponent))))
	}
	return new(big.Rat).SetFrac(digits, powerOfTen(-int(d.exponent)))
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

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

// minus returns f − g, to about 51 bits.
func (f fixedPoint) minus(g fixedPoint) float64 {
	low, borrow := bits.Sub64(f.low, g.low, 0)
	high, negative := bits.Sub64(f.high, g.high, borrow)
	if negative != 0 {
		return -g.minus(f)
	}
	return (float64(high)*0x1p64 + float64(low)) * math.Pow10(-fixedPlaces)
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

// nearest returns the float nearest to a number that is within 2⁻⁷⁵ of leading + rest, as a share of it.
// It fails if that does not settle which, as happens about once in a million.
func nearest(leading, rest float64) (x float64, ok bool) {
	doubt := leading * 0x1p-75
	x = leading + (rest + doubt)
	return x, x == leading+(rest-doubt)
}
