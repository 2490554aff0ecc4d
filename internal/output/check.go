package output

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Use is a file that a run reads or writes.
type Use struct {
	Role string // what the file is to the run, in words that can follow "is both"
	Path string
	// Open, if set, is the standard input or output, which has no Path.
	Open *os.File
	// Record marks an output that is the record of a resumable one, whose lock covers it.
	Record bool
}

// A place is where a [Use] leads.
type place struct {
	Use
	file   fs.FileInfo // nil if nothing is there yet
	target string      // where its links lead
}

func locate(use Use) place {
	p := place{Use: use}
	if use.Open != nil {
		p.file, _ = use.Open.Stat() // a closed stream is no file
		return p
	}
	p.file, _ = os.Stat(use.Path) // any failure but absence shows when the file is opened
	p.target = Target(strings.TrimRight(filepath.FromSlash(use.Path), string(filepath.Separator)))
	return p
}

// is reports whether two places are one file, under whatever names. A device or a pipe holds nothing
// that could be lost, and so is never the same as another.
func (p place) is(q place) bool {
	if p.file != nil && q.file != nil {
		return p.file.Mode().IsRegular() && os.SameFile(p.file, q.file)
	}
	if filepath.Base(p.target) != filepath.Base(q.target) {
		return false
	}
	a, errA := os.Stat(filepath.Dir(p.target))
	b, errB := os.Stat(filepath.Dir(q.target))
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// appends reports whether an output is written at its end, so that another such output does it no harm.
func (p place) appends() bool { return p.Open != nil || IsStream(p.Path) }

// Check returns an error if an output is also an input or another output, if another run holds it,
// or if it cannot be written. It changes no file.
func Check(inputs, outputs []Use) error {
	written := make([]place, len(outputs))
	for i, use := range outputs {
		written[i] = locate(use)
		for _, earlier := range written[:i] {
			if earlier.is(written[i]) && (!earlier.appends() || !written[i].appends()) {
				return clash(earlier, written[i])
			}
		}
	}
	for _, use := range inputs {
		in := locate(use)
		for _, out := range written {
			if in.file != nil && in.is(out) {
				return clash(in, out)
			}
		}
	}
	for _, out := range written {
		if out.appends() || out.Record {
			continue
		}
		if err := out.checkFree(); err != nil {
			return cannotWrite(out.Path, err)
		}
	}
	return nil
}

func clash(a, b place) error {
	name := cmp.Or(b.Path, a.Path, "one file")
	return fmt.Errorf("%s is both %s and %s; write to another file", name, a.Role, b.Role)
}

// checkFree tries the locks that cover an output, and then a draft of it.
func (p place) checkFree() error {
	if p.file != nil && p.file.IsDir() {
		return tryLock(filepath.Join(p.Path, RecordSuffix))
	}
	// The run that holds a folder holds its files, and the run that holds a file holds its record.
	owners := []string{filepath.Join(filepath.Dir(p.target), RecordSuffix)}
	if result, isRecord := strings.CutSuffix(p.target, RecordSuffix); isRecord {
		owners = append(owners, result)
	}
	for _, owner := range owners {
		if err := tryLock(owner); isHeld(err) {
			return err
		}
	}
	if err := tryLock(p.target); err != nil {
		return err
	}
	d, err := newDraft(p.target)
	if err == nil {
		d.discard()
	}
	return err
}

func tryLock(path string) error {
	if IsStream(path) {
		return nil
	}
	lock, err := Hold(path)
	lock.Release()
	return err
}
