package workbench

import (
	"context"
	"math/big"
	"strconv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/independence"
)

var (
	secondLargestQuantity = ofRealEnds(Definition{
		Name: "second_largest", Label: "second largest λ₂",
		Meaning: "λ₂, the second largest eigenvalue, counted with multiplicity",
	}, (*spectrum.Ends).SecondLargest, spectrum.CompareSecond)

	smallestQuantity = ofRealEnds(Definition{
		Name: "smallest", Label: "smallest λ_min", Meaning: "λ_min, the smallest eigenvalue",
	}, (*spectrum.Ends).Smallest, spectrum.CompareSmallest)

	gapQuantity = ofRealEnds(Definition{
		Name: "gap", Label: "gap 1−λ₂", Meaning: "1 − λ₂",
	}, (*spectrum.Ends).Gap, compareGap)

	smallestGapQuantity = ofRealEnds(Definition{
		Name: "smallest_gap", Label: "gap 1+λ_min", Meaning: "1 + λ_min",
	}, (*spectrum.Ends).SmallestGap, compareSmallestGap)

	absoluteGapQuantity = ofEnds(Definition{
		Name: "absolute_gap", Label: "absolute gap",
		Meaning: "1 − max(λ₂, |λ_min|), or by moduli if the chain is not reversible",
	}, (*spectrum.Ends).AbsoluteGap, compareAbsoluteGap)

	relaxationTimeQuantity = ofEnds(Definition{
		Name: "relaxation_time", Label: "relaxation time", Meaning: "1/absolute_gap",
	}, (*spectrum.Ends).RelaxationTime, compareRelaxationTime)

	singularGapQuantity = Definition{
		Name: "singular_gap", Label: "singular gap", compute: singularGap, versus: gapQuantity.versus,
		Meaning: "the second smallest singular value of I − P in L²(π), which is the gap if the chain is reversible",
	}
)

func singularGap(ctx context.Context, a *Analysis, scheme string, effort Effort) (quantity.Quantity, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return quantity.Quantity{}, err
	}
	if m.Reversible {
		return gapQuantity.compute(ctx, a, scheme, effort)
	}
	if effort > Quick {
		certified := a.known.quantities.At(quantityKey{name: "certified singular_gap", budget: a.Budget})
		gap, err := certified.Get(func() (quantity.Quantity, error) { return spectrum.CertifySingularGap(ctx, m) })
		if !refusedOrStopped(err) {
			return gap, err
		}
	}
	quick := a.known.quantities.At(quantityKey{name: "singular_gap", budget: a.Budget})
	return quick.Get(func() (quantity.Quantity, error) { return spectrum.SingularGap(ctx, m) })
}

// A comparison proves the sign of quantity − r, as [spectrum.CompareSecond] does.
type comparison func(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget chain.Budget) (int, error)

// ofEnds completes a definition with how to read the quantity from the extreme eigenvalues,
// and how to prove the sign of quantity − r.
func ofEnds(d Definition, read func(*spectrum.Ends) quantity.Quantity, compare comparison) Definition {
	d.compute = func(ctx context.Context, a *Analysis, _ string, effort Effort) (quantity.Quantity, error) {
		ends, err := a.Ends(ctx, effort)
		if err != nil {
			return quantity.Quantity{}, err
		}
		return read(ends), nil
	}
	d.versus = func(ctx context.Context, a *Analysis, r *big.Rat) (int, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return 0, err
		}
		if !m.Reversible || m.Len() == 1 {
			return 0, work.Limitf("%s is compared exactly only for a reversible chain with more than one state", d.Name)
		}
		key := signKey{d.Name, r.RatString(), a.exactBudget()}
		return a.known.spectrum.signs.At(key).Get(func() (int, error) { return compare(ctx, m, r, key.budget) })
	}
	return d
}

// ofRealEnds is [ofEnds] for a quantity that needs a real spectrum. A chain that is not reversible,
// and too large for a proof that its spectrum is real, is spared its complex eigenvalues.
func ofRealEnds(d Definition, read func(*spectrum.Ends) quantity.Quantity, compare comparison) Definition {
	d = ofEnds(d, read, compare)
	compute := d.compute
	d.compute = func(ctx context.Context, a *Analysis, scheme string, effort Effort) (quantity.Quantity, error) {
		m, err := a.Matrix(ctx)
		if err != nil {
			return quantity.Quantity{}, err
		}
		if !m.Reversible && !a.mayProveReal(m, effort) {
			return quantity.Null(spectrum.WhyIrreversible), nil
		}
		return compute(ctx, a, scheme, effort)
	}
	return d
}

func compareGap(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget chain.Budget) (int, error) {
	sign, err := spectrum.CompareSecond(ctx, m, new(big.Rat).Sub(big.NewRat(1, 1), r), budget)
	return -sign, err
}

func compareSmallestGap(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget chain.Budget) (int, error) {
	return spectrum.CompareSmallest(ctx, m, new(big.Rat).Sub(r, big.NewRat(1, 1)), budget)
}

func compareAbsoluteGap(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget chain.Budget) (int, error) {
	top, err := compareGap(ctx, m, r, budget)
	if err != nil || top < 0 {
		return top, err
	}
	bottom, err := compareSmallestGap(ctx, m, r, budget)
	return min(top, bottom), err
}

// compareRelaxationTime takes a chain that never relaxes to need more than any r.
func compareRelaxationTime(ctx context.Context, m *enumerate.Matrix, r *big.Rat, budget chain.Budget) (int, error) {
	if r.Sign() <= 0 {
		return 1, nil
	}
	sign, err := compareAbsoluteGap(ctx, m, new(big.Rat).Inv(r), budget)
	return -sign, err
}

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
