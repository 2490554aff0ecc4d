package sweep

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file spells a row as a line of CSV or of JSON.

// status is that of the least sure number in the row.
func (r *row) status() string {
	weakest := quantity.Exact
	for _, c := range r.cells {
		if c.wide && c.Status() != quantity.Estimated {
			return cmp.Or(r.trouble, interval)
		}
		weakest = max(weakest, c.Status())
	}
	return cmp.Or(r.trouble, weakest.String())
}

// cell returns a column's cell, which is null if the row did not get so far.
func (r *row) cell(i int) cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return newCell(quantity.Quantity{})
}

// A lineWriter spells lines of CSV.
type lineWriter struct {
	text *bytes.Buffer
	csv  *format.CSVWriter
}

func newLineWriter() lineWriter {
	text := new(bytes.Buffer)
	return lineWriter{text, format.NewCSVWriter(text)}
}

func (w lineWriter) line(fields []string) []byte {
	w.text.Reset()
	_, _ = w.csv.Write(fields), w.csv.Flush() // memory cannot fail
	return bytes.Clone(w.text.Bytes())
}

func (s *Sweep) csv(w lineWriter, r *row) []byte {
	fields := append(make([]string, 0, len(s.columns)+5), r.instance)
	var fractions, bounds []string
	for i, e := range s.columns {
		c := r.cell(i)
		if e.IsCondition() && !c.IsNull() {
			c.text = fmt.Sprint(c.value == 1)
		}
		switch fields = append(fields, c.text); {
		case s.sets(e): // the instance spells it
		case c.fraction != "":
			fractions = append(fractions, e.String()+"="+c.fraction)
		case c.wide || c.fine:
			bounds = append(bounds, e.String()+" is "+shown(c.Quantity))
		}
	}
	if s.check != nil {
		fields = append(fields, r.verdict)
	}
	return w.line(append(fields, r.status(), strings.Join(fractions, "; "), strings.Join(append(bounds, r.notes...), "; ")))
}

func (s *Sweep) json(r *row) []byte {
	line := appendKey(appendKey(nil, "chain", s.kind.Name), "instance", r.instance)
	for i, e := range s.columns {
		switch c, name := r.cell(i), e.String(); {
		case !c.IsNull() && e.IsCondition():
			line = appendKey(line, name, c.value == 1)
		case !c.IsNull() && (name == "states" || name == "transitions" || name == "period"):
			line = appendKey(line, name, json.Number(c.text))
		default:
			line = appendKey(line, name, c.Quantity)
		}
	}
	if s.check != nil {
		line = appendKey(line, "check", r.verdict)
	}
	line = appendKey(appendKey(line, "status", r.status()), "notes", append([]string{}, r.notes...))
	line[0] = '{'
	return append(line, "}\n"...)
}

// appendKey appends a comma and a member of an object.
func appendKey[T any](line []byte, name string, value T) []byte {
	key, _ := json.Marshal(name)
	text, _ := json.Marshal(value) // it is text, a number, a truth value or a quantity
	return append(append(append(append(line, ','), key...), ':'), text...)
}
