package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/phrase"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A sheet gathers a result in both its forms: keys for JSON, and lines for text.
type sheet struct {
	keys  []key
	lines []string
	notes []string
	// keyNotes explain keys that the text does not show.
	keyNotes []string
}

type key struct {
	name  string
	value any // as encoding/json takes it
}

// newSheet begins the result for an instance.
func newSheet(in *catalog.Instance) *sheet {
	s := &sheet{notes: slices.Clone(in.Notes)}
	s.key("chain", in.Spec.Chain)
	s.key("instance", in.Spec.String())
	s.line(in.Spec.String())
	s.readings(in.Readings)
	return s
}

// readings adds how each file was read.
func (s *sheet) readings(readings []string) {
	if len(readings) > 0 {
		s.key("read_as", readings)
		s.line("read as: " + strings.Join(readings, "; "))
	}
}

// key adds a top-level key to the JSON.
func (s *sheet) key(name string, value any) { s.keys = append(s.keys, key{name, value}) }

// line adds a line to the text. Adjacent lines of several cells are set in
// columns, and a line of none is blank.
func (s *sheet) line(cells ...string) { s.lines = append(s.lines, strings.Join(cells, "\t")) }

// note adds a remark, which goes to standard error beside text.
func (s *sheet) note(text string) {
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// record adds a quantity to the JSON only, with a note if it does not exist.
func (s *sheet) record(name string, q quantity.Quantity) {
	s.key(name, q)
	if q.IsNull() && q.Why() != "" {
		s.note(q.Why())
	}
}

// recordUnseen is record for a quantity that the text says nothing of, not even in a note.
func (s *sheet) recordUnseen(name string, q quantity.Quantity) {
	s.key(name, q)
	if why := q.Why(); why != "" {
		s.keyNotes = append(s.keyNotes, why)
	}
}

// quantity adds a quantity to both forms: under its name, and as a line with its
// label, value, status and any remarks.
func (s *sheet) quantity(name, label string, q quantity.Quantity, remarks ...string) {
	s.record(name, q)
	s.line(slices.Concat([]string{label}, shown(q), []string{strings.Join(remarks, "\t")})...)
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
func (s *sheet) structure(m *enumerate.Matrix) {
	s.key("states", m.Len())
	s.key("transitions", len(m.Targets))
	s.key("irreducible", m.Irreducible())
	var period *int
	shape := fmt.Sprintf("reducible (%d classes)", len(m.Classes))
	if m.Irreducible() {
		period = &m.Classes[0].Period
		shape = "irreducible, " + periodicity(*period)
	} else {
		s.keyNotes = append(s.keyNotes, "the chain is reducible, so it has no one period")
	}
	s.key("period", period)
	s.key("reversible", m.Reversible)
	reversible := "reversible"
	if !m.Reversible {
		reversible = "not reversible"
	}
	if m.Total != nil && !m.Balanced {
		s.note("the stated weights are not in detailed balance, so the stationary law was solved for")
	}
	s.line(fmt.Sprintf("%s, %s; %s, %s", phrase.Count(m.Len(), "state"), phrase.Count(len(m.Targets), "transition"), shape, reversible))
	s.line()
}

func periodicity(period int) string {
	if period == 1 {
		return "aperiodic"
	}
	return fmt.Sprintf("period %d", period)
}

// print writes the sheet in the form that was asked for.
func (c *call) print(s *sheet) error {
	if c.ctx.Err() != nil {
		s.blameInterruption()
	}
	if jsonOption.get(c) {
		return c.write(s.writeJSON)
	}
	err := c.write(s.writeText)
	for _, note := range s.notes {
		c.tell("note: " + note)
	}
	return err
}

// blameInterruption rewords the notes after Ctrl-C, which ends the work in the same
// way as the time limit.
func (s *sheet) blameInterruption() {
	reword := strings.NewReplacer("within the time limit", "before the interruption", "the time limit", "the interruption")
	for i, note := range s.notes {
		s.notes[i] = reword.Replace(note)
	}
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

// writeJSON writes the keys in the order in which they were added, which a map would lose.
func (s *sheet) writeJSON(w io.Writer) error {
	var flat, indented bytes.Buffer
	encoder := json.NewEncoder(&flat)
	encoder.SetEscapeHTML(false)
	separator := "{"
	for _, note := range s.keyNotes {
		s.note(note)
	}
	for _, k := range append(s.keys, key{"notes", append([]string{}, s.notes...)}) {
		fmt.Fprintf(&flat, "%s%q:", separator, k.name)
		if err := encoder.Encode(k.value); err != nil {
			return err
		}
		separator = ","
	}
	flat.WriteString("}\n")
	if err := json.Indent(&indented, flat.Bytes(), "", "  "); err != nil {
		return err
	}
	_, err := indented.WriteTo(w)
	return err
}

// below reports whether all of one quantity's interval is below all of another's.
func below(q, r quantity.Quantity) bool {
	return quantity.Less(q, r) == quantity.True ||
		!q.IsNull() && !r.IsNull() && q.Upper() != nil && r.Lower() != nil && q.Upper().Cmp(r.Lower()) < 0
}
