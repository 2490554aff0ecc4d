package workbench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/oddwalk/oddwalk/chain"
	"github.com/oddwalk/oddwalk/enumerate"
	"github.com/oddwalk/oddwalk/internal/work"
	"github.com/oddwalk/oddwalk/quantity"
	"github.com/oddwalk/oddwalk/workbench/catalog"
)

// A Header begins every report: what was analysed, by which program, and with what remarks.
type Header struct {
	Version  string   `json:"version"`
	Chain    string   `json:"chain,omitempty"`
	Instance string   `json:"instance,omitempty"` // as the command spells it
	ReadAs   []string `json:"read_as,omitempty"`  // how each file was read
	Rounded  bool     `json:"rounded,omitempty"`  // as in [catalog.Instance]
	Notes    Notes    `json:"notes"`
}

// NewHeader returns the header of a report on an instance, or on none if that is nil.
func NewHeader(in *catalog.Instance) Header {
	h := Header{Version: Version()}
	if in != nil {
		h.Chain = in.Spec.Chain
		h.Instance = in.Spec.String()
		h.Rounded = in.Rounded
		h.ReadAs = in.Readings
		h.Notes.Add(in.Notes...)
	}
	return h
}

// A Report is the result of a command. Each is a struct that begins with a [Header].
type Report interface{ Head() *Header }

// Head returns the header, so that a struct that embeds one is a [Report].
func (h *Header) Head() *Header { return h }

// A Note is a remark on a report.
type Note struct {
	Text string
	// Limit is the resource whose limit the note is about, if it is about one.
	Limit chain.Resource
	// Minor marks a note that explains only a part of the report that a summary leaves out.
	Minor bool
}

// MarshalText returns the text, which is all that JSON holds of a note.
func (n Note) MarshalText() ([]byte, error) { return []byte(n.Text), nil }

// Notes are the remarks on a report, each once.
type Notes []Note

// MarshalJSON writes a list, even if there are no notes.
func (ns Notes) MarshalJSON() ([]byte, error) { return marshal(append([]Note{}, ns...)) }

// Add adds plain remarks.
func (ns *Notes) Add(texts ...string) {
	for _, text := range texts {
		ns.add(Note{Text: text})
	}
}

func (ns *Notes) add(note Note) {
	i := slices.IndexFunc(*ns, func(n Note) bool { return n.Text == note.Text })
	switch {
	case note.Text == "":
	case i < 0:
		*ns = append(*ns, note)
	case !note.Minor:
		(*ns)[i].Minor = false
	}
}

// addEnded adds a remark on work that ended early, for the reason that ended gives.
func (ns *Notes) addEnded(text string, ended error) {
	note := Note{Text: text}
	if limit, ok := errors.AsType[*chain.LimitError](ended); ok {
		note.Limit = limit.Resource
	}
	ns.add(note)
}

// Explain returns a quantity, and adds the reason if it is null.
func (ns *Notes) Explain(q quantity.Quantity) quantity.Quantity {
	ns.Add(q.Why())
	return q
}

// explainMinor is Explain for a quantity that a summary leaves out.
func (ns *Notes) explainMinor(q quantity.Quantity) quantity.Quantity {
	ns.add(Note{Text: q.Why(), Minor: true})
	return q
}

// whatEnded names what ended some work early, as the subject of a sentence.
func whatEnded(ended error) string {
	switch {
	case errors.Is(ended, context.Canceled):
		return "the interruption"
	case errors.Is(ended, context.DeadlineExceeded):
		return "the time limit"
	case chain.StopOf(ended) == chain.OutOfBudget:
		return "the budget of work"
	}
	return "a limit"
}

// refusedOrStopped reports whether an error says only that valid work was refused or stopped.
func refusedOrStopped(err error) bool { return work.Stopped(err) || errors.Is(err, chain.ErrLimit) }

// States are some states of a matrix. They are spelt only when they are written, since a
// cut may have millions.
type States struct {
	Numbers []int // in the matrix
	matrix  *enumerate.Matrix
}

// statesOf returns the states with the given numbers.
func statesOf(m *enumerate.Matrix, numbers ...int) *States { return &States{numbers, m} }

// Spell returns the spelling of the i-th of the states.
func (s *States) Spell(i int) string { return s.matrix.Spell(s.Numbers[i]) }

// MarshalJSON writes the list of spellings.
func (s *States) MarshalJSON() ([]byte, error) {
	spellings := make([]string, len(s.Numbers))
	for i := range spellings {
		spellings[i] = s.Spell(i)
	}
	return marshal(spellings)
}

// marshal is json.Marshal, but leaves "->" and "<" as they are.
func marshal[T any](value T) ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(text.Bytes()), err
}

// below reports whether all of one quantity's interval is below all of another's.
func below(q, r quantity.Quantity) bool {
	if quantity.Less(q, r) == quantity.True {
		return true
	}
	bounded := !q.IsNull() && !r.IsNull() && q.Upper() != nil && r.Lower() != nil
	return bounded && q.Upper().Cmp(r.Lower()) < 0
}

// A RequestError says which part of the request for a report could not be met.
type RequestError struct {
	Part string // in lower case, as the command names its flag for it, such as "from"
	Err  error
}

func (e *RequestError) Error() string { return e.Part + ": " + e.Err.Error() }
func (e *RequestError) Unwrap() error { return e.Err }

// findState returns the number of the state that a part of a request spells.
func findState(m *enumerate.Matrix, part, spelling string) (int, error) {
	x, err := m.Find(spelling)
	if err != nil {
		return 0, &RequestError{part, err}
	}
	return x, nil
}
