package format

import (
	"cmp"
	"errors"
	"math/big"
	"slices"
)

// The diagonal of a matrix of rates follows from the rest, so it is often left open: blank, or marked
// as missing. This file reads such entries.

// openEntry is the value of a cell that was left open, until the columns have been matched with the rows
// and the diagonal is known. It is 0, and is told apart by its address.
var openEntry = new(big.Rat)

// isNumbersAroundOpenDiagonal says whether the sheet is square, with one open mark all down its
// diagonal and plain numbers everywhere else.
func (s *sheet) isNumbersAroundOpenDiagonal() bool {
	mark := s.rows[0].fields[0]
	if len(s.rows) != s.width || s.lacksCorner() || !isMissing(mark) {
		return false
	}
	for i, row := range s.rows {
		for j, field := range row.fields {
			if i == j && field != mark || i != j && (!isNumber(field) || s.isName(row, j)) {
				return false
			}
		}
	}
	return true
}

// settleOpenDiagonal rules out names where an open diagonal runs through the corner of a sheet of numbers.
// But a blank corner may also stand between the names of the columns and the same names of the rows. Those
// that pandas makes up are taken for names. Any others may be the rates of a symmetric matrix.
func (s *sheet) settleOpenDiagonal(opts TableOptions) (TableOptions, error) {
	if opts.Header != Auto || !s.isNumbersAroundOpenDiagonal() {
		return opts, nil
	}
	corner := s.rows[0].fields[0]
	top := s.rows[0].fields[1:]
	side := column(s.rows[1:], 0)
	switch mayBeNames := corner == "" && slices.Equal(top, side) && repeated(top) < 0; {
	case !mayBeNames:
		opts.Header = No
		opts.RowNames = cmp.Or(opts.RowNames, No)
	case !countsFrom(0, top):
		return opts, s.askHeader()
	}
	return opts, nil
}

// dropOpenEntries removes the open entries from the diagonal of a square table, and refuses any other.
func (t *Table) dropOpenEntries() error {
	for i, row := range t.Rows {
		for _, c := range row {
			switch {
			case c.Value != openEntry:
			case int(c.Col) == i:
				t.Rows[i] = withoutColumn(row, i)
			default:
				return errors.New(t.place(i, int(c.Col)) + " has no value, and is not on the diagonal; " +
					"write 0 if that is meant")
			}
		}
	}
	return nil
}
