package mixing

import (
	"context"
	"fmt"
	"math"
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
	Epsilon    *big.Rat // above 0 and below 1; nil means 1/4
	Continuous bool     // steps come at rate 1 (Matthews 2008, §2.3.7)
	From       []int    // the starts to take the worst of; none means all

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
	// Start is the least state that needs Time, or -1 if that is null. If the work
	// ended early it is only the worst found.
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
	if p.pi, err = m.Stationary(ctx); err != nil {
		return Result{}, err
	}
	scouts := &timeBounds{}
	if _, timed := ctx.Deadline(); timed && len(opts.From) == 0 && p.n > manyStates {
		scouts = p.boundLikelyStarts(ctx)
	}
	starts, standIn := p.representatives(ctx, opts.From)
	l := p.initialBounds(ctx, starts, false)
	l.merge(scouts, standIn)
	ended := p.decide(ctx, l)
	return Result{p.between(l.lo[l.slowest], l.upperBound()), l.worstStart(ended == nil), ended}, nil
}

// boundLikelyStarts tries a few likely starts. On a large chain that gives a lower bound before
// the search for symmetries can use up the time.
func (p *problem) boundLikelyStarts(ctx context.Context) *timeBounds {
	likely := p.likeliestFirst(ctx, ints.UpTo[int](p.n))
	l := p.initialBounds(ctx, likely[:min(p.n, kernel.Narrow32)], false)
	_ = p.decide(ctx, l) // whatever stopped it will stop the rest
	return l
}

// Times returns the mixing time from each state, or from each of opts.From. If
// the work ends early, some are intervals.
func Times(ctx context.Context, m *enumerate.Matrix, opts Options) ([]quantity.Quantity, error) {
	p, err := newProblem(ctx, m, opts)
	if err != nil {
		return nil, err
	}
	starts, standIn := p.representatives(ctx, opts.From)
	if why := whyNoLimit(m, !opts.Continuous); why != "" {
		return slices.Repeat([]quantity.Quantity{quantity.Null(why)}, len(standIn)), nil
	}
	if p.pi, err = m.Stationary(ctx); err != nil {
		return nil, err
	}
	l := p.initialBounds(ctx, starts, true)
	_ = p.decide(ctx, l) // the intervals show what is left
	byState := make([]quantity.Quantity, p.n)
	all := make([]quantity.Quantity, len(standIn))
	for i, x := range l.starts {
		byState[x] = p.between(l.lo[i], l.hi[i])
	}
	for i, x := range standIn {
		all[i] = byState[x]
	}
	return all, nil
}

// whyNoLimit says why the law does not tend to one limit from every start, or is
// empty. It looks at the period only if asked.
func whyNoLimit(m *enumerate.Matrix, period bool) string {
	var closed []enumerate.Class
	for _, class := range m.Classes {
		if class.Closed {
			closed = append(closed, class)
		}
	}
	switch {
	case len(closed) > 1:
		return fmt.Sprintf("the chain is reducible, with %d closed classes, so where it ends up depends on its start", len(closed))
	case period && closed[0].Period > 1:
		return fmt.Sprintf("the chain is periodic, with period %d, so its law never settles", closed[0].Period)
	}
	return ""
}

// representatives returns the starts to try, and for each one asked for, that which stands
// in for it. Symmetries are not worth finding for a block or two of starts.
func (p *problem) representatives(ctx context.Context, from []int) (tried, standIn []int) {
	switch {
	case len(from) > 0:
		return from, from
	case p.n <= 2*kernel.Wide32:
		all := ints.UpTo[int](p.n)
		return all, all
	}
	group := p.m.Symmetries(ctx)
	standIn = make([]int, p.n)
	for x, leader := range group.Orbit {
		standIn[x] = int(leader)
		if standIn[x] == x {
			tried = append(tried, x)
		}
	}
	return tried, standIn
}

// likeliestFirst returns the starts with the lightest first, and among them those that
// are slowest to leave.
func (p *problem) likeliestFirst(ctx context.Context, starts []int) []int {
	keys := make([]uint64, len(starts))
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

// initialBounds records what is known at time 0, when the distance is 1 − π(x).
func (p *problem) initialBounds(ctx context.Context, starts []int, every bool) *timeBounds {
	l := &timeBounds{clock: p.clock, eachStart: every, starts: p.likeliestFirst(ctx, starts)}
	l.lo = slices.Repeat([]*big.Int{zero}, len(starts))
	l.hi = make([]*big.Int, len(starts))
	l.slowest = slices.Index(l.starts, slices.Min(starts))
	enough := new(big.Rat).Sub(big.NewRat(1, 1), p.epsilon)
	nearest, _ := enough.Float64()
	for i, x := range l.starts {
		if p.pi.Float(x) >= nearest && p.pi.At(x).Cmp(enough) >= 0 {
			l.atMost(i, zero)
		} else {
			l.atLeast(i, one)
		}
	}
	return l
}

// decide works in ever dearer arithmetic until no start is open, or says why it
// could not. No precision settles a true tie, but the work in floating and fixed
// point grows with each round, so fractions soon become the cheaper.
func (p *problem) decide(ctx context.Context, l *timeBounds) error {
	if len(l.openIndices()) == 0 {
		return nil
	}
	if err := p.transpose(ctx); err != nil {
		return err
	}
	if !p.continuous {
		if err := p.searchInFloat32(ctx, l); err != nil {
			return err
		}
	}
	for precision := floating.precision(); ; precision = p.nextPrecision(l, precision) {
		places := l.openIndices()
		if len(places) == 0 {
			return nil
		}
		if cost := p.fractionsCost(l, places); cost <= 2*p.spent+5e4 && p.charge(cost) == nil {
			return p.decideInFractions(ctx, l, places)
		}
		e, err := p.newPropagator(precision)
		if err != nil {
			return err
		}
		if err := e.search(ctx, l); err != nil && len(l.openIndices()) > 0 {
			return err
		}
	}
}

// nextPrecision guesses what will do. Near the mixing time τ, one step changes the
// distance by about ε/τ.
func (p *problem) nextPrecision(l *timeBounds, last int) int {
	t := l.upperBound()
	bounded := true
	if t == nil {
		t = l.lo[l.slowest]
		bounded = false
	}
	sharpness := t.BitLen() + 10
	if p.continuous {
		sharpness = soughtBits
	}
	guess := p.precisionFor(t, p.epsilonBits()+sharpness)
	if bounded && guess > last {
		return guess
	}
	return max(guess, 2*last)
}

// epsilonBits returns log₂(1/ε), roughly.
func (p *problem) epsilonBits() int { return p.epsilon.Denom().BitLen() - p.epsilon.Num().BitLen() }
