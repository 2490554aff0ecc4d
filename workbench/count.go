package workbench

import (
	"context"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample/count"
)

// partitionFunction returns the exact total weight of the states. It builds no matrix,
// and reaches chains that are too large to list if their family can count them.
func (a *Analysis) partitionFunction(ctx context.Context) (quantity.Quantity, error) {
	return remember(a, "partition_function", func() (quantity.Quantity, error) {
		if m, _ := a.known["matrix"].value.(*enumerate.Matrix); m != nil && m.Total != nil {
			return quantity.Rat(m.Total), nil
		}
		result, err := count.Exact(ctx, a.Chain, count.Options{MaxStates: a.MaxStates, Budget: a.Budget})
		return result.Total, err
	})
}

var partitionFunctionQuantity = Definition{
	Name: "partition_function", Meaning: "the total weight of the states",
	compute: func(ctx context.Context, a *Analysis, _ string, _ Effort) (quantity.Quantity, error) {
		return a.partitionFunction(ctx)
	},
}
