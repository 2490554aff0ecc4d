package paper

import (
	"math"
	"math/big"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/quantity"
)

// The entries of the legend. A number with no sign is exact.
const (
	roundedSign   = `$\approx$ marks a rounded value, which is known exactly unless it has a letter.`
	certifiedSign = `$^{\mathrm{c}}$~Certified: the value is proved to lie in the interval.`
	numericalSign = `$^{\mathrm{n}}$~Numerical: the error is estimated, not proved.`
	estimatedSign = `$^{\mathrm{e}}$~Estimated from samples, with a confidence interval.`
	doubtSign     = `$^{?}$~The value may not exist.`
	nullSign      = `A dash marks a value that does not exist, or was not found.`
)

var legend = []string{roundedSign, certifiedSign, numericalSign, estimatedSign, doubtSign, nullSign}

// statusSigns gives the letter and the legend of each status that is not exact.
var statusSigns = map[quantity.Status]struct{ letter, sign string }{
	quantity.Certified: {`\mathrm{c}`, certifiedSign},
	quantity.Numerical: {`\mathrm{n}`, numericalSign},
	quantity.Estimated: {`\mathrm{e}`, estimatedSign},
}

const (
	digits = 6 // the significant digits of a decimal
	// longestFraction is the most characters of a number that is set as a fraction or a whole number.
	longestFraction = 16
)

// Number sets a quantity as mathematics, with its status. A certified one is always an interval.
func Number(q quantity.Quantity) Cell {
	if q.IsNull() {
		return Cell{latex: "---", length: 2, signs: []string{nullSign}}
	}
	var c Cell
	text := q.Decimal(digits)
	isPoint := !strings.ContainsAny(text, "[(")
	r, isFraction := q.Rat()
	switch {
	case isFraction && len(r.RatString()) <= longestFraction:
		text = r.RatString()
	case isPoint && q.Status() == quantity.Certified:
		text = enclosure(q.Lower(), q.Upper())
	case isPoint:
		text = "≈" + text
		c.signs = append(c.signs, roundedSign)
	}
	var letters string
	if status, ok := statusSigns[q.Status()]; ok {
		letters = status.letter
		c.signs = append(c.signs, status.sign)
	}
	if q.Doubt() != "" {
		letters += "?"
		c.signs = append(c.signs, doubtSign)
	}
	c.length = utf8.RuneCountInString(text) + len("×10")*strings.Count(text, "e")
	c.latex = mathematics(text)
	if letters != "" {
		c.latex += `\,{}^{` + letters + "}"
	}
	c.latex = "$" + c.latex + "$"
	return c
}

// enclosure spells an interval with its ends rounded outwards. If all of it is very near ±1 and on
// one side, the ends are spelt by their distance from there, as in "1 - 2e-20".
func enclosure(lo, hi *big.Rat) string {
	const veryNear = 1e-8 // from here on, Decimal spells the distance
	base := quantity.Int(lo.Sign())
	below := quantity.Rat(lo).Sub(base)
	above := quantity.Rat(hi).Sub(base)
	oneSided := below.Value().Sign() == above.Value().Sign()
	if !oneSided || max(below.Abs().Float64(), above.Abs().Float64()) >= veryNear {
		base = quantity.Int(0)
	}
	return "[" + outward(lo, base, quantity.Quantity.Floor) + ", " + outward(hi, base, quantity.Quantity.Ceil) + "]"
}

// outward spells an end of an interval, after rounding its distance from a base by Floor or Ceil.
func outward(end *big.Rat, base quantity.Quantity, round func(quantity.Quantity) quantity.Quantity) string {
	rest := quantity.Rat(end).Sub(base)
	if rest.Value().Sign() == 0 {
		return base.String()
	}
	exponent := int(math.Floor(rest.Abs().Log().Float64() / math.Ln10))
	scale := quantity.Int(10).Pow(quantity.Int(digits - 1 - exponent))
	// The spare digit keeps Decimal from rounding again, should the exponent be one too small.
	return base.Add(round(rest.Mul(scale)).Div(scale)).Decimal(digits + 1)
}

// Label sets one of the program's own labels, such as "gap 1−λ₂", with its symbols as mathematics.
func Label(label string) Cell {
	words := strings.Fields(label)
	for i, word := range words {
		if isSymbol(word) {
			words[i] = "$" + mathematics(word) + "$"
		} else {
			words[i] = format.EscapeLaTeX(word)
		}
	}
	return Cell{latex: strings.ReplaceAll(strings.Join(words, " "), "$ $", " "), length: utf8.RuneCountInString(label)}
}

// isSymbol reports whether a word is one capital, or has a digit, a Greek letter or an operator.
func isSymbol(word string) bool {
	return len(word) == 1 && unicode.IsUpper(rune(word[0])) || strings.ContainsFunc(word, func(c rune) bool {
		return unicode.In(c, unicode.Digit, unicode.Greek, unicode.Sm)
	})
}

var (
	fractionPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d+)/(\d+)`) })
	exponentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\d)e(-?\d+)`) })
	mathWords       = strings.NewReplacer("≈", `\approx `, "inf", `\infty`, "_min", `_{\min}`, " [", `\ [`)
)

// mathematics returns the LaTeX, without dollar signs, for a number or a symbol as the program spells it.
func mathematics(text string) string {
	text = fractionPattern().ReplaceAllString(text, `\frac{$1}{$2}`)
	text = exponentPattern().ReplaceAllString(text, `$1\times10^{$2}`)
	var out strings.Builder
	for _, c := range mathWords.Replace(text) {
		if c < utf8.RuneSelf {
			out.WriteRune(c)
		} else { // text sets a Greek letter or an operator as mathematics already
			out.WriteString(strings.Trim(format.EscapeLaTeX(string(c)), "$") + " ")
		}
	}
	return strings.TrimSpace(strings.ReplaceAll(out.String(), " _", "_"))
}
