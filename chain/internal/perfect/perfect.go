// Package perfect counts the perfect matchings of a graph, and draws them uniformly, without running a chain.
//
// Each component gets the method that suits it: Kasteleyn's Pfaffian if it is planar, a sweep if it is narrow,
// a recurrence if it has many twins, inclusion and exclusion if it lacks few edges, and, if it is bipartite,
// Ryser's formula for a small one or Huber and Law's rejection for a dense one.
// Every graph that is passed in must have a perfect matching. A matching's cells are the numbers of its edges.
package perfect

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

const (
	byPfaffians = "by Kasteleyn's Pfaffian for planar graphs"
	byRejection = "by Huber and Law's rejection"
	byTwins     = "by a recurrence on the classes of twins"
	byMissing   = "by inclusion and exclusion over the missing edges"
	byRyser     = "by Ryser's formula"
)

// ErrOutOfReach refuses an exact count.
var ErrOutOfReach = work.Exceeded(work.Effort, 0, "perfect matchings are counted exactly only where each component "+
	"is planar, narrow, nearly complete, made of twins, or bipartite with at most %d rows", maxRyser)

// methods are the distinct ways in which the components were done.
type methods []string

func (m *methods) add(how string) {
	if !slices.Contains(*m, how) {
		*m = append(*m, how)
	}
}

func (m methods) String() string {
	return strings.Join(m, ", and ")
}

// Count returns the number of perfect matchings. The budget holds for each component.
func Count(ctx context.Context, g *graphs.Graph, budget chain.Budget) (chain.Total, error) {
	var used methods
	weight, err := frontier.OverComponents(ctx, g, func(part *graphs.Graph) (*big.Rat, error) {
		total, err := countConnected(ctx, part, budget)
		used.add(total.How)
		return total.Weight, err
	})
	return chain.Total{Weight: weight, How: used.String()}, err
}

// A component of at most smallOrder vertices is first given a brief sweep, which needs no primes or embedding.
const (
	smallOrder = 64
	briefSweep = 10 * time.Millisecond
)

// A method for special graphs gets 1/specialShare of the budget, since the sweep is still to come.
const specialShare = 4

func countBySweep(ctx context.Context, g *graphs.Graph, budget chain.Budget) (chain.Total, error) {
	weight, err := frontier.NearPerfect(g, 0).Count(ctx, big.NewRat(1, 1), budget)
	return chain.Total{Weight: weight, How: frontier.Sweeping}, err
}

func countConnected(ctx context.Context, g *graphs.Graph, budget chain.Budget) (chain.Total, error) {
	if g.N <= smallOrder {
		if swept, err := countBySweep(ctx, g, min(budget, briefSweep)); !errors.Is(err, work.ErrLimit) {
			return swept, err
		}
	}
	k, refusal := newKasteleyn(ctx, g, countAllowance*budget)
	if k != nil {
		count, err := k.count(ctx)
		return total(count, byPfaffians, err)
	}
	if refusal == nil {
		refusal = ErrOutOfReach
	}
	if !errors.Is(refusal, work.ErrLimit) {
		return chain.Total{}, refusal
	}
	side, bipartite := graphs.Bipartition(g)
	direct := bipartite && g.N/2 <= maxRyser && ryserCost(g.N/2) <= budget
	if direct {
		budget = SweepBudget(g.N/2, budget)
	} else if counted, err := countSpecial(ctx, g, budget/specialShare); !errors.Is(err, work.ErrLimit) {
		return counted, err
	}
	swept, err := countBySweep(ctx, g, budget)
	switch {
	case !errors.Is(err, work.ErrLimit):
		return swept, err
	case direct:
		count, err := ryser(ctx, rowSets(g, side))
		return total(count, byRyser, err)
	}
	return chain.Total{}, refusal
}

// countSpecial counts on a graph that has many twins or few missing edges.
func countSpecial(ctx context.Context, g *graphs.Graph, budget chain.Budget) (chain.Total, error) {
	if counted, err := countByTwins(ctx, g, budget); !errors.Is(err, work.ErrLimit) {
		return counted, err
	}
	return countByMissing(ctx, g, budget)
}

func total(count *big.Int, how string, err error) (chain.Total, error) {
	if err != nil {
		return chain.Total{}, err
	}
	return chain.Total{Weight: new(big.Rat).SetInt(count), How: how}, nil
}

// SweepBudget returns what a sweep over so many rows should get of a budget, before [Count] is tried.
func SweepBudget(rows int, budget chain.Budget) chain.Budget {
	if rows <= maxRyser {
		budget = min(budget, ryserCost(rows))
	}
	return budget / 4
}

// rowSets returns the neighbours of each vertex of side 0, as a set of places in side 1.
func rowSets(g *graphs.Graph, side []int8) (rows []uint64) {
	place, columns := make([]int, g.N), 0
	for v := range g.N {
		place[v] = columns
		columns += int(side[v])
	}
	for v := range g.N {
		if side[v] == 0 {
			var row uint64
			for _, u := range g.Neighbours(v) {
				row |= 1 << place[u]
			}
			rows = append(rows, row)
		}
	}
	return rows
}

// These multiply the budgets of a planar graph's count and sampler. Their costs are known beforehand,
// so none of that is spent on a try that fails.
const (
	countAllowance   = 4
	samplerAllowance = 16
)

// Source returns an exact sampler, or nil if some component has none within the budget.
// A state has the entry that each edge of the matching stands for, unless its value is 0.
func Source(ctx context.Context, g *graphs.Graph, budget chain.Budget, entry func(edge int) chain.Entry,
) (*chain.Source, error) {
	component, count := graphs.Components(g)
	members := make([][]int32, count)
	edges := make([][]int, count)
	for v, c := range component {
		members[c] = append(members[c], int32(v))
	}
	for e, edge := range g.Edges { // a component keeps the order of its vertices, and so of its edges
		edges[component[edge.U]] = append(edges[component[edge.U]], e)
	}
	var used methods
	var cost chain.Budget
	sources := make([]*chain.Source, count)
	for c, vertices := range members {
		source, err := connectedSource(ctx, graphs.Induced(g, vertices), budget)
		if source == nil {
			return nil, err
		}
		sources[c] = source
		used.add(source.How)
		cost += source.Cost
	}
	return &chain.Source{How: used.String(), Cost: cost, NewDraw: func() chain.Draw {
		draws := make([]chain.Draw, count)
		for c, source := range sources {
			draws[c] = source.NewDraw()
		}
		var part chain.State
		return func(ctx context.Context, dice *chain.Dice, buf chain.State) (_ chain.State, err error) {
			buf = buf[:0]
			for c, draw := range draws {
				if part, err = draw(ctx, dice, part); err != nil {
					return nil, err
				}
				for _, held := range part {
					buf = append(buf, entry(edges[c][held.Cell]))
				}
			}
			return buf.Tidy(), nil
		}
	}}, nil
}

// Edge returns the entry of an edge in a set of edges.
func Edge(edge int) chain.Entry { return chain.Entry{Cell: edge, Value: 1} }

// connectedSource tries the sweep first, since its draws are the quickest where it reaches. Most of
// the budget goes to it only if no other method is left.
func connectedSource(ctx context.Context, g *graphs.Graph, budget chain.Budget) (*chain.Source, error) {
	sweep := func(budget chain.Budget) (*chain.Source, error) {
		plan := func() *frontier.Plan { return frontier.NearPerfect(g, 0) }
		entry := func(site int32) chain.Entry { return Edge(int(site)) }
		return frontier.Source(ctx, len(g.Edges), plan, big.NewRat(1, 1), budget, entry)
	}
	if source, err := sweep(0); source != nil || err != nil {
		return source, err
	}
	k, err := newKasteleyn(ctx, g, samplerAllowance*budget)
	if err != nil && !errors.Is(err, work.ErrLimit) {
		return nil, err
	}
	var source *chain.Source
	if k != nil {
		source, err = k.source(ctx, samplerAllowance*budget)
	} else if s := newHuberLaw(g); s != nil {
		source, err = s.source(ctx, budget)
	}
	if source != nil || work.Stopped(err) {
		return source, err
	}
	if source, err := twinSource(ctx, g, budget/specialShare); source != nil || err != nil {
		return source, err
	}
	return sweep(budget)
}
