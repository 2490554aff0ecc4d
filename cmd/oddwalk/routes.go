package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// This file holds what odd-walks, paths and compare share.

var saveOption = newOption("save", "FILE", "write every route to FILE, in a form that can be edited and scored again", newFile)

// bestLimit is the time limit of --scheme best, unless one is given.
const bestLimit = "10s"

func newSchemeOption(names []string, usage string) option[string] {
	return newOption("scheme", strings.Join(names, "|"), usage+"; best stops after "+bestLimit+" unless --time-limit is given", oneOf(names...)).or(names[0])
}

// limitedFor is [call.limited] for the work of a scheme.
func (c *call) limitedFor(scheme string) (context.Context, context.CancelFunc) {
	if scheme == "best" {
		return work.Within(c.ctx, timeLimitOption.or(bestLimit).get(c))
	}
	return c.limited()
}

// A routing is a command's way to a result: by a named scheme, or from a file.
type routing struct {
	scheme, file option[string]
	solve        func(*workbench.Analysis, context.Context, string) (*paths.Result, error)
	problem      func(*workbench.Analysis, context.Context) (*paths.Problem, error)
}

// open checks the options and opens the file, if there is one, before the matrix
// is built, which may take long.
func (r routing) open(c *call) (io.ReadCloser, error) {
	if !r.file.given(c) {
		return io.NopCloser(nil), nil
	}
	if r.scheme.given(c) {
		return nil, fmt.Errorf("give --scheme or --%s, not both", r.file.Name)
	}
	return c.open(r.file)
}

// run scores the routes and saves them if it is asked to.
func (r routing) run(c *call, a *workbench.Analysis, file io.Reader) (*paths.Result, error) {
	ctx, cancel := c.limitedFor(r.scheme.get(c))
	defer cancel()
	result, err := r.score(ctx, c, a, file)
	if err != nil || !saveOption.given(c) {
		return result, err
	}
	switch {
	case result.Congestion.IsNull():
		return nil, fmt.Errorf("--save: there is nothing to save: %s", result.Congestion.Why())
	case result.Congestion.Status() != quantity.Exact:
		return nil, work.Limitf("--save: the time limit came before all the routes were found")
	}
	return result, c.writeFile(saveOption.get(c), func(w io.Writer) error { return result.Write(c.ctx, w) })
}

func (r routing) score(ctx context.Context, c *call, a *workbench.Analysis, file io.Reader) (*paths.Result, error) {
	if !r.file.given(c) {
		return r.solve(a, ctx, r.scheme.get(c))
	}
	p, err := r.problem(a, ctx)
	if err != nil {
		return nil, err
	}
	scheme, err := p.Read(ctx, file)
	if err != nil {
		return nil, fmt.Errorf("--%s %s: %w", r.file.Name, r.file.get(c), err)
	}
	return p.Score(ctx, scheme)
}

// congestion adds a scheme's name and its congestion, under the given name and
// label, with the transition that attains it.
func (s *sheet) congestion(name, label string, m *enumerate.Matrix, r *paths.Result) {
	s.key("scheme", r.Scheme)
	s.line("scheme", r.Scheme)
	s.quantity(name, label, r.Congestion)
	if !r.Floor.IsNull() {
		floor := quantity.Between(quantity.Certified, r.Floor.Lower(), r.Congestion.Upper())
		s.record("least_congestion", floor)
		s.line("no scheme is below", r.Floor.Decimal(6), quantity.Certified.String(), excess(r))
	}
	if r.From < 0 {
		s.key("transition", nil)
		return
	}
	s.key("transition", []string{m.Spell(r.From), m.Spell(r.To)})
	s.key("longest", r.Longest)
	s.line("longest route", phrase.Count(r.Longest, "step"))
	s.line(fmt.Sprintf("the busiest transition is %s -> %s", m.Spell(r.From), m.Spell(r.To)))
	switch {
	case r.Ended == nil:
	case r.Floor.IsNull():
		s.note("the time limit came before all the routes were found, so the congestion is at least what is shown")
	case errors.Is(r.Ended, paths.ErrUnscored):
		s.note("the time limit came before the other schemes were all scored, so one of them may be better")
	case work.Stopped(r.Ended):
		s.note("the time limit ended the search for better routes")
	default:
		s.note("the search for better routes used up its rounds or its memory")
	}
}

// excess says how far a congestion may be from the least.
func excess(r *paths.Result) string {
	if r.Floor.Lower().Sign() == 0 {
		return ""
	}
	tenths := r.Congestion.Div(r.Floor).Sub(quantity.Int(1)).Mul(quantity.Int(1000)).Ceil()
	return fmt.Sprintf("this one is at most %s%% above the least", tenths.Div(quantity.Int(10)).Decimal(6))
}

// A spelledRoute is a route as JSON holds it.
type spelledRoute struct {
	States []string `json:"states"`
	Share  string   `json:"share"`
}

// routes adds routes, move by move.
func (s *sheet) routes(m *enumerate.Matrix, routes []paths.Route) {
	spelled := make([]spelledRoute, len(routes))
	for i, route := range routes {
		spelled[i].Share = route.Share.RatString()
		title := phrase.Count(len(route.States)-1, "step")
		if route.Share.Cmp(big.NewRat(1, 1)) != 0 {
			title += ", with share " + spelled[i].Share
		}
		s.line()
		s.line(title + ":")
		for step, x := range route.States {
			spelled[i].States = append(spelled[i].States, m.Spell(x))
			prob := ""
			if step > 0 {
				prob = "P = " + m.Prob(route.States[step-1], x).RatString()
			}
			s.line(fmt.Sprint("  ", step), m.Spell(x), prob)
		}
	}
	s.key("routes", spelled)
}
