package conductance

import (
	"context"
	"math"
	"math/big"
	"slices"
	"time"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/flow"
	"github.com/oddwalk/oddwalk/internal/work"
)

// A solver closes an interval round Φ. Annealing lowers its upper end, routing raises
// its lower end, and two searches do both: one by minimum cuts, which is the quicker on small
// chains, clear bottlenecks and extreme weights, and one by semidefinite bounds. They take turns
// by counted work, never by the clock, and the first two retire when they have no more to give.
type solver struct {
	matrix *enumerate.Matrix
	pi     enumerate.Fractions
	graph  *graph
	opts   Options

	lower, upper *big.Rat
	proof        Proof
	best         Cut
	sides        []flow.Side // of best
	estimate     float64     // of best, or NaN
	work         int64

	integers *integers // nil if they are too large, and then so are the next two
	search   *search
	routing  *routing
	relaxed  *relaxedSearch // nil until its first turn
	annealer *annealer
	runs     int // of the annealer

	// The turns look only at these, never at lower, so that a gap cannot change the cut.
	routed       big.Rat // the best bound from routing
	searchLeads  bool    // the search by cuts has proved more than routing
	relaxedLeads bool    // the semidefinite search has proved more than that by cuts
}

const (
	firstTurn = 1 << 19 // enough to end most searches of up to 30 states
	lastTurn  = 1 << 27
	maxRuns   = 96
	// hopefulStates is about the most that the search can prove with no bottleneck to help it.
	hopefulStates = 200
	// Up to fewStates, the search by cuts is nearly always the quicker.
	fewStates = 64
)

// stepCost is the work of one step, the unit in which the solver counts.
const stepCost work.Budget = 4 * time.Nanosecond

// errTooLarge ends the work when the heuristics are done and the chain is beyond the search.
var errTooLarge = work.Limitf("the chain is too large to prove its conductance")

func (s *solver) run(ctx context.Context) error {
	s.start(ctx)
	var annealing, routing, searching, relaxing int64 // the work that each is owed
	if s.graph.len() > hopefulStates {
		searching = -32 * int64(len(s.graph.targets)) // even one node is dear, so the others go first
	}
	relaxing = -4 * int64(relaxedRoundCost(s.graph.len())/stepCost) // so that it delays no quick proof
	for turn := int64(firstTurn); ; turn = min(2*turn, lastTurn) {
		share := turn
		if s.graph.len() > hopefulStates && !s.searchLeads {
			share /= 4
		}
		if s.graph.len() > hopefulStates && s.relaxedLeads {
			share = turn / 16
		}
		s.spend(ctx, &searching, share, s.searchOnce)
		if turn == firstTurn && s.going(ctx) {
			s.useSymmetry(ctx)
		}
		s.spend(ctx, &annealing, turn/4, s.annealOnce)
		s.spend(ctx, &routing, turn, s.routeOnce)
		s.spend(ctx, &relaxing, s.relaxedShare(turn), s.relaxOnce)
		switch {
		case s.lower.Cmp(s.upper) >= 0:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case s.left() <= 0:
			return work.ErrBudget
		case s.search == nil && s.runs == maxRuns:
			return errTooLarge
		}
		done, _ := new(big.Rat).Quo(s.lower, s.upper).Float64()
		work.Report(ctx, "closing in on the conductance", int(1000*done), 1000)
	}
}

// relaxedShare returns the work of the semidefinite search in a turn. A higher floor does not show that it will
// finish first, as where very many cuts nearly tie. So it leaves the other search a large share while that has hope.
func (s *solver) relaxedShare(turn int64) int64 {
	switch {
	case s.graph.len() <= fewStates:
		return turn / 8
	case s.relaxedLeads && s.graph.len() > hopefulStates:
		return 8 * turn
	case s.relaxedLeads:
		return 2 * turn
	case s.searchLeads:
		return turn / 2
	}
	return turn
}

// start sets both ends, even if ctx has ended, and prepares the search.
func (s *solver) start(ctx context.Context) {
	g := s.graph
	s.offer(g.sweep(g.orderBy(s.opts.Vector)))
	// Some edge crosses every cut, whose lighter side has at most half the mass.
	s.lower = new(big.Rat).Mul(g.pi.Min(), g.rates.Min())
	s.proof = ByEdge
	s.lower.Add(s.lower, s.lower)
	if earlier := s.opts.Earlier; earlier != nil && earlier.Conductance.Status().Proved() {
		sides := make([]flow.Side, g.len())
		for v := range sides {
			sides[v] = flow.Outside
			if _, in := slices.BinarySearch(earlier.Cut.States, g.state(v)); in {
				sides[v] = flow.Inside
			}
		}
		s.offer(sides)
		s.raise(earlier.Conductance.Lower(), earlier.Proof)
	}
	for source, i := int32(0), 0; i < 2 && s.going(ctx); i++ {
		order := g.orderFrom(source)
		s.offer(g.sweep(order))
		source = order[len(order)-1]
	}
	if s.going(ctx) {
		s.integers = newIntegers(ctx, g)
	}
	// The variational form of the gap, applied to the indicator of S, is
	// Q(S,Sᶜ) ≥ gap·π(S)π(Sᶜ): half of Matthews 2008, Theorem 2.22.
	if gap := s.opts.Gap; s.matrix.Reversible && gap.Status().Proved() && gap.Lower() != nil {
		s.raise(new(big.Rat).Mul(gap.Lower(), big.NewRat(1, 2)), ByCheeger)
		if s.integers != nil {
			s.raise(s.integers.leastRatio(gap.Lower()), ByCheeger)
		}
	}
	if s.integers != nil && s.going(ctx) {
		s.search = newSearch(s.integers, s.upper)
	}
}

func (s *solver) useSymmetry(ctx context.Context) {
	if s.search != nil {
		generators := s.graph.generators(s.matrix.Symmetries(ctx))
		s.search.group = elements(generators)
		s.routing = newRouting(ctx, s.integers, generators)
	}
}

// left returns what remains of the budget.
func (s *solver) left() int64 {
	if s.opts.Budget <= 0 {
		return math.MaxInt64
	}
	return max(1, int64(s.opts.Budget/stepCost)) - s.work
}

func (s *solver) going(ctx context.Context) bool {
	return ctx.Err() == nil && s.left() > 0 && s.lower.Cmp(s.upper) < 0
}

// spend adds a share to what a method is owed, and steps it until that is used up.
// A step returns its work, which is 0 if it is waiting for more or has retired.
func (s *solver) spend(ctx context.Context, owed *int64, share int64, step func(ctx context.Context, owed int64) int64) {
	for *owed += share; *owed > 0 && s.going(ctx); {
		done := step(ctx, min(*owed, s.left()))
		if done == 0 {
			return
		}
		*owed, s.work = *owed-done, s.work+done
	}
}

func (s *solver) searchOnce(ctx context.Context, owed int64) int64 {
	if s.search == nil {
		return 0
	}
	better, done := s.search.round(ctx, owed)
	for _, sides := range better {
		s.offer(sides)
	}
	floor := s.search.floor()
	floor.Mul(floor, s.upper)
	s.searchLeads = floor.Cmp(&s.routed) > 0
	s.raise(floor, BySearch)
	return done
}

func (s *solver) relaxOnce(ctx context.Context, _ int64) int64 {
	if s.search == nil || s.graph.len() > maxRelaxedStates {
		return 0
	}
	if s.relaxed == nil {
		s.relaxed = newRelaxedSearch(s.graph, s.integers)
	}
	better, done := s.relaxed.round(ctx, s.search.target, s.search.group)
	for _, sides := range better {
		s.offer(sides)
	}
	floor := s.relaxed.floor()
	s.relaxedLeads = floor.Cmp(s.search.floor()) > 0
	s.raise(floor.Mul(floor, s.upper), BySemidefinite)
	return int64(done / stepCost)
}

// annealOnce makes ever longer runs, by turns from the best cut and from a random one.
func (s *solver) annealOnce(ctx context.Context, _ int64) int64 {
	if s.runs == maxRuns {
		return 0
	}
	if s.annealer == nil {
		s.annealer = newAnnealer(s.graph)
	}
	start, heat := s.sides, 0.45
	switch s.runs % 4 {
	case 0:
		heat = 0.25
	case 1, 3:
		start, heat = nil, 0.7
	}
	s.annealer.work = 0
	s.offer(s.annealer.run(ctx, start, heat, 16<<(s.runs/12)))
	s.runs++
	return s.annealer.work
}

func (s *solver) routeOnce(ctx context.Context, owed int64) int64 {
	r := s.routing
	if r == nil || r.stalled || owed < r.roundWork() {
		return 0
	}
	done := r.roundWork()
	if bound := r.round(ctx); bound != nil && bound.Cmp(&s.routed) > 0 {
		s.routed.Set(bound)
		s.raise(bound, ByFlow)
	}
	return done
}

// offer keeps a set if it is the best so far.
func (s *solver) offer(sides []flow.Side) {
	s.work += int64(len(s.graph.targets))
	estimate := s.graph.estimate(sides)
	if slices.Equal(sides, s.sides) || s.upper != nil && estimate > s.estimate*(1+1e-6) {
		return
	}
	inside := make([]bool, s.matrix.Len())
	for v, side := range sides {
		inside[s.graph.state(v)] = side == flow.Inside
	}
	s.work += int64(len(s.graph.targets) + 512*(len(s.pi.Floats)+len(s.matrix.Moves.Floats)))
	cut := score(s.matrix, &s.pi, inside)
	if cut.Mass.Sign() == 0 {
		return
	}
	if ratio := cut.Ratio(); s.upper == nil || ratio.Cmp(s.upper) < 0 {
		s.best = cut
		s.sides = sides
		s.estimate = estimate
		s.upper = ratio
		s.snap()
		if s.search != nil {
			s.search.aim(ratio)
		}
	}
}

// raise keeps a lower bound if it is the best so far.
func (s *solver) raise(lower *big.Rat, proof Proof) {
	if lower.Cmp(s.lower) > 0 {
		s.lower, s.proof = lower, proof
		s.snap()
	}
}

// snap closes the interval if no cut can lie in it but the best.
func (s *solver) snap() {
	if s.integers != nil && s.lower.Cmp(s.upper) < 0 && s.integers.noRatioBetween(s.lower, s.upper) {
		s.lower = s.upper
	}
}
