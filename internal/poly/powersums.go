package poly

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/oddwalk/oddwalk/internal/modular"
)

var errPowerSums = errors.New("poly: the power sums are not those of a polynomial with these roots")

// FromPowerSums returns the monic integer polynomial χ of the given degree whose roots are those of the
// monic p, with other multiplicities. The function sums must return, modulo a prime, the sums of the
// powers 0 to count−1 of the roots of χ.
//
// With s the square-free part of p, and t_j those sums, χ′/χ = Σ t_j/x^(j+1) is a fraction N/s whose residue
// at each root is its multiplicity. So modulo an irreducible factor of s, N/s′ is that constant. One prime
// that exceeds the degree and keeps the roots apart sorts the factors by multiplicity.
func FromPowerSums(
	ctx context.Context, p Poly, degree int, sums func(f modular.Field, count int) []uint64,
) (Product, error) {
	repeated, err := gcd(ctx, p, p.derivative())
	if err != nil {
		return nil, err
	}
	s, _ := p.Div(repeated)
	k := s.Degree()
	l := newLifter(s)
	pieces := []image{l.image(s)}
	numerator := l.mul(pieces[0], reversed(sums(l.Field, k)))[k:].trim()
	residues := l.mul(numerator, l.invert(l.image(s.derivative()), pieces[0]))
	if k > 1 {
		if pieces, _, err = l.factors(ctx, pieces[0], k); err != nil {
			return nil, err
		}
	}
	byMultiplicity := map[int]image{}
	for _, g := range pieces {
		residue := l.rem(residues, g)
		if len(residue) != 1 || residue[0] > uint64(degree) {
			return nil, errPowerSums
		}
		multiplicity := int(residue[0])
		degree -= multiplicity * (len(g) - 1)
		if others, ok := byMultiplicity[multiplicity]; ok {
			g = l.mul(g, others)
		}
		byMultiplicity[multiplicity] = g
	}
	if degree != 0 {
		return nil, errPowerSums
	}
	var product Product
	modulus := l.modulus(l.digits)
	for _, multiplicity := range slices.Sorted(maps.Keys(byMultiplicity)) {
		base, err := l.lift(ctx, byMultiplicity[multiplicity], l.digits)
		if err != nil {
			return nil, err
		}
		for _, c := range base {
			modular.Balance(c, modulus)
		}
		if _, divides := s.Div(base); !divides {
			return nil, errPowerSums
		}
		product = append(product, Power{base, multiplicity})
	}
	return product, nil
}
