package main

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report"
	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/conductance"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
)

var cutOption = newOption("cut", "FILE", "score the set in FILE, which has one state a line or is this command's JSON, and do not search", anyText)

var conductanceCommand = command{
	name:    "conductance",
	summary: "the narrowest bottleneck Φ, and a cut that attains it",
	description: "Proves Φ = min Q(S,Sᶜ)/π(S) over 0 < π(S) ≤ 1/2 as a fraction. At the time limit it gives\n" +
		"a certified interval and the best cut found.",
	onChain: true,
	options: withUsual("10s", cutOption, plotOption),
	run: func(c *call) error {
		if cutOption.given(c) {
			return scoreCut(c, cutOption.get(c))
		}
		a, m, s, err := c.enumerate()
		if err != nil {
			return err
		}
		ctx, cancel := c.limited()
		defer cancel()
		result, err := a.Conductance(ctx)
		if err != nil {
			return err
		}
		s.conductance(m, result)
		if !result.Conductance.IsNull() {
			s.crossing(result.Cut)
			s.key("lower_bound_by", result.Proof)
			s.line("lower bound by", string(result.Proof))
			if floor := a.CheegerFloor(); below(quantity.Rat(result.Conductance.Lower()), floor) {
				s.quantity("cheeger_floor", "Φ ≥ (1−λ₂)/2", floor, "Cheeger's inequality, with a gap that is not certified")
			}
		}
		s.key("ended", work.StopOf(result.Ended))
		s.listCut(m, result.Cut, cutLines)
		return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) {
			return report.Cut(ctx, a, result.Cut, "conductance Φ", result.Conductance)
		})
	},
}

func scoreCut(c *call, name string) error {
	file, err := c.open(cutOption)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // it was only read
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	states, err := conductance.ReadCut(file, m)
	if err != nil {
		return fmt.Errorf("--cut %s: %w", name, err)
	}
	cut, err := conductance.Score(c.ctx, m, states)
	if err != nil {
		return fmt.Errorf("--cut %s: %w", name, err)
	}
	s.quantity("cut_conductance", "Φ_S", quantity.Rat(cut.Ratio()), "an upper bound on Φ")
	s.record("conductance", quantity.Between(quantity.Certified, new(big.Rat), cut.Ratio()).WithValue(cut.Ratio()))
	s.cut(m, cut)
	s.crossing(cut)
	s.key("complemented", cut.Complemented)
	if cut.Complemented {
		s.note("the given set has more than half of the stationary mass, so S is its complement")
	}
	s.listCut(m, cut, cutLines)
	return c.printAndPlot(s, func(ctx context.Context) (figure.Figure, error) {
		return report.Cut(ctx, a, cut, "Q(S,Sᶜ)/π(S)", quantity.Rat(cut.Ratio()))
	})
}

// conductance adds Φ and its cut, with a note if Φ is only an interval.
func (s *sheet) conductance(m *enumerate.Matrix, result conductance.Result) {
	s.quantity("conductance", "conductance Φ", result.Conductance)
	if result.Conductance.IsNull() {
		s.key("cut", nil)
		return
	}
	s.cut(m, result.Cut)
	switch work.StopOf(result.Ended) {
	case work.OutOfTime:
		s.note("the conductance was not proved within the time limit; the cut is the best found, and attains the upper end")
	case work.TooLarge:
		s.note("the chain is too large to prove its conductance; the cut is the best found, and attains the upper end")
	}
}

// spellings are spelt only if JSON is written, since a cut may have millions of states.
type spellings struct {
	m      *enumerate.Matrix
	states []int
}

func (l spellings) MarshalJSON() ([]byte, error) {
	texts := make([]string, len(l.states))
	for i, x := range l.states {
		texts[i] = l.m.Spell(x)
	}
	return json.Marshal(texts)
}

// cut adds a cut's states to the JSON, and their number to the text.
func (s *sheet) cut(m *enumerate.Matrix, cut conductance.Cut) {
	s.key("cut", spellings{m, cut.States})
	s.line("cut S", phrase.Count(len(cut.States), "state"), "", "")
}

// crossing adds the two terms of a cut's ratio.
func (s *sheet) crossing(cut conductance.Cut) {
	s.quantity("cut_flow", "Q(S,Sᶜ)", quantity.Rat(cut.Flow))
	s.quantity("cut_mass", "π(S)", quantity.Rat(cut.Mass))
}

const cutLines = 12

// listCut adds as many of a cut's states to the text as fit in so many lines.
func (s *sheet) listCut(m *enumerate.Matrix, cut conductance.Cut, maxLines int) {
	const width = 100
	var lines []string
	listed := 0
	for _, x := range cut.States {
		text := m.Spell(x)
		if last := len(lines) - 1; last >= 0 && utf8.RuneCountInString(lines[last]+text)+2 <= width {
			lines[last] += "  " + text
		} else if len(lines) < maxLines {
			lines = append(lines, "  "+text)
		} else {
			lines = append(lines, fmt.Sprintf("  and %d more, which --json lists", len(cut.States)-listed))
			break
		}
		listed++
	}
	if listed > 0 {
		s.line()
		s.line("S:\n" + strings.Join(lines, "\n"))
	}
}
