package enumerate

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// stationaryBudget caps the multiplications of words that [Matrix.Stationary] spends on one closed class.
	stationaryBudget = 4e10
	// maxCommonBits caps the common denominator in the test for a uniform law.
	maxCommonBits = 4096
)

// Stationary returns an exact stationary law, by state. For a reversible chain it
// is [Matrix.Pi]. Otherwise transient states have none of it, and each closed
// class has its own law, with a share in proportion to its size. A class whose
// equations are too large gets an error that matches [chain.ErrLimit].
//
// It may take a minute. [Matrix.StationaryLaw] is quick, and takes far larger chains.
func (m *Matrix) Stationary(ctx context.Context) (Fractions, error) {
	return m.later.stationary.get(ctx, func() (Fractions, error) {
		return m.exactLaw(ctx, func(float64) float64 { return stationaryBudget })
	})
}

// exactLaw is [Matrix.Stationary] with a budget for each closed class, given its share of the law.
func (m *Matrix) exactLaw(ctx context.Context, budget func(share float64) float64) (Fractions, error) {
	if m.Reversible {
		return m.Pi, nil
	}
	if m.Irreducible() {
		stationary, err := m.WeightsAreStationary(ctx)
		if err != nil {
			return Fractions{}, err
		}
		if stationary {
			return m.stated.normalised(), nil
		}
	}
	classes, recurrent := m.closedMembers()
	law := slices.Repeat([]*big.Rat{new(big.Rat)}, m.Len())
	uniform := big.NewRat(1, int64(recurrent))
	rates := sync.OnceValue(func() *modular.Rates {
		return modular.NewRates(m.Offsets, m.Targets, m.Moves.Dictionary(), m.Moves.Code)
	})
	for _, states := range classes {
		share := big.NewRat(int64(len(states)), int64(recurrent))
		allowed := budget(fraction.Float(share))
		affordable := modular.WorthTrying(len(states), m.TransitionsFrom(states), allowed)
		if len(states) == 1 || (affordable || m.Moves.lazy == nil) && m.doublyStochastic(states) {
			for _, x := range states {
				law[x] = uniform
			}
			continue
		}
		if !affordable {
			return Fractions{}, outOfReach(states)
		}
		err := solveClass(ctx, rates(), states, share, allowed, law)
		if errors.Is(err, modular.ErrBudget) {
			return Fractions{}, outOfReach(states)
		}
		if err != nil {
			return Fractions{}, err
		}
	}
	return NewFractions(law), nil
}

func outOfReach(class []int) error {
	return work.Limitf("the chain is not reversible, and the exact stationary law of its closed class of %d states "+
		"is out of reach", len(class))
}

// Members returns the states of each class, ascending.
func (s Structure) Members() [][]int {
	members := make([][]int, len(s.Classes))
	for c, class := range s.Classes {
		members[c] = make([]int, 0, class.Size)
	}
	for x, c := range s.ClassOf {
		members[c] = append(members[c], x)
	}
	return members
}

// closedMembers returns the states of each closed class, and how many they are in all.
func (s Structure) closedMembers() (classes [][]int, recurrent int) {
	for c, states := range s.Members() {
		if s.Classes[c].Closed {
			classes = append(classes, states)
			recurrent += len(states)
		}
	}
	return classes, recurrent
}

// TransitionsFrom counts the transitions from the given states.
func (m *Matrix) TransitionsFrom(states []int) (count int) {
	for _, x := range states {
		count += m.Offsets[x+1] - m.Offsets[x]
	}
	return count
}

// solveClass sets the law of a closed class, which adds up to its share. With I − P a multiple of
// diag(d)⁻¹·A, the law is in proportion to y·diag(d), for y·A = 0. The equations add up to zero,
// so the first follows from the others.
func solveClass(
	ctx context.Context, rates *modular.Rates, states []int, share *big.Rat, budget float64, law []*big.Rat,
) error {
	a, d := rates.Laplacian(states)
	solver, err := modular.NewSolver(ctx, a.Transpose(), []int{0}, budget)
	if err != nil {
		return err
	}
	weights, err := solver.Solve(ctx, 0)
	if err != nil {
		return err
	}
	total := new(big.Int)
	for i, w := range weights {
		total.Add(total, w.Mul(w, d[i]))
		w.Mul(w, share.Num())
	}
	probabilities, err := fraction.Over(ctx, weights, total.Mul(total, share.Denom()))
	for i, p := range probabilities {
		law[states[i]] = p
	}
	return err
}

// doublyStochastic reports whether the uniform law on a closed class is stationary.
// That holds for every shuffle, which may have far more states than elimination can take.
func (m *Matrix) doublyStochastic(states []int) bool {
	inflow := make([]float64, len(states))
	eachArc := func(visit func(from, to, e int)) {
		for i, x := range states {
			first, targets := m.Row(x)
			for k, y := range targets {
				j := int(y)
				if len(states) < m.Len() {
					j, _ = slices.BinarySearch(states, j)
				}
				visit(i, j, first+k)
			}
		}
	}
	eachArc(func(_, to, e int) { inflow[to] += m.Moves.Float(e) })
	for i, x := range states {
		if math.Abs(inflow[i]+m.Holds.Float(x)-1) > 1e-6 {
			return false
		}
	}
	// Only a likely case gets the exact test, in integers over one denominator.
	common := big.NewInt(1)
	scaled := map[int]*big.Int{}
	eachArc(func(_, _, e int) {
		code := m.Moves.Code(e)
		if scaled[code] == nil && common.BitLen() <= maxCommonBits {
			scaled[code] = new(big.Int)
			fraction.LCM(common, m.Moves.value(code).Denom())
		}
	})
	if common.BitLen() > maxCommonBits {
		return false
	}
	for code, n := range scaled {
		n.Quo(common, m.Moves.value(code).Denom()).Mul(n, m.Moves.value(code).Num())
	}
	net := make([]big.Int, len(states))
	eachArc(func(from, to, e int) {
		n := scaled[m.Moves.Code(e)]
		net[from].Sub(&net[from], n)
		net[to].Add(&net[to], n)
	})
	return !slices.ContainsFunc(net, func(n big.Int) bool { return n.Sign() != 0 })
}
