package symbolic

import (
	"context"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/internal/poly"
)

// A bivariate is a polynomial in x whose coefficients, constant first, are polynomials in the parameter.
type bivariate []poly.Poly

func (p bivariate) lead() poly.Poly { return p[len(p)-1] }

// primitive divides p by the greatest common divisor of its coefficients, and makes its lead positive.
func (p bivariate) primitive() bivariate {
	common := p.lead().Primitive()
	content := new(big.Int)
	for _, c := range p {
		if _, divides := c.Div(common); !divides {
			common = poly.GCD(common, c.Primitive())
		}
		for _, n := range c {
			content.GCD(nil, nil, content, n)
		}
	}
	if p.lead().Lead().Sign() < 0 {
		content.Neg(content)
	}
	common = poly.Times(common, content)
	q := make(bivariate, len(p))
	for i, c := range p {
		q[i], _ = c.Div(common)
	}
	return q
}

// shift returns den^n · p((y + num)/den), as a polynomial in y, where n is the degree.
func (p bivariate) shift(ctx context.Context, num, den poly.Poly) (bivariate, error) {
	q := make(bivariate, len(p))
	power := poly.New(1)
	for i, c := range slices.Backward(p) {
		q[i] = poly.AddProduct(q[i], c, power)
		power = power.Mul(den)
	}
	for i := range len(q) - 1 {
		for j := len(q) - 2; j >= i; j-- {
			q[j] = poly.AddProduct(q[j], q[j+1], num)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return q, nil
}

func (p bivariate) mul(q bivariate) bivariate {
	product := make(bivariate, len(p)+len(q)-1)
	for i, a := range p {
		for j, b := range q {
			product[i+j] = poly.AddProduct(product[i+j], a, b)
		}
	}
	return product
}

// size returns the degree in the parameter, and the length of the longest integer.
func (p bivariate) size() (degree, bits int) {
	for _, c := range p {
		degree = max(degree, c.Degree())
		for _, n := range c {
			bits = max(bits, n.BitLen())
		}
	}
	return degree, bits
}

// A factor is a primitive divisor of a bivariate.
type factor struct {
	bivariate
	multiplicity int
	irreducible  bool // as opposed to not split further
}

// factors splits a primitive p. It factors p at one huge value B of the parameter, and reads
// the coefficients of each factor as digits in base B (Kronecker's substitution). The result is
// multiplied out, so an unlucky B can cost only another try.
func (p bivariate) factors(ctx context.Context) ([]factor, error) {
	const tries = 3
	degree, bits := p.size()
	for try := range tries {
		base := new(big.Int).Lsh(big.NewInt(1), uint(bits+(degree+len(p))*try+32))
		at := new(big.Rat).SetInt(base.Add(base, big.NewInt(int64(2*try+1))))
		image := make(poly.Poly, len(p))
		for i, c := range p {
			image[i] = poly.At(c, at).Num()
		}
		found, err := image.Primitive().Factors(ctx)
		if err != nil {
			return nil, err
		}
		var factors []factor
		product := bivariate{poly.New(1)}
		for _, f := range found {
			// With the leading coefficient of p, a factor has its own content back.
			scaled := poly.Times(f.Poly, new(big.Int).Quo(image.Lead(), f.Lead()))
			lifted := make(bivariate, len(scaled))
			for i, c := range scaled {
				lifted[i] = digits(c, base)
			}
			factors = append(factors, factor{lifted.primitive(), f.Multiplicity, f.Irreducible})
			for range f.Multiplicity {
				product = product.mul(factors[len(factors)-1].bivariate)
			}
		}
		if slices.EqualFunc(product, p, poly.Poly.Equal) {
			return factors, nil
		}
	}
	return []factor{{p, 1, false}}, nil
}

// digits returns the polynomial with the smallest coefficients that is n at the base.
func digits(n, base *big.Int) poly.Poly {
	var p poly.Poly
	half := new(big.Int).Rsh(base, 1)
	for rest := new(big.Int).Set(n); rest.Sign() != 0; {
		digit := new(big.Int)
		rest.DivMod(rest.Add(rest, half), base, digit)
		p = append(p, digit.Sub(digit, half))
	}
	return p
}

// spell writes p as Python, SymPy and Sage read it, with the given name for the parameter.
func (p bivariate) spell(name string) string {
	var terms []string
	for i, c := range slices.Backward(p) {
		if len(c) == 0 {
			continue
		}
		sign := "+ "
		if c.Lead().Sign() < 0 {
			sign = "- "
			c = poly.Times(c, big.NewInt(-1))
		}
		term := strings.NewReplacer("x", name, "^", "**").Replace(c.String())
		if strings.Contains(term, " ") && (i > 0 || sign == "- ") {
			term = "(" + term + ")"
		}
		switch {
		case i > 0 && term == "1":
			term = power("x", i)
		case i > 0:
			term += "*" + power("x", i)
		}
		terms = append(terms, sign+term)
	}
	return strings.TrimPrefix(strings.Join(terms, " "), "+ ")
}

func power(base string, exponent int) string {
	if exponent == 1 {
		return base
	}
	return base + "**" + strconv.Itoa(exponent)
}
