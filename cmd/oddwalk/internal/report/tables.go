package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/cmd/oddwalk/internal/report/figure"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// A numberRow is a line of the page's table of numbers.
type numberRow struct{ Name, Value, Status string }

// A boundRow is a line of the page's table of bounds. Slack is the factor by which the bound is off.
type boundRow struct{ Method, Inequality, Status, Truth, Slack string }

// structure says what the transition graph shows.
func structure(m *enumerate.Matrix) string {
	shape := "Irreducible, aperiodic"
	switch {
	case !m.Irreducible():
		shape = fmt.Sprintf("Reducible (%d classes, %d closed)", len(m.Classes), m.ClosedClasses())
	case !m.Ergodic():
		shape = fmt.Sprintf("Irreducible, of period %d", m.Classes[0].Period)
	}
	balance := "reversible"
	if !m.Reversible {
		balance = "not reversible"
	}
	return fmt.Sprintf("%s and %s. %s, and %s.",
		states(m.Len()), phrase.Count(len(m.Targets), "transition"), shape, balance)
}

// tabulate fills in a view's tables and notes.
func (s *surveyed) tabulate(v *view) {
	for _, row := range s.Rows() {
		label := strings.ReplaceAll(row.Label, "_min", "ₘᵢₙ")
		if d, err := workbench.Lookup(row.Name); err == nil && slices.Contains(d.Schemes, row.Remark) {
			label += " (" + row.Remark + ")"
		}
		if row.Value.IsNull() {
			v.Numbers = append(v.Numbers, numberRow{label, "none", ""})
		} else {
			v.Numbers = append(v.Numbers, numberRow{label, withDecimal(row.Value), row.Value.Status().String()})
		}
	}
	for _, b := range s.Bounds {
		safe := b.Value.Lower()
		if b.Upper {
			safe = b.Value.Upper()
		}
		end := b.Value
		if safe != nil && isInterval(number(end, 4)) {
			end = quantity.Rat(safe)
		}
		slack := decimal(b.Slack(), 3)
		if b.Slack().IsNull() || isInterval(slack) {
			slack = ""
		}
		inequality := strings.ReplaceAll(b.Symbol, "_min", "ₘᵢₙ") + " " + b.Relation() + " " + number(end, 4)
		status := b.Value.Status().String()
		v.Bounds = append(v.Bounds, boundRow{b.Method, inequality, status, number(b.Truth, 4), slack})
	}
	for _, note := range s.Notes {
		if !note.Minor && !slices.Contains(s.a.Notes, note.Text) { // those on reading stand at the top of the page
			v.Notes = append(v.Notes, sentence(note.Text))
		}
	}
}

// withDecimal spells a quantity, with its decimal if it is a fraction.
func withDecimal(q quantity.Quantity) string {
	text := number(q, 8)
	r, ok := q.Rat()
	switch {
	case strings.Contains(text, "/"):
		return text + " ≈\u00a0" + decimal(q, 4)
	case isInterval(text) || ok && (text == figure.Typeset(r.RatString()) || isDecimal(r, q.Decimal(8))):
		return text
	}
	return "≈\u00a0" + text
}
