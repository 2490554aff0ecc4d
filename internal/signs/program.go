// Package signs bounds a quadratic function of signs from below, by semidefinite programming.
//
// The relaxation replaces each sign sᵢ by a unit vector vᵢ, and each product sᵢsⱼ by vᵢ·vⱼ. It is
// tightened by triangle inequalities, which signs obey and vectors need not. [Relaxation.Improve]
// solves it roughly, in floating point, by an augmented Lagrangian on vectors of few entries (Burer and
// Monteiro 2003). That only chooses multipliers. Any multipliers give a bound, which
// [Relaxation.Certify] proves with rounding included.
package signs

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// A Program is to minimise
//
//	F(s) = Constant + Σ Weight·s[I]·s[J], over the terms,
//
// among the vectors s of signs ±1 that have |Normal·s| ≤ Radius. Since s and −s are
// alike, s[0] is taken to be +1, and a term with the index 0 is linear.
type Program struct {
	Constant float64
	Terms    []Term
	Normal   []float64 // with an entry for each sign
	Radius   float64   // positive
}

// A Term is a multiple of the product of two different signs.
type Term struct {
	I, J   int32
	Weight float64
}

// degrees returns, for each sign, the total size of its terms. That is the scale on which
// F depends on the sign. None is far below the mean, so that ratios of them stay in range.
func (p *Program) degrees() []float64 {
	degree := make([]float64, len(p.Normal))
	total := floats.Norm(p.Normal, 1)
	for _, t := range p.Terms {
		degree[t.I] += math.Abs(t.Weight)
		degree[t.J] += math.Abs(t.Weight)
		total += math.Abs(t.Weight)
	}
	for i := range degree {
		degree[i] += 1e-6*total/float64(len(degree)) + 1e-30
	}
	return degree
}

// A triangle is the inequality 1 + ab + ac + bc ≥ 0, for three signs a, b and c of which any may be
// negated. For signs the left side, its slack, is 4 if the three agree and 0 if not.
type triangle struct {
	index      [3]int32
	sign       [3]int8
	multiplier float64 // not negative
}

// side returns the two indices of side k of a triangle, and the sign of their product in it.
func (t *triangle) side(k int) (i, j int32, sign float64) {
	next := (k + 1) % 3
	return t.index[k], t.index[next], float64(t.sign[k] * t.sign[next])
}

// canonical returns the same inequality with ascending indices, and with its first sign not negated.
func (t triangle) canonical() triangle {
	for _, k := range [3]int{0, 1, 0} {
		if t.index[k] > t.index[k+1] {
			t.index[k], t.index[k+1] = t.index[k+1], t.index[k]
			t.sign[k], t.sign[k+1] = t.sign[k+1], t.sign[k]
		}
	}
	t.sign = [3]int8{1, t.sign[0] * t.sign[1], t.sign[0] * t.sign[2]}
	return t
}
