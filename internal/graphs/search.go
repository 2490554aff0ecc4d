package graphs

import "slices"

// Search runs breadth-first searches of one graph, each at the cost of the part
// that it visits. It is not safe for concurrent use.
type Search struct {
	g        *Graph
	distance []int32 // -1 where the search has not been
	visited  []int32
}

// NewSearch returns a Search of g.
func NewSearch(g *Graph) *Search {
	return &Search{g: g, distance: slices.Repeat([]int32{-1}, g.N)}
}

// Ball returns the vertices within the radius of v, nearest first. The next call
// overwrites the slice.
func (s *Search) Ball(v, radius int) []int32 {
	for _, u := range s.visited {
		s.distance[u] = -1
	}
	s.spread(v, radius)
	return s.visited
}

// Distance returns the distance of v from the centre of the last ball, or -1 if
// v lies outside that ball.
func (s *Search) Distance(v int) int { return int(s.distance[v]) }

// spread visits the ball about v, avoiding every vertex that has a distance.
func (s *Search) spread(v, radius int) {
	s.distance[v] = 0
	queue := s.visited[:0]
	queue = append(queue, int32(v))
	for i := 0; i < len(queue) && int(s.distance[queue[i]]) < radius; i++ {
		next := s.distance[queue[i]] + 1
		for _, w := range s.g.Neighbours(int(queue[i])) {
			if s.distance[w] < 0 {
				s.distance[w] = next
				queue = append(queue, w)
			}
		}
	}
	s.visited = queue
}

// eachComponent calls visit with the vertices of each component, and leaves each
// vertex with its distance from the least vertex of its component.
func (s *Search) eachComponent(visit func(vertices []int32)) {
	for v := range s.g.N {
		if s.distance[v] < 0 {
			s.spread(v, s.g.N)
			visit(s.visited)
		}
	}
}

// Distances returns the distance from v to each vertex, with -1 where there is no path.
func Distances(g *Graph, v int) []int32 {
	s := NewSearch(g)
	s.spread(v, g.N)
	return s.distance
}

// Steps is [Distances] for any arcs on n vertices, which next lists by their tail.
func Steps(n int, from int32, next func(v int32) []int32) []int32 {
	steps := slices.Repeat([]int32{-1}, n)
	queue := append(make([]int32, 0, n), from)
	steps[from] = 0
	for i := 0; i < len(queue) && len(queue) < n; i++ {
		for _, v := range next(queue[i]) {
			if steps[v] < 0 {
				steps[v] = steps[queue[i]] + 1
				queue = append(queue, v)
			}
		}
	}
	return steps
}

// Components returns the component of each vertex, and how many there are. They
// are numbered in the order of their least vertices.
func Components(g *Graph) (component []int32, count int) {
	component = make([]int32, g.N)
	NewSearch(g).eachComponent(func(vertices []int32) {
		for _, v := range vertices {
			component[v] = int32(count)
		}
		count++
	})
	return component, count
}

// Connected reports whether g has at most one component.
func Connected(g *Graph) bool { return g.N == 0 || len(NewSearch(g).Ball(0, g.N)) == g.N }

// Bipartition returns a side, 0 or 1, for each vertex such that every edge
// crosses, or false if g has an odd cycle. The least vertex of each component is on side 0.
func Bipartition(g *Graph) (side []int8, ok bool) {
	side = make([]int8, g.N)
	s := NewSearch(g)
	s.eachComponent(func(vertices []int32) {
		for _, v := range vertices {
			side[v] = int8(s.distance[v] & 1)
		}
	})
	if slices.ContainsFunc(g.Edges, func(e Edge) bool { return side[e.U] == side[e.V] }) {
		return nil, false
	}
	return side, true
}
