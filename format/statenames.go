package format

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// nameStates gives the rows and the columns of a square table the same names, which are those of the states.
// Where both have names of their own, the columns are put in the order of the rows.
func (t *Table) nameStates() error {
	if len(t.Rows) != t.Cols {
		cause := fmt.Sprintf("the matrix has %s and %s, and is not square",
			phrase.Count(len(t.Rows), "row"), phrase.Count(t.Cols, "column"))
		if t.withMissingRows() != nil {
			return ask(cause+", unless the states with no row are never left", Setting{Option: "absorbing"})
		}
		if t.lines == nil {
			return ask(cause)
		}
		return ask(cause+", unless its names were misread", append(yesOrNo("header"), yesOrNo("row-names")...)...)
	}
	if i := repeated(t.RowNames); i >= 0 {
		return fmt.Errorf("%s has the name of an earlier row", nameOf("row", t.RowNames, i))
	}
	if t.RowNames == nil {
		if j := repeated(t.ColNames); j >= 0 {
			return fmt.Errorf("%s has the name of an earlier column", nameOf("column", t.ColNames, j))
		}
		t.RowNames = t.ColNames
	} else if t.ColNames != nil {
		if err := t.matchColumns(); err != nil {
			return err
		}
	}
	t.ColNames = t.RowNames
	return nil
}

// withMissingRows returns the names of the rows, followed by those of the columns that have no row.
// It returns nil unless there are such columns, and each row has a column of its name.
func (t *Table) withMissingRows() []string {
	if len(t.Rows) >= t.Cols || t.RowNames == nil || t.ColNames == nil {
		return nil
	}
	for _, respell := range respellings {
		names := slices.Clone(t.RowNames)
		for j, i := range matchNames(respell(t.RowNames), respell(t.ColNames)) {
			if i < 0 {
				names = append(names, t.ColNames[j])
			}
		}
		if len(names) == t.Cols {
			return names
		}
	}
	return nil
}

// addMissingLaws adds a row of zeros for each state that has only a column or, if the laws are the
// columns, the other way round. Unless both sides have real names, the missing rows are the last.
func (t *Table) addMissingLaws(byColumns bool) {
	if byColumns {
		t.transpose()
		defer t.transpose()
	}
	switch names := t.withMissingRows(); {
	case len(t.Rows) >= t.Cols:
		return
	case names != nil:
		t.RowNames = names
	case t.RowNames == nil || areNumbered(t.RowNames):
		t.RowNames = nil
	case t.ColNames == nil || areNumbered(t.ColNames):
		t.RowNames = slices.Clip(t.RowNames)
		for j := len(t.Rows); j < t.Cols; j++ {
			t.RowNames = append(t.RowNames, t.ColNames.At(j))
		}
	default:
		return
	}
	t.Rows = append(t.Rows, make([][]Cell, t.Cols-len(t.Rows))...)
}

// matchColumns finds the row of each column by its name or, if the names say nothing against it, by its position.
func (t *Table) matchColumns() error {
	var rowOf []int
	for _, respell := range respellings {
		rowOf = matchNames(respell(t.RowNames), respell(t.ColNames))
		if !slices.Contains(rowOf, -1) {
			t.moveColumns(rowOf)
			return nil
		}
	}
	if areNumbered(t.ColNames) {
		return nil
	}
	if areNumbered(t.RowNames) && repeated(t.ColNames) < 0 { // as in a data frame
		t.RowNames = t.ColNames
		return nil
	}
	rowOf = matchNames(foldedNames(t.RowNames), foldedNames(t.ColNames))
	unmatched := nameOf("column", t.ColNames, slices.Index(rowOf, -1))
	for j, i := range rowOf {
		if i >= 0 && i != j {
			return fmt.Errorf("%s has no row of its own, and %s is not in the place of its row: "+
				"give the rows and the columns the same names", unmatched, nameOf("column", t.ColNames, j))
		}
	}
	t.Notes = append(t.Notes,
		unmatched+" has no row of its own name, so the columns were taken in the order of the rows")
	return nil
}

// respellings are the ways in which the names of rows and columns may agree, from the strictest.
var respellings = []func([]string) []string{
	slices.Clone[[]string],
	func(names []string) []string { return respelt(names, nameInR) },
	foldedNames,
	func(names []string) []string { return respelt(names, withoutDirection) },
}

func respelt(names []string, respell func(string) string) []string {
	out := make([]string, len(names))
	for i, name := range names {
		out[i] = respell(name)
	}
	return out
}

func foldedNames(names []string) []string {
	return respelt(names, func(name string) string { return strings.ToLower(nameInR(strings.TrimSpace(name))) })
}

// nameInR is R's make.names, which read.csv and data.frame apply to the names of columns
// but not of rows: "a b" becomes "a.b", and "2c" becomes "X2c".
func nameInR(name string) string {
	first := []rune(name + "  ")[:2]
	if !unicode.IsLetter(first[0]) && (first[0] != '.' || unicode.IsDigit(first[1])) {
		name = "X" + name
	}
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' {
			return c
		}
		return '.'
	}, name)
}

// withoutDirection turns both "From A" and "to_a" into "a".
func withoutDirection(name string) string {
	name = strings.ToLower(name)
	for _, direction := range []string{"from", "to"} {
		if rest, ok := strings.CutPrefix(name, direction); ok {
			if state := strings.TrimLeft(rest, " _.:-"); state != rest {
				return state
			}
		}
	}
	return name
}

// matchNames returns for each column the one row that has its name, or -1. No row is given twice.
func matchNames(rowNames, colNames []string) []int {
	rows := make(map[string]int, len(rowNames)) // from 1
	for i, name := range rowNames {
		if _, seen := rows[name]; seen {
			rows[name] = 0
		} else {
			rows[name] = i + 1
		}
	}
	rowOf := make([]int, len(colNames))
	for j, name := range colNames {
		rowOf[j] = rows[name] - 1
		delete(rows, name)
	}
	return rowOf
}

// areNumbered recognises the names that R and pandas make up: 0, 1, … or 1, 2, …, perhaps after a V or an X.
func areNumbered(names []string) bool {
	for _, first := range []string{"0", "1", "V1", "X1", "X0"} {
		prefix := first[:len(first)-1]
		start := int(first[len(first)-1] - '0')
		matches := true
		for i, name := range names {
			matches = matches && name == prefix+strconv.Itoa(start+i)
		}
		if matches {
			return true
		}
	}
	return false
}

// moveColumns moves each column j to the place rowOf[j].
func (t *Table) moveColumns(rowOf []int) {
	if slices.IsSorted(rowOf) {
		return
	}
	t.Rows = slices.Clone(t.Rows)
	for i, row := range t.Rows {
		t.Rows[i] = make([]Cell, len(row))
		for k, c := range row {
			t.Rows[i][k] = Cell{int32(rowOf[c.Col]), c.Value}
		}
		slices.SortFunc(t.Rows[i], byColumn)
	}
	t.Notes = append(t.Notes, "the columns were put in the order of the rows, by their names")
}
