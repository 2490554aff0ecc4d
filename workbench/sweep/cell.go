package sweep

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
)

const (
	mostDigits   = 12 // of a number that is not a fraction
	fewestDigits = 5  // an enclosure that fixes fewer is wide
	// An enclosure of 0 that is no wider than this is written 0.
	zeroWidth = 1e-11
	// A longer fraction is left to JSON.
	maxFraction = 200
)

// A cell is a quantity as a table shows it.
type cell struct {
	quantity.Quantity
	text  string  // a number that any reader of CSV takes, or empty
	value float64 // of text; NaN if it is empty
	// fraction is the exact value, unless text is that.
	fraction string
	// wide marks an enclosure too wide for text to be more than a guess within it.
	wide bool
	// fine marks a number that a float would confuse with 0, ±1 or infinity.
	fine bool
}

func newCell(q quantity.Quantity) cell {
	c := cell{Quantity: q, value: math.NaN()}
	if q.IsNull() {
		return c
	}
	r, isFraction := q.Rat()
	if isFraction && r.IsInt() && r.Num().BitLen() <= 53 {
		c.text, c.value = r.RatString(), float64(r.Num().Int64())
		return c
	}
	digits := -1
	if isFraction {
		if c.fraction = r.RatString(); len(c.fraction) > maxFraction {
			c.fraction = ""
		}
	} else if q.Status() == quantity.Exact {
		q = q.Narrow(64)
	}
	value := q.Float64()
	lo, hi := q.Bounds()
	if size := math.Abs(value); size < 0x1p-1022 && q.Value().Sign() != 0 || math.IsInf(size, 0) {
		return c.beyondFloats(value)
	}
	if !isFraction {
		digits = int(min(mostDigits, math.Log10(math.Abs(value)/(hi-lo))))
		switch {
		case math.IsInf(hi-lo, 0):
			c.wide = true
			return c
		case lo <= 0 && hi >= 0 && hi-lo <= zeroWidth:
			value, digits = 0, 1
		case digits < fewestDigits || q.Status() == quantity.Estimated:
			c.wide, digits = true, mostDigits
		}
	}
	c.text = strconv.FormatFloat(value, 'g', digits, 64)
	c.value, _ = strconv.ParseFloat(c.text, 64) // it was just written
	c.fine = !c.wide && math.Abs(c.value) == 1 && strings.Contains(c.String(), " ")
	return c
}

func (c cell) beyondFloats(value float64) cell {
	if text := c.Decimal(mostDigits); strings.ContainsAny(text, "[(") {
		c.wide = true
	} else {
		c.text, c.value, c.fine = text, max(-math.MaxFloat64, min(value, math.MaxFloat64)), true
	}
	return c
}

// shown spells the cell for a reader, with its status.
func shown(q quantity.Quantity) string {
	text := q.String()
	if strings.Contains(text, "/") {
		text += " ≈ " + q.Decimal(6)
	}
	return text + " (" + q.Status().String() + ")"
}

// order returns the number by which a fine cell is ranked, or nil for any other.
func (c cell) order() *big.Rat {
	if !c.fine {
		return nil
	}
	return c.Value()
}
