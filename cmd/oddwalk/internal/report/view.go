package report

import (
	"context"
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
	Structure string      `json:"-"`
	Numbers   []numberRow `json:"-"`
	Bounds    []boundRow  `json:"-"`
	Notes     []string    `json:"-"`

	// LimitingEnd defines λ*, and says which end of the spectrum it comes from.
	LimitingEnd string `json:"-"`

	Spectrum figure.Frame `json:"spectrum"`
	Curve    figure.Frame `json:"curve"`
	// CurveFrom names the start of the curve. It is empty for the worst start at each time.
	CurveFrom string `json:"curveFrom"`
	// Readings are the points of the curve, which are Stride steps apart.
	Readings []reading `json:"readings"`
	Stride   string    `json:"stride"`
	// Worst is a state that needs the whole mixing time, or −1. WorstNote names it.
	Worst     int    `json:"worst"`
	WorstNote string `json:"-"`

	Rows   [][]move `json:"rows"`
	Layers []layer  `json:"layers"`
}

// A reading is the distance at a point of the curve.
type reading struct {
	Distance string `json:"distance"`
	Status   string `json:"status"`
	// Onward encloses the distance at all the times up to the next point, or after the last.
	Onward       string `json:"onward"`
	OnwardStatus string `json:"onwardStatus"`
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
	a     *workbench.Analysis // with the time limit of each further part
	m     *enumerate.Matrix
	list  []spectrum.Eigenvalue
	curve curve
}

// survey finds a chain's overview. Each further part will get the time limit over the divisor.
func survey(ctx context.Context, a *workbench.Analysis, divisor time.Duration) (*surveyed, error) {
	overview, err := a.Overview(ctx)
	if err != nil {
		return nil, err
	}
	m, err := a.Matrix(ctx)
	return &surveyed{Overview: overview, a: withShareOfTime(a, divisor), m: m}, err
}

// trace finds the curve up to a time or, if that is refused, up to the chain's own horizon.
func (s *surveyed) trace(ctx context.Context, until *big.Rat) error {
	limited, part, cancel := s.a.Within(ctx, curveBudget)
	defer cancel()
	untraced := curve{m: s.m, opts: part.MixingOptions(), result: s.Mixing, ends: s.Ends}
	s.curve = untraced
	err := s.curve.trace(limited, until)
	if own := s.Mixing.Horizon(); err == nil && len(s.curve.points) == 0 && own.Cmp(until) < 0 {
		s.curve = untraced
		err = s.curve.trace(limited, own)
	}
	if s.a.Rounded {
		for i, p := range s.curve.points {
			s.curve.points[i].Distance = p.Distance.Approximate()
		}
	}
	return err
}

// view draws on the graph, unless that is nil. The curve must have been traced.
func (s *surveyed) view(ctx context.Context, graph *sketch.StateGraph) (v view, err error) {
	v.Structure = structure(s.m)
	v.Spectrum = spectrumChart(s.m, s.Ends, s.list).Frame()
	v.LimitingEnd = s.limitingEnd()
	s.tabulate(&v)
	v.follow(&s.curve)
	if graph == nil {
		return v, nil
	}
	for x := range s.m.Len() {
		var row []move
		for _, e := range s.m.Entries(x, nil) {
			p := quantity.Rat(e.Prob)
			row = append(row, move{int(e.To), p.Float64(), number(p, 5)})
		}
		v.Rows = append(v.Rows, row)
	}
	limited, _, cancel := s.a.Within(ctx, 0)
	defer cancel()
	v.Layers, err = s.layers(limited, graph, v.Rows)
	return v, err
}

// limitingEnd defines λ*, and says which end of the spectrum limits mixing.
func (s *surveyed) limitingEnd() string {
	text := "λ* is the greatest modulus of an eigenvalue other than λ₁ = 1."
	if gap := s.Ends.AbsoluteGap(); !gap.IsNull() {
		text += " Here " + equation("λ*", quantity.Int(1).Sub(gap)) + "."
	}
	switch s.LimitedBy {
	case workbench.TopEnd:
		text += " It is λ₂, so the top end of the spectrum limits mixing."
	case workbench.BottomEnd:
		text += " It is |λₘᵢₙ|, so the bottom end of the spectrum limits mixing."
	case workbench.BothEnds:
		text += " It is both λ₂ and |λₘᵢₙ|, so the two ends of the spectrum limit mixing alike."
	}
	return text
}

// follow sets the curve, its readings and the worst start.
func (v *view) follow(c *curve) {
	v.Curve = c.chart().Frame()
	v.Stride = "1"
	if len(c.points) > 1 {
		v.Stride = c.points[1].Time.RatString()
	}
	if len(c.opts.From) > 0 {
		v.CurveFrom = c.m.Spell(c.opts.From[0])
	}
	v.Readings = []reading{}
	for i, p := range c.points {
		// The distance never grows, so between two points it lies between their distances.
		least := new(big.Rat)
		if i+1 < len(c.points) {
			least = c.points[i+1].Distance.Lower()
		}
		onward := quantity.Between(max(quantity.Certified, p.Distance.Status()), least, p.Distance.Upper())
		v.Readings = append(v.Readings, reading{
			Distance: decimal(p.Distance, 6), Status: p.Distance.Status().String(),
			Onward: decimal(onward, 6), OnwardStatus: onward.Status().String(),
		})
	}
	v.Worst = c.result.Start
	switch {
	case v.Worst < 0:
	case c.result.Ended != nil:
		v.WorstNote = "The worst start found in the time allowed is " + c.m.Spell(v.Worst) + "."
	default:
		v.WorstNote = "A worst start at ε, which needs all τ steps, is " + c.m.Spell(v.Worst) + "."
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
