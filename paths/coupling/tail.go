package coupling

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// The limits on following a pair chain: steps, and operations on floats and on words.
const (
	maxTailSteps = 1 << 22
	maxTailWork  = 1 << 31
	maxTieWork   = 1 << 28
)

// firstForecast is the step from which the end is forecast, at each power of 2.
const firstForecast = 1 << 10

func checkEpsilon(epsilon *big.Rat) error {
	if epsilon == nil || epsilon.Sign() <= 0 || epsilon.Cmp(big.NewRat(1, 1)) >= 0 {
		return errors.New("ε must be strictly between 0 and 1")
	}
	return nil
}

// CouplingTime returns the first t at which P(not met) ≤ ε from every pair, which bounds the
// mixing time (Matthews 2008, Lemma 2.13). It is a certified interval if the context or a
// limit ends the work, and null if some copies never meet.
//
// The probabilities are u = Qᵗ·1. No term is negative, so each step in floating point adds at
// most a known relative error. Only a probability too near ε to tell needs whole numbers.
func (c *PairChain) CouplingTime(ctx context.Context, epsilon *big.Rat) (quantity.Quantity, error) {
	switch err := checkEpsilon(epsilon); {
	case err != nil:
		return quantity.Quantity{}, err
	case c.never >= 0:
		return quantity.Null(c.whyNever()), nil
	case c.Len() == 0:
		return quantity.Int(0), nil
	}
	r := c.rates()
	below, above := quantity.Rat(epsilon).Bounds()
	u := slices.Repeat([]float64{1}, c.Len())
	before := make([]float64, c.Len())
	each := int64(len(r.probs) + 4*c.Len())
	steps := int(min(maxTailSteps, max(1, min(maxTailWork, c.p.budget)/each)))
	first, known := 1, span{big.NewRat(1, 1), nil} // no time before first will do
	for t := 1; ; t++ {
		r.advance(before, u)
		u, before = before, u
		largest := slices.Max(u)
		slack := 2 * float64(t+1) * r.slack
		lost := float64(t) * tiny
		if largest*(1-slack)-lost > above {
			first = t + 1
		}
		if largest*(1+slack)+lost <= below {
			return c.settle(ctx, epsilon, first, t), nil
		}
		if t%16 == 0 || each > 1<<16 {
			work.Report(ctx, "following the pair chain", t, 0)
			if ctx.Err() != nil {
				steps = t
			}
		}
		if largest == 0 { // ε is below the range of floats
			exact := c.settle(ctx, epsilon, first, 16*t)
			if exact.Status() == quantity.Exact && exact.Float64() < float64(16*t) {
				return exact, nil
			}
			steps = t
		}
		if t < steps && (t < firstForecast || t&(t-1) > 0) {
			continue
		}
		known.narrow(quantity.Int(first), quantity.Quantity{})
		r.forecast(&known, before, u, t, epsilon)
		c.extrapolate(ctx, &known, epsilon, t, largest*(1+slack)+lost)
		// A time that is out of reach is not worth all the steps that are allowed.
		hopeless := known.first.Cmp(big.NewRat(int64(steps), 1)) > 0 && t >= steps/16
		time := quantity.Between(quantity.Certified, known.first, known.last)
		if t >= steps || hopeless || time.Status() == quantity.Exact {
			return time, nil
		}
	}
}

// A span holds a whole number. Its last is nil until there is an upper bound.
type span struct{ first, last *big.Rat }

// narrow takes in a lower and an upper bound, either of which may be null.
func (s *span) narrow(lower, upper quantity.Quantity) {
	if !lower.IsNull() && lower.Lower() != nil && lower.Lower().Cmp(s.first) > 0 {
		s.first = lower.Lower()
	}
	if !upper.IsNull() {
		s.last = lesser(s.last, upper.Upper())
	}
}

// forecast bounds the time from the step that led from u to next, at time t. If lo·u ≤ Q·u ≤
// hi·u, then every later step also multiplies u by between lo and hi, as Q has no negative entry.
func (r *rates) forecast(known *span, u, next []float64, t int, epsilon *big.Rat) {
	lo, hi := math.Inf(1), 0.0
	for i := range u {
		lo = min(lo, (next[i]-tiny)/max(u[i], tiny))
		hi = max(hi, (next[i]+tiny)/u[i])
	}
	slack := 2 * float64(t+1) * r.slack
	lost := exactly(float64(t) * tiny)
	when := func(goal quantity.Quantity, size, rate float64) quantity.Quantity {
		if !(0 < rate && rate < 1 && size > 0) ||
			quantity.Less(goal, exactly(size)).And(quantity.Less(quantity.Int(0), goal)) != quantity.True {
			return quantity.Quantity{}
		}
		return goal.Div(exactly(size)).Log().Div(exactly(rate).Log()).Ceil().Add(quantity.Int(t - 1))
	}
	largest := slices.Max(u)
	goal := quantity.Rat(epsilon)
	known.narrow(when(goal.Add(lost), largest*(1-slack), lo*(1-r.slack)),
		when(goal.Sub(lost), largest*(1+slack), hi*(1+r.slack)))
}

// extrapolate bounds the time, given that P(not met) ≤ apart after t steps. Each further t
// steps multiply that by apart at most. By the same token the expected meeting time is at
// most 1/(1−ε) times the time sought, and Markov's inequality bounds it the other way.
func (c *PairChain) extrapolate(ctx context.Context, known *span, epsilon *big.Rat, t int, apart float64) {
	goal := quantity.Rat(epsilon)
	if apart < 1 {
		known.narrow(quantity.Quantity{}, goal.Log().Div(exactly(apart).Log()).Ceil().Mul(quantity.Int(t)))
	}
	if meeting, err := c.Meeting(ctx); err == nil {
		known.narrow(meeting.Time.Mul(quantity.Int(1).Sub(goal)).Ceil(), TimeBound(meeting.Time, epsilon))
	}
}

// settle finds the time, which is from first to last, in whole numbers if that is cheap.
func (c *PairChain) settle(ctx context.Context, epsilon *big.Rat, first, last int) quantity.Quantity {
	open := quantity.Between(quantity.Certified, big.NewRat(int64(first), 1), big.NewRat(int64(last), 1))
	if first == last {
		return open
	}
	common := flow.Word(1)
	entries := float64(len(c.rates().probs) + c.Len())
	for _, class := range c.classes {
		common = common.LCM(class.total)
		words := float64(common.Int().BitLen()) / 64
		if entries*float64(last)*(40+float64(last)*words*math.Ceil(words)) > float64(min(maxTieWork, c.p.budget)) {
			return open
		}
	}
	u := slices.Repeat([]flow.Mass{flow.Word(1)}, c.Len())
	next := make([]flow.Mass, c.Len())
	goal := ratio{flow.MassOf(epsilon.Num()), flow.MassOf(epsilon.Denom())}
	for t, scale := 1, common; t < last; t, scale = t+1, scale.Mul(common) {
		for i, class := range c.classes {
			var sum flow.Mass
			for _, o := range class.steps {
				if o.to != met {
					sum = sum.Add(o.mass.Mul(u[o.to]))
				}
			}
			next[i] = sum.Mul(common.Quo(class.total))
		}
		u, next = next, u
		if t >= first && (ratio{slices.MaxFunc(u, flow.Mass.Cmp), scale}).cmp(goal) <= 0 {
			return quantity.Int(t)
		}
		if ctx.Err() != nil {
			return open
		}
	}
	return quantity.Int(last)
}
