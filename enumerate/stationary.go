package enumerate

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/modular"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	// stationaryBudget caps the multiplications of words spent on one closed class.
	stationaryBudget = 4e10
	// maxCommonBits caps the common denominator in the test for a uniform law.
	maxCommonBits = 4096
)

// Stationary returns an exact stationary law, by state. For a reversible chain it
// is [Matrix.Pi]. Otherwise transient states have none of it, and each closed
// class has its own law, with a share in proportion to its size. A class whose
// equations are too large gets an error that matches work.ErrLimit.
func (m *Matrix) Stationary(ctx context.Context) (Fractions, error) {
	if m.Reversible {
		return m.Pi, nil
	}
	return m.later.stationary.get(ctx, func() (Fractions, error) {
		law := make([]*big.Rat, m.Len())
		recurrent := 0
		for x := range law {
			law[x] = new(big.Rat)
			if m.Classes[m.ClassOf[x]].Closed {
				recurrent++
			}
		}
		rates := modular.NewRates(m.Offsets, m.Targets, m.Moves.Dictionary(), m.Moves.Code)
		for c, states := range m.Members() {
			if !m.Classes[c].Closed {
				continue
			}
			weights, err := m.classWeights(ctx, rates, states)
			if errors.Is(err, modular.ErrBudget) {
				err = work.Limitf("the chain is not reversible, and the exact stationary law of its closed class of %d states, with period %d, is out of reach "+
					"(the limit is about 1,500 states if the matrix is dense, and %d at best if it is sparse)", len(states), m.Classes[c].Period, modular.MaxOrder)
			}
			if err != nil {
				return Fractions{}, err
			}
			total := new(big.Int)
			for _, w := range weights {
				total.Add(total, w)
			}
			total.Mul(total, big.NewInt(int64(recurrent)))
			for _, w := range weights {
				w.Mul(w, big.NewInt(int64(len(states))))
			}
			shares, err := lowestTerms(ctx, weights, total)
			if err != nil {
				return Fractions{}, err
			}
			for i, x := range states {
				law[x] = shares[i]
			}
		}
		return NewFractions(law), nil
	})
}

// Members returns the states of each class, ascending.
func (s Structure) Members() [][]int {
	members := make([][]int, len(s.Classes))
	for x, c := range s.ClassOf {
		members[c] = append(members[c], x)
	}
	return members
}

// classWeights returns integers in proportion to the stationary law of a closed
// class. With I − P a multiple of diag(d)⁻¹·A, the law is y·diag(d) for y·A = 0. The
// equations add up to zero, so the first follows from the others.
func (m *Matrix) classWeights(ctx context.Context, rates *modular.Rates, states []int) ([]*big.Int, error) {
	if m.doublyStochastic(states) {
		weights := make([]*big.Int, len(states))
		for i := range weights {
			weights[i] = big.NewInt(1)
		}
		return weights, nil
	}
	if len(states) > modular.MaxOrder {
		return nil, modular.ErrBudget
	}
	a, d := rates.Laplacian(states)
	solver, err := modular.NewSolver(ctx, a.Transpose(), []int{0}, stationaryBudget)
	if err != nil {
		return nil, err
	}
	y, err := solver.Solve(ctx, 0)
	for i := range y {
		y[i].Mul(y[i], d[i])
	}
	return y, err
}

// doublyStochastic reports whether the uniform law on a closed class is stationary.
// That holds for every shuffle, which may have far more states than elimination can take.
func (m *Matrix) doublyStochastic(states []int) bool {
	if len(states) == 1 {
		return true
	}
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
		if code := m.Moves.Code(e); scaled[code] == nil && common.BitLen() <= maxCommonBits {
			scaled[code] = new(big.Int)
			fraction.LCM(common, m.Moves.Dictionary()[code].Denom())
		}
	})
	if common.BitLen() > maxCommonBits {
		return false
	}
	for code, n := range scaled {
		n.Quo(common, m.Moves.Dictionary()[code].Denom()).Mul(n, m.Moves.Dictionary()[code].Num())
	}
	net := make([]big.Int, len(states))
	eachArc(func(from, to, e int) {
		n := scaled[m.Moves.Code(e)]
		net[from].Sub(&net[from], n)
		net[to].Add(&net[to], n)
	})
	return !slices.ContainsFunc(net, func(n big.Int) bool { return n.Sign() != 0 })
}

// lowestTerms returns the fractions with the given positive numerators. Whatever a
// numerator shares with the denominator, so does the product of many, and so one
// long gcd does for them all.
func lowestTerms(ctx context.Context, numerators []*big.Int, denominator *big.Int) ([]*big.Rat, error) {
	const batch = 64
	fractions := make([]*big.Rat, len(numerators))
	return fractions, work.Each(ctx, (len(numerators)+batch-1)/batch, func(_, task int) error {
		first := task * batch
		some := numerators[first:min(first+batch, len(numerators))]
		shared, g := big.NewInt(1), new(big.Int)
		for _, n := range some {
			shared.Mod(g.Mul(shared, n), denominator)
		}
		shared.GCD(nil, nil, shared, denominator)
		for i, n := range some {
			g.GCD(nil, nil, n, shared)
			r := new(big.Rat).SetInt64(1)
			r.Num().Quo(n, g)
			r.Denom().Quo(denominator, g)
			fractions[first+i] = r
		}
		return nil
	})
}
