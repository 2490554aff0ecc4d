package chaintest

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
)

// Conform fails the test unless [Check] passes, and returns the chain's matrix.
func Conform(t testing.TB, c chain.Chain) *enumerate.Matrix {
	t.Helper()
	m, err := Check(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Check enumerates a small chain, which shows that its listing is closed under
// moves. It then checks that rows sum to exactly 1, that stated weights are in
// detailed balance, that spellings read back, that starts are states, that stated
// symmetries hold, and that the steps of a seeded run follow the matrix.
func Check(ctx context.Context, c chain.Chain) (*enumerate.Matrix, error) {
	m, err := enumerate.Build(ctx, c, enumerate.Options{})
	if err != nil {
		return nil, err
	}
	if _, weighted := chain.As[chain.Weighted](c); weighted && !m.Balanced {
		return nil, errors.New("the stated weights are not in detailed balance")
	}
	for _, check := range []func(context.Context, *enumerate.Matrix) error{checkRows, checkStates, checkStarts, checkSymmetries, checkSteps} {
		if err := check(ctx, m); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func checkRows(_ context.Context, m *enumerate.Matrix) error {
	for x := range m.Len() {
		sum := new(big.Rat).Set(m.Holds.At(x))
		for e := m.Offsets[x]; e < m.Offsets[x+1]; e++ {
			sum.Add(sum, m.Moves.At(e))
		}
		if sum.Cmp(big.NewRat(1, 1)) != 0 {
			return fmt.Errorf("the row of %s sums to %s", m.Spell(x), sum)
		}
	}
	return nil
}

func checkStates(ctx context.Context, m *enumerate.Matrix) error {
	var failure error
	x, walker := 0, m.Chain.NewWalker()
	err := m.Chain.List(ctx, func(s chain.State) bool {
		walker.Load(s)
		switch y, err := m.Find(m.Spell(x)); {
		case !slices.Equal(s, m.State(x, nil)):
			failure = fmt.Errorf("state %d of the listing changes between calls, or is not tidy", x)
		case err != nil || y != x:
			failure = errors.Join(fmt.Errorf("the spelling %s does not read back", m.Spell(x)), err)
		case !slices.Equal(walker.State(nil), s):
			failure = fmt.Errorf("a walker does not give back the state %s", m.Spell(x))
		}
		x++
		return failure == nil
	})
	return errors.Join(failure, err)
}

func checkStarts(ctx context.Context, m *enumerate.Matrix) error {
	starter, ok := chain.As[chain.Starter](m.Chain)
	if !ok {
		return nil
	}
	rng := rand.New(rand.NewPCG(1, 2))
	for k := range 8 {
		s, err := starter.Start(ctx, k, rng)
		if err != nil {
			return err
		}
		if x := m.Index(s); x < 0 || !slices.Equal(s, m.State(x, nil)) {
			return fmt.Errorf("start %d, %v, is not a state", k, s)
		}
	}
	// Check must agree with the listing on each state and on its near misses.
	cells, top := m.Chain.Space().Cells()
	for x := range m.Len() {
		s := m.State(x, nil)
		tries := []chain.State{s}
		if cells > 0 {
			cell := rng.IntN(cells)
			tries = append(tries, s.After(chain.Move{{Cell: cell, Value: rng.IntN(top+1) - s.At(cell)}}))
		}
		for _, try := range tries {
			parsed, err := m.Chain.Space().Parse(chain.Spell(m.Chain.Space(), try))
			if err == nil && (starter.Check(parsed) == nil) != (m.Index(parsed) >= 0) {
				return fmt.Errorf("the listing and Check disagree on %s", chain.Spell(m.Chain.Space(), parsed))
			}
		}
	}
	return nil
}

func checkSymmetries(ctx context.Context, m *enumerate.Matrix) error {
	symmetric, ok := chain.As[chain.Symmetric](m.Chain)
	if !ok {
		return nil
	}
	moving := 0
	for _, symmetry := range symmetric.Symmetries(ctx) {
		for x := range m.Len() {
			if m.Index(symmetry(m.State(x, nil), nil)) != x {
				moving++
				break
			}
		}
	}
	if kept := len(m.Symmetries(ctx).Generators); kept != moving {
		return fmt.Errorf("only %d of the %d stated symmetries hold", kept, moving)
	}
	return nil
}

// checkSteps runs the chain and compares the steps from each state with its row,
// by one chi-square test over the entries that are expected often enough.
func checkSteps(_ context.Context, m *enumerate.Matrix) error {
	const runs, steps, leastExpected = 20, 1000, 5
	rng := rand.New(rand.NewPCG(3, 4))
	visits := make([]float64, m.Len())
	moves := make([]float64, len(m.Targets))
	var s chain.State
	for range runs {
		x := rng.IntN(m.Len())
		run := chain.NewRun(m.Chain, m.State(x, nil), rng)
		for range steps {
			run.Advance(1)
			s = run.Walker().State(s)
			y := m.Index(s)
			if y < 0 || m.Prob(x, y).Sign() == 0 {
				return fmt.Errorf("a run stepped from %s to %v, which the matrix does not allow", m.Spell(x), s)
			}
			visits[x]++
			if y != x {
				moves[m.Transition(x, y)]++
			}
			x = y
		}
	}
	var statistic, freedom float64
	for x, n := range visits {
		restSeen, restExpected := n, n
		for e := m.Offsets[x]; e < m.Offsets[x+1]; e++ {
			expected := n * m.Moves.Float(e)
			if expected >= leastExpected && restExpected-expected >= leastExpected {
				statistic += (moves[e] - expected) * (moves[e] - expected) / expected
				restSeen -= moves[e]
				restExpected -= expected
				freedom++
			}
		}
		if n > 0 {
			statistic += (restSeen - restExpected) * (restSeen - restExpected) / restExpected
		}
	}
	if freedom > 0 && (distuv.ChiSquared{K: freedom}).Survival(statistic) < 1e-6 {
		return fmt.Errorf("sampled steps do not follow the matrix: χ² = %.0f on %.0f degrees of freedom", statistic, freedom)
	}
	return nil
}
