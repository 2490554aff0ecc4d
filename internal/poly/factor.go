package poly

import (
	"context"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
)

const (
	// liftBudget caps the multiplications of words spent on lifting the factors of
	// one square-free part, beyond those that find its rational roots.
	liftBudget = 1e9
	// subsetBudget caps the sets of modular factors that are tried.
	subsetBudget = 1 << 19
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
func (p Poly) Factors(ctx context.Context) ([]Factor, error) {
	parts, err := squareFree(ctx, p)
	if err != nil {
		return nil, err
	}
	var all []Factor
	for i, part := range parts {
		factors, err := zassenhaus(ctx, part, liftBudget)
		if err != nil {
			return nil, err
		}
		for _, f := range factors {
			f.Multiplicity = i + 1
			all = append(all, f)
		}
	}
	return all, nil
}

// coefficientBits returns the size of the largest coefficient.
func (p Poly) coefficientBits() int {
	size := 0
	for _, c := range p {
		size = max(size, c.BitLen())
	}
	return size
}

// zassenhaus factors a primitive square-free p modulo a prime, lifts the factors to
// a modulus that exceeds the coefficients of any divisor, and tries their products.
// The largest factor is never lifted: it belongs to whatever is left at the end.
func zassenhaus(ctx context.Context, p Poly, budget float64) ([]Factor, error) {
	switch p.Degree() {
	case 0:
		return nil, nil
	case 1:
		return []Factor{{Poly: p, Irreducible: true}}, nil
	}
	var r ring
	var monic image
	for f := range modular.Fields() {
		r = ring{f}
		if a := r.image(p); len(a) == len(p) && len(r.gcd(a, r.image(p.derivative()))) == 1 {
			monic = r.monic(a)
			break
		}
	}
	// Mignotte's bound on a divisor scaled to p's leading coefficient is 2^degree·‖p‖₂.
	digits := (p.coefficientBits()+p.Degree()+bits.Len(uint(len(p)))+2)/(modular.Bits-1) + 1
	perDegree := float64(len(p)) * (8*math.Pow(float64(digits), 1.7) + 300)
	affordable := max(int(budget/perDegree), 1)
	images, rest, err := r.factors(ctx, monic, affordable)
	if err != nil {
		return nil, err
	}
	if len(rest) == 1 {
		images = images[:len(images)-1]
	}
	s := recombination{rest: p, complete: len(rest) == 1}
	s.modulus = new(big.Int).Exp(new(big.Int).SetUint64(r.P), big.NewInt(int64(digits)), nil)
	for _, g := range images {
		affordable -= len(g) - 1
		if affordable < 0 && len(g) > 2 {
			s.complete = false
			break
		}
		cofactor, _ := r.divide(r.image(p), g)
		lifted, err := hensel(ctx, p, g.poly(), r.invert(cofactor, g).poly(), r.P, digits)
		if err != nil {
			return nil, err
		}
		s.lifted = append(s.lifted, lifted)
	}
	return s.run(ctx)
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

// recombination looks for the sets of lifted factors whose products are true divisors,
// smallest sets first.
type recombination struct {
	rest     Poly // what has not been split off
	lifted   []Poly
	modulus  *big.Int
	complete bool // every modular factor but one is among the pieces
	tried    int
}

func (s *recombination) run(ctx context.Context) ([]Factor, error) {
	var found []Factor
	for size := 1; size <= len(s.lifted) && (size == 1 || s.tried < subsetBudget); {
		if divisor := s.findDivisor(ctx, size); divisor != nil {
			// Had it a proper divisor, a smaller set would have given that.
			found = append(found, Factor{Poly: divisor, Irreducible: true})
		} else {
			size++
		}
	}
	irreducible := s.complete && s.tried < subsetBudget || s.rest.Degree() <= 3
	return append(found, Factor{Poly: s.rest, Irreducible: irreducible}), ctx.Err()
}

// findDivisor splits off a product of so many pieces, if there is one.
//
// The second coefficient of a true divisor, scaled to the leading coefficient of
// rest, is that coefficient times a sum of roots, and so is small. That costs one
// addition to test, and rules out nearly every other set.
func (s *recombination) findDivisor(ctx context.Context, size int) Poly {
	lead := s.rest.Lead()
	traceBits := lead.BitLen() + s.rest.rootBits() + bits.Len(uint(len(s.rest)))
	traces := make([]*big.Int, len(s.lifted))
	for i, g := range s.lifted {
		traces[i] = modular.Balance(new(big.Int).Mul(g[g.Degree()-1], lead), s.modulus)
	}
	var chosen []int
	var extend func(from int, trace *big.Int) Poly
	extend = func(from int, trace *big.Int) Poly {
		if len(chosen) == size {
			s.tried++
			if modular.Balance(trace, s.modulus).BitLen() > traceBits {
				return nil
			}
			s.tried += len(s.rest)
			return s.divideOut(chosen)
		}
		for i := from; i <= len(traces)-size+len(chosen); i++ {
			if size > 1 && s.tried >= subsetBudget || ctx.Err() != nil {
				break
			}
			chosen = append(chosen, i)
			if divisor := extend(i+1, new(big.Int).Add(trace, traces[i])); divisor != nil {
				return divisor
			}
			chosen = chosen[:len(chosen)-1]
		}
		return nil
	}
	return extend(0, new(big.Int))
}

// divideOut splits off the product of the chosen pieces if it is a divisor.
func (s *recombination) divideOut(chosen []int) Poly {
	product := Poly{s.rest.Lead()}
	for _, i := range chosen {
		product = product.Mul(s.lifted[i])
		for _, c := range product {
			modular.Balance(c, s.modulus)
		}
	}
	product = product.Primitive()
	rest, ok := s.rest.Div(product)
	if !ok {
		return nil
	}
	s.rest = rest
	for _, i := range slices.Backward(chosen) {
		s.lifted = slices.Delete(s.lifted, i, i+1)
	}
	return product
}
