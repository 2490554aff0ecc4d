package output

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"
)

func TestADraftGoesWhileTheWriterIsStillBusy(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := replace(ctx, filepath.Join(dir, "file"), newNamedDraft, func(io.Writer) error {
		cancel()
		for range 60_000 {
			if left, _ := os.ReadDir(dir); len(left) == 0 {
				return nil
			}
			time.Sleep(time.Millisecond)
		}
		t.Error("the draft is still there")
		return nil
	})
	if left, _ := os.ReadDir(dir); !errors.Is(err, context.Canceled) || len(left) > 0 {
		t.Errorf("got the error %v and the files %v", err, left)
	}
}

func TestWriteFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes, links and /dev")
	}
	dir := t.TempDir()
	file, link := filepath.Join(dir, "file"), filepath.Join(dir, "link")
	writing := func(text string, result error) func(io.Writer) error {
		return func(w io.Writer) error {
			fmt.Fprint(w, text)
			return result
		}
	}
	broken := errors.New("broken")
	must(t, os.Symlink("file", link))
	must(t, WriteFile(link, writing("first", nil)))
	must(t, os.Chmod(file, 0o660))
	must(t, WriteFile(link, writing("good", nil)))
	if err := WriteFile(link, writing("half", broken)); !errors.Is(err, broken) {
		t.Errorf("got the error %v", err)
	}
	data, _ := os.ReadFile(file)
	info, _ := os.Lstat(file)
	left, _ := os.ReadDir(dir)
	target, _ := os.Readlink(link)
	if string(data) != "good" || info.Mode() != 0o660 || len(left) != 2 || target != "file" {
		t.Errorf("got %q with mode %v, among %v", data, info.Mode(), left)
	}

	// A descriptor is written where it stands, as `--output /dev/stdout >> log` expects.
	log, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		t.Fatal(err)
	}
	must(t, WriteFile(fmt.Sprint("/dev/fd/", log.Fd()), writing(" more", nil)))
	must(t, log.Close())
	must(t, WriteFile(os.DevNull, writing("x", nil)))
	if data, _ := os.ReadFile(file); string(data) != "good more" {
		t.Errorf("got %q", data)
	}
	err = WriteFile(filepath.Join(dir, "no", "file"), writing("", nil))
	if err == nil || !strings.Contains(err.Error(), "cannot write") {
		t.Errorf("no folder: got %v", err)
	}
}
