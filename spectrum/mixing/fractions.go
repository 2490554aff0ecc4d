package mixing

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
)

// fractionsCost returns the work to settle the starts at the given places exactly.
func (p *problem) fractionsCost(l *timeBounds, places []int) float64 {
	if p.continuous || l.upperBound() == nil {
		return math.Inf(1)
	}
	powers, err := p.m.NewPowers()
	if err != nil {
		return math.Inf(1)
	}
	cost := 0.0
	for _, i := range places {
		t, _ := l.hi[i].Float64()
		cost += powers.Cost(t - 1)
	}
	return cost
}

// decideInFractions steps each start exactly, through the times that are in doubt.
func (p *problem) decideInFractions(ctx context.Context, l *timeBounds, places []int) error {
	powers, err := p.m.NewPowers()
	if err != nil {
		return err
	}
	for _, i := range places {
		powers.Start(l.starts[i])
		for t := one; l.isOpen(i); {
			if err := powers.Step(ctx); err != nil {
				return err
			}
			next := new(big.Int).Add(t, one)
			switch {
			case next.Cmp(l.lo[l.target(i)]) < 0:
			case exactDistance(powers, &p.pi).Cmp(p.epsilon) <= 0:
				l.atMost(i, t)
			default:
				l.atLeast(i, next)
			}
			t = next
		}
	}
	return nil
}

// exactDistance returns the excess of a law over π, on the states where it has one.
func exactDistance(powers *enumerate.Powers, pi *enumerate.Fractions) *big.Rat {
	law, denominator := powers.Law()
	levels := make([]big.Int, len(pi.Values))
	counts := make([]int64, len(pi.Values))
	for code, value := range pi.Values {
		levels[code].Quo(levels[code].Mul(value.Num(), denominator), value.Denom())
	}
	mass := new(big.Int)
	for y := range law {
		if code := pi.Code(y); law[y].Cmp(&levels[code]) > 0 {
			mass.Add(mass, &law[y])
			counts[code]++
		}
	}
	distance := new(big.Rat).SetFrac(mass, denominator)
	term := new(big.Rat)
	for code, count := range counts {
		if count > 0 {
			distance.Sub(distance, term.Mul(term.SetInt64(count), pi.Values[code]))
		}
	}
	return distance
}
