package graphs

import "slices"

// A remainder is a graph from which vertices are being removed.
type remainder struct {
	*Graph
	removed []bool
	degree  []int // among the vertices that are left
}

func newRemainder(g *Graph) *remainder {
	r := &remainder{g, make([]bool, g.N), make([]int, g.N)}
	for v := range g.N {
		r.degree[v] = g.Degree(v)
	}
	return r
}

// left returns the neighbours of a vertex that are left.
func (r *remainder) left(v int32) []int32 {
	return slices.DeleteFunc(slices.Clone(r.Neighbours(int(v))), func(w int32) bool { return r.removed[w] })
}

// remove removes a vertex, and then each vertex that this leaves with one neighbour, and so on no cycle.
func (r *remainder) remove(v int32) {
	r.removed[v] = true
	for stack := []int32{v}; len(stack) > 0; {
		v = stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, w := range r.Neighbours(int(v)) {
			r.degree[w]--
			if !r.removed[w] && r.degree[w] <= 1 {
				r.removed[w] = true
				stack = append(stack, w)
			}
		}
	}
}

// Girth returns the length of a shortest cycle, or 0 for a forest. A breadth-first search from a
// vertex finds a cycle no longer than any through it, and the vertex is then removed.
func Girth(g *Graph) int {
	r := newRemainder(g)
	for v := range int32(g.N) {
		if !r.removed[v] && r.degree[v] <= 1 {
			r.remove(v)
		}
	}
	girth := g.N + 1
	level := make([]int, g.N) // 1 for the root, and 0 if not reached
	for root := range int32(g.N) {
		if r.removed[root] {
			continue
		}
		level[root] = 1
		queue := []int32{root}
		for i := 0; i < len(queue) && 2*level[queue[i]]-1 < girth; i++ {
			v := queue[i]
			for _, w := range r.left(v) {
				if level[w] == 0 {
					level[w] = level[v] + 1
					queue = append(queue, w)
				} else if level[w] >= level[v] {
					girth = min(girth, level[v]+level[w]-1)
				}
			}
		}
		for _, v := range queue {
			level[v] = 0
		}
		r.remove(root)
	}
	if girth > g.N {
		return 0
	}
	return girth
}

// ChordalBipartite reports whether a graph is bipartite and has no induced cycle longer than 4.
// That is so just if it can be emptied by removing vertices whose neighbours have nested
// neighbourhoods (Uehara 2002). No such vertex is on a long induced cycle, so any order will do.
func ChordalBipartite(g *Graph) bool {
	if _, ok := Bipartition(g); !ok {
		return false
	}
	r := newRemainder(g)
	for progress := true; progress; {
		progress = false
		for v := range int32(g.N) {
			if !r.removed[v] && r.hasNestedNeighbours(v) {
				r.remove(v)
				progress = true
			}
		}
	}
	return !slices.Contains(r.removed, false)
}

func (r *remainder) hasNestedNeighbours(v int32) bool {
	neighbours := r.left(v)
	slices.SortFunc(neighbours, func(a, b int32) int { return r.degree[a] - r.degree[b] })
	for i := 1; i < len(neighbours); i++ {
		larger := r.Neighbours(int(neighbours[i]))
		for _, w := range r.left(neighbours[i-1]) {
			if _, shared := slices.BinarySearch(larger, w); !shared {
				return false
			}
		}
	}
	return true
}
