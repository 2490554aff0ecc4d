package format

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/oddwalk/oddwalk/internal/phrase"
)

// This file has what the formats share that list a matrix entry by entry.

// mergeRepeats sorts the rows, and leaves one entry for each cell. If add is set that is
// the sum of the cell's entries, as in SciPy.
func (t *Table) mergeRepeats(add bool) {
	repeats := 0
	for i, row := range t.Rows {
		slices.SortFunc(row, byColumn)
		merged := row[:0]
		for _, c := range row {
			if last := len(merged) - 1; last < 0 || merged[last].Col != c.Col {
				merged = append(merged, c)
			} else if add {
				repeats++
				merged[last].Value = new(big.Rat).Add(merged[last].Value, c.Value)
			}
		}
		t.Rows[i] = slices.DeleteFunc(merged, func(c Cell) bool { return c.Value.Sign() == 0 })
	}
	if repeats > 0 {
		t.Notes = append(t.Notes, "entries for the same cell were added up: "+phrase.Count(repeats, "repeat"))
	}
}

// describeAs sets the Reading of a table that is the given kind of thing.
func (t *Table) describeAs(kind string) {
	nonzeros := 0
	for _, row := range t.Rows {
		nonzeros += len(row)
	}
	t.Reading = fmt.Sprintf("%d×%d %s, %s", len(t.Rows), t.Cols, kind, phrase.Count(nonzeros, "nonzero cell"))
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
