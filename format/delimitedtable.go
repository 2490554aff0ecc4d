package format

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

func (d delimited) formatName() string {
	switch d.separator {
	case blank:
		return "blank-separated"
	case '\t':
		return "tsv"
	}
	return "csv"
}

// readDelimited reads a table in the one layout that accounts for the whole file, or returns a [Question].
func readDelimited(d delimited, opts TableOptions) (*Table, error) {
	s, err := readSheet(d, opts.factors())
	if err != nil {
		return nil, err
	}
	switch {
	case opts.rates:
		opts, err = s.settleOpenDiagonal(opts)
	case opts.Present != "":
		err = s.fillMarks(opts)
		opts.Header, opts.RowNames = Yes, Yes
	case !opts.Square && opts.Factors == nil:
		err = s.askAboutMarks()
	}
	if err != nil {
		return nil, err
	}
	t := &Table{Format: d.formatName()}
	if err := t.read(s, opts); err != nil {
		return nil, err
	}
	t.Notes = append(s.notes, t.Notes...)
	if err := cmp.Or(ownNames(t.RowNames), ownNames(t.ColNames), t.dropTotals(opts)); err != nil {
		return nil, err
	}
	size := fmt.Sprintf("%d×%d matrix", len(t.Rows), t.Cols)
	if !opts.Square {
		size = fmt.Sprintf("%d×%d table, total %s", len(t.Rows), t.Cols, spell(sum(t.Rows...)))
	}
	t.Reading = size + t.Reading
	return t, nil
}

// read chooses between long form and the layouts of a table that stands as it is.
func (t *Table) read(s *sheet, opts TableOptions) error {
	headed := opts.Header == Yes || opts.Header == Auto && (s.lacksCorner() || s.headsVariables())
	list := s.layout(headed, false)
	if err := s.checkBody(list); err != nil {
		return err
	}
	if opts.Factors != nil {
		by, err := findColumns(list.names, opts.factors())
		if err != nil {
			return err
		}
		if slices.Equal(by, []int{1}) && mayHaveLevelsSecond(list) { // the other factor runs along the header
			list.rowNames = true
			return t.readGrid(s, list, 2, opts)
		}
		return t.crossTabulate(s, list, by, opts)
	}
	long, by := s.isLongForm(list)
	left := s.layouts(opts, s.gridHeader(opts.Square), s.gridRowNames)
	square := opts.Square && slices.ContainsFunc(left, s.isSquare)
	if square && !opts.mayLackRows {
		left = slices.DeleteFunc(left, func(l layout) bool { return !s.isSquare(l) })
	}
	counted := headsCounts(list.names[s.width-1])
	if u, v, named := namedEnds(list.names); named && counted && opts.Square && !square && long == No {
		long, by = Auto, []int{min(u, v), max(u, v)}
	}
	switch {
	case long == Yes && opts.Header == Auto && s.mayHaveTitle():
		cause := "this may be the header, under a title, or an observation"
		byName := Setting{"factors", strings.Join(s.rows[1].fields, ",")}
		return errorAt(s.rows[1].line, "%w", ask(cause, byName, factorsAre(by)))
	case long == Yes && (opts.RowNames == Auto || s.holdsNames(by[1])),
		long == Auto && opts.Square && !square && counted:
		return t.crossTabulate(s, list, by, opts)
	case long == Auto && opts.RowNames == Auto && (counted || !square):
		return ask("the table may be in long form, or stand as it is", append(yesOrNo("row-names"), factorsAre(by))...)
	}
	l, err := s.only(left)
	if err != nil {
		return err
	}
	skip, err := s.columnsOfNames(l, opts)
	if err != nil {
		return err
	}
	return t.readGrid(s, l, skip, opts)
}

// ownNames copies names out of the file's text, so that it can be freed.
func ownNames(names []string) error {
	for i, name := range names {
		if !utf8.ValidString(name) {
			return fmt.Errorf("the name %s is not UTF-8: save the file as UTF-8", show(name))
		}
		names[i] = strings.Clone(name)
	}
	return nil
}
