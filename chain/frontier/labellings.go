package frontier

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/graphs"
)

// Labellings returns an exact sampler of the terms of [Potts], or nil if the graph is too
// wide or too long for the budget.
func Labellings(ctx context.Context, g *graphs.Graph, q int, interaction *big.Rat, budget chain.Budget,
) (*chain.Source, error) {
	if g.N+len(g.Edges) > 2*maxSites(budget) {
		return nil, nil
	}
	var opens [][]int32
	recur := func(meter *Meter) *Recurrence {
		return labelAll(meter, g, q, interaction, func(open []int32) { opens = append(opens, slices.Clone(open)) })
	}
	return Retrace(ctx, budget, recur, func() func([]int, *chain.Dice, chain.State) chain.State {
		labels, used := make([]int, g.N), []int(nil)
		return func(choices []int, dice *chain.Dice, buf chain.State) chain.State {
			for layer, open := range opens {
				v := open[len(open)-1]
				used = used[:0]
				for _, u := range open[:len(open)-1] {
					if !slices.Contains(used, labels[u]) {
						used = append(used, labels[u])
					}
				}
				if choices[layer] < len(used) {
					labels[v] = used[choices[layer]]
					continue
				}
				for labels[v] = dice.Pick(q); slices.Contains(used, labels[v]); {
					labels[v] = dice.Pick(q)
				}
			}
			return chain.FromValues(labels, buf)
		}
	})
}
