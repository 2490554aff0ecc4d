// Package polyring is the arithmetic on integer polynomials that may take or give zero.
package polyring

import (
	"math/big"

	"github.com/oddwalk/oddwalk/internal/poly"
)

// trim drops leading zeros.
func trim(p poly.Poly) poly.Poly {
	for len(p) > 0 && p.Lead().Sign() == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// Add returns p + q.
func Add(p, q poly.Poly) poly.Poly {
	if len(p) < len(q) {
		p, q = q, p
	}
	sum := make(poly.Poly, len(p))
	copy(sum, p)
	for i, c := range q {
		sum[i] = new(big.Int).Add(p[i], c)
	}
	return trim(sum)
}

// Times returns p multiplied by a number.
func Times(p poly.Poly, factor *big.Int) poly.Poly {
	product := make(poly.Poly, len(p))
	for i, c := range p {
		product[i] = new(big.Int).Mul(c, factor)
	}
	return trim(product)
}

// AddProduct returns p + a·b.
func AddProduct(p, a, b poly.Poly) poly.Poly {
	if len(a) == 0 || len(b) == 0 {
		return p
	}
	return Add(p, a.Mul(b))
}

// At returns p(x).
func At(p poly.Poly, x *big.Rat) *big.Rat {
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
func Interpolate(nodes []int64, values []*big.Int) poly.Poly {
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
	return trim(values)
}
