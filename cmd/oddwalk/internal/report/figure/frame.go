package figure

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func (c Chart) panels(t typesetter) []panel {
	f := c.Frame()
	p := plot.New()
	f.X.set(&p.X, t)
	f.Y.set(&p.Y, t)
	p.Add(f)
	height := vg.Length(215)
	if f.Square {
		height = 290
	}
	picture := panel{height, func(c draw.Canvas) {
		if f.Square {
			size := p.DataCanvas(c).Size()
			c = draw.Crop(c, (size.X-size.Y)/2-15, -(size.X-size.Y)/2-15, 0, 0)
		}
		p.Draw(c)
	}}
	var keys []key
	for _, trace := range f.Traces {
		keys = append(keys, key{trace.Name, trace.sample})
	}
	for _, r := range f.Rules {
		keys = append(keys, key{r.Name, lineSample(r.Pen.dashed(1.1))})
	}
	return captioned(t, c.Title, picture, keys, f.Notes)
}

func (r Ruler) set(a *plot.Axis, t typesetter) {
	a.Min, a.Max, a.Padding = 0, 1, 0
	a.Label.Text = shorten(r.Label, 80)
	a.Label.Padding = 4
	a.Label.TextStyle.Font = t.style(labelSize).Font
	a.Label.TextStyle.Handler = t
	a.Tick.Label.Font = t.style(smallSize).Font
	a.Tick.Label.Handler = t
	a.Tick.Length = 4
	var ticks plot.ConstantTicks
	for _, tick := range r.Ticks {
		ticks = append(ticks, plot.Tick{Value: tick.At, Label: tick.Label})
	}
	a.Tick.Marker = ticks
}

// Plot implements [plot.Plotter].
func (f Frame) Plot(c draw.Canvas, _ *plot.Plot) {
	floor := 0.0
	if !f.Y.Log {
		floor = max(0, f.Y.Place(0))
	}
	for _, t := range f.Traces {
		if t.Style == Band && len(t.Points) > 0 {
			left := c.X(t.Points[0][0])
			right := c.X(t.Points[len(t.Points)-1][0])
			paint(c, box(left, c.Min.Y, right, c.Max.Y), t.Pen.tint(0.18), draw.LineStyle{})
		}
	}
	for _, tick := range f.Y.Ticks {
		c.StrokeLine2(draw.LineStyle{Color: Grey.tint(0.25), Width: 0.4}, c.Min.X, c.Y(tick.At), c.Max.X, c.Y(tick.At))
	}
	for _, t := range f.Traces {
		t.draw(c, c.Y(floor))
	}
	for _, r := range f.Rules {
		switch {
		case r.At == outside:
		case r.Vertical:
			c.StrokeLine2(r.Pen.dashed(1.1), c.X(r.At), c.Min.Y, c.X(r.At), c.Max.Y)
		default:
			c.StrokeLine2(r.Pen.dashed(1.1), c.Min.X, c.Y(r.At), c.Max.X, c.Y(r.At))
		}
	}
}

func (t Trace) draw(c draw.Canvas, floor vg.Length) {
	points := make([]vg.Point, len(t.Points))
	for i, p := range t.Points {
		points[i] = vg.Point{X: c.X(p[0]), Y: c.Y(p[1])}
	}
	if t.Style == Line || t.Style == LineDots {
		c.StrokeLines(t.Pen.dashed(t.lineWidth()), c.ClipLinesXY(points)...)
	}
	half := (c.X(t.Width) - c.X(0)) * 0.45
	radius := vg.Length(max(1.2, min(3, 14/math.Sqrt(float64(len(points))))))
	// A marker within half a point of another adds only to the size of the file.
	marked := map[[2]int]bool{}
	for _, p := range points {
		if t.Style == Stems {
			c.StrokeLine2(t.Pen.solid(0.9), p.X, floor, p.X, p.Y)
		}
		spot := [2]int{int(2 * p.X), int(2 * p.Y)}
		switch {
		case t.Style == Bars && math.Abs(float64(p.Y-floor)) > 0.01:
			paint(c, box(p.X-half, floor, p.X+half, p.Y), t.Pen.tint(0.6), t.Pen.solid(0.4))
		case t.marked() && !marked[spot] && c.Contains(p):
			marked[spot] = true
			t.Pen.mark(c, p, radius)
		}
	}
	for _, e := range t.errors {
		c.StrokeLine2(t.Pen.solid(0.7), c.X(e[0]), c.Y(max(0, e[1])), c.X(e[0]), c.Y(min(1, e[2])))
	}
}

func (t Trace) marked() bool { return t.Style == Dots || t.Style == LineDots || t.Style == Stems }

func (t Trace) lineWidth() vg.Length {
	if t.Pen == Grey {
		return 0.7
	}
	return 1.4
}

func (t Trace) sample(c draw.Canvas, at vg.Point) {
	switch t.Style {
	case Bars:
		boxSample(t.Pen.tint(0.6), t.Pen.solid(0.4))(c, at)
	case Band:
		boxSample(t.Pen.tint(0.18), draw.LineStyle{})(c, at)
	case Line, LineDots:
		lineSample(t.Pen.dashed(t.lineWidth()))(c, at)
	}
	if t.marked() {
		t.Pen.mark(c, at, 2.8)
	}
}
