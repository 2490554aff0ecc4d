package format

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
)

// The file is several chunks long, in no order, and has lines that are not plain among the others.
func TestThreadsChangeNothingThatIsRead(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	lines := slices.Collect(strings.Lines(randomSparse(random, 8000, precisions[1], random.Float64)))
	body := lines[2:]
	random.Shuffle(len(body), func(i, j int) { body[i], body[j] = body[j], body[i] })
	for k := 0; k < len(body); k += 1 + random.IntN(4000) {
		body[k] = []string{"\n", "% a comment\n", "  "}[k%3] + body[k]
	}
	read := func(file string, threads int) (*Chain, error) {
		return ReadChain(strings.NewReader(file), "f", ChainOptions{Threads: threads})
	}
	file := strings.Join(lines, "")
	want := testkit.Must(read(strings.ReplaceAll(file, "\n", " \n"), 1)) // in which no line is plain
	for _, threads := range []int{1, 3} {
		got := testkit.Must(read(file, threads))
		if !slices.Equal(got.Steps.Offsets, want.Steps.Offsets) ||
			!slices.Equal(got.Steps.Targets, want.Steps.Targets) ||
			!slices.Equal(got.Steps.Floats, want.Steps.Floats) || !slices.Equal(got.Notes, want.Notes) {
			t.Errorf("%d threads read another chain", threads)
		}
	}

	const firstFault = 20_000
	body[firstFault] = "8001 1 0.5\n"
	body[firstFault+10_000] = "no entry\n"
	line := strings.Count(strings.Join(lines[:2+firstFault], ""), "\n") + 1
	_, err := read(strings.Join(lines, ""), 3)
	wantError(t, "two faults", err, fmt.Sprint(line, `: row "8001"`))
}

func TestThreadsChangeNoReversibleMatrix(t *testing.T) {
	p := randomChain(rand.New(rand.NewPCG(4, 5)), 230, 0) // more entries than one thread takes
	file := matrixLayout{tool: "save"}.write(p, precisions[1])
	read := func(threads int) *Table {
		return testkit.Must(ReadChain(strings.NewReader(file), "f", ChainOptions{Threads: threads})).Table()
	}
	alone, shared := read(1), read(3)
	if entries(alone) != entries(shared) || !slices.Equal(alone.Notes, shared.Notes) {
		t.Error("the threads changed the matrix")
	}
	if !isBalanced(shared) || farthest(shared, p) > 1e-16 {
		t.Errorf("the matrix is not reversible, or has moved by %g", farthest(shared, p))
	}
}

func TestDecimalsAreWrittenInOrder(t *testing.T) {
	column := Decimals{Heading: "pi", Threads: 3}
	column.Append = func(text []byte, row int) []byte { return fmt.Appendf(text, "%d.5", row) }
	var got, want strings.Builder
	plain := NewCSVWriter(&want)
	testkit.Must(0, plain.Write([]string{"", "pi"}))
	for row := range 30_000 {
		name := []string{"", "a,", "=", "x"}[row%4] + strconv.Itoa(row)
		column.Names = append(column.Names, name)
		testkit.Must(0, plain.Write([]string{name, string(column.Append(nil, row))}))
	}
	testkit.Must(0, plain.Flush())
	testkit.Must(0, WriteDecimals(&got, column, "csv"))
	if got.String() != want.String() {
		t.Error("the column is not what a plain writer gives")
	}
}
