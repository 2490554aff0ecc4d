package space

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/oddwalk/oddwalk/chain"
)

// Table is the space of matrices with entries from 0 to Top. Cell i·Cols+j holds
// the entry in row i and column j.
type Table struct {
	Rows, Cols, Top    int
	RowNames, ColNames []string // may be nil; a spelling does not use them
}

// Cells implements [chain.Space].
func (t *Table) Cells() (count, top int) { return t.Rows * t.Cols, t.Top }

// Append implements [chain.Space].
func (t *Table) Append(text []byte, s chain.State) []byte {
	if t.Top <= 9 && t.Rows*t.Cols > 0 {
		return t.appendDigits(text, s)
	}
	// A large table is nearly all zeros, which are copied a run at a time.
	text = append(slices.Grow(text, (2*t.Cols+1)*t.Rows+2*len(s)+2), '[')
	for cell, cells := 0, t.Rows*t.Cols; cell < cells; {
		if cell > 0 && cell%t.Cols == 0 {
			text = append(text[:len(text)-1], "; "...)
		}
		run := min(t.Cols-cell%t.Cols, len(zeros)/2)
		if len(s) > 0 {
			run = min(run, s[0].Cell-cell)
		}
		text = append(text, zeros[:2*run]...)
		if run == 0 {
			text = append(strconv.AppendInt(text, int64(take(&s, cell)), 10), ' ')
			run = 1
		}
		cell += run
	}
	return append(bytes.TrimSuffix(text, []byte(" ")), ']')
}

// appendDigits is Append for entries of one digit, each of which has a fixed place in the text.
func (t *Table) appendDigits(text []byte, s chain.State) []byte {
	length := 2*t.Cols + 1 // of a row, with the "; " that follows it
	first := len(text) + 1
	text = append(slices.Grow(text, length*t.Rows+1), '[')
	for range t.Cols {
		text = append(text, "0 "...)
	}
	text = append(text[:len(text)-1], "; "...)
	for range t.Rows - 1 {
		text = append(text, text[first:first+length]...)
	}
	for _, e := range s {
		text[first+2*e.Cell+int(uint(e.Cell)/uint(t.Cols))] = byte('0' + e.Value)
	}
	return append(text[:len(text)-2], ']')
}

var zeros = strings.Repeat("0 ", 256)

// Parse implements [chain.Space].
func (t *Table) Parse(text string) (chain.State, error) {
	const example = "[1 0; 0 1]"
	tokens, err := scan(text, listMarks, example)
	if err != nil {
		return nil, err
	}
	var values []int
	rows, ragged := 0, false
	for _, token := range append(tokens, token{mark: ';'}) {
		if token.mark == ';' {
			rows++
			ragged = ragged || len(values) != rows*t.Cols
			continue
		}
		value, err := strconv.Atoi(token.label)
		if err != nil {
			return nil, misspelt(text, example)
		}
		if value < 0 || value > t.Top {
			return nil, fmt.Errorf("the entry %d is not from 0 to %d", value, t.Top)
		}
		values = append(values, value)
	}
	if ragged || rows != t.Rows {
		return nil, fmt.Errorf("the table %.80s does not have %d rows of %d entries", text, t.Rows, t.Cols)
	}
	return chain.FromValues(values, nil), nil
}
