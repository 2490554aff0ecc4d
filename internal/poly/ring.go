package poly

import (
	"math/big"
)

// This file has the arithmetic that may take or give the zero polynomial.

// Add returns p + q.
func Add(p, q Poly) Poly {
	if len(p) < len(q) {
		p, q = q, p
	}
	sum := make(Poly, len(p))
	copy(sum, p)
	for i, c := range q {
		sum[i] = new(big.Int).Add(p[i], c)
	}
	return sum.trim()
}

// Times returns p multiplied by a number.
func Times(p Poly, factor *big.Int) Poly {
	product := make(Poly, len(p))
	for i, c := range p {
		product[i] = new(big.Int).Mul(c, factor)
	}
	return product.trim()
}

// AddProduct returns p + a·b.
func AddProduct(p, a, b Poly) Poly {
	if len(a) == 0 || len(b) == 0 {
		return p
	}
	return Add(p, a.Mul(b))
}

// At returns p(x).
func At(p Poly, x *big.Rat) *big.Rat {
	if len(p) == 0 {
		return new(big.Rat)
	}
	value := new(big.Int).Set(p.Lead())
	power := big.NewInt(1)
	var term big.Int
	for i := p.Degree() - 1; i >= 0; i-- {
		power.Mul(power, x.Denom())
		value.Add(value.Mul(value, x.Num()), term.Mul(p[i], power))
	}
	return new(big.Rat).SetFrac(value, power)
}

// Interpolate returns the polynomial of degree below len(nodes) that has the given values at
// distinct nodes. The caller vouches that its coefficients are integers: then so are all of
// Newton's divided differences. It overwrites the values.
func Interpolate(nodes []int64, values []*big.Int) Poly {
	var step big.Int
	for order := 1; order < len(nodes); order++ {
		for i := len(nodes) - 1; i >= order; i-- {
			values[i].Sub(values[i], values[i-1])
			values[i].Quo(values[i], step.SetInt64(nodes[i]-nodes[i-order]))
		}
	}
	var term big.Int
	for k := len(nodes) - 2; k >= 0; k-- {
		step.SetInt64(nodes[k])
		for i := k; i < len(nodes)-1; i++ {
			values[i].Sub(values[i], term.Mul(values[i+1], &step))
		}
	}
	return Poly(values).trim()
}
