package report

import (
	"math"
	"math/big"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// title puts the instance under a heading.
func title(heading string, a *workbench.Analysis) string { return heading + "\n" + a.Spec.String() }

// number spells a quantity for print: a short fraction, or else its right digits.
func number(q quantity.Quantity, digits int) string {
	if r, ok := q.Rat(); ok && r.Num().BitLen()+r.Denom().BitLen() < 64 && len(r.RatString()) <= digits+4 {
		return figure.Typeset(r.RatString())
	}
	return decimal(q, digits)
}

// decimal spells a quantity's right digits, or its interval, for print.
func decimal(q quantity.Quantity, digits int) string {
	words := strings.Fields(q.Decimal(digits))
	for i, word := range words {
		bare := strings.Trim(word, "[](),")
		words[i] = strings.Replace(word, bare, figure.Typeset(bare), 1)
	}
	return strings.Join(words, " ")
}

// equation states a quantity for a legend, as in "Φ = 1/4" or "λ₂ ≈ 0.8536".
func equation(symbol string, q quantity.Quantity) string {
	text := number(q, 4)
	r, ok := q.Rat()
	switch {
	case q.IsNull():
		return symbol + " does not exist"
	case !ok && !math.IsNaN(sharp(q, 1e-9)) && q.Lower().Sign() < 0 && q.Upper().Sign() > 0:
		return symbol + " ≈ 0"
	case isInterval(text):
		return symbol + " in " + text
	case ok && (text == figure.Typeset(r.RatString()) || isDecimal(r, q.Decimal(4))):
		return symbol + " = " + text
	}
	return symbol + " ≈ " + text
}

func isInterval(text string) bool {
	return strings.HasPrefix(text, "[") || strings.HasPrefix(text, "(")
}

func isDecimal(r *big.Rat, text string) bool {
	read, err := quantity.ParseRat(text)
	return err == nil && read.Cmp(r) == 0
}

// sharp returns a quantity as a float, or NaN if its interval is wider than tolerance.
func sharp(q quantity.Quantity, tolerance float64) float64 {
	if lo, hi := q.Bounds(); q.IsNull() || !(hi-lo <= tolerance) {
		return math.NaN()
	}
	return q.Float64()
}

// sentence gives a note of the library a capital and a full stop.
func sentence(note string) string {
	if note != "" && note[0] >= 'a' && note[0] <= 'z' {
		note = strings.ToUpper(note[:1]) + note[1:]
	}
	return strings.TrimSuffix(note, ".") + "."
}

func states(n int) string { return phrase.Count(n, "state") }
