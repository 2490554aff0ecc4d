package graphs

import (
	"cmp"
	"math/bits"
	"slices"
)

// HasFourCycle reports whether g has a cycle of four edges, chords or not.
//
// Take the cycle's highest vertex v, by degree: two paths of two edges lead from
// v to the opposite corner. Each edge is followed only towards its end of lower
// degree, so a hub is never scanned from its many neighbours.
func HasFourCycle(g *Graph) bool {
	rank := func(v int32) int64 { return int64(g.Degree(int(v)))<<32 | int64(v) }
	reached := slices.Repeat([]int32{-1}, g.N)
	for v := range int32(g.N) {
		for _, u := range g.Neighbours(int(v)) {
			if rank(u) > rank(v) {
				continue
			}
			for _, w := range g.Neighbours(int(u)) {
				if w != v && reached[w] == v {
					return true
				}
				reached[w] = v
			}
		}
	}
	return false
}

// Claw returns an induced claw, as its centre and then three neighbours of which
// no two are adjacent, or false if g is claw-free.
//
// A greedy pass over all centres comes first, in linear time but for binary
// searches. If it fails at a vertex of degree d, then g has some d²/8 edges, so
// the exhaustive pass can afford a d×d table of bits.
func Claw(g *Graph) (claw [4]int, found bool) {
	// A leaf of a claw misses two other vertices.
	canBeLeaf := func(v int32) bool { return g.Degree(int(v)) < g.N-2 }
	var centres []int
	var leaves []int32
	for v := range g.N {
		leaves = leaves[:0]
		for _, u := range g.Neighbours(v) {
			if canBeLeaf(u) {
				leaves = append(leaves, u)
			}
		}
		if len(leaves) < 3 {
			continue
		}
		if triple, ok := greedyTriple(g, leaves); ok {
			return newClaw(v, triple), true
		}
		centres = append(centres, v)
	}

	// A dense graph gets one table for all its centres.
	table := nonNeighbours{place: make([]int32, g.N)}
	dense := len(centres) > 0 && g.N*g.N <= 64*len(g.Edges)
	if dense {
		table.fill(g, identity(g.N))
	}
	for _, v := range centres {
		if !dense {
			table.fill(g, g.Neighbours(v))
		}
		if triple, ok := table.triple(g.Neighbours(v)); ok {
			return newClaw(v, triple), true
		}
	}
	return claw, false
}

func newClaw(centre int, leaves [3]int32) [4]int {
	slices.Sort(leaves[:])
	return [4]int{centre, int(leaves[0]), int(leaves[1]), int(leaves[2])}
}

// greedyTriple looks for three independent candidates, taking one of least
// degree each time. It overwrites the candidates.
func greedyTriple(g *Graph, candidates []int32) (triple [3]int32, ok bool) {
	byDegree := func(a, b int32) int { return cmp.Compare(g.Degree(int(a)), g.Degree(int(b))) }
	for i := range triple {
		if len(candidates) == 0 {
			return triple, false
		}
		v := slices.MinFunc(candidates, byDegree)
		triple[i] = v
		isRuledOut := func(u int32) bool { return u == v || g.EdgeNumber(int(v), int(u)) >= 0 }
		candidates = slices.DeleteFunc(candidates, isRuledOut)
	}
	return triple, true
}

// nonNeighbours holds, for each of an ascending list of vertices, the later ones that
// are not adjacent to it, as a row of bits. Bits past the end of the list are junk.
type nonNeighbours struct {
	vertices []int32
	place    []int32 // in vertices, plus one; 0 for the others
	words    int
	rows     []uint64 // then two spare rows
}

func (s *nonNeighbours) row(i int) []uint64 { return s.rows[i*s.words : (i+1)*s.words] }

// fill makes the table anew, for the given vertices.
func (s *nonNeighbours) fill(g *Graph, vertices []int32) {
	for _, v := range s.vertices {
		s.place[v] = 0
	}
	for i, v := range vertices {
		s.place[v] = int32(i + 1)
	}
	s.vertices = vertices
	s.words = (len(vertices) + 63) / 64
	s.rows = zeroed(s.rows, (len(vertices)+2)*s.words)
	for i, v := range vertices {
		row := s.row(i)
		row[i/64] = ^uint64(1) << (i % 64)
		for w := i/64 + 1; w < s.words; w++ {
			row[w] = ^uint64(0)
		}
		later, _ := slices.BinarySearch(g.Neighbours(int(v)), v)
		for _, u := range g.Neighbours(int(v))[later:] {
			if j := s.place[u] - 1; j >= 0 {
				row[j>>6] &^= 1 << (j & 63)
			}
		}
	}
}

// triple returns three independent vertices among the candidates, if there are any.
func (s *nonNeighbours) triple(candidates []int32) (triple [3]int32, ok bool) {
	allowed := s.row(len(s.vertices))
	second := s.row(len(s.vertices) + 1)
	clear(allowed)
	for _, v := range candidates {
		i := s.place[v] - 1
		allowed[i>>6] |= 1 << (i & 63)
	}
	for _, a := range candidates {
		for w, word := range s.row(int(s.place[a] - 1)) {
			second[w] = word & allowed[w]
		}
		for w, word := range second {
			for ; word != 0; word &= word - 1 {
				b := 64*w + bits.TrailingZeros64(word)
				row := s.row(b)
				for x := w; x < len(row); x++ {
					if third := row[x] & second[x]; third != 0 {
						return [3]int32{a, s.vertices[b], s.vertices[64*x+bits.TrailingZeros64(third)]}, true
					}
				}
			}
		}
	}
	return triple, false
}
