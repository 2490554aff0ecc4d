package coupling

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// Pairs says over which pairs of states the worst ratio is taken.
type Pairs int

// Two states are adjacent if a transition joins them, in either direction.
const (
	// Enough gives β, and leaves out the pairs that cannot be worse than all the others.
	Enough Pairs = iota
	// Every gives β from every pair, up to symmetry.
	Every
	// Adjacent gives β if those pairs generate the metric, and may give less if not.
	Adjacent
	// Unit takes the adjacent pairs at distance 1. Their drift is the ratio less 1.
	Unit
)

// MaxPairs bounds the pairs, up to symmetry, that β is taken over when the adjacent
// ones are not known to be enough. Past it, those give a lower bound.
const MaxPairs = 1 << 26

// A Contraction is the worst ratio E d(X′,Y′)/d(x,y) over some pairs.
type Contraction struct {
	// Beta is exact, unless the work ended early: then it has only a lower end.
	Beta quantity.Quantity
	// X and Y are a pair that attains it, or its lower end. They are -1 if it is null.
	X, Y int
	// Ended is nil, or says why the work ended early: the context's error, or a limit.
	Ended error
}

// worst is the worst pair so far.
type worst struct {
	ratio ratio
	x, y  int32
}

// merge keeps the earlier of two pairs that tie.
func (w *worst) merge(later worst) {
	if !later.ratio.unset() && (w.ratio.unset() || later.ratio.cmp(w.ratio) > 0) {
		*w = later
	}
}

// Contraction returns the worst ratio over the pairs.
//
// The optimal coupling's expected distance is a metric on the states, and so is the shared
// one's if no step is redrawn. A pair with a state between its ends is then no worse than
// the worse of its halves (Matthews 2008, Lemma 2.14), which is how [Enough] leaves it out.
func (p *Problem) Contraction(ctx context.Context, pairs Pairs) (Contraction, error) {
	none := func(why string) (Contraction, error) {
		return Contraction{Beta: quantity.Null(why), X: -1, Y: -1}, nil
	}
	if p.m.Len() == 1 {
		return none("a chain with one state has no pair to couple")
	}
	if p.metric.apart > 0 {
		return none(whyInfinite)
	}
	w, err := p.worstPair(ctx, pairs)
	if w.ratio.unset() || err != nil && !work.Stopped(err) && !errors.Is(err, work.ErrLimit) {
		if err != nil {
			return Contraction{}, err
		}
		return none("the chain has no such pair of adjacent states")
	}
	c := Contraction{Beta: quantity.Rat(w.ratio.rat()), X: int(w.x), Y: int(w.y), Ended: err}
	if err != nil {
		c.Beta = quantity.Between(quantity.Certified, w.ratio.rat(), nil)
	}
	return c, nil
}

// worstPair returns the worst of the pairs. If it is stopped, that is the worst so far, with the reason.
func (p *Problem) worstPair(ctx context.Context, pairs Pairs) (worst, error) {
	const large = 4096
	n := p.m.Len()
	s := scan{Problem: p, adjacent: pairs >= Adjacent, unit: pairs == Unit}
	var first worst
	if n > large { // have something to show if the rest takes all the time
		quick := scan{Problem: p, adjacent: true, unit: s.unit, leaders: []int32{0, int32(n / 2), int32(n - 1)}}
		var err error
		if first, err = quick.run(ctx); err != nil {
			return first, err
		}
	}
	if pairs == Enough {
		var err error
		if s.prune, err = p.obeysTriangle(ctx); err != nil {
			return first, err
		}
		s.adjacent = s.prune && p.pathMetric(ctx)
	}
	group := p.symmetries(ctx)
	if err := ctx.Err(); err != nil {
		return first, err
	}
	s.leaders, s.orbit = group.Leaders, group.Orbit
	var limit error
	if !s.adjacent && (len(s.leaders)*n/2 > MaxPairs || p.metric.kind == Graph && n > 2*large) {
		s.adjacent = true
		limit = work.Limitf("%d states have too many pairs to try them all, so only adjacent ones were tried", n)
	}
	if _, timed := ctx.Deadline(); !s.adjacent && !timed && s.tooCostly() {
		s.adjacent = true
		limit = work.Limitf("all the pairs of %d states would take minutes, so only adjacent ones were tried; "+
			"with a time limit, all are begun", n)
	}
	w, err := s.run(ctx)
	if err == nil {
		err = limit
	}
	if err != nil {
		w.merge(first)
	}
	return w, err
}

// obeysTriangle reports whether the expected distance after a step is known to be a metric.
func (p *Problem) obeysTriangle(ctx context.Context) (bool, error) {
	if p.Coupling != Shared {
		return p.custom == nil, nil
	}
	s := p.solvers(ctx, nil, false)(0)
	for x := range int32(p.m.Len()) {
		if l, err := s.law(ctx, x); err != nil || l.redrawn || ctx.Err() != nil {
			return false, errors.Join(err, ctx.Err())
		}
	}
	return true, nil
}

// A scan goes through the pairs whose first state leads its orbit.
type scan struct {
	*Problem
	leaders  []int32 // the least state of each orbit
	orbit    []int32 // by state: its leader; nil to take every partner
	adjacent bool    // take only adjacent pairs
	unit     bool    // and of those, only the ones at distance 1
	prune    bool    // leave out a pair that has a state between its ends
}

// tooCostly reports whether a scan of all pairs would take more than maxPairWork. A sample
// of the pairs shows how many of them pruning would spare.
func (s *scan) tooCostly() bool {
	const sampled = 512
	n := s.m.Len()
	cost := float64(len(s.leaders)) * float64(n) / 2 * float64(s.pairCost())
	if cost <= maxPairWork || !s.prune {
		return cost > maxPairWork
	}
	random := rand.New(rand.NewPCG(1, 2))
	coupled := 0
	for range sampled {
		x := s.leaders[random.IntN(len(s.leaders))]
		y := random.Int32N(int32(n))
		if x != y && !s.metric.split(s.metric.distance, x, y) {
			coupled++
		}
	}
	return cost*float64(coupled)/sampled > maxPairWork
}

// A batch is some leaders' pairs with those of their partners from lo to hi.
type batch struct {
	leaders []int32
	lo, hi  int
}

// batches cuts the pairs into tasks of about the same size, as far as the budget goes.
func (s *scan) batches() (all []batch, err error) {
	const size = 2048
	partners := s.m.Len()
	if s.adjacent {
		partners = len(s.m.Targets)/partners + 1
	}
	for leaders := range slices.Chunk(s.leaders, max(1, size/partners)) {
		if s.adjacent {
			all = append(all, batch{leaders, 0, s.m.Len()})
			continue
		}
		for lo := 0; lo < partners; lo += size {
			all = append(all, batch{leaders, lo, min(partners, lo+size)})
		}
	}
	if afforded := 1 + s.budget/(size/2*s.pairCost()); int64(len(all)) > afforded {
		return all[:afforded], work.ErrBudget
	}
	return all, nil
}

func (s *scan) run(ctx context.Context) (worst, error) {
	distance := s.metric.distance
	if s.adjacent && s.custom == nil {
		distance = s.metric.near
	}
	batches, ended := s.batches()
	solvers := s.solvers(ctx, distance, false)
	found := make([]worst, len(batches))
	failures := make([]error, len(batches))
	err := work.Each(ctx, len(batches), func(worker, i int) error {
		work.Report(ctx, "coupling pairs", i, len(batches))
		// Under the outer context, an earlier task runs on to report its own failure.
		found[i], failures[i] = s.runBatch(ctx, solvers(worker), batches[i])
		return failures[i]
	})
	var w worst
	for i := range found {
		w.merge(found[i])
	}
	return w, cmp.Or(append(failures, err, ended)...)
}

func (s *scan) runBatch(ctx context.Context, solver *solver, task batch) (w worst, err error) {
	try := func(x, y int32) error {
		// A built-in coupling is the same seen from either copy, so one order of two orbits will do.
		if x == y || s.orbit != nil && s.custom == nil && s.orbit[y] < x {
			return nil
		}
		d := solver.distance(x, y)
		if s.unit && d != s.metric.unit || s.prune && s.metric.split(solver.distance, x, y) {
			return nil
		}
		plan, err := solver.step(ctx, x, y)
		if err != nil {
			return err
		}
		w.merge(worst{plan.mean().over(d), x, y})
		return ctx.Err()
	}
	for _, x := range task.leaders {
		if s.adjacent {
			for _, y := range s.metric.adjacent(x) {
				if err := try(x, y); err != nil {
					return w, err
				}
			}
			continue
		}
		for y := task.lo; y < task.hi; y++ {
			if err := try(x, int32(y)); err != nil {
				return w, err
			}
		}
	}
	return w, nil
}

// Generated reports whether the adjacent pairs generate the metric: whether every distance
// is the length of a path of them. That is so if every other pair has a state between.
func (p *Problem) Generated(ctx context.Context) (bool, error) {
	d, n := p.metric, p.m.Len()
	if p.pathMetric(ctx) {
		return d.apart == 0, nil
	}
	for i, x := range p.symmetries(ctx).Leaders {
		if int64(i)*int64(n) > min(MaxPairs, p.budget/32) {
			return false,
				work.Limitf("%d states have too many pairs to check that the adjacent ones generate the metric", n)
		}
		for y := range int32(n) {
			if x != y && !d.joined(x, y) && !d.split(d.distance, x, y) {
				return false, nil
			}
			if y%1024 == 0 && ctx.Err() != nil {
				return false, ctx.Err()
			}
		}
	}
	return ctx.Err() == nil, ctx.Err()
}

// A Leg is one outcome of a coupled step: the next two states, by number.
type Leg struct {
	X, Y int
	P    *big.Rat
}

// Step returns the coupled step from two different states. A pair of next states may be
// listed more than once. For a custom coupling it checks that the step is faithful.
func (p *Problem) Step(ctx context.Context, x, y int) ([]Leg, error) {
	if x == y || min(x, y) < 0 || max(x, y) >= p.m.Len() {
		return nil, fmt.Errorf("%d and %d are not the numbers of two different states", x, y)
	}
	if p.metric.apart > 0 {
		return nil, unfit(p.Metric(), "metric", errors.New(whyInfinite))
	}
	plan, err := p.solvers(ctx, p.metric.distance, true)(0).step(ctx, int32(x), int32(y))
	if err != nil {
		return nil, err
	}
	legs := make([]Leg, len(plan.legs))
	for i, l := range plan.legs {
		legs[i] = Leg{int(l.x), int(l.y), l.mass.Over(plan.total)}
	}
	return legs, nil
}
