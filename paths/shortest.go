package paths

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
)

// Shortest returns the scheme that takes the least of the shortest routes, in the
// order of the states. It fits every chain.
func Shortest() Scheme {
	return Scheme{"shortest", func(p *Problem) (plan, error) {
		if p.kind == oddWalks && p.m.Reversible {
			return p.foldedWalks(), nil
		}
		return p.shortestTrees(), nil
	}}
}

// shortestTrees finds the routes from each source by one breadth-first search.
func (p *Problem) shortestTrees() plan {
	g := p.network()
	return plan{
		newSender: func() sender {
			t := g.newTree()
			return func(c *accumulator, x int32) error {
				if y := t.shortest(x, c.demands); y >= 0 {
					return p.noRoute(x, y)
				}
				c.tree(x, t)
				return nil
			}
		},
		newRouter: func() router {
			t := g.newTree()
			return func(x, y int32, visit func([]int32, nat)) error {
				if len(t.nodes) == 0 || t.root() != x {
					t.shortest(x, p.demands(x, nil))
				}
				if t.end(y) < 0 {
					return p.noRoute(x, y)
				}
				visit(t.arcsAt(t.places(t.end(y), nil)), unit)
				return nil
			}
		},
	}
}

// SelfLoops returns the odd walks that are each one loop, for which η is
// 1/min P(x,x) (Greenhill 2013, equation 2). It fits if every state has a loop.
func SelfLoops() Scheme {
	const name = "self-loop"
	return Scheme{name, func(p *Problem) (plan, error) {
		if p.kind != oddWalks {
			return plan{}, unfit(name, errors.New("it gives only closed walks"))
		}
		for x := range p.m.Len() {
			if p.none == "" && !p.hasLoop(int32(x)) { // if no walk exists, that is the answer
				return plan{}, unfit(name, fmt.Errorf("the state %s has no loop", p.m.Spell(x)))
			}
		}
		return p.foldedWalks(), nil
	}}
}

// foldedWalks finds the shortest odd walks of a chain in which every step can be
// taken back.
//
// Such a walk goes out from x for k steps, takes one step between states that are
// both k from x, and comes back in k. So a breadth-first search need go only half
// as deep as the walk is long. It meets states in the order of their least routes,
// so the first that has such a step is the one to turn at.
func (p *Problem) foldedWalks() plan {
	toLoop := sync.OnceValue(p.distancesToLoops)
	searched := new(atomic.Int64)
	return plan{searched: searched, newRouter: func() router {
		f := &oddWalkSearch{p: p, searched: searched}
		return func(x, _ int32, visit func([]int32, nat)) error {
			if p.hasLoop(x) {
				f.walk = append(f.walk[:0], p.loop(x))
			} else if !f.search(x, toLoop()) {
				return p.noRoute(x, x)
			}
			visit(f.walk, unit)
			return nil
		}
	}}
}

// distancesToLoops returns each state's distance from the nearest loop, if the
// transitions alone make a bipartite graph, and otherwise nil. Every odd walk must
// then turn at a loop, and the search can head straight for the nearest.
func (p *Problem) distancesToLoops() []int32 {
	distance := make([]int32, p.m.Len())
	var queue []int32
	colouring := true
	// spread numbers what the queue reaches. While colouring, it stops at a step
	// within a level, and reports it.
	spread := func() (odd bool) {
		for i := 0; i < len(queue) && !odd; i++ {
			_, targets := p.m.Row(int(queue[i]))
			for _, y := range targets {
				if distance[y] == 0 {
					distance[y] = distance[queue[i]] + 1
					queue = append(queue, y)
				}
				odd = odd || colouring && distance[y] == distance[queue[i]]
			}
		}
		return odd
	}
	for x := range distance {
		if distance[x] == 0 {
			distance[x] = 1
			queue = append(queue[:0], int32(x))
			if spread() {
				return nil
			}
		}
	}
	clear(distance)
	queue, colouring = queue[:0], false
	for x := range int32(len(distance)) {
		if p.hasLoop(x) {
			distance[x], queue = 1, append(queue, x)
		}
	}
	spread()
	return distance
}

// An oddWalkSearch searches for one odd walk at a time.
type oddWalkSearch struct {
	p        *Problem
	searched *atomic.Int64 // about how many transitions all searches have looked at
	// level is floor + 1 + each state's distance from the source, and at most floor if
	// the search has not met it. Raising the floor so forgets a search.
	level []int32
	floor int32
	queue []visit
	walk  []int32
}

// A visit is a state, with the place in the queue of the one before, and the arc from that.
type visit struct{ state, parent, arc int32 }

// search sets walk to the shortest odd walk of x, and reports whether there is one.
// toLoop is the result of [Problem.distancesToLoops].
func (f *oddWalkSearch) search(x int32, toLoop []int32) bool {
	m := f.p.m
	if f.level == nil {
		f.level = make([]int32, m.Len())
		f.queue = make([]visit, m.Len())
	}
	if f.floor > math.MaxInt32-int32(m.Len())-2 {
		clear(f.level)
		f.floor = 0
	}
	offsets := m.Offsets
	targets := m.Targets
	level := f.level
	queue := f.queue
	floor := f.floor
	found := 1
	level[x], queue[0] = floor+1, visit{state: x}
	loopless := len(m.Holds.Floats) == 1 // x has none
	for i := 0; i < found; i++ {
		u := queue[i].state
		first := offsets[u]
		here := level[u]
		turn := int32(-1)
		for k, y := range targets[first:offsets[u+1]] {
			if there := level[y]; there == here {
				turn = int32(first + k)
				break
			} else if there <= floor && (toLoop == nil || toLoop[y] < toLoop[u]) {
				level[y], queue[found] = here+1, visit{y, int32(i), int32(first + k)}
				found++
			}
		}
		if !loopless && f.p.hasLoop(u) && (turn < 0 || u < m.Targets[turn]) {
			turn = f.p.loop(u)
		}
		if turn >= 0 {
			f.fold(int32(i), turn, here-floor-1)
			f.floor = here + 1
			f.searched.Add(int64(i) * int64(1+len(targets)/len(level)))
			return true
		}
	}
	f.floor = level[queue[found-1].state]
	return false
}

// fold makes the walk that turns at place i of the queue, k steps out, and returns by
// the least states. Both halves are traced at once, so that their reads overlap.
func (f *oddWalkSearch) fold(i, turn, k int32) {
	offsets := f.p.m.Offsets
	targets := f.p.m.Targets
	level := f.level
	queue := f.queue
	walk := slices.Grow(f.walk[:0], int(2*k+1))[:2*k+1]
	walk[k] = turn
	u, floor := f.p.head(turn), f.floor
	for step := int32(1); step <= k; step++ {
		e, want := offsets[u], floor+1+k-step
		for level[targets[e]] != want {
			e++
		}
		u, walk[k+step] = targets[e], int32(e)
		i, walk[k-step] = queue[i].parent, queue[i].arc
	}
	f.walk = walk
}
