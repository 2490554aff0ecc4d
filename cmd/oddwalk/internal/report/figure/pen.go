package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Pen is a colour with a dash and a marker of its own, so that series differ in
// grey too. The zero Pen is the next one in the list.
type Pen int

// The pens have the colours of Okabe and Ito, which colour-blind readers can tell apart.
const (
	Blue Pen = iota + 1
	Red
	Green
	Purple
	Orange
	Sky
	Black
	Grey
)

var pens = [...]struct {
	rgb     uint32
	dashes  []vg.Length
	corners int     // of the marker; 0 for a disc
	turn    float64 // of its first corner, in right angles
}{
	Blue:   {0x0072b2, nil, 0, 0},
	Red:    {0xd55e00, []vg.Length{5, 2.5}, 4, 0.5},
	Green:  {0x009e73, []vg.Length{6, 2, 1.5, 2}, 3, 1},
	Purple: {0xcc79a7, []vg.Length{2.5, 2}, 4, 0},
	Orange: {0xe69f00, []vg.Length{9, 3}, 3, -1},
	Sky:    {0x56b4e9, []vg.Length{6, 2, 1.5, 2, 1.5, 2}, 5, 1},
	Black:  {0x000000, []vg.Length{1, 2}, 3, 0},
	Grey:   {0x888888, nil, 3, 2},
}

// tint returns the pen's colour, with so much of it and the rest white.
func (p Pen) tint(share float64) color.Color {
	part := func(shift int) uint8 { return uint8(255 - share*float64(255-uint8(pens[p].rgb>>shift))) }
	return color.RGBA{part(16), part(8), part(0), 255}
}

func (p Pen) solid(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: p.tint(1), Width: width}
}

func (p Pen) dashed(width vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: p.tint(1), Width: width, Dashes: pens[p].dashes}
}

func (p Pen) mark(c draw.Canvas, at vg.Point, radius vg.Length) {
	c.SetColor(p.tint(1))
	corners := pens[p].corners
	if corners == 0 {
		c.Fill(disc(at, radius))
		return
	}
	points := make([]vg.Point, corners)
	for i := range points {
		sin, cos := math.Sincos(math.Pi * (pens[p].turn/2 + 2*float64(i)/float64(corners)))
		points[i] = at.Add(vg.Point{X: vg.Length(cos), Y: vg.Length(sin)}.Scale(radius * 1.3))
	}
	c.FillPolygon(p.tint(1), points)
}

// disc is made of four cubic curves, since the formats do not agree on arcs.
func disc(centre vg.Point, radius vg.Length) (path vg.Path) {
	const handle = 0.5523
	u := vg.Point{X: radius}
	path.Move(centre.Add(u))
	for range 4 {
		v := vg.Point{X: -u.Y, Y: u.X}
		path.CubeTo(centre.Add(u).Add(v.Scale(handle)), centre.Add(v).Add(u.Scale(handle)), centre.Add(v))
		u = v
	}
	path.Close()
	return path
}

func box(x0, y0, x1, y1 vg.Length) vg.Path {
	return vg.Rectangle{Min: vg.Point{X: x0, Y: y0}, Max: vg.Point{X: x1, Y: y1}}.Path()
}

// paint fills a path and strokes its edge.
func paint(c draw.Canvas, path vg.Path, fill color.Color, edge draw.LineStyle) {
	c.SetColor(fill)
	c.Fill(path)
	if edge.Width > 0 {
		c.SetLineStyle(edge)
		c.Stroke(path)
	}
}
