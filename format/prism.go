package format

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// PRISM's .tra file of a Markov chain has a line "STATES TRANSITIONS", and then a line
// "FROM TO VALUE" for each transition, perhaps followed by the name of an action. States count
// from 0. A first comment such as "# Transitions (DTMC)" may name the type of model.

const (
	prismFormat = "tra"
	prismHeader = "# Transitions ("
)

// declaresPRISM says whether a file's ending or its first line makes it a .tra file.
func declaresPRISM(text, name string) bool {
	ending := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	return ending == ".tra" || strings.HasPrefix(text, prismHeader)
}

// undeclaredPRISM returns the matrix of a text that is a .tra file in every line, and in
// which each state has a transition. Otherwise it returns nil.
func undeclaredPRISM(text string) *Table {
	start := firstLines(text, 2)
	if len(start) < 2 || !strings.HasPrefix(start[1], "0 ") {
		return nil
	}
	t, err := readPRISM(text)
	if err != nil {
		return nil
	}
	for i := range t.Rows {
		if t.packed.offsets[i] == t.packed.offsets[i+1] {
			return nil
		}
	}
	return t
}

type prismReader struct {
	Table
	promised, read int64 // transitions
	numbers        numbers
}

func readPRISM(text string) (*Table, error) {
	p := prismReader{Table: Table{Format: prismFormat}}
	lastLine := 0
	for number, line := range lines(text) {
		var err error
		lastLine = number
		switch {
		case line == prismHeader+"CTMC)":
			p.Notes = append(p.Notes, "the model is a CTMC, so its entries are rates")
		case isComment(line):
		case p.Rows == nil:
			err = p.sizes(strings.Fields(line))
		default:
			err = p.transition(strings.Fields(line))
		}
		if err != nil {
			return nil, errorAt(number, "%w", err)
		}
	}
	if p.Rows == nil {
		return nil, errorAt(lastLine, "the file ends before its numbers of states and transitions")
	}
	if p.read < p.promised {
		return nil, cutShort(lastLine, p.read, p.promised)
	}
	p.finishEntries("PRISM transition matrix", true)
	t := p.Table
	return &t, nil
}

func (p *prismReader) sizes(fields []string) error {
	if len(fields) < 2 || !all(fields, isNatural) {
		return errors.New("expected the numbers of states and transitions, with which PRISM starts a .tra file")
	}
	if len(fields) > 2 {
		return errors.New("more than two sizes mark a model with choices, such as an MDP, which is no Markov chain")
	}
	states, _ := natural(fields[0])
	p.promised, _ = natural(fields[1])
	return p.startEntries(states, states, p.promised, 1)
}

func (p *prismReader) transition(fields []string) error {
	p.read++
	if p.read > p.promised {
		return fmt.Errorf("there are more transitions than the %d that the file promises", p.promised)
	}
	if len(fields) != 3 && (len(fields) != 4 || isNumber(fields[3])) {
		return errors.New("expected two states, a probability and perhaps the name of an action")
	}
	var states [2]int64
	for k := range states {
		state, ok := natural(fields[k])
		if !ok || state >= int64(p.Cols) {
			return fmt.Errorf("%s is none of the states 0 to %d", show(fields[k]), p.Cols-1)
		}
		states[k] = state
	}
	value, err := p.packed.parse(fields[2], &p.numbers)
	if err != nil {
		return err
	}
	p.fractions = p.fractions || strings.Contains(fields[2], "/")
	p.packed.add(int(states[0]), int(states[1]), value)
	return nil
}
