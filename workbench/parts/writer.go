package parts

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/oddwalk/oddwalk/internal/output"
)

// recordSuffix follows the name of a result in the name of its record.
const recordSuffix = ".oddwalk"

const (
	headMark = "#oddwalk "
	endMark  = "#end "

	startBytes = 24
)

type record struct {
	Head
	Start       []byte       `json:"start,omitempty"` // the first bytes, by which a file with no preamble is known
	Finished    bool         `json:"finished"`
	Checkpoints []checkpoint `json:"checkpoints"` // the latest first
}

// A Writer writes a result or a part. It changes nothing until it is first given
// something to write, so a run that turns out to be another one does no harm.
type Writer struct {
	record record
	out    *bufio.Writer
	file   *os.File // nil for a stream
	at     checkpoint
	begun  bool
}

// Stream returns a writer that cannot be resumed.
func Stream(out io.Writer, head Head) *Writer {
	head.Version = Version
	return &Writer{record: record{Head: head}, out: bufio.NewWriterSize(out, 1<<16)}
}

// Lock opens a file, which need not exist, unless another run has it open.
func Lock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err == nil && held(file) {
		_ = file.Close() // nothing was written
		return nil, fmt.Errorf("another run is writing %s", path)
	}
	return file, err
}

// Open returns a writer that resumes the file at path if the same run began it. A
// file that holds anything else is refused, unless overwrite says to start afresh.
func Open(path string, head Head, overwrite bool) (*Writer, error) {
	for input := range head.Inputs {
		a, errA := os.Stat(input)
		if b, errB := os.Stat(path); errA == nil && errB == nil && os.SameFile(a, b) {
			return nil, fmt.Errorf("%s is both an input and the output", path)
		}
	}
	file, err := Lock(path)
	if err != nil {
		return nil, err
	}
	w := Stream(file, head)
	if w.file = file; !overwrite {
		if err := w.resume(); err != nil {
			_ = file.Close() // nothing was written
			return nil, Foreign(err)
		}
	}
	return w, nil
}

// Foreign adds the remedy to the reason that a result cannot be resumed.
func Foreign(why error) error {
	return fmt.Errorf("%w; choose another --output, or give --overwrite to start afresh", why)
}

func (w *Writer) resume() error {
	info, err := w.file.Stat()
	if err != nil {
		return err
	}
	// An empty file has nothing to lose, but its record may hold work that gave no text.
	if err := w.resumeFrom(info.Size()); info.Size() > 0 {
		return err
	}
	return nil
}

func (w *Writer) resumeFrom(size int64) error {
	name := w.file.Name()
	var old record
	if text, err := os.ReadFile(name + recordSuffix); err != nil || json.Unmarshal(text, &old) != nil || old.Version < 1 {
		return fmt.Errorf("%s exists, and has no record %[1]s%s of the run that wrote it", name, recordSuffix)
	}
	if err := w.record.Matches(name, old.Head); err != nil {
		return err
	}
	changed := fmt.Errorf("%s has been changed since oddwalk wrote it", name)
	// A crash of the machine can leave the file shorter than a checkpoint. Then an
	// earlier one serves, or else the opening lines alone.
	for i, c := range old.Checkpoints {
		if c.Bytes > size {
			continue
		}
		finished := i == 0 && old.Finished
		if !w.beginsWith(c.Bytes, c.Sum) || finished && size > c.Bytes+int64(len(w.closing(c))) {
			return changed
		}
		w.at, w.record.Start, w.record.Checkpoints, w.record.Finished = c, old.Start[:min(c.Bytes, int64(len(old.Start)))], old.Checkpoints[i:], finished
		return nil
	}
	opening := w.opening()
	if len(old.Start) > len(opening) {
		opening = old.Start
	}
	opening = opening[:min(int64(len(opening)), size)]
	if !w.beginsWith(int64(len(opening)), Checksum(0).Add(opening)) {
		return changed
	}
	return nil
}

func (w *Writer) beginsWith(length int64, want Checksum) bool {
	var sum Checksum
	_, err := io.Copy(&sum, io.NewSectionReader(w.file, 0, length))
	return err == nil && sum == want
}

func (w *Writer) isPart() bool { return w.record.Shard != Shard{} }

func (w *Writer) opening() []byte {
	if !w.isPart() {
		return []byte(w.record.Preamble)
	}
	return slices.Concat([]byte(headMark), encode(w.record.Head), []byte(w.record.Preamble))
}

func (w *Writer) closing(last checkpoint) []byte {
	if !w.isPart() {
		return nil
	}
	return append([]byte(endMark), encode(last)...)
}

// Resumed returns the progress from which the run goes on. Call it before writing.
func (w *Writer) Resumed() Progress { return w.at.Progress }

// Finished reports whether the file was complete when it was opened, or is now.
func (w *Writer) Finished() bool { return w.record.Finished }

// begin drops what follows the checkpoint. A fresh file gets its record before its
// first byte, so that it is known as ours whenever the run dies.
func (w *Writer) begin() error {
	if w.begun {
		return nil
	}
	w.begun, w.record.Finished = true, false
	if w.file != nil {
		if err := w.file.Truncate(w.at.Bytes); err != nil {
			return err
		}
		if _, err := w.file.Seek(w.at.Bytes, io.SeekStart); err != nil {
			return err
		}
		if err := w.writeRecord(); err != nil {
			return err
		}
	}
	if w.at.Bytes == 0 {
		return w.put(w.opening())
	}
	return nil
}

func (w *Writer) put(text []byte) error {
	if w.at.Bytes < startBytes && w.file != nil {
		w.record.Start = append(w.record.Start[:min(w.at.Bytes, int64(len(w.record.Start)))], text[:min(int64(len(text)), startBytes-w.at.Bytes)]...)
	}
	if w.file != nil || w.isPart() {
		w.at.Bytes, w.at.Sum = w.at.Bytes+int64(len(text)), w.at.Sum.Add(text)
	}
	_, err := w.out.Write(text)
	return err
}

func (w *Writer) writeRecord() error {
	return output.WriteFile(w.file.Name()+recordSuffix, func(out io.Writer) error {
		_, err := out.Write(encode(w.record))
		return err
	})
}

// Add writes the text of a unit, in whole lines. Units come in ascending order.
func (w *Writer) Add(unit int, text []byte) error {
	if len(text) == 0 {
		return nil
	}
	err := w.begin()
	if err == nil && w.isPart() {
		err = w.put(fmt.Appendf(nil, "#%d %d\n", unit, len(text)))
	}
	if err != nil {
		return err
	}
	return w.put(text)
}

// Save sends on all that was added, and lets a later run resume from here.
func (w *Writer) Save(p Progress) error { return w.save(p, false) }

// Finish is [Writer.Save] for the last time.
func (w *Writer) Finish(p Progress) error {
	// A whole result that was complete stays untouched.
	if !w.begun && w.record.Finished && !w.isPart() && p.Units == w.at.Units && bytes.Equal(encode(p.State), encode(w.at.State)) {
		return nil
	}
	return w.save(p, true)
}

func (w *Writer) save(p Progress, last bool) error {
	if err := w.begin(); err != nil {
		return err
	}
	if w.at.Progress = p; last {
		w.out.Write(w.closing(w.at))
	}
	if err := w.out.Flush(); err != nil || w.file == nil {
		return err
	}
	if err := w.file.Sync(); err != nil {
		return err
	}
	earlier := w.record.Checkpoints
	w.record.Checkpoints, w.record.Finished = append([]checkpoint{w.at}, earlier[:min(1, len(earlier))]...), last
	return w.writeRecord()
}

// Close releases the file, and removes it if it was never used.
func (w *Writer) Close() error {
	if w.file == nil {
		return nil
	}
	info, err := w.file.Stat()
	if err == nil && !w.begun && !w.record.Finished && info.Size() == 0 {
		_ = os.Remove(w.file.Name()) // while the lock is held; an empty file that stays does no harm
	}
	return errors.Join(err, w.file.Close())
}
