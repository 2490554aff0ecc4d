package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
)

// structure says what the transition graph shows.
func structure(m *enumerate.Matrix) string {
	shape := "Irreducible, aperiodic"
	switch {
	case !m.Irreducible():
		shape = fmt.Sprintf("Reducible (%d classes, %d closed)", len(m.Classes), closedClasses(m))
	case !m.Ergodic():
		shape = fmt.Sprintf("Irreducible, of period %d", m.Classes[0].Period)
	}
	balance := "reversible"
	if !m.Reversible {
		balance = "not reversible"
	}
	return fmt.Sprintf("%s and %s. %s, and %s.", states(m.Len()), phrase.Count(len(m.Targets), "transition"), shape, balance)
}

// tabulate fills in a view's tables and notes.
func (s *surveyed) tabulate(v *view) {
	note := func(text string) {
		if text != "" && !slices.Contains(v.Notes, sentence(text)) {
			v.Notes = append(v.Notes, sentence(text))
		}
	}
	row := func(name string, q quantity.Quantity) {
		if q.IsNull() {
			v.Numbers = append(v.Numbers, []string{name, "none", ""})
			note(q.Why())
			return
		}
		v.Numbers = append(v.Numbers, []string{name, withDecimal(q), q.Status().String()})
	}
	row("second largest eigenvalue λ₂", s.Ends.SecondLargest())
	row("smallest eigenvalue λₘᵢₙ", s.Ends.Smallest())
	row("gap 1−λ₂", s.Ends.Gap())
	row("absolute gap 1−λ*", s.Ends.AbsoluteGap())
	row("relaxation time", s.Ends.RelaxationTime())
	row("mixing time τ at "+equation("ε", quantity.Rat(s.a.Epsilon)), s.Mixing.Time)
	row("conductance Φ", s.Conductance.Conductance)
	for _, f := range s.Findings {
		if f.Symbol != "" {
			row(strings.TrimSuffix(fmt.Sprintf("%s %s (%s)", strings.ReplaceAll(f.Name, "_", " "), f.Symbol, f.Scheme), " ()"), f.Value)
		}
	}
	for _, b := range s.Bounds {
		relation, safe := " ≥ ", b.Value.Lower()
		if b.Upper {
			relation, safe = " ≤ ", b.Value.Upper()
		}
		end := b.Value
		if safe != nil && isInterval(number(end, 4)) {
			end = quantity.Rat(safe)
		}
		slack := decimal(b.Slack(), 3)
		if b.Slack().IsNull() || isInterval(slack) {
			slack = ""
		}
		inequality := strings.ReplaceAll(b.Symbol, "_min", "ₘᵢₙ") + relation + number(end, 4)
		v.Bounds = append(v.Bounds, []string{b.Method, inequality, b.Value.Status().String(), number(b.Truth, 4), slack})
	}
	if s.Ends.Ended != nil {
		note(s.Ends.Ended.Error())
	}
	if s.Mixing.Ended != nil {
		note("a limit ended the search for the mixing time, so it is an interval")
	}
	if phi := s.Conductance.Conductance; !phi.IsNull() && phi.Status() != quantity.Exact {
		note("the conductance was not proved within the time limit; the cut is the best found, and attains the upper end")
	}
	for _, text := range s.Notes {
		note(text)
	}
}

// withDecimal spells a quantity, with its decimal if it is a fraction.
func withDecimal(q quantity.Quantity) string {
	text := number(q, 8)
	switch r, ok := q.Rat(); {
	case strings.Contains(text, "/"):
		return text + " ≈\u00a0" + decimal(q, 4)
	case isInterval(text) || ok && (text == figure.Typeset(r.RatString()) || isDecimal(r, q.Decimal(8))):
		return text
	}
	return "≈\u00a0" + text
}
