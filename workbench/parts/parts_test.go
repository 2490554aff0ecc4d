package parts

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/oddwalk/oddwalk/internal/testkit"
)

const units = 7

func textOf(unit int) []byte {
	if unit%3 == 1 {
		return nil
	}
	return fmt.Appendf(nil, "\"#end %d\n#1 2\"\n", unit) // text that looks like a part's own lines
}

func headOf(shard Shard) Head {
	return Head{Command: []string{"sweep", "not UTF-8: \xff"}, Preamble: "name\n", Shard: shard}
}

// run goes on with a result, and dies before the given unit, with text written but not saved.
func run(path string, shard Shard, dies int) error {
	w, err := Open(path, headOf(shard), false)
	if err != nil {
		return err
	}
	defer func() { _ = w.Close() }()
	for unit := w.Resumed().Units; unit < units; unit++ {
		if unit == dies {
			return w.out.Flush()
		}
		if shard.Count == 0 || unit%shard.Count == shard.Index-1 {
			err = w.Add(unit, textOf(unit))
		}
		if err == nil && unit%3 == 0 {
			err = w.Save(Progress{Units: unit + 1})
		}
		if err != nil {
			return err
		}
	}
	return w.Finish(Progress{Units: units})
}

func ok(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func wholeText() []byte {
	text := []byte("name\n")
	for unit := range units {
		text = append(text, textOf(unit)...)
	}
	return text
}

func TestAFileCutAnywhereResumes(t *testing.T) {
	for _, shard := range []Shard{{}, {1, 1}} {
		path := filepath.Join(t.TempDir(), "out")
		ok(t, run(path, shard, -1))
		want := testkit.Must(os.ReadFile(path))
		if shard.Count == 0 && !bytes.Equal(want, wholeText()) {
			t.Fatalf("got %q", want)
		}
		for length := len(want); length >= 0; length -= 1 + len(want)/10 {
			ok(t, os.Truncate(path, int64(length)))
			ok(t, run(path, shard, length%units))
			ok(t, run(path, shard, -1))
			if got := testkit.Must(os.ReadFile(path)); !bytes.Equal(got, want) {
				t.Fatalf("cut to %d bytes: got %q, want %q", length, got, want)
			}
		}
	}
}

func TestAChangedFileIsLeftAlone(t *testing.T) {
	whole := string(wholeText())
	for _, text := range []string{whole + "mine\n", strings.Replace(whole, "3", "4", 1), "mine\n"} {
		path := filepath.Join(t.TempDir(), "out")
		ok(t, run(path, Shard{}, -1))
		ok(t, os.WriteFile(path, []byte(text), 0o666))
		refused(t, run(path, Shard{}, -1), "has been changed")
		if got := string(testkit.Must(os.ReadFile(path))); got != text {
			t.Errorf("the file became %q", got)
		}
	}
}

func TestTwoRunsCannotWriteOneFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	w := testkit.Must(Open(path, headOf(Shard{}), false))
	_, err := Open(path, headOf(Shard{}), true)
	refused(t, err, "another run is writing")
	ok(t, w.Close())
	ok(t, run(path, Shard{}, -1))
}

func TestPartsJoinToTheWhole(t *testing.T) {
	for _, count := range []int{1, 3, units + 2} {
		var paths []string
		for index := count; index > 0; index-- {
			paths = append(paths, filepath.Join(t.TempDir(), "part"))
			ok(t, run(paths[len(paths)-1], Shard{index, count}, -1))
		}
		var got bytes.Buffer
		set := testkit.Must(Gather(paths))
		if ok(t, set.Join(t.Context(), Stream(&got, set.Head()), nil)); !bytes.Equal(got.Bytes(), wholeText()) {
			t.Errorf("%d parts gave %q", count, got.Bytes())
		}
	}
}

func partText(t testing.TB) []byte {
	path := filepath.Join(t.TempDir(), "part")
	ok(t, run(path, Shard{1, 2}, -1))
	return testkit.Must(os.ReadFile(path))
}

func TestNoCutOrChangedPartPasses(t *testing.T) {
	text := partText(t)
	for i := range text {
		_, err := check("part", bytes.NewReader(text[:i]))
		refused(t, err, "part is unfinished")
		changed := bytes.Clone(text)
		changed[i] ^= 1
		part, err := check("part", bytes.NewReader(changed))
		if err == nil && i < bytes.LastIndex(text, []byte(endMark)) {
			t.Errorf("a change to byte %d passed, as %+v", i, part)
		}
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(partText(f))
	f.Fuzz(func(t *testing.T, text []byte) {
		if part, err := check("part", bytes.NewReader(text)); err == nil && !part.Head.Shard.valid() {
			t.Errorf("passed %+v", part)
		}
	})
}
