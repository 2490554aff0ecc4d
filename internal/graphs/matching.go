package graphs

import (
	"context"
	"math/rand/v2"
	"slices"
)

// MaximumMatching returns a largest matching of g as the mate of each vertex, or
// -1 where it has none. A random source varies the matching, by no particular
// law; with nil the result is always the same. It fails only if ctx ends.
//
// After a greedy start, each phase grows Edmonds' alternating trees from all the
// free vertices at once. Two trees that meet give an augmenting path and take no
// further part in the phase. A phase in which none meet is a complete search, and
// so proves the matching maximum. A bipartite graph has no blossoms and pays
// nothing for them.
func MaximumMatching(ctx context.Context, g *Graph, random *rand.Rand) ([]int32, error) {
	order := identity(g.N)
	if random != nil {
		random.Shuffle(g.N, func(i, j int) { order[i], order[j] = order[j], order[i] })
	}
	m := matcher{g: g, mate: slices.Repeat([]int32{-1}, g.N)}
	if err := m.greedy(ctx, order, random); err != nil {
		return nil, err
	}
	free := order
	for {
		free = slices.DeleteFunc(free, func(v int32) bool { return m.mate[v] >= 0 || g.Degree(int(v)) == 0 })
		if len(free) < 2 {
			return m.mate, nil
		}
		grew, err := m.phase(ctx, free)
		if err != nil {
			return nil, err
		}
		if !grew {
			return m.mate, nil
		}
	}
}

// A matcher holds a matching and the alternating trees of one phase. An even vertex is an even way from its root.
type matcher struct {
	g    *Graph
	mate []int32

	tree    []int32 // a vertex's tree in this phase, counted from 1; 0 for none
	spent   []bool  // by tree: it has been augmented
	even    []bool
	way     []Edge // how an even vertex leads to its root; see flip
	base    forest // the blossoms, each with its base as root
	passed  []int  // by base: the last walk in commonBase to pass it
	walks   int
	queue   []int32 // the even vertices
	odd     []int32
	pending []Edge
}

// pollEvery is the number of vertices handled between looks at the context.
const pollEvery = 1 << 10

// greedy matches the vertices in order, except that one with a single free
// neighbour goes first, which never costs anything (Karp and Sipser's rule).
func (m *matcher) greedy(ctx context.Context, order []int32, random *rand.Rand) error {
	choices := make([]int32, m.g.N)
	var forced []int32
	for _, v := range order {
		choices[v] = int32(m.g.Degree(int(v)))
		if choices[v] == 1 {
			forced = append(forced, v)
		}
	}
	for step := 0; len(order) > 0; step++ {
		if step%pollEvery == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		v := order[0]
		if last := len(forced) - 1; last >= 0 {
			v, forced = forced[last], forced[:last]
		} else {
			order = order[1:]
		}
		if m.mate[v] >= 0 || choices[v] == 0 {
			continue
		}
		skip := 0
		if random != nil {
			skip = random.IntN(int(choices[v]))
		}
		u := m.freeNeighbour(v, skip)
		m.mate[u], m.mate[v] = v, u
		for _, end := range [2]int32{u, v} {
			for _, w := range m.g.Neighbours(int(end)) {
				choices[w]--
				if choices[w] == 1 {
					forced = append(forced, w)
				}
			}
		}
	}
	return nil
}

// freeNeighbour returns a free neighbour of v, after passing over so many.
func (m *matcher) freeNeighbour(v int32, skip int) int32 {
	neighbours := m.g.Neighbours(int(v))
	return neighbours[slices.IndexFunc(neighbours, func(u int32) bool {
		if m.mate[u] < 0 {
			skip--
		}
		return skip < 0
	})]
}

// startTrees clears the last phase's trees and starts one at each free vertex.
func (m *matcher) startTrees(free []int32) {
	if n := m.g.N; m.tree == nil {
		m.tree = make([]int32, n)
		m.even = make([]bool, n)
		m.way = make([]Edge, n)
		m.base = identity(n)
		m.passed = make([]int, n)
	}
	for _, v := range m.odd {
		m.tree[v] = 0
	}
	for _, v := range m.queue {
		m.tree[v] = 0
		m.even[v] = false
		m.base[v] = v
	}
	m.queue = m.queue[:0]
	m.odd = m.odd[:0]
	m.spent = zeroed(m.spent, len(free)+1)
	for i, v := range free {
		m.makeEven(v, int32(i+1), Edge{-1, -1})
	}
}

func (m *matcher) makeEven(v, tree int32, way Edge) {
	m.tree[v] = tree
	m.even[v] = true
	m.way[v] = way
	m.queue = append(m.queue, v)
}

// phase grows a tree from each free vertex, and reports whether the matching grew.
func (m *matcher) phase(ctx context.Context, free []int32) (grew bool, err error) {
	m.startTrees(free)
	for i := 0; i < len(m.queue); i++ {
		if i%pollEvery == 0 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		v := m.queue[i]
		tree := m.tree[v]
		for _, w := range m.g.Neighbours(int(v)) {
			if m.spent[tree] {
				break
			}
			switch other := m.tree[w]; {
			case other == 0:
				m.tree[w] = tree
				m.odd = append(m.odd, w)
				m.makeEven(m.mate[w], tree, Edge{v, -1})
			case !m.even[w] || m.spent[other]:
			case other == tree:
				m.shrink(v, w)
			default:
				m.flip(v, w)
				m.spent[tree], m.spent[other] = true, true
				grew = true
			}
		}
	}
	return grew, nil
}

// above returns the base of the next blossom towards the root, or -1.
func (m *matcher) above(base int32) int32 {
	if v := m.way[base].U; v >= 0 {
		return m.base.root(v)
	}
	return -1
}

// commonBase climbs from two bases by turns, so its cost is that of the blossom.
func (m *matcher) commonBase(a, b int32) int32 {
	m.walks++
	for ; ; a, b = b, a {
		if a < 0 {
			continue
		}
		if m.passed[a] == m.walks {
			return a
		}
		m.passed[a] = m.walks
		a = m.above(a)
	}
}

// shrink merges the odd cycle that the edge vw closes into one blossom.
func (m *matcher) shrink(v, w int32) {
	a, b := m.base.root(v), m.base.root(w)
	if a == b {
		return
	}
	top := m.commonBase(a, b)
	for _, base := range [2]int32{a, b} {
		for ; base != top; base = m.above(base) {
			odd := m.mate[base]
			m.makeEven(odd, m.tree[v], Edge{v, w})
			m.base[base], m.base[odd] = top, top
		}
	}
}

// flip augments along the edge vw and the paths from its ends to their roots.
//
// An even vertex that was reached through its mate has the way {U, -1}, where U
// is that mate's parent. One that became even in a blossom has the edge that closed
// the blossom: flipping from both its ends does the whole detour, because the
// side that holds the vertex stops on finding it rematched (Gabow's labelling).
func (m *matcher) flip(v, w int32) {
	stack := m.pending[:0]
	stack = append(stack, Edge{w, v}, Edge{v, w})
	for len(stack) > 0 {
		e := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		old := m.mate[e.U]
		m.mate[e.U] = e.V
		if old < 0 || m.mate[old] != e.U {
			continue
		}
		if way := m.way[e.U]; way.V < 0 {
			m.mate[old] = way.U
			stack = append(stack, Edge{way.U, old})
		} else {
			stack = append(stack, Edge{way.V, way.U}, way)
		}
	}
	m.pending = stack
}
