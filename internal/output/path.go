package output

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// RecordSuffix follows the name of a resumable file in the name of its record. It is the
// whole name of the record in a resumable folder.
const RecordSuffix = ".oddwalk"

// maxLinks is the longest chain of symbolic links that Linux follows.
const maxLinks = 40

// Target returns the place to which a path's symbolic links lead, even if nothing is there yet.
func Target(path string) string {
	for range maxLinks { // a longer chain is a loop, which opening the file reports
		dir, base := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
			path = filepath.Join(dir, base)
		}
		link, err := os.Readlink(path)
		if err != nil || isDescriptor(path) {
			break
		}
		if !filepath.IsAbs(link) {
			link = dir + string(filepath.Separator) + link // Join would cancel a ".." against a link
		}
		path = link
	}
	return path
}

// isDescriptor reports whether a target names an open descriptor, as that of /dev/stdout does.
// The file behind a descriptor belongs to whoever opened it, and must not be replaced.
func isDescriptor(target string) bool {
	return strings.HasPrefix(target, "/dev/fd/") || strings.HasPrefix(target, "/proc/")
}

// IsStream reports whether a path names a device, a pipe or an open descriptor,
// whose text passes by only once.
func IsStream(path string) bool {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return true
	}
	return isDescriptor(Target(path))
}

// OpenStream opens a stream for writing at its end.
func OpenStream(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	return file, cannotWrite(path, err)
}

// cannotWrite words an error of the file system by the path that the caller gave, and not by that of
// a draft. It returns nil for nil.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if isHeld(err) {
		return &HeldError{path}
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
