package coupling

import (
	"cmp"
	"context"
	"math/big"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Slowed is what Matthews 2008, Theorem 2.16 (of Bordewich and Dyer) says of the chain
// (P + p·I)/(1+p). Its Time bounds the mixing time of that chain, not of P, through
// Corollary 3.2. Alpha is pδ²/(1+p), the E(change²) that some coupling of it reaches.
type Slowed struct {
	Bound
	P    quantity.Quantity // p(δ)
	Hold *big.Rat          // p/(1+p), for [enumerate.Matrix.Held]; nil if the theorem does not apply
}

// Slowed applies the theorem, given β and D. It takes the fewest adjacent pairs that
// generate the metric, which gives the largest p. No state lies between the two of such a
// pair, so p is the least probability of a step across one, and δ their least distance.
func (p *Problem) Slowed(ctx context.Context, beta, diameter quantity.Quantity, epsilon *big.Rat) (Slowed, error) {
	s := Slowed{Bound: Bound{Name: "bordewich-dyer", Source: "Theorem 2.16"}}
	none := func(why string) (Slowed, error) {
		s.Time = quantity.Null(why)
		return s, nil
	}
	switch most := quantity.LessEq(beta, quantity.Int(1)); {
	case beta.IsNull():
		return none(beta.Why())
	case most == quantity.False:
		return none(whyExpanding)
	case most != quantity.True:
		return none("β is not proved to be at most 1")
	}
	if generated, err := p.Generated(ctx); err != nil {
		return s, err
	} else if !generated {
		return none("the adjacent pairs do not generate the metric")
	}
	d := p.metric
	least := big.NewRat(1, 1)
	delta := int64(1 << 62)
	for _, x := range p.symmetries(ctx).Leaders {
		for _, y := range d.adjacent(x) {
			if d.split(d.near, x, y) {
				continue
			}
			if step := p.m.Prob(int(x), int(y)); step != least && step.Cmp(least) <= 0 {
				least = step
			}
			delta = min(delta, d.near(x, y))
		}
		if err := ctx.Err(); err != nil {
			return s, err
		}
	}
	s.P = quantity.Rat(least)
	s.Delta = d.value(delta)
	if least.Sign() == 0 {
		return none("some adjacent pair is joined in one direction only, so p = 0")
	}
	s.Hold = new(big.Rat).Quo(least, new(big.Rat).Add(least, big.NewRat(1, 1)))
	s.Alpha = quantity.Rat(s.Hold).Mul(s.Delta).Mul(s.Delta)
	s.Time = TimeBound(diameter.Mul(diameter).Div(s.Alpha), epsilon)
	return s, nil
}

// Spread returns the largest number that E(change²) can be held above, from every pair, by a
// coupling with β ≤ 1. It does not depend on the problem's coupling. It is exact, or a narrow
// certified interval, and is null if no coupling has β ≤ 1.
func (p *Problem) Spread(ctx context.Context) (quantity.Quantity, error) {
	n := p.m.Len()
	if n == 1 || p.metric.apart > 0 {
		return quantity.Null("the chain has no two states at a finite distance, or has some at an infinite one"), nil
	}
	if n > MaxPairStates {
		return quantity.Quantity{}, work.Limitf("the spread is found for at most %d states, and this chain has %d",
			MaxPairStates, n)
	}
	group := p.symmetries(ctx)
	c := &coupler{distance: p.metric.distance}
	var lo, hi *big.Rat
	for _, x := range group.Leaders {
		from := rowLaw(p.m, x)
		for y := range int32(n) {
			if y == x || group.Orbit[y] < x {
				continue
			}
			least, most, err := c.spread(ctx, from, rowLaw(p.m, y), c.distance(x, y), hi)
			if err != nil {
				return quantity.Quantity{}, err
			}
			if least == nil {
				return quantity.Null("no coupling has β ≤ 1"), nil
			}
			lo, hi = lesser(lo, least), lesser(hi, most)
		}
	}
	return quantity.Between(quantity.Certified, lo, hi).Mul(p.metric.value(1)).Mul(p.metric.value(1)), nil
}

// lesser takes nil for infinity.
func lesser(a, b *big.Rat) *big.Rat {
	if a == nil || b != nil && b.Cmp(a) < 0 {
		return b
	}
	return a
}

// moments are E Δ and E Δ² under one plan.
type moments struct{ drift, square *big.Rat }

// spread bounds the largest E Δ² among the plans with E Δ ≤ 0, or returns nil if there is
// none. It stops once the lower bound reaches enough.
//
// The moments of the plans fill a convex polygon. A chord between a corner on each side of
// E Δ = 0 gives a lower bound there, and the plan with the largest E(Δ² − μΔ), for μ the
// chord's slope, gives an upper bound and a better corner.
func (c *coupler) spread(ctx context.Context, a, b *law, distance int64, enough *big.Rat) (lo, hi *big.Rat, err error) {
	total := a.total.LCM(b.total)
	for k, l := range [2]*law{a, b} {
		c.sides[k].reset()
		for _, o := range l.steps {
			c.sides[k].add(o.to, o.mass.Mul(total.Quo(l.total)))
		}
	}
	if err := cmp.Or(c.measure(ctx), ctx.Err()); err != nil {
		return nil, nil, err
	}
	left, err := c.extreme(ctx, distance, total, 1, 0)
	if err != nil || left.drift.Sign() > 0 {
		return nil, nil, err
	}
	if enough != nil && left.square.Cmp(enough) >= 0 {
		return left.square, nil, nil
	}
	right, err := c.extreme(ctx, distance, total, 0, 1)
	if err != nil || right.drift.Sign() <= 0 {
		return right.square, right.square, err
	}
	for hi = right.square; ; {
		slope := new(big.Rat).Sub(right.square, left.square)
		slope.Quo(slope, new(big.Rat).Sub(right.drift, left.drift))
		lo = left.at(slope)
		if lo.Cmp(hi) >= 0 || enough != nil && lo.Cmp(enough) >= 0 {
			return lo, hi, nil
		}
		const grain = 1 << 10 // a slope with a longer denominator is rounded, to keep the costs in a word
		near := slope
		if slope.Denom().Cmp(big.NewInt(grain)) > 0 {
			grains := new(big.Int).Mul(slope.Num(), big.NewInt(grain))
			grains.Quo(grains, slope.Denom())
			near = new(big.Rat).SetFrac(grains, big.NewInt(grain))
		}
		if !near.Num().IsInt64() {
			return lo, hi, nil
		}
		corner, err := c.extreme(ctx, distance, total, near.Num().Int64(), near.Denom().Int64())
		if err != nil {
			return nil, nil, err
		}
		hi = lesser(hi, corner.at(near))
		if corner.at(slope).Cmp(lo) <= 0 {
			return lo, hi, nil
		}
		if corner.drift.Sign() > 0 {
			right = corner
		} else {
			left = corner
		}
	}
}

// at returns E(Δ² − slope·Δ).
func (m moments) at(slope *big.Rat) *big.Rat {
	return new(big.Rat).Sub(m.square, new(big.Rat).Mul(slope, m.drift))
}

// extreme returns the moments of the plan between the sides with the least E(a·Δ − b·Δ²).
func (c *coupler) extreme(ctx context.Context, distance int64, total flow.Mass, a, b int64) (moments, error) {
	cost := make([]int64, len(c.cost))
	least := int64(0)
	for i, after := range c.cost {
		change := after - distance
		if size := float64(max(change, -change)); size*(float64(a)+float64(b)*size) > 1<<60 {
			return moments{}, work.Limitf("the distances are too finely divided to find the spread")
		}
		cost[i] = change * (a - b*change)
		least = min(least, cost[i])
	}
	for i := range cost {
		cost[i] -= least
	}
	shipments, err := c.transport.Solve(ctx, c.sides[0].masses, c.sides[1].masses, cost)
	var sum, squares flow.Mass
	for _, s := range shipments {
		after := c.cost[int(s.From)*len(c.sides[1].states)+int(s.To)]
		size := max(after-distance, distance-after)
		sum = sum.Add(s.Mass.Times(after))
		squares = squares.Add(s.Mass.Times(size).Times(size))
	}
	mean := sum.Over(total)
	return moments{mean.Sub(mean, big.NewRat(distance, 1)), squares.Over(total)}, err
}
