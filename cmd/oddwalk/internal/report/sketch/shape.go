package sketch

import (
	"math"
	"strconv"
)

// A Point is x, and then y, which runs downwards.
type Point [2]float64

func (p Point) plus(q Point) Point      { return Point{p[0] + q[0], p[1] + q[1]} }
func (p Point) minus(q Point) Point     { return Point{p[0] - q[0], p[1] - q[1]} }
func (p Point) times(k float64) Point   { return Point{p[0] * k, p[1] * k} }
func (p Point) dot(q Point) float64     { return p[0]*q[0] + p[1]*q[1] }
func (p Point) length() float64         { return math.Sqrt(p.dot(p)) }
func (p Point) across() Point           { return Point{-p[1], p[0]} }
func (p Point) resized(l float64) Point { return p.times(l / max(p.length(), 1e-12)) }

// MarshalJSON keeps only the digits that can be seen.
func (p Point) MarshalJSON() ([]byte, error) {
	return []byte("[" + strconv.FormatFloat(p[0], 'f', 3, 64) + "," + strconv.FormatFloat(p[1], 'f', 3, 64) + "]"), nil
}

// A Kind says what a shape's points and size mean.
type Kind string

// The kinds of shape.
const (
	Stroke Kind = "stroke" // a line, or with three points a quadratic curve, of a width
	Disc   Kind = "disc"   // a centre and a radius
	Tile   Kind = "tile"   // a centre and half a side
	Text   Kind = "text"   // a centre and the size of the font
)

// An Ink is the part that a shape plays. Its colour is the painter's choice.
type Ink int

// The inks. The [Hues] colours of a colouring start at FirstHue.
const (
	Faint Ink = iota
	Plain
	Strong
	Chosen
	OnColour // for text on a hue
	FirstHue

	Hues = 7
)

// A Shape is one mark of a drawing.
type Shape struct {
	Kind   Kind    `json:"kind"`
	Ink    Ink     `json:"ink"`
	Points []Point `json:"points"`
	Size   float32 `json:"size"`
	Text   string  `json:"text,omitempty"`
	Head   []Point `json:"head,omitempty"` // the corners of a stroke's arrowhead
}

func spot(kind Kind, ink Ink, at Point, size float64) Shape {
	return Shape{Kind: kind, Ink: ink, Points: []Point{at}, Size: float32(size)}
}

// label returns text that is no larger than size, and no wider than width.
func label(text string, ink Ink, at Point, size, width float64) Shape {
	s := spot(Text, ink, at, min(size, width/(letterWidth*float64(max(1, len([]rune(text)))))))
	s.Text = text
	return s
}

// width returns about how wide a text is.
func (s Shape) width() float64 { return letterWidth * float64(s.Size) * float64(len([]rune(s.Text))) }

// overlaps reports whether two texts run into each other.
func (s Shape) overlaps(t Shape) bool {
	d := s.Points[0].minus(t.Points[0])
	return math.Abs(d[0]) < (s.width()+t.width())/2 && math.Abs(d[1]) < float64(s.Size+t.Size)/2
}

// letterWidth is the width of an average letter, as a share of the font's size.
const letterWidth = 0.6

// join returns a stroke between two of the places. It bows if it would otherwise
// pass within margin of a third, as an edge that goes round a torus does.
func join(places []Point, u, v int, margin float64) Shape {
	from, to := places[u], places[v]
	for w, p := range places {
		if w != u && w != v && distanceToSegment(p, from, to) < margin {
			return bowed(from, to, outwards(places, from, to)*5*margin)
		}
	}
	return straight(from, to)
}

func distanceToSegment(p, from, to Point) float64 {
	along := to.minus(from)
	share := max(0, min(1, p.minus(from).dot(along)/along.dot(along)))
	return p.minus(from.plus(along.times(share))).length()
}

// outwards returns the sign of a bow that leads away from the middle of the places.
func outwards(places []Point, from, to Point) float64 {
	low, size := bounds(places)
	return math.Copysign(1, to.minus(from).across().dot(from.minus(low.plus(size.times(0.5))))+1e-9)
}

func straight(from, to Point) Shape { return Shape{Kind: Stroke, Points: []Point{from, to}} }

// bowed returns a curve whose middle is half of bow off the straight line.
func bowed(from, to Point, bow float64) Shape {
	control := from.plus(to).times(0.5).plus(to.minus(from).across().resized(bow))
	return Shape{Kind: Stroke, Points: []Point{from, control, to}}
}

func (s Shape) inked(ink Ink, width float64) Shape {
	s.Ink, s.Size = ink, float32(width)
	return s
}

// at returns the point a share of the way along a stroke.
func (s Shape) at(share float64) Point {
	from := s.Points[0]
	to := s.Points[len(s.Points)-1]
	straight := from.plus(to.minus(from).times(share))
	if len(s.Points) == 2 {
		return straight
	}
	return straight.plus(s.Points[1].minus(from.plus(to).times(0.5)).times(2 * share * (1 - share)))
}

// pointed returns the stroke with an arrowhead a share of the way along it.
func (s Shape) pointed(share, size float64) Shape {
	ahead := s.at(share + 0.01).minus(s.at(share - 0.01)).resized(size)
	back := s.at(share).minus(ahead.times(0.4))
	side := ahead.across().times(0.4)
	s.Head = []Point{back.plus(ahead), back.plus(side), back.minus(side)}
	return s
}
