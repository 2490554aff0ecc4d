package workbench

import (
	"context"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/hitting"
)

var hittingTimeQuantity = Definition{
	Name: "hitting_time", Label: "hitting time",
	Meaning: "the greatest mean time to reach the closed classes or, if no state is transient, a single state",
	compute: func(ctx context.Context, a *Analysis, _ string, effort Effort) (quantity.Quantity, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		if !m.HasTransientStates() {
			pairs, err := a.hittingPairs(ctx, m, hitting.AnyStart, effort)
			return pairs.Time, err
		}
		times, err := hitting.To(ctx, m, hitting.Recurrent(m), a.hittingOptions(effort))
		if err != nil {
			return quantity.Quantity{}, err
		}
		return times.From(times.Worst()), nil
	},
}

var kemenyQuantity = Definition{
	Name: "kemeny", Label: "Kemeny's constant",
	Meaning: "Σ π(y)·E_x τ_y, the mean time to reach a state drawn from π",
	compute: func(ctx context.Context, a *Analysis, _ string, effort Effort) (quantity.Quantity, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		pairs, err := a.hittingPairs(ctx, m, hitting.AnyStart, effort)
		return pairs.Kemeny, err
	},
}

// A pairsKey is all that the times between single states depend on.
type pairsKey struct {
	start int
	hitting.Options
}

func (a *Analysis) hittingOptions(effort Effort) hitting.Options {
	return hitting.Options{Budget: a.Budget, Exact: effort == Exact}
}

func (a *Analysis) hittingPairs(
	ctx context.Context, m *enumerate.Matrix, start int, effort Effort,
) (hitting.Pairs, error) {
	opts := a.hittingOptions(effort)
	return a.known.hitting.At(pairsKey{start, opts}).Get(func() (hitting.Pairs, error) {
		return hitting.AllPairs(ctx, m, start, opts)
	})
}
