package enumerate

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
)

// maxFunctionStates bounds the chains whose rule is replayed with functions.
const maxFunctionStates = 2000

// Functions returns the matrix as functions of a parameter, for a chain whose dice keep them: see
// [chain.VaryingWeights]. Each row has its entries that are not 0, by target. No [chain.Hold] is
// applied. The budget, unless 0, limits the work.
func (m *Matrix) Functions(ctx context.Context, budget work.Budget) ([]map[int]ratfunc.Func, error) {
	if m.Len() > maxFunctionStates {
		return nil, work.Limitf("a chain is followed over an interval on at most %d states, and this has %d",
			maxFunctionStates, m.Len())
	}
	r := &functionReplay{Walker: m.Chain.NewWalker(), matrix: m, replayer: NewReplayer(), budget: budget}
	r.inner = chain.Fated(r)
	r.forget()
	rows := make([]map[int]ratfunc.Func, m.Len())
	for x := range rows {
		var err error
		if rows[x], err = r.row(ctx, x); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// A functionReplay takes a rule through every fall of the dice, and keeps the functions that they fell
// by. It stands between the odometer and the rule, as the walker of one and the fate of the other.
type functionReplay struct {
	chain.Walker
	matrix   *Matrix
	replayer *Replayer

	outer, inner *chain.Dice
	root, last   *branch                  // of no choices, and of those of the last step
	functions    map[string]*ratfunc.Func // of the branches, each once
	branches     int                      // that the root leads to

	spent, budget work.Budget
}

// A branch is some choices by weights that vary, with the product of their probabilities.
// The same few recur, so each keeps those that one more choice leads to.
type branch struct {
	function *ratfunc.Func
	value    *big.Rat // at the weights' trace
	next     map[choice]*branch
}

type choice struct {
	weights *chain.Weights
	outcome int
}

// maxBranches is the number of branches past which they are forgotten.
const maxBranches = 1 << 16

func (r *functionReplay) Step(at chain.Site, dice *chain.Dice, move chain.Move) chain.Move {
	r.outer, r.last = dice, r.root
	move = r.Walker.Step(at, r.inner, move)
	if r.inner.Redrawn() {
		dice.Redraw()
	}
	return move
}

func (r *functionReplay) Pick(n int) int     { return r.outer.Pick(n) }
func (r *functionReplay) Odds(a, b int) bool { return r.outer.Odds(a, b) }

func (r *functionReplay) Choose(w *chain.Weights) int {
	i := r.outer.Choose(w)
	functions := w.Functions()
	if functions == nil {
		return i
	}
	from := r.last
	r.last = from.next[choice{w, i}]
	if r.last == nil {
		r.last = &branch{
			function: r.shared(from.function.Mul(functions[i])),
			value:    new(big.Rat).Mul(from.value, w.Probabilities()[i]),
		}
		if from.next == nil {
			from.next = map[choice]*branch{}
		}
		from.next[choice{w, i}] = r.last
		r.branches++
	}
	return i
}

// forget drops all branches but the root.
func (r *functionReplay) forget() {
	r.functions = map[string]*ratfunc.Func{}
	r.branches = 0
	r.root = &branch{function: r.shared(ratfunc.Int(1)), value: big.NewRat(1, 1)}
}

// shared returns one address for equal functions, so that their multiples are added as numbers.
func (r *functionReplay) shared(f ratfunc.Func) *ratfunc.Func {
	key := r.counted(f).String()
	if r.functions[key] == nil {
		r.functions[key] = &f
	}
	return r.functions[key]
}

// counted adds the work of the operation that gave a function.
func (r *functionReplay) counted(f ratfunc.Func) ratfunc.Func {
	terms := 1 + f.Degree()
	r.spent += work.Budget(5000 + terms*(2000+200*terms+f.Bits()/4))
	return f
}

// row returns the law of a step from state x.
func (r *functionReplay) row(ctx context.Context, x int) (map[int]ratfunc.Func, error) {
	if r.branches > maxBranches {
		r.forget()
	}
	chances, err := r.outcomes(ctx, x)
	if err != nil {
		return nil, err
	}
	type term struct {
		target   int
		function *ratfunc.Func
	}
	const anywhere = -1 // the target under which all are summed
	multiples := map[term]ratfunc.Func{}
	for o, chance := range chances {
		multiple := ratfunc.Const(chance.Quo(chance, o.value))
		for _, key := range []term{{o.target, o.function}, {anywhere, o.function}} {
			multiples[key] = multiples[key].Add(multiple)
		}
	}
	row := map[int]ratfunc.Func{}
	for key, multiple := range multiples {
		row[key.target] = row[key.target].Add(r.counted(key.function.Mul(multiple)))
		if err := r.check(ctx); err != nil {
			return nil, err
		}
	}
	if len(row) == 0 { // there are no sites
		return map[int]ratfunc.Func{x: ratfunc.Int(1)}, nil
	}
	total := row[anywhere] // the number of sites, less any redrawing
	delete(row, anywhere)
	for y, p := range row {
		row[y] = r.counted(p.Quo(total))
	}
	return row, r.check(ctx)
}

// An arrival is a way for a step to end.
type arrival struct {
	target int
	*branch
}

// outcomes returns the probability of each way for a step from x to end, summed over the sites.
func (r *functionReplay) outcomes(ctx context.Context, x int) (map[arrival]*big.Rat, error) {
	chances := map[arrival]*big.Rat{}
	r.Load(r.matrix.State(x, nil))
	rows, cols := r.matrix.Chain.Sites()
	for site := range rows * cols {
		var err error
		r.replayer.Until(r, chain.Site{I: site / cols, J: site % cols}, func(move chain.Move, p *big.Rat) bool {
			if move != nil { // or else the step is redrawn
				key := arrival{r.matrix.After(x, move), r.last}
				if chances[key] == nil {
					chances[key] = new(big.Rat)
				}
				chances[key].Add(chances[key], p)
			}
			r.spent += 2000
			err = r.check(ctx)
			return err != nil
		})
		if err != nil {
			return nil, err
		}
	}
	if walker, ok := r.Walker.(chain.Fallible); ok && walker.Err() != nil {
		return nil, walker.Err()
	}
	return chances, nil
}

func (r *functionReplay) check(ctx context.Context) error {
	if r.budget != 0 && r.spent > r.budget {
		return work.Exceeded(work.Work, 0,
			"the matrix, as functions of the parameter, would go over the budget of work")
	}
	return ctx.Err()
}
