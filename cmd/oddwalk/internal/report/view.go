package report

import (
	"context"
	"math"
	"math/big"
	"time"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/sketch"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench"
)

// A view is the part of a page that changes when the chain is made lazy.
type view struct {
	Structure string     `json:"-"`
	Numbers   [][]string `json:"-"` // name, value, status
	Bounds    [][]string `json:"-"` // method, inequality, truth, slack
	Notes     []string   `json:"-"`

	Spectrum figure.Frame `json:"spectrum"`
	Curve    figure.Frame `json:"curve"`
	// CurveFrom names the starts of the curve. It is empty if there is none.
	CurveFrom string `json:"curveFrom"`
	// Moments are the stops of the slider, 2^Doublings steps apart.
	Moments   []moment `json:"moments"`
	Doublings int      `json:"doublings"`
	// Unstepped says why the script is not to step the matrix, if it is not.
	Unstepped string   `json:"unstepped"`
	Rows      [][]move `json:"rows"`
	Layers    []layer  `json:"layers"`
}

type moment struct {
	Time     string  `json:"time"`
	Size     float64 `json:"size"`  // log₁₀(1 + time)
	Place    float64 `json:"place"` // along the curve's axis
	Distance string  `json:"distance"`
	Status   string  `json:"status"`
}

// A move is an entry of the matrix, loops included.
type move struct {
	To   int     `json:"to"`
	P    float64 `json:"p"`
	Text string  `json:"text"`
}

// A surveyed chain is ready to be viewed.
type surveyed struct {
	*workbench.Overview
	a     *workbench.Analysis
	m     *enumerate.Matrix
	list  []spectrum.Eigenvalue
	until *big.Rat
}

func survey(ctx context.Context, a *workbench.Analysis) (*surveyed, error) {
	overview, err := a.Overview(ctx)
	if err != nil {
		return nil, err
	}
	m, err := a.Matrix(ctx)
	return &surveyed{Overview: overview, a: a, m: m, until: overview.Mixing.Horizon()}, err
}

// view draws on the graph, unless that is nil. The curve and the layers each get the time
// limit divided by the divisor.
func (s *surveyed) view(ctx context.Context, graph *sketch.StateGraph, divisor time.Duration) (v view, err error) {
	v.Structure = structure(s.m)
	v.Spectrum = spectrumChart(s.m, s.Ends, s.list).Frame()
	s.tabulate(&v)
	shared := withShareOfTime(s.a, divisor)
	limited, part, cancel := shared.Within(ctx, curveBudget)
	defer cancel()
	c := curve{m: s.m, opts: part.MixingOptions(), result: s.Mixing, ends: s.Ends}
	if err := c.trace(limited, s.until); err != nil {
		return v, err
	}
	if s.a.Rounded {
		for i, p := range c.points {
			c.points[i].Distance = p.Distance.Approximate()
		}
	}
	v.follow(&c)
	if graph == nil {
		return v, nil
	}
	// Floats lose a rate much below 10⁻³⁰⁰, and a doubling costs the cube of the states.
	if last := v.Moments[len(v.Moments)-1]; last.Size > 250 || float64(v.Doublings)*math.Pow(float64(s.m.Len()), 3) > 4e9 {
		v.Unstepped = "This chain is too slow for the page to step in floating point, so the law is not shown. The command mixing gives it with --law."
	}
	for x := range s.m.Len() {
		var row []move
		for _, e := range s.m.Entries(x, nil) {
			p := quantity.Rat(e.Prob)
			row = append(row, move{int(e.To), p.Float64(), number(p, 5)})
		}
		v.Rows = append(v.Rows, row)
	}
	limited, _, cancel = shared.Within(ctx, 0)
	defer cancel()
	v.Layers, err = s.layers(limited, graph, v.Rows)
	return v, err
}

// follow sets the curve, and a stop of the slider at each of its times.
func (v *view) follow(c *curve) {
	chart := c.chart()
	v.Curve = chart.Frame()
	for _, p := range c.points {
		t := quantity.Rat(p.Time)
		place := (chart.X.Value(t) - v.Curve.X.Low) / (v.Curve.X.High - v.Curve.X.Low)
		v.Moments = append(v.Moments, moment{number(t, 6), figure.Log10(t.Add(quantity.Int(1))), place, decimal(p.Distance, 6), p.Distance.Status().String()})
	}
	if len(c.points) > 1 {
		v.Doublings = c.points[1].Time.Num().BitLen() - 1
	}
	switch {
	case len(c.points) == 0:
		const steps = 100
		for t := range steps + 1 {
			v.Moments = append(v.Moments, moment{Time: number(quantity.Int(t), 6), Size: math.Log10(float64(1 + t))})
		}
	case len(c.opts.From) > 0:
		v.CurveFrom = c.m.Spell(c.opts.From[0])
	default:
		v.CurveFrom = "the worst start"
	}
}

// curveBudget is the work that the curve of a page gets, unless there is a time limit.
const curveBudget = 2 * time.Second

// withShareOfTime returns the analysis with its time limit, if it has one, divided by the divisor.
func withShareOfTime(a *workbench.Analysis, divisor time.Duration) *workbench.Analysis {
	shared := *a
	if a.TimeLimit > 0 {
		shared.TimeLimit = max(a.TimeLimit/divisor, 1)
	}
	return &shared
}
