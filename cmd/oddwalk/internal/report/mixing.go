package report

import (
	"context"
	"math"
	"math/big"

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
)

// A curve is the distance against time, with what is drawn beside it.
type curve struct {
	m      *enumerate.Matrix
	opts   mixing.Options
	result mixing.Result
	points []mixing.Point
	ends   *spectrum.Ends // nil if they are not known
	notes  []string
}

// Mixing charts the distance against time, with ε, the mixing time and the spectral
// bounds. If the report has no curve, it finds one.
func Mixing(ctx context.Context, a *workbench.Analysis, r *workbench.MixingReport) (figure.Chart, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return figure.Chart{}, err
	}
	c := curve{m: m, opts: r.Options, result: r.Mixing, points: r.Points}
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
	if len(c.opts.From) == 0 && c.m.Len() > maxAllStarts {
		c.opts.From = []int{max(0, c.result.Start)}
	}
	if c.points, err = mixing.Curve(ctx, c.m, until, c.opts); err != nil {
		c.notes = append(c.notes, sentence("the curve was not found: "+err.Error()))
	}
	return optional(err)
}

func (c *curve) chart() figure.Chart {
	epsilon := quantity.Rat(c.opts.Epsilon)
	chart := figure.Chart{
		X:     figure.Axis{Label: "steps t", Whole: true, Cover: []float64{0}},
		Y:     figure.Axis{Label: "total variation distance", Cover: []float64{0, 1}},
		Notes: c.notes,
	}
	if c.opts.Continuous {
		chart.X.Label = "time t, with steps at rate 1"
		chart.X.Whole = false
	}
	if c.opts.Epsilon.Cmp(big.NewRat(1, 25)) < 0 {
		chart.Y.Scale = figure.Exponents
		chart.Y.Cover = []float64{0}
	}
	if len(c.points) > 0 {
		if size := figure.Log10(quantity.Rat(c.points[len(c.points)-1].Time)); size > 100 {
			chart.X.Power = int(size)
			chart.X.Whole = false
		}
	}
	distance := figure.Series{Name: "from the worst start at each time", Style: figure.Line, Pen: figure.Blue}
	if len(c.opts.From) > 0 {
		distance.Name = "from " + c.m.Spell(c.opts.From[0])
	}
	if len(c.points) <= 41 && !c.opts.Continuous {
		distance.Style = figure.LineDots
	}
	vague := false
	for _, p := range c.points {
		y := chart.Y.Value(p.Distance)
		if !c.seen(p.Distance, chart.Y) {
			y, vague = math.NaN(), true
		}
		distance.X = append(distance.X, chart.X.Value(quantity.Rat(p.Time)))
		distance.Y = append(distance.Y, y)
	}
	if vague {
		chart.Notes = append(chart.Notes, "Distances that cannot be told from 0, or were not found in time, are left out.")
	}
	if len(c.points) > 0 {
		chart.Series = append([]figure.Series{distance}, c.bounds(distance.X, chart.Y)...)
	}
	chart.Rules = []figure.Rule{{Name: equation("ε", epsilon), At: chart.Y.Value(epsilon), Pen: figure.Black}}
	if tau := c.result.Time; tau.IsNull() {
		chart.Notes = append(chart.Notes, sentence(tau.Why()))
	} else {
		rule := figure.Rule{Name: equation("mixing time τ", tau), At: math.NaN(), Vertical: true, Pen: figure.Purple}
		if at := chart.X.Value(tau); c.result.Ended == nil && len(c.points) > 0 && at <= distance.X[len(c.points)-1] {
			rule.At = at
		}
		chart.Rules = append(chart.Rules, rule)
	}
	return chart
}

// seen reports whether a distance is known as well as the axis can show it.
func (c *curve) seen(d quantity.Quantity, axis figure.Axis) bool {
	if axis.Scale == figure.Linear {
		return !math.IsNaN(sharp(d, unseen))
	}
	return d.Lower() != nil && d.Upper() != nil && (d.Upper().Sign() == 0 || new(big.Rat).Mul(d.Lower(), big.NewRat(11, 10)).Cmp(d.Upper()) >= 0)
}

// bounds returns the curves between which the distance lies. With r(t) = λ*ᵗ, or
// exp(−(1−λ₂)t) in continuous time, a reversible chain has d_x(t) ≤ ½·r(t)·√((1−π(x))/π(x)),
// by Cauchy–Schwarz and its eigenvectors. For any chain, an eigenvector f of modulus λ*
// has mean 0 under π, so at the state where |f| is greatest r(t) ≤ 2·d_x(t).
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
	add := func(name string, pen figure.Pen, gap *big.Rat, log10Factor float64) {
		s := figure.Series{Name: name, Style: figure.Line, Pen: pen, X: times, Aside: true}
		for _, p := range c.points {
			y := log10Factor + c.log10Decay(gap, p.Time)
			if axis.Scale == figure.Linear {
				y = math.Pow(10, min(y, 3))
			}
			s.Y = append(s.Y, y)
		}
		series = append(series, s)
	}
	if c.m.Reversible {
		pi := quantity.Rat(c.m.Pi.Min())
		symbol := "πₘᵢₙ"
		if len(c.opts.From) > 0 {
			pi = quantity.Rat(c.m.Pi.At(c.opts.From[0]))
			symbol = "π(x)"
		}
		add("upper bound ½ "+decay+" √(1/"+symbol+" − 1)", figure.Red, gap.Lower(), figure.Log10(pi.Inv().Sub(quantity.Int(1)))/2-math.Log10(2))
	}
	if len(c.opts.From) == 0 {
		add("lower bound ½ "+decay, figure.Green, gap.Upper(), -math.Log10(2))
	}
	return series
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
