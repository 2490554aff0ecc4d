package quantity

import (
	"errors"
	"fmt"
	"math/big"
	"math/bits"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// The limits of [ParseRat].
const (
	maxExponent = 10_000
	maxLength   = 100_000
)

var errSyntax = errors.New(
	"is not a number: write an integer, a fraction such as 1/3, or a decimal such as 0.35 or 1e-20")

// ParseRat reads an integer, a decimal such as 0.35 or 1e-20, or a quotient of two
// such as 1/3, exactly. Every digit is in base 10, so 010 is ten. It refuses an
// exponent beyond ±10,000 and a text of more than 100,000 characters.
func ParseRat(text string) (*big.Rat, error) {
	r, err := parseQuotient(text)
	if err != nil {
		if shown := fmt.Sprintf("%.40s", text); shown != text {
			text = shown + "…"
		}
		return nil, fmt.Errorf("%q %w", text, err)
	}
	return r, nil
}

func parseQuotient(text string) (*big.Rat, error) {
	if len(text) > maxLength {
		return nil, fmt.Errorf("is too long: a number has at most %d characters", maxLength)
	}
	above, below, isQuotient := strings.Cut(text, "/")
	num, err := parseDecimal(above)
	if err != nil || !isQuotient {
		return num, err
	}
	den, err := parseDecimal(below)
	if err != nil {
		return nil, err
	}
	if den.Sign() == 0 {
		return nil, errors.New("divides by zero")
	}
	return num.Quo(num, den), nil
}

func parseDecimal(text string) (*big.Rat, error) {
	text, negative := cutSign(strings.TrimSpace(text))
	power := 0
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		digits, negativePower := cutSign(text[i+1:])
		if !allDigits(digits) {
			return nil, errSyntax
		}
		var err error
		power, err = strconv.Atoi(digits)
		if err != nil || power > maxExponent {
			return nil, fmt.Errorf("has an exponent beyond ±%d", maxExponent)
		}
		if negativePower {
			power = -power
		}
		text = text[:i]
	}
	whole, places, _ := strings.Cut(text, ".")
	digits := whole + places
	if !allDigits(digits) {
		return nil, errSyntax
	}
	r := scaled(digits, power-len(places))
	if negative {
		r.Neg(r)
	}
	return r, nil
}

// scaled returns the integer with the given digits, times 10^power.
func scaled(digits string, power int) *big.Rat {
	const fivesInAWord = 27
	n, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || power > 0 || -power > fivesInAWord {
		whole, _ := new(big.Int).SetString(digits, 10)
		return new(big.Rat).SetFrac(whole.Mul(whole, powerOfTen(max(power, 0))), powerOfTen(max(-power, 0)))
	}
	// Only twos and fives can cancel, so a file of floats needs no gcd.
	twos := min(bits.TrailingZeros64(n), -power) // that cancel
	fives := uint64(1)                           // the power of 5 that stays in the denominator
	for range -power {
		if n%5 == 0 {
			n /= 5
		} else {
			fives *= 5
		}
	}
	r := fraction.Lowest(n>>twos, fives)
	if shift := -power - twos; shift <= bits.LeadingZeros64(fives) {
		r.Denom().SetUint64(fives << shift)
	} else {
		r.Denom().Lsh(r.Denom(), uint(shift))
	}
	return r
}

// cutSign removes a sign. Text pasted from a paper has the true minus, U+2212.
func cutSign(text string) (rest string, negative bool) {
	for _, minus := range [...]string{"-", "−"} {
		if rest, ok := strings.CutPrefix(text, minus); ok {
			return rest, true
		}
	}
	return strings.TrimPrefix(text, "+"), false
}

func allDigits(text string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool { return c < '0' || c > '9' })
}
