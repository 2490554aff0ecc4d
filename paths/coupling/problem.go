package coupling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/suggest"
	"github.com/oddwalk/oddwalk/internal/work"
)

// The built-in couplings.
const (
	// Optimal solves a transport problem for each pair. Among the plans with the least
	// expected distance it takes one with the largest E(change²).
	Optimal = "optimal"
	// Shared gives both copies the same hold coin and [chain.Site], and couples the rest
	// optimally. If steps are redrawn, they share the site as often as they can.
	Shared = "shared"
	// LeftAligned is the coupling of a [chain.Aligned].
	LeftAligned = "left-aligned"
)

// The built-in metrics.
const (
	// Hamming counts the cells that differ, or the places of a [Placed] chain. Between
	// states that are only names it gives way to [Graph].
	Hamming = "hamming"
	// Slide is the metric of a [chain.Sliding].
	Slide = "slide"
	// Graph counts the transitions, taken in either direction, that join two states.
	Graph = "graph"
	// Rightmost is the metric of a [chain.Aligned].
	Rightmost = "rightmost"
	// Script is the metric of a [Measured] chain.
	Script = "script"
)

// Couplings returns the names of the built-in couplings, the default first.
func Couplings() []string { return []string{Optimal, Shared, LeftAligned} }

// Metrics returns the names of the built-in metrics, the default first.
func Metrics() []string { return []string{Hamming, Slide, Graph, Rightmost, Script} }

// Measured is a chain that may define its own distance, as a script can.
type Measured interface {
	// OwnMetric returns the function that makes the metric and checks its axioms, or nil if there is none.
	OwnMetric() func(context.Context) (chain.Metric, error)
}

// DefaultMetric returns [Script] if the chain has that metric, and otherwise [Hamming].
func DefaultMetric(c chain.Chain) string {
	if measured, ok := chain.As[Measured](c); ok && measured.OwnMetric() != nil {
		return Script
	}
	return Hamming
}

var (
	// ErrUnfit matches the refusal of a coupling or metric that does not fit the chain.
	ErrUnfit = errors.New("does not fit")
	// ErrUnfaithful matches the finding that a copy does not move as the chain does.
	ErrUnfaithful = errors.New("the coupling is not faithful")
)

func unfit(name, kind string, reason error) error {
	if errors.Is(reason, work.ErrLimit) {
		return reason
	}
	return fmt.Errorf("the %s %s %w: %w", name, kind, ErrUnfit, reason)
}

// Options choose the coupling and the metric. The zero value is [Optimal] in the [DefaultMetric].
type Options struct {
	Coupling, Metric string
	// Custom, if set, replaces the named coupling. Both copies share the coin of [chain.Hold].
	Custom chain.Coupling
	// Budget, unless 0, bounds each computation.
	Budget chain.Budget
}

// A Problem is a chain with a coupling and a metric. It is for one goroutine.
type Problem struct {
	Coupling string // its name

	m      *enumerate.Matrix
	metric *metric
	budget int64
	custom chain.Coupling
	laws   []atomic.Pointer[law] // by state, made on demand
	group  *enumerate.Group      // that keeps the metric and the coupling, once it is known
}

// New returns the problem for a matrix. The error of a coupling or metric that does
// not fit the chain gives the reason, and matches [ErrUnfit].
func New(ctx context.Context, m *enumerate.Matrix, opts Options) (*Problem, error) {
	p := &Problem{
		Coupling: cmp.Or(opts.Coupling, Optimal),
		m:        m, budget: cmp.Or(opts.Budget.Nanoseconds(), 1<<62), custom: opts.Custom,
		laws: make([]atomic.Pointer[law], m.Len()),
	}
	var err error
	switch {
	case opts.Custom != nil:
		p.Coupling = "custom"
	case p.Coupling == Optimal:
	case p.Coupling == Shared:
		err = CheckShared(m.Chain)
	case p.Coupling == LeftAligned:
		if aligned, ok := chain.As[chain.Aligned](m.Chain); !ok {
			err = unfit(LeftAligned, "coupling", errNotPermutations)
		} else if p.custom, err = aligned.LeftAlignedCoupling(); err != nil {
			err = unfit(LeftAligned, "coupling", err)
		}
	default:
		err = suggest.Unknown("coupling", p.Coupling, Couplings())
	}
	if err != nil {
		return nil, err
	}
	if p.metric, err = newMetric(ctx, m, cmp.Or(opts.Metric, DefaultMetric(m.Chain))); err != nil {
		return nil, err
	}
	return p, ctx.Err()
}

// Metric returns the name of the metric in use. It is the one that was asked for, except
// that [Hamming] gives way to [Graph] if the states have no places to compare.
func (p *Problem) Metric() string { return p.metric.kind }

var errNotPermutations = errors.New("the states are not permutations")

// hasSites reports whether a step begins with a choice that two copies could share. A graph
// with one edge has one site, but a chain on names leaves all to the dice.
func hasSites(c chain.Chain) bool {
	rows, cols := c.Sites()
	return rows != 1 || cols != 1 || !named(c)
}

// CheckShared says why the [Shared] coupling does not fit a chain, if it does not.
func CheckShared(c chain.Chain) error {
	if !hasSites(c) {
		return unfit(Shared, "coupling", errors.New("a step of this chain begins with no choice of a site to share"))
	}
	return nil
}

// A solver is one goroutine's means of coupling pairs of states.
type solver struct {
	*Problem
	coupler
	sites *siteReader
}

// solvers returns a solver for each thread, made when it is first asked for.
func (p *Problem) solvers(ctx context.Context, distance func(x, y int32) int64, widest bool) func(worker int) *solver {
	all := make([]*solver, work.Threads(ctx))
	return func(worker int) *solver {
		if all[worker] == nil {
			all[worker] = &solver{Problem: p, coupler: coupler{distance: distance, widest: widest}}
		}
		return all[worker]
	}
}

// law returns the law of a step from x, split by site if the sites are shared.
func (s *solver) law(ctx context.Context, x int32) (*law, error) {
	if known := s.laws[x].Load(); known != nil {
		return known, nil
	}
	var l *law
	if s.Coupling == Shared {
		if s.sites == nil {
			s.sites = newSiteReader(s.m.Chain)
		}
		var err error
		l, err = s.sites.law(ctx, s.m.State(int(x), nil), x,
			func(move chain.Move) int32 { return int32(s.m.After(int(x), move)) })
		if err != nil {
			return nil, err
		}
	} else {
		l = rowLaw(s.m, x)
	}
	// The laws of a large chain would take many times the memory of its matrix.
	const kept = 1 << 23
	if len(l.steps)*len(s.laws) <= kept {
		s.laws[x].Store(l)
	}
	return l, nil
}

// step returns the coupled step from a pair. It is valid until the next call.
func (s *solver) step(ctx context.Context, x, y int32) (*plan, error) {
	a, err := s.law(ctx, x)
	if err != nil {
		return nil, err
	}
	b, err := s.law(ctx, y)
	if err != nil {
		return nil, err
	}
	if s.custom != nil {
		return s.checked(x, y, a, b)
	}
	return s.couple(ctx, a, b)
}

// pairCost is the rough cost of coupling one pair, in the units of the budget.
func (p *Problem) pairCost() int64 {
	width := int64(len(p.m.Targets)/p.m.Len() + 1)
	if p.Coupling != Optimal {
		rows, cols := p.m.Chain.Sites()
		return 200 * (width + int64(rows)*int64(cols))
	}
	return 300 + 40*width*width
}
