package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench"
)

// A sheet is a report with the lines of text that show it.
type sheet struct {
	report workbench.Report
	lines  []string
}

// sheetOf begins the text of a report with its instance, and how any file was read.
func sheetOf(report workbench.Report) *sheet {
	workbench.AllowForRounding(report)
	s := &sheet{report: report}
	head := report.Head()
	if head.Instance != "" {
		s.line(head.Instance)
	}
	if len(head.ReadAs) > 0 {
		s.line("read as: " + strings.Join(head.ReadAs, "; "))
	}
	return s
}

// row adds a quantity as a line, with its label, value, status and any remarks.
func (s *sheet) row(label string, q quantity.Quantity, remarks ...string) {
	s.line(slices.Concat([]string{label}, shown(q), []string{strings.Join(remarks, "\t")})...)
}

// rows adds a table of results.
func (s *sheet) rows(rows ...workbench.Row) {
	for _, row := range rows {
		s.row(row.Label, row.Value, row.Remark)
	}
}

// line adds a line to the text. Adjacent lines of several cells are set in
// columns, and a line of none is blank.
func (s *sheet) line(cells ...string) { s.lines = append(s.lines, strings.Join(cells, "\t")) }

// more adds the number of lines that a list has left out, if that is positive.
func (s *sheet) more(lines int) {
	if lines > 0 {
		s.line(fmt.Sprintf("and %d more, which --json lists", lines))
	}
}

// shown returns two cells: the value, with a decimal beside a fraction, and the status.
func shown(q quantity.Quantity) []string {
	if q.IsNull() {
		return []string{"none", ""}
	}
	text := q.String()
	if r, ok := q.Rat(); ok && strings.Contains(text, "/") {
		decimal, sign := q.Decimal(6), " ≈ "
		if back, err := quantity.ParseRat(decimal); err == nil && back.Cmp(r) == 0 {
			sign = " = "
		}
		text += sign + decimal
	}
	return []string{text, q.Status().String()}
}

// structure adds the size of a chain and what its transition graph says.
func (s *sheet) structure(chain workbench.Structure) {
	shape := fmt.Sprintf("reducible (%d classes)", chain.ClassCount)
	if chain.Irreducible {
		shape = "irreducible" + periodicity(chain.Period)
	}
	reversible := "reversible"
	if !chain.Reversible {
		reversible = "not reversible"
	}
	size := phrase.Count(chain.States, "state") + ", " + phrase.Count(chain.Transitions, "transition")
	s.line(size + "; " + shape + ", " + reversible)
	s.line()
}

// periodicity returns a comma and the words for a period, or nothing in continuous time.
func periodicity(period *int) string {
	switch {
	case period == nil:
		return ""
	case *period == 1:
		return ", aperiodic"
	}
	return fmt.Sprintf(", period %d", *period)
}

// print writes the sheet in the form that was asked for.
func (c *call) print(s *sheet) error {
	adviseIn(s.report.Head().Notes)
	if latexOption.wanted(c) {
		return c.printTables(s.report)
	}
	if jsonOption.get(c) {
		return c.write(func(w io.Writer) error { return writeJSON(w, s.report) })
	}
	err := c.write(s.writeText)
	c.tellNotes(s.report.Head().Notes)
	return err
}

// tellNotes writes to standard error the notes on what the text shows.
func (c *call) tellNotes(notes workbench.Notes) {
	for _, note := range notes {
		if !note.Minor {
			c.tell("note: " + note.Text)
		}
	}
}

// tellReading writes to standard error how the files were read and the notes, for a
// command whose output is a file with no place for them.
func (c *call) tellReading(head workbench.Header) {
	for _, reading := range head.ReadAs {
		c.tell("read as: " + reading)
	}
	c.tellNotes(head.Notes)
}

func writeJSON(w io.Writer, report workbench.Report) error {
	if r, ok := report.(*workbench.SpectrumReport); ok && len(r.Eigenvalues) > 0 {
		return writeSpectrumJSON(w, r)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

func (s *sheet) writeText(w io.Writer) error {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range s.lines {
		fmt.Fprintln(columns, line)
	}
	err := columns.Flush()
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(w, strings.TrimRight(line, " \n")) // empty last cells leave blanks
	}
	return err
}
