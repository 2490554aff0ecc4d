package main

import (
	"fmt"
	"strings"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/workbench"
)

var (
	hittingToOption = repeatedOption{
		newOption("to", "STATE", "reach STATE; repeat it for a target of several states", anyText),
	}
	hittingFromOption = newOption("from", "STATE", "start from STATE, not from the worst start", anyText)
)

var hittingCommand = command{
	name:    "hitting",
	summary: "the mean time to reach a target, where the chain is absorbed, and Kemeny's constant",
	description: "Finds the mean time until the chain is in the target. With no --to, the target is the closed\n" +
		"classes if some state is transient, and otherwise the worst single state. With --from it also finds\n" +
		"where the chain first enters the target. Results are exact on small chains, and certified on large ones.",
	onChain: true,
	options: withUsual("", hittingToOption, hittingFromOption),
	run:     runHitting,
}

// shownHittingRows is the most states that a table of times or probabilities shows as text.
const shownHittingRows = 50

func runHitting(c *call) error {
	a, err := c.analysis()
	if err != nil {
		return err
	}
	request := workbench.HittingRequest{To: c.values(hittingToOption.Param), From: hittingFromOption.get(c)}
	r, err := a.HittingReport(c.ctx, request)
	if err != nil {
		return flagged(err)
	}
	s := sheetOf(r)
	s.structure(r.Structure)
	s.row("hitting time", r.Time, describeJourney(r))
	if !r.Kemeny.IsNull() {
		s.row("Kemeny's constant", r.Kemeny)
	}
	if r.Target != workbench.WorstState && r.Probabilities != nil {
		s.table("enters at", "probability", len(r.Probabilities), func(i int) {
			s.row(r.Probabilities[i].State, r.Probabilities[i].Probability)
		})
	}
	if r.Times != nil && r.From == "" {
		s.table("from", "time", r.Times.Len(), func(x int) { s.row(r.Times.At(x)) })
	}
	return c.print(s)
}

// table adds the first of so many rows, under two headings.
func (s *sheet) table(left, right string, rows int, addRow func(i int)) {
	s.line()
	s.line(left, right)
	for i := range min(rows, shownHittingRows) {
		addRow(i)
	}
	s.more(rows - shownHittingRows)
}

// describeJourney names the start and the target of the hitting time.
func describeJourney(r *workbench.HittingReport) string {
	if r.To == nil {
		return ""
	}
	from := r.From
	if r.WorstStart != nil {
		from = *r.WorstStart + ", the worst start,"
	}
	to := r.To.Spell(0)
	switch size := len(r.To.Numbers); {
	case r.Target == workbench.WorstState:
		to += ", the worst target"
	case r.Target == workbench.ClosedClasses:
		to = "the closed classes"
	case size > 1:
		to = "a target of " + phrase.Count(size, "state")
	}
	return "from " + from + " to " + to
}

// absorption adds when and where the chain ends, from each transient state that is listed.
func (s *sheet) absorption(a *workbench.Absorption, classes []workbench.Class) {
	if a == nil {
		return
	}
	s.line("from", "time to absorption", "", "ends in")
	for _, fate := range a.Fates {
		var ends []string
		for _, end := range fate.Ends[:min(len(fate.Ends), shownClasses)] {
			name := end.State
			if classes[end.Class].Size > 1 {
				name = "the class of " + name
			}
			ends = append(ends, fmt.Sprintf("%s (%v)", name, end.Probability))
		}
		if len(fate.Ends) > shownClasses {
			ends = append(ends, "…")
		}
		s.row(fate.State, fate.Time, strings.Join(ends, ", "))
	}
	s.line()
}
