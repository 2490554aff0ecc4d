package poly

import (
	"context"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// liftBudget caps the multiplications of words spent on lifting the factors of
	// one square-free part, beyond those that find its rational roots.
	liftBudget = 1e9
	// subsetBudget caps the sets of modular factors that are tried.
	subsetBudget = 1 << 19
	// maxSplitDegree is the highest degree at which more than rational roots are sought, since
	// factoring modulo a prime takes about twice the cube of the degree.
	maxSplitDegree = 1000
)

// Factor is a primitive square-free divisor of a polynomial. Unless it is linear
// it has no rational root.
type Factor struct {
	Poly
	Multiplicity int
	// Irreducible is false if the search for divisors ran out of budget.
	Irreducible bool
}

// Factors splits a primitive polynomial into coprime factors over the integers,
// which are irreducible unless that is dear to find.
func (p Poly) Factors(ctx context.Context) ([]Factor, error) { return Product{{p, 1}}.Factors(ctx) }

// A Power is a primitive polynomial and its exponent.
type Power struct {
	Base     Poly
	Exponent int
}

// A Product is a polynomial that is given as a product of powers.
type Product []Power

// Factors is [Poly.Factors] for a product, whose bases need not be coprime.
func (product Product) Factors(ctx context.Context) ([]Factor, error) {
	parts, err := product.coprime(ctx)
	if err != nil {
		return nil, err
	}
	if len(parts) == 1 || !slices.ContainsFunc(parts, func(p Power) bool { return p.Base.Degree() > 50 }) {
		ctx = work.WithThreads(ctx, 1) // starting a thread would take longer
	}
	factors := make([][]Factor, len(parts))
	err = work.Each(ctx, len(parts), func(_, i int) (err error) {
		factors[i], err = zassenhaus(ctx, parts[i].Base, liftBudget)
		for j := range factors[i] {
			factors[i][j].Multiplicity = parts[i].Exponent
		}
		return err
	})
	return slices.Concat(factors...), err
}

// coefficientBits returns the size of the largest coefficient.
func (p Poly) coefficientBits() int {
	size := 0
	for _, c := range p {
		size = max(size, c.BitLen())
	}
	return size
}

// zassenhaus factors a primitive square-free p modulo a prime, and tries the products of those
// factors as divisors. The largest belongs to whatever is left at the end.
func zassenhaus(ctx context.Context, p Poly, budget float64) ([]Factor, error) {
	switch p.Degree() {
	case 0:
		return nil, nil
	case 1:
		return []Factor{{Poly: p, Irreducible: true}}, nil
	}
	l := newLifter(p)
	maxDegree := p.Degree()
	if maxDegree > maxSplitDegree {
		maxDegree = 1
	}
	images, rest, err := l.factors(ctx, l.monic(l.image(p)), maxDegree)
	if err != nil {
		return nil, err
	}
	if len(rest) == 1 {
		images = images[:len(images)-1]
	}
	s := recombination{lifter: l, rest: p, complete: len(rest) == 1, budget: budget}
	// The test of traces passes a false set with a chance below 2^−30.
	s.traceBits = p.Lead().BitLen() + p.rootBits() + bits.Len(uint(len(p)))
	digits := min((s.traceBits+30)/(modular.Bits-1)+1, l.digits)
	s.traceModulus = l.modulus(digits)
	for _, g := range images {
		if !s.afford(g, digits) {
			continue
		}
		lifted, err := l.lift(ctx, g, digits)
		if err != nil {
			return nil, err
		}
		next := &piece{image: g, trace: lifted[lifted.Degree()-1]}
		if digits == l.digits {
			next.lifted = lifted
		}
		s.pieces = append(s.pieces, next)
	}
	return s.run(ctx)
}

// A lifter takes factors of a square-free p modulo a prime to factors modulo its powers.
type lifter struct {
	ring
	p      Poly
	digits int // the power of the prime that determines every divisor of p
}

// newLifter picks the first prime modulo which p keeps its degree and stays square-free.
func newLifter(p Poly) lifter {
	// Mignotte's bound on a divisor scaled to p's leading coefficient is 2^degree·‖p‖₂.
	l := lifter{p: p, digits: (p.coefficientBits()+p.Degree()+bits.Len(uint(len(p)))+2)/(modular.Bits-1) + 1}
	derivative := p.derivative()
	for f := range modular.Fields() {
		l.ring = ring{f}
		if a := l.image(p); len(a) == len(p) && len(l.gcd(a, l.image(derivative))) == 1 {
			break
		}
	}
	return l
}

func (l lifter) modulus(digits int) *big.Int {
	return new(big.Int).Exp(new(big.Int).SetUint64(l.P), big.NewInt(int64(digits)), nil)
}

// lift returns the monic factor of p modulo a power of the prime whose image is g.
func (l lifter) lift(ctx context.Context, g image, digits int) (Poly, error) {
	if digits == 1 {
		return g.poly(), nil
	}
	cofactor, _ := l.divide(l.image(l.p), g)
	return hensel(ctx, l.p, g.poly(), l.invert(cofactor, g).poly(), l.P, digits)
}

func (a image) poly() Poly {
	p := make(Poly, len(a))
	for i, c := range a {
		p[i] = new(big.Int).SetUint64(c)
	}
	return p
}

// hensel lifts a monic factor g of p from modulo a prime to modulo prime^digits,
// given the inverse modulo g of the cofactor.
//
// If p = g·h + e, where e vanishes modulo m, then g + (e/h mod g) divides p modulo
// m². Newton's iteration s ↦ s·(2 − s·h) keeps s = 1/h accurate enough.
func hensel(ctx context.Context, p, g, inverse Poly, prime uint64, digits int) (Poly, error) {
	for step := bits.Len(uint(digits-1)) - 1; step >= 0; step-- {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m := new(big.Int).Exp(new(big.Int).SetUint64(prime), big.NewInt(int64((digits-1)>>step+1)), nil)
		times := func(a, b Poly) Poly {
			_, product := a.Mul(b).divideMod(g, m)
			return product
		}
		h, e := p.divideMod(g, m)
		_, h = h.divideMod(g, m)
		defect := times(inverse, h)
		defect[0].Sub(defect[0], big.NewInt(2))
		inverse = times(inverse, defect)
		for _, c := range inverse {
			c.Neg(c)
		}
		for i, c := range times(e, inverse) {
			g[i].Add(g[i], c).Mod(g[i], m)
		}
	}
	return g, nil
}

// divideMod divides p by the monic g modulo m. The remainder may have leading zeros.
func (p Poly) divideMod(g Poly, m *big.Int) (quotient, remainder Poly) {
	rest := p.Clone()
	n := g.Degree()
	var t big.Int
	for k, c := range slices.Backward(rest) {
		c.Mod(c, m)
		if k >= n {
			for j, d := range g[:n] {
				rest[k-n+j].Sub(rest[k-n+j], t.Mul(c, d))
			}
		}
	}
	n = min(n, len(rest))
	return rest[n:], rest[:n]
}
