package symbolic

import (
	"context"
	"maps"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
)

// A form is a chain's matrix as a function of the parameter, on a piece where the rule has one form.
type form struct {
	// Analysis is that of the chain at one value of the piece. It has the states, the transitions
	// and the routes of all the others.
	*workbench.Analysis
	matrix     *enumerate.Matrix
	rows       []map[int]ratfunc.Func // the entries that are not 0, those on the diagonal included
	reversible bool

	// What has been worked out so far.
	weights        []ratfunc.Func // in proportion to π within each class
	characteristic bivariate
	shifted        map[string]bivariate // by the function that was put for x
	candidates     map[candidateKey][]ratfunc.Func
}

// newForm replays the rule of an instance that was built with the trace.
func newForm(ctx context.Context, a *workbench.Analysis, t *ratfunc.Trace) (*form, error) {
	switch {
	case a.Rounded:
		return nil, ratfunc.Opaque("a number in the rule was rounded, so nothing is proved of the chain that was meant")
	case a.Rate != nil:
		return nil, ratfunc.Opaque("a chain in continuous time is not followed over an interval")
	}
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	f := &form{Analysis: a, matrix: m, shifted: map[string]bivariate{}, candidates: map[candidateKey][]ratfunc.Func{}}
	if f.rows, err = m.Functions(ctx, a.MixingBudget); err != nil {
		return nil, err
	}
	if hold := a.Function("hold"); t.Sign(hold) > 0 {
		moves := ratfunc.Int(1).Sub(hold)
		for x, row := range f.rows {
			for y, p := range row {
				row[y] = p.Mul(moves)
			}
			row[x] = row[x].Add(hold)
		}
	}
	f.reversible = f.balance(t)
	return f, nil
}

// balance looks for weights in detailed balance, and keeps them if there are any. Those that
// balance a spanning forest are the only ones that could do.
func (f *form) balance(t *ratfunc.Trace) bool {
	for x, row := range f.rows {
		for y := range row {
			if f.rows[y][x].IsZero() {
				return false
			}
		}
	}
	weights := make([]ratfunc.Func, len(f.rows))
	for root := range weights {
		if !weights[root].IsZero() {
			continue
		}
		weights[root] = ratfunc.Int(1)
		for queue := []int{root}; len(queue) > 0; queue = queue[1:] {
			x := queue[0]
			for _, y := range slices.Sorted(maps.Keys(f.rows[x])) {
				balancing := weights[x].Mul(f.rows[x][y]).Quo(f.rows[y][x])
				if weights[y].IsZero() {
					weights[y] = balancing
					queue = append(queue, y)
				} else if t.Compare(weights[y], balancing) != 0 {
					return false
				}
			}
		}
	}
	f.weights = weights
	return true
}

// maxEliminated bounds the chains that are not reversible and whose law is found.
const maxEliminated = 40

// stationary returns weights that are in proportion to the stationary law within each class.
//
// If the chain is not reversible it eliminates states as Grassmann, Taksar and Heyman do. That
// divides only by sums of probabilities, which are positive throughout the piece.
func (f *form) stationary(ctx context.Context) ([]ratfunc.Func, error) {
	n := len(f.rows)
	switch {
	case f.weights != nil:
		return f.weights, nil
	case !f.matrix.Irreducible():
		return nil, ratfunc.Opaque("the law of a chain that is neither reversible nor irreducible is not followed")
	case n > maxEliminated:
		return nil, work.Limitf("over an interval, the law of a chain that is not reversible is found on at most "+
			"%d states, and this has %d", maxEliminated, n)
	}
	p := make([][]ratfunc.Func, n)
	for x, row := range f.rows {
		p[x] = make([]ratfunc.Func, n)
		for y, entry := range row {
			p[x][y] = entry
		}
	}
	for last := n - 1; last > 0; last-- {
		leaving := ratfunc.Sum(p[last][:last])
		for x := range last {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			p[x][last] = p[x][last].Quo(leaving)
			for y := range last {
				p[x][y] = p[x][y].Add(p[x][last].Mul(p[last][y]))
			}
		}
	}
	weights := make([]ratfunc.Func, n)
	weights[0] = ratfunc.Int(1)
	for y := 1; y < n; y++ {
		for x := range y {
			weights[y] = weights[y].Add(weights[x].Mul(p[x][y]))
		}
	}
	f.weights = weights
	return weights, nil
}
