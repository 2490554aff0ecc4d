package spectrum

import (
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// Lazy returns the eigenvalues of (I+P)/2, given a list of those of P.
func Lazy(list []Eigenvalue) []Eigenvalue {
	list = slices.Clone(list)
	for i, e := range list {
		list[i].Real = halfwayToOne(e.Real)
		list[i].Imag = e.Imag.Div(quantity.Int(2))
	}
	return list
}

// halfwayToOne returns (λ+1)/2.
func halfwayToOne(lambda quantity.Quantity) quantity.Quantity {
	return lambda.Add(quantity.Int(1)).Div(quantity.Int(2))
}

// Listed returns the list of [All] if the ends were read from it, as they mostly are
// for a chain that is not reversible, and otherwise nil. It must not be modified.
func (e *Ends) Listed() []Eigenvalue { return e.list }

// Lazy returns the ends of (I+P)/2, whose matrix is given, if they follow at no cost
// from [Ends.Listed], and otherwise nil.
func (e *Ends) Lazy(lazy *enumerate.Matrix) *Ends {
	if e.list == nil {
		return nil
	}
	list := Lazy(e.list)
	out := &Ends{m: lazy, absolute: gapByModulus(list[1:]), list: list, nonReal: e.nonReal}
	out.setEnds(halfwayToOne(e.SecondLargest()), halfwayToOne(e.Smallest()))
	return out
}
