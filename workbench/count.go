package workbench

import (
	"cmp"
	"context"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/sample"
	"github.com/oddwalk/oddwalk/sample/count"
)

// The partition function builds no matrix, and so reaches chains that are too large to
// list if their family can count them.
var partitionFunctionQuantity = Definition{
	Name: "partition_function", Meaning: "the total weight of the states", Label: "partition function",
	compute: remembered("partition_function", func(ctx context.Context, a *Analysis) (quantity.Quantity, error) {
		result, err := count.Exact(ctx, a.Chain, count.Options{MaxStates: a.MaxStates, Budget: a.Budget})
		return result.Total, err
	}),
}

// A CountMethod says how to find the partition function.
type CountMethod string

// The methods of counting. The zero value counts exactly where that is quick, and otherwise estimates.
const (
	CountExactly    CountMethod = "exact"
	CountByEstimate CountMethod = "estimate"
)

// exactCountBudget is spent on an exact count that no estimate may replace.
const exactCountBudget = 6 * count.DefaultBudget

// A CountReport is the result of `oddwalk count`.
type CountReport struct {
	Header
	PartitionFunction quantity.Quantity `json:"partition_function"`
	States            int               `json:"states,omitempty"` // if they were listed
	How               string            `json:"how"`
	Method            CountMethod       `json:"method"`
	sample.Warrant
	*Estimation // nil for an exact count
}

// An Estimation says what an estimate took.
type Estimation struct {
	Seed   uint64 `json:"seed"`
	Stages int    `json:"stages"`
	Steps  int    `json:"steps"`
}

// CountReport finds the partition function, the total weight of the states.
func (a *Analysis) CountReport(ctx context.Context, method CountMethod, opts count.Options) (*CountReport, error) {
	opts.MaxStates = cmp.Or(opts.MaxStates, a.MaxStates)
	find := count.Total
	switch method {
	case CountByEstimate:
		find = count.Estimate
	case CountExactly:
		find = count.Exact
		opts.Budget = cmp.Or(opts.Budget, exactCountBudget)
	}
	ctx, cancel := a.timeLimited(ctx)
	defer cancel()
	result, err := find(ctx, a.Chain, opts)
	if err != nil {
		return nil, err
	}
	r := &CountReport{
		Header: NewHeader(a.Instance), States: result.States, How: result.How,
		Method: CountExactly, Warrant: result.Warrant,
	}
	defer AllowForRounding(r)
	r.PartitionFunction = r.Notes.Explain(result.Total)
	if !result.Total.IsNull() && result.Total.Status() == quantity.Estimated {
		r.Method = CountByEstimate
		r.Estimation = &Estimation{Seed: opts.Seed, Stages: result.Stages, Steps: result.Steps}
	}
	if result.Ended != nil {
		r.Notes.Add(whatEnded(result.Ended) + " came first, so the interval is wider than was asked")
	}
	return r, nil
}
