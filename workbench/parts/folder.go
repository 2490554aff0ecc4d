package parts

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/oddwalk/oddwalk/internal/output"
)

// ErrNotEmpty says that a folder has files, and no record of an unfinished run.
var ErrNotEmpty = errors.New("the folder is not empty")

// A Folder writes each unit to a file of its own. A file appears whole or not at all, so the files
// themselves show how far the run has come. Until it is finished the folder also holds its record.
type Folder struct {
	path     string
	fileName func(unit int) string
	head     Head
	record   *output.File // whose lock stands for the folder's; nil once it is removed
	at       Progress
	created  bool // the folder did not exist
}

// OpenFolder opens a folder that is new or empty, or that the same run left unfinished.
func OpenFolder(path string, head Head, fileName func(unit int) string) (*Folder, error) {
	head.Version = Version
	f := &Folder{path: path, fileName: fileName, head: head}
	err := os.Mkdir(path, 0o777)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	f.created = err == nil
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	f.record, err = output.Open(filepath.Join(path, output.RecordSuffix))
	if err != nil {
		return nil, err
	}
	isMember := func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), output.RecordSuffix) }
	if err := f.resume(slices.ContainsFunc(entries, isMember)); err != nil {
		f.record.Abandon()
		return nil, err
	}
	return f, nil
}

// resume finds the first unit that has no file. A crash of the machine may have left a file empty.
func (f *Folder) resume(hasFiles bool) error {
	if !hasFiles {
		return nil
	}
	var old record
	if json.NewDecoder(f.record).Decode(&old) != nil || len(old.Checkpoints) == 0 {
		return ErrNotEmpty
	}
	if err := f.head.Matches(f.path, old.Head); err != nil {
		return fmt.Errorf("%w: %w", ErrNotEmpty, err)
	}
	f.at = old.Checkpoints[0].Progress
	for {
		info, err := os.Stat(f.member(f.at.Units))
		if err != nil || info.Size() == 0 {
			return nil
		}
		f.at.Units++
	}
}

func (f *Folder) member(unit int) string { return filepath.Join(f.path, f.fileName(unit)) }

// Name returns the path of the folder.
func (f *Folder) Name() string { return f.path }

// Resumed returns the progress from which the run goes on. Call it before writing.
func (f *Folder) Resumed() Progress { return f.at }

// Begin starts the run at p. A later run that resumes it gets the same Input and State.
func (f *Folder) Begin(p Progress) error {
	f.at = p
	if p.Units > 0 {
		return nil
	}
	if err := f.record.Truncate(0); err != nil {
		return err
	}
	text := encode(record{Head: f.head, Checkpoints: []checkpoint{{Progress: p}}})
	_, err := f.record.WriteAt(text, 0)
	return err
}

// Add writes the file of the next unit.
func (f *Folder) Add(unit int, text []byte) error {
	if err := output.WriteMember(f.member(unit), text); err != nil {
		return err
	}
	f.at.Units = unit + 1
	return nil
}

// Stop ends a run that is unfinished. It returns the first unit that has no file.
func (f *Folder) Stop() (int, error) { return f.at.Units, nil }

// Finish ends a run that has all its units, and removes the record.
func (f *Folder) Finish(Progress) error {
	record := f.record
	f.record = nil
	return record.Remove()
}

// Close releases the folder. If no unit was written, it leaves things as it found them.
func (f *Folder) Close() error {
	switch {
	case f.record == nil:
		return nil
	case f.at.Units > 0:
		return f.record.Close()
	}
	f.record.Abandon()
	if f.created {
		_ = os.Remove(f.path) // it stays if anything else has been put in it
	}
	return nil
}
