package sketch

import (
	"math"
	"slices"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/graphs"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A StateGraph has a card for each state, 1 wide, and no two of them overlap.
type StateGraph struct {
	Width  float64   `json:"width"`
	Height float64   `json:"height"`
	Card   float64   `json:"card"`   // the height of a card
	Places []Point   `json:"places"` // the centre of each card
	Base   []Shape   `json:"base"`   // on every card, from its top left corner
	States [][]Shape `json:"states"` // on each card, over the base
	Links  []Link    `json:"links"`
}

// A Link stands for the transitions between two states. It has an arrowhead if there
// is none back.
type Link struct {
	From int `json:"from"`
	To   int `json:"to"`
	Shape
}

// NewStateGraph draws a chain, in a time that grows as the square of its states. Those
// that are marked, if any are, are drawn apart from the rest if the graph is dense.
func NewStateGraph(in *catalog.Instance, m *enumerate.Matrix, marked []bool) *StateGraph {
	cards := NewPicture(in)
	if cards == nil || cards.isStateGraph {
		cards = namePicture(m)
	}
	s := &StateGraph{Card: cards.Height, Base: cards.Base, States: cards.Draw(m), Links: []Link{}}
	var edges []graphs.Edge
	for x := range m.Len() {
		_, targets := m.Row(x)
		for _, y := range targets {
			edges = append(edges, graphs.Edge{U: int32(x), V: y})
		}
	}
	g := graphs.New(m.Len(), edges)
	s.Places = spread(layout(g, marked), s.Card)
	const margin = 0.3
	low, size := bounds(s.Places)
	for x, p := range s.Places {
		s.Places[x] = p.minus(low).plus(Point{0.5 + margin, s.Card/2 + margin})
	}
	s.Width = size[0] + 1 + 2*margin
	s.Height = size[1] + s.Card + 2*margin
	for _, e := range g.Edges {
		x, y := int(e.U), int(e.V)
		if m.Transition(x, y) < 0 {
			x, y = y, x
		}
		line := s.route(x, y)
		if m.Transition(y, x) < 0 {
			line = line.pointed(s.inTheOpen(line), 0.22)
		}
		s.Links = append(s.Links, Link{x, y, line})
	}
	for _, l := range s.Links { // a bow may reach past the cards
		if len(l.Points) == 3 {
			s.include(l.at(0.5))
		}
	}
	return s
}

// route bows a link that would pass through the middle of a card, and so seem to end there.
func (s *StateGraph) route(x, y int) Shape {
	line := join(s.Places, x, y, 0.08)
	if len(line.Points) == 3 {
		return bowed(s.Places[x], s.Places[y], outwards(s.Places, s.Places[x], s.Places[y])*1.5)
	}
	return line
}

// inTheOpen returns a share of the way along a link at which no card hides it: the
// last such, since an arrowhead belongs near the end.
func (s *StateGraph) inTheOpen(line Shape) float64 {
	for share := 0.9; share > 0.1; share -= 0.04 {
		p := line.at(share)
		hides := func(card Point) bool { return math.Abs(p[0]-card[0]) < 0.65 && math.Abs(p[1]-card[1]) < s.Card/2+0.22 }
		if !slices.ContainsFunc(s.Places, hides) {
			return share
		}
	}
	return 0.5
}

// include widens the drawing to hold a point.
func (s *StateGraph) include(p Point) {
	const margin = 0.1
	s.Width = max(s.Width, p[0]+margin)
	s.Height = max(s.Height, p[1]+margin)
	shift := Point{max(0, margin-p[0]), max(0, margin-p[1])}
	if shift == (Point{}) {
		return
	}
	move := func(points []Point) {
		for i := range points {
			points[i] = points[i].plus(shift)
		}
	}
	move(s.Places)
	for _, l := range s.Links {
		move(l.Points)
		move(l.Head)
	}
	s.Width, s.Height = s.Width+shift[0], s.Height+shift[1]
}

// spread scales a layout until cards of the given height have room, and pushes apart
// those that still touch. A round layout is first stretched to the shape of a slide.
func spread(places []Point, card float64) []Point {
	const gap, cover = 0.3, 0.2 // between two cards; the share of the drawing under cards
	room := Point{1 + gap, card + gap}
	_, size := bounds(places)
	scale := math.Sqrt(float64(len(places)) * card / cover / ((size[0] + 0.5) * (size[1] + 0.5)))
	stretch := 1.0
	if size[0] < 1.3*size[1] && !onLattice(places) {
		stretch = math.Sqrt(1.3 * size[1] / size[0])
	}
	for x, p := range places {
		places[x] = Point{p[0] * stretch, p[1] / stretch}.times(max(scale, 1.8))
	}
	for round, moved := 0, true; moved; round++ {
		moved = false
		for x := range places {
			for y := range x {
				d := places[x].minus(places[y])
				if nearness := max(math.Abs(d[0])/room[0], math.Abs(d[1])/room[1]); nearness < 0.98 {
					if nearness < 1e-6 {
						d = Point{1, float64(x - y)}
					}
					push := d.resized((1 - nearness) * room[1] / 2)
					places[x], places[y], moved = places[x].plus(push), places[y].minus(push), true
				}
			}
		}
		if moved && round > 30 { // a crowd that pushing cannot clear
			for x := range places {
				places[x] = places[x].times(1.01)
			}
		}
	}
	return places
}

func onLattice(places []Point) bool {
	for _, p := range places {
		if p != (Point{math.Round(p[0]), math.Round(p[1])}) {
			return false
		}
	}
	return true
}
