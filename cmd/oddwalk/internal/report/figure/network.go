package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/sketch"
)

// A Network is a state graph with a set of its states marked, and with it the
// links that leave the set.
type Network struct {
	Title  string
	Graph  *sketch.StateGraph
	Marked []bool
	// The legend's names for the marked states, the rest, and the links between them.
	Inside, Outside, Across string
}

func (n Network) panels(t typesetter) []panel {
	const maxHeight, maxCard = 340, 56
	g := n.Graph
	scale := vg.Length(min(float64(textWidth)/g.Width, maxHeight/g.Height, maxCard))
	inside := Orange.tint(0.3)
	outside := color.Color(color.White)
	width := max(0.3, min(0.8, 6/math.Sqrt(float64(len(g.Links)+1))))
	within := draw.LineStyle{Color: Grey.tint(0.6), Width: vg.Length(width)}
	across := Red.solid(within.Width * 2)
	picture := panel{vg.Length(g.Height) * scale, func(c draw.Canvas) {
		whole := easel{c, t, vg.Point{X: c.Center().X - vg.Length(g.Width)*scale/2, Y: c.Max.Y}, scale}
		for _, crossing := range []bool{false, true} {
			style := within
			if crossing {
				style = across
			}
			for _, l := range g.Links {
				if crossing == (n.Marked[l.From] != n.Marked[l.To]) {
					whole.stroke(l.Shape, style)
				}
			}
		}
		for x, place := range g.Places {
			card := easel{c, t, whole.at(sketch.Point{place[0] - 0.5, place[1] - g.Card/2}), scale}
			fill, edge := outside, Grey.solid(0.5)
			if n.Marked[x] {
				fill, edge = inside, Black.solid(1.1)
			}
			opposite := card.at(sketch.Point{1, g.Card})
			paint(c, box(card.corner.X, card.corner.Y, opposite.X, opposite.Y), fill, edge)
			card.shapes(g.Base)
			card.shapes(g.States[x])
		}
	}}
	return captioned(t, n.Title, picture, []key{
		{n.Inside, boxSample(inside, Black.solid(1.1))},
		{n.Outside, boxSample(outside, Grey.solid(0.5))},
		{n.Across, lineSample(across)},
	}, nil)
}

// An easel draws shapes, whose y runs downwards from its corner.
type easel struct {
	draw.Canvas
	t      typesetter
	corner vg.Point
	scale  vg.Length
}

func (e easel) at(p sketch.Point) vg.Point {
	return vg.Point{X: e.corner.X + vg.Length(p[0])*e.scale, Y: e.corner.Y - vg.Length(p[1])*e.scale}
}

// stroke draws a line or a curve, with its arrowhead if it has one.
func (e easel) stroke(s sketch.Shape, style draw.LineStyle) {
	var path vg.Path
	path.Move(e.at(s.Points[0]))
	if len(s.Points) == 2 {
		path.Line(e.at(s.Points[1]))
	} else {
		bend(&path, e.at(s.Points[0]), e.at(s.Points[1]), e.at(s.Points[2]))
	}
	e.SetLineStyle(style)
	e.Stroke(path)
	if s.Head != nil {
		e.FillPolygon(style.Color, []vg.Point{e.at(s.Head[0]), e.at(s.Head[1]), e.at(s.Head[2])})
	}
}

func (e easel) shapes(shapes []sketch.Shape) {
	for _, s := range shapes {
		size := vg.Length(s.Size) * e.scale
		at := e.at(s.Points[0])
		switch s.Kind {
		case sketch.Stroke:
			e.stroke(s, draw.LineStyle{Color: colourOf(s.Ink), Width: size})
		case sketch.Disc:
			paint(e.Canvas, disc(at, size), colourOf(s.Ink), draw.LineStyle{})
		case sketch.Tile:
			paint(e.Canvas, box(at.X-size, at.Y-size, at.X+size, at.Y+size), colourOf(s.Ink), draw.LineStyle{})
		case sketch.Text:
			style := e.t.style(size)
			style.Color = colourOf(s.Ink)
			style.XAlign = text.XCenter
			style.YAlign = text.YCenter
			e.FillText(style, at, s.Text)
		}
	}
}

func colourOf(ink sketch.Ink) color.Color {
	switch ink {
	case sketch.Faint:
		return Grey.tint(0.4)
	case sketch.Plain:
		return Grey.tint(1)
	case sketch.Chosen:
		return Blue.tint(1)
	case sketch.Strong, sketch.OnColour:
		return color.Black
	}
	// The colours that shade a card come last.
	yellow := color.RGBA{0xf0, 0xe4, 0x42, 0xff}
	hues := [sketch.Hues]color.Color{
		Green.tint(0.7), Purple.tint(0.8), yellow, Grey.tint(0.6), Red.tint(0.75), Sky.tint(0.8), Orange.tint(0.9),
	}
	return hues[ink-sketch.FirstHue]
}
