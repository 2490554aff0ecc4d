package poly

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
)

// recombination looks for the sets of modular factors whose products are true divisors, smallest sets first.
//
// The second coefficient of a true divisor, scaled to the leading coefficient of rest, is that coefficient
// times a sum of roots, and so is small. That costs one addition to test, needs few digits, and rules out
// nearly every other set. So a factor is lifted in full only once a set with it has passed.
type recombination struct {
	lifter
	rest         Poly // what has not been split off
	pieces       []*piece
	traceBits    int // bounds the size of that second coefficient
	traceModulus *big.Int
	complete     bool    // no set has been passed over for its cost
	budget       float64 // for lifting, in multiplications of words
	tried        int
}

// A piece is a monic irreducible factor modulo the prime.
type piece struct {
	image  image
	trace  *big.Int // its second coefficient, modulo traceModulus
	lifted Poly     // in full, or nil if that has not been needed
}

// afford charges for lifting g to so many digits, and reports whether the budget had enough. Linear factors
// are free, so that every rational root is found.
func (s *recombination) afford(g image, digits int) bool {
	cost := float64(len(g)-1) * float64(len(s.p)) * (8*math.Pow(float64(digits), 1.7) + 300)
	switch {
	case len(g) == 2 || digits == 1:
	case cost > s.budget:
		s.complete = false
		return false
	default:
		s.budget -= cost
	}
	return true
}

func (s *recombination) run(ctx context.Context) ([]Factor, error) {
	var found []Factor
	for size := 1; size <= len(s.pieces) && (size == 1 || s.tried < subsetBudget); {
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
func (s *recombination) findDivisor(ctx context.Context, size int) Poly {
	traces := make([]*big.Int, len(s.pieces))
	for i, g := range s.pieces {
		traces[i] = modular.Balance(new(big.Int).Mul(g.trace, s.rest.Lead()), s.traceModulus)
	}
	var chosen []int
	var extend func(from int, trace *big.Int) Poly
	extend = func(from int, trace *big.Int) Poly {
		if len(chosen) == size {
			s.tried++
			if modular.Balance(trace, s.traceModulus).BitLen() > s.traceBits {
				return nil
			}
			s.tried += len(s.rest)
			return s.divideOut(ctx, chosen)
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

// divideOut splits off the product of the chosen pieces if it is a divisor. A piece that is too dear to
// lift stays so, and so no divisor that is found later contains a set that was passed over.
func (s *recombination) divideOut(ctx context.Context, chosen []int) Poly {
	for _, i := range chosen {
		g := s.pieces[i]
		if g.lifted == nil && s.afford(g.image, s.digits) {
			g.lifted, _ = s.lift(ctx, g.image, s.digits) // which fails only if ctx ends, as run then reports
		}
		if g.lifted == nil {
			return nil
		}
	}
	modulus := s.modulus(s.digits)
	if !s.constantDivides(chosen, modulus) {
		return nil
	}
	product := Poly{s.rest.Lead()}
	for _, i := range chosen {
		product = product.Mul(s.pieces[i].lifted)
		for _, c := range product {
			modular.Balance(c, modulus)
		}
	}
	product = product.Primitive()
	rest, ok := s.rest.Div(product)
	if !ok {
		return nil
	}
	s.rest = rest
	for _, i := range slices.Backward(chosen) {
		s.pieces = slices.Delete(s.pieces, i, i+1)
	}
	return product
}

// constantDivides tests the constant term of a product of lifted pieces, as the product and a division would take
// far longer. Roots that lie symmetrically let many false sets pass the test of traces.
func (s *recombination) constantDivides(chosen []int, modulus *big.Int) bool {
	constant := new(big.Int).Set(s.rest.Lead())
	for _, i := range chosen {
		modular.Balance(constant.Mul(constant, s.pieces[i].lifted[0]), modulus)
	}
	multiple := new(big.Int).Mul(s.rest.Lead(), s.rest[0])
	return multiple.Sign() == 0 || constant.Sign() != 0 && multiple.Rem(multiple, constant).Sign() == 0
}
