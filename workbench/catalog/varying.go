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
	"github.com/oddwalk/oddwalk/chain/hardcore"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// This file builds a chain one of whose parameters is an interval, such as (0,inf).

// Interval returns the parameter that the spec gives as an interval, and that interval.
// The name is empty if there is none, and it is an error if there are several.
func (s Spec) Interval() (name string, r ratfunc.Range, err error) {
	numbers := s.numbers()
	for _, other := range slices.Sorted(maps.Keys(numbers)) {
		if !ratfunc.IsRange(numbers[other]) {
			continue
		}
		if name != "" {
			return "", r, flagErrorf("only one parameter may be an interval, but both %s and %s are", name, other)
		}
		name = other
		if r, err = ratfunc.ParseRange(numbers[name]); err != nil {
			return "", r, err
		}
	}
	return name, r, nil
}

// numbers returns the text of each numeric parameter that is given, a script's included.
func (s Spec) numbers() map[string]string {
	numbers := map[string]string{}
	kind, _ := Lookup(s.Chain) // an unknown chain has no parameters
	for _, p := range kind.Params() {
		if text, given := s.Flags[p.Name]; given && p.Number {
			numbers[p.Name] = text
		}
	}
	for _, item := range formula.SplitList(s.Flags[scriptParamParam.Name]) {
		if name, text, ok := strings.Cut(item, "="); ok {
			numbers[strings.TrimSpace(name)] = text
		}
	}
	return numbers
}

// Freed returns the spec with an interval for a numeric parameter, which may be that of a script.
// Unless the spec gives one, it is all the values that the parameter can have. For a script,
// which does not say, those are taken to be the positive numbers.
func (s Spec) Freed(name string) (Spec, error) {
	kind, err := Lookup(s.Chain)
	if err != nil {
		return Spec{}, err
	}
	_, noScript := kind.Param(scriptParamParam.Name)
	p, unknown := kind.Param(name)
	isFlag := unknown == nil && p.Number
	switch {
	case isFlag:
		name = p.Name
	case noScript != nil:
		return Spec{}, cmp.Or(unknown, fmt.Errorf("--%s is not a number", name))
	}
	switch text, given := s.numbers()[name]; {
	case ratfunc.IsRange(text):
		return s, nil
	case given:
		return Spec{}, fmt.Errorf("%s has the value %s; leave that out, or give an interval such as (0,1]", name, text)
	case !isFlag:
		list := name + "=(0,inf)," + s.Flags[scriptParamParam.Name]
		return s.With(scriptParamParam.Name, strings.TrimSuffix(list, ",")), nil
	case name == hold.Name:
		return s.With(name, "[0,1)"), nil
	case name == slide.Name:
		return s.With(name, "[0,1]"), nil
	}
	return s.With(name, "(0,inf)"), nil
}

func (b *builder) wasInterval(p Param) bool { return ratfunc.IsRange(b.Spec.Flags[p.Name]) }

func (b *builder) varies(name *formula.Node) bool {
	_, ok := b.Varying[name.Name]
	return ok
}

func (b *builder) evaluateInterval(name, text string) (*big.Rat, error) {
	if b.inputs.Trace == nil {
		return nil, flagErrorf("%.80s is an interval, which only sweep --check and spectrum --symbolic take", text)
	}
	return b.record(name, b.inputs.Trace.Parameter())
}

// evaluateVarying is evaluate for a formula in a number that varies.
func (b *builder) evaluateVarying(name string, tree *formula.Node, fixed formula.Scope) (*big.Rat, error) {
	term, err := tree.Term(formula.TermScope{
		Trace: b.inputs.Trace, Fixed: fixed, Varies: b.varies,
		Term: func(e *formula.Node) (formula.Term, error) { return formula.Term{Func: b.Varying[e.Name]}, nil },
	})
	if why, ok := errors.AsType[formula.NoValue](err); ok {
		return nil, chain.Undefinedf("%s has no value: %s", tree, why)
	}
	if err != nil {
		return nil, err
	}
	return b.record(name, term.Func)
}

// record keeps the function of a number, unless it is constant, and returns its value.
func (b *builder) record(name string, f ratfunc.Func) (*big.Rat, error) {
	if _, constant := f.Constant(); !constant {
		if b.Varying == nil {
			b.Varying = map[string]ratfunc.Func{}
		}
		b.Varying[name] = f
	}
	return b.inputs.Trace.Fraction(f), nil
}

// Function returns a numeric parameter as a function, which is constant unless it is in Varying.
func (in *Instance) Function(name string) ratfunc.Func {
	if f, ok := in.Varying[name]; ok {
		return f
	}
	return ratfunc.Const(in.Numbers[name])
}

// vary passes the numbers that vary on to the dice of a chain that was built from their values. It
// refuses a chain that cannot take one. A script has taken its own, and the holding probability is
// outside the rule, so whoever replays that must apply it.
func (b *builder) vary(kind Kind, plain chain.Chain) error {
	t := b.inputs.Trace
	weighted, takesWeight := plain.(interface {
		Vary(*ratfunc.Trace, ratfunc.Func) error
	})
	for _, p := range kind.params {
		f, varies := b.Varying[p.Name]
		var err error
		switch {
		case p.Name == slide.Name && b.has(p) && b.Varying != nil: // a fixed one too, since Vary resets it
			err = plain.(*hardcore.Local).VarySlide(t, b.Function(p.Name))
		case !varies || !p.Number:
		case takesWeight && (p.Name == fugacity.Name || p.Name == interactionParam.Name):
			err = weighted.Vary(t, f)
		default:
			err = ratfunc.Opaque("the rule of " + kind.Name + " is not followed as a function of " + p.Name)
		}
		if err != nil {
			return err
		}
	}
	if h, varies := b.Varying[hold.Name]; varies { // chain.Hold checks only its value
		t.Sign(h)
		t.Compare(h, ratfunc.Int(1))
	}
	return nil
}
