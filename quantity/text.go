package quantity

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

const (
	textDigits   = 12  // the most significant digits that String shows
	fewestDigits = 5   // an interval that fixes fewer is shown by its ends
	fractionBits = 160 // a longer fraction is shown as a decimal
	integerBits  = 40  // a shorter integer at an end of an interval is shown whole
)

// String shows the quantity without its status. A short exact fraction is shown
// as 19/77, or as 4e-20 if that is the same number and saves many zeros. All else
// is as by Decimal, to at most 12 digits. Null is "none".
func (q Quantity) String() string {
	if !q.isFraction() || size(q.lo) > fractionBits {
		return q.Decimal(textDigits)
	}
	text := q.lo.RatString()
	if !q.lo.IsInt() && len(text) > textDigits {
		if d := round(q.lo, textDigits, toNearest); d.exact && len(d.trimmed()) < len(text)/2 {
			return d.trimmed()
		}
	}
	return text
}

// Brief shows a short exact fraction as it is, and anything else as [Quantity.Decimal] does.
func (q Quantity) Brief(digits int) string {
	if r, exact := q.Rat(); exact && len(r.RatString()) <= 12 {
		return r.RatString()
	}
	return q.Decimal(digits)
}

// Decimal shows at most the given number of significant digits, and only those
// to which every number in the interval rounds. An interval that fixes few is
// shown as [lo, hi], rounded outwards, and an estimate as its value and interval.
// A number that would round to ±1 and is not is shown as in "1 - 2.5e-20".
func (q Quantity) Decimal(digits int) string {
	digits = max(digits, 1)
	switch {
	case q.IsNull():
		return "none"
	case q.lo == nil || q.hi == nil:
		return q.ends(digits)
	case q.status == Estimated:
		return round(q.point(), q.endDigits(digits), toNearest).trimmed() + " " + q.ends(digits)
	case fraction.Same(q.lo, q.hi) && q.lo.IsInt() && len(q.lo.RatString()) <= digits:
		return q.lo.RatString()
	}
	q = q.Narrow(digits * 4)
	d, ok := q.agreed(digits, min(fewestDigits, digits))
	betweenIntegers := q.lo.IsInt() && q.hi.IsInt() && !fraction.Same(q.lo, q.hi) && size(q.hi) < integerBits
	if !ok || betweenIntegers {
		return q.ends(digits)
	}
	if d.exponent == 0 && strings.TrimRight(d.digits, "0") == "1" {
		if text, ok := q.nearOne(digits); ok {
			return text
		}
	}
	if d.exact && fraction.Same(q.lo, q.hi) {
		return d.trimmed()
	}
	return d.String()
}

// agreed returns the longest rounding that the two ends share. Rounding is
// monotone, so all between them shares it too.
func (q Quantity) agreed(most, fewest int) (decimal, bool) {
	for n := most; n >= fewest; n-- {
		lo := round(q.lo, n, toNearest)
		hi := round(q.hi, n, toNearest)
		if lo.negative == hi.negative && lo.digits == hi.digits && lo.exponent == hi.exponent {
			return lo, true
		}
	}
	return decimal{}, false
}

// nearOne spells a number by its distance from ±1, if its side is known. If that distance
// has too few right digits, it spells each end so, as in "[1 - 2e-14, 1 - 1e-68]".
func (q Quantity) nearOne(digits int) (string, bool) {
	unit := Int(q.lo.Sign())
	offset := rounded(q.status, q.lo, q.hi).Sub(unit)
	if offset.lo.Sign()*offset.hi.Sign() < 0 || offset.lo.Sign() == 0 && offset.hi.Sign() == 0 {
		return "", false
	}
	plusUnit := func(term string) string {
		if term == "0" {
			return unit.String()
		}
		if magnitude, negative := strings.CutPrefix(term, "-"); negative {
			return unit.String() + " - " + magnitude
		}
		return unit.String() + " + " + term
	}
	if text := offset.Decimal(digits); !strings.HasPrefix(text, "[") {
		return plusUnit(text), true
	}
	n := offset.endDigits(digits)
	lo := round(offset.lo, n, down)
	hi := round(offset.hi, n, up)
	return "[" + plusUnit(lo.trimmed()) + ", " + plusUnit(hi.trimmed()) + "]", true
}

// endDigits returns how many digits show the width of the interval.
func (q Quantity) endDigits(most int) int {
	if q.lo == nil || q.hi == nil || fraction.Same(q.lo, q.hi) {
		return min(most, fewestDigits+1)
	}
	shared := exponent(outer(new(big.Rat).Neg(q.lo), q.hi, up)) - exponent(new(big.Rat).Sub(q.hi, q.lo))
	return min(most, max(shared, 0)*3/10+4)
}

// ends spells the interval, rounded outwards to at most the given digits.
func (q Quantity) ends(digits int) string {
	n := q.endDigits(digits)
	if q.lo != nil && q.hi != nil && q.lo.Sign() < 0 && q.hi.Sign() > 0 {
		n = min(n, 3)
	}
	end := func(x *big.Rat, dir direction) string {
		if x.IsInt() && size(x) < integerBits {
			return x.RatString()
		}
		return round(x, n, dir).trimmed()
	}
	lo, hi := "(-inf", "inf)"
	if q.lo != nil {
		lo = "[" + end(q.lo, down)
	}
	if q.hi != nil {
		hi = end(q.hi, up) + "]"
	}
	return lo + ", " + hi
}

// decimal is ±d.ddd × 10^exponent.
type decimal struct {
	negative bool
	exact    bool // nothing was lost in rounding
	digits   string
	exponent int
}

// round rounds x to n significant digits.
func round(x *big.Rat, n int, dir direction) decimal {
	if x.Sign() == 0 {
		return decimal{digits: "0", exact: true}
	}
	// The first guess at the exponent is never too large.
	e := int(math.Floor(float64(exponent(x)-1)*math.Log10(2) - 1e-6))
	num := new(big.Int).Abs(x.Num())
	den := new(big.Int).Set(x.Denom())
	if shift := n - 1 - e; shift >= 0 {
		num.Mul(num, powerOfTen(shift))
	} else {
		den.Mul(den, powerOfTen(-shift))
	}
	limit := powerOfTen(n)
	m, rest := new(big.Int).QuoRem(num, den, new(big.Int))
	for ; m.Cmp(limit) >= 0; e++ {
		m.QuoRem(num, den.Mul(den, big.NewInt(10)), rest)
	}
	exact := rest.Sign() == 0
	awayFromZero := int(dir) == x.Sign() || dir == toNearest && rest.Lsh(rest, 1).Cmp(den) >= 0
	if !exact && awayFromZero {
		m.Add(m, big.NewInt(1))
		if m.Cmp(limit) == 0 {
			e++
		}
	}
	return decimal{negative: x.Sign() < 0, exact: exact, digits: m.String()[:n], exponent: e}
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }

// trimmed spells d without trailing zeros.
func (d decimal) trimmed() string {
	keep := max(len(strings.TrimRight(d.digits, "0")), 1)
	if d.exponent >= keep && d.exponent < max(len(d.digits), 6) {
		keep = d.exponent + 1
		d.digits += "00000"
	}
	d.digits = d.digits[:keep]
	return d.String()
}

// String spells all the digits, with an exponent where %g would use one.
func (d decimal) String() string {
	point := func(at int) string {
		return strings.TrimSuffix(d.digits[:at]+"."+d.digits[at:], ".")
	}
	sign := ""
	if d.negative {
		sign = "-"
	}
	switch {
	case d.exponent < -4 || d.exponent >= len(d.digits):
		return sign + point(1) + "e" + strconv.Itoa(d.exponent)
	case d.exponent < 0:
		return sign + "0." + strings.Repeat("0", -d.exponent-1) + d.digits
	}
	return sign + point(d.exponent+1)
}
