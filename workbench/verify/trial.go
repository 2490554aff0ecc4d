package verify

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/memo"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A trial is one instance, with all that its claims have computed. It is for one goroutine.
type trial struct {
	*workbench.Analysis
	memos map[any]any // the keys of [once], each with a [memo.Value] of that call's type
}

func newTrial(in *catalog.Instance, opts workbench.Options) *trial {
	return &trial{workbench.For(in, opts), map[any]any{}}
}

// at returns the trial with another ε, unless that is nil. The two share what they compute.
func (t *trial) at(epsilon *big.Rat) *trial {
	if epsilon == nil {
		return t
	}
	return &trial{t.AtEpsilon(epsilon), t.memos}
}

// once returns the result of compute, which it calls at most once for each key.
func once[K comparable, T any](t *trial, key K, compute func() (T, error)) (T, error) {
	known, ok := t.memos[key].(*memo.Value[T])
	if !ok {
		known = new(memo.Value[T])
		t.memos[key] = known
	}
	return known.Get(compute)
}

// termKey is that under which a trial remembers a term's value.
type termKey struct {
	term    *Term
	refined bool
	epsilon *big.Rat // nil unless the term depends on ε
}

// value returns the value of a term on the instance.
func (t *trial) value(ctx context.Context, term *Term, effort workbench.Effort) (quantity.Quantity, error) {
	key := termKey{term: term, refined: effort == workbench.Exact && term.refine != nil}
	if term.UsesEpsilon {
		key.epsilon = t.Epsilon
	}
	return once(t, key, func() (quantity.Quantity, error) {
		switch {
		case key.refined:
			return term.refine(ctx, t)
		case term.Compute != nil:
			return term.Compute(ctx, t.Analysis)
		}
		return term.compute(ctx, t)
	})
}

// isOneOf reports whether the instance is of one of the named chains of the catalogue.
// That of [catalog.Of] has no flags, and is of none, whatever it is called.
func (t *trial) isOneOf(chains []string) bool {
	return len(t.Spec.Flags) > 0 && slices.Contains(chains, t.Spec.Chain)
}

// states returns the states in the order of the matrix.
func (t *trial) states(ctx context.Context) ([]chain.State, error) {
	return once(t, "the states", func() ([]chain.State, error) {
		m, err := t.Matrix(ctx)
		if err != nil {
			return nil, err
		}
		states := make([]chain.State, m.Len())
		for x := range states {
			states[x] = m.State(x, nil)
		}
		return states, nil
	})
}

// with returns a trial of another chain on the same graph or table.
func (t *trial) with(c chain.Chain) *trial {
	in := *t.Instance
	in.Chain = c
	in.Numbers = maps.Clone(in.Numbers)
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
		lazy := t.with(c)
		lazy.Spec = t.Spec.With("hold", "").With("lazy", catalog.On)
		return lazy, nil
	})
}
