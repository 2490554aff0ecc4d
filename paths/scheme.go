package paths

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"sync/atomic"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

// A Scheme is a way to choose routes.
type Scheme struct {
	name string
	plan func(p *Problem) (plan, error)
}

// String returns the name of the scheme.
func (s Scheme) String() string { return s.name }

// A plan is a scheme that has been fitted to a problem.
type plan struct {
	// meter counts the work of scoring, and is nil if there is no budget. searched, if set,
	// counts the transitions that the routers have looked at.
	meter    *meter
	searched *atomic.Int64

	shares    *big.Int      // the denominator of the routes' shares; nil for 1
	newRouter func() router // each for one goroutine
	// newSender, if set, is quicker than asking a router for each pair.
	newSender func() sender
}

func (pl plan) denominator() *big.Int {
	if pl.shares == nil {
		return big.NewInt(1)
	}
	return pl.shares
}

// A router visits each route from x to y, with the numerator of its share. The
// arcs are valid only during the visit.
type router func(x, y int32, visit func(arcs []int32, share nat)) error

// A sender adds the loads of all the routes from x. It is for one goroutine.
type sender func(c *accumulator, x int32) error

// ErrUnfit matches the refusal of a scheme that does not fit the chain.
var ErrUnfit = errors.New("the scheme does not fit the chain")

type unfitError struct{ error }

func (unfitError) Is(target error) bool { return target == ErrUnfit }

func unfit(scheme string, why error) error {
	return unfitError{fmt.Errorf("the %s scheme does not fit: %w", scheme, why)}
}

// noRouteError says that no scheme exists.
type noRouteError struct{ error }

func (p *Problem) noRoute(x, y int32) error {
	return noRouteError{fmt.Errorf("no %s leads from %s to %s", p.noun(), p.m.Spell(int(x)), p.m.Spell(int(y)))}
}

func (p *Problem) noun() string {
	if p.odd {
		return "odd walk"
	}
	return "path"
}

// NewScheme returns the scheme that sends all of each pair's weight along the
// states that route returns, both ends included. For odd walks, to is from. The
// function is called from several goroutines, and every step is checked.
func NewScheme(name string, route func(from, to int) []int) Scheme {
	return NewFallibleScheme(name, func() func(from, to int) ([]int, error) {
		return func(from, to int) ([]int, error) { return route(from, to), nil }
	})
}

// NewFallibleScheme is [NewScheme] for routes that can fail. Each goroutine gets its own function from newRoute.
func NewFallibleScheme(name string, newRoute func() func(from, to int) ([]int, error)) Scheme {
	return Scheme{name, func(p *Problem) (plan, error) {
		return plan{newRouter: func() router {
			route := newRoute()
			var arcs []int32
			return func(x, y int32, visit func([]int32, nat)) error {
				states, err := route(int(x), int(y))
				if err != nil {
					return p.faulty(x, y, err)
				}
				if len(states) == 0 || states[0] != int(x) || states[len(states)-1] != int(y) {
					return p.faulty(x, y, errors.New("it does not join those states"))
				}
				if arcs, err = p.follow(states, arcs[:0]); err != nil {
					return p.faulty(x, y, err)
				}
				visit(arcs, unit)
				return nil
			}
		}}, nil
	}}
}

// Closed reports whether the problem asks for odd walks, which end where they begin.
func (p *Problem) Closed() bool { return p.kind == oddWalks }

// faulty names the route in which a fault was found.
func (p *Problem) faulty(x, y int32, fault error) error {
	if p.kind == oddWalks {
		return fmt.Errorf("the walk of %s: %w", p.m.Spell(int(x)), fault)
	}
	return fmt.Errorf("the path from %s to %s: %w", p.m.Spell(int(x)), p.m.Spell(int(y)), fault)
}

// follow appends the arcs of a route, and checks each step and the route's parity.
func (p *Problem) follow(states []int, arcs []int32) ([]int32, error) {
	for i, y := range states[1:] {
		if y < 0 || y >= p.m.Len() {
			return nil, fmt.Errorf("step %d leads out of the chain's states", i+1)
		}
		arc := p.arc(states[i], y)
		if arc < 0 {
			return nil, fmt.Errorf("step %d is illegal: the chain never goes from %s to %s",
				i+1, p.m.Spell(states[i]), p.m.Spell(y))
		}
		arcs = append(arcs, arc)
	}
	if steps := len(states) - 1; p.odd && steps%2 == 0 {
		return nil, fmt.Errorf("the walk has %d steps, an even number", steps)
	}
	return arcs, nil
}

// maxPairedStates bounds the chains whose pairs are all routed with no deadline.
const maxPairedStates = 50_000

// Score returns the exact congestion of a scheme, in memory that grows with the
// transitions and not the routes. If no scheme can exist, as for odd walks in a
// bipartite chain, the congestion is null. If ctx ends, it is a proved lower
// bound, from the routes that were done.
func (p *Problem) Score(ctx context.Context, s Scheme) (*Result, error) {
	return p.ScoreWithin(ctx, s, 0)
}

// ScoreWithin is [Problem.Score], but returns [chain.ErrBudget] if routing takes more
// than the budget. A budget of 0 is no limit.
func (p *Problem) ScoreWithin(ctx context.Context, s Scheme, budget chain.Budget) (*Result, error) {
	if s.plan == nil {
		return nil, errors.New("no scheme is given")
	}
	pl, err := s.plan(p)
	if err != nil {
		return nil, err
	}
	if p.none != "" {
		return p.impossible(s.name, p.none), nil
	}
	if _, limited := ctx.Deadline(); !limited && p.kind == allPairs && p.m.Len() > maxPairedStates {
		return nil, work.Limitf("%d states have too many pairs to route: past %d states, "+
			"give a time limit to get a lower bound", p.m.Len(), maxPairedStates)
	}
	l := p.newTotalLoads(pl.denominator(), work.Threads(ctx))
	pl.meter = p.newMeter(budget)
	err = p.send(ctx, pl, l)
	l.close()
	if none, ok := errors.AsType[noRouteError](err); ok {
		return p.impossible(s.name, none.Error()), nil
	}
	if err != nil && (!errors.Is(err, ctx.Err()) || len(l.loads.used) == 0) {
		return nil, err
	}
	r := p.read(s.name, &l.loadSums, pl)
	if err != nil {
		r.Ended = err
		r.Congestion = quantity.Between(quantity.Certified, r.Congestion.Lower(), nil)
		if !r.Weighted.IsNull() {
			r.Weighted = quantity.Between(quantity.Certified, r.Weighted.Lower(), nil)
		}
	}
	return r, nil
}

// sources returns the states in order of the codes of their weights, so that the
// accumulators are seldom flushed.
func (p *Problem) sources() []int32 {
	next, start := p.pi.Counts(), 0
	for code, count := range next {
		next[code], start = start, start+count
	}
	order := make([]int32, p.m.Len())
	for x := range order {
		code := p.pi.Code(x)
		order[next[code]] = int32(x)
		next[code]++
	}
	return order
}

// send adds the loads of the routes of every demand. Of several faults it returns the one
// that a single goroutine would meet first.
func (p *Problem) send(ctx context.Context, pl plan, l *totalLoads) error {
	size := 128
	if p.kind == allPairs {
		size = 1 + 4096/p.m.Len()
	}
	tasks := slices.Collect(slices.Chunk(p.sources(), size))
	senders := make([]sender, len(l.accumulators))
	faults := make([]error, len(tasks))
	err := work.Each(ctx, len(tasks), func(worker, task int) error {
		work.Report(ctx, "routing", task, len(tasks))
		if senders[worker] == nil {
			senders[worker] = p.newSender(ctx, pl)
		}
		for _, x := range tasks[task] {
			faults[task] = senders[worker](l.accumulator(worker, x), x)
			if faults[task] != nil || ctx.Err() != nil {
				return cmp.Or(faults[task], ctx.Err())
			}
			if pl.overBudget() {
				return work.ErrBudget
			}
		}
		return l.accumulators[worker].check()
	})
	if first := slices.IndexFunc(faults, func(err error) bool { return err != nil }); first >= 0 {
		return faults[first]
	}
	return err
}

func (p *Problem) newSender(ctx context.Context, pl plan) sender {
	if pl.newSender != nil {
		send := pl.newSender()
		return func(c *accumulator, x int32) error {
			pl.meter.chargeTree(p.m.Len(), len(p.m.Targets))
			return send(c, x)
		}
	}
	route := pl.newRouter()
	var current struct { // the demand that is being routed
		accumulator *accumulator
		from        int32
		demand
	}
	steps := 0 // of the routes from the current source
	addRoute := func(arcs []int32, share nat) {
		steps += len(arcs)
		current.accumulator.route(current.from, current.demand, arcs, share)
	}
	return func(c *accumulator, x int32) error {
		current.accumulator, current.from = c, x
		steps = 0
		for i, d := range c.demands {
			if i%1024 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			current.demand = d
			if !p.needs(x, d) {
				continue
			}
			if err := route(x, d.to, addRoute); err != nil {
				return err
			}
		}
		pl.meter.chargeRoutes(steps)
		return nil
	}
}
