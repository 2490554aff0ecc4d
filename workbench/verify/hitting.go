package verify

import (
	"context"
	"fmt"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum/hitting"
)

// hittingClaims are the textbook relations between hitting times and other quantities.
func hittingClaims() []*Claim {
	connected := []Condition{severalStates, reversible, irreducible}
	small := stateCap{24, 1_000}
	return []*Claim{{
		ID:     "commute-time",
		Source: "Chandra, Raghavan, Ruzzo, Smolensky and Tiwari 1989",
		Statement: "The mean time from x to y and back is the effective resistance between them, " +
			"where each transition has the conductance π(u)P(u,v).",
		Given: connected,
		Parts: []Part{{Check: "commute == resistance", forAll: &quantifier{
			words:    "state y, where `commute` and `resistance` are between y and the first state",
			names:    []string{"commute", "resistance"},
			bindings: commuteBindings,
		}}},
		cap: stateCap{12, 60},
	}, {
		ID:     "mixing-hitting",
		Source: "Levin and Peres 2017, Theorem 10.22, whose proof gives any ε",
		Statement: "A lazy reversible chain mixes within t_hit/(8ε²) + 1 steps, " +
			"where t_hit is the greatest hitting time.",
		Given: standard(chainHas("a chain that holds with probability at least 1/2 everywhere",
			"min_holding >= 1/2")),
		Parts: []Part{{Check: "mixing_time <= hitting_time/(8*epsilon^2) + 1"}},
		cap:   small,
	}, {
		ID:     "kemeny",
		Source: "Aldous and Fill 2002, Section 3.3",
		Statement: "Kemeny's constant is Σ 1/(1−λ) over the eigenvalues other than 1, so it lies between the largest " +
			"term and that times their number. It is also a mean of hitting times, one of which is 0.",
		Given: connected,
		Parts: []Part{
			{Check: "1/gap <= kemeny"},
			{Check: "kemeny <= (states-1)/gap"},
			{Check: "kemeny <= (1-pi_min) * hitting_time"},
		},
		cap: small,
	}}
}

func commuteBindings(ctx context.Context, t *trial) ([]binding, error) {
	m, err := t.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	pi, err := m.Stationary(ctx)
	if err != nil {
		return nil, err
	}
	opts := hitting.Options{Budget: t.Budget, Exact: true}
	back, err := hitting.To(ctx, m, []int{0}, opts)
	if err != nil {
		return nil, err
	}
	resistances, err := resistancesFromFirst(ctx, m, &pi)
	if err != nil {
		return nil, err
	}
	var bindings []binding
	for y := 1; y < m.Len(); y++ {
		there, err := hitting.To(ctx, m, []int{y}, opts)
		if err != nil {
			return nil, err
		}
		bindings = append(bindings, binding{
			where:  fmt.Sprintf("between %s and %s", m.Spell(0), m.Spell(y)),
			values: []quantity.Quantity{there.From(0).Add(back.From(y)), quantity.Rat(resistances[y])},
		})
	}
	return bindings, nil
}

// resistancesFromFirst returns the effective resistance between state 0 and each other state, in the
// network whose conductances are the means of π(x)P(x,y) and π(y)P(y,x). They are the diagonal of the
// inverse of its Laplacian without state 0, which Gauss and Jordan's method finds in place.
func resistancesFromFirst(ctx context.Context, m *enumerate.Matrix, pi *enumerate.Fractions) ([]*big.Rat, error) {
	n := m.Len()
	a := make([][]big.Rat, n)
	for x := range a {
		a[x] = make([]big.Rat, n)
	}
	var term big.Rat
	for e, y := range m.Targets {
		x := m.Source(e)
		term.Mul(pi.At(x), m.Moves.At(e)).Quo(&term, big.NewRat(2, 1))
		a[x][x].Add(&a[x][x], &term)
		a[y][y].Add(&a[y][y], &term)
		a[x][y].Sub(&a[x][y], &term)
		a[y][x].Sub(&a[y][x], &term)
	}
	for k := 1; k < n && ctx.Err() == nil; k++ {
		pivot := new(big.Rat).Set(&a[k][k])
		a[k][k].SetInt64(1)
		for j := 1; j < n; j++ {
			a[k][j].Quo(&a[k][j], pivot)
		}
		for i := 1; i < n; i++ {
			if i == k || a[i][k].Sign() == 0 {
				continue
			}
			factor := new(big.Rat).Set(&a[i][k])
			a[i][k].SetInt64(0)
			for j := 1; j < n; j++ {
				a[i][j].Sub(&a[i][j], term.Mul(factor, &a[k][j]))
			}
		}
	}
	resistances := make([]*big.Rat, n)
	for y := 1; y < n; y++ {
		resistances[y] = &a[y][y]
	}
	return resistances, ctx.Err()
}
