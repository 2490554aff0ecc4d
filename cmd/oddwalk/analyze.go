package main

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

var analyzeCommand = command{
	name:    "analyze",
	summary: "structure, eigenvalues, conductance, mixing time, and each bound beside the truth",
	description: "Enumerates the chain and finds λ₂ and λ_min. The time limit is for all that follows them:\n" +
		"what is not settled by then is given as an interval, or left out with a note.",
	onChain: true,
	options: withUsual("2s", epsilonOption),
	run:     runAnalyze,
}

func runAnalyze(c *call) error {
	a, m, s, err := c.enumerate()
	if err != nil {
		return err
	}
	ctx, cancel := c.limited()
	defer cancel()
	if err := s.classes(ctx, m); err != nil {
		return err
	}
	least, err := aside(a.Compute(ctx, "pi_min", "", workbench.Quick))
	if err != nil {
		return err
	}
	o, err := a.Overview(c.ctx, c.timeLimit())
	if err != nil {
		return err
	}
	s.ends(o.Ends)
	s.conductance(m, o.Conductance)
	s.mixingTime(m, a.MixingOptions(), o.Mixing)
	s.recordUnseen("pi_min", least)
	s.record("min_holding", quantity.Rat(m.Holds.Min()))
	s.findings(o.Findings)
	s.bounds(o.Bounds)
	s.listCut(m, o.Conductance.Cut, 3)
	for _, note := range o.Notes {
		s.note(note)
	}
	return c.print(s)
}

func (s *sheet) findings(findings []workbench.Finding) {
	schemes := map[string]string{}
	for _, f := range findings {
		if f.Symbol == "" {
			s.record(f.Name, f.Value)
			continue
		}
		schemes[f.Name] = f.Scheme
		s.quantity(f.Name, strings.ReplaceAll(f.Name, "_", " ")+" "+f.Symbol, f.Value, f.Scheme)
	}
	// The keys must not depend on how much fitted into the time limit.
	for _, name := range []string{"odd_walk_congestion", "odd_walk_bound", "congestion", "contraction"} {
		if !slices.ContainsFunc(findings, func(f workbench.Finding) bool { return f.Name == name }) {
			s.recordUnseen(name, quantity.Null(name+" was not computed"))
		}
	}
	s.key("schemes", schemes)
}

// bounds adds the table of inequalities, grouped by what they bound.
func (s *sheet) bounds(bounds []workbench.Bound) {
	bounds = append([]workbench.Bound{}, bounds...)
	slices.SortStableFunc(bounds, func(a, b workbench.Bound) int { return strings.Compare(a.Of, b.Of) })
	s.key("bounds", bounds)
	if len(bounds) == 0 {
		return
	}
	s.line()
	s.line("method", "bound", "", "true value", "slack")
	for _, b := range bounds {
		relation, slack := " ≥ ", ""
		if b.Upper {
			relation = " ≤ "
		}
		if factor := b.Slack(); !factor.IsNull() && factor.Lower() != nil && factor.Lower().Sign() > 0 {
			if text := factor.Decimal(3); !strings.Contains(text, ",") {
				slack = "×" + text
			}
		}
		s.line(b.Method, b.Symbol+relation+b.Value.Decimal(6), b.Value.Status().String(), b.Truth.Decimal(6), slack)
	}
}

// The most classes, and states of one, that are shown as text; and the most states
// whose laws are given at all.
const (
	shownClasses = 8
	shownStates  = 8
	maxLawStates = 100_000
)

type classRecord struct {
	Size       int               `json:"size"`
	Closed     bool              `json:"closed"`
	Period     int               `json:"period"`
	States     []string          `json:"states,omitempty"`
	Stationary map[string]string `json:"stationary,omitempty"`
}

// classes adds each communicating class and, if it is closed, its exact law. The
// text has them unless the chain is irreducible and its law is the stated one.
func (s *sheet) classes(ctx context.Context, m *enumerate.Matrix) error {
	if m.Irreducible() && m.Balanced && m.Len() > maxLawStates/100 {
		s.key("classes", []classRecord{{Size: m.Len(), Closed: true, Period: m.Classes[0].Period}})
		return nil
	}
	pi, err := m.Stationary(ctx)
	switch {
	case errors.Is(err, work.ErrLimit):
		s.note(err.Error())
	case errors.Is(err, context.DeadlineExceeded):
		s.note("the time limit left out the stationary law")
	case err != nil:
		return err
	}
	var records []classRecord
	for i, members := range m.Members() {
		class := m.Classes[i]
		r := classRecord{Size: class.Size, Closed: class.Closed, Period: class.Period}
		var law []*big.Rat
		if m.Len() <= maxLawStates {
			if class.Closed && err == nil {
				law, r.Stationary = pi.Conditioned(members), map[string]string{}
			}
			for k, x := range members {
				if r.States = append(r.States, m.Spell(x)); law != nil {
					r.Stationary[r.States[k]] = law[k].RatString()
				}
			}
		}
		if records = append(records, r); i < shownClasses && (!m.Irreducible() || !m.Balanced) {
			s.line(r.describe(law))
		}
	}
	s.key("classes", records)
	if more := len(records) - shownClasses; more > 0 {
		s.line(fmt.Sprintf("and %d more, which --json lists", more))
	}
	if !m.Irreducible() || !m.Balanced {
		s.line()
	}
	return nil
}

func (r classRecord) describe(law []*big.Rat) string {
	text := "transient class of " + phrase.Count(r.Size, "state")
	if r.Closed {
		text = fmt.Sprintf("closed class of %s, %s", phrase.Count(r.Size, "state"), periodicity(r.Period))
	}
	separator := ": "
	for k, state := range r.States {
		if k == shownStates || len(text) > 100 {
			return text + ", …"
		}
		if law != nil {
			state = fmt.Sprintf("π(%s) = %v", state, quantity.Rat(law[k]))
		}
		text, separator = text+separator+state, ", "
	}
	return text
}
