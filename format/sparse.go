package format

import (
	"errors"
	"fmt"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// This file has what the formats share that list a matrix entry by entry.

// startEntries gives the table its size, and room for the entries that a header promises.
func (t *Table) startEntries(rows, cols, entries int64, threads int) error {
	if err := checkMatrixSize(rows, cols, entries); err != nil {
		return err
	}
	t.Rows = make([][]Cell, rows)
	t.Cols = int(cols)
	t.packed = newPackedRows(int(entries), threads)
	return nil
}

// finishEntries sorts the entries into rows, and sets the Reading of a table that is the given
// kind of thing. If add is set, the entries for one cell add up.
func (t *Table) finishEntries(kind string, add bool) {
	if repeats := t.packed.compress(len(t.Rows), add); repeats > 0 {
		t.Notes = append(t.Notes, "entries for the same cell were added up: "+phrase.Count(repeats, "repeat"))
	}
	t.Reading = fmt.Sprintf("%d×%d %s, %s", len(t.Rows), t.Cols, kind, phrase.Count(len(t.packed.cols), "nonzero cell"))
}

func cutShort(line int, read, promised int64) error {
	return errorAt(line, "the file ends after %d of the %d entries that it promises: it is cut short", read, promised)
}

// checkMatrixSize refuses the sizes that a header claims, if they are empty or past the limits.
func checkMatrixSize(rows, cols, entries int64) error {
	switch {
	case min(rows, cols) <= 0:
		return errors.New("the matrix has no rows or no columns")
	case max(rows, cols) > MaxVertices:
		return fmt.Errorf("the header claims %d rows or columns, and the limit is %d", max(rows, cols), MaxVertices)
	case entries > MaxEdges:
		return fmt.Errorf("the header claims %d entries, and the limit is %d", entries, MaxEdges)
	}
	return nil
}
