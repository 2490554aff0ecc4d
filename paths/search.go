package paths

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A search lowers the soft maximum Σ exp(η·load) over the arcs, whose gradient puts
// a price on each. Every demand keeps a few routes. In each round it gains the one
// that is cheapest, and weight moves to its cheapest route from the others, with
// the prices following at once. η rises as the prices of the routes in use even out.
//
// Such prices are also what proves the floor. A flow.Balancer, which moves all of a
// commodity's weight in proportion, leaves them too uneven for that.
//
// Floating point only steers the search: its split is then scored like any scheme.
type search struct {
	p       *Problem
	network *network
	finders []*finder // by worker, or by lane
	splits  [][]split // by source and demand
	bytes   int64     // that they take
	work    int64     // outside the finders
	floor   float64
	pricing

	visits  []int32   // of a round
	paid    []float64 // by source, at its last visit
	demands []demand
	places  []int32
}

// A split is the routes of one demand.
type split []column

// A column is a route, as places of the network, with its share of the demand.
type column struct {
	places []int32
	share  float64
}

// A finder is the storage with which one goroutine finds the cheapest routes from a source.
type finder struct {
	*pricedTree
	demands []demand
}

// The search sees a Q below tiny as tiny, and a weight below it as 0. That keeps
// its products in range, and can only lower the floor.
const tiny = 1e-250

// The limits of a search: its rounds, and the memory of its routes.
const (
	maxRounds     = 1000
	maxSplitBytes = 1 << 30
	columnBytes   = 64
)

// maxLanes is the most sources whose routes are found at once. It does not depend on
// the threads, and so neither does the result.
const maxLanes = 8

func (p *Problem) newSearch(ctx context.Context) *search {
	g := p.network()
	capacity := make([]float64, len(g.targets))
	for x := range p.m.Len() {
		for place := g.offsets[x]; place < g.offsets[x+1]; place++ {
			prob := p.m.Holds.Float(x)
			if arc := g.arc(place); arc < p.loop(0) {
				prob = p.m.Moves.Float(int(arc))
			}
			capacity[place] = max(tiny, p.pi.Float(x)*prob)
		}
	}
	return &search{
		p: p, network: g, finders: make([]*finder, max(maxLanes, work.Threads(ctx))), pricing: newPricing(capacity),
	}
}

// weight returns what the routes of a demand from x must carry.
func (s *search) weight(x int, d demand) float64 {
	if weight := s.p.pi.Float(x) * s.p.floats[d.code]; weight >= tiny {
		return weight
	}
	return 0
}

// find returns the cheapest routes from x, or ctx's error.
func (s *search) find(ctx context.Context, worker, x int) (*finder, error) {
	if s.finders[worker] == nil {
		s.finders[worker] = &finder{pricedTree: s.network.newPricedTree()}
	}
	f := s.finders[worker]
	f.demands = s.p.demands(int32(x), f.demands)
	f.cheapest(ctx, int32(x), f.demands, s.price)
	return f, ctx.Err()
}

// steps returns the work that the search has done, in units of stepCost.
func (s *search) steps() int64 {
	steps := s.work
	for _, f := range s.finders {
		if f != nil {
			steps += f.work
		}
	}
	return steps
}

// run searches until the floor is near the split's congestion or the given one. It
// returns why it ended, if that was sooner.
func (s *search) run(ctx context.Context, opts Options, plain float64) error {
	if err := s.raiseFloor(ctx); err != nil || plain <= s.floor*(1+opts.Gap) {
		return err
	}
	if err := s.start(ctx); err != nil {
		return err
	}
	s.measure()
	for round := 1; ; round++ {
		work.Report(ctx, "balancing", round, 0)
		before := s.steps() - s.work
		cheapest, err := s.round(ctx, true)
		// Where finding routes costs more than moving weight, move it again.
		finding := s.steps() - s.work - before
		done := s.work
		for again := 0; err == nil && again < 8 && s.work-done < finding; again++ {
			_, err = s.round(ctx, false)
		}
		if err != nil {
			return err
		}
		mean := s.mean()
		top := s.measure()
		overBudget := opts.Budget > 0 && work.Budget(s.steps())*stepCost > opts.Budget
		spent := overBudget || round == maxRounds || s.bytes > maxSplitBytes
		if spent || round%4 == 0 || top <= cheapest*(1+opts.Gap) {
			if err := s.raiseFloor(ctx); err != nil {
				return err
			}
		}
		if min(plain, top) <= s.floor*(1+opts.Gap) {
			return nil
		}
		if spent {
			return work.ErrBudget
		}
		// The distance to the floor has two parts: what cheaper routes would gain at these
		// prices, and what the soft maximum misses. Sharpen once they are alike.
		if 1-cheapest/mean < min(0.3, 2*(1-mean/top)) {
			s.sharpness = min(s.sharpness*1.4, maxSharpness)
			s.reprice()
		}
	}
}

// start gives each demand its cheapest route.
func (s *search) start(ctx context.Context) error {
	n := s.p.m.Len()
	if s.p.kind == allPairs && int64(n)*int64(n)*columnBytes > maxSplitBytes {
		return work.ErrBudget
	}
	splits := make([][]split, n)
	for x := range splits {
		f, err := s.find(ctx, 0, x)
		if err != nil {
			return err
		}
		splits[x] = make([]split, len(f.demands))
		for k, d := range f.demands {
			splits[x][k] = split{s.column(f.places(f.end(d.to), nil), 1)}
		}
		if s.bytes > maxSplitBytes {
			return work.ErrBudget
		}
	}
	s.splits, s.visits, s.paid = splits, s.schedule(), make([]float64, n)
	return nil
}

func (s *search) column(places []int32, share float64) column {
	s.bytes += columnBytes + 4*int64(len(places))
	return column{slices.Clone(places), share}
}

// measure sums the loads afresh, since moving weight subtracts, and returns the largest.
func (s *search) measure() float64 {
	clear(s.load)
	var demands []demand
	s.bytes = 0
	for x, splits := range s.splits {
		demands = s.p.demands(int32(x), demands)
		for k, d := range demands {
			for _, c := range splits[k] {
				amount := s.weight(x, d) * c.share * float64(len(c.places))
				for _, place := range c.places {
					s.load[place] += amount
				}
				s.bytes += columnBytes + 4*int64(len(c.places))
			}
		}
	}
	floats.Div(s.load, s.capacity)
	return s.reprice()
}

// round moves each demand's weight towards its cheapest route, which may be a new one
// if it is to explore. It then returns an estimate of the floor at these prices.
func (s *search) round(ctx context.Context, explore bool) (estimate float64, err error) {
	totalPrice := s.totalPrice()
	// The cheapest routes of a few sources are found at once, at the same prices.
	for batch := range slices.Chunk(s.visits, min(maxLanes, 1+len(s.splits)/64)) {
		err = ctx.Err()
		if explore {
			err = work.Each(ctx, len(batch), func(_, lane int) error {
				_, err := s.find(ctx, lane, int(batch[lane]))
				return err
			})
		}
		if err != nil {
			return 0, err
		}
		for lane, x := range batch {
			var f *finder
			if explore {
				f = s.finders[lane]
			}
			s.paid[x] = s.visit(int(x), f)
		}
	}
	return 2 * floats.Sum(s.paid) / (totalPrice + s.totalPrice()), nil
}

// visit is a round for one source, with the routes of f if there is one. It returns
// what those cost.
func (s *search) visit(x int, f *finder) (paid float64) {
	s.demands = s.p.demands(int32(x), s.demands)
	for k, d := range s.demands {
		routes := s.splits[x][k]
		if f != nil {
			s.places = f.places(f.end(d.to), s.places)
			paid += s.weight(x, d) * f.cost(f.end(d.to))
			if !slices.ContainsFunc(routes, func(c column) bool { return slices.Equal(c.places, s.places) }) {
				routes = append(routes, s.column(s.places, 0))
			}
		}
		s.work += 4
		if len(routes) > 1 {
			s.splits[x][k] = s.equalise(routes, s.weight(x, d))
		}
	}
	return paid
}

// schedule returns the sources in the order of a round. A heavy one needs many routes
// and gains only one a visit, so it comes up in proportion to its weight.
func (s *search) schedule() []int32 {
	var visits []int32
	n := s.p.m.Len()
	for x := range n {
		for range 1 + int(min(64, s.p.pi.Float(x)*float64(n-1))) {
			visits = append(visits, int32(x))
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(visits), func(i, j int) { visits[i], visits[j] = visits[j], visits[i] })
	return visits
}

// equalise moves weight to the cheapest of a demand's routes, and drops those left with none.
func (s *search) equalise(routes split, weight float64) split {
	best, least := 0, math.Inf(1)
	for i, c := range routes {
		if cost := s.cost(c.places); cost < least {
			best, least = i, cost
		}
	}
	for i := range routes {
		if from, to := &routes[i], &routes[best]; i != best && from.share > 0 {
			moved := s.shift(from.places, to.places, weight, from.share)
			from.share, to.share = from.share-moved, to.share+moved
			s.work += 4 * int64(len(from.places)+len(to.places)+4)
		}
	}
	return slices.DeleteFunc(routes, func(c column) bool { return c.share <= 0 })
}

// raiseFloor tries the present prices as a proof. At any prices, a scheme pays at
// least what the cheapest routes cost, and at most its congestion times the price
// of all of Q.
//
// Both sides are sums and products of positive numbers, each reached by fewer than
// 2³² roundings of relative size 2⁻⁵³, and a route that is cheapest as rounded is
// cheapest to within the same error. The slack covers all of that.
func (s *search) raiseFloor(ctx context.Context) error {
	const slack, chunk = 1.0 / (1 << 19), 32
	n := s.p.m.Len()
	paid := make([]float64, (n+chunk-1)/chunk)
	err := work.Each(ctx, len(paid), func(worker, task int) error {
		for x := task * chunk; x < min(n, (task+1)*chunk); x++ {
			f, err := s.find(ctx, worker, x)
			if err != nil {
				return err
			}
			sum := 0.0
			for _, d := range f.demands {
				sum += s.weight(x, d) * f.cost(f.end(d.to))
			}
			paid[task] += sum
		}
		return nil
	})
	// If it was stopped, the sources that are done still have to pay.
	if floor := floats.Sum(paid) / s.totalPrice(); floor > tiny && !math.IsInf(floor, 0) {
		s.floor = max(s.floor, floor*(1-slack))
	}
	return err
}
