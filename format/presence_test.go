package format

import (
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestATableOfMarksAsksAndThenReads(t *testing.T) {
	random := rand.New(rand.NewPCG(21, 3))
	for range 300 {
		mark, separator := pickOne(random, "x", "1", "+", "yes", "✓", "TRUE"), pickOne(random, ",", ";", "\t")
		rows, cols := 2+random.IntN(6), 2+random.IntN(6)
		text := pickOne(random, "", "Birds of the islands\n\n") + pickOne(random, "", "species")
		for j := range cols {
			text += separator + "Isle " + strconv.Itoa(j)
		}
		present := make([]bool, rows*cols)
		for k := range present {
			// Each bird but the last is found somewhere.
			present[k] = k%cols == 1 && k/cols < rows-1 || k > 1 && random.IntN(3) == 0
			if k%cols == 0 {
				text += "\nbird " + strconv.Itoa(k/cols)
			}
			text += separator
			if present[k] {
				text += mark
			}
		}
		text += "\n"
		_, err := ReadTable(strings.NewReader(text), "f", TableOptions{})
		wantError(t, text, withSettings(err), "--present "+mark)
		table := mustRead(t, text, TableOptions{Present: strings.ToUpper(mark)})
		if len(table.Rows) != rows || table.Cols != cols {
			t.Fatalf("%q was read as %s", text, table.Reading)
		}
		for k, want := range present {
			if got := table.At(k/cols, k%cols); isOne(got) != want || !want && got.Sign() != 0 {
				t.Fatalf("%q: cell %d is %v", text, k, got)
			}
		}
	}
}

func TestWhatIsNoTableOfMarks(t *testing.T) {
	for _, c := range []struct{ text, mark, want string }{
		{",a,b\np,1,0\nq,,1\n", "", "has no value"}, // where absences are written, an empty cell is missing
		{",a,b\np,x,\nq,?,x\n", "x", "?"},
		{"x,,x\n,x,x\n", "x", "needs a name for each row"},
		{"a,b,c\nx,,x\n,x,x\n", "x", "needs a name for each row"},
	} {
		_, err := ReadTable(strings.NewReader(c.text), "f", TableOptions{Present: c.mark})
		wantError(t, c.text, err, c.want)
	}
	const named = ",a,b\np,x,\nq,,x\n"
	_, err := ReadTable(strings.NewReader(named), "f", TableOptions{Present: "x", Header: No})
	wantError(t, named, err, "needs a name for each row")
}
