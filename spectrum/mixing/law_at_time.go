package mixing

import (
	"context"
	"errors"
	"math/big"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

const (
	// A law is given in fractions if that takes at most lawCost and lawFractionBits,
	// and otherwise to lawSoughtBits if that takes at most lawCost.
	lawCost         = 2e9
	lawFractionBits = 1 << 14
	lawSoughtBits   = 100
	// lawAcceptedBits is the least accuracy that will do.
	lawAcceptedBits = 34
)

// Law returns the probability of each state at time t, from the state x, or from
// opts.FromLaw if that is set. Any chain has one. It is exact where fractions are affordable,
// and otherwise certified. Of the other options it reads Continuous and Budget.
func Law(ctx context.Context, m *enumerate.Matrix, x int, t *big.Rat, opts Options) ([]quantity.Quantity, error) {
	opts = Options{Continuous: opts.Continuous, FromLaw: opts.FromLaw, Budget: opts.Budget}
	if opts.FromLaw == nil {
		opts.From = []int{x}
	}
	p, err := newProblem(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	if t.Sign() < 0 || !opts.Continuous && !t.IsInt() {
		return nil, errors.New("the time must be at least 0, and a whole number of steps unless it is continuous")
	}
	if p.fractionsAreAffordable(t) {
		return p.lawInFractions(ctx, int(t.Num().Int64()))
	}

	if err := p.transpose(ctx); err != nil {
		return nil, err
	}
	ticks, whole := p.ticks(t)
	precision := p.precisionFor(ticks, lawSoughtBits)
	if prop, err := p.newPropagator(precision); err != nil || prop.predictCost(ticks) > min(lawCost, p.budget/4) {
		if law := p.stationaryIfMixed(ctx, t, opts); law != nil {
			return law, nil
		}
		precision = floating.precision()
	}
	var best *laws
	var bestArithmetic arithmetic
	compute := func(ctx context.Context, prop *propagator) (*big.Float, error) {
		v, err := prop.advance(ctx, prop.pointMasses(p.from), ticks)
		if err != nil {
			return nil, err
		}
		if !v.unusable() {
			best = v
			bestArithmetic = prop.arithmetic
		}
		return v.maxError(), nil
	}
	err = p.refine(ctx, ticks, precision, lawAcceptedBits, compute)
	if best == nil {
		return nil, err
	}
	radius := best.maxError()
	if !whole {
		radius = addUp(radius, ldexp(1, -p.tickBits)) // the chance of a step in the part of a tick left over
	}
	law := make([]quantity.Quantity, p.n)
	for y := range law {
		law[y] = TotalVariation.around(bestArithmetic.get(best.mass, y), radius).quantity() // which is in [0,1] too
	}
	return law, nil
}

// stationaryIfMixed returns π, as intervals, if t is so late that the law is quickly shown to
// be as near to π as is wanted. That costs nothing that grows with t.
func (p *problem) stationaryIfMixed(ctx context.Context, t *big.Rat, opts Options) []quantity.Quantity {
	steps, _ := t.Float64()
	if steps < 1000 || whyNoLimit(p.m, !p.continuous) != "" {
		return nil
	}
	epsilon := new(big.Rat).SetFrac(one, powerOfTwo(lawAcceptedBits+6))
	budget := min(p.budget/4, DefaultBudget, steps*float64(len(p.transposed.Links)))
	opts.Epsilon = epsilon
	opts.Budget = 1 + work.Budget(budget)
	result, err := Time(ctx, p.m, opts)
	if err != nil || quantity.LessEq(result.Time, quantity.Rat(t)) != quantity.True {
		return nil
	}
	pi, err := p.m.StationaryLaw(ctx)
	if err != nil {
		return nil
	}
	radius := quantity.Between(quantity.Certified, new(big.Rat).Neg(epsilon), epsilon)
	unitInterval := quantity.Between(quantity.Certified, new(big.Rat), big.NewRat(1, 1))
	byCode := make([]*quantity.Quantity, len(pi.Floats))
	law := make([]quantity.Quantity, p.n)
	for y := range law {
		code := pi.Code(y)
		if byCode[code] == nil {
			byCode[code] = new(quantity.Intersect(pi.Quantity(y).Add(radius), unitInterval).WithValue(pi.At(y)))
		}
		law[y] = *byCode[code]
	}
	return law
}

// fractionsAreAffordable reports whether the law at time t can be given exactly.
func (p *problem) fractionsAreAffordable(t *big.Rat) bool {
	if t.Sign() == 0 {
		return true
	}
	steps, _ := t.Float64()
	limit := min(lawCost, p.budget)
	if p.continuous || steps*leastLinkCost*float64(len(p.m.Targets)) > limit {
		return false
	}
	powers, err := p.m.NewPowers()
	if err != nil || powers.Bits(steps) > lawFractionBits {
		return false
	}
	return p.steppingCost(powers, p.from[0], steps)+p.reducingCost(powers, steps) <= limit
}

// lawInFractions returns the exact law after so many steps.
func (p *problem) lawInFractions(ctx context.Context, steps int) ([]quantity.Quantity, error) {
	mass := p.lawAtStart(p.from[0])
	if steps > 0 {
		v, err := p.newExactLaw(p.from[0])
		for t := 0; t < steps && err == nil; t++ {
			err = v.step(ctx)
		}
		if err != nil {
			return nil, err
		}
		numerators, denominator := v.current()
		mass = func(y int) *big.Rat { return new(big.Rat).SetFrac(&numerators[y], denominator) }
	}
	law := make([]quantity.Quantity, p.n)
	for y := range law {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		law[y] = quantity.Rat(mass(y))
	}
	return law, nil
}
