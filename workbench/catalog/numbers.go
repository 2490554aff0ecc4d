package catalog

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// This file reads a chain's numeric parameters, each a number or a formula.

// Parameter returns a numeric parameter, or null. It is numerical if it was rounded.
func (in *Instance) Parameter(name string) quantity.Quantity {
	r := in.Numbers[name]
	switch {
	case r == nil:
		return quantity.Null("the instance has no " + name)
	case slices.Contains(in.roundedNumbers, name):
		return quantity.Rat(r).Approximate()
	}
	return quantity.Rat(r)
}

// readNumbers reads the parameters from which the chain is built, in the order of their list.
func (b *builder) readNumbers(kind Kind) error {
	for name := range b.Spec.Flags {
		if _, err := kind.Param(name); err != nil {
			return err
		}
	}
	if b.has(lazy) && b.has(hold) {
		return FlagError("give --lazy or --hold, not both")
	}
	for _, p := range kind.params {
		if !p.Number || !b.has(p) && p.Default == "" {
			continue
		}
		if err := b.readNumber(p); err != nil {
			return err
		}
	}
	return nil
}

// readHold reads the holding probability. It comes last, so its formula may use all else.
func (b *builder) readHold() error {
	if b.has(lazy) {
		b.Numbers[hold.Name] = big.NewRat(1, 2)
		return nil
	}
	return b.readNumber(hold)
}

func (b *builder) readNumber(p Param) error {
	text, err := b.text(p)
	if err != nil {
		return err
	}
	if b.Numbers[p.Name], err = b.evaluate(p.Name, text); err != nil {
		return fmt.Errorf("--%s: %w", p.Name, err)
	}
	return nil
}

// CheckNumber refuses a text that is not a number, nor a formula that some instance could evaluate.
func CheckNumber(text string) error {
	if _, err := quantity.ParseRat(text); err == nil {
		return nil
	}
	var names []string
	for _, kind := range Kinds() {
		for _, p := range kind.params {
			if p.Number && !slices.Contains(names, p.Name) {
				names = append(names, p.Name)
			}
		}
	}
	_, err := parseFormula(text, names)
	return err
}

// parseFormula reads a parameter that is not a plain number. It may use the sizes and the given names.
func parseFormula(text string, names []string) (*formula.Node, error) {
	var known []string
	for _, size := range Sizes() {
		known = append(known, size.Name)
	}
	known = append(known, names...)
	list, err := formula.Parse(text, func(name string) (formula.Symbol, error) {
		if !slices.Contains(known, name) {
			return formula.Symbol{}, suggest.Unknown("name", name, known)
		}
		return formula.Symbol{}, nil
	})
	if err == nil && len(list) == 1 && !list[0].Condition {
		return list[0], nil
	}
	_, notNumber := quantity.ParseRat(text)
	if err != nil && strings.ContainsAny(text, "()*^") {
		return nil, err // it was meant as a formula
	}
	return nil, notNumber
}

// evaluate returns the value of the parameter with the given name. Its formula may use the
// sizes and the numbers that are read already. An irrational value is rounded, and marked so.
func (b *builder) evaluate(name, text string) (*big.Rat, error) {
	r, notNumber := quantity.ParseRat(text)
	if notNumber == nil {
		return r, nil
	}
	if ratfunc.IsRange(text) {
		return b.evaluateInterval(name, text)
	}
	tree, err := parseFormula(text, slices.Sorted(maps.Keys(b.Numbers)))
	if err != nil {
		return nil, err
	}
	scope := formula.Scope{Value: func(e *formula.Node, _ quantity.Quantity) (quantity.Quantity, error) {
		return b.valueOf(e.Name)
	}}
	if slices.ContainsFunc(tree.Named(), b.varies) {
		return b.evaluateVarying(name, tree, scope)
	}
	q, err := tree.Value(scope)
	switch {
	case err != nil:
		return nil, err
	case q.IsNull() && q.Doubt() == "" && len(tree.Named()) > 0:
		return nil, chain.Undefinedf("%s has no value on this instance: %s", text, q.Why())
	case q.IsNull() || q.Doubt() != "":
		return nil, fmt.Errorf("%s has no value: %s", text, cmp.Or(q.Why(), q.Doubt()))
	}
	if r, ok := q.Rat(); ok {
		return r, nil
	}
	r, ok := q.Round()
	if !ok {
		return nil, fmt.Errorf("%s cannot be found to %d digits", text, quantity.RoundedDigits)
	}
	// Moves appear and vanish at 0 and 1, so there the rounding could change more than digits.
	if r.IsInt() && r.Num().BitLen() <= 1 {
		return nil, fmt.Errorf("%s is too near %s to be rounded; write it as a fraction", text, r.RatString())
	}
	b.Rounded = true
	b.roundedNumbers = append(b.roundedNumbers, name)
	b.Notes = append(b.Notes, fmt.Sprintf("%s is rounded to %d digits, so what depends on it is at best numerical",
		name, quantity.RoundedDigits))
	return r, nil
}

// valueOf returns a number or a size, for a formula.
func (b *builder) valueOf(name string) (quantity.Quantity, error) {
	if b.Numbers[name] != nil {
		return b.Parameter(name), nil
	}
	sizes := Sizes()
	size := sizes[slices.IndexFunc(sizes, func(s Size) bool { return s.Name == name })]
	if _, has := size.Of(b.Instance); !has && b.has(graphParam) {
		// The graph is read early, and kept for the chain.
		g, err := b.graph()
		if err != nil {
			return quantity.Quantity{}, err
		}
		b.inputs.Graph = g
	}
	value, has := size.Of(b.Instance)
	if !has {
		return quantity.Quantity{}, errors.New("the instance has no " + name + " that a parameter can use")
	}
	return quantity.Int(value), nil
}
