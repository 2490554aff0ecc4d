package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// This file holds what odd-walks, paths and compare share.

var saveOption = newOption("save", "FILE", "write every route to FILE, in a form that can be edited and scored again",
	newFile)

func newSchemeOption(names []string, usage string) option[string] {
	usage += "; best stops after 10 s of work on one core, unless --time-limit is given"
	return newOption("scheme", strings.Join(names, "|"), usage, oneOf(names...)).or(names[0])
}

// A routing has a command's options for choosing routes: by a named scheme, or from a file.
type routing struct{ scheme, file option[string] }

// request returns the routes that the command line asks for, and a function that closes their file.
// It opens that at once, since building the matrix may take long.
func (r routing) request(c *call, a *workbench.Analysis) (request workbench.RouteRequest, done func(), err error) {
	if !r.file.given(c) {
		return workbench.RouteRequest{Scheme: r.scheme.get(c)}, func() {}, nil
	}
	if r.scheme.given(c) {
		return request, nil, fmt.Errorf("give --scheme or --%s, not both", r.file.Name)
	}
	if catalog.IsScript(r.file.get(c)) {
		routes, err := catalog.ReadRouteScript(r.file.get(c))
		if err != nil {
			return request, nil, fmt.Errorf("--%s: %w", r.file.Name, err)
		}
		a.WalkScript, a.PathScript = routes, routes
		return workbench.RouteRequest{Scheme: catalog.GivenScheme}, func() {}, nil
	}
	file, err := c.open(r.file)
	if err != nil {
		return request, nil, err
	}
	request.Own = func(ctx context.Context, p *paths.Problem) (paths.Scheme, error) {
		scheme, err := p.Read(ctx, file)
		if err != nil {
			return scheme, fmt.Errorf("--%s %s: %w", r.file.Name, r.file.get(c), err)
		}
		return scheme, nil
	}
	return request, func() { _ = file.Close() }, nil // it is only read
}

// saveRoutes writes every route to the file of --save, if that is given.
func (c *call) saveRoutes(result *paths.Result) error {
	switch {
	case !saveOption.given(c):
		return nil
	case result.Congestion.IsNull():
		return fmt.Errorf("--save: there is nothing to save: %s", result.Congestion.Why())
	case result.Congestion.Status() != quantity.Exact:
		return work.Limitf("--save: the time limit came before all the routes were found")
	}
	return c.writeFile(saveOption.get(c), func(w io.Writer) error { return result.Write(c.ctx, w) })
}

// congestion adds a scheme's name and its congestion, with the transition that attains it.
func (s *sheet) congestion(label string, r workbench.Routing) {
	s.line("scheme", r.Scheme)
	s.row(label, r.Result.Congestion)
	if r.LeastCongestion != nil {
		s.line("no scheme is below", r.Result.Floor.Decimal(6), quantity.Certified.String(), excess(r.Result))
	}
	if r.Busiest != nil {
		s.line("longest route", phrase.Count(r.Longest, "step"))
		s.line("the busiest transition is " + spellTransition(r.Busiest))
	}
}

func spellTransition(ends *workbench.States) string { return ends.Spell(0) + " -> " + ends.Spell(1) }

// atEpsilon ends the label of a mixing time.
func atEpsilon(a *workbench.Analysis) string {
	return " at ε = " + quantity.Rat(a.Epsilon).Brief(15)
}

// excess says how far a congestion may be from the least.
func excess(r *paths.Result) string {
	if r.Floor.Lower().Sign() == 0 {
		return ""
	}
	tenths := r.Congestion.Div(r.Floor).Sub(quantity.Int(1)).Mul(quantity.Int(1000)).Ceil()
	return fmt.Sprintf("this one is at most %s%% above the least", tenths.Div(quantity.Int(10)).Decimal(6))
}

// routes adds routes, move by move.
func (s *sheet) routes(routes []workbench.Route) {
	for _, route := range routes {
		title := phrase.Count(len(route.Probabilities), "step")
		if route.Share != "1" {
			title += ", with share " + route.Share
		}
		s.line()
		s.line(title + ":")
		s.line("  0", route.States[0], "")
		for i, probability := range route.Probabilities {
			s.line(fmt.Sprint("  ", i+1), route.States[i+1], "P = "+probability.RatString())
		}
	}
}
