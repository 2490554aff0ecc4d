package space

import "gonum.org/v1/gonum/graph"

// A Canvas has a method for each way in which states can be drawn.
type Canvas interface {
	EdgeSet(g graph.Undirected)   // a state is some edges of g, by their numbers
	VertexSet(g graph.Undirected) // a state is some vertices of g
	Vertex(g graph.Undirected)    // a state is one vertex of g
	Items(n int)                  // a state is some of n items
	Labelling(*Labelling)
	Pairs(*Pairs)
	Permutation(*Permutation)
	Table(*Table)
}

// A Pictured space says how its states are drawn. DrawOn calls at most one method of the canvas.
type Pictured interface{ DrawOn(Canvas) }

// DrawOn implements [Pictured].
func (e *Edges) DrawOn(c Canvas) { c.EdgeSet(e.Graph) }

// DrawOn implements [Pictured].
func (l *Labelling) DrawOn(c Canvas) { c.Labelling(l) }

// DrawOn implements [Pictured].
func (p *Pairs) DrawOn(c Canvas) { c.Pairs(p) }

// DrawOn implements [Pictured].
func (p *Permutation) DrawOn(c Canvas) { c.Permutation(p) }

// DrawOn implements [Pictured].
func (t *Table) DrawOn(c Canvas) { c.Table(t) }

// DrawOn implements [Pictured].
func (v *Vertices) DrawOn(c Canvas) {
	if v.Graph == nil {
		c.Items(v.names.n)
	} else {
		c.VertexSet(v.Graph)
	}
}

// DrawOn implements [Pictured]. Names that are not those of vertices have no picture.
func (n *Named) DrawOn(c Canvas) {
	if n.Graph != nil {
		c.Vertex(n.Graph)
	}
}
