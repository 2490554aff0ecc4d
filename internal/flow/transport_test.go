package flow

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/oddwalk/oddwalk/internal/work"
)

// bestByTrial tries every plan in whole units, and returns the least cost and, among
// the plans that have it, the largest sum of squares.
func bestByTrial(supply, demand []int, cost []int64) (least, squares int64) {
	least = 1 << 60
	var try func(i, from int, sum, square int64)
	try = func(i, from int, sum, square int64) {
		switch {
		case i == len(supply):
			if sum < least || sum == least && square > squares {
				least, squares = sum, square
			}
		case supply[i] == 0:
			try(i+1, 0, sum, square)
		default:
			for j := from; j < len(demand); j++ {
				if c := cost[i*len(demand)+j]; demand[j] > 0 {
					supply[i], demand[j] = supply[i]-1, demand[j]-1
					try(i, j, sum+c, square+c*c)
					supply[i], demand[j] = supply[i]+1, demand[j]+1
				}
			}
		}
	}
	try(0, 0, 0, 0)
	return least, squares
}

func TestTransportAgainstEveryPlan(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	scales := []Mass{Word(1), Word(1 << 62), MassOf(new(big.Int).Lsh(big.NewInt(3), 90))}
	var solver Transport
	for trial := range 3000 {
		units := [2][]int{make([]int, 1+rng.IntN(5)), make([]int, 1+rng.IntN(5))}
		for range 1 + rng.IntN(9) {
			units[0][rng.IntN(len(units[0]))]++
			units[1][rng.IntN(len(units[1]))]++
		}
		cost, scale := make([]int64, len(units[0])*len(units[1])), scales[trial%3]
		for i := range cost {
			cost[i] = rng.Int64N(int64(3 + trial%7))
		}
		var masses [2][]Mass
		for k := range units {
			for _, n := range units[k] {
				masses[k] = append(masses[k], scale.Times(int64(n)))
			}
		}
		plan, err := solver.SolveWidest(context.Background(), masses[0], masses[1], cost)
		if err != nil {
			t.Fatal(err)
		}
		least, squares := bestByTrial(units[0], units[1], cost)
		var sum, square Mass
		for _, s := range plan {
			c := cost[int(s.From)*len(units[1])+int(s.To)]
			sum, square = sum.Add(s.Mass.Times(c)), square.Add(s.Mass.Times(c*c))
			units[0][s.From] -= int(s.Mass.Quo(scale).word)
			units[1][s.To] -= int(s.Mass.Quo(scale).word)
		}
		for _, left := range append(units[0], units[1]...) {
			if left != 0 {
				t.Fatalf("trial %d: the plan leaves %v", trial, units)
			}
		}
		if sum.Cmp(scale.Times(least)) != 0 || square.Cmp(scale.Times(squares)) != 0 {
			t.Fatalf("trial %d: cost %v and squares %v, want %d and %d",
				trial, sum.Over(scale), square.Over(scale), least, squares)
		}
	}
}

func TestTransportRefusesCostsThatCouldOverflow(t *testing.T) {
	ones := []Mass{Word(1), Word(1)}
	for _, top := range []int64{1 << 31, 1 << 60} {
		_, err := new(Transport).SolveWidest(context.Background(), ones, ones, []int64{0, top, 1, 2})
		if !errors.Is(err, work.ErrLimit) {
			t.Errorf("cost %d: got %v", top, err)
		}
	}
}

func TestMassAgainstBigIntegers(t *testing.T) {
	var numbers []*big.Int
	for _, bits := range []uint{1, 5, 32, 63, 64, 65, 130} {
		power := new(big.Int).Lsh(big.NewInt(1), bits)
		numbers = append(numbers, power, new(big.Int).Sub(power, big.NewInt(1)))
	}
	for _, x := range numbers {
		for _, y := range numbers {
			a, b, product := MassOf(x), MassOf(y), new(big.Int).Mul(x, y)
			if a.Add(b).Int().Cmp(new(big.Int).Add(x, y)) != 0 || a.Mul(b).Int().Cmp(product) != 0 ||
				a.Cmp(b) != x.Cmp(y) ||
				!a.Add(b).Sub(a).Sub(b).IsZero() || a.Mul(b).Quo(b).Cmp(a) != 0 ||
				a.LCM(b).Int().Cmp(product.Quo(product, new(big.Int).GCD(nil, nil, x, y))) != 0 {
				t.Errorf("wrong for %v and %v", x, y)
			}
		}
	}
}
