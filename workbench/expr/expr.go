// Package expr reads expressions over an instance's quantities, evaluates them,
// and decides comparisons rigorously. Package formula has their grammar.
package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// WithPrefix begins the name of a quantity of [workbench.Analysis.Other], as in with.gap.
const WithPrefix = "with."

// An Expr is an expression whose names and types have been checked. It is immutable.
type Expr struct{ tree *formula.Node }

// Tree returns the parts of the expression, which must not be modified.
func (e *Expr) Tree() *formula.Node { return e.tree }

// Arg returns the i-th of the Args of [Expr.Tree], as an expression of its own.
func (e *Expr) Arg(i int) *Expr { return &Expr{e.tree.Args[i]} }

// String returns the expression as it was written.
func (e *Expr) String() string { return e.tree.Text }

// IsCondition reports whether the value is true or false, and not a number.
func (e *Expr) IsCondition() bool { return e.tree.Condition }

// Names returns the quantities and locals that the expression uses, with repeats.
func (e *Expr) Names() []string {
	var names []string
	for _, part := range e.tree.Named() {
		names = append(names, part.Name)
	}
	return names
}

// Leaves returns the names in the expression, with their schemes or indices and with repeats.
func (e *Expr) Leaves() []*Expr { return wrap(e.tree.Named()) }

func wrap(trees []*formula.Node) []*Expr {
	var list []*Expr
	for _, tree := range trees {
		list = append(list, &Expr{tree})
	}
	return list
}

// Parse reads one expression. Besides the quantities it may use the given local
// names, which are numbers and hide quantities of the same name.
func Parse(text string, locals ...string) (*Expr, error) {
	list, err := ParseList(text, locals...)
	if err != nil {
		return nil, err
	}
	if len(list) > 1 {
		return nil, fmt.Errorf("%q is a list; join conditions with and", text)
	}
	return list[0], nil
}

// ParseCondition is [Parse] for an expression that must be true or false.
func ParseCondition(text string, locals ...string) (*Expr, error) {
	e, err := Parse(text, locals...)
	if err == nil && !e.IsCondition() {
		return nil, fmt.Errorf("%s is a number, not a condition such as %[1]s > 0", e)
	}
	return e, err
}

// ParseList reads expressions with commas between them.
func ParseList(text string, locals ...string) ([]*Expr, error) {
	trees, err := formula.Parse(text, func(name string) (formula.Symbol, error) {
		if slices.Contains(locals, name) {
			return formula.Symbol{Local: true}, nil
		}
		d, err := workbench.Lookup(strings.TrimPrefix(name, WithPrefix))
		checkScheme := func(scheme string) error {
			_, err := d.Scheme(scheme)
			return err
		}
		return formula.Symbol{Condition: d.Condition, Indexed: d.Indexed, CheckScheme: checkScheme}, err
	})
	return wrap(trees), err
}
