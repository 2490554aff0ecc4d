package format

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/oddwalk/oddwalk/internal/ints"
)

// A grid is a table or a matrix that stands as it is: all but its names are numbers. Words can only be names.
// Numbers can be names too, where a tool writes them so. The corner is the first field of the first row.

// gridHeader says whether the first row of a grid names the columns.
func (s *sheet) gridHeader(square bool) Choice {
	first, l := s.rows[0], s.layout(true, false)
	names, side := withoutTotals(l.names), l.side()
	corner, top := fieldAt(names, 0), names[min(1, len(names)):]
	alike := slices.Equal(top, side) && repeated(top) < 0
	levels := len(side) > 1 && areLevels(top) && (s.holdsNames(0) || areLevels(side))
	switch {
	case s.isHeader(first):
		return Yes
	case s.lacksCorner(): // R's write.table, without quotes
		return yesOrDoubt(alike || isIndex(top) && (s.holdsNames(0) || isIndex(side) && len(top) > 2))
	case corner == "": // pandas' to_csv
		return yesOrDoubt(alike || levels || isIndex(top))
	case s.namesAboveNumbers(first) > 0: // pandas' crosstab
		return yesOrDoubt(alike || levels)
	case !isNumber(corner): // the same, or a row with its name
		chosen := len(side) > 1 && mayBeLevels(top) && hasCounts(s.last.fields[1:])
		return doubtOrNo(alike || levels || chosen || square && len(top) == len(side))
	}
	// Pandas can leave out the index, and then nothing marks its header.
	return doubtOrNo(len(names)+len(side) > 3 && (countsFrom(0, names) || s.dwarfsTheRest(0)) ||
		square && isIndex(names) && len(names) == len(side))
}

func hasCounts(fields []string) bool {
	return slices.ContainsFunc(fields, func(f string) bool { return f != "0" && f != "1" })
}

// dwarfsTheRest says whether the first row, from a column on, is of levels that are over twice every number beneath.
func (s *sheet) dwarfsTheRest(from int) bool {
	top := withoutTotals(s.rows[0].fields[from:])
	isSmall := func(field string) bool { return 2*approximate(field) < approximate(top[0]) }
	return mayBeLevels(top) && all(s.rows[1:], func(r record) bool { return all(r.fields[from:], isSmall) })
}

// gridRowNames says whether the first column of a grid names the rows.
func (s *sheet) gridRowNames(l layout) Choice {
	names, side := withoutTotals(s.rows[0].fields), l.side()
	switch {
	case s.width == 1:
		return No
	case s.holdsNames(0), len(side) < len(l.body):
		return Yes
	case l.header && s.lacksCorner(): // unless R numbered the rows, the header may have lost a name
		return yesOrDoubt(isIndex(side) || slices.Equal(side, names))
	case l.header && (isRowNamesHeading(l.names[0]) || isFactorAndLevels(names)):
		return Yes
	case slices.ContainsFunc(l.body, func(r record) bool { return s.isName(r, 0) }):
		return Auto
	case !l.header: // the row numbers of pandas, although many a 0/1 table of two rows starts so
		numbered := countsFrom(0, side) && (len(side) > 2 || len(side) == 2 && hasCounts(s.last.fields))
		return doubtOrNo(s.width > 2 && (numbered || areYears(side)))
	}
	return doubtOrNo(mayBeCrosstab(names, side))
}

// mayBeCrosstab says whether a header may start with the name of a factor, whose levels are the numbers beneath it.
func mayBeCrosstab(names, side []string) bool {
	if len(names) < 2 || isSeries(names) || isNumber(names[0]) {
		return false
	}
	return len(names) > 2 && (levelsHeading.MatchString(names[0]) || mayBeLevels(side)) || isIndex(side) && len(side) > 2
}

// mayHaveLevelsSecond says whether row numbers may stand before such a crosstab, as pandas' reset_index leaves them.
func mayHaveLevelsSecond(l layout) bool {
	names, second := withoutTotals(l.names[1:]), column(l.body, 1)
	numbered := isIndex(l.side()) || all(l.side(), isNatural) && levelsHeading.MatchString(fieldAt(names, 0))
	return isRowNamesHeading(l.names[0]) && numbered && !mostlyText(second) && mayBeCrosstab(names, second)
}

// columnsOfNames counts the columns that stand before the numbers. A data frame has its row numbers, and then the
// real names. If those may be numbers too, it asks.
func (s *sheet) columnsOfNames(l layout, opts TableOptions) (int, error) {
	if !l.rowNames || s.width <= 2 || !all(column(l.body, 0), isNatural) {
		return ints.Indicator(l.rowNames), nil
	}
	if s.holdsNames(1) || l.header && isFactorAndLevels(l.names[1:]) {
		return 2, nil
	}
	if opts.RowNames == Auto && !opts.Square && mayHaveLevelsSecond(l) {
		cause := "the column " + show(l.names[1]) + " may name the rows, or hold data beside the names in column 1"
		return 0, ask(cause, Setting{"factors", "2"}, Setting{"row-names", "yes"})
	}
	return 1, nil
}

// isFactorAndLevels recognises a header such as "dose,0,1", whose first name is not like the rest.
func isFactorAndLevels(names []string) bool {
	return len(names) > 1 && isText(names[0]) && all(names[1:], isNumber)
}

// isSquare says whether a layout gives a square matrix, and the shape shows that it is meant.
// It does not show that for rows such as "0 1", "0 2", "2 0", which may well be a list of edges.
func (s *sheet) isSquare(l layout) bool {
	twoIntegers := s.width == 2 && all(s.last.fields, isNatural)
	if s.rows[0].fields[0] == "0" && !s.lacksCorner() && (l.rowNames || l.header && twoIntegers) {
		return false
	}
	return len(l.side()) == len(withoutTotals(l.names))-ints.Indicator(l.rowNames)
}

// targetsHeading matches a corner such as "to/from" or "state_next", but not "current/next".
var targetsHeading = regexp.MustCompile(`(?i)^(to|next|after|target|dest|destination)($|[^a-z])|^[a-z]+_(to|next|after)$`)

// readGrid takes the numbers from after the first skip columns, of which the last names the rows.
func (t *Table) readGrid(s *sheet, l layout, skip int, opts TableOptions) error {
	t.Cols = s.width - skip
	if t.Cols == 0 {
		return errors.New("there are names of rows but no numbers")
	}
	if l.header && !l.rowNames && s.lacksCorner() {
		s.skipTitle()
	} else if l.header {
		t.ColNames, t.Reading = l.names[skip:], ", with a header"
	}
	if l.rowNames {
		t.RowNames = column(l.body, skip-1)
		t.Reading += fmt.Sprintf(", rows named by column %d", skip)
		if l.header && l.names[skip-1] != "" {
			t.Reading = ", rows named by " + quoteName(l.names[skip-1])
			t.rowsAreTargets = targetsHeading.MatchString(l.names[skip-1])
		}
	}
	if opts.packed && t.pack(l.body, skip, s.separator, opts.Decimal) {
		return nil
	}
	return t.fill(s, l.body, skip, opts)
}

// fill parses the cells that follow the first skip fields of each row.
func (t *Table) fill(s *sheet, body []record, skip int, opts TableOptions) error {
	p, err := s.survey(body, skip, s.width, opts.Decimal)
	if err != nil {
		return err
	}
	t.Rows = make([][]Cell, len(body))
	for i, row := range body {
		t.lines = append(t.lines, row.line)
		t.Rows[i] = slices.Grow(t.Rows[i], count(row.fields[skip:], func(field string) bool { return field != "0" }))
		for j, field := range row.fields[skip:] {
			if field == "0" {
				continue
			}
			if opts.rates && isMissing(field) {
				t.Rows[i] = append(t.Rows[i], Cell{int32(j), openEntry})
				continue
			}
			t.fractions = t.fractions || isFraction(field)
			value, err := p.parse(cmp.Or(logical(field), field))
			switch {
			case err == nil:
			case isText(field) && !slices.ContainsFunc(column(body, j+skip), isValue):
				which := nameOf("column", t.ColNames, j)
				return fmt.Errorf("%s holds no numbers: delete it, or put it first if it names the rows", which)
			case isMissing(field):
				return fmt.Errorf("%s has no value (%s); write 0 if that is meant", t.place(i, j), show(field))
			default:
				return fmt.Errorf("%s: %w", t.place(i, j), err)
			}
			if value.Sign() != 0 {
				t.Rows[i] = append(t.Rows[i], Cell{int32(j), value})
			}
		}
	}
	return nil
}
