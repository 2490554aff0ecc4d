package format

import (
	"errors"
	"strings"
)

// People often keep a 0/1 table as a mark, such as x or 1, for each presence and an empty cell for each absence.
// An empty cell may also be a missing value, so such a table is read only if [TableOptions.Present] names the mark.

// askAboutMarks asks if the cells under the first row and beside the first column are empty or hold one mark.
func (s *sheet) askAboutMarks() error {
	mark, someEmpty := "", false
	for _, row := range s.rows[1:] {
		for _, field := range row.fields[1:] {
			switch {
			case field == "":
				someEmpty = true
			case mark == "":
				mark = field
			case !strings.EqualFold(field, mark):
				return nil
			}
		}
	}
	if !someEmpty || isMissing(mark) || isNumber(mark) && mark != "1" {
		return nil
	}
	cause := "each cell holds " + show(mark) + " or is empty, and an empty cell may be an absence or a missing value"
	return ask(cause, Setting{"present", mark})
}

// fillMarks writes 1 for each mark, in either case, and 0 in each empty cell.
// The rows and columns must have names, since nothing else shows one that is wholly empty.
func (s *sheet) fillMarks(opts TableOptions) error {
	isCell := func(field string) bool { return field == "" || strings.EqualFold(field, opts.Present) }
	unnamed := all(s.rows[0].fields[1:], isCell) || all(column(s.rows[1:], 0), isCell)
	if unnamed || opts.Header == No || opts.RowNames == No {
		return errors.New("a table of marks and empty cells needs a name for each row and each column")
	}
	for _, row := range s.rows[1:] {
		cells := row.fields[1:]
		for j, field := range cells {
			if field == "" {
				cells[j] = "0"
			} else if isCell(field) {
				cells[j] = "1"
			}
		}
	}
	s.notes = append(s.notes, show(opts.Present)+" was read as 1, and an empty cell as 0")
	return nil
}
