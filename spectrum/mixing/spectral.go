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

// Narrowed returns the result with the interval of an early end narrowed by the
// spectrum of a reversible chain. The gap is 1−λ*, or in continuous time 1−λ₂. Where
// it moves an end, the interval is no surer than the gap is.
//
// Let r be λ*ᵗ, or exp(−gap·t). The distance from x is at most r/(2√π(x)), by the
// Cauchy–Schwarz inequality, and from where the eigenvector is largest it is at
// least r/2. Last, 1/gap − 1 ≤ 1/ln(1/λ*) ≤ 1/gap.
func (r Result) Narrowed(m *enumerate.Matrix, gap quantity.Quantity, opts Options) Result {
	if r.Ended == nil || !m.Reversible {
		return r
	}
	lightest := quantity.Rat(m.Pi.Min())
	if len(opts.From) == 1 {
		lightest = quantity.Rat(m.Pi.At(opts.From[0]))
	}
	twice := quantity.Int(2).Mul(quantity.Rat(opts.epsilon()))
	relaxation := gap.Inv()
	lower := twice.Inv().Log()
	upper := twice.Mul(lightest.Sqrt()).Inv().Log().Mul(relaxation)
	if opts.Continuous {
		lower = lower.Mul(relaxation)
	} else {
		lower = lower.Mul(relaxation.Sub(quantity.Int(1))).Ceil()
		upper = upper.Ceil()
	}
	none := quantity.Int(0)
	if len(opts.From) > 0 || quantity.Less(twice, quantity.Int(1)) != quantity.True {
		lower = none
	}
	lower = quantity.Max(lower, none)
	upper = quantity.Max(upper, none)
	if !lower.IsNull() && !upper.IsNull() {
		r.Time = quantity.Intersect(r.Time, quantity.Between(max(gap.Status(), quantity.Certified), lower.Lower(), upper.Upper()))
	}
	return r
}
