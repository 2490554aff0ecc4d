package flow

import (
	"context"
	"math/big"
	"slices"
)

// MinCut returns the sides of a set S that minimises capacity(S, Sᶜ) − supply(S)
// and agrees with the pins, by Dinic's algorithm in integers of any size. It also
// returns the number of steps that it took. It asks for the supplies of free
// vertices and the capacities of their arcs, modifies none, and fails only if ctx ends.
func MinCut(
	ctx context.Context, g *Graph, capacity, supply func(int) *big.Int, pins []Side,
) (sides []Side, steps int64, err error) {
	d := &dinic{
		g: g, room: make([]big.Int, len(g.Targets)), excess: make([]big.Int, g.Len()),
		level: make([]int32, g.Len()), next: make([]int, g.Len()),
	}
	for v, pin := range pins {
		if pin != Free {
			continue
		}
		excess := d.excess[v].Set(supply(v))
		for a := g.Offsets[v]; a < g.Offsets[v+1]; a++ {
			d.steps++
			switch pins[g.Targets[a]] {
			case Inside:
				excess.Add(excess, capacity(a))
			case Outside:
				excess.Sub(excess, capacity(a))
			default:
				d.room[a].Set(capacity(a))
			}
		}
	}
	for d.label() {
		for v := range pins {
			for d.excess[v].Sign() > 0 && d.level[v] != unreached {
				if err := ctx.Err(); err != nil {
					return nil, d.steps, err
				}
				d.augment(int32(v))
			}
		}
	}
	sides = slices.Clone(pins)
	for v, pin := range pins {
		if pin == Free {
			sides[v] = Outside
			if d.level[v] == unreached {
				sides[v] = Inside
			}
		}
	}
	return sides, d.steps, nil
}

type dinic struct {
	g            *Graph
	room, excess []big.Int // both zero at pinned vertices
	level        []int32   // the distance to a deficit along arcs with room
	next         []int     // each vertex's first arc that may still lead down
	path         []int
	amount       big.Int
	steps        int64
}

// label sets the levels, and reports whether any excess can reach a deficit.
func (d *dinic) label() (found bool) {
	var queue []int32
	for v := range d.level {
		d.level[v], d.next[v] = unreached, d.g.Offsets[v]
		if d.excess[v].Sign() < 0 {
			d.level[v] = 0
			queue = append(queue, int32(v))
		}
	}
	for i := 0; i < len(queue); i++ {
		v := queue[i]
		d.steps += int64(d.g.Offsets[v+1] - d.g.Offsets[v])
		found = found || d.excess[v].Sign() > 0
		for a := d.g.Offsets[v]; a < d.g.Offsets[v+1]; a++ {
			if u := d.g.Targets[a]; d.level[u] == unreached && d.room[d.g.Reverse[a]].Sign() > 0 {
				d.level[u] = d.level[v] + 1
				queue = append(queue, u)
			}
		}
	}
	return found
}

// augment sends excess from source down one path to a deficit. Dead ends lose
// their levels, and so does the source if there is no path.
func (d *dinic) augment(source int32) {
	d.path = d.path[:0]
	v := source
	for d.excess[v].Sign() >= 0 {
		d.steps++
		a := d.next[v]
		switch {
		case a == d.g.Offsets[v+1]:
			d.level[v] = unreached
			if v == source {
				return
			}
			last := len(d.path) - 1
			v = d.g.Targets[d.g.Reverse[d.path[last]]]
			d.path = d.path[:last]
		case d.level[d.g.Targets[a]] == d.level[v]-1 && d.room[a].Sign() > 0:
			v = d.g.Targets[a]
			d.path = append(d.path, a)
		default:
			d.next[v]++
		}
	}
	amount := d.amount.Neg(&d.excess[v])
	if d.excess[source].Cmp(amount) < 0 {
		amount.Set(&d.excess[source])
	}
	for _, a := range d.path {
		if d.room[a].Cmp(amount) < 0 {
			amount.Set(&d.room[a])
		}
	}
	for _, a := range d.path {
		back := &d.room[d.g.Reverse[a]]
		d.room[a].Sub(&d.room[a], amount)
		back.Add(back, amount)
	}
	d.excess[source].Sub(&d.excess[source], amount)
	d.excess[v].Add(&d.excess[v], amount)
}
