package expr

import (
	"context"
	"math/big"
	"strings"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// Env gives names their values.
type Env struct {
	// Analysis gives the quantities.
	Analysis *workbench.Analysis
	// Locals has the local names. One that is not here is the instance's parameter.
	Locals map[string]quantity.Quantity
	// Compute, if set, gives the local names that are not in Locals, when they are needed.
	Compute func(ctx context.Context, name string, effort workbench.Effort) (quantity.Quantity, error)
}

// Value evaluates an expression that is a number, asking for each quantity with
// the given effort. It is null, with the reason, if something in it does not exist.
// It has a [quantity.Quantity.Doubt] if an argument may be outside its function's domain.
func (e *Expr) Value(ctx context.Context, env Env, effort workbench.Effort) (quantity.Quantity, error) {
	return e.tree.Value(env.Scope(ctx, effort))
}

// Scope returns the scope in which each quantity is asked for with the given effort.
func (env Env) Scope(ctx context.Context, effort workbench.Effort) formula.Scope {
	scope := formula.Scope{Value: func(name *formula.Node, index quantity.Quantity) (quantity.Quantity, error) {
		if name.Local {
			return env.local(ctx, name.Name, effort)
		}
		return env.quantity(ctx, name, index, effort)
	}}
	if effort > workbench.Quick {
		scope.IsZero = func(part *formula.Node) (bool, error) {
			sign, ok, err := (&Expr{part}).versus(ctx, env, new(big.Rat))
			return ok && sign == 0, err
		}
	}
	return scope
}

// owner returns the analysis that has the quantity of the given name, and its name there.
func (env Env) owner(ctx context.Context, name string) (*workbench.Analysis, string, error) {
	name, isOthers := strings.CutPrefix(name, WithPrefix)
	if !isOthers {
		return env.Analysis, name, nil
	}
	other, err := env.Analysis.Other(ctx)
	return other, name, err
}

// quantity returns the value of a name that is not local. The index is null unless it takes one.
func (env Env) quantity(
	ctx context.Context, e *formula.Node, index quantity.Quantity, effort workbench.Effort,
) (quantity.Quantity, error) {
	a, name, err := env.owner(ctx, e.Name)
	if err != nil {
		return quantity.Quantity{}, err
	}
	if index.IsNull() {
		return a.Compute(ctx, name, e.Scheme, effort)
	}
	k, ok := index.Rat()
	if !ok {
		return quantity.Unknown("the index in " + e.Text + " is not known to be a whole number"), nil
	}
	return a.Compute(ctx, name, k.RatString(), effort)
}

// local returns the value of a local name.
func (env Env) local(ctx context.Context, name string, effort workbench.Effort) (quantity.Quantity, error) {
	if q, ok := env.Locals[name]; ok {
		return q, nil
	}
	if env.Compute != nil {
		return env.Compute(ctx, name, effort)
	}
	return env.Analysis.Parameter(name), nil
}
