package main

import (
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/workbench"
)

var (
	pathRouting = routing{
		scheme: newSchemeOption(workbench.PathSchemes,
			"how the paths are chosen: auto is canonical where that fits, and otherwise shortest"),
		file: newOption("paths", "FILE",
			"score the paths of path(x, y) in FILE.star, or those in FILE, one a line: a -> b -> c", anyText),
	}
	showPathOption = newOption("show", "FROM", "print the path from the state FROM, move by move", anyText)
	pathEndOption  = newOption("to", "TO", "the state at which the path of --show ends", anyText)
	encodingOption = newSwitch("encoding", "check the encoding of the canonical paths even on a large chain")
)

var pathsCommand = command{
	name:    "paths",
	summary: "the congestion ρ of paths between all states, and its bounds on the gap and the mixing time",
	description: "" +
		"Joins every two states by a path, checks each step against the matrix, and finds the exact congestion ρ.\n" +
		"Then the gap is at least 1/ρ. The canonical paths are those of the papers, and their encoding is checked too.",
	example: "--scheme shortest",
	onChain: true,
	options: withUsual("", pathRouting.scheme, pathRouting.file, saveOption, showPathOption, pathEndOption,
		encodingOption, epsilonOption),
	run: runPaths,
}

func runPaths(c *call) error {
	if showPathOption.given(c) != pathEndOption.given(c) {
		return errors.New("--show FROM and --to TO go together")
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	request, done, err := pathRouting.request(c, a)
	if err != nil {
		return err
	}
	defer done()
	request.From = showPathOption.get(c)
	request.To = pathEndOption.get(c)
	r, err := a.PathsReport(c.ctx, workbench.PathsRequest{RouteRequest: request, Encoding: encodingOption.get(c)})
	if err != nil {
		return flagged(err)
	}
	if err := c.saveRoutes(r.Result); err != nil {
		return err
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.congestion("congestion ρ", r.Routing)
	if r.EncodingCheck != nil {
		s.line(encodingSentence(r.EncodingCheck))
	}
	s.line()
	s.row("gap ≥ 1/ρ", r.GapBound, "Poincaré's inequality")
	s.row("gap 1−λ₂", r.Gap)
	s.row("lazy mixing time ≤", r.LazyMixingTimeBound, "2ρ(2 ln(1/ε) + ln(1/π_min))")
	s.row("lazy mixing time"+atEpsilon(a), r.LazyMixingTime)
	s.routes(r.Routes)
	return c.print(s)
}

func encodingSentence(check *workbench.EncodingCheck) string {
	switch {
	case !check.Valid:
		return fmt.Sprintf("the encoding is not valid: a code on %s is not a state", spellTransition(check.Witness))
	case *check.Multiplicity <= 1:
		return "the encoding is valid and injective"
	}
	return fmt.Sprintf("the encoding is valid, and at most %d pairs share a code, as on %s",
		*check.Multiplicity, spellTransition(check.Witness))
}
