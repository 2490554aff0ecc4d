package verify

import (
	"context"
	"maps"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A trial is one instance, with all that its claims have computed. It is for one
// goroutine.
type trial struct {
	*workbench.Analysis
	known map[string]memo
}

type memo struct {
	value any
	err   error
}

func newTrial(in *catalog.Instance, opts workbench.Options) *trial {
	return &trial{workbench.For(in, opts), map[string]memo{}}
}

// at returns the trial with another ε. The two share what they compute.
func (t *trial) at(epsilon *big.Rat) *trial { return &trial{t.AtEpsilon(epsilon), t.known} }

// once computes the result with the given name at most once.
func once[T any](t *trial, name string, compute func() (T, error)) (T, error) {
	if known, ok := t.known[name]; ok {
		return known.value.(T), known.err
	}
	value, err := compute()
	t.known[name] = memo{value, err}
	return value, err
}

// value returns a term of the instance.
func (t *trial) value(ctx context.Context, of *term, effort workbench.Effort) (quantity.Quantity, error) {
	if effort == workbench.Exact && of.refine != nil {
		return once(t, of.name+", refined", func() (quantity.Quantity, error) { return of.refine(ctx, t) })
	}
	return once(t, of.name, func() (quantity.Quantity, error) { return of.compute(ctx, t) })
}

// with returns a trial of another chain on the same graph or table.
func (t *trial) with(c chain.Chain) *trial {
	in := *t.Instance
	in.Chain, in.Numbers = c, maps.Clone(in.Numbers)
	_, in.Numbers["hold"] = chain.Plain(c)
	return newTrial(&in, t.Options)
}

// lazy returns the trial of the lazy form of a plain chain. A chain that is
// already held is returned as it is.
func (t *trial) lazy() (*trial, error) {
	if _, hold := chain.Plain(t.Chain); hold.Sign() > 0 {
		return t, nil
	}
	return once(t, "the lazy chain", func() (*trial, error) {
		c, err := chain.Hold(t.Chain, big.NewRat(1, 2))
		if err != nil {
			return nil, err
		}
		slowed := t.with(c)
		slowed.Spec = t.Spec.With("hold", "").With("lazy", catalog.On)
		return slowed, nil
	})
}
