package ratfunc

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
)

// A Range is an interval of the real line that is not empty. It may be a single point.
type Range struct {
	// From and To are exact, or null for an infinite end.
	From quantity.Quantity `json:"from"`
	To   quantity.Quantity `json:"to"`
	// Each says whether that end belongs to the range.
	FromIncluded bool `json:"from_included"`
	ToIncluded   bool `json:"to_included"`
}

// Point returns the range of one value.
func Point(x quantity.Quantity) Range { return Range{x, x, true, true} }

// IsPoint reports whether the range has only one value.
func (r Range) IsPoint() bool {
	return r.FromIncluded && r.ToIncluded && quantity.Equal(r.From, r.To) == quantity.True
}

// Contains reports whether an exact number lies in the range.
func (r Range) Contains(x quantity.Quantity) bool {
	after := r.From.IsNull() || less(r.From, x) || r.FromIncluded && !less(x, r.From)
	before := r.To.IsNull() || less(x, r.To) || r.ToIncluded && !less(r.To, x)
	return after && before
}

func less(a, b quantity.Quantity) bool { return quantity.Less(a, b) == quantity.True }

// String spells the range as in (0, inf) or [1/2, 1.61803398875), and a point as in {1}. An
// irrational end is rounded, to enough digits to tell it from the other.
func (r Range) String() string {
	const fewestDigits, mostDigits = 12, 1 << 12
	spell := func(end quantity.Quantity, digits int, infinite string) string {
		if end.IsNull() {
			return infinite
		}
		if fraction, ok := end.Rat(); ok {
			return fraction.RatString()
		}
		return end.Narrow(4 * digits).Decimal(digits)
	}
	digits := fewestDigits
	if r.IsPoint() {
		return "{" + spell(r.From, digits, "") + "}"
	}
	for digits < mostDigits && !r.From.IsNull() && !r.To.IsNull() &&
		r.From.Narrow(4*digits).Decimal(digits-2) == r.To.Narrow(4*digits).Decimal(digits-2) {
		digits *= 2
	}
	left, right := "(", ")"
	if r.FromIncluded {
		left = "["
	}
	if r.ToIncluded {
		right = "]"
	}
	return left + spell(r.From, digits, "-inf") + ", " + spell(r.To, digits, "inf") + right
}

// IsRange reports whether a text is meant as a range: it opens a bracket, and has a comma
// directly inside that. No number or formula does.
func IsRange(text string) bool {
	depth := 0
	for _, c := range strings.TrimSpace(text) {
		switch c {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth <= 0 {
			return false
		}
		if c == ',' && depth == 1 {
			return true
		}
	}
	return false
}

// ParseRange reads a range such as [1/2,4] or (0,inf). A square bracket includes its end.
func ParseRange(text string) (Range, error) {
	text = strings.TrimSpace(text)
	if !IsRange(text) || !strings.ContainsAny(text[len(text)-1:], ")]") {
		return Range{}, fmt.Errorf("cannot read the interval %.80q; write it like [1/2,4] or (0,inf)", text)
	}
	r := Range{FromIncluded: text[0] == '[', ToIncluded: text[len(text)-1] == ']'}
	from, to, _ := strings.Cut(text[1:len(text)-1], ",")
	var err error
	if r.From, err = parseEnd(from, "-"); err == nil {
		r.To, err = parseEnd(to, "+")
	}
	switch {
	case err != nil:
		return Range{}, fmt.Errorf("the interval %.80s: %w", text, err)
	case r.From.IsNull() && r.FromIncluded || r.To.IsNull() && r.ToIncluded:
		return Range{}, fmt.Errorf("the interval %s cannot include an infinite end; use a round bracket", text)
	case !r.From.IsNull() && !r.To.IsNull() && !less(r.From, r.To) && !r.IsPoint():
		return Range{}, fmt.Errorf("the interval %s is empty", text)
	}
	return r, nil
}

// parseEnd reads a fraction, or the infinity of the given sign.
func parseEnd(text, sign string) (quantity.Quantity, error) {
	text = strings.TrimSpace(text)
	word, signed := strings.CutPrefix(strings.ToLower(text), sign)
	if (signed || sign == "+") && (word == "inf" || word == "infinity" || word == "∞" || word == "oo") {
		return quantity.Null("the range has no end"), nil
	}
	r, err := quantity.ParseRat(text)
	if err != nil {
		return quantity.Quantity{}, fmt.Errorf("an end must be a fraction, a decimal or %sinf, not %.40q",
			strings.TrimPrefix(sign, "+"), text)
	}
	return quantity.Rat(r), nil
}

// Inside returns a simple fraction in the range, or nil if the range is an irrational point.
func (r Range) Inside() *big.Rat {
	if r.IsPoint() {
		x, _ := r.From.Rat()
		return x
	}
	from, to := r.From, r.To
	for bits := 128; !from.IsNull() && !to.IsNull() && from.Upper().Cmp(to.Lower()) >= 0; bits *= 2 {
		from = from.Narrow(bits)
		to = to.Narrow(bits)
	}
	switch {
	case !from.IsNull() && from.Upper().Sign() >= 0:
		return simplest(from.Upper(), to.Lower())
	case !to.IsNull() && to.Lower().Sign() <= 0:
		x := simplest(to.Neg().Upper(), from.Neg().Lower())
		return x.Neg(x)
	}
	return new(big.Rat)
}

// simplest returns the fraction of least denominator strictly between lo ≥ 0 and hi, which is
// nil for infinity. It follows their continued fractions until they part.
func simplest(lo, hi *big.Rat) *big.Rat {
	floor := new(big.Rat).SetInt(new(big.Int).Quo(lo.Num(), lo.Denom()))
	next := new(big.Rat).Add(floor, big.NewRat(1, 1))
	if hi == nil || next.Cmp(hi) < 0 {
		return next
	}
	from := new(big.Rat).Sub(hi, floor)
	to := new(big.Rat).Sub(lo, floor)
	if to.Sign() == 0 {
		to = nil
	} else {
		to.Inv(to)
	}
	rest := simplest(from.Inv(from), to)
	return rest.Add(floor, rest.Inv(rest))
}
