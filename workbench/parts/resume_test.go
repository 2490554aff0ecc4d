package parts

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
)

func lineOf(name string, unit int) []byte { return fmt.Appendf(nil, "%s %d\n", name, unit) }

// replace goes on with the named run of 10 lines, stops before the given one, and returns where it resumed.
func replace(t *testing.T, path, name string, stop int) int {
	t.Helper()
	lines := &Lines{Writer: testkit.Must(OpenReplacement(path, Head{Command: []string{name}}, false))}
	from := lines.Resumed()
	ok(t, lines.Begin(from))
	for unit := from.Units; unit < stop; unit++ {
		ok(t, lines.Add(unit, lineOf(name, unit)))
	}
	if stop == 10 {
		ok(t, lines.Finish(Progress{Units: stop}))
	} else if kept := testkit.Must(lines.Stop()); kept != stop {
		t.Errorf("%d lines were kept, want %d", kept, stop)
	}
	ok(t, lines.Close())
	return from.Units
}

func TestOnlyAWholeResultReplacesAnother(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	for i, step := range []struct {
		run         string
		from, stop  int
		holds       string // the run whose lines are then at the path
		lines, left int    // their number, and that of the files in the folder
	}{
		{"a", 0, 3, "a", 3, 2},
		{"b", 0, 4, "a", 3, 4},
		{"a", 3, 10, "a", 10, 3},
		{"a", 0, 2, "a", 10, 5},
		{"c", 0, 10, "c", 10, 5},
		{"b", 4, 10, "b", 10, 3},
		{"a", 2, 10, "a", 10, 1},
		{"d", 0, 0, "a", 10, 1},
	} {
		from := replace(t, path, step.run, step.stop)
		var want []byte
		for unit := range step.lines {
			want = append(want, lineOf(step.holds, unit)...)
		}
		got := testkit.Must(os.ReadFile(path))
		left := testkit.Must(os.ReadDir(filepath.Dir(path)))
		if from != step.from || string(got) != string(want) || len(left) != step.left {
			t.Fatalf("step %d resumed at %d, and left %q among %v", i, from, got, left)
		}
	}
}

func TestAnOldRecordDoesNotPassForThatOfANewFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	// The run dies before its first checkpoint, so the record vouches for no bytes.
	lines := &Lines{Writer: testkit.Must(OpenReplacement(path, Head{Command: []string{"a"}}, false))}
	lines.record.Checkpoints = []checkpoint{{}}
	ok(t, lines.Writer.Add(0, lineOf("a", 0)))
	ok(t, lines.Close())
	ok(t, os.WriteFile(path, []byte("a whole result"), 0o666))
	replace(t, path, "a", 5)
	if got := string(testkit.Must(os.ReadFile(path))); got != "a whole result" {
		t.Errorf("the file became %q", got)
	}
}

func TestAFolderResumesAtItsFirstGap(t *testing.T) {
	path := filepath.Join(t.TempDir(), "many")
	open := func(name string) (*Folder, error) {
		return OpenFolder(path, Head{Command: []string{name}}, func(unit int) string { return fmt.Sprint(unit) })
	}
	fill := func(f *Folder, end int) {
		from := f.Resumed().Units
		ok(t, f.Begin(Progress{Units: from, State: []byte(`"seed"`)}))
		for unit := from; unit < end; unit++ {
			ok(t, f.Add(unit, lineOf("a", unit)))
		}
	}
	f := testkit.Must(open("a"))
	fill(f, 5)
	_, err := open("a")
	refused(t, err, "another run is writing")
	ok(t, f.Close())
	_, err = open("b")
	refused(t, err, "comes from another command")

	ok(t, os.Truncate(filepath.Join(path, "3"), 0))
	f = testkit.Must(open("a"))
	if from := f.Resumed(); from.Units != 3 || string(from.State) != `"seed"` {
		t.Errorf("resumed at %+v", from)
	}
	fill(f, 7)
	ok(t, errors.Join(f.Finish(Progress{}), f.Close()))
	var got strings.Builder
	for _, e := range testkit.Must(os.ReadDir(path)) {
		got.Write(testkit.Must(os.ReadFile(filepath.Join(path, e.Name()))))
	}
	if got.String() != "a 0\na 1\na 2\na 3\na 4\na 5\na 6\n" {
		t.Errorf("the files hold %q", &got)
	}
	if _, err := open("a"); !errors.Is(err, ErrNotEmpty) {
		t.Errorf("a finished folder gave %v", err)
	}
}
