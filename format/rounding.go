package format

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// The relative errors that we allow to the arithmetic behind an entry: 32 and 4 units in the last place.
const (
	float64Error = 0x1p-47
	float32Error = 0x1p-21
)

// Numbers of significant digits.
const (
	fewestRoundedDigits = 6  // fewer do not pin a matrix down well enough to mend it unasked
	float32Digits       = 8  // almost any shorter decimal is the print of some float32
	fullDigits          = 15 // as many as R and Excel print, and more than anyone types
	float64Digits       = 17 // enough for any float64
)

// A rounding says how far a matrix's entries may be from the numbers that they stand for.
// The zero value says that they are exact.
type rounding struct {
	arithmetic float64 // the relative error before printing
	digits     int     // the significant digits that were printed, or 0 if printing lost nothing
	places     int     // the decimal places that were printed, if the same for all entries, or else 0
}

func (r rounding) exact() bool { return r.arithmetic == 0 }

// coarse says whether the entries have much less than the precision of a float64.
func (r rounding) coarse() bool {
	return r.arithmetic > float64Error || r.digits > 0 && r.digits < fullDigits
}

// of returns the largest error of an entry x > 0.
func (r rounding) of(x float64) float64 {
	unit := 0.0 // of the last digit
	switch {
	case r.places > 0:
		unit = math.Pow10(-r.places)
	case r.digits > 0 && x > 0:
		unit = math.Pow10(decade(x) + 1 - r.digits)
	}
	return r.arithmetic*x + unit/2
}

// ofSum returns the largest error of the sum of a row.
func (r rounding) ofSum(row []Cell) float64 {
	total := 0.0
	for _, c := range row {
		total += r.of(math.Abs(fraction.Float(c.Value)))
	}
	return total
}

// roundingOf tells how the entries were rounded. The laws are the rows or the columns, whichever should sum to 1.
//
// Fractions are exact. So are decimals of under 15 digits, unless a row's sum shows otherwise.
// And so are decimals that are more precise than a float64 can be.
func (t *Table) roundingOf(laws [][]Cell) rounding {
	if t.fractions {
		return rounding{}
	}
	if strings.HasPrefix(t.Format, float32Format) {
		return rounding{arithmetic: float32Error, digits: float32Digits}
	}
	worst, tinyMiss := 0.0, false
	for _, law := range laws {
		miss := missOf(law)
		worst = max(worst, miss)
		tinyMiss = tinyMiss || miss > 0 && miss <= printingError
	}
	printed := t.printedDigits()
	switch {
	case printed.digits >= float32Digits && worst > printingError && t.printsFloats(32):
		printed.arithmetic = float32Error
		return printed
	case printed.digits > float64Digits && worst < math.Pow10(-float64Digits-1) && !t.printsFloats(64):
		return rounding{}
	case printed.digits >= fullDigits,
		printed.digits >= fewestRoundedDigits && slices.ContainsFunc(laws, printed.isShownBy):
		return printed
	case tinyMiss: // such as the row 1, 1e-20
		return rounding{arithmetic: float64Error}
	}
	return rounding{}
}

// printedDigits returns the rounding of float64s that were printed with the most digits that any entry has.
func (t *Table) printedDigits() rounding {
	r := rounding{arithmetic: float64Error}
	mostPlaces := 0
	fewestPlaces := 0 // among the entries with the most digits
	cut := false      // some long entry has 15 places but fewer digits
	for _, row := range t.Rows {
		for _, c := range row {
			digits, places := decimalDigits(c.Value)
			if digits > r.digits || digits == r.digits && places < fewestPlaces {
				r.digits = digits
				fewestPlaces = places
			}
			mostPlaces = max(mostPlaces, places)
			cut = cut || places == fullDigits && digits < fullDigits && digits > fullDigits/2
		}
	}
	// If no small entry has more places than the large ones, it is the places that were fixed, as by %.8f.
	// But 15 digits are far more often R's than those of %.15f.
	if mostPlaces == fewestPlaces && (r.digits < fullDigits || r.digits == fullDigits && cut) {
		r.places = mostPlaces
	}
	return r
}

// isShownBy says whether a row misses 1 by more than floats do, and by less than its long entries
// can explain. A short entry such as 0.25 explains nothing: it was probably typed.
func (r rounding) isShownBy(row []Cell) bool {
	miss := missOf(row)
	return miss > float64Error && miss < r.ofSum(r.longEntries(row))
}

func (r rounding) longEntries(row []Cell) []Cell {
	return slices.DeleteFunc(slices.Clone(row), func(c Cell) bool { return r.isShort(new(big.Rat).Abs(c.Value)) })
}

// printsFloats says whether each entry is a float of the given size, printed to the entry's own last digit.
func (t *Table) printsFloats(bits int) bool {
	return all(t.Rows, func(row []Cell) bool {
		return all(row, func(c Cell) bool {
			_, places := decimalDigits(c.Value)
			text := c.Value.FloatString(places)
			x, err := strconv.ParseFloat(text, bits)
			return c.Value.Sign() < 0 || err == nil && strconv.FormatFloat(x, 'f', places, 64) == text
		})
	})
}

// decimalDigits counts the significant digits and the decimal places of a decimal. It gives
// zeros for what says nothing of a rounding: an integer, or a number that is no positive float64.
func decimalDigits(r *big.Rat) (digits, places int) {
	x := fraction.Float(r)
	if r.IsInt() || x <= 0 || math.IsInf(x, 0) {
		return 0, 0
	}
	// The denominator is a power of 2 times a power of 5.
	twos := int(r.Denom().TrailingZeroBits())
	fives := int(math.Ceil(float64(r.Denom().BitLen()-twos-1) / math.Log2(5)))
	places = max(twos, fives)
	return places + decade(x) + 1, places
}

// decade returns the integer d with 10^d ≤ x < 10^(d+1), for x > 0.
func decade(x float64) int {
	d := int(math.Round(math.Log10(x)))
	if x < math.Pow10(d) {
		d--
	}
	return d
}

// isShort says whether an entry has so few digits that it is probably not rounded.
func (r rounding) isShort(value *big.Rat) bool {
	digits, _ := decimalDigits(value)
	if r.coarse() {
		return digits <= fewestRoundedDigits/2
	}
	return digits <= fullDigits/2
}

// convergent returns the first convergent p/q of x > 0 that agrees with it to 14 digits, or to
// within a coarser rounding. It returns q = 0 if p·q is so large that this could be chance.
func (r rounding) convergent(x float64) (p, q float64) {
	const chance = 1e-3
	tolerance := 1e-14 * x
	if r.coarse() {
		tolerance = r.of(x)
	}
	largest := chance * x / tolerance
	p, q, previousP, previousQ := 1.0, 0.0, 0.0, 1.0
	for rest := x; ; {
		whole := math.Floor(rest)
		p, previousP = whole*p+previousP, p
		q, previousQ = whole*q+previousQ, q
		if !(max(p, 1)*q <= largest) {
			return 0, 0
		}
		if p > 0 && math.Abs(p/q-x) <= tolerance {
			return p, q
		}
		rest = 1 / (rest - whole)
	}
}

// simpleFraction returns a convergent as a fraction, or nil if there is none. A convergent is in lowest terms.
func simpleFraction(p, q float64) *big.Rat {
	if q == 0 {
		return nil
	}
	return fraction.Lowest(uint64(p), uint64(q))
}
