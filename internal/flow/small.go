package flow

import "math/bits"

// maxSmall is the most vertices for which a [Network] also keeps its open arcs as
// sets of bits. A wave then looks at vertices and pushes, never at idle arcs.
const maxSmall = 256

type set [maxSmall / 64]uint64

// put makes v a member if amount is positive, and otherwise not.
func (s *set) put(v uint8, amount int64) {
	s[v>>6] = s[v>>6]&^(1<<(v&63)) | uint64(-amount)>>63<<(v&63)
}

type small struct {
	arc      [][maxSmall]uint16 // from one vertex to another
	to, from [maxSmall]set      // the neighbours with room on the arc from v, or to v
	levels   [maxSmall + 1]set
}

func newSmall(g *Graph) *small {
	s := &small{arc: make([][maxSmall]uint16, g.Len())}
	for v := range s.arc {
		for a := g.Offsets[v]; a < g.Offsets[v+1]; a++ {
			s.arc[v][g.Targets[a]] = uint16(a)
		}
	}
	return s
}

// mark records the room on the arc from v to u, and on its opposite.
func (s *small) mark(v, u uint8, forward, back int64) {
	s.to[v].put(u, forward)
	s.from[u].put(v, forward)
	s.to[u].put(v, back)
	s.from[v].put(u, back)
}

// smallWave is [Network.wave] on sets. It sets n.level only if nothing moved.
func (n *Network) smallWave(sign int64) bool {
	s := n.small
	down, up := &s.to, &s.from
	if sign < 0 {
		down, up = up, down
	}
	var unseen, deficit, spare set
	for w := 0; 64*w < len(n.excess); w++ {
		var free, less, more uint64
		for v := min(64*w+64, len(n.excess)) - 1; v >= 64*w; v-- {
			e := sign * n.excess[v]
			free = free<<1 | uint64(^n.Sides[v]&1)
			less = less<<1 | uint64(e)>>63
			more = more<<1 | uint64(-e)>>63
		}
		unseen[w], deficit[w], spare[w] = free&^less, free&less, free&more
	}
	depth := 0
	for s.levels[0] = deficit; s.levels[depth] != (set{}); depth++ {
		var a, b, c, d uint64
		for w, word := range &s.levels[depth] {
			for ; word != 0; word &= word - 1 {
				row := &up[uint8(64*w+bits.TrailingZeros64(word))]
				a |= row[0]
				b |= row[1]
				c |= row[2]
				d |= row[3]
			}
		}
		s.levels[depth+1] = set{a & unseen[0], b & unseen[1], c & unseen[2], d & unseen[3]}
		unseen = set{unseen[0] &^ a, unseen[1] &^ b, unseen[2] &^ c, unseen[3] &^ d}
	}
	pushes := 0
	for level := depth - 1; level > 0; level-- {
		below := &s.levels[level-1]
		for w, word := range &s.levels[level] {
			for word &= spare[w]; word != 0; word &= word - 1 {
				v := uint8(64*w + bits.TrailingZeros64(word))
				pushes += n.drain(v, sign, down, up, below, &spare)
			}
		}
	}
	n.Work += int64(2*len(n.excess) + 6*pushes)
	if pushes > 0 {
		return true
	}
	for v, side := range n.Sides {
		n.level[v] = int32(unseen[v>>6]>>(v&63)&1)*unreached + int32(side&1)*pinned
	}
	return false
}

// drain pushes the excess of v to vertices below, and returns the number of pushes.
func (n *Network) drain(v uint8, sign int64, down, up *[maxSmall]set, below, spare *set) (pushes int) {
	left, arcs := sign*n.excess[v], &n.small.arc[v]
	for w := range below {
		for word := down[v][w] & below[w]; word != 0; word &= word - 1 {
			u := uint8(64*w + bits.TrailingZeros64(word))
			bit := word & -word
			a := arcs[u]
			room := n.capacity[a] - sign*n.flow[a]
			amount := min(left, room)
			n.flow[a] += sign * amount
			n.flow[n.g.Reverse[a]] -= sign * amount
			n.excess[u] += sign * amount
			spare[w] |= bit
			up[v][w] |= bit
			down[u][v>>6] |= 1 << (v & 63)
			pushes++
			if room > left {
				n.excess[v] = 0
				return pushes
			}
			down[v][w] &^= bit
			up[u][v>>6] &^= 1 << (v & 63)
			left -= amount
			if left == 0 {
				n.excess[v] = 0
				return pushes
			}
		}
	}
	n.excess[v] = sign * left
	return pushes
}
