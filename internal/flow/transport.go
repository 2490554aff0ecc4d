package flow

import (
	"context"
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/internal/work"
)

// A Shipment is the mass that a plan sends from a source to a sink.
type Shipment struct {
	From, To int32
	Mass     Mass
}

// A Transport finds exact cheapest plans for moving one distribution of mass onto
// another. It is for one goroutine, and reuses its memory. The zero value is ready.
//
// Each source and sink has a price, and no route costs less than the prices of its
// ends together. Mass goes only by routes that cost just that, so the plan is a
// cheapest one, by duality. What a first greedy pass leaves is sent along shortest
// paths, which may send earlier shipments back, and the prices move to keep both rules.
type Transport struct {
	cost       []int64
	left, need []Mass       // what each source still has, and each sink still lacks
	into       [][]Shipment // by sink
	plan       []Shipment

	sourcePrice, sinkPrice []int64
	sourceFar, sinkFar     []int64 // the distances of one search; -1 for a source not reached
	before                 []int32 // the source from which each sink was reached
	through                []int32 // the sink from which each source was reached
	open, reached          []int32 // sinks, the settled ones last; sources
	full                   []uint8 // 1 for a sink that lacks nothing, which so loses ties
	second                 []int64
}

const (
	// closed is the cost of a route that may not be used.
	closed = 1 << 61
	// maxPathCost keeps every price and distance far below closed.
	maxPathCost = 1 << 59
)

var errCosts = work.Limitf("the distances are too finely divided for the exact transport solver")

func sized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Solve returns a cheapest plan, which is valid until the next call. Supply and demand
// have the same sum, and cost[i·len(demand)+j] ≥ 0 is that of a unit from i to j.
func (t *Transport) Solve(ctx context.Context, supply, demand []Mass, cost []int64) ([]Shipment, error) {
	if len(cost) > 0 && slices.Max(cost) > maxPathCost/int64(len(supply)+len(demand)) {
		return nil, errCosts
	}
	return t.solve(ctx, supply, demand, cost)
}

// SolveWidest is [Transport.Solve], but among the cheapest plans it returns one with
// the largest sum of squared costs. Those plans are the ones that keep to the routes
// which the prices make tight, so it solves again on these alone.
func (t *Transport) SolveWidest(ctx context.Context, supply, demand []Mass, cost []int64) ([]Shipment, error) {
	plan, err := t.Solve(ctx, supply, demand, cost)
	if err != nil || len(supply) < 2 || len(demand) < 2 {
		return plan, err
	}
	least := slices.Min(cost)
	most := slices.Max(cost)
	span := most - least
	if span < 2 { // then the square is a linear function of the cost
		return plan, nil
	}
	if span > maxPathCost/int64(len(supply)+len(demand))/span {
		return nil, errCosts
	}
	t.second = sized(t.second, len(cost))
	for i, price := range t.sourcePrice {
		for j, other := range t.sinkPrice {
			route := i*len(demand) + j
			t.second[route] = closed
			if c := cost[route]; c == price+other {
				t.second[route] = span*span - (c-least)*(c-least)
			}
		}
	}
	return t.solve(ctx, supply, demand, t.second)
}

func (t *Transport) solve(ctx context.Context, supply, demand []Mass, cost []int64) ([]Shipment, error) {
	n, m := len(supply), len(demand)
	t.cost = cost
	t.left = append(t.left[:0], supply...)
	t.need = append(t.need[:0], demand...)
	t.sourcePrice = sized(t.sourcePrice, n)
	t.sourceFar = sized(t.sourceFar, n)
	t.through = sized(t.through, n)
	t.sinkPrice = sized(t.sinkPrice, m)
	t.sinkFar = sized(t.sinkFar, m)
	t.before = sized(t.before, m)
	t.into = sized(t.into, m)
	t.open = sized(t.open, m)
	t.plan = t.plan[:0]
	t.begin()
	t.full = sized(t.full, m)
	for j := range int32(m) {
		t.mark(j)
	}
	for source := range int32(n) {
		for !t.left[source].IsZero() {
			if len(cost) > 1<<10 && ctx.Err() != nil {
				return nil, ctx.Err()
			}
			t.send(source, t.search(source))
		}
	}
	for _, shipments := range t.into {
		t.plan = append(t.plan, shipments...)
	}
	return t.plan, nil
}

func (t *Transport) mark(sink int32) {
	t.full[sink] = 0
	if t.need[sink].IsZero() {
		t.full[sink] = 1
	}
}

func (t *Transport) routes(source int32) []int64 {
	m := len(t.need)
	return t.cost[int(source)*m:][:m]
}

// begin sets the prices as high as the cheapest routes allow, and fills those routes.
func (t *Transport) begin() {
	prices := t.sinkPrice
	for j := range prices {
		prices[j], t.into[j] = closed, t.into[j][:0]
	}
	for i := range int32(len(t.left)) {
		for j, c := range t.routes(i) {
			prices[j] = min(prices[j], c)
		}
	}
	for i := range int32(len(t.left)) {
		routes, price := t.routes(i), int64(closed)
		for j, c := range routes {
			price = min(price, c-prices[j])
		}
		t.sourcePrice[i], t.sourceFar[i] = price, -1
		for j := 0; j < len(routes) && !t.left[i].IsZero(); j++ {
			if routes[j] == price+prices[j] && !t.need[j].IsZero() {
				mass := t.left[i].Min(t.need[j])
				t.left[i], t.need[j] = t.left[i].Sub(mass), t.need[j].Sub(mass)
				t.into[j] = append(t.into[j], Shipment{i, int32(j), mass})
			}
		}
	}
}

// search is Dijkstra's method on the costs less the prices. It returns the nearest sink
// that lacks mass, and moves the prices so that the path to it is tight.
func (t *Transport) search(source int32) int32 {
	open, far := t.open, t.sinkFar
	for j := range open {
		open[j], far[j] = int32(j), math.MaxInt64
	}
	t.reached = t.reached[:0]
	t.reach(source, 0, open)
	for {
		best, nearest := 0, uint64(math.MaxUint64)
		for k, j := range open {
			if key := 2*uint64(far[j]) + uint64(t.full[j]); key < nearest {
				best, nearest = k, key
			}
		}
		sink, last := open[best], len(open)-1
		if !t.need[sink].IsZero() {
			for _, j := range t.open[len(open):] {
				t.sinkPrice[j] -= far[sink] - far[j]
			}
			for _, i := range t.reached {
				t.sourcePrice[i], t.sourceFar[i] = t.sourcePrice[i]+far[sink]-t.sourceFar[i], -1
			}
			return sink
		}
		open[best], open[last] = open[last], sink
		open = open[:last]
		for _, s := range t.into[sink] {
			if t.sourceFar[s.From] < 0 {
				t.through[s.From] = sink
				t.reach(s.From, far[sink], open)
			}
		}
	}
}

func (t *Transport) reach(source int32, distance int64, open []int32) {
	t.sourceFar[source] = distance
	t.reached = append(t.reached, source)
	routes := t.routes(source)
	base := distance - t.sourcePrice[source]
	prices := t.sinkPrice
	far := t.sinkFar
	before := t.before
	for _, j := range open {
		// Written so that it compiles to no branch, which would be hard to predict.
		d := base + routes[j] - prices[j]
		known := far[j]
		from := before[j]
		if d < known {
			from = source
		}
		far[j], before[j] = min(d, known), from
	}
}

// send moves as much as the path that search found can carry.
func (t *Transport) send(source, sink int32) {
	mass := t.left[source].Min(t.need[sink])
	for i := t.before[sink]; i != source; i = t.before[t.through[i]] {
		mass = mass.Min(t.shipment(i, t.through[i]).Mass)
	}
	t.left[source], t.need[sink] = t.left[source].Sub(mass), t.need[sink].Sub(mass)
	t.mark(sink)
	for j := sink; ; {
		i := t.before[j]
		forth := t.shipment(i, j)
		forth.Mass = forth.Mass.Add(mass)
		if i == source {
			return
		}
		j = t.through[i]
		back := t.shipment(i, j)
		back.Mass = back.Mass.Sub(mass)
		if back.Mass.IsZero() {
			last := len(t.into[j]) - 1
			*back, t.into[j] = t.into[j][last], t.into[j][:last]
		}
	}
}

// shipment returns the one on a route, which it starts if there is none.
func (t *Transport) shipment(source, sink int32) *Shipment {
	for k := range t.into[sink] {
		if s := &t.into[sink][k]; s.From == source {
			return s
		}
	}
	t.into[sink] = append(t.into[sink], Shipment{From: source, To: sink})
	return &t.into[sink][len(t.into[sink])-1]
}
