package symbolic

import (
	"context"
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// The most parts into which a rule may split an interval, and a condition one of those.
const (
	maxPieces = 500
	maxParts  = 10_000
)

// A Family is a chain at every value of one parameter in an interval. It remembers its
// matrices, and is for one goroutine.
type Family struct {
	Parameter string
	Range     ratfunc.Range

	spec    catalog.Spec
	inputs  func() catalog.Inputs
	options workbench.Options
	with    catalog.Spec
	known   []ratfunc.Part[piece]
}

// Options hold for every chain of a [Family]. Any may be left out.
type Options struct {
	// Analysis has those of each chain. Its MixingBudget also limits each matrix of
	// functions, and each characteristic polynomial.
	Analysis workbench.Options
	// With is the chain for comparison_congestion and names such as with.gap: see [catalog.Instance.Sibling].
	With catalog.Spec
	// Inputs is called each time that a chain is built, which is once for each piece.
	Inputs func() catalog.Inputs
}

// New returns the family of a spec in which one parameter is an interval.
func New(spec catalog.Spec, opts Options) (*Family, error) {
	name, r, err := spec.Interval()
	if err != nil {
		return nil, err
	}
	if name == "" {
		return nil, errors.New("no parameter is an interval, such as (0,inf)")
	}
	if opts.Inputs == nil {
		opts.Inputs = func() catalog.Inputs { return catalog.Inputs{} }
	}
	return &Family{
		Parameter: name, Range: r, spec: spec, inputs: opts.Inputs, options: opts.Analysis, with: opts.With,
	}, nil
}

// Open is [New] for an instance as the command spells it, with the budget [DefaultBudget].
func Open(instance string) (*Family, error) {
	spec, err := catalog.ParseSpec(instance)
	if err != nil {
		return nil, err
	}
	return New(spec, Options{Analysis: workbench.Options{Budget: workbench.DefaultBudget, MixingBudget: DefaultBudget}})
}

// DefaultBudget limits the characteristic polynomial of a family from [Open].
const DefaultBudget = 3 * workbench.DefaultBudget

// at builds the chain at the value of a trace. If only its chain cannot be made, it returns an
// analysis with no chain beside the error.
func (fam *Family) at(ctx context.Context, t *ratfunc.Trace) (*workbench.Analysis, error) {
	inputs := fam.inputs()
	inputs.Trace = t
	in, err := catalog.Attempt(ctx, fam.spec, inputs)
	if in == nil {
		return nil, err
	}
	opts := fam.options
	if fam.with.Chain != "" {
		opts.With = func(ctx context.Context, in *catalog.Instance) (*catalog.Instance, error) {
			return in.Sibling(ctx, fam.with, catalog.Inputs{Stdin: fam.inputs().Stdin, Trace: t})
		}
	}
	return workbench.For(in, opts), err
}

// explain adds to an error in the input the value at which it was met.
func (fam *Family) explain(err error, t *ratfunc.Trace) error {
	if err == nil || work.Stopped(err) || errors.Is(err, work.ErrLimit) || errors.As(err, new(catalog.FlagError)) {
		return err
	}
	if why, ok := errors.AsType[ratfunc.Opaque](err); ok && why.Error() == err.Error() {
		return err
	}
	return fmt.Errorf("at %s = %s: %w", fam.Parameter, t.Value(), err)
}
