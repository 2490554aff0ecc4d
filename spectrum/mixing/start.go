package mixing

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/fraction"
	"github.com/oddwalk/oddwalk/quantity"
)

// A start is the number of a state, or else n, which stands for the law that the options give.

var noMass, fullMass = new(big.Rat), big.NewRat(1, 1)

// setStarts checks and records the starts that the options ask for.
func (p *problem) setStarts(opts Options) error {
	if slices.ContainsFunc(opts.From, func(x int) bool { return x < 0 || x >= p.n }) {
		return errors.New("a start is not one of the chain's states")
	}
	p.from = opts.From
	if opts.FromLaw == nil {
		return nil
	}
	if len(opts.From) > 0 {
		return errors.New("the chain cannot start both from a state and from a law")
	}
	var sum fraction.Sum
	for _, mass := range opts.FromLaw {
		if mass == nil || mass.Sign() < 0 {
			return errors.New("a probability of the starting law is missing or negative")
		}
		sum.Add(mass)
	}
	if len(opts.FromLaw) != p.n || sum.Rat().Cmp(fullMass) != 0 {
		return errors.New("the starting law must have a probability for each state, and sum to 1")
	}
	p.from = []int{p.n}
	p.startLaw = opts.FromLaw
	return nil
}

// lawAtStart returns the law at time 0, by state.
func (p *problem) lawAtStart(start int) func(y int) *big.Rat {
	return func(y int) *big.Rat {
		switch start {
		case p.n:
			return p.startLaw[y]
		case y:
			return fullMass
		}
		return noMass
	}
}

// someStartStaysInfinite reports whether the distance is infinite for ever from a start that was asked for.
func (p *problem) someStartStaysInfinite() bool {
	if len(p.from) == 0 {
		return slices.Contains(p.infiniteSteps, never)
	}
	return slices.ContainsFunc(p.from, p.staysInfinite)
}

// likeliestFirst sorts the starts by how likely they are to be the worst: those of least
// stationary probability come first, and among them those that are slowest to leave.
func (p *problem) likeliestFirst(ctx context.Context, starts []int) []int {
	if len(starts) == 1 {
		return starts
	}
	keys := make([]uint64, len(starts)) // each packs the two criteria, roughly, and then the start
	for i, x := range starts {
		weight := math.Float32bits(float32(p.pi.Float(x))) >> 16
		leaving := uint16(0xffff * (1 - p.m.Holds.Float(x)))
		keys[i] = uint64(weight)<<48 | uint64(leaving)<<32 | uint64(x)
	}
	if ctx.Err() == nil {
		slices.Sort(keys)
	}
	sorted := make([]int, len(keys))
	for i, key := range keys {
		sorted[i] = int(uint32(key))
	}
	return sorted
}

// initialBounds records what is known at time 0.
func (p *problem) initialBounds(ctx context.Context, starts []int, eachStart bool) *timeBounds {
	bounds := &timeBounds{clock: p.clock, eachStart: eachStart, starts: p.likeliestFirst(ctx, starts)}
	bounds.lo = slices.Repeat([]*big.Int{zero}, len(starts))
	bounds.hi = make([]*big.Int, len(starts))
	bounds.slowest = slices.Index(bounds.starts, slices.Min(starts))
	enough := p.distance.leastMixedMass(p.epsilon)
	margin := enough*(2*p.pi.Error+1e-11) + leastNormal
	nearTies := map[*big.Rat]quantity.Truth{} // by π(x), on which alone the answer depends
	for i, x := range bounds.starts {
		if steps := p.finiteFrom(x); steps > 0 {
			bounds.atLeast(i, big.NewInt(int64(steps)))
			continue
		}
		var mixed quantity.Truth
		switch {
		case x == p.n:
			mixed = p.mixedAtStart(ctx, x)
		case math.Abs(p.pi.Float(x)-enough) > margin:
			mixed = quantity.TruthOf(p.pi.Float(x) > enough)
		default:
			var known bool
			if mixed, known = nearTies[p.pi.At(x)]; !known {
				mixed = p.mixedAtStart(ctx, x)
				nearTies[p.pi.At(x)] = mixed
			}
		}
		if mixed == quantity.True {
			bounds.atMost(i, zero)
			continue
		}
		bounds.atLeast(i, one)
		if mixed != quantity.False {
			bounds.assumedUnmixed = append(bounds.assumedUnmixed, i)
		}
	}
	return bounds
}

// mixedAtStart decides whether a finite distance is at most ε at time 0. It fails only if
// that needs the exact π, which is out of reach.
func (p *problem) mixedAtStart(ctx context.Context, start int) quantity.Truth {
	for precision := 128; ; precision *= 2 {
		d := p.enclosedAtStart(start, precision)
		threshold := p.thresholdAt(precision)
		switch {
		case d.hi.Cmp(threshold.lo) <= 0:
			return quantity.True
		case d.lo.Cmp(threshold.hi) > 0:
			return quantity.False
		case p.makeStationaryExact(ctx) != nil:
			return quantity.Undecided
		case p.distance != Entropy: // which never equals ε: see decideAssuming
			return quantity.TruthOf(p.mixedExactly(p.lawAtStart(start)))
		}
	}
}

// enclosedAtStart encloses a finite distance at time 0, in floats of the given precision.
func (p *problem) enclosedAtStart(start, precision int) interval {
	law := p.lawAtStart(start)
	mass := new(big.Float).SetPrec(uint(precision + guardBits))
	return p.longDistance(func(y int) *big.Float { return mass.SetRat(law(y)) }, new(big.Float), precision)
}

// distanceAtStart returns the distance at time 0. It is exact if π is and the distance is a fraction.
func (p *problem) distanceAtStart(start int) quantity.Quantity {
	switch {
	case p.finiteFrom(start) > 0:
		return p.infinite()
	case start < p.n && p.recurrent(start) && p.m.Classes[p.m.ClassOf[start]].Size == 1:
		return quantity.Int(0)
	case start < p.n:
		return p.distance.ofPointMass(p.pi.Quantity(start))
	case p.distance == Entropy || p.pi.Status != quantity.Exact:
		return p.enclosedAtStart(start, 128+p.epsilonBits()).quantity()
	case p.distance == L2:
		return quantity.Rat(p.exactDistance(p.lawAtStart(start))).Sqrt()
	}
	return quantity.Rat(p.exactDistance(p.lawAtStart(start)))
}
