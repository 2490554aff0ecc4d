package hitting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/extended"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/mmatrix"
	"github.com/oddwalk/oddwalk/quantity"
)

// Options limit the work.
type Options struct {
	// Budget limits the work in floating point; 0 means no limit but that of memory.
	// Past it the error is [chain.ErrBudget].
	Budget chain.Budget
	// Exact allows some tens of seconds for a result in fractions, and not a fraction of one.
	Exact bool
}

func (o Options) budget() chain.Budget { return cmp.Or(o.Budget, 24*time.Hour) }

// exactBudget is the multiplications of words that a result in fractions may take.
func (o Options) exactBudget() float64 {
	if o.Exact {
		return 2e10
	}
	return 2e8
}

// Times are the mean hitting times of one target.
type Times struct {
	// Vector has the time from each state, or 0 where that is infinite.
	enumerate.Vector
	// Certain says from which states the chain arrives with probability 1.
	Certain []bool

	m *enumerate.Matrix
}

// From returns the time from x. It is null, with the reason, if the chain may never arrive.
func (t *Times) From(x int) quantity.Quantity {
	if !t.Certain[x] {
		return quantity.Null(fmt.Sprintf("from %s the chain may never reach the target", t.m.Spell(x)))
	}
	return t.Quantity(x)
}

// Worst returns a start from which the time is greatest, to within its error.
func (t *Times) Worst() int {
	if x := slices.Index(t.Certain, false); x >= 0 {
		return x
	}
	worst := 0
	for x := range t.Len() {
		tie := t.Float(x) == t.Float(worst) && t.Code(x) != t.Code(worst)
		// Floats that are finite hold an approximation exactly.
		inDoubt := tie && (t.Status == quantity.Exact || t.Float(x) > math.MaxFloat64)
		if t.Float(x) > t.Float(worst) || inDoubt && t.At(x).Cmp(t.At(worst)) > 0 {
			worst = x
		}
	}
	return worst
}

// To returns the mean times to reach the given states. They solve (I − P)h = 1 on the other states
// from which the chain is certain to arrive.
func To(ctx context.Context, m *enumerate.Matrix, target []int, opts Options) (*Times, error) {
	inTarget, err := indicator(m, target)
	if err != nil {
		return nil, err
	}
	t := &Times{Certain: newReach(m, inTarget).certain(), m: m}
	var unknown []int
	for x, certain := range t.Certain {
		if certain && !inTarget[x] {
			unknown = append(unknown, x)
		}
	}
	t.Vector, err = exactTimes(ctx, m, unknown, opts.exactBudget())
	if errors.Is(err, chain.ErrLimit) {
		t.Vector, err = certifiedTimes(ctx, m, unknown, opts.budget())
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func exactTimes(ctx context.Context, m *enumerate.Matrix, unknown []int, budget float64) (enumerate.Vector, error) {
	numerators, denominator, err := solveTimes(ctx, m, unknown, budget)
	if err != nil {
		return enumerate.Vector{}, err
	}
	return scatter(ctx, m.Len(), unknown, numerators, denominator)
}

// scatter returns the vector that has the given positive fractions at some states, and 0 at the others.
func scatter(ctx context.Context, n int, states []int, numerators []*big.Int, over *big.Int) (enumerate.Vector, error) {
	fractions, err := fraction.Over(ctx, numerators, over)
	if err != nil {
		return enumerate.Vector{}, err
	}
	entries := slices.Repeat([]*big.Rat{new(big.Rat)}, n)
	for i, x := range states {
		entries[x] = fractions[i]
	}
	return enumerate.ExactVector(entries), nil
}

func certifiedTimes(
	ctx context.Context, m *enumerate.Matrix, unknown []int, budget chain.Budget,
) (enumerate.Vector, error) {
	solution, err := system(m, unknown).Solve(ctx, mmatrix.Right, ones(m.Len()), budget)
	return enumerate.CertifiedVector(solution), err
}

// system returns the chain, stopped at all but the given states.
func system(m *enumerate.Matrix, unknown []int) *mmatrix.System {
	s := &mmatrix.System{Rates: m.Rates(), Stopped: slices.Repeat([]bool{true}, m.Len())}
	for _, x := range unknown {
		s.Stopped[x] = false
	}
	return s
}

func ones(n int) []extended.Float { return slices.Repeat([]extended.Float{extended.From(1)}, n) }

// indicator marks the states of a target.
func indicator(m *enumerate.Matrix, target []int) ([]bool, error) {
	if len(target) == 0 {
		return nil, errors.New("the target has no states")
	}
	inTarget := make([]bool, m.Len())
	for _, x := range target {
		if err := checkState(m, x); err != nil {
			return nil, err
		}
		inTarget[x] = true
	}
	return inTarget, nil
}

func checkState(m *enumerate.Matrix, x int) error {
	if x < 0 || x >= m.Len() {
		return fmt.Errorf("there is no state %d: the states are 0 to %d", x, m.Len()-1)
	}
	return nil
}

// Recurrent returns the states of the closed classes, ascending.
func Recurrent(m *enumerate.Matrix) []int {
	var states []int
	for x, c := range m.ClassOf {
		if m.Classes[c].Closed {
			states = append(states, x)
		}
	}
	return states
}
