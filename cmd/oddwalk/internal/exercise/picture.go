package exercise

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/oddwalk/oddwalk/internal/graphs"
)

// A picture is a block that shows a small graph.
type picture struct{ graph *graphs.Graph }

// The size of a drawing and the radius of a vertex, in printer's points.
const (
	drawingWidth, drawingHeight = 130, 86
	vertexRadius                = 7
)

// A drawing has a centre for each vertex, and a line from rim to rim for each edge.
type drawing struct {
	vertices []r2.Vec
	edges    [][2]r2.Vec
}

// setOn puts the vertices round an ellipse, in the order that has the fewest
// crossings and then the shortest edges.
func (b picture) setOn(p page) {
	g := b.graph
	cost := func(place []int) (total int) {
		for i, e := range g.Edges {
			from := min(place[e.U], place[e.V])
			to := max(place[e.U], place[e.V])
			total += min(to-from, g.N-to+from)
			side := func(v int32) int { return (place[v] - from) * (place[v] - to) }
			for _, f := range g.Edges[:i] {
				if side(f.U)*side(f.V) < 0 {
					total += g.N * g.N
				}
			}
		}
		return total
	}
	var d drawing
	for _, place := range slices.MinFunc(combin.Permutations(g.N, g.N),
		func(a, b []int) int { return cost(a) - cost(b) }) {
		sin, cos := math.Sincos(2 * math.Pi * float64(place) / float64(g.N))
		d.vertices = append(d.vertices, r2.Vec{
			X: drawingWidth/2 - (drawingWidth/2-vertexRadius-1)*cos,
			Y: drawingHeight/2 + (drawingHeight/2-vertexRadius-1)*sin,
		})
	}
	for _, e := range g.Edges {
		u, v := d.vertices[e.U], d.vertices[e.V]
		rim := r2.Scale(vertexRadius, r2.Unit(r2.Sub(v, u)))
		d.edges = append(d.edges, [2]r2.Vec{r2.Add(u, rim), r2.Sub(v, rim)})
	}
	p.picture(d)
}
