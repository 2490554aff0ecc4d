package conductance

import (
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/flow"
)

// settle decides in exact arithmetic what rounding left in doubt. It returns the
// sides of a set that agrees with the pins and beats φ, or reports that there is
// none, or does neither if no slope separates those sets from the tent. It always
// decides when no vertex is free.
//
// It keeps one set on each side of half the mass. The slope of the chord between
// them is the best that they allow. The minimum cut at that slope either clears the
// tent or lies under the chord and replaces one of them, so the loop ends.
func (t *target) settle(ctx context.Context, pins []flow.Side, work *int64) (better []flow.Side, none bool) {
	words := int64(len(t.total.Bits()))
	pass := 2*int64(len(t.kinds)) + (4+words/4)*int64(t.Len()) + words*words*int64(len(t.capacities))/8 + 1<<10
	var ends [2]exactPoint
	for i, rest := range []flow.Side{flow.Outside, flow.Inside} {
		ends[i] = t.measure(pins, rest)
		if t.beats(ends[i]) {
			return completed(pins, rest), false
		}
	}
	*work += pass
	light, heavy := ends[0], ends[1]
	if light.mass.Cmp(heavy.mass) == 0 {
		return nil, true
	}
	for {
		slope := t.exactSlope(light, heavy)
		if !t.clears(light, slope) || !t.clears(heavy, slope) {
			return nil, false
		}
		sides, steps, err := t.minCut(ctx, pins, slope)
		*work += 2*pass + (4+words/2)*steps
		if err != nil {
			return nil, false
		}
		switch least := t.measure(sides, flow.Outside); {
		case t.beats(least):
			return sides, false
		case t.clears(least, slope):
			return nil, true
		case least.mass.Cmp(t.half) <= 0:
			light = least
		default:
			heavy = least
		}
	}
}

// exactSlope is [target.slope] in fractions.
func (t *target) exactSlope(light, heavy exactPoint) *big.Rat {
	falling := new(big.Rat).Neg(t.phi)
	chord := new(big.Rat).SetFrac(new(big.Int).Sub(heavy.capacity, light.capacity), new(big.Int).Sub(heavy.mass, light.mass))
	switch {
	case light.mass.Cmp(t.half) > 0:
		return falling
	case heavy.mass.Cmp(t.half) <= 0 || chord.Cmp(t.phi) > 0:
		return t.phi
	case chord.Cmp(falling) < 0:
		return falling
	}
	return chord
}

// clears reports whether the line through p with the given slope, at most φ in
// size, passes on or above the peak of the tent.
func (t *target) clears(p exactPoint, slope *big.Rat) bool {
	run := new(big.Int).Set(t.half)
	if slope.Sign() < 0 {
		run.Sub(t.total, run)
	}
	height := run.Sub(run, p.mass).Mul(run, slope.Num())
	height.Add(height, new(big.Int).Mul(p.capacity, slope.Denom())).Mul(height, t.phi.Denom())
	peak := new(big.Int).Mul(t.half, t.phi.Num())
	return height.Cmp(peak.Mul(peak, slope.Denom())) >= 0
}

// minCut returns a set that agrees with the pins and minimises capacity − slope·mass.
func (t *target) minCut(ctx context.Context, pins []flow.Side, slope *big.Rat) (sides []flow.Side, steps int64, err error) {
	scaled := make([]*big.Int, len(t.capacities))
	capacity := func(a int) *big.Int {
		code := t.kinds[a]
		if scaled[code] == nil {
			scaled[code] = new(big.Int).Mul(t.capacities[code], slope.Denom())
		}
		return scaled[code]
	}
	supply := func(v int) *big.Int { return new(big.Int).Mul(t.mass[v], slope.Num()) }
	return flow.MinCut(ctx, t.Graph, capacity, supply, pins)
}

// completed returns the pins with every free vertex on the side rest.
func completed(pins []flow.Side, rest flow.Side) []flow.Side {
	sides := make([]flow.Side, len(pins))
	for v, pin := range pins {
		sides[v] = pin
		if pin == flow.Free {
			sides[v] = rest
		}
	}
	return sides
}
