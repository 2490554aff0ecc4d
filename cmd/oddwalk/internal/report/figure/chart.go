package figure

import (
	"fmt"
	"math"
	"slices"
)

// A Chart shows series against two axes, with its legend beneath.
type Chart struct {
	Title  string // may have several lines
	X, Y   Axis
	Series []Series
	Rules  []Rule
	Notes  []string
	Square bool // the axes are equally long
}

// A Style is a way to draw a series.
type Style string

// The styles.
const (
	Line     Style = "line"
	Dots     Style = "dots"
	LineDots Style = "line-dots"
	Stems    Style = "stems"
	Bars     Style = "bars" // as wide as the least distance between two of X
	Band     Style = "band" // shades the chart from the first of X to the last
)

// A Series is a list of points. One that is not finite, or not positive on a
// logarithmic axis, is left out, and the chart says so unless it is NaN.
type Series struct {
	Name      string // for the legend; may be empty
	Style     Style
	Pen       Pen
	X, Y      []float64
	Low, High []float64 // optional ends of error bars
	// Aside keeps a series, such as a weak bound, from widening the axes.
	Aside bool
}

// A Rule is a line across a chart. One whose place is NaN is only in the legend.
type Rule struct {
	Name     string  `json:"name"`
	At       float64 `json:"at"`
	Vertical bool    `json:"vertical"`
	Pen      Pen     `json:"pen"`
}

// A Frame is a chart with its axes settled and its data mapped to the unit square.
// All its numbers are finite. It is what is drawn, here and in a web page.
type Frame struct {
	X      Ruler    `json:"x"`
	Y      Ruler    `json:"y"`
	Traces []Trace  `json:"traces"`
	Rules  []Rule   `json:"rules"`
	Notes  []string `json:"notes"`
	Square bool     `json:"square"`
}

// A Trace is a series in a [Frame].
type Trace struct {
	Name   string       `json:"name"`
	Style  Style        `json:"style"`
	Pen    Pen          `json:"pen"`
	Points [][2]float64 `json:"points"`
	Width  float64      `json:"width"` // of a bar
	errors [][3]float64 // x, low and high
}

// outside is the place of a rule that is not drawn.
const outside = -1

// Frame settles the axes, and gives a pen to each series and rule that has none.
func (c Chart) Frame() Frame {
	xs, ys := c.extent()
	f := Frame{
		X: c.X.ruler(xs), Y: c.Y.ruler(ys), Square: c.Square,
		Notes: append([]string{}, c.Notes...), Traces: []Trace{}, Rules: []Rule{},
	}
	next, lost := Pen(0), 0
	pen := func(given Pen) Pen {
		if given != 0 {
			return given
		}
		next++
		return (next-1)%Grey + 1
	}
	for _, s := range c.Series {
		t := Trace{Name: s.Name, Style: s.Style, Pen: pen(s.Pen), Points: [][2]float64{}}
		for i := range min(len(s.X), len(s.Y)) {
			x := f.X.Place(c.X.coordinate(s.X[i]))
			y := f.Y.Place(c.Y.coordinate(s.Y[i]))
			if math.IsNaN(x + y) {
				if !s.Aside && !math.IsNaN(s.X[i]) && !math.IsNaN(s.Y[i]) {
					lost++
				}
				continue
			}
			t.Points = append(t.Points, [2]float64{x, y})
			if i < min(len(s.Low), len(s.High)) {
				if low, high := f.Y.Place(c.Y.coordinate(s.Low[i])), f.Y.Place(c.Y.coordinate(s.High[i])); low < high {
					t.errors = append(t.errors, [3]float64{x, low, high})
				}
			}
		}
		if s.Style == Bars {
			t.Width = spacing(s.X) / (f.X.High - f.X.Low)
		}
		belowTop := func(p [2]float64) bool { return p[1] <= 1 }
		if s.Aside && s.Name != "" && len(t.Points) > 0 && !slices.ContainsFunc(t.Points, belowTop) {
			t.Name += " (above the chart)"
		}
		f.Traces = append(f.Traces, t)
	}
	for _, r := range c.Rules {
		r.Pen = pen(r.Pen)
		if r.Vertical {
			r.At = f.X.Place(c.X.coordinate(r.At))
		} else {
			r.At = f.Y.Place(c.Y.coordinate(r.At))
		}
		if math.IsNaN(r.At) {
			r.At = outside
		}
		f.Rules = append(f.Rules, r)
	}
	if lost > 0 {
		f.Notes = append(f.Notes,
			fmt.Sprintf("Points that these axes cannot show, such as 0 on a logarithmic scale: %d.", lost))
	}
	return f
}

// extent returns the ranges that the axes must cover.
func (c Chart) extent() (xs, ys span) {
	xs, ys = noSpan(), noSpan()
	for _, s := range c.Series {
		if s.Aside {
			continue
		}
		half := 0.0
		if s.Style == Bars {
			half = spacing(s.X) / 2
		}
		if s.Style == Bars || s.Style == Stems {
			ys.add(c.Y.coordinate(0))
		}
		for _, x := range s.X {
			xs.add(c.X.coordinate(x - half))
			xs.add(c.X.coordinate(x + half))
		}
		for _, y := range slices.Concat(s.Y, s.Low, s.High) {
			ys.add(c.Y.coordinate(y))
		}
	}
	for _, r := range c.Rules {
		if r.Vertical {
			xs.add(c.X.coordinate(r.At))
		} else {
			ys.add(c.Y.coordinate(r.At))
		}
	}
	return xs, ys
}

// spacing returns the least distance between neighbours, or 1 if there are none.
func spacing(xs []float64) float64 {
	least := math.Inf(1)
	for i := 1; i < len(xs); i++ {
		if d := math.Abs(xs[i] - xs[i-1]); d > 0 {
			least = min(least, d)
		}
	}
	if math.IsInf(least, 0) {
		return 1
	}
	return least
}

// Histogram returns bars for the total weight of the values in each of at most 60
// bins. With nil weights it counts them. Values on a lattice, such as whole numbers,
// get bins that each hold equally many of its points.
func Histogram(name string, values, weights []float64) Series {
	const maxBins = 60
	s := Series{Name: name, Style: Bars}
	distinct := slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !finite(v) })
	slices.Sort(distinct)
	distinct = slices.Compact(distinct)
	if len(distinct) == 0 {
		return s
	}
	low, step := distinct[0], spacing(distinct)
	reach := distinct[len(distinct)-1]/2 - low/2 // halved, so as not to overflow
	step = max(step, reach*1e-9)
	width := step * max(1, math.Ceil((reach/step*2+1)/maxBins-1e-9))
	bin := func(v float64) int { return int((v/2-low/2)/width*2 + step/width/2) }
	s.Y = make([]float64, bin(distinct[len(distinct)-1])+1)
	for i := range s.Y {
		s.X = append(s.X, low-step/2+(float64(i)+0.5)*width)
	}
	for i, v := range values {
		switch {
		case !finite(v):
		case weights == nil:
			s.Y[bin(v)]++
		default:
			s.Y[bin(v)] += weights[i]
		}
	}
	return s
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
