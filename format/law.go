package format

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"
)

// A Law is a probability for each of some states.
type Law struct {
	// Cells has a state's number as its column. The probabilities are positive and sum to exactly 1.
	Cells []Cell
	Notes []string
}

// ReadLaw reads lines of a state and its probability, under any titles and a header. The function
// find returns the number of the state with a given spelling, or says why there is none. Rounded
// floats that sum to 1 within their rounding are divided by their sum. The name is for messages.
func ReadLaw(r io.Reader, name string, find func(state string) (int, error)) (*Law, error) {
	text, err := readText(r, "")
	if err != nil {
		return nil, inFile(name, err)
	}
	law, err := readLaw(text, find)
	return law, inFile(name, err)
}

// A lawLine is a line of a law's file, as text.
type lawLine struct {
	line               int
	state, probability string
}

func readLaw(text string, find func(string) (int, error)) (*Law, error) {
	if what := foreign(text); what != "" {
		return nil, fmt.Errorf("this is %s, and a law is lines of a state and its probability", what)
	}
	entries, err := lawLines(newDelimited(text), find)
	if err != nil {
		return nil, err
	}
	// No probability has thousands, so a comma is decimal.
	parser := numbers{decimal: '.'}
	if slices.ContainsFunc(entries, func(e lawLine) bool { return strings.Contains(e.probability, ",") }) {
		parser.decimal = ','
	}
	law := &Law{}
	lineOf := map[int]int{}
	for _, e := range entries {
		if e.state == "" || e.probability == "" {
			return nil, errorAt(e.line, "the line needs a state and then its probability")
		}
		x, err := find(e.state)
		if err != nil {
			return nil, errorAt(e.line, "%w", err)
		}
		if earlier, repeated := lineOf[x]; repeated {
			return nil, errorAt(e.line, "the state %s is on line %d too", show(e.state), earlier)
		}
		lineOf[x] = e.line
		mass, err := parser.parse(e.probability)
		switch {
		case err != nil:
			return nil, errorAt(e.line, "the probability of %s: %w", show(e.state), err)
		case mass.Sign() < 0:
			return nil, errorAt(e.line, "the probability of %s is negative", show(e.state))
		case mass.Sign() > 0:
			law.Cells = append(law.Cells, Cell{int32(x), mass})
		}
	}
	exact := !slices.ContainsFunc(entries, func(e lawLine) bool { return strings.ContainsAny(e.probability, ".,eE") })
	return law, law.rescale(exact)
}

// lawLines returns the lines that hold a law, less titles, a header, a column of row numbers and a total.
// The probability is the last field. The state is the rest, since its spelling may hold the separator.
func lawLines(d delimited, find func(string) (int, error)) ([]lawLine, error) {
	rows, err := d.head(-1)
	if err != nil {
		return nil, err
	}
	isState := func(text string) bool {
		_, err := find(text)
		return text != "" && err == nil
	}
	rows = namedLawColumns(rows)
	var entries []lawLine
	numbered := false
	for i, row := range rows {
		fields := trimEnd(row.fields)
		if numbered && len(fields) > 2 {
			fields = fields[1:]
		}
		hasCorner := fields[0] == ""
		fields = fields[slices.IndexFunc(fields, func(f string) bool { return f != "" }):]
		last := len(fields) - 1
		e := lawLine{row.line, strings.Join(fields[:last], string(d.separator)), fields[last]}
		// R and pandas leave the corner above their row numbers empty, and pandas heads a series with 0.
		isHeading := !isNumber(e.probability) || hasCorner && last == 0
		whole := strings.Join(fields, string(d.separator))
		if len(entries) == 0 && i <= maxTitles && isHeading && !isState(e.state) && (hasCorner || !isState(whole)) {
			numbered = hasCorner && last == 1 && i+1 < len(rows) && isNatural(rows[i+1].fields[0])
			continue
		}
		if i == len(rows)-1 && strings.EqualFold(e.state, "total") && !isState(e.state) {
			continue
		}
		entries = append(entries, e)
	}
	if len(entries) == 0 {
		return nil, errors.New("no line has a state and then its probability")
	}
	return entries, nil
}

// namedLawColumns cuts a table down to the columns headed "state" and "probability", if it has both.
func namedLawColumns(rows []record) []record {
	for i, header := range rows[:min(len(rows), maxTitles)] {
		place := func(name string) int {
			return slices.IndexFunc(header.fields, func(f string) bool { return strings.EqualFold(f, name) })
		}
		state := place("state")
		probability := place("probability")
		isTable := state >= 0 && probability >= 0 &&
			all(rows[i:], func(r record) bool { return len(r.fields) == len(header.fields) })
		if !isTable {
			continue
		}
		var cut []record
		for _, row := range rows[i+1:] {
			if fields := []string{row.fields[state], row.fields[probability]}; fields[0]+fields[1] != "" {
				cut = append(cut, record{line: row.line, fields: fields})
			}
		}
		return cut
	}
	return rows
}

// rescale makes the sum exactly 1, if rounding explains why it is not.
func (law *Law) rescale(exact bool) error {
	total := sum(law.Cells)
	if isOne(total) {
		return nil
	}
	t := &Table{fractions: exact}
	row := packCells([][]Cell{law.Cells}).summed()
	if total.Sign() == 0 || t.offRows(row, t.roundingOf(row)) != nil {
		return fmt.Errorf("the probabilities sum to %s, not 1", spell(total))
	}
	for i, c := range law.Cells {
		law.Cells[i].Value = new(big.Rat).Quo(c.Value, total)
	}
	law.Notes = append(law.Notes, "the law sums to 1 only within its rounding, and was divided by its sum")
	return nil
}
