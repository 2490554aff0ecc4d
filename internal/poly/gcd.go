package poly

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
)

// GCD returns the primitive greatest common divisor of two polynomials that are not zero.
func GCD(p, q Poly) Poly {
	if p.Equal(q) {
		return p.Primitive()
	}
	g, _ := gcd(context.Background(), p, q)
	return g
}

// gcd joins the images of the gcd modulo primes until they stop changing. An image
// never has too low a degree, so a candidate that divides both p and q is right.
func gcd(ctx context.Context, p, q Poly) (Poly, error) {
	lead := new(big.Int).GCD(nil, nil, p.Lead(), q.Lead())
	var joined modular.Remainders
	for f := range modular.Fields() {
		r := ring{f}
		a, b := r.image(p), r.image(q)
		if len(a) < len(p) || len(b) < len(q) {
			continue
		}
		g := r.gcd(a, b)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case len(g) == 1:
			return New(1), nil
		case len(g) < len(joined.Values):
			joined = modular.Remainders{}
		case len(g) > len(joined.Values) && joined.Values != nil:
			continue
		}
		if joined.Add(f, r.scale(g, r.Reduce(lead))) {
			continue
		}
		candidate := Poly(joined.Values).Primitive()
		if _, ok := p.Div(candidate); ok {
			if _, ok := q.Div(candidate); ok {
				return candidate, nil
			}
		}
	}
	panic("poly: out of primes")
}

// squareFree returns coprime square-free polynomials, of which the one at index i
// divides the primitive p just i+1 times.
func squareFree(ctx context.Context, p Poly) ([]Poly, error) {
	if p.Degree() < 1 {
		return nil, nil
	}
	repeated, err := gcd(ctx, p, p.derivative())
	if err != nil {
		return nil, err
	}
	// In round i, distinct has once each root of multiplicity over i, and repeated
	// has it i+1 times less than p has.
	distinct, _ := p.Div(repeated)
	var parts []Poly
	for distinct.Degree() > 0 {
		more := distinct
		rest, ok := repeated.Div(more)
		if !ok {
			if more, err = gcd(ctx, distinct, repeated); err != nil {
				return nil, err
			}
			rest, _ = repeated.Div(more)
		}
		part, _ := distinct.Div(more)
		parts = append(parts, part)
		distinct = more
		repeated = rest
	}
	return parts, ctx.Err()
}

// coprime returns the same product, with bases that are square-free, coprime and not constant.
func (product Product) coprime(ctx context.Context) (Product, error) {
	var parts Product
	for _, power := range product {
		bases, err := squareFree(ctx, power.Base)
		if err != nil {
			return nil, err
		}
		earlier := len(parts) // the bases of one power are coprime already
		for i, base := range bases {
			exponent := (i + 1) * power.Exponent
			for j := 0; j < earlier && base.Degree() > 0; j++ {
				common, err := gcd(ctx, base, parts[j].Base)
				if err != nil {
					return nil, err
				}
				if common.Degree() == 0 {
					continue
				}
				base, _ = base.Div(common)
				parts[j].Base, _ = parts[j].Base.Div(common)
				parts = append(parts, Power{common, exponent + parts[j].Exponent})
			}
			parts = append(parts, Power{base, exponent})
		}
		parts = slices.DeleteFunc(parts, func(p Power) bool { return p.Base.Degree() == 0 })
	}
	return parts, nil
}
