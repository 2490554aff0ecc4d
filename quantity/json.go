package quantity

import (
	"encoding/json"
	"math"
	"math/big"
)

// floatDigits is enough decimal digits to tell any two floats apart.
const floatDigits = 17

// Record is the JSON form of a quantity that is not null. Embed it to write an
// object with further keys.
type Record struct {
	// Value is null if it is too large for a float, or if nothing is known.
	Value  *float64 `json:"value"`
	Status string   `json:"status"`
	// Exact is a fraction in lowest terms, or an integer.
	Exact string `json:"exact,omitempty"`
	// Polynomial defines an algebraic number: it has one root between the two
	// fractions of Interval.
	Polynomial string   `json:"polynomial,omitempty"`
	Interval   []string `json:"interval,omitempty"`
	// Lower and Upper are rounded outwards, and null if no float bounds the number.
	Lower *float64 `json:"lower"`
	Upper *float64 `json:"upper"`
	// Each decimal is present if a float cannot hold that number.
	Decimal      string `json:"decimal,omitempty"`
	DecimalLower string `json:"decimal_lower,omitempty"`
	DecimalUpper string `json:"decimal_upper,omitempty"`
}

// Record returns the JSON form of q.
func (q Quantity) Record() Record { return q.record(q.PolynomialString()) }

// Records returns the JSON form of each quantity. The roots from one call of [Roots] share the text of their
// polynomial, which may be long.
func Records(list []Quantity) []Record {
	spellings := map[polyIdentity]string{}
	records := make([]Record, len(list))
	for i, q := range list {
		id := q.polyIdentity()
		if spellings[id] == "" {
			spellings[id] = q.PolynomialString()
		}
		records[i] = q.record(spellings[id])
	}
	return records
}

// record is [Quantity.Record], given the spelling of the polynomial if there is one.
func (q Quantity) record(polynomial string) Record {
	finite := func(x float64) *float64 {
		if math.IsNaN(x) || math.IsInf(x, 0) {
			return nil
		}
		if x == 0 {
			x = 0 // not −0
		}
		return &x
	}
	lo, hi := q.Bounds()
	r := Record{
		Value: finite(q.Float64()), Status: q.status.String(), Lower: finite(lo), Upper: finite(hi),
		Decimal: beyondFloat(q.point(), toNearest),
	}
	switch {
	case q.isFraction():
		r.Exact = q.lo.RatString()
	case q.poly != nil:
		r.Polynomial = polynomial
		r.Interval = []string{q.lo.RatString(), q.hi.RatString()}
	default:
		r.DecimalLower = beyondFloat(q.lo, down)
		r.DecimalUpper = beyondFloat(q.hi, up)
	}
	return r
}

// beyondFloat spells x if it lies outside the range of normal floats.
func beyondFloat(x *big.Rat, dir direction) string {
	if x == nil || x.Sign() == 0 {
		return ""
	}
	if f, _ := nearest(x); math.Abs(f) >= 0x1p-1022 && !math.IsInf(f, 0) {
		return ""
	}
	return round(x, floatDigits, dir).trimmed()
}

// MarshalJSON writes the quantity's Record, or null.
func (q Quantity) MarshalJSON() ([]byte, error) {
	if q.IsNull() {
		return []byte("null"), nil
	}
	return json.Marshal(q.Record())
}
