package spectrum

import (
	"context"
	"errors"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
)

// Vectors returns eigenvectors f, with Pf = λf, for λ₂ and λ_min. They are indexed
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
	var out [2][]float64
	for s, v := range units {
		var f []wide
		switch {
		case v != nil:
			lambda := [2]*big.Rat{e.SecondLargest().Value(), e.Smallest().Value()}[s]
			f, err = rightVector(ctx, e.m, v, lambda)
		case side(s) == top:
			f = classContrast(e.m)
		default:
			for _, sign := range alternation(e.m) {
				f = append(f, widen(float64(sign)))
			}
		}
		if err != nil {
			return nil, nil, err
		}
		out[s] = scaledToOne(f)
	}
	return out[top], out[bottom], nil
}

// unitVectors returns eigenvectors of S for the ends that structure did not give.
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

// classContrast returns a function of mean 0 that tells the first class from the rest.
func classContrast(m *enumerate.Matrix) []wide {
	pi, f := widenValues(&m.Pi), make([]wide, m.Len())
	var mass [2]wide
	for x, class := range m.ClassOf {
		mass[min(class, 1)] = mass[min(class, 1)].add(pi[m.Pi.Code(x)])
	}
	for x, class := range m.ClassOf {
		f[x] = [2]wide{mass[1], mass[0].neg()}[min(class, 1)]
	}
	return f
}

// rightVector returns v/√π. Where both are tiny the quotient is noise, so there it
// solves Pf = λf for f, given the rest, by Gauss–Seidel sweeps. They run from two
// starts, and an entry on which these do not come to agree is NaN.
func rightVector(ctx context.Context, m *enumerate.Matrix, v []float64, lambda *big.Rat) ([]wide, error) {
	const faint, agreement, sweeps = 1e-5, 1e-10, 500
	pi := widenValues(&m.Pi)
	f, other := make([]wide, len(v)), make([]wide, len(v))
	var unknown []int
	size := widen(1) // of the greatest entry, since f has norm 1 in L²(π)
	for x := range v {
		if math.Abs(v[x]) < faint && m.Pi.Float(x) < faint*faint {
			unknown = append(unknown, x)
			continue
		}
		f[x] = widen(v[x]).div(pi[m.Pi.Code(x)].sqrt())
		other[x], size = f[x], size.max(f[x].abs())
	}
	if unknown == nil {
		return f, nil
	}
	moves, divisors := widenValues(&m.Moves), make([]wide, len(m.Holds.Values))
	for code, hold := range m.Holds.Values {
		divisors[code] = widenRat(new(big.Rat).Sub(lambda, hold))
	}
	for _, x := range unknown {
		other[x] = size
	}
	// A change at one end of a sweep may take as many sweeps as there are states to
	// reach the other, so they go to and fro.
	apart := func(x int) bool {
		return !(math.Abs(f[x].add(other[x].neg()).div(size.max(f[x].abs())).float()) < agreement)
	}
	for sweep, open := 0, true; open && sweep < sweeps; sweep++ {
		open = false
		for i, x := range unknown {
			if i%blockStates == 0 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			if sweep%2 == 1 {
				x = unknown[len(unknown)-1-i]
			}
			first, targets := m.Row(x)
			for _, g := range [2][]wide{f, other} {
				var sum wide
				for j, y := range targets {
					sum.gather(moves[m.Moves.Code(first+j)], g[y])
				}
				if divisor := divisors[m.Holds.Code(x)]; divisor.m != 0 {
					g[x] = sum.normal().div(divisor)
				}
			}
			open = open || apart(x)
		}
	}
	for _, x := range unknown {
		if apart(x) {
			f[x].m = math.NaN()
		}
	}
	return f, nil
}

// scaledToOne divides by the first entry whose modulus is, but for rounding, the greatest.
func scaledToOne(f []wide) []float64 {
	var peak wide
	for _, entry := range f {
		if math.Abs(entry.div(peak).float()) > 1+1e-9 || peak.m == 0 && !math.IsNaN(entry.m) {
			peak = entry
		}
	}
	out := make([]float64, len(f))
	for x, entry := range f {
		out[x] = entry.div(peak).float()
	}
	return out
}
