package conductance

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
)

// An annealer looks for narrow cuts by moving one vertex at a time, in floating
// point. It proves nothing: what it finds is scored exactly.
type annealer struct {
	*graph
	random *rand.PCG
	heat   float64 // a temperature at which sides are near to random

	sides []flow.Side
	cost  []float64 // the change in capacity if a vertex changed sides
	at    point
	terms float64
	work  int64
}

func newAnnealer(g *graph) *annealer {
	an := &annealer{graph: g, random: rand.NewPCG(1, 2), cost: make([]float64, g.len())}
	for v := range g.len() {
		weight, squares := g.pi.Float(v), 0.0
		for a := g.offsets[v]; a < g.offsets[v+1]; a++ {
			squares += g.rate(a) * g.rate(a)
			an.terms += weight * g.rate(a)
		}
		an.heat += weight * weight * math.Sqrt(squares)
	}
	return an
}

// run cools a set over the given number of passes, from a share of the full heat,
// and returns the best that it was at the end of a pass. A nil set is a random one.
func (an *annealer) run(ctx context.Context, start []flow.Side, share float64, passes int) []flow.Side {
	an.load(start)
	best := slices.Clone(an.sides)
	least := an.energy(an.at)
	const quench = 3 // passes at no heat
	for pass := 0; pass < passes+quench && ctx.Err() == nil; pass++ {
		heat := an.heat * share * max(0, 1-float64(pass)/float64(passes))
		an.pass(heat)
		if energy := an.energy(an.at); energy < least {
			least = energy
			copy(best, an.sides)
		}
	}
	return best
}

func (an *annealer) load(start []flow.Side) {
	an.sides = slices.Clone(start)
	an.at = point{}
	for len(an.sides) < an.len() {
		an.sides = append(an.sides, flow.Side(an.random.Uint64()&2)-1)
	}
	for v, side := range an.sides {
		var same, all float64
		for a := an.offsets[v]; a < an.offsets[v+1]; a++ {
			same += an.rate(a) * float64(side*an.sides[an.targets[a]])
			all += an.rate(a)
		}
		weight := an.pi.Float(v)
		an.cost[v] = weight * same
		if side == flow.Inside {
			an.at.mass += weight
			an.at.capacity += weight * (all - same) / 2
		}
	}
	an.work += int64(len(an.targets))
}

// energy is half the ratio, so that near the balance it is the capacity.
func (an *annealer) energy(p point) float64 {
	lighter := min(p.mass, 1-p.mass)
	if lighter < 100*noise {
		return math.Inf(1)
	}
	return (p.capacity + noise*an.terms) / (2 * lighter)
}

// pass offers each vertex a change of side, by the Metropolis rule.
func (an *annealer) pass(heat float64) {
	energy := an.energy(an.at)
	for v, side := range an.sides {
		weight := an.pi.Float(v)
		next := point{an.at.mass - float64(side)*weight, an.at.capacity + an.cost[v]}
		after := an.energy(next)
		if rise := after - energy; rise > 0 && (rise > 8*heat || rise > heat*an.exponential()) {
			continue
		}
		an.sides[v], an.cost[v], an.at, energy = -side, -an.cost[v], next, after
		for a := an.offsets[v]; a < an.offsets[v+1]; a++ {
			u := an.targets[a]
			an.cost[u] -= 2 * weight * an.rate(a) * float64(side*an.sides[u])
		}
		an.work += int64(an.offsets[v+1] - an.offsets[v])
	}
	an.work += 4 * int64(len(an.sides))
}

// exponential returns about −ln U for a uniform U: the bits of a float are nearly its logarithm.
func (an *annealer) exponential() float64 {
	uniform := float64(an.random.Uint64()>>11+1) * 0x1p-53
	return float64(math.Float64bits(1)-math.Float64bits(uniform)) * (math.Ln2 * 0x1p-52)
}
