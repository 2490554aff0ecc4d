// Package output writes files so that no work is lost.
package output

import (
	"bufio"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// WriteFile replaces the file at path by what write produces, or leaves it as
// it was if anything fails. It keeps the file's mode and follows symbolic links.
// A device or a pipe is written directly. The writer is buffered. An error of
// write is returned as it is.
func WriteFile(path string, write func(io.Writer) error) error {
	return WriteFileWithin(context.Background(), path, write)
}

// WriteFileWithin is [WriteFile], but fails if ctx ends. It then removes its draft at
// once, so that the program may exit without waiting for write to notice.
func WriteFileWithin(ctx context.Context, path string, write func(io.Writer) error) error {
	failed := func(err error) error { return fmt.Errorf("cannot write %s: %w", path, cause(err)) }
	target, stream := followLinks(path)
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failed(err)
	}
	if old != nil {
		// Opening also finds a file that is read-only, which a rename would not respect.
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return failed(err)
		}
		if stream || !old.Mode().IsRegular() {
			return fill(file, write, failed, false)
		}
		_ = file.Close() // nothing was written
	}

	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(target), ".oddwalk-"+rand.Text())
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return failed(err)
	}
	discard := func() { _, _ = file.Close(), os.Remove(draft) } // both are done already after a rename
	defer discard()
	defer context.AfterFunc(ctx, discard)()
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, where the file system has modes
	}
	if err := fill(file, write, failed, true); err != nil || ctx.Err() != nil {
		return cmp.Or(ctx.Err(), err)
	}
	if err := os.Rename(draft, target); err != nil {
		return failed(err)
	}
	return nil
}

// IsStream reports whether a path names a device, a pipe or an open descriptor,
// whose text passes by only once.
func IsStream(path string) bool {
	_, descriptor := followLinks(path)
	info, err := os.Stat(path)
	return descriptor || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// fill writes a file and closes it.
func fill(file *os.File, write func(io.Writer) error, failed func(error) error, sync bool) error {
	w := bufio.NewWriterSize(file, 1<<16)
	writeErr := write(w)
	err := w.Flush()
	if err == nil && writeErr == nil && sync {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	if err != nil {
		return failed(err)
	}
	return writeErr
}

// followLinks returns where a path leads, even if nothing is there yet, and
// whether it names an open descriptor, as /dev/stdout does. The file behind a
// descriptor belongs to whoever opened it, and must not be replaced.
func followLinks(path string) (target string, stream bool) {
	for range 40 { // a longer chain is a loop, which Stat reports
		dir, base := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir, path = resolved, filepath.Join(resolved, base)
		}
		if dir == "/dev/fd" || strings.HasPrefix(dir, "/proc/") {
			return path, true
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if path = link; !filepath.IsAbs(link) {
			path = filepath.Join(dir, link)
		}
	}
	return path, false
}

// cause strips the operation and path from an error of the file system.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}
