package main

import (
	"fmt"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/workbench"
)

var analyzeCommand = command{
	name:    "analyze",
	summary: "structure, eigenvalues, conductance, mixing time, and each bound beside the truth",
	description: "Enumerates the chain and finds λ₂ and λ_min. All that follows them gets a few seconds of work,\n" +
		"or --time-limit: what is not settled by then is given as an interval, or left out with a note.",
	onChain: true,
	options: withUsual("", epsilonOption),
	run:     runAnalyze,
}

func runAnalyze(c *call) error {
	a, err := c.analysis()
	if err != nil {
		return err
	}
	r, err := a.Overview(c.ctx)
	if err != nil {
		return err
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	if !r.LawIsStated {
		s.classes(r.Classes)
		s.absorption(r.Absorption, r.Classes)
	}
	for _, row := range r.Rows() {
		s.rows(row)
		if row.Name == "conductance" {
			s.cutSize(r.Cut)
		}
	}
	s.bounds(r.Bounds)
	s.listCut(r.Cut, 3)
	return c.print(s)
}

// bounds adds the table of inequalities.
func (s *sheet) bounds(bounds []workbench.Bound) {
	if len(bounds) == 0 {
		return
	}
	s.line()
	s.line("method", "bound", "", "true value", "slack")
	for _, b := range bounds {
		inequality := b.Symbol + " " + b.Relation() + " " + b.Value.Decimal(6)
		slack := ""
		if factor := b.Slack(); !factor.IsNull() && factor.Lower() != nil && factor.Lower().Sign() > 0 {
			if text := factor.Decimal(3); !strings.Contains(text, ",") {
				slack = "×" + text
			}
		}
		s.line(b.Method, inequality, b.Value.Status().String(), b.Truth.Decimal(6), slack)
	}
}

// The most classes, and states of one, that are shown as text.
const (
	shownClasses = 8
	shownStates  = 8
)

// classes adds each communicating class and, if it is closed, its law.
func (s *sheet) classes(classes []workbench.Class) {
	for _, class := range classes[:min(len(classes), shownClasses)] {
		s.line(describeClass(class))
	}
	s.more(len(classes) - shownClasses)
	s.line()
}

func describeClass(class workbench.Class) string {
	text := "transient class of " + phrase.Count(class.Size, "state")
	if class.Closed {
		text = "closed class of " + phrase.Count(class.Size, "state") + periodicity(class.Period)
	}
	separator := ": "
	for k, state := range class.States {
		if k == shownStates || len(text) > 100 {
			return text + ", …"
		}
		if class.Law != nil {
			state = fmt.Sprintf("π(%s) = %v", state, class.Law[k])
		}
		text += separator + state
		separator = ", "
	}
	return text
}
