package mixing

import (
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// SpectralUpper returns ln(1/(ε·π_min))/(1−λ*), which bounds the mixing time of a
// reversible ergodic chain from above (Matthews 2008, Theorem 2.21). The absolute
// gap is 1−λ*.
func SpectralUpper(absoluteGap, piMin, epsilon quantity.Quantity) quantity.Quantity {
	return epsilon.Mul(piMin).Inv().Log().Div(absoluteGap)
}

// SpectralLower returns λ*·ln(1/2ε)/(2(1−λ*)), which bounds the mixing time of a
// reversible ergodic chain from below (Matthews 2008, Theorem 2.21).
func SpectralLower(absoluteGap, epsilon quantity.Quantity) quantity.Quantity {
	two := quantity.Int(2)
	return absoluteGap.Inv().Sub(quantity.Int(1)).Mul(two.Mul(epsilon).Inv().Log()).Div(two)
}

// An Envelope bounds a distance by the decay r of the slowest eigenvector, which is λ*ᵗ, or
// exp(−(1−λ₂)t) in continuous time.
type Envelope struct {
	Power int
	// Lower·r^Power is at most the distance from the worst start, in any chain.
	Lower quantity.Quantity
	// Upper·r^Power is at least the distance from the given start, in a reversible chain.
	Upper quantity.Quantity
}

// Envelope returns the bounds on the distance. Its arguments are upper bounds on the
// squared ℓ² distance at time 0: from the given start, and from any state. From the state x
// that square is 1/π(x) − 1.
//
// An eigenvector has mean 0, so from the state where it is largest the total variation is
// at least r/2. The ℓ² and ℓ∞ distances are at least twice that, and entropy is at least twice
// its square (Pinsker). With separation s, Pᵗ is (1−s)·π plus s times a stochastic matrix, so r ≤ s.
//
// In a reversible chain the ℓ² distance shrinks by the factor r. It is at least twice the total
// variation, and its square is at least the entropy. Cauchy–Schwarz on the expansion of Pᵗ(x,y)
// in eigenvectors bounds ℓ∞, and with it separation.
func (d Distance) Envelope(fromStart, fromAny quantity.Quantity) Envelope {
	unit := quantity.Int(1)
	half := quantity.Frac(1, 2)
	switch d {
	case TotalVariation:
		return Envelope{1, half, fromStart.Sqrt().Mul(half)}
	case L2:
		return Envelope{1, unit, fromStart.Sqrt()}
	case Entropy:
		return Envelope{2, half, fromStart}
	}
	return Envelope{1, unit, fromStart.Mul(fromAny).Sqrt()}
}

// Narrowed returns the result with the interval of an early end narrowed by the
// spectrum of a reversible chain. The gap is 1−λ*, or in continuous time 1−λ₂. Where
// it moves an end, the interval is no surer than the gap is.
//
// It solves the [Envelope] for t, with 1/gap − 1 ≤ 1/ln(1/λ*) ≤ 1/gap.
func (r Result) Narrowed(m *enumerate.Matrix, gap quantity.Quantity, opts Options) Result {
	if r.Ended == nil || !m.Reversible {
		return r
	}
	fromAny := quantity.Rat(m.Pi.Min()).Inv()
	fromStart := fromAny
	if len(opts.From) == 1 {
		fromStart = quantity.Rat(m.Pi.At(opts.From[0])).Inv()
	}
	envelope := opts.Distance.Envelope(fromStart, fromAny)
	none := quantity.Int(0)
	// relaxations returns ln(1/r) at the time when factor·r^Power falls to ε.
	relaxations := func(factor quantity.Quantity) quantity.Quantity {
		return quantity.Max(factor.Div(quantity.Rat(opts.epsilon())).Log().Div(quantity.Int(envelope.Power)), none)
	}
	relaxation := gap.Inv()
	lower := relaxations(envelope.Lower)
	upper := relaxations(envelope.Upper).Mul(relaxation)
	if opts.Continuous {
		lower = lower.Mul(relaxation)
	} else {
		lower = lower.Mul(relaxation.Sub(quantity.Int(1))).Ceil()
		upper = upper.Ceil()
	}
	if len(opts.From) > 0 || opts.FromLaw != nil {
		lower = none
	}
	lower = quantity.Max(lower, none)
	upper = quantity.Max(upper, none)
	if !lower.IsNull() && !upper.IsNull() {
		status := max(gap.Status(), quantity.Certified)
		r.Time = quantity.Intersect(r.Time, quantity.Between(status, lower.Lower(), upper.Upper()))
	}
	return r
}
