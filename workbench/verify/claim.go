// Package verify tries statements about Markov chains on instances. Each verdict comes from exact
// values or certified intervals. A claim that holds has been checked on those instances, and not proved.
//
// [Catalogue] and [Select] give the claims of Matthews 2008, Markov Chains for Sampling Matchings, and
// Greenhill 2013, Making Markov chains less lazy, and the textbook relations on hitting times. A program
// states one of its own as a [Claim]. [Run] tries claims
// on small instances of the catalogue's chains or, through [catalog.Of], on any chain.
package verify

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// A Claim is a statement that can be tried on an instance. Its conditions are written in the
// language of package expr, over [workbench.Definitions] and the claim's own terms.
type Claim struct {
	ID        string
	Source    string // where it is published
	Statement string // in words
	// Note is what a reader who compares the claim with its source should know.
	Note string
	// Ambiguity, if the source can be read in two ways, says which reading the claim takes.
	Ambiguity string

	// Given holds the hypotheses. They are decided in order, so each may rely on those before it.
	Given []Condition
	Terms []*Term
	Parts []Part

	chains   []string     // the chains of the catalogue that it is about, or nil for any chain
	lazy     bool         // it is about (I+P)/2, whether or not the instance is lazy
	printed  *printedForm // nil unless the form in the source is false
	families []*family    // its instances; nil means everyChain
	cap      stateCap     // the zero value means spectrumCap
}

// A Condition is an expression that is true or false of an instance, with the same in words.
type Condition struct {
	Words string // such as "a reversible chain"
	Check string // such as "reversible"

	// beforeListing marks a hypothesis that needs no states listed, and so is decided at any size.
	beforeListing bool
}

// instanceHas returns a condition on what a chain is made from, such as its graph.
func instanceHas(words, check string) Condition {
	return Condition{Words: words, Check: check, beforeListing: true}
}

// chainHas returns a condition that needs the chain's states.
func chainHas(words, check string) Condition { return Condition{Words: words, Check: check} }

// A Part is one conclusion of a claim.
type Part struct {
	Check string      // a comparison, such as "gap <= 2*conductance"
	Given []Condition // hypotheses beyond those of the claim
	// Trivial holds the conditions under which the comparison is no evidence: it follows from the
	// range that its quantity has in any case, or the instance lacks what the statement is about.
	// A case is nontrivial only if each is proved false, and the chain has more than one state.
	Trivial []Condition

	forAll  *quantifier // nil if the part makes a single comparison
	anySize bool        // it never lists the states, and so has no cap
}

// trivialIf returns a [Part.Trivial] of one condition.
func trivialIf(words, check string) []Condition { return []Condition{{Words: words, Check: check}} }

// A printedForm is the false form in which a claim was published. It has the claim's chains and terms.
type printedForm struct {
	statement string
	given     []Condition // in place of the claim's
	parts     []Part
}

// A Term is a number that a claim defines for its conditions to name.
type Term struct {
	Name    string
	Meaning string
	// Compute returns the value. It is called once for an instance, and for several instances at
	// the same time. A value that is neither exact nor certified decides no comparison.
	Compute func(context.Context, *workbench.Analysis) (quantity.Quantity, error)
	// UsesEpsilon marks a term that depends on the analysis's ε, and so is computed once for each.
	UsesEpsilon bool

	compute termFunc // takes the place of Compute, in terms that share work through the trial
	refine  termFunc // if set, works harder when the first interval decides nothing

	// These let a part that names the term be proved for every fugacity.
	ofGraph   bool   // it is the same at every fugacity
	simulator string // it is the congestion with which the lazy form of this chain simulates the instance
}

type termFunc func(context.Context, *trial) (quantity.Quantity, error)

func newTerm(name, meaning string, compute termFunc) *Term {
	return &Term{Name: name, Meaning: meaning, compute: compute}
}

// intTerm returns a term that is a whole number.
func intTerm(name, meaning string, compute func(context.Context, *trial) (int, error)) *Term {
	return newTerm(name, meaning, func(ctx context.Context, t *trial) (quantity.Quantity, error) {
		n, err := compute(ctx, t)
		return quantity.Int(n), err
	})
}

// A quantifier makes a part a statement about every one of some things, such as the states.
type quantifier struct {
	words    string   // what follows "for every"
	names    []string // the names to which each binding gives values
	needs    string   // the hypothesis that is unmet if there are no bindings
	bindings func(context.Context, *trial) ([]binding, error)
}

// A binding gives values to a quantifier's names, in their order.
type binding struct {
	where  string // the thing that has those values, in words
	values []quantity.Quantity
}

// A stateCap is the most states on which a claim is tried.
type stateCap struct {
	family int // for an instance of its families, which are many
	chosen int // for an instance of [Options.On]
}

// The usual caps, named by the costliest thing that a claim needs.
var (
	matrixCap      = stateCap{20_000, 2_000_000}
	contractionCap = stateCap{500, 20_000}
	spectrumCap    = stateCap{500, 5_000}
	pathsCap       = stateCap{400, 5_000}
	cutsCap        = stateCap{100, 5_000}
	pairChainCap   = stateCap{64, 1_000}
)

// Catalogue returns all the published claims.
func Catalogue() []*Claim {
	return slices.Concat(spectralClaims(), oddWalkClaims(), flowClaims(), comparisonClaims(), couplingClaims(),
		boundaryClaims(), colouringClaims(), matchingClaims(), blockClaims(), clawFreeClaims(), permutationClaims(),
		hittingClaims())
}

// Select returns the claims of the catalogue with the given ids, each once and in the order given.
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
	form.Statement = c.printed.statement
	form.Given = c.printed.given
	form.Parts = c.printed.parts
	return &form
}

var isLazy = instanceHas("the lazy chain, or the plain one to make it from", "hold == 1/2")

// hypotheses returns all that a part assumes.
func (c *Claim) hypotheses(p Part) []Condition {
	if c.lazy {
		return slices.Concat([]Condition{isLazy}, c.Given, p.Given)
	}
	return slices.Concat(c.Given, p.Given)
}

// term returns the claim's term with the given name, or nil.
func (c *Claim) term(name string) *Term {
	for _, t := range c.Terms {
		if t.Name == name {
			return t
		}
	}
	return nil
}
