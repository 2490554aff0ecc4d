package sweep

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
	"github.com/oddwalk/oddwalk/workbench/expr"
	"github.com/oddwalk/oddwalk/workbench/parts"
)

// Options say what to ask of each instance.
type Options struct {
	// Expressions. Each may be empty.
	Columns, Where, Check string
	By                    string // the size against which the columns are followed

	With      catalog.Spec // the chain that each instance is compared with, if any
	Fit       bool
	JSON      bool
	Effort    workbench.Effort // for the columns
	Budget    chain.Budget     // for each search; 0 for no end
	MaxStates int
	// Again has the options that a command needs, beside the instance and the check,
	// to find a counterexample again.
	Again []string
}

const defaultColumns = "states,gap,smallest"

// A Sweep is a question and its instances, all checked and ready to run once.
type Sweep struct {
	Options
	kind   catalog.Kind
	axes   []*axis
	inputs *parts.Inputs

	columns          []*expr.Expr
	where, check, by *expr.Expr
	byNames          []string
}

// New reads the values of the flags of [Params], and the expressions. It adds the
// files that they name to inputs.
func New(kind catalog.Kind, flags map[string][]string, inputs *parts.Inputs, opts Options) (*Sweep, error) {
	s := &Sweep{Options: opts, kind: kind, inputs: inputs}
	switch compares := strings.Contains(s.Columns+s.Where+s.Check+s.By, workbench.ComparisonCongestion); {
	case compares != (s.With.Chain != ""):
		return nil, errors.New("--with 'CHAIN' and " + workbench.ComparisonCongestion + " go together")
	case !s.With.Bare():
		return nil, errors.New("--with: the chain runs on each instance of the sweep, so give it only numbers and switches, such as --lazy")
	}
	if err := s.readAxes(flags); err != nil {
		return nil, err
	}
	var locals, varying []string
	for _, a := range s.axes {
		if a.flag == paramFlag {
			locals = append(locals, a.name)
		}
		if a.varies && a.name != "" {
			varying = append(varying, a.name)
		}
	}
	var err error
	for _, e := range []struct {
		flag, text string
		parse      func(string, ...string) (*expr.Expr, error)
		into       **expr.Expr
	}{
		{"where", s.Where, expr.ParseCondition, &s.where},
		{"check", s.Check, expr.ParseCondition, &s.check},
		{"by", cmp.Or(s.By, s.defaultSize()), expr.Parse, &s.by},
	} {
		if e.text == "" {
			continue
		}
		if *e.into, err = e.parse(e.text, locals...); err != nil {
			return nil, fmt.Errorf("--%s: %w", e.flag, err)
		}
	}
	if s.byNames = s.by.Names(); s.by.IsCondition() {
		return nil, fmt.Errorf("--by: %s is true or false, not a size", s.by)
	}
	if err := s.readColumns(locals, varying); err != nil {
		return nil, fmt.Errorf("--columns: %w", err)
	}
	return s, nil
}

// defaultSize names what grows along the sweep: the instance, or else a number.
func (s *Sweep) defaultSize() string {
	i := slices.IndexFunc(s.axes, func(a *axis) bool { return a.varies })
	switch {
	case i < 0:
		return "n"
	case s.axes[i].flag == marginsFlag:
		return "m"
	}
	return cmp.Or(s.axes[i].name, "n")
}

// readColumns puts each parameter that varies before the columns that were asked for.
func (s *Sweep) readColumns(locals, varying []string) (err error) {
	var asked []*expr.Expr
	if s.Columns == "" && s.check != nil {
		asked = s.check.Leaves()
	} else if asked, err = expr.ParseList(cmp.Or(s.Columns, defaultColumns), locals...); err != nil {
		return err
	}
	has := func(list []*expr.Expr, name string) bool {
		return slices.ContainsFunc(list, func(e *expr.Expr) bool { return e.String() == name })
	}
	for _, name := range varying {
		e, err := expr.Parse(name, locals...)
		if err != nil {
			return err
		}
		if !has(asked, name) {
			s.columns = append(s.columns, e)
		}
	}
	for _, e := range asked {
		if slices.Contains([]string{"instance", "check", "status", "exact", "note", "notes"}, e.String()) {
			return fmt.Errorf("every row has a column %s of its own", e)
		}
		if !has(s.columns, e.String()) {
			s.columns = append(s.columns, e)
		}
	}
	return nil
}

// sets reports whether a column is a parameter that the sweep sets.
func (s *Sweep) sets(column *expr.Expr) bool {
	return slices.ContainsFunc(s.axes, func(a *axis) bool { return a.name == column.String() })
}

// Preamble returns what comes before the rows.
func (s *Sweep) Preamble() string {
	if s.JSON {
		return ""
	}
	names := []string{"instance"}
	for _, e := range s.columns {
		names = append(names, e.String())
	}
	if s.check != nil {
		names = append(names, "check")
	}
	return string(newLineWriter().line(append(names, "status", "exact", "note")))
}
