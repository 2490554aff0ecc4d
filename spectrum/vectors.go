package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Vectors returns eigenvectors f, with Pf = λf, for λ₂ and λ_min of a reversible chain. They are indexed
// by state, and scaled so that an entry of the greatest modulus is 1. An entry is NaN
// if its state weighs too little to determine it. They cost as much again as [Extremes].
func (e *Ends) Vectors(ctx context.Context) (second, smallest []float64, err error) {
	if !e.m.Reversible && e.MayBeReal() {
		return nil, nil, work.Limitf("the extreme eigenvectors are found only for a reversible chain")
	}
	if e.Gap().IsNull() {
		return nil, nil, errors.New("there are no extreme eigenvectors: " + e.Gap().Why())
	}
	units, err := e.unitVectors(ctx)
	if err != nil {
		return nil, nil, err
	}
	lambdas := [2]quantity.Quantity{top: e.SecondLargest(), bottom: e.Smallest()}
	var out [2][]float64
	for s, v := range units {
		var f []extended.Float
		switch {
		case v != nil:
			f, err = rightVector(ctx, e.m, v, lambdas[s].Value())
			if err != nil {
				return nil, nil, err
			}
		case side(s) == top:
			f = classContrast(e.m)
		default:
			for _, sign := range alternatingVector(e.m) {
				f = append(f, extended.From(float64(sign)))
			}
		}
		out[s] = scaledToOne(f)
	}
	return out[top], out[bottom], nil
}

// unitVectors returns unit eigenvectors of S by side, with nil for an end that the transition graph gave.
func (e *Ends) unitVectors(ctx context.Context) (out [2][]float64, err error) {
	if a, b := e.ends[top].ritz, e.ends[bottom].ritz; a != nil && b != nil && a.op == b.op {
		both, err := ritzVectors(ctx, a, b)
		return [2][]float64(both), err
	}
	for s, end := range e.ends {
		if end.ritz != nil {
			one, err := ritzVectors(ctx, end.ritz)
			if err != nil {
				return out, err
			}
			out[s] = one[0]
		}
	}
	return out, nil
}

// classContrast returns an eigenvector for λ₂ = 1 of a reducible chain. It has mean 0, and is
// constant on the first class and on the rest.
func classContrast(m *enumerate.Matrix) []extended.Float {
	pi := m.Pi.ExtendedValues()
	var firstMass, restMass extended.Float
	for x, class := range m.ClassOf {
		if class == 0 {
			firstMass = firstMass.Add(pi[m.Pi.Code(x)])
		} else {
			restMass = restMass.Add(pi[m.Pi.Code(x)])
		}
	}
	f := make([]extended.Float, m.Len())
	for x, class := range m.ClassOf {
		if class == 0 {
			f[x] = restMass
		} else {
			f[x] = firstMass.Neg()
		}
	}
	return f
}

// rightVector turns a unit eigenvector v of S into the eigenvector f = v/√π of P. Where both are tiny the
// quotient is noise, so there it solves Pf = λf for f, given the rest.
func rightVector(ctx context.Context, m *enumerate.Matrix, v []float64, lambda *big.Rat) ([]extended.Float, error) {
	const tiny = 1e-5
	pi := m.Pi.ExtendedValues()
	f := make([]extended.Float, len(v))
	var unknown []int
	scale := extended.From(1) // the greatest modulus of an entry, at least 1 since f has norm 1 in L²(π)
	for x := range v {
		if math.Abs(v[x]) < tiny && m.Pi.Float(x) < tiny*tiny {
			unknown = append(unknown, x)
			continue
		}
		f[x] = extended.From(v[x]).Div(pi[m.Pi.Code(x)].Sqrt())
		scale = scale.Max(f[x].Abs())
	}
	if unknown == nil {
		return f, nil
	}
	return f, gaussSeidel(ctx, m, lambda, f, unknown, scale)
}

// gaussSeidel solves Pf = λf for the unknown entries of f. It iterates from two starts, 0 and scale,
// and sets to NaN an entry on which these do not come to agree.
func gaussSeidel(
	ctx context.Context, m *enumerate.Matrix, lambda *big.Rat, f []extended.Float, unknown []int, scale extended.Float,
) error {
	const (
		tolerance = 1e-10
		maxSweeps = 500
	)
	moves := m.Moves.ExtendedValues()
	divisors := make([]extended.Float, len(m.Holds.Floats)) // λ − P(x,x), by code
	for code, hold := range m.Holds.Dictionary() {
		divisors[code] = extended.FromRat(new(big.Rat).Sub(lambda, hold))
	}
	other := slices.Clone(f)
	for _, x := range unknown {
		other[x] = scale
	}
	agree := func(x int) bool {
		difference := f[x].Add(other[x].Neg())
		return math.Abs(difference.Div(scale.Max(f[x].Abs())).Float64()) < tolerance
	}
	converged := false
	for sweep := 0; sweep < maxSweeps && !converged; sweep++ {
		converged = true
		for i, x := range unknown {
			if i%blockStates == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			// A change at one end of a sweep may take as many sweeps as there are states to
			// reach the other, so they go to and fro.
			if sweep%2 == 1 {
				x = unknown[len(unknown)-1-i]
			}
			first, targets := m.Row(x)
			for _, g := range [2][]extended.Float{f, other} {
				var sum extended.Float
				for j, y := range targets {
					sum.AddProduct(moves[m.Moves.Code(first+j)], g[y])
				}
				if divisor := divisors[m.Holds.Code(x)]; divisor.Mant != 0 {
					g[x] = sum.Normalised().Div(divisor)
				}
			}
			converged = converged && agree(x)
		}
	}
	for _, x := range unknown {
		if !agree(x) {
			f[x].Mant = math.NaN()
		}
	}
	return nil
}

// scaledToOne returns f divided by its first entry whose modulus is, but for rounding, the greatest.
func scaledToOne(f []extended.Float) []float64 {
	var peak extended.Float
	for _, entry := range f {
		if math.Abs(entry.Div(peak).Float64()) > 1+1e-9 || peak.Mant == 0 && !math.IsNaN(entry.Mant) {
			peak = entry
		}
	}
	out := make([]float64, len(f))
	for x, entry := range f {
		out[x] = entry.Div(peak).Float64()
	}
	return out
}
