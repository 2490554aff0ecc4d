package conductance

import (
	"context"
	"errors"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
)

// A Cut is a set S of states with 0 < π(S) ≤ 1/2.
type Cut struct {
	States []int    // ascending
	Mass   *big.Rat // π(S)
	Flow   *big.Rat // Q(S,Sᶜ)
	// Complemented reports that the set given to [Score] had more than half of the
	// mass, so that S is the rest of the recurrent states.
	Complemented bool
}

// Ratio returns Φ_S = Q(S,Sᶜ)/π(S), which is at least Φ.
func (c Cut) Ratio() *big.Rat { return new(big.Rat).Quo(c.Flow, c.Mass) }

// Score returns the cut between the given states and the rest, in exact arithmetic.
// It is an error for either side to have no mass.
func Score(ctx context.Context, m *enumerate.Matrix, states []int) (Cut, error) {
	pi, err := m.Stationary(ctx)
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
// work on fractions depends on the number of kinds alone.
func score(m *enumerate.Matrix, pi *enumerate.Fractions, inside []bool) Cut {
	masses := make([]int64, len(pi.Values))
	crossings := map[kind]int64{}
	for x, in := range inside {
		if !in {
			continue
		}
		masses[pi.Code(x)]++
		first, targets := m.Row(x)
		for i, y := range targets {
			if !inside[y] {
				crossings[kind{int32(pi.Code(x)), int32(m.Moves.Code(first + i))}]++
			}
		}
	}
	var terms []*big.Rat
	for k, count := range crossings {
		term := big.NewRat(count, 1)
		terms = append(terms, term.Mul(term, pi.Values[k.mass]).Mul(term, m.Moves.Dictionary()[k.rate]))
	}
	cut := Cut{Flow: sum(terms)}
	terms = nil
	for code, count := range masses {
		term := big.NewRat(count, 1)
		terms = append(terms, term.Mul(term, pi.Values[code]))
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
