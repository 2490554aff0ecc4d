package sweep

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/format"
	"github.com/oddwalk/oddwalk/quantity"
)

// This file spells a row as a line of CSV or of JSON.

// status returns the row's trouble; or "interval" if a number is only bounded; or else
// the status of its least sure number.
func (r *Row) status() string {
	if r.Trouble != "" {
		return string(r.Trouble)
	}
	weakest := quantity.Exact
	for _, c := range r.cells {
		if c.wide && c.Status() != quantity.Estimated {
			return "interval"
		}
		weakest = max(weakest, c.Status())
	}
	return weakest.String()
}

// cell returns a column's cell, which is null if the row did not get so far.
func (r *Row) cell(i int) cell {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return newCell(quantity.Quantity{})
}

// A csvSpeller spells lines of CSV, with one buffer for all of them.
type csvSpeller struct {
	text *bytes.Buffer
	csv  *format.CSVWriter
}

func newCSVSpeller() csvSpeller {
	text := new(bytes.Buffer)
	return csvSpeller{text, format.NewCSVWriter(text)}
}

func (w csvSpeller) line(fields []string) []byte {
	w.text.Reset()
	_ = w.csv.Write(fields) // memory cannot fail
	_ = w.csv.Flush()
	return bytes.Clone(w.text.Bytes())
}

// csvFields returns the fields of a row under [Sweep.Header]. With capitals a condition
// is TRUE or FALSE, the one spelling that both R and pandas read as logical.
func (s *Sweep) csvFields(r *Row, capitals bool) []string {
	fields := append(make([]string, 0, len(s.columns)+5), r.Instance)
	var fractions, bounds []string
	for i, e := range s.columns {
		c := r.cell(i)
		if e.IsCondition() && !c.IsNull() {
			c.text = strconv.FormatBool(c.value == 1)
			if capitals {
				c.text = strings.ToUpper(c.text)
			}
		}
		fields = append(fields, c.text)
		switch {
		case s.isParameter(e): // the instance spells it
		case c.fraction != "":
			fractions = append(fractions, e.String()+"="+c.fraction)
		case c.wide || c.needsExact:
			bounds = append(bounds, e.String()+" is "+withStatus(c.Quantity))
		}
	}
	if s.check != nil {
		fields = append(fields, string(r.Verdict))
	}
	if s.hasIntervals() {
		fields = append(fields, strings.Join(spellRanges(r.FailsOn), "; "))
	}
	return append(fields, r.status(), strings.Join(fractions, "; "), strings.Join(append(bounds, r.Notes...), "; "))
}

// plainIntegers are the columns that JSON gives as bare numbers, as every command does.
var plainIntegers = []string{"states", "transitions", "period"}

// jsonLine spells a row as an object whose keys are in the order of the columns.
func (s *Sweep) jsonLine(r *Row) []byte {
	line := appendMember(nil, "chain", r.chain)
	line = appendMember(line, "instance", r.Instance)
	for i, e := range s.columns {
		c := r.cell(i)
		switch {
		case !c.IsNull() && e.IsCondition():
			line = appendMember(line, e.String(), c.value == 1)
		case !c.IsNull() && slices.Contains(plainIntegers, e.String()):
			line = appendMember(line, e.String(), json.Number(c.text))
		default:
			line = appendMember(line, e.String(), c.Quantity)
		}
	}
	if s.check != nil {
		line = appendMember(line, "check", r.Verdict)
	}
	if s.hasIntervals() {
		line = appendMember(line, "fails_on", r.FailsOn)
	}
	line = appendMember(line, "status", r.status())
	line = appendMember(line, "notes", append([]string{}, r.Notes...))
	line[0] = '{' // in place of the first comma
	return append(line, "}\n"...)
}

// appendMember appends a comma and a member of an object.
func appendMember[T any](line []byte, name string, value T) []byte {
	key, _ := json.Marshal(name)
	text, _ := json.Marshal(value) // it is text, a number, a truth value or a quantity
	line = append(append(line, ','), key...)
	return append(append(line, ':'), text...)
}
