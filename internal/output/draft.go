package output

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
)

// A draft is a new file that takes the place of its target once it is whole.
//
// Where the system allows, it has no name until then, and so vanishes however the process ends.
// Elsewhere its name follows from the target's, so the next run removes one that was left.
type draft struct {
	*os.File
	target string
	named  *File // nil if it has no name

	mutex sync.Mutex // discard may be called at any moment
	ended bool
}

// draftName is short whatever the length of the target's name.
func draftName(target string) string {
	dir, base := filepath.Split(target)
	return fmt.Sprintf("%soddwalk-%08x.draft", dir, crc32.ChecksumIEEE([]byte(base)))
}

func newDraft(target string) (*draft, error) {
	if file, err := createUnnamed(filepath.Dir(target)); err == nil {
		return &draft{File: file, target: target}, nil
	}
	return newNamedDraft(target)
}

func newNamedDraft(target string) (*draft, error) {
	if err := removeOldDraft(target); err != nil {
		return nil, err
	}
	file, err := open(draftName(target), os.O_CREATE|os.O_EXCL, true)
	if err != nil {
		return nil, err
	}
	return &draft{File: file.File, target: target, named: file}, nil
}

// removeOldDraft removes the draft of a run that was killed, if there is one.
func removeOldDraft(target string) error {
	lock, err := Hold(draftName(target))
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := os.Remove(draftName(target)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// commit puts the draft in its target's place. Unless the caller holds the target's lock, it first
// makes sure that no other run has begun to write there.
func (d *draft) commit(held bool) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.ended {
		return os.ErrClosed
	}
	if !held {
		if d.named == nil && link(d.File, d.target) == nil { // which never replaces a file
			return nil
		}
		lock, err := Hold(d.target)
		if err != nil {
			return err
		}
		defer lock.Release()
	}
	if d.named != nil {
		err := d.named.moveTo(d.target)
		d.ended = err == nil
		return err
	}
	if err := removeOldDraft(d.target); err != nil {
		return err
	}
	name := draftName(d.target)
	if err := link(d.File, name); err != nil {
		return err
	}
	err := os.Rename(name, d.target)
	if err != nil {
		_ = os.Remove(name) // the error of the rename is the one to report
	}
	return err
}

// discard closes the draft, and removes it unless it was committed.
func (d *draft) discard() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch {
	case d.ended:
	case d.named != nil:
		_ = d.named.Remove() // else the next run removes it
	default:
		_ = d.Close()
	}
	d.ended = true
}
