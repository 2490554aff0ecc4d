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

// shareOf bounds the error of an entry x > 0 as a share of it, and is quicker than [rounding.of].
func (r rounding) shareOf(x float64) float64 {
	switch {
	case r.places > 0:
		return r.arithmetic + math.Pow10(-r.places)/x
	case r.digits > 0:
		return r.arithmetic + math.Pow10(1-r.digits)
	}
	return r.arithmetic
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
func (t *Table) roundingOf(laws *summedRows) rounding {
	if t.fractions {
		return rounding{}
	}
	if strings.HasPrefix(t.Format, float32Format) {
		return rounding{arithmetic: float32Error, digits: float32Digits}
	}
	worst, tinyMiss := 0.0, false
	for x := range laws.len() {
		miss := laws.miss(x)
		worst = max(worst, miss)
		tinyMiss = tinyMiss || miss > 0 && miss <= printingError
	}
	printed := laws.printedDigits()
	switch {
	case printed.digits >= float32Digits && worst > printingError && laws.printsFloats(32):
		printed.arithmetic = float32Error
		return printed
	case printed.digits > float64Digits && worst < math.Pow10(-float64Digits-1) && !laws.printsFloats(64):
		return rounding{}
	case printed.digits >= fullDigits,
		printed.digits >= fewestRoundedDigits && printed.isShownBy(laws):
		return printed
	case tinyMiss: // such as the row 1, 1e-20
		return rounding{arithmetic: float64Error}
	}
	return rounding{}
}

// A census is what the digits of some entries show.
type census struct {
	digits       int  // the most that an entry has
	fewestPlaces int  // among the entries with the most digits
	mostPlaces   int  // among all
	cut          bool // some long entry has 15 places but fewer digits
}

func (c *census) include(other census) {
	if other.digits > c.digits || other.digits == c.digits && other.fewestPlaces < c.fewestPlaces {
		c.digits = other.digits
		c.fewestPlaces = other.fewestPlaces
	}
	c.mostPlaces = max(c.mostPlaces, other.mostPlaces)
	c.cut = c.cut || other.cut
}

// printedDigits returns the rounding of float64s that were printed with the most digits that any entry has.
func (p *packedRows) printedDigits() rounding {
	c := gather(p, (*census).include, func(x int, c *census) {
		for e := p.offsets[x]; e < p.offsets[x+1]; e++ {
			// Past the full digits the places tell nothing, so only a longer entry counts.
			if c.digits > fullDigits && p.exponents[e] != notDecimal && p.at(e).length() <= c.digits {
				continue
			}
			digits, places := p.digitsOf(e)
			cut := places == fullDigits && digits < fullDigits && digits > fullDigits/2
			c.include(census{digits: digits, fewestPlaces: places, mostPlaces: places, cut: cut})
		}
	})
	r := rounding{arithmetic: float64Error, digits: c.digits}
	// If no small entry has more places than the large ones, it is the places that were fixed, as by %.8f.
	// But 15 digits are far more often R's than those of %.15f.
	if c.mostPlaces == c.fewestPlaces && (r.digits < fullDigits || r.digits == fullDigits && c.cut) {
		r.places = c.mostPlaces
	}
	return r
}

// isShownBy says whether some row misses 1 by more than floats do, and by less than its long entries
// can explain. A short entry such as 0.25 explains nothing: it was probably typed.
func (r rounding) isShownBy(rows *summedRows) bool {
	for x := range rows.len() {
		if miss := rows.miss(x); miss > float64Error && miss < r.ofSum(r.longEntries(rows.cells(x, nil))) {
			return true
		}
	}
	return false
}

func (r rounding) longEntries(row []Cell) []Cell {
	return slices.DeleteFunc(slices.Clone(row), func(c Cell) bool {
		digits, _ := decimalDigits(new(big.Rat).Abs(c.Value))
		return !r.isLong(digits)
	})
}

// printsFloats says whether each entry is a float of the given size, printed to the entry's own last digit.
func (p *packedRows) printsFloats(bits int) bool {
	for e := range p.cols {
		value := p.value(p.at(e))
		_, places := p.digitsOf(e)
		text := value.FloatString(places)
		x, err := strconv.ParseFloat(text, bits)
		if value.Sign() > 0 && (err != nil || strconv.FormatFloat(x, 'f', places, 64) != text) {
			return false
		}
	}
	return true
}

// digitsOf is [decimalDigits] for an entry.
func (p *packedRows) digitsOf(e int) (digits, places int) {
	d := p.at(e)
	if d.isFixed() && d.exponent < 0 {
		return d.length(), int(-d.exponent)
	}
	return decimalDigits(p.value(d))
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
	leading := decade(x)
	if x == math.Pow10(leading) && r.Cmp(decimal{1, int16(leading)}.rat()) < 0 { // x was rounded up
		leading--
	}
	return places + leading + 1, places
}

// decade returns the integer d with 10^d ≤ x < 10^(d+1), for x > 0.
func decade(x float64) int {
	d := int(math.Round(math.Log10(x)))
	if x < math.Pow10(d) {
		d--
	}
	return d
}

// isLong says whether an entry has so many digits that it may be rounded.
func (r rounding) isLong(digits int) bool {
	if r.coarse() {
		return digits > fewestRoundedDigits/2
	}
	return digits > fullDigits/2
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

// simpleFraction returns a convergent as a fraction. A convergent is in lowest terms.
func simpleFraction(p, q float64) *big.Rat { return fraction.Lowest(uint64(p), uint64(q)) }
