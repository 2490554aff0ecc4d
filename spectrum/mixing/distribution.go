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

// Law returns the probability of each state at time t, from the state x. Any chain
// has one. It is exact where fractions are affordable, and otherwise certified.
// Of the options it reads Continuous and Budget.
func Law(ctx context.Context, m *enumerate.Matrix, x int, t *big.Rat, opts Options) ([]quantity.Quantity, error) {
	p, err := newProblem(ctx, m, Options{Continuous: opts.Continuous, From: []int{x}, Budget: opts.Budget})
	if err != nil {
		return nil, err
	}
	if t.Sign() < 0 || !opts.Continuous && !t.IsInt() {
		return nil, errors.New("the time must be at least 0, and a whole number of steps unless it is continuous")
	}
	law := make([]quantity.Quantity, p.n)
	if powers := p.exactPowers(t); powers != nil {
		row, err := powers.Row(ctx, x, int(t.Num().Int64()))
		if err != nil {
			return nil, err
		}
		for y := range law {
			law[y] = quantity.Rat(row[y])
		}
		return law, nil
	}

	if err := p.transpose(ctx); err != nil {
		return nil, err
	}
	ticks, whole := p.ticks(t)
	precision := p.precisionFor(ticks, lawSoughtBits)
	if e, err := p.newPropagator(precision); err != nil || e.predictCost(ticks) > min(lawCost, p.budget/4) {
		if law := p.stationaryIfMixed(ctx, x, t); law != nil {
			return law, nil
		}
		precision = floating.precision()
	}
	var best *laws
	var in arithmetic
	err = p.refine(ctx, ticks, precision, lawAcceptedBits, func(ctx context.Context, e *propagator) (*big.Float, error) {
		v, err := e.advance(ctx, e.pointMasses([]int{x}), ticks)
		if err != nil {
			return nil, err
		}
		if !v.unusable() {
			best = v
			in = e.arithmetic
		}
		return v.maxError(), nil
	})
	if best == nil {
		return nil, err
	}
	radius := best.maxError()
	if !whole {
		radius = addUp(radius, ldexp(1, -p.shift)) // the chance of a step in the part of a tick left over
	}
	for y := range law {
		s := around(in.get(best.p, y), radius)
		lo, _ := s.lo.Rat(nil)
		hi, _ := s.hi.Rat(nil)
		law[y] = quantity.Between(quantity.Certified, lo, hi)
	}
	return law, nil
}

// stationaryIfMixed returns π, as intervals, if t is so late that the law is quickly shown to
// be as near to π as is wanted. That costs nothing that grows with t.
func (p *problem) stationaryIfMixed(ctx context.Context, x int, t *big.Rat) []quantity.Quantity {
	steps, _ := t.Float64()
	if steps < 1000 || whyNoLimit(p.m, !p.continuous) != "" {
		return nil
	}
	epsilon := new(big.Rat).SetFrac(one, powerOfTwo(lawAcceptedBits+6))
	budget := min(p.budget/4, DefaultBudget, steps*float64(len(p.transposed.Links)))
	result, err := Time(ctx, p.m, Options{epsilon, p.continuous, []int{x}, 1 + work.Budget(budget)})
	if err != nil || quantity.LessEq(result.Time, quantity.Rat(t)) != quantity.True {
		return nil
	}
	pi, err := p.m.Stationary(ctx)
	if err != nil {
		return nil
	}
	radius := quantity.Between(quantity.Certified, new(big.Rat).Neg(epsilon), epsilon)
	unit := quantity.Between(quantity.Certified, new(big.Rat), big.NewRat(1, 1))
	byCode := make([]quantity.Quantity, len(pi.Values))
	law := make([]quantity.Quantity, p.n)
	for code, value := range pi.Values {
		byCode[code] = quantity.Intersect(quantity.Rat(value).Add(radius), unit).WithValue(value)
	}
	for y := range law {
		law[y] = byCode[pi.Code(y)]
	}
	return law
}

// exactPowers returns a stepper if the law at time t is affordable in fractions.
func (p *problem) exactPowers(t *big.Rat) *enumerate.Powers {
	if p.continuous && t.Sign() > 0 {
		return nil
	}
	steps, _ := t.Float64()
	powers, err := p.m.NewPowers()
	if err != nil || powers.Bits(steps) > lawFractionBits {
		return nil
	}
	reducing := float64(p.n) * powers.Bits(steps) * (10 + powers.Bits(steps)/400)
	if powers.Cost(steps)+reducing > min(lawCost, p.budget) {
		return nil
	}
	return powers
}
