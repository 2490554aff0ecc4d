package spectrum

import (
	"encoding/json"

	"github.com/oddwalk/oddwalk/quantity"
)

// A Record is the JSON form of an [Eigenvalue]: its real part as a quantity, with a multiplicity. For a chain that
// is not reversible it adds both parts as numbers, and bounds on the imaginary one.
type Record struct {
	quantity.Record
	Real         *float64 `json:"real,omitempty"`
	Imag         *float64 `json:"imag,omitempty"`
	ImagLower    *float64 `json:"imag_lower,omitempty"`
	ImagUpper    *float64 `json:"imag_upper,omitempty"`
	Multiplicity int      `json:"multiplicity"`
}

// Records returns the JSON form of each eigenvalue. The roots of one polynomial share its text.
func Records(list []Eigenvalue) []Record {
	realParts := make([]quantity.Quantity, len(list))
	for i, e := range list {
		realParts[i] = e.Real
	}
	records := make([]Record, len(list))
	for i, realPart := range quantity.Records(realParts) {
		r := Record{Record: realPart, Multiplicity: list[i].Multiplicity}
		if !list[i].Imag.IsNull() {
			imaginary := list[i].Imag.Record()
			r.Real = r.Value
			r.Imag = imaginary.Value
			r.ImagLower = imaginary.Lower
			r.ImagUpper = imaginary.Upper
		}
		records[i] = r
	}
	return records
}

// MarshalJSON writes the eigenvalue's [Record].
func (e Eigenvalue) MarshalJSON() ([]byte, error) { return json.Marshal(Records([]Eigenvalue{e})[0]) }
