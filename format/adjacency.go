package format

import (
	"errors"
	"fmt"
	"slices"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

func (b *builder) tableOptions(square bool) TableOptions {
	o := b.opts
	return TableOptions{Header: o.Header, RowNames: o.RowNames, Totals: o.Totals, Decimal: o.Decimal, Square: square}
}

// readListOrMatrix reads rows and columns as an edge list or as an adjacency matrix, whichever alone fits.
func (b *builder) readListOrMatrix(d delimited) (format string, err error) {
	head, err := d.head(sampledRows)
	if err != nil || b.opts.Columns != nil {
		return "edgelist", b.readEdgeList(d)
	}
	middle := head[len(head)/2].fields
	width := len(middle)
	wide := width > maxEdgeFields+1 && !isText(middle[1])
	padded := wide && isNumber(middle[1]) && len(trimEnd(middle)) <= maxEdgeFields // as a spreadsheet saves a list
	wide = wide && !padded
	named := slices.ContainsFunc(head, headsEdgesOnly)
	rows, err := d.head(width + sampledRows)
	switch tall := len(rows) == width+sampledRows; {
	case tall && wide && !named && all(middle[1:], isNumber):
		cause := fmt.Sprintf("%d fields are too many for an edge, and the rows too many for a square", width)
		return "", askFormat(cause, "biadjacency", "adjlist", "metis", "edgelist")
	case tall || err != nil:
		return "edgelist", b.readEdgeList(d)
	}
	t, err := b.readSquare(d)
	twoSided := err == nil && t.namesTwoSides()
	sameNames := err == nil && t.RowNames != nil && slices.Equal(t.RowNames, t.ColNames) && mostlyText(t.RowNames)
	if err == nil {
		err = t.nameVertices()
	}
	named = named && !sameNames && (err != nil || !wide || !t.isSymmetric())
	switch _, asks := errors.AsType[*Question](err); {
	case named, err != nil && !wide, err == nil && t.lines == nil: // long form is a list of edges too
		return "edgelist", b.readEdgeList(d)
	case asks:
		return "", err
	case err != nil:
		return "", askFormat("as an adjacency matrix: "+err.Error(), "biadjacency", "adjlist", "edgelist")
	}
	matrix, list := t.readings()
	switch {
	case !matrix:
		return "edgelist", b.readEdgeList(d)
	case list || b.opts.Header == Auto && t.ColNames != nil && hasEdgeForHeader(rows, t.lines[0]):
		cause := "these rows may be an edge list or an adjacency matrix"
		return "", errorAt(t.lines[0], "%w", askFormat(cause, "edgelist", "adjacency"))
	case twoSided:
		cause := "the rows and the columns have different names, and may be the same vertices or two sides"
		return "", errorAt(t.lines[0], "%w", askFormat(cause, "adjacency", "biadjacency"))
	}
	return "adjacency", b.addSquare(t)
}

// readSquare reads an adjacency matrix. Numbers that rise are its header if it has a row too many without one.
func (b *builder) readSquare(d delimited) (*Table, error) {
	opts := b.tableOptions(true)
	t, err := readDelimited(d, opts)
	if err == nil && opts.Header == Auto && t.ColNames == nil && len(t.Rows) == t.Cols+1 {
		opts.Header = Yes
		if headed, err := readDelimited(d, opts); err == nil && areLevels(headed.ColNames) && headed.isSymmetric() {
			return headed, nil
		}
	}
	return t, err
}

// hasEdgeForHeader says whether the row above a line is of bare numbers, such as "0 1 2", that are also an edge.
func hasEdgeForHeader(rows []record, line int) bool {
	i := slices.IndexFunc(rows, func(r record) bool { return r.line == line })
	if i < 1 {
		return false
	}
	header, n := rows[i-1], rows[i].filled()
	return header.quoted == 0 && header.filled() == n && count(header.fields, isNatural) == n && n <= maxEdgeFields
}

// nameVertices names the rows and the columns of a square table alike, as those of a transition matrix are.
func (t *Table) nameVertices() error {
	if len(t.Rows) != t.Cols {
		rows, cols := phrase.Count(len(t.Rows), "row"), phrase.Count(t.Cols, "column")
		return fmt.Errorf("the matrix has %s and %s, and is not square", rows, cols)
	}
	if isIndex(t.RowNames) && mostlyText(t.ColNames) && repeated(t.ColNames) < 0 {
		t.RowNames = nil // R numbers the rows of a data frame
	}
	return t.nameStates()
}

// headsEdgesOnly says whether a row names the ends of an edge, by names that are not two among those of a matrix:
// of single letters, of a longer series such as V1, V2, V3, or numbered names that stand far from the start.
func headsEdgesOnly(row record) bool {
	u, v, named := namedEnds(row.fields)
	if !named {
		return false
	}
	end, stem := row.fields[u], stemOf(row.fields[u])
	ofSeries := func(name string) bool { return name == "" || stemOf(name) == stem || len(name) == 1 && len(end) == 1 }
	amongOthers := stem != end && (max(u, v) > maxEdgeFields || slices.Contains(row.fields, stem+"3"))
	return !all(row.fields, ofSeries) && !amongOthers
}

// namesTwoSides says whether rows and columns have names of their own that all differ.
func (t *Table) namesTwoSides() bool {
	return mostlyText(t.RowNames) && mostlyText(t.ColNames) && t.ColNames[0] != "V1" &&
		repeated(slices.Concat(t.RowNames, t.ColNames)) < 0 &&
		plainName(t.RowNames[0]) != plainName(t.ColNames[0]) // R turns "a b" into "a.b"
}

// readings says which ways a square table makes sense. An edge list has whole
// numbers for ends, and seldom loops or repeats; an adjacency matrix has a zero
// diagonal, or only zeros and ones, or is symmetric.
func (t *Table) readings() (matrix, list bool) {
	n := t.Cols
	if n > maxEdgeFields {
		return true, false
	}
	if n < 2 {
		return false, true
	}
	hollow := true
	binary := true
	whole := true
	symmetric := t.isSymmetric()
	list = t.RowNames == nil
	pairs := map[[2]string]bool{}
	for i := range n {
		u := t.At(i, 0).RatString()
		v := t.At(i, 1).RatString()
		pair := [2]string{min(u, v), max(u, v)}
		list = list && u != v && !pairs[pair]
		pairs[pair] = true
		hollow = hollow && t.At(i, i).Sign() == 0
		whole = whole && t.At(i, 0).IsInt() && (t.RowNames != nil || t.At(i, 1).IsInt())
		binary = binary && all(t.Rows[i], func(c Cell) bool { return isOne(c.Value) })
	}
	return !whole || binary || hollow && (n > 2 || symmetric) || symmetric && n > 2 && !list, list && whole
}

// readMatrix reads a table or Matrix Market as an adjacency matrix, or as one whose rows and columns are two sides.
func (b *builder) readMatrix(text, format string) (string, error) {
	var t *Table
	var err error
	switch {
	case isMatrixMarket(text) || format == "mtx":
		t, err = readMatrixMarket(text)
	case format == "adjacency":
		t, err = b.readSquare(newDelimited(text))
	default:
		t, err = readDelimited(newDelimited(text), b.tableOptions(false))
	}
	switch {
	case errors.Is(err, errNoSizes) && len(firstLines(text, 2)) == 2:
		b.notef("there is a Matrix Market banner but no line of sizes, so the file was read as an edge list")
		return "edgelist", b.readEdgeList(newDelimited(text))
	case err != nil:
		return "", err
	case format == "biadjacency", format == "mtx" && len(t.Rows) != t.Cols:
		return format, b.addBipartite(t)
	case t.Format == "mtx" && t.RowNames == nil && len(t.Rows) == t.Cols:
		b.countFromOne(t.Cols)
		t.RowNames = b.labels
	}
	if err := t.nameVertices(); err != nil {
		return "", err
	}
	return format, b.addSquare(t)
}

// addSquare adds an edge for each entry that is not 0. A symmetric matrix, or one
// triangle, stands for an undirected graph.
func (b *builder) addSquare(t *Table) error {
	b.n = t.Cols
	b.labels = t.RowNames
	b.notes = append(b.notes, t.Notes...)
	symmetric := t.isSymmetric()
	above := false
	below := false
	for i, row := range t.Rows {
		above = above || len(row) > 0 && int(row[len(row)-1].Col) > i
		below = below || len(row) > 0 && int(row[0].Col) < i
	}
	if !symmetric && above && below {
		b.direction = directed
	} else if !symmetric && !b.opts.Directed {
		b.notef("the matrix is triangular, and was taken for one half of a symmetric one")
	}
	for i, row := range t.Rows {
		for _, c := range row {
			if symmetric && !b.opts.Directed && int(c.Col) < i {
				continue
			}
			if err := b.addWeighted(int32(i), c.Col, c.Value); err != nil {
				return fmt.Errorf("%s: %w", t.place(i, int(c.Col)), err)
			}
		}
	}
	return nil
}

// addBipartite makes a vertex of each row, and then of each column.
func (b *builder) addBipartite(t *Table) error {
	b.notes = append(b.notes, t.Notes...)
	b.reading = "matrix whose rows and columns are two sides"
	b.numberSides(len(t.Rows), t.Cols)
	names := slices.Concat(t.RowNames, t.ColNames)
	if len(names) == b.n && repeated(names) < 0 && !all(names, isNatural) {
		b.labels = names
	}
	for i, row := range t.Rows {
		for _, c := range row {
			if err := b.addWeighted(int32(i), int32(len(t.Rows))+c.Col, c.Value); err != nil {
				return fmt.Errorf("%s: %w", t.place(i, int(c.Col)), err)
			}
		}
	}
	return nil
}
