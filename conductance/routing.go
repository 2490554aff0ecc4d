package conductance

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A routing sends π(x)π(y) from every x to every y. Twice π(S)π(Sᶜ) of it must
// cross the edges of a cut, so if no edge carries more than ρ times its capacity,
// Q(S,Sᶜ) ≥ 2·π(S)π(Sᶜ)/ρ and Φ ≥ 1/ρ.
//
// The last holds if the sources have any other law μ, since μ(S)π(Sᶜ) + μ(Sᶜ)π(S) is
// at least the mass of the lighter side. So a large chain begins with a sample of
// sources, and enlarges it as time allows.
//
// Averaging a flow over a group of symmetries spreads each orbit's load evenly on
// its edges. So one source stands for its orbit, and an orbit of edges is one resource.
type routing struct {
	*integers
	greatest *big.Int  // the capacity that counts as 1
	sources  []source  // in random order
	chosen   int       // how many of them are in use
	resource []int32   // by arc
	capacity []float64 // by resource
	balancer *flow.Balancer
	workers  []router

	earlier float64 // the congestion after the last round whose number was a power of 2
	stalled bool    // a doubling of the rounds gained little
}

type source struct {
	vertex int32
	mass   float64 // of its orbit
	turn   float64 // by which the sources are ordered
}

type router struct {
	tree  flow.Tree
	below []float64
}

// Masses are raised to leastMass, so that no product underflows. With capacities
// below leastCapacity the flow would prove nothing of use.
const (
	leastMass     = 1e-100
	leastCapacity = 1e-100
)

const (
	sampleWork    = 1 << 25 // in a round from the first sample
	sampledRounds = 4
	maxRounds     = 256
)

// newRouting returns nil if the capacities are too far apart for floating point.
func newRouting(ctx context.Context, z *integers, generators [][]int32) *routing {
	r := &routing{
		integers: z, greatest: slices.MaxFunc(z.capacities, (*big.Int).Cmp),
		workers: make([]router, work.Threads(ctx)),
	}
	relative := make([]float64, len(z.capacities))
	for code, capacity := range z.capacities {
		relative[code] = fraction.Quotient(capacity, r.greatest)
		if relative[code] < leastCapacity {
			return nil
		}
	}
	orbit, count := graphs.Orbits(ctx, z.Len(), len(generators), func(g int, v int32) int32 { return generators[g][v] })
	r.sources = make([]source, count)
	for v, o := range orbit {
		r.sources[o] = source{vertex: int32(v), mass: r.sources[o].mass + max(z.weight[v], leastMass)}
	}
	// A sample proves no more than the flow out of its sources, so it is drawn by mass.
	random := rand.New(rand.NewPCG(1, 3))
	for i := range r.sources {
		r.sources[i].turn = random.ExpFloat64() / r.sources[i].mass
	}
	slices.SortStableFunc(r.sources, func(a, b source) int { return cmp.Compare(a.turn, b.turn) })
	r.resource, count = graphs.Orbits(ctx, len(z.Targets), len(generators)+1, func(g int, a int32) int32 {
		if g == len(generators) {
			return z.Reverse[a]
		}
		from := generators[g][z.Targets[z.Reverse[a]]]
		to := generators[g][z.Targets[a]]
		i, _ := slices.BinarySearch(z.Targets[z.Offsets[from]:z.Offsets[from+1]], to)
		return int32(z.Offsets[from] + i)
	})
	if ctx.Err() != nil {
		return nil
	}
	r.capacity = make([]float64, count)
	for a, o := range r.resource {
		r.capacity[o] += relative[z.kinds[a]] / 2
	}
	r.choose(int(max(4, sampleWork/r.sourceWork())))
	return r
}

// choose starts afresh from the first count sources, or from all if they are nearly so many.
func (r *routing) choose(count int) {
	r.chosen = count
	if 2*count > len(r.sources) {
		r.chosen = len(r.sources)
	}
	r.balancer = flow.NewBalancer(r.capacity, r.chosen, r.route)
}

// sampled reports whether only some of the sources are in use.
func (r *routing) sampled() bool { return r.chosen < len(r.sources) }

func (r *routing) route(worker, commodity int, price, load []float64) {
	w, source := &r.workers[worker], r.sources[commodity]
	w.tree.Grow(r.Offsets, r.Targets, r.resource, price, source.vertex)
	w.below = append(w.below[:0], r.weight...)
	for _, v := range slices.Backward(w.tree.Order[1:]) {
		mass := w.below[v] + leastMass
		w.below[w.tree.Parent[v]] += mass
		load[r.resource[w.tree.Arc[v]]] += source.mass * mass
	}
}

// sourceWork returns the work of routing from one source.
func (r *routing) sourceWork() int64 {
	return int64(2*len(r.Targets) + 5*r.Len()*(1+math.Ilogb(float64(r.Len()))))
}

// roundWork returns the work of the next round.
func (r *routing) roundWork() int64 { return int64(r.chosen)*r.sourceWork() + 1<<12 }

// round improves the flow, and returns the lower bound on Φ that it proves, or nil
// if ctx ended.
//
// The congestion comes of sums, products and quotients of positive numbers, in
// chains of fewer than 2²⁶ operations, since there are at most maxArcs arcs. So it is
// right to one part in 2²⁷, and one in 2²⁴ is given away.
func (r *routing) round(ctx context.Context) *big.Rat {
	if r.balancer.Round(ctx) != nil {
		return nil
	}
	rounds := r.balancer.Rounds()
	congestion := r.balancer.Congestion()
	sent := 0.0
	for _, source := range r.sources[:r.chosen] {
		sent += source.mass
	}
	bound := new(big.Rat).SetFloat64((1 - 0x1p-24) * sent / congestion)
	bound.Mul(bound, new(big.Rat).SetFrac(r.greatest, r.total)).Mul(bound, r.unit)
	if r.sampled() {
		if rounds == sampledRounds {
			r.choose(3 * r.chosen)
		}
		return bound
	}
	if rounds&(rounds-1) == 0 {
		r.stalled = rounds >= maxRounds || rounds >= 16 && congestion > 0.997*r.earlier
		r.earlier = congestion
	}
	return r.leastRatio(bound.Add(bound, bound))
}
