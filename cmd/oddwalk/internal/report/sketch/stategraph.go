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
	s.Places = spread(fold(layout(g, marked)), s.Card)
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
			for _, share := range []float64{0.25, 0.5, 0.75} {
				s.include(l.at(share))
			}
		}
	}
	return s
}

// route returns the link from x to y that passes behind the fewest other cards, and of those the
// one that bows least.
func (s *StateGraph) route(x, y int) Shape {
	const widestBow = 3
	from, to := s.Places[x], s.Places[y]
	best := straight(from, to)
	var near []Point // the cards that a bow could touch
	for z, card := range s.Places {
		if z != x && z != y && distanceToSegment(card, from, to) < widestBow/2+1 {
			near = append(near, card)
		}
	}
	least := s.obstruction(best, near)
	side := outwards(s.Places, from, to)
	for _, bow := range []float64{0.7, -0.7, 1.4, -1.4, 2.1, -2.1, widestBow, -widestBow} {
		if least == 0 {
			break
		}
		line := bowed(from, to, side*bow)
		if cost := s.obstruction(line, near); cost < least {
			best, least = line, cost
		}
	}
	return best
}

// obstruction counts the cards that a link touches. One counts double if the link passes through
// its middle, where the link could be taken for two that end there.
func (s *StateGraph) obstruction(line Shape, cards []Point) (count int) {
	const clearance = 0.1
	from := line.Points[0]
	along := line.Points[len(line.Points)-1].minus(from)
	normal := along.across().resized(1)
	reach := (0.5+clearance)*math.Abs(normal[0]) + (s.Card/2+clearance)*math.Abs(normal[1])
	for _, card := range cards {
		share := card.minus(from).dot(along) / along.dot(along)
		if share <= 0 || share >= 1 {
			continue
		}
		switch offset := math.Abs(card.minus(line.at(share)).dot(normal)); {
		case offset < reach/4:
			count += 2
		case offset < reach:
			count++
		}
	}
	return count
}

// inTheOpen returns a share of the way along a link at which no card hides it: the
// last such, since an arrowhead belongs near the end.
func (s *StateGraph) inTheOpen(line Shape) float64 {
	for share := 0.9; share > 0.1; share -= 0.04 {
		p := line.at(share)
		hides := func(card Point) bool {
			return math.Abs(p[0]-card[0]) < 0.65 && math.Abs(p[1]-card[1]) < s.Card/2+0.22
		}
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
