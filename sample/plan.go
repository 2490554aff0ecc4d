package sample

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A planner chooses a method. Its limits count work and never time it, so that the
// choice is the same on every run.
type planner struct {
	Options
	chain  chain.Chain
	starts []chain.State // those found so far
	states int           // 0 unless they have been counted
	built  *enumerate.Matrix
}

const (
	// lastEffort multiplies the work of listing and enumerating when there is no other way.
	lastEffort = 16
	// The most states, and replays of the rule, for which the matrix is built by choice.
	matrixStates  = 1 << 14
	matrixReplays = 1 << 21
	// timedStates is the most for which the mixing time is worth more than the gap.
	timedStates = 512
	// maxSteps is the most simple steps for one sample of an enumerated chain.
	maxSteps = 1 << 25
	// leastRate is the slowest contraction, in a sweep of the sites, whose bound is used.
	leastRate = 1.0 / 12
	// leastMoving is the share of steps not held down to which the limits make up for holding.
	leastMoving = 1.0 / 128
)

func (p *planner) plan(ctx context.Context) (*Sampler, error) {
	if err := p.findStarts(ctx, 1); err != nil {
		return nil, err
	}
	if p.Steps > 0 {
		s := p.running(p.chain, Given, p.Steps, "as given")
		s.Ground = NoGround
		s.length = cmp.Or(p.Restart, math.MaxInt)
		return s, nil
	}
	if p.Method == Exact {
		return p.exactOrRefuse(ctx)
	}
	if err := p.count(ctx, 1); err != nil {
		return nil, err
	}
	if p.states == 1 {
		return p.only(), nil
	}
	if p.Method == Chain || p.From != nil {
		return p.byChain(ctx)
	}
	return p.byAnyMethod(ctx)
}

// byAnyMethod tries a cheap exact method, a chain on a firm ground, and a dear exact method, in that
// order. Diagnostics that rest on nothing come last, if they are allowed at all.
func (p *planner) byAnyMethod(ctx context.Context) (*Sampler, error) {
	if s, err := p.exact(ctx, p.quickBudget()); s != nil || err != nil {
		return s, err
	}
	s, refusal := p.byBestChain(ctx, false)
	if !errors.Is(refusal, work.ErrLimit) {
		return s, refusal
	}
	if err := p.count(ctx, lastEffort); err != nil {
		return nil, err
	}
	if s, err := p.exact(ctx, p.lastBudget()); s != nil || err != nil {
		return s, err
	}
	if limit, _ := errors.AsType[*work.LimitError](refusal); p.Unproved && limit.Resource == LimitProof {
		return p.byBestChain(ctx, true)
	}
	return nil, refusal
}

// byBestChain runs the chain's substitute, if it has one, and otherwise the chain.
func (p *planner) byBestChain(ctx context.Context, unproved bool) (*Sampler, error) {
	best, name := *p, ""
	best.Unproved = unproved
	if substituter, ok := chain.As[chain.Substituter](p.chain); ok {
		if other, its := substituter.Substitute(); other != nil {
			best.chain = other
			best.starts = nil
			best.built = nil
			name = its
		}
	}
	if err := best.findStarts(ctx, 1); err != nil {
		return nil, err
	}
	s, err := best.byChain(ctx)
	if err == nil && name != "" {
		s.Notes = append(s.Notes, name+" was run in this one's place, since it has the same law")
	}
	return s, err
}

// findStarts makes sure of n starts. A chain that has none starts from the given state or its first.
func (p *planner) findStarts(ctx context.Context, n int) error {
	starter, ok := chain.As[chain.Starter](p.chain)
	if len(p.starts) == 0 && !ok {
		err := p.chain.List(ctx, func(s chain.State) bool {
			if p.From == nil || slices.Equal(s, *p.From) {
				p.starts = append(p.starts, slices.Clone(s))
			}
			return len(p.starts) == 0 && ctx.Err() == nil
		})
		err = cmp.Or(err, ctx.Err())
		if err == nil && len(p.starts) == 0 {
			err = errors.New("the chain lists no state, or not the start")
		}
		return err
	}
	known := len(p.starts)
	if !ok || n <= known {
		return nil
	}
	found := make([]chain.State, n-known)
	err := work.Each(ctx, len(found), func(_, i int) (err error) {
		k := known + i
		if p.From != nil {
			if k == 0 {
				found[i] = *p.From
				return nil
			}
			k-- // the family's own extremes are still needed
		}
		found[i], err = starter.Start(ctx, k, generator(p.Seed, forStart, k))
		return err
	})
	p.starts = append(p.starts, found...)
	return err
}

// size returns roughly how many parts of a state can change.
func (p *planner) size() int {
	size := max(1, len(p.starts[0]))
	if entries := chain.HintsOf(p.chain).Entries; entries > 0 {
		return max(size, entries)
	}
	if rows, cols := p.chain.Sites(); cols == 1 || cols == rows {
		cells, _ := p.chain.Space().Cells()
		size = max(size, min(rows, cells))
	}
	return size
}

// running returns a sampler that takes a proved number of steps, unless the caller says otherwise.
func (p *planner) running(c chain.Chain, basis Basis, steps int, how string) *Sampler {
	plan := Plan{Warrant: Warrant{Ground: ByProvedSteps}, Basis: basis, Steps: steps, How: how}
	return &Sampler{Plan: plan, chain: c, starts: p.starts[:1]}
}

const unvouched = "the samples cannot be vouched for: "

// ErrSlow is the refusal of a chain that did not mix within the effort. It matches [chain.ErrLimit].
var ErrSlow = work.Limitf(unvouched + "the chain mixes too slowly")

// byChain finds moves that connect the states, and then enough steps.
func (p *planner) byChain(ctx context.Context) (*Sampler, error) {
	c, added, doubt := connected(p.chain)
	effort := 1
	if doubt != nil {
		effort = lastEffort
	}
	m, err := p.matrix(ctx, p.chain, effort)
	if err != nil {
		return nil, err
	}
	switch {
	case m != nil && m.Irreducible():
		c, added = p.chain, ""
	case m != nil && doubt != nil:
		return nil, disconnected(m, doubt)
	case doubt != nil:
		return nil, work.Limitf(unvouched+"the moves may not connect the states: %v", doubt)
	case m != nil:
		if m, err = p.matrix(ctx, c, effort); err != nil {
			return nil, err
		}
	}
	s, err := p.steps(ctx, c, m)
	if err == nil && added != "" {
		s.Notes = append(s.Notes, added+" were added to the moves, to connect the states")
	}
	return s, err
}

var errUnknownMoves = errors.New("the chain does not say that they do")

// connected is [chain.Connector.Connected] for any chain, held or not.
func connected(c chain.Chain) (wider chain.Chain, added string, doubt error) {
	connector, ok := chain.As[chain.Connector](c)
	if !ok {
		return nil, "", errUnknownMoves
	}
	wider, added, doubt = connector.Connected()
	if doubt != nil || added == "" {
		return c, "", doubt
	}
	_, hold := chain.Plain(c)
	wider, doubt = chain.Hold(wider, hold)
	return wider, added, doubt
}

func disconnected(m *enumerate.Matrix, doubt error) error {
	why := fmt.Sprintf("the chain is reducible, with %d classes", len(m.Classes))
	if !errors.Is(doubt, errUnknownMoves) {
		why += ": " + doubt.Error()
	}
	return work.Limitf(unvouched+"the moves do not connect the states; %s", why)
}

// matrix enumerates c, which has the planner's states, or returns nil if that is too dear.
// A chain that is not [chain.Balanced] is enumerated at any price within the limit.
func (p *planner) matrix(ctx context.Context, c chain.Chain, effort int) (*enumerate.Matrix, error) {
	if _, trusted := chain.As[chain.Balanced](c); !trusted {
		return p.whole(ctx)
	}
	// The matrix of a chain on one cell is no larger than its instance.
	if cells, _ := c.Space().Cells(); cells == 1 && p.states > 0 {
		m, err := enumerate.Build(ctx, c, enumerate.Options{MaxStates: p.MaxStates})
		return m, unlessLimit(err)
	}
	if p.states == 0 || p.states > matrixStates*effort {
		return nil, nil
	}
	rows, cols := c.Sites()
	replays := float64(p.states) * float64(rows) * float64(cols)
	if replays > float64(matrixReplays*effort) {
		return nil, nil
	}
	if many, err := p.tooManyOutcomes(ctx, c, float64(2*matrixReplays*effort)/replays); many || err != nil {
		return nil, err
	}
	m, err := enumerate.Build(ctx, c, enumerate.Options{MaxStates: p.MaxStates})
	return m, unlessLimit(err)
}

// tooManyOutcomes reports whether the dice of a step fall in more than so many ways, as a few sites show.
func (p *planner) tooManyOutcomes(ctx context.Context, c chain.Chain, most float64) (bool, error) {
	const tried = 4
	rows, cols := c.Sites()
	probe, stop := context.WithCancel(ctx)
	defer stop()
	outcomes := 0.0
	replayer := enumerate.NewReplayer()
	walker := c.NewWalker()
	walker.Load(p.starts[0])
	for k := 0; k < tried && rows*cols > 0; k++ {
		at := chain.Site{I: k * rows / tried, J: (tried - 1 - k) * cols / tried}
		err := replayer.Outcomes(probe, walker, at, func(chain.Move, *big.Rat) {
			outcomes++
			if outcomes > most*tried {
				stop()
			}
		})
		if outcomes > most*tried || errors.Is(err, work.ErrLimit) {
			return true, ctx.Err()
		}
		if err != nil {
			return false, err
		}
	}
	return false, nil
}

// whole returns the matrix of the planner's own chain, which is built once.
func (p *planner) whole(ctx context.Context) (_ *enumerate.Matrix, err error) {
	if p.built == nil {
		p.built, err = enumerate.Build(ctx, p.chain, enumerate.Options{MaxStates: p.MaxStates})
	}
	if errors.Is(err, work.ErrLimit) {
		err = work.Limitf(unvouched+"only its matrix can show that this chain's moves connect its states, but %v", err)
	}
	return p.built, err
}

// unlessLimit drops the refusal of something that was only worth a try.
func unlessLimit(err error) error {
	if errors.Is(err, work.ErrLimit) {
		return nil
	}
	return err
}
