package knapsack

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/frontier"
)

// A load is a total weight, with the number of sets that have it. Its numbers are shared.
type load struct{ weight, sets *big.Int }

// Count implements [chain.Counter], for a few dozen items or a modest capacity. It finds
// the loads of each half of the items, and pairs those that fit together.
func (c *Chain) Count(ctx context.Context, budget chain.Budget) (chain.Total, error) {
	meter := frontier.NewMeter(ctx, budget, "the items and the capacity are")
	capacity := new(big.Int).SetBits(slices.Clone(c.capacity))
	meter.Expect(append(c.stages(0, c.items/2, capacity), c.stages(c.items/2, c.items, capacity)...))
	first := c.loads(meter, 0, c.items/2, capacity)
	second := c.loads(meter, c.items/2, c.items, capacity)
	total := new(big.Int)
	fitting := new(big.Int)
	scratch := new(big.Int)
	for _, heavy := range slices.Backward(first) {
		for ; len(second) > 0 && scratch.Add(heavy.weight, second[0].weight).Cmp(capacity) <= 0; second = second[1:] {
			fitting.Add(fitting, second[0].sets)
		}
		total.Add(total, scratch.Mul(heavy.sets, fitting))
	}
	const how = "by a recurrence on the weight that is packed"
	return chain.Total{Weight: new(big.Rat).SetInt(total), How: how}, meter.Err()
}

// stages has one for each of the items from..to−1. The loads are no more than the sets of the items so far,
// nor than the weights that those can reach.
func (c *Chain) stages(from, to int, capacity *big.Int) (stages []frontier.Stage) {
	var sum, item big.Int
	for i := from; i < to; i++ {
		stages = append(stages, frontier.Stage{Width: float64(min(i-from, sum.BitLen(), capacity.BitLen())), Length: 1})
		sum.Add(&sum, item.SetBits(c.weight(i)))
	}
	return stages
}

// loads returns the loads that fit of the items from..to−1, ascending.
func (c *Chain) loads(meter *frontier.Meter, from, to int, capacity *big.Int) []load {
	loads := []load{{new(big.Int), big.NewInt(1)}}
	var merged []load
	for i := from; i < to; i++ {
		item := new(big.Int).SetBits(slices.Clone(c.weight(i)))
		without := loads
		words := len(c.capacity) + len(loads[len(loads)/2].sets.Bits())
		if len(loads)*(160+8*words) > frontier.MaxBytes {
			meter.Refuse()
		}
		for _, before := range loads {
			if !meter.Charge(250 + 4*words) {
				return nil
			}
			with := load{new(big.Int).Add(before.weight, item), before.sets}
			if with.weight.Cmp(capacity) > 0 {
				break
			}
			for ; len(without) > 0 && without[0].weight.Cmp(with.weight) < 0; without = without[1:] {
				merged = append(merged, without[0])
			}
			if len(without) > 0 && without[0].weight.Cmp(with.weight) == 0 {
				with.sets = new(big.Int).Add(with.sets, without[0].sets)
				without = without[1:]
			}
			merged = append(merged, with)
		}
		meter.Charge(5 * len(without))
		merged = append(merged, without...)
		loads, merged = merged, loads[:0]
		meter.EndStage()
	}
	return loads
}
