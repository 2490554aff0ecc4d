package workbench

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
)

// An instance with a Rate is in continuous time, with the generator Q = Rate·(P − I). All work is done on
// P, and this file turns its results into those of Q: times are divided by the rate, and flows multiplied.

// inSteps returns how many steps are expected in a time. It leaves nil as it is.
func (a *Analysis) inSteps(t *big.Rat) *big.Rat {
	if a.Rate == nil || t == nil {
		return t
	}
	return new(big.Rat).Mul(t, a.Rate)
}

// inTime returns the time in which a number of steps is expected.
func (a *Analysis) inTime(steps quantity.Quantity) quantity.Quantity {
	if a.Rate == nil {
		return steps
	}
	return steps.Div(quantity.Rat(a.Rate))
}

// perTime turns an amount for each step into one for each unit of time.
func (a *Analysis) perTime(perStep quantity.Quantity) quantity.Quantity {
	if a.Rate == nil {
		return perStep
	}
	return perStep.Mul(quantity.Rat(a.Rate))
}

// notInContinuousTime is the value of a quantity that only a chain with steps has.
func notInContinuousTime(name string) quantity.Quantity {
	return quantity.Null(name + " is defined only in discrete time")
}

// computeForRates is [Analysis.Compute] in continuous time. A quantity of the chain that is not named here is null.
func (a *Analysis) computeForRates(
	ctx context.Context, d Definition, scheme string, effort Effort,
) (quantity.Quantity, error) {
	switch d.Name {
	case "states", "transitions", "irreducible", "ergodic", "reversible", "pi_min", "diameter":
		return d.compute(ctx, a, scheme, effort)
	case "eigenvalue":
		lambda, err := d.compute(ctx, a, scheme, effort)
		return a.eigenvalueOfGenerator(lambda), err
	case "conductance", "singular_gap":
		perStep, err := d.compute(ctx, a, scheme, effort)
		return a.perTime(perStep), err
	case "mixing_time", "continuous_mixing_time", "hitting_time", "kemeny":
		steps, err := d.compute(ctx, a, scheme, effort)
		return a.inTime(steps), err
	case "second_largest", "smallest", "gap", "absolute_gap", "relaxation_time":
		ends, err := a.Ends(ctx, effort)
		if err != nil {
			return quantity.Quantity{}, err
		}
		e, err := a.extremesOfGenerator(ctx, ends, effort)
		return map[string]quantity.Quantity{
			"second_largest": e.SecondLargest, "smallest": e.Smallest, "gap": e.Gap,
			"absolute_gap": e.AbsoluteGap, "relaxation_time": e.RelaxationTime,
		}[d.Name], err
	}
	if d.ofInstance {
		return d.compute(ctx, a, scheme, effort)
	}
	return notInContinuousTime(d.Name), nil
}

// eigenvalueOfGenerator turns an eigenvalue of P, or its real part, into that of Q.
func (a *Analysis) eigenvalueOfGenerator(lambda quantity.Quantity) quantity.Quantity {
	return a.perTime(lambda.Sub(quantity.Int(1)))
}

// extremesOfGenerator returns the extreme eigenvalues of Q, given those of P. The gap is the least
// real part of an eigenvalue of −Q, after its first. It alone sets how fast exp(tQ) converges.
func (a *Analysis) extremesOfGenerator(ctx context.Context, ends *spectrum.Ends, effort Effort) (Extremes, error) {
	gap := a.perTime(ends.Gap())
	e := Extremes{
		SecondLargest: gap.Neg(), Smallest: a.eigenvalueOfGenerator(ends.Smallest()),
		SmallestGap: notInContinuousTime(smallestGapQuantity.Name), Ends: ends, ofGenerator: true,
	}
	if gap.IsNull() && a.KnownStates() > 1 { // some eigenvalues may be complex
		var err error
		if gap, err = nullIfLimited(a.gapByRealParts(ctx, effort)); err != nil {
			return Extremes{}, err
		}
	}
	e.Gap = gap
	e.AbsoluteGap = gap
	e.RelaxationTime = gap.Inv()
	if r, exact := gap.Rat(); exact && r.Sign() == 0 {
		e.RelaxationTime = quantity.Null("the gap is 0, so the chain never relaxes")
	}
	return e, nil
}

// gapByRealParts returns the gap of a generator whose eigenvalues may be complex.
func (a *Analysis) gapByRealParts(ctx context.Context, effort Effort) (quantity.Quantity, error) {
	wanted := 0 // all, since a wide interval further down the list may reach higher
	if a.KnownStates() > spectrum.MaxComplexStates {
		wanted = 2
	}
	list, err := a.eigenvaluesOfGenerator(ctx, wanted, effort)
	if err != nil {
		return quantity.Quantity{}, err
	}
	if list[0].Multiplicity == 1 {
		list = list[1:] // without the eigenvalue 0
	}
	var parts []quantity.Quantity
	for _, e := range list {
		parts = append(parts, e.Real)
	}
	return quantity.Max(parts...).Neg(), nil
}

// eigenvaluesOfGenerator is [Analysis.Eigenvalues] for Q. They are in descending order of their real parts.
func (a *Analysis) eigenvaluesOfGenerator(ctx context.Context, k int, effort Effort) ([]spectrum.Eigenvalue, error) {
	list, err := a.Eigenvalues(ctx, k, effort)
	if err != nil {
		return nil, err
	}
	realParts := make([]quantity.Quantity, len(list))
	for i, e := range list {
		realParts[i] = e.Real
	}
	list = slices.Clone(list)
	for i, realPart := range quantity.Affine(realParts, big.NewRat(-1, 1), a.Rate) {
		list[i].Real, list[i].Imag = realPart, a.perTime(list[i].Imag)
	}
	return list, nil
}

// flowsPerTime returns the result of a search for a cut, in the instance's units.
func (a *Analysis) flowsPerTime(result conductance.Result) conductance.Result {
	result.Conductance = a.perTime(result.Conductance)
	result.Cut = a.cutPerTime(result.Cut)
	return result
}

func (a *Analysis) cutPerTime(cut conductance.Cut) conductance.Cut {
	if a.Rate != nil && cut.Flow != nil {
		cut.Flow = new(big.Rat).Mul(cut.Flow, a.Rate)
	}
	return cut
}
