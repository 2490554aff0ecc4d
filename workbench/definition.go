package workbench

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
)

// Effort says how well a quantity must be known. One that is known better at no
// extra cost is returned so, and one that cannot be known so well is returned as
// well as it can be: its status tells.
type Effort int

// The efforts, in ascending order of cost.
const (
	Quick     Effort = iota // floating point will do
	Certified               // a proved interval
	Exact                   // a fraction or an algebraic number
)

// A Definition declares a quantity. Its name is the same in JSON, in a sweep, in a
// check and in a claim.
type Definition struct {
	Name    string
	Meaning string
	// Label is what a table of results calls the quantity, such as "congestion ρ".
	Label string
	// Schemes are the ways to get it, such as "shortest", one of which may follow the
	// name in brackets. The first is the default.
	Schemes []string
	// Condition marks a quantity that is true or false. Its value is 1 or 0.
	Condition bool
	// Indexed marks a quantity that takes a number in place of a scheme, as eigenvalue(3) does.
	Indexed bool
	// UsesEpsilon marks a quantity that depends on [Options].Epsilon.
	UsesEpsilon bool

	// These are what the methods OfSupport and OfInstance report. A quantity of the support
	// stays exact if a parameter was rounded.
	ofSupport, ofInstance bool
	// compute returns a null quantity, with the reason, if the chain has no such thing.
	compute computeFunc
	// versus, if set, returns the sign of quantity − r, proved without computing it.
	versus func(ctx context.Context, a *Analysis, r *big.Rat) (int, error)
	// overview, if set, gives the quantity a place in the [Overview].
	overview *overviewPart
}

// OfSupport reports whether a quantity is the same on all chains that have the same states and
// transitions, and are made from the same things. Parameters count as such things.
func (d Definition) OfSupport() bool { return d.ofSupport }

// OfInstance reports whether a quantity is read from what the chain is made of, and needs no matrix.
func (d Definition) OfInstance() bool { return d.ofInstance }

// A computeFunc computes a quantity.
type computeFunc func(ctx context.Context, a *Analysis, scheme string, effort Effort) (quantity.Quantity, error)

// A quantityKey is all that a remembered quantity may depend on, besides the instance.
type quantityKey struct {
	name   string
	budget chain.Budget
}

// remembered returns the computeFunc of a quantity that has no schemes, does not depend on
// the effort or on ε, and is worth computing only once.
func remembered(name string, compute func(context.Context, *Analysis) (quantity.Quantity, error)) computeFunc {
	return func(ctx context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
		return a.known.quantities.At(quantityKey{name, a.Budget}).Get(func() (quantity.Quantity, error) {
			return compute(ctx, a)
		})
	}
}

// Lookup returns the definition with the given name.
func Lookup(name string) (Definition, error) {
	all := Definitions()
	if i := slices.IndexFunc(all, func(d Definition) bool { return d.Name == name }); i >= 0 {
		return all[i], nil
	}
	var known []string
	for _, d := range all {
		known = append(known, d.Name)
	}
	return Definition{}, suggest.Unknown("quantity", name, known)
}

// Scheme returns the scheme with the given name, or the default for "".
func (d Definition) Scheme(name string) (string, error) {
	switch {
	case name == "" && len(d.Schemes) > 0:
		return d.Schemes[0], nil
	case name == "" || d.Indexed || slices.Contains(d.Schemes, name):
		return name, nil
	case len(d.Schemes) == 0:
		return "", fmt.Errorf("%s takes no scheme", d.Name)
	}
	return "", suggest.Unknown("scheme of "+d.Name, name, d.Schemes)
}

// Quantity returns a quantity by the name that sweeps use, such as "gap", or with a
// scheme, such as "congestion(shortest)". [Definitions] lists them. If the chain has
// no such thing, the quantity is null and says why.
func (a *Analysis) Quantity(ctx context.Context, name string) (quantity.Quantity, error) {
	scheme := ""
	if call, closed := strings.CutSuffix(name, ")"); closed {
		name, scheme, _ = strings.Cut(call, "(")
	}
	return a.Compute(ctx, name, scheme, Quick)
}

// Compute is [Analysis.Quantity] with an effort. The scheme "" is the default.
func (a *Analysis) Compute(ctx context.Context, name, scheme string, effort Effort) (quantity.Quantity, error) {
	d, err := Lookup(name)
	if err != nil {
		return quantity.Quantity{}, err
	}
	scheme, err = d.Scheme(scheme)
	if err != nil {
		return quantity.Quantity{}, err
	}
	if a.Rate != nil {
		return a.computeForRates(ctx, d, scheme, effort)
	}
	if a.Rounded {
		effort = Quick // no proof would be about the chain that was meant
	}
	q, err := d.compute(ctx, a, scheme, effort)
	if a.dependsOnRounding(d) {
		q = q.Approximate()
	}
	return q, err
}

// Versus returns the sign of quantity − r, if the quantity has a way to prove
// it. This decides equalities, which no enclosure can.
func (a *Analysis) Versus(ctx context.Context, name string, r *big.Rat) (sign int, ok bool, err error) {
	d, err := Lookup(name)
	if err != nil || d.versus == nil || a.Rounded || a.Rate != nil {
		return 0, false, err
	}
	sign, err = d.versus(ctx, a, r)
	return sign, err == nil, err
}
