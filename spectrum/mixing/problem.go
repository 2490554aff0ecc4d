package mixing

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/kernel"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A problem is a chain as the kernels read it, with the work spent on it so far.
type problem struct {
	clock
	m        *enumerate.Matrix
	n        int
	distance Distance
	epsilon  *big.Rat
	level    kernel.Level // the processor's vector instructions

	from          []int      // the starts that were asked for; none means all
	startLaw      []*big.Rat // the law of the start n, or nil
	infiniteSteps []int      // by start: see findInfiniteTimes

	pi             *enumerate.Law // nil if no distance is wanted
	piBits         int            // π ≥ 2^-piBits wherever it is positive; 0 for total variation
	longPi         longStationary
	exactPiRefused error // why the exact π cannot be had, once that has been tried
	wantsEntrywise bool  // errors are to be entrywise (see laws), even where a Chebyshev series could be used

	transposed  kernel.Sparse // row y lists the x with P(x,y) > 0, and y itself
	floatValues []float64     // the values of P, by the codes of transposed
	inDegree    int           // the longest row of transposed

	spent, budget float64 // of work
}

var errMemory = work.Limitf("so long a time on so many states does not fit in memory")

func newProblem(ctx context.Context, m *enumerate.Matrix, opts Options) (*problem, error) {
	p := &problem{
		m: m, n: m.Len(), distance: opts.Distance, epsilon: opts.epsilon(),
		level: kernel.Best(), budget: float64(opts.Budget),
	}
	switch {
	case p.distance < TotalVariation || p.distance > Entropy:
		return nil, errors.New("there is no such distance")
	case p.distance.AtMostOne() && (p.epsilon.Sign() <= 0 || p.epsilon.Cmp(fullMass) >= 0):
		return nil, errors.New("epsilon must be above 0 and below 1")
	case p.epsilon.Sign() <= 0:
		return nil, errors.New("epsilon must be above 0")
	}
	if err := p.setStarts(opts); err != nil {
		return nil, err
	}
	if opts.Continuous {
		p.clock = clock{continuous: true, tickBits: continuousTickBits}
	}
	p.findInfiniteTimes()
	if opts.Budget <= 0 {
		p.budget = DefaultBudget
		if _, timed := ctx.Deadline(); timed {
			p.budget = math.MaxFloat64
		}
	}
	return p, nil
}

// transpose fills in the matrix that takes a law one step on, once.
func (p *problem) transpose(ctx context.Context) error {
	if p.transposed.Links != nil {
		return nil
	}
	m := p.m
	p.floatValues = slices.Concat(m.Moves.Floats, m.Holds.Floats)
	next := make([]int, p.n+1) // next[y+1] is where row y goes on, and so in the end where it stops
	for e, y := range m.Targets {
		if e%(1<<20) == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		next[y+1]++
	}
	total := 0
	for y := range p.n {
		size := next[y+1] + 1
		next[y+1] = total
		total += size
		p.inDegree = max(p.inDegree, size)
	}
	links := make([]kernel.Link, total)
	add := func(x, y, code int) {
		links[next[y+1]] = kernel.Link{Index: uint32(x), Code: uint32(code)}
		next[y+1]++
	}
	for x := range p.n {
		if x%chunkStates == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		add(x, x, len(m.Moves.Floats)+m.Holds.Code(x))
		first, targets := m.Row(x)
		for i, y := range targets {
			add(x, int(y), m.Moves.Code(first+i))
		}
	}
	p.transposed = kernel.Sparse{Offsets: next, Links: links}
	return nil
}

// exactValues returns the fractions that floatValues approximate.
func (p *problem) exactValues() []*big.Rat {
	return slices.Concat(p.m.Moves.Dictionary(), p.m.Holds.Dictionary())
}

// charge takes the cost of some work from the budget, before it is done.
func (p *problem) charge(cost float64) error {
	switch {
	case math.IsInf(cost, 1):
		return errMemory
	case p.spent+cost > p.budget:
		return work.ErrBudget
	}
	p.spent += cost
	return nil
}

const (
	// chunkStates is the number of states that one call of a kernel steps.
	chunkStates = 2048
	// To save memory, beyond manyStates all the threads step one block of laws together,
	// and beyond wideStates that block is narrow.
	manyStates, wideStates = 1 << 17, 1 << 20
	// sharedLinks is the least work that is worth handing to other threads.
	sharedLinks = 1 << 17
)

// lanes returns how many of count laws to step at once, given the two numbers that a kernel can take.
func (p *problem) lanes(count, narrow, wide int) int {
	if count <= narrow || p.n > wideStates {
		return narrow
	}
	return wide
}

// linkCost is the work for one link, which is a nonzero entry of the matrix, in one call of a kernel.
func linkCost(wide bool) float64 {
	if wide {
		return 2
	}
	return 1.2
}

// divideThreads gives the threads either to separate blocks of laws, or to the chunks of
// each step. It returns the contexts for those two loops.
func (p *problem) divideThreads(ctx context.Context, blocks int) (outer, inner context.Context) {
	serial := work.WithThreads(ctx, 1)
	links := len(p.transposed.Links)
	switch {
	case links*blocks < sharedLinks/16:
		return serial, serial
	case p.n > manyStates || blocks < work.Threads(ctx) && links >= sharedLinks*blocks:
		return serial, ctx
	}
	return ctx, serial
}

// chunks returns how many ranges of chunkStates cover the states.
func (p *problem) chunks() int { return (p.n + chunkStates - 1) / chunkStates }

// eachChunk calls do for ranges that cover the states.
func (p *problem) eachChunk(ctx context.Context, do func(from, to int)) error {
	if p.n <= chunkStates {
		do(0, p.n)
		return ctx.Err()
	}
	return work.Each(ctx, p.chunks(), func(_, i int) error {
		do(i*chunkStates, min((i+1)*chunkStates, p.n))
		return nil
	})
}
