package sweep

import (
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/expr"
)

// A Verdict is what a check comes to. Holds and Fails are proved.
type Verdict string

// The verdicts.
const (
	Holds Verdict = "holds"
	Fails Verdict = "fails"
	// Undecided says that the check could not be settled, or that a quantity in it
	// which may exist could not be found.
	Undecided Verdict = "undecided"
	// NotApplicable says that the chain, or a quantity in the check, does not exist.
	NotApplicable Verdict = "not-applicable"
)

// A Trouble is a reason that a row lacks some or all of its values.
type Trouble string

// The troubles.
const (
	TooLarge       Trouble = "too-large" // a limit refused the instance, or one of its columns
	Undefined      Trouble = "undefined" // the instance has no such chain
	WhereUndecided Trouble = "undecided" // [Options].Where could not be decided
	Failed         Trouble = "failed"    // anything else
)

// A Row is the answer for one instance.
type Row struct {
	// Index is the place of the instance in the sweep, from 0. Those left out count too.
	Index int
	// Instance is its name. For a chain of the catalogue it is a spec, quoted for a shell.
	Instance string
	// Verdict is empty if there is no check.
	Verdict Verdict
	// Decision has the comparison that mattered most to the verdict, with its two sides.
	Decision expr.Verdict
	// FailsOn is nil unless a parameter is an interval, and the check was decided at every value in it.
	// It then has just the values at which the check fails, ascending, and Decision has no comparison.
	FailsOn []ratfunc.Range
	// Trouble is empty if all went well. Otherwise Err is its first cause.
	Trouble Trouble
	Err     error
	// Notes say what reading the instance assumed, and why any value is missing.
	Notes []string

	chain        string
	epsilon      string // empty for the default
	series       string // the label of its [Series]
	columns      []string
	cells        []cell // none if the row did not get so far
	cause        string // Err in words
	intervalText string // what the check came to on an interval, in words

	leftOut       bool       // by [Options].Where
	whereMissing  bool       // it was left out since that has no value
	vacuous       bool       // it has no chain, or one state
	size          float64    // by [Options].By; NaN if there is none
	rankAsFailure [3]float64 // n, m and the states, by which counterexamples are ranked
	fatal         error      // ends the sweep
	line          []byte     // as it is written
}

// Value returns the value in the column of the given name, one of [Sweep.Columns]. That
// of a condition is 1 or 0. It is null, with the reason, if the row has none.
func (r *Row) Value(column string) quantity.Quantity {
	i := slices.Index(r.columns, column)
	switch {
	case i < 0:
		return quantity.Null("the sweep has no column " + column)
	case i < len(r.cells):
		return r.cells[i].Quantity
	case r.Trouble == Undefined:
		return quantity.Null(r.cause)
	}
	return quantity.Unknown(r.cause)
}

// note adds a note, unless it is empty or there already.
func (r *Row) note(text string) {
	if text != "" && !slices.Contains(r.Notes, text) {
		r.Notes = append(r.Notes, text)
	}
}

// decidingPart spells the part of a condition that mattered most to its verdict.
func decidingPart(v expr.Verdict) string {
	text := v.Part
	if !v.Left.IsNull() && !v.Right.IsNull() {
		text = fmt.Sprintf("%s compares %s with %s", v.Part, withStatus(v.Left), withStatus(v.Right))
	}
	if v.Doubt != "" {
		text += ": " + v.Doubt
	}
	return text
}
