package report

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/spectrum/mixing"
	"github.com/oddwalk/oddwalk/workbench"
)

const (
	// Beyond so many states a curve follows only the worst start, unless it is given.
	maxAllStarts = 2000
	// Beyond so many states, complex eigenvalues cost too much for a bound on a curve.
	maxComplexBound = 400
	// A curve with up to so many points has a dot at each.
	maxDots = 41
)

// A curve is the distance against time, with what is drawn beside it.
type curve struct {
	m       *enumerate.Matrix
	opts    mixing.Options
	result  mixing.Result
	further []workbench.MixingTime // at any further values of ε
	lawName string                 // of the file of the starting law
	points  []mixing.Point
	ends    *spectrum.Ends // nil if they are not known
	notes   []string
	other   *curve // drawn on the same axes: the lazy chain's beside the chain's, or the reverse
	name    string // of the chain, where there is another
}

// Mixing charts the distance against time, with ε, the mixing time and the spectral
// bounds. If the report has no curve, it finds one.
func Mixing(ctx context.Context, a *workbench.Analysis, r *workbench.MixingReport) (figure.Chart, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return figure.Chart{}, err
	}
	c := curve{m: m, opts: r.Options, result: r.Mixing, points: r.Points, lawName: r.FromLaw}
	for _, t := range r.Times {
		if t.Epsilon.Value().Cmp(r.Options.Epsilon) == 0 {
			c.result = t.Mixing
		} else {
			c.further = append(c.further, t)
		}
	}
	if r.Points == nil {
		if err := c.trace(ctx, r.Until); err != nil {
			return figure.Chart{}, err
		}
	}
	if len(c.points) > 0 && (m.Reversible || m.Len() <= maxComplexBound) {
		c.ends, err = a.Ends(ctx, workbench.Quick)
		if optional(err) != nil {
			return figure.Chart{}, err
		}
	}
	chart := c.chart()
	chart.Title = title("Distance from the stationary law on "+states(m.Len()), a)
	return chart, nil
}

// trace finds the points. If a limit refuses them there are none, and a note says why.
func (c *curve) trace(ctx context.Context, until *big.Rat) (err error) {
	if c.fromWorst() && c.m.Len() > maxAllStarts {
		c.opts.From = []int{max(0, c.result.Start)}
	}
	if c.points, err = mixing.Curve(ctx, c.m, until, c.opts); err != nil {
		c.notes = append(c.notes, sentence("the curve was not found: "+err.Error()))
	}
	return optional(err)
}

// fromWorst reports whether no start was given.
func (c *curve) fromWorst() bool { return len(c.opts.From) == 0 && c.opts.FromLaw == nil }

// end returns the last time of the curve and of the other one, or nil if they have no points.
func (c *curve) end() *big.Rat {
	var end *big.Rat
	for _, each := range []*curve{c, c.other} {
		if each == nil || len(each.points) == 0 {
			continue
		}
		if last := each.points[len(each.points)-1].Time; end == nil || last.Cmp(end) > 0 {
			end = last
		}
	}
	return end
}

// axes returns a chart with no data. Two curves that are each other's other get the same one.
func (c *curve) axes() figure.Chart {
	chart := figure.Chart{
		X: figure.Axis{Label: "steps t", Whole: true, Cover: []float64{0}},
		Y: figure.Axis{Label: c.opts.Distance.Label(), Cover: []float64{0, 1}},
	}
	if c.opts.Continuous {
		chart.X.Label = "time t, with steps at rate 1"
		chart.X.Whole = false
	}
	if c.opts.Epsilon.Cmp(big.NewRat(1, 25)) < 0 || !c.opts.Distance.AtMostOne() {
		chart.Y.Scale = figure.Exponents
		chart.Y.Cover = []float64{0}
	}
	if end := c.end(); end != nil {
		if size := figure.Log10(quantity.Rat(end)); size > 100 {
			chart.X.Power = int(size)
			chart.X.Whole = false
		}
	}
	return chart
}

func (c *curve) chart() figure.Chart {
	chart := c.axes()
	chart.Notes = slices.Clone(c.notes)
	if len(c.points) > 0 {
		distance := c.series(chart)
		if slices.ContainsFunc(distance.Y, math.IsNaN) {
			chart.Notes = append(chart.Notes,
				"Distances that are infinite, cannot be told from 0, or were not found in time, are left out.")
		}
		chart.Series = append([]figure.Series{distance}, c.bounds(distance.X, chart.Y)...)
	}
	if c.other != nil && len(c.other.points) > 0 {
		other := c.other.series(chart)
		other.Style = figure.Line
		other.Pen = figure.Grey
		other.Name = "for comparison, " + c.other.name
		if tau := c.other.result.Time; !tau.IsNull() {
			other.Name += ": " + equation("τ", tau)
		}
		chart.Series = append(chart.Series, other)
	}
	c.mark(&chart, quantity.Rat(c.opts.Epsilon), c.result)
	for _, t := range c.further {
		c.mark(&chart, t.Epsilon, t.Mixing)
	}
	return chart
}

// series returns the distances on the axes of a chart, with NaN for those that are too vague to draw.
func (c *curve) series(chart figure.Chart) figure.Series {
	s := figure.Series{Name: "from the worst start at each time", Style: figure.Line, Pen: figure.Blue}
	if len(c.opts.From) > 0 {
		s.Name = "from " + c.m.Spell(c.opts.From[0])
	}
	if c.opts.FromLaw != nil {
		s.Name = "from the law in " + c.lawName
	}
	if len(c.points) <= maxDots && !c.opts.Continuous {
		s.Style = figure.LineDots
	}
	for _, p := range c.points {
		y := math.NaN()
		if c.seen(p.Distance, chart.Y) {
			y = chart.Y.Value(p.Distance)
		}
		s.X = append(s.X, chart.X.Value(quantity.Rat(p.Time)))
		s.Y = append(s.Y, y)
	}
	return s
}

// mark rules a line at ε, and one at its mixing time.
func (c *curve) mark(chart *figure.Chart, epsilon quantity.Quantity, result mixing.Result) {
	level := figure.Rule{Name: equation("ε", epsilon), At: chart.Y.Value(epsilon), Pen: figure.Black}
	chart.Rules = append(chart.Rules, level)
	if result.Time.IsNull() {
		if why := sentence(result.Time.Why()); !slices.Contains(chart.Notes, why) {
			chart.Notes = append(chart.Notes, why)
		}
		return
	}
	tau := result.Time
	rule := figure.Rule{Name: equation("mixing time τ", tau), At: math.NaN(), Vertical: true, Pen: figure.Purple}
	if result.Ended == nil && len(c.points) > 0 && result.Time.Value().Cmp(c.points[len(c.points)-1].Time) <= 0 {
		rule.At = chart.X.Value(tau)
	}
	chart.Rules = append(chart.Rules, rule)
}

// seen reports whether a distance is known as well as the axis can show it.
func (c *curve) seen(d quantity.Quantity, axis figure.Axis) bool {
	if d.IsNull() {
		return false
	}
	if axis.Scale == figure.Linear {
		return !math.IsNaN(sharp(d, unseen))
	}
	return d.Lower() != nil && d.Upper() != nil &&
		(d.Upper().Sign() == 0 || new(big.Rat).Mul(d.Lower(), big.NewRat(11, 10)).Cmp(d.Upper()) >= 0)
}

// bounds returns the curves between which the distance lies, as [mixing.Distance.Envelope] proves.
func (c *curve) bounds(times []float64, axis figure.Axis) (series []figure.Series) {
	if c.ends == nil || c.ends.Ended != nil {
		return nil
	}
	gap := c.ends.AbsoluteGap()
	decay := "(λ*)ᵗ"
	if c.opts.Continuous {
		gap = c.ends.Gap()
		decay = "exp(−(1−λ₂)t)"
	}
	if gap.IsNull() || gap.Lower() == nil || gap.Upper() == nil {
		return nil
	}
	// The squared ℓ² distance at time 0 is 1/π(x) − 1. Only a reversible chain has the upper bound that uses it.
	fromAny := quantity.Int(1)
	symbol := "πₘᵢₙ"
	if c.m.Reversible {
		fromAny = quantity.Rat(c.m.Pi.Min()).Inv().Sub(quantity.Int(1))
	}
	fromStart := fromAny
	if c.m.Reversible && len(c.opts.From) > 0 {
		fromStart = quantity.Rat(c.m.Pi.At(c.opts.From[0])).Inv().Sub(quantity.Int(1))
		symbol = "π(x)"
	}
	envelope := c.opts.Distance.Envelope(fromStart, fromAny)
	lowerName, upperName := envelopeFormulas(c.opts.Distance, decay, symbol)
	add := func(name string, pen figure.Pen, gap *big.Rat, factor quantity.Quantity) {
		log10Factor := figure.Log10(factor)
		s := figure.Series{Name: name, Style: figure.Line, Pen: pen, X: times, Aside: true}
		for _, p := range c.points {
			y := log10Factor + float64(envelope.Power)*c.log10Decay(gap, p.Time)
			if axis.Scale == figure.Linear {
				y = math.Pow(10, min(y, 3))
			}
			s.Y = append(s.Y, y)
		}
		series = append(series, s)
	}
	if c.m.Reversible {
		add("upper bound "+upperName, figure.Red, gap.Lower(), envelope.Upper)
	}
	if c.fromWorst() {
		add("lower bound "+lowerName+", for the worst start only", figure.Green, gap.Upper(), envelope.Lower)
	}
	return series
}

// envelopeFormulas spells the bounds of a [mixing.Envelope], given the spellings of r and of π at the start.
func envelopeFormulas(d mixing.Distance, decay, pi string) (lower, upper string) {
	square := "(1/" + pi + " − 1)"
	switch d {
	case mixing.TotalVariation:
		return "½ " + decay, "½ " + decay + " √" + square
	case mixing.L2:
		return decay, decay + " √" + square
	case mixing.Entropy:
		return "½ (" + decay + ")²", "(" + decay + ")² " + square
	}
	return decay, decay + " √(" + square + "(1/πₘᵢₙ − 1))"
}

// log10Decay returns log₁₀ r(t). The gap may be far too small for a float, and t too
// large, so they are multiplied first.
func (c *curve) log10Decay(gap, t *big.Rat) float64 {
	exponent, _ := new(big.Rat).Mul(gap, t).Float64()
	if g, _ := gap.Float64(); !c.opts.Continuous && g > 1e-100 && exponent > 0 {
		exponent *= -math.Log1p(-min(g, 1)) / g
	}
	return -exponent * math.Log10E
}
