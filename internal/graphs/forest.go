package graphs

// A Forest is a graph with no cycle, in which the least vertex of each tree is its root.
type Forest struct {
	Order  []int32 // the vertices, each after its parent
	Parent []int32 // by vertex; −1 at a root
}

// Rooted returns g as a forest, or nil if it has a cycle.
func Rooted(g *Graph) *Forest {
	if len(g.Edges) >= max(1, g.N) {
		return nil
	}
	f := &Forest{Parent: make([]int32, g.N)}
	search, trees := NewSearch(g), 0
	search.eachComponent(func(vertices []int32) {
		f.Order = append(f.Order, vertices...)
		f.Parent[vertices[0]] = -1
		trees++
	})
	if len(g.Edges) != g.N-trees {
		return nil
	}
	for _, e := range g.Edges {
		if search.distance[e.U] < search.distance[e.V] {
			f.Parent[e.V] = e.U
		} else {
			f.Parent[e.U] = e.V
		}
	}
	return f
}
