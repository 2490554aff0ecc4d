package sweep

import (
	"cmp"
	"context"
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

// Options say what to ask of each instance. Any may be left out.
type Options struct {
	// Columns lists what to compute, such as "states, gap*n". The default is what
	// Check names, or else states, gap and smallest.
	Columns string
	// Where keeps only the instances on which this condition is proved.
	Where string
	// Check is a condition to prove or refute on each instance.
	Check string
	// By is the size against which each column is followed in a [Series]. The default
	// is n, or the first number that varies if the instance does not.
	By string
	// With is the chain for comparison_congestion and names such as with.gap.
	// It is built on each instance.
	With catalog.Spec

	Effort    workbench.Effort // for the columns; a check takes whatever it needs
	Budget    chain.Budget     // for each search; 0 for no limit
	MaxStates int              // 0 for the default

	// Explain words an error for a row's notes. The default is its Error method.
	Explain func(error) string
}

// An OptionError is a fault in one of the [Options].
type OptionError struct {
	Option string // the name of the field, in lower case
	Err    error
}

func (e *OptionError) Error() string { return e.Option + ": " + e.Err.Error() }
func (e *OptionError) Unwrap() error { return e.Err }

const defaultColumns = "states,gap,smallest"

// reservedColumns are those that every written row has.
var reservedColumns = []string{"instance", "check", "fails_on", "status", "exact", "note", "notes"}

// A Sweep is a question and its instances, checked and ready to run. It can run more
// than once, unless its instances come from a stream.
type Sweep struct {
	opts Options

	// The instances are every combination of a choice from each axis.
	axes   []*axis
	chain  string        // its name
	inputs *parts.Inputs // the files and streams on which the result depends
	// build makes an instance. If only its chain cannot be made, it returns the
	// instance with no chain beside the error.
	build func(context.Context, combination) (*catalog.Instance, error)
	// name spells an instance for its row.
	name func(combination) string

	locals     []string // the names that expressions may use besides the quantities
	parameters []string // the numbers that the sweep sets
	varying    []string // those of them that take several values

	columns          []*expr.Expr
	columnNames      []string
	where, check, by *expr.Expr // where and check may be nil
	byNames          []string   // the names in by
}

// Columns returns the names of the columns: each number that varies, and then those
// that were asked for.
func (s *Sweep) Columns() []string { return slices.Clone(s.columnNames) }

// withQuestion completes a sweep whose instances are known, by parsing the expressions of its options.
func (s *Sweep) withQuestion(defaultSize string) (*Sweep, error) {
	var err error
	if s.where, err = s.readCondition(s.opts.Where); err != nil {
		return nil, &OptionError{"where", err}
	}
	if s.check, err = s.readCondition(s.opts.Check); err != nil {
		return nil, &OptionError{"check", err}
	}
	if err := s.readSize(cmp.Or(s.opts.By, defaultSize)); err != nil {
		return nil, &OptionError{"by", err}
	}
	if err := s.readColumns(); err != nil {
		return nil, &OptionError{"columns", err}
	}
	if err := s.checkWith(); err != nil {
		return nil, &OptionError{"with", err}
	}
	if err := s.checkIntervals(); err != nil {
		return nil, err
	}
	return s, nil
}

// readCondition returns nil for an empty text.
func (s *Sweep) readCondition(text string) (*expr.Expr, error) {
	if text == "" {
		return nil, nil
	}
	return expr.ParseCondition(text, s.locals...)
}

func (s *Sweep) readSize(text string) error {
	by, err := expr.Parse(text, s.locals...)
	if err != nil {
		return err
	}
	if by.IsCondition() {
		return fmt.Errorf("%s is true or false, not a size", by)
	}
	s.by = by
	s.byNames = by.Names()
	return nil
}

// readColumns puts each number that varies before the columns that were asked for.
func (s *Sweep) readColumns() error {
	asked, err := s.askedColumns()
	if err != nil {
		return err
	}
	for _, name := range s.varying {
		if slices.ContainsFunc(asked, func(e *expr.Expr) bool { return e.String() == name }) {
			continue
		}
		e, err := expr.Parse(name, s.locals...)
		if err != nil {
			return err
		}
		s.addColumn(e)
	}
	for _, e := range asked {
		if slices.Contains(reservedColumns, e.String()) {
			return fmt.Errorf("every row has a column %s of its own", e)
		}
		s.addColumn(e)
	}
	return nil
}

func (s *Sweep) askedColumns() ([]*expr.Expr, error) {
	if s.columnsFromCheck() {
		return slices.DeleteFunc(s.check.Leaves(), s.variesOverInterval), nil
	}
	return expr.ParseList(cmp.Or(s.opts.Columns, defaultColumns), s.locals...)
}

// columnsFromCheck reports whether the columns are just the names in the check.
func (s *Sweep) columnsFromCheck() bool { return s.opts.Columns == "" && s.check != nil }

// addColumn appends a column, unless it is there already.
func (s *Sweep) addColumn(e *expr.Expr) {
	if !slices.Contains(s.columnNames, e.String()) {
		s.columns = append(s.columns, e)
		s.columnNames = append(s.columnNames, e.String())
	}
}

// checkWith refuses a chain to compare with that is missing, needless, or tied to an instance.
func (s *Sweep) checkWith() error {
	var names []string
	for _, e := range append([]*expr.Expr{s.where, s.check, s.by}, s.columns...) {
		if e != nil {
			names = append(names, e.Names()...)
		}
	}
	i := slices.IndexFunc(names, func(name string) bool {
		return name == workbench.ComparisonCongestion || strings.HasPrefix(name, expr.WithPrefix)
	})
	given := s.opts.With.Chain != ""
	switch {
	case i >= 0 && !given:
		return fmt.Errorf("%s needs a chain to compare with", names[i])
	case i < 0 && given:
		return fmt.Errorf("nothing uses the chain: ask for %s, or for a quantity of it such as %sgap",
			workbench.ComparisonCongestion, expr.WithPrefix)
	case !s.opts.With.Bare():
		return errors.New("the chain runs on each instance of the sweep, " +
			"so give it only numbers, switches such as --lazy, and a script")
	}
	if script := s.opts.With.Flags[scriptFlag]; script != "" {
		return s.inputs.Add(script) // a result depends on it too
	}
	return nil
}

// isParameter reports whether a column is a parameter that the sweep sets.
func (s *Sweep) isParameter(column *expr.Expr) bool {
	return slices.Contains(s.parameters, column.String())
}
