package symbolic

import (
	"context"
	"maps"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench"
)

// maxStates bounds the chains whose rule is replayed with functions.
const maxStates = 2000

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
	if m.Len() > maxStates {
		return nil, work.Limitf("a chain is followed over an interval on at most %d states, and this has %d",
			maxStates, m.Len())
	}
	f := &form{Analysis: a, matrix: m, shifted: map[string]bivariate{}, candidates: map[candidateKey][]ratfunc.Func{}}
	r := newReplay(m)
	hold := a.Function("hold")
	moves := ratfunc.Int(1).Sub(hold)
	for x := range m.Len() {
		row, err := r.row(ctx, x)
		if err != nil {
			return nil, err
		}
		for y, p := range row {
			row[y] = p.Mul(moves)
		}
		if t.Sign(hold) > 0 {
			row[x] = row[x].Add(hold)
		}
		f.rows = append(f.rows, row)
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

// A replay takes a rule through every fall of the dice, and keeps the functions that they fell by.
// It stands between the enumerator's dice and the rule, as the walker of one and the fate of the other.
type replay struct {
	chain.Walker
	matrix   *enumerate.Matrix
	replayer *enumerate.Replayer

	outer, inner *chain.Dice
	// The product of the last step's probabilities that are functions, and that of their values.
	function ratfunc.Func
	value    *big.Rat
}

func newReplay(m *enumerate.Matrix) *replay {
	r := &replay{Walker: m.Chain.NewWalker(), matrix: m, replayer: enumerate.NewReplayer()}
	r.inner = chain.Fated(r)
	return r
}

func (r *replay) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	r.outer, r.function, r.value = dice, ratfunc.Int(1), big.NewRat(1, 1)
	move = r.Walker.Step(at, r.inner, move)
	if r.inner.Redrawn() {
		dice.Redraw()
	}
	return move
}

func (r *replay) Pick(n int) int     { return r.outer.Pick(n) }
func (r *replay) Odds(a, b int) bool { return r.outer.Odds(a, b) }

func (r *replay) Choose(w *chain.Weights) int {
	i := r.outer.Choose(w)
	if functions := w.Functions(); functions != nil {
		r.function = r.function.Mul(functions[i])
		r.value.Mul(r.value, w.Probabilities()[i])
	}
	return i
}

// row returns the law of a step from state x, with no holding probability applied.
func (r *replay) row(ctx context.Context, x int) (map[int]ratfunc.Func, error) {
	row := map[int]ratfunc.Func{}
	r.Load(r.matrix.State(x, nil))
	rows, cols := r.matrix.Chain.Sites()
	for site := range rows * cols {
		at := chain.Site{I: site / cols, J: site % cols}
		err := r.replayer.Outcomes(ctx, r, at, func(move chain.Move, p *big.Rat) {
			if move != nil { // or else the step is redrawn
				y := r.matrix.After(x, move)
				row[y] = row[y].Add(r.function.Mul(ratfunc.Const(new(big.Rat).Quo(p, r.value))))
			}
		})
		if err != nil {
			return nil, err
		}
	}
	if walker, ok := r.Walker.(chain.Fallible); ok && walker.Err() != nil {
		return nil, walker.Err()
	}
	if len(row) == 0 { // there are no sites
		row[x] = ratfunc.Int(1)
	}
	total := ratfunc.Sum(slices.Collect(maps.Values(row)))
	for y, p := range row {
		row[y] = p.Quo(total)
	}
	return row, nil
}
