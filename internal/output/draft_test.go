package output

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// checkOnly checks that a file has the given text, and is alone in its folder.
func checkOnly(t *testing.T, path, want string) {
	t.Helper()
	text, _ := os.ReadFile(path)
	entries, _ := os.ReadDir(filepath.Dir(path))
	if string(text) != want || len(entries) != 1 {
		t.Errorf("got %q among %v, want %q alone", text, entries, want)
	}
}

// A writeFunc writes text to a draft, and calls then before the draft is committed.
type writeFunc func(text string, then func() error) error

// withEachDraft runs a test on a new path, with the usual draft and with that of systems which need a name.
func withEachDraft(t *testing.T, test func(t *testing.T, path string, write writeFunc)) {
	for name, create := range map[string]func(string) (*draft, error){"usual": newDraft, "named": newNamedDraft} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			test(t, path, func(text string, then func() error) error {
				return replace(context.Background(), path, create, func(w io.Writer) error {
					_, err := io.WriteString(w, text)
					return errors.Join(err, then())
				})
			})
		})
	}
}

func succeed() error { return nil }

func TestOnlyAWholeDraftReplacesAFile(t *testing.T) {
	withEachDraft(t, func(t *testing.T, path string, write writeFunc) {
		must(t, write("first", succeed))
		if err := write("half", func() error { return io.ErrUnexpectedEOF }); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("got %v", err)
		}
		checkOnly(t, path, "first")
		must(t, os.WriteFile(draftName(path), []byte("what a killed run left"), 0o666))
		must(t, write("second", succeed))
		checkOnly(t, path, "second")
	})
}

func TestAHeldFileIsNotReplaced(t *testing.T) {
	withEachDraft(t, func(t *testing.T, path string, write writeFunc) {
		if lockBeside {
			t.Skip("the first run holds even a file that does not exist")
		}
		var other *File
		beginOther := func() (err error) {
			other, err = Open(path)
			return err
		}
		if err := write("late", beginOther); !isHeld(err) {
			t.Errorf("a run that began meanwhile: got %v", err)
		}
		if err := write("later", succeed); !isHeld(err) {
			t.Errorf("a run that began before: got %v", err)
		}
		must(t, other.Close())
		checkOnly(t, path, "")
		if err := write("held", beginOther); !isHeld(err) {
			t.Errorf("a file that is being replaced was opened: got %v", err)
		}
	})
}
