// Package verify holds published statements as claims that run. A claim is tried
// on instances, and each verdict comes from exact values or certified intervals.
// A claim that holds has been checked on those instances, and not proved.
//
// The sources are Matthews 2008, Markov Chains for Sampling Matchings, and
// Greenhill 2013, Making Markov chains less lazy.
package verify

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Claim declares a statement. Its conditions are written in the language of
// package expr, over the quantities of an instance and the claim's own terms.
type Claim struct {
	ID, Source, Statement string

	chains []string // those that it is about, or nil for all
	// lazy makes it a claim about (I+P)/2, whether or not the instance says --lazy.
	lazy  bool
	given []hypothesis
	terms []*term
	parts []part
	// printed is the form in the source, if that is false.
	printed *printed

	on  []*family
	cap limit
}

// A hypothesis is a condition, with the words that follow "needs".
type hypothesis struct {
	words, condition string
	// ofMatrix marks one that can be decided only for an instance under the cap.
	ofMatrix bool
}

// given is a hypothesis about the instance, and givenChain one about its matrix.
func given(words, condition string) hypothesis      { return hypothesis{words, condition, false} }
func givenChain(words, condition string) hypothesis { return hypothesis{words, condition, true} }

// A part is one conclusion of a claim.
type part struct {
	check  string
	given  []hypothesis // beyond those of the claim
	forAll *quantifier
	// anySize marks a part that never lists the states, and so has no cap.
	anySize bool
}

// printed is a published form that is false. It keeps the chains and terms of its claim.
type printed struct {
	says  string
	given []hypothesis // in place of the claim's
	parts []part
}

// A term is a number that a claim defines. It is computed once for each instance, and so
// must not depend on ε.
type term struct {
	name, meaning string
	// refine, if set, works harder when the interval from compute decides nothing.
	compute, refine func(context.Context, *trial) (quantity.Quantity, error)
}

func define(name, meaning string, compute func(context.Context, *trial) (quantity.Quantity, error)) *term {
	return &term{name: name, meaning: meaning, compute: compute}
}

// count defines a term that is a whole number.
func count(name, meaning string, compute func(context.Context, *trial) (int, error)) *term {
	return define(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		n, err := compute(ctx, t)
		return quantity.Int(n), err
	})
}

// A quantifier makes a part a statement about every one of some things.
type quantifier struct {
	words    string   // what follows "for every"
	names    []string // that each binding gives
	needs    string   // the hypothesis that is unmet if there are no bindings
	bindings func(context.Context, *trial) ([]binding, error)
}

// A binding gives values to a quantifier's names, in their order.
type binding struct {
	where  string
	values []quantity.Quantity
}

// A limit is a cap on states: for each of many instances, and for the user's one.
type limit struct{ many, one int }

// Catalogue returns all the claims.
func Catalogue() []*Claim {
	return slices.Concat(spectralClaims(), oddWalkClaims(), flowClaims(), couplingClaims(), boundaryClaims(),
		matchingClaims(), blockClaims(), clawFreeClaims(), permutationClaims())
}

// Select returns the claims with the given ids, each once and in the order given.
func Select(ids ...string) ([]*Claim, error) {
	all := Catalogue()
	var known []string
	for _, c := range all {
		known = append(known, c.ID)
	}
	var chosen []*Claim
	for _, id := range ids {
		i := slices.Index(known, id)
		if i < 0 {
			return nil, suggest.Unknown("claim", id, known)
		}
		if !slices.Contains(chosen, all[i]) {
			chosen = append(chosen, all[i])
		}
	}
	return chosen, nil
}

// Mended reports whether the claim differs from its published form, which is false.
func (c *Claim) Mended() bool { return c.printed != nil }

// asPrinted returns the claim in its published form.
func (c *Claim) asPrinted() *Claim {
	if c.printed == nil {
		return c
	}
	form := *c
	form.Statement, form.given, form.parts = c.printed.says, c.printed.given, c.printed.parts
	return &form
}
