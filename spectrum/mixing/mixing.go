package mixing

import (
	"context"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/ints"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/quantity"
)

// DefaultBudget is the work allowed when neither the options nor a deadline limit
// it: about ten minutes of one core.
const DefaultBudget = 600e9

// Options say which mixing time is meant. The zero value is the usual one.
type Options struct {
	// Epsilon is above 0, and below 1 if the distance is at most 1. Nil means 1/4.
	Epsilon    *big.Rat
	Distance   Distance
	Continuous bool       // steps come at rate 1 (Matthews 2008, §2.3.7)
	From       []int      // the starts to take the worst of; none means all
	FromLaw    []*big.Rat // in place of From, the probability of each state at time 0

	// Budget limits the work. 0 means the context's deadline if it has one, and
	// otherwise DefaultBudget.
	Budget chain.Budget
}

func (o Options) epsilon() *big.Rat {
	if o.Epsilon == nil {
		return big.NewRat(1, 4)
	}
	return o.Epsilon
}

// A Result is a mixing time and a start that needs it.
type Result struct {
	// Time is exact, or certified if it is a real number or the work ended early.
	// The upper end may then be missing. It is null if the chain never mixes.
	Time quantity.Quantity
	// Start is the least state that needs Time, or -1 if that is null or the start is
	// a law. If the work ended early it is only the worst found.
	Start int
	// Ended is why the work ended early, or nil: the context's error, or one that
	// matches chain.ErrLimit.
	Ended error
}

// Time returns the mixing time from the worst start. It tries one start from each
// orbit of the chain's symmetries.
func Time(ctx context.Context, m *enumerate.Matrix, opts Options) (Result, error) {
	p, err := newProblem(ctx, m, opts)
	if err != nil {
		return Result{}, err
	}
	if why := whyNoLimit(m, !opts.Continuous); why != "" {
		return Result{Time: quantity.Null(why), Start: -1}, nil
	}
	if p.someStartStaysInfinite() {
		return Result{Time: p.infinite(), Start: -1}, nil
	}
	if err := p.findStationary(ctx); err != nil {
		return Result{}, err
	}
	likely := &timeBounds{}
	if _, timed := ctx.Deadline(); timed && len(p.from) == 0 && p.n > manyStates {
		likely = p.boundLikelyStarts(ctx)
	}
	starts, representative := p.representatives(ctx)
	bounds := p.initialBounds(ctx, starts, false)
	bounds.merge(likely, representative)
	ended := p.decide(ctx, bounds)
	result := Result{
		Time:  p.mixingTimeWithin(bounds.lo[bounds.slowest], bounds.upperBound()),
		Start: bounds.worstStart(ended == nil),
		Ended: ended,
	}
	if opts.FromLaw != nil {
		result.Start = -1
	}
	return result, nil
}

// boundLikelyStarts tries a few likely starts. On a large chain that gives a lower bound before
// the search for symmetries can use up the time.
func (p *problem) boundLikelyStarts(ctx context.Context) *timeBounds {
	likely := p.likeliestFirst(ctx, ints.UpTo[int](p.n))
	bounds := p.initialBounds(ctx, likely[:min(p.n, kernel.Narrow32)], false)
	_ = p.decide(ctx, bounds) // whatever stopped it will stop the rest
	return bounds
}

// Times returns the mixing time from each state, or from each of opts.From. If
// the work ends early, some are intervals.
func Times(ctx context.Context, m *enumerate.Matrix, opts Options) ([]quantity.Quantity, error) {
	p, err := newProblem(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	starts, representative := p.representatives(ctx)
	if why := whyNoLimit(m, !opts.Continuous); why != "" {
		return slices.Repeat([]quantity.Quantity{quantity.Null(why)}, len(representative)), nil
	}
	all := slices.Repeat([]quantity.Quantity{p.infinite()}, len(representative))
	starts = slices.DeleteFunc(slices.Clone(starts), p.staysInfinite)
	if len(starts) == 0 {
		return all, nil
	}
	if err := p.findStationary(ctx); err != nil {
		return nil, err
	}
	bounds := p.initialBounds(ctx, starts, true)
	_ = p.decide(ctx, bounds) // the intervals show what is left
	byState := make([]quantity.Quantity, p.n+1)
	for i, x := range bounds.starts {
		byState[x] = p.mixingTimeWithin(bounds.lo[i], bounds.hi[i])
	}
	for i, x := range representative {
		if !p.staysInfinite(x) {
			all[i] = byState[x]
		}
	}
	return all, nil
}

// decide works in ever more costly arithmetic until no start is open, or says why it could not.
func (p *problem) decide(ctx context.Context, bounds *timeBounds) error {
	err := p.decideAssuming(ctx, bounds)
	if bounds.withdrawAssumptions() {
		return p.exactPiRefused
	}
	return err
}

// decideAssuming is decide, but relies on the starts that were assumed to be unmixed at time 0.
//
// No precision settles a true tie, but the work in floating and fixed point grows with each
// round, so fractions soon become the cheaper. Entropy needs none: it is the logarithm of an
// algebraic number, and so by Lindemann's theorem is never a positive fraction.
func (p *problem) decideAssuming(ctx context.Context, bounds *timeBounds) error {
	if len(bounds.openPlaces()) == 0 {
		return nil
	}
	if err := p.transpose(ctx); err != nil {
		return err
	}
	if !p.continuous && p.distance == TotalVariation && p.startLaw == nil {
		if err := p.searchInFloat32(ctx, bounds); err != nil {
			return err
		}
	}
	precision := p.firstPrecision()
	for {
		places := bounds.openPlaces()
		if len(places) == 0 {
			return nil
		}
		if p.pi.Status == quantity.Exact {
			limit := 2*p.spent + 5e4 // fractions are used once they cost little more than all that came before
			cost := p.fractionsCost(bounds, places, limit)
			if cost <= limit && p.charge(cost) == nil {
				return p.decideInFractions(ctx, bounds, places)
			}
		}
		prop, err := p.newPropagator(precision)
		if err != nil {
			return err
		}
		err = prop.search(ctx, bounds)
		switch {
		case bounds.settledAt(acceptedBits):
			return nil
		case err != nil:
			return err
		case prop.limitedByPi && p.continuous && bounds.settledAt(approximatePiBits):
			return nil
		case prop.limitedByPi:
			if err := p.makeStationaryExact(ctx); err != nil {
				return err
			}
		case prop.arithmetic == floating && !prop.entrywise && p.amplification() > 0 &&
			p.plainStepsReach(bounds.lo[bounds.slowest]):
			p.wantsEntrywise = true
		default:
			precision = p.nextPrecision(bounds, precision)
		}
	}
}

// plainStepsReach reports whether plain steps in float64 reach the time t for less than a Chebyshev
// series in fixed point does.
func (p *problem) plainStepsReach(t *big.Int) bool { return t.BitLen()-p.tickBits <= 12 }

// firstPrecision returns that of float64, unless the distance divides by a π that is too small for it.
func (p *problem) firstPrecision() int {
	if p.amplification() > 0 && p.piBits > maxFloatPiBits {
		return p.precisionFor(zero, p.epsilonBits()+soughtBits)
	}
	return floating.precision()
}

// nextPrecision guesses what will do. Near the mixing time τ, one step changes the
// distance by about ε/τ.
func (p *problem) nextPrecision(bounds *timeBounds, last int) int {
	t := bounds.upperBound()
	bounded := t != nil
	if !bounded {
		t = bounds.lo[bounds.slowest]
	}
	timeBits := t.BitLen() + 10
	if p.continuous {
		timeBits = soughtBits
	}
	guess := p.precisionFor(t, p.epsilonBits()+timeBits)
	if bounded && guess > last {
		return guess
	}
	return max(guess, 2*last)
}

// epsilonBits returns log₂(1/ε), roughly, or 0 if that is more.
func (p *problem) epsilonBits() int {
	return max(0, p.epsilon.Denom().BitLen()-p.epsilon.Num().BitLen())
}

// thresholdAt encloses ε, to more than the given precision.
func (p *problem) thresholdAt(precision int) interval {
	rounded := func(mode big.RoundingMode) *big.Float {
		return new(big.Float).SetPrec(uint(precision + guardBits)).SetMode(mode).SetRat(p.epsilon)
	}
	return interval{rounded(big.ToNegativeInf), rounded(big.ToPositiveInf)}
}
