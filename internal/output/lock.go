package output

import (
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// A HeldError says that another run holds the [Lock] of a file.
type HeldError struct{ Path string }

func (e *HeldError) Error() string { return "another run is writing " + e.Path }

func isHeld(err error) bool { return errors.As(err, new(*HeldError)) }

// A Lock keeps other runs from writing a file, until it is released or the process dies.
// The nil Lock holds nothing.
type Lock struct{ flock *flock.Flock }

// A lock on Windows bars even its owner from writing or replacing the file, so there it is taken
// on an empty file beside it.
const lockBeside = runtime.GOOS == "windows"

// Hold locks an existing file. It returns a [HeldError] if another run has the lock, and a nil Lock if
// there is no such file, or if the file system has no locks, as on some clusters.
func Hold(path string) (*Lock, error) {
	// Opening for writing also finds a file that is read-only, which a rename would not respect.
	name, mode := path, os.O_WRONLY
	if lockBeside {
		name = path + RecordSuffix + "-lock"
		mode |= os.O_CREATE
	}
	lock := flock.New(name, flock.SetFlag(mode))
	locked, err := lock.TryLock()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case errors.As(err, new(*fs.PathError)):
		return nil, err
	case err != nil: // the file opened, so it is the locking that is not supported
		return nil, nil
	case !locked:
		return nil, &HeldError{path}
	}
	if !isAt(lock.Stat, name) { // another run replaced or removed it between the opening and the locking
		_ = lock.Unlock()
		return nil, &HeldError{path}
	}
	return &Lock{lock}, nil
}

// isAt reports whether an open file, given by its Stat method, is still the one at a path.
func isAt(stat func() (fs.FileInfo, error), path string) bool {
	opened, errOpened := stat()
	named, errNamed := os.Stat(path)
	return errOpened == nil && errNamed == nil && os.SameFile(opened, named)
}

// Release lets other runs write the file.
func (l *Lock) Release() {
	if l == nil {
		return
	}
	_ = l.flock.Unlock() // the end of the process releases it in any case
	if lockBeside {
		_ = os.Remove(l.flock.Path()) // an empty file that stays does no harm
	}
}

// A File is open for reading and writing in place, and locked.
type File struct {
	*os.File
	lock    *Lock
	created bool
}

// Open opens and locks a file, which it creates if need be.
func Open(path string) (*File, error) {
	_, err := os.Stat(path)
	return open(path, os.O_CREATE, err != nil)
}

func open(path string, mode int, created bool) (*File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|mode, 0o666)
	if err != nil {
		return nil, cannotWrite(path, err)
	}
	lock, err := Hold(path)
	if err == nil && !isAt(file.Stat, path) {
		lock.Release()
		err = &HeldError{path}
	}
	if err != nil {
		_ = file.Close() // nothing was written
		return nil, cannotWrite(path, err)
	}
	return &File{file, lock, created}, nil
}

// Close closes the file and releases its lock.
func (f *File) Close() error {
	defer f.lock.Release()
	return f.File.Close()
}

// Abandon closes a file to which nothing was written, and removes it if [Open] created it.
func (f *File) Abandon() {
	if f.created {
		_ = f.Remove() // an empty file that stays does no harm
	} else {
		_ = f.Close()
	}
}

// Remove closes the file and removes it, and only then releases its lock.
func (f *File) Remove() error {
	defer f.lock.Release()
	_ = f.File.Close() // its text is not wanted
	return os.Remove(Target(f.Name()))
}

// Replace closes both files, and moves f to the place of old.
func (f *File) Replace(old *File) error {
	defer old.lock.Release()
	_ = old.File.Close() // nothing was written
	return cannotWrite(old.Name(), f.moveTo(Target(old.Name())))
}

func (f *File) moveTo(target string) error {
	defer f.lock.Release()
	if err := f.File.Close(); err != nil {
		return err
	}
	return os.Rename(f.Name(), target)
}
