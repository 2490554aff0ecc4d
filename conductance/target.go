package conductance

import (
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/fraction"
)

// A target is the question "is there a cut with a ratio below φ?", in machine numbers.
//
// Plot each set S at its mass and the capacity of its cut. Those that beat φ lie
// strictly under a tent, capacity = φ·min(mass, total − mass), which is convex and
// treats S and its complement alike. So a family of sets holds none of them if for
// some slope t its least value of capacity − t·mass, which is a minimum cut, is
// above the greatest value under the tent.
//
// Masses are scaled to a total of 1 and capacities so that φ becomes scale. They are
// then rounded down and clipped at scale, so they fit whatever the weights are and
// no cut ever looks wider than it is.
type target struct {
	*integers
	phi *big.Rat // in whole capacity over whole mass

	scale   float64
	rounded []int64 // by arc
	degree  []int64 // their sum, by vertex
	// corners includes every corner that matters, on the left, of the convex hull
	// of the whole points under the tent.
	corners []point

	// A minimum cut is at most margin too high, and a cut's capacity at most fuzz too low.
	margin, fuzz float64
	// coarse means that whole points which tie with φ are well clear of those that beat it.
	coarse bool
}

type point struct{ mass, capacity float64 }

// value returns capacity − slope·mass.
func (p point) value(slope float64) float64 { return p.capacity - slope*p.mass }

func newTarget(z *integers, ratio *big.Rat) *target {
	t := &target{
		integers: z, phi: new(big.Rat).Quo(ratio, z.unit),
		rounded: make([]int64, len(z.kinds)), degree: make([]int64, z.Len()),
	}
	// All the sums of a network stay below 2⁶². With at most 48 bits, a float that is
	// no larger than scale is rounded by less than 1/16, and all the weights together
	// by as little. So each supply errs by under 1, and the rest by under 8.
	bits := min(48, 60-math.Ilogb(float64(len(z.kinds)+z.Len())))
	t.scale = math.Ldexp(1, bits)
	t.margin = float64(z.Len() + 8)
	t.fuzz = float64(len(z.kinds)) + 4*t.margin

	p, q := t.phi.Num(), t.phi.Denom()
	divisor := new(big.Int).Mul(p, z.total)
	limit := big.NewInt(1 << bits)
	byKind := make([]int64, len(z.capacities))
	scaled := new(big.Int)
	for code, capacity := range z.capacities {
		byKind[code] = 1 << bits
		if scaled.Mul(capacity, q).Lsh(scaled, uint(bits)).Quo(scaled, divisor).Cmp(limit) < 0 {
			byKind[code] = scaled.Int64()
		}
	}
	for v := range t.degree {
		for a := z.Offsets[v]; a < z.Offsets[v+1]; a++ {
			t.rounded[a] = byKind[z.kinds[a]]
			t.degree[v] += t.rounded[a]
		}
	}
	t.coarse = t.scale*fraction.Quotient(big.NewInt(1), divisor) > 2*t.fuzz
	t.findCorners(divisor)
	return t
}

// residue returns the r in 1..q that is congruent to p·k, where φ = p/q. The highest whole point at the whole
// mass k is r/q under the tent.
func (t *target) residue(k *big.Int) *big.Int {
	r := new(big.Int).Mul(t.phi.Num(), k)
	if r.Mod(r, t.phi.Denom()).Sign() == 0 {
		r.Set(t.phi.Denom())
	}
	return r
}

// findCorners walks down from half the mass. For slopes up to φ, the highest whole point
// at a mass matters only if it is nearer the tent than all those to its right. The
// last corner stands for all lighter sets, by taking a residue of 1.
func (t *target) findCorners(divisor *big.Int) {
	one := big.NewInt(1)
	k := new(big.Int).Set(t.half)
	nearest := new(big.Int).Add(t.phi.Denom(), one)
	for step := 0; k.Sign() > 0 && nearest.Cmp(one) > 0; step++ {
		r := t.residue(k)
		if step == lattice || !t.total.IsInt64() {
			r.Set(one)
		}
		if r.Cmp(nearest) < 0 {
			mass := fraction.Quotient(k, t.total)
			t.corners = append(t.corners, point{mass, t.scale * (mass - fraction.Quotient(r, divisor))})
			nearest.Set(r)
		}
		k.Sub(k, one)
	}
}

// ceiling returns the greatest value of a set that beats φ, for |slope| ≤ scale.
func (t *target) ceiling(slope float64) float64 {
	top := math.Inf(-1)
	for _, corner := range t.corners {
		if value := corner.value(math.Abs(slope)); value > top {
			top = value
		}
	}
	return top + max(0, -slope)
}

// mayBeat reports whether a set could be under the tent, for all that rounding shows.
func (t *target) mayBeat(p point) bool {
	tent := t.scale * min(p.mass, 1-p.mass)
	if t.coarse {
		return p.capacity < tent-t.fuzz
	}
	return p.capacity < tent+t.fuzz
}

// slope returns the slope at which the lower of two sets' values is highest above
// the tent. The first set is the lighter.
func (t *target) slope(light, heavy point) float64 {
	rise := heavy.capacity - light.capacity
	run := heavy.mass - light.mass
	switch {
	case light.mass > 0.5:
		return -t.scale
	case heavy.mass <= 0.5:
		return t.scale
	}
	return max(-t.scale, min(t.scale, rise/run))
}

// beats reports whether a set's ratio is below φ, exactly.
func (t *target) beats(p exactPoint) bool {
	lighter := new(big.Int).Set(p.mass)
	if lighter.Cmp(t.half) > 0 {
		lighter.Sub(t.total, lighter)
	}
	return new(big.Int).Mul(p.capacity, t.phi.Denom()).Cmp(lighter.Mul(lighter, t.phi.Num())) < 0
}
