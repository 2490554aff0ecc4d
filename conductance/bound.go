package conductance

import (
	"math"

	"github.com/oddwalk/oddwalk/internal/flow"
)

// bound reports whether the node in hand may hold a set that beats φ. On the way it
// pins the vertices that are forced, improves the slope and the floor, and may find
// such a set. If it reports true and has found none, some vertex is free.
//
// Sets are discarded only by symmetry, by a flow that clears the ceiling by the
// margin, or by [target.settle]. All else here just decides where to look: the slope
// follows the chord between a light and a heavy set until that dips under the tent.
func (b *brancher) bound(slope, floor *float64) bool {
	for {
		if !b.breakSymmetry() {
			return false
		}
		in := b.held[end(flow.Inside)]
		out := b.held[end(flow.Outside)]
		light := in
		heavy := point{1 - out.mass, out.capacity}
		if light.mass > 0.5 || heavy.mass <= 0.5 {
			*slope = b.slope(light, heavy)
		}
		var slack float64
		for range maxSlopes {
			ceiling := b.ceiling(*slope) + b.margin
			b.network.Supply(*slope, b.weight)
			value := float64(b.network.Minimise(b.ctx, int64(math.Ceil(ceiling))))
			if value > ceiling {
				return false
			}
			if b.ctx.Err() != nil {
				return true
			}
			slack = ceiling - value
			*floor = max(*floor, b.floor(value, *slope))
			least := b.least(value, *slope)
			if b.mayBeat(least) && b.tryLeast() {
				return true
			}
			if least.mass <= 0.5 {
				light = least
			} else {
				heavy = least
			}
			next := b.slope(light, heavy)
			reach := min(light.value(next), heavy.value(next)) - b.ceiling(next)
			if reach < -b.fuzz && len(b.pins) < b.Len() {
				return true
			}
			if reach < b.fuzz-slack {
				break
			}
			*slope = next
		}
		if b.coarse && len(b.pins) < b.Len() {
			return true
		}
		if b.force(slack) { // it pays only before exact arithmetic
			continue
		}
		var none bool
		b.better, none = b.settle(b.ctx, b.network.Sides, &b.work)
		return !none
	}
}

// maxSlopes stops rounding errors from sending the choice of slope in circles.
const maxSlopes = 32

// least returns the point of the set that attained the value.
func (b *brancher) least(value, slope float64) point {
	mass := 0.0
	for v, weight := range b.weight {
		if b.network.Side(int32(v)) == flow.Inside {
			mass += weight
		}
	}
	return point{mass, value + slope*mass}
}

// tryLeast keeps the set that attained the last value, if it truly beats φ.
func (b *brancher) tryLeast() bool {
	sides := make([]flow.Side, b.Len())
	for v := range sides {
		sides[v] = b.network.Side(int32(v))
	}
	b.work += 4 * int64(len(b.Targets))
	if b.beats(b.measure(sides, flow.Outside)) {
		b.better = sides
	}
	return b.better != nil
}

// force pins each vertex that could change sides only at a cost above the slack,
// and reports whether there was one.
func (b *brancher) force(slack float64) bool {
	var pins []pin
	for v, side := range b.network.Sides {
		if side == flow.Free {
			if side, regret := b.network.Regret(int32(v)); float64(regret) > slack {
				pins = append(pins, pin{int32(v), side, forced})
			}
		}
	}
	for _, p := range pins {
		b.pin(p)
	}
	return len(pins) > 0
}

// floor returns a lower bound on ratio/φ for the node, whose sets all have
// capacity ≥ value + slope·mass. On each side of half the mass that bound on the
// ratio is monotone, so it is least at one end.
func (b *brancher) floor(value, slope float64) float64 {
	side := func(height, slope, lightest float64) float64 {
		height -= b.margin
		if height >= 0 {
			return 2*height + slope
		}
		return height/(lightest*(1-1e-6)) + slope
	}
	floor := min(side(value, slope, b.held[end(flow.Inside)].mass), side(value+slope, -slope, b.held[end(flow.Outside)].mass))
	return (floor - b.margin) / b.scale
}
