package hitting

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/modular"
)

// equations returns integers a and d with I − P = diag(d)⁻¹·a on the given ascending states. It fails
// if they are plainly too many for the budget.
func equations(m *enumerate.Matrix, states []int, budget float64) (a modular.Matrix, d []*big.Int, err error) {
	if !modular.WorthTrying(len(states), m.TransitionsFrom(states), budget) {
		return nil, nil, modular.ErrBudget
	}
	a = make(modular.Matrix, len(states))
	d = make([]*big.Int, len(states))
	for i, x := range states {
		first, targets := m.Row(x)
		d[i] = big.NewInt(1)
		for k := range targets {
			fraction.LCM(d[i], m.Moves.At(first+k).Denom())
		}
		diagonal := new(big.Int)
		for k, y := range targets {
			rate := times(m.Moves.At(first+k), d[i])
			diagonal.Add(diagonal, rate)
			if j, found := slices.BinarySearch(states, int(y)); found {
				a[i].Append(j, rate.Neg(rate))
			}
		}
		a[i].Append(i, diagonal)
	}
	return a, d, nil
}

// times returns r·n, for a multiple n of the denominator of r.
func times(r *big.Rat, n *big.Int) *big.Int {
	product := new(big.Int).Quo(n, r.Denom())
	return product.Mul(product, r.Num())
}

// solve returns the solution of a·u = b, where a nil entry of b is 0. It adds −b to a as a last
// column, and finds the vector that the rows then send to zero.
func solve(
	ctx context.Context, a modular.Matrix, b []*big.Int, budget float64,
) (numerators []*big.Int, denominator *big.Int, err error) {
	n := len(a)
	if n == 0 {
		return nil, big.NewInt(1), nil
	}
	for i, value := range b {
		if value != nil {
			a[i].Append(n, new(big.Int).Neg(value))
		}
	}
	var free modular.Row
	free.Append(n, big.NewInt(1))
	solver, err := modular.NewSolver(ctx, append(a, free), []int{n}, budget)
	if err != nil {
		return nil, nil, err
	}
	u, err := solver.Solve(ctx, n)
	if err != nil {
		return nil, nil, err
	}
	return u[:n], u[n], nil
}

// solveTimes returns the mean time that the chain takes to leave the given states, from each.
func solveTimes(
	ctx context.Context, m *enumerate.Matrix, states []int, budget float64,
) (numerators []*big.Int, denominator *big.Int, err error) {
	a, d, err := equations(m, states, budget)
	if err != nil {
		return nil, nil, err
	}
	return solve(ctx, a, d, budget)
}
