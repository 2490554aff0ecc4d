package flow

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A Router sends all of one commodity the cheapest way at the given price for a
// unit of each resource, and adds what it uses to load. Calls run at the same time
// for different workers, which are numbered below [work.Threads].
type Router func(worker, commodity int, price, load []float64)

// A Balancer looks for a mixture of routings that minimises the congestion: the
// largest ratio of a resource's load to its capacity.
//
// It is the Frank–Wolfe method, one block of commodities at a time, on the soft
// maximum Σ exp(η·congestion), whose gradient gives the prices. A block is routed
// afresh, and as much of its flow is moved to the new routes as lowers the soft
// maximum most. η rises as the steps stop paying.
//
// The arithmetic is in floating point, but the congestion comes only of sums and
// products of non-negative terms, so its relative error is at most 2⁻⁵³ for each
// operation on the longest chain of them. No result depends on threads.
type Balancer struct {
	capacity []float64
	route    Router
	blocks   []block
	rounds   int

	sharpness float64   // η times the congestion
	usage     []float64 // load over capacity, of all blocks
	fresh     []float64 // the same for one block's new routes
	price     []float64
	loads     [][]float64 // one for each commodity that is routed at once
}

type block struct {
	commodities []int
	usage       []float64
	steps       []float64 // the share that moved in each round, from which the flow can be recovered
}

const (
	maxLanes  = 8       // commodities routed at once
	maxStored = 1 << 24 // numbers in all blocks
)

// NewBalancer returns a balancer for resources with the given positive capacities.
func NewBalancer(capacity []float64, commodities int, route Router) *Balancer {
	n := len(capacity)
	b := &Balancer{
		capacity: capacity, route: route, sharpness: 4,
		usage: make([]float64, n), fresh: make([]float64, n), price: make([]float64, n),
	}
	// Small blocks converge in fewer rounds, but each costs passes over all resources.
	lanes := max(1, min(maxLanes, commodities, 1+commodities/32+n>>15))
	for range lanes {
		b.loads = append(b.loads, make([]float64, n))
	}
	size := lanes * (1 + int(int64(commodities/lanes)*int64(n)/maxStored))
	for members := range slices.Chunk(rand.New(rand.NewPCG(1, 1)).Perm(commodities), size) {
		b.blocks = append(b.blocks, block{commodities: members})
	}
	return b
}

// Rounds returns the number of rounds that have ended.
func (b *Balancer) Rounds() int { return b.rounds }

// Congestion returns the congestion of the mixture, after at least one round. It
// tends to fall, but not in every round.
func (b *Balancer) Congestion() float64 { return floats.Max(b.usage) }

// Round routes every commodity once. If ctx ends in a round after the first, the
// mixture is still a flow, with one more route for some commodities; but no
// further round may follow.
func (b *Balancer) Round(ctx context.Context) error {
	defer b.total()
	var cheapest, soft float64 // what new and old routes cost, over the price of all capacity
	for i := range b.blocks {
		block := &b.blocks[i]
		worth := b.setPrices()
		if err := b.routeBlock(ctx, block.commodities); err != nil {
			return err
		}
		step := 1.0
		if block.usage == nil {
			block.usage = make([]float64, len(b.usage))
		} else {
			cheapest += b.cost(b.fresh) / worth
			soft += b.cost(block.usage) / worth
			step = b.lineSearch(block.usage)
		}
		for r, old := range block.usage {
			block.usage[r] = (1-step)*old + step*b.fresh[r]
			b.usage[r] += block.usage[r] - old
		}
		block.steps = append(block.steps, step)
	}
	// The distance to the dual bound has two parts: what better routes would gain at
	// these prices, and what the soft maximum misses. Sharpen once they are alike.
	b.rounds++
	if b.rounds > 1 && soft-cheapest < 2*(b.Congestion()-soft) {
		b.sharpness = min(b.sharpness*1.3, 1e6)
	}
	return nil
}

// total sums the usage afresh, since updating it subtracts.
func (b *Balancer) total() {
	clear(b.usage)
	for _, block := range b.blocks {
		if block.usage != nil {
			floats.Add(b.usage, block.usage)
		}
	}
}

// eta returns η, and the usage by which the exponents are shifted.
func (b *Balancer) eta() (eta, top float64) {
	top = max(b.Congestion(), 1e-300)
	return b.sharpness / top, top
}

// setPrices returns the price of all capacity.
func (b *Balancer) setPrices() (worth float64) {
	eta, top := b.eta()
	for r, usage := range b.usage {
		// A route that is all but free would draw traffic that it cannot carry.
		weight := math.Exp(eta*(usage-top)) + 1/(b.sharpness*b.sharpness)
		b.price[r], worth = weight/b.capacity[r], worth+weight
	}
	return worth
}

// cost returns what a usage pays at the current prices.
func (b *Balancer) cost(usage []float64) (cost float64) {
	for r, u := range usage {
		cost += b.price[r] * b.capacity[r] * u
	}
	return cost
}

// lineSearch returns the share of old that should move to b.fresh. The logarithm of
// the soft maximum is convex in it, so Newton's method is used within a bracket.
func (b *Balancer) lineSearch(old []float64) float64 {
	eta, _ := b.eta()
	step, lo, hi := 0.0, 0.0, 1.0
	for range 12 {
		top := 0.0
		for r, usage := range b.usage {
			usage += step * (b.fresh[r] - old[r])
			if usage > top {
				top = usage
			}
		}
		var sum, first, second float64
		for r, usage := range b.usage {
			change := eta * (b.fresh[r] - old[r])
			if exponent := eta*(usage-top) + step*change; exponent > -16 {
				weight := math.Exp(exponent)
				sum += weight
				first += weight * change
				second += weight * change * change
			}
		}
		if first < 0 {
			lo = step
		} else {
			hi = step
		}
		next := min(1, step-first/(second-first*first/sum))
		if !(next >= lo && next <= hi) { // or is not a number
			next = (lo + hi) / 2
		}
		if math.Abs(next-step) <= step/4 {
			return next
		}
		step = next
	}
	return lo
}

// routeBlock routes commodities into b.fresh, adding them up in a fixed order.
func (b *Balancer) routeBlock(ctx context.Context, commodities []int) error {
	clear(b.fresh)
	for batch := range slices.Chunk(commodities, len(b.loads)) {
		err := work.Each(ctx, len(batch), func(worker, i int) error {
			clear(b.loads[i])
			b.route(worker, batch[i], b.price, b.loads[i])
			return nil
		})
		if err != nil {
			return err
		}
		for i := range batch {
			floats.Add(b.fresh, b.loads[i])
		}
	}
	floats.Div(b.fresh, b.capacity)
	return nil
}
