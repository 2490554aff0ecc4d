package workbench

import (
	"context"
	"strconv"

	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/independence"
)

var eigenvalueQuantity = Definition{
	Name: "eigenvalue", Indexed: true, compute: eigenvalue,
	Meaning: "eigenvalue(k) is λ_k, the k-th largest, counted with multiplicity from λ₁ = 1",
}

func eigenvalue(ctx context.Context, a *Analysis, index string, effort Effort) (quantity.Quantity, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	k, err := strconv.Atoi(index)
	switch {
	case err != nil || k < 1 || k > m.Len():
		return quantity.Null("the k of eigenvalue(k) is a whole number from 1 to the number of states"), nil
	case k == 1:
		return quantity.Int(1), nil
	case k == m.Len():
		return smallestQuantity.compute(ctx, a, "", effort)
	}
	if k == 2 || !m.Reversible {
		// λ₂ exists just if the spectrum is proved real, and then it is known exactly.
		second, err := secondLargestQuantity.compute(ctx, a, "", effort)
		if k == 2 || err != nil || second.IsNull() {
			return second, err
		}
		effort = Exact
		a = a.AtBudget(0)
	}
	if effort == Certified {
		effort = Exact // only the two ends have certificates
	}
	list, err := a.Eigenvalues(ctx, k, effort)
	if err != nil {
		return quantity.Quantity{}, err
	}
	list = spectrum.Leading(list, k)
	return list[len(list)-1].Real, nil
}

var spectralIndependenceQuantity = Definition{
	Name: "spectral_independence", Label: "spectral independence",
	Meaning: "the largest eigenvalue, over all pinnings, of the influences P(v | u) − P(v | not u)",
	compute: remembered("spectral_independence", func(ctx context.Context, a *Analysis) (quantity.Quantity, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return independence.Spectral(ctx, m)
	}),
}
