package workbench

import (
	"slices"

	"github.com/oddwalk/oddwalk/quantity"
)

// An Overview is the result of `oddwalk analyze`: what can be said of a chain in a few seconds.
type Overview struct {
	MatrixReport
	Classes     []Class `json:"classes"`
	*Absorption         // nil if no state is transient, or if a limit left it out
	Extremes
	Bottleneck
	MixingTime
	PiMin      quantity.Quantity `json:"pi_min"`
	MinHolding quantity.Quantity `json:"min_holding"`
	// Findings are the other quantities that have a place in an overview. In JSON each is
	// a key of its own, and "schemes" has their schemes.
	Findings []Finding `json:"-"`
	// Bounds are what all those quantities imply, grouped by what they bound.
	Bounds []Bound `json:"bounds"`
	// LawIsStated says that the chain is irreducible and in detailed balance with its
	// stated weights, so that Classes tell nothing new.
	LawIsStated bool `json:"-"`
}

// A Row is one line of a table of results.
type Row struct {
	Name, Label string // of a [Definition]
	Value       quantity.Quantity
	Remark      string
}

func (d Definition) row(value quantity.Quantity, remark string) Row {
	return Row{Name: d.Name, Label: d.Label, Value: value, Remark: remark}
}

// A Finding is a quantity of an overview. Its remark is its scheme, if it has one.
type Finding struct {
	Row
	// Minor marks one that a table leaves out, since it was not found or another line shows it.
	Minor bool
}

// A Bound is one inequality on a quantity, with the truth beside it.
type Bound struct {
	Method string            `json:"method"`
	Of     string            `json:"of"` // the name of the quantity
	Symbol string            `json:"-"`
	Upper  bool              `json:"is_upper"`
	Value  quantity.Quantity `json:"bound"`
	Truth  quantity.Quantity `json:"truth"`
}

// Relation returns the sign that stands between the symbol and the value.
func (b Bound) Relation() string {
	if b.Upper {
		return "≤"
	}
	return "≥"
}

// Slack returns the factor by which the bound misses the truth, which is at least
// 1. For λ_min it compares their distances from −1.
func (b Bound) Slack() quantity.Quantity {
	small, large := b.Value, b.Truth
	if b.Upper {
		small, large = large, small
	}
	if b.Of == smallestQuantity.Name {
		small = small.Add(quantity.Int(1))
		large = large.Add(quantity.Int(1))
	}
	return large.Div(small)
}

// Rows returns the table of results, apart from the bounds.
func (o *Overview) Rows() []Row {
	rows := append(o.Extremes.Rows(), conductanceQuantity.row(o.Conductance, ""), o.Row(false))
	for _, finding := range o.Findings {
		if !finding.Minor {
			rows = append(rows, finding.Row)
		}
	}
	return rows
}

// Finding returns the finding with the given name, or a null.
func (o *Overview) Finding(name string) quantity.Quantity {
	for _, finding := range o.Findings {
		if finding.Name == name {
			return finding.Value
		}
	}
	return quantity.Null("an overview has no " + name)
}

// MarshalJSON writes the fields, and then each finding under its name.
func (o *Overview) MarshalJSON() ([]byte, error) {
	type fields Overview // which has no such method
	schemes := map[string]string{}
	values := map[string]quantity.Quantity{}
	for _, finding := range o.Findings {
		values[finding.Name] = finding.Value
		if finding.Remark != "" {
			schemes[finding.Name] = finding.Remark
		}
	}
	fixed, err := marshal(struct {
		*fields
		Schemes map[string]string `json:"schemes"`
	}{(*fields)(o), schemes})
	if err != nil || len(values) == 0 {
		return fixed, err
	}
	named, err := marshal(values)
	if err != nil {
		return nil, err
	}
	// The two objects become one, without the braces between them.
	return slices.Concat(fixed[:len(fixed)-1], []byte(","), named[1:]), nil
}
