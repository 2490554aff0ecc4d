package extended

import (
	"bytes"
	"math"
	"math/big"
	"strconv"
)

// AppendDecimal appends a number other than 0 with 17 digits, as in 1.2345678901234567e-4000. It first
// scales by a power of ten, since package big would take time in the square of the exponent.
func (a Float) AppendDecimal(text []byte) []byte {
	const bits = 128
	shift := int(float64(a.Exp*exponentStep) * math.Log10(2))
	scaled := new(big.Float).SetPrec(bits).SetFloat64(a.Mant)
	scaled.SetMantExp(scaled, a.Exp*exponentStep)
	power, _ := new(big.Float).SetPrec(bits).SetString("1e" + strconv.Itoa(-shift))
	digits, rest, _ := bytes.Cut(scaled.Mul(scaled, power).Append(nil, 'e', 16), []byte("e"))
	exponent, _ := strconv.Atoi(string(rest))
	return strconv.AppendInt(append(append(text, digits...), 'e'), int64(exponent+shift), 10)
}
