package conductance

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Cut is a set S of states with 0 < π(S) ≤ 1/2.
type Cut struct {
	States []int    // ascending
	Mass   *big.Rat // π(S)
	Flow   *big.Rat // Q(S,Sᶜ)
	// Complemented reports that the set given to [Score] had more than half of the
	// mass, so that S is the rest of the recurrent states.
	Complemented bool
	// Law is nil if the mass and the flow are exact. Otherwise they are those under a law that
	// is only certified, which this is. See [Cut.Enclose].
	Law *enumerate.Law
}

// Enclose returns the true value of the cut's mass, flow or ratio, given that under its law.
func (c Cut) Enclose(r *big.Rat) quantity.Quantity {
	if c.Law == nil {
		return quantity.Rat(r)
	}
	// A ratio is a quotient of two sums, and each has been divided by the law's total.
	return c.Law.Enclose(r, 2)
}

// stationary returns the stationary law as fractions that sum to 1. If those only approximate
// it, it also returns the certified law that they come from.
func stationary(ctx context.Context, m *enumerate.Matrix) (enumerate.Fractions, *enumerate.Law, error) {
	law, err := m.StationaryLaw(ctx)
	if err != nil {
		return enumerate.Fractions{}, nil, err
	}
	if law.Status == quantity.Exact {
		return law.Fractions, nil, nil
	}
	// The searches pass over a set for its image under a symmetry, which must then have just the same mass
	// and flow. The true law is constant on each orbit, so the approximation at one state serves for all.
	pi := make([]*big.Rat, m.Len())
	for x, leader := range m.Symmetries(ctx).Orbit {
		pi[x] = law.At(int(leader))
	}
	total := sum(pi)
	for x, p := range pi {
		pi[x] = new(big.Rat).Quo(p, total)
	}
	return enumerate.NewFractions(pi), law, ctx.Err()
}

// Ratio returns Φ_S = Q(S,Sᶜ)/π(S), which is at least Φ.
func (c Cut) Ratio() *big.Rat { return new(big.Rat).Quo(c.Flow, c.Mass) }

// Score returns the cut between the given states and the rest.
// It is an error for either side to have no mass.
func Score(ctx context.Context, m *enumerate.Matrix, states []int) (Cut, error) {
	pi, law, err := stationary(ctx, m)
	if err != nil {
		return Cut{}, err
	}
	inside := make([]bool, m.Len())
	for _, x := range states {
		if x < 0 || x >= m.Len() {
			return Cut{}, fmt.Errorf("the cut has state %d, but the states are numbered 0 to %d", x, m.Len()-1)
		}
		inside[x] = true
	}
	cut := score(m, &pi, inside)
	cut.Law = law
	switch {
	case cut.Mass.Sign() > 0:
		return cut, nil
	case cut.Complemented:
		return Cut{}, errors.New("the cut holds all of the stationary mass, so nothing lies on its other side")
	case len(states) > 0:
		return Cut{}, errors.New("the cut has only transient states, which have no stationary mass")
	}
	return Cut{}, errors.New("the cut has no states")
}

// score counts the states and the crossing transitions of each kind, so that its
// work on fractions depends on the number of kinds alone. If the chain is not reversible it takes
// the mean of the flows in the two directions, which differ under a law that is not exact.
func score(m *enumerate.Matrix, pi *enumerate.Fractions, inside []bool) Cut {
	masses := make([]int64, len(pi.Floats))
	crossings := map[kind]int64{}
	for x, in := range inside {
		if in {
			masses[pi.Code(x)]++
		} else if m.Reversible {
			continue
		}
		first, targets := m.Row(x)
		for i, y := range targets {
			if inside[y] != in {
				crossings[kind{int32(pi.Code(x)), int32(m.Moves.Code(first + i))}]++
			}
		}
	}
	var terms []*big.Rat
	for k, count := range crossings {
		term := big.NewRat(count, 1)
		terms = append(terms, term.Mul(term, pi.Dictionary()[k.mass]).Mul(term, m.Moves.Dictionary()[k.rate]))
	}
	cut := Cut{Flow: sum(terms)}
	if !m.Reversible {
		cut.Flow.Mul(cut.Flow, big.NewRat(1, 2))
	}
	terms = nil
	for code, count := range masses {
		term := big.NewRat(count, 1)
		terms = append(terms, term.Mul(term, pi.Dictionary()[code]))
	}
	cut.Mass = sum(terms)
	cut.Complemented = cut.Mass.Cmp(big.NewRat(1, 2)) > 0
	if cut.Complemented {
		cut.Mass.Sub(big.NewRat(1, 1), cut.Mass)
	}
	for x, in := range inside {
		if cut.Complemented {
			in = !in && pi.At(x).Sign() > 0
		}
		if in {
			cut.States = append(cut.States, x)
		}
	}
	return cut
}

// A kind is the codes of π(x) and P(x,y), which together fix Q(x,y).
type kind struct{ mass, rate int32 }

// sum adds by halves, which keeps the denominators short.
func sum(terms []*big.Rat) *big.Rat {
	switch len(terms) {
	case 0:
		return new(big.Rat)
	case 1:
		return terms[0]
	}
	return new(big.Rat).Add(sum(terms[:len(terms)/2]), sum(terms[len(terms)/2:]))
}
