package sketch

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/chain/space"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A Picture is an instance, 1 wide, on which any of its states can be drawn.
type Picture struct {
	Height  float64 `json:"height"`
	Base    []Shape `json:"base"`
	Labels  []Shape `json:"labels"` // for a large copy; they may lie up to 0.25 outside
	Caption string  `json:"caption"`

	state        func(chain.State) []Shape
	isStateGraph bool
}

// Beyond these sizes nothing could be seen on a card.
const maxVertices, maxEdges, maxSide = 100, 400, 16

// NewPicture draws an instance. It returns nil for one that is too large, or whose
// states are only names.
func NewPicture(in *catalog.Instance) *Picture {
	c := &canvas{in: in}
	if states, ok := in.Chain.Space().(space.Pictured); ok {
		states.DrawOn(c)
	}
	return c.picture
}

// A canvas is the [space.Canvas] that makes the picture of an instance.
type canvas struct {
	in      *catalog.Instance
	picture *Picture // nil if the instance is too large
}

func (c *canvas) Items(n int)                      { c.picture = items(c.in, n) }
func (c *canvas) Pairs(p *space.Pairs)             { c.picture = pairs(c.in, p) }
func (c *canvas) Permutation(p *space.Permutation) { c.picture = permutation(c.in, p) }
func (c *canvas) Table(t *space.Table)             { c.picture = table(c.in, t) }

func (c *canvas) EdgeSet(g graph.Undirected) {
	c.picture = onGraph(graphs.From(g), "A state is a set of edges, drawn thick.", diagram.edgeSet)
}

func (c *canvas) VertexSet(g graph.Undirected) {
	c.picture = onGraph(graphs.From(g), "A state is a set of vertices, drawn large.", diagram.vertexSet)
}

func (c *canvas) Labelling(l *space.Labelling) {
	colour := func(w diagram, s chain.State) []Shape { return w.labelling(s, l) }
	c.picture = onGraph(graphs.From(l.Graph), "A state gives each vertex a colour or a spin.", colour)
}

func (c *canvas) Vertex(g graph.Undirected) {
	mark := func(w diagram, s chain.State) []Shape { return w.vertexSet(chain.State{{Cell: s.At(0), Value: 1}}) }
	c.picture = onGraph(graphs.From(g), "A state is a vertex, drawn large.", mark)
	if c.picture != nil {
		c.picture.isStateGraph = true
	}
}

// Draw returns the shapes that each state adds to the base.
func (p *Picture) Draw(m *enumerate.Matrix) [][]Shape {
	all := make([][]Shape, m.Len())
	for x := range all {
		all[x] = append([]Shape{}, p.state(m.State(x, nil))...)
	}
	return all
}

// A diagram is a graph, laid out to fit a picture.
type diagram struct {
	places []Point
	lines  []Shape // by edge
	unit   float64 // about the distance between near vertices
	height float64
}

func newDiagram(places []Point) diagram {
	var nearest []float64
	for u, p := range places {
		least := 1.5
		for v, q := range places {
			if u != v {
				least = min(least, p.minus(q).length())
			}
		}
		nearest = append(nearest, least)
	}
	unit := 1.0
	slices.Sort(nearest)
	if len(nearest) > 1 {
		unit = max(0.3, nearest[len(nearest)/4])
	}
	low, size := bounds(places)
	scale := min(0.42/unit, 1/(max(size[0], size[1])+1.1*unit))
	w := diagram{unit: unit * scale, height: max(0.36, (size[1]+1.1*unit)*scale)}
	for _, p := range places {
		w.places = append(w.places, p.minus(low).minus(size.times(0.5)).times(scale).plus(Point{0.5, w.height / 2}))
	}
	return w
}

// picture draws the edges and vertices, and puts each vertex's name in the widest
// angle between its edges.
func (w diagram) picture(caption string, name func(v int) string, neighbours func(v int) []int32) *Picture {
	p := &Picture{Height: w.height, Caption: caption, Base: slices.Clone(w.lines)}
	size := max(0.045, min(0.07, 0.4*w.unit))
	for v := range w.places { // a name is to be no longer than an edge, if it can then be read
		size = max(0.032, min(size, float64(label(clip(name(v), 12), Strong, Point{}, size, 0.9*w.unit).Size)))
	}
	for v, at := range w.places {
		p.Base = append(p.Base, spot(Disc, Plain, at, 0.1*w.unit))
		text := label(clip(name(v), 12), Strong, at, size, 0.36)
		best := w.freeDirection(v, neighbours(v))
		// If the place is taken, turn ever further from it, and in the end come back to it.
		for _, eighths := range []float64{0, 1, -1, 2, -2, 4, 0} {
			sin, cos := math.Sincos(best + eighths*math.Pi/4)
			text.Points[0] = at.plus(Point{cos * (0.36*w.unit + text.width()/2), sin * (0.36*w.unit + size/2)})
			if !slices.ContainsFunc(p.Labels, text.overlaps) {
				break
			}
		}
		p.Labels = append(p.Labels, text)
	}
	return p
}

// freeDirection returns the angle that halves the widest gap between a vertex's edges.
func (w diagram) freeDirection(v int, neighbours []int32) float64 {
	at := w.places[v]
	var angles []float64
	for _, u := range neighbours {
		d := w.places[u].minus(at)
		angles = append(angles, math.Atan2(d[1], d[0]))
	}
	slices.Sort(angles)
	widest := 0.0
	angle := math.Atan2(at[1]-w.height/2, at[0]-0.5) // with no edges, away from the middle
	for i, a := range angles {
		gap := 2*math.Pi - math.Mod(a-angles[(i+1)%len(angles)]+2*math.Pi, 2*math.Pi)
		if gap > widest+0.01 {
			widest, angle = gap, a+gap/2
		}
	}
	if len(angles) == 1 && math.Abs(math.Cos(angle)) > 0.9 { // above the end of a path, to save width
		return -math.Pi / 2
	}
	return angle
}

func onGraph(g *graphs.Graph, caption string, state func(diagram, chain.State) []Shape) *Picture {
	if g.N > maxVertices || len(g.Edges) > maxEdges {
		return nil
	}
	w := newDiagram(fold(layout(g, nil)))
	for _, e := range g.Edges {
		w.lines = append(w.lines, join(w.places, int(e.U), int(e.V), 0.15*w.unit).inked(Faint, 0.08*w.unit))
	}
	p := w.picture(caption, g.Labels.At, g.Neighbours)
	p.state = func(s chain.State) []Shape { return state(w, s) }
	return p
}

func (w diagram) edgeSet(s chain.State) (shapes []Shape) {
	for _, e := range s {
		line := w.lines[e.Cell].inked(Chosen, 0.24*w.unit)
		from := line.Points[0]
		to := line.Points[len(line.Points)-1]
		shapes = append(shapes, line, spot(Disc, Chosen, from, 0.17*w.unit), spot(Disc, Chosen, to, 0.17*w.unit))
	}
	return shapes
}

func (w diagram) vertexSet(s chain.State) (shapes []Shape) {
	for _, e := range s {
		shapes = append(shapes, spot(Disc, Chosen, w.places[e.Cell], 0.3*w.unit))
	}
	return shapes
}

func (w diagram) labelling(s chain.State, kind *space.Labelling) (shapes []Shape) {
	for v, at := range w.places {
		name := kind.Label(s.At(v))
		if name == "-" {
			name = "−"
		}
		disc := spot(Disc, FirstHue+Ink(s.At(v)%Hues), at, 0.34*w.unit)
		shapes = append(shapes, disc, label(name, OnColour, at, 0.55*w.unit, 0.55*w.unit))
	}
	return shapes
}

// pairs draws graphs on given vertices, which stand in a circle.
func pairs(in *catalog.Instance, kind *space.Pairs) *Picture {
	if kind.N > 2*maxSide {
		return nil
	}
	w := newDiagram(circle(kind.N))
	caption := "A state is a graph. Each vertex has its degree in brackets."
	names := graphs.Labels(kind.Labels())
	if kind.Directed {
		caption = "A state is a digraph. Each vertex has its out-degree and in-degree in brackets."
	}
	p := w.picture(caption, func(v int) string {
		switch {
		case kind.Directed && v < min(len(in.Rows), len(in.Cols)):
			return names.At(v) + " (" + strconv.Itoa(in.Rows[v]) + "," + strconv.Itoa(in.Cols[v]) + ")"
		case v < len(in.Degrees):
			return names.At(v) + " (" + strconv.Itoa(in.Degrees[v]) + ")"
		}
		return names.At(v)
	}, func(int) []int32 { return nil })
	p.state = func(s chain.State) (shapes []Shape) {
		for _, e := range s {
			u, v := kind.Ends(e.Cell)
			line := straight(w.places[u], w.places[v])
			if kind.Directed {
				if s.At(kind.Cell(v, u)) != 0 {
					line = bowed(w.places[u], w.places[v], 0.14)
				}
				line = line.pointed(0.5, 0.15)
			}
			shapes = append(shapes, line.inked(Chosen, 0.035))
		}
		for _, at := range w.places {
			shapes = append(shapes, spot(Disc, Strong, at, 0.12*w.unit))
		}
		return shapes
	}
	return p
}

// namePicture writes each state's spelling on its card, in up to four lines.
func namePicture(m *enumerate.Matrix) *Picture {
	const perLine, maxLines = 12, 4
	longest := 1
	for x := range m.Len() {
		longest = max(longest, min(perLine*maxLines, len([]rune(m.Spell(x)))))
	}
	lines := (longest + perLine - 1) / perLine
	width := (longest + lines - 1) / lines
	size := min(0.5, 0.88/(letterWidth*float64(width)))
	p := &Picture{Height: max(0.4, min(0.8, size*(1.2*float64(lines)+0.5)))}
	p.state = func(s chain.State) (shapes []Shape) {
		parts := slices.Collect(slices.Chunk([]rune(clip(m.Spell(m.Index(s)), longest)), width))
		for i, part := range parts {
			at := Point{0.5, p.Height/2 + 1.15*size*(float64(i)-float64(len(parts)-1)/2)}
			shapes = append(shapes, label(string(part), Strong, at, size, 1))
		}
		return shapes
	}
	return p
}

func clip(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}
