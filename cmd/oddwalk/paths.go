package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/paths"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	pathRouting = routing{
		scheme:  newSchemeOption(workbench.PathSchemes, "how the paths are chosen: auto is canonical where that fits, and otherwise shortest"),
		file:    newOption("paths", "FILE", "score the paths in FILE, one a line, such as: a -> b -> c", anyText),
		solve:   (*workbench.Analysis).Paths,
		problem: (*workbench.Analysis).PathProblem,
	}
	showPathOption = newOption("show", "FROM", "print the path from the state FROM, move by move", anyText)
	pathEndOption  = newOption("to", "TO", "the state at which the path of --show ends", anyText)
	encodingOption = newSwitch("encoding", "check the encoding of the canonical paths even on a large chain")
)

var pathsCommand = command{
	name:    "paths",
	summary: "the congestion ρ of paths between all states, and its bounds on the gap and the mixing time",
	description: "Joins every two states by a path, checks each step against the matrix, and finds the exact congestion ρ.\n" +
		"Then the gap is at least 1/ρ. The canonical paths are those of the papers, and their encoding is checked too.",
	example: "--scheme shortest",
	onChain: true,
	options: withUsual("", pathRouting.scheme, pathRouting.file, saveOption, showPathOption, pathEndOption, encodingOption, epsilonOption),
	run:     runPaths,
}

// The encoding is checked unasked on chains of up to so many states and transitions.
const (
	encodedStates      = 600
	encodedTransitions = 20_000
)

func runPaths(c *call) error {
	if showPathOption.given(c) != pathEndOption.given(c) {
		return errors.New("--show FROM and --to TO go together")
	}
	file, err := pathRouting.open(c)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	from, fromErr := c.state(m, showPathOption)
	to, toErr := c.state(m, pathEndOption)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	if encodingOption.get(c) { // first, so that a refusal is quick; the result is remembered
		ctx, cancel := c.limited()
		defer cancel()
		if _, err := a.Encoding(ctx); errors.Is(err, work.ErrLimit) {
			return fmt.Errorf("--encoding: %w", err)
		}
	}
	result, err := pathRouting.run(c, a, file)
	if err != nil {
		return err
	}
	s.congestion("congestion", "congestion ρ", m, result)
	ctx, cancel := c.limited()
	defer cancel()
	if err := s.encoding(ctx, a, m, result, encodingOption.get(c)); err != nil {
		return err
	}
	if err := s.pathBounds(ctx, a, m, result.Congestion); err != nil {
		return err
	}
	if from >= 0 && !result.Congestion.IsNull() {
		routes, err := result.Routes(from, to)
		if err != nil {
			return err
		}
		s.routes(m, routes)
	}
	return c.print(s)
}

// encoding adds the check of the canonical paths' encoding, if it is asked for or cheap.
func (s *sheet) encoding(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, result *paths.Result, asked bool) error {
	canonical := result.Scheme == paths.Canonical().String()
	if asked && !canonical {
		return fmt.Errorf("--encoding is for the canonical paths, and the scheme is %s", result.Scheme)
	}
	if !asked && (!canonical || m.Len() > encodedStates || len(m.Targets) > encodedTransitions) {
		return nil
	}
	e, err := a.Encoding(ctx)
	if !asked && (errors.Is(err, paths.ErrUnfit) || errors.Is(err, context.DeadlineExceeded)) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("--encoding: %w", err)
	}
	s.key("encoding_valid", e.Valid)
	switch {
	case !e.Valid:
		s.line(fmt.Sprintf("the encoding is not valid: a code on %s -> %s is not a state", m.Spell(e.From), m.Spell(e.To)))
		return nil
	case e.Multiplicity <= 1:
		s.line("the encoding is valid and injective")
	default:
		s.line(fmt.Sprintf("the encoding is valid, and at most %d pairs share a code, as on %s -> %s", e.Multiplicity, m.Spell(e.From), m.Spell(e.To)))
	}
	s.key("encoding_multiplicity", e.Multiplicity)
	return nil
}

// pathBounds adds what ρ proves, each bound above the truth.
func (s *sheet) pathBounds(ctx context.Context, a *workbench.Analysis, m *enumerate.Matrix, rho quantity.Quantity) error {
	if m.Len() == 1 {
		rho = quantity.Null("a chain with one state needs no paths, so they bound nothing")
	}
	rho = workbench.IfReversible(m, rho)
	s.line()
	s.quantity("gap_bound", "gap ≥ 1/ρ", paths.GapBound(rho), "Poincaré's inequality")
	if _, err := s.truth(ctx, a, "gap", "gap 1−λ₂"); err != nil {
		return err
	}
	bound := rho
	if !rho.IsNull() {
		bound = paths.LazyTimeBound(rho, quantity.Rat(m.Pi.Min()), quantity.Rat(a.Epsilon))
	}
	s.quantity("lazy_mixing_time_bound", "lazy mixing time ≤", bound, "2ρ(2 ln(1/ε) + ln(1/π_min))")
	_, err := s.timeAside(ctx, a, m, true)
	return err
}
