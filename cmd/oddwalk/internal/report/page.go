package report

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/sketch"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/spectrum"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

//go:embed web
var web embed.FS

// Up to these sizes a page draws the state graph.
const maxDrawnStates, maxDrawnTransitions = 300, 12_000

// A Page holds all that a web page shows of a chain. The fields without a name in
// JSON are set by the template, and the others by the page's script.
type Page struct {
	Rule     string   `json:"-"`
	Instance string   `json:"-"`
	Notes    []string `json:"-"`
	Undrawn  string   `json:"-"` // why there is no state graph

	Picture  *sketch.Picture    `json:"picture"`  // nil if the instance cannot be drawn
	Pictured [][]sketch.Shape   `json:"pictured"` // each state, on the picture
	Graph    *sketch.StateGraph `json:"graph"`
	States   []state            `json:"states"`
	Start    int                `json:"start"`
	Views    [2]view            `json:"views"` // the chain, and then (I+P)/2
	Clock    clock              `json:"clock"`
}

// A clock is the time axis, which the two views share.
type clock struct {
	// Horizon is the time at the end of the slider, in decimal.
	Horizon string `json:"horizon"`
	// Places are the shares of the way along the curve's axis at which 0 and the horizon lie.
	Places [2]float64 `json:"places"`
	// Period is the longest period of a class.
	Period int `json:"period"`
}

// newClock returns the clock for a curve, which was drawn in the frame.
func newClock(c *curve, frame figure.Frame) clock {
	k := clock{Horizon: "100", Period: 1}
	for _, class := range c.m.Classes {
		k.Period = max(k.Period, class.Period)
	}
	if end := c.end(); end != nil {
		k.Horizon = end.RatString()
		k.Places = [2]float64{frame.X.Place(0), frame.X.Place(c.axes().X.Value(quantity.Rat(end)))}
	}
	return k
}

type state struct {
	Name string `json:"name"`
	// Pi is nil if the stationary law is not unique.
	Pi     *float64 `json:"pi"`
	PiText string   `json:"piText"`
}

// NewPage computes a page. Under a time limit, the chain's table of numbers gets all of it,
// as an overview does, and each later part a half or a quarter.
func NewPage(ctx context.Context, a *workbench.Analysis) (*Page, error) {
	m, err := a.Matrix(ctx)
	if err != nil {
		return nil, err
	}
	kind, _ := catalog.Lookup(a.Spec.Chain) // a chain that is not in the catalogue states no rule
	p := &Page{Rule: kind.Rule, Instance: a.Spec.String(), Picture: sketch.NewPicture(a.Instance)}
	for _, note := range slices.Concat(a.Readings, a.Notes) {
		p.Notes = append(p.Notes, sentence(note))
	}
	plain, lazy, err := surveyBoth(ctx, a)
	if err != nil {
		return nil, err
	}
	if err := p.draw(ctx, a, m, members(m, plain.Search.Cut)); err != nil {
		return nil, err
	}
	for i, s := range []*surveyed{plain, lazy} {
		if p.Views[i], err = s.view(ctx, p.Graph); err != nil {
			return nil, err
		}
	}
	p.Clock = newClock(&plain.curve, p.Views[0].Curve)
	p.Start = max(0, plain.Mixing.Start)
	return p, ctx.Err()
}

// surveyBoth surveys the chain and its lazy form, and traces their curves over the same times.
func surveyBoth(ctx context.Context, a *workbench.Analysis) (plain, lazy *surveyed, err error) {
	if plain, err = survey(ctx, a, 2); err != nil {
		return nil, nil, err
	}
	if plain.list, err = complete(ctx, plain.m, plain.Ends, nil); err != nil {
		return nil, nil, err
	}
	held, err := a.Lazy(ctx)
	if err != nil {
		return nil, nil, err
	}
	if lazy, err = survey(ctx, withShareOfTime(held, 4), 1); err != nil {
		return nil, nil, err
	}
	lazy.list = spectrum.Lazy(plain.list)

	until := lazy.Mixing.Horizon()
	if own := plain.Mixing.Horizon(); !plain.Mixing.Time.IsNull() && own.Cmp(until) > 0 {
		until = own
	}
	if err := errors.Join(plain.trace(ctx, until), lazy.trace(ctx, until)); err != nil {
		return nil, nil, err
	}
	plain.curve.name = "the plain chain"
	plain.curve.other = &lazy.curve
	lazy.curve.name = "the lazy chain"
	lazy.curve.other = &plain.curve
	return plain, lazy, nil
}

// draw adds the state graph and its states, or the reason for leaving them out.
func (p *Page) draw(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, cut []bool) error {
	if m.Len() > maxDrawnStates || len(m.Targets) > maxDrawnTransitions {
		p.Undrawn = fmt.Sprintf("The state graph is not drawn: it has %d states and %d transitions, "+
			"and a page draws at most %d and %d.",
			m.Len(), len(m.Targets), maxDrawnStates, maxDrawnTransitions)
		return nil
	}
	p.Graph = sketch.NewStateGraph(a.Instance, m, cut)
	if p.Picture != nil {
		p.Pictured = p.Picture.Draw(m)
	}
	pi, err := m.StationaryLaw(ctx)
	for x := range m.Len() {
		s := state{Name: m.Spell(x)}
		if err == nil && m.ClosedClasses() == 1 {
			s.Pi = new(pi.Float(x))
			s.PiText = number(pi.Quantity(x), 5)
		}
		p.States = append(p.States, s)
	}
	return optional(err)
}

// Write writes the page as one HTML file that needs nothing else.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"css": func(name string) (template.CSS, error) {
			text, err := web.ReadFile("web/" + name)
			return template.CSS(text), err
		},
		"script": func(name string) (template.JS, error) {
			text, err := web.ReadFile("web/" + name)
			return template.JS(text), err
		},
	}).ParseFS(web, "web/page.html")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}
