package main

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/workbench"
)

var cutOption = newOption("cut", "FILE",
	"score the set in FILE, which has one state a line or is this command's JSON, and do not search", anyText)

var conductanceCommand = command{
	name:    "conductance",
	summary: "the narrowest bottleneck Φ, and a cut that attains it",
	description: "" +
		"Proves Φ = min Q(S,Sᶜ)/π(S) over 0 < π(S) ≤ 1/2 as a fraction. After 20 s of work on one core, or at\n" +
		"--time-limit, it gives a certified interval and the best cut found.",
	onChain: true,
	options: withUsual("", cutOption, plotOption),
	run:     runConductance,
}

func runConductance(c *call) error {
	if cutOption.given(c) {
		return scoreCut(c)
	}
	a, err := c.analysis()
	if err != nil {
		return err
	}
	r, err := a.ConductanceReport(c.ctx)
	if err != nil {
		return err
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.row("conductance Φ", r.Conductance)
	if r.Cut != nil {
		s.cutSize(r.Cut)
		s.crossing(*r.Crossing)
		s.line("lower bound by", string(r.LowerBoundBy))
	}
	if r.Proved != nil {
		s.row("Φ without the gap", *r.Proved)
	}
	s.listCut(r.Cut, cutLines)
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) {
		return report.Cut(ctx, a, r.Search.Cut, "conductance Φ", r.Conductance)
	})
}

func scoreCut(c *call) error {
	file, err := c.open(cutOption)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	a, err := c.analysis()
	if err != nil {
		return err
	}
	m, err := a.Matrix(c.ctx)
	if err != nil {
		return err
	}
	states, err := conductance.ReadCut(file, m)
	if err != nil {
		return fmt.Errorf("--cut %s: %w", cutOption.get(c), err)
	}
	r, err := a.CutReport(c.ctx, states)
	if err != nil {
		return fmt.Errorf("--cut %s: %w", cutOption.get(c), err)
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.row("Φ_S", r.Ratio, "an upper bound on Φ")
	s.cutSize(r.Cut)
	s.crossing(r.Crossing)
	s.listCut(r.Cut, cutLines)
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) {
		return report.Cut(ctx, a, r.Search.Cut, "Q(S,Sᶜ)/π(S)", r.Ratio)
	})
}

// cutSize adds the number of a cut's states, unless there is no cut.
func (s *sheet) cutSize(cut *workbench.States) {
	if cut != nil {
		s.line("cut S", phrase.Count(len(cut.Numbers), "state"), "", "")
	}
}

func (s *sheet) crossing(terms workbench.Crossing) {
	s.row("Q(S,Sᶜ)", terms.Flow)
	s.row("π(S)", terms.Mass)
}

// cutLines is the most lines that the conductance command gives to the states of a cut.
const cutLines = 12

// listCut adds as many of a cut's states as fit in so many lines, unless there is no cut.
func (s *sheet) listCut(cut *workbench.States, maxLines int) {
	if cut == nil {
		return
	}
	const width = 100
	var lines []string
	for i := range cut.Numbers {
		text := "  " + cut.Spell(i)
		last := len(lines) - 1
		if last >= 0 && utf8.RuneCountInString(lines[last]+text) <= width {
			lines[last] += text
			continue
		}
		if len(lines) == maxLines {
			lines = append(lines, fmt.Sprintf("  and %d more, which --json lists", len(cut.Numbers)-i))
			break
		}
		lines = append(lines, text)
	}
	s.line()
	s.line("S:\n" + strings.Join(lines, "\n"))
}
