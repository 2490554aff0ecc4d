package symbolic

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity/ratfunc"
	"github.com/oddwalk/oddwalk/workbench/formula"
)

// This file weighs the routes that package paths chose at one value of a piece. A fixed scheme
// looks only at which transitions are possible, so it chooses the same at every other.

// A traffic says what the routes of a problem carry.
type traffic struct {
	// route finds the routes.
	route func() (*paths.Result, error)
	// amounts returns the second chain P′ of [paths.Problem]: some functions, and the place among
	// them of P′(x,y). The route from x to y carries π(x)·P′(x,y).
	amounts func() (functions []ratfunc.Func, code func(x, y int) int, err error)
	// once says that a route counts once on a transition, however often it uses it.
	once bool
}

func congestion(ctx context.Context, q query) (formula.Term, error) {
	return q.busiest(ctx, "congestion", traffic{
		route: func() (*paths.Result, error) { return q.Paths(ctx, q.scheme) },
		amounts: func() ([]ratfunc.Func, func(x, y int) int, error) {
			law, codes := distinct(q.weights)
			total := ratfunc.Sum(q.weights)
			for i, weight := range law {
				law[i] = weight.Quo(total)
			}
			return law, func(_, y int) int { return codes[y] }, nil
		},
		once: true,
	})
}

func oddWalkCongestion(ctx context.Context, q query) (formula.Term, error) {
	return q.busiest(ctx, "odd_walk_congestion", traffic{
		route: func() (*paths.Result, error) { return q.OddWalks(ctx, q.scheme) },
		amounts: func() ([]ratfunc.Func, func(x, y int) int, error) {
			return []ratfunc.Func{ratfunc.Int(1)}, func(_, _ int) int { return 0 }, nil
		},
	})
}

// oddWalkBound is [paths.SmallestBound].
func oddWalkBound(ctx context.Context, q query) (formula.Term, error) {
	if !q.reversible {
		return formula.Term{}, formula.NoValue("bounds from congestion do not apply to a chain that is not reversible")
	}
	eta, err := oddWalkCongestion(ctx, q)
	if err != nil {
		return formula.Term{}, err
	}
	return formula.Term{Func: ratfunc.Int(2).Quo(eta.Func).Sub(ratfunc.Int(1))}, nil
}

func comparisonCongestion(ctx context.Context, q query) (formula.Term, error) {
	if q.other == nil {
		return formula.Term{}, formula.NoValue("there is no chain to compare with")
	}
	return q.busiest(ctx, "comparison_congestion", traffic{
		route:   func() (*paths.Result, error) { return q.Compare(ctx, q.other.Analysis, q.scheme, false) },
		amounts: func() ([]ratfunc.Func, func(x, y int) int, error) { return q.simulated(ctx) },
	})
}

// simulated returns the entries of the other chain, whose states are matched by their spellings.
func (q query) simulated(ctx context.Context) ([]ratfunc.Func, func(x, y int) int, error) {
	weights, err := q.other.stationary(ctx)
	if err != nil {
		return nil, nil, err
	}
	here := make([]int, len(weights))
	for z := range here {
		if here[z], err = q.matrix.Find(q.other.matrix.Spell(z)); err != nil {
			return nil, nil, err
		}
	}
	var entries []ratfunc.Func
	places := map[[2]int]int{}
	for z, row := range q.other.rows {
		x := here[z]
		if !q.matrix.Irreducible() || !weights[z].Mul(q.weights[here[0]]).Sub(q.weights[x].Mul(weights[0])).IsZero() {
			return nil, nil, ratfunc.Opaque("over an interval, a chain must be irreducible and have the same law as " +
				"the one that it simulates, at every value")
		}
		for y, p := range row {
			places[[2]int{x, here[y]}] = len(entries)
			entries = append(entries, p)
		}
	}
	functions, codes := distinct(entries)
	return functions, func(x, y int) int { return codes[places[[2]int{x, y}]] }, nil
}

// busiest returns the largest congestion of a transition.
func (q query) busiest(ctx context.Context, name string, tr traffic) (formula.Term, error) {
	switch {
	case q.scheme == "best":
		return formula.Term{}, ratfunc.Opaque("the best routes change with the parameter; name a fixed scheme")
	case q.reversible != q.matrix.Reversible:
		return formula.Term{}, ratfunc.Opaque("routes are not followed at an irrational value where the rule branches")
	}
	return q.extreme(name, 1, func() ([]ratfunc.Func, error) {
		routes, err := tr.route()
		switch {
		case errors.Is(err, paths.ErrUnfit):
			return nil, formula.NoValue(err.Error())
		case err != nil:
			return nil, err
		case routes.Congestion.IsNull():
			return nil, formula.NoValue(routes.Congestion.Why())
		}
		if _, err := q.stationary(ctx); err != nil {
			return nil, err
		}
		return q.congestions(ctx, routes, tr)
	})
}

// congestions returns the congestion of each transition that a route uses, and 0.
func (f *form) congestions(ctx context.Context, routes *paths.Result, tr traffic) ([]ratfunc.Func, error) {
	amounts, amountCode, err := tr.amounts()
	if err != nil {
		return nil, err
	}
	weights, weightCodes := distinct(f.weights)
	type pair = [2]int
	// For each step, and each kind of route by its weight and its amount, the total of share·length.
	lengths := map[pair]map[pair]*big.Rat{}
	err = routes.Each(ctx, func(r paths.Route) error {
		steps := len(r.States) - 1
		kind := pair{weightCodes[r.States[0]], amountCode(r.States[0], r.States[steps])}
		length := new(big.Rat).Mul(r.Share, big.NewRat(int64(steps), 1))
		var used []pair
		for i := range steps {
			step := pair{r.States[i], r.States[i+1]}
			if tr.once && slices.Contains(used, step) {
				continue
			}
			used = append(used, step)
			if lengths[step] == nil {
				lengths[step] = map[pair]*big.Rat{}
			}
			total := cmp.Or(lengths[step][kind], new(big.Rat))
			lengths[step][kind] = total.Add(total, length)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all := []ratfunc.Func{{}}
	inOrder := func(a, b pair) int { return slices.Compare(a[:], b[:]) }
	for _, step := range slices.SortedFunc(maps.Keys(lengths), inOrder) {
		var load ratfunc.Func
		for kind, length := range lengths[step] {
			load = load.Add(weights[kind[0]].Mul(amounts[kind[1]]).Mul(ratfunc.Const(length)))
		}
		all = append(all, load.Quo(f.weights[step[0]].Mul(f.rows[step[0]][step[1]])))
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return all, nil
}
