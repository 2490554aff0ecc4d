package conductance

import (
	"context"
	"slices"

	"github.com/oddwalk/oddwalk/internal/flow"
)

// A node is the family of sets that agree with some pins.
type node struct {
	pins  []pin
	slope float64 // where to start looking, over the target's scale
	floor float64 // no set of the family has a ratio below floor·φ
}

type pin struct {
	vertex int32
	side   flow.Side
	role   role
}

// A role says why a vertex was pinned.
type role uint8

const (
	forced       role = iota // nothing is lost by it
	firstBranch              // the other side is still to come
	secondBranch             // the other side came before
)

// A brancher explores nodes depth first, on one goroutine.
type brancher struct {
	*target
	ctx     context.Context
	network *flow.Network
	order   []int32   // the vertices, heaviest first
	group   [][]int32 // some of the symmetries
	budget  int64

	pins     []pin
	branches []pin   // those that were not forced
	loose    []int64 // each vertex's capacity to free vertices
	held     [2]point
	earlier  [][2]point // held, before each pin
	watches  []watch    // a stack, with those of the node in hand from watched on
	watched  int

	outcome
}

// An outcome is what came of exploring a node.
type outcome struct {
	open   []node      // what is left of it
	better []flow.Side // a set that beats φ
	work   int64
}

// explore works on a node until it is done, has beaten φ or has spent its budget.
// It starts from no flow, so the outcome depends on nothing that went before.
func (b *brancher) explore(start node) outcome {
	b.network.Reset(b.rounded)
	b.outcome, b.held = outcome{}, [2]point{}
	b.pins = b.pins[:0]
	b.branches = b.branches[:0]
	b.earlier = b.earlier[:0]
	b.loose = append(b.loose[:0], b.degree...)
	b.watches, b.watched = b.watches[:0], 0
	for element := range b.group {
		b.watches = append(b.watches, watch{int32(element), 1})
	}
	for _, p := range start.pins {
		b.pin(p)
	}
	b.visit(start.slope*b.scale, start.floor)
	b.work += b.network.Work
	return b.outcome
}

func (b *brancher) visit(slope, floor float64) {
	spent := b.work > 0 && b.work+b.network.Work > b.budget // the first node is always visited
	if b.better != nil || spent || b.ctx.Err() != nil {
		b.open = append(b.open, node{slices.Clone(b.pins), slope / b.scale, floor})
		return
	}
	b.work += 64
	defer func(pins, watched, watches int) {
		b.unpinTo(pins)
		b.watched, b.watches = watched, b.watches[:watches]
	}(len(b.pins), b.watched, len(b.watches))
	if !b.bound(&slope, &floor) {
		return
	}
	if b.better != nil || b.ctx.Err() != nil {
		b.visit(slope, floor) // the node stays open
		return
	}
	v, side := b.choose()
	depth := len(b.pins)
	b.pin(pin{v, side, firstBranch})
	b.visit(slope, floor)
	b.unpinTo(depth)
	b.pin(pin{v, -side, secondBranch})
	b.visit(slope, floor)
}

// choose returns the vertex to branch on, and the side to try first. It takes the one
// that would open most capacity to the flow, or fix most mass.
func (b *brancher) choose() (int32, flow.Side) {
	best, top := int32(-1), -1.0
	for _, v := range b.order {
		if b.network.Sides[v] != flow.Free {
			continue
		}
		if score := float64(b.loose[v]+b.degree[v]/8) + b.scale*b.weight[v]; score > top {
			best, top = v, score
		}
	}
	b.work += int64(len(b.order))
	return best, b.network.Side(best)
}

// end returns the place in held of the vertices pinned on a side: their mass, and
// the capacity between them and all others.
func end(side flow.Side) int { return int(1-side) / 2 }

func (b *brancher) pin(p pin) {
	v := p.vertex
	b.pins = append(b.pins, p)
	b.earlier = append(b.earlier, b.held)
	if p.role != forced {
		b.branches = append(b.branches, p)
	}
	change := b.degree[v]
	for a := b.Offsets[v]; a < b.Offsets[v+1]; a++ {
		u := b.Targets[a]
		b.loose[u] -= b.rounded[a]
		if b.network.Sides[u] == p.side {
			change -= 2 * b.rounded[a]
		}
	}
	held := &b.held[end(p.side)]
	held.mass += b.weight[v]
	held.capacity += float64(change)
	b.network.Pin(v, p.side)
}

func (b *brancher) unpinTo(depth int) {
	for last := len(b.pins) - 1; last >= depth; last-- {
		p := b.pins[last]
		if p.role != forced {
			b.branches = b.branches[:len(b.branches)-1]
		}
		for a := b.Offsets[p.vertex]; a < b.Offsets[p.vertex+1]; a++ {
			b.loose[b.Targets[a]] += b.rounded[a]
		}
		b.network.Unpin(p.vertex)
		b.held = b.earlier[last]
		b.pins = b.pins[:last]
		b.earlier = b.earlier[:last]
	}
}
