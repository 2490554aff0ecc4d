package format

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"
)

// isLongForm recognises a table with one row for each cell: a header, columns of
// categories, and a last column of counts.
func (s *sheet) isLongForm() bool {
	body := s.rows[1:]
	return s.width >= 3 && len(body) > 1 && s.checkWidths(body) == nil && !slices.ContainsFunc(s.rows[0].fields, isNumber) &&
		all(body, func(r record) bool { return isNumber(r.fields[s.width-1]) }) && len(s.factors()) >= 2
}

// factors returns the columns of categories. A column with no repeats names rows instead.
func (s *sheet) factors() []int {
	var found []int
	for j := range s.width {
		if fields := column(s.rows[1:], j); all(fields, func(f string) bool { return !isNumber(f) }) && mostlyText(fields) && repeated(fields) >= 0 {
			found = append(found, j)
		}
	}
	return found
}

// crossTabulate adds up the last column over two columns of categories. If the
// last column holds no counts, each row counts once.
func (t *Table) crossTabulate(s *sheet, opts TableOptions) error {
	names, body, err := s.frame(opts.Factors)
	if err != nil {
		return err
	}
	var by []int
	if opts.Factors == nil {
		if by = s.factors(); len(by) != 2 {
			var list []string
			for _, j := range by {
				list = append(list, names[j])
			}
			return fmt.Errorf("this is a table in long form with %d factors, %s: choose two with --factors ROWS,COLUMNS", len(by), listNames(list))
		}
	} else if len(opts.Factors) != 2 || opts.Factors[0] == opts.Factors[1] {
		return errors.New("--factors takes two different columns, as ROWS,COLUMNS")
	} else if by, err = findColumns(names, opts.Factors); err != nil {
		return err
	}
	last := s.width - 1
	weighted := !slices.Contains(by, last) && slices.ContainsFunc(column(body, last), isNumber)
	if weighted && !slices.Contains([]string{"freq", "frequency", "count", "counts", "n", "value", "weight", "total", "p", "prob", "probability"}, strings.ToLower(names[last])) && opts.Factors != nil {
		return fmt.Errorf("the last column, %s, may or may not hold counts: name it Freq if it does, and otherwise move it", show(names[last]))
	}
	counts := &Column{}
	if weighted {
		if counts, err = parseColumn(names[last], body, last, s.separator, opts.Decimal); err != nil {
			return err
		}
	}
	var (
		index  = [2]map[string]int32{{}, {}}
		levels [2][]string
		cells  []map[int32]*big.Rat
	)
	for i, row := range body {
		var at [2]int32
		for side, j := range by {
			level := row.fields[j]
			if _, ok := index[side][level]; !ok {
				index[side][level], levels[side] = int32(len(levels[side])), append(levels[side], level)
			}
			at[side] = index[side][level]
		}
		if int(at[0]) == len(cells) {
			cells = append(cells, map[int32]*big.Rat{})
		}
		value := big.NewRat(1, 1)
		if weighted {
			if counts.Values[i] == nil {
				return errorAt(row.line, "a count cannot be infinite")
			}
			value.Set(counts.Values[i])
		}
		if old := cells[at[0]][at[1]]; old != nil {
			value.Add(value, old)
		}
		cells[at[0]][at[1]] = value
	}
	t.RowNames, t.ColNames, t.Cols, t.Rows = levels[0], levels[1], len(levels[1]), make([][]Cell, len(cells))
	for i, row := range cells {
		for _, j := range slices.Sorted(maps.Keys(row)) {
			if row[j].Sign() != 0 {
				t.Rows[i] = append(t.Rows[i], Cell{j, row[j]})
			}
		}
	}
	what := "the rows were counted"
	if weighted {
		what = show(names[last]) + " was added up"
	}
	t.Notes = append(t.Notes, fmt.Sprintf("long form: %s by %s and %s", what, show(names[by[0]]), show(names[by[1]])))
	return cmp.Or(ownNames(t.RowNames), ownNames(t.ColNames))
}
