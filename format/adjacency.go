package format

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

func (b *builder) tableOptions(square bool) TableOptions {
	return TableOptions{Header: b.opts.Header, RowNames: b.opts.RowNames, Decimal: b.opts.Decimal, Square: square}
}

// readListOrMatrix reads rows and columns as an adjacency matrix if they are
// square and make sense as one, and otherwise as an edge list.
func (b *builder) readListOrMatrix(d delimited) (format string, err error) {
	head, err := d.head(maxTitles)
	if err != nil {
		return "", err
	}
	width := typicalWidth(head)
	if slices.ContainsFunc(head, func(r record) bool { return namedEnds(r.fields) != nil }) {
		return "edgelist", b.readEdgeList(d)
	}
	rows, err := d.head(width + maxTitles)
	if err != nil || width < 2 || len(rows) == width+maxTitles {
		return "edgelist", b.readEdgeList(d)
	}
	wide := width > maxEdgeFields && 2*count(rows, func(r record) bool { return len(r.fields) == width && isNumber(r.fields[1]) }) >= len(rows)
	t, err := readDelimited(d, b.tableOptions(true))
	twoSided := err == nil && t.namesTwoSides()
	if err == nil {
		err = t.alignColumns()
	}
	if err != nil && wide {
		return "", fmt.Errorf("as an adjacency matrix: %w; --graph-format edgelist or biadjacency reads it otherwise", err)
	}
	if err != nil || t.lines == nil { // long form is a list of edges too
		return "edgelist", b.readEdgeList(d)
	}
	switch matrix, list := t.readings(); {
	case !wide && !matrix:
		return "edgelist", b.readEdgeList(d)
	case !wide && list:
		return "", errorAt(t.lines[0], "these rows may be an edge list or an adjacency matrix: give --graph-format edgelist or --graph-format adjacency")
	case twoSided:
		return "", errorAt(t.lines[0], "the rows and the columns have different names: give --graph-format adjacency if they are the same vertices, or biadjacency")
	}
	return "adjacency", b.addSquare(t)
}

// namesTwoSides says whether rows and columns have names of their own that all differ.
func (t *Table) namesTwoSides() bool {
	return mostlyText(t.RowNames) && mostlyText(t.ColNames) && t.ColNames[0] != "V1" && repeated(slices.Concat(t.RowNames, t.ColNames)) < 0 &&
		plainName(t.RowNames[0]) != plainName(t.ColNames[0]) // R turns "a b" into "a.b"
}

// maxEdgeFields counts two ends, a weight and a time.
const maxEdgeFields = 4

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
	hollow, binary, symmetric, whole := true, true, true, true
	list = t.RowNames == nil
	pairs := map[[2]string]bool{}
	for i := range n {
		u, v := t.At(i, 0).RatString(), t.At(i, 1).RatString()
		pair := [2]string{min(u, v), max(u, v)}
		list = list && u != v && !pairs[pair]
		pairs[pair] = true
		hollow = hollow && t.At(i, i).Sign() == 0
		whole = whole && t.At(i, 0).IsInt() && (t.RowNames != nil || t.At(i, 1).IsInt())
		for _, c := range t.Rows[i] {
			binary = binary && isOne(c.Value)
			symmetric = symmetric && c.Value.Cmp(t.At(int(c.Col), i)) == 0
		}
	}
	return !whole || binary || hollow && (n > 2 || symmetric) || symmetric && n > 2 && !list, list && whole
}

func (b *builder) readAdjacency(d delimited, bipartite bool) error {
	t, err := readDelimited(d, b.tableOptions(!bipartite))
	if err != nil {
		return err
	}
	if bipartite {
		return b.addBipartite(t)
	}
	if err := t.alignColumns(); err != nil {
		return err
	}
	return b.addSquare(t)
}

func (b *builder) readMarketGraph(text string) (format string, err error) {
	if !isMatrixMarket(text) {
		return "", errorAt(1, "expected a banner that starts with %%%%MatrixMarket")
	}
	t, err := readMatrixMarket(text)
	if errors.Is(err, errNoSizes) && len(firstLines(text, 2)) == 2 {
		b.notef("there is a Matrix Market banner but no line of sizes, so the file was read as an edge list")
		return "edgelist", b.readEdgeList(newDelimited(text))
	} else if err != nil {
		return "", err
	}
	if len(t.Rows) != t.Cols {
		b.notef("the matrix is not square, so its rows and columns are the two sides of a bipartite graph")
		return "mtx", b.addBipartite(t)
	}
	if t.RowNames == nil {
		b.countFromOne(t.Cols)
		t.RowNames = b.labels
	}
	if err := t.alignColumns(); err != nil {
		return "", err
	}
	return "mtx", b.addSquare(t)
}

// addSquare adds an edge for each entry that is not 0. A symmetric matrix, or one
// triangle, stands for an undirected graph.
func (b *builder) addSquare(t *Table) error {
	b.n, b.labels, b.notes = t.Cols, t.RowNames, append(b.notes, t.Notes...)
	symmetric, above, below := true, false, false
	for i, row := range t.Rows {
		for _, c := range row {
			above, below = above || int(c.Col) > i, below || int(c.Col) < i
			if symmetric {
				mirror := t.At(int(c.Col), i)
				symmetric = mirror == c.Value || mirror.Cmp(c.Value) == 0
			}
		}
	}
	if !symmetric && above && below {
		b.direction = directed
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
	b.n, b.notes = len(t.Rows)+t.Cols, append(b.notes, t.Notes...)
	if b.labels = slices.Concat(t.RowNames, t.ColNames); len(b.labels) < b.n || repeated(b.labels) >= 0 || all(b.labels, isNatural) {
		b.labels = make([]string, b.n)
		for v := range b.labels {
			if b.labels[v] = "r" + strconv.Itoa(v+1); v >= len(t.Rows) {
				b.labels[v] = "c" + strconv.Itoa(v+1-len(t.Rows))
			}
		}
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

// readAdjacencyLists reads a vertex and its neighbours from each line, as networkx writes them.
func (b *builder) readAdjacencyLists(d delimited) error {
	for row, err := range d.records() {
		if err != nil {
			return err
		}
		u := b.vertex(row.fields[0])
		for _, label := range trimEnd(row.fields)[1:] {
			if err := b.add(u, b.vertex(label), ""); err != nil {
				return errorAt(row.line, "%w", err)
			}
		}
	}
	return nil
}
