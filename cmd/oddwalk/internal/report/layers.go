package report

import (
	"context"
	"fmt"
	"math"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/sketch"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// A layer is one thing that the reader can light up on the state graph. One that has
// only a caption does not exist for this chain, and the caption says why.
type layer struct {
	Name    string `json:"name"`
	Caption string `json:"caption"`
	// Tints has a number from −1 to 1 for each state. Values spells them, in a column
	// with the given heading.
	Tints   []float64 `json:"tints"`
	Values  []string  `json:"values"`
	Heading string    `json:"heading"`
	// Widths has a number from 0 to 1 for each link.
	Widths []float64 `json:"widths"`
	// Loads spells the congestion of each move of each row.
	Loads [][]string `json:"loads"`
	// Walks has each state's odd walk.
	Walks [][]int `json:"walks"`
}

func (s *surveyed) layers(ctx context.Context, graph *sketch.StateGraph, rows [][]move) ([]layer, error) {
	top, bottom, err := s.eigenvectors(ctx)
	if err != nil {
		return nil, err
	}
	congestion, err := s.congestion(ctx, graph, rows)
	if err != nil {
		return nil, err
	}
	walks, err := s.oddWalks(ctx, rows)
	return []layer{s.bottleneck(graph), top, bottom, congestion, walks}, err
}

func (s *surveyed) bottleneck(graph *sketch.StateGraph) layer {
	l := layer{Name: "Bottleneck"}
	cut := s.Search.Cut
	phi := s.Conductance
	if phi.IsNull() {
		l.Caption = sentence(phi.Why())
		return l
	}
	verdict := "No set is harder to leave, so this is the conductance Φ."
	if phi.Status() != quantity.Exact {
		verdict = "It is the narrowest cut found in the time allowed: " + equation("Φ", phi) + "."
	}
	l.Heading = "side"
	l.Caption = fmt.Sprintf(
		"The shaded set S has %s and %s. The thick lines carry all the flow out of it, %s, so %s. %s",
		states(len(cut.States)), equation("π(S)", quantity.Rat(cut.Mass)), equation("Q(S,Sᶜ)", quantity.Rat(cut.Flow)),
		equation("Q(S,Sᶜ)/π(S)", quantity.Rat(cut.Ratio())), verdict)
	inside := members(s.m, cut)
	l.Tints = make([]float64, len(inside))
	l.Values = make([]string, len(inside))
	l.Widths = make([]float64, len(graph.Links))
	for x := range inside {
		l.Values[x] = "Sᶜ"
		if inside[x] {
			l.Tints[x], l.Values[x] = 1, "S"
		}
	}
	for i, link := range graph.Links {
		if inside[link.From] != inside[link.To] {
			l.Widths[i] = 0.6
		}
	}
	return l
}

func (s *surveyed) eigenvectors(ctx context.Context) (top, bottom layer, err error) {
	top.Name = "λ₂ vector"
	bottom.Name = "λₘᵢₙ vector"
	if lambda := s.Ends.SecondLargest(); lambda.IsNull() {
		top.Caption = sentence(lambda.Why())
		bottom.Caption = sentence(lambda.Why())
		return top, bottom, nil
	}
	second, smallest, err := s.a.Eigenvectors(ctx)
	if err != nil {
		top.Caption = excuse(err)
		bottom.Caption = excuse(err)
		return top, bottom, optional(err)
	}
	top.paint(second, equation("λ₂", s.Ends.SecondLargest()),
		"The more rarely a step changes colour, the nearer λ₂ is to 1.")
	bottom.paint(smallest, equation("λₘᵢₙ", s.Ends.Smallest()),
		"The more often a step changes colour, the nearer λₘᵢₙ is to −1.")
	top.rank(s.LimitedBy, workbench.TopEnd)
	bottom.rank(s.LimitedBy, workbench.BottomEnd)
	return top, bottom, nil
}

// rank says whether the eigenvector's own end of the spectrum is the one that limits mixing.
func (l *layer) rank(limiting, own workbench.End) {
	switch {
	case limiting.Includes(own):
		l.Name += " (slowest)"
		l.Caption += " No other part of the law fades more slowly, so this end limits mixing."
	case limiting != "":
		l.Caption += " It is the other end of the spectrum that limits mixing."
	}
}

func (l *layer) paint(vector []float64, eigenvalue, meaning string) {
	l.Heading = "f (numerical)"
	l.Caption = "An eigenvector f of " + eigenvalue +
		": orange where it is positive, and blue, with a dashed edge, where it is negative. " + meaning
	for _, f := range vector {
		text := "too light to tell"
		if math.IsNaN(f) {
			f = 0
		} else {
			f = math.Round(f*1e4) / 1e4
			text = figure.Typeset(fmt.Sprintf("%.4f", f))
		}
		l.Tints = append(l.Tints, f)
		l.Values = append(l.Values, text)
	}
}

func (s *surveyed) congestion(ctx context.Context, graph *sketch.StateGraph, rows [][]move) (layer, error) {
	l := layer{Name: "Congestion"}
	r, err := s.a.Paths(ctx, "")
	if !l.load(r, err, rows) {
		return l, optional(err)
	}
	l.Caption = fmt.Sprintf("Every state sends π(x)π(y) to every other, along %s paths. "+
		"A line is as thick as its transition is congested, and the worst has %s.",
		r.Scheme, equation("ρ", r.Congestion))
	if r.From >= 0 {
		l.Caption += fmt.Sprintf(" It leads from %s to %s.", s.m.Spell(r.From), s.m.Spell(r.To))
	}
	for _, link := range graph.Links {
		load := quantity.Max(quantity.Rat(r.Load(link.From, link.To)), quantity.Rat(r.Load(link.To, link.From)))
		width := 0.0 // if nothing is routed, as with one recurrent state
		if share := load.Div(r.Congestion); !share.IsNull() {
			width = share.Float64()
		}
		l.Widths = append(l.Widths, width)
	}
	return l, nil
}

func (s *surveyed) oddWalks(ctx context.Context, rows [][]move) (layer, error) {
	l := layer{Name: "Odd walk"}
	r, err := s.a.OddWalks(ctx, "")
	if !l.load(r, err, rows) {
		return l, optional(err)
	}
	l.Caption = "The shortest closed walk of odd length from the chosen state. " +
		"With one from every state, the congestion is " + equation("η", r.Congestion)
	if s.m.Reversible {
		l.Caption += ", and so λₘᵢₙ is at least " + equation("−1 + 2/η", paths.SmallestBound(r.Congestion))
	}
	l.Caption += "."
	for x := range rows {
		routes, err := r.Routes(x, x)
		if err != nil {
			return l, err
		}
		walk := []int{} // of a transient state, which carries nothing
		if len(routes) > 0 {
			walk = routes[0].States
		}
		l.Walks = append(l.Walks, walk)
	}
	return l, nil
}

// excuse says why a layer is missing.
func excuse(err error) string {
	if work.Stopped(err) {
		return "This was not found in time. A higher --time-limit gives it."
	}
	return sentence(err.Error())
}

// load sets the congestion of every move, or else a caption that says why there is none.
func (l *layer) load(r *paths.Result, err error, rows [][]move) bool {
	if err == nil {
		err = r.Ended
	}
	switch {
	case err != nil:
		l.Caption = excuse(err)
		return false
	case r.Congestion.IsNull():
		l.Caption = sentence(r.Congestion.Why())
		return false
	}
	for x, row := range rows {
		loads := make([]string, len(row))
		for i, step := range row {
			loads[i] = number(quantity.Rat(r.Load(x, step.To)), 4)
		}
		l.Loads = append(l.Loads, loads)
	}
	return true
}
