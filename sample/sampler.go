package sample

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A Method is a way to draw.
type Method int

// The methods.
const (
	Auto  Method = iota // Exact where that is cheap or no chain will do; else any chain with the same law
	Exact               // independent draws with exactly the stationary law
	Chain               // states of the chain, enough steps apart
)

// Options say how to sample. The zero value is safe.
type Options struct {
	Method Method
	Seed   uint64

	// Steps, if positive, runs just so many steps of just this chain before each sample,
	// and promises nothing of their law. The samples are one run, unless it goes back to
	// its start after every Restart of them. It implies [Chain].
	Steps, Restart int

	// From, if not nil, is the first start. It implies [Chain].
	From *chain.State

	// Unproved accepts diagnostics alone where a slow phase could hide, if there is no other way.
	Unproved bool

	// MaxStates is the most states that are listed; 0 means enumerate's default.
	MaxStates int
	// Effort multiplies the work that is spent before a chain is refused; 0 means 1.
	Effort int
}

// A Basis says where the number of steps comes from.
type Basis string

// The bases.
const (
	Drawn       Basis = "exact"       // no chain is run
	MixingTime  Basis = "mixing time" // of the enumerated matrix, at [Epsilon]
	Gap         Basis = "spectral gap"
	Coupling    Basis = "path coupling"
	Diagnostics Basis = "diagnostics"
	Given       Basis = "given" // Options.Steps: there is none
)

// Epsilon bounds the total variation distance of each sample from the stationary law,
// given the earlier ones, on the bases MixingTime, Gap and Coupling.
const Epsilon = 1e-4

// A Plan says how the samples are drawn.
type Plan struct {
	Warrant
	Basis Basis
	How   string   // the method, in words
	Steps int      // between samples
	Trial *Trial   // on the basis Diagnostics, the runs that passed
	Notes []string // what was changed in the chain
}

// A Sampler is a sequence of samples. It is safe for concurrent use.
type Sampler struct {
	Plan

	seed   uint64
	length int // of a block
	cost   int // of a sample, in simple steps
	size   int // roughly, the entries of a state

	source *chain.Source // nil if the chain is run

	chain  chain.Chain
	starts []chain.State // block b sets out from b mod their number
	settle int           // the steps at the head of a block, before those of its first sample
	jitter bool          // half the samples take one more step, which undoes a period of 2

	observables func() []chain.Observable
}

// New decides how to sample c. That is all the work that may end in a refusal.
func New(ctx context.Context, c chain.Chain, opts Options) (*Sampler, error) {
	if err := opts.check(c); err != nil {
		return nil, err
	}
	opts.Effort = max(1, opts.Effort)
	p := &planner{Options: opts, chain: c}
	s, err := p.plan(ctx)
	if err != nil {
		return nil, err
	}
	// A sparse state may still be written with all its zeros.
	cells, _ := c.Space().Cells()
	s.seed = opts.Seed
	s.size = max(p.size(), min(cells/64, blockEntries))
	s.cost = s.findCost()
	first := p.starts[:min(1, len(p.starts))]
	s.observables = sync.OnceValue(func() []chain.Observable { return observables(c, first) })
	if s.length == 0 {
		// A block is short enough to wait in memory for its turn, and to share out evenly.
		s.length = min(s.batchLength(), max(1, blockSteps/s.cost))
	}
	return s, nil
}

// Seed returns that of the options.
func (s *Sampler) Seed() uint64 { return s.seed }

func (s *Sampler) findCost() int {
	if s.source != nil {
		return max(1, int(s.source.Cost/StepTime))
	}
	return min(s.Steps, blockSteps) * stepCost(s.chain)
}

// StepTime is the budget of a simple step, which takes a few reads of memory.
const StepTime = 10 * time.Nanosecond

const (
	blockEntries = 1 << 16
	blockSteps   = 1 << 21
	maxBatch     = 1024
)

func (o Options) check(c chain.Chain) error {
	switch starter, ok := chain.As[chain.Starter](c); {
	case o.Steps < 0 || o.Restart < 0 || o.MaxStates < 0 || o.Effort < 0:
		return errors.New("an option is negative")
	case o.Method == Exact && (o.Steps > 0 || o.From != nil):
		return errors.New("exact draws run no chain, so they take neither steps nor a start")
	case o.Restart > 0 && o.Steps == 0:
		return errors.New("a run restarts only if its steps are given")
	case o.From != nil && ok:
		if err := starter.Check(*o.From); err != nil {
			return fmt.Errorf("the start is not a state: %w", err)
		}
	}
	return nil
}

// A Span is the samples First to End−1, counted from 0.
type Span struct{ First, End int }

// Len returns the number of samples.
func (s Span) Len() int { return s.End - s.First }

// Part returns part i of n, for 0 ≤ i < n. The parts follow each other, and some may be empty.
func (s Span) Part(i, n int) Span {
	at := func(i int) int { return s.First + s.Len()/n*i + min(i, s.Len()%n) }
	return Span{at(i), at(i + 1)}
}

// A purpose keeps the generators of one seed apart.
type purpose uint64

const (
	forBlock purpose = iota
	forStart
	forProbe
	forTrial
)

// generator returns the k-th generator for a purpose.
func generator(seed uint64, use purpose, k int) *rand.Rand {
	return work.Generator(seed, uint64(use), uint64(k))
}

// stepCost is the price of a step, in simple steps. A rule that can fail is interpreted.
func stepCost(c chain.Chain) int {
	if _, known := chain.As[chain.Hinter](c); !known {
		if _, fallible := c.NewWalker().(chain.Fallible); fallible {
			return 64
		}
	}
	return chain.HintsOf(c).StepCost
}

// A runner is a run that heeds its context and the failures of its rule.
type runner struct {
	*chain.Run
	rng   *rand.Rand
	chunk int
}

func (r *runner) restart(c chain.Chain, start chain.State, rng *rand.Rand) {
	r.rng = rng
	if r.Run != nil {
		r.Restart(start, rng)
		return
	}
	r.Run = chain.NewRun(c, start, rng)
	r.chunk = max(1, 1<<16/stepCost(c))
}

func (r *runner) advance(ctx context.Context, steps int, jitter bool) error {
	if jitter && steps < math.MaxInt {
		steps += r.rng.IntN(2)
	}
	fallible, _ := r.Walker().(chain.Fallible)
	for ; steps > 0; steps -= r.chunk {
		r.Advance(min(steps, r.chunk))
		if fallible != nil && fallible.Err() != nil {
			return fallible.Err()
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}
