package mixing

import (
	"context"
	"math"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/fraction"
)

// leastLinkCost is the least work for one transition in a step in fractions. It rules fractions
// out before a large matrix is made to produce its own.
const leastLinkCost = 30

// fractionsCost returns the work to settle the starts at the given places exactly, or
// +Inf if that is not possible or is clearly more than limit.
func (p *problem) fractionsCost(bounds *timeBounds, places []int, limit float64) float64 {
	if p.continuous || p.distance == Entropy || bounds.upperBound() == nil {
		return math.Inf(1)
	}
	steps := make([]float64, len(places))
	least := 0.0
	for k, i := range places {
		steps[k], _ = bounds.hi[i].Float64()
		least += (steps[k] - 1) * leastLinkCost * float64(len(p.m.Targets))
	}
	if least > limit {
		return math.Inf(1)
	}
	powers, err := p.m.NewPowers()
	if err != nil {
		return math.Inf(1)
	}
	cost := 0.0
	for k, i := range places {
		cost += p.steppingCost(powers, bounds.starts[i], steps[k]-1)
		if p.distance != TotalVariation {
			cost += 3 * p.reducingCost(powers, steps[k])
		}
	}
	return cost
}

// steppingCost returns the work to step a start exactly.
func (p *problem) steppingCost(powers *enumerate.Powers, start int, steps float64) float64 {
	if start < p.n {
		return powers.Cost(steps)
	}
	return float64(len(p.support(start))) * powers.Cost(steps+2)
}

// reducingCost returns the work to put a law in lowest terms after so many steps.
func (p *problem) reducingCost(powers *enumerate.Powers, steps float64) float64 {
	return float64(p.n) * powers.Bits(steps) * (10 + powers.Bits(steps)/400)
}

// support returns the states in which a start may be at time 0.
func (p *problem) support(start int) []int {
	if start < p.n {
		return []int{start}
	}
	var states []int
	for x, mass := range p.startLaw {
		if mass.Sign() > 0 {
			states = append(states, x)
		}
	}
	return states
}

// An exactLaw steps a start in fractions, as a mixture of rows of the powers of P.
type exactLaw struct {
	rows    []*enumerate.Powers
	weights []*big.Int // of the rows, whose sum is total
	total   *big.Int
}

func (p *problem) newExactLaw(start int) (*exactLaw, error) {
	v := &exactLaw{total: big.NewInt(1)}
	mass := p.lawAtStart(start)
	support := p.support(start)
	for _, x := range support {
		fraction.LCM(v.total, mass(x).Denom())
	}
	for _, x := range support {
		row, err := p.m.NewPowers()
		if err != nil {
			return nil, err
		}
		row.Start(x)
		weight := new(big.Int).Quo(v.total, mass(x).Denom())
		v.rows = append(v.rows, row)
		v.weights = append(v.weights, weight.Mul(weight, mass(x).Num()))
	}
	return v, nil
}

func (v *exactLaw) step(ctx context.Context) error {
	for _, row := range v.rows {
		if err := row.Step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// current returns the law, not in lowest terms. It is valid until the next step.
func (v *exactLaw) current() (numerators []big.Int, denominator *big.Int) {
	numerators, denominator = v.rows[0].Law()
	if len(v.rows) == 1 {
		return numerators, denominator
	}
	numerators = make([]big.Int, len(numerators))
	term := new(big.Int)
	for k, row := range v.rows {
		part, _ := row.Law()
		for y := range part {
			numerators[y].Add(&numerators[y], term.Mul(v.weights[k], &part[y]))
		}
	}
	return numerators, new(big.Int).Mul(denominator, v.total)
}

// decideInFractions steps each start exactly, through the times that are in doubt. It needs the exact π.
func (p *problem) decideInFractions(ctx context.Context, bounds *timeBounds, places []int) error {
	for _, i := range places {
		law, err := p.newExactLaw(bounds.starts[i])
		if err != nil {
			return err
		}
		for t := one; bounds.isOpen(i); {
			if err := law.step(ctx); err != nil {
				return err
			}
			next := new(big.Int).Add(t, one)
			switch {
			case next.Cmp(bounds.lo[bounds.target(i)]) < 0:
			case !p.infiniteAt(bounds.starts[i], t) && p.isMixed(law):
				bounds.atMost(i, t)
			default:
				bounds.atLeast(i, next)
			}
			t = next
		}
	}
	return nil
}

// isMixed reports whether a finite distance other than entropy is at most ε.
func (p *problem) isMixed(v *exactLaw) bool {
	numerators, denominator := v.current()
	if p.distance == TotalVariation {
		return exactTotalVariation(numerators, denominator, &p.pi.Fractions).Cmp(p.epsilon) <= 0
	}
	mass := new(big.Rat)
	return p.mixedExactly(func(y int) *big.Rat { return mass.SetFrac(&numerators[y], denominator) })
}

// mixedExactly is isMixed for a law that is given state by state.
func (p *problem) mixedExactly(law func(y int) *big.Rat) bool {
	threshold := p.epsilon
	if p.distance == L2 {
		threshold = new(big.Rat).Mul(threshold, threshold)
	}
	return p.exactDistance(law).Cmp(threshold) <= 0
}

// exactDistance is rationalDistance in fractions.
func (p *problem) exactDistance(law func(y int) *big.Rat) *big.Rat {
	return rationalDistance(p.distance, p.n, law, p.pi.At, func() *big.Rat { return new(big.Rat) })
}

// exactTotalVariation returns the excess of a law over π, on the states where it has one. It
// divides once for each distinct value of π.
func exactTotalVariation(law []big.Int, denominator *big.Int, pi *enumerate.Fractions) *big.Rat {
	values := pi.Dictionary()
	scaledPi := make([]big.Int, len(values))
	counts := make([]int64, len(values))
	for code, value := range values {
		scaledPi[code].Quo(scaledPi[code].Mul(value.Num(), denominator), value.Denom())
	}
	mass := new(big.Int)
	for y := range law {
		if code := pi.Code(y); law[y].Cmp(&scaledPi[code]) > 0 {
			mass.Add(mass, &law[y])
			counts[code]++
		}
	}
	distance := new(big.Rat).SetFrac(mass, denominator)
	term := new(big.Rat)
	for code, count := range counts {
		if count > 0 {
			distance.Sub(distance, term.Mul(term.SetInt64(count), values[code]))
		}
	}
	return distance
}
