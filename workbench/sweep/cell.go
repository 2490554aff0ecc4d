package sweep

import (
	"math"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
)

const (
	mostDigits   = 12 // of a number that is not a fraction
	fewestDigits = 5  // an enclosure that fixes fewer is wide
	// An enclosure of 0 that is no wider than this is written 0.
	zeroWidth = 1e-11
	// A fraction of more characters is left to JSON.
	maxFraction = 200
	// leastNormal is the least positive float that has all its digits.
	leastNormal = 0x1p-1022
)

// A cell is a quantity as a table shows it.
type cell struct {
	quantity.Quantity
	text  string  // a number that any reader of CSV takes, or empty
	value float64 // of text; NaN if it is empty
	// fraction is the exact value, unless text is that.
	fraction string
	// wide marks a number that is only bounded, or may not exist. It has no text,
	// unless it is an estimate.
	wide bool
	// needsExact marks a number that a float would confuse with 0, ±1 or infinity.
	needsExact bool
}

func newCell(q quantity.Quantity) cell {
	c := cell{Quantity: q, value: math.NaN()}
	if q.IsNull() {
		return c
	}
	if q.Doubt() != "" {
		c.wide = true
		return c
	}
	r, isFraction := q.Rat()
	if isFraction && r.IsInt() && r.Num().BitLen() <= 53 {
		c.text = r.RatString()
		c.value = float64(r.Num().Int64())
		return c
	}
	if isFraction {
		if text := r.RatString(); len(text) <= maxFraction {
			c.fraction = text
		}
	}
	q = q.Narrow(64)
	value := q.Float64()
	underflows := math.Abs(value) < leastNormal && q.Value().Sign() != 0
	if underflows || math.IsInf(value, 0) {
		return c.beyondFloats(value)
	}
	if isFraction {
		return c.withText(value, -1)
	}
	lo, hi := q.Bounds()
	digits := min(mostDigits, math.Log10(math.Abs(value)/(hi-lo)))
	switch {
	case lo <= 0 && hi >= 0 && hi-lo <= zeroWidth:
		return c.withText(0, 1)
	case q.Status() == quantity.Estimated && !math.IsInf(hi-lo, 0):
		c.wide = true
		return c.withText(value, mostDigits)
	case digits >= fewestDigits:
		return c.withText(value, int(digits))
	}
	c.wide = true
	return c
}

// withText gives the cell its text: the value to so many digits, or for −1 to as many as tell it from other floats.
func (c cell) withText(value float64, digits int) cell {
	c.text = strconv.FormatFloat(value, 'g', digits, 64)
	c.value, _ = strconv.ParseFloat(c.text, 64) // it was just written
	// A quantity spells a number that only rounds to ±1 as in "1 - 2e-20".
	c.needsExact = !c.wide && math.Abs(c.value) == 1 && strings.Contains(c.String(), " ")
	return c
}

// beyondFloats gives the cell its text if the number is too small or too large for a float.
func (c cell) beyondFloats(nearest float64) cell {
	text := c.Decimal(mostDigits)
	if strings.ContainsAny(text, "[(") { // it is spelt as an interval
		c.wide = true
		return c
	}
	c.text = text
	c.value = max(-math.MaxFloat64, min(nearest, math.MaxFloat64))
	c.needsExact = true
	return c
}

// withStatus spells a quantity for a reader, and then its status.
func withStatus(q quantity.Quantity) string {
	text := q.String()
	if strings.Contains(text, "/") {
		text += " ≈ " + q.Decimal(6)
	}
	return text + " (" + q.Status().String() + ")"
}
